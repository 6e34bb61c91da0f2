"""Save a pipeline of the current formats: python -m tests.saved.make tests/saved/NAME

The archive also has parsed Docs and their results, so that a change of parser does not show.
"""

import shutil
import sys
import tempfile
from pathlib import Path

import spacy
import srsly
from spacy.tokens import DocBin

from scripts.pipelines import pipeline_path
from tests.keyphrases.texts import NEURAL, PAIRS, UNSEEN

TOPICS = {"topic": {"n_topics": 4}, "paper_topic": {"preset": "paper"}}
KEYPHRASES = {
    "keyphrases": {},
    "paper_phrases": {"preset": "paper"},
    "neural_phrases": {"model": NEURAL},
}


def results(folder):
    """For each component, each Doc's pairs of a result and its score."""
    nlp = spacy.load(folder / "pipeline")
    docs = list(nlp.pipe(DocBin().from_disk(folder / "docs.spacy").get_docs(nlp.vocab)))
    found = {name: [doc._.get(name) for doc in docs] for name in KEYPHRASES}
    for name in TOPICS:
        found[name] = [
            [([doc._.get(name), doc._.get(f"{name}_label")], doc._.get(f"{name}_score"))]
            for doc in docs
        ]
    return found


def main(archive):
    parser, nlp = spacy.load(pipeline_path(), exclude=["ner"]), spacy.blank("en")
    pairs = [(parser(text), phrases) for text, phrases in PAIRS]
    docs = [doc for doc, _ in pairs]
    for name, config in TOPICS.items():
        nlp.add_pipe("gpm_topics", name, config=config | {"extension": name}).fit(docs)
    nlp.get_pipe("topic").merge([2, 3])
    nlp.get_pipe("topic").rename(0, "a name")
    for name, config in KEYPHRASES.items():
        config = config | {"extension": name, "top_n": 3}
        nlp.add_pipe("dmsmcrf_keyphrases", name, config=config).fit(pairs, dev=pairs)
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        nlp.to_disk(folder / "pipeline")
        DocBin(docs=[*docs, parser(UNSEEN)]).to_disk(folder / "docs.spacy")
        srsly.write_json(folder / "results.json", results(folder))
        shutil.make_archive(archive, "zip", folder)


if __name__ == "__main__":
    main(sys.argv[1])
