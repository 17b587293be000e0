"""How estimators read their input: a stack of images, or one flat row for each."""

import warnings
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator
from sklearn.utils import assert_all_finite
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from fr_teach import checks
from fr_teach.checks import Array

AS_FLOATS = {"dtype": [np.float64, np.float32], "ensure_all_finite": False}  # `_range` checks
FEWEST_PIXELS = 64  # a flat row this long, with no negative entry, is taken to be an image


class RowEstimator(BaseEstimator):
    """Flattens images, and refuses later ones whose shape or scale is not the training images'."""

    _ignores_brightness = False  # whether any multiple of an image gives the same answer

    def _training_rows(self, X: ArrayLike) -> Array:
        return self._note_scale(validate_data(self, self._flatten(X, fitting=True), **AS_FLOATS))

    def _labelled_rows(self, X: ArrayLike, y: ArrayLike | None) -> tuple[Array, Array]:
        """The rows, and the position of each row's person in `classes_`."""
        X = self._flatten(X, fitting=True)
        if y is not None:
            checks.labels("y", y)
        rows, y = validate_data(self, X, y, **AS_FLOATS)
        with warnings.catch_warnings():
            # One image a person is ordinary here, and no sign of a regression problem.
            warnings.filterwarnings("ignore", "The number of unique classes")
            check_classification_targets(y)
        self.classes_, person = np.unique(y, return_inverse=True)
        return self._note_scale(rows), person

    def _rows(self, X: ArrayLike) -> Array:
        check_is_fitted(self)
        rows = validate_data(self, self._flatten(X, fitting=False), reset=False, **AS_FLOATS)
        least, most = _range(rows)
        if self.pixel_range_ and not self._same_scale(rows, least, most):
            low, high = self.pixel_range_
            raise ValueError(
                f"X must be on the scale of the training images, whose pixels run from {low:.3g} "
                f"to {high:.3g}; got pixels from {least:.3g} to {most:.3g}. Scale both "
                "in the same way. Images of dtype uint8 or uint16 are scaled to [0, 1] for you."
            )
        return rows

    def _note_scale(self, rows: Array) -> Array:
        low, high = _range(rows)
        images = len(self.sample_shape_) == 2 or (low >= 0 and rows.shape[1] >= FEWEST_PIXELS)
        self.pixel_range_: Any = (low, high) if images else None
        return rows

    def _same_scale(self, rows: Array, least: float, most: float) -> bool:
        """Whether no image has a quarter of its pixels far out of range, and not all are too faint.

        Noise and shadows pass. Pixels up to 255 in place of 1 do not, nor pixels from −1 to 1.
        """
        low, high = self.pixel_range_
        gain = most / high if self._ignores_brightness and most > 0 < high else 1
        black, white = gain * min(low, 0), gain * max(high, 1)
        floor, ceiling = black - (white - black) / 4, white + (white - black) / 4
        if least < floor or most > ceiling:
            return bool(np.mean((rows < floor) | (rows > ceiling), axis=1).max() < 0.25)
        return not 0 < most < gain * high / 128

    def _flatten(self, X: Any, *, fitting: bool) -> Any:
        if hasattr(X, "images"):
            raise ValueError(f"X must be an array; got a {type(X).__name__}. Pass its .images.")
        X = checks.scaled_to_white(X if hasattr(X, "shape") else np.asarray(X))
        if len(X.shape) > 3:
            raise ValueError(
                f"X must have shape (n, height, width) or (n, features); got shape {X.shape}. "
                "Colour images must be made grey first."
            )
        if fitting:
            self.sample_shape_ = X.shape[1:]
        elif len(self.sample_shape_) == 2:
            height, width = self.sample_shape_
            if X.shape[1:] not in [(height, width), (height * width,)]:
                raise ValueError(
                    f"X must have shape (n, {height}, {width}), like the training images; "
                    f"got shape {X.shape}. Pass a single image as image[None]."
                )
        return X.reshape(len(X), X.shape[1] * X.shape[2]) if len(X.shape) == 3 else X


def _range(rows: Array) -> tuple[float, float]:
    """The least and the greatest entry, which must be finite."""
    # A part that fits in the processor's cache is fetched from memory once for both.
    count = 2**18 // rows[0].nbytes + 1
    parts = (rows[start : start + count] for start in range(0, len(rows), count))
    ends = np.array([(part.min(), part.max()) for part in parts])
    if not np.isfinite(ends).all():
        assert_all_finite(rows, input_name="X")
    return float(ends.min()), float(ends.max())


def class_means(rows: Array, person: Array) -> Array:
    """Each person's mean row, for people numbered from 0."""
    return np.stack([rows[person == i].mean(axis=0, dtype=float) for i in range(person.max() + 1)])
