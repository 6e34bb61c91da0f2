"""Topic quality, time and memory beside the peers: python -m scripts.topics.benchmark PART ...

Each part keeps its rows in a file of its own, and rewrites the one table from all there are.
"""

import argparse
import json
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
import spacy

from scripts.isolated import run_peer
from scripts.tables import write_tables
from scripts.topics.corpora import NAMES, STTM, Corpus, load
from scripts.topics.ours import run_ours
from spacy_shorttext.topics.encoders import OnnxEncoder
from spacy_shorttext.topics.scoring import agreement, npmi

ENCODER = "Xenova/all-MiniLM-L6-v2"
SEEDS = [0, 1, 2]
FORMATS = {"Topics": ".0f", "NMI": ".3f", "Accuracy": ".3f", "NPMI": ".3f"}
COSTS = {"Seconds": ".1f", "Peak MB": ".0f"}
Row = dict[str, Any]


def megabytes(peak: int) -> float:
    return peak / (2**20 if sys.platform == "darwin" else 2**10)


def row(corpus: Corpus, system: str, fits: list[list[int | None]], timed: Row | None) -> Row:
    """Mean quality over some fits, and the cost of the `timed` one."""
    scores = [
        [
            len(set(topics) - {None}),
            *agreement(corpus.classes, topics),
            npmi(corpus.counts, corpus.frequent_words(topics)).mean(),
        ]
        for topics in fits
    ]
    result = {"Corpus": corpus.name, "System": system}
    result |= dict(zip(FORMATS, np.mean(scores, axis=0).tolist(), strict=True))
    return result | (
        {"Seconds": timed["seconds"], "Peak MB": megabytes(timed["peak"])} if timed else {}
    )


def fits(corpus: Corpus, config: Row, seeds: list[int]) -> list[list[int | None]]:
    pipes: list[Any] = [
        spacy.blank("en").add_pipe("gpm_topics", config=config | {"seed": seed}) for seed in seeds
    ]
    return [pipe.fit(corpus.docs).assignments for pipe in pipes]


def ours(corpus: Corpus, system: str, config: Row, untimed: Row) -> Iterator[Row]:
    """The first seed is timed; the others may take a shortcut that gives the same topics."""
    timed = run_ours(corpus.texts, config | {"seed": SEEDS[0]})
    yield row(corpus, system, [timed["topics"], *fits(corpus, untimed, SEEDS[1:])], timed)
    if "preset" not in config:
        told = fits(corpus, untimed | {"n_topics": corpus.n_classes}, SEEDS)
        yield row(corpus, f"{system}, told the number", told, None)


def words(corpus: Corpus) -> Iterator[Row]:
    yield from ours(corpus, "Ours", {}, {})
    yield from ours(corpus, "Ours, `paper`", {"preset": "paper"}, {"preset": "paper"})


def encoder(corpus: Corpus) -> Iterator[Row]:
    embedded = dict(zip(corpus.texts, OnnxEncoder(ENCODER)(corpus.texts), strict=True))
    name = f"benchmark.{corpus.name}"
    spacy.registry.misc(name, func=lambda: lambda texts: [embedded[text] for text in texts])
    yield from ours(corpus, "Ours with encoder", {"encoder": ENCODER}, {"encoder": {"@misc": name}})


def tweetopic(corpus: Corpus) -> Iterator[Row]:
    (result,) = run_peer("tweetopic_dmm.py", {"words": corpus.words, "seeds": [0]})
    yield row(corpus, "tweetopic", [result["topics"]], result)


def bertopic(corpus: Corpus) -> Iterator[Row]:
    results = run_peer("minilm_topics.py", {"texts": corpus.texts, "n_topics": corpus.n_classes})
    for key, system in [("bertopic", "BERTopic"), ("kmeans", "MiniLM + k-means, told the number")]:
        yield row(corpus, system, [results[key]["topics"]], results[key])


def heavy(corpus: Corpus) -> Iterator[Row]:
    """One after the other, so that the times compare."""
    yield from encoder(corpus)
    yield from bertopic(corpus)


PARTS: dict[str, Callable[[Corpus], Iterator[Row]]] = {
    "words": words,
    "tweetopic": tweetopic,
    "embeddings": heavy,
}


def write_table(results: Path) -> None:
    files = [results / f"topics-{part}.json" for part in PARTS]
    rows = [row for file in files if file.exists() for row in json.loads(file.read_text())]
    rows.sort(key=lambda row: NAMES.index(row["Corpus"]))
    for system in dict.fromkeys(row["System"] for row in rows):
        own = [row for row in rows if row["System"] == system and row["Corpus"] in STTM]
        means = {key: np.mean([row[key] for row in own]) for key in ("NMI", "Accuracy", "NPMI")}
        rows.append({"Corpus": "Mean of the first four", "System": system} | means)
    formats = FORMATS | COSTS
    shown = [{key: format(row[key], formats.get(key, "")) for key in row} for row in rows]
    write_tables(results / "topics.md", {"Topics": shown})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=PARTS)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("results", type=Path)
    args = parser.parse_args()
    rows = [row for name in NAMES for row in PARTS[args.part](load(args.corpora, name))]
    args.results.mkdir(parents=True, exist_ok=True)
    (args.results / f"topics-{args.part}.json").write_text(json.dumps(rows))
    write_table(args.results)


if __name__ == "__main__":
    main()
