"""The features that labs offer, each with one `dimension`, and fitted stages to reuse."""

from collections.abc import Callable
from dataclasses import dataclass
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

FEATURES: dict[str, Callable[[int, tuple[int, ...]], Any]] = {
    "Eigenfaces": lambda dimension, shape: Eigenfaces(dimension),
    "Fisherfaces": lambda dimension, shape: Fisherfaces(n_pca=dimension),
    "WD": lambda dimension, shape: WDFaces(dimension),
    "Laplacianfaces": lambda dimension, shape: Laplacianfaces(dimension),
    "Downsample": lambda dimension, shape: Downsample(thumbnail_shape(dimension, shape)),
    "Random": lambda dimension, shape: RandomFaces(dimension),
}
NEED_TWO_IMAGES = ("Fisherfaces", "Laplacianfaces")


def thumbnail_shape(pixels: int, shape: tuple[int, ...]) -> tuple[int, int]:
    """A shape in proportion to `shape`, with about that many pixels."""
    height = int(np.clip(round(np.sqrt(pixels * shape[0] / shape[1])), 1, shape[0]))
    return height, int(np.clip(round(pixels / height), 1, shape[1]))


@dataclass
class Features:
    """A fitted transformer, with the split that it was fitted on."""

    transformer: Any
    train: FaceSet
    test: FaceSet

    @cached_property
    def train_rows(self) -> Array:
        return self.transformer.transform(self.train.images)

    @cached_property
    def test_rows(self) -> Array:
        return self.transformer.transform(self.test.images)


class Recogniser:
    """A classifier fitted on `features`. It scores the test set only when asked, and once."""

    def __init__(self, features: Features, classifier: Any) -> None:
        self.features = features
        self.classifier = clone(classifier).fit(features.train_rows, features.train.labels)
        self.known_accuracy: float | None = None

    def explain(self, image: Array) -> Explanation:
        model = make_pipeline(self.features.transformer, self.classifier)
        return explain(model, image, train=self.features.train)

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
        if self._all_independent:  # then so is any part
            fewer._all_independent = True
        return fewer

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
        if name not in ("Downsample", "Random"):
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
        return _centred_rank(self.split(per_person)[0].images)

    @cached_property
    def _all_independent(self) -> bool:
        return _centred_rank(self.faces.images) == len(self.faces) - 1

    def _features(self, name: str, dimension: int, per_person: int) -> Features:
        self.features.cache_clear()  # the old patterns can be as large as the images
        self.recogniser.cache_clear()
        train, test = self.split(per_person)
        transformer = FEATURES[name](dimension, train.images.shape[1:])
        transformer._memory = self._principal_axes(per_person)
        transformer.fit(train.images, train.labels)
        del transformer._memory
        return Features(transformer, train, test)

    def _recogniser(
        self, name: str, dimension: int, per_person: int, classifier: type, **settings: Any
    ) -> Recogniser:
        return Recogniser(self.features(name, dimension, per_person), classifier(**settings))


def _centred_rank(images: Array) -> int:
    """How many directions the images span around their mean, as far as a slider can need."""
    rows = images[: 2 * MOST_DIMENSIONS].reshape(-1, images[0].size)
    return len(PrincipalAxes(rows, rows.mean(axis=0, dtype=float)).eigenvalues)
