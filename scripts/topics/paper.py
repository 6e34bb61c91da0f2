"""The experiments of Mazarura et al. (2020): python -m scripts.topics.paper PART ...

Each part writes RESULTS/paper/topics-PART.md and .png. `quick` takes a tenth of the texts and
fewer runs, and only shows that the code works.
"""

import argparse
from collections import Counter
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import spacy
from matplotlib.figure import Figure
from scipy.stats import poisson

from scripts.isolated import run_peer
from scripts.tables import Tables, write_tables
from scripts.topics.corpora import Corpus, load
from spacy_shorttext.topics.scoring import agreement, umass

NAMES = ["Tweet", "Pascal_Flickr", "SearchSnippets"]
STARTS = [5, 10, 20, 50, 100, 200, 400, 800]
SWEEPS = [1, 2, 3, 5, 7, 10, 15, 20, 25, 30]
ALPHAS = [0.001, 0.01, 0.05, 0.25, 0.5, 1.0, 1.5, 2.0]
BETAS = [0.001, 0.2, 0.5, 2.0, 5.0]
GAMMAS = [0.01, 0.1, 1.0]
MEASURES = {"Topics found": ".1f", "UMass": ".1f", "NMI": ".3f", "Accuracy": ".3f"}


class Run(NamedTuple):
    topics: Sequence[int | None]
    top_words: list[np.ndarray]  # Columns of the corpus's counts, largest topic first.


def fit(corpus: Corpus, **settings: Any) -> Run:
    model: Any = spacy.blank("en").add_pipe("gpm_topics", config={"preset": "paper"} | settings)
    model.fit(corpus.docs)
    return Run(model.assignments, [corpus.columns(row["words"]) for row in model.summary()])


def measure(corpus: Corpus, run: Run) -> list[float]:
    coherence = umass(corpus.counts, run.top_words).mean()
    return [len(run.top_words), coherence, *agreement(corpus.classes, run.topics)]


def cells(runs: np.ndarray) -> dict[str, str]:
    """The mean of each measure over runs, with the standard deviation where there are several."""
    return {
        name: f"{values.mean():{form}}"
        + (f" ± {values.std(ddof=1):{form}}" if len(runs) > 1 else "")
        for (name, form), values in zip(MEASURES.items(), runs.T, strict=True)
    }


def statistics(corpora: list[Corpus], figure: Figure, quick: bool) -> Tables:
    """Corpus sizes, and how well a Poisson fits a word's counts within one class."""
    sizes, fits = [], []
    for corpus, axes in zip(corpora, figure.subplots(2, len(corpora)).T, strict=True):
        lengths = np.array([len(words) for words in corpus.words if words])
        sizes.append(
            {"Corpus": corpus.name, "Texts": len(corpus.texts), "With a word": len(lengths)}
            | {"Classes": corpus.n_classes, "Word types": len(corpus.vocabulary.words)}
            | {
                "Mean length": f"{lengths.mean():.1f}",
                "Range": f"{lengths.min()} to {lengths.max()}",
            }
        )
        classes = np.array(corpus.classes)
        by_class = [corpus.counts[classes == name] for name in dict.fromkeys(corpus.classes)]
        ratios = np.concatenate([dispersion(counts) for counts in by_class])
        fits.append(
            {"Corpus": corpus.name, "Pairs of class and word": len(ratios)}
            | {"Median variance / mean": f"{np.median(ratios):.2f}"}
            | {"Share above 1.5": f"{(ratios > 1.5).mean():.0%}"}
        )
        # The paper's own example is "jet" in the first class of Pascal_Flickr.
        counts = by_class[0].toarray()
        commonest = np.argsort(-counts.sum(axis=0), kind="stable")
        jet = corpus.vocabulary.columns.get("jet") if corpus.name == "Pascal_Flickr" else None
        for column, plot in zip([commonest[0], jet or commonest[9]], axes, strict=True):
            seen = np.bincount(counts[:, column], minlength=4)
            expected = len(counts) * poisson.pmf(range(len(seen)), counts[:, column].mean())
            plot.bar(range(len(seen)), seen, color="silver", label="observed")
            plot.plot(expected, "o-", label="Poisson")
            word = corpus.vocabulary.words[column]
            plot.set(title=f'{corpus.name}: "{word}"', xlabel="times in a text", ylabel="texts")
            plot.xaxis.get_major_locator().set_params(integer=True)
    figure.axes[0].legend()
    return {"Corpora": sizes, "Dispersion of the words that a class has 10 times or more": fits}


def dispersion(counts: Any) -> np.ndarray:
    """Variance over mean, which is 1 for a Poisson, of each word that occurs often enough."""
    common = counts[:, np.flatnonzero(counts.sum(axis=0) >= 10)].toarray()
    return common.var(axis=0) / common.mean(axis=0)


def curves(setting: str, values: list[int]) -> Callable[[list[Corpus], Figure, bool], Tables]:
    def part(corpora: list[Corpus], figure: Figure, quick: bool) -> Tables:
        rows, shown, seeds = [], values[::3] if quick else values, range(1 if quick else 3)
        for corpus, axes in zip(corpora, figure.subplots(2, len(corpora)).T, strict=True):
            runs = np.array(
                [
                    [measure(corpus, fit(corpus, seed=seed, **{setting: value})) for seed in seeds]
                    for value in shown
                ]
            )
            for value, own in zip(shown, runs, strict=True):
                rows.append({"Corpus": corpus.name, setting: value} | cells(own))
            for at, plot in enumerate(axes):
                plot.errorbar(shown, runs[..., at].mean(1), runs[..., at].std(1), marker="o")
            label(corpus, axes, setting)
        return {f"`paper` against {setting}": rows}

    return part


