"""The lattice kernels against enumeration, and the gradients against finite differences."""

from itertools import pairwise, product

import numpy as np
import pytest
import spacy
from scipy import stats
from scipy.special import logsumexp
from thinc.api import fix_random_seed

from spacy_shorttext.keyphrases import training
from spacy_shorttext.keyphrases._lattice import forward_backward, viterbi
from spacy_shorttext.keyphrases.crf import Duration, make_loss
from spacy_shorttext.keyphrases.gold import find_gold
from spacy_shorttext.keyphrases.segments import KP, NKP, Lattice
from tests.keyphrases.texts import ALL_SPANS, NEURAL, PAIRS

SEEDS = range(20)


def random_problem(seed):
    """Three texts, of which some are empty, and a random half of the possible segments."""
    rng = np.random.default_rng(seed)
    offsets = np.append(0, np.cumsum(rng.integers(0, 7, size=3)))
    segments = [
        (start, start + length, label)
        for first, last in pairwise(offsets)
        for start, length, label in product(range(first, last), (1, 2, 3), (NKP, KP))
        if start + length <= last and ((length, label) == (1, NKP) or rng.random() < 0.6)
    ]
    starts, ends, labels = np.array(segments, dtype=np.int64).reshape(-1, 3).T.copy()
    lattice = Lattice(offsets, np.argsort(ends, kind="stable"), starts, ends, labels)
    return lattice, rng.normal(0, 2, len(starts)), rng.normal(size=(2, 2))


def paths(lattice, first, last):
    if first == last:
        yield []
        return
    for segment in np.flatnonzero(lattice.starts == first):
        for rest in paths(lattice, lattice.ends[segment], last):
            yield [segment, *rest]


def steps(lattice, path):
    return list(pairwise([NKP, *lattice.labels[path]]))


def path_score(lattice, scores, transitions, path):
    return scores[path].sum() + sum(transitions[step] for step in steps(lattice, path))


@pytest.mark.parametrize("seed", SEEDS)
def test_partition_marginals_and_best_path(seed):
    lattice, scores, transitions = problem = random_problem(seed)
    log_z, marginals, expected, best = 0, np.zeros(len(scores)), np.zeros((2, 2)), []
    for first, last in pairwise(lattice.offsets):
        every = list(paths(lattice, first, last))
        totals = np.array([path_score(*problem, path) for path in every])
        log_z += logsumexp(totals)
        best += every[totals.argmax()]
        for path, p in zip(every, np.exp(totals - logsumexp(totals)), strict=True):
            marginals[path] += p
            for step in steps(lattice, path):
                expected[step] += p
    found = forward_backward(lattice, scores, transitions)
    for value, wanted in zip(found, (log_z, marginals, expected), strict=True):
        assert value == pytest.approx(wanted)
    assert set(np.flatnonzero(viterbi(*problem, False))) == set(best)


def pruned_path(lattice, scores, transitions, first, last):
    """The paper's second constraint, with each state's whole path written out."""
    best, earliest = {(first, NKP): []}, first
    for end, label in product(range(first + 1, last + 1), (NKP, KP)):
        options = [
            [*best[lattice.starts[s], before], s]
            for s in np.flatnonzero((lattice.ends == end) & (lattice.labels == label))
            for before in (NKP, KP)
            if (lattice.starts[s], before) in best
            and (label == NKP or lattice.starts[s] >= earliest)
        ]
        if options:
            best[end, label] = max(
                options, key=lambda path: path_score(lattice, scores, transitions, path)
            )
            earliest = lattice.starts[best[end, label][-1]] if label == KP else earliest
    finished = [path for (end, _), path in best.items() if end == last]
    return max(finished, key=lambda path: path_score(lattice, scores, transitions, path))


def test_pruned_viterbi():
    changed = 0
    for seed in range(100):
        problem = random_problem(seed)
        wanted = [s for text in pairwise(problem[0].offsets) for s in pruned_path(*problem, *text)]
        assert set(np.flatnonzero(viterbi(*problem, True))) == set(wanted)
        changed += (viterbi(*problem, True) != viterbi(*problem, False)).any()
    assert changed


@pytest.mark.parametrize(
    "config",
    [{"duration": "gaussian"}, {"duration": "gamma"}, {"preset": "paper"}, {"model": NEURAL}],
    ids=["gaussian", "gamma", "paper", "neural"],
)
def test_gradient_against_finite_differences(config):
    fix_random_seed(0)
    nlp, rng = spacy.blank("xx"), np.random.default_rng(0)
    component = nlp.add_pipe("dmsmcrf_keyphrases", config=ALL_SPANS | config)
    docs = [nlp.make_doc(text) for text, _ in PAIRS[:2]]
    data = [(doc, find_gold(doc, pair[1])) for doc, pair in zip(docs, PAIRS, strict=False)]
    model, segments = component.model, training.labelled_segments(component.settings, data)
    training.prepare(model, component.settings, segments, data)
    params = [(node, name) for node in model.walk() for name in node.param_names]
    for node, name in params:
        node.set_param(name, rng.normal(0, 0.2, node.get_param(name).shape).astype("float32"))
    loss = make_loss(segments.lattice, segments.gold_path())
    potentials, backprop = model.begin_update(segments)
    backprop(loss(potentials)[1])
    for node, name in params:
        weights, gradient, values = node.get_param(name), node.get_grad(name), []
        direction = rng.normal(size=weights.shape) + gradient / np.abs(gradient).max()
        step = 1e-3 * direction / np.linalg.norm(direction)
        for sign in (1, -1, 0):
            node.set_param(name, (weights + sign * step).astype("float32"))
            values.append(loss(model.predict(segments))[0])
        assert (values[0] - values[1]) / 2 == pytest.approx((gradient * step).sum(), 0.03, 2e-5)


def test_durations_are_maximum_likelihood_densities():
    lengths, shown = np.array([1, 1, 2, 2, 2, 3, 4, 7]), np.arange(1, 9)
    gamma = stats.gamma(*stats.gamma.fit(lengths, floc=0))
    for kind, reference in [("gaussian", stats.norm(*stats.norm.fit(lengths))), ("gamma", gamma)]:
        found = Duration.fit(kind, lengths)(shown)
        assert np.diff(found) == pytest.approx(np.diff(reference.logpdf(shown)))


@pytest.mark.parametrize("kind", ["gaussian", "gamma"])
def test_gold_of_one_length(kind):
    density = Duration.fit(kind, np.array([2, 2, 2]))(np.arange(1, 9))
    assert np.isfinite(density).all() and density.argmax() == 1
