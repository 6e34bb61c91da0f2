"""Which spans may be keyphrases.

A candidate function takes a Doc and the most tokens that a phrase may have, and returns pairs of
a start and an end. Order and repeats do not matter.
"""

import re
from collections.abc import Callable, Sequence

import numpy as np
from spacy.symbols import ADJ, NOUN, NUM, PROPN, SPACE, VERB, X
from spacy.tokens import Doc
from spacy.util import registry

from .tokens import Flags, Ints, sums, widened
from .words import HYPHENS

Candidates = Callable[[Doc, int], Ints | Sequence[tuple[int, int]]]

_HYPHEN = re.compile(f"[{HYPHENS}]")
_IS_NOUN = np.isin(np.arange(128), [NOUN, PROPN, X])
_IS_NOMINAL = np.isin(np.arange(128), [NOUN, PROPN, X, ADJ, NUM, SPACE])
_WITHOUT = 'config={{"candidates": {{"@misc": "spacy_shorttext.{}.v1"}}}}'


def noun_chunk_parts(doc: Doc, max_length: int) -> Ints:
    """Parts of noun chunks, each widened over the nouns and modifiers next to it.

    A noun that the parser left out of every chunk, as often in a headline, is a chunk of its own.
    """
    chunker = doc.noun_chunks_iterator  # type: ignore[attr-defined]
    if chunker is None:
        raise ValueError(
            f"spaCy has no noun chunks for the language '{doc.lang_}'. Take the keyphrase "
            f"candidates from a tagger, with {_WITHOUT.format('pos_runs')}, or without one, with "
            f"{_WITHOUT.format('all_spans')}."
        )
    if not doc.has_annotation("DEP"):
        raise ValueError(
            "Keyphrase candidates come from noun chunks, which need a parser, but this text has "
            "no dependency parse. Put 'parser' before the component, as in a trained pipeline "
            f"such as en_core_web_sm, or use {_WITHOUT.format('pos_runs')} with a tagger, or "
            f"{_WITHOUT.format('all_spans')} with neither."
        )
    _require_pos(doc, "Noun chunks")
    chunks = np.array([chunk[:2] for chunk in chunker(doc)], dtype=np.int64).reshape(-1, 2)
    chunks = np.concatenate([chunks, np.flatnonzero(_nouns(doc))[:, None] + np.arange(2)])
    inside = _nouns_and_modifiers(doc)
    edges = np.flatnonzero(~(np.append(False, inside) & np.append(inside, False)))
    return _parts(doc, np.column_stack(widened(edges, *chunks.T)), max_length)


def pos_runs(doc: Doc, max_length: int) -> Ints:
    """Parts of runs of nouns and their modifiers, where the part has a noun."""
    _require_pos(doc, "Part-of-speech candidates")
    runs = np.flatnonzero(np.diff(_nouns_and_modifiers(doc), prepend=False, append=False))
    parts = _parts(doc, runs.reshape(-1, 2), max_length)
    return parts[sums(_nouns(doc), *parts.T) > 0]


def all_spans(doc: Doc, max_length: int) -> Ints:
    return _parts(doc, [(0, len(doc))], max_length)


def _require_pos(doc: Doc, who: str) -> None:
    if not doc.has_annotation("POS"):
        raise ValueError(
            f"{who} need part-of-speech tags, but this text has none. Put 'tagger' and "
            "'attribute_ruler' (or 'morphologizer') before the keyphrase component, or train it "
            f"with {_WITHOUT.format('all_spans')}."
        )


def _nouns(doc: Doc) -> Flags:
    return _IS_NOUN[doc.to_array("POS").astype(np.int64)]


def _nouns_and_modifiers(doc: Doc) -> Flags:
    """Nouns, adjectives, numbers, participles, hyphenated words, and whitespace."""
    pos, words, morphs, spaced = doc.to_array(["POS", "ORTH", "MORPH", "SPACY"]).reshape(-1, 4).T
    inside, strings = _IS_NOMINAL[pos.astype(np.int64)], doc.vocab.strings
    for i in np.flatnonzero(pos == VERB).tolist():
        inside[i] = morphs[i] != 0 and "VerbForm=Part" in strings[int(morphs[i])]
    for i, word in enumerate(words.tolist()):
        if _HYPHEN.search(text := strings[word]):
            if len(text) > 2:
                inside[i] = True
            elif not spaced[i]:
                inside[max(i - 1, 0) : i + 2] = True
    return inside


def _parts(doc: Doc, regions: Ints | Sequence[tuple[int, int]], max_length: int) -> Ints:
    """Every span within a region that has up to `max_length` tokens besides whitespace."""
    from ._spans import parts

    words = np.flatnonzero(doc.to_array("IS_SPACE") == 0)
    return parts(words, np.array(regions, dtype=np.int64).reshape(-1, 2), max_length)


@registry.misc("spacy_shorttext.noun_chunk_parts.v1")
def make_noun_chunk_parts() -> Candidates:
    return noun_chunk_parts


@registry.misc("spacy_shorttext.pos_runs.v1")
def make_pos_runs() -> Candidates:
    return pos_runs


@registry.misc("spacy_shorttext.all_spans.v1")
def make_all_spans() -> Candidates:
    return all_spans


BUILT_IN: dict[str, Candidates] = {f.__name__: f for f in [noun_chunk_parts, pos_runs, all_spans]}
