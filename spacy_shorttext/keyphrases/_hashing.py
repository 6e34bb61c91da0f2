"""Kernels that hash features, look up their weights, and multiply by them."""

import numpy as np
from numpy.typing import NDArray

from .._jit import kernel
from .tokens import Floats, Hashes, Ints

SEGMENT, FIRST, LAST, INNER = range(4)


@kernel
def _mix(key: np.uint64, value: np.uint64) -> np.uint64:
    key = (key ^ value) * np.uint64(0xBF58476D1CE4E5B9)
    return (key ^ (key >> np.uint64(29))) * np.uint64(0x94D049BB133111EB) + np.uint64(1)


@kernel
def hash_features(
    templates: Ints,
    seeds: Hashes,
    by_token: Hashes,
    by_span: Hashes,
    sentence: Ints,
    starts: Ints,
    ends: Ints,
) -> tuple[Ints, Hashes]:
    """Each span's feature keys, as the row offsets and entries of a sparse matrix.

    A template has parts (anchor, shift, column), up to the first with a negative column. A part
    reads a column of `by_span`, or of `by_token` at a shift from the anchor; outside the span's
    sentence it reads 0. A template that starts at INNER gives a key for each token of the span.
    """
    n_inner = 0
    for template in range(len(templates)):
        n_inner += templates[template, 0, 0] == INNER
    rows = np.zeros(len(starts) + 1, np.int64)
    for span in range(len(starts)):
        rows[span + 1] = rows[span] + len(templates) + n_inner * (ends[span] - starts[span] - 1)
    keys = np.empty(rows[-1], np.uint64)
    n = 0
    for span in range(len(starts)):
        start, end = starts[span], ends[span]
        for template in range(len(templates)):
            for inner in range(start, end if templates[template, 0, 0] == INNER else start + 1):
                key = seeds[template]
                for part in range(templates.shape[1]):
                    anchor, column = templates[template, part, 0], templates[template, part, 2]
                    if column < 0:
                        break
                    token = start if anchor == FIRST else end - 1 if anchor == LAST else inner
                    token += templates[template, part, 1]
                    value = np.uint64(0)
                    if anchor == SEGMENT:
                        value = by_span[column, span]
                    elif 0 <= token < len(sentence) and sentence[token] == sentence[start]:
                        value = by_token[column, token]
                    key = _mix(key, value)
                keys[n] = key
                n += 1
    return rows, keys


@kernel
def find(known: Hashes, buckets: Ints, shift: int, keys: Hashes) -> NDArray[np.int32]:
    """Each key's position in `known`, or -1. `buckets` indexes `known` by a key's top bits."""
    positions = np.empty(len(keys), np.int32)
    for i in range(len(keys)):
        bucket = np.int64(keys[i] >> np.uint64(shift))
        positions[i] = -1
        for position in range(buckets[bucket], buckets[bucket + 1]):
            if known[position] == keys[i]:
                positions[i] = position
    return positions


@kernel
def multiply(rows: Ints, columns: Ints, dense: Floats, weights: Floats) -> Floats:
    """Each row's score. The dense features take the last weights; column -1 is unknown."""
    scores = np.zeros(len(rows) - 1)
    first_dense = len(weights) - dense.shape[1]
    for row in range(len(scores)):
        total = 0.0
        for entry in range(rows[row], rows[row + 1]):
            if columns[entry] >= 0:
                total += weights[columns[entry]]
        for column in range(dense.shape[1]):
            total += dense[row, column] * weights[first_dense + column]
        scores[row] = total
    return scores


@kernel
def multiply_back(rows: Ints, columns: Ints, dense: Floats, d_scores: Floats, n: int) -> Floats:
    """The gradient of `multiply` for its n weights."""
    gradient = np.zeros(n)
    for row in range(len(rows) - 1):
        for entry in range(rows[row], rows[row + 1]):
            if columns[entry] >= 0:
                gradient[columns[entry]] += d_scores[row]
        for column in range(dense.shape[1]):
            gradient[n - dense.shape[1] + column] += dense[row, column] * d_scores[row]
    return gradient


@kernel
def position_rank(words: Ints, text: Ints, positions: Ints, window: int) -> Floats:
    """PageRank of each word among its text's words, with restarts that favour early positions.

    One entry a token that takes part; `words` numbers them apart for each text. Tokens within
    `window` positions are linked. The result has an entry a word, and sums to 1 at most in a text.
    """
    n_words = words.max() + 1 if len(words) else 0
    restart, degree = np.zeros(n_words), np.zeros(n_words)
    totals = np.zeros(text[-1] + 1 if len(words) else 0)
    reach = np.empty(len(words), np.int64)
    for i in range(len(words)):
        totals[text[i]] += 1 / (positions[i] + 1)
    for i in range(len(words)):
        restart[words[i]] += 1 / (positions[i] + 1) / totals[text[i]]
        j = i + 1
        while j < len(words) and text[j] == text[i] and positions[j] - positions[i] < window:
            degree[words[i]] += 1
            degree[words[j]] += 1
            j += 1
        reach[i] = j
    rank, share = restart.copy(), np.zeros(n_words)
    for _ in range(10):
        for word in range(n_words):
            share[word] = 0.85 * rank[word] / max(degree[word], 1.0)
            rank[word] = 0.15 * restart[word]
        for i in range(len(words)):
            for j in range(i + 1, reach[i]):
                rank[words[i]] += share[words[j]]
                rank[words[j]] += share[words[i]]
    return rank
