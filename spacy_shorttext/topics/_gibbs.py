"""numba kernels of the Gamma-Poisson mixture. Scores are logarithms throughout.

A cluster is one term of the mixture and lives in a numbered slot; an empty slot has size 0.
"""

import math
from typing import NamedTuple

import numpy as np

from .._jit import kernel

# A choice this far below the best has odds of 2e-9, so its exponential is not worth taking.
NEGLIGIBLE = 20.0


class Texts(NamedTuple):
    """Word counts in compressed rows. Without an encoder, `vectors` has no columns."""

    starts: np.ndarray  # (texts + 1,)
    words: np.ndarray  # (entries,)
    counts: np.ndarray  # (entries,) x_v
    lengths: np.ndarray  # (texts,) N
    exposures: np.ndarray  # (texts,) e_d
    vectors: np.ndarray  # (texts, dimensions) u, of unit length


class Prior(NamedTuple):
    log_gamma: np.ndarray  # lnΓ(n + α_v) stands at offsets[v] + n
    offsets: np.ndarray  # (words,)
    shape: float  # A, the sum of all α_v
    rate: float  # b
    gamma: float  # γ
    fresh: float  # the most prior weight that all empty slots have together
    word_weight: float  # ω
    precision: float  # κ
    shrinkage: float  # τ
    dimension: float  # P


class Clusters(NamedTuple):
    """Sufficient statistics, with an inverted index from each word to the slots that hold it."""

    sizes: np.ndarray  # (slots,) m_k
    lengths: np.ndarray  # (slots,) n_k
    exposures: np.ndarray  # (slots,) E_k
    sums: np.ndarray  # (dimensions, slots) s_k
    starts: np.ndarray  # (words,) where each word's postings begin
    ends: np.ndarray  # (words,) and end; there is room to grow after them
    slots: np.ndarray  # (postings,)
    counts: np.ndarray  # (postings,) n_kv


@kernel
def _length_term(
    prior: Prior, held: float, exposed: float, length: float, exposure: float
) -> float:
    """The part of a text's word score that does not depend on which words it has."""
    rate = exposed + prior.rate
    kept = (held + prior.shape) * math.log1p(exposure / rate)
    return -prior.word_weight * (kept + length * math.log(rate + exposure))


@kernel
def _vector_term(prior: Prior, size: float, square: float) -> tuple[float, float]:
    """The embedding score is offset + pull * (u · s_k), for a sum with the squared norm given."""
    r = size + prior.shrinkage
    w = 1 + 1 / r
    offset = -prior.precision * (1 + square / r**2) / (2 * w) - prior.dimension / 2 * math.log(w)
    return offset, prior.precision / (w * r)


@kernel
def _square(sums: np.ndarray, slot: int) -> float:
    square = 0.0
    for dimension in range(sums.shape[0]):
        square += sums[dimension, slot] ** 2
    return square


@kernel
def _refresh(
    clusters: Clusters, prior: Prior, slot: int, length: float, exposure: float, cache: np.ndarray
) -> None:
    """Cache what all texts of one length share: a slot's base score (row 0) and pull (row 1)."""
    size = clusters.sizes[slot]
    if size == 0:
        cache[0, slot], cache[1, slot] = -np.inf, 0.0
        return
    offset = pull = 0.0
    if len(clusters.sums):
        offset, pull = _vector_term(prior, size, _square(clusters.sums, slot))
    words = _length_term(prior, clusters.lengths[slot], clusters.exposures[slot], length, exposure)
    cache[0, slot], cache[1, slot] = math.log(size + prior.gamma) + words + offset, pull


@kernel
def _fresh_score(prior: Prior, empty: float, length: float, exposure: float) -> float:
    """The log conditional of the `empty` slots together, on the scale of `_score`."""
    weight = np.log(min(prior.fresh, empty * prior.gamma))
    words = _length_term(prior, 0.0, 0.0, length, exposure)
    return weight + words + _vector_term(prior, 0.0, 0.0)[0]


@kernel
def _add_lifts(
    texts: Texts, text: int, own: int, clusters: Clusters, prior: Prior, scores: np.ndarray
) -> None:
    """Add what each cluster gains over an empty one by holding the text's words already.

    The text is still in the postings of slot `own`, and is taken out as they are read.
    """
    table, slots, counts, weight = (
        prior.log_gamma,
        clusters.slots,
        clusters.counts,
        prior.word_weight,
    )
    for entry in range(texts.starts[text], texts.starts[text + 1]):
        word, count = texts.words[entry], texts.counts[entry]
        offset = prior.offsets[word]
        unheld = table[offset + count] - table[offset]
        # Unsigned indices spare numba's check for negative ones.
        for posting in range(np.uint64(clusters.starts[word]), np.uint64(clusters.ends[word])):
            slot = slots[posting]
            held = offset + counts[posting] - count * (slot == own)
            lift = table[np.uint64(held + count)] - table[np.uint64(held)] - unheld
            scores[np.uint64(slot)] += weight * lift


