"""Checks an instructor's declaration with the same numbers that check an answer."""

from grader._derivation.declaration import Derivation
from grader._derivation.limits import Budget
from grader._derivation.meaning.evaluation import Evaluator
from grader._derivation.meaning.problem import compiled
from grader._derivation.meaning.values import equal, is_defined
from grader._derivation.proof.forms import Forms
from grader._i18n import _


def validate(derivation: Derivation) -> None:
    """Raise ValueError, with a sentence for the instructor, if the declaration cannot be right."""
    problem = compiled(derivation)
    evaluate = Evaluator(problem.vocabulary.axes, Budget())
    if not (problem.starts and problem.goals and problem.routes and all(problem.routes)):
        raise ValueError(_("A derivation needs a start, a goal and at least one route of work."))
    for text, start in zip(derivation._starts, problem.starts, strict=True):
        if not start.has_derivative:
            raise ValueError(_("The start {text!r} is not a derivative.", text=text))
        if not is_defined(evaluate(start)):
            raise ValueError(
                _("The start {text!r} has no value in the symbols' ranges.", text=text)
            )
        if not any(equal(evaluate(start), evaluate(goal)) for goal in problem.goals):
            raise ValueError(_("The start {text!r} equals no goal.", text=text))
    forms = Forms(problem, evaluate)
    for text, goal in zip(derivation._goals, problem.goals, strict=True):
        if not any(equal(evaluate(start), evaluate(goal)) for start in problem.starts):
            raise ValueError(_("The goal {text!r} equals no start.", text=text))
        if forms.shows_work([goal, *problem.starts]):
            message = _(
                "The goal {text!r} itself satisfies a route of work, so restating it would pass.",
                text=text,
            )
            raise ValueError(message)
