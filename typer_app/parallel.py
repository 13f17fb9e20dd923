"""Threads for work that Polars, NumPy and rapidfuzz do outside Python's lock."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

Task = TypeVar("Task")
Result = TypeVar("Result")
_WORKERS = min(os.cpu_count() or 1, 3)  # more would only wait for Python's lock


def in_parallel(work: Callable[[Task], Result], parts: Iterable[Task]) -> Iterator[Result]:
    """Do the work on each part and give the results in order, holding only a few at a time."""
    with thread_pool() as pool:
        pending: deque[Future[Result]] = deque()
        for part in parts:
            pending.append(pool.submit(work, part))
            if len(pending) > _WORKERS:
                yield pending.popleft().result()
        yield from (future.result() for future in pending)


def thread_pool() -> ThreadPoolExecutor:
    """Make a pool with as many threads as are of use."""
    return ThreadPoolExecutor(_WORKERS)
