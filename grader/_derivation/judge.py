"""Judges a written derivation."""

import re
from collections.abc import Sequence
from dataclasses import replace

from grader._derivation import verdicts
from grader._derivation.declaration import Derivation
from grader._derivation.limits import LONGEST_ANSWER, Budget, TooMuchWork, Unclear
from grader._derivation.meaning.evaluation import Evaluator
from grader._derivation.meaning.expressions import Quantity
from grader._derivation.meaning.problem import Problem, compiled
from grader._derivation.meaning.values import is_constant
from grader._derivation.meaning.vocabulary import Vocabulary
from grader._derivation.proof.argument import Argument
from grader._derivation.proof.findings import FalseLink, Findings, Redefinition
from grader._derivation.proof.proofreading import Proofreader
from grader._derivation.text.chains import Chain, find_chains
from grader._derivation.text.notation import cleaned
from grader._derivation.validation import validate
from grader._derivation.verdicts import Verdict

__all__ = ["Verdict", "judge", "validate"]

_HEADING = re.compile(r"^[ \t]*#[^=\n]*$", re.MULTILINE)
_WORDS_OF_AN_ARGUMENT = 50  # so much prose may hold the work
_WORDS_OF_A_CONCLUSION = 5


def judge(derivation: Derivation, text: str) -> Verdict:
    if len(text) > LONGEST_ANSWER:
        return verdicts.too_long()
    text = cleaned(text)
    if not _HEADING.sub("", text).strip(" \t\r\n$"):
        return verdicts.missing()
    problem = compiled(derivation)
    vocabulary = problem.vocabulary
    try:
        chains = find_chains(text, {*vocabulary.meanings, *vocabulary.phrases}, vocabulary.axes)
        return _judge(derivation, problem, chains)
    except (TooMuchWork, Unclear):
        return verdicts.too_long()


def _judge(derivation: Derivation, problem: Problem, chains: Sequence[Chain]) -> Verdict:
    written = [token for c in chains if len(c.sides) > 1 for s in c.sides for token in s.tokens]
    letters = [t.text.partition(":")[2] + ":" if t.kind == "SUM" else t.text for t in written]
    vocabulary, budget = _one_letter_for_each_count(problem.vocabulary, letters), Budget()

    def proofread(absent: frozenset[Quantity]) -> tuple[Findings, Evaluator]:
        evaluate = Evaluator(vocabulary.axes, budget, absent=absent)
        return Proofreader(chains, vocabulary, evaluate).read(), evaluate

    # An optional symbol is zero if it is never written, or if the first doubt is over its absence.
    findings, evaluate = proofread(frozenset(q for q in problem.optional if q.name not in letters))
    if (doubt := findings.first_doubt()) and evaluate.absent != problem.optional:
        used = {quantity for step in doubt for _letter, quantity in step.letters}
        if not used & problem.optional:
            second, at_zero = proofread(problem.optional)
            if not (other := second.first_doubt()) or other.right.side is not doubt.right.side:
                findings, evaluate = second, at_zero
    argument = Argument(problem, findings, evaluate)
    fault = _fault(findings, argument, evaluate)
    return fault or _shortfall(derivation, chains, findings, argument)


def _one_letter_for_each_count(vocabulary: Vocabulary, letters: Sequence[str]) -> Vocabulary:
    """n may count the samples, but not in an answer that also counts them with m."""
    meanings = dict(vocabulary.meanings)
    for count in {q for each in meanings.values() for q in each if q.counts}:
        spellings = [letter for letter in letters if count in meanings.get(letter, ())]
        is_declared = count.name in spellings or f"{count.name}:" in letters
        for letter in set(spellings) - {count.name if is_declared else next(iter(spellings), "")}:
            meanings[letter] = ()
    return replace(vocabulary, meanings=meanings)


def _fault(findings: Findings, argument: Argument, evaluate: Evaluator) -> Verdict | None:
    """A false link, or a definition that turns out to have been one, or what cannot be read."""
    link, doubt = findings.false_link, findings.first_doubt()
    if link and doubt and _may_be_a_condition(doubt, argument):
        return verdicts.condition([step.side for step in doubt])
    is_complete = not link and argument.has_work() and argument.conclusions()
    for redefinition in findings.redefinitions:
        if is_complete:
            if not argument.vindicates(redefinition):
                return verdicts.unclear([step.side for step in redefinition.link])
        elif _is_a_slip(redefinition, findings, argument):
            return verdicts.false_link(redefinition.link, evaluate, has_work=False)
    if link:
        return verdicts.false_link(link, evaluate, argument.has_work())
    return verdicts.unclear(findings.unclear[0]) if findings.unclear else None


def _may_be_a_condition(link: FalseLink, argument: Argument) -> bool:
    """After the proof, "at the optimum ∂J/∂w = 0" is not meant to hold everywhere."""
    is_setting = is_constant(link.right.values) and not is_constant(link.left.values)
    is_apart = all(t.steps[-1].side is not link.left.side for t in argument.conclusions())
    return is_setting and is_apart and argument.has_work() and bool(argument.conclusions())


def _is_a_slip(redefinition: Redefinition, findings: Findings, argument: Argument) -> bool:
    if findings.unclear:
        return False
    return redefinition.was_taken or not (argument.has_start() or findings.false_link)


def _shortfall(
    derivation: Derivation, chains: Sequence[Chain], findings: Findings, argument: Argument
) -> Verdict:
    """Every link is true. What seems to be lacking may be there in words, which we cannot read."""
    if not argument.threads:
        return verdicts.no_chain()
    doubt = verdicts.not_followed(derivation._starts[0], derivation._goals[0])
    words = sum(chain.words_after for chain in chains)
    is_partly_unread = findings.has_unlinked_work or words >= _WORDS_OF_AN_ARGUMENT
    has_work, conclusions = argument.has_work(), argument.conclusions()
    last = argument.threads[-1]
    last_words = sum(chain.words_after for chain in chains[last.last_place :])
    may_end_in_words = last_words >= _WORDS_OF_A_CONCLUSION or last.last_place < len(chains) - 1
    if not argument.has_start():
        if argument.main or is_partly_unread or may_end_in_words or argument.has_own_derivative():
            return doubt
        return verdicts.never_starts(derivation._starts[0], has_work)
    if not has_work:
        if is_partly_unread or argument.has_other_work():
            return doubt
        return verdicts.circular() if argument.is_circular() else verdicts.restated()
    if not conclusions:
        if findings.has_unlinked_work or may_end_in_words or last not in argument.main:
            return doubt
        return verdicts.unfinished(last.steps[-1].side, derivation._goals[0], has_work)
    is_sound = argument.is_joined_up() and not argument.assumes_the_claim()
    return verdicts.passed() if is_sound and not argument.shifts_meaning(conclusions[-1]) else doubt
