"""The `gpm_topics` component. spaCy imports this module for every pipeline, so it stays light."""

import heapq
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import minibatch

from .._inputs import BATCH_SIZE, annotated_copies, as_docs, whole_corpus
from .._storage import Saved
from .encoders import OnnxEncoder
from .recipe import Annotate, Recipe
from .settings import Settings

if TYPE_CHECKING:
    from .fitted import Fitted
    from .model import Topics

SUFFIXES = {"": None, "_score": None, "_label": None, "_is_new": False}
MODEL_SETTINGS = ["n_topics", "min_df", "alpha", "beta", "gamma", "max_topics", "sweeps"]


@Language.factory(
    "gpm_topics",
    assigns=[f"doc._.topic{suffix}" for suffix in SUFFIXES],
    default_config={
        "preset": "default",
        "extension": "topic",
        "seed": 0,
        **dict.fromkeys([*MODEL_SETTINGS, "encoder", "seed_words"]),
        "stop_words": [],
        "get_words": {"@misc": "spacy_shorttext.content_words.v1"},
    },
    default_score_weights={
        "topic_npmi": 1.0,
        **dict.fromkeys(["topic_umass", "topic_log_likelihood", "topic_nmi", "topic_accuracy"]),
    },
)
def make_topics(
    nlp: Language,
    name: str,
    preset: str,
    extension: str,
    seed: int,
    n_topics: int | None,
    min_df: int | None,
    alpha: float | None,
    beta: float | None,
    gamma: float | None,
    max_topics: int | None,
    sweeps: int | None,
    encoder: str | Callable | None,
    seed_words: dict[str, list[str]] | None,
    stop_words: list[str] | None,
    get_words: Callable,
) -> "GPMTopics":
    values = [n_topics, min_df, alpha, beta, gamma, max_topics, sweeps]
    recipe = Recipe(
        Settings.resolve(preset, seed=seed, **dict(zip(MODEL_SETTINGS, values, strict=True))),
        get_words,
        OnnxEncoder(encoder) if isinstance(encoder, str) else encoder,
        stop_words or [],
        dict(seed_words or {}),
    )
    return GPMTopics(nlp, name, extension, recipe)


