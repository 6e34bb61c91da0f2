"""The same results after saving, and in other processes."""

import json
import os
import pickle
import signal
import subprocess
import sys

import pytest
import spacy
import srsly
from spacy.tokens import DocBin

from tests.topics.texts import TRUTH, fitted, results

ANNOTATE = """
import json, multiprocessing, pickle, sys
if __name__ == "__main__":
    multiprocessing.set_start_method(sys.argv[1])
    import spacy
    source = sys.argv[2]
    nlp = pickle.load(open(source, "rb")) if source.endswith(".pickle") else spacy.load(source)
    docs = nlp.pipe(json.load(sys.stdin), n_process=2, batch_size=16)
    found = [(d._.topic, d._.topic_score, d._.topic_label, d._.topic_is_new) for d in docs]
    print(json.dumps([found, nlp.get_pipe("gpm_topics").summary()]))
"""
FIT = """
import hashlib, spacy
from scripts.topics.corpora import planted
topics = spacy.blank("en").add_pipe("gpm_topics").fit(planted(300, n_topics=30).texts)
print(hashlib.sha256(topics.to_bytes()).hexdigest())
"""
ENDLESS_FIT = """
import signal, spacy
signal.signal(signal.SIGINT, signal.default_int_handler)  # A background job inherits none.
from scripts.topics.corpora import planted
from spacy_shorttext.topics.chain import Chain
texts, sweep = planted(2000, n_topics=30).texts, Chain.sweep
topics = spacy.blank("en").add_pipe("gpm_topics", config={"preset": "paper", "sweeps": 10**9})
Chain.sweep = lambda *args: (sweep(*args), print(flush=True))
topics.fit(texts)
"""


@pytest.mark.parametrize(("start", "name"), [("fork", "saved"), ("spawn", "saved.pickle")])
def test_a_new_process_with_workers(nlp, topics, texts, tmp_path, start, name):
    topics.rename(1, "Trains")
    nlp.to_disk(tmp_path / "saved")
    (tmp_path / "saved.pickle").write_bytes(pickle.dumps(nlp))
    texts = [*texts, "", "rocket"]
    command = [sys.executable, "-c", ANNOTATE, start, tmp_path / name]
    found, summary = json.loads(subprocess.check_output(command, input=json.dumps(texts).encode()))
    assert list(map(tuple, found)) == results(nlp.pipe(texts))
    assert summary == topics.summary()


def test_the_model_is_the_same_in_any_process():
    runs = ({"PYTHONHASHSEED": n, "OMP_NUM_THREADS": n} for n in "12")
    first, second = (
        subprocess.check_output([sys.executable, "-c", FIT], env=os.environ | run) for run in runs
    )
    assert first == second


def test_ctrl_c_stops_a_fit():
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", ENDLESS_FIT], **pipes) as process:
        process.stdout.readline()
        process.send_signal(signal.SIGINT)
        assert process.communicate()[1].endswith(b"KeyboardInterrupt\n")


def test_saved_settings_govern_after_loading(texts):
    nlp, topics = fitted(texts, preset="paper", stop_words=["apple"])
    other = spacy.blank("en")
    loaded = other.add_pipe("gpm_topics", config={"n_topics": 1}).from_bytes(topics.to_bytes())
    assert loaded.assignments == []
    assert results(other.pipe(texts)) == results(nlp.pipe(texts))
    assert loaded.fit(texts).to_bytes() == topics.to_bytes()


def test_a_sourced_component(nlp, texts, tmp_path):
    other = spacy.blank("en")
    other.add_pipe("gpm_topics", source=nlp)
    other.to_disk(tmp_path)
    assert results(spacy.load(tmp_path).pipe(texts)) == results(nlp.pipe(texts))


def test_an_unfitted_pipeline_is_saved_and_then_fitted(texts, tmp_path):
    nlp = spacy.blank("en")
    nlp.add_pipe("gpm_topics")
    nlp.to_disk(tmp_path)
    assert spacy.load(tmp_path).get_pipe("gpm_topics").fit(texts).assignments == TRUTH


def test_doc_bin(nlp, texts):
    packed = DocBin(docs=nlp.pipe(texts), store_user_data=True).to_bytes()
    assert results(DocBin().from_bytes(packed).get_docs(nlp.vocab)) == results(nlp.pipe(texts))


def test_no_text_is_saved(topics, texts):
    assert not any(text.encode() in topics.to_bytes() for text in texts)


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda data: data[:100], "damaged.*cannot be read"),
        (lambda data: b"", "damaged.*cannot be read"),
        (lambda data: data[:-9] + bytes([data[-9] ^ 1]) + data[-8:], "damaged.*checksum"),
        (lambda data: srsly.msgpack_dumps(srsly.msgpack_loads(data) | {"format": 99}), "Upgrade"),
    ],
)
def test_a_spoilt_model_is_refused(nlp, tmp_path, spoil, message):
    nlp.to_disk(tmp_path)
    file = tmp_path / "gpm_topics" / "model.bin"
    file.write_bytes(spoil(file.read_bytes()))
    with pytest.raises(ValueError, match=message):
        spacy.load(tmp_path)


def test_other_pipelines_do_not_pay_for_the_plugin():
    code = "import spacy, sys; spacy.blank('en'); print(*sys.modules)"
    modules = set(subprocess.check_output([sys.executable, "-c", code], text=True).split())
    assert "spacy_shorttext.topics.component" in modules
    assert not modules & {"numba", "scipy.optimize", "onnxruntime", "openpyxl"}
