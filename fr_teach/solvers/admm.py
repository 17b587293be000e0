"""The first lasso method: ADMM on a block of probes, two matrix products a step.

ADMM keeps a sparse estimate z and a multiplier u. It fits x = argmin ½‖y − Dx‖² + ½ρ‖x − (z − u)‖²,
moves t = z + u by a multiple of x − z, and soft-thresholds t by λ/ρ to get the next z and u.
Every few steps it checks the duality gap, and extrapolates t (Anderson acceleration).
"""

import numpy as np

from fr_teach.checks import Array
from fr_teach.solvers.gap import FLOAT32_GAP, relative_gap
from fr_teach.solvers.problem import Problem

RELAXATION = 1.9  # the multiple of x − z; anything below 2 converges
CHECK_EVERY = 10
NEWTON_OVERHEAD = 500_000  # what its bookkeeping costs a probe, counted in multiplications


def admm(problem: Problem, lams: Array, max_steps: int) -> None:
    """Work on each unfinished probe until it is proved or ready for `newton`, or time is up."""
    D, Dt = problem.D.reduced32
    energy = np.vecdot(D, D)  # the rows are orthogonal, so DDᵀ = diag(energy)

    def iterate(rows: Array) -> None:
        y, lam = problem.probes[rows].astype(np.float32), lams[rows, None].astype(np.float32)
        # Near the best ρ on faces and on Gaussian atoms. The threshold λ/ρ must not vanish with λ.
        rho = np.sqrt(energy.sum()) * np.minimum(np.sqrt(lam) / 10, 3 * lam)
        unit = lam / rho  # t, z and u are counted in thresholds, so the threshold is 1
        target, damping = y / unit, RELAXATION / (energy + rho)
        t, u, t_start, t_end, last_move = np.zeros((5, len(rows), D.shape[1]), dtype=np.float32)
        for step in range(1, max_steps + 1):
            t -= u
            t -= u  # now z − u; working in place saves a tenth of the time
            pull = (target - t @ Dt) * damping
            u *= 2 - RELAXATION
            t += u
            push = np.matmul(pull, D, out=u)
            t += push
            checking = step % CHECK_EVERY == 0 or step == max_steps
            if checking:
                peak = np.abs(push, out=push).max(axis=1)
            t.clip(-1, 1, out=u)

            if problem.trails:
                problem.record(rows, (t - u) * unit, lam[:, 0])
            if not checking:
                continue
            z, scale = (t - u) * unit, lam / RELAXATION
            l1 = np.abs(z, out=u).sum(axis=1)
            gap = relative_gap(y, y - z @ Dt, l1, lam[:, 0], pull * scale, peak * scale[:, 0])
            proved = gap <= problem.tol - FLOAT32_GAP
            stop = proved | _worth_handing_over(z, D, step) | (step == max_steps)
            problem.coef[rows[stop]] = z[stop]
            problem.n_iter[rows], problem.converged[rows] = step, proved
            if stop.all():
                return
            if stop.any():
                state = rows, y, lam, unit, target, damping, t, t_start, t_end, last_move
                rows, y, lam, unit, target, damping, t, t_start, t_end, last_move = (
                    x[~stop] for x in state
                )

            move = t - t_start
            leap = _secant(move, last_move) * (t - t_end) if step > 2 * CHECK_EVERY else 0
            t_start, t_end, last_move = t + leap, t, move
            t, u = t_start.copy(), t_start.clip(-1, 1)

    problem.solve(iterate, block=max(128, 800_000 // D.shape[1]))


def _worth_handing_over(z: Array, D: Array, steps: int) -> Array:
    """Whether Newton's method, on the atoms now in use, would cost less than the steps so far."""
    used, rank = np.count_nonzero(z, axis=1), len(D)
    return (used < 0.95 * rank) & (3.0 * used**2 * (used + rank) + NEWTON_OVERHEAD < steps * D.size)


def _secant(move: Array, last_move: Array) -> Array:
    """How far to carry on in the present direction for the moves, as they shrink, to reach 0."""
    change = last_move - move
    scale = np.vecdot(change, change) + 2e-3 * np.vecdot(move, move) + 1e-30
    return (np.vecdot(move, change) / scale)[:, None]