@kernel
def _score(
    texts: Texts,
    text: int,
    own: int,
    clusters: Clusters,
    prior: Prior,
    cache: np.ndarray,
    scores: np.ndarray,
) -> None:
    """Fill `scores` with the log conditional of each slot, up to a constant."""
    scores[:] = 0.0
    for dimension in range(texts.vectors.shape[1]):
        value, sums = texts.vectors[text, dimension], clusters.sums[dimension]
        for slot in range(len(scores)):
            scores[slot] += value * sums[slot]
    for slot in range(len(scores)):
        scores[slot] = cache[0, slot] + cache[1, slot] * scores[slot]
    _add_lifts(texts, text, own, clusters, prior, scores)


@kernel
def _shift_totals(texts: Texts, text: int, clusters: Clusters, slot: int, sign: int) -> None:
    clusters.sizes[slot] += sign
    clusters.lengths[slot] += sign * texts.lengths[text]
    clusters.exposures[slot] += sign * texts.exposures[text]
    for dimension in range(texts.vectors.shape[1]):
        clusters.sums[dimension, slot] += sign * texts.vectors[text, dimension]


@kernel
def _shift_postings(texts: Texts, text: int, clusters: Clusters, slot: int, sign: int) -> None:
    slots, counts = clusters.slots, clusters.counts
    for entry in range(texts.starts[text], texts.starts[text + 1]):
        word = texts.words[entry]
        posting, end = clusters.starts[word], clusters.ends[word]
        while posting < end and slots[posting] != slot:
            posting += 1
        if posting == end:
            slots[posting], counts[posting] = slot, 0
            clusters.ends[word] += 1
        counts[posting] += sign * texts.counts[entry]
        if counts[posting] == 0:
            slots[posting], counts[posting] = slots[end - 1], counts[end - 1]
            clusters.ends[word] -= 1


@kernel
def place(texts: Texts, text: int, assigned: np.ndarray, clusters: Clusters, slot: int) -> None:
    """Put a text that has no slot yet into the one given."""
    _shift_totals(texts, text, clusters, slot, 1)
    _shift_postings(texts, text, clusters, slot, 1)
    assigned[text] = slot


@kernel
def _draw(
    scores: np.ndarray, fresh: float, own: int, uniform: float, greedy: bool, near: np.ndarray
) -> int:
    """A slot drawn in proportion to exp(score), or -1 for a fresh one. Overwrites both arrays.

    The text's `own` slot is nearly always the best, so it keeps the list of `near` rivals short.
    """
    top, count = max(fresh, scores[own]) if own >= 0 else fresh, 0
    for slot in range(len(scores)):
        if scores[slot] > top - NEGLIGIBLE:
            top, near[count] = max(top, scores[slot]), slot
            count += 1
    if greedy:
        return -1 if fresh == top else int(np.argmax(scores))
    total = left = math.exp(fresh - top)
    for slot in near[:count]:
        if scores[slot] > top - NEGLIGIBLE:
            total += math.exp(scores[slot] - top)
        scores[slot] = total
    if uniform * total >= left:
        for slot in near[:count]:
            if uniform * total < scores[slot]:
                return slot
    return -1


@kernel
def sweep(
    texts: Texts,
    order: np.ndarray,
    assigned: np.ndarray,
    clusters: Clusters,
    prior: Prior,
    rng: np.random.Generator,
    greedy: bool,
) -> int:
    """Draw a slot for each text in `order` and return how many moved. -1 is not yet assigned.

    Texts of equal length should be neighbours in `order`, as they share the cache. With
    `prior.fresh` at 0 no cluster is opened, and none is emptied.
    """
    capacity = len(clusters.sizes)
    cache, scores, near = np.empty((2, capacity)), np.empty(capacity), np.empty(capacity, np.int64)
    live = np.count_nonzero(clusters.sizes)
    reach = np.flatnonzero(clusters.sizes)[-1] + 1 if live else 0
    length, exposure, moved = -1.0, -1.0, 0
    for text in order:
        if texts.lengths[text] != length or texts.exposures[text] != exposure:
            length, exposure = texts.lengths[text], texts.exposures[text]
            for slot in range(reach):
                _refresh(clusters, prior, slot, length, exposure, cache)
        old = assigned[text]
        if old >= 0:
            if prior.fresh == 0 and clusters.sizes[old] == 1:
                continue
            base, pull = cache[0, old], cache[1, old]
            _shift_totals(texts, text, clusters, old, -1)
            _refresh(clusters, prior, old, length, exposure, cache)
            live -= clusters.sizes[old] == 0
        _score(texts, text, old, clusters, prior, cache, scores[:reach])
        fresh = _fresh_score(prior, float(capacity - live), length, exposure)
        new = _draw(scores[:reach], fresh, old, rng.random(), greedy, near)
        if new < 0:
            new = old if old >= 0 and clusters.sizes[old] == 0 else np.argmin(clusters.sizes)
            reach, live = max(reach, new + 1), live + 1
        _shift_totals(texts, text, clusters, new, 1)
        if new == old:
            cache[0, old], cache[1, old] = base, pull
        else:
            _refresh(clusters, prior, new, length, exposure, cache)
            if old >= 0:
                _shift_postings(texts, text, clusters, old, -1)
            _shift_postings(texts, text, clusters, new, 1)
            assigned[text] = new
            moved += 1
    return moved


