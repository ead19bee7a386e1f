"""Recognises how a class's files are laid out, and sorts them by student."""

import contextlib
import io
import zipfile
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from grader._classroom.dates import parse_time
from grader._classroom.intake import entries
from grader._classroom.intake.entries import READ_ERRORS, Entry, Listing, is_archive, is_code, stem
from grader._classroom.intake.hand_in import HandIn
from grader._classroom.intake.platforms import READERS
from grader._errors import UsageError
from grader._i18n import _

_DATA = (".csv", ".tsv", ".xls", ".xlsx", ".npy", ".npz", ".mat")
_TIMESTAMP = "timestamp.txt"


@dataclass(frozen=True)
class Download:
    platform: str  # empty for plain files and folders
    hand_ins: list[HandIn]
    ignored: list[str]


@contextlib.contextmanager
def open_download(
    source: Path, skipped: Collection[Path] = (), names: Collection[str] = ()
) -> Iterator[Download]:
    """`names` are what the assignment may be called, in a course that holds several."""
    with contextlib.ExitStack() as stack:
        try:
            if source.is_dir():
                listing = entries.list_folder(source.resolve(), skipped)
            else:
                listing = entries.list_zip(stack.enter_context(zipfile.ZipFile(source)))
        except READ_ERRORS as error:
            raise UsageError(
                _(
                    "{source} cannot be read as a folder or a zip ({reason}); name the whole "
                    "download, or a folder of submissions.",
                    source=source,
                    reason=getattr(error, "strerror", None) or error,
                )
            ) from None
        download = _recognise(listing, source.resolve().stem, names)
        if not any(hand_in.files for hand_in in download.hand_ins):
            raise UsageError(_("{source} holds no submissions; check its name.", source=source))
        _tell_apart(download.hand_ins)
        yield download


def _recognise(listing: Listing, folder: str, names: Collection[str]) -> Download:
    if download := _from_platform(listing) or _from_wrapped_zip(listing):
        return download
    if course := _beneath(listing, "submitted"):
        return _nbgrader(course, names)
    if folder == "submitted" or any(p.split("/")[2:] == [_TIMESTAMP] for p in listing):
        students = [path for path in listing if is_code(path)]
        if students and all(path.count("/") >= 2 for path in students):
            return _nbgrader(listing, names)
    folders = {path.partition("/")[0] for path in listing if not path.lower().endswith(_DATA)}
    if len(folders) == 1 and (inner := _beneath(listing, only := folders.pop())):
        download = _recognise(inner, only, names)
        if download.platform or _is_class(download):
            return download
    return _plain(listing)


def _from_platform(listing: Listing) -> Download | None:
    for platform, read in READERS.items():
        rest = dict(listing)
        hand_ins = read(rest)
        # Files that the instructor added, such as one that came by email, are graded too.
        added = _plain({p: e for p, e in rest.items() if is_code(p) or is_archive(p) or "/" in p})
        if hand_ins and len(hand_ins) >= len(added.hand_ins):
            others = [p for p in rest if not (is_code(p) or is_archive(p) or "/" in p)]
            return Download(platform, hand_ins + added.hand_ins, sorted(others))
    return None


def _from_wrapped_zip(listing: Listing) -> Download | None:
    if len(listing) == 1:
        [(path, entry)] = listing.items()
        if is_archive(path) and entry.size <= entries.MOST_BYTES:
            with contextlib.suppress(*READ_ERRORS):
                return _from_platform(entries.list_zip(zipfile.ZipFile(io.BytesIO(entry.read()))))
    return None


def _is_class(download: Download) -> bool:
    """Whether a lone folder wraps a class, or is one student's notebook with its helpers."""
    works = [[p for p in h.files if is_code(p) or is_archive(p)] for h in download.hand_ins]
    notebooks = sum(not path.endswith(".py") for paths in works for path in paths)
    return sum(map(bool, works)) > (2 if notebooks == 1 else 1)


def _beneath(listing: Listing, folder: str) -> Listing:
    prefix = folder + "/"
    inside = (path for path in listing if path.startswith(prefix) and path != prefix)
    return {path.removeprefix(prefix): listing[path] for path in inside}


def _plain(listing: Listing) -> Download:
    """A file or a folder for each student."""
    hand_ins: dict[str, HandIn] = {}
    tables = []
    for path in sorted(listing, key=lambda path: (stem(path), path)):
        folder, slash, inner = path.partition("/")
        if not slash and path.lower().endswith(_DATA):
            tables.append(path)
            continue
        student = folder if slash else stem(path)
        hand_in = hand_ins.setdefault(student, HandIn(student))
        if not path.endswith("/"):
            hand_in.files[inner or path] = listing[path]
    for path in tables:
        if stem(path) in hand_ins:
            hand_ins[stem(path)].files[path] = listing[path]
    return Download("", list(hand_ins.values()), [p for p in tables if stem(p) not in hand_ins])


def _nbgrader(listing: Listing, names: Collection[str]) -> Download:
    found = sorted({path.split("/")[1] for path in listing if path.count("/") >= 2})
    if not found:
        return _plain(listing)
    wanted = [f for name in names for f in found if f.casefold() == name.casefold()]
    if len(found) > 1 and not wanted:
        raise UsageError(
            _(
                "This nbgrader course holds several assignments ({names}); name the output "
                "folder after the one to grade, as in --out grades/{first}.",
                names=", ".join(found),
                first=found[0],
            )
        )
    chosen = (wanted or found)[0]
    own = {}
    for path, entry in listing.items():
        student, *rest = path.split("/", 2)
        if rest:
            own[f"{student}/{rest[1] if rest[0] == chosen and rest[1:] else ''}"] = entry
    download = _plain(own)
    for hand_in in download.hand_ins:
        if timestamp := hand_in.files.pop(_TIMESTAMP, None):
            hand_in.submitted = _read_timestamp(timestamp)
    return Download("nbgrader", download.hand_ins, [])


def _read_timestamp(entry: Entry) -> datetime | None:
    if entry.size < 100:
        with contextlib.suppress(UsageError, *READ_ERRORS):
            return parse_time(entry.read().decode("utf-8-sig"), any_zone=True)
    return None


def _tell_apart(hand_ins: list[HandIn]) -> None:
    """Reports are files, and on most laptops Ann.html is ann.html."""
    taken = set()
    for hand_in in hand_ins:
        student, number = hand_in.student, 1
        while hand_in.student.casefold() in taken:
            number += 1
            hand_in.student = f"{student} ({number})"
        taken.add(hand_in.student.casefold())
