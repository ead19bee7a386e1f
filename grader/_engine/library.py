"""The answer keys of an assignment and a seed: from memory, a kit, the cache, or made anew."""

import contextlib
import hashlib
import shutil
import zlib
from collections.abc import Callable
from pathlib import Path

import msgspec
from filelock import FileLock
from msgspec import msgpack

from grader._authoring.assignment import Assignment
from grader._authoring.exercise import Function
from grader._authoring.manifest import KIT_RECORDINGS
from grader._cache import cache_folder
from grader._engine.recording import AnswerKey, Recording
from grader._engine.versions import versions
from grader._errors import AssignmentError
from grader._i18n import _

_CACHE_FORMAT = 1
_KEPT_RUNS = 50  # pairs of assignment and seed
_DAMAGED = (OSError, zlib.error, msgspec.DecodeError)


class Library:
    def __init__(self, assignment: Assignment, seed: int) -> None:
        self.assignment = assignment
        self.seed = assignment.kit.seed if assignment.kit else seed
        self._keys: dict[Function, AnswerKey] = {}
        self._kit = _read_kit(assignment) if assignment.kit else None

    def key(self, function: Function) -> AnswerKey:
        if function not in self._keys:
            if self._kit is not None:
                recording = self._kit.get(function.name, Recording())
            else:
                recording = _cached(self._file(function), lambda: self._record(function))
            self._keys[function] = AnswerKey(self.assignment, function, recording)
        return self._keys[function]

    def _record(self, function: Function) -> Recording:
        from grader._engine.recorder import record

        return record(self.assignment, function, self.seed, hidden=True)

    def _file(self, function: Function) -> Path:
        run = _CACHE_FORMAT, self.assignment.fingerprint, self.seed, versions()
        folder = cache_folder() / "recordings" / hashlib.sha256(repr(run).encode()).hexdigest()[:32]
        return folder / str(self.assignment.functions.index(function))


def encode(recordings: Recording | dict[str, Recording]) -> bytes:
    """zlib is there for its checksum as much as for size."""
    return zlib.compress(msgpack.encode(recordings), level=1)


def _read_kit(assignment: Assignment) -> dict[str, Recording]:
    try:
        data = zlib.decompress((assignment.folder / KIT_RECORDINGS).read_bytes())
        return msgpack.decode(data, type=dict[str, Recording])
    except _DAMAGED:
        message = _("The kit in {folder} is damaged; download it again.", folder=assignment.folder)
        raise AssignmentError(message) from None


def _cached(file: Path, make: Callable[[], Recording]) -> Recording:
    """A cache that is damaged or cannot be written costs time, and nothing else."""
    if recording := _read(file):
        return recording
    with contextlib.ExitStack() as held:
        with contextlib.suppress(OSError):
            file.parent.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            if not file.parent.exists():
                _prune(file.parent.parent)
            held.enter_context(FileLock(file.with_suffix(".lock")))
        if recording := _read(file):
            return recording
        recording = make()
        with contextlib.suppress(OSError):
            file.with_suffix(".part").write_bytes(encode(recording))
            file.with_suffix(".part").replace(file)
        return recording


def _read(file: Path) -> Recording | None:
    try:
        return msgpack.decode(zlib.decompress(file.read_bytes()), type=Recording)
    except _DAMAGED:
        return None


def _prune(folder: Path) -> None:
    for run in sorted(folder.iterdir(), key=lambda run: -run.stat().st_mtime)[_KEPT_RUNS:]:
        shutil.rmtree(run, ignore_errors=True)
