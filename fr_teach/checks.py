"""Argument checks. Every error names the argument, its value and what is allowed."""

from collections.abc import Collection
from numbers import Integral, Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[Any]


def whole(name: str, value: Any, low: int, high: float = np.inf, why: str = "") -> int:
    """Return `value` if it is a whole number from `low` to `high`; `why` explains the limit."""
    if isinstance(value, bool) or not isinstance(value, Integral) or not low <= int(value) <= high:
        allowed = f"of at least {low}" if high == np.inf else f"from {low} to {high}"
        because = f" ({why})" if why else ""
        raise ValueError(f"{name} must be a whole number {allowed}{because}; got {name}={value}.")
    return int(value)


def number(
    name: str, value: Any, low: float = 0, high: float = np.inf, *, above: bool = False
) -> float:
    """Return `value` if it is a finite number from `low` (excluded, with `above`) to `high`."""
    finite = isinstance(value, Real) and np.isfinite(float(value))
    if not (finite and low <= value <= high) or (above and value == low):
        allowed = f"above {low}" if above else f"of at least {low}"
        allowed += "" if high == np.inf else f" and at most {high}"
        raise ValueError(f"{name} must be a finite number {allowed}; got {name}={value}.")
    return float(value)


def one_of(name: str, value: Any, options: Collection[Any]) -> None:
    """Refuse a `value` that is not among `options`."""
    if value not in list(options):
        raise ValueError(f"{name} must be one of {list(options)}; got {name}={value!r}.")


def image_size(name: str, value: Any, largest: tuple[int, ...]) -> tuple[int, int]:
    """Return `value` as (height, width), each from 1 to its entry in `largest`."""
    if np.shape(value) != (2,):
        raise ValueError(f"{name} must be a pair (height, width); got {name}={value}.")
    return whole(f"{name}[0]", value[0], 1, largest[0]), whole(
        f"{name}[1]", value[1], 1, largest[1]
    )


def array(name: str, value: ArrayLike, shapes: dict[int, str], dtype: type = np.float64) -> Array:
    """Return `value` as a finite real array; `shapes` describes each allowed `ndim`."""
    given = np.asarray(value)
    if given.dtype.kind not in "biuf":
        raise ValueError(f"{name} must hold real numbers; got dtype {given.dtype}.")
    if given.ndim not in shapes or given.size == 0:
        allowed = " or ".join(shapes.values())
        raise ValueError(f"{name} must have a non-empty shape {allowed}; got shape {given.shape}.")
    if not np.isfinite(given).all():
        place = np.argwhere(~np.isfinite(given))[0]
        raise ValueError(
            f"{name} must hold finite numbers, not NaN or infinity; "
            f"got {name}{place.tolist()}={given[tuple(place)]}."
        )
    return given.astype(dtype, copy=False)


def scaled_to_white(images: Any) -> Any:
    """Return 8-bit and 16-bit pixels as float32 in [0, 1], and anything else as it is."""
    if isinstance(images, np.ndarray) and images.dtype.kind == "u" and images.itemsize <= 2:
        return images / np.float32(np.iinfo(images.dtype).max)
    return images


def labels(name: str, values: ArrayLike) -> None:
    """Refuse a missing label. In a list of names, NumPy would turn NaN into the name "nan"."""
    if isinstance(values, np.ndarray) and values.dtype.kind in "iuU":
        return
    for i, label in enumerate(np.asarray(values, dtype=object).ravel()):
        if label is None or not isinstance(known := label == label, bool | np.bool_) or not known:
            shown = "NaN" if isinstance(label, float) else label
            raise ValueError(f"{name} must name a person each; got {name}[{i}]={shown}.")
