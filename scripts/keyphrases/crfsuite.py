"""What the crfsuite peer is given, and what is made of its answer."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from spacy.tokens import Doc

from scripts.keyphrases.convert import Parsed
from spacy_shorttext.keyphrases.gold import find_gold

Spans = list[tuple[int, int]]


def gold_tags(doc: Doc, phrases: list[str]) -> list[str]:
    tags = ["O"] * len(doc)
    for start, end in find_gold(doc, phrases).mentions:
        tags[start:end] = ["B"] + ["I"] * (end - start - 1)
    return tags


def tagged_spans(tags: Sequence[str]) -> Spans:
    spans: Spans = []
    for i, tag in enumerate(tags):
        if tag == "I" and spans and spans[-1][1] == i:
            spans[-1] = spans[-1][0], i + 1
        elif tag != "O":
            spans.append((i, i + 1))
    return spans


def rich_job(train: Parsed, texts: Parsed) -> dict[str, Any]:
    """A job with the token-level counterparts of the default model's features."""
    tags = [gold_tags(*pair) for pair in train]
    in_gold = [
        {token.lemma_ for token, tag in zip(doc, own, strict=True) if tag != "O"}
        for (doc, _), own in zip(train, tags, strict=True)
    ]
    seen = Counter(lemma for doc, _ in train for lemma in {token.lemma_ for token in doc})
    chosen = Counter(lemma for lemmas in in_gold for lemma in lemmas)

    def features(doc: Doc, own: set[str] | None = None) -> list[list[str]]:
        # As in the default model, a training text does not see its own labels.
        record = [
            (seen[t.lemma_] - (own is not None), chosen[t.lemma_] - (t.lemma_ in (own or ())))
            for t in doc
        ]
        return _token_features(doc, record)

    rows = zip(train, in_gold, tags, strict=True)
    return {
        "train": [(features(doc, own), labels) for (doc, _), own, labels in rows],
        "texts": [features(doc) for doc, _ in texts],
        "c2": 20.0,  # The best of 2.5, 5, 10, 20 and 40 on Inspec Validation.
        "probabilities": True,
    }


def _token_features(doc: Doc, record: list[tuple[int, int]]) -> list[list[str]]:
    chunk = ["O"] * len(doc)
    for span in doc.noun_chunks:
        chunk[span.start : span.end] = ["B"] + ["I"] * (len(span) - 1)
    title_end = next((token.i for token in doc if "\n" in token.text), 0)
    counts = Counter(token.lemma_ for token in doc)
    first = {token.lemma_: token.i for token in reversed(list(doc))}
    own = [
        [
            *[f"word={t.lower_!a}", f"tag={t.tag_}", f"lemma={t.lemma_!a}", f"dep={t.dep_}"],
            *[f"shape={t.shape_!a}", f"suffix={t.suffix_!a}", f"chunk={chunk[t.i]}"],
            *[f"count={min(counts[t.lemma_], 4)}", f"titled={first[t.lemma_] < title_end}"],
            f"start={(first[t.lemma_] // 4).bit_length()}",
            *[f"texts={seen.bit_length()}", f"rate={8 * (chosen + 1) // (seen + 2)}"],
        ]
        for t, (seen, chosen) in zip(doc, record, strict=True)
    ]
    padded = [["edge"] * 2] * 2 + own + [["edge"] * 2] * 2
    return [
        names
        + [f"{shift}:{name}" for shift in (-1, 1) for name in padded[i + shift]]
        + [f"{shift}:{name}" for shift in (-2, 2) for name in padded[i + shift][:2]]
        + [f"{shift}:{padded[i + shift][1]}|{names[1]}" for shift in (-1, 1)]
        for i, names in enumerate(own, 2)
    ]
