"""Wall-clock times of calls."""

import statistics
import time
from collections.abc import Callable
from typing import Any

REPEATS = 5


def seconds(work: Callable[..., Any], *args: Any) -> float:
    start = time.perf_counter()
    work(*args)
    return time.perf_counter() - start


def median_seconds(work: Callable[..., Any], *args: Any) -> float:
    """The median of several calls, which leaves out a first call's compilation."""
    return statistics.median(seconds(work, *args) for _ in range(REPEATS))
