import asyncio
import contextlib
import threading

from grader._runner.notebook_client import CellRunner
from grader._worker.protocol import Ready


def test_closing_ends_a_task_that_swallows_a_cancellation():
    runner = CellRunner(Ready("tcp://127.0.0.1:0", "tcp://127.0.0.1:0"), b"key")
    has_begun = threading.Event()

    async def stubborn():
        has_begun.set()
        with contextlib.suppress(asyncio.CancelledError):
            await asyncio.sleep(600)
        await asyncio.sleep(600)

    task = asyncio.run_coroutine_threadsafe(stubborn(), runner._loop)
    assert has_begun.wait(30)
    closing = threading.Thread(target=runner.close, daemon=True)
    closing.start()
    closing.join(30)
    assert not closing.is_alive()
    assert task.cancelled()
