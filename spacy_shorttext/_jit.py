"""The one way kernels are compiled. Importing this module imports numba, which is slow."""

from collections.abc import Callable
from typing import Any

import numba


def kernel(function: Callable[..., Any]) -> Callable[..., Any]:
    """Compile a function that releases the GIL, so that plain threads can share the work.

    numba's own `parallel=True` is never used: a fork after it kills `n_process` workers.
    Inlining spares kernels that call one another from copying their tuples of arrays.
    """
    options: dict[str, Any] = {"nogil": True, "error_model": "numpy", "forceinline": True}
    try:
        return numba.njit(function, cache=True, **options)
    except RuntimeError:  # No cache folder is writable, as in a read-only container.
        return numba.njit(function, **options)
