"""Changes to libraries and namespaces, made at the right moment and undone afterwards."""

import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from importlib.machinery import ModuleSpec, PathFinder
from types import ModuleType
from typing import Any

Namespace = dict[str, Any]
_ABSENT = object()


def when_imported(name: str, action: Callable[[ModuleType], None]) -> None:
    """Apply `action` to a module now if it is loaded, else as soon as it is."""
    if name in sys.modules:
        action(sys.modules[name])
    else:
        _watcher.actions.setdefault(name, []).append(action)
        if _watcher not in sys.meta_path:
            sys.meta_path.insert(0, _watcher)


class _ImportWatcher:
    def __init__(self) -> None:
        self.actions: dict[str, list[Callable[[ModuleType], None]]] = {}

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path) if name in self.actions else None
        if spec is None or spec.loader is None:
            return None
        execute = spec.loader.exec_module

        def execute_then_act(module: ModuleType) -> None:
            execute(module)
            for action in self.actions[name]:
                action(module)

        spec.loader.exec_module = execute_then_act  # type: ignore[method-assign]
        return spec


_watcher = _ImportWatcher()


@contextmanager
def rebinding(changes: Iterable[tuple[Namespace, str, object]]) -> Iterator[None]:
    """Set each `namespace[name] = value` for the length of the block."""
    before = []
    for namespace, name, value in list(changes):
        before.append((namespace, name, namespace.get(name, _ABSENT)))
        namespace[name] = value
    try:
        yield
    finally:
        for namespace, name, value in reversed(before):
            if value is _ABSENT:
                namespace.pop(name, None)
            else:
                namespace[name] = value


def names_of(value: object, namespace: Namespace) -> list[str]:
    return [name for name, other in list(namespace.items()) if other is value]
