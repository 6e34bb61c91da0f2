"""The same results after saving, and in other processes."""

import json
import pickle
import subprocess
import sys

import pytest
import spacy
import srsly
from spacy.tokens import DocBin

from tests.keyphrases.texts import ALL_SPANS, NEURAL, PAIRS, UNSEEN, blank, results

TEXTS = [UNSEEN, "", *(text for text, _ in PAIRS)]
ANNOTATE = """
import json, multiprocessing, pickle, sys
if __name__ == "__main__":
    multiprocessing.set_start_method(sys.argv[1])
    import spacy
    from tests.keyphrases.texts import results
    source = sys.argv[2]
    nlp = pickle.load(open(source, "rb")) if source.endswith(".pickle") else spacy.load(source)
    print(json.dumps(results(nlp.pipe(json.load(sys.stdin), n_process=2, batch_size=4))))
"""


@pytest.fixture(scope="module")
def nlp():
    nlp, component = blank()
    component.fit(PAIRS)
    return nlp


@pytest.mark.parametrize(("start", "name"), [("fork", "saved"), ("spawn", "saved.pickle")])
def test_a_new_process_with_workers(nlp, tmp_path, start, name):
    nlp.to_disk(tmp_path / "saved")
    (tmp_path / "saved.pickle").write_bytes(pickle.dumps(nlp))
    command = [sys.executable, "-c", ANNOTATE, start, tmp_path / name]
    found = subprocess.check_output(command, input=json.dumps(TEXTS).encode())
    assert json.loads(found) == results(nlp.pipe(TEXTS))


@pytest.mark.parametrize("config", [{}, {"preset": "paper"}, {"model": NEURAL}, None])
def test_to_disk(english, tmp_path, config):
    component = english.add_pipe("dmsmcrf_keyphrases", config=(config or {}) | {"top_n": 3})
    if config is not None:
        component.fit(PAIRS, dev=PAIRS)
    english.to_disk(tmp_path)
    assert english(UNSEEN)._.keyphrases
    assert results(spacy.load(tmp_path).pipe(TEXTS)) == results(english.pipe(TEXTS))


def test_saved_settings_govern_after_loading(nlp):
    other = spacy.blank("en")
    loaded = other.add_pipe("dmsmcrf_keyphrases", config={"max_length": 1})
    saved = nlp.get_pipe("dmsmcrf_keyphrases").to_bytes()
    loaded.from_bytes(saved)
    assert results(other.pipe(TEXTS)) == results(nlp.pipe(TEXTS))
    assert loaded.fit(PAIRS).to_bytes() == saved


def test_docs_keep_their_phrases(nlp):
    docs = list(nlp.pipe(TEXTS))
    packed = DocBin(docs=docs, store_user_data=True).to_bytes()
    assert results(DocBin().from_bytes(packed).get_docs(nlp.vocab)) == results(docs)
    assert results(pickle.loads(pickle.dumps(docs[:3]))) == results(docs[:3])


def test_a_model_that_cannot_be_loaded(nlp):
    saved = nlp.get_pipe("dmsmcrf_keyphrases").to_bytes()
    newer = srsly.msgpack_dumps(srsly.msgpack_loads(saved) | {"format": 99})
    for factory, config, data, message in [
        ("dmsmcrf_keyphrases", {}, saved[:-50], "damaged"),
        ("dmsmcrf_keyphrases", {}, newer, "version 99.*Upgrade"),
        ("dmsmcrf_keyphrases", ALL_SPANS | {"model": NEURAL}, saved, "another .*`model`"),
        ("gpm_topics", {}, saved, "belongs to dmsmcrf_keyphrases"),
    ]:
        with pytest.raises(ValueError, match=message):
            spacy.blank("en").add_pipe(factory, config=config).from_bytes(data)
