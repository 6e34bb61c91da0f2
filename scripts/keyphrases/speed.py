"""The component's time beside its pipeline's, and how time and memory grow with a text's length."""

import tracemalloc
from collections import deque
from itertools import cycle
from pathlib import Path

import numpy as np
import spacy
import typer
from spacy.tokens import Doc

from scripts.keyphrases.convert import load
from scripts.keyphrases.measures import extractor
from scripts.pipelines import pipeline_path
from scripts.tables import write_tables
from scripts.timing import median_seconds, seconds
from spacy_shorttext.keyphrases.component import KeyphraseExtractor
from spacy_shorttext.keyphrases.words import word_hashes

LENGTHS = [10_000, 100_000]


def share(name: str, component: KeyphraseExtractor, texts: list[str]) -> dict[str, str]:
    """Each run has a freshly loaded pipeline, and no word in the component's cache."""
    times = []
    for _ in range(3):
        nlp, docs = spacy.load(pipeline_path()), list[Doc]()
        word_hashes.cache_clear()
        parsing = seconds(docs.extend, nlp.pipe(texts))
        times.append([parsing, seconds(deque, component.pipe(docs, batch_size=nlp.batch_size), 0)])
    parsing, ours = np.median(times, axis=0)
    figures = {"en_core_web_sm, s": f"{parsing:.2f}", "Keyphrases, s": f"{ours:.2f}"}
    return {"Model": name} | figures | {"Added": f"{ours / parsing:.1%}"}


def growth(component: KeyphraseExtractor, docs: list[Doc], length: int) -> dict[str, str]:
    parts, source = list[Doc](), cycle(docs)
    while sum(map(len, parts)) < length:
        parts.append(next(source))
    doc = Doc.from_docs(parts, exclude=["spans", "user_data"])  # type: ignore[call-arg]
    spent = median_seconds(component, doc)
    tracemalloc.start()
    component(doc)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    per_token = {"µs a token": 1e6 * spent / len(doc), "Peak kB a token": peak / 1000 / len(doc)}
    return {"Tokens": f"{len(doc):,}"} | {key: f"{value:.1f}" for key, value in per_token.items()}


def main(work: Path, results: Path) -> None:
    docs = [doc for doc, _ in load(work, "inspec", "test")]
    trained = extractor().fit(load(work, "inspec", "train"), dev=load(work, "inspec", "dev"))
    models = {"Starter weights": extractor(), "Trained on Inspec": trained}
    texts = [doc.text for doc in docs]
    tables = {
        "Time on Inspec Test": [share(name, model, texts) for name, model in models.items()],
        "One long text": [growth(trained, docs, length) for length in LENGTHS],
    }
    write_tables(results / "keyphrases-speed.md", tables)


if __name__ == "__main__":
    typer.run(main)
