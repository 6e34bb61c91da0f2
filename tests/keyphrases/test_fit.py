"""Training, scoring, other languages, and the errors on the way."""

import numpy as np
import pytest
import spacy
from spacy.training import Example
from thinc.api import fix_random_seed

from scripts.keyphrases import corpora as public
from scripts.keyphrases.paper import models
from scripts.pipelines import pipeline_path
from spacy_shorttext.keyphrases import set_keyphrases, training
from tests.keyphrases.texts import NEURAL, PAIRS, POS_RUNS, UNSEEN, blank, phrases, results

EMPTY = [(text, []) for text in ["", "Hurry up!", "?!", "🎉🎉"]]


def examples(nlp, pairs):
    return [
        Example(nlp.make_doc(text), set_keyphrases(nlp.make_doc(text), gold))
        for text, gold in pairs
    ]


@pytest.mark.parametrize(
    "config", [{}, POS_RUNS, {"duration": "gamma"}, {"decoder": "viterbi", "l2": 1.0}]
)
def test_fit_learns_what_the_labels_want(english, config):
    component = english.add_pipe("dmsmcrf_keyphrases", config=config)
    assert component.fit(iter(PAIRS + EMPTY)) is component
    assert phrases(english(UNSEEN)) == ["rubber boots"]
    assert [phrases(english(text)) for text, _ in EMPTY] == [[]] * 4


def test_a_blank_pipeline_with_all_spans():
    nlp, component = blank("xx")
    component.fit(PAIRS, dev=[(UNSEEN, ["rubber boots"])])
    assert phrases(nlp(UNSEEN)) == ["rubber boots"]


def test_german():
    nlp = spacy.load(pipeline_path("de_core_news_sm"), exclude=["ner"])
    component = nlp.add_pipe("dmsmcrf_keyphrases")
    with pytest.raises(ValueError, match=r"only English.*\.fit\("):
        nlp("Der Zug kommt.")
    things = ["frische Äpfel", "große Fenster", "neue Stühle", "rote Rosen", "alte Bücher"]
    frames = ["Der Händler verkauft {} in der Stadt.", "Wir bestellen {} für das Büro."]
    component.fit([(frame.format(thing), [thing]) for thing in things for frame in frames])
    assert phrases(nlp("Wir bestellen grüne Lampen für das Büro.")) == ["grüne Lampen"]


def test_a_language_without_noun_chunks(parser):
    nlp = spacy.blank("xx")

    def tagged(text):
        doc = nlp.make_doc(text)
        return doc.from_array(["POS"], parser(text).to_array(["POS"]))

    pairs = [(tagged(text), gold) for text, gold in PAIRS]
    with pytest.raises(ValueError, match=r"no noun chunks for the language 'xx'.*pos_runs"):
        nlp.add_pipe("dmsmcrf_keyphrases").fit(pairs)
    component = nlp.add_pipe("dmsmcrf_keyphrases", "by_tags", config=POS_RUNS).fit(pairs)
    assert phrases(component(tagged(UNSEEN))) == ["rubber boots"]


@pytest.mark.parametrize(
    ("missing", "message"),
    [("parser", "need a parser.*pos_runs"), ("tagger", "'tagger'"), ("attribute_ruler", "ruler")],
)
@pytest.mark.filterwarnings("ignore:.*W108")
def test_a_missing_component_is_named(english, missing, message):
    english.add_pipe("dmsmcrf_keyphrases")
    with pytest.raises(ValueError, match=message):
        english("Solar panels", disable=[missing])


def test_gold_is_found_counted_and_reported(english, caplog):
    text = "MRI scanners need liquid helium."
    component = english.add_pipe("dmsmcrf_keyphrases", config={"max_length": 2})
    gold = ["mri scanners", "Liquid Helium", "magnets"]
    component.fit([(text, gold), (text, ["need liquid helium"]), (text, ["need"])])
    counts = {"phrases": 5, "found": 4, "mentions": 4, "too_long": 1, "reachable": 2}
    assert component.coverage._asdict() == counts
    assert "Found 4 of 5" in caplog.text


