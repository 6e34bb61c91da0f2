"""Lists of words to a sparse matrix of counts."""

from array import array
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain, count, repeat

import numpy as np
from scipy.sparse import csr_array

# In place of a column: a word outside the vocabulary, and a token that is no word.
UNKNOWN, NO_WORD = -1, -2


class Vocabulary:
    """The model's words in column order, and in how many texts each `rare` one has occurred."""

    def __init__(self, words: Sequence[str] = (), rare: Mapping[str, int] | None = None) -> None:
        self.words, self.rare = list(words), dict(rare or {})
        self.columns = {word: column for column, word in enumerate(self.words)}

    def count(self, texts: Sequence[Sequence[str]]) -> tuple[csr_array, np.ndarray]:
        """The counts of the known words, and how many other words each text has."""
        columns = map(self.columns.get, chain(*texts), repeat(UNKNOWN))
        return self.count_columns(columns, list(map(len, texts)))

    def count_columns(
        self, columns: Iterable[int], lengths: Sequence[int]
    ) -> tuple[csr_array, np.ndarray]:
        """The same, from the texts' columns laid end to end."""
        found = np.fromiter(columns, np.int32)
        rows, known = np.repeat(np.arange(len(lengths)), lengths), found >= 0
        counts = _matrix(
            found[known], np.bincount(rows[known], None, len(lengths)), len(self.words)
        )
        return counts, np.bincount(rows[found == UNKNOWN], None, len(lengths))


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


def _matrix(columns: np.ndarray, lengths: np.ndarray, width: int) -> csr_array:
    starts = np.concatenate([[0], np.cumsum(lengths)]).astype(np.int32)
    matrix = csr_array((np.ones_like(columns), columns, starts), shape=(len(lengths), width))
    matrix.sum_duplicates()
    return matrix
