"""SRC in the feature space of a kernel."""

import numpy as np

from fr_teach import checks
from fr_teach.checks import Array
from fr_teach.classifiers.src import SRC, class_residuals
from fr_teach.features.pca import NEAR_ZERO
from fr_teach.solvers.dictionary import Dictionary
from fr_teach.solvers.lasso import lasso

TOLERANCE = 0.01  # at so small a λ, proving the usual 0.001 can take 40 times as long


class KernelSRC(SRC):
    """Minimise ½‖φ(y) − φ(D)α‖² + λ‖α‖₁, where φ(x)·φ(y) = κ(x, y).

    Only the span of the mapped atoms matters. With K = κ(D, D) = VΛVᵀ, a sample has coordinates
    Λ^(−1/2) Vᵀ κ(D, y) there, and the problem becomes an ordinary `lasso`, which is solved to
    within 1% of its minimum.

    Parameters
    ----------
    kernel : "rbf" or "poly"
        Either exp(−γ‖x − y‖²) or ((1 + x·y) / 2)^degree, where x and y have length 1.
    lam : float
        The ℓ1 penalty λ.
    gamma, degree : float, int
        How fast each kernel falls as faces differ.
    max_iter : int
        The most steps for a probe.
    lift : bool
        See `SRC`. These kernels already tell x from −x.

    References
    ----------
    Gao, Tsang and Chia (2013), "Sparse Representation with Kernels".

    Examples
    --------
    >>> train, test = fr.load_orl().first_people(5).split(per_person=5)
    >>> fr.KernelSRC().fit(train.images, train.labels).predict(test.images[:3])
    array([1, 1, 1])
    """

    def __init__(
        self,
        kernel: str = "rbf",
        *,
        lam: float = 1e-4,
        gamma: float = 0.25,
        degree: int = 2,
        max_iter: int = 10_000,
        lift: bool = False,
    ) -> None:
        self.kernel = kernel
        self.lam = lam
        self.gamma = gamma
        self.degree = degree
        self.max_iter = max_iter
        self.lift = lift

    def _prepare(self) -> None:
        checks.one_of("kernel", self.kernel, ["rbf", "poly"])
        checks.number("lam", self.lam)
        checks.number("gamma", self.gamma, above=True)
        checks.whole("degree", self.degree, 1)
        checks.whole("max_iter", self.max_iter, 1)
        values, V = np.linalg.eigh(self._kernel(self.dictionary_.atoms))
        keep = values > NEAR_ZERO * values[-1]
        s, Vt = np.sqrt(values[keep])[::-1], V.T[keep][::-1]
        self.coordinates_ = Vt / s[:, None]
        self.mapped_ = Dictionary(np.asfortranarray(s[:, None] * Vt))  # each atom in one piece
        self.mapped_.svd = np.eye(len(s)), s, Vt  # known already, and costly to find again

    def _kernel(self, Y: Array) -> Array:
        cosines = self.dictionary_.atoms.T @ Y
        if self.kernel == "rbf":
            return np.exp(-self.gamma * (2 - 2 * cosines))
        return ((1 + cosines) / 2) ** self.degree

    def code(self, Y: Array) -> Array:
        mapped = self.coordinates_ @ self._kernel(Y)
        return self._converged(
            lasso(self.mapped_, mapped, self.lam, max_iter=self.max_iter, tol=TOLERANCE)
        )

    def class_residuals(self, Y: Array, alpha: Array) -> Array:
        mapped = self.coordinates_ @ self._kernel(Y)
        outside = np.maximum(1 - np.sum(mapped**2, axis=0), 0)  # φ(y) has length 1
        inside = class_residuals(self.mapped_.atoms, self.person_, alpha, mapped)
        return np.sqrt(inside**2 + outside[:, None])
