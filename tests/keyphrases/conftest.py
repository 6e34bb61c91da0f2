import pytest
import spacy


@pytest.fixture(scope="session")
def parser(english_path):
    return spacy.load(english_path, exclude=["ner"])


@pytest.fixture
def extract(parser):
    """The starter weights, with some settings, on a text or a Doc."""

    def run(text, **config):
        return spacy.blank("en").add_pipe("dmsmcrf_keyphrases", config=config)(parser(text))

    return run
