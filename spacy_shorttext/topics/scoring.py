"""Coherence of top words, and agreement with gold classes."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np
from scipy.optimize import linear_sum_assignment
from scipy.sparse import coo_array, csr_array
from scipy.special import entr

TOP_WORDS = 10


def umass(counts: csr_array, top_words: Iterable[np.ndarray]) -> np.ndarray:
    """For each list of columns, the sum of ln((D(w, u) + 1) / D(u)) over u ranked above w."""
    return np.array(
        [
            np.log((both[above > 0] + 1) / above[above > 0]).sum()
            for both, _, above in _pairs(counts, top_words)
        ]
    )


def npmi(counts: csr_array, top_words: Iterable[np.ndarray]) -> np.ndarray:
    """For each list of columns, the mean NPMI of its pairs: -1 never together, 1 never apart."""
    texts, means = counts.shape[0], []
    for both, below, above in _pairs(counts, top_words):
        values = np.where(both == texts, 1.0, -1.0)
        some = (both > 0) & (both < texts)
        both, apart = both[some] / texts, below[some] * above[some] / texts**2
        values[some] = np.log(both / apart) / -np.log(both)
        means.append(values.mean() if len(values) else 0.0)
    return np.array(means)


def _pairs(
    counts: csr_array, top_words: Iterable[np.ndarray]
) -> Iterator[tuple[np.ndarray, np.ndarray, np.ndarray]]:
    """For each list's pairs, how many texts hold both words, the lower and the higher ranked."""
    by_word = (counts > 0).T.tocsr().astype(np.int32)
    for words in top_words:
        # Only the texts that hold one of the words, so that the work does not follow the corpus.
        held = by_word[words]
        columns = np.unique(held.indices, return_inverse=True)[1]
        held = csr_array((held.data, columns, held.indptr), (len(words), held.nnz))
        together = (held @ held.T).toarray().astype(float)
        below, above = np.tril_indices(len(words), -1)
        yield together[below, above], together[below, below], together[above, above]


def agreement(classes: Sequence[Any], topics: Sequence[int | None]) -> tuple[float, float]:
    """NMI, and accuracy under the best one-to-one matching.

    Texts with no topic are one more cluster to NMI, and are all wrong to accuracy.
    """
    ids, columns = np.unique([-1 if t is None else t for t in topics], return_inverse=True)
    rows = np.unique(classes, return_inverse=True)[1]
    joint = coo_array((np.ones(len(rows)), (rows, columns))).toarray() / len(rows)
    entropies = entr(joint.sum(axis=0)).sum() + entr(joint.sum(axis=1)).sum()
    nmi = 2 * (1 - entr(joint).sum() / entropies) if entropies > 1e-12 else 1.0
    matchable = joint[:, ids >= 0]
    return float(nmi), float(matchable[linear_sum_assignment(matchable, maximize=True)].sum())
