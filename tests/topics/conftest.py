import zlib

import numpy as np
import pytest
import spacy

from tests.topics.texts import SUBJECTS, texts_on


@spacy.registry.misc("tests.subject_encoder")
def make_subject_encoder():
    return subject_encoder


def subject_encoder(texts):
    """Knows which subject each word belongs to, in any letter case and with any ending."""
    vectors = []
    for text in texts:
        noise = np.random.default_rng(zlib.crc32(text.encode())).normal(0, 0.05, 16)
        found = [sum(word in text.lower() for word in words) for words in SUBJECTS.values()]
        vectors.append(noise + np.pad(found, (0, 16 - len(found))))
    return vectors


@pytest.fixture
def texts():
    """Three subjects of 40, 30 and 20 texts, in that order."""
    return texts_on(fruit=40, train=30, music=20)


@pytest.fixture
def nlp(texts):
    nlp = spacy.blank("en")
    nlp.add_pipe("gpm_topics").fit(texts)
    return nlp


@pytest.fixture
def topics(nlp):
    return nlp.get_pipe("gpm_topics")
