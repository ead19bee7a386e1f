"""Writes one student's files into an empty folder, with their zips opened."""

import errno
import io
import posixpath
import zipfile
from functools import partial
from pathlib import Path

from grader._classroom.intake import entries
from grader._classroom.intake.entries import READ_ERRORS, Entry, Listing
from grader._classroom.intake.hand_in import Parcel
from grader._i18n import _

DEEPEST_ZIP = 3
_BAD_NAME = (errno.ENAMETOOLONG, errno.EEXIST, errno.EISDIR, errno.ENOTDIR, errno.EINVAL)


def unpack(parcel: Parcel, folder: Path) -> tuple[dict[str, int], list[str]]:
    """Returns the attempt that each written file belongs to, and notes on what was left out."""
    files = {
        safe: _held(content, attempt)
        for path, (content, attempt) in parcel.files.items()
        if (safe := entries.safe_path(path))
    }
    notes: list[str] = []
    newest = dict(files)
    for depth in range(DEEPEST_ZIP + 1):
        archives, newest = [path for path in newest if entries.is_archive(path)], {}
        for path in archives:
            try:
                if depth == DEEPEST_ZIP:
                    raise ValueError(_("it lies inside {count} other zips", count=depth))
                contents = _open(path, files, notes)
            except READ_ERRORS as error:
                notes.append(_("{file} cannot be unpacked ({reason}).", file=path, reason=error))
            else:
                files |= contents
                newest |= contents
    written = {}
    for path, entry in files.items():
        try:
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            (folder / path).write_bytes(entry.read())
            written[path] = entry.attempt
        except OSError as error:
            if error.errno not in _BAD_NAME:  # a full disk is not the student's fault
                raise
            notes.append(
                _("{file} cannot be unpacked ({reason}).", file=path, reason=error.strerror)
            )
    return written, notes


def _open(path: str, files: Listing, notes: list[str]) -> Listing:
    """The zip's files beside it; or in a folder of their own, where a name is taken."""
    with zipfile.ZipFile(io.BytesIO(files[path].read())) as archive:
        members, left_out = entries.within_limits(entries.list_zip(archive), files.values())
        notes += left_out
        beside = posixpath.dirname(path)
        if any(posixpath.join(beside, name) in files for name in members):
            beside = path[: -len(".zip")]
        return {
            posixpath.join(beside, name): _held(entry.read(), files[path].attempt)
            for name, entry in sorted(members.items(), key=lambda item: entries.stem(item[0]))
        }


def _held(content: bytes, attempt: int) -> Entry:
    return Entry(len(content), partial(bytes, content), attempt)
