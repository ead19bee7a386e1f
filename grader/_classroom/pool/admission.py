"""Whether this machine may grade: it must confine students' code, and give the same scores."""

from grader._classroom.pool.orders import Orders
from grader._engine.versions import versions
from grader._errors import UsageError
from grader._i18n import _
from grader._runner.launchers import available_isolation


def admit(orders: Orders) -> bool:
    """Returns whether to confine. Even with --no-sandbox, a partial confinement is used."""
    ours, wanted = versions(), orders.paper.versions
    if differing := sorted(n for n in ours.keys() | wanted.keys() if ours.get(n) != wanted.get(n)):
        raise UsageError(
            _(
                "Its versions could change the scores ({differences}); install the same ones "
                "everywhere.",
                differences=", ".join(
                    f"{name} {ours.get(name, '-')} ≠ {wanted.get(name, '-')}" for name in differing
                ),
            )
        )
    level = available_isolation().level
    if orders.sandbox and level != "confined":
        raise UsageError(
            _(
                "This system cannot fully confine students' code, which could then read and "
                "change your files; grade on Linux 5.13 or later, or add --no-sandbox."
            )
        )
    return orders.sandbox or level == "partial"
