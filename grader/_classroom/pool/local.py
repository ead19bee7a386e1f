"""Grading on this machine: a process for each core, and a thread that waits for each."""

import queue
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor

from grader._classroom.intake.hand_in import Parcel
from grader._classroom.pool.orders import Graded, Orders, as_finished
from grader._classroom.pool.process import GradingProcess
from grader._classroom.pool.voting import agreed_assignment
from grader._classroom.records import Paper


class LocalPool:
    def __init__(self, jobs: int, expected: int) -> None:
        self._processes = [GradingProcess() for _job in range(jobs)]
        self._idle: queue.SimpleQueue[GradingProcess] = queue.SimpleQueue()
        self._threads = ThreadPoolExecutor(jobs)
        for process in self._processes[:expected]:
            process.start()  # their imports are the slowest part of starting

    def survey(
        self, requested: str | None, samples: Iterable[Parcel], only: tuple[str, ...]
    ) -> tuple[str, Paper]:
        first = self._processes[0]
        name = requested or agreed_assignment(first.call("recognise", s) for s in samples)
        described: tuple[str, Paper] = first.call("describe", name, only)
        return described

    def prepare(self, orders: Orders, count: int) -> None:
        self._orders = orders
        needed = self._processes[:count]
        list(self._threads.map(lambda p: p.prepare(orders, records=p is needed[0]), needed))
        for process in needed:
            self._idle.put(process)

    def grade(self, parcels: Iterable[Parcel]) -> Iterator[Graded]:
        finished = as_finished(
            parcels,
            lambda parcel: self._threads.submit(self._grade, parcel),
            lambda: len(self._processes) + 2,
        )
        return (future.result() for _parcel, future in finished)

    def _grade(self, parcel: Parcel) -> Graded:
        process = self._idle.get()
        try:
            return process.grade(self._orders, parcel)
        finally:
            self._idle.put(process)

    def close(self) -> None:
        for process in self._processes:
            process.dismiss()
        self._threads.shutdown(cancel_futures=True)
        for process in self._processes:
            process.close()
