"""What a kernel is given, and what it is held to."""

import os
import secrets
import shutil
import sys
from dataclasses import dataclass
from pathlib import Path

from grader._limits import MEGABYTE, Limits
from grader._runner import rendezvous, workspace
from grader._runner.launchers import SCRATCH_PREFIX, Launcher
from grader._worker.protocol import Setup

_PACKAGE = Path(__file__).resolve().parents[1]


@dataclass(frozen=True)
class Environment:
    launcher: Launcher
    limits: Limits
    confined: bool
    hidden: tuple[Path, ...] = ()
    own_folder: Path | None = None
    data_folder: Path | None = None
    functions: tuple[str, ...] = ()
    forbidden: tuple[str, ...] = ()
    user: tuple[int, int] | None = None

    def furnish(self, home: Path, module_file: str | None) -> Setup:
        """Fill a new kernel's empty `home`, and return the message that moves it in."""
        folder = home / "work"
        folder.mkdir()
        hidden = {path.resolve() for path in self.hidden}
        own = self.own_folder.resolve() if self.own_folder else None
        temporary = self.launcher.scratch.parent
        if own and temporary.is_relative_to(own):
            hidden.update(temporary.glob(f"{SCRATCH_PREFIX}*"))  # where other kernels work
        if own and own not in hidden:
            workspace.mirror(own, folder, hidden)
        supplied = workspace.overlay(self.data_folder, folder / "data") if self.data_folder else []
        if self.user and sys.platform == "linux":
            for path in (home, *home.rglob("*")):
                os.chown(path, *self.user, follow_symlinks=False)
        return Setup(
            key=secrets.token_hex().encode(),
            endpoint=f"ipc://@{rendezvous.unique_name()}" if self.launcher.forks else None,
            home=str(home),
            folder=str(folder),
            own_folder=os.fsencode(own) if own else None,
            supplied=tuple(os.fsencode(path.relative_to(folder)) for path in supplied),
            module_file=os.fsencode(module_file) if module_file else None,
            functions=self.functions,
            forbidden=self.forbidden,
            value_bytes=int(self.limits.value_mb * MEGABYTE),
            memory_bytes=int(self.limits.memory_mb * MEGABYTE),
            user=self.user,
            confined=self.confined,
            readable=tuple(os.fsencode(path) for path in (_PACKAGE, own) if path),
            hidden=tuple(map(os.fsencode, (*hidden, _PACKAGE / "_bundled"))),
        )

    def require_room(self) -> None:
        scratch = self.launcher.scratch
        if shutil.disk_usage(scratch).free < MEGABYTE:
            raise OSError(f"the disk that holds {scratch.parent} is full")
