"""The kernels against the model's joint probability, written out with no shortcut."""

from collections import Counter
from dataclasses import replace
from itertools import product

import numpy as np
import pytest
from scipy.sparse import csr_array
from scipy.special import gammaln, log_softmax, logsumexp, softmax
from scipy.stats import multivariate_normal, nbinom

from spacy_shorttext.topics import _gibbs
from spacy_shorttext.topics.arrays import Hyperparameters, Rows
from spacy_shorttext.topics.mixture import Mixture

MODELS = pytest.mark.parametrize(("paper", "dimensions"), [(True, 0), (False, 0), (False, 3)])


def random_model(seed, n_texts, paper, dimensions, slots=4):
    rng = np.random.default_rng(seed)
    counts = rng.poisson(0.7, (n_texts, 5))
    counts[np.arange(n_texts), rng.integers(5, size=n_texts)] += 1
    vectors = rng.normal(size=(n_texts, dimensions))
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    hyper = Hyperparameters(
        alphas=rng.uniform(0.2, 1.5, 5),
        rate=rng.uniform(0.5, 3),
        gamma=0.4,
        fresh=slots * 0.4,
        word_weight=1.0 if paper else 0.7,
        precision=2.0 * bool(dimensions),
        shrinkage=0.5,
        dimension=dimensions,
    )
    return Rows.of_texts(csr_array(counts), vectors, paper), hyper


def prior_of(texts, hyper, paper):
    return hyper.as_prior(texts.counts.sum(axis=0), paper)


def log_evidence(texts, members, hyper):
    """The log probability of one cluster's texts, with its rates and its mean integrated out."""
    counts, exposures = texts.counts.toarray()[members], texts.exposures[members]
    held, alphas, rate = counts.sum(axis=0), hyper.alphas, hyper.rate
    gamma_integrals = gammaln(held + alphas) - (held + alphas) * np.log(exposures.sum() + rate)
    words = (gamma_integrals - gammaln(alphas) + alphas * np.log(rate)).sum()
    words += (counts * np.log(exposures)[:, None] - gammaln(counts + 1)).sum()
    vectors = 0.0
    for column in texts.vectors[members].T:
        covariance = (np.eye(len(column)) + 1 / hyper.shrinkage) / hyper.precision
        vectors += multivariate_normal.logpdf(column, cov=covariance)
    return hyper.word_weight * words + vectors


def log_joint(texts, assigned, hyper, opening=1.0):
    """With `opening` at 1, a finite mixture's; otherwise each cluster costs that factor more."""
    total = 0.0
    for slot in set(assigned):
        members = np.array(assigned) == slot
        total += gammaln(members.sum() + hyper.gamma) - gammaln(hyper.gamma) + np.log(opening)
        total += log_evidence(texts, members, hyper)
    return total


def partition(assigned):
    first = {}
    return tuple(first.setdefault(slot, len(first)) for slot in assigned)


@MODELS
@pytest.mark.parametrize("seed", range(4))
def test_conditional_is_the_normalised_joint(seed, paper, dimensions):
    texts, hyper = random_model(seed, 9, paper, dimensions)
    hyper, others = replace(hyper, fresh=hyper.gamma), [0, 1, 2, 0, 1, 0, 2, 0]
    clusters = texts.pooled(np.array([*others, -1]), 3).as_clusters(3)
    prior = prior_of(texts, hyper, paper)
    scores, fresh = _gibbs.score_texts(texts.as_texts(), np.array([8]), clusters, prior)
    expected = [log_joint(texts, [*others, slot], hyper) for slot in range(4)]
    assert log_softmax([*scores[0], *fresh]) == pytest.approx(log_softmax(expected), abs=1e-8)


