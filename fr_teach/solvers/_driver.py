"""The one loop behind every solver. It owns blocks, threads, precision, stopping and history.

A solver makes a `Batch` of its probes, and has it `run` an `Iteration`, which says what one step
is. Inside, each probe is a row, so Dα is written `alpha @ D.T` and Dᵀr is `r @ D`.
"""

from copy import copy
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from fr_teach import checks
from fr_teach.checks import Array
from fr_teach.solvers._threads import one_blas_thread, run_in_blocks
from fr_teach.solvers.dictionary import Dictionary
from fr_teach.solvers.rowwise import length
from fr_teach.solvers.solution import History, Solution

QUICK_SET_UP = 200_000_000  # multiplications; with fewer, waking BLAS's threads loses time


class Iteration:
    """A block of probes, part way through an algorithm.

    Every attribute that is an array has one row for each probe still at work, and the driver
    drops the rows of those that stop. Matrices that all probes share are in the tuple `shared`.
    """

    check_every = 1  # steps between two calls of `check`
    max_steps = 10**9  # for this method alone; another may carry on
    warm_start = True  # whether `start` finds the batch's α in `alpha`, or sets its own
    batch: Batch
    shared: tuple[Array, ...]
    steps = 0
    rows: Array  # the probes' positions in the batch
    y: Array
    alpha: Array
    lam: Array  # a column

    def start(self) -> None:
        """Add whatever else the steps need."""

    def step(self) -> None:
        """Take one step."""
        raise NotImplementedError

    def check(self) -> tuple[Array, Array | bool]:
        """Return which probes have converged, and which should stop though they have not."""
        raise NotImplementedError

    def coef(self, which: Array | slice) -> Array:
        """Return those probes' coefficients, over all n atoms."""
        return self.alpha[which]

    def store(self, which: Array | slice) -> None:
        """Write those probes' coefficients into the batch."""
        self.batch.alpha[self.rows[which]] = self.coef(which)

    def drop(self, stop: Array) -> None:
        """Forget the probes that stop."""
        left, state = np.flatnonzero(~stop), vars(self)
        state.update({name: x[left] for name, x in state.items() if isinstance(x, np.ndarray)})


class SparseIteration(Iteration):
    """An iteration that stores only the atoms in use: `alpha[:, i]` is for atom `index[:, i]`."""

    warm_start = False
    index: Array

    def slots(self, which: Array | slice) -> Array:
        """Return those probes' coefficients, in the order of `index`."""
        return self.alpha[which]

    def coef(self, which: Array | slice) -> Array:
        alpha, index = self.slots(which), self.index[which]
        coef = np.zeros((len(alpha), self.batch.alpha.shape[1]))
        probes, slots = np.nonzero(alpha)
        coef[probes, index[probes, slots]] = alpha[probes, slots]
        return coef

    def store(self, which: Array | slice) -> None:
        alpha, index, rows = self.slots(which), self.index[which], self.rows[which]
        probes, slots = np.nonzero(alpha != 0)
        self.batch.alpha[rows[self.batch.n_iter[rows] > 0]] = 0  # what an earlier method left
        self.batch.alpha[rows[probes], index[probes, slots]] = alpha[probes, slots]


