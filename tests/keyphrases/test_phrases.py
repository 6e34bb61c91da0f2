"""What a reader gets from the starter weights."""

from itertools import pairwise

import numpy as np
import pytest
import spacy
import srsly
from spacy import displacy
from spacy.tokens import Doc

from scripts.keyphrases.convert import SAMPLE
from spacy_shorttext.keyphrases.component import STARTER
from spacy_shorttext.keyphrases.tokens import read_tokens
from spacy_shorttext.keyphrases.words import word_hashes
from tests.keyphrases.texts import ALL_SPANS, PAIRS, POS_RUNS, blank, phrases, results

TEXTS = [row["text"] for row in srsly.read_jsonl(SAMPLE)]
PANELS = (
    "Cheaper solar panels\nSolar panels now cost less than roof tiles. A solar panel lasts "
    "for decades, and the feed-in tariff pays for solar panels within ten years."
)


def test_one_add_pipe(english):
    english.add_pipe("dmsmcrf_keyphrases")
    doc = english(PANELS)
    assert phrases(doc)[0] == "solar panels"
    assert sum("panel" in phrase for phrase in phrases(doc)) == 1
    mentions = [span.text for span in doc.spans["keyphrases"] if "panel" in span.text]
    assert mentions == ["solar panels", "Solar panels", "solar panel", "solar panels"]
    assert "KEYPHRASE" in displacy.render(doc, style="span", options={"spans_key": "keyphrases"})


def test_the_starter_is_small_and_knows_no_word(parser):
    assert STARTER.stat().st_size < 10**6
    component, doc = spacy.blank("en").add_pipe("dmsmcrf_keyphrases"), parser(PANELS)
    # Other letters under the same tags, shapes and stop flags.
    cipher = str.maketrans("aeiouAEIOU", "uoaeiUOAEI")
    words = [token.text if token.is_stop else token.text.translate(cipher) for token in doc]
    other = Doc(doc.vocab, words, [bool(token.whitespace_) for token in doc])
    attrs = ["TAG", "POS", "DEP", "HEAD", "MORPH"]
    other.from_array(attrs, doc.to_array(attrs))
    first, second = results(map(component, [doc, other]))
    assert first[0] == second[0] and first[1] == pytest.approx(second[1])


@pytest.mark.parametrize("config", [{}, POS_RUNS, ALL_SPANS, {"decoder": "viterbi"}])
def test_every_phrase_is_well_formed(english, config):
    english.add_pipe("dmsmcrf_keyphrases", config=config | {"top_n": 50})
    extra = "We bought paint for the fence. Posts arrived later."
    docs = list(english.pipe([*TEXTS, extra]))
    assert sum(len(doc.spans["keyphrases"]) for doc in docs) > 10
    for doc in docs:
        group, scores = doc.spans["keyphrases"], [score for _, score in doc._.keyphrases]
        assert all(first.end <= second.start for first, second in pairwise(group))
        assert scores == sorted(scores, reverse=True) and all(0 < s < 1 for s in scores)
        assert set(group.attrs["scores"]) == set(scores)
        assert len({phrase.lower() for phrase in phrases(doc)}) == len(scores)
        for span in group:
            assert span[0].pos_ != "DET" and [token.pos_ for token in span] != ["PRON"]
            assert span[0].sent == span[-1].sent and "\n" not in span.text
            assert span.text == span.text.strip("- ")


@pytest.mark.parametrize("text", ["", "Hurry up!", "?!", "🎉🎉", " \n ", "It is them."])
def test_nothing_to_find(extract, text):
    doc = extract(text)
    assert (list(doc.spans["keyphrases"]), doc._.keyphrases) == ([], [])


@pytest.mark.parametrize(
    ("text", "best"),
    [
        ("my debit card still has not arrived", "debit card"),
        ("Central bank holds firm", "Central bank"),
        ("the printer is broken again", "printer"),
        ("love the battery life https://example.com/a?b=1 @sam", "battery life"),
    ],
)
def test_a_short_text_gets_a_phrase(extract, text, best):
    assert phrases(extract(text))[0] == best


