from itertools import combinations, permutations
from math import log

import numpy as np
import pytest
from scipy.sparse import csr_array
from sklearn.metrics import normalized_mutual_info_score
from spacy.training import Example

from spacy_shorttext.topics.scoring import agreement, npmi, umass
from tests.topics.texts import TRUTH


@pytest.mark.parametrize("seed", range(3))
def test_coherence_follows_its_definition(seed):
    counts, words = np.random.default_rng(seed).poisson(0.5, (14, 8)), np.array([5, 0, 3, 7])
    holders = [set(np.flatnonzero(counts[:, word])) for word in words]
    pairs = [(len(a), len(b), len(a & b)) for a, b in combinations(holders, 2)]
    assert umass(csr_array(counts), [words]) == pytest.approx(
        sum(log((both + 1) / above) for above, _, both in pairs)
    )
    values = [log(14 * both / a / b) / log(14 / both) if both else -1 for a, b, both in pairs]
    assert npmi(csr_array(counts), [words]) == pytest.approx(np.mean(values))


@pytest.mark.parametrize("seed", range(3))
def test_agreement_matches_scikit_learn_and_brute_force(seed):
    classes, topics = np.random.default_rng(seed).integers(4, size=(2, 40))
    best = max((np.array(order)[topics] == classes).mean() for order in permutations(range(4)))
    expected = normalized_mutual_info_score(classes, topics), best
    assert agreement(classes.tolist(), topics.tolist()) == pytest.approx(expected)


def test_texts_without_a_topic_count_as_wrong():
    assert agreement(["a", "a", "b", "b"], [0, 0, None, None])[1] == 0.5


def test_evaluate_scores_classes_only_where_there_are_some(nlp, texts):
    plain = nlp.evaluate([Example.from_dict(nlp.make_doc(text), {}) for text in texts])
    assert plain["topic_nmi"] is plain["topic_accuracy"] is None
    assert plain["topic_npmi"] > 0.4 and plain["topic_umass"] < 0 > plain["topic_log_likelihood"]
    gold = [{"cats": {str(label): 1.0, "other": 0.0}} for label in TRUTH]
    scores = nlp.evaluate(list(map(Example.from_dict, map(nlp.make_doc, texts), gold)))
    assert (scores["topic_nmi"], scores["topic_accuracy"]) == pytest.approx((1, 1))
