"""Small operations on every row of a batch at once. Each row belongs to one probe."""

import numpy as np

from fr_teach.checks import Array


def nth_largest(magnitudes: Array, nth: int) -> Array:
    """Each row's nth largest entry, counting from 1, as a column; 0 if the rows are too short."""
    n = magnitudes.shape[1]
    if nth > n:
        return np.zeros_like(magnitudes[:, :1])
    # Non-negative floats sort as their bit patterns do, and integers sort faster.
    bits = magnitudes.view(f"i{magnitudes.itemsize}")
    return np.partition(bits, n - nth, axis=1)[:, n - nth, None].view(magnitudes.dtype)


def largest(values: Array) -> Array:
    """Each row's largest entry, as a column. On short rows, `argmax` is quicker than `max`."""
    return values[np.arange(len(values)), values.argmax(axis=1), None]


def pop_largest(magnitudes: Array, count: int) -> tuple[Array, Array]:
    """The positions and values of each row's `count` largest entries, which are set to 0."""
    rows, positions, values = np.arange(len(magnitudes)), [], []
    for _ in range(count):
        positions.append(best := magnitudes.argmax(axis=1))
        values.append(magnitudes[rows, best])
        magnitudes[rows, best] = 0
    return np.array(positions).T, np.array(values).T


def mix(weights: Array, vectors: Array) -> Array:
    """For each probe, the weighted sum of its own vectors: (q, s) and (q, s, m) give (q, m)."""
    return (weights[:, None] @ vectors)[:, 0]


def dots(vectors: Array, other: Array) -> Array:
    """For each probe, its vectors' inner products with one other: (q, s, m), (q, m) give (q, s)."""
    return (vectors @ other[..., None])[..., 0]


def length(vectors: Array) -> Array:
    """The length of each row."""
    return np.sqrt(np.vecdot(vectors, vectors))
