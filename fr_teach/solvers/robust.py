"""Sparse coding over [D, I]: a few atoms, plus a few pixels that are allowed to be wrong."""

import numpy as np
from numpy.typing import ArrayLike

from fr_teach import checks
from fr_teach.checks import Array
from fr_teach.solvers._driver import Batch, Iteration
from fr_teach.solvers.dictionary import Dictionary
from fr_teach.solvers.lasso import RELAXATION
from fr_teach.solvers.solution import Solution

# ADMM's two soft thresholds. They set its speed, and have no effect on where it ends.
COEF_THRESHOLD = 0.015  # for probes and atoms of length 1
ERROR_THRESHOLD = 0.2  # as a share of a typical pixel


def robust_pursuit(
    D: ArrayLike | Dictionary,
    Y: ArrayLike,
    lam: float = 1.0,
    *,
    costs: ArrayLike | None = None,
    max_iter: int = 2000,
    tol: float = 3e-4,
    history: bool = False,
) -> Solution:
    """Minimise λ‖α‖₁ + ‖e‖₁ subject to y = Dα + e, for each probe y.

    With λ = 1 this is basis pursuit over [D, I]. ADMM soft-thresholds (α, e), then moves it to
    the nearest pair with Dα + e = y. That takes two large products, and never the identity.

    Parameters
    ----------
    D : array of shape (m, n), or Dictionary
        The atoms, as columns.
    Y : array of shape (m,) or (m, q)
        One probe, or one in each column.
    lam : float
        The ℓ1 penalty λ > 0: what a unit of α costs, when a unit of e costs 1.
    costs : array shaped like Y, optional
        A cost c_j > 0 for each pixel. Then Σ c_j |e_j| takes the place of ‖e‖₁.
    max_iter, tol : int, float
        A probe has converged when its step is shorter than `tol`·‖y‖, and a duality gap proves
        its objective within 50·`tol` of the minimum, or within 0.1%. The steps are in float32, so
        a `tol` much below 1e-6 is never met.
    history : bool
        Keep every iterate.

    Returns
    -------
    Solution
        Its `.coef` is α, and e is y − Dα.

    References
    ----------
    Wright, Yang, Ganesh, Sastry and Ma (2009), "Robust Face Recognition via Sparse
    Representation".

    Examples
    --------
    One wild pixel does not move the fit.

    >>> fr.robust_pursuit(np.ones((5, 1)), [2, 2, 9, 2, 2]).coef.round(1)
    array([2.])
    """
    batch = Batch(D, Y, max_iter, tol, history)
    batch.lam_unit *= batch.D.longest
    batch.lam = checks.number("lam", lam, above=True) / batch.lam_unit
    costs = _checked_costs(costs, np.shape(Y)).reshape(len(batch.y.T), -1).T
    U, s, Vt = batch.D.svd
    shared, block = (U, s / batch.D.longest, Vt), max(128, 50_000 // len(U))
    batch.run(_RobustAdmm(costs), batch.y, *shared, block=block, dtype=np.float32)
    return batch.solution()


class _RobustAdmm(Iteration):
    """Keeps α and e as they are before the soft threshold: `w_coef` and `w_error`."""

    check_every = 10

    def __init__(self, costs: Array) -> None:
        self.whole_batch = (costs,)

    def start(self) -> None:
        self.threshold = ERROR_THRESHOLD / len(self.y.T) ** 0.5
        self.cuts = self.threshold * self.whole_batch[0][self.rows]
        # In "nearest", a change of α counts `weight` times as much as a change of e.
        self.weight = self.lam * self.threshold / COEF_THRESHOLD
        self.w_coef, self.w_error = np.zeros_like(self.alpha), np.zeros_like(self.y)

    def step(self) -> None:
        U, s, Vt = self.shared
        u = self.w_coef.clip(-COEF_THRESHOLD, COEF_THRESHOLD)
        self.v = np.minimum(np.maximum(self.w_error, -self.cuts), self.cuts)
        self.alpha, face = self.w_coef - u, self.y - self.w_error + self.v  # `face` is y − e
        mix = (self.alpha - u) @ Vt.T * s  # D(α − u), in the basis U
        pull = ((face + self.v) @ U - mix) / (s**2 + self.weight)
        self.coef_step = (pull * s) @ Vt - u
        self.error_step = face - (mix + pull * s**2) @ U.T
        self.w_coef += RELAXATION * self.coef_step
        self.w_error += RELAXATION * self.error_step

    def check(self) -> tuple[Array, Array]:
        squares = self.weight[:, 0] * np.vecdot(self.coef_step, self.coef_step)
        still = squares + np.vecdot(self.error_step, self.error_step) <= self.batch.tol**2
        if still.any():
            still[still] = self._gap(still) <= max(50 * self.batch.tol, 1e-3)
        return still, still

    def _gap(self, which: Array) -> Array:
        """Any θ with every |θ_j| ≤ c_j and |d_iᵀθ| ≤ λ shows that the minimum is at least θᵀy."""
        U, s, Vt = self.shared
        y, alpha, lam = self.y[which], self.alpha[which], self.lam[which, 0]
        costs = self.cuts[which] / self.threshold
        theta = np.clip((self.v + self.error_step)[which] / self.threshold, -costs, costs)
        error = y - alpha @ Vt.T * s @ U.T
        objective = lam * np.abs(alpha).sum(axis=1) + np.vecdot(costs, np.abs(error))
        by_atoms, by_pixels = np.abs(theta @ U * s @ Vt) / lam[:, None], np.abs(theta) / costs
        excess = np.maximum(by_atoms.max(axis=1), by_pixels.max(axis=1))
        floor = np.vecdot(theta, y) / np.maximum(excess, 1e-30)
        return (objective - floor) / np.maximum(objective, 1e-30)


def _checked_costs(costs: ArrayLike | None, shape: tuple[int, ...]) -> Array:
    if costs is None:
        return np.ones(shape, np.float32)
    costs = checks.array("costs", costs, {len(shape): str(shape)}, np.float32)
    if costs.shape != shape or costs.min() <= 0:
        raise ValueError(
            f"costs must be above 0, with the shape of Y, {shape}; "
            f"got shape {costs.shape} and a least cost of {costs.min():g}."
        )
    return costs
