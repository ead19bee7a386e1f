"""A Jupyter kernel for one submission: it connects to the grader, confines itself, and serves."""

import _thread
import asyncio
import logging
import os
import shutil
import signal
import socket
import sys
import tempfile
import threading
import warnings
from pathlib import Path
from typing import Any, NoReturn

import psutil
import tornado.platform.asyncio  # noqa: F401 (or each kernel would import it anew)
import zmq
from ipykernel.kernelbase import Kernel
from jupyter_client.session import Session
from msgspec import msgpack
from zmq.eventloop.zmqstream import ZMQStream

from grader._worker import HOME_VARIABLES, confinement
from grader._worker.confinement import linux
from grader._worker.protocol import Broken, Channel, Ready, Request, Setup
from grader._worker.server import Server

_LARGEST_FILE = 256 << 20


class SubmissionKernel(Kernel):
    """Has no IPython shell, so no start-up files, history or magics, and starts in milliseconds."""

    server: Server

    async def do_execute(self, code: str, *args: Any, **options: Any) -> dict[str, Any]:
        try:
            self.server.serve_cell(code)
        except BaseException:
            os._exit(1)  # the grader sees the channel close
        return {"status": "ok", "execution_count": self.execution_count}

    def pre_handler_hook(self) -> None:
        """Leave the server's interrupt handler in place."""

    def post_handler_hook(self) -> None:
        """Leave the server's interrupt handler in place."""


def main(address: str, token: str) -> NoReturn:
    """`address` is a TCP port on loopback or, after an `@`, an abstract Unix socket."""
    connection, bell = _connect(address, token), _connect(address, token)
    channel: Channel[Request] = Channel(connection, msgpack.Decoder(Request), 1 << 31)
    try:
        setup = channel.receive()
        assert isinstance(setup, Setup)
        forked = setup.endpoint is not None
        _move_in(setup)
        if forked:
            _restrict(setup)
        server = Server(channel, setup)
        signal.signal(signal.SIGINT, server.interrupt)
        threading.Thread(target=_listen, args=(bell, forked), daemon=True).start()
        loop = asyncio.SelectorEventLoop()  # ZeroMQ needs this kind on Windows too
        loop.run_until_complete(_serve(server, channel, setup))
    except Exception as error:
        channel.send(Broken(f"{type(error).__name__}: {error}"))
    os._exit(1)


def _connect(address: str, token: str) -> socket.socket:
    if sys.platform == "linux" and address.startswith("@"):
        connection = socket.socket(socket.AF_UNIX)
        connection.connect("\0" + address[1:])
    else:
        connection = socket.create_connection(("127.0.0.1", int(address)))
        connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    connection.sendall(token.encode())
    return connection


def _move_in(setup: Setup) -> None:
    os.environ.update(dict.fromkeys(HOME_VARIABLES, setup.home))
    tempfile.tempdir = setup.home
    warnings.simplefilter("ignore")
    if setup.endpoint:
        # matplotlib lists every font again unless it can write where the list is kept.
        if "matplotlib" not in sys.modules:
            for fonts in font_lists():
                shutil.copyfile(fonts, Path(setup.home, fonts.name))
        os.environ["MPLCONFIGDIR"] = setup.home


def font_lists() -> list[Path]:
    return list(Path(os.environ["MPLCONFIGDIR"]).glob("fontlist-*.json"))


def _restrict(setup: Setup) -> None:
    if sys.platform != "linux":
        return
    import resource

    linux.adopt_orphans()  # so that the grader counts them
    # The grader watches memory too, but only a limit stops one huge allocation in time.
    data = psutil.Process().memory_info().data + setup.memory_bytes
    limits = {resource.RLIMIT_DATA: data, resource.RLIMIT_FSIZE: _LARGEST_FILE}
    for kind, limit in {**limits, resource.RLIMIT_CORE: 0}.items():
        hard = resource.getrlimit(kind)[1]
        resource.setrlimit(kind, (limit if hard < 0 else min(limit, hard),) * 2)
    if setup.user:
        os.setgroups([])
        os.setgid(setup.user[1])
        os.setuid(setup.user[0])
    if setup.confined:
        confinement.confine(
            readable=list(map(os.fsdecode, setup.readable)),
            writable=[setup.home],
            hidden=list(map(os.fsdecode, setup.hidden)),
        )


def _listen(bell: socket.socket, forked: bool) -> None:
    """Each byte interrupts student code. When the grader has gone, so do we."""
    try:
        while bell.recv(1):
            if forked and sys.platform == "linux":  # a real signal also ends a sleep
                signal.pthread_kill(threading.main_thread().ident or 0, signal.SIGINT)
            else:
                _thread.interrupt_main()
    finally:
        os._exit(1)


async def _serve(server: Server, channel: Channel[Request], setup: Setup) -> None:
    context = zmq.Context()
    shell, iopub = context.socket(zmq.ROUTER), context.socket(zmq.XPUB)
    shell.bind(f"{setup.endpoint}-1" if setup.endpoint else "tcp://127.0.0.1:*")
    iopub.bind(f"{setup.endpoint}-2" if setup.endpoint else "tcp://127.0.0.1:*")
    channel.send(Ready(*(s.getsockopt_string(zmq.LAST_ENDPOINT) for s in (shell, iopub))))
    iopub.recv()  # nbclient has subscribed, so it will miss no message
    kernel = SubmissionKernel(  # type: ignore[no-untyped-call]
        session=Session(key=setup.key),
        shell_stream=ZMQStream(shell),
        iopub_socket=iopub,
        log=logging.Logger("kernel", logging.CRITICAL),
        _execute_sleep=0.0,
    )
    kernel.server = server
    kernel.start()  # type: ignore[no-untyped-call]
    await asyncio.Event().wait()


if __name__ == "__main__":
    os.dup2(1, 2)  # errors up to here were ours, and are kept; the student's go nowhere
    main(*sys.stdin.readline().split())
