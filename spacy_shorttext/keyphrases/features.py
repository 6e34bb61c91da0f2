"""The linear scorer's features.

A template names what it joins: `first.tag` is the tag of a candidate's first token, `last+1.pos`
the part of speech after it, `inner.stem` each of its stems in turn, and a bare name a property of
the whole candidate. Any change here changes what saved weights mean: raise VERSION.
"""

import re
from collections.abc import Mapping
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from spacy.strings import get_string_id
from spacy.symbols import ADJ, NOUN, PROPN

from .segments import Lattice, Segments, covered, number_within_texts
from .tables import Table, look_up, make_table
from .tokens import Flags, Floats, Hashes, Ints, Tokens, sums
from .words import BASE

VERSION = 1

DELEXICALISED = (
    *["length", "tags", "parts", "parts grows", "parts first-1.pos", "parts last+1.pos"],
    *["first.tag grows", "last.tag grows", "first.dep grows", "last.dep grows", "grows length"],
    *["first.shape single", "last.shape single", "first.size single", "last.size single"],
    *["first.stop first.pos single", "last.stop last.pos single"],
    *["first-1.tag first.tag", "last.tag last+1.tag", "first-1.dep first.dep"],
    *["last.dep last+1.dep", "first-2.pos first-1.pos", "last+1.pos last+2.pos"],
    *["first-1.tag first-1.stop", "first-1.size first-1.pos grows", "last+1.size last+1.pos grows"],
    *["last+1.shape last+2.shape", "first-1.shape first.shape", "inner.tag", "inner.shape"],
    *["count words", "count_whole grows", "count_left grows", "count_right grows"],
    *["first.count first-1.count grows", "last.count last+1.count grows"],
    *["titled words", "title_share words", "start single", "text_length single"],
)
LEXICAL = (
    *["first.stem single", "last.stem single", "inner.stem", "first.suffix", "last.suffix single"],
    *["first.stem grows", "last.stem grows", "first-1.stem grows", "last+1.stem grows"],
    *["inner.stem inner+1.stem", "inner.dep", "inner.suffix", "first.suffix first.tag"],
    *["first-1.suffix first-1.pos", "last+1.suffix last+1.pos"],
    *["inner.rate inner.pos", "inner.texts inner.pos"],
    *["first-1.word", "last+1.word", "first-2.word first-1.word", "last+1.word last+2.word"],
    *["seen chosen single", "first.texts single first.pos", "last.texts single"],
    *["first-1.texts first-1.pos grows", "last+1.texts last+1.pos grows", "rarest single"],
    *["first.rate single", "last.rate single", "mean_rate words", "top_rate words"],
    *["first-1.rate first-1.pos grows", "last+1.rate last+1.pos grows"],
)


class Features(NamedTuple):
    """Hashed indicators, as the rows of a sparse matrix, beside real-valued features."""

    rows: Ints
    keys: Hashes
    dense: Floats  # Shape (rows, features).


def rich_features(segments: Segments, memory: Mapping[str, Table] | None) -> Features:
    """A row for each candidate. Without a `memory`, no feature holds a word."""
    from ._hashing import hash_features

    tokens = segments.tokens
    by_token, by_span, dense = _describe(segments)
    templates: tuple[str, ...] = DELEXICALISED
    if memory is not None:
        _recall(segments, memory, by_token, by_span)
        templates += LEXICAL
    rows, keys = hash_features(
        *_compile(templates, tuple(by_token), tuple(by_span)),
        np.array(list(by_token.values()), dtype=np.uint64),
        np.array(list(by_span.values()), dtype=np.uint64),
        tokens.sentence,
        segments.starts,
        segments.ends,
    )
    return Features(rows, keys, np.column_stack(dense))


def remember(segments: Segments) -> dict[str, Table]:
    """In how many training texts each word and candidate phrase occurs, and in how many as gold."""
    tables = {}
    for name, (stems, text, gold) in _occurrences(segments).items():
        keys, seen = _texts_with(stems, text)
        gold_keys, counts = _texts_with(stems[gold], text[gold])
        chosen = np.zeros_like(seen)
        chosen[np.searchsorted(keys, gold_keys)] = counts
        tables[name] = make_table(keys, seen=seen, chosen=chosen)
    return tables