def test_top_n_and_threshold(extract):
    assert phrases(extract("Solar panels", top_n=5)) == ["Solar panels"]
    everything, two = extract(PANELS, threshold=0.0)._.keyphrases, extract(PANELS, top_n=2)
    assert two._.keyphrases == everything[:2]
    assert set(two.spans["keyphrases"].attrs["scores"]) == {score for _, score in everything[:2]}
    assert extract(PANELS, threshold=everything[2][1])._.keyphrases == everything[:3]


@pytest.mark.parametrize("hyphen", ["-", "\u2010", "\u2011"])
def test_hyphens_stay_inside(extract, hyphen):
    text = "Low-carbon steel needs off-peak power.".replace("-", hyphen)
    found = {phrase.replace(hyphen, "-") for phrase in phrases(extract(text, top_n=9))}
    assert found == {"Low-carbon steel", "off-peak power"}


@pytest.mark.parametrize("wrap", ["\n", "\r\n", "\n    "])
def test_a_line_wrap_does_not_break_a_phrase(extract, wrap):
    assert "liquid helium" in phrases(extract(f"The scanners need liquid{wrap}helium every week."))


@pytest.mark.parametrize(
    ("text", "title"),
    [
        ("Solar panels\nPrices fall.", "Solar panels"),
        ("\nSolar panels\r\n\r\n3 million sold.", "Solar panels"),
        ("Solar\npanels are cheap.", ""),
        ("Solar panels\n", ""),
        ("word " * 31 + "\nPrices fall.", ""),
    ],
)
def test_the_title_rule(text, title):
    doc = spacy.blank("en")(text)
    tokens = read_tokens([doc])
    assert " ".join(doc[i].text for i in tokens.doc_index[tokens.in_title]) == title


def test_a_title_that_the_user_set(parser, extract):
    doc = parser.make_doc("Solar panel prices fall\nAgain")
    doc.spans["title"] = []
    assert not read_tokens([doc]).in_title.any()
    doc.spans["title"] = [doc[:2]]
    assert all(s.end <= 2 or s.start >= 2 for s in extract(doc, top_n=9).spans["keyphrases"])


def test_variants_of_a_word():
    def same(first, second):
        return word_hashes(first, "en")[1] == word_hashes(second, "en")[1]

    pairs = "Box/boxes city/cities cache/caches index/indices analysis/analyses class/classes"
    assert all(same(*pair.split("/")) for pair in pairs.split())
    assert not same("university", "universe") and not same("a", "as")


def test_a_result_does_not_depend_on_its_batch(parser):
    _, fitted = blank()
    docs = list(parser.pipe([*TEXTS[:12], "", PANELS]))
    for component in (spacy.blank("en").add_pipe("dmsmcrf_keyphrases"), fitted.fit(PAIRS)):
        assert results(list(component.pipe(docs))) == results(map(component, docs))


def test_a_chunker_that_overlaps_and_repeats(english):
    def chunks(doc):
        return [(0, 3, 0), (0, 3, 0), (1, 4, 0), (2, 3, 0)]

    english.vocab.get_noun_chunks = chunks
    english.add_pipe("dmsmcrf_keyphrases", config={"top_n": 9})
    doc = english("Solar panel cleaning robots work.")
    assert phrases(doc) and not doc.spans["keyphrases"].has_overlap


def test_very_long_texts(parser):
    component = spacy.blank("en").add_pipe("dmsmcrf_keyphrases")
    repeated = Doc.from_docs([parser("Scanners need liquid helium.")] * 20_000)
    assert "liquid helium" in phrases(component(repeated))
    n = 2000
    nouns = {"tags": ["NN"] * n, "pos": ["NOUN"] * n, "heads": [n - 1] * n}
    chunk = Doc(parser.vocab, ["steel"] * n, deps=["compound"] * (n - 1) + ["ROOT"], **nouns)
    assert len(component.settings.segments([chunk]).starts) <= 8 * n
    scores = component(chunk).spans["keyphrases"].attrs["scores"]
    assert scores and np.isfinite(scores).all()
