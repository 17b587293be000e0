"""The two ℓ1 problems. Each answer comes with a proof of its accuracy: the duality gap."""

import numpy as np
from numpy.typing import ArrayLike

from fr_teach import checks
from fr_teach.solvers.admm import admm
from fr_teach.solvers.dictionary import Dictionary
from fr_teach.solvers.gap import FLOAT32_GAP, relative_gap
from fr_teach.solvers.homotopy import follow_path
from fr_teach.solvers.newton import newton
from fr_teach.solvers.problem import Problem, Solution

ADMM_STEPS = 1500


def lasso(
    D: ArrayLike | Dictionary,
    Y: ArrayLike,
    lam: float,
    *,
    max_iter: int = 10_000,
    tol: float = 1e-3,
    history: bool = False,
) -> Solution:
    """Minimise ½‖y − Dα‖² + λ‖α‖₁ for each probe y.

    ADMM finds roughly which atoms are in use, and Newton's method finishes if they are few.
    Probes still unproved, and any `tol` below 1e-4, go to the exact path-following method.

    Parameters
    ----------
    D, Y : the (m, n) dictionary, and one probe (m,) or a batch (m, q)
    lam : the ℓ1 penalty λ ≥ 0; at 0, the answer is the least-squares fit of least ℓ1 norm
    max_iter, tol : a probe has converged when its objective is proved to be within `tol`,
        relative, of the minimum
    history : keep every iterate
    """
    if checks.number("lam", lam) == 0:
        return _least_l1(Problem(D, Y, max_iter, tol, history), 0)
    problem = Problem(D, Y, max_iter, tol, history)
    problem.start_at(problem.coef)
    atoms, probes = problem.D.reduced, problem.probes
    lam_unit = problem.lengths * problem.D.longest
    lams = lam / lam_unit
    # α = 0 is the answer where no correlation exceeds λ. Their mean square rules out most probes.
    quiet = probes**2 @ np.mean(atoms**2, axis=1) <= 2 * lams**2
    problem.converged[quiet] = np.abs(probes[quiet] @ atoms).max(axis=1) <= lams[quiet]
    if tol >= 5 * FLOAT32_GAP:
        admm(problem, lams, min(ADMM_STEPS, max_iter))
        newton(problem, lams)

    rest = ~problem.converged
    if rest.any():
        theta = follow_path(problem, lams, np.zeros_like(lams))[0][rest]
        coef, y = problem.coef[rest], probes[rest]
        l1, peak = np.abs(coef).sum(axis=1), np.abs(theta @ atoms).max(axis=1)
        gap = relative_gap(y, y - coef @ atoms.T, l1, lams[rest], theta, peak)
        problem.converged[rest] = gap <= tol
    return problem.solution(lam_unit)


def basis_pursuit(
    D: ArrayLike | Dictionary,
    Y: ArrayLike,
    eps: float = 0.0,
    *,
    max_iter: int = 10_000,
    tol: float = 1e-6,
    history: bool = False,
) -> Solution:
    """Minimise ‖α‖₁ subject to ‖y − Dα‖ ≤ ε for each probe y, exactly.

    Parameters
    ----------
    D, Y : the (m, n) dictionary, and one probe (m,) or a batch (m, q)
    eps : the error ε ≥ 0 allowed. Where no α comes that close, the answer is the least-squares
        fit of least ℓ1 norm, and it has not converged.
    max_iter, tol : a probe has converged when ‖y − Dα‖ ≤ ε + `tol`·‖y‖, and ‖α‖₁ is proved to be
        within `tol`, relative, of the minimum
    history : keep the corners of the lasso path that leads to the answer, each with its λ
    """
    checks.number("eps", eps)
    problem = Problem(D, Y, max_iter, tol, history)
    U = problem.D.svd[0]
    unreachable = np.linalg.norm(problem.given - problem.given @ U @ U.T, axis=1)
    slack = np.sqrt(np.maximum(eps**2 - unreachable**2, 0))
    solution = _least_l1(problem, slack / problem.lengths)
    feasible = unreachable <= eps + tol * problem.lengths
    solution.converged &= bool(feasible[0]) if problem.single else feasible
    return solution


def _least_l1(problem: Problem, slack: ArrayLike) -> Solution:
    """Minimise ‖α‖₁ with the part of the residual that D can reach no longer than `slack`."""
    problem.start_at(problem.coef)
    atoms, probes = problem.D.reduced, problem.probes
    radius = np.broadcast_to(slack, len(probes))
    trivial = np.linalg.norm(probes, axis=1) <= radius + 1e-14
    problem.converged = trivial
    residuals, headings = follow_path(problem, np.zeros(len(probes)), radius)

    l1 = np.abs(problem.coef).sum(axis=1)
    floor = np.zeros_like(l1)
    for theta in residuals, headings:  # any θ shows ‖α‖₁ ≥ (θᵀy − ε‖θ‖) / max|Dᵀθ|
        peak = np.maximum(np.abs(theta @ atoms).max(axis=1), 1e-300)
        reach = np.vecdot(theta, probes) - radius * np.linalg.norm(theta, axis=1)
        floor = np.maximum(floor, reach / peak)
    error = np.linalg.norm(probes - problem.coef @ atoms.T, axis=1)
    problem.converged = trivial | (error <= radius + problem.tol) & (
        l1 <= floor * (1 + problem.tol)
    )
    return problem.solution(problem.lengths * problem.D.longest)
