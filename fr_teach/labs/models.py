"""The features that labs offer, each with one `dimension`, and fitted stages to reuse."""

from collections.abc import Callable
from dataclasses import replace
from functools import cached_property, lru_cache
from typing import Any

import numpy as np
from sklearn.base import clone
from sklearn.pipeline import make_pipeline

from fr_teach.checks import Array
from fr_teach.classifiers.explanation import Explanation, explain
from fr_teach.data.faceset import FaceSet
from fr_teach.data.orl import load_orl
from fr_teach.features.discriminant import Fisherfaces, Laplacianfaces
from fr_teach.features.eigen import Eigenfaces, WDFaces
from fr_teach.features.generic import Downsample, RandomFaces
from fr_teach.features.projection import PrincipalAxes
from fr_teach.labs.controls import slider

MOST_DIMENSIONS = 600
Pair = tuple[Array, Array]  # for the training images, and for the test images

FEATURES: dict[str, Callable[[int, tuple[int, ...]], Any]] = {
    "Eigenfaces": lambda dimension, shape: Eigenfaces(dimension),
    "Fisherfaces": lambda dimension, shape: Fisherfaces(n_pca=dimension),
    "WD": lambda dimension, shape: WDFaces(dimension),
    "Laplacianfaces": lambda dimension, shape: Laplacianfaces(dimension),
    "Downsample": lambda dimension, shape: Downsample(thumbnail_shape(dimension, shape)),
    "Random": lambda dimension, shape: RandomFaces(dimension),
}
NEED_TWO_IMAGES = ("Fisherfaces", "Laplacianfaces")
NEED_PIXELS = ("Downsample", "Random")


def thumbnail_shape(pixels: int, shape: tuple[int, ...]) -> tuple[int, int]:
    """A shape in proportion to `shape`, with about that many pixels."""
    height = int(np.clip(round(np.sqrt(pixels * shape[0] / shape[1])), 1, shape[0]))
    return height, int(np.clip(round(pixels / height), 1, shape[1]))


class Features:
    """Fits a transformer on `train`. It reads `inputs`, which by default are the images."""

    def __init__(
        self, transformer: Any, train: FaceSet, test: FaceSet, inputs: Pair | None = None
    ) -> None:
        self.transformer, self.train, self.test = transformer, train, test
        self.inputs = inputs or (train.images, test.images)
        self.train_rows: Array = transformer.fit_transform(self.inputs[0], train.labels)

    @cached_property
    def test_rows(self) -> Array:
        return self.transformer.transform(self.inputs[1])


class Recogniser:
    """A classifier fitted on `features`. It scores the test set only when asked, and once."""

    def __init__(self, features: Features, classifier: Any) -> None:
        self.features = features
        self.classifier = clone(classifier).fit(features.train_rows, features.train.labels)
        self.known_accuracy: float | None = None

    def explain(self, probe: int) -> Explanation:
        """The recognition of the test image with that number, counted from 1."""
        features = self.features
        model = make_pipeline(features.transformer, self.classifier)
        found = explain(model, features.inputs[1][probe - 1], train=features.train)
        return replace(found, image=features.test.images[probe - 1].copy())

    def accuracy(self) -> float:
        if self.known_accuracy is None:
            features = self.features
            self.known_accuracy = self.classifier.score(features.test_rows, features.test.labels)
        return self.known_accuracy


