import os
from pathlib import Path

import pytest
import spacy

from scripts.pipelines import pipeline_path


@pytest.fixture(scope="session")
def english_path():
    return pipeline_path("en_core_web_sm")


@pytest.fixture
def english(english_path):
    return spacy.load(english_path, exclude=["ner"])


@pytest.fixture(scope="session")
def corpora():
    if "SHORTTEXT_CORPORA" not in os.environ:
        pytest.skip("set SHORTTEXT_CORPORA to the folder of the public corpora")
    return Path(os.environ["SHORTTEXT_CORPORA"]).resolve()
