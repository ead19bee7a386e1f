"""The main loop of a grading process. It ends, with its kernels, when its input closes."""

import _thread
import contextlib
import os
import pickle
import queue
import shutil
import signal
import sys
import threading
import time
from pathlib import Path
from typing import Any, BinaryIO, NoReturn

import psutil

from grader._errors import GradeError, GraderFault
from grader._i18n import speaking

_SECONDS_TO_TIDY = 2
_Requests = queue.SimpleQueue[tuple[str, str, tuple[Any, ...]] | None]


def main(scratch: Path, idle_seconds: float) -> None:
    # An assignment's own prints must not land among our answers.
    incoming, outgoing = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job inherits SIG_IGN
    requests: _Requests = queue.SimpleQueue()
    busy = threading.Event()
    busy.set()
    threading.Thread(target=_listen, args=(incoming, requests, busy, scratch), daemon=True).start()
    with contextlib.suppress(KeyboardInterrupt, BrokenPipeError, queue.Empty):
        from grader._classroom.pool.desk import Desk

        with contextlib.closing(Desk(scratch)) as desk:
            busy.clear()
            while request := requests.get(timeout=idle_seconds or None):
                language, method, arguments = request
                busy.set()
                with speaking(language):
                    answer = _answer(desk, method, arguments)
                busy.clear()
                pickle.dump(answer, outgoing)
                outgoing.flush()
    _leave(scratch)


def _answer(desk: object, method: str, arguments: tuple[Any, ...]) -> object:
    try:
        return getattr(desk, method)(*arguments)
    except GradeError as error:
        return error
    except Exception as error:
        return GraderFault(f"{type(error).__name__}: {error}")


def _listen(incoming: BinaryIO, requests: _Requests, busy: threading.Event, scratch: Path) -> None:
    try:
        with contextlib.suppress(EOFError, pickle.UnpicklingError):
            while True:
                requests.put(pickle.load(incoming))
    finally:
        requests.put(None)
        if busy.is_set():
            _thread.interrupt_main()
        time.sleep(_SECONDS_TO_TIDY)
        _leave(scratch)


def _leave(scratch: Path) -> NoReturn:
    for child in psutil.Process().children(recursive=True):
        with contextlib.suppress(psutil.Error):
            child.kill()
    shutil.rmtree(scratch, ignore_errors=True)
    os._exit(0)


if __name__ == "__main__":
    main(Path(sys.argv[1]), float(sys.argv[2]))
