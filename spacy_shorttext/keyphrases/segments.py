"""The segments into which a batch of texts may be cut: what a scorer is given."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from spacy.symbols import ADP, AUX, CCONJ, DET, PART, PRON, SCONJ
from spacy.tokens import Doc

from .candidates import Candidates
from .tokens import Flags, Hashes, Ints, Tokens, sums, widened

NKP, KP = 0, 1

_IS_FUNCTION_WORD = np.isin(np.arange(128), [ADP, AUX, CCONJ, DET, PART, PRON, SCONJ])


class Lattice(NamedTuple):
    """Labelled segments over the tokens of a batch."""

    offsets: Ints  # Where each text starts, and where the last ends.
    order: Ints  # The segments by their end.
    starts: Ints
    ends: Ints
    labels: Ints


@dataclass
class Segments:
    """Candidate keyphrases, and the segments that are no keyphrase."""

    docs: Sequence[Doc]
    tokens: Tokens
    starts: Ints  # Of the candidates, which are ordered by start and then by end.
    ends: Ints
    other_length: int = 1  # The most tokens in a segment that is no keyphrase.
    gold: Flags | None = None  # In training, which candidates are keyphrases.
    cache: dict[str, Any] = field(default_factory=dict)  # For features, between L-BFGS steps.

    @cached_property
    def lattice(self) -> Lattice:
        """The candidates come first, in their order, and then the other segments."""
        others = every_span(self.tokens, self.other_length)
        starts, ends = np.append(self.starts, others[0]), np.append(self.ends, others[1])
        labels = np.repeat([KP, NKP], [len(self.starts), len(others[0])])
        return Lattice(self.tokens.offsets, np.argsort(ends, kind="stable"), starts, ends, labels)

    @cached_property
    def phrases(self) -> Ints:
        """A number for each candidate, shared by the mentions of one phrase in one text."""
        return number_within_texts(self.hashes(self.tokens.variant), self.tokens.text[self.starts])

    def hashes(self, values: Hashes) -> Hashes:
        """For each candidate, a hash of its tokens' values. Hyphens add nothing."""
        from ._spans import span_hashes

        values = np.where(self.tokens.factor == 1, np.uint64(0), values)
        return span_hashes(values, self.tokens.factor, self.starts, self.ends)

    def within(self, texts: Flags) -> "Segments":
        """The same batch with candidates only in some texts."""
        kept = texts[self.tokens.text[self.starts]]
        gold = None if self.gold is None else self.gold[kept]
        return replace(self, starts=self.starts[kept], ends=self.ends[kept], gold=gold, cache={})

    def gold_path(self) -> Flags:
        """Which segments of the lattice are gold. Runs of other words are cut from the left."""
        starts, ends, tokens = self.starts[self.gold], self.ends[self.gold], self.tokens
        inside = covered(starts, ends, len(tokens.text))
        edges = np.unique_counts(np.concatenate([tokens.offsets, starts, ends])).values
        starts, ends = every_span(tokens, self.other_length)
        run_start, run_end = widened(edges, starts, starts + 1)
        at_cut = (starts - run_start) % self.other_length == 0
        whole = ends == np.minimum(starts + self.other_length, run_end)
        return np.append(np.asarray(self.gold), ~inside[starts] & at_cut & whole)


def every_span(tokens: Tokens, max_length: int) -> tuple[Ints, Ints]:
    """The starts and ends of all spans of up to `max_length` tokens within a text."""
    starts = np.repeat(np.arange(len(tokens.text)), max_length)
    ends = starts + np.tile(np.arange(max_length), len(tokens.text)) + 1
    inside = ends <= tokens.offsets[tokens.text[starts] + 1]
    return starts[inside], ends[inside]


def covered(starts: Ints, ends: Ints, n_tokens: int) -> Flags:
    """Which tokens lie in any of the spans."""
    opened, closed = (np.bincount(side, minlength=n_tokens + 1) for side in (starts, ends))
    return np.cumsum(opened - closed)[:-1] > 0


def number_within_texts(hashes: Hashes, text: Ints) -> Ints:
    """Number the distinct pairs of a hash and a text, from 0."""
    return np.unique(hashes + text.astype(np.uint64), return_inverse=True)[1]


def usable_spans(
    docs: Sequence[Doc], tokens: Tokens, candidates: Candidates, max_length: int
) -> tuple[Ints, Ints]:
    """The candidates, widened to whole hyphenated words, that a reader would take for phrases."""
    found = [np.asarray(candidates(doc, max_length), dtype=np.int64).reshape(-1, 2) for doc in docs]
    text = np.repeat(np.arange(len(docs)), [len(spans) for spans in found])
    spans = np.concatenate(found)
    if ((spans < 0) | (spans > np.array([len(doc) for doc in docs])[text, None])).any():
        raise ValueError(
            "The candidates function gave a span outside its Doc. It must return pairs of a "
            "start and an end, counted in tokens."
        )
    starts, ends = tokens.locate(text[:, None], spans).T
    starts, ends = starts[starts < ends], ends[starts < ends]
    starts, ends = widened(np.flatnonzero(np.append(True, ~tokens.hyphenated)), starts, ends)
    starts, ends = np.divmod(np.unique_counts((starts << 32) + ends).values, 1 << 32)

    attrs, last = tokens.attrs, ends - 1
    pos = attrs["POS"].astype(np.int64)
    # Without tags, the stop list is the only guide to determiners and pronouns.
    function_word = np.where(pos == 0, attrs["IS_STOP"] == 1, _IS_FUNCTION_WORD[pos])
    alone = ~(tokens.hyphenated | np.roll(tokens.hyphenated, 1))
    can_end = tokens.is_word & ~(function_word & alone)
    brackets = np.where(attrs["IS_LEFT_PUNCT"] == 1, 1, -1) * (attrs["IS_BRACKET"] == 1)
    usable = (
        (ends - starts <= max_length)
        & (can_end & (pos != DET))[starts]
        & can_end[last]
        & (tokens.sentence[starts] == tokens.sentence[last])
        & (sums(tokens.has_letter, starts, ends) > 0)
        & (sums(brackets, starts, ends) == 0)
        & (sums((attrs["IS_QUOTE"] == 1) & (pos != PART), starts, ends) % 2 == 0)
        & (sums((attrs["LIKE_URL"] | attrs["LIKE_EMAIL"]) == 1, starts, ends) == 0)
    )
    return starts[usable], ends[usable]
