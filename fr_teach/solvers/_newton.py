"""Finish a lasso answer whose atoms are nearly known: Newton's method on an active set.

If the atoms S in use and their signs s were known, α would solve D_SᵀD_S α = D_Sᵀy − λs. Each
step solves that, drops the atoms whose sign came out wrong, and adds a few whose correlation
with the residual exceeds λ. A ridge towards the last α, fading as the excess does, steadies it.
"""

from collections.abc import Iterator

import numpy as np

from fr_teach.checks import Array
from fr_teach.solvers._driver import Batch, SparseIteration
from fr_teach.solvers.gap import FLOAT32_GAP, objective, relative_gap
from fr_teach.solvers.rowwise import largest, pop_largest

LEAST_RIDGE = 1e-5  # lets repeated atoms share a coefficient


def finish_by_newton(batch: Batch) -> None:
    """Improve each unfinished probe until its gap is below `tol`, or for a few dozen steps."""
    if batch.tol >= 5 * FLOAT32_GAP and not batch.converged.all():
        D, y = batch.shortest_form()
        block, D = max(128, 800_000 // D.shape[1]), D.astype(np.float32)
        atoms = np.vstack([D.T, np.zeros(len(D), D.dtype)])
        # ADMM leaves many atoms in use. They need more steadying than the few of a fresh start.
        begun, carry_on = batch.n_iter > 0, Newton(newcomers=8 if len(D) > 100 else 4, damping=2)
        for which, newton in (begun, carry_on), (~begun, Newton(newcomers=4, damping=0.2)):
            if which.any():
                batch.run(newton, y, D, atoms, block=block, dtype=np.float32, where=which)


class Newton(SparseIteration):
    """The atoms in use sit in slots, and sign 0 marks a free one.

    A step adds at most `newcomers` atoms. The ridge is `damping` for each unit of excess, and
    that doubles whenever the objective rises.
    """

    max_steps = 40

    def __init__(self, newcomers: int, damping: float) -> None:
        self.newcomers, self.least_damping = newcomers, damping

    def start(self) -> None:
        if self.batch.n_iter[self.rows].any():  # carry on from ADMM
            self.index = _used_first(self.batch.alpha[self.rows])
        else:
            self.index = np.zeros((len(self.y), 0), dtype=int)
        self.alpha = self.batch.alpha[self.rows[:, None], self.index].astype(np.float32)
        self.sign, self.excess = np.sign(self.alpha), self.lam / 10
        self.damping = np.full_like(self.lam, self.least_damping)
        self.cost = np.full(len(self.y), np.inf)

    def step(self) -> None:
        if self.steps:
            self._exchange_atoms()
        (D, atoms), lam = self.shared, self.lam
        ridge = self.damping * self.excess + LEAST_RIDGE
        push = ridge * self.alpha - lam * self.sign
        self.alpha, residual = _fit(atoms, self.index, self.sign != 0, self.y, ridge, push)
        correlation = residual @ D
        size = np.abs(correlation)
        peak, cost = largest(size), objective(residual, self.alpha, lam)
        self.gap = relative_gap(cost, self.y, lam, residual, peak)

        eased = np.maximum(0.75 * self.damping, self.least_damping)
        self.damping = np.where((cost > self.cost)[:, None], 2 * self.damping, eased)
        self.excess, self.cost = np.maximum(peak - lam, 0), cost

        probes, slots = np.nonzero(self.sign != 0)
        size[probes, self.index[probes, slots]] = 0
        self.new, sizes = pop_largest(size, self.newcomers)
        self.new_sign = np.sign(correlation[np.arange(len(lam))[:, None], self.new]) * (sizes > lam)

    def _exchange_atoms(self) -> None:
        sign = np.concat([self.sign * (self.sign * self.alpha > 0), self.new_sign], axis=1)
        index = np.concat([self.index, self.new], axis=1)
        alpha = np.concat([self.alpha, 0 * self.new_sign], axis=1) * np.abs(sign)
        kept = _used_first(sign) + np.arange(0, sign.size, sign.shape[1])[:, None]
        self.index, self.alpha, self.sign = index.take(kept), alpha.take(kept), sign.take(kept)

    def check(self) -> tuple[Array, Array]:
        proved = self.gap <= self.batch.tol - FLOAT32_GAP
        # The ridge holds α back by more than the gap shows, and another step or two removes that.
        settled = (self.excess < self.lam / 100)[:, 0] | (self.steps == self.max_steps)
        return proved & settled, proved & settled


def _fit(
    atoms: Array, index: Array, used: Array, y: Array, ridge: Array, push: Array
) -> tuple[Array, Array]:
    """For each probe, α from (D_SᵀD_S + ridge·I) α = D_Sᵀy + push, and the residual y − D_S α."""
    alpha, residual = np.zeros_like(push), y.copy()
    # Free slots get atom −1, which is all zeros, and one more slot makes room for y.
    index = np.concat([np.where(used, index, -1), np.full((len(y), 1), -1)], axis=1)
    for size, group in _groups(used, y.shape[1]):
        # With y under the atoms, one product gives both D_SᵀD_S and D_Sᵀy.
        stack = atoms.take(index[group, : size + 1], axis=0)
        stack[:, size] = y[group]
        chosen, products = stack[:, :size], stack @ stack.mT
        products.reshape(len(group), -1)[:, :: size + 2] += ridge[group]
        target = products[:, :size, size:] + push[group, :size, None]
        found = np.linalg.solve(products[:, :size, :size], target).mT
        alpha[group, :size], residual[group] = found[:, 0], stack[:, size] - (found @ chosen)[:, 0]
    return alpha, residual


def _groups(used: Array, rank: int) -> Iterator[tuple[int, Array]]:
    """Probes that use about as many slots, few enough at a time for their atoms to stay cached."""
    sizes = used.sum(axis=1)
    left = sizes.argsort()
    while left.size and (size := sizes[left[-1]]):
        count = 300_000 // (size * (rank + 4 * size)) + 4
        yield size, left[-count:]
        left = left[:-count]


def _used_first(values: Array) -> Array:
    """The positions of each row's non-zero values, padded with others to one width."""
    free = values == 0
    return free.argsort(axis=1, kind="stable")[:, : max((~free).sum(axis=1).max(), 1)]
