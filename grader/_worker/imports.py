"""Second tries for imports, so that one that fails does not take others with it."""

import __future__

import ast
import contextlib
import copy
import sys
import traceback
from importlib.machinery import ModuleSpec
from importlib.util import module_from_spec
from pathlib import Path

from grader._worker.patching import Namespace

# Annotations stay unevaluated: a type that was never imported must not cost a definition.
FLAGS = __future__.annotations.compiler_flag
FAILURES = (Exception, SystemExit)
_IMPORTS = (ast.Import, ast.ImportFrom)


def import_what_exists(
    node: ast.stmt, file: str, namespace: Namespace, error: BaseException, folder: str
) -> None:
    """In `import seaborn, numpy`, the lack of one must not cost the other."""
    if isinstance(node, _IMPORTS) and not isinstance(error, MemoryError):
        if helper := _failed_helper(error, folder):
            _load_what_runs(helper, folder)
        elif len(node.names) == 1:
            return
        for alias in node.names:
            _run_or_skip(_only(node, alias), file, namespace, folder)


def finish_imports(node: ast.stmt, file: str, namespace: Namespace) -> None:
    """Nor must it when they share a `try`. What the handler bound in their place stays."""
    for part in node.body if isinstance(node, ast.Try) else ():
        if isinstance(part, _IMPORTS):
            for alias in part.names:
                if (alias.asname or alias.name.partition(".")[0]) not in {*namespace, "*"}:
                    with contextlib.suppress(*FAILURES):
                        _run(_only(part, alias), file, namespace)


def _failed_helper(error: BaseException, folder: str) -> ModuleSpec | None:
    """The outermost module whose import ended in this error, if it is the student's own."""
    for frame, _line in traceback.walk_tb(error.__traceback__):
        spec = frame.f_globals.get("__spec__")
        if isinstance(spec, ModuleSpec) and spec.name not in sys.modules:
            file = Path(str(spec.origin)).absolute()
            return spec if file.suffix == ".py" and file.is_relative_to(folder) else None
    return None


def _load_what_runs(spec: ModuleSpec, folder: str) -> None:
    """Import a helper module one statement at a time, as the submission itself is run."""
    file = str(spec.origin)
    sys.modules[spec.name] = module = module_from_spec(spec)
    for node in ast.parse(Path(file).read_bytes()).body:
        _run_or_skip(node, file, vars(module), folder)
    parent, _, name = spec.name.rpartition(".")
    if parent in sys.modules:
        setattr(sys.modules[parent], name, module)


def _run_or_skip(node: ast.stmt, file: str, namespace: Namespace, folder: str) -> None:
    try:
        _run(node, file, namespace)
    except FAILURES as error:
        if isinstance(node, ast.FunctionDef | ast.ClassDef):
            namespace.pop(node.name, None)  # an older definition must not answer for it
        import_what_exists(node, file, namespace, error, folder)


def _run(node: ast.stmt, file: str, namespace: Namespace) -> None:
    exec(compile(ast.Module([node], []), file, "exec", FLAGS), namespace)


def _only(node: ast.Import | ast.ImportFrom, alias: ast.alias) -> ast.stmt:
    single = copy.copy(node)
    single.names = [alias]
    return single
