"""Run to convergence, the models reach scikit-learn's answers."""

import re
from pathlib import Path

import numpy as np
import pytest
from sklearn import linear_model
from sklearn.datasets import load_iris
from sklearn.preprocessing import scale

from trainwell import SingleLayerClassifier, SingleLayerRegressor, logistic_strength

MANUAL = (Path(__file__).parents[2] / "docs" / "penalties.md").read_text(encoding="utf-8")
CONVERSIONS = re.findall(r"^\| (log|squared) \| (.+?) \| `(.+)` \|$", MANUAL, re.MULTILINE)
OTHER_VERSIONS = (
    "LogisticRegression(C=" if "alpha" in logistic_strength(1) else "LogisticRegression(alpha="
)
CONVERSIONS = [row for row in CONVERSIONS if not row[2].startswith(OTHER_VERSIONS)]


def test_the_manual_converts_for_five_estimators():
    names = {call.partition("(")[0] for _, _, call in CONVERSIONS}
    assert names == {"SGDClassifier", "LogisticRegression", "Ridge", "Lasso", "ElasticNet"}


@pytest.mark.parametrize(("batch_size", "tolerance"), [(None, 1e-6), (1, 2e-3), (16, 2e-3)])
@pytest.mark.parametrize(("loss", "penalties", "call"), CONVERSIONS)
def test_each_conversion(line, loss, penalties, call, batch_size, tolerance):
    X, y = line
    y = y > 2 if loss == "log" else y
    strengths = {"l1": 0.05 * ("l1" in penalties), "l2": 0.1 * ("l2" in penalties)}
    theirs = eval(call, vars(linear_model) | strengths | {"n": len(X)})
    stochastic = call.startswith("SGD")
    theirs.set_params(tol=None if stochastic else 1e-12, max_iter=20_000, random_state=0).fit(X, y)
    if stochastic:  # its default first steps are so long that small weights stay stuck at zero
        theirs.set_params(learning_rate="constant", eta0=0.0005).fit(X, y)
    kind = SingleLayerClassifier if loss == "log" else SingleLayerRegressor
    ours = kind(epochs=4000, batch_size=batch_size, random_state=0, **strengths).fit(X, y)
    tolerance = 2e-3 if stochastic else tolerance
    np.testing.assert_allclose(ours.coef_, theirs.coef_, atol=tolerance)
    np.testing.assert_allclose(ours.intercept_, theirs.intercept_, atol=tolerance)
    np.testing.assert_array_equal(ours.coef_ == 0, theirs.coef_ == 0)


def test_the_cumulative_penalty_finds_the_exact_optimums_22_zeros(scaled_split):
    X, _, y, _ = scaled_split
    model = SingleLayerClassifier(0.1, l1=0.01, init="ones", random_state=42).fit(X, y)
    assert np.sum(model.coef_ == 0) == 22


@pytest.mark.parametrize(("l1", "l2"), [(0, 0.05), (0.02, 0.05)])
def test_softmax(l1, l2):
    X, y = load_iris(return_X_y=True)
    X = scale(X)
    ours = SingleLayerClassifier(epochs=5000, batch_size=None, l1=l1, l2=l2).fit(X, y)
    theirs = linear_model.LogisticRegression(
        **logistic_strength(150 * (l1 + l2)),
        l1_ratio=l1 / (l1 + l2),
        solver="saga",
        tol=1e-10,
        max_iter=10_000,
    ).fit(X, y)
    np.testing.assert_allclose(ours.coef_, theirs.coef_, atol=1e-6)
    np.testing.assert_allclose(ours.predict_proba(X), theirs.predict_proba(X), atol=1e-6)
