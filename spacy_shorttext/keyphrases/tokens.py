"""A batch of Docs as arrays. Whitespace tokens are left out, so a line wrap changes nothing."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from spacy.strings import get_string_id
from spacy.symbols import ADP, NOUN
from spacy.tokens import Doc

from .words import HYPHENS, word_hashes

Ints = NDArray[np.int64]
Hashes = NDArray[np.uint64]
Flags = NDArray[np.bool_]
Floats = NDArray[np.float64]

TITLE_WORDS = 30
ATTRIBUTES: list[int | str] = [
    *["LOWER", "SUFFIX", "SHAPE", "LENGTH", "TAG", "POS", "DEP", "SENT_START", "SPACY"],
    *["IS_SPACE", "IS_STOP", "IS_BRACKET", "IS_LEFT_PUNCT", "IS_QUOTE", "LIKE_URL", "LIKE_EMAIL"],
]


class Tokens(NamedTuple):
    """One entry a token, over all texts of a batch."""

    offsets: Ints  # Where each text starts, and where the last ends.
    text: Ints  # The token's text within the batch.
    doc_index: Ints  # The token's index in its Doc.
    attrs: dict[str, Hashes]  # spaCy's attributes, by name.
    stem: Hashes
    variant: Hashes  # Shared by a word's case and plural variants.
    factor: Hashes  # See `word_hashes`.
    has_letter: Flags
    is_word: Flags  # Has a letter or a digit.
    hyphenated: Flags  # A hyphen ties the token to the next one.
    sentence: Ints  # Rises at each text, sentence and paragraph, and at the title's edges.
    in_title: Flags

    def locate(self, text: Ints, index: Ints) -> Ints:
        """The first token at or after each index of a Doc."""
        return np.searchsorted((self.text << 32) + self.doc_index, (text << 32) + index)


def read_tokens(docs: Sequence[Doc]) -> Tokens:
    lengths = np.array([len(doc) for doc in docs])
    firsts = np.cumsum(lengths) - lengths
    table = np.concatenate([doc.to_array(ATTRIBUTES).reshape(-1, len(ATTRIBUTES)) for doc in docs])
    is_space = table[:, ATTRIBUTES.index("IS_SPACE")] == 1
    text = np.repeat(np.arange(len(docs)), lengths)
    index = np.arange(len(table)) - firsts[text]

    breaks = np.append((table[:, ATTRIBUTES.index("SENT_START")] == 1) | (index == 0), True)
    in_title = np.zeros(len(table), dtype=bool)
    line_ends: dict[int, list[int]] = {}
    for space in np.flatnonzero(is_space):
        newlines = docs[text[space]][index[space]].text.count("\n")
        breaks[space] |= newlines > 1
        if newlines:
            line_ends.setdefault(text[space], []).append(index[space])
    for i, doc in enumerate(docs):
        for start, end in _titles(doc, line_ends.get(i, [])):
            in_title[firsts[i] + start : firsts[i] + end] = True
            breaks[[firsts[i] + start, firsts[i] + end]] = True

    kept = np.flatnonzero(~is_space)
    attrs = dict(zip(map(str, ATTRIBUTES), np.ascontiguousarray(table[kept].T), strict=True))
    text, index = text[kept], index[kept]
    # Each word is looked up in a Doc that has it, since Docs need not share a vocabulary.
    lowers, first, word = np.unique(attrs["LOWER"], return_index=True, return_inverse=True)
    rows = [
        _describe(docs[i].vocab.strings[lower], docs[i].lang_)
        for lower, i in zip(lowers.tolist(), text[first].tolist(), strict=True)
    ]
    stem, variant, factor, *flags = np.array(rows, dtype=np.uint64).reshape(-1, 8).T.take(word, 1)
    has_letter, is_word, is_hyphen, ends_in_hyphen, compound = (flag == 1 for flag in flags)

    more = np.append(text[1:] == text[:-1], False)[: len(text)]
    # spaCy does not split "off‑peak" at U+2011, and may then tag it by its first part.
    modifier = compound & more & (attrs["POS"] == ADP) & np.roll(attrs["POS"] == NOUN, -1)
    for name, value in [("POS", "ADJ"), ("TAG", "JJ"), ("DEP", "amod")]:
        attrs[name][modifier] = get_string_id(value)
    unspaced = (attrs["SPACY"] == 0) & more
    tight = unspaced & (np.roll(index, -1) == index + 1)
    # A hyphen at the end of a line still ties; a dash between spaces does not.
    ties = ends_in_hyphen & unspaced & (~is_hyphen | np.roll(tight & is_word, 1))
    return Tokens(
        offsets=np.searchsorted(text, np.arange(len(docs) + 1)),
        text=text,
        doc_index=index,
        attrs=attrs,
        stem=stem,
        variant=variant,
        factor=factor,
        has_letter=has_letter,
        is_word=is_word & (ties | ~ends_in_hyphen),
        hyphenated=ties | np.roll(ties & is_hyphen, -1),
        sentence=np.cumsum(breaks)[kept],
        in_title=in_title[kept],
    )


def sums(values: Flags | Ints | Hashes, starts: Ints, ends: Ints) -> Ints:
    """The sum of the tokens' values over each span."""
    totals = np.zeros(len(values) + 1, dtype=np.int64)
    np.cumsum(values, out=totals[1:])
    return totals[ends] - totals[starts]


def widened(edges: Ints, starts: Ints, ends: Ints) -> tuple[Ints, Ints]:
    """Move each span's start and end outward to the nearest of the ascending `edges`."""
    return edges[np.searchsorted(edges, starts, "right") - 1], edges[np.searchsorted(edges, ends)]


def _describe(word: str, lang: str) -> tuple[int, ...]:
    has_letter = word.isalpha() or any(map(str.isalpha, word))
    ends_in_hyphen = word[-1] in HYPHENS and word != "--"
    return (
        *word_hashes(word, lang),
        has_letter,
        has_letter or any(map(str.isalnum, word)),
        ends_in_hyphen and len(word) == 1,
        ends_in_hyphen,
        "\u2011" in word[1:-1],
    )


def _titles(doc: Doc, line_ends: list[int]) -> list[tuple[int, int]]:
    """The user's title, or else a short first line that the next line does not continue."""
    if "title" in doc.spans:
        return [(span.start, span.end) for span in doc.spans["title"]]
    end = next((int(end) for end in line_ends if end > 0), len(doc))
    if end + 1 >= len(doc) or doc[end + 1].text[0].islower():
        return []
    return [(0, end)] if len(doc[:end].text.split()) <= TITLE_WORDS else []
