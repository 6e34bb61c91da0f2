"""Docs to the arrays that the mixture takes: word counts and, with an encoder, vectors."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import chain, groupby
from operator import attrgetter
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array
from spacy.tokens import Doc
from spacy.util import minibatch
from spacy.vocab import Vocab
from tqdm import tqdm

from .._inputs import BATCH_SIZE
from .arrays import Rows
from .encoders import Encoder, encode
from .projection import Projection
from .vocabulary import NO_WORD, UNKNOWN, Tally, Vocabulary
from .words import ContentWords, GetWords, memoised

# A corpus of fewer texts cannot spare the words that occur once.
SMALL_CORPUS = 300


class Batch(NamedTuple):
    """`rows` and `counts` hold only the texts that the model has something to go on for."""

    rows: Rows
    counts: csr_array  # as they were read, before `Rows` dealt with length
    positions: np.ndarray  # of those texts among all
    unknown: np.ndarray  # for each of all the texts, its words outside the vocabulary


@dataclass(frozen=True)
class Reader:
    get_words: GetWords
    stop_words: frozenset[str]
    encoder: Encoder | None
    paper: bool
    vocabulary: Vocabulary = field(default_factory=Vocabulary)
    projection: Projection | None = None
    _columns: dict[int, int] = field(default_factory=dict, init=False)  # By the hash of a form.

    def read(self, docs: Sequence[Doc]) -> Batch:
        if isinstance(self.get_words, ContentWords) and not self.get_words.lemmas:
            counts, unknown = self._count_forms(docs, self.get_words)
        else:
            counts, unknown = self.vocabulary.count([self._words(doc) for doc in docs])
        return self._batch(counts, unknown, *self._embed(docs))

    def learn(
        self, docs: Iterable[Doc], min_df: int | None, keep: Iterable[str] = ()
    ) -> tuple["Reader", Batch]:
        """Stream Docs once, and return a reader that knows their words too."""
        tally, embedded, lettered = Tally(self.vocabulary), [], []
        progress = tqdm(docs, "Reading texts", unit=" texts", disable=None, delay=1, leave=False)
        for chunk in minibatch(progress, BATCH_SIZE):
            for doc in chunk:
                tally.add(self._words(doc))
            embeddings, has_letter = self._embed(chunk)
            embedded += [] if embeddings is None else [embeddings]
            lettered.append(has_letter)
        if not len(tally):
            raise ValueError("There are no texts to fit on: the corpus is empty. Pass some texts.")
        min_df = min_df or (1 if len(tally) < SMALL_CORPUS else 2)
        vocabulary, counts = tally.finish(min_df, keep)
        if not vocabulary.words:
            raise ValueError(
                f"Filtering left no words in the {len(tally)} texts. Lower min_df (now {min_df}), "
                "shorten stop_words, or set get_words to a function that keeps more words."
            )
        reader = replace(self, vocabulary=vocabulary)
        embeddings = np.concatenate(embedded) if embedded else None
        del embedded
        if not self.vocabulary.words:
            if isinstance(self.get_words, ContentWords):
                reader = replace(reader, get_words=self.get_words.fitted())
            if embeddings is not None:
                reader = replace(reader, projection=Projection.fit(embeddings))
        unknown = np.zeros(len(tally), int)
        return reader, reader._batch(counts, unknown, embeddings, np.concatenate(lettered))

    def _words(self, doc: Doc) -> list[str]:
        if isinstance(self.get_words, ContentWords):
            words = self.get_words(doc)
        else:
            given = self.get_words(doc)
            many = isinstance(given, Iterable) and not isinstance(given, str)
            words = list(given) if many else []
            if not many or not all(isinstance(word, str) for word in words):
                raise TypeError(f"get_words must return a list of strings, not {given!r:.60}.")
        return [word for word in words if word not in self.stop_words] if self.stop_words else words

    def _count_forms(self, docs: Sequence[Doc], rule: ContentWords) -> tuple[csr_array, np.ndarray]:
        """What counting `_words` gives, with no strings: beside a bare tokenizer, those show."""

        def column(vocab: Vocab, key: int) -> int:
            word = rule.word(vocab, key)
            if not word or word in self.stop_words:
                return NO_WORD
            return self.vocabulary.columns.get(word, UNKNOWN)

        columns = []
        for vocab, some in groupby(docs, attrgetter("vocab")):
            keys = list(map(attrgetter("norm"), chain.from_iterable(some)))
            columns += memoised(self._columns, keys, partial(column, vocab))
        return self.vocabulary.count_columns(columns, list(map(len, docs)))

    def _embed(self, docs: Sequence[Doc]) -> tuple[np.ndarray | None, np.ndarray]:
        """The embeddings of the texts that have a letter, and which texts those are."""
        if self.encoder is None:
            return None, np.zeros(len(docs), bool)
        texts = [doc.text for doc in docs]
        has_letter = np.array([any(map(str.isalpha, text)) for text in texts])
        texts = [text for text, wanted in zip(texts, has_letter, strict=True) if wanted]
        return encode(self.encoder, texts) if texts else None, has_letter

    def _batch(
        self,
        counts: csr_array,
        unknown: np.ndarray,
        embeddings: np.ndarray | None,
        has_letter: np.ndarray,
    ) -> Batch:
        positions = np.flatnonzero(has_letter | (np.diff(counts.indptr) > 0))
        vectors = np.zeros((len(positions), len(self.projection.axes) if self.projection else 0))
        if self.projection and embeddings is not None:
            vectors[has_letter[positions]] = self.projection(embeddings)
        counts = counts if len(positions) == len(unknown) else counts[positions]
        return Batch(Rows.of_texts(counts, vectors, self.paper), counts, positions, unknown)
