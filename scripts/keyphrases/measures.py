"""The one scorer that every system's phrases pass through."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
import spacy
from spacy.tokens import Doc

from scripts.keyphrases.convert import Parsed
from spacy_shorttext.keyphrases.component import KeyphraseExtractor
from spacy_shorttext.keyphrases.gold import find_gold
from spacy_shorttext.keyphrases.words import stemmed

Scored = Sequence[Mapping[str, float]]  # For each text, its phrases and their probabilities.


class Scorer:
    """Micro scores over each text's set of lower-cased, Porter-stemmed phrases."""

    def __init__(self, data: Parsed) -> None:
        self.golds = [find_gold(doc, phrases) for doc, phrases in data]

    def counts(self, found: Iterable[Iterable[str]], top: int | None = None) -> Any:
        """A row a text: correct phrases, phrases found, present gold, and all gold."""
        rows = []
        for phrases, gold in zip(found, self.golds, strict=True):
            kept = set(list(dict.fromkeys(stemmed(phrase, "en") for phrase in phrases))[:top])
            rows.append([len(kept & gold.present), len(kept), len(gold.present), len(gold.phrases)])
        return np.array(rows)

    def f1(self, found: Iterable[Iterable[str]], top: int | None = None) -> float:
        return float(_f1(self.counts(found, top).sum(0)))

    def row(self, found: Iterable[Iterable[str]], top: int | None = None) -> dict[str, str]:
        """Scores for a table. The interval is a bootstrap over texts."""
        counts = self.counts(found, top)
        correct, kept, present, everything = counts.sum(0)
        samples = np.random.default_rng(0).integers(len(counts), size=(2000, len(counts)))
        low, high = np.percentile(_f1(counts[samples].sum(1).T), [2.5, 97.5])
        return {
            "P": f"{100 * correct / max(kept, 1):.1f}",
            "R": f"{100 * correct / present:.1f}",
            "F1": f"{200 * correct / (kept + present):.1f}",
            "95% interval": f"{low:.1f} to {high:.1f}",
            "F1, all gold": f"{200 * correct / (kept + everything):.1f}",
        }

    def best_threshold(self, scored: Scored) -> float:
        return max(np.arange(0.02, 0.8, 0.02).tolist(), key=lambda t: self.f1(above(scored, t)))


def _f1(totals: Any) -> Any:
    return 200 * totals[0] / (totals[1] + totals[2])


def above(scored: Scored, threshold: float) -> list[list[str]]:
    return [[phrase for phrase, p in text.items() if p >= threshold] for text in scored]


def mean_by_phrase(doc: Doc, spans: Iterable[tuple[int, int, float]]) -> dict[str, float]:
    """A peer's span probabilities, averaged over a phrase's mentions as ours are."""
    mentions: dict[str, list[tuple[str, float]]] = {}
    for start, end, p in spans:
        text = doc[start:end].text
        mentions.setdefault(stemmed(text, "en"), []).append((text, p))
    return {found[0][0]: sum(p for _, p in found) / len(found) for found in mentions.values()}


def extractor(lang: str = "en", **config: Any) -> KeyphraseExtractor:
    """The component on its own, for Docs that are already parsed."""
    component = spacy.blank(lang).add_pipe("dmsmcrf_keyphrases", config=config)
    assert isinstance(component, KeyphraseExtractor)
    return component


def extract(component: KeyphraseExtractor, data: Parsed) -> list[dict[str, float]]:
    return [dict(doc._.keyphrases) for doc in component.pipe(doc for doc, _ in data)]
