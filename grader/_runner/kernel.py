"""One kernel, seen from the grader: requests with deadlines that end in a kill."""

import contextlib
import os
import secrets
import shutil
import socket
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

import psutil
from msgspec import msgpack

from grader._limits import MEGABYTE, Limits
from grader._runner import workspace
from grader._runner.launchers import Launcher
from grader._runner.meter import TICK, Meter
from grader._worker import protocol
from grader._worker.protocol import Ask, Channel, Message, Outcome, Reply, Stop

Expected = TypeVar("Expected", bound=Message)

_START_SECONDS = 120
_GRACE_SECONDS = 1.0  # between an interrupt and a kill
_PACKAGE = Path(__file__).resolve().parents[1]


@dataclass(frozen=True)
class Environment:
    """What a kernel is given, and what it is held to."""

    launcher: Launcher
    limits: Limits
    confined: bool
    hidden: tuple[Path, ...] = ()
    own_folder: Path | None = None
    data_folder: Path | None = None
    functions: tuple[str, ...] = ()
    forbidden: tuple[str, ...] = ()
    user: tuple[int, int] | None = None


class KernelEnded(Exception):
    """The kernel died or had to be killed, while it ran student code."""

    def __init__(self, reason: Stop, status: int) -> None:
        super().__init__(reason)
        self.reason = reason
        self.status = status


class Kernel:
    """A failure of the machine, as opposed to one of student code, is raised as OSError."""

    def __init__(self, environment: Environment, module_file: str | None) -> None:
        self._environment = environment
        self._cleanup = contextlib.ExitStack()
        self._status = 0
        self._in_cell = False
        try:
            self._start(module_file)
        except BaseException as error:
            self.close()
            if isinstance(error, EOFError | psutil.Error):
                raise ChildProcessError("the kernel ended as it started") from error
            raise

    @property
    def seconds(self) -> float:
        return self._meter.seconds

    def begin_cell(self, code: str) -> None:
        if self._in_cell:
            with contextlib.suppress(OSError):  # the next request will notice
                self._channel.send(protocol.EndCell())
        self._cells.execute(code)
        self._in_cell = True

    def request(
        self,
        message: Message,
        expected: type[Expected],
        seconds: float,
        relay: Callable[[Ask], Outcome] | None = None,
    ) -> Expected:
        deadline, interrupted = self.seconds + seconds, False
        self._meter.resume()
        self._send(message)
        while not isinstance(reply := self._receive(), expected):
            if isinstance(reply, Ask) and relay:
                self._send(relay(reply))
            elif reply is not None or self._meter.has_ended():
                raise self._end("crash")
            elif failure := self._cells.failure:
                raise ChildProcessError(f"nbclient failed: {failure!r}")
            if passed := self._meter.read():
                raise self._end(passed)
            if self.seconds > deadline:
                if interrupted:
                    raise self._end("time")
                with contextlib.suppress(OSError):
                    self._bell.send(b"!")
                deadline, interrupted = self.seconds + _GRACE_SECONDS, True
        self._meter.pause()
        return reply

    def close(self) -> None:
        self._cleanup.close()

    def _send(self, message: Message) -> None:
        self._connection.settimeout(self._environment.limits.call_seconds + _GRACE_SECONDS)
        try:
            self._channel.send(message)
        except OSError:
            raise self._end("crash") from None
        self._connection.settimeout(TICK)

    def _receive(self) -> Reply | None:
        try:
            return self._channel.receive()
        except TimeoutError:
            return None
        except (OSError, EOFError, ValueError):
            raise self._end("crash") from None

    def _end(self, reason: Stop) -> KernelEnded:
        self.close()
        return KernelEnded(reason, self._status)

    def _start(self, module_file: str | None) -> None:
        from grader._runner.notebook_client import CellRunner

        environment, limits = self._environment, self._environment.limits
        home = Path(tempfile.mkdtemp(dir=environment.launcher.scratch))
        self._cleanup.callback(shutil.rmtree, home, ignore_errors=True)
        folder = _furnish(home, environment)
        process_id = self._launch()
        largest = int((limits.value_mb + 2) * MEGABYTE)  # room for a figure beside the value
        self._channel: Channel[Reply] = Channel(self._connection, msgpack.Decoder(Reply), largest)
        setup = protocol.Setup(
            key=secrets.token_hex().encode(),
            endpoint=f"ipc://@{_unique_name()}" if environment.launcher.forks else None,
            home=str(home),
            folder=str(folder),
            module_file=module_file,
            functions=environment.functions,
            forbidden=environment.forbidden,
            value_bytes=int(limits.value_mb * MEGABYTE),
            memory_bytes=int(limits.memory_mb * MEGABYTE),
            user=environment.user,
            confined=environment.confined,
            readable=tuple(str(path) for path in (_PACKAGE, environment.own_folder) if path),
            hidden=tuple(map(str, environment.hidden)),
        )
        self._channel.send(setup)
        ready = self._channel.receive()
        if not isinstance(ready, protocol.Ready):
            raise ChildProcessError(f"the kernel did not start: {ready}")
        self._cells = CellRunner(ready, setup.key)
        self._cleanup.callback(self._cells.close)
        # One exchange before any student code, so that a failure up to here is known to be ours.
        self.begin_cell("")
        self._channel.send(protocol.Forget(()))
        self._channel.receive()
        self._meter = Meter(process_id, limits.memory_mb * MEGABYTE)

    def _launch(self) -> int:
        launcher, token = self._environment.launcher, secrets.token_hex()
        listener, address = _listen(launcher.forks)
        with listener:
            process_id = launcher.start(address, token)
            self._cleanup.callback(self._stop, process_id)
            self._connection = self._cleanup.enter_context(_accept(listener, token, process_id))
            self._bell = self._cleanup.enter_context(_accept(listener, token, process_id))
        # On Windows, a virtual environment's python.exe is a launcher with the real one below it.
        below = psutil.Process(process_id).children() if sys.platform == "win32" else []
        return below[0].pid if below else process_id

    def _stop(self, process_id: int) -> None:
        self._status = self._environment.launcher.stop(process_id)


