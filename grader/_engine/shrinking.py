"""Looks for a smaller case that fails in the same way. This never moves the score."""

from grader._engine.attempt import Attempt, CheckRun
from grader._engine.recording import AnswerKey
from grader._engine.trial import Trial, run_trial
from grader._errors import AssignmentError


def smallest_failure(run: CheckRun, attempt: Attempt, key: AnswerKey, seed: int) -> Trial:
    check, first = run.check, run.shown
    is_slow = check.seconds or key.function.draws or attempt.was_stopped
    # The examples are the author's simplest cases, and the first drawn case is the smallest.
    is_smallest = key.recording.cases[check.id].index(first.case) <= len(check.examples)
    if is_slow or is_smallest or key.assignment.is_kit:
        return first
    from grader._engine.cases import shrink
    from grader._engine.recorder import rehearse

    same_way = {first.case: first}
    stopped = False

    def fails(case: bytes) -> bool:
        nonlocal stopped
        if stopped:
            return False
        try:
            rehearse(check, case, key, seed)
            trial = run_trial(check, case, key, attempt.caller.responder(check))
        except AssignmentError:
            return False  # a case that the reference fails proves nothing
        stopped = bool(trial.broke and (trial.broke.stopped or trial.broke.forbidden))
        if not (trial.passed or stopped) and bool(trial.broke) == bool(first.broke):
            same_way[case] = trial
        return case in same_way

    return same_way[shrink(check, seed, first.case, fails)]
