"""The labelled topic corpora, and the word counts on which every system's coherence is scored."""

import csv
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
import spacy
from scipy.sparse import csr_array
from spacy.tokens import Doc

from scripts.assets import corpus_file
from spacy_shorttext.topics.scoring import TOP_WORDS
from spacy_shorttext.topics.vocabulary import Tally, Vocabulary
from spacy_shorttext.topics.words import ContentWords

STTM = ["Tweet", "Pascal_Flickr", "SearchSnippets", "GoogleNews"]
NAMES = [*STTM, "banking77"]


@dataclass
class Corpus:
    name: str
    texts: list[str]
    classes: list[str]

    @property
    def n_classes(self) -> int:
        return len(set(self.classes))

    @cached_property
    def docs(self) -> list[Doc]:
        return list(spacy.blank("en").pipe(self.texts))

    @cached_property
    def words(self) -> list[list[str]]:
        return list(map(ContentWords(lemmas=False), self.docs))

    @cached_property
    def vocabulary(self) -> Vocabulary:
        tally = Tally(Vocabulary())
        for words in self.words:
            tally.add(words)
        return tally.finish(min_df=1)[0]

    @cached_property
    def counts(self) -> csr_array:
        return self.vocabulary.count(self.words)[0]

    def columns(self, words: Iterable[str]) -> np.ndarray:
        return np.array([self.vocabulary.columns[word] for word in words], int)

    def frequent_words(self, topics: Sequence[int | None]) -> list[np.ndarray]:
        """The columns of each topic's most frequent words, largest topic first."""
        assigned = np.array([-1 if topic is None else topic for topic in topics])
        ids, sizes = np.unique(assigned[assigned >= 0], return_counts=True)
        ranked = []
        for topic in ids[np.argsort(-sizes, kind="stable")]:
            totals = self.counts[assigned == topic].sum(axis=0)
            best = np.argsort(-totals, kind="stable")[:TOP_WORDS]
            ranked.append(best[totals[best] > 0])
        return ranked


def load(corpora: Path, name: str, every: int = 1) -> Corpus:
    """A corpus, or every so many of its texts."""
    if name == "banking77":
        rows: list[dict[str, str]] = []
        for part in ("train", "test"):
            with corpus_file(corpora, f"{name}/{part}.csv").open(encoding="utf-8", newline="") as f:
                rows += csv.DictReader(f)
        texts, classes = [row["text"] for row in rows], [row["category"] for row in rows]
    else:
        labels = "label" if name == "SearchSnippets" else "LABEL"
        texts, classes = (
            corpus_file(corpora, f"sttm/{file}.txt").read_text(encoding="utf-8").splitlines()
            for file in (name, f"{name}_{labels}")
        )
    return Corpus(name, texts[::every], [label.strip() for label in classes[::every]])


def planted(n_texts: int, n_topics: int = 1000, seed: int = 0) -> Corpus:
    """Texts of 6 words from their topic's 30, and 4 from a Zipf law over 100,000 word types.

    The topics' words are drawn from the same types, so each also occurs as noise.
    """
    rng, n_types = np.random.default_rng(seed), 100_000
    letters = np.array(list("abcdefghijklmnopqrstuvwxyz"))
    digits = np.arange(n_types)[:, None] // 26 ** np.arange(4) % 26
    types = ["q" + "".join(spelling) for spelling in letters[digits]]
    own = rng.choice(n_types, (n_topics, 30), replace=False)
    classes, zipf = rng.integers(n_topics, size=n_texts), 1 / np.arange(1, n_types + 1)
    topical = own[classes[:, None], rng.integers(30, size=(n_texts, 6))]
    rows = np.hstack([topical, rng.choice(n_types, (n_texts, 4), p=zipf / zipf.sum())])
    texts = [" ".join(map(types.__getitem__, row.tolist())) for row in rows]
    return Corpus("planted", texts, classes.astype(str).tolist())
