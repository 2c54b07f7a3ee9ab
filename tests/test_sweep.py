import numpy as np
import pandas as pd
import pytest
from sklearn.base import is_classifier
from sklearn.exceptions import FitFailedWarning
from sklearn.impute import SimpleImputer
from sklearn.linear_model import RidgeClassifier
from sklearn.model_selection import GroupKFold, ShuffleSplit, TimeSeriesSplit, validation_curve
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import StandardScaler

from trainwell import LeastSquares, SingleLayerClassifier, SingleLayerRegressor, sweep

CLASSIFIER = SingleLayerClassifier(epochs=8, random_state=0)
REGRESSOR = SingleLayerRegressor(epochs=8, random_state=0)


@pytest.mark.parametrize(
    "cv", [4, ShuffleSplit(3, random_state=0), TimeSeriesSplit(2), GroupKFold(3)]
)
@pytest.mark.parametrize(
    ("model", "param", "values", "scoring", "classes"),
    [
        (CLASSIFIER, "l2", [0, 0.01, 1], None, 2),
        (CLASSIFIER, "l1", [0, 0.01, 1], "neg_log_loss", 2),
        (CLASSIFIER, "learning_rate", [0.01, "auto", lambda t: 0.1 / (1 + t)], "neg_log_loss", 2),
        (CLASSIFIER, "batch_size", [1, 7, None], "neg_log_loss", 2),
        (CLASSIFIER, "l2", [0, 1], "roc_auc", 2),
        (CLASSIFIER, "l2", [0, 1], "neg_log_loss", 3),
        (REGRESSOR, "l2", np.array([0, 0.1]), None, 0),
        (REGRESSOR, "epochs", [1, 5], "neg_mean_squared_error", 0),
        (LeastSquares(), "l2", [0, 1], None, 0),
        (RidgeClassifier(), "alpha", [0.01, 100], None, 2),
    ],
)
def test_scores_are_those_of_validation_curve(line, model, param, values, scoring, classes, cv):
    X, y = line
    X = pd.DataFrame(X * [1, 10, 100, 1, 1, 0] + 0.1)  # unequal scales, and a constant column
    if is_classifier(model):
        y = np.array(list("abc"))[y.argsort().argsort() * classes // len(y)]
    if isinstance(cv, ShuffleSplit):
        cv = ShuffleSplit(3, test_size=0.3, random_state=0)
    groups = np.arange(80) % 7 if isinstance(cv, GroupKFold) else None
    pipeline = Pipeline([("scale", StandardScaler()), ("model", model)])
    shared = {"cv": cv, "scoring": scoring, "groups": groups}
    train, val = validation_curve(
        pipeline, X, y, param_name=f"model__{param}", param_range=values, **shared
    )
    result = sweep(model, X, y, param, values, **shared)
    np.testing.assert_allclose(result.scores, val, atol=1e-10)
    np.testing.assert_allclose(result.train_scores, train, atol=1e-10)
    assert result.best_value == values[val.mean(axis=1).argmax()]


@pytest.mark.parametrize("state", [0, np.random.RandomState(0)])
def test_the_number_of_threads_changes_nothing(line, state):
    model = SingleLayerRegressor(epochs=5, random_state=state)
    one, many = (sweep(model, *line, values=[0, 1], n_jobs=n).scores for n in (1, 4))
    np.testing.assert_array_equal(one, many)
    assert not hasattr(model, "n_features_in_")


def test_a_pipeline_is_scaled_after_its_own_steps(line):
    X, y = line
    X = np.where(X > 2, np.nan, 50 * X)
    result = sweep(make_pipeline(SimpleImputer(), REGRESSOR), X, y, "singlelayerregressor__l2", [1])
    whole = make_pipeline(SimpleImputer(), StandardScaler(), REGRESSOR)
    _, val = validation_curve(
        whole, X, y, param_name="singlelayerregressor__l2", param_range=[1], cv=10
    )
    np.testing.assert_allclose(result.scores, val)


def test_a_value_that_diverges_spoils_no_other(line):
    with pytest.warns(FitFailedWarning, match="learning_rate = 9 are NaN.*diverged"):
        result = sweep(REGRESSOR, *line, "learning_rate", [9, 0.01])
    assert np.isnan(result.scores[0]).all()
    np.testing.assert_allclose(
        result.scores[1:], sweep(REGRESSOR, *line, "learning_rate", [0.01]).scores
    )
    assert result.best_value == 0.01


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"param": "alpha"}, "no setting 'alpha'. It has: .*l2"),
        ({"values": []}, "at least one value"),
        ({"values": 0.1}, "at least one value"),
        ({"values": [-1]}, "l2 must be"),
        ({"param": "patience", "values": [1]}, "no validation set"),
    ],
)
def test_bad_settings_are_named(line, settings, message):
    with pytest.raises(ValueError, match=message):
        sweep(REGRESSOR, *line, **settings)
