"""The SRC rule: code the probe with everyone's images, and see whose share rebuilds it best."""

import warnings
from collections.abc import Iterator
from math import comb
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import ClassifierMixin
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils import gen_batches

from fr_teach import checks
from fr_teach.checks import Array
from fr_teach.rows import RowEstimator, class_means
from fr_teach.solvers.custom import Solver, settings_of, solve_each
from fr_teach.solvers.dictionary import Dictionary, unit_columns
from fr_teach.solvers.lasso import lasso
from fr_teach.solvers.omp import omp
from fr_teach.solvers.path import basis_pursuit
from fr_teach.solvers.solution import Solution

PROBES_AT_ONCE = 2048  # bounds the memory that the coefficients take
SETTINGS = {"lasso": ["lam"], "basis_pursuit": ["eps"], "omp": ["k"]}  # that each solver uses


def class_residuals(D: ArrayLike, labels: ArrayLike, alpha: ArrayLike, y: ArrayLike) -> Array:
    """Find ‖y − Dδ_i(α)‖ for each person i, where δ_i keeps only that person's coefficients.

    Parameters
    ----------
    D, labels : arrays of shapes (m, n) and (n,)
        The atoms, as columns, and the person in each.
    alpha, y : arrays of shapes (n,) and (m,), or (n, q) and (m, q)
        The coefficients and the probe, or one column of each for q probes.

    Returns
    -------
    ndarray of shape (people,) or (q, people)
        The residuals, in the order of `np.unique(labels)`.

    Examples
    --------
    >>> fr.class_residuals(np.eye(2), ["a", "b"], alpha=[3, 4], y=[3, 4])
    array([4., 3.])
    """
    D, labels = np.asarray(D), np.asarray(labels)
    alpha, y = np.asarray(alpha, order="C"), np.asarray(y, order="C")  # twice as fast in one layout
    if y.ndim != alpha.ndim or not D.shape == (len(y), len(labels)) == (len(y), len(alpha)):
        shapes = ", ".join(str(x.shape) for x in (D, labels, alpha, y))
        raise ValueError(f"D, labels, alpha and y must be (m, n), (n,), (n,), (m,); got {shapes}.")
    people = (np.flatnonzero(labels == i) for i in np.unique(labels))  # each one's own atoms
    errors = (D[:, own] @ alpha[own] - y for own in people)  # Dδ_i(α) − y
    return np.sqrt([np.einsum("m...,m...->...", error, error) for error in errors]).T  # lengths


def concentration_index(labels: Array, alpha: Array) -> Array:
    """(c·max_i ‖δ_i(α)‖₁ / ‖α‖₁ − 1) / (c − 1) for each column α, with c people; 0 if α = 0."""
    shares = np.array([np.abs(alpha[labels == i]).sum(axis=0) for i in np.unique(labels)])
    c, largest = len(shares), shares.max(axis=0) / np.maximum(shares.sum(axis=0), 1e-300)
    return np.clip((c * largest - 1) / (c - 1), 0, 1) if c > 1 else largest


def lift_of(means: Array) -> float:
    """The constant h to append: h² = −(the average of mean_i · mean_j over i ≠ j), if positive.

    Two people at x and −x become (x, h) and (−x, h), so neither is a multiple of the other.
    """
    c, total = len(means), means.sum(axis=0)
    overlap = (total @ total - np.sum(means**2)) / max(c * (c - 1), 1)
    return float(np.sqrt(max(-overlap, 0))) if c > 1 else 0.0


