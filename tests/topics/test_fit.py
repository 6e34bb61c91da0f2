"""Fitting and predicting, with the inputs that break such tools."""

import numpy as np
import pandas
import pytest
import spacy

from scripts.topics.corpora import load, planted
from spacy_shorttext.topics import mixture
from spacy_shorttext.topics.scoring import agreement
from tests.topics.texts import SUBJECTS, TRUTH, WITH_ENCODER, all_words, fitted, results

CONFIGS = pytest.mark.parametrize("config", [{}, {"preset": "paper"}, WITH_ENCODER])


def test_finds_the_subjects_largest_first(topics):
    assert topics.assignments == TRUTH
    assert (topics.topic_ids, topics.n_topics) == ([0, 1, 2], 3)
    table = pandas.DataFrame(topics.summary())
    assert list(table) == ["topic", "size", "label", "words", "coherence"]
    assert list(table["size"]) == [40, 30, 20]
    assert [set(words) for words in table["words"]] == [*map(set, SUBJECTS.values())][:3]


def test_finds_many_planted_topics():
    corpus = planted(5000, n_topics=100)
    assert agreement(corpus.classes, fitted(corpus.texts)[1].assignments)[1] > 0.97


def test_quality_on_a_real_corpus(corpora):
    corpus = load(corpora, "Tweet")
    assert agreement(corpus.classes, fitted(corpus.docs)[1].assignments)[0] > 0.87
    assert 65 <= fitted(corpus.docs, preset="paper")[1].n_topics <= 85


@CONFIGS
def test_assignments_probabilities_and_predictions_agree(config):
    texts = [*planted(400, n_topics=12).texts, ""]
    nlp, topics = fitted(iter(texts), **config)
    docs, probabilities = list(nlp.pipe(texts)), topics.probabilities(texts)
    assert topics.assignments == [doc._.topic for doc in docs]
    assert probabilities.sum(axis=1) == pytest.approx(1)
    assert probabilities[:-1].argmax(axis=1).tolist() == topics.assignments[:-1]
    assert probabilities[:-1].max(axis=1) == pytest.approx([d._.topic_score for d in docs[:-1]])
    assert probabilities[-1] == pytest.approx([row["size"] / 400 for row in topics.summary()])


@CONFIGS
def test_batches_and_threads_change_nothing(config, monkeypatch):
    texts, found = planted(300, n_topics=60).texts, []
    monkeypatch.setattr(mixture, "CELLS", 500)
    for threads, batch_size in [("1", 1), ("3", 64)]:
        monkeypatch.setenv("OMP_NUM_THREADS", threads)
        nlp, topics = fitted(texts, **config)
        found.append((topics.to_bytes(), results(nlp.pipe(texts, batch_size=batch_size))))
    assert found[0] == found[1]


def test_the_seed_matters_and_the_global_one_is_left_alone():
    texts, before = planted(300, n_topics=60).texts, np.random.get_state()[1].tolist()
    assert fitted(texts, seed=1)[1].assignments != fitted(texts, seed=2)[1].assignments
    assert np.random.get_state()[1].tolist() == before


def test_texts_without_words_get_no_topic(texts):
    empty = ["", "   ", "and of the", *["so", "..."] * 15]
    nlp, topics = fitted(empty + texts)
    assert topics.assignments == [None] * len(empty) + TRUTH
    assert set(results(nlp.pipe(empty))) == {(None, None, None, False)}
    assert len(topics.top_words(0, n=50)) == 6


def test_tiny_corpora():
    assert fitted(["kettle leaks"])[1].assignments == [0]
    assert fitted(["tea", "bus"])[1].n_topics in (1, 2)


@pytest.mark.parametrize("copies", [1, 50])
def test_one_text_with_an_encoder(copies):
    nlp, topics = fitted(["kettle leaks"] * copies, **WITH_ENCODER)
    assert topics.n_topics == 1
    assert nlp("kettle leaks")._.topic_score == 1


@CONFIGS
def test_a_long_text_stays_finite(texts, config):
    long = "battery charger cable " * 2000
    assert fitted([*texts, long], **config)[1].probabilities([long]).sum() == pytest.approx(1)


def test_a_series_acts_as_a_list(texts):
    assert fitted(pandas.Series(texts, index=range(90, 0, -1)))[1].assignments == TRUTH


@pytest.mark.parametrize(
    ("bad", "message"),
    [
        (["it is", "of the", "!!!"], "left no words.*min_df"),
        (pandas.Series(["late parcel", float("nan"), None], [7, 3, 9]), "position 1 is a float"),
        ([], "corpus is empty"),
        ("late parcel", "Pass a list"),
        (pandas.DataFrame({"text": ["late parcel"]}), "one column"),
    ],
)
def test_a_failed_fit_names_the_cause_and_keeps_the_model(topics, bad, message):
    before = topics.to_bytes()
    with pytest.raises((TypeError, ValueError), match=message):
        topics.fit(bad)
    assert (topics.to_bytes(), topics.assignments) == (before, TRUTH)


@pytest.mark.parametrize(
    ("config", "message"),
    [
        ({"preset": "best"}, "no preset 'best'"),
        ({"alpha": 0.0}, "alpha is 0.0"),
        ({"sweeps": 0}, "sweeps is 0"),
        ({"seed": -1}, "seed is -1"),
        ({"n_topics": 9, "max_topics": 3}, "Raise max_topics"),
        ({"n_topics": 1, "seed_words": {"a": ["x"], "b": ["y"]}}, "Raise n_topics"),
        ({"extension": "my topic"}, "extension is"),
    ],
)
def test_bad_settings(config, message):
    with pytest.raises(ValueError, match=message):
        spacy.blank("en").add_pipe("gpm_topics", config=config)


def test_unfitted():
    nlp = spacy.blank("en")
    nlp.add_pipe("gpm_topics")
    with pytest.raises(ValueError, match=r"not fitted.*\.fit\(texts\)"):
        nlp("late parcel")


def test_two_instances_share_a_pipeline(nlp, texts):
    config = {"extension": "broad", "n_topics": 1}
    nlp.add_pipe("gpm_topics", "broad", config=config).fit(texts)
    doc = nlp("piano concert")
    assert (doc._.topic, doc._.broad) == (2, 0)


def test_the_vocabulary_outlives_a_memory_zone(texts):
    nlp = spacy.blank("en")
    with nlp.memory_zone():
        topics = nlp.add_pipe("gpm_topics").fit(texts)
    assert nlp("piano concert")._.topic == 2
    assert "piano" in all_words(topics)
