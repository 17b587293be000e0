"""The fitted stages of a recogniser, as labs keep them between moves."""

from dataclasses import replace
from functools import cached_property
from typing import Any

from sklearn.base import clone
from sklearn.pipeline import make_pipeline

from fr_teach.checks import Array
from fr_teach.classifiers.explanation import Explanation, explain
from fr_teach.data.faceset import FaceSet
from fr_teach.features.eigen import Eigenfaces

MOST_SPANNED = 1200  # images; with more, finding their span takes longer than it saves
Pair = tuple[Array, Array]  # for the training images, and for the test images


def span_of(images: Array) -> Eigenfaces | None:
    """A map from these images to short rows with the same lengths and angles, if it saves time.

    PCA and what builds on it depend on nothing else, so the rows give the same features, sooner.
    """
    worthwhile = len(images) < min(MOST_SPANNED, images[0].size)
    return Eigenfaces(center=False).fit(images) if worthwhile else None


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
