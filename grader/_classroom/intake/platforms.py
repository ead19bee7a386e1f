"""Whose file is whose in a download from Canvas, Moodle or Blackboard.

Each reader takes the files that it recognises out of the listing that it is given.
"""

import contextlib
import re
from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace
from datetime import datetime
from itertools import takewhile

from grader._classroom.intake.entries import (
    READ_ERRORS,
    Entry,
    Listing,
    is_archive,
    is_code,
    is_document,
)
from grader._classroom.intake.hand_in import HandIn

_CANVAS = re.compile(
    r"""(?: (?P<early_mark>LATE_)? anon_ (?P<anonymous>[A-Za-z0-9]+)
          | (?P<name>[^/]*?) _ (?P<mark>LATE_)? (?P<id>[0-9]+) )
        _ (?: (?P<attachment>[0-9]+) _ (?P<file>.+) | (?P<typed>(?:text|link)\.html) )""",
    re.VERBOSE,
)
_CANVAS_REPEAT = re.compile(r"-[0-9]{1,2}(?=\.\w+$)")
_MOST_WORKS_EACH = 3
_MOODLE = re.compile(
    r"(?P<name>[^/]*?)_(?P<id>[0-9]+)_assignsubmission_[a-z]+(?:_/|/|_)(?P<file>.*)"
)
_BLACKBOARD = re.compile(
    r"(?P<owner>[^/]+?)_attempt_(?P<time>[0-9]{4}(?:-[0-9]{2}){5})(?:\.txt|_(?P<file>.+))"
)
_BLACKBOARD_RECEIPT = re.compile(r"[^:：\n]*[:：]\s*(?P<name>.*?)\s*\((?P<username>[^()\n]+)\)\s*$")
_LONGEST_RECEIPT = 1 << 20


def _take(pattern: re.Pattern[str], listing: Listing) -> list[tuple[re.Match[str], Entry]]:
    matches = [found for path in sorted(listing) if (found := pattern.fullmatch(path))]
    return [(found, listing.pop(found[0])) for found in matches]


def _canvas(listing: Listing) -> list[HandIn]:
    hand_ins: dict[str, HandIn] = {}
    uploads = sorted(_take(_CANVAS, listing), key=lambda pair: int(pair[0]["attachment"] or 0))
    if _only_resembles_canvas([found for found, _entry in uploads]):
        return []
    for found, entry in uploads:
        student = found["id"] or found["anonymous"]
        hand_in = hand_ins.setdefault(student, HandIn(student, found["name"] or ""))
        hand_in.marked_late |= bool(found["mark"] or found["early_mark"])
        _add_canvas_file(hand_in, found["file"] or found["typed"], entry)
    return list(hand_ins.values())


def _only_resembles_canvas(uploads: list[re.Match[str]]) -> bool:
    """Names like hw3_2026_17_li.py fit the pattern too, and would make one student of a class."""
    named = [found for found in uploads if found["id"] and found["attachment"]]
    owners = {(found["name"], found["id"]) for found in named}
    names, ids = {name for name, _id in owners}, {number for _name, number in owners}
    works = {(found["id"], _CANVAS_REPEAT.sub("", found["file"])) for found in named}
    count = sum(is_code(file) or is_archive(file) for _id, file in works)
    return (
        any(found["attachment"].startswith("0") for found in named)
        or len(owners) > 1.5 * len(ids)
        or (len(names) == 1 and count > _MOST_WORKS_EACH * len(ids))
    )


def _add_canvas_file(hand_in: HandIn, path: str, entry: Entry) -> None:
    """Canvas calls a second helpers.py helpers-1.py, which the notebook could not import."""
    files, original = hand_in.files, _CANVAS_REPEAT.sub("", path)
    if not (is_code(path) or is_archive(path)):
        files[path] = entry
        files.setdefault(original, entry)  # the number may be the student's own, so keep both
        return
    earlier = [other for other in files if _CANVAS_REPEAT.sub("", other) == original]
    for other in earlier:
        files[other] = replace(files[other], attempt=-1)
    if earlier:
        hand_in.attempts = max(hand_in.attempts, len(earlier) + 1)
    files[original if path.endswith(".py") else path] = entry


def _moodle(listing: Listing) -> list[HandIn]:
    hand_ins: dict[str, HandIn] = {}
    for found, entry in _take(_MOODLE, listing):
        hand_in = hand_ins.setdefault(found["id"], HandIn(found["id"], found["name"]))
        if found["file"] and not found["file"].endswith("/"):
            hand_in.files[found["file"]] = entry
    return list(hand_ins.values())


def _blackboard(listing: Listing) -> list[HandIn]:
    hand_ins: dict[str, HandIn] = {}
    times: dict[str, set[str]] = defaultdict(set)
    title = None
    for found, entry in _take(_BLACKBOARD, listing):  # each owner's in the order of time
        owner = found["owner"]
        hand_in = hand_ins.setdefault(owner, HandIn(owner))
        times[owner].add(found["time"])
        hand_in.attempts = len(times[owner])
        # A comment or a report that follows the work does not make the work late.
        if (found["file"] and not is_document(found["file"])) or all(
            map(is_document, hand_in.files)
        ):
            with contextlib.suppress(ValueError):
                hand_in.submitted = datetime.strptime(found["time"], "%Y-%m-%d-%H-%M-%S")
        if found["file"]:
            hand_in.files[found["file"]] = replace(entry, attempt=hand_in.attempts)
        elif receipt := _receipt(entry):
            hand_in.name = receipt["name"]
            if owner.endswith("_" + receipt["username"]):
                title = owner.removesuffix(receipt["username"])
    # Titles and usernames may both hold underscores: a receipt tells where one ends.
    if title is None:
        columns = zip(*(owner.split("_")[:-1] for owner in hand_ins), strict=False)
        shared = takewhile(lambda words: len(set(words)) == 1, columns)
        title = "".join(f"{words[0]}_" for words in shared)
    for hand_in in hand_ins.values():
        hand_in.student = hand_in.student.removeprefix(title)
    return list(hand_ins.values())


def _receipt(entry: Entry) -> re.Match[str] | None:
    """Blackboard's companion file begins `Name: Full Name (username)`."""
    if entry.size <= _LONGEST_RECEIPT:
        with contextlib.suppress(*READ_ERRORS):
            first_line = re.split(r"[\r\n]", entry.read()[:500].decode(errors="replace"))[0]
            return _BLACKBOARD_RECEIPT.match(first_line)
    return None


# The loosest pattern comes last.
READERS: dict[str, Callable[[Listing], list[HandIn]]] = {
    "Moodle": _moodle,
    "Blackboard": _blackboard,
    "Canvas": _canvas,
}
