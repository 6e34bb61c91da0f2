"""The paper's model under each reading of its text, and its four baselines.

Each system takes training and test texts, and returns each test text's keyphrase spans. No library
has a semi-CRF, so those run on the package's lattice kernels.
"""

from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from scipy.optimize import minimize
from sklearn.naive_bayes import BernoulliNB
from spacy.symbols import ADJ

from scripts.isolated import run_peer
from scripts.keyphrases.convert import Parsed
from scripts.keyphrases.crfsuite import Spans, gold_tags, tagged_spans
from scripts.keyphrases.measures import extractor
from spacy_shorttext.keyphrases._lattice import viterbi
from spacy_shorttext.keyphrases.crf import Duration, Potentials, make_loss
from spacy_shorttext.keyphrases.features import is_noun, paper_values
from spacy_shorttext.keyphrases.gold import find_gold, gold_spans
from spacy_shorttext.keyphrases.segments import KP, NKP, Lattice, covered
from spacy_shorttext.keyphrases.settings import PRESETS
from spacy_shorttext.keyphrases.tokens import Flags, Floats, Ints, Tokens, read_tokens

PAPER = PRESETS["paper"]
READINGS = {
    "features": ["indicators", "counts"],
    "noun_group": ["nouns", "adjectives and nouns", "noun chunks"],
    "other_words": ["cut at L", "one by one"],
    "long_gold": ["cut at L", "dropped"],
}


def component(train: Parsed, test: Parsed, **config: Any) -> list[Spans]:
    """The installed component's `paper` preset. Viterbi needs no threshold, and so no folds."""
    fitted = extractor(preset="paper", **config).fit(train, dev=train[:1])
    return found_spans(fitted, test)


def found_spans(fitted: Any, test: Parsed) -> list[Spans]:
    docs = fitted.pipe(doc for doc, _ in test)
    return [[(span.start, span.end) for span in doc.spans["keyphrases"]] for doc in docs]


def path_spans(tokens: Tokens, lattice: Lattice, path: Flags) -> list[Spans]:
    """The keyphrases on a path, by text. Odd labels are keyphrases."""
    spans: list[Spans] = [[] for _ in tokens.offsets[1:]]
    chosen = lattice.order[(path & (lattice.labels % 2 == KP))[lattice.order]]
    for start, end in zip(lattice.starts[chosen], lattice.ends[chosen], strict=True):
        spans[tokens.text[start]].append((tokens.doc_index[start], tokens.doc_index[end - 1] + 1))
    return spans


class SemiCRF(NamedTuple):
    """The defaults are the `paper` preset's reading. `READINGS` lists the others."""

    features: str = "indicators"
    noun_group: str = "nouns"
    other_words: str = "cut at L"
    long_gold: str = "cut at L"
    max_length: int = PAPER.max_length
    duration: str = PAPER.duration
    constrained: bool = True
    by_length: bool = False  # Whether a transition depends on the next segment's length.

    def __call__(self, train: Parsed, test: Parsed) -> list[Spans]:
        tokens, lattice = self._lattice(train)
        gold = gold_spans(tokens, [find_gold(*pair) for pair in train])
        duration = Duration.fit(self.duration, gold[1] - gold[0])
        design, row = self._design(train, tokens, lattice, duration)
        loss = make_loss(lattice, self._gold_path(tokens, lattice, *gold))
        n_labels, width = lattice.labels.max() + 1, design.shape[1]
        previous = np.eye(2)[np.arange(n_labels) % 2]  # The last segment's length never counts.

        def potentials(weights: Floats, design: Floats, row: Ints) -> Potentials:
            transitions = previous @ weights[width:].reshape(2, n_labels)
            return Potentials((design @ weights[:width])[row], transitions)

        def objective(weights: Floats) -> tuple[Any, Floats]:
            value, d = loss(potentials(weights, design, row))
            gradient = np.append(np.bincount(row, d.scores) @ design, previous.T @ d.transitions)
            return value + PAPER.l2 / 2 * weights @ weights, gradient + PAPER.l2 * weights

        start, options = np.zeros(width + 2 * n_labels), {"ftol": 1e-6, "maxcor": 50}
        weights = minimize(objective, start, jac=True, method="L-BFGS-B", options=options).x

        tokens, lattice = self._lattice(test)
        scores, transitions = potentials(weights, *self._design(test, tokens, lattice, duration))
        if self.constrained:
            allowed = PAPER._replace(max_length=self.max_length).segments([doc for doc, _ in test])
            is_allowed = np.isin(
                _keys(lattice.starts, lattice.ends), _keys(allowed.starts, allowed.ends)
            )
            scores[(lattice.labels % 2 == KP) & ~is_allowed] = -np.inf
        prune = self.constrained and bool(weights[width - 1] >= 0)
        return path_spans(tokens, lattice, viterbi(lattice, scores, transitions, prune))

    @property
    def _longest(self) -> dict[int, int]:
        return {KP: self.max_length, NKP: self.max_length if self.other_words == "cut at L" else 1}

    def _lattice(self, data: Parsed) -> tuple[Tokens, Lattice]:
        tokens, parts = read_tokens([doc for doc, _ in data]), []
        room = tokens.offsets[tokens.text + 1] - np.arange(len(tokens.text))
        for label, longest in self._longest.items():
            for length in range(1, longest + 1):
                starts = np.flatnonzero(room >= length)
                labels = np.full_like(starts, label + 2 * (length - 1) * self.by_length)
                parts.append([starts, starts + length, labels])
        starts, ends, labels = np.concatenate(parts, axis=1)
        return tokens, Lattice(
            tokens.offsets, np.argsort(ends, kind="stable"), starts, ends, labels
        )

    def _gold_path(self, tokens: Tokens, lattice: Lattice, starts: Ints, ends: Ints) -> Flags:
        if self.long_gold == "dropped":
            starts, ends = (side[ends - starts <= self.max_length] for side in (starts, ends))
        edges = np.unique(np.concatenate([tokens.offsets, starts, ends]))
        inside, pieces = covered(starts, ends, len(tokens.text)), []
        for start, end in pairwise(edges):
            label = int(inside[start])
            step = self._longest[label]
            pieces += [(cut, min(cut + step, end), label) for cut in range(start, end, step)]
        starts, ends, labels = np.array(pieces).T
        return np.isin(
            2 * _keys(lattice.starts, lattice.ends) + lattice.labels % 2,
            2 * _keys(starts, ends) + labels,
        )

    def _design(
        self, data: Parsed, tokens: Tokens, lattice: Lattice, duration: Duration
    ) -> tuple[Floats, Ints]:
        """The distinct rows of features, with the duration last, and each segment's row."""
        values = paper_values(tokens, lattice, _nominal(data, tokens, self.noun_group))
        shape = (self.max_length + 1,) * 3 + (2,)
        row = np.ravel_multi_index((*values.T, lattice.labels % 2), shape)
        distinct, row = np.unique(row, return_inverse=True)
        *columns, label = np.unravel_index(distinct, shape)
        if self.features == "indicators":
            own = np.hstack([np.eye(self.max_length + 1)[column] for column in columns])
        else:
            own = np.column_stack(columns)
        by_label = [own * (label == which)[:, None] for which in (NKP, KP)]
        return np.column_stack([*by_label, duration(columns[2]) * label]), row