def test_mentions_of_gold():
    doc = spacy.blank("en")("Off-peak tariffs: an off peak\ntariff is a tariff, not a tariffless.")
    group = set_keyphrases(doc, ["off-peak tariff", "tariff", ""]).spans["keyphrases"]
    assert [span.text for span in group] == ["Off-peak tariffs", "off peak\ntariff", "tariff"]


def test_scores():
    nlp, component = blank()
    text = "Solar panels and a solar panel need sand and wire."
    (example,) = examples(nlp, [(text, ["solar panel", "sand", "glass"])])
    example.predicted.spans["keyphrases"] = [example.predicted[:2], example.predicted[9:10]]
    scores = component.score([example, Example(nlp.make_doc("sand"), nlp.make_doc("sand"))])
    wanted = {"spans_keyphrases": (1 / 2, 1 / 3), "keyphrases": (1 / 2, 1 / 2)}
    for stem, (p, r) in (wanted | {"keyphrases_all": (1 / 2, 1 / 3)}).items():
        assert [scores[f"{stem}_{key}"] for key in "prf"] == pytest.approx(
            [p, r, 2 * p * r / (p + r)]
        )


def test_the_neural_scorer_trains_by_update():
    fix_random_seed(0)
    nlp, component = blank(model=NEURAL)
    batch = examples(nlp, PAIRS + EMPTY)
    optimizer = nlp.initialize(lambda: batch)
    optimizer.learn_rate = 0.02
    losses = [nlp.update(batch, sgd=optimizer)[component.name] for _ in range(60)]
    assert 0 <= losses[-1] < losses[0] / 10
    assert phrases(nlp(PAIRS[0][0])) == PAIRS[0][1]
    assert np.isfinite(nlp.update(examples(nlp, EMPTY), sgd=optimizer)[component.name])


def test_two_instances(english):
    english.add_pipe("dmsmcrf_keyphrases", config={"top_n": 1})
    english.add_pipe("dmsmcrf_keyphrases", "terms", config={"extension": "terms", "top_n": 2})
    doc = english(UNSEEN)
    assert (len(doc._.keyphrases), len(doc._.terms), len(doc.spans["terms"])) == (1, 2, 2)


@pytest.mark.parametrize(
    "config",
    [
        *[{"preset": "best"}, {"top_n": 0}, {"decoder": "beam"}, {"threshold": 1.5}],
        *[{"max_length": 0}, {"duration": "poisson"}, {"l2": 0.0}],
    ],
)
def test_a_bad_setting_is_named(config):
    with pytest.raises(ValueError, match=f"{next(iter(config))} is .*Set it to"):
        blank(**config)


@pytest.mark.parametrize(
    ("pairs", "message"),
    [
        ([], "corpus .* is empty"),
        (["Solar panels"], "position 0 is not a pair"),
        ([*PAIRS, ("Solar panels", "solar; panels")], "position 12 .* not a list"),
        ([(float("nan"), [])], "position 0 is a float"),
        ([("Solar panels", ["wind"])], "No gold keyphrase can be learned"),
    ],
)
def test_bad_pairs_change_nothing(pairs, message):
    _, component = blank()
    before = component.fit(PAIRS).to_bytes()
    with pytest.raises((ValueError, TypeError), match=message):
        component.fit(pairs)
    assert component.to_bytes() == before


def test_an_interrupted_fit_changes_nothing(monkeypatch):
    def interrupt(*args):
        raise KeyboardInterrupt

    nlp, component = blank()
    component.fit(PAIRS)
    before = results([nlp(UNSEEN)])
    monkeypatch.setattr(training, "outcomes", interrupt)
    with pytest.raises(KeyboardInterrupt):
        component.fit([(UNSEEN, ["small office"])])
    assert results([nlp(UNSEEN)]) == before


def test_the_paper_preset_is_the_reading_that_the_experiments_chose(parser, corpora):
    texts, golds = zip(*public.read(corpora, "inspec")["train"][:80], strict=True)
    data = list(zip(parser.pipe(texts), golds, strict=True))
    preset, reading = (
        {(text, span) for text, spans in enumerate(run(data, data)) for span in spans}
        for run in (models.component, models.SemiCRF())
    )
    assert len(preset & reading) > 0.7 * len(preset | reading)
