"""Answers the grader's requests, from inside the cell that nbclient is executing."""

import __future__

import contextlib
import linecache
import os
import sys
from collections.abc import Callable
from types import FrameType

from grader._worker import protocol, surroundings
from grader._worker.host import Host, Overtime
from grader._worker.inspection import describe
from grader._worker.protocol import Channel, Message, Outcome, Request, Setup, Summary
from grader._worker.values import encodable, pack


class Server:
    def __init__(self, channel: Channel[Request], setup: Setup) -> None:
        self._channel = channel
        self._functions = setup.functions
        self._namespace = vars(surroundings.prepare(setup.folder, setup.module_file))
        self._opened = surroundings.watch_opened_files(setup.folder)
        self._host = Host(
            self._namespace,
            forbidden=setup.forbidden,
            value_bytes=setup.value_bytes,
            folder=setup.folder,
        )
        self._host.tripwires.install()
        self._last_definitions: dict[str, object] = {}
        self._process_id = os.getpid()
        self._interruptible = False
        self._interrupt_pending = False
        sys.stdout = sys.stderr = self._host.printed

    def serve_cell(self, code: str) -> None:
        while not isinstance(request := self._channel.receive(), protocol.EndCell):
            reply = self._reply_to(request, code)
            if os.getpid() != self._process_id:
                os._exit(0)  # student code forked, and this is the child
            self._channel.send(reply)
        with contextlib.suppress(Exception):
            surroundings.close_figures()
        # The student's replacements end here, since the kernel flushes these after each cell.
        sys.stdout = sys.stderr = self._host.printed

    def interrupt(self, signal_number: int, frame: FrameType | None) -> None:
        self._interrupt_pending = True
        if self._interruptible:
            self._interruptible = False
            raise Overtime

    def _reply_to(self, request: Request, code: str) -> Message:
        match request:
            case protocol.Ask():
                return self._timed(lambda: self._host.answer(request))
            case protocol.Call():
                return self._timed(lambda: self._host.call(request, self._relay))
            case protocol.Run():
                return self._timed(lambda: self._run(request, code))
            case protocol.Describe(names, argument_count):
                return describe(self._namespace, names, argument_count)
            case protocol.Read(variable):
                text = self._namespace.get(variable)
                return Outcome(pack(text[:200_000] if isinstance(text, str) else None))
            case protocol.Forget(names):
                for name in names:
                    self._namespace.pop(name, None)
                    self._last_definitions.pop(name, None)
                return Outcome()
            case protocol.Settle():
                return Summary(self._restore_overwritten_functions())
            case _:
                files = tuple(encodable(name)[:300] for name in sorted(self._opened)[:50])
                return Summary(files, self._host.printed.characters)

    def _timed(self, action: Callable[[], Outcome]) -> Outcome:
        def interruptibly() -> Outcome:
            self._interruptible, self._interrupt_pending = True, False
            try:
                return action()
            finally:
                self._interruptible = False

        return self._host.attempt(interruptibly)

    def _relay(self, ask: protocol.Ask) -> Outcome:
        self._interruptible = False  # an interrupt now would leave an answer on the channel
        self._channel.send(ask)
        answer = self._channel.receive()
        if self._interrupt_pending or not isinstance(answer, Outcome):
            raise Overtime
        self._interruptible = True
        return answer

    def _run(self, statement: protocol.Run, code: str) -> Outcome:
        file = "<module>" if statement.cell is None else f"<cell {statement.cell}>"
        if file not in linecache.cache:
            lines = [f"{line}\n" for line in code.split("\n")]
            linecache.cache[file] = (len(code), None, lines, file)
        text = "\n" * (statement.line - 1) + code[statement.start : statement.end]
        # Annotations stay unevaluated: a type that was never imported must not cost a definition.
        exec(compile(text, file, "exec", __future__.annotations.compiler_flag), self._namespace)
        for name in self._functions:
            if callable(value := self._namespace.get(name)):
                self._last_definitions[name] = value
        return Outcome()

    def _restore_overwritten_functions(self) -> tuple[str, ...]:
        """Undo the likes of `loss = loss(X, y)`, which a demo writes without harm in Jupyter."""
        lost = {
            name: function
            for name, function in self._last_definitions.items()
            if not callable(self._namespace.get(name, function))
        }
        self._namespace.update(lost)
        return tuple(lost)
