"""Judges a written answer, from a Markdown cell or from a string variable."""

from grader._authoring.blame import fault_at
from grader._authoring.exercise import DerivationCheck
from grader._engine.subject import Subject
from grader._engine.trial import value_of
from grader._i18n import _
from grader._result import CheckResult

_LONGEST_QUOTE = 20_000
_RANKS = ("missing", "failed", "review", "passed")


def judge_written(check: DerivationCheck, markdown: str, subject: Subject) -> CheckResult:
    """If the answer is given in both places, the better one counts."""
    from grader._derivation.judge import judge, validate

    try:
        validate(check.derivation)
    except ValueError as error:
        raise fault_at(check.location, str(error)) from error
    variable = value_of(subject.read(check.variable).value)
    texts = {markdown: None, variable if isinstance(variable, str) else "": None}
    verdicts = {text: judge(check.derivation, text) for text in texts}
    text = max(
        verdicts, key=lambda text: (_RANKS.index(verdicts[text].status), verdicts[text].credit)
    )
    verdict = verdicts[text]
    hint = _(
        "Write it in a Markdown cell under the marker `<!-- answer: {id} -->`, or assign it to "
        "the string `{variable}`.",
        id=check.answer_id,
        variable=check.variable,
    )
    is_missing = verdict.status == "missing"
    return CheckResult(
        id=check.id,
        function=None,
        title=_(check.title),
        status=verdict.status,
        score=round(check.points * verdict.credit, 6),
        max_score=check.points,
        message=verdict.message,
        mistake=verdict.mistake,
        hint=hint if is_missing else None,
        answer=None if is_missing else text[:_LONGEST_QUOTE],
    )
