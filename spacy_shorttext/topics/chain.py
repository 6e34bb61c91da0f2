"""The sampler's state and its moves: sweeps over texts, and joins and splits of whole clusters."""

import numpy as np

from . import _gibbs
from .arrays import Rows

# Texts a kernel call: Python sees Ctrl-C between calls.
CHUNK = 4096
SPLIT_SWEEPS = 3


class Chain:
    """An assignment of texts to clusters, which are numbered from 0 with none empty.

    The first clusters are fixed: they hold the `earlier` texts of `partial_fit`, or the texts that
    `pinned` puts there (-1 leaves a text free). They keep those texts and their numbers.
    """

    def __init__(
        self,
        texts: Rows,
        earlier: Rows,
        pinned: np.ndarray,
        capacity: int,
        rng: np.random.Generator,
    ) -> None:
        self.texts, self.earlier, self.rng = texts, earlier, rng
        self.fixed = max(len(earlier.sizes), pinned.max() + 1)
        self.capacity = max(capacity, self.fixed)
        self._texts = texts.as_texts()
        self._is_free = pinned < 0
        self._free = np.flatnonzero(self._is_free)
        self._frequencies = np.bincount(texts.counts.indices, minlength=texts.counts.shape[1])
        self._no_clusters = texts.take(np.arange(0)).as_clusters(2, growth=2)
        self.assign(pinned)

    def __len__(self) -> int:
        return len(self.clusters.sizes)

    def assign(self, slots: np.ndarray) -> None:
        """Take over an assignment, with its empty clusters dropped and the order kept."""
        used = np.bincount(slots[slots >= 0], minlength=self.fixed) > 0
        used[: self.fixed] = True
        self.assigned = np.append(np.cumsum(used) - 1, -1)[slots].astype(np.int32)
        earlier = self.earlier.pooled(np.arange(len(self.earlier.sizes)), used.sum())
        self.clusters = self.texts.pooled(self.assigned, used.sum()).plus(earlier)

    def scatter(self) -> None:
        """The paper's start: every free text in a slot at random."""
        self.assigned[self._free] = self.rng.integers(self.capacity, size=len(self._free))
        self.assign(self.assigned)

    def sweep(self, prior: _gibbs.Prior, greedy: bool = False) -> float:
        """Draw every free text's cluster once, and return the share that moved."""
        clusters = self.clusters.as_clusters(self.capacity, self._frequencies)
        moved = self._visit(self._free, self.assigned, clusters, prior, greedy)
        self.assign(self.assigned)
        return moved / len(self.assigned)

    def join(self, prior: _gibbs.Prior, forced: int = 0) -> int:
        """Join the disjoint pairs that raise the joint probability, or else the `forced` best."""
        pooled, clusters = self.clusters.as_texts(), self.clusters.as_clusters(len(self))
        offers = []
        for slot in range(self.fixed, len(self)):
            gains = _gibbs.join_gains(pooled, slot, clusters, prior)
            offers.append((gains.max(), slot, gains.argmax()))
        offers.sort(reverse=True)
        # Each pair tends to be offered from both sides.
        offers = offers[: 2 * forced] if forced else [offer for offer in offers if offer[0] > 0]
        target, taken, joined = np.arange(len(self)), set(), 0
        for _, slot, other in offers:
            if slot not in taken and other not in taken and not 0 < forced <= joined:
                target[max(slot, other)] = min(slot, other)
                taken |= {slot, other}
                joined += 1
        if joined:
            self.assign(target[self.assigned])
        return joined

    def split(self, prior: _gibbs.Prior, forced: int = 0) -> int:
        """Split the clusters that are more probable as two, or else the `forced` best.

        Moving one text at a time cannot part two subjects once they have fused.
        """
        members = np.split(
            np.argsort(self.assigned, kind="stable"),
            np.cumsum(np.bincount(self.assigned, minlength=len(self)))[:-1],
        )
        half, gains = np.full_like(self.assigned, -1), np.full(len(self), -np.inf)
        for slot in range(len(self.earlier.sizes), len(self)):
            if len(members[slot]) > 1 and self._is_free[members[slot]].any():
                pair = self._halve(members[slot], half, prior)
                gains[slot] = _gibbs.split_gain(pair, prior)
        chosen = np.argsort(-gains, kind="stable")[: forced or self.capacity - len(self)]
        chosen = chosen[gains[chosen] > (-np.inf if forced else 0)]
        if len(chosen):
            target = np.arange(len(self))
            target[chosen] = len(self) + np.arange(len(chosen))
            self.assign(np.where(half == 1, target[self.assigned], self.assigned))
        return len(chosen)

    def _halve(self, rows: np.ndarray, half: np.ndarray, prior: _gibbs.Prior) -> _gibbs.Clusters:
        """Share texts between two clusters, by sweeps that offer no other. Pinned ones stay."""
        pair = self._no_clusters._replace(
            sizes=np.zeros(2, np.int64),
            lengths=np.zeros(2),
            exposures=np.zeros(2),
            sums=np.zeros_like(self._no_clusters.sums),
            ends=self._no_clusters.starts.copy(),
        )
        pinned, rows = rows[~self._is_free[rows]], rows[self._is_free[rows]]
        drawn = self.rng.choice(rows, 1 if len(pinned) else 2, replace=False)
        for text in [*pinned, *drawn]:
            _gibbs.place(self._texts, text, half, pair, int(text == drawn[-1]))
        for sweep in range(1, SPLIT_SWEEPS + 1):
            self._visit(rows, half, pair, prior._replace(fresh=0.0), sweep == SPLIT_SWEEPS)
        return pair

    def _visit(
        self,
        rows: np.ndarray,
        assigned: np.ndarray,
        clusters: _gibbs.Clusters,
        prior: _gibbs.Prior,
        greedy: bool,
    ) -> int:
        rows, moved = self.rng.permutation(rows), 0
        for start in range(0, len(rows), CHUNK):
            chunk = rows[start : start + CHUNK]
            chunk = chunk[np.argsort(-self._texts.lengths[chunk], kind="stable")]
            moved += _gibbs.sweep(self._texts, chunk, assigned, clusters, prior, self.rng, greedy)
        return moved
