"""In place of a thread, which a browser's Python lacks: work that runs in slices under asyncio."""

import asyncio
import math
import sys
import threading
import time
from collections.abc import Iterator

from trsat_lib.errors import TrsatError

SECONDS_PER_SLICE = 0.05
# A message takes several turns of the event loop. Without a pause, each would wait for a slice.
_SECONDS_TO_LISTEN = 0.01
# Work that can neither yield nor be suspended would freeze the notebook for ever.
SECONDS_UNSTOPPABLE = 10


class Sliced:
    """Runs the steps of a generator between the kernel's other work. It is joined like a thread."""

    def __init__(self, steps: Iterator[None]) -> None:
        self._steps, self._alive = steps, True
        self._task = asyncio.get_running_loop().create_task(self._run())

    def is_alive(self) -> bool:
        return self._alive

    def join(self, timeout: float = math.inf) -> None:
        end = time.monotonic() + timeout
        while self._alive and time.monotonic() < end:
            if not _suspend():  # then the task cannot get a turn
                self._slice()

    async def _run(self) -> None:
        while self._alive:
            self._slice()
            await asyncio.sleep(_SECONDS_TO_LISTEN)

    def _slice(self) -> None:
        end, unfinished = time.monotonic() + SECONDS_PER_SLICE, False
        try:
            unfinished = any(time.monotonic() >= end for _ in self._steps)
        finally:
            self._alive = unfinished


class ListeningFlag(threading.Event):
    """A stop flag that lets the kernel hear Stop while it is asked, if the browser can do that.

    So Stop also reaches work that does not yield. In other browsers, such work ends at `deadline`.
    """

    def __init__(self) -> None:
        super().__init__()
        self._listened = time.monotonic()
        self.deadline = math.inf

    def is_set(self) -> bool:
        now = time.monotonic()
        if now - self._listened >= 2 * SECONDS_PER_SLICE:
            if not _suspend() and now >= self.deadline:
                self.deadline = math.inf
                raise TrsatError(
                    f"This browser cannot stop this search, so it ended after {SECONDS_UNSTOPPABLE}"
                    " seconds. Use Chrome, a recent Firefox, or the installed workbook."
                )
            self._listened = time.monotonic()
        return super().is_set()


def limited(steps: Iterator[None], flag: ListeningFlag) -> Iterator[None]:
    """The same steps, each with a deadline, since one that never ends cannot always be stopped."""
    flag.deadline = time.monotonic() + SECONDS_UNSTOPPABLE
    for _ in steps:
        flag.deadline = math.inf
        yield
        flag.deadline = time.monotonic() + SECONDS_UNSTOPPABLE
    flag.deadline = math.inf


def _suspend() -> bool:
    """Give the event loop a turn from inside a call. It needs WebAssembly's stack switching."""
    pyodide = sys.modules.get("pyodide.ffi")
    if pyodide is None or not pyodide.can_run_sync():
        return False
    pyodide.run_sync(asyncio.sleep(_SECONDS_TO_LISTEN))
    return True
