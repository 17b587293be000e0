"""A dictionary with its factorisation, so that many calls share one."""

from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from fr_teach import checks
from fr_teach.checks import Array


class Dictionary:
    """An (m, n) matrix of atoms. Any solver takes one in place of `D`, and factorises it once."""

    def __init__(self, D: ArrayLike) -> None:
        self.atoms = checks.array("D", D, {2: "(m, n)"})

    @cached_property
    def svd(self) -> tuple[Array, Array, Array]:
        """U, s, Vt with D = U diag(s) Vt, and no singular value that is mere rounding."""
        if len(self.atoms) <= self.atoms.shape[1]:
            # Several times quicker, but it squares the condition number, so that must be small.
            squares, U = np.linalg.eigh(self.atoms @ self.atoms.T)
            if squares[0] > 1e-4 * squares[-1]:
                U, s = np.ascontiguousarray(U[:, ::-1]), np.sqrt(squares[::-1])
                return U, s, (U / s).T @ self.atoms
        V, s, Ut = np.linalg.svd(self.atoms.T, full_matrices=False)
        rank = np.count_nonzero(s > s[0] * max(self.atoms.shape) * np.finfo(float).eps)
        return Ut[:rank].T, s[:rank], np.ascontiguousarray(V.T[:rank])

    @cached_property
    def longest(self) -> float:
        """The length of the longest atom: the unit in which tolerances are measured."""
        return float(np.linalg.norm(self.atoms, axis=0).max()) or 1.0

    @cached_property
    def reduced(self) -> Array:
        """The atoms in the basis U, the longest scaled to 1. Its rows are orthogonal."""
        _, s, Vt = self.svd
        return s[:, None] / self.longest * Vt

    @cached_property
    def reduced32(self) -> tuple[Array, Array]:
        """`reduced` and its transpose in float32, each laid out by rows."""
        return self.reduced.astype(np.float32), self.reduced.T.astype(np.float32, order="C")


def unit_columns(A: ArrayLike) -> Array:
    """Scale each column of A to length 1, leaving zero columns alone."""
    columns = np.asarray(A, dtype=float)
    lengths = np.linalg.norm(columns, axis=0)
    return columns / np.where(lengths > 0, lengths, 1)
