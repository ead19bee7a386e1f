"""Fills a scratch folder with copies of the student's files, so the originals are never touched."""

import contextlib
import os
import shutil
from collections import deque
from collections.abc import Collection
from pathlib import Path

MAX_COPIED_BYTES = 32 << 20
MAX_ENTRIES = 1000
_SKIPPED = {"__pycache__", "node_modules"}


def mirror(source: Path, target: Path, hidden: Collection[Path]) -> None:
    """Copy `source` breadth first. What is past the budget (think of Downloads) is linked."""
    room, entries = MAX_COPIED_BYTES, 0
    folders = deque([(source, target)])
    while folders:
        original, copy = folders.popleft()
        copy.mkdir(exist_ok=True)
        for path in _listing(original, hidden):
            entries += 1
            if path.is_symlink():
                _link(path, copy)
            elif path.is_dir():
                if entries + len(folders) < MAX_ENTRIES and not (path / "pyvenv.cfg").exists():
                    folders.append((path, copy / path.name))
                else:
                    _link(path, copy)
            elif path.is_file():
                with contextlib.suppress(FileNotFoundError):  # an editor's file of the moment
                    if entries < MAX_ENTRIES and (size := path.stat().st_size) <= room:
                        room -= size
                        shutil.copyfile(path, copy / path.name)
                    else:
                        _link(path, copy)


def overlay(source: Path, target: Path) -> list[Path]:
    """Copy the assignment's files over the student's, and return the copies."""
    copies = []
    for original in (source, *sorted(source.rglob("*"))):
        copy = target / original.relative_to(source)
        if copy.is_symlink() or copy.is_file():
            copy.unlink()  # or the copy would be written through a link
        if original.is_dir():
            copy.mkdir(exist_ok=True)
        elif not copy.exists():
            copies.append(Path(shutil.copyfile(original, copy)))
    return copies


def _listing(folder: Path, hidden: Collection[Path]) -> list[Path]:
    try:
        paths = sorted(folder.iterdir())
    except OSError:
        return []
    return [
        path
        for path in paths
        if not path.name.startswith(".")
        and path.name not in _SKIPPED
        and path not in hidden
        and os.access(path, os.R_OK)
    ]


def _link(path: Path, folder: Path) -> None:
    with contextlib.suppress(OSError):  # Windows allows links only in developer mode
        (folder / path.name).symlink_to(path)
