"""The coordinator's handle on one long-lived grading process, which it restarts if it dies."""

import contextlib
import os
import pickle
import shutil
import subprocess
import sys
import tempfile
import threading
from typing import Any

from grader._classroom.intake.hand_in import Parcel
from grader._classroom.pool.orders import Graded, Orders
from grader._errors import GraderFault
from grader._i18n import _, current_language, speaking

# There is a process for each core already.
_ONE_THREAD = {f"{library}_NUM_THREADS": "1" for library in ("OMP", "OPENBLAS", "MKL")}
_SECONDS_TO_END = 10


class GradingProcess:
    """One thread at a time may call it; any thread may close it."""

    def __init__(self, idle_seconds: float = 0) -> None:
        self._idle_seconds = idle_seconds  # after which it ends by itself; 0 for never
        self._process: subprocess.Popen[bytes] | None = None
        self._scratch = ""
        self._patience: float | None = None  # seconds for one submission, once it is prepared
        self._is_closed = False
        self._lock = threading.RLock()

    def start(self) -> "subprocess.Popen[bytes]":
        with self._lock:
            if self._is_closed:
                raise GraderFault(_("Grading was stopped."))
            if self._process is None or self._process.poll() is not None:
                self._end()
                self._scratch = tempfile.mkdtemp(prefix="propgrade-")
                module = "grader._classroom.pool.serving"
                self._process = subprocess.Popen(
                    # With -P, a student's random.py in the working folder is not imported.
                    [sys.executable, "-P", "-m", module, self._scratch, str(self._idle_seconds)],
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    env=os.environ | _ONE_THREAD,
                    start_new_session=True,  # Ctrl-C is for the coordinator, which then closes us
                )
            return self._process

    def call(self, method: str, *arguments: object) -> Any:
        """Call a method of the process's `Desk`. Raises GraderFault if the process dies."""
        process = self.start()
        assert process.stdin and process.stdout
        deadline = threading.Timer(self._patience or threading.TIMEOUT_MAX, process.kill)
        deadline.daemon = True
        deadline.start()
        try:
            pickle.dump((current_language(), method, arguments), process.stdin)
            process.stdin.flush()
            answer = pickle.load(process.stdout)  # from our own code; no student's runs there
        except (OSError, EOFError, ValueError, pickle.UnpicklingError):
            self._end()
            raise GraderFault(
                _("A grading process ended with status {status}.", status=process.returncode)
            ) from None
        finally:
            deadline.cancel()
        if isinstance(answer, Exception):
            raise answer
        return answer

    def prepare(self, orders: Orders, records: bool = True) -> None:
        self.start()
        if self._patience is None:
            with speaking(orders.language):
                try:
                    self._patience = self.call("prepare", orders, records)
                except GraderFault:
                    self._patience = self.call("prepare", orders, records)

    def grade(self, orders: Orders, parcel: Parcel) -> Graded:
        """A dead process is replaced, and the submission gets a second try."""
        with speaking(orders.language):
            for _attempt in range(2):
                try:
                    self.prepare(orders)
                    graded: Graded = self.call("grade", parcel)
                    return graded
                except GraderFault as error:
                    fault = error
        return orders.fault(parcel.student, parcel.digest, fault)

    def dismiss(self) -> None:
        """Tell it to end, without waiting: it does so when its input closes."""
        with self._lock:
            self._is_closed = True
            if self._process and self._process.stdin:
                with contextlib.suppress(OSError):
                    self._process.stdin.close()

    def close(self) -> None:
        self.dismiss()
        self._end()

    def _end(self) -> None:
        with self._lock:
            process, self._process, self._patience = self._process, None, None
            if process is None:
                return
            with contextlib.suppress(OSError), process:
                with contextlib.suppress(subprocess.TimeoutExpired):
                    process.wait(_SECONDS_TO_END)
                process.kill()
            shutil.rmtree(self._scratch, ignore_errors=True)
