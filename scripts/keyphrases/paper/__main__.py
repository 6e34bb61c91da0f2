"""The experiments of Lu and Chow (2021): python -m scripts.keyphrases.paper PART WORK RESULTS

Each part writes RESULTS/paper/keyphrases-PART.md, and a .png where it has a plot. Inspec is split
as in the paper, 1,000 texts to 500, and SemEval-2017 in the same ratio.
"""

import argparse
import random
from collections.abc import Callable
from functools import partial
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np
import spacy
from matplotlib.figure import Figure
from spacy.scorer import PRFScore

from scripts.keyphrases.convert import Parsed, load
from scripts.keyphrases.crfsuite import Spans, tagged_spans
from scripts.keyphrases.measures import Scorer, extractor
from scripts.keyphrases.paper import models
from scripts.pipelines import pipeline_path
from scripts.tables import Tables, write_tables
from scripts.timing import median_seconds
from spacy_shorttext.keyphrases._lattice import viterbi
from spacy_shorttext.keyphrases.crf import Duration, is_concave
from spacy_shorttext.keyphrases.gold import find_gold
from spacy_shorttext.keyphrases.training import paper_segments
from spacy_shorttext.keyphrases.words import stemmed

ARTICLE = Path(__file__).parent / "article.txt"
SHARES = [0.5, 0.6, 0.7, 0.8, 0.9]
LINEAR = {"@architectures": "spacy_shorttext.LinearScorer.v1"}
# Each row adds its settings to those above it. The starter weights are English, so a component of
# the language "xx" starts from zero.
ABLATION: dict[str, dict[str, Any]] = {
    "`paper`": {"preset": "paper", "lang": "xx", "one_by_one": False},
    "No pruning": {"prune": False},
    "Probabilities and a threshold": {"decoder": "marginal"},
    "Other words one by one": {"one_by_one": True},
    "L = 8": {"max_length": 8},
    "Candidates constrain training too": {
        "preset": "default",
        "l2": models.PAPER.l2,
        "model": LINEAR | {"features": "paper"},
    },
    "Tags, shapes, counts and centrality": {"model": LINEAR | {"features": "delexicalised"}},
    "Words and their record in training": {"model": None},
    "Stronger L2 penalty": {"l2": None},
    "Start from the starter weights (the default)": {"lang": "en"},
}


def splits(work: Path) -> dict[str, tuple[Parsed, Parsed]]:
    semeval = load(work, "semeval2017", "train", "dev"), load(work, "semeval2017", "test")
    inspec = load(work, "inspec", "train"), load(work, "inspec", "test")
    return {"Inspec": inspec, "SemEval-2017": semeval}


def scores(test: Parsed, found: list[Spans]) -> dict[str, str]:
    """Stemmed phrases against the present gold, and tokens against those of its mentions."""
    scorer, tokens, phrases, joined = Scorer(test), PRFScore(), [], []
    for (doc, _), spans, gold in zip(test, found, scorer.golds, strict=True):
        inside = {i for start, end in spans for i in range(start, end)}
        tokens.score_set(inside, {i for start, end in gold.mentions for i in range(start, end)})
        phrases.append([doc[start:end].text for start, end in spans])
        runs = tagged_spans(["I" if i in inside else "O" for i in range(len(doc))])
        joined.append([doc[start:end].text for start, end in runs])
    row = scorer.row(phrases)
    by_token = zip(["P", "R", "F1"], tokens.to_dict().values(), strict=True)
    return (
        {f"Phrase {key}": row[key] for key in ("P", "R", "F1")}
        | {"Joined F1": f"{scorer.f1(joined):.1f}"}
        | {f"Token {key}": f"{100 * value:.1f}" for key, value in by_token}
    )


def column(rows: list[dict[str, Any]], key: str) -> list[float]:
    return [float(row[key]) for row in rows]


def readings(work: Path, figure: Figure) -> Tables:
    train, dev = load(work, "inspec", "train"), load(work, "inspec", "dev")
    rows = []
    for values in product(*models.READINGS.values()):
        names = (name.replace("_", " ").capitalize() for name in models.READINGS)
        found = models.SemiCRF(*values)(train, dev)  # type: ignore[arg-type]
        rows.append(dict(zip(names, values, strict=True)) | scores(dev, found))
    return {"Readings, on Inspec Validation": rows}


def durations(work: Path, figure: Figure) -> Tables:
    fits, rows, shown = [], [], np.arange(1, 11)
    for (name, (train, test)), plot in zip(
        splits(work).items(), figure.subplots(1, 2), strict=True
    ):
        lengths = np.array([b - a for pair in train for a, b in find_gold(*pair).mentions])
        plot.bar(shown, [(lengths == n).mean() for n in shown], color="silver", label="observed")
        fit = {"Corpus": name, "Commonest": np.bincount(lengths).argmax()}
        fit["Longer than 2"] = f"{(lengths > 2).mean():.0%}"
        for kind in ("gaussian", "gamma"):
            mass = np.exp(Duration.fit(kind, lengths)(np.arange(1, lengths.max() + len(shown))))
            mass /= mass.sum()
            plot.plot(shown, mass[: len(shown)], "o-", label=kind.capitalize())
            fit[f"Log-likelihood a mention, {kind}"] = f"{np.log(mass[lengths - 1]).mean():.3f}"
        fits.append(fit)
        plot.set(title=name, xlabel="tokens in a keyphrase", ylabel="share of mentions")
        plot.legend()
        for length, kind in product([2, 3, 6], ["gaussian", "gamma", "none"]):
            found = models.component(train, test, max_length=length, duration=kind)
            rows.append({"Corpus": name, "L": length, "Duration": kind} | scores(test, found))
    return {"Keyphrase lengths": fits, "Durations": rows}