class GPMTopics(Saved):
    """Gives each text one topic. docs/api.md describes the public members."""

    _factory = "gpm_topics"
    _format = 1

    def __init__(self, nlp: Language, name: str, extension: str, recipe: Recipe) -> None:
        if not extension.isidentifier():
            raise ValueError(f"extension is {extension!r}. Set it to a name, such as 'topic'.")
        self.name = name
        self.assignments: list[int | None] = []
        self._nlp, self._extension, self._recipe = nlp, extension, recipe
        self._recipe_state: dict[str, Any] | None = None
        self._result: Fitted | None = None
        self._register_extensions()

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._register_extensions()

    def fit(self, texts: Iterable[str | Doc]) -> Self:
        """Find the topics of some texts, which are read once."""
        annotate = partial(as_docs, self._nlp, self)
        return self._fit(annotate(texts), annotate)

    def partial_fit(self, texts: Iterable[str | Doc]) -> Self:
        """Add texts. Old ids keep their meaning, and new subjects get new ids."""
        if self._result is None:
            return self.fit(texts)
        docs = as_docs(self._nlp, self, texts)
        self._result, self.assignments = self._result.extended(docs, self._recipe.settings)
        return self

    def initialize(
        self, get_examples: Callable[[], Iterable[Example]], *, nlp: Language | None = None
    ) -> None:
        """Fit on the whole training corpus, for `spacy train`."""
        self._nlp = nlp = nlp or self._nlp
        examples = whole_corpus(nlp, self.name, get_examples)
        if examples is not None:
            self._fit(
                annotated_copies(nlp, self, (example.predicted for example in examples)),
                lambda texts: annotated_copies(nlp, self, map(nlp.make_doc, texts)),
            )

    def __call__(self, doc: Doc) -> Doc:
        self._set_annotations([doc], self._fitted.predict([doc]))
        return doc

    def pipe(self, docs: Iterable[Doc], *, batch_size: int = 1000) -> Iterator[Doc]:
        for batch in minibatch(docs, batch_size):
            self._set_annotations(batch, self._fitted.predict(batch))
            yield from batch

    def score(self, examples: Iterable[Example], **kwargs: Any) -> dict[str, float | None]:
        """Coherence and held-out log-likelihood and, where `cats` has classes, NMI and accuracy."""
        from .scoring import agreement

        examples = list(examples)
        scores = self._fitted.word_scores([example.predicted for example in examples])
        gold = [example for example in examples if any(example.reference.cats.values())]
        classes = [max(cats, key=cats.__getitem__) for cats in (eg.reference.cats for eg in gold)]
        topics = [example.predicted._.get(self._extension) for example in gold]
        scores["nmi"], scores["accuracy"] = agreement(classes, topics) if gold else (None, None)
        return {f"{self._extension}_{name}": value for name, value in scores.items()}

    @property
    def topic_ids(self) -> list[int]:
        return self._fitted.model.ids

    @property
    def n_topics(self) -> int:
        return len(self.topic_ids)

    def top_words(self, topic: int, n: int = 10) -> list[tuple[str, float]]:
        return self._fitted.model.top_words(topic, _count(n))

    def summary(self) -> list[dict[str, Any]]:
        return [self._fitted.model.describe(topic) for topic in self.topic_ids]

    def probabilities(self, texts: Iterable[str | Doc]) -> np.ndarray:
        """An array of shape (texts, topics), whose column j is `topic_ids[j]`."""
        reader, model = self._fitted
        parts = [model.probabilities(reader.read(batch)) for batch in self._batches(texts)]
        return np.concatenate([np.empty((0, self.n_topics)), *parts])

    def typical(self, texts: Iterable[str | Doc], topic: int, n: int = 5) -> list[int]:
        """The positions in `texts` of the topic's most typical ones, best first."""
        self._fitted.model.clusters_of(topic)
        parts = map(self._fitted.typicality, self._batches(texts))
        scored = enumerate(pair for part in parts for pair in zip(*part, strict=True))
        members = ((-score, position) for position, (found, score) in scored if found == topic)
        return [position for _, position in heapq.nsmallest(_count(n), members)]

    def merge(self, ids: Iterable[int]) -> None:
        """Join the listed topics into the one with the lowest id. No other text moves."""
        model, listed = self._fitted.model, list(ids) if isinstance(ids, Iterable) else []
        joined = {int(model.topics[model.clusters_of(topic)[0]]) for topic in listed}
        if not joined:
            raise ValueError(f"merge got {ids!r}. Pass a list of topic ids, such as [0, 3].")
        model.merge(sorted(joined))
        lowest = min(joined)
        self.assignments = [lowest if topic in joined else topic for topic in self.assignments]

    def rename(self, topic: int, label: str) -> None:
        if not isinstance(label, str) or not label.strip():
            raise ValueError(f"The label is {label!r}. Pass a string that is not empty.")
        self._fitted.model.rename(topic, str(label))

    @property
    def _is_ready(self) -> bool:
        return self._result is not None

    @property
    def _names(self) -> dict[int, str]:
        """The labels that were set, and that a report leaves as they are."""
        return self._fitted.model.names

    @property
    def _fitted(self) -> "Fitted":
        if self._result is None:
            raise ValueError(
                f"'{self.name}' is not fitted. Call nlp.get_pipe('{self.name}').fit(texts), "
                "train it with `spacy train`, or load a fitted pipeline."
            )
        return self._result

    def _fit(self, docs: Iterable[Doc], annotate: Annotate) -> Self:
        from .fitted import Fitted

        result, assignments = Fitted.fit(docs, self._recipe, self._nlp, annotate)
        # Taken now, because the component may have left its pipeline by the time it is saved.
        self._recipe_state = self._recipe_state or self._recipe.to_state(self._config())
        self._result, self.assignments = result, assignments
        return self

    def _batches(self, texts: Iterable[str | Doc]) -> Iterator[list[Doc]]:
        return minibatch(as_docs(self._nlp, self, texts), BATCH_SIZE)

    def _config(self) -> dict[str, Any]:
        name = next((name for name, other in self._nlp.components if other is self), None)
        return self._nlp.config.interpolate()["components"][name] if name else {}

    def _register_extensions(self) -> None:
        for suffix, default in SUFFIXES.items():
            name = self._extension + suffix
            if not Doc.has_extension(name):
                Doc.set_extension(name, default=default)
            elif any(Doc.get_extension(name)[1:]):
                raise ValueError(
                    f"doc._.{name} is already computed by other code. "
                    f"Give '{self.name}' another `extension` in its config."
                )

    def _set_annotations(self, docs: list[Doc], topics: "Topics") -> None:
        # These are the keys that `doc._` writes to; going through it would take longer than the
        # prediction does.
        topic, score, label, is_new = (("._.", self._extension + s, None, None) for s in SUFFIXES)
        model = self._fitted.model
        labels = {id_: None if id_ is None else model.label(id_) for id_ in set(topics.ids)}
        results = zip(docs, topics.ids, topics.scores, (topics.margins < 0).tolist(), strict=True)
        for doc, id_, probability, new in results:
            data: dict[Any, Any] = doc.user_data
            data[topic], data[score], data[label], data[is_new] = id_, probability, labels[id_], new

    def _get_state(self) -> dict[str, Any]:
        if self._result is None:
            return {}
        return {"recipe": self._recipe_state, "fitted": self._result.to_state()}

    def _set_state(self, state: dict[str, Any]) -> None:
        recipe, result = self._recipe, None
        if state:
            from .fitted import Fitted

            recipe = recipe.restored(state["recipe"], self._config())
            result = Fitted.from_state(state["fitted"], recipe)
            self._recipe_state = state["recipe"]
        self._recipe, self._result, self.assignments = recipe, result, []


def _count(n: int) -> int:
    if not isinstance(n, int | np.integer) or n < 0:
        raise ValueError(f"n is {n!r}. Pass a whole number of 0 or more.")
    return n
