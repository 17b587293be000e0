"""Labelled face images, and the one way to split them."""

from copy import copy
from dataclasses import KW_ONLY, dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from fr_teach import checks, privacy
from fr_teach.checks import Array


def as_unit_range(images: ArrayLike, shapes: dict[int, str]) -> Array:
    """Return float32 pixels in [0, 1], scaling 8-bit and 16-bit ones by their full range."""
    given = np.asarray(images)
    pixels = checks.array("images", given, shapes, np.float32)
    if given.dtype in (np.uint8, np.uint16):
        pixels /= np.iinfo(given.dtype).max
    if pixels.min() < 0 or pixels.max() > 1:
        raise ValueError(
            f"images must lie in [0, 1]; got values from {pixels.min():g} to {pixels.max():g}. "
            "Divide them by the value of white, usually 255."
        )
    return pixels


@dataclass(eq=False, repr=False)
class FaceSet:
    """Grey face images of one size, each labelled with its person.

    Attributes
    ----------
    images : (n, height, width) float32 in [0, 1]; uint8 and uint16 input is scaled
    labels : (n,) numbers or names
    lights : (n, 2) azimuth and elevation of the light in degrees, or None
    expressions : (n,) or None
    name, credit : what the set is called, and whom to thank for it
    left_out : (file, reason) for each file that was not loaded
    private : keep pictures out of saved notebooks; false for ORL and the synthetic faces
    """

    images: Array
    labels: Array
    _: KW_ONLY
    lights: Array | None = None
    expressions: Array | None = None
    name: str = "Faces"
    credit: str = ""
    left_out: tuple[tuple[str, str], ...] = ()
    private: bool = True

    def __post_init__(self) -> None:
        self.images = as_unit_range(self.images, {3: "(n, height, width)"})
        self.labels = self._one_per_image("labels", self.labels)
        if (missing := np.flatnonzero(self.labels != self.labels)).size:
            raise ValueError(f"labels must name a person each; got labels[{missing[0]}]=NaN.")
        if self.lights is not None:
            self.lights = self._one_per_image("lights", self.lights, 2)
        if self.expressions is not None:
            self.expressions = self._one_per_image("expressions", self.expressions)
        if self.private:
            privacy.protect()

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        if self.private:  # unpickled, perhaps in a kernel that has seen no private faces yet
            privacy.protect()

    def _one_per_image(self, name: str, values: ArrayLike, *trailing: int) -> Array:
        shape = (len(self), *trailing)
        if np.shape(values) != shape:
            raise ValueError(f"{name} must have shape {shape}; got shape {np.shape(values)}.")
        return np.asarray(values)

    def __len__(self) -> int:
        return len(self.images)

    def __getitem__(self, which: Any) -> "FaceSet":
        """The images that a mask, a slice or a list of positions picks."""
        chosen = np.atleast_1d(np.arange(len(self))[which])
        if not chosen.size:
            raise ValueError(f"which must pick at least one of the {len(self)} images; got none.")
        part = copy(self)  # `replace` would check and copy every pixel again
        for name in "images", "labels", "lights", "expressions":
            if (values := getattr(self, name)) is not None:
                setattr(part, name, values[chosen])
        part.left_out = ()
        return part

    @property
    def people(self) -> Array:
        """The distinct labels, sorted."""
        return np.unique(self.labels)

    @property
    def counts(self) -> Array:
        """How many images each of `people` has."""
        return np.unique(self.labels, return_counts=True)[1]

    @property
    def max_per_person(self) -> int:
        """The largest training size that everyone can supply with something left to test."""
        return int(min(self.counts.min(), self.counts.max() - 1))

    def first_people(self, n_people: int) -> "FaceSet":
        """All images of the first `n_people` people."""
        checks.whole("n_people", n_people, 1, len(self.people), "the people in the set")
        return self[np.isin(self.labels, self.people[:n_people])]

    def with_images(self, images: Array) -> "FaceSet":
        """The same set with other pixels, such as blurred ones."""
        return replace(self, images=images)

    def training_mask(self, per_person: int, seed: int = 0) -> Array:
        """True for the images that `split` trains on."""
        fewest = f"{self.people[self.counts.argmin()]} has {self.counts.min()} images"
        why = f"person {fewest}, and some image must be left to test"
        checks.whole("per_person", per_person, 1, self.max_per_person, why)
        # One shuffle that ignores per_person is what makes the training sets nest.
        order = np.random.default_rng(seed).permutation(len(self))
        order = order[np.argsort(self.labels[order], kind="stable")]
        starts = np.cumsum(self.counts) - self.counts
        mask = np.zeros(len(self), dtype=bool)
        mask[order[starts[:, None] + np.arange(per_person)]] = True
        return mask

    def split(self, per_person: int | None = None, seed: int = 0) -> tuple["FaceSet", "FaceSet"]:
        """Return (train, test): `per_person` random images of everyone, and all the others.

        None means half as many as the person with the fewest has, rounded up. With one seed, a
        smaller training set is a subset of a larger one.
        """
        if per_person is None:
            per_person = (int(self.counts.min()) + 1) // 2
        mask = self.training_mask(per_person, seed)
        return self[mask], self[~mask]

    def __repr__(self) -> str:
        _, height, width = self.images.shape
        summary = f"{self.name}: {len(self)} images of {len(self.people)} people, {height}×{width}"
        n_files = len(self.left_out)
        return f"{summary}; {n_files} file{'s' * (n_files > 1)} left out" if n_files else summary

    def _repr_mimebundle_(self, **_: Any) -> dict[str, Any]:
        from fr_teach.plots.sheet import contact_sheet_output

        return contact_sheet_output(self)
