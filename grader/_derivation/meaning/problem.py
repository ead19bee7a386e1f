"""Compiles an instructor's declaration, and says what is wrong with a bad one."""

from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache

from grader._derivation.declaration import Derivation
from grader._derivation.limits import Budget, TooMuchWork, Unclear
from grader._derivation.meaning.expressions import Node, Quantity
from grader._derivation.meaning.reading import readings
from grader._derivation.meaning.vocabulary import Vocabulary, head_of
from grader._derivation.text import notation
from grader._derivation.text.chains import find_chains
from grader._derivation.text.grammar import Sum, parse
from grader._i18n import _


@dataclass(frozen=True)
class Problem:
    vocabulary: Vocabulary
    definitions: tuple[Node, ...]
    starts: tuple[Node, ...]
    goals: tuple[Node, ...]
    routes: tuple[tuple[Node, ...], ...]
    optional: frozenset[Quantity]


@lru_cache(maxsize=64)
def compiled(derivation: Derivation) -> Problem:
    vocabulary = _symbols(derivation)
    for definition in derivation._definitions:
        vocabulary = _with_definition(vocabulary, definition)
    # A prime is most often by the argument of a function, and otherwise by the start's variable.
    declared = [meanings[0] for meanings in vocabulary.meanings.values()]
    variables = [quantity.parameter for quantity in declared if quantity.parameter]
    vocabulary = replace(vocabulary, variables=tuple(dict.fromkeys(variables)))
    starts = tuple(_expression(text, vocabulary) for text in derivation._starts)
    goals = tuple(_expression(text, vocabulary) for text in derivation._goals)
    routes = tuple(
        tuple(_expression(text, vocabulary) for text in route) for route in derivation._routes
    )
    variables += [
        quantity
        for start in starts
        for node in start.walk()
        if node.kind == "derivative" and (quantity := node.children[1].quantity)
    ]
    optional = frozenset(_declared(letter, vocabulary) for letter in derivation._optional)
    phrases = dict.fromkeys(notation.LEFT_SIDE, starts) | dict.fromkeys(notation.RIGHT_SIDE, goals)
    vocabulary = replace(
        _with_aliases(vocabulary, derivation),
        variables=tuple(dict.fromkeys(variables)),
        phrases=phrases,
        guesses={},
    )
    definitions = tuple(quantity.body for quantity in declared if quantity.body)
    return Problem(vocabulary, definitions, starts, goals, routes, optional)


def _symbols(derivation: Derivation) -> Vocabulary:
    split = {symbol: symbol.partition("_")[::2] for symbol in derivation._symbols}
    axes = tuple(dict.fromkeys(axis for _letter, indices in split.values() for axis in indices))
    meanings = {}
    for symbol, given in derivation._symbols.items():
        letter, indices = notation.normalised(split[symbol][0])[0], tuple(split[symbol][1])
        if not (letter.isalpha() and all(axis.isalpha() and axis.islower() for axis in indices)):
            raise ValueError(_("{symbol!r} should look like 'z' or 'x_ij'.", symbol=symbol))
        if isinstance(given, str) and given in axes:
            meanings[letter] = (Quantity(letter, counts=given),)
        elif _is_range(given):
            meanings[letter] = (Quantity(letter, indices, (float(given[0]), float(given[1]))),)
        else:
            message = _(
                "{symbol!r} needs a range, such as (-3, 3), or the index that it counts.",
                symbol=symbol,
            )
            raise ValueError(message)
    return Vocabulary(axes, meanings)


def _is_range(given: object) -> bool:
    match given:
        case (int() | float() as low, int() | float() as high):
            return low < high
    return False


def _with_definition(vocabulary: Vocabulary, definition: str) -> Vocabulary:
    left, _equals, right = (part.strip() for part in definition.partition("="))
    letter = left.replace("(", "_").partition("_")[0]
    head = head_of(_tree(left, vocabulary.with_meanings(letter))) if left and right else None
    if not head:
        message = _("The definition {text!r} should look like 'g(z) = ...'.", text=definition)
        raise ValueError(message)
    quantity = vocabulary.define(head, _expression(right, vocabulary))
    return vocabulary.with_meanings(quantity.name, quantity)


def _with_aliases(vocabulary: Vocabulary, derivation: Derivation) -> Vocabulary:
    meanings = dict(vocabulary.meanings)
    for letter, aliases in derivation._also.items():
        for alias in notation.normalised(aliases)[0].split():
            meanings[alias] = (*meanings.get(alias, ()), _declared(letter, vocabulary))
    return replace(vocabulary, meanings=meanings)


def _declared(letter: str, vocabulary: Vocabulary) -> Quantity:
    if letter not in vocabulary.meanings:
        raise ValueError(_("{name!r} is neither a symbol nor defined.", name=letter))
    return vocabulary.meanings[letter][0]


def _tree(text: str, vocabulary: Vocabulary) -> Sum:
    with suppress(Unclear, TooMuchWork):
        chains = find_chains(text, vocabulary.meanings, vocabulary.axes)
        if (
            len(chains) == 1
            and len(chains[0].sides) == 1
            and not (chains[0].lead_in or chains[0].words_after)
        ):
            return parse(chains[0].sides[0].tokens)
    raise ValueError(_unreadable(text))


def _expression(text: str, vocabulary: Vocabulary) -> Node:
    for reading in readings(_tree(text, vocabulary), vocabulary, Budget()):
        if not reading.node.has_guess:
            return reading.node
    raise ValueError(_unreadable(text))


def _unreadable(text: str) -> str:
    return _(
        "{text!r} cannot be read as one formula in the symbols and the earlier definitions.",
        text=text,
    )
