"""The kernels on features and spans, against naive references."""

from itertools import combinations, product

import numpy as np
import pytest

from spacy_shorttext.keyphrases import _hashing, _spans
from spacy_shorttext.keyphrases.features import _compile
from spacy_shorttext.keyphrases.tables import look_up, make_table


@pytest.fixture(params=range(5))
def rng(request):
    return np.random.default_rng(request.param)


def random_spans(rng, n, n_tokens):
    starts = rng.integers(n_tokens - 3, size=n)
    return starts, starts + rng.integers(1, 4, size=n)


def test_features_share_a_key_only_where_they_share_their_values(rng):
    word, size = rng.integers(1, 4, size=30), rng.integers(2, size=50)
    sentence, (starts, ends) = np.arange(30) // 10, random_spans(rng, 50, 30)

    def at(token, start):
        return word[token] if 0 <= token < 30 and sentence[token] == sentence[start] else 0

    wanted = []
    for start, end, own in zip(starts, ends, size, strict=True):
        row = [("a", at(start - 2, start), at(end, start)), ("b", word[start], own)]
        wanted.append(row + [("c", at(token, start)) for token in range(start, end)])
    templates = ("first-2.word last+1.word", "first.word size", "inner.word")
    tables = word[None].astype(np.uint64), size[None].astype(np.uint64)
    compiled = _compile(templates, ("word",), ("size",))
    rows, keys = _hashing.hash_features(*compiled, *tables, sentence, starts, ends)
    assert np.diff(rows).tolist() == [len(row) for row in wanted]
    features = [feature for row in wanted for feature in row]
    assert len(set(zip(features, keys, strict=True))) == len(set(features)) == len(set(keys))


@pytest.mark.parametrize("size", [0, 1, 100])
def test_look_up(rng, size):
    keys = rng.integers(2**64, size=200, dtype=np.uint64)
    known = sorted(keys[:size].tolist())
    wanted = [known.index(key) if key in known else -1 for key in keys.tolist()]
    assert look_up(make_table(np.array(known, dtype=np.uint64)), keys).tolist() == wanted


def test_multiplying(rng):
    rows = np.append(0, np.cumsum(rng.integers(5, size=8)))
    columns, dense = rng.integers(-1, 6, size=rows[-1], dtype=np.int32), rng.normal(size=(8, 2))
    counts = np.zeros((8, 7))
    np.add.at(counts, (np.repeat(np.arange(8), np.diff(rows)), columns), 1)
    matrix, vector = np.hstack([counts[:, :6], dense]), rng.normal(size=8)
    assert _hashing.multiply(rows, columns, dense, vector) == pytest.approx(matrix @ vector)
    assert _hashing.multiply_back(rows, columns, dense, vector, 8) == pytest.approx(vector @ matrix)


def test_position_rank(rng):
    text = np.repeat([0, 1], 12)
    words = rng.integers(5, size=24) + 5 * text
    positions = np.tile(np.sort(rng.choice(30, 12, replace=False)), 2)
    links = np.zeros((words.max() + 1,) * 2)
    for i, j in combinations(range(24), 2):
        if text[i] == text[j] and positions[j] - positions[i] < 4:
            np.add.at(links, ([words[i], words[j]], [words[j], words[i]]), 1)
    rank = restart = np.bincount(words, 1 / (positions + 1)) / (1 / (positions[:12] + 1)).sum()
    for _ in range(10):
        rank = 0.15 * restart + 0.85 * links @ (rank / np.maximum(links.sum(0), 1))
    assert _hashing.position_rank(words, text, positions, 4) == pytest.approx(rank)


def test_parts_of_regions(rng):
    words = np.flatnonzero(rng.random(25) < 0.8)
    regions = np.sort(rng.integers(26, size=(3, 2)))
    wanted = [
        [words[i], words[j] + 1]
        for i, j in product(range(len(words)), repeat=2)
        if 0 <= j - i < 3 and any(start <= words[i] and words[j] < end for start, end in regions)
    ]
    assert _spans.parts(words, regions, 3).tolist() == wanted


def test_span_hashes(rng):
    values = rng.integers(2**64, size=20, dtype=np.uint64)
    starts, ends = random_spans(rng, 30, 20)
    wanted = [
        sum(int(values[token]) * 31 ** int(end - token - 1) for token in range(start, end)) % 2**64
        for start, end in zip(starts, ends, strict=True)
    ]
    assert _spans.span_hashes(values, np.full(20, 31, np.uint64), starts, ends).tolist() == wanted


def test_earlier_spans_win_overlaps(rng):
    starts, ends = random_spans(rng, 15, 20)
    kept = []
    for span in range(15):
        if all(ends[span] <= starts[other] or ends[other] <= starts[span] for other in kept):
            kept.append(span)
    assert np.flatnonzero(_spans.without_overlaps(starts, ends, 20)).tolist() == kept