def semi_crf(train: Parsed, test: Parsed, max_length: int) -> list[Spans]:
    """Sarawagi and Cohen's model, in which a transition sees the whole next segment."""
    model = SemiCRF(max_length=max_length, duration="none", constrained=False, by_length=True)
    return model(train, test)


def weak_semi_crf(train: Parsed, test: Parsed, max_length: int) -> list[Spans]:
    """Muis and Lu's model, which chooses a segment's label and its length apart."""
    return SemiCRF(max_length=max_length, duration="none", constrained=False)(train, test)


def naive_bayes(train: Parsed, test: Parsed) -> list[Spans]:
    """Each word on its own. A run of keyphrase words is a phrase."""
    model = BernoulliNB().fit(np.concatenate(_word_features(train)), np.concatenate(_tags(train)))
    return [tagged_spans(model.predict(rows)) for rows in _word_features(test)]


def linear_chain(train: Parsed, test: Parsed) -> list[Spans]:
    def named(data: Parsed) -> list[list[list[str]]]:
        return [[[f"noun={a}", f"title={b}"] for a, b in rows] for rows in _word_features(data)]

    job = {"train": list(zip(named(train), _tags(train), strict=True)), "texts": named(test)}
    request = [job | {"c2": PAPER.l2 / 2, "probabilities": False}]
    (result,) = run_peer("keyphrases_crfsuite.py", request, threads=1)
    return [tagged_spans(tags) for tags in result["tags"]]


def _tags(data: Parsed) -> list[list[str]]:
    """The paper has two labels, so nothing marks a phrase's first word."""
    return [[tag.replace("B", "I") for tag in gold_tags(*pair)] for pair in data]


def _word_features(data: Parsed) -> list[Ints]:
    """For each token of each Doc, whether it is nominal and whether it occurs in the title."""
    tokens, words = SemiCRF(max_length=1)._lattice(data)
    values = paper_values(tokens, words, is_noun(tokens))
    features = [np.zeros((len(doc), 2), dtype=np.int64) for doc, _ in data]
    for rows, (start, end) in zip(features, pairwise(tokens.offsets), strict=True):
        rows[tokens.doc_index[start:end]] = values[start:end, :2]
    return features


def _nominal(data: Parsed, tokens: Tokens, noun_group: str) -> Flags:
    if noun_group == "nouns":
        return is_noun(tokens)
    if noun_group == "adjectives and nouns":  # An adjective counts where it leads up to a noun.
        last = np.diff(tokens.sentence, append=-1) != 0
        stops = np.flatnonzero((tokens.attrs["POS"] != ADJ) | last)
        return is_noun(tokens)[stops[np.searchsorted(stops, np.arange(len(last)))]]
    chunks = [(i, c.start, c.end) for i, (doc, _) in enumerate(data) for c in doc.noun_chunks]
    text, *edges = np.array(chunks).T
    starts, ends = (tokens.locate(text, edge) for edge in edges)
    return covered(starts, ends, len(tokens.text)) & (tokens.attrs["IS_STOP"] == 0)


def _keys(starts: Ints, ends: Ints) -> Ints:
    return (starts << 31) + ends
