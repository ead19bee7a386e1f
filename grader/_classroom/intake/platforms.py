"""Whose file is whose in a download from Canvas, Moodle or Blackboard.

Each reader takes the files that it recognises out of the listing that it is given.
"""

import contextlib
import os
import re
from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace
from datetime import datetime

from grader._classroom.intake.entries import READ_ERRORS, Entry, Listing, is_code
from grader._classroom.intake.hand_in import HandIn

_CANVAS = re.compile(
    r"""(?: (?P<early_mark>LATE_)? anon_ (?P<anonymous>[A-Za-z0-9]+)
          | (?P<name>[^/]*?) _ (?P<mark>LATE_)? (?P<id>[0-9]+) )
        _ (?: (?P<attachment>[0-9]+) _ (?P<file>.+) | (?P<typed>(?:text|link)\.html) )""",
    re.VERBOSE,
)
_CANVAS_REPEAT = re.compile(r"-[0-9]{1,2}(?=\.\w+$)")
_MOST_NOTEBOOKS_EACH = 3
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
    for found, entry in uploads:
        student = found["id"] or found["anonymous"]
        hand_in = hand_ins.setdefault(student, HandIn(student, found["name"] or ""))
        hand_in.marked_late |= bool(found["mark"] or found["early_mark"])
        _add_canvas_file(hand_in, found["file"] or found["typed"], entry)
    # Names like hw3_2026_017_li.ipynb fit too, and would make one student of a whole class.
    works = sum(
        is_code(path) and not path.removesuffix(".py").isidentifier() and entry.attempt == 0
        for hand_in in hand_ins.values()
        for path, entry in hand_in.files.items()
    )
    if works > _MOST_NOTEBOOKS_EACH * len(hand_ins):
        return []
    return list(hand_ins.values())


def _add_canvas_file(hand_in: HandIn, path: str, entry: Entry) -> None:
    """Canvas calls a second helpers.py helpers-1.py, which the notebook could not import."""
    files, original = hand_in.files, _CANVAS_REPEAT.sub("", path)
    if not (is_code(path) or path.lower().endswith(".zip")):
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
        with contextlib.suppress(ValueError):
            hand_in.submitted = datetime.strptime(found["time"], "%Y-%m-%d-%H-%M-%S")
        if found["file"]:
            hand_in.files[found["file"]] = replace(entry, attempt=hand_in.attempts)
        elif receipt := _receipt(entry):
            hand_in.name = receipt["name"]
            if owner.endswith("_" + receipt["username"]):
                title = owner.removesuffix(receipt["username"])
    # Titles and usernames may both hold underscores: a receipt tells where one ends.
    shared = os.path.commonprefix(list(hand_ins))
    for hand_in in hand_ins.values():
        hand_in.student = hand_in.student.removeprefix(title or shared[: shared.rfind("_") + 1])
    return list(hand_ins.values())


def _receipt(entry: Entry) -> re.Match[str] | None:
    """Blackboard's companion file begins `Name: Full Name (username)`."""
    if entry.size <= _LONGEST_RECEIPT:
        with contextlib.suppress(*READ_ERRORS):
            first_line = entry.read()[:500].decode(errors="replace").partition("\n")[0]
            return _BLACKBOARD_RECEIPT.match(first_line)
    return None


# The loosest pattern comes last.
READERS: dict[str, Callable[[Listing], list[HandIn]]] = {
    "Moodle": _moodle,
    "Blackboard": _blackboard,
    "Canvas": _canvas,
}
