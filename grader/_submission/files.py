"""The text of a handed-in file, or the reason why it cannot be graded."""

import re
from pathlib import Path

from charset_normalizer import from_bytes

from grader._errors import Unreadable, UsageError
from grader._i18n import _
from grader._limits import MEGABYTE

_OTHER_FORMATS = {
    "PDF": rb"\s*%PDF-",
    "HTML": rb"(?i)(?:\xef\xbb\xbf)?\s*<(?:!doctype|html|head|body|meta|div|!--|\?xml)",
    "ZIP/Word": rb"PK\x03\x04",
    "Word": rb"\xd0\xcf\x11\xe0",
    "RTF": rb"\{\\rtf",
    "RAR": rb"Rar!",
    "7z": rb"7z\xbc\xaf",
    "gzip": rb"\x1f\x8b",
    "PNG": rb"\x89PNG",
    "JPEG": rb"\xff\xd8\xff",
    "Git LFS": rb"version https://git-lfs",
}
_ENCODINGS = ["utf_8", "utf_16", "utf_32", "gb18030", "latin_1"]


def read_text(path: Path, file_mb: float) -> str:
    data = _read_bytes(path, file_mb)
    for name, signature in _OTHER_FORMATS.items():
        if re.match(signature, data):
            raise Unreadable(
                _(
                    "{file} is really in {format} format; hand in the .ipynb or .py file itself, "
                    "not an export or an archive.",
                    file=path.name,
                    format=name,
                )
            )
    text = str(from_bytes(data, cp_isolation=_ENCODINGS).best() or "\0")
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    if text.count("\0") * 100 > len(text) + 100 or text == "\0":
        raise Unreadable(
            _(
                "{file} is not text, so it is neither a notebook nor Python code; hand in the "
                ".ipynb or .py file itself.",
                file=path.name,
            )
        )
    if not text.strip():
        raise Unreadable(_("{file} is empty; save your work and hand it in again.", file=path.name))
    if re.search(r"^<{7} ", text, re.MULTILINE) and re.search(r"^>{7} ", text, re.MULTILINE):
        raise Unreadable(
            _(
                "{file} holds the markers of a merge conflict (<<<<<<<); resolve the conflict and "
                "save it again.",
                file=path.name,
            )
        )
    return text


def _read_bytes(path: Path, file_mb: float) -> bytes:
    limit = int(file_mb * MEGABYTE)
    try:
        if path.is_dir():
            raise UsageError(
                _(
                    "{file} is a folder; name a notebook or Python file, or use `grade batch` for "
                    "a whole class.",
                    file=path,
                )
            )
        if not path.is_file():
            raise UsageError(_("There is no file {file}; check its name and folder.", file=path))
        if path.stat().st_size <= limit:
            return path.read_bytes()
    except OSError as error:
        raise UsageError(
            _(
                "{file} cannot be opened ({reason}); check its name and permissions.",
                file=path,
                reason=error.strerror,
            )
        ) from None
    raise Unreadable(
        _(
            "{file} is larger than {limit:g} MB (the limit `file_mb`); clear its outputs and save "
            "it again.",
            file=path.name,
            limit=file_mb,
        )
    )
