"""Steering the topics: their number, seeds, names, merging and adding texts."""

import pytest
import spacy

from scripts.topics.corpora import planted
from tests.topics.texts import TRUTH, WITH_ENCODER, all_words, fitted, results, texts_on


@pytest.mark.parametrize("config", [{}, {"preset": "paper"}, WITH_ENCODER])
@pytest.mark.parametrize("n_topics", [1, 4, 25])
def test_n_topics(config, n_topics):
    _, topics = fitted(planted(600, n_topics=10).texts, n_topics=n_topics, **config)
    assert set(topics.assignments) == set(topics.topic_ids) == set(range(n_topics))


def test_n_topics_that_the_texts_cannot_fill():
    with pytest.warns(UserWarning, match="fill only 2"):
        assert fitted(["tea cup", "bus stop"] * 5, n_topics=5)[1].n_topics == 2


def test_merge_moves_no_other_text(nlp, topics, texts):
    topics.rename(2, "Music")
    before = topics.probabilities(texts)
    topics.merge([2, 0])
    assert topics.topic_ids == [0, 1]
    assert topics.assignments == [t % 2 for t in TRUTH] == [d._.topic for d in nlp.pipe(texts)]
    assert topics.probabilities(texts)[:, 0] == pytest.approx(before[:, 0] + before[:, 2])
    assert [topics.summary()[0][key] for key in ("size", "label")] == [60, "Music"]


def test_bad_ids_and_labels_change_nothing(topics):
    topics.rename(0, "Fruit")
    before = topics.to_bytes()
    for call, message in [
        (lambda: topics.merge([0, 7]), "no topic 7"),
        (lambda: topics.merge(1), "list of topic ids"),
        (lambda: topics.rename(7, "Space"), "no topic 7"),
        (lambda: topics.rename(1, " "), "not empty"),
        (lambda: topics.rename(1, "Fruit"), "already named"),
        (lambda: topics.top_words(None), "no topic None"),
        (lambda: topics.top_words(0, n=-1), "n is -1"),
    ]:
        with pytest.raises(ValueError, match=message):
            call()
    assert topics.to_bytes() == before


@pytest.mark.parametrize("config", [{}, {"n_topics": 3}, WITH_ENCODER])
def test_partial_fit_after_a_merge_and_reloading(texts, tmp_path, config):
    nlp, topics = fitted(texts, **config)
    topics.merge([1, 2])
    topics.rename(0, "Fruit")
    nlp.to_disk(tmp_path)
    later, reloaded = [*texts_on(seed=1, fruit=10, space=25), ""], spacy.load(tmp_path)
    for pipeline in (nlp, reloaded):
        topics = pipeline.get_pipe("gpm_topics").partial_fit(later)
        assert topics.assignments == [0] * 10 + [3] * 25 + [None]
        assert [doc._.topic for doc in pipeline.pipe(texts)] == [min(t, 1) for t in TRUTH]
        assert [row["size"] for row in topics.summary()] == [50, 50, 25]
        assert pipeline("apple")._.topic_label == "Fruit"
    assert results(nlp.pipe(later)) == results(reloaded.pipe(later))


def test_a_rare_word_enters_once_it_has_occurred_often_enough(texts):
    _, topics = fitted([*texts, "apple quince"], min_df=2)
    assert "quince" not in all_words(topics)
    assert "quince" in all_words(topics.partial_fit(["pear quince"]))


def test_seed_words_ask_for_a_topic(texts):
    asked = ["refund for my rail ticket", "Chargeback on a ticket", "refund the delay"] * 3
    nlp, _ = fitted(texts + asked, seed_words={"Refunds": ["Refund", "chargeback"]})
    assert {doc._.topic_label for doc in nlp.pipe(asked)} == {"Refunds"}
    assert "Refunds" not in {doc._.topic_label for doc in nlp.pipe(texts)}


def test_seed_words_that_no_text_has(texts):
    with pytest.warns(UserWarning, match="no topic 'Refunds'"):
        assert fitted(texts, seed_words={"Refunds": ["refund"]})[1].assignments == TRUTH


def test_off_subject_texts_are_new(nlp, texts):
    assert not any(doc._.topic_is_new for doc in nlp.pipe(texts))
    assert results([nlp("rocket orbit")]) == [(None, None, None, True)]
    doc = nlp("a rocket in orbit round a planet, with a comet and a drum")
    assert (doc._.topic, doc._.topic_is_new) == (2, True)


def test_a_word_of_every_topic_ranks_last(texts):
    _, topics = fitted([f"{text} help" for text in texts])
    assert topics.assignments == TRUTH
    assert [topics.top_words(topic)[-1][0] for topic in topics.topic_ids] == ["help"] * 3


def test_typical_texts(topics):
    texts = ["apple pear", "drum rocket orbit", "", "piano violin concert", "piano concert rail"]
    assert topics.typical(texts, 2) == [3, 4, 1]
    assert topics.typical(iter(texts), 2, n=1) == [3]
