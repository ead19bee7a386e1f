"""Translation through gettext catalogues: English text is the key, `{name}` marks a value."""

import locale
import os
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from pathlib import Path

LANGUAGES = ("en", "zh")
CATALOGUES = Path(__file__).parent / "_locale"

_language: ContextVar[str] = ContextVar("language", default="en")
_assignment_folder: ContextVar[Path | None] = ContextVar("assignment_folder", default=None)


def _(text: str, /, **values: object) -> str:
    """Translate `text` into the current language, and fill in the values."""
    translated = _catalogue(_language.get(), _assignment_folder.get()).get(text, text)
    return translated.format(**values) if values else translated


def N_(text: str) -> str:
    """Mark `text` for the catalogue, to be translated later with `_`."""
    return text


def current_language() -> str:
    return _language.get()


def user_language() -> str:
    """The language of the user's locale, if we speak it."""
    settings = (os.environ.get(name) for name in ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"))
    spoken = next(filter(None, settings), None) or locale.getlocale()[0] or ""
    return "zh" if spoken.lower().startswith(("zh", "chinese")) else "en"


@contextmanager
def speaking(language: str, assignment_folder: Path | None = None) -> Iterator[None]:
    """Translate into `language`, also with the assignment's own catalogue if it has one."""
    language_token = _language.set(language)
    folder_token = _assignment_folder.set(assignment_folder)
    try:
        yield
    finally:
        _language.reset(language_token)
        _assignment_folder.reset(folder_token)


@cache
def _catalogue(language: str, assignment_folder: Path | None) -> dict[str, str]:
    files = sorted((CATALOGUES / language).glob("*.po"))
    if assignment_folder:
        files += assignment_folder.glob(f"{language}.po")
    if not files:
        return {}
    import polib

    return {e.msgid: e.msgstr for file in files for e in polib.pofile(str(file)) if e.translated()}
