"""What Python makes of a piece of code, found without running it."""

import ast
import symtable
import warnings
from collections.abc import Iterator
from contextlib import contextmanager

from grader._submission.model import SyntaxProblem

FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)


@contextmanager
def _quietly() -> Iterator[None]:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        yield


def parse(code: str) -> ast.Module | SyntaxProblem:
    """The tree of code that compiles; parsing alone would accept a stray `return`."""
    try:
        with _quietly():
            compile(code, "<submission>", "exec", dont_inherit=True)
            return ast.parse(code)
    except SyntaxError as error:
        return SyntaxProblem(error.lineno or 1, f"{type(error).__name__}: {error.msg}")
    except (RecursionError, MemoryError):
        return SyntaxProblem(1, "SyntaxError: too deeply nested")
    except (ValueError, OverflowError) as error:
        return SyntaxProblem(1, f"SyntaxError: {error}")


def compiles(code: str) -> bool:
    return isinstance(parse(code), ast.Module)


def global_names(
    code: str, node: ast.stmt
) -> tuple[frozenset[str], frozenset[str], frozenset[str]]:
    """The names that a statement binds, defines and uses."""
    with _quietly():
        table = symtable.symtable(code, "<submission>", "exec")
    symbols = table.get_symbols()
    binds = {s.get_name() for s in symbols if s.is_assigned() or s.is_imported()}
    defines = {s.get_name() for s in symbols if s.is_namespace()}
    uses = {s.get_name() for s in symbols if s.is_referenced()}
    scopes = table.get_children()
    while scopes:
        scope = scopes.pop()
        scopes += scope.get_children()
        uses.update(s.get_name() for s in scope.get_symbols() if s.is_global())
    for part in run_at_once(node):
        if isinstance(part, ast.AugAssign) and isinstance(part.target, ast.Name):
            uses.add(part.target.id)
    if isinstance(node, ast.Delete):
        binds, uses = set(), uses | binds
    return frozenset(binds), frozenset(defines), frozenset(uses)


def declares(node: ast.stmt) -> bool:
    """Whether this is an import, or a definition that computes nothing."""
    if isinstance(node, (*FUNCTIONS, ast.ClassDef)):
        return not any(isinstance(part, ast.Call) for part in run_at_once(node))
    return isinstance(node, ast.Import | ast.ImportFrom)


def run_at_once(node: ast.AST) -> Iterator[ast.AST]:
    """The parts of a statement, without the bodies of the functions that it only defines."""
    pending = [node]
    while pending:
        part = pending.pop()
        yield part
        if isinstance(part, FUNCTIONS):
            pending += [*part.decorator_list, part.args]
        elif not isinstance(part, ast.Lambda):
            pending += ast.iter_child_nodes(part)
