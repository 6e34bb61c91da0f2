"""Print a trained pipeline's largest topics, each with its most typical text."""

from pathlib import Path
from typing import Any

import spacy
import typer
from spacy.tokens import DocBin


def main(model: Path, texts: Path, n: int = 10) -> None:
    nlp = spacy.load(model)
    topics: Any = nlp.get_pipe("gpm_topics")
    docs = list(DocBin().from_disk(texts).get_docs(nlp.vocab))
    for row in topics.summary()[:n]:
        print(f"{row['size']:>6} texts: {row['label']}")
        for position in topics.typical(docs, row["topic"], n=1):
            print(f"{'':>14}{docs[position].text}")


if __name__ == "__main__":
    typer.run(main)
