"""The duality gap: the proof of accuracy on which every lasso method stops.

Each probe is a row, and `lam` and `peak` are columns.
"""

import numpy as np

from fr_teach.checks import Array

FLOAT32_GAP = 2e-5  # the rounding error allowed for in a duality gap computed in float32


def objective(residual: Array, alpha: Array, lam: Array) -> Array:
    """½‖y − Dα‖² + λ‖α‖₁ for each probe."""
    return np.vecdot(residual, residual) / 2 + lam[:, 0] * np.abs(alpha).sum(axis=1)


def relative_gap(cost: Array, y: Array, lam: Array, theta: Array, peak: Array) -> Array:
    """A proven limit on how far each objective `cost` lies above the minimum, relative to it.

    Any θ, shrunk until its `peak` max|Dᵀθ| is at most λ, shows the minimum is ≥ θᵀy − ½‖θ‖².
    """
    theta = theta * (lam / np.maximum(peak, lam))
    floor = np.vecdot(theta, y - theta / 2)
    return (cost - floor) / np.maximum(floor, 1e-30)