def _furnish(home: Path, environment: Environment) -> Path:
    folder = home / "work"
    folder.mkdir()
    if environment.own_folder:
        unwanted = {*environment.hidden, environment.launcher.scratch}
        workspace.mirror(environment.own_folder, folder, unwanted)
    if environment.data_folder:
        data = folder / "data"
        if not data.is_dir() or data.is_symlink():
            data.unlink(missing_ok=True)
        for link in [path for path in data.rglob("*") if path.is_symlink()]:
            link.unlink()  # or the copy would write through it
        shutil.copytree(environment.data_folder, data, dirs_exist_ok=True)
    if environment.user and sys.platform == "linux":
        for path in (home, *home.rglob("*")):
            os.chown(path, *environment.user, follow_symlinks=False)
    return folder


def _unique_name() -> str:
    return f"propgrade{secrets.token_hex(12)}"


def _listen(unix: bool) -> tuple[socket.socket, str]:
    if unix and sys.platform == "linux":
        name = _unique_name()  # an abstract socket leaves no file, and has no long path
        return socket.create_server(f"\0{name}", family=socket.AF_UNIX), f"@{name}"  # type: ignore[arg-type]
    listener = socket.create_server(("127.0.0.1", 0))
    return listener, str(listener.getsockname()[1])


def _accept(listener: socket.socket, token: str, process_id: int) -> socket.socket:
    listener.settimeout(0.2)
    deadline = time.monotonic() + _START_SECONDS
    while time.monotonic() < deadline:
        try:
            connection = listener.accept()[0]
        except TimeoutError:
            if psutil.Process(process_id).status() == psutil.STATUS_ZOMBIE:
                raise EOFError from None
            continue
        connection.settimeout(_START_SECONDS)
        if secrets.compare_digest(connection.recv(len(token)), token.encode()):
            if connection.family == socket.AF_INET:
                connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            return connection
        connection.close()
    raise TimeoutError("the kernel did not start in time")
