"""The leading eigenvectors of a matrix that is too large to form: the block Lanczos method."""

from collections.abc import Callable

import numpy as np

from fr_teach.checks import Array

TOLERANCE = 1e-5  # on ‖Av − λv‖ / λ, for every vector


def leading_eigenpairs(
    times: Callable[[Array], Array], size: int, count: int
) -> tuple[Array, Array] | None:
    """The last `count` results of `np.linalg.eigh(A)`, given `times(B)` = AB for A = XXᵀ.

    It looks in the span of B, AB, A²B, … for a random B. Returns None if that has not been
    enough after twelve products, as when the eigenvalues are all alike.
    """
    block = np.random.default_rng(0).normal(size=(size, max(count, 32)))
    basis = products = np.empty((size, 0))
    for _ in range(12):
        for _ in range(2):  # the second pass removes what rounding left of the basis
            block = np.linalg.qr(block - basis @ (basis.T @ block)).Q
        basis, block = np.hstack([basis, block]), times(block)
        products = np.hstack([products, block])
        values, weights = (x[..., -count:] for x in np.linalg.eigh(basis.T @ products))
        vectors = basis @ weights
        errors = np.linalg.norm(products @ weights - vectors * values, axis=0)
        if np.all(errors <= TOLERANCE * values + 1e-13 * values[-1]):
            return values, vectors
    return None