@MODELS
def test_long_run_frequencies_are_the_enumerated_posterior(paper, dimensions):
    texts, hyper = random_model(1, 4, paper, dimensions, slots=3)
    if paper:  # Twenty words a text would leave all the mass on one partition.
        hyper = replace(hyper, alphas=hyper.alphas + 12, rate=3.0)
    states, expected = list(product(range(3), repeat=4)), Counter()
    for state, p in zip(states, softmax([log_joint(texts, s, hyper) for s in states]), strict=True):
        expected[partition(state)] += p
    assert sum(p > 0.03 for p in expected.values()) >= 3

    assigned, rng, seen = np.zeros(4, np.int32), np.random.default_rng(0), Counter()
    clusters = texts.pooled(assigned, 1).as_clusters(3, growth=3)
    arrays, prior, sweeps = texts.as_texts(), prior_of(texts, hyper, paper), 20_000
    for _ in range(sweeps):
        _gibbs.sweep(arrays, np.arange(4), assigned, clusters, prior, rng, False)
        seen[partition(assigned.tolist())] += 1 / sweeps
    assert {key: seen[key] for key in expected} == pytest.approx(dict(expected), abs=0.015)


@MODELS
def test_sweeps_keep_the_inverted_index_equal_to_a_recount(paper, dimensions):
    texts, hyper = random_model(2, 60, paper, dimensions, slots=8)
    assigned, rng = np.full(60, -1, np.int32), np.random.default_rng(0)
    clusters = texts.take(np.arange(0)).as_clusters(8, growth=8)
    prior = prior_of(texts, hyper, paper)
    for _ in range(5):
        _gibbs.sweep(texts.as_texts(), rng.permutation(60), assigned, clusters, prior, rng, False)
    indexed, recount = np.zeros((8, 5), int), texts.pooled(assigned, 8)
    for word, (start, end) in enumerate(zip(clusters.starts, clusters.ends, strict=True)):
        assert clusters.counts[start:end].all()
        indexed[clusters.slots[start:end], word] = clusters.counts[start:end]
    assert (indexed == recount.counts.toarray()).all()
    assert (clusters.sizes == recount.sizes).all()
    assert clusters.exposures == pytest.approx(recount.exposures)
    assert clusters.sums == pytest.approx(recount.vectors.T)


@pytest.mark.parametrize("dimensions", [0, 3])
@pytest.mark.parametrize("seed", range(3))
def test_join_and_split_gains_are_differences_of_the_joint(seed, dimensions):
    texts, hyper = random_model(seed, 9, False, dimensions)
    assigned, prior = np.arange(9) % 3, prior_of(texts, hyper, False)
    joints = [
        log_joint(texts, np.where(assigned == 0, other, assigned), hyper, hyper.fresh / hyper.gamma)
        for other in range(3)
    ]
    pooled = texts.pooled(assigned, 3)
    gains = _gibbs.join_gains(pooled.as_texts(), 0, pooled.as_clusters(3), prior)
    assert gains == pytest.approx([-np.inf, joints[1] - joints[0], joints[2] - joints[0]])
    pair = pooled.take(np.arange(2)).as_clusters(2)
    assert _gibbs.split_gain(pair, prior) == pytest.approx(joints[0] - joints[1])


def test_choose_sums_the_clusters_of_the_best_ones_topic():
    scores, topics = np.random.default_rng(0).normal(0, 2, (30, 5)), np.array([0, 1, 0, 4, 1])
    best, probabilities = _gibbs.choose(scores, topics)
    assert (best == scores.argmax(axis=1)).all()
    same = topics == topics[best, None]
    assert probabilities == pytest.approx((softmax(scores, axis=1) * same).sum(axis=1))


@pytest.mark.parametrize("paper", [True, False])
def test_held_out_likelihood_is_a_mixture_of_negative_binomials(paper):
    texts, hyper = random_model(0, 12, paper, 0)
    clusters, held_out = texts.pooled(np.arange(12) % 3, 3), random_model(1, 4, paper, 0)[0]
    shapes, rates = clusters.counts.toarray() + hyper.alphas, clusters.exposures + hyper.rate
    weights = np.log((clusters.sizes + hyper.gamma) / (clusters.sizes + hyper.gamma).sum())
    expected = sum(
        logsumexp(weights + nbinom.logpmf(x, shapes, (rates / (rates + e))[:, None]).sum(axis=1))
        for x, e in zip(held_out.counts.toarray(), held_out.exposures, strict=True)
    )
    assert Mixture(clusters, hyper, paper).log_likelihood(held_out) == pytest.approx(expected)
