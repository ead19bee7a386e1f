"""A folder or a zip as a list of files that can be read one at a time, within limits."""

import os
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath

from charset_normalizer import from_bytes

from grader._i18n import _
from grader._limits import MEGABYTE

# For one student, with every archive unpacked.
MOST_BYTES = 200 * MEGABYTE
MOST_FILES = 1000
READ_ERRORS = (OSError, EOFError, RuntimeError, ValueError, zipfile.BadZipFile, zlib.error)

_CODE = (".ipynb", ".py", ".ipynb.json", ".ipynb.txt", ".py.txt")
_DOCUMENTS = (".pdf", ".doc", ".docx", ".odt", ".rtf", ".pptx", ".html", ".png", ".jpg", ".jpeg")
_LITTER = {"__macosx", "__pycache__", "site-packages", "node_modules", "thumbs.db", "desktop.ini"}
_UTF8_FLAG = 0x800
_DEEPEST_FOLDER = 30


@dataclass(frozen=True, slots=True)
class Entry:
    size: int
    read: Callable[[], bytes]
    attempt: int = 0  # higher is later


# By relative POSIX path. A folder's path ends in a slash, so that an empty one is seen too.
Listing = dict[str, Entry]
_FOLDER = Entry(0, bytes)


def is_code(path: str) -> bool:
    return path.lower().endswith(_CODE)


def is_document(path: str) -> bool:
    return path.lower().endswith(_DOCUMENTS)


def is_archive(path: str) -> bool:
    return path.lower().endswith(".zip")


def stem(path: str) -> str:
    name = PurePosixPath(path).name
    suffix = next((s for s in (*_CODE, ".tar.gz") if name.lower().endswith(s)), None)
    return name[: -len(suffix)] if suffix else PurePosixPath(name).stem


def safe_path(name: str) -> str:
    """`name` as a path that stays inside its folder; empty if it is a system's litter."""
    name = unicodedata.normalize("NFC", name).replace("\\", "/").replace(":", "_")
    parts = [part for part in name.split("/") if part.strip(". ")]
    if not 0 < len(parts) <= _DEEPEST_FOLDER or any(map(_is_litter, parts)):
        return ""
    return "/".join(parts) + "/" * name.endswith("/")


def _is_litter(part: str) -> bool:
    # Dropping hidden folders also keeps out a kit, whose checks the student could have written.
    # A platform writes ". Name" for someone who has one name only.
    return part.lower() in _LITTER or (part.startswith((".", "~$")) and part[1:2] != " ")


def list_zip(archive: zipfile.ZipFile) -> Listing:
    listing = {}
    for member in archive.infolist():
        name = member.filename
        if not member.flag_bits & _UTF8_FLAG:
            name = _decoded(name.encode("cp437", "replace"))
        if path := safe_path(name):
            listing[path] = Entry(member.file_size, partial(_read_member, archive, member))
    return listing


def list_folder(folder: Path, skipped: Collection[Path]) -> Listing:
    return dict(_walk(folder, "", skipped))


def _walk(folder: Path, prefix: str, skipped: Collection[Path]) -> Iterator[tuple[str, Entry]]:
    for path in folder.iterdir():
        name = safe_path(_decoded(os.fsencode(path.name)))
        if not name or path in skipped:
            continue
        if prefix and path.is_symlink():
            # As in a zip, a student's link is only text: it may point at a classmate's file.
            yield prefix + name, Entry(0, partial(os.fsencode, path.readlink()))
        elif path.is_dir():
            yield f"{prefix}{name}/", _FOLDER
            if not os.access(path, os.R_OK | os.X_OK):
                yield f"{prefix}{name}/?", Entry(0, path.read_bytes)  # fails, and says why
            elif prefix.count("/") < _DEEPEST_FOLDER and not (path / "pyvenv.cfg").exists():
                yield from _walk(path, f"{prefix}{name}/", skipped)
        elif path.is_file():
            yield prefix + name, Entry(path.stat().st_size, path.read_bytes)


def _decoded(name: bytes) -> str:
    if name.isascii():
        return name.decode()
    # A name is too short to judge by: with a sample of one, the first encoding that fits wins.
    encodings = ["utf_8", "gb18030", "cp437"]
    return str(from_bytes(name, steps=1, chunk_size=1, cp_isolation=encodings, threshold=1).best())


def _read_member(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
    if member.flag_bits & 1:
        raise ValueError(_("it needs a password"))
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        # zipfile puts no bound on what the other methods expand to.
        raise ValueError(_("it is not compressed in the usual way, with Deflate"))
    with archive.open(member) as file:
        return file.read(member.file_size + 1)


def within_limits(
    listing: Mapping[str, Entry], taken: Collection[Entry] = ()
) -> tuple[Listing, list[str]]:
    """The files that fit beside those already `taken`, code first; and a note on the others."""
    room, count = MOST_BYTES - sum(entry.size for entry in taken), len(taken)
    files = {path: entry for path, entry in listing.items() if not path.endswith("/")}
    left_out = []
    for path in sorted(files, key=lambda p: (not is_code(p), p.count("/"), files[p].size, p)):
        if count < MOST_FILES and files[path].size <= room:
            room, count = room - files[path].size, count + 1
        else:
            left_out.append(path)
            del files[path]
    if not left_out:
        return files, []
    note = _(
        "A submission may hold {megabytes} MB and {most} files, so {file} was left out "
        "(files left out in all: {count}).",
        megabytes=MOST_BYTES // MEGABYTE,
        most=MOST_FILES,
        file=left_out[0],
        count=len(left_out),
    )
    return files, [note]
