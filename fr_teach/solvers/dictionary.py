"""A dictionary with its factorisation, so that many calls share one."""

from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from fr_teach import checks
from fr_teach.checks import Array


class Dictionary:
    """A matrix of atoms. Any solver takes one in place of `D`, and factorises it only once.

    Parameters
    ----------
    D : array of shape (m, n)
        The atoms, as columns. They are kept as `.atoms`.

    Examples
    --------
    >>> D = fr.Dictionary(np.eye(2))
    >>> [fr.lasso(D, [3.0, 0.0], lam).coef.round(1).tolist() for lam in (1, 2)]
    [[2.0, 0.0], [1.0, 0.0]]
    """

    def __init__(self, D: ArrayLike) -> None:
        self.atoms = checks.array("D", D, {2: "(m, n)"})

    def __array__(self, dtype: type | None = None, copy: bool | None = None) -> Array:
        return np.array(self.atoms, dtype, copy=copy)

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

    def shortened(self, Y: Array) -> tuple[Array, Array]:
        """D and Y in at most n + 1 coordinates, with the same ‖y − Dα‖ for every α."""
        if len(self.atoms) <= 2 * self.atoms.shape[1]:
            return self.atoms, Y
        U, s, Vt = self.svd
        inside = U.T @ Y
        outside = np.sqrt(np.maximum(np.sum(Y**2, axis=0) - np.sum(inside**2, axis=0), 0))
        return np.vstack([s[:, None] * Vt, np.zeros(Vt.shape[1])]), np.vstack([inside, outside])


def unit_columns(A: ArrayLike) -> Array:
    """Scale each column to length 1, leaving zero columns alone.

    Parameters
    ----------
    A : array of shape (m, n) or (m,)
        The columns, or a single vector.

    Returns
    -------
    ndarray
        A scaled copy.

    Examples
    --------
    >>> fr.unit_columns([[3, 0], [4, 0]]).tolist()
    [[0.6, 0.0], [0.8, 0.0]]
    """
    columns = np.asarray(A, dtype=float)
    lengths = np.linalg.norm(columns, axis=0)
    return columns / np.where(lengths > 0, lengths, 1)
