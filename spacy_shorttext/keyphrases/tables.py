"""Sets of hashes with fast look-up, as plain dicts of arrays that thinc saves with a model."""

from typing import Any

import numpy as np

from .tokens import Hashes, Ints

Table = dict[str, Any]


def make_table(keys: Hashes, **values: Ints) -> Table:
    """Index ascending, distinct keys by their top bits.

    `values` have an entry a key, and gain a last entry of 0 that an unknown key's -1 picks.
    """
    bits = len(keys).bit_length() + 1
    sizes = np.bincount((keys >> np.uint64(64 - bits)).astype(np.int64), minlength=2**bits)
    buckets = np.append(0, np.cumsum(sizes)).astype(np.int32)
    padded = {name: np.append(column, 0).astype(np.int32) for name, column in values.items()}
    return {"keys": keys, "buckets": buckets, "shift": 64 - bits, **padded}


def look_up(table: Table, keys: Hashes) -> Ints:
    """Each key's position in the table, or -1."""
    from ._hashing import find

    known, buckets = table["keys"].view(), table["buckets"].view()
    # Loaded arrays are read-only and fitted ones are not; numba would compile once for each.
    known.flags.writeable = buckets.flags.writeable = False
    return find(known, buckets, table["shift"], keys)
