"""What the component leaves on a Doc: a span group, and a getter that reads it."""

import re
from collections import Counter
from functools import partial
from typing import Any, NamedTuple

from spacy.tokens import Doc, Span, SpanGroup

from .gold import LABEL
from .words import HYPHENS

_WRAP_AFTER_HYPHEN = re.compile(rf"(?<=\w[{HYPHENS}])\r?\n\s*")


class Found(NamedTuple):
    """One text's mentions, in text order."""

    starts: list[int]
    ends: list[int]
    ranks: list[int]  # Of each mention's phrase, from 0.
    scores: list[float]


class Annotator:
    """Writes the span group. Making one registers the extension, and so does unpickling one."""

    def __init__(self, extension: str, spans_key: str) -> None:
        self.extension, self.spans_key = extension, spans_key
        Doc.set_extension(extension, getter=partial(ranked_phrases, name=extension), force=True)

    def __reduce__(self) -> tuple[Any, ...]:
        return Annotator, (self.extension, self.spans_key)

    def __call__(self, doc: Doc, found: Found) -> None:
        spans = [Span(doc, *span, LABEL) for span in zip(found.starts, found.ends, strict=True)]
        attrs = {"scores": found.scores, "ranks": found.ranks}
        # The getter finds the group by its name, whatever key a pipeline keeps it under.
        doc.spans[self.spans_key] = SpanGroup(doc, name=self.extension, spans=spans, attrs=attrs)


def ranked_phrases(doc: Doc, name: str) -> list[tuple[str, float]]:
    """Each phrase once, best first, in its most frequent spelling."""
    phrases: dict[tuple[int, float], Counter[str]] = {}
    for group in doc.spans.values():
        if group.name == name and "ranks" in group.attrs:
            for span, rank, score in zip(
                group, group.attrs["ranks"], group.attrs["scores"], strict=True
            ):
                phrases.setdefault((rank, score), Counter())[_unwrapped(span)] += 1
    return [(phrases[key].most_common(1)[0][0], key[1]) for key in sorted(phrases)]


def _unwrapped(span: Span) -> str:
    return " ".join(_WRAP_AFTER_HYPHEN.sub("", span.text).split())
