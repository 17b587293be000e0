"""Principal component analysis of images: the eigenvectors that several features build on."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import DTypeLike
from sklearn.utils import gen_batches

from fr_teach import checks
from fr_teach.checks import Array
from fr_teach.features.lanczos import leading_eigenpairs

NEAR_ZERO = 1e-10  # eigenvalues this far below the largest are rounding, not faces
LARGE = 2500  # with more images and pixels than this, finding every eigenvector is slow


class PrincipalAxes:
    """The eigenvectors Ψ of XᵀX with non-zero `eigenvalues`, largest first; X is rows − mean.

    With fewer images than pixels, the small matrix XXᵀ gives them, and Ψ is never formed.
    Only the first `wanted` eigenvectors are kept. A large set may lack the later eigenvalues too.
    """

    def __init__(self, rows: Array, mean: Array, wanted: int | None = None) -> None:
        self._rows, self.mean = rows, mean
        leading, size = None, min(rows.shape)
        if size > LARGE and wanted and wanted in range(size // 15):
            eps = float(np.finfo(rows.dtype).eps)
            leading = leading_eigenpairs(self._gram_times, len(rows), int(wanted), eps)
        self._via_gram = bool(leading) or len(rows) < rows.shape[1]
        if leading:
            values, vectors = leading
        elif self._via_gram:
            values, vectors = np.linalg.eigh(sum(X @ X.T for X in self._slabs()))
        else:
            X = rows - mean
            values, vectors = np.linalg.eigh(X.T @ X)
        keep = np.flatnonzero(values > NEAR_ZERO * values[-1])[::-1]
        if not keep.size:
            raise ValueError(f"X must hold images that differ; got {len(rows)} sample(s) alike.")
        count = int(wanted) if wanted and wanted in range(keep.size) else keep.size
        self.eigenvalues, self._vectors = values[keep], vectors[:, keep[:count]]
        # An eigenvector's sign is arbitrary. Fixing it gives the same pictures on any machine.
        largest = np.abs(self._vectors).argmax(axis=0)
        self._vectors *= np.sign(self._vectors[largest, np.arange(count)])

    def at_most(self, name: str, count: int | None) -> int:
        """`count` if there are that many axes, and all of them for None."""
        rank, (images, pixels) = len(self.eigenvalues), self._rows.shape
        why = f"the directions that {images} images with n_features={pixels} span"
        return rank if count is None else checks.whole(name, count, 1, rank, why)

    def scores(self, count: int) -> Array:
        """XΨ: each image's first `count` coordinates."""
        if self._via_gram:
            return self._vectors[:, :count] * np.sqrt(self.eigenvalues[:count])
        return (self._rows - self.mean) @ self._vectors[:, :count]

    def eigenvectors(self, count: int) -> Array:
        """Ψᵀ: the first `count` eigenvectors, as rows."""
        return self._as_pixels(self._directions(count))

    def combine(self, weights: Array) -> Array:
        """`weights` Ψᵀ: for each row of weights, that mixture of the leading eigenvectors."""
        return self._as_pixels(weights @ self._directions(weights.shape[1]))

    def _directions(self, count: int) -> Array:
        """The leading eigenvectors as rows: of pixels or, from XXᵀ, of weights on the images."""
        lengths = np.sqrt(self.eigenvalues[:count, None]) if self._via_gram else 1
        return self._vectors.T[:count] / lengths

    def _as_pixels(self, directions: Array) -> Array:
        if not self._via_gram:
            return directions.astype(self._rows.dtype, order="C")
        # In float32, large weights that nearly cancel would leave their rounding behind.
        return np.hstack([(directions @ X).astype(self._rows.dtype) for X in self._slabs()])

    def _gram_times(self, block: Array) -> Array:
        """XXᵀB, in the images' own precision: float32 is twice as fast, and enough for Lanczos."""
        product, block = np.zeros_like(block), block.astype(self._rows.dtype)
        for X in self._slabs(block.dtype):
            product += X @ (X.T @ block)
        return product

    def _slabs(self, dtype: DTypeLike = float) -> Iterator[Array]:
        """X, some pixels at a time, since all of it in float64 would triple the memory."""
        for pixels in gen_batches(len(self.mean), 1024 if len(self._rows) <= LARGE else 512):
            yield self._rows[:, pixels] - self.mean[pixels].astype(dtype)