class SRC(ClassifierMixin, RowEstimator):
    """Sparse representation-based classification: y ≈ Dα, then argmin_i ‖y − Dδ_i(α)‖.

    The atoms of D are the training samples. They and the probe y are scaled to length 1. Most of
    the package's other classifiers are subclasses with their own `code`.

    Parameters
    ----------
    lam : float
        The ℓ1 penalty λ. If it makes α = 0, the answer is the person whose atom would enter first.
    solver : "lasso", "basis_pursuit", "omp" or function
        What finds α. Your own `solver(D, y)` takes one probe and returns its α. If it has a
        parameter named `k` or `lam`, that gets the classifier's value.
    eps : float
        The error allowed to basis pursuit, beyond the part of y that no mix of atoms can reach.
    k : int, optional
        The atoms allowed to OMP. The default is the training images per person.
    lift : bool
        Append one constant to centred features, such as Eigenfaces, before scaling them. They put
        people on opposite sides of the origin, where −1 times one person passes for another. The
        constant fades as people are added, and pixels get none. To get the α of the printed
        equation on the bare features, pass `lift=False`.

    Attributes
    ----------
    classes_, person_ : ndarray
        The people, and the position among them of each atom's person.
    dictionary_ : Dictionary
        Its `.atoms` is D, with the training samples in their given order.
    lift_ : float
        The constant appended, or 0 for none.
    lengths_ : ndarray
        What each atom was divided by.

    References
    ----------
    Wright, Yang, Ganesh, Sastry and Ma (2009), "Robust Face Recognition via Sparse
    Representation", Algorithm 1.

    Examples
    --------
    >>> train, test = fr.load_orl().first_people(5).split(per_person=5)
    >>> fr.SRC().fit(train.images, train.labels).predict(test.images[:3])
    array([1, 1, 1])
    """

    def __init__(
        self,
        lam: float = 0.01,
        *,
        solver: str | Solver = "lasso",
        eps: float = 0.05,
        k: int | None = None,
        lift: bool = True,
    ) -> None:
        self.lam = lam
        self.solver = solver
        self.eps = eps
        self.k = k
        self.lift = lift

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Store the training samples as the dictionary."""
        rows, self.person_ = self._labelled_rows(X, y)
        self.lift_ = lift_of(class_means(rows, self.person_)) if self.lift else 0.0
        self.lengths_ = np.hypot(np.linalg.norm(rows, axis=1), self.lift_)
        self.dictionary_ = Dictionary(self._columns(rows))
        self._ignores_brightness = not self.lift_
        self._steps: list[int] = []
        self._prepare()
        return self

    def predict(self, X: ArrayLike) -> Array:
        """Return the person with the smallest residual, for each probe."""
        best = self.residuals(X).argmin(axis=1)  # argmin_i ‖y − Dδ_i(α)‖
        return self.classes_[best]

    def residuals(self, X: ArrayLike) -> Array:
        """Return ‖y − Dδ_i(α)‖, with a row for each probe and a column for each person."""
        return np.vstack([self.class_residuals(Y, alpha) for Y, alpha in self._coded(X)])

    def coefficients(self, X: ArrayLike) -> Array:
        """Return α, with a row for each probe and a column for each training sample."""
        return np.vstack([alpha[: len(self.person_)].T for _, alpha in self._coded(X)])

    def concentration(self, X: ArrayLike) -> Array:
        """Return each probe's concentration index: 1 if α is all one person's, 0 if it is even."""
        return np.concatenate([self._concentration(alpha) for _, alpha in self._coded(X)])

    def identify(self, X: ArrayLike, *, threshold: float) -> Array:
        """Like `predict`, but None for an impostor: a probe with `concentration` < `threshold`."""
        checks.number("threshold", threshold, 0, 1)
        answers = []
        for Y, alpha in self._coded(X):
            people = self.classes_[self.class_residuals(Y, alpha).argmin(axis=1)].astype(object)
            answers.append(np.where(self._concentration(alpha) < threshold, None, people))
        return np.concatenate(answers)

    # The stages of a recognition. They take and give columns, as the equations do.

    def probes(self, X: ArrayLike) -> Array:
        """Return Y: each sample as a column, lifted and scaled to length 1 like the atoms."""
        return self._columns(self._rows(X))

    def code(self, Y: Array) -> Array:
        """Return a sparse α with y ≈ Dα for each column y."""
        D = self.dictionary_
        if self.solver == "lasso":
            return self._converged(lasso(D, Y, self.lam))
        if self.solver == "basis_pursuit":
            U = D.svd[0]  # UUᵀy is the part of y that the atoms can reach
            return self._converged(basis_pursuit(D, U @ (U.T @ Y), self.eps, tol=1e-4))
        if callable(self.solver):
            return solve_each(self.solver, D.atoms, Y, k=self.k_, lam=self.lam)
        return omp(D, Y, self.k_)

    def error(self, Y: Array, alpha: Array) -> Array | None:
        """Return the part of each probe that is nobody's face, if the model sets one aside."""
        return None

    def class_residuals(self, Y: Array, alpha: Array) -> Array:
        """Return ‖y − Dδ_i(α)‖ for these probes, after taking off their `error`."""
        D, own = self.dictionary_, alpha[: len(self.person_)]  # any more rows are the error's
        empty = np.flatnonzero(~own.any(axis=0))
        nearest = self.person_[np.abs(Y[:, empty].T @ D.atoms).argmax(axis=1)]
        if (error := self.error(Y, alpha)) is not None:
            Y = Y - error * own.any(axis=0)
        short_D, short_Y = D.shortened(Y)  # the same distances, in fewer coordinates
        residuals = np.empty((Y.shape[1], len(self.classes_)))
        for part in gen_batches(len(residuals), 256):  # few enough to stay in the cache
            residuals[part] = class_residuals(short_D, self.person_, own[:, part], short_Y[:, part])
        residuals[empty, nearest] *= 1 - 1e-12  # with α = 0, everyone else ties
        return residuals

    @property
    def n_iter_(self) -> int:
        """The most steps that a probe took in the last call, or before any, the first atom."""
        if not self._steps:
            self.code(self.dictionary_.atoms[:, :1])
        return max(self._steps, default=0)

    @property
    def unused_params(self) -> set[str]:
        """The settings that this solver ignores, which `compare` leaves out of its grid."""
        solver = getattr(self, "solver", None)  # subclasses have no choice of solver
        used = settings_of(solver) if callable(solver) else SETTINGS.get(str(solver))
        return set() if used is None else {"lam", "eps", "k"} - set(used)

    def _prepare(self) -> None:
        """Check the settings, once the dictionary is known."""
        if not callable(self.solver):
            checks.one_of("solver", self.solver, SETTINGS)
        checks.number("lam", self.lam)
        checks.number("eps", self.eps)
        self.k_ = self._sparsity()

    def _sparsity(self) -> int:
        if self.k is None:
            return int(np.median(np.bincount(self.person_)))
        n = len(self.person_)
        return checks.whole("k", self.k, 1, n, f"n_samples={n} training images")

    def _columns(self, rows: Array) -> Array:
        if self.lift_:
            rows = np.column_stack([rows, np.full(len(rows), self.lift_)])
        return unit_columns(rows.T)

    def _coded(self, X: ArrayLike) -> Iterator[tuple[Array, Array]]:
        rows = self._rows(X)
        self._steps.clear()
        for part in gen_batches(len(rows), PROBES_AT_ONCE):
            Y = self._columns(rows[part])
            yield Y, self.code(Y)

    def _converged(self, solution: Solution) -> Array:
        self._steps.append(int(solution.n_iter.max()))
        if failed := np.count_nonzero(~solution.converged):
            problem = f"{self!r} did not converge for {failed} probe(s) in {self._steps[-1]} steps."
            if self._steps[-1] != getattr(self, "max_iter", None):
                raise ValueError(f"{problem} Allow it more error, with a larger lam or eps.")
            warnings.warn(f"{problem} Raise max_iter.", ConvergenceWarning, stacklevel=2)
        return solution.coef

    def _concentration(self, alpha: Array) -> Array:
        counts, k = np.bincount(self.person_), getattr(self, "k_", 0)
        k = max(k, 2) if "k" in self.unused_params else k  # the lasso uses more atoms if it can
        if len(counts) == 1:
            reason = "only one person is enrolled, so α is always all theirs. Enrol another"
        elif self.n_features_in_ == 1:
            reason = "there is only one feature. Use pixels or Eigenfaces"
        elif k and sum(comb(count, k) for count in counts) / comb(counts.sum(), k) > 0.05:
            remedy = "Enrol more images" if "k" in self.unused_params else "Enrol more, or raise k"
            reason = f"{k} atom(s) are too often all one person's by chance. {remedy}"
        else:
            return concentration_index(self.person_, alpha[: len(self.person_)])
        raise ValueError(f"The concentration index cannot tell a stranger here: {reason}.")
