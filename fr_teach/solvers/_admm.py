"""What surrounds the lasso's ADMM step: the choice of ρ, extrapolation, and when to stop."""

from collections.abc import Callable

import numpy as np

from fr_teach.checks import Array
from fr_teach.solvers._driver import Batch, Iteration
from fr_teach.solvers.gap import FLOAT32_GAP, objective, relative_gap
from fr_teach.solvers.rowwise import largest

SPARSE_LAM = 0.05  # from this λ up, a wide D has so few atoms in use that ADMM is skipped
NEWTON_OVERHEAD = 500_000  # what its bookkeeping costs a probe, counted in multiplications
CROWDED = 60.0  # its steps, not 3, with nearly as many atoms as dimensions, where it often fails


def repeat_admm(batch: Batch, step: Callable[..., tuple]) -> None:
    """Work on each probe until it is proved, or ready for Newton's method, or time is up."""
    m, n = batch.D.atoms.shape
    dense = batch.lam < SPARSE_LAM * np.clip(4 * m / n, 1, 4)  # ADMM is quick if D is not wide
    if batch.tol >= 5 * FLOAT32_GAP and dense.any():
        y, s = batch.reduced_y, batch.D.svd[1] / batch.D.longest
        batch.converged |= ~y.any(axis=1)  # nothing that the atoms can reach, so α = 0
        block = max(128, 800_000 // n)
        batch.run(Admm(step), y, *batch.D.reduced32, s, block=block, dtype=np.float32, where=dense)


class Admm(Iteration):
    """Counts y, α and u in thresholds, λ/ρ: one threshold for all probes is far quicker."""

    check_every = 10
    max_steps = 1500
    warm_start = False

    def __init__(self, rule: Callable[..., tuple]) -> None:
        self.rule = rule

    def start(self) -> None:
        # Near the best ρ on faces and on Gaussian atoms. The threshold λ/ρ must not vanish with λ.
        self.rho = np.linalg.norm(self.shared[2]) * np.minimum(np.sqrt(self.lam) / 10, 3 * self.lam)
        self.unit, self.inverse = self.lam / self.rho, 1 / (self.shared[2] ** 2 + self.rho)
        self.y /= self.unit
        self.w = np.zeros((len(self.y), self.shared[0].shape[1]), self.y.dtype)
        self.w_start = self.w_end = self.last_move = self.w.copy()

    def step(self) -> None:
        if self.steps and self.steps % self.check_every == 0:
            self._extrapolate()
        self.proof = self.rule(self.w, self.y, *self.shared[:2], self.inverse, 1)

    def _extrapolate(self) -> None:
        """Carry w on to where its moves, as they shrink, would reach 0 (Anderson)."""
        w, move = self.w, self.w - self.w_start
        self.w_start = w
        if self.steps > 2 * self.check_every:
            change = self.last_move - move
            scale = np.vecdot(change, change) + 2e-3 * np.vecdot(move, move) + 1e-30
            self.w_start = w + (np.vecdot(move, change) / scale)[:, None] * (w - self.w_end)
        self.w, self.w_end, self.last_move = self.w_start.copy(), w, move

    def check(self) -> tuple[Array, Array | bool]:
        alpha = self.w - self.w.clip(-1, 1)
        lam, (theta, correction) = self.rho, self.proof  # in thresholds, λ is ρ, and y − Dx is ρθ
        residual, peak = self.y - alpha @ self.shared[1], lam * largest(np.abs(correction))
        gap = relative_gap(objective(residual, alpha, lam), self.y, lam, lam * theta, peak)
        return gap <= self.batch.tol - FLOAT32_GAP, self._newton_is_cheaper(alpha)

    def _newton_is_cheaper(self, alpha: Array) -> Array | bool:
        """Whether Newton's method, on the atoms now in use, would cost less than ADMM has."""
        rank, budget = len(self.shared[0]), self.steps * self.shared[0].size - NEWTON_OVERHEAD
        if budget <= 0:
            return False
        used = (alpha != 0).sum(axis=1)
        return np.where(used + 6 < rank, 3.0, CROWDED) * used**2 * (used + rank) < budget

    def coef(self, which: Array | slice) -> Array:
        return (self.w[which] - self.w[which].clip(-1, 1)) * self.unit[which]
