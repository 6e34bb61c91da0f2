"""Seed words: the texts that have them are pinned to the topic that the user asked for."""

import warnings
from collections.abc import Iterable, Mapping

import numpy as np
from scipy.sparse import csr_array

from .vocabulary import Vocabulary

# A topic's name to its seeds. A seed may be several words, and a text needs them all.
Seeds = Mapping[str, Iterable[list[str]]]


def pin(seeds: Seeds, counts: csr_array, vocabulary: Vocabulary) -> tuple[np.ndarray, list[str]]:
    """Each text's seeded cluster or -1, and the clusters' names.

    A text goes to the topic of which it has the most seeds. In a tie it stays free.
    """
    pinned, most = np.full(counts.shape[0], -1), np.zeros(counts.shape[0], int)
    for number, phrases in enumerate(seeds.values()):
        found = np.zeros_like(most)
        for words in {frozenset(words) for words in phrases}:
            if words and words <= vocabulary.columns.keys():
                columns = [vocabulary.columns[word] for word in words]
                found += (counts[:, columns] > 0).sum(axis=1) == len(words)
        pinned[found == most] = -1
        pinned[found > most] = number
        most = np.maximum(most, found)
    used = np.unique(pinned[pinned >= 0])
    names = [name for number, name in enumerate(seeds) if number in used]
    for name in seeds:
        if name not in names:
            warnings.warn(
                f"There is no topic '{name}': no text has its seed words more than another "
                "topic's. Choose seed_words that the texts use and that are not stop words.",
                stacklevel=4,
            )
    return np.where(pinned >= 0, np.searchsorted(used, pinned), -1), names