def priors(corpora: list[Corpus], figure: Figure, quick: bool) -> Tables:
    """One run a cell, from 20 topics more than the true number, as in the paper."""
    grid, gammas = [], []
    alphas, betas = (ALPHAS[::4], BETAS[::3]) if quick else (ALPHAS, BETAS)
    for corpus, axes in zip(corpora, figure.subplots(2, len(corpora)).T, strict=True):
        start = corpus.n_classes + 20
        for beta in betas:
            runs = np.array(
                [measure(corpus, fit(corpus, alpha=a, beta=beta, max_topics=start)) for a in alphas]
            )
            row = {
                f"α = {a}": f"{r[0]:.0f} / {r[1]:.0f}" for a, r in zip(alphas, runs, strict=True)
            }
            grid.append({"Corpus": corpus.name, "β": beta} | row)
            for at, plot in enumerate(axes):
                plot.semilogx(alphas, runs[:, at], "o-", label=f"β = {beta}")
        label(corpus, axes, "α")
        for gamma in GAMMAS:
            runs = np.array([measure(corpus, fit(corpus, gamma=gamma))])
            gammas.append({"Corpus": corpus.name, "γ": gamma} | cells(runs))
    figure.axes[0].legend()
    return {"Topics found / UMass": grid, "`paper` against γ": gammas}


def gsdmm(corpora: list[Corpus], figure: Figure, quick: bool) -> Tables:
    rows, words, seeds = [], [], list(range(2 if quick else 10))
    for corpus, axes in zip(corpora, figure.subplots(2, len(corpora)).T, strict=True):
        systems = {
            "`paper`": [fit(corpus, seed=seed) for seed in seeds],
            "GSDMM": tweetopic(corpus, seeds),
            "Default": [fit(corpus, preset="default", seed=seed) for seed in seeds],
        }
        scores = np.array([[measure(corpus, run) for run in runs] for runs in systems.values()])
        for system, own in zip(systems, scores, strict=True):
            rows.append({"Corpus": corpus.name, "System": system} | cells(own))
        for at, plot in zip((1, 2), axes, strict=True):
            plot.boxplot(scores[..., at].T, tick_labels=[name.strip("`") for name in systems])
            plot.set(title=corpus.name, ylabel=list(MEASURES)[at])
        by_system = {name: class_words(corpus, runs[0]) for name, runs in systems.items()}
        for name, _ in Counter(corpus.classes).most_common(8):
            own_words = {system: found.get(name, "") for system, found in by_system.items()}
            words.append({"Corpus": corpus.name, "Class": name} | own_words)
    return {
        f"{len(seeds)} runs beside GSDMM": rows,
        "Top words of the largest topic in which a class is the commonest, first run": words,
    }


def tweetopic(corpus: Corpus, seeds: list[int]) -> list[Run]:
    """GSDMM, half of the seeds in each of two processes."""

    def run(some: list[int]) -> list[Any]:
        return run_peer("tweetopic_dmm.py", {"words": corpus.words, "seeds": some}, threads=1)

    with ThreadPoolExecutor(2) as pool:
        first, second = pool.map(run, [seeds[::2], seeds[1::2]])
    return [Run(r["topics"], corpus.frequent_words(r["topics"])) for r in first + second]


def class_words(corpus: Corpus, run: Run) -> dict[str, str]:
    classes, topics, found = np.array(corpus.classes), np.array(run.topics), {}
    sizes = Counter(topic for topic in run.topics if topic is not None)
    for topic, columns in zip(
        sorted(sizes, key=lambda t: (-sizes[t], t)), run.top_words, strict=True
    ):
        commonest = Counter(classes[topics == topic].tolist()).most_common(1)[0][0]
        if commonest not in found:
            found[commonest] = ", ".join(corpus.vocabulary.words[at] for at in columns[:5])
    return found


def label(corpus: Corpus, axes: Any, setting: str) -> None:
    axes[0].axhline(corpus.n_classes, color="grey", linestyle="--")
    axes[0].set(title=corpus.name, ylabel="topics found (dashed: classes)")
    axes[1].set(xlabel=setting, ylabel="UMass")


PARTS = {
    "statistics": statistics,
    "start": curves("max_topics", STARTS),
    "sweeps": curves("sweeps", SWEEPS),
    "priors": priors,
    "gsdmm": gsdmm,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=PARTS)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("results", type=Path)
    parser.add_argument("size", choices=["full", "quick"])
    args = parser.parse_args()
    quick, figure = args.size == "quick", Figure(figsize=(11, 6), layout="constrained")
    corpora = [load(args.corpora, name, every=10 if quick else 1) for name in NAMES]
    tables = PARTS[args.part](corpora, figure, quick)
    write_tables(args.results / "paper" / f"topics-{args.part}.md", tables, figure)


if __name__ == "__main__":
    main()
