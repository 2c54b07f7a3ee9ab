import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.base import is_classifier
from sklearn.exceptions import ConvergenceWarning, FitFailedWarning
from sklearn.impute import SimpleImputer
from sklearn.linear_model import RidgeClassifier
from sklearn.model_selection import GroupKFold, ShuffleSplit, TimeSeriesSplit, validation_curve
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import StandardScaler

from trainwell import LeastSquares, SingleLayerClassifier, SingleLayerRegressor, sweep

CLASSIFIER = SingleLayerClassifier(epochs=30, random_state=0)
TEXTBOOK = SingleLayerClassifier(0.1, 8, init="ones", random_state=0)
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
        (CLASSIFIER, "l1", [0.01, 0.1], None, 3),
        (CLASSIFIER, "l2", [0.01, 1], "roc_auc_ovr", 3),
        (CLASSIFIER, "l2", [0.01, 1], "f1_macro", 3),
        (TEXTBOOK, "l2", [0, 0.1], "neg_log_loss", 3),
        (TEXTBOOK, "l1", [0, 0.1], "neg_log_loss", 2),
        (TEXTBOOK, "l2", [0.1], "balanced_accuracy", 2),
        (REGRESSOR, "l1", [0.1], "neg_mean_absolute_error", 0),
        (REGRESSOR, "l2", np.array([0, 0.1]), None, 0),
        (REGRESSOR, "epochs", [2, 5], "neg_mean_squared_error", 0),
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


@pytest.mark.parametrize("n_jobs", [None, 4, -1, -2, np.int8(2)])
@pytest.mark.parametrize("state", [0, np.random.RandomState(0)])
def test_the_number_of_threads_changes_nothing(line, state, n_jobs):
    model = SingleLayerRegressor(epochs=5, random_state=state)
    one, many = (sweep(model, *line, values=[0, 1], n_jobs=n).scores for n in (1, n_jobs))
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
        ({"cv": [([0, 1], [])]}, "no validation rows"),
        ({"n_jobs": 0}, "-1 for all"),
        ({"scoring": "acuracy"}, "acuracy"),
        ({"values": []}, "at least one value"),
        ({"values": 0.1}, "at least one value"),
        ({"values": [-1]}, "l2 must be"),
        ({"param": "patience", "values": [1]}, "no validation set"),
    ],
)
def test_bad_settings_are_named(line, settings, message):
    with pytest.raises(ValueError, match=message):
        sweep(REGRESSOR, *line, **settings)


def test_many_resplits_of_one_value_match_separate_fits(line):
    X, y = line
    cv = ShuffleSplit(23, test_size=0.25, random_state=0)
    model = SingleLayerRegressor(0.01, 5, l2=0.1, random_state=3)
    pipeline = make_pipeline(StandardScaler(), model)
    expected = [pipeline.fit(X[a], y[a]).score(X[b], y[b]) for a, b in cv.split(X)]
    np.testing.assert_allclose(sweep(model, X, y, "l2", [0.1], cv).scores, [expected])


def test_a_split_may_be_given_as_masks(line):
    odd = np.arange(80) % 2 == 1
    by_mask = sweep(REGRESSOR, *line, cv=[(odd, ~odd)])
    by_number = sweep(REGRESSOR, *line, cv=[(np.flatnonzero(odd), np.flatnonzero(~odd))])
    np.testing.assert_array_equal(by_mask.scores, by_number.scores)


@pytest.mark.parametrize("scoring", ["r2", "explained_variance"])
def test_training_scores_outlive_the_rows_and_the_kernel(line, scoring):
    X, y = line
    expected = sweep(REGRESSOR, X, y, scoring=scoring).train_scores
    result = sweep(REGRESSOR, X, y, scoring=scoring)
    X[:], y[:] = 0, 0
    np.testing.assert_array_equal(pickle.loads(pickle.dumps(result)).train_scores, expected)


def test_a_scorer_that_fails_on_one_fold_spoils_no_other(line):
    def fussy(model, X, y):
        if len(y) == 26:
            raise ValueError("too few rows")
        return model.score(X, y)

    with pytest.warns(UserWarning, match="too few rows"):
        scores = sweep(REGRESSOR, *line, values=[0], cv=3, scoring=fussy).scores
    assert np.isnan(scores).tolist() == [[False, False, True]]


def test_a_value_that_runs_out_of_epochs_is_named():
    x = np.linspace(0, 1, 200)
    X, y = np.vander(x, 9)[:, :-1], np.sin(12 * x) + np.cos(99 * x) > 0
    with pytest.warns(ConvergenceWarning, match="For epochs = 1: .*Raise epochs"):
        sweep(CLASSIFIER, X, y, "epochs", [1, 300], ShuffleSplit(2, random_state=0))
