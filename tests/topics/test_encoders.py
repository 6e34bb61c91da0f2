import pickle
import shutil
import sys

import numpy as np
import pytest
import spacy
from huggingface_hub import snapshot_download

from spacy_shorttext.topics.encoders import OnnxEncoder
from tests.topics.texts import WITH_ENCODER, fitted, results

NAME = "Xenova/all-MiniLM-L6-v2"
PETS = ["my dog barks", "a puppy needs walking", "feeding the hound", "this terrier bites"]
MONEY = ["bank loan rates", "mortgage interest", "paying off debt", "credit and borrowing"]


@spacy.registry.misc("tests.broken_encoder")
def make_broken_encoder():
    return lambda texts: np.full((len(texts), 4), np.nan)


@pytest.fixture
def folder(tmp_path):
    files = ["onnx/model_quantized.onnx", "tokenizer.json"]
    return shutil.copytree(snapshot_download(NAME, allow_patterns=files), tmp_path / "encoder")


def test_an_encoder_places_texts_with_no_known_word(texts):
    nlp, _ = fitted(texts, **WITH_ENCODER)
    assert [doc._.topic for doc in nlp.pipe(["pianos violins", "123 !"])] == [2, None]


def test_a_broken_encoder(texts):
    with pytest.raises(ValueError, match="one row of finite numbers"):
        fitted(texts, encoder={"@misc": "tests.broken_encoder"})


def test_a_real_encoder_joins_texts_that_share_no_word(tmp_path):
    nlp, topics = fitted(PETS + MONEY, encoder=NAME, n_topics=2)
    pets, money = topics.assignments[0], 1 - topics.assignments[0]
    assert topics.assignments == [pets] * 4 + [money] * 4
    nlp.to_disk(tmp_path)
    unseen = ["labrador", "overdraft fees " * 500]
    assert [doc._.topic for doc in nlp.pipe(unseen)] == [pets, money]
    for other in (spacy.load(tmp_path), pickle.loads(pickle.dumps(nlp))):
        assert results(other.pipe(unseen, n_process=2, batch_size=1)) == results(nlp.pipe(unseen))


def test_an_embedding_does_not_depend_on_its_batch():
    encoder = OnnxEncoder(NAME)
    assert (encoder(PETS + MONEY)[-1] == encoder(MONEY[-1:])[0]).all()


def test_a_saved_pipeline_names_its_encoder(folder, tmp_path):
    nlp, _ = fitted(PETS + MONEY, encoder=str(folder))
    nlp.to_disk(tmp_path / "saved")
    moved = folder.rename(tmp_path / "moved")
    with pytest.raises(OSError, match=f"need the encoder '{folder}'"):
        spacy.load(tmp_path / "saved")("labrador")
    config = {"components.gpm_topics.encoder": str(moved)}
    assert results(spacy.load(tmp_path / "saved", config=config).pipe(PETS)) == results(
        nlp.pipe(PETS)
    )
    (moved / "onnx/model_quantized.onnx").write_bytes(b"another model")
    with pytest.raises(ValueError, match="checksum differs"):
        spacy.load(tmp_path / "saved", config=config)("labrador")


def test_without_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "onnxruntime", None)
    with pytest.raises(ImportError, match=r"spacy-shorttext\[semantic\]"):
        fitted(PETS, encoder=NAME)
