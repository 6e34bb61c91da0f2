# /// script
# requires-python = ">=3.11"
# dependencies = ["yake>=0.6,<1", "pytextrank>=3.3,<4", "spacy>=3.8,<3.9"]
# ///
"""YAKE, TextRank and PositionRank: each parsed text's phrases, best first, and the time taken."""

import json
import sys
import time
from collections.abc import Callable
from pathlib import Path

import pytextrank  # noqa: F401
import spacy
import yake
from spacy.tokens import Doc, DocBin, Span

Ranker = Callable[[Doc], list[str]]
TOP = 30


@spacy.registry.misc("without_determiners")
def make_scrubber() -> Callable[[Span], str]:
    def scrub(span: Span) -> str:
        while len(span) and span[0].pos_ in ("DET", "PRON", "SPACE", "PUNCT"):
            span = span[1:]
        return span.text

    return scrub


def graph_ranker(factory: str, stripped: bool) -> Ranker:
    config = {"scrubber": {"@misc": "without_determiners"}} if stripped else {}
    component = spacy.blank("en").add_pipe(factory, config=config)
    return lambda doc: [phrase.text for phrase in component(doc)._.phrases if phrase.text][:TOP]


def main() -> None:
    extractor = yake.KeywordExtractor(top=TOP)
    rankers: dict[str, Ranker] = {
        "YAKE": lambda doc: [phrase for phrase, _ in extractor.extract_keywords(doc.text)],
        "pytextrank": graph_ranker("textrank", stripped=False),
        "pytextrank, determiners stripped": graph_ranker("textrank", stripped=True),
        "PositionRank, determiners stripped": graph_ranker("positionrank", stripped=True),
    }
    vocab = spacy.blank("en").vocab
    results: dict[str, dict] = {name: {} for name in rankers}
    for corpus, paths in json.loads(Path(sys.argv[1]).read_text()).items():
        docs = [doc for path in paths for doc in DocBin().from_disk(path).get_docs(vocab)]
        for name, ranker in rankers.items():
            start = time.perf_counter()
            phrases = [ranker(doc) for doc in docs]
            results[name][corpus] = {"phrases": phrases, "seconds": time.perf_counter() - start}
    Path(sys.argv[2]).write_text(json.dumps(results))


if __name__ == "__main__":
    main()
