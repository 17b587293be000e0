"""Coding over [D, I] and [D, V], and rejecting impostors, against explicit references."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import linprog
from sklearn.linear_model import Lasso
from sklearn.metrics import roc_auc_score
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import parametrize_with_checks

import fr_teach as fr


def linear_program(D, y, lam, costs=1):
    """The least λ‖α‖₁ + ‖e‖₁ over an explicit [D, I], and its α."""
    m, n = D.shape
    B, costs = np.hstack([D, np.eye(m)]), np.r_[np.full(n, lam), costs * np.ones(m)]
    best = linprog(np.tile(costs, 2), A_eq=np.hstack([B, -B]), b_eq=y)
    return best.fun, best.x[:n] - best.x[m + n : m + 2 * n]


def columns(images):
    return fr.unit_columns(images.reshape(len(images), -1).T)


def class_residuals(D, labels, y, alpha):
    return [np.linalg.norm(y - D @ (alpha * (labels == name))) for name in np.unique(labels)]


@pytest.fixture(scope="module")
def small(orl):
    return orl.with_images(orl.images[:, ::7, ::7]).first_people(8).split(4)


# These check the interface, on blobs. There a small λ converges in far fewer steps.
@parametrize_with_checks([fr.RobustSRC(lam=0.1), fr.ExtendedSRC()])
def test_estimator_checks(estimator, check):
    check(estimator)


@given(
    m=st.integers(1, 30),
    n=st.integers(1, 30),
    lam=st.sampled_from([0.3, 1, 3]),
    scale=st.sampled_from([1e-3, 1, 255]),
    seed=st.integers(0, 999),
)
def test_the_solver_reaches_the_minimum_of_the_linear_program(m, n, lam, scale, seed):
    rng = np.random.default_rng(seed)
    D, y = scale * rng.normal(size=(m, n)), rng.normal(size=m)
    D[:, -1] = D[:, 0]
    alpha = fr.robust_pursuit(D, y, lam * scale, tol=1e-6, max_iter=5000).coef
    objective = lam * scale * np.abs(alpha).sum() + np.abs(y - D @ alpha).sum()
    assert objective == pytest.approx(linear_program(D, y, lam * scale)[0], rel=1e-3)


def test_the_solver_sees_through_gross_errors_and_says_when_it_stopped_early():
    rng = np.random.default_rng(0)
    D, alpha = fr.unit_columns(rng.normal(size=(300, 40))), np.eye(40, 3) * [1, -2, 0]
    Y = D @ alpha
    Y[:60, :2] = rng.normal(size=(60, 2)) / 4
    found = fr.robust_pursuit(D, Y, tol=1e-6)
    assert found.converged.all()
    np.testing.assert_allclose(found.coef, alpha, atol=1e-3)
    assert fr.robust_pursuit(D, Y, max_iter=3).converged.tolist() == [False, False, True]


@pytest.mark.parametrize("costs", [np.ones(3), np.ones((4, 1)), [1, 1, 0, 1]])
def test_the_solver_refuses_costs_that_do_not_fit(costs):
    with pytest.raises(ValueError, match=r"costs must.*\(4,\)"):
        fr.robust_pursuit(np.eye(4), np.ones(4), costs=costs)


@pytest.mark.parametrize("reweight", [0, 1])
def test_robust_src_matches_linear_programs_on_an_explicit_identity(small, reweight):
    train, test = small
    D, probes = columns(train.images), fr.corrupt(test.images[::12], 0.3)
    model = fr.RobustSRC(reweight=reweight).fit(train.images, train.labels)
    for y, residuals in zip(columns(probes).T, model.residuals(probes), strict=True):
        alpha = linear_program(D, y, 1)[1]
        if reweight:
            sizes = np.abs(y - D @ alpha)
            alpha = linear_program(D, y, 1, 2 / (1 + sizes / np.median(sizes)))[1]
        expected = class_residuals(D, train.labels, D @ alpha, alpha)
        np.testing.assert_allclose(residuals, expected, atol=0.02)


def test_extended_src_matches_the_lasso_on_explicit_variations(small):
    train, test = small
    D, y = columns(train.images), columns(test.images[:1])[:, 0]
    means = np.column_stack([D[:, train.labels == name].mean(axis=1) for name in train.labels])
    V = fr.unit_columns(D - means)
    reference = Lasso(0.01 / len(y), fit_intercept=False, tol=1e-10, max_iter=100_000)
    alpha, beta = np.split(reference.fit(np.hstack([D, V]), y).coef_, 2)
    model = fr.ExtendedSRC().fit(train.images, train.labels)
    expected = class_residuals(D, train.labels, y - V @ beta, alpha)
    np.testing.assert_allclose(model.residuals(test.images[:1])[0], expected, atol=0.02)
    assert model.coefficients(test.images).shape == (len(test), len(train))


def test_other_peoples_variations_help_with_one_image_each():
    faces = fr.light_stage(20, 16, size=(24, 21))
    others = faces[faces.labels > 14]
    train, test = faces.first_people(14).split(1)
    plain, alone, helped = (
        model.fit(train.images, train.labels).predict(test.images)
        for model in (
            fr.SRC(),
            fr.ExtendedSRC(),
            fr.ExtendedSRC(generic=(others.images, others.labels)),
        )
    )
    assert np.array_equal(plain, alone)
    assert np.mean(helped == test.labels) > np.mean(plain == test.labels) + 0.1


def test_the_error_image_is_the_disguise(small):
    train, _ = small
    probe = fr.occlude(train.images[5], 0.2)
    model = make_pipeline(fr.RobustSRC()).fit(train.images, train.labels)
    found = fr.explain(model, probe, train=train)
    assert found.person == train.labels[5]
    np.testing.assert_allclose(found.error, probe - train.images[5], atol=0.01)
    np.testing.assert_allclose(found.reconstruction + found.error, probe, atol=1e-5)


@pytest.mark.parametrize("classifier", [fr.RobustSRC(), fr.ExtendedSRC()], ids=repr)
def test_explain_agrees_with_predict_on_lifted_features(small, classifier):
    train, test = small
    model = make_pipeline(fr.Eigenfaces(20), classifier).fit(train.images, train.labels)
    found = fr.explain(model, test.images[9], train=train)
    assert found.person == model.predict(test.images[9:10])[0]
    assert (found.coef.shape, found.error.shape) == ((len(train),), (20,))


@pytest.mark.parametrize("model", [fr.RobustSRC(1e3), fr.ExtendedSRC(10)], ids=repr)
def test_with_no_coefficients_left_the_nearest_atom_decides(small, model):
    train, _ = small
    assert not model.fit(train.images, train.labels).coefficients(train.images).any()
    assert model.score(train.images, train.labels) == 1


def test_impostors_are_rejected_by_their_concentration(orl):
    train, test = orl.split(5)
    train, genuine = train.first_people(30), test.labels <= 30
    features = fr.Eigenfaces(60).fit(train.images)
    model = fr.SRC().fit(features.transform(train.images), train.labels.astype(str))
    probes = features.transform(test.images)
    index, answers = model.concentration(probes), model.identify(probes, threshold=0.25)
    assert roc_auc_score(genuine, index) > 0.85
    assert answers.tolist() == np.where(index >= 0.25, model.predict(probes), None).tolist()
    assert None in answers and None not in model.identify(probes, threshold=0)
    with pytest.raises(ValueError, match="threshold=25"):
        model.identify(probes, threshold=25)


@pytest.mark.parametrize(
    "model, message",
    [
        (fr.RobustSRC(0), "lam=0"),
        (fr.RobustSRC(reweight=-1), "reweight=-1"),
        (fr.ExtendedSRC(-1), "lam=-1"),
        (fr.ExtendedSRC(generic=np.ones((4, 16, 14))), r"pair \(images, labels\)"),
        (fr.ExtendedSRC(generic=(np.ones((2, 9, 9)), [1, 1])), r"\(16, 14\).*\(2, 9, 9\)"),
        (fr.ExtendedSRC(generic=(np.ones((2, 16, 14)), [1, 2])), "2 or more images"),
    ],
)
def test_bad_settings_are_named(small, model, message):
    with pytest.raises(ValueError, match=message):
        model.fit(small[0].images, small[0].labels)


@given(seed=st.integers(0, 999), n=st.sampled_from([10, 60]))
def test_convergence_is_not_claimed_on_badly_scaled_rows(seed, n):
    rng = np.random.default_rng(seed)
    D = 10 ** rng.uniform(-4, 4, size=(40, 1)) * rng.normal(size=(40, n))
    y = D[:, :3].sum(axis=1)
    found = fr.robust_pursuit(D, y, max_iter=200)
    objective = np.abs(found.coef).sum() + np.abs(y - D @ found.coef).sum()
    assert not found.converged or objective <= 1.02 * linear_program(D, y, 1)[0]


@given(seed=st.integers(0, 999), max_iter=st.sampled_from([30, 100, 50_000]))
def test_the_proof_holds_when_pixels_have_unequal_costs(seed, max_iter):
    rng = np.random.default_rng(seed)
    D, y = fr.unit_columns(rng.normal(size=(30, 20))), rng.normal(size=30)
    costs = 10 ** rng.uniform(-2, 0.3, 30)
    found = fr.robust_pursuit(D, y, costs=costs, max_iter=max_iter)
    objective = np.abs(found.coef).sum() + costs @ np.abs(y - D @ found.coef)
    assert found.converged or max_iter < 50_000  # the steps that RobustSRC allows
    assert not found.converged or (1 - 0.015) * objective <= linear_program(D, y, 1, costs)[0]
