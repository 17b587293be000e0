"""Eigenfaces, and the WD transform that reweights them."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from fr_teach import checks
from fr_teach.checks import Array
from fr_teach.features.projection import Projection


class Eigenfaces(Projection):
    """Ψᵀ(x − mean): coordinates along the directions of greatest variance (PCA).

    Parameters
    ----------
    n_components : how many directions to keep; None keeps all with any variance
    center : subtract the mean training image first
    unit_length : before that, scale each image to length 1, which helps under changing light

    Attributes
    ----------
    components_ : (n_components, pixels), the eigenfaces
    eigenvalues_ : (n_components,), the variance along each
    """

    def __init__(
        self, n_components: int | None = None, *, center: bool = True, unit_length: bool = False
    ) -> None:
        self.n_components = n_components
        self.center = center
        self.unit_length = unit_length

    def fit(self, X: ArrayLike, y: ArrayLike | None = None) -> Self:
        """Find the eigenvectors of the training images."""
        return self._fit(self._training_rows(X), power=0)

    def _fit(self, rows: Array, power: float) -> Self:
        axes = self._principal_axes(rows, self.n_components, center=self.center)
        count = axes.at_most("n_components", self.n_components)
        self.eigenvalues_ = axes.eigenvalues[:count] / (len(rows) - bool(self.center))
        self.components_ = axes.combine(np.diag(self.eigenvalues_**-power))
        return self


class WDFaces(Eigenfaces):
    """Λ^(−power) Ψᵀx: the weighted decomposition of Thavalengal and Sao, a whitened PCA.

    Parameters
    ----------
    n_components : how many eigenvectors to keep; None keeps all with a non-zero eigenvalue
    power : ½ is the paper's weight, and makes D̂D̂ᵀ a multiple of I; 0 leaves the weights equal
    center : subtract the mean image first, which the paper's equation (7) does not
    unit_length : scale each image to length 1 first, so that bright ones do not dominate Ψ
    """

    def __init__(
        self,
        n_components: int | None = None,
        *,
        power: float = 0.5,
        center: bool = False,
        unit_length: bool = True,
    ) -> None:
        super().__init__(n_components, center=center, unit_length=unit_length)
        self.power = power

    def fit(self, X: ArrayLike, y: ArrayLike | None = None) -> Self:
        """Find the eigenvectors of the training images, and weight them."""
        power = checks.number("power", self.power, 0, 2)
        return self._fit(self._training_rows(X), power)
