"""A fitted Gamma-Poisson mixture on arrays."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np
from scipy.sparse import csr_array
from scipy.special import gammaln, logsumexp, softmax

from . import _gibbs
from .arrays import Hyperparameters, Rows
from .threads import in_threads

# Scores held at once, by one thread.
CELLS = 2**20


class Prediction(NamedTuple):
    clusters: np.ndarray
    probabilities: np.ndarray  # of the cluster's topic
    margins: np.ndarray  # the log odds of the cluster against a fresh one


@dataclass(frozen=True)
class Mixture:
    clusters: Rows
    hyperparameters: Hyperparameters
    paper: bool

    def predict(self, texts: Rows, topics: np.ndarray) -> Prediction:
        """Each text's best cluster. `topics` has the topic of each cluster."""
        arrays, (clusters, prior) = texts.as_texts(), self._arrays
        order = np.argsort(arrays.lengths, kind="stable")
        result = Prediction(np.empty_like(order), np.empty(len(order)), np.empty(len(order)))

        def predict_rows(rows: np.ndarray) -> None:
            scores, fresh = _gibbs.score_texts(arrays, rows, clusters, prior)
            best, result.probabilities[rows] = _gibbs.choose(scores, topics)
            result.clusters[rows] = best
            result.margins[rows] = scores[np.arange(len(rows)), best] - fresh

        step = max(CELLS // len(topics), 1)
        in_threads(predict_rows, [order[at : at + step] for at in range(0, len(order), step)])
        return result

    def unknown_word_costs(self) -> np.ndarray:
        """What a word outside the vocabulary takes from each cluster's margin."""
        hyper = self.hyperparameters
        return hyper.word_weight * np.log1p(self.clusters.exposures / hyper.rate)

    def probabilities(self, texts: Rows) -> np.ndarray:
        """The posterior of shape (texts, clusters)."""
        rows = np.arange(len(texts.sizes))
        return softmax(_gibbs.score_texts(texts.as_texts(), rows, *self._arrays)[0], axis=1)

    def log_likelihood(self, texts: Rows) -> float:
        """The log probability of the texts' counts, with no weight on them and no embeddings."""
        clusters, prior = self._arrays
        plain = prior._replace(word_weight=1.0, precision=0.0, dimension=0.0)
        arrays = texts.as_texts()
        scores, _ = _gibbs.score_texts(arrays, np.arange(len(texts.sizes)), clusters, plain)
        alphas = self.hyperparameters.alphas[arrays.words]
        # What the sampler leaves out, because it is the same for every cluster.
        shared = gammaln(alphas + arrays.counts) - gammaln(alphas) - gammaln(arrays.counts + 1)
        exposure = arrays.lengths * np.log(np.maximum(arrays.exposures, 1))
        weights = np.log((clusters.sizes + prior.gamma).sum())
        return float((logsumexp(scores, axis=1) - weights + exposure).sum() + shared.sum())

    def ranked_words(self, clusters: np.ndarray, n: int) -> tuple[np.ndarray, np.ndarray]:
        """The best `n` words of some clusters taken together, and their scores.

        The paper ranks by the rate λ. The default multiplies the rate by the log of how much
        higher it is than elsewhere, so that a word which all topics use sinks.
        """
        counts = self.clusters.counts[clusters]
        words, positions = np.unique(counts.indices, return_inverse=True)
        held, exposure = (
            np.bincount(positions, counts.data),
            self.clusters.exposures[clusters].sum(),
        )
        if self.paper:
            hyper = self.hyperparameters
            scores = (held + hyper.alphas[words]) / (exposure + hyper.rate)
        else:
            rest = self.clusters.exposures.sum() - exposure or exposure
            rates, elsewhere = held / exposure, (self._totals[words] - held + 0.5) / rest
            scores = rates * np.log(np.maximum(rates / elsewhere, 1.01))
        best = np.argsort(-scores, kind="stable")[:n]
        return words[best], scores[best]

    def widened(self, n_words: int) -> Rows:
        """The clusters, with empty columns for words that have entered the vocabulary since."""
        counts = self.clusters.counts.copy()
        counts.resize(counts.shape[0], n_words)
        return self.clusters._replace(counts=counts)

    def to_state(self) -> dict[str, Any]:
        counts = self.clusters.counts
        return {
            "clusters": self.clusters._asdict()
            | {"counts": [counts.data, counts.indices, counts.indptr]},
            "hyperparameters": vars(self.hyperparameters),
            "paper": self.paper,
        }

    @classmethod
    def from_state(cls, state: dict[str, Any]) -> Self:
        hyperparameters, saved = Hyperparameters(**state["hyperparameters"]), state["clusters"]
        shape = len(saved["sizes"]), len(hyperparameters.alphas)
        counts = csr_array(tuple(saved["counts"]), shape, copy=True)
        arrays = {name: saved[name].copy() for name in ("sizes", "exposures", "vectors")}
        return cls(Rows(counts=counts, **arrays), hyperparameters, state["paper"])

    def __reduce__(self) -> tuple[Any, ...]:
        """Leave out the cached tables, which are far larger than the model."""
        return Mixture.from_state, (self.to_state(),)

    @cached_property
    def _totals(self) -> np.ndarray:
        return self.clusters.counts.sum(axis=0)

    @cached_property
    def _arrays(self) -> tuple[_gibbs.Clusters, _gibbs.Prior]:
        prior = self.hyperparameters.as_prior(self._totals, self.paper)
        return self.clusters.as_clusters(len(self.clusters.sizes)), prior
