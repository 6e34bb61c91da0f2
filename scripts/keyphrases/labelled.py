"""The trained model beside crfsuite, its learning curve, and how well its scores are calibrated."""

import random
import time
from pathlib import Path
from typing import Any

import numpy as np
import typer
from matplotlib.figure import Figure

from scripts.isolated import run_peer
from scripts.keyphrases.convert import Parsed, load
from scripts.keyphrases.corpora import SPLITS, TITLES
from scripts.keyphrases.crfsuite import rich_job, tagged_spans
from scripts.keyphrases.measures import Scored, Scorer, above, extract, extractor, mean_by_phrase
from scripts.tables import write_tables
from spacy_shorttext.keyphrases.words import stemmed

SIZES = [10, 25, 50, 100, 200]
DRAWS = 3
BINS = 10


def beside_crfsuite(train: Parsed, dev: Parsed, test: Parsed) -> tuple[list[dict], Scored]:
    """A row a system, and all our phrases with their scores. Thresholds come from `dev`."""
    start = time.perf_counter()
    ours = extractor().fit(train, dev=dev)
    seconds = time.perf_counter() - start
    (peer,) = run_peer("keyphrases_crfsuite.py", [rich_job(train, dev + test)], threads=1)
    docs = [doc for doc, _ in dev + test]
    scored = [mean_by_phrase(doc, spans) for doc, spans in zip(docs, peer["spans"], strict=True)]
    threshold = Scorer(dev).best_threshold(scored[: len(dev)])
    tagged = [
        [doc[start:end].text for start, end in tagged_spans(tags)]
        for doc, tags in zip(docs, peer["tags"], strict=True)
    ]
    systems: list[tuple[str, Any, float]] = [
        ("Ours", extract(ours, test), seconds),
        ("crfsuite, span probabilities", above(scored[len(dev) :], threshold), peer["seconds"]),
        ("crfsuite, Viterbi", tagged[len(dev) :], peer["seconds"]),
    ]
    rows = [
        {"System": name} | Scorer(test).row(phrases) | {"Seconds to train": f"{spent:.1f}"}
        for name, phrases, spent in systems
    ]
    ours.settings = ours.settings._replace(threshold=0.0)
    return rows, extract(ours, test)


def learning_curve(train: Parsed, test: Parsed, plot: Any) -> list[dict]:
    """Each fit takes its threshold from its own texts, so a row counts every label that it used."""
    scorer, sizes = Scorer(test), [size for size in SIZES if size < len(train)] + [len(train)]
    starter = scorer.f1(extract(extractor(), test))
    rows, means = [{"Labelled texts": "0 (starter weights)", "F1": f"{starter:.1f}"}], []
    for size in sizes:
        draws = [random.Random(seed).sample(train, size) for seed in range(DRAWS)]
        scores = [scorer.f1(extract(extractor().fit(draw), test)) for draw in draws]
        spread = f"{min(scores):.1f} to {max(scores):.1f}"
        means.append(np.mean(scores))
        rows.append({"Labelled texts": str(size), "F1": f"{means[-1]:.1f}", "Range": spread})
    plot.plot([0, *sizes], [starter, *means], "o-")
    plot.axhline(starter, color="grey", linestyle="--")
    plot.set(title="SemEval-2017 (dashed: starter)", xlabel="labelled texts", ylabel="F1")
    return rows


def reliability(name: str, scored: Scored, test: Parsed, plot: Any) -> dict[str, str]:
    """The error is the mean gap between a bin's score and its share of gold, weighted by size."""
    pairs = zip(scored, Scorer(test).golds, strict=True)
    scores, correct = np.array(
        [(p, stemmed(key, "en") in gold.present) for text, gold in pairs for key, p in text.items()]
    ).T
    bins = np.minimum(scores * BINS, BINS - 1).astype(int)
    sizes, said, true = (np.bincount(bins, weights) for weights in (None, scores, correct))
    shown = sizes >= 20
    plot.plot(said[shown] / sizes[shown], true[shown] / sizes[shown], "o-", label=name)
    return {"Model": name, "Calibration error": f"{np.abs(said - true).sum() / len(scores):.3f}"}


def main(work: Path, results: Path) -> None:
    figure = Figure(figsize=(11, 4.5), layout="constrained")
    curve, calibration = figure.subplots(1, 2)
    data = {name: [load(work, name, split) for split in SPLITS] for name in TITLES}
    extract(extractor().fit(data["inspec"][0][:10]), data["inspec"][0][:1])  # Compiles the kernels.
    rows, errors = [], []
    for name, (train, dev, test) in data.items():
        found, scored = beside_crfsuite(train, dev, test)
        rows += [{"Corpus": TITLES[name]} | row for row in found]
        errors.append(reliability(f"Trained on {TITLES[name]}", scored, test, calibration))
    train, dev, test = data["semeval2017"]
    unfitted = extract(extractor(threshold=0.0), test)
    errors.append(reliability("Starter weights on SemEval-2017", unfitted, test, calibration))
    calibration.plot([0, 1], [0, 1], color="grey", linestyle="--")
    calibration.set(title="Reliability on test texts", xlabel="score", ylabel="share that is gold")
    calibration.legend()
    tables = {
        "With labels": rows,
        f"Learning curve on SemEval-2017, {DRAWS} draws": learning_curve(train + dev, test, curve),
        "Calibration": errors,
    }
    write_tables(results / "keyphrases-labelled.md", tables, figure)


if __name__ == "__main__":
    typer.run(main)
