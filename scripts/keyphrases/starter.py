"""Rebuild the starter weights that ship in the package.

Inspec's indexers teach what a term looks like, and WWW's authors what a text is about. Neither
test split is read, and no part of SemEval-2017.
"""

from pathlib import Path

import srsly
import typer

from scripts.keyphrases.convert import load
from scripts.keyphrases.measures import extractor
from spacy_shorttext.keyphrases.component import STARTER

# WWW has a quarter of Inspec's texts and fewer keyphrases in each. Chosen on the dev splits.
WWW_REPEATS = 2
SCORER = {"@architectures": "spacy_shorttext.LinearScorer.v1", "features": "delexicalised"}


def main(work: Path, output: Path = STARTER) -> None:
    component = extractor(model=SCORER)
    train = load(work, "inspec", "train") + WWW_REPEATS * load(work, "www", "train")
    component.fit(train, dev=load(work, "inspec", "dev") + load(work, "www", "dev"))
    srsly.write_msgpack(
        output, {"model": component.model.to_bytes(), "calibration": component._calibration}
    )
    print(f"{output}: {output.stat().st_size} bytes, threshold {component.threshold:.2f}")


if __name__ == "__main__":
    typer.run(main)
