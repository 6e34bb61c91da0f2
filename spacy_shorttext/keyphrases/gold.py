"""From gold keyphrases, as strings or as spans, to the candidates that training takes as gold."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate
from typing import Any, NamedTuple

import numpy as np
from spacy.tokens import Doc, SpanGroup
from spacy.training import Example

from .segments import Segments
from .tokens import Flags, Ints, Tokens
from .words import stemmed, stemmed_word

LABEL = "KEYPHRASE"


class Gold(NamedTuple):
    """One text's gold keyphrases."""

    mentions: list[tuple[int, int]]  # Token spans in text order, none overlapping.
    phrases: set[str]  # Stemmed.
    present: set[str]  # Those of `phrases` that occur in the text.


def set_keyphrases(doc: Doc, phrases: Iterable[str], spans_key: str = "keyphrases") -> Doc:
    """Store gold keyphrases on a Doc as `spacy train` reads them: mentions, and all strings."""
    phrases = list(phrases)
    spans = [doc[start:end] for start, end in find_gold(doc, phrases).mentions]
    for span in spans:
        span.label_ = LABEL
    doc.spans[spans_key] = SpanGroup(doc, name=spans_key, spans=spans, attrs={"phrases": phrases})
    return doc


def find_gold(doc: Doc, phrases: Iterable[str]) -> Gold:
    """Find every mention, whatever its case, inflection, hyphens and line wraps."""
    lang, strings = doc.lang_, doc.vocab.strings
    stems = [stemmed_word(strings[word], lang) for word in doc.to_array("ORTH").tolist()]
    text, edges = "".join(stems), [0, *accumulate(map(len, stems))]
    # Hyphens and whitespace have no length here. A mention takes none in at either edge.
    starts = {edge: token for token, edge in enumerate(edges)}
    ends = {edges[token]: token for token in reversed(range(len(edges)))}
    wanted = {stemmed(phrase, lang) for phrase in phrases} - {""}
    mentions, present = [], set()
    for phrase in wanted:
        at = text.find(phrase)
        while at >= 0:
            if at in starts and at + len(phrase) in ends:
                mentions.append((starts[at], ends[at + len(phrase)]))
                present.add(phrase)
            at = text.find(phrase, at + 1)
    return Gold(_longest(mentions), wanted, present)


def example_gold(example: Example, spans_key: str) -> Gold | None:
    """An example's gold on the predicted Doc's tokens, or None where it is not annotated."""
    if spans_key not in example.reference.spans:
        return None
    group = example.reference.spans[spans_key]
    found = find_gold(example.predicted, group.attrs.get("phrases", [span.text for span in group]))
    if not len(group):
        return found
    aligned = example.get_aligned_spans_y2x(group, allow_overlap=True)
    return found._replace(mentions=_longest([(span.start, span.end) for span in aligned]))


def with_title(example: Example) -> Doc:
    """A copy of the example's tokenised Doc, with the reference's title if it has one."""
    doc = example.predicted.copy()
    if "title" in example.reference.spans:
        titles = example.get_aligned_spans_y2x(example.reference.spans["title"])
        doc.spans["title"] = [doc[title.start : title.end] for title in titles]
    return doc


def checked_pairs(pairs: Iterable[Any]) -> Iterator[tuple[Any, list[str]]]:
    for position, pair in enumerate(pairs):
        if isinstance(pair, str | Doc) or not isinstance(pair, Iterable):
            pair = [pair]
        text, *rest = [*pair] or [None]
        if len(rest) != 1:
            raise TypeError(
                f"The item at position {position} is not a pair of a text and its keyphrases. "
                'Pass a list such as [("Solar panels are cheap.", ["solar panels"])].'
            )
        is_list = isinstance(rest[0], Iterable) and not isinstance(rest[0], str)
        phrases: list[Any] = list(rest[0]) if is_list else [None]
        if not all(isinstance(phrase, str) for phrase in phrases):
            raise TypeError(
                f"The keyphrases at position {position} are {rest[0]!r:.60}, not a list of "
                "strings. Split a joined string, and use [] for a text with no keyphrases."
            )
        yield text, phrases


def gold_spans(tokens: Tokens, golds: Sequence[Gold]) -> tuple[Ints, Ints]:
    """The starts and ends of all mentions among a batch's tokens."""
    text = np.repeat(np.arange(len(golds)), [len(gold.mentions) for gold in golds])
    spans = np.array([span for gold in golds for span in gold.mentions], dtype=np.int64)
    starts, ends = tokens.locate(text[:, None], spans.reshape(-1, 2)).T
    return starts, ends


def among(segments: Segments, starts: Ints, ends: Ints) -> Flags:
    """Which candidates are among the given spans."""
    return np.isin((segments.starts << 32) + segments.ends, (starts << 32) + ends)


def _longest(mentions: list[tuple[int, int]]) -> list[tuple[int, int]]:
    """Of overlapping mentions the longest wins, and then the first."""
    taken: set[int] = set()
    kept = []
    for start, end in sorted(mentions, key=lambda span: (span[0] - span[1], span[0])):
        if taken.isdisjoint(range(start, end)):
            taken.update(range(start, end))
            kept.append((start, end))
    return sorted(kept)
