"""Threads for work that Polars, NumPy and rapidfuzz do outside Python's lock."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from typing import TypeVar

Task = TypeVar("Task")
Result = TypeVar("Result")
_WORKERS = min(os.cpu_count() or 1, 3)  # more would only wait for Python's lock


def in_parallel(work: Callable[[Task], Result], parts: Iterable[Task]) -> Iterator[Result]:
    """The results in order, with only a few parts in memory at a time."""
    with ThreadPoolExecutor(_WORKERS) as pool:
        pending: deque[Future[Result]] = deque()
        for part in parts:
            pending.append(pool.submit(work, part))
            if len(pending) > _WORKERS:
                yield pending.popleft().result()
        yield from (future.result() for future in pending)


@contextmanager
def in_background() -> Iterator[ThreadPoolExecutor]:
    """What is submitted starts in that order, and goes on after the block has ended."""
    pool = ThreadPoolExecutor(_WORKERS)
    try:
        yield pool
    finally:
        pool.shutdown(wait=False)
