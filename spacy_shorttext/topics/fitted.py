"""A reader and a topic model that belong together: how they are fitted, saved and scored."""

import warnings
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import chain
from typing import Any, NamedTuple, Self

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc

from . import scoring
from .model import TopicModel, Topics
from .projection import Projection
from .reader import Reader
from .recipe import Annotate, Recipe
from .seeds import pin
from .settings import Settings
from .vocabulary import Vocabulary
from .words import ContentWords


class Fitted(NamedTuple):
    """A fit makes a new one and changes no other, so a fit that fails loses nothing."""

    reader: Reader
    model: TopicModel

    @classmethod
    def fit(
        cls, docs: Iterable[Doc], recipe: Recipe, nlp: Language, annotate: Annotate
    ) -> tuple[Self, list[int | None]]:
        settings = recipe.settings
        stop_words = frozenset(chain(*recipe.spellings(recipe.stop_words, nlp, annotate)))
        seeds = {
            name: recipe.spellings(words, nlp, annotate)
            for name, words in recipe.seed_words.items()
        }
        reader = Reader(recipe.word_rule(nlp), stop_words, recipe.encoder, settings.is_paper)
        reader, batch = reader.learn(docs, settings.min_df, keep=chain(*chain(*seeds.values())))
        pinned, names = pin(seeds, batch.counts, reader.vocabulary)
        model, assignments = TopicModel.fit(batch, reader.vocabulary.words, settings, pinned)
        model.names.update(zip(model.topics.tolist(), names, strict=False))
        if len(model.ids) < (settings.n_topics or 0):
            warnings.warn(
                f"n_topics is {settings.n_topics}, but the texts fill only {len(model.ids)} "
                "topics. Lower n_topics, or add texts.",
                stacklevel=4,
            )
        return cls(reader, model), assignments

    def extended(
        self, docs: Iterable[Doc], settings: Settings
    ) -> tuple["Fitted", list[int | None]]:
        reader, batch = self.reader.learn(docs, settings.min_df)
        if not len(batch.positions):
            return Fitted(reader, self.model), [None] * len(batch.unknown)
        free, words = np.full(len(batch.positions), -1), reader.vocabulary.words
        model, assignments = TopicModel.fit(batch, words, settings, free, self.model)
        return Fitted(reader, model), assignments

    def predict(self, docs: Sequence[Doc]) -> Topics:
        return self.model.predict(self.reader.read(docs))

    def typicality(self, docs: Sequence[Doc]) -> tuple[list[int | None], np.ndarray]:
        """Each text's topic, and its odds against a fresh one, evened out for its length."""
        batch = self.reader.read(docs)
        lengths, topics = batch.unknown.copy(), self.model.predict(batch)
        lengths[batch.positions] += batch.counts.sum(axis=1)
        return topics.ids, topics.margins / np.sqrt(lengths + 1)

    def word_scores(self, docs: Sequence[Doc]) -> dict[str, float | None]:
        """Coherence and the log-likelihood for each word, on texts that the model may not know."""
        batch, model = replace(self.reader, encoder=None).read(docs), self.model
        if not batch.rows.counts.nnz:
            return dict.fromkeys(["npmi", "umass", "log_likelihood"])
        clusters = map(model.clusters_of, model.ids)
        top_words = [model.mixture.ranked_words(some, scoring.TOP_WORDS)[0] for some in clusters]
        return {
            "npmi": float(scoring.npmi(batch.counts, top_words).mean()),
            "umass": float(scoring.umass(batch.counts, top_words).mean()),
            "log_likelihood": model.mixture.log_likelihood(batch.rows)
            / int(batch.rows.counts.sum()),
        }

    def to_state(self) -> dict[str, Any]:
        reader, rule = self.reader, self.reader.get_words
        return {
            "content_words": rule.to_state() if isinstance(rule, ContentWords) else None,
            "stop_words": sorted(reader.stop_words),
            "words": reader.vocabulary.words,
            # Lists, because msgpack's reader gives a meaning to some keys of a map.
            "rare": [list(reader.vocabulary.rare), list(reader.vocabulary.rare.values())],
            "projection": reader.projection and list(reader.projection),
            "model": self.model.to_state(),
        }

    @classmethod
    def from_state(cls, state: dict[str, Any], recipe: Recipe) -> Self:
        rule = state["content_words"]
        reader = Reader(
            ContentWords(**rule, had_lemmas=rule["lemmas"]) if rule else recipe.get_words,
            frozenset(state["stop_words"]),
            recipe.encoder,
            recipe.settings.is_paper,
            Vocabulary(state["words"], dict(zip(*state["rare"], strict=True))),
            state["projection"] and Projection(*state["projection"]),
        )
        return cls(reader, TopicModel.from_state(state["model"], reader.vocabulary.words))
