"""The Bayesian intrapersonal/extrapersonal classifier, the WD paper's BIC."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import ClassifierMixin

from fr_teach import checks
from fr_teach.checks import Array
from fr_teach.features.pca import PrincipalAxes
from fr_teach.rows import RowEstimator, class_means


class BayesianFaceClassifier(ClassifierMixin, RowEstimator):
    """Maximise p(Δ | same person) / p(Δ | different people).

    Δ is the probe minus a training image. Both densities are Gaussians of mean 0, fitted to the
    differences of all pairs of training images: exact along their leading principal axes, and
    with one average variance along all the others.

    Parameters
    ----------
    n_components : int, optional
        The most axes that each density keeps. By default it keeps half of those that it has.

    References
    ----------
    Moghaddam, Jebara and Pentland (2000), "Bayesian Face Recognition".

    Examples
    --------
    >>> train, test = fr.load_orl().first_people(5).split(per_person=5)
    >>> fr.BayesianFaceClassifier().fit(train.images, train.labels).predict(test.images[:3])
    array([1, 1, 1])
    """

    def __init__(self, n_components: int | None = None) -> None:
        self.n_components = n_components

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Learn how images of one person differ, and how images of two people do."""
        rows, self.person_ = self._labelled_rows(X, y)
        if self.n_components is not None:
            checks.whole("n_components", self.n_components, 0)
        self.gallery_ = rows = rows.astype(float)
        N, c = len(rows), len(self.classes_)
        if c < 2:
            raise ValueError("y must name at least 2 people to tell apart; got 1 class.")
        means = class_means(rows, self.person_)[self.person_]
        if np.allclose(rows, means, atol=0):
            raise ValueError(
                "BayesianFaceClassifier needs 2 different images of a person to see how a face "
                "varies; got 1 each. Train with per_person=2 or more."
            )
        # For each kind of pair, N rows A with AᵀA = the mean of ΔΔᵀ: no pair is ever formed.
        n = np.bincount(self.person_)[self.person_, None]
        same = np.sqrt(n) * (rows - means)
        different = np.sqrt(N - n) * (rows - means) + np.sqrt(N) * (means - rows.mean(axis=0))
        self.same_ = _Gaussian(same * np.sqrt(2 / np.sum(n - 1)), self.n_components)
        different *= np.sqrt(2 / np.sum(N - n))
        self.different_ = _Gaussian(different, self.n_components, least=self.same_.rho)
        return self

    def similarities(self, X: ArrayLike) -> Array:
        """(probes, training images): the logarithm of the ratio, up to a constant."""
        probes = self._rows(X).astype(float)
        squares = _squared_distances(probes, self.gallery_)
        same = self.same_.mahalanobis(probes, self.gallery_, squares)
        return (self.different_.mahalanobis(probes, self.gallery_, squares) - same) / 2

    def predict(self, X: ArrayLike) -> Array:
        """The person in the most similar training image, for each probe."""
        best = self.similarities(X).argmax(axis=1)
        return self.classes_[self.person_[best]]


class _Gaussian:
    """The covariance AᵀA, with its trailing eigenvalues replaced by their mean, `rho`."""

    def __init__(self, A: Array, n_components: int | None, least: float = 0) -> None:
        axes = PrincipalAxes(A, np.zeros(A.shape[1]))
        values, rank = axes.eigenvalues, len(axes.eigenvalues)
        count = rank // 2 if n_components is None else min(n_components, rank - 1)
        self.rho = values[count:].sum() / (A.shape[1] - count)
        # Two people differ by at least as much as two images of one. A few pairs can suggest the
        # opposite, which would favour the farthest image, so add the shortfall to every variance.
        shortfall = max(least - self.rho, 0)
        values, self.rho = values + shortfall, self.rho + shortfall
        # ΔᵀΣ⁻¹Δ = ‖Δ‖²/ρ − ‖WΔ‖²
        discounts = np.sqrt(np.maximum(1 / self.rho - 1 / values[:count], 0))
        self.W = axes.combine(np.diag(discounts))

    def mahalanobis(self, probes: Array, gallery: Array, squares: Array) -> Array:
        """ΔᵀΣ⁻¹Δ for every pair, given `squares`, their ‖Δ‖²."""
        return squares / self.rho - _squared_distances(probes @ self.W.T, gallery @ self.W.T)


def _squared_distances(A: Array, B: Array) -> Array:
    """‖a − b‖² for every two rows. scikit-learn's checks would double the time of one probe."""
    return np.vecdot(A, A)[:, None] - 2 * A @ B.T + np.vecdot(B, B)
