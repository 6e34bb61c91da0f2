"""The neural scorer beside spaCy's spancat on Inspec, with one encoder and one training budget."""

import time
from collections.abc import Iterable, Sequence
from pathlib import Path

import spacy
import typer
from spacy.cli.train import train
from spacy.util import load_config
from thinc.api import Config

from scripts.keyphrases.convert import load
from scripts.keyphrases.measures import Scorer, above, extract, extractor, mean_by_phrase
from scripts.pipelines import pipeline_path
from scripts.tables import write_tables

CONFIG = Path("configs/keyphrases_tok2vec.cfg")


def spancat_config() -> Config:
    """Our config with spancat in our place. It scores all spans of up to 8 tokens."""
    config = load_config(CONFIG)
    listener = config["components"]["dmsmcrf_keyphrases"]["model"]["tok2vec"]
    config["nlp"]["pipeline"] = ["encoder", "spancat"]
    config["components"] = {
        "encoder": config["components"]["encoder"],
        "spancat": {
            "factory": "spancat",
            "spans_key": "keyphrases",
            "threshold": 0.25,
            "suggester": {"@misc": "spacy.ngram_range_suggester.v1", "min_size": 1, "max_size": 8},
            "model": {
                "@architectures": "spacy.SpanCategorizer.v1",
                "tok2vec": listener,
                "reducer": {"@layers": "spacy.mean_max_reducer.v1", "hidden_size": 128},
                "scorer": {"@layers": "spacy.LinearLogistic.v1"},
            },
        },
    }
    config["training"] |= {
        "frozen_components": [],
        "annotating_components": [],
        "score_weights": {"spans_keyphrases_f": 1.0, "spans_sc_f": None},
    }
    config["initialize"]["components"] = {}
    return config


def main(work: Path, results: Path, training: Path, steps: int = 1000) -> None:
    dev, test = load(work, "inspec", "dev"), load(work, "inspec", "test")
    overrides = {
        "paths.train": str(work / "keyphrases" / "inspec.train.spacy"),
        "paths.dev": str(work / "keyphrases" / "inspec.dev.spacy"),
        "paths.base": str(pipeline_path()),
        "training.max_steps": steps,
        "training.eval_frequency": steps // 5,
    }
    spancat_config().to_disk(work / "keyphrases" / "spancat.cfg")
    pipelines, seconds = [], []
    for config in [CONFIG, work / "keyphrases" / "spancat.cfg"]:
        start = time.process_time()
        train(config, training / config.stem, overrides=overrides)
        seconds.append(time.process_time() - start)
        pipelines.append(spacy.load(training / config.stem / "model-best"))
    ours, spancat = pipelines

    spancat.get_pipe("spancat").cfg["threshold"] = 0.02  # type: ignore[attr-defined]
    scored = []
    for doc in spancat.pipe((doc.text for doc, _ in dev + test), batch_size=16):
        group = doc.spans["keyphrases"]
        spans = zip(group, group.attrs["scores"], strict=True)
        scored.append(mean_by_phrase(doc, [(span.start, span.end, p) for span, p in spans]))
    neural = [dict(doc._.keyphrases) for doc in ours.pipe(doc.text for doc, _ in dev + test)]
    start = time.process_time()
    linear = extractor().fit(load(work, "inspec", "train"), dev=dev)
    seconds.append(time.process_time() - start)

    found: dict[str, Sequence[Iterable[str]]] = {
        "Tok2VecScorer": neural,
        "spancat": above(scored, Scorer(dev).best_threshold(scored[: len(dev)])),
        "LinearScorer (the default)": extract(linear, dev + test),
    }
    rows = [
        {"System": name, "F1 on Validation": f"{Scorer(dev).f1(phrases[: len(dev)]):.1f}"}
        | Scorer(test).row(phrases[len(dev) :])
        | {"CPU seconds to train": f"{spent:.0f}"}
        for (name, phrases), spent in zip(found.items(), seconds, strict=True)
    ]
    write_tables(results / "keyphrases-neural.md", {f"Inspec Test, {steps} steps": rows})


if __name__ == "__main__":
    typer.run(main)
