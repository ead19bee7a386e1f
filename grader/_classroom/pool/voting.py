"""Which assignment a class is answering. One student's wrong file must not decide it."""

from collections import Counter
from collections.abc import Iterable

from grader._errors import UsageError
from grader._i18n import _

_DECISIVE_LEAD = 5


def agreed_assignment(votes: Iterable[str | None]) -> str:
    """Takes no more votes than it needs. None is a submission that shows no assignment."""
    tally: Counter[str] = Counter()
    lead = 0
    for vote in filter(None, votes):
        tally[vote] += 1
        lead = 2 * max(tally.values()) - tally.total()
        if lead >= _DECISIVE_LEAD:
            break
    if lead <= 0:
        raise UsageError(
            _(
                "The submissions do not show which assignment they answer; give its name or "
                "its folder with --assignment."
            )
        )
    return tally.most_common(1)[0][0]
