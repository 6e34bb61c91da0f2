"""Embeddings to the few centred, unit-length dimensions that the mixture models.

`einsum` stands where `@` would, because BLAS rounds differently with the batch and the threads.
"""

from typing import NamedTuple, Self

import numpy as np

from .encoders import unit

DIMENSIONS = 64
CHUNK = 2048
# Less variance than this is the rounding of half precision.
LEAST_VARIANCE = 1e-6


class Projection(NamedTuple):
    mean: np.ndarray  # (width,)
    axes: np.ndarray  # (dimensions, width), the principal components

    @classmethod
    def fit(cls, embeddings: np.ndarray) -> Self:
        mean, width = embeddings.mean(axis=0, dtype=float), embeddings.shape[1]
        scatter = np.zeros((width, width))
        for start in range(0, len(embeddings), CHUNK):
            centred = embeddings[start : start + CHUNK] - mean
            scatter += np.einsum("ti,tj->ij", centred, centred)
        variances, axes = np.linalg.eigh(scatter / len(embeddings))
        axes = axes.T[variances > LEAST_VARIANCE][::-1][:DIMENSIONS]
        # Half precision also hides the last digits, in which LAPACK's builds differ.
        return cls(mean, axes.astype(np.float16))

    def __call__(self, embeddings: np.ndarray) -> np.ndarray:
        if embeddings.shape[1] != len(self.mean):
            raise ValueError(
                f"The encoder gives {embeddings.shape[1]} numbers a text, but the topics were "
                f"fitted on {len(self.mean)}. Restore that encoder, or fit again."
            )
        vectors, axes = np.empty((len(embeddings), len(self.axes))), self.axes.astype(float)
        for start in range(0, len(embeddings), CHUNK):
            centred = embeddings[start : start + CHUNK] - self.mean
            vectors[start : start + CHUNK] = unit(np.einsum("tw,dw->td", centred, axes))
        return vectors