class Workbench:
    """A face set (ORL by default), with bounded caches so that a slider redoes only its stage."""

    def __init__(self, faces: FaceSet | None) -> None:
        self.faces = load_orl() if faces is None else faces
        if len(self.faces.people) < 2 or self.faces.max_per_person < 1:
            raise ValueError(
                f"faces must hold at least 2 people, and 2 images of someone; got {self.faces!r}."
            )
        self.split = lru_cache(1)(self._split)
        self._principal_axes = lru_cache(1)(lambda per_person: dict[Any, PrincipalAxes]())
        self.rank = lru_cache(64)(self._rank)
        self.features = lru_cache(1)(self._features)
        self.recogniser = lru_cache(2)(self._recogniser)

    def first_people(self, n_people: int) -> "Workbench":
        """A bench for the first people of the set."""
        fewer = Workbench(self.faces.first_people(n_people))
        if self._compact is not None:
            fewer._span = self._span
            fewer._compact = self._compact[np.isin(self.faces.labels, fewer.faces.people)]
        if self._all_independent:  # then so is any part
            fewer._all_independent = True
        return fewer

    def compact(self, per_person: int) -> Pair:
        """The split's images as short rows with the same lengths and angles.

        PCA and what builds on it depend on nothing else, so they give the same features, sooner.
        """
        if self._compact is None:
            train, test = self.split(per_person)
            return train.images, test.images
        mask = self.faces.training_mask(per_person)
        return self._compact[mask], self._compact[~mask]

    def as_images(self, rows: Array) -> Array:
        """Turn rows of pixels, or the short rows of `compact`, into images."""
        shape = self.faces.images.shape[1:]
        if self._span is not None and rows.shape[1:] == self._span.eigenvalues_.shape:
            rows = rows.astype(np.float32) @ self._span.components_
        return rows.reshape(-1, *shape)

    @cached_property
    def _span(self) -> Eigenfaces | None:
        images = self.faces.images
        worthwhile = len(images) < min(2 * MOST_DIMENSIONS, images[0].size)
        return Eigenfaces(center=False).fit(images) if worthwhile else None

    @cached_property
    def _compact(self) -> Array | None:
        return None if self._span is None else self._span.transform(self.faces.images)

    def feature_names(self) -> list[str]:
        """The features that this set has enough images for."""
        enough = self.faces.max_per_person > 1
        return [name for name in FEATURES if enough or name not in NEED_TWO_IMAGES]

    def sizes(self, name: str) -> tuple[int, int]:
        """The training sizes at which these features can be fitted."""
        return 1 + (name in NEED_TWO_IMAGES), self.faces.max_per_person

    def dimensions(self, name: str, per_person: int) -> tuple[int, int]:
        """The dimensions at which these features can be fitted."""
        most = min(self.faces.images[0].size, MOST_DIMENSIONS)
        if name not in NEED_PIXELS:
            most = min(most, self.rank(per_person))
        if name == "Fisherfaces":
            most = min(most, max(per_person - 1, 1) * len(self.faces.people))
        return 1, most

    def probes(self, per_person: int) -> tuple[int, int]:
        """The numbers of the test images, counted from 1."""
        return 1, len(self.faces) - per_person * len(self.faces.people)

    def limits(self, per_person: int, features: str = "Downsample", **_: Any) -> dict[str, Any]:
        """`Lab` limits for sliders named "per_person", "dimension" and "probe", in that order."""
        return {
            "per_person": self.sizes(features),
            "dimension": self.dimensions(features, per_person),
            "probe": self.probes(per_person),
        }

    def size_slider(self) -> Any:
        """The slider for the training size."""
        most = self.faces.max_per_person
        return slider("training images per person", 1, most, min(5, most), slow=True)

    def _split(self, per_person: int) -> tuple[FaceSet, FaceSet]:
        # A split is a copy of every image, so let go of what still holds the last one.
        for cache in self.split, self._principal_axes, self.features, self.recogniser:
            cache.cache_clear()
        return self.faces.split(per_person)

    def _rank(self, per_person: int) -> int:
        if self._all_independent:
            return per_person * len(self.faces.people) - 1
        return _centred_rank(self.compact(per_person)[0])

    @cached_property
    def _all_independent(self) -> bool:
        return self._compact is not None and _centred_rank(self._compact) == len(self.faces) - 1

    def _features(self, name: str, dimension: int, per_person: int) -> Features:
        self.features.cache_clear()  # the old patterns can be as large as the images
        self.recogniser.cache_clear()
        train, test = self.split(per_person)
        transformer = FEATURES[name](dimension, train.images.shape[1:])
        transformer._memory = self._principal_axes(per_person)
        inputs = None if name in NEED_PIXELS else self.compact(per_person)
        features = Features(transformer, train, test, inputs)
        del transformer._memory
        return features

    def _recogniser(
        self, name: str, dimension: int, per_person: int, classifier: type, **settings: Any
    ) -> Recogniser:
        return Recogniser(self.features(name, dimension, per_person), classifier(**settings))


def _centred_rank(images: Array) -> int:
    """How many directions the images span around their mean, as far as a slider can need."""
    rows = images[: 2 * MOST_DIMENSIONS].reshape(-1, images[0].size)
    return len(PrincipalAxes(rows, rows.mean(axis=0, dtype=float)).eigenvalues)
