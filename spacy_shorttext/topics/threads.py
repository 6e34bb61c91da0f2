"""Share out work whose parts are independent, so that no result depends on the thread count."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

Part = TypeVar("Part")
Result = TypeVar("Result")


def in_threads(function: Callable[[Part], Result], parts: Sequence[Part]) -> list[Result]:
    """Map over parts on every core, or on as many as OMP_NUM_THREADS allows.

    The threads end with the call, so a later fork finds none.
    """
    limit = os.environ.get("OMP_NUM_THREADS", "")
    threads = min(len(parts), int(limit) if limit.isdigit() else os.cpu_count() or 1)
    if threads <= 1:
        return [function(part) for part in parts]
    with ThreadPoolExecutor(threads) as pool:
        return list(pool.map(function, parts))
