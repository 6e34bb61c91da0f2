"""Precision, recall and F1 of exact spans and of stemmed phrases."""

from collections.abc import Iterable

from spacy.scorer import PRFScore
from spacy.training import Example

from .gold import example_gold
from .words import stemmed


def score_keyphrases(
    examples: Iterable[Example], spans_key: str, extension: str
) -> dict[str, float | None]:
    """Micro averages over the examples that have gold; None where none has."""
    spans, present, everything = PRFScore(), PRFScore(), PRFScore()
    annotated = False
    for example in examples:
        gold = example_gold(example, spans_key)
        if gold is None:
            continue
        annotated = True
        found = example.predicted.spans.get(spans_key, [])
        spans.score_set({(span.start, span.end) for span in found}, set(gold.mentions))
        phrases = {stemmed(span.text, example.predicted.lang_) for span in found}
        present.score_set(phrases, gold.present)
        everything.score_set(phrases, gold.phrases)
    by_stem = {f"spans_{spans_key}": spans, extension: present, f"{extension}_all": everything}
    return {
        f"{stem}_{measure}": value if annotated else None
        for stem, score in by_stem.items()
        for measure, value in score.to_dict().items()
    }
