"""Every transformer and classifier is a real scikit-learn estimator."""

import pickle

import numpy as np
import pytest
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import parametrize_with_checks

import fr_teach as fr


class DownsampleRows(fr.Downsample):
    """The checks pass flat rows, which have no shape to shrink: read each as a 1×d image."""

    def _flatten(self, X, *, fitting):
        X = X if hasattr(X, "shape") else np.asarray(X)
        if fitting:
            self.sample_shape_ = (1, X.shape[-1])
        return X


@parametrize_with_checks(
    [
        DownsampleRows((1, 1)),
        fr.RandomFaces(2),
        fr.Eigenfaces(),
        fr.WDFaces(),
        fr.Fisherfaces(),
        fr.Laplacianfaces(),
        fr.SRC(),
        fr.SRC(solver="basis_pursuit"),
        fr.SRC(solver="omp", k=1),
        fr.KLiMapSClassifier(),
    ]
)
def test_estimator_checks(estimator, check):
    check(estimator)


@pytest.mark.parametrize("classifier", [fr.SRC(), fr.KLiMapSClassifier()], ids=repr)
@pytest.mark.parametrize(
    "features, grid",
    [
        (fr.Downsample(), {"downsample__shape": [(1, 1), (12, 10)]}),
        (fr.RandomFaces(), {"randomfaces__n_components": [1, 100]}),
        (fr.Eigenfaces(), {"eigenfaces__n_components": [1, 10]}),
        (fr.WDFaces(), {"wdfaces__n_components": [1, 10]}),
        (fr.Fisherfaces(), {"fisherfaces__n_pca": [1, 8]}),
        (fr.Laplacianfaces(), {"laplacianfaces__n_components": [1, 10]}),
    ],
)
def test_grid_search_and_pickle_with_names_as_labels(orl, features, grid, classifier):
    train, test = orl.first_people(5).split(6)
    names = np.array(["", "één", "два", "三", "<four>", "$five$"], dtype=object)
    search = GridSearchCV(make_pipeline(features, classifier), grid, cv=2)
    model = pickle.loads(pickle.dumps(search.fit(train.images, names[train.labels])))
    assert search.best_index_ == 1
    assert np.mean(model.predict(test.images) == names[test.labels]) >= 0.9


@pytest.mark.parametrize("bad", [np.nan, np.inf, -np.inf])
@pytest.mark.parametrize("image", [0, 27, -1])
def test_one_bad_pixel_is_found_anywhere_in_a_large_set(bad, image):
    images = np.random.default_rng(0).random((60, 64, 64))
    model = fr.Downsample().fit(images)
    images[image, 5, 7] = bad
    for call in model.transform, fr.Downsample().fit:
        with pytest.raises(ValueError, match="NaN|infinity"):
            call(images)
