"""From a lattice's probabilities to each text's ranked phrases, and the fit of that step."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from thinc.api import Model

from .crf import is_concave
from .gold import Gold
from .segments import Segments
from .tokens import Flags, Floats, Ints
from .words import stemmed


class Mentions(NamedTuple):
    """The mentions in a batch that do not overlap a better one, in text order."""

    text: Ints
    starts: Ints  # As indices into the Doc.
    ends: Ints
    ranks: Ints  # Of the mention's phrase within its text, from 0.
    log_odds: Floats  # Of the mention's phrase, before calibration.

    def where(self, kept: Flags | Ints) -> "Mentions":
        return Mentions._make(column[kept] for column in self)


class Outcomes(NamedTuple):
    """Phrases found in held-out texts, and whether each was gold."""

    log_odds: Floats
    correct: Flags
    n_gold: int


class Calibration(NamedTuple):
    """Platt scaling of the phrases' log odds, and the probability from which one is kept."""

    slope: float = 1.0
    intercept: float = 0.0
    threshold: float = 0.25

    def probabilities(self, log_odds: Floats) -> Floats:
        return 1 / (1 + np.exp(-(self.slope * log_odds + self.intercept)))

    @classmethod
    def fit(cls, outcomes: Sequence[Outcomes]) -> "Calibration":
        from scipy.optimize import minimize

        log_odds = np.concatenate([part.log_odds for part in outcomes])
        correct = np.concatenate([part.correct for part in outcomes])
        if not len(correct):
            return cls()

        def objective(params: Floats) -> tuple[float, Floats]:
            # The weak pull toward no change keeps a separable or tiny sample finite.
            logits, pull = params[0] * log_odds + params[1], params - [1, 0]
            errors = np.exp(-np.logaddexp(0, -logits)) - correct
            loss = (np.logaddexp(0, logits) - correct * logits).sum() + (pull**2).sum() / 2
            return loss, np.array([(errors * log_odds).sum(), errors.sum()]) + pull

        bounds = [(0.05, 20), (-30, 30)]
        fitted = cls(*minimize(objective, [1.0, 0.0], jac=True, bounds=bounds).x.tolist())
        # F1 at each distinct probability, from the highest down.
        levels, level = np.unique(-fitted.probabilities(log_odds), return_inverse=True)
        hits, kept = np.cumsum(np.bincount(level, correct)), np.cumsum(np.bincount(level))
        best = np.argmax(hits / (kept + sum(part.n_gold for part in outcomes)))
        return fitted._replace(threshold=float(-np.append(levels, 0)[best : best + 2].mean()))


def decode(model: Model, segments: Segments, decoder: str, prune: bool) -> Mentions:
    """Rank phrases by their mentions' mean probability. Viterbi keeps only those on its path."""
    from ._lattice import forward_backward, viterbi
    from ._spans import without_overlaps

    tokens, phrases, n = segments.tokens, segments.phrases, len(segments.starts)
    potentials = model.predict(segments)
    marginals = forward_backward(segments.lattice, *potentials)[1][:n]
    mean = np.clip(np.bincount(phrases, marginals) / np.bincount(phrases), 1e-12, 1 - 1e-12)
    log_odds = np.log(mean / (1 - mean))[phrases]
    first = np.unique(phrases, return_index=True)[1][phrases]
    order = np.lexsort((first, -log_odds, tokens.text[segments.starts]))
    if decoder == "viterbi":
        order = order[viterbi(segments.lattice, *potentials, prune and is_concave(model))[order]]
    else:
        starts, ends = segments.starts[order], segments.ends[order]
        order = order[without_overlaps(starts, ends, len(tokens.text))]

    starts, last = segments.starts[order], segments.ends[order] - 1
    text = tokens.text[starts]
    ranks = np.cumsum(np.diff(phrases[order], prepend=-1) != 0)
    ranks -= ranks[np.searchsorted(text, text)]
    mentions = Mentions(
        text, tokens.doc_index[starts], tokens.doc_index[last] + 1, ranks, log_odds[order]
    )
    return mentions.where(np.argsort(order))


def judge(mentions: Mentions, segments: Segments, golds: Sequence[Gold]) -> Outcomes:
    phrases = mentions.where(
        np.unique((mentions.text << 32) + mentions.ranks, return_index=True)[1]
    )
    docs = segments.docs
    correct = [
        stemmed(docs[i][start:end].text, docs[i].lang_) in golds[i].present
        for i, start, end in zip(*(column.tolist() for column in phrases[:3]), strict=True)
    ]
    n_gold = sum(len(gold.present) for gold in golds)
    return Outcomes(phrases.log_odds, np.array(correct, dtype=bool), n_gold)
