"""Makes a kernel a quiet, repeatable place for a notebook that was written elsewhere."""

import builtins
import os
import random
import sys
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np

from grader._worker.patching import when_imported


def prepare(folder: str, module_file: str | None) -> ModuleType:
    """Return the module that the student's code runs in."""
    module = ModuleType("submission" if module_file else "__main__")
    if module_file:
        module.__file__ = str(Path(folder, module_file))
    sys.modules[module.__name__] = module
    os.chdir(folder)
    # Python looks beside a script first, but Jupyter only after the standard library.
    installed = (at for at, path in enumerate(sys.path) if path.endswith("-packages"))
    sys.path.insert(0 if module_file else next(installed, 0), folder)
    sys.argv = [module_file or "notebook"]
    sys.dont_write_bytecode = True
    vars(builtins).update(
        display=_nothing, breakpoint=_nothing, get_ipython=lambda: _NoShell(module)
    )
    _seed_generators()
    when_imported("matplotlib", lambda matplotlib: vars(matplotlib).update(use=_nothing))
    when_imported("matplotlib.pyplot", _never_wait_for_windows)
    return module


def watch_opened_files(folders: list[str]) -> set[str]:
    """Return a set that fills with the files in `folders` that are read before they are written."""
    read: set[str] = set()
    written: set[str] = set()
    prefixes = [folder.rstrip(os.sep) + os.sep for folder in folders]
    python = (sys.prefix, sys.base_prefix, str(Path(__file__).parents[1]))

    def audit(event: str, details: tuple[Any, ...]) -> None:
        if event != "open" or not isinstance(details[0], str | Path):
            return
        try:
            path = os.path.abspath(details[0])  # noqa: PTH100
        except OSError:  # the working folder was removed
            return
        prefix = next(filter(path.startswith, prefixes), None)
        if (
            prefix
            and path not in written
            and (prefix == prefixes[0] or not path.startswith(python))
        ):
            if details[2] & os.O_TRUNC:
                written.add(path)
            elif os.path.isfile(path):  # noqa: PTH113
                read.add(path.removeprefix(prefix))

    sys.addaudithook(audit)
    return read


def close_figures() -> None:
    """As Jupyter does after each cell."""
    if pyplot := sys.modules.get("matplotlib.pyplot"):
        pyplot.close("all")


def _seed_generators() -> None:
    random.seed(0)
    np.random.seed(0)
    make_generator = np.random.default_rng

    def default_rng(seed: Any = None) -> np.random.Generator:
        return make_generator(np.random.randint(2**31) if seed is None else seed)

    np.random.default_rng = default_rng


def _never_wait_for_windows(pyplot: ModuleType) -> None:
    switch = pyplot.switch_backend
    vars(pyplot).update(switch_backend=lambda backend: switch("agg"))
    vars(pyplot).update(pause=_nothing, waitforbuttonpress=_nothing)


def _nothing(*args: object, **kwargs: object) -> None:
    pass


class _NoShell:
    """What `get_ipython()` gives: exported notebooks call it to run magics and `pip`."""

    def __init__(self, module: ModuleType) -> None:
        self._module = module

    def run_cell_magic(self, name: str, line: str, cell: str) -> None:
        if name in ("time", "capture"):  # these only wrap code, which may be an answer
            exec(compile(cell, f"<%%{name}>", "exec"), vars(self._module))

    def __getattr__(self, name: str) -> Any:
        return _nothing
