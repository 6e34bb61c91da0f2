"""Print a trained pipeline's keyphrases for a few texts, beside the gold ones."""

from itertools import islice
from pathlib import Path

import spacy
import typer
from spacy.tokens import DocBin


def main(model: Path, texts: Path, n: int = 4) -> None:
    nlp = spacy.load(model)
    for gold in islice(DocBin().from_disk(texts).get_docs(nlp.vocab), n):
        found = [f"{phrase} ({score:.2f})" for phrase, score in nlp(gold.text)._.keyphrases]
        print(gold.text)
        print("  found:", "; ".join(found))
        print("  gold: ", "; ".join(gold.spans["keyphrases"].attrs["phrases"]), end="\n\n")


if __name__ == "__main__":
    typer.run(main)
