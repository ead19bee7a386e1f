"""Rewrites the many ways of writing a derivative, a long sum or a vector into one each."""

from collections import deque
from collections.abc import Hashable, Iterator, Sequence

from grader._derivation.limits import Unclear
from grader._derivation.meaning.forks import Choose
from grader._derivation.meaning.vocabulary import lists_names
from grader._derivation.text.grammar import Factor, Sum, Term, alone, only_factor


def with_derivatives(factors: Sequence[Factor], choose: Choose) -> Iterator[Factor]:
    """Makes each derivative one factor, BY, of the variable and any numerator."""
    queue = deque(part for factor in factors for part in _unbracketed(factor))
    while queue:
        factor = queue.popleft()
        if factor.kind == "FRAC" and all(_starts_with_d(part) for part in factor.parts):
            top, variable = map(_without_d, factor.parts)
            yield factor._replace(kind="BY", parts=(variable, top))
        elif factor.kind == "NABLA" or (factor.kind == "D" and factor.subscript):
            letter, index = factor.subscript[:1], factor.subscript[1:].strip("_")
            variable = alone(Factor("NAME", letter, subscript=index)) if letter else ()
            yield factor._replace(kind="BY", parts=(variable, ()), subscript="")
        elif factor.kind == "D":
            yield factor._replace(kind="BY", parts=_typed_derivative(queue, choose))
        else:
            yield factor


def _typed_derivative(queue: deque[Factor], choose: Choose) -> tuple[Sum, Sum]:
    top = []
    while queue and not (queue[0].kind == "D" and queue[0].joint == "/"):
        top.append(queue.popleft())
    if len(queue) < 2:
        raise Unclear
    queue.popleft()
    variable = [queue.popleft()]
    may_be_call = queue and lists_names(queue[0]) and (top or len(queue) > 1)
    if may_be_call and not choose(("variable", variable[0], queue[0]), 2):
        variable.append(queue.popleft())
    return (Term(False, tuple(variable)),), (Term(False, tuple(top)),) if top else ()


def _starts_with_d(terms: Sum) -> bool:
    return terms[0].factors[0].kind == "D" and not terms[0].negated


def _without_d(terms: Sum) -> Sum:
    if terms[0].factors[0].exponent:
        raise Unclear
    rest = terms[0].factors[1:]
    return (Term(False, rest), *terms[1:]) if rest else terms[1:]


def _unbracketed(factor: Factor) -> Sequence[Factor]:
    """The brackets of (∂L)/(∂w) and of (d/dz) hold no value, so they go."""
    if factor.kind != "GROUP" or len(factor.parts) > 1 or len(factor.parts[0]) > 1:
        return [factor]
    inner = factor.parts[0][0].factors
    kinds = [part.kind for part in inner]
    is_half = kinds[0] == "D" and kinds.count("D") == 1 and not inner[0].subscript
    is_operator = kinds == ["D", "D", "NAME"] or (
        kinds == ["FRAC"] and (only_factor(inner[0].parts[0]) or factor).kind == "D"
    )
    if (is_half or is_operator) and not factor.parts[0][0].negated:
        return [inner[0]._replace(joint=factor.joint, negated=factor.negated), *inner[1:]]
    return [factor]


def with_reach(terms: Sum, choose: Choose) -> Sum:
    """In `Σ a + b` and `d/dz a + b`, the operator may have been meant for b as well."""
    for place, (negated, factors) in enumerate(terms[:-1]):
        for after, factor in enumerate(factors, 1):
            is_open = factor.kind == "SUM" or (factor.kind == "BY" and not factor.parts[1])
            operand = factors[after:]
            is_closed = len(operand) == 1 and operand[0].kind == "GROUP"
            later = [part.subscript for term in terms[place + 1 :] for part in _within(term)]
            letter = factor.text.partition(":")[0] or "i"
            is_likely = factor.kind == "SUM" and any(letter in index for index in later)
            if not is_open or is_closed:
                continue
            if not operand or choose(("reach", factors), 2) != is_likely:
                reached = ((Term(False, operand),) if operand else ()) + terms[place + 1 :]
                bracket = Factor("GROUP", "(", (reached,))
                return (*terms[:place], Term(negated, (*factors[:after], bracket)))
    return terms


def with_series(terms: Sum) -> Sum:
    """`w_1 x_1 + ... + w_n x_n + b` becomes a sum over the index "1", plus b."""
    if len(terms) < 2:
        return terms
    first = next((term for term in terms if _is_first(term)), None)
    alike = [term for term in terms if first and _shape(term) == _shape(first)]
    if not first or len(alike) < 2 or len(set(alike)) < len(alike):
        return terms
    series = Term(first.negated, (Factor("SUM", "1:"), *first.factors))
    others = [term for term in terms if term not in alike and term.factors[0].kind != "DOTS"]
    # In θ_0 + θ_1 x_1 + ..., the first term belongs to the series, with x_0 = 1.
    constant = Term(first.negated, (first.factors[0]._replace(subscript="0"),))
    return (series, *(term for term in others if term != constant))


def first_of_vector(elements: Sequence[Sum]) -> Sum:
    """`[∂J/∂w_1, ..., ∂J/∂w_n]` is read as its first element, which stands for any."""
    written = [element for element in elements if element[0].factors[0].kind != "DOTS"]
    if len({tuple(map(_shape, element)) for element in written}) != 1:
        raise Unclear
    return written[0]


def _within(term: Term) -> Iterator[Factor]:
    for factor in term.factors:
        yield factor
        for part in factor.parts:
            for inner in part:
                yield from _within(inner)


def _is_first(term: Term) -> bool:
    return sum("1" in factor.subscript for factor in term.factors) > 1


def _shape(term: Term) -> Hashable:
    """The term without its subscripts."""
    return term.negated, tuple(
        factor._replace(subscript="", parts=()) + tuple(tuple(map(_shape, p)) for p in factor.parts)
        for factor in term.factors
    )
