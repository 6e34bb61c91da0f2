"""Which spans may be keyphrases.

A candidate function takes a Doc and the most tokens that a phrase may have, and returns pairs of
a start and an end. Order and repeats do not matter.
"""

from collections.abc import Callable, Sequence

import numpy as np
from spacy.strings import hash_string
from spacy.symbols import ADJ, NOUN, NUM, PROPN, VERB, X
from spacy.tokens import Doc
from spacy.util import registry

from .tokens import Ints, sums

Candidates = Callable[[Doc, int], Ints | Sequence[tuple[int, int]]]

_HYPHEN = hash_string("-")
_WITHOUT = 'config={{"candidates": {{"@misc": "spacy_shorttext.{}.v1"}}}}'


def noun_chunk_parts(doc: Doc, max_length: int) -> Ints:
    if doc.noun_chunks_iterator is None:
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
    require_pos(doc, "Noun chunks")
    return _parts(doc, [chunk[:2] for chunk in doc.noun_chunks_iterator(doc)], max_length)


def pos_runs(doc: Doc, max_length: int) -> Ints:
    """Parts of runs of nouns and their modifiers, where the part has a noun."""
    require_pos(doc, "Part-of-speech candidates")
    pos, word, is_space = doc.to_array(["POS", "ORTH", "IS_SPACE"]).reshape(-1, 3).T
    is_noun = (pos == NOUN) | (pos == PROPN) | (pos == X)
    inside = is_noun | (pos == ADJ) | (pos == NUM) | (is_space == 1)
    for i in np.flatnonzero(pos == VERB).tolist():
        inside[i] = "VerbForm=Part" in str(doc[i].morph)
    for i in np.flatnonzero(word == _HYPHEN).tolist():
        inside[max(i - 1, 0) : i + 2] |= not doc[i].whitespace_
    runs = np.flatnonzero(np.diff(inside, prepend=False, append=False)).reshape(-1, 2)
    parts = _parts(doc, runs, max_length)
    return parts[sums(is_noun, parts[:, 0], parts[:, 1]) > 0]


def all_spans(doc: Doc, max_length: int) -> Ints:
    return _parts(doc, [(0, len(doc))], max_length)


def require_pos(doc: Doc, who: str) -> None:
    if not doc.has_annotation("POS"):
        raise ValueError(
            f"{who} need part-of-speech tags, but this text has none. Put 'tagger' and "
            "'attribute_ruler' (or 'morphologizer') before the keyphrase component, or train it "
            f"with {_WITHOUT.format('all_spans')}."
        )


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
