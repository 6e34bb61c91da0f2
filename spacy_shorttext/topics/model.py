"""Topics as users see them: ids and names over the clusters of a mixture.

A topic is one cluster, or several after `merge`. The clusters stay as they were fitted, which is
why a merge moves no other text.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Self

import numpy as np

from .fitting import fit_mixture
from .mixture import Mixture
from .reader import Batch
from .scoring import TOP_WORDS, npmi
from .settings import Settings

LABEL_WORDS = 3


class Topics(NamedTuple):
    """One entry a text."""

    ids: list[int | None]
    scores: list[float | None]
    margins: np.ndarray  # the log odds against a fresh topic


@dataclass
class TopicModel:
    mixture: Mixture
    words: list[str]
    topics: np.ndarray  # for each cluster, its topic's id
    members: np.ndarray  # for each cluster, how many texts of the fits were predicted to be in it
    coherence: np.ndarray  # for each cluster, its NPMI on the texts that it was found in
    next_id: int
    names: dict[int, str]
    _labels: dict[int, str] = field(default_factory=dict)

    @classmethod
    def fit(
        cls,
        batch: Batch,
        words: list[str],
        settings: Settings,
        pinned: np.ndarray,
        earlier: "TopicModel | None" = None,
    ) -> tuple[Self, list[int | None]]:
        """A new model, which extends any `earlier` one, and the topic of each text."""
        clusters = earlier.mixture.widened(len(words)) if earlier else None
        mixture, best = fit_mixture(batch.rows, settings, pinned, clusters)
        members = np.bincount(best, minlength=len(mixture.clusters.sizes))
        old, first_id = (len(earlier.topics), earlier.next_id) if earlier else (0, 0)
        topics = first_id + np.argsort(np.argsort(-members[old:], kind="stable"))
        found = np.arange(old, len(members))[:, None]
        coherence = npmi(batch.counts, (mixture.ranked_words(one, TOP_WORDS)[0] for one in found))
        next_id, names = first_id + len(topics), dict(earlier.names) if earlier else {}
        if earlier:
            members[:old] += earlier.members
            topics = np.concatenate([earlier.topics, topics])
            coherence = np.concatenate([earlier.coherence, coherence])
        model = cls(mixture, words, topics, members, coherence, next_id, names)
        return model, _spread(topics[best], batch)

    @property
    def ids(self) -> list[int]:
        return np.unique(self.topics).tolist()

    def predict(self, batch: Batch) -> Topics:
        best, scores, found = self.mixture.predict(batch.rows, self.topics)
        # A text that has words, but none that any topic knows, is as new as can be.
        margins = np.where(batch.unknown > 0, -np.inf, 0.0)
        costs = self.mixture.unknown_word_costs()[best] * batch.unknown[batch.positions]
        margins[batch.positions] = found - costs
        return Topics(_spread(self.topics[best], batch), _spread(scores, batch), margins)

    def probabilities(self, batch: Batch) -> np.ndarray:
        by_cluster = np.tile(self.members / self.members.sum(), (len(batch.unknown), 1))
        by_cluster[batch.positions] = self.mixture.probabilities(batch.rows)
        order = np.argsort(self.topics, kind="stable")
        starts = np.searchsorted(self.topics[order], self.ids)
        return np.add.reduceat(by_cluster[:, order], starts, axis=1)

    def clusters_of(self, topic: int) -> np.ndarray:
        clusters = np.flatnonzero(self.topics == topic) if np.isscalar(topic) else np.arange(0)
        if not len(clusters):
            raise ValueError(f"There is no topic {topic!r}. `topic_ids` lists those there are.")
        return clusters

    def top_words(self, topic: int, n: int) -> list[tuple[str, float]]:
        columns, scores = self.mixture.ranked_words(self.clusters_of(topic), n)
        return list(zip((self.words[column] for column in columns), scores.tolist(), strict=True))

    def label(self, topic: int) -> str:
        if not self._labels:
            self._labels = self._distinct_labels()
        return self._labels[topic]

    def rename(self, topic: int, label: str) -> None:
        self.clusters_of(topic)
        for other, name in self.names.items():
            if name == label and other != topic:
                raise ValueError(
                    f"Topic {other} is already named '{label}'. Choose another label, or join "
                    f"the two with merge([{other}, {topic}])."
                )
        self.names[int(topic)] = label
        self._labels = {}

    def _distinct_labels(self) -> dict[int, str]:
        labels, taken = dict(self.names), set(self.names.values())
        for topic in sorted(set(self.ids) - set(labels)):
            label = ", ".join(word for word, _ in self.top_words(topic, LABEL_WORDS)) or "no words"
            while label in taken:
                label += f" ({topic})"
            labels[topic] = label
            taken.add(label)
        return labels

    def describe(self, topic: int) -> dict[str, Any]:
        clusters = self.clusters_of(topic)
        weights = self.mixture.clusters.sizes[clusters]
        return {
            "topic": topic,
            "size": int(self.members[clusters].sum()),
            "label": self.label(topic),
            "words": [word for word, _ in self.top_words(topic, TOP_WORDS)],
            "coherence": float(np.average(self.coherence[clusters], weights=weights)),
        }

    def merge(self, ids: Sequence[int]) -> None:
        """Join ascending ids into the first, which keeps the first name that any of them has."""
        clusters = np.concatenate([self.clusters_of(topic) for topic in ids])
        names = [self.names.pop(topic) for topic in ids if topic in self.names]
        if names:
            self.names[ids[0]] = names[0]
        self.topics[clusters] = ids[0]
        self._labels = {}

    def to_state(self) -> dict[str, Any]:
        return {
            "mixture": self.mixture.to_state(),
            "topics": self.topics,
            "members": self.members,
            "coherence": self.coherence,
            "next_id": self.next_id,
            "names": sorted(self.names.items()),
        }

    @classmethod
    def from_state(cls, state: dict[str, Any], words: list[str]) -> Self:
        arrays = (state[name].copy() for name in ("topics", "members", "coherence"))
        topics, members, coherence = arrays
        mixture = Mixture.from_state(state["mixture"])
        return cls(
            mixture, words, topics, members, coherence, state["next_id"], dict(state["names"])
        )


def _spread(values: np.ndarray, batch: Batch) -> list[Any]:
    """One entry for every text: None where the model had nothing to go on."""
    spread = np.full(len(batch.unknown), None)
    spread[batch.positions] = values
    return spread.tolist()
