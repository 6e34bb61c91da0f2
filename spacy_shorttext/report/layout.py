"""The map: a tile for each topic, as large as the topic, beside those that share its words."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from scipy.cluster.hierarchy import fcluster, leaves_list, linkage
from scipy.sparse import csr_array
from scipy.spatial.distance import squareform

FAMILIES = 8
NEIGHBOURS = 3
LEAST_SIMILARITY = 0.05


class Tile(NamedTuple):
    box: tuple[float, ...]  # Left, top, width and height, in per cent of the map.
    family: int
    neighbours: list[int]  # Positions of the closest topics.


def lay_out(words: Sequence[dict[str, float]], sizes: Sequence[int]) -> list[Tile]:
    """A tile for each topic, given its weighted top words and its size."""
    if len(sizes) < 2:
        return [Tile((0, 0, 100, 100), 0, [])] * len(sizes)
    similarity = _similarity(words)
    distances = np.sqrt(np.maximum(1 - squareform(similarity, checks=False), 0))
    tree = linkage(distances, "ward")
    order, families = leaves_list(tree), fcluster(tree, FAMILIES, "maxclust")
    # How early the tree parts each topic from the next in its order.
    gaps, last, place = np.zeros(len(order) - 1), list(range(len(order))), np.argsort(order)
    for left, right, height, _ in tree:
        gaps[place[last[int(left)]]] = height
        last.append(last[int(right)])
    boxes = list(_divide(np.asarray(sizes, float)[order], gaps, 0, 0, 100, 100))
    np.fill_diagonal(similarity, 0)
    closest = np.argsort(-similarity, axis=1, kind="stable")[:, :NEIGHBOURS].tolist()
    return [
        Tile(
            boxes[place[topic]],
            int(families[topic]) - 1,
            [other for other in closest[topic] if similarity[topic, other] >= LEAST_SIMILARITY],
        )
        for topic in range(len(order))
    ]


def _similarity(words: Sequence[dict[str, float]]) -> np.ndarray:
    """The cosines between the roots of the topics' word weights."""
    columns: dict[str, int] = {}
    indices = [columns.setdefault(word, len(columns)) for weights in words for word in weights]
    values = [(value / sum(own.values())) ** 0.5 for own in words for value in own.values()]
    starts = np.cumsum([0, *map(len, words)])
    vectors = csr_array((values, indices, starts), (len(words), len(columns) + 1), np.float32)
    return (vectors @ vectors.T).toarray()


def _divide(
    sizes: np.ndarray, gaps: np.ndarray, left: float, top: float, width: float, height: float
) -> Iterator[tuple[float, ...]]:
    """Cut across the longer side, at the widest gap that leaves neither part a sliver."""
    if len(sizes) == 1:
        yield left, top, width, height
        return
    shares = np.cumsum(sizes)[:-1] / sizes.sum()
    balance = np.minimum(shares, 1 - shares)
    cut = int(np.argmax(np.where(balance >= min(0.25, balance.max()), gaps, -1)))
    first, second = (sizes[: cut + 1], gaps[:cut]), (sizes[cut + 1 :], gaps[cut + 1 :])
    if width > height:  # In per cent of a wide map, which makes the tiles wide, as labels want.
        yield from _divide(*first, left, top, width * shares[cut], height)
        yield from _divide(
            *second, left + width * shares[cut], top, width * (1 - shares[cut]), height
        )
    else:
        yield from _divide(*first, left, top, width, height * shares[cut])
        yield from _divide(
            *second, left, top + height * shares[cut], width, height * (1 - shares[cut])
        )