def paper_features(segments: Segments) -> Features:
    """A row for each segment: indicators of the values of the paper's three features, by label."""
    tokens, lattice = segments.tokens, segments.lattice
    values = paper_values(tokens, lattice, is_noun(tokens))
    n, width = values.shape
    numbers = (2 * values + lattice.labels[:, None]) * width + np.arange(width) + 1
    keys = numbers.ravel().astype(np.uint64) * np.uint64(BASE)
    return Features(np.arange(n + 1) * width, keys, np.zeros((n, 0)))


def is_noun(tokens: Tokens) -> Flags:
    return np.isin(tokens.attrs["POS"], [NOUN, PROPN])


def paper_values(tokens: Tokens, lattice: Lattice, nominal: Flags) -> Ints:
    """For each segment, its nominal words, its words that occur in the title, and its length."""
    words = number_within_texts(tokens.stem, tokens.text)
    titled = sums(np.bincount(words, tokens.in_title)[words] > 0, lattice.starts, lattice.ends)
    nouns, lengths = sums(nominal, lattice.starts, lattice.ends), lattice.ends - lattice.starts
    titled = np.where((nouns == lengths) & (titled > 0), lengths, titled)
    return np.column_stack([nouns, titled, lengths])


def _describe(segments: Segments) -> tuple[dict[str, Any], dict[str, Any], list[Floats]]:
    """What the text itself says of each token and of each candidate."""
    from ._hashing import position_rank

    tokens, starts, ends = segments.tokens, segments.starts, segments.ends
    attrs, phrases, text = tokens.attrs, segments.phrases, tokens.text[starts]
    words = number_within_texts(tokens.stem, tokens.text)
    word_count = np.bincount(words)[words]
    position = np.arange(len(words)) - tokens.offsets[tokens.text]
    text_length = np.diff(tokens.offsets)
    n_words = sums(tokens.is_word, starts, ends)
    titled_words = sums(
        (np.bincount(words, tokens.in_title)[words] > 0) & tokens.is_word, starts, ends
    )

    # Whether a longer candidate shares this one's end, or its start: the edges of its chunk.
    leftmost = np.full(len(words) + 1, len(words))
    np.minimum.at(leftmost, ends, starts)
    grows_left, grows_right = leftmost[ends] < starts, np.diff(starts, append=-1) == 0

    def mentions(where: Flags | None = None) -> Any:
        return np.bincount(phrases, where)[phrases]

    count, count_whole = mentions(), mentions(~grows_left & ~grows_right)
    first, last = np.full(len(starts), len(words)), np.zeros(len(starts), dtype=np.int64)
    np.minimum.at(first, phrases, position[starts])
    np.maximum.at(last, phrases, position[starts])
    first, last = first[phrases], last[phrases]

    content = np.where(
        attrs["POS"] == 0, attrs["IS_STOP"] == 0, np.isin(attrs["POS"], [NOUN, PROPN, ADJ])
    )
    content &= tokens.has_letter
    rank = np.zeros(len(words))
    ranks = position_rank(words[content], tokens.text[content], position[content], 10)
    rank[content] = ranks[words[content]]
    best = np.full(len(text_length), 1e-12)
    np.maximum.at(best, tokens.text, rank)
    # Whole numbers sum exactly, so that a text's features do not depend on its batch.
    rank = (1000 * rank / best[tokens.text]).astype(np.int64)
    centrality = sums(rank, starts, ends) / 1000

    by_token = {
        "word": attrs["LOWER"],
        "stem": tokens.stem,
        "suffix": attrs["SUFFIX"],
        "tag": attrs["TAG"],
        "pos": attrs["POS"],
        "dep": attrs["DEP"],
        "shape": attrs["SHAPE"],
        "stop": attrs["IS_STOP"],
        "size": np.minimum(attrs["LENGTH"], 13),
        "count": np.minimum(word_count, 3),
    }
    by_span = {
        "length": ends - starts,
        "words": np.minimum(n_words, 4),
        "single": n_words == 1,
        "tags": segments.hashes(attrs["TAG"]),
        "parts": segments.hashes(attrs["POS"]),
        "grows": grows_left + 2 * grows_right,
        "count": _binned(count, 5),
        "count_whole": _binned(count_whole, 4),
        "count_left": np.ceil(2 * mentions(~grows_left) / count) + 3 * (count > 1),
        "count_right": np.ceil(2 * mentions(~grows_right) / count) + 3 * (count > 1),
        "titled": (mentions(tokens.in_title[starts]) > 0) + 1 * tokens.in_title[starts],
        "title_share": np.ceil(2 * titled_words / np.maximum(n_words, 1))
        + (titled_words == n_words),
        "start": _binned(first / 4, 8),
        "text_length": _binned(text_length[text] / 32, 5),
    }
    dense = [
        np.log(np.minimum(count, 16)),
        np.log(centrality + 0.05),
        centrality / np.maximum(n_words, 1),
        rank[starts] / 1000,
        rank[ends - 1] / 1000,
        first / text_length[text],
        (last - first) / text_length[text],
    ]
    return by_token, by_span, dense


