"""The schedule of a fit: which of the chain's moves run when, and under which prior."""

from dataclasses import replace
from math import ceil

import numpy as np
from tqdm import tqdm

from .arrays import Rows
from .chain import Chain
from .mixture import Mixture
from .priors import hyperparameters, prior_strength
from .settings import Settings

ROUND = 3  # Sweeps between changes to the prior and to whole clusters.
SETTLED = 0.002  # A round in which a smaller share of the texts moves is the last.
RESIZE_ATTEMPTS = 8


def fit_mixture(
    texts: Rows, settings: Settings, pinned: np.ndarray, earlier: Rows | None = None
) -> tuple[Mixture, np.ndarray]:
    """Cluster texts, beside any `earlier` clusters. Returns the mixture and its predictions.

    The earlier and pinned clusters keep their numbers, and every other one wins a text.
    """
    fit = _Fit(texts, settings, pinned, earlier)
    if settings.is_paper:
        fit.run_as_published()
    else:
        fit.run_adaptively()
    if settings.n_topics and earlier is None:
        fit.resize(settings.n_topics)
    mixture, best, kept = fit.outcome()
    return replace(mixture, clusters=mixture.clusters.take(kept)), np.searchsorted(kept, best)


class _Fit:
    def __init__(
        self, texts: Rows, settings: Settings, pinned: np.ndarray, earlier: Rows | None
    ) -> None:
        self.settings = settings
        earlier = texts.take(np.arange(0)) if earlier is None else earlier
        # A generator of its own for each `partial_fit`, and the same one after reloading.
        rng = np.random.default_rng([settings.seed, earlier.sizes.sum()])
        self.chain = Chain(texts, earlier, pinned, settings.max_topics, rng)
        one_row = [rows.pooled(np.zeros_like(rows.sizes), 1) for rows in (texts, earlier)]
        self.corpus = one_row[0].plus(one_row[1])
        self._set_strength(prior_strength(settings, self.corpus))

    def run_as_published(self) -> None:
        if not len(self.chain.earlier.sizes):
            self.chain.scatter()
        for _ in self._progress():
            self.chain.sweep(self.prior)

    def run_adaptively(self) -> None:
        """Start finely, from texts that open clusters as they come, and coarsen as they allow."""
        chain, reshaped, moved = self.chain, True, 1.0
        for sweep in self._progress():
            if sweep and sweep % ROUND == 0:
                self._set_strength(prior_strength(self.settings, self.corpus, chain.clusters))
                reshaped = False
                while sweep > ROUND and chain.join(self.prior):
                    reshaped = True
                reshaped |= chain.split(self.prior) > 0
            last = sweep + 1 == self.settings.sweeps or (moved < SETTLED and not reshaped)
            moved = chain.sweep(self.prior, greedy=last)
            if last:
                break

    def resize(self, wanted: int) -> None:
        """Join or split, a third of the way at a time, until `wanted` clusters each win a text."""
        chain = self.chain
        for _ in range(RESIZE_ATTEMPTS):
            if len(chain) >= wanted:
                break
            # Forced splits cut large clusters in half, where a weaker prior finds small subjects.
            self._set_strength(self.hyperparameters.alphas.sum() / 1.5)
            for greedy in (False, True):
                chain.sweep(self.prior, greedy)
        for _ in range(RESIZE_ATTEMPTS):
            closed = self.prior._replace(fresh=0.0)
            while gap := wanted - len(chain):
                move = chain.split if gap > 0 else chain.join
                if not move(self.prior, forced=ceil(abs(gap) / 3)):
                    break
                chain.sweep(closed)
            for greedy in (False, False, False, True, True):
                chain.sweep(closed, greedy)
            _, best, kept = self.outcome()
            if len(kept) == len(chain):
                return
            # Under a weaker prior a small cluster holds on to its texts.
            chain.assign(np.where(chain.assigned < chain.fixed, chain.assigned, best))
            self._set_strength(self.hyperparameters.alphas.sum() / 3)

    def outcome(self) -> tuple[Mixture, np.ndarray, np.ndarray]:
        """The mixture as it stands, its prediction for each text, and the clusters to keep."""
        mixture = Mixture(self.chain.clusters, self.hyperparameters, self.settings.is_paper)
        best = mixture.predict(self.chain.texts, np.arange(len(self.chain))).clusters
        return mixture, best, np.union1d(best, np.arange(self.chain.fixed))

    def _set_strength(self, strength: float) -> None:
        self.hyperparameters = hyperparameters(self.settings, self.corpus, strength)
        totals = self.corpus.counts.sum(axis=0)
        self.prior = self.hyperparameters.as_prior(totals, self.settings.is_paper)

    def _progress(self) -> tqdm:
        sweeps = range(self.settings.sweeps)
        return tqdm(sweeps, "Finding topics", unit="sweep", disable=None, delay=1, leave=False)
