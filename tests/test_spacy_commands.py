"""The shipped configs and the project, under spaCy's own commands and with no --code."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import spacy
from spacy.tokens import DocBin

from spacy_shorttext.keyphrases import set_keyphrases
from tests.keyphrases.texts import PAIRS, UNSEEN, phrases

ROOT = Path(__file__).parent.parent
CONFIGS = ROOT / "configs"
PRINT_RESULTS = """
import json, spacy, sys
doc = spacy.load("en_both")(sys.argv[1])
print(json.dumps([doc._.topic, doc._.topic_score, dict(doc._.keyphrases)]))
"""


def run(*args, **options):
    result = subprocess.run([sys.executable, *map(str, args)], capture_output=True, **options)
    assert result.returncode == 0, (result.stdout + result.stderr).decode()
    return result.stdout.decode()


@pytest.fixture(scope="module")
def paths(tmp_path_factory, english_path):
    nlp, file = spacy.blank("en"), tmp_path_factory.mktemp("corpus") / "train.spacy"
    docs = [set_keyphrases(nlp(text), gold) for text, gold in PAIRS]
    for doc in docs:
        doc.cats = {"buy": float("ordered" in doc.text), "sell": float("sells" in doc.text)}
    DocBin(docs=docs).to_disk(file)
    return ["--paths.train", file, "--paths.dev", file, "--paths.base", english_path]


def test_both_train_together_and_are_packaged(paths, tmp_path, english):
    run("-m", "spacy", "train", CONFIGS / "both.cfg", *paths, "--output", tmp_path)
    nlp = spacy.load(tmp_path / "model-best")
    doc = nlp(UNSEEN)
    assert phrases(doc) == ["rubber boots"] and doc._.topic == nlp(PAIRS[0][0])._.topic
    assert [nlp.meta["performance"][key] for key in ("keyphrases_f", "topic_nmi")] == [1, 1]
    assert doc.tensor.tolist() == english(UNSEEN).tensor.tolist()

    package = ["package", tmp_path / "model-best", tmp_path, "--name", "both", "--version", "1.0"]
    run("-m", "spacy", *package, "--build", "none")
    source, site = tmp_path / "en_both-1.0", tmp_path / "site"
    assert "spacy-shorttext" in (source / "meta.json").read_text().replace("_", "-")
    run("-m", "pip", "install", "--no-deps", "--no-build-isolation", "--target", site, source)
    found = run("-c", PRINT_RESULTS, UNSEEN, env=os.environ | {"PYTHONPATH": str(site)})
    assert json.loads(found) == [doc._.topic, doc._.topic_score, dict(doc._.keyphrases)]


def test_the_neural_scorer_trains_through_a_listener(paths, tmp_path):
    steps = ["--training.max_steps", 30, "--training.eval_frequency", 30]
    run("-m", "spacy", "train", CONFIGS / "keyphrases_tok2vec.cfg", *paths, *steps, "-o", tmp_path)
    assert phrases(spacy.load(tmp_path / "model-last")(PAIRS[0][0])) == PAIRS[0][1]


def test_assemble_leaves_the_starter_weights_and_unfitted_topics(paths, tmp_path):
    run("-m", "spacy", "assemble", CONFIGS / "both.cfg", tmp_path, *paths)
    nlp = spacy.load(tmp_path)
    with pytest.raises(ValueError, match="not fitted"):
        nlp(UNSEEN)
    assert "rubber boots" in phrases(nlp(UNSEEN, disable=["gpm_topics"]))


def test_the_project(tmp_path, english_path):
    for folder in ("configs", "scripts"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    shutil.copytree(english_path, tmp_path / "assets" / english_path.name)
    shutil.copy(ROOT / "project.yml", tmp_path)
    assert "model-labelled" in run("-m", "spacy", "project", "run", "all", cwd=tmp_path)
    for name, key in [("topics", "topic_nmi"), ("keyphrases", "keyphrases_f")]:
        scores = json.loads((tmp_path / "training" / f"{name}-sample" / "scores.json").read_text())
        assert scores[key] > 0.5
    flags = ["--vars.flags", '"--n-topics 2"']
    run("-m", "spacy", "project", "run", "analyze", ".", *flags, cwd=tmp_path)
    assert len((tmp_path / "results" / "analysis" / "topics.csv").read_bytes().splitlines()) == 3
