"""Finish a lasso answer whose atoms are nearly known: Newton's method on an active set.

If the atoms S in use and their signs s were known, α would solve D_SᵀD_S α = D_Sᵀy − λs. Each
step solves that, drops the atoms whose sign came out wrong, and adds a few whose correlation
with the residual exceeds λ. A pull towards the last α, fading as the excess does, keeps it steady.
"""

from collections.abc import Iterator

import numpy as np

from fr_teach.checks import Array
from fr_teach.solvers.gap import FLOAT32_GAP, relative_gap
from fr_teach.solvers.largest import largest
from fr_teach.solvers.problem import Problem

NEWCOMERS = 8  # the most atoms added in one step
MOST_STEPS = 40
FIRMNESS = 2  # the pull for each unit of excess; it doubles whenever the objective rises
LEAST_PULL = 1e-5  # lets repeated atoms share a coefficient


def newton(problem: Problem, lams: Array) -> None:
    """Improve each unfinished probe until its gap is below `tol`, or for `MOST_STEPS`."""
    D, atoms = problem.D.reduced32

    def iterate(rows: Array) -> None:
        y, lam = problem.probes[rows].astype(np.float32), lams[rows, None].astype(np.float32)
        # The atoms in use sit in slots, and sign 0 marks a free one.
        start = problem.coef[rows]
        index = _used_first(start)
        alpha = np.take_along_axis(start, index, axis=1).astype(np.float32)
        sign, excess = np.sign(alpha), lam / 10
        firmness = np.full_like(lam, FIRMNESS)
        last_cost = np.full_like(lam, np.inf)
        for step in range(1, MOST_STEPS + 1):
            pull = (firmness * excess + LEAST_PULL).astype(np.float32)
            alpha, residual = _fit(atoms, index, sign != 0, y, pull, pull * alpha - lam * sign)
            correlation = residual @ D
            strength = np.abs(correlation)
            peak, l1 = strength.max(axis=1), np.abs(alpha).sum(axis=1)
            gap = relative_gap(y, residual, l1, lam[:, 0], residual, peak)

            problem.n_iter[rows] += 1
            problem.converged[rows] = proved = gap <= problem.tol - FLOAT32_GAP
            stop = proved | (problem.n_iter[rows] >= problem.max_iter) | (step == MOST_STEPS)
            if problem.trails:
                problem.record(rows, _spread(alpha, index, len(atoms)), lam[:, 0])
            problem.coef[rows[stop]] = _spread(alpha[stop], index[stop], len(atoms))
            if stop.all():
                return

            cost = np.vecdot(residual, residual)[:, None] / 2 + lam * l1[:, None]
            firmness = np.maximum(firmness * np.where(cost > last_cost, 2, 0.75), FIRMNESS)
            excess, last_cost = np.maximum(peak[:, None] - lam, 0), cost
            probes, slots = np.nonzero(sign)
            strength[probes, index[probes, slots]] = 0
            new, new_strength = largest(strength, NEWCOMERS)
            new_sign = np.sign(np.take_along_axis(correlation, new, axis=1)) * (new_strength > lam)
            sign = np.hstack([sign * (sign * alpha > 0), new_sign])
            index, alpha = np.hstack([index, new]), np.hstack([alpha, 0 * new_sign]) * np.abs(sign)

            left = np.flatnonzero(~stop)
            kept = left[:, None], _used_first(sign[left])
            index, alpha, sign = index[kept], alpha[kept], sign[kept]
            rows, y, lam = rows[left], y[left], lam[left]
            excess, firmness, last_cost = excess[left], firmness[left], last_cost[left]

    problem.solve(iterate, block=max(128, 400_000 // len(atoms)))


def _fit(
    atoms: Array, index: Array, used: Array, y: Array, ridge: Array, push: Array
) -> tuple[Array, Array]:
    """For each probe, α from (D_SᵀD_S + ridge·I) α = D_Sᵀy + push, and the residual y − D_S α."""
    alpha, residual = np.zeros_like(push), np.empty_like(y)
    for size, group in _groups(used, y.shape[1]):
        chosen = atoms.take(index[group, :size], axis=0)
        chosen[~used[group, :size]] = 0
        gram = chosen @ chosen.mT
        gram.reshape(len(group), -1)[:, :: size + 1] += ridge[group]
        found = np.linalg.solve(gram, chosen @ y[group, :, None] + push[group, :size, None]).mT
        alpha[group, :size], residual[group] = found[:, 0], y[group] - (found @ chosen)[:, 0]
    return alpha, residual


def _groups(used: Array, rank: int) -> Iterator[tuple[int, Array]]:
    """Probes that use about as many slots, few enough at a time for their atoms to stay cached."""
    sizes = np.minimum(used.sum(axis=1) // 8 * 8 + 7, used.shape[1])
    for size in np.unique(sizes):
        alike, most = np.flatnonzero(sizes == size), max(400_000 // (size * rank), 1)
        for start in range(0, len(alike), most):
            yield size, alike[start : start + most]


def _used_first(values: Array) -> Array:
    """The positions of each row's non-zero values, padded with others to one width."""
    free = values == 0
    return free.argsort(axis=1, kind="stable")[:, : max(np.count_nonzero(~free, axis=1).max(), 1)]


def _spread(alpha: Array, index: Array, n: int) -> Array:
    """The coefficients in their places among all n atoms."""
    coef = np.zeros((len(alpha), n))
    probes, slots = np.nonzero(alpha)
    coef[probes, index[probes, slots]] = alpha[probes, slots]
    return coef
