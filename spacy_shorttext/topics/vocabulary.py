"""Lists of words to a sparse matrix of counts."""

from array import array
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain, count, repeat

import numpy as np
from scipy.sparse import csr_array


class Vocabulary:
    """The model's words in column order, and in how many texts each `rare` one has occurred."""

    def __init__(self, words: Sequence[str] = (), rare: Mapping[str, int] | None = None) -> None:
        self.words, self.rare = list(words), dict(rare or {})
        self.columns = {word: column for column, word in enumerate(self.words)}

    def count(self, texts: Sequence[Sequence[str]]) -> tuple[csr_array, np.ndarray]:
        """The counts of the known words, and how many other words each text has."""
        lengths = np.fromiter(map(len, texts), np.int64, len(texts))
        found = map(self.columns.get, chain.from_iterable(texts), repeat(-1))
        counts = _matrix(np.fromiter(found, np.int32), lengths, len(self.words))
        return counts, lengths - counts.sum(axis=1)


class Tally:
    """Counts words as they stream past, to make a vocabulary that extends an earlier one."""

    def __init__(self, earlier: Vocabulary) -> None:
        self._earlier = earlier
        self._columns = defaultdict(count(len(earlier.words)).__next__, earlier.columns)
        self._found, self._lengths = array("i"), array("q")

    def __len__(self) -> int:
        return len(self._lengths)

    def add(self, words: Sequence[str]) -> None:
        self._found.extend(map(self._columns.__getitem__, words))
        self._lengths.append(len(words))

    def finish(self, min_df: int, keep: Iterable[str] = ()) -> tuple[Vocabulary, csr_array]:
        """Admit the words in `min_df` texts or in `keep`; sorted, so they spell out no text."""
        known, words, keep = len(self._earlier.words), list(self._columns), set(keep)
        counts = _matrix(np.asarray(self._found), np.asarray(self._lengths), len(words))
        frequencies = np.bincount(counts.indices, minlength=len(words)).tolist()
        rare = dict(self._earlier.rare)
        for word, frequency in zip(words[known:], frequencies[known:], strict=True):
            rare[word] = rare.get(word, 0) + frequency
        admitted = sorted(word for word in words[known:] if rare[word] >= min_df or word in keep)
        for word in admitted:
            del rare[word]
        vocabulary = Vocabulary(words[:known] + admitted, dict(sorted(rare.items())))
        counts = counts[:, [self._columns[word] for word in vocabulary.words]]
        counts.sort_indices()
        return vocabulary, counts


def _matrix(columns: np.ndarray, lengths: np.ndarray, n_words: int) -> csr_array:
    """Counts from the texts' columns laid end to end, where -1 is an unknown word."""
    starts = np.concatenate([[0], np.cumsum(lengths)]).astype(np.int32)
    entries = (columns >= 0).astype(np.int32), np.maximum(columns, 0), starts
    counts = csr_array(entries, shape=(len(lengths), n_words))
    counts.sum_duplicates()
    counts.eliminate_zeros()
    return counts
