"""Which statements the answers may depend on. In doubt a statement counts as needed."""

import ast
from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field

from grader._submission.model import Statement, Submission
from grader._submission.syntax import parse, run_at_once

# Calls that prepare later imports or definitions without naming them; magics become some of these.
_SETUP_FUNCTIONS = {"exec", "globals", "setattr", "__import__"}
_SETUP_METHODS = {"chdir", "addsitedir", "seterr", "setrecursionlimit", "filterwarnings"}
_MUTATORS = {"add", "append", "extend", "insert", "setdefault", "update"}


@dataclass
class _Effects:
    """What running some code may do to global names."""

    changes: set[str] = field(default_factory=set)
    calls: set[str] = field(default_factory=set)
    passes: set[str] = field(default_factory=set)  # to a call whose result is thrown away
    changes_arguments: bool = False


def essential(submission: Submission, names: Collection[str]) -> set[Statement]:
    """The statements that `names` may depend on. All others are demos."""
    trees = dict(_trees(submission))
    modules = {name for s, tree in trees.items() if _is_import(tree) for name in s.binds}
    functions = _functions(trees, modules)
    for name in names:  # trying out an answer is a demo, even if it draws from a global generator
        functions.pop(name, None)
    writers = defaultdict(list)
    for statement, tree in trees.items():
        for name in statement.binds | _changed_by(tree, functions, modules):
            writers[name].append(statement)

    needed = {s for s, tree in trees.items() if _is_setup(tree)}
    wanted = {*names, *(name for statement in needed for name in statement.uses)}
    pending = list(wanted)
    while pending:
        for statement in writers[pending.pop()]:
            needed.add(statement)
            pending += statement.uses - wanted
            wanted |= statement.uses
    # A plain definition is always kept, but what its body reads is not.
    return needed | {statement for statement in trees if statement.is_declaration}


def only_called(submission: Submission) -> set[str]:
    """The global names that the student's functions call, and put to no other use."""
    called, other = set[str](), set[str]()
    for statement, tree in _trees(submission, only_definitions=True):
        parts = list(ast.walk(tree))
        targets = {part.func for part in parts if isinstance(part, ast.Call)}
        for part in parts:
            if isinstance(part, ast.Name) and part.id in statement.uses:
                (called if part in targets else other).add(part.id)
    return called - other


def _trees(
    submission: Submission, only_definitions: bool = False
) -> Iterator[tuple[Statement, ast.stmt]]:
    for cell in submission.cells:
        for statement in cell.statements:
            if statement.defines or not only_definitions:
                tree = parse(cell.code[statement.start : statement.end])
                yield statement, tree.body[0] if isinstance(tree, ast.Module) else ast.Pass()


def _is_import(tree: ast.stmt) -> bool:
    if isinstance(tree, ast.Try):
        return any(isinstance(part, ast.Import | ast.ImportFrom) for part in tree.body)
    return isinstance(tree, ast.Import | ast.ImportFrom)


def _is_setup(tree: ast.stmt) -> bool:
    if isinstance(tree, ast.Import | ast.ImportFrom):
        return True
    for part in run_at_once(tree):
        match part:
            case ast.ImportFrom(names=[ast.alias(name="*")]):
                return True
            case ast.Call(func=ast.Name(id=name)) if name in _SETUP_FUNCTIONS:
                return True
            case ast.Call(func=ast.Attribute(attr=name)) if name in _SETUP_METHODS:
                return True
            case ast.Attribute(value=ast.Name(id="sys"), attr="path" | "modules"):
                return True
    return False


def _functions(trees: dict[Statement, ast.stmt], modules: set[str]) -> dict[str, _Effects]:
    """What calling each of the student's functions or classes may do."""
    functions: dict[str, _Effects] = defaultdict(_Effects)
    for statement, tree in trees.items():
        for name in statement.defines:
            body = _effects(ast.walk(tree), modules)
            functions[name].changes |= body.changes & statement.uses
            functions[name].calls |= body.calls & statement.uses
            functions[name].changes_arguments |= bool(body.changes - statement.uses)
    return dict(functions)


def _changed_by(tree: ast.stmt, functions: dict[str, _Effects], modules: set[str]) -> set[str]:
    effects = _effects(run_at_once(tree), modules)
    pending = list(effects.calls)
    while pending:
        if function := functions.get(pending.pop()):
            effects.changes |= function.changes
            if function.changes_arguments:
                effects.changes |= effects.passes - functions.keys()
            pending += function.calls - effects.calls
            effects.calls |= function.calls
    return effects.changes


def _effects(parts: Iterator[ast.AST], modules: set[str]) -> _Effects:
    effects = _Effects()
    for part in parts:
        match part:
            case ast.Global(names=names):
                effects.changes.update(names)
            case ast.Subscript(ctx=ast.Store() | ast.Del()) | ast.Attribute(ctx=ast.Store()):
                effects.changes |= _root(part)
            case ast.Call(func=ast.Name(id=name)):
                effects.calls.add(name)
            case ast.Call(func=ast.Attribute() as method):
                effects.changes |= _root(method) - modules  # `np.mean(x)` leaves `np` as it was
            case ast.Expr(value=ast.Call(func=ast.Attribute(attr=name) as method)):
                effects.changes |= _root(method) if name in _MUTATORS else set()
            case ast.Expr(value=ast.Call(args=arguments)):
                effects.passes.update(*map(_root, arguments))
    return effects


def _root(target: ast.expr) -> set[str]:
    """The variable that `a.b[c].d` starts from, if there is one."""
    while isinstance(target, ast.Attribute | ast.Subscript):
        target = target.value
    return {target.id} if isinstance(target, ast.Name) else set()