class Batch:
    """The probes of one call, with how far each has come.

    The algorithms see probes of length 1 and atoms no longer than 1, so they never meet the
    data's units. One unit of their α is the caller's `coef_unit`.
    """

    def __init__(
        self, D: ArrayLike | Dictionary, Y: ArrayLike, max_iter: int, tol: float, history: bool
    ) -> None:
        self.D = D if isinstance(D, Dictionary) else Dictionary(D)
        m, n = self.D.atoms.shape
        Y = checks.array("Y", Y, {1: f"({m},)", 2: f"({m}, q)"})
        if len(Y) != m:
            raise ValueError(
                f"Y must have shape ({m},) or ({m}, q), as D has {m} rows; got shape {Y.shape}."
            )
        self.max_iter = checks.whole("max_iter", max_iter, 1)
        self.tol = checks.number("tol", tol)
        self.single = Y.ndim == 1
        self.y = Y.reshape(m, -1).T.copy()
        lengths = length(self.y)
        self.lengths = np.where(lengths > 0, lengths, 1)
        self.y /= self.lengths[:, None]
        self.coef_unit = self.lengths / self.D.longest

        q = len(self.y)
        self.alpha, self.lam, self.lam_unit = np.zeros((q, n)), np.zeros(q), np.ones(q)
        self.n_iter, self.converged = np.zeros(q, dtype=int), np.zeros(q, dtype=bool)
        self._log: list[tuple] | None = [] if history else None  # of (step, rows, α, λ)
        self.start_at(self.alpha)

    @cached_property
    def reduced_y(self) -> Array:
        """The probes in the basis of `D.reduced`, without the part that no α can reach."""
        (q, m), n = self.y.shape, self.alpha.shape[1]
        with one_blas_thread(when=m * m * (n + q) < QUICK_SET_UP):
            return self.y @ self.D.svd[0]

    def shortest_form(self) -> tuple[Array, Array]:
        """The atoms and the probes: reduced if D is tall, and else with no need of an SVD."""
        m, n = self.D.atoms.shape
        return (
            (self.D.reduced, self.reduced_y) if m > n else (self.D.atoms / self.D.longest, self.y)
        )

    def least_squares(self) -> Array:
        """Return D⁺y for every probe. With D = U diag(s) Vᵀ, D⁺ is V diag(1/s) Uᵀ."""
        y, (_, s, Vt) = self.reduced_y, self.D.svd
        with one_blas_thread():
            return y * (self.D.longest / s) @ Vt

    def set_penalty(self, lam: float) -> None:
        """Give every probe the ℓ1 penalty λ, which the caller states in their own units."""
        self.lam_unit = self.lengths * self.D.longest
        self.lam = lam / self.lam_unit

    def start_at(self, alpha: Array) -> None:
        """Set the starting point, which opens the history."""
        self.alpha = alpha
        if self._log is not None:
            self._log = [(0, np.arange(len(alpha)), alpha.copy(), 0)]

    def run(
        self,
        iteration: Iteration,
        y: Array,
        *shared: Array,
        block: int,
        dtype: type = np.float64,
        where: Array | bool = True,
    ) -> None:
        """Step each unfinished probe until it stops, at most `block` of them together."""
        shared = tuple(np.ascontiguousarray(matrix, dtype) for matrix in shared)

        def work(rows: Array) -> None:
            now = copy(iteration)
            now.batch, now.shared, now.rows = self, shared, rows
            now.y = y[rows].astype(dtype, copy=False)
            if now.warm_start:
                now.alpha = self.alpha[rows].astype(dtype, copy=False)
            now.lam = self.lam[rows, None].astype(dtype)
            self._repeat(now)

        unfinished = np.flatnonzero(~self.converged & (self.n_iter < self.max_iter) & where)
        run_in_blocks(work, unfinished, block, row_cost=self.D.atoms.size)

    def _repeat(self, now: Iteration) -> None:
        now.start()
        before = self.n_iter.copy()  # steps that other methods took
        allowed = np.minimum(self.max_iter - before, now.max_steps)
        while True:
            for _ in range(min(now.check_every, allowed[now.rows].min() - now.steps)):
                now.step()
                now.steps += 1
                if self._log is not None:
                    entry = now.coef(slice(None)).copy(), now.lam[:, 0].copy()
                    self._log.append((before[now.rows] + now.steps, now.rows, *entry))
            converged, give_up = now.check()
            stop = converged | give_up | (now.steps >= allowed[now.rows])
            if stop.any():
                rows = now.rows[stop]
                now.store(slice(None) if stop.all() else stop)  # a slice copies nothing
                self.lam[rows] = now.lam[stop, 0]
                self.n_iter[rows], self.converged[rows] = before[rows] + now.steps, converged[stop]
                if stop.all():
                    return
                now.drop(stop)

    def solution(self) -> Solution:
        """Return the result in the caller's units and layout. This uses the batch up."""
        self.alpha *= self.coef_unit[:, None]
        coef, history = self.alpha.T, self._history()
        if self.single:
            return Solution(coef[:, 0], int(self.n_iter[0]), bool(self.converged[0]), history)
        return Solution(coef, self.n_iter, self.converged, history)

    def _history(self) -> History | None:
        if self._log is None:
            return None
        count, (q, n) = self.n_iter.max() + 1, self.alpha.shape
        coef, lam = np.zeros((count, q, n)), np.zeros((count, q))
        for steps, rows, alpha, lams in self._log:
            coef[steps, rows], lam[steps, rows] = alpha, lams
        latest = np.minimum(np.arange(count)[:, None], self.n_iter), np.arange(q)
        coef, lam = coef[latest].mT * self.coef_unit, lam[latest][1:] * self.lam_unit
        return History(coef[..., 0], lam[:, 0]) if self.single else History(coef, lam)
