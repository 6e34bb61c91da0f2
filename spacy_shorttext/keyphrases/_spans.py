"""Kernels on spans of tokens."""

import numpy as np

from .._jit import kernel
from .tokens import Flags, Hashes, Ints


@kernel
def parts(words: Ints, regions: Ints, max_length: int) -> Ints:
    """Spans of up to `max_length` of the `words` (token indices) that lie within one region."""
    # For each token, how far the regions that hold it reach. Overlapping regions repeat nothing.
    reach = np.zeros(words[-1] + 1 if len(words) else 0, np.int64)
    for region in range(len(regions)):
        for token in range(regions[region, 0], min(regions[region, 1], len(reach))):
            reach[token] = max(reach[token], regions[region, 1])
    spans = np.empty((len(words) * min(max_length, len(words)), 2), np.int64)
    n = 0
    for first in range(len(words)):
        for last in range(first, min(first + max_length, len(words))):
            if words[last] >= reach[words[first]]:
                break
            spans[n, 0], spans[n, 1] = words[first], words[last] + 1
            n += 1
    return spans[:n]


@kernel
def span_hashes(values: Hashes, factors: Hashes, starts: Ints, ends: Ints) -> Hashes:
    hashes = np.zeros(len(starts), np.uint64)
    for span in range(len(starts)):
        for token in range(starts[span], ends[span]):
            hashes[span] = hashes[span] * factors[token] + values[token]
    return hashes


@kernel
def without_overlaps(starts: Ints, ends: Ints, n_tokens: int) -> Flags:
    """Which spans remain where each gives way to the earlier ones that remain."""
    taken = np.zeros(n_tokens, np.bool_)
    kept = np.ones(len(starts), np.bool_)
    for span in range(len(starts)):
        for token in range(starts[span], ends[span]):
            kept[span] &= not taken[token]
        if kept[span]:
            for token in range(starts[span], ends[span]):
                taken[token] = True
    return kept
