"""The `dmsmcrf_keyphrases` component: Docs in, keyphrases out."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from itertools import islice, pairwise
from pathlib import Path
from typing import Any, Self

import numpy as np
import srsly
from spacy.language import Language
from spacy.pipeline import TrainablePipe
from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import minibatch
from thinc.api import Model, Optimizer, set_dropout_rate

from .._inputs import annotated_copies, as_docs, whole_corpus
from .._storage import Saved
from . import features, training
from .annotations import Annotator, Found
from .candidates import Candidates
from .crf import build_crf, make_loss
from .decoding import Calibration, decode
from .gold import checked_pairs, example_gold, find_gold, with_title
from .layers import build_linear_scorer
from .scoring import score_keyphrases
from .settings import Settings, resolve
from .training import Coverage, Labelled

Pairs = Iterable[tuple[str | Doc, Iterable[str]]]

STARTER = Path(__file__).parent / "starter.bin"
# The starter's probabilities shift from subject to subject, so besides those above its threshold
# it keeps a text's phrases that are at least this likely, relative to the best.
STARTER_SHARE = 0.3


@Language.factory(
    "dmsmcrf_keyphrases",
    assigns=["doc.spans", "doc._.keyphrases"],
    default_config={
        "preset": "default",
        "top_n": None,
        "decoder": None,
        "threshold": None,
        "candidates": None,
        "max_length": None,
        "duration": None,
        "prune": None,
        "l2": None,
        "model": None,
        "extension": "keyphrases",
        "spans_key": None,
    },
    default_score_weights={"keyphrases_f": 1.0, "keyphrases_p": 0.0, "keyphrases_r": 0.0},
)
def make_keyphrases(
    nlp: Language,
    name: str,
    preset: str,
    top_n: int | None,
    decoder: str | None,
    threshold: float | None,
    candidates: Callable | None,
    max_length: int | None,
    duration: str | None,
    prune: bool | None,
    l2: float | None,
    model: Model | None,
    extension: str,
    spans_key: str | None,
) -> "KeyphraseExtractor":
    settings = resolve(
        preset,
        top_n=top_n,
        decoder=decoder,
        threshold=threshold,
        candidates=candidates,
        max_length=max_length,
        duration=duration,
        prune=prune,
        l2=l2,
    )
    scorer = model or build_linear_scorer("paper" if preset == "paper" else "rich")
    annotator = Annotator(extension, spans_key or extension)
    return KeyphraseExtractor(nlp, name, settings, scorer, annotator)


class KeyphraseExtractor(Saved, TrainablePipe):  # type: ignore[misc]
    """Keyphrases from a duration-modelled semi-Markov CRF (Lu and Chow 2021)."""

    _factory = "dmsmcrf_keyphrases"
    _format = 1
    model: Model

    def __init__(
        self, nlp: Language, name: str, settings: Settings, scorer: Model, annotator: Annotator
    ) -> None:
        super().__init__(nlp.vocab, build_crf(scorer), name)
        self.settings = settings
        self.coverage: Coverage | None = None
        self._nlp, self._annotator = nlp, annotator
        self._calibration = Calibration()
        self._weights: str | None = None  # "starter" or "fitted", once there are any.
        # While `update` trains the model: tokenised texts to calibrate on, and whether that is due.
        self._dev: list[Example] = []
        self._stale = False
        self._start_over(with_starter=True)

    @property
    def threshold(self) -> float:
        """The probability from which a phrase is kept: the setting, or else the fitted one."""
        self._recalibrate()
        if self.settings.threshold is not None:
            return self.settings.threshold
        return 0.0 if self.settings.decoder == "viterbi" else self._calibration.threshold

    @property
    def is_trainable(self) -> bool:
        """Whether `update` trains the scorer. The linear one is fitted whole, by L-BFGS."""
        return self.model.layers[0].name != "linear_scorer"

    @property
    def _is_ready(self) -> bool:
        return self._weights is not None

    def predict(self, docs: Iterable[Doc]) -> list[Found]:
        docs, settings = list(docs), self.settings
        self._check_ready(docs)
        if not docs:
            return []
        floor = np.full(len(docs), self.threshold)
        mentions = decode(self.model, settings.segments(docs), settings.decoder, settings.prune)
        scores = self._calibration.probabilities(mentions.log_odds)
        if self._weights == "starter" and settings.threshold is None:
            best = mentions.ranks == 0
            text = mentions.text[best]
            floor[text] = np.minimum(floor[text], STARTER_SHARE * scores[best])
        kept = scores >= floor[mentions.text]
        if settings.top_n is not None:
            kept = (mentions.ranks < settings.top_n) & (kept | (settings.threshold is None))
        mentions = mentions.where(kept)
        columns = [
            c.tolist() for c in (mentions.starts, mentions.ends, mentions.ranks, scores[kept])
        ]
        cuts = np.searchsorted(mentions.text, np.arange(len(docs) + 1)).tolist()
        return [Found(*(column[a:b] for column in columns)) for a, b in pairwise(cuts)]

    def set_annotations(self, docs: Iterable[Doc], scores: list[Found]) -> None:
        for doc, found in zip(docs, scores, strict=True):
            self._annotator(doc, found)

    def fit(self, pairs: Pairs, dev: Pairs | None = None) -> Self:
        """Fit to pairs of a text and its keyphrases. The threshold comes from `dev` if given."""
        self._fit(self._from_pairs(pairs), None if dev is None else self._from_pairs(dev))
        return self

    def initialize(  # type: ignore[override]
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        dev: Callable | None = None,
    ) -> None:
        """Fit the linear scorer, or ready another for `update`. `dev` is a corpus reader."""
        nlp = self._nlp = nlp or self._nlp
        if self.is_trainable:
            self._initialize_for_updates(get_examples, list(dev(nlp)) if dev else [])
        elif (examples := whole_corpus(nlp, self.name, get_examples)) is not None:
            self._fit(self._from_examples(examples), self._from_examples(dev(nlp)) if dev else None)

    def update(
        self,
        examples: Iterable[Example],
        *,
        drop: float = 0.0,
        sgd: Optimizer | None = None,
        losses: dict[str, float] | None = None,
    ) -> dict[str, float]:
        losses = {} if losses is None else losses
        losses.setdefault(self.name, 0.0)
        examples = list(examples)
        if not self.is_trainable or not examples:
            return losses
        if not self.model.has_param("theta"):
            raise ValueError(f"'{self.name}' has no weights to update. Call nlp.initialize first.")
        # A listener needs every Doc of the batch, so those without gold stay, with no candidates.
        golds = [example_gold(example, self._annotator.spans_key) for example in examples]
        data = [
            (example.predicted, gold or find_gold(example.predicted, []))
            for example, gold in zip(examples, golds, strict=True)
        ]
        segments = training.labelled_segments(self.settings, data)
        segments = segments.within(np.array([gold is not None for gold in golds]))
        set_dropout_rate(self.model, drop)
        potentials, backprop = self.model.begin_update(segments)
        loss, gradient = make_loss(segments.lattice, segments.gold_path())(potentials)
        backprop(gradient)
        if sgd not in (None, False):
            self.finish_update(sgd)
        losses[self.name] += loss
        self._weights, self._stale = "fitted", True
        return losses

    def score(self, examples: Iterable[Example], **kwargs: Any) -> dict[str, Any]:
        return score_keyphrases(examples, self._annotator.spans_key, self._annotator.extension)

    def _from_pairs(self, pairs: Pairs) -> Labelled:
        items = list(checked_pairs(pairs))
        docs = as_docs(self._nlp, self, [text for text, _ in items])
        return [(doc, find_gold(doc, item[1])) for doc, item in zip(docs, items, strict=True)]

    def _from_examples(self, examples: Iterable[Example]) -> Labelled:
        key = self._annotator.spans_key
        annotated = [example for example in examples if key in example.reference.spans]
        docs = annotated_copies(self._nlp, self, (with_title(example) for example in annotated))
        return [
            (doc, gold)
            for doc, example in zip(docs, annotated, strict=True)
            if (gold := example_gold(Example(doc, example.reference), key))
        ]

    def _fit(self, data: Labelled, dev: Labelled | None) -> None:
        self._require_texts(data, "training")
        if dev is not None:
            self._require_texts(dev, "dev")
        segments = training.labelled_segments(self.settings, data)
        coverage = training.report_coverage(self.settings, segments, data)
        with self._undone_on_failure():
            self._start_over(with_starter=bool(segments.tokens.attrs["TAG"].any()))
            self._calibration = training.train(self.model, self.settings, segments, data, dev)
        self.coverage, self._weights, self._stale = coverage, "fitted", False

    def _initialize_for_updates(
        self, get_examples: Callable[[], Iterable[Example]], dev: list[Example]
    ) -> None:
        sample = list(islice(get_examples(), 1000))
        if [example.reference.text for example in sample] == ["x y z "]:
            return
        # The components before this one may be as untrained as it is, so the duration comes from
        # the gold alone.
        key = self._annotator.spans_key
        data = [(eg.predicted, gold) for eg in sample if (gold := example_gold(eg, key))]
        self._require_texts(data, "training")
        settings = self.settings._replace(candidates="all_spans")
        training.prepare(self.model, settings, training.labelled_segments(settings, data), data)
        self._dev, self._weights = dev, "fitted"

    def _recalibrate(self) -> None:
        """After `update`, fit the calibration again, once, when it is next needed."""
        if self._stale and self._dev:
            batches = minibatch(self._from_examples(self._dev), 64)
            held_out = [training.outcomes(self.model, self.settings, batch) for batch in batches]
            self._calibration = Calibration.fit(held_out)
        self._stale = False

    def _start_over(self, with_starter: bool) -> None:
        """Give a linear scorer the starter weights where they apply, and otherwise none."""
        if self.is_trainable:
            return
        kind = self.model.layers[0].attrs["features"]
        self.model, self._weights = build_crf(build_linear_scorer(kind)), None
        if with_starter and kind == "rich" and self.vocab.lang == "en":
            starter = srsly.read_msgpack(STARTER)
            self.model.from_bytes(starter["model"]).layers[0].attrs["features"] = kind
            self._calibration, self._weights = Calibration(*starter["calibration"]), "starter"

    @contextmanager
    def _undone_on_failure(self) -> Iterator[None]:
        before = self._get_state()
        try:
            yield
        except BaseException:
            self._set_state(before)
            raise

    def _require_texts(self, data: Labelled, which: str) -> None:
        if not data:
            raise ValueError(
                f"The {which} corpus of '{self.name}' is empty. Give `fit` pairs of a text and its "
                f"keyphrases, or `spacy train` Docs with doc.spans['{self._annotator.spans_key}']."
            )

    def _check_ready(self, docs: list[Doc]) -> None:
        fix = (
            f"Train it with nlp.get_pipe('{self.name}').fit([(text, keyphrases), ...]), or with "
            "`spacy train`."
        )
        if self._weights is None:
            raise ValueError(
                f"'{self.name}' is not fitted, and the starter weights serve only English with "
                f"the default preset and scorer. {fix}"
            )
        if self._weights == "starter" and not all(
            doc.has_annotation("TAG") and doc.has_annotation("POS") for doc in docs
        ):
            raise ValueError(
                f"The starter weights of '{self.name}' need the part-of-speech tags of a trained "
                "pipeline such as en_core_web_sm, with its 'tagger', 'attribute_ruler' and "
                f"'parser', but this text has none. Without those, choose the candidates "
                f"spacy_shorttext.all_spans.v1. {fix}"
            )

    def _get_state(self) -> dict[str, Any]:
        self._recalibrate()
        settings = self.settings._asdict()
        if callable(settings["candidates"]):
            settings["candidates"] = None
        return {
            "settings": settings,
            "feature_version": features.VERSION,
            "weights": self._weights,
            "layers": [node.name for node in self.model.walk()],
            "model": self.model.to_bytes(),
            "calibration": self._calibration,
        }

    def _set_state(self, state: dict[str, Any]) -> None:
        if state["feature_version"] != features.VERSION:
            raise ValueError(
                f"The saved model of '{self.name}' has feature version {state['feature_version']}, "
                f"but this release computes version {features.VERSION}. Install the release of "
                "spacy-shorttext that saved it, or fit it again."
            )
        own: Candidates | str = self.settings.candidates
        candidates = state["settings"]["candidates"] or (own if callable(own) else None)
        if candidates is None or state["layers"] != [node.name for node in self.model.walk()]:
            raise ValueError(
                f"'{self.name}' was saved with another `candidates` or `model` setting than it has "
                "now. Load it with the config that it was saved with."
            )
        self.model.from_bytes(state["model"])
        self.settings = Settings(**state["settings"] | {"candidates": candidates})
        self._calibration = Calibration(*state["calibration"])
        self._weights, self._stale = state["weights"], False
