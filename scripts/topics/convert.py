"""Write a public topic corpus as a .spacy file with its classes, for `spacy train`."""

from pathlib import Path

import typer
from spacy.tokens import DocBin

from scripts.topics.corpora import load


def main(corpora: Path, name: str, output: Path) -> None:
    corpus = load(corpora, name)
    for doc, label in zip(corpus.docs, corpus.classes, strict=True):
        doc.cats = {label: 1.0}
    output.parent.mkdir(parents=True, exist_ok=True)
    DocBin(docs=corpus.docs).to_disk(output)


if __name__ == "__main__":
    typer.run(main)
