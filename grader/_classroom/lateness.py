"""The late policy: a due date, a penalty for each day, and extensions for single students."""

import math
import re
from datetime import datetime, timedelta
from pathlib import Path

from msgspec import Struct

from grader._classroom.dates import parse_time
from grader._classroom.matching import Person
from grader._classroom.roster import read_class_list
from grader._classroom.tables import find_column, parse_number
from grader._errors import UsageError
from grader._i18n import _

_HEADINGS = (
    *("due", "duedate", "newdue", "newduedate", "until", "deadline", "date", "extension"),
    *("days", "extradays", "extensiondays", "截止时间", "截止日期", "延期", "天数", "延期天数"),
)
_MOST_DAYS = 366


class Extension(Struct, frozen=True):
    person: Person
    days: float = 0
    until: datetime | None = None


class LatePolicy(Struct, frozen=True):
    due: datetime | None = None  # with its zone, which times that name none are taken to share
    percent_a_day: float = 0
    extensions: tuple[Extension, ...] = ()

    def days_late(self, submitted: datetime | None, extension: Extension | None) -> int:
        if self.due is None or submitted is None:
            return 0
        due = (extension.until or self.due + timedelta(extension.days)) if extension else self.due
        start, end = (
            t if t.tzinfo else t.replace(tzinfo=self.due.tzinfo) for t in (due, submitted)
        )
        return max(0, math.ceil((end.replace(microsecond=0) - start) / timedelta(days=1)))

    def penalty(self, days: int, score: float, max_score: float) -> float:
        return min(score, days * self.percent_a_day / 100 * max_score)


def parse_due(text: str) -> datetime | None:
    if text.strip().lower() == "none":
        return None
    due = parse_time(text)
    return datetime.fromisoformat((due if due.tzinfo else due.astimezone()).isoformat())


def parse_percent(text: str) -> float:
    percent = parse_number(text.strip().rstrip("%％"))
    # A bare 0.1 is more likely a tenth than a thousandth.
    if percent is None or percent > 100 or (0 < percent < 1 and not text.endswith(("%", "％"))):
        raise UsageError(
            _("“{text}” is not clear as a late penalty; give a percentage, such as 10%.", text=text)
        )
    return percent


def read_extensions(path: Path) -> tuple[Extension, ...]:
    table = read_class_list(path)
    columns = [c for name in _HEADINGS if (c := find_column(table.header, [name])) is not None]
    if not columns:
        raise UsageError(
            _("{file} has no column of extensions; head it “due” or “days”.", file=path)
        )
    extensions: dict[Person, Extension] = {}
    for person, row in table.rows:
        if text := next(filter(None, (row.cells[column] for column in columns)), None):
            try:
                extension = _extension(person, text)
                if extensions.setdefault(person, extension) != extension:
                    raise UsageError(
                        _("{student} has two extensions; keep one.", student=person.label())
                    )
            except UsageError as error:
                raise UsageError(
                    _("{file}, line {line}: {problem}", file=path, line=row.line, problem=error)
                ) from None
    return tuple(extensions.values())


def _extension(person: Person, text: str) -> Extension:
    days = parse_number(re.sub(r"^\+|\s*(?:days?|d|天)$", "", text, flags=re.IGNORECASE))
    if days is not None and days <= _MOST_DAYS:
        return Extension(person, days=days)
    if days is not None or not re.search(r"[0-9]{4}|[0-9][/-][0-9]", text):
        raise UsageError(
            _(
                "“{text}” is neither a number of days nor a date such as 2026-03-01 23:59.",
                text=text,
            )
        )
    return Extension(person, until=parse_time(text))