def _recall(
    segments: Segments,
    memory: Mapping[str, Table],
    by_token: dict[str, Any],
    by_span: dict[str, Any],
) -> None:
    """Add what the training texts say of each word and phrase."""
    counts = []
    for name, (stems, text, gold) in _occurrences(segments).items():
        found = look_up(memory[name], stems)
        seen, chosen = memory[name]["seen"][found], memory[name]["chosen"][found]
        if gold is not None:
            # A training text must not see its own labels, as no later text will.
            own = number_within_texts(stems, text)
            seen, chosen = seen - 1, chosen - (np.bincount(own, gold)[own] > 0)
        counts.append((seen, chosen))
    (texts, in_gold), (seen, chosen) = counts
    spans, is_word = (segments.starts, segments.ends), segments.tokens.is_word
    rate = 100 * (in_gold + 1) // (texts + 2)
    by_token["texts"], by_token["rate"] = _binned(texts, 9), rate * 8 // 100
    by_span["seen"], by_span["chosen"] = _binned(seen, 6), _binned(chosen, 4)
    by_span["rarest"] = sum(sums(texts < 2**n, *spans) > 0 for n in range(7))
    by_span["top_rate"] = sum(sums(rate > n, *spans) > 0 for n in range(20, 81, 15))
    by_span["mean_rate"] = sums(rate * is_word, *spans) // (10 * sums(is_word, *spans))


def _occurrences(segments: Segments) -> dict[str, tuple[Hashes, Ints, Flags | None]]:
    """The stem, the text and, in training, the label of each token and of each candidate."""
    tokens, starts, gold = segments.tokens, segments.starts, segments.gold
    inside = None if gold is None else covered(starts[gold], segments.ends[gold], len(tokens.text))
    return {
        "words": (tokens.stem, tokens.text, inside),
        "phrases": (segments.hashes(tokens.stem), tokens.text[starts], gold),
    }


def _texts_with(hashes: Hashes, text: Ints) -> tuple[Hashes, Ints]:
    first = np.unique(hashes + text.astype(np.uint64), return_index=True)[1]
    return np.unique_counts(hashes[first])


def _binned(values: Any, most: int) -> Ints:
    """0, 1, 2 to 3, 4 to 7 and so on become 0, 1, 2, 3 and so on, up to `most`."""
    return np.clip(np.frexp(values)[1], 0, most)


@cache
def _compile(
    templates: tuple[str, ...], by_token: tuple[str, ...], by_span: tuple[str, ...]
) -> tuple[Ints, Hashes]:
    """Templates as the arrays that `hash_features` reads."""
    from ._hashing import FIRST, INNER, LAST, SEGMENT

    anchors = {"first": FIRST, "last": LAST, "inner": INNER}
    compiled = np.full((len(templates), 3, 3), -1)
    for i, template in enumerate(templates):
        for j, part in enumerate(template.split()):
            if match := re.fullmatch(r"(\w+)([+-]\d)?\.(\w+)", part):
                compiled[i, j] = anchors[match[1]], int(match[2] or 0), by_token.index(match[3])
            else:
                compiled[i, j] = SEGMENT, 0, by_span.index(part)
    return compiled, np.array(
        [get_string_id(f"template {template}") for template in templates], dtype=np.uint64
    )
