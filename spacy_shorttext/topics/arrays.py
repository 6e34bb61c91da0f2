"""Texts, clusters and the prior as numpy and scipy hold them, and as the kernels want them."""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from scipy.sparse import csr_array
from scipy.special import gammaln

from ._gibbs import Clusters, Prior, Texts

PAPER_LENGTH = 20


class Rows(NamedTuple):
    """Texts, or clusters of texts, one a row. A cluster is the sum of its texts' rows."""

    sizes: np.ndarray  # (rows,) how many texts
    counts: csr_array  # (rows, words)
    exposures: np.ndarray  # (rows,)
    vectors: np.ndarray  # (rows, dimensions)

    @classmethod
    def of_texts(cls, counts: csr_array, vectors: np.ndarray, paper: bool) -> Self:
        """Deal with length: the paper scales each text to 20 words, the default gives exposure."""
        distinct = np.diff(counts.indptr)
        if paper:
            scaled = np.rint(PAPER_LENGTH * counts.data / np.repeat(counts.sum(axis=1), distinct))
            counts = csr_array(
                (scaled, counts.indices, counts.indptr), counts.shape, np.int32, True
            )
            counts.eliminate_zeros()
        else:
            ones = np.ones(counts.nnz, np.int32)
            counts = csr_array((ones, counts.indices, counts.indptr), counts.shape)
        exposures = np.minimum(distinct, 1) if paper else distinct
        return cls(np.ones(len(distinct), np.int64), counts, exposures.astype(float), vectors)

    def take(self, rows: np.ndarray) -> "Rows":
        return Rows(*(field[rows] for field in self))

    def pooled(self, groups: np.ndarray, n_groups: int) -> "Rows":
        """The sum of each group's rows. Rows of group -1 are left out."""
        rows = np.flatnonzero(groups >= 0).astype(np.int32)
        entries = np.ones(len(rows), np.int32), (groups[rows].astype(np.int32), rows)
        members = csr_array(entries, shape=(n_groups, len(groups)))
        return Rows(*(members @ field for field in self))

    def plus(self, other: "Rows") -> "Rows":
        return Rows(*(ours + theirs for ours, theirs in zip(self, other, strict=True)))

    def as_texts(self) -> Texts:
        return Texts(
            starts=self.counts.indptr.astype(np.int64),
            words=self.counts.indices.astype(np.int32, copy=False),
            counts=self.counts.data.astype(np.int32, copy=False),
            lengths=self.counts.sum(axis=1).astype(float),
            exposures=self.exposures,
            vectors=np.ascontiguousarray(self.vectors, float),
        )

    def as_clusters(self, slots: int, growth: np.ndarray | int = 0) -> Clusters:
        """These rows in the first of `slots` slots. Each word may enter `growth` more of them."""
        by_word = self.counts.tocsc()
        used = np.diff(by_word.indptr).astype(np.int64)
        room = np.minimum(used + growth, slots)
        starts = np.cumsum(room) - room
        postings = np.zeros((2, room.sum()), np.int32)
        places = np.repeat(starts - by_word.indptr[:-1], used) + np.arange(by_word.nnz)
        postings[:, places] = by_word.indices, by_word.data
        spare = (0, slots - len(self.sizes))
        return Clusters(
            sizes=np.pad(self.sizes, spare),
            lengths=np.pad(self.counts.sum(axis=1).astype(float), spare),
            exposures=np.pad(self.exposures, spare),
            sums=np.ascontiguousarray(np.pad(self.vectors.T, ((0, 0), spare)), float),
            starts=starts,
            ends=starts + used,
            slots=postings[0],
            counts=postings[1],
        )


@dataclass(frozen=True)
class Hyperparameters:
    """Every number that a prediction depends on, beside the clusters. `Prior` has the symbols."""

    alphas: np.ndarray
    rate: float
    gamma: float
    fresh: float
    word_weight: float
    precision: float
    shrinkage: float
    dimension: float

    def as_prior(self, totals: np.ndarray, paper: bool) -> Prior:
        """Tabulate lnΓ far enough for each word's total count and one more text."""
        spans = totals.astype(np.int64) + (PAPER_LENGTH if paper else 1) + 1
        offsets = np.cumsum(spans) - spans
        table = np.arange(spans.sum(), dtype=float)
        table -= np.repeat(offsets, spans)
        table += np.repeat(self.alphas, spans)
        numbers = {name: float(value) for name, value in vars(self).items() if name != "alphas"}
        return Prior(gammaln(table, out=table), offsets, float(self.alphas.sum()), **numbers)
