"""Measures a kernel's time and memory from outside."""

import contextlib
import sys
import time

import psutil

from grader._worker.protocol import Stop

TICK = 0.05  # seconds between readings
MAX_PROCESSES = 64
_WALL_CLOCK_SHARE = 0.05  # so even a starved or unreadable process reaches its limit in the end


class Meter:
    """Counts the seconds that a process runs or sleeps, but not those it waits for a core."""

    def __init__(self, process_id: int, memory_bytes: float) -> None:
        self.seconds = 0.0
        self._process = psutil.Process(process_id)
        self._children: list[psutil.Process] = []
        self._memory_bytes = memory_bytes + self._process.memory_info().rss
        self._readings = 0
        self._cpu = self._cpu_seconds()
        self._read_at = self._paused_at = time.monotonic()

    def resume(self) -> None:
        """Do not count the time since the last reply, in which the kernel waited for us."""
        self._read_at += time.monotonic() - self._paused_at

    def pause(self) -> None:
        self._paused_at = time.monotonic()

    def read(self) -> Stop | None:
        """Bring `seconds` up to date, and name a limit of space if one is passed."""
        elapsed = time.monotonic() - self._read_at
        if elapsed < TICK:
            return None
        self._read_at += elapsed
        self._readings += 1
        with contextlib.suppress(psutil.Error):
            if self._readings % 5 == 0:  # listing children reads every process on the machine
                self._children = self._process.children(recursive=True)
            before, self._cpu = self._cpu, self._cpu_seconds()
            used = elapsed if self._cpu == before and self._asleep() else self._cpu - before
            self.seconds += max(min(used, elapsed), elapsed * _WALL_CLOCK_SHARE)
            if len(self._children) > MAX_PROCESSES:
                return "processes"
            if self._process.memory_info().rss + self._memory_of_children() > self._memory_bytes:
                return "memory"
        return None

    def has_ended(self) -> bool:
        try:
            return self._process.status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    def _cpu_seconds(self) -> float:
        return sum(self._process.cpu_times()[:2])

    def _asleep(self) -> bool:
        # Only Linux tells a sleeping process from one that waits for a core.
        return sys.platform != "linux" or self._process.status() == psutil.STATUS_SLEEPING

    def _memory_of_children(self) -> int:
        total = 0
        for child in self._children:
            with contextlib.suppress(psutil.Error):
                total += child.memory_full_info().uss
        return total
