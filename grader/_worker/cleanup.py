"""Removes a scratch folder, whatever student code has made of it."""

import contextlib
import secrets
import shutil
from pathlib import Path


def remove_folder(folder: Path) -> None:
    with contextlib.suppress(RecursionError):
        shutil.rmtree(folder, ignore_errors=True)
    if folder.exists():
        _flatten(folder)
        shutil.rmtree(folder, ignore_errors=True)


def _flatten(top: Path) -> None:
    """Unlock each folder and move it to the top, since a path can only be so long."""
    pending = [top]
    while pending:
        with contextlib.suppress(OSError):
            for path in list(pending.pop().iterdir()):
                if path.is_dir() and not path.is_symlink():
                    path.chmod(0o700)
                    pending.append(path.rename(top / secrets.token_hex(8)))
