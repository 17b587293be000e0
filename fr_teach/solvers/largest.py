"""Find the largest few entries of every row, which k-LiMapS and Newton's method do at each step."""

import numpy as np

from fr_teach.checks import Array


def largest(magnitudes: Array, count: int) -> tuple[Array, Array]:
    """The positions and values of each row's `count` largest entries, found one at a time."""
    left = magnitudes.copy()
    flat, starts = left.reshape(-1), np.arange(0, left.size, left.shape[1])
    positions, values = np.empty((count, len(left)), int), np.empty((count, len(left)), left.dtype)
    for i in range(count):
        best = starts + left.argmax(axis=1, out=positions[i])
        values[i], flat[best] = flat[best], 0
    return positions.T, values.T


def nth_largest(magnitudes: Array, nth: int) -> Array:
    """Each row's nth largest entry, counting from 1; 0 if the rows are too short to have one."""
    rows, n = magnitudes.shape
    if nth > n:
        return np.zeros(rows)
    # Non-negative floats sort as their bit patterns do, and integers sort faster.
    bits = magnitudes.view(f"i{magnitudes.itemsize}")
    return np.partition(bits, n - nth, axis=1)[:, n - nth].view(magnitudes.dtype)
