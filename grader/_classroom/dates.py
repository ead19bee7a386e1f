"""Dates as people and spreadsheets write them. An ambiguous one is refused, never guessed."""

import re
import unicodedata
from datetime import datetime

from dateutil import parser

from grader._errors import UsageError
from grader._i18n import _

# Whatever differs between two readings with these defaults was not in the text.
_EARLY, _LATE = datetime(2000, 1, 1), datetime(2004, 3, 2, 23, 59, 59)
_LONGEST = 100


def parse_time(text: str, *, any_zone: bool = False) -> datetime:
    """A date alone means the end of that day, and a time without seconds the end of that minute.

    With `any_zone`, an abbreviation such as CST is passed over; otherwise it is refused.
    """
    spelled = unicodedata.normalize("NFKC", text).strip()[:_LONGEST]
    spelled = re.sub(r"([0-9]+)\s*年\s*([0-9]+)\s*月\s*([0-9]+)\s*日", r"\1-\2-\3 ", spelled)
    spelled = re.sub(r"(?:UTC|GMT)\s*(?=[+-])", "", spelled)  # dateutil reads UTC+8 as -08:00

    def offset(name: str | None, seconds: int | None) -> int | None:
        if name and seconds is None and not any_zone:
            raise UsageError(
                _(
                    "The time zone in “{text}” has several meanings; write its offset, as in "
                    "2026-03-01 23:59 +08:00.",
                    text=text,
                )
            )
        return seconds

    try:
        early = parser.parse(spelled, default=_EARLY, tzinfos=offset)
        late = parser.parse(spelled, default=_LATE, tzinfos=offset)
        day_first = parser.parse(spelled, default=_EARLY, tzinfos=offset, dayfirst=True)
        early.utcoffset()  # raises if it is a day or more
        if early.date() != late.date() or not 1970 < early.year < 3000:
            raise ValueError
    except (ValueError, OverflowError):
        raise UsageError(
            _("“{text}” is not a whole date; write it as in 2026-03-01 23:59.", text=text)
        ) from None
    if day_first != early and not re.match(r"\D*[0-9]{4}", spelled):
        raise UsageError(
            _(
                "“{text}” may be {one} or {other}; write the year first, as in 2026-03-01 23:59.",
                text=text,
                one=early.date(),
                other=day_first.date(),
            )
        )
    return late if early.hour != late.hour else late.replace(minute=early.minute)
