"""The exact ℓ1 method: follow the lasso's answer as λ falls from max|Dᵀy|.

Between two events the answer moves along a straight line. An event is an atom joining, when
its correlation with the residual reaches ±λ, or leaving, when its coefficient reaches 0.
"""

import numpy as np

from fr_teach.checks import Array
from fr_teach.solvers._driver import Batch, SparseIteration
from fr_teach.solvers.gap import objective, relative_gap
from fr_teach.solvers.rowwise import dots, largest, length, mix

# What counts as zero, in the units of `Batch`, where probes and atoms have length 1.
TINY_COEF, TINY_LAM, TINY_SPEED = 1e-13, 1e-11, 1e-10


def finish_exactly(batch: Batch, radius: Array | float = 0) -> None:
    """Lower λ to each unfinished probe's own, or until its residual is no longer than `radius`.

    Then prove the answer: as a lasso where λ was to stay above 0, and else as basis pursuit.
    """
    if batch.converged.all():
        return
    y, D, last_lam = batch.reduced_y, batch.D.reduced, batch.lam.copy()
    radius = np.broadcast_to(radius, len(y))
    batch.converged |= length(y) <= radius + 1e-14
    rest = ~batch.converged
    duals = np.zeros((2, *y.shape))
    batch.run(Homotopy(radius, duals), y, D, block=min(128, 10**6 // (len(D) ** 2 + 1) + 2))

    y, alpha, radius, duals = y[rest], batch.alpha[rest], radius[rest], duals[:, rest]
    residual = y - alpha @ D.T
    if last_lam.any():
        lam, peak = last_lam[rest, None], largest(np.abs(duals[0] @ D))
        gap = relative_gap(objective(residual, alpha, lam), y, lam, duals[0], peak)
        batch.converged[rest] = gap <= batch.tol
    else:  # any θ shows that ‖α‖₁ ≥ (θᵀy − ε‖θ‖) / max|Dᵀθ|
        peaks = np.maximum(np.abs(duals @ D).max(axis=2), 1e-300)
        floor = np.max((np.vecdot(duals, y) - radius * length(duals)) / peaks, axis=0)
        least = np.abs(alpha).sum(axis=1) <= floor * (1 + batch.tol)
        batch.converged[rest] = least & (length(residual) <= radius + batch.tol)


class Homotopy(SparseIteration):
    """The atoms in use sit in slots, and sign 0 marks a free one.

    Each probe leaves its last residual and heading in `duals`, for the proof.
    """

    def __init__(self, radius: Array, duals: Array) -> None:
        self.whole_batch = radius, duals

    def start(self) -> None:
        q, rank = self.y.shape
        self.radius, self.last_lam = self.whole_batch[0][self.rows], self.lam[:, 0]
        self.residual, self.correlation = self.y, self.y @ self.shared[0]
        self.lam = 2 * np.abs(self.correlation).max(axis=1, keepdims=True)  # any λ with α = 0
        self.index = np.zeros((q, 1), dtype=int)
        self.sign, self.alpha = np.zeros((2, q, 1))
        self.atoms, self.pinv = np.zeros((2, q, 1, rank))  # D_Sᵀ and D_S⁺

    def step(self) -> None:
        """Move to the next event, or to the end."""
        if self.steps:
            self._apply_event()
        self.heading = mix(self.sign, self.pinv)  # how fast the residual falls as λ does
        velocity, slope = dots(self.pinv, self.heading), self.heading @ self.shared[0]
        to_join = self._next_newcomer(slope)
        to_leave = _time(self.sign * self.alpha, -self.sign * velocity)
        self.leaver, to_leave = to_leave.argmin(axis=1), to_leave.min(axis=1)
        self.joins, to_event = to_join < to_leave, np.minimum(to_join, to_leave)

        # The residual is λ·heading plus a fixed part at right angles to it.
        fixed = self.residual - self.lam * self.heading
        room = np.maximum(self.radius**2 - np.vecdot(fixed, fixed), 0)
        end = np.sqrt(room / np.maximum(np.vecdot(self.heading, self.heading), TINY_SPEED))
        to_end = np.maximum(self.lam[:, 0] - np.maximum(self.last_lam, end), 0)
        self.arrived = to_end <= to_event + TINY_LAM

        drop = np.where(self.arrived, to_end, to_event)[:, None]
        self.alpha += drop * velocity
        self.residual -= drop * self.heading
        self.correlation -= np.multiply(drop, slope, out=slope)
        self.lam -= drop

    def check(self) -> tuple[Array, Array]:
        if (end := self.arrived).any():
            self.whole_batch[1][:, self.rows[end]] = self.residual[end], self.heading[end]
        return end, end

    def slots(self, which: Array | slice) -> Array:
        return self.alpha[which] * (np.abs(self.alpha[which]) > TINY_COEF)

    def _next_newcomer(self, slope: Array) -> Array:
        """Find the atom whose correlation will reach ±λ first, and how far λ falls until then."""
        lam, one = self.lam, 1 - TINY_SPEED  # a copy of an atom in use has slope 1
        with np.errstate(divide="ignore", invalid="ignore"):
            inverse_time = (one - slope) / np.abs(lam - self.correlation)
            np.fmax(inverse_time, (one + slope) / np.abs(lam + self.correlation), out=inverse_time)
        rows, slots = np.nonzero(self.sign)
        inverse_time[rows, self.index[rows, slots]] = 0
        self.newcomer = inverse_time.argmax(axis=1)

        chosen, sides = (np.arange(len(lam)), self.newcomer), np.array([1, -1])
        gaps = lam - sides * self.correlation[chosen][:, None]
        closing = 1 - sides * slope[chosen][:, None]
        has_room = np.count_nonzero(self.sign, axis=1) < self.residual.shape[1]
        can_join = has_room & (inverse_time[chosen] > 0)
        return np.where(can_join, _time(gaps, closing).min(axis=1), np.inf)

    def _apply_event(self) -> None:
        """Let one atom join or leave each path: a rank-one change of the pseudo-inverse."""
        if self.sign.all(axis=1).any():
            self.index, self.sign, self.alpha, self.atoms, self.pinv = (
                np.concatenate([x, np.zeros_like(x[:, :6])], axis=1)
                for x in (self.index, self.sign, self.alpha, self.atoms, self.pinv)
            )
        rows, joins = np.arange(len(self.lam)), self.joins[:, None]
        slot = np.where(self.joins, np.abs(self.sign).argmin(axis=1), self.leaver)
        atom = self.shared[0].T[self.newcomer]
        # What is new in a joining atom. A second pass removes what rounding left of the old ones.
        novel, weights = np.where(joins, atom, self.pinv[rows, slot]), np.zeros_like(self.alpha)
        for counts in True, joins:
            known = counts * dots(self.pinv, novel)
            novel, weights = novel - joins * mix(known, self.atoms), weights + known
        novel /= np.vecdot(novel, novel)[:, None]
        self.pinv -= np.einsum("qs,qr->qsr", weights, novel)

        self.atoms[rows, slot], self.pinv[rows, slot] = joins * atom, joins * novel
        self.index[rows, slot], self.alpha[rows, slot] = self.newcomer, 0
        self.sign[rows, slot] = self.joins * np.sign(self.correlation[rows, self.newcomer])


def _time(distance: Array, speed: Array) -> Array:
    """How long each gap takes to close; for ever, if it is not closing."""
    never = np.full_like(distance, np.inf)
    return np.divide(np.maximum(distance, 0), speed, out=never, where=speed > TINY_SPEED)
