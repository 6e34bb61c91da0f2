import pytest
import spacy

from tests.topics.texts import all_words, fitted, results


@spacy.registry.misc("tests.initials")
def make_initials():
    return lambda doc: [token.text[0] for token in doc]


@pytest.mark.parametrize(
    ("lang", "text", "words"),
    [
        ("en", "The #Budget, the budget: 12 BUDGET!", {"budget"}),
        ("en", "see https://example.org/a or me@example.org, twelve cats 🎉", {"cats"}),
        ("en", "caf\u00e9 cafe\u0301 ﬁsh vitamin c", {"café", "fish", "vitamin", "c"}),
        ("de", "Die Größe der Straße", {"größe", "straße"}),
        ("hi", "भारत क्रिकेट", {"भारत", "क्रिकेट"}),
        ("zh", "猫狗", {"猫", "狗"}),
    ],
)
def test_default_words(lang, text, words):
    assert all_words(fitted([text], lang)[1]) == words


def test_stop_words_and_min_df():
    texts = ["Acme kettle leaks", "acme kettle hums"]
    nlp, topics = fitted(texts, stop_words=["ACME"])
    assert all_words(topics) == {"kettle", "leaks", "hums"}
    assert results([nlp("Acme")]) == [(None, None, None, False)]
    assert all_words(fitted(texts, min_df=2)[1]) == {"acme", "kettle"}


def test_strings_get_the_lemmas_of_the_components_before(english):
    topics = english.add_pipe("gpm_topics", config={"stop_words": ["parcels"]})
    topics.fit(["The cards arrived in parcels.", "My card arrives in a parcel."])
    assert all_words(topics) == {"card", "arrive"}
    with english.select_pipes(disable="lemmatizer"), pytest.warns(UserWarning, match="lemmas"):
        english("My cards")


def test_a_registered_word_rule_is_saved():
    _, topics = fitted(["Tea 4 two"], get_words={"@misc": "tests.initials"})
    assert all_words(topics) == {"T", "4", "t"}
    other = spacy.blank("en")
    other.add_pipe("gpm_topics").from_bytes(topics.to_bytes())
    assert other("44")._.topic == 0


def test_later_changes_to_the_stop_list_leave_a_model_alone(topics, monkeypatch):
    other = spacy.blank("en")
    monkeypatch.setattr(other.Defaults, "stop_words", {"piano"})
    other.vocab["piano"].is_stop = True
    other.add_pipe("gpm_topics").from_bytes(topics.to_bytes())
    assert other("piano")._.topic == 2
