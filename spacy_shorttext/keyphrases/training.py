"""Fit a CRF and its calibration to Docs with gold keyphrases."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from spacy.tokens import Doc
from spacy.util import logger
from thinc.api import Model

from .crf import Duration, minimise
from .decoding import Calibration, Outcomes, decode, judge
from .gold import Gold, among, gold_spans
from .segments import Segments, every_span
from .settings import Settings

Labelled = Sequence[tuple[Doc, Gold]]

FOLDS = 5
# Folds are held out one after another until the threshold rests on this many texts.
HELD_OUT = 150


class Coverage(NamedTuple):
    """How much of the gold a model can learn from."""

    phrases: int  # Gold keyphrases, each counted once a text.
    found: int  # Those that occur in their text.
    mentions: int  # Their mentions.
    too_long: int  # Mentions of more than `max_length` tokens.
    reachable: int  # Mentions that are candidates.

    def __str__(self) -> str:
        return (
            f"Found {self.found} of {self.phrases} gold keyphrases in their texts. The candidates "
            f"reach {self.reachable} of {self.mentions} mentions; {self.too_long} of the others "
            "are longer than max_length."
        )


def labelled_segments(settings: Settings, data: Labelled) -> Segments:
    segments = settings.segments([doc for doc, _ in data])
    segments.gold = among(segments, *gold_spans(segments.tokens, [gold for _, gold in data]))
    return segments


def report_coverage(settings: Settings, segments: Segments, data: Labelled) -> Coverage:
    assert segments.gold is not None
    golds = [gold for _, gold in data]
    starts, ends = gold_spans(segments.tokens, golds)
    coverage = Coverage(
        phrases=sum(len(gold.phrases) for gold in golds),
        found=sum(len(gold.present) for gold in golds),
        mentions=len(starts),
        too_long=int((ends - starts > settings.max_length).sum()),
        reachable=int(segments.gold.sum()),
    )
    if coverage.phrases and not coverage.reachable:
        raise ValueError(
            f"No gold keyphrase can be learned. {coverage} Give phrases that occur in their "
            "texts, raise max_length, or choose wider candidates."
        )
    complete = coverage.found == coverage.phrases and coverage.reachable == coverage.mentions
    (logger.info if complete else logger.warning)("%s", coverage)
    return coverage


def paper_segments(segments: Segments, data: Labelled, max_length: int) -> Segments:
    """The paper trains on all spans, and constrains only decoding.

    Its examples show keyphrases longer than L, so those are cut into segments from the left.
    """
    tokens = segments.tokens
    spans = Segments(segments.docs, tokens, *every_span(tokens, max_length), segments.other_length)
    pieces = [
        (cut, min(cut + max_length, end))
        for start, end in zip(*gold_spans(tokens, [gold for _, gold in data]), strict=True)
        for cut in range(start, end, max_length)
    ]
    spans.gold = among(spans, *np.array(pieces, dtype=np.int64).reshape(-1, 2).T)
    return spans


def prepare(model: Model, settings: Settings, segments: Segments, data: Labelled) -> None:
    """Fit the duration and give the model its weights, ready for either kind of training."""
    starts, ends = gold_spans(segments.tokens, [gold for _, gold in data])
    model.attrs["duration"] = Duration.fit(settings.duration, (ends - starts)[starts < ends])
    model.initialize(X=segments)


def train(
    model: Model, settings: Settings, segments: Segments, data: Labelled, dev: Labelled | None
) -> Calibration:
    """Fit on all `data` by L-BFGS. Calibrate on `dev`, or on folds held out from earlier fits."""
    held_out = []
    if dev is None and len(data) >= FOLDS:
        start = model.to_bytes()
        for fold in range(min(FOLDS, -(-HELD_OUT * FOLDS // len(data)))):
            rest = [pair for i, pair in enumerate(data) if i % FOLDS != fold]
            _fit(model, settings, labelled_segments(settings, rest), rest)
            held_out.append(outcomes(model, settings, data[fold::FOLDS]))
            model.from_bytes(start)
    _fit(model, settings, segments, data)
    return Calibration.fit(held_out or [outcomes(model, settings, dev or data)])


def _fit(model: Model, settings: Settings, segments: Segments, data: Labelled) -> None:
    if settings.preset == "paper":
        segments = paper_segments(segments, data, settings.max_length)
    prepare(model, settings, segments, data)
    minimise(model, segments, settings.l2)


def outcomes(model: Model, settings: Settings, data: Labelled) -> Outcomes:
    segments = settings.segments([doc for doc, _ in data])
    mentions = decode(model, segments, settings.decoder, settings.prune)
    return judge(mentions, segments, [gold for _, gold in data])
