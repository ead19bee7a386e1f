"""Finds the same student in two lists. Where two could be meant, neither is taken."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass

from msgspec import Struct

_SHORTEST_EMBEDDED_ID = 4  # or the 3 of hw_3_li would be someone's id


class Person(Struct, frozen=True):
    ids: tuple[str, ...]  # one for each column of the list that identifies people
    name: str = ""

    def label(self, column: int = 0) -> str:
        return next(filter(None, (*self.ids[column:], *self.ids)), self.name)


Keys = Callable[[Person], Iterable[str]]


@dataclass(frozen=True)
class Matches:
    partners: dict[int, int]  # from a position in our list to one in theirs
    column: int  # which of their ids is most like ours
    doubts: dict[int, set[int]]  # from a position in their list to those of ours that could fit


def match(ours: Sequence[Person], theirs: Sequence[Person], last: Collection[int] = ()) -> Matches:
    """By id, then by name, then by an id or a name inside ours, as in 2026017_李四_hw3.

    Those of ours at the positions in `last` get only what the others leave.
    """

    def fits(our_keys: Keys, their_keys: Keys, taken: Mapping[int, int]) -> dict[int, set[int]]:
        owners, used = defaultdict(set), set(taken.values())
        for at, person in enumerate(theirs):
            for key in filter(None, their_keys(person) if at not in used else ()):
                owners[key].add(at)
        return {
            at: set().union(*(owners.get(key, ()) for key in our_keys(person)))
            for at, person in enumerate(ours)
            if at not in taken
        }

    by_name = _pairs(fits(_name_keys, _name_keys, {}))
    support = {}
    for column in range(max((len(person.ids) for person in theirs), default=0)):
        by_id = _pairs(fits(_ids(_loose), _ids(_loose, column), {}))
        agreement = [by_name[at] == other for at, other in by_id.items() if at in by_name]
        # Moodle's participant numbers, for one, may equal other people's ids by chance.
        if 2 * sum(agreement) >= len(agreement):
            support[column] = len(by_id)
    columns = sorted(support, key=lambda column: -support[column])
    rules = [(_ids(form), _ids(form, c)) for c in columns for form in (str.casefold, _loose)]
    rules += [(_name_keys, _name_keys), (_embedded_ids, _ids(_loose)), (_words, _name_keys)]
    partners: dict[int, int] = {}
    for waiting in (last, ()) if last else [()]:
        for rule in rules:
            found = fits(*rule, partners)
            partners |= _pairs({at: found[at] for at in found if at not in waiting})
    doubts = defaultdict(set)
    for rule in rules:
        for at, others in fits(*rule, partners).items():
            for other in others:
                doubts[other].add(at)
    return Matches(partners, columns[0] if columns else 0, dict(doubts))


def _pairs(fits: Mapping[int, set[int]]) -> dict[int, int]:
    """Those who fit each other and no one else."""
    claims = Counter(other for others in fits.values() for other in others)
    single = {at: min(others) for at, others in fits.items() if len(others) == 1}
    return {at: other for at, other in single.items() if claims[other] == 1}


def _ids(form: Callable[[str], str], column: int | None = None) -> Keys:
    return lambda person: map(form, person.ids if column is None else person.ids[column:][:1])


def _loose(text: str) -> str:
    """An id without the zeros that Excel drops, and an address without its domain."""
    text = unicodedata.normalize("NFKC", text).casefold().partition("@")[0]
    return text.lstrip("0") or text[:1]


def _name_keys(person: Person) -> set[str]:
    """The same for "Ada Byron", "Byron, Ada" and Canvas's "byronada"."""
    name = person.name or ("" if person.label().isdigit() else person.label())
    letters = unicodedata.normalize("NFKD", name).casefold()
    words = re.findall(r"[^\W_]+", "".join(c for c in letters if not unicodedata.combining(c)))
    return {"".join(words[at:] + words[:at]) for at in range(len(words))}


def _words(person: Person) -> list[str]:
    text = unicodedata.normalize("NFKC", person.label()).casefold()
    return re.findall(r"[a-z0-9]+|[^\W_a-z0-9]+", text)


def _embedded_ids(person: Person) -> set[str]:
    words = [*_words(person), *re.findall("[0-9]+", person.label())]
    return {_loose(word) for word in words if len(word) >= _SHORTEST_EMBEDDED_ID}
