"""k-LiMapS and LiMapS: shrink the small coefficients, project back onto Dα = y, and repeat.

In the steps, `alpha` has one row for each probe, so a matrix multiplies it from the right.
"""

from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from fr_teach import checks
from fr_teach.checks import Array
from fr_teach.solvers._driver import Batch
from fr_teach.solvers._fixed_point import repeat_until_still
from fr_teach.solvers.dictionary import Dictionary
from fr_teach.solvers.rowwise import nth_largest
from fr_teach.solvers.solution import Solution

LARGEST_LAM = 1e20  # σ_{k+1} is 0 once α is exactly sparse, and λ must stay finite


def klimaps(
    D: ArrayLike | Dictionary,
    Y: ArrayLike,
    k: int,
    *,
    lam: float | None = None,
    refit: bool = False,
    max_iter: int = 1000,
    tol: float = 1e-10,
    history: bool = False,
) -> Solution:
    """Look for α with Dα ≈ y and at most k non-zero entries.

    Start at α = D⁺y. Repeat α ← α − P(α ⊙ exp(−λ|α|)), with P = I − D⁺D and λ = 1/σ_{k+1}, where
    σ_{k+1} is the (k+1)-th largest |α_j|. Then keep the k largest entries.

    Parameters
    ----------
    D : array of shape (m, n), or Dictionary
        The atoms, as columns.
    Y : array of shape (m,) or (m, q)
        One probe, or one in each column.
    k : int
        How many coefficients to keep, from 1 to n.
    lam : float, optional
        A fixed shrinkage λ. By default it adapts at every step.
    refit : bool
        Finish with least squares on the k atoms found.
    max_iter, tol : int, float
        A probe has converged when its step is shorter than `tol`·‖D⁺y‖. That marks a fixed
        point, which need not be the sparsest solution.
    history : bool
        Keep every iterate, as it was before the cut to k entries.

    Returns
    -------
    Solution
        The coefficients α are its `.coef`.

    References
    ----------
    Adamo, Grossi and Lanzarotti, "Sparse Representation Based Classification for Face Recognition
    by k-LiMapS Algorithm", Algorithm 1. Lesson 04 finds its misprints.

    Examples
    --------
    >>> D = fr.unit_columns(np.random.default_rng(0).normal(size=(20, 50)))
    >>> alpha = fr.klimaps(D, D[:, 3] - 2 * D[:, 40], k=2).coef
    >>> np.flatnonzero(alpha), alpha[[3, 40]].round(6)
    (array([ 3, 40]), array([ 1., -2.]))
    """
    batch = Batch(D, Y, max_iter, tol, history)  # rescales the problem, and `solution` undoes that
    checks.whole("k", k, 1, batch.alpha.shape[1], "the atoms in the dictionary")
    batch.start_at(batch.least_squares())  # α = D⁺y
    if lam is None:
        repeat_until_still(batch, partial(klimaps_step, k=k))
    else:
        batch.lam = checks.number("lam", lam, above=True) * batch.coef_unit
        repeat_until_still(batch, partial(limaps_step, growth=1))
    batch.alpha = keep_largest(batch.alpha, k)
    if refit:  # `reduced` is D, and `reduced_y` is y, both in a basis of D's column space
        for alpha, y in zip(batch.alpha, batch.reduced_y, strict=True):
            alpha[alpha != 0] = np.linalg.lstsq(batch.D.reduced[:, alpha != 0], y)[0]
    return batch.solution()


def klimaps_step(alpha: Array, lam: Array, Vt: Array, k: int) -> tuple[Array, Array]:
    """Set λ = 1/σ_{k+1}, then shrink and project. Return the new α and λ."""
    sigma = nth_largest(np.abs(alpha), k + 1)
    lam = 1 / np.maximum(sigma, 1 / LARGEST_LAM)
    return shrink_and_project(alpha, lam, Vt), lam


def shrink_and_project(alpha: Array, lam: Array, Vt: Array) -> Array:
    """α − P(α ⊙ exp(−λ|α|)), where P = I − D⁺D.

    The rows of `Vt` are orthonormal and span those of D (it is Vᵀ of the thin SVD), so D⁺D = VVᵀ.
    """
    small = alpha * np.exp(np.clip(-lam * np.abs(alpha), -40, 0))  # below e⁻⁴⁰, exp is slow
    P_small = small - small @ Vt.T @ Vt
    return alpha - P_small


def keep_largest(alpha: Array, k: int) -> Array:
    """α with all but the k entries of largest magnitude set to 0."""
    rows, largest = np.arange(len(alpha))[:, None], np.argpartition(np.abs(alpha), -k)[:, -k:]
    kept = np.zeros_like(alpha)
    kept[rows, largest] = alpha[rows, largest]
    return kept


def limaps(
    D: ArrayLike | Dictionary,
    Y: ArrayLike,
    *,
    growth: float = 1.02,
    max_iter: int = 2000,
    tol: float = 1e-10,
    history: bool = False,
) -> Solution:
    """Look for a sparse α with Dα = y, without being told how sparse.

    The step is that of `klimaps`, but λ starts at 1/max|D⁺y| and grows by a fixed factor. Nothing
    is cut at the end, so unused entries are tiny rather than zero.

    Parameters
    ----------
    D, Y : array
        The dictionary and the probes, as for `klimaps`.
    growth : float
        What λ is multiplied by at every step, above 1.
    max_iter, tol, history : int, float, bool
        As for `klimaps`.

    Returns
    -------
    Solution
        The coefficients α are its `.coef`.

    Examples
    --------
    >>> D = fr.unit_columns(np.random.default_rng(0).normal(size=(20, 50)))
    >>> np.flatnonzero(abs(fr.limaps(D, D[:, 3] - 2 * D[:, 40]).coef) > 1e-6)
    array([ 3, 40])
    """
    batch = Batch(D, Y, max_iter, tol, history)
    checks.number("growth", growth, 1, above=True)
    batch.start_at(batch.least_squares())
    batch.lam = 1 / np.maximum(np.abs(batch.alpha).max(axis=1), 1 / LARGEST_LAM) / growth
    repeat_until_still(batch, partial(limaps_step, growth=growth))
    return batch.solution()


def limaps_step(alpha: Array, lam: Array, Vt: Array, growth: float) -> tuple[Array, Array]:
    """Multiply λ by `growth`, then shrink and project. Return the new α and λ."""
    lam = np.minimum(lam * growth, LARGEST_LAM, dtype=lam.dtype)
    return shrink_and_project(alpha, lam, Vt), lam