@kernel
def score_texts(
    texts: Texts, order: np.ndarray, clusters: Clusters, prior: Prior
) -> tuple[np.ndarray, np.ndarray]:
    """Log conditionals of texts that no cluster holds: (len(order), slots), and a fresh slot's."""
    cache = np.empty((2, len(clusters.sizes)))
    scores, fresh = np.empty((len(order), len(clusters.sizes))), np.empty(len(order))
    length, exposure = -1.0, -1.0
    for row, text in enumerate(order):
        if texts.lengths[text] != length or texts.exposures[text] != exposure:
            length, exposure = texts.lengths[text], texts.exposures[text]
            for slot in range(len(clusters.sizes)):
                _refresh(clusters, prior, slot, length, exposure, cache)
        _score(texts, text, -1, clusters, prior, cache, scores[row])
        fresh[row] = _fresh_score(prior, np.inf, length, exposure)
    return scores, fresh


@kernel
def choose(scores: np.ndarray, topics: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each row's best cluster, and the probability of all clusters that share its topic."""
    best, probabilities = np.empty(len(scores), np.int64), np.empty(len(scores))
    for row in range(len(scores)):
        best[row] = np.argmax(scores[row])
        top, topic = scores[row, best[row]], topics[best[row]]
        own = total = 0.0
        for slot in range(len(topics)):
            if scores[row, slot] > top - NEGLIGIBLE:
                odds = math.exp(scores[row, slot] - top)
                total += odds
                own += odds * (topics[slot] == topic)
        probabilities[row] = own / total
    return best, probabilities


@kernel
def _cluster_term(prior: Prior, size: float, square: float) -> float:
    """What a cluster's size and the squared norm of its sum add to the log joint probability."""
    r = size + prior.shrinkage
    spread = prior.precision * square / (2 * r) - prior.dimension / 2 * math.log(
        r / prior.shrinkage
    )
    opened = math.log(prior.fresh) - math.lgamma(1 + prior.gamma)
    return spread + opened + math.lgamma(size + prior.gamma)


@kernel
def _join_totals(clusters: Clusters, prior: Prior, one: int, other: int) -> float:
    """What joining two slots adds to the log joint probability, but for the words they share."""
    joint = 0.0
    for dimension in range(clusters.sums.shape[0]):
        joint += (clusters.sums[dimension, one] + clusters.sums[dimension, other]) ** 2
    length, exposure = clusters.lengths[one], clusters.exposures[one]
    return (
        _length_term(prior, clusters.lengths[other], clusters.exposures[other], length, exposure)
        - _length_term(prior, 0.0, 0.0, length, exposure)
        + _cluster_term(prior, clusters.sizes[one] + clusters.sizes[other], joint)
        - _cluster_term(prior, clusters.sizes[one], _square(clusters.sums, one))
        - _cluster_term(prior, clusters.sizes[other], _square(clusters.sums, other))
    )


@kernel
def join_gains(pooled: Texts, slot: int, clusters: Clusters, prior: Prior) -> np.ndarray:
    """How the log joint probability changes if `slot` joins each other slot.

    Row k of `pooled` is cluster k as one long text, so its words score like any text's.
    """
    gains = np.zeros(len(clusters.sizes))
    _add_lifts(pooled, slot, slot, clusters, prior, gains)
    for other in range(len(gains)):
        gains[other] += _join_totals(clusters, prior, slot, other)
    gains[slot] = -np.inf
    return gains


@kernel
def split_gain(pair: Clusters, prior: Prior) -> float:
    """How much more probable, in logarithms, two slots are apart than joined."""
    table, shared = prior.log_gamma, 0.0
    for word in range(len(pair.starts)):
        first = pair.starts[word]
        if pair.ends[word] == first + 2:
            offset, one, other = prior.offsets[word], pair.counts[first], pair.counts[first + 1]
            shared += table[offset + one + other] + table[offset]
            shared -= table[offset + one] + table[offset + other]
    return -prior.word_weight * shared - _join_totals(pair, prior, 0, 1)
