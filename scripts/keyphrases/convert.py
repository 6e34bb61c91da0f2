"""Write the sample, or the public corpora, as .spacy files for `spacy train`.

The sample's texts and keyphrases were written by a model, and are only a demonstration.
The public corpora are also kept parsed, so that the experiments need not parse them again.
"""

from pathlib import Path

import spacy
import srsly
import typer
from spacy.tokens import Doc, DocBin

from scripts.keyphrases import corpora
from scripts.pipelines import pipeline_path
from spacy_shorttext.keyphrases import set_keyphrases

SAMPLE = Path(__file__).parent / "sample.jsonl"
QUICK_TEXTS = 40

Parsed = list[tuple[Doc, list[str]]]


def parsed_path(work: Path, name: str, split: str) -> Path:
    return work / "keyphrases" / "parsed" / f"{name}.{split}.spacy"


def load(work: Path, name: str, *splits: str) -> Parsed:
    """Converted splits as pairs of a parsed Doc and its gold keyphrases."""
    vocab = spacy.blank("en").vocab
    files = [DocBin().from_disk(parsed_path(work, name, split)) for split in splits]
    docs = [doc for file in files for doc in file.get_docs(vocab)]
    return [(doc, doc.spans.pop("keyphrases").attrs["phrases"]) for doc in docs]


def main(work: Path, public: Path | None = None, size: str = "full") -> None:
    if public:
        by_name = {name: corpora.read(public, name) for name in corpora.TITLES}
        nlp = spacy.load(pipeline_path(), exclude=["ner"])
    else:
        pairs = [(row["text"], row["keyphrases"]) for row in srsly.read_jsonl(SAMPLE)]
        by_name = {"sample": {"train": pairs[len(pairs) // 4 :], "dev": pairs[: len(pairs) // 4]}}
        nlp = spacy.blank("en")
    (work / "keyphrases" / "parsed").mkdir(parents=True, exist_ok=True)
    for name, splits in by_name.items():
        for split, pairs in splits.items():
            pairs = pairs[:QUICK_TEXTS] if size == "quick" else pairs
            docs = [set_keyphrases(nlp.make_doc(text), phrases) for text, phrases in pairs]
            path = work / "keyphrases" / f"{name}.{split}.spacy"
            DocBin(docs=docs).to_disk(path)
            if public:
                DocBin(docs=nlp.pipe(docs, batch_size=32)).to_disk(parsed_path(work, name, split))
            print(f"{path}: {len(pairs)} texts")


if __name__ == "__main__":
    typer.run(main)