def systems(length: int) -> dict[str, Callable[[Parsed, Parsed], list[Spans]]]:
    """The word-level baselines have no L, and are listed with L = 2."""
    by_word = {"Naive Bayes": models.naive_bayes, "Linear-chain CRF": models.linear_chain}
    return (by_word if length == 2 else {}) | {
        "Semi-CRF": partial(models.semi_crf, max_length=length),
        "Weak semi-CRF": partial(models.weak_semi_crf, max_length=length),
        "`paper`": partial(models.component, max_length=length),
    }


def baselines(work: Path, figure: Figure) -> Tables:
    rows = [
        {"Corpus": name, "L": length, "System": system} | scores(test, run(train, test))
        for name, (train, test) in splits(work).items()
        for length in (2, 3)
        for system, run in systems(length).items()
    ]
    return {"Baselines": rows}


def shares(work: Path, figure: Figure) -> Tables:
    table = []
    for (name, (train, test)), axes in zip(
        splits(work).items(), figure.subplots(2, 2).T, strict=True
    ):
        texts = random.Random(0).sample(train + test, len(train + test))
        cuts = [round(share * len(texts)) for share in SHARES]
        for system, run in systems(2).items():
            rows = [scores(texts[cut:], run(texts[:cut], texts[cut:])) for cut in cuts]
            cells = (f"{row['Phrase F1']} / {row['Token F1']} / {row['Token P']}" for row in rows)
            by_share = dict(zip(map("{:.0%}".format, SHARES), cells, strict=True))
            table.append({"Corpus": name, "System": system} | by_share)
            for key, plot in zip(["Phrase F1", "Token F1"], axes, strict=True):
                plot.plot(SHARES, column(rows, key), "o-", label=system.strip("`"))
                plot.set(title=name, xlabel="share trained on", ylabel=key)
    figure.legend(*figure.axes[0].get_legend_handles_labels(), loc="outside right upper")
    return {"Phrase F1 / token F1 / token P, by the share trained on": table}


def constraints(work: Path, figure: Figure) -> Tables:
    """One model decodes four ways. The time is the Viterbi kernel's alone."""
    rows = []
    for (name, (train, test)), length in product(splits(work).items(), (2, 3)):
        fitted = extractor(preset="paper", max_length=length).fit(train, dev=train[:1])
        phrases = fitted.settings.segments([doc for doc, _ in test])
        spans = paper_segments(phrases, [(d, find_gold(d, [])) for d, _ in test], length)
        for label, segments, prune in [
            ("Neither", spans, False),
            ("Noun phrases", phrases, False),
            ("Pruning", spans, True),
            ("Both", phrases, True),
        ]:
            potentials = fitted.model.predict(segments)
            args = segments.lattice, *potentials, prune and is_concave(fitted.model)
            found = models.path_spans(segments.tokens, segments.lattice, viterbi(*args))
            row = {"Corpus": name, "L": length, "Concave": is_concave(fitted.model)}
            row |= {"Constraints": label, "ms": f"{1000 * median_seconds(viterbi, *args):.2f}"}
            rows.append(row | scores(test, found))
    return {"Viterbi's constraints": rows}


def article(work: Path, figure: Figure) -> Tables:
    """The article was written by a model. It has no gold, so there is no score."""
    text, rows = ARTICLE.read_text(encoding="utf-8"), []
    doc = spacy.load(pipeline_path())(text)
    title = {stemmed(word, "en") for word in text.splitlines()[0].split()}
    train, dev = load(work, "inspec", "train"), load(work, "inspec", "dev")
    for preset in ("paper", "default"):
        found = [phrase for phrase, _ in extractor(preset=preset).fit(train, dev)(doc)._.keyphrases]
        titled = sum(any(stemmed(w, "en") in title for w in phrase.split()) for phrase in found)
        counts = {"Preset": f"`{preset}`", "Phrases": len(found), "With a title word": titled}
        rows.append(counts | {"The best twelve": "; ".join(found[:12])})
    return {f'"{text.splitlines()[0]}", {len(text.split())} words': rows}


def ablation(work: Path, figure: Figure) -> Tables:
    train, dev, test = (load(work, "inspec", split) for split in ("train", "dev", "test"))
    config, rows = dict[str, Any](), []
    for change, settings in ABLATION.items():
        config |= settings
        component = extractor(**{key: config[key] for key in config if key != "one_by_one"})
        component.settings = component.settings._replace(one_by_one=config["one_by_one"])
        found = models.found_spans(component.fit(train, dev), test)
        rows.append({"Change": change} | scores(test, found))
    plot = figure.subplots()
    plot.bar_label(plot.barh([name.strip("`") for name in ABLATION], column(rows, "Phrase F1")))
    plot.invert_yaxis()
    plot.set(xlabel="Phrase F1 on Inspec Test")
    return {"From `paper` to the default, on Inspec Test": rows}


PARTS = [readings, durations, baselines, shares, constraints, article, ablation]


def main() -> None:
    parts = {part.__name__: part for part in PARTS}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=parts)
    parser.add_argument("work", type=Path)
    parser.add_argument("results", type=Path)
    args = parser.parse_args()
    figure = Figure(figsize=(11, 5), layout="constrained")
    path = args.results / "paper" / f"keyphrases-{args.part}.md"
    write_tables(path, parts[args.part](args.work, figure), figure)


if __name__ == "__main__":
    main()
