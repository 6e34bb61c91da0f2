"""Speed and scale of the topics, as ratios in one run: python -m scripts.topics.speed PART ..."""

import argparse
from collections import deque
from pathlib import Path
from typing import Any

import numpy as np
import spacy

from scripts.isolated import run_peer
from scripts.tables import write_tables
from scripts.timing import REPEATS, median_seconds, seconds
from scripts.topics.benchmark import ENCODER, Row, megabytes
from scripts.topics.corpora import Corpus, load, planted
from scripts.topics.ours import run_ours
from spacy_shorttext.topics.arrays import Rows
from spacy_shorttext.topics.fitting import fit_mixture
from spacy_shorttext.topics.scoring import agreement
from spacy_shorttext.topics.settings import Settings


def ratio(name: str, ours: float, other: float) -> Row:
    figures = {"Ours, s": ours, "Other, s": other, "Other / ours": other / ours}
    return {"Comparison": name} | {key: f"{value:.2f}" for key, value in figures.items()}


def sampler(corpus: Corpus) -> list[Row]:
    """From a count matrix to fitted clusters, at 400 topics and 15 sweeps, on one thread."""
    request = {"words": corpus.words, "seeds": [0]}
    peer = run_peer("tweetopic_dmm.py", request, threads=1)[0]["seconds"]
    counts = corpus.counts[np.diff(corpus.counts.indptr) > 0]
    free, rows = np.full(counts.shape[0], -1), []
    for preset in ("paper", "default"):
        settings = Settings.resolve(preset, max_topics=400, sweeps=15)
        texts = Rows.of_texts(counts, np.empty((len(free), 0)), settings.is_paper)
        ours = median_seconds(fit_mixture, texts, settings, free)
        rows.append(ratio(f"Sampler, `{preset}`, against tweetopic", ours, peer))
    return rows


def prediction(corpus: Corpus) -> list[Row]:
    """A loaded pipeline on the half of the texts that it was not fitted on, and on them again."""
    nlp: Any = spacy.blank("en")
    nlp.add_pipe("gpm_topics").fit(corpus.texts[::2])
    saved, texts, times = nlp.get_pipe("gpm_topics").to_bytes(), corpus.texts[1::2], []
    for _ in range(REPEATS):
        alone, nlp = spacy.blank("en"), spacy.blank("en")
        topics = nlp.add_pipe("gpm_topics").from_bytes(saved)
        docs = list(nlp.tokenizer.pipe(texts))
        streams = [alone.pipe(texts), topics.pipe(docs), alone.pipe(texts), topics.pipe(docs)]
        times.append([seconds(deque, stream, 0) for stream in streams])
    tokenizer, ours, warm_tokenizer, warm_ours = np.median(times, axis=0)
    return [
        ratio("Prediction against the tokenizer, first pass", ours, tokenizer),
        ratio("The same, second pass, with every word cached", warm_ours, warm_tokenizer),
    ]


def threads(corpus: Corpus) -> list[Row]:
    one, two = (run_ours(corpus.texts[:3000], {"encoder": ENCODER}, n) for n in (1, 2))
    if one["topics"] != two["topics"]:
        raise AssertionError("The number of threads changed the topics.")
    return [ratio("Fit with the encoder, two threads against one", two["seconds"], one["seconds"])]


def scale() -> list[Row]:
    rows, first = [], 0.0
    for size in (100_000, 1_000_000):
        corpus = planted(size)
        result = run_ours(corpus.texts, {})
        first = first or result["seconds"]
        rows.append(
            {
                "Texts": f"{size:,}",
                "Topics": len(set(result["topics"]) - {None}),
                "Accuracy": f"{agreement(corpus.classes, result['topics'])[1]:.3f}",
                "Seconds": f"{result['seconds']:.0f}",
                "Time against the first row": f"{result['seconds'] / first:.1f}",
                "Peak MB": f"{megabytes(result['peak']):.0f}",
            }
        )
    return rows


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=["speed", "scale"])
    parser.add_argument("corpora", type=Path)
    parser.add_argument("results", type=Path)
    args = parser.parse_args()
    if args.part == "scale":
        table = {"1,000 planted topics": scale()}
    else:
        corpus = load(args.corpora, "GoogleNews")
        table = {"Speed on GoogleNews": sampler(corpus) + prediction(corpus) + threads(corpus)}
    write_tables(args.results / f"topics-{args.part}.md", table)


if __name__ == "__main__":
    main()
