"""The starter weights beside extractors that need no labels: F1 at 10 phrases."""

import time
from pathlib import Path
from typing import Any

import typer
from spacy.matcher import Matcher
from spacy.tokens import Doc

from scripts.isolated import run_peer
from scripts.keyphrases.convert import load, parsed_path
from scripts.keyphrases.corpora import SPLITS, TITLES
from scripts.keyphrases.measures import Scorer, extract, extractor
from scripts.tables import write_tables

# The starter weights have seen none of these texts.
UNSEEN = {"inspec": ["test"], "semeval2017": SPLITS, "www": ["test"]}
NOUN_PHRASE: list[dict[str, Any]] = [
    {"POS": "ADJ", "OP": "*"},
    {"POS": {"IN": ["NOUN", "PROPN"]}, "OP": "+"},
]


def noun_phrases(doc: Doc) -> list[str]:
    """KeyBERT's candidates: the longest runs of adjectives and then nouns."""
    matcher = Matcher(doc.vocab)
    matcher.add("phrase", [NOUN_PHRASE], greedy="LONGEST")
    return [span.text.lower() for span in matcher(doc, as_spans=True)]


def main(work: Path, output: Path, keybert: bool = False) -> None:
    data = {name: load(work, name, *splits) for name, splits in UNSEEN.items()}
    paths = {
        name: [str(parsed_path(work, name, split)) for split in splits]
        for name, splits in UNSEEN.items()
    }
    systems = run_peer("keyphrases_rankers.py", paths, threads=1)
    if keybert:
        texts = {name: [(doc.text, noun_phrases(doc)) for doc, _ in data[name]] for name in data}
        systems |= run_peer("keyphrases_keybert.py", texts, threads=1)

    starter = extractor(top_n=30)
    extract(starter, data["inspec"][:1])  # Compiles the kernels.
    ours = systems["Starter weights"] = {}
    for name in data:
        start = time.perf_counter()
        phrases = extract(starter, data[name])
        ours[name] = {"phrases": phrases, "seconds": time.perf_counter() - start}

    scorers, rows = {name: Scorer(data[name]) for name in data}, []
    for system, result in systems.items():
        row = {"System": system}
        for name, scorer in scorers.items():
            scores = scorer.row(result[name]["phrases"], top=10)
            row[TITLES[name]] = f"{scores['F1']} ({scores['F1, all gold']})"
        seconds = sum(part["seconds"] for part in result.values())
        rows.append(row | {"Texts/s": f"{sum(map(len, data.values())) / seconds:.0f}"})
    write_tables(output, {"F1 at 10 phrases: present gold (all gold)": rows})


if __name__ == "__main__":
    typer.run(main)
