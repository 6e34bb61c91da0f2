"""Print a trained pipeline's keyphrases for a few texts, beside the gold ones, and its scores."""

import json
from itertools import islice
from pathlib import Path

import spacy
import typer
from spacy.tokens import DocBin

SCORES = {
    "keyphrases": "Phrases, against the gold that is present",
    "keyphrases_all": "Phrases, against all gold",
    "spans_keyphrases": "Exact spans",
}


def main(run: Path, texts: Path, n: int = 4) -> None:
    """`run` holds model-best from `spacy train`, and scores.json from `spacy evaluate`."""
    nlp = spacy.load(run / "model-best")
    for gold in islice(DocBin().from_disk(texts).get_docs(nlp.vocab), n):
        found = [f"{phrase} ({score:.2f})" for phrase, score in nlp(gold.text)._.keyphrases]
        print(gold.text)
        print("  found:", "; ".join(found))
        print("  gold: ", "; ".join(gold.spans["keyphrases"].attrs["phrases"]), end="\n\n")
    scores = json.loads((run / "scores.json").read_text())
    for key, title in SCORES.items():
        p, r, f = (100 * scores[f"{key}_{measure}"] for measure in "prf")
        print(f"{title}: P {p:.1f}, R {r:.1f}, F1 {f:.1f}")


if __name__ == "__main__":
    typer.run(main)
