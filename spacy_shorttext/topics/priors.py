"""How the hyperparameters follow from the settings and the texts. docs/topics.md gives the why."""

import numpy as np
from scipy.optimize import minimize_scalar
from scipy.special import gammaln

from .arrays import Hyperparameters, Rows
from .settings import Settings

# The words of an average text weigh as much as this many, whatever its length.
EVIDENCE = 7.0
EVIDENCE_BESIDE_VECTORS = 4.0
# The prior's strength A starts at this many average texts, which gives fine clusters.
FIRST_STRENGTH = 4.0
# A is then this multiple of its maximum-likelihood value, which alone would split too finely.
COARSENESS = 3.0
# A stronger prior than this share of all counts would drown a small corpus.
MOST_STRENGTH = 0.04
# A fresh cluster weighs as much as this times the root of the number of texts.
FRESHNESS = 1.3
PRECISION, SHRINKAGE, DIMENSION = 16.0, 0.3, 9.6


def hyperparameters(settings: Settings, corpus: Rows, strength: float) -> Hyperparameters:
    """The hyperparameters for a corpus pooled into one row, at the prior strength A given."""
    shares = _shares(corpus, settings)
    has_vectors = corpus.vectors.shape[1] > 0
    if settings.is_paper:
        fresh, word_weight = settings.max_topics * settings.gamma, 1.0
    else:
        fresh = FRESHNESS * corpus.sizes[0] ** 0.5
        word_weight = (EVIDENCE_BESIDE_VECTORS if has_vectors else EVIDENCE) / _mean_length(corpus)
    return Hyperparameters(
        alphas=strength * shares,
        rate=float(1 / settings.beta if settings.beta else strength),
        gamma=settings.gamma,
        fresh=float(fresh),
        word_weight=float(word_weight),
        precision=PRECISION * has_vectors,
        shrinkage=SHRINKAGE,
        dimension=DIMENSION * has_vectors,
    )


def prior_strength(settings: Settings, corpus: Rows, clusters: Rows | None = None) -> float:
    """A, the sum of all α_v: weak where clusters have words of their own, strong where not."""
    if settings.alpha:
        return settings.alpha * corpus.counts.shape[1]
    first = FIRST_STRENGTH * _mean_length(corpus)
    if clusters is None:
        return first
    shares, counts = _shares(corpus, settings)[clusters.counts.indices], clusters.counts.data
    lengths = clusters.counts.sum(axis=1)

    def loss(log_strength: float) -> float:
        strength = np.exp(log_strength)
        words = gammaln(counts + strength * shares) - gammaln(strength * shares)
        return (gammaln(lengths + strength) - gammaln(strength)).sum() - words.sum()

    likeliest = np.exp(minimize_scalar(loss, bounds=(0, 14), options={"xatol": 0.02}).x)
    return float(min(COARSENESS * likeliest, max(MOST_STRENGTH * corpus.counts.sum(), first)))


def _shares(corpus: Rows, settings: Settings) -> np.ndarray:
    """α_v / A: equal in the paper, and by default in proportion to the root of the frequency."""
    weights = np.maximum(corpus.counts.sum(axis=0), 1) ** (0.0 if settings.is_paper else 0.5)
    return weights / weights.sum()


def _mean_length(corpus: Rows) -> float:
    return max(corpus.counts.sum() / corpus.sizes[0], 1.0)
