import _thread
import os
import subprocess
import sys
import threading
import tracemalloc

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit
from sklearn.exceptions import NotFittedError
from sklearn.metrics import log_loss, mean_squared_error
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_estimator

from trainwell import DivergenceError, LeastSquares, SingleLayerClassifier, SingleLayerRegressor

BOTH = [SingleLayerClassifier, SingleLayerRegressor]


@pytest.mark.parametrize("kind", [*BOTH, LeastSquares])
def test_check_estimator(kind):
    results = check_estimator(kind(), on_skip=None)
    assert sum(result["status"] == "passed" for result in results) > 40


def plain_descent(X, y, classify, schedule, epochs, size, l2, seed):
    w, b, rng = np.zeros(X.shape[1]), 0.0, np.random.RandomState(seed)
    path, losses = [w], []
    for epoch in range(epochs):
        met = []
        for rows in np.split(rng.permutation(len(X)), range(size, len(X), size)):
            z = X[rows] @ w + b
            met.extend(np.logaddexp(0, z) - y[rows] * z if classify else (z - y[rows]) ** 2)
            error = expit(z) - y[rows] if classify else 2 * (z - y[rows])
            w = w - schedule(epoch) * (error @ X[rows] / len(rows) + l2 * w)
            b = b - schedule(epoch) * error.mean()
            path.append(w)
        losses.append(np.mean(met))
    return np.array(path), b, losses


@pytest.mark.parametrize("seed", range(24))
def test_every_step_is_that_of_a_plain_numpy_loop(seed):
    rng = np.random.default_rng(seed)
    n, d = rng.integers(5, 90), rng.choice([1, 3, 33, 2000])
    X, classify = rng.normal(size=(n, d)) / np.sqrt(d), seed % 2
    y = np.arange(n) % 2 if classify else rng.normal(size=n)
    size, l2 = int(rng.choice([1, 1, 7, n, n + 5])), rng.choice([0, 0.3])

    def schedule(epoch):
        return 0.1 / (1 + epoch)

    model = BOTH[1 - classify](schedule, 4, size, l2=l2, record_path=True, random_state=seed)
    model.fit(X, y)
    path, b, losses = plain_descent(X, y, classify, schedule, 4, size, l2, seed)
    np.testing.assert_allclose(model.coef_path_, path, atol=1e-12)
    np.testing.assert_allclose(np.ravel(model.coef_), path[-1], atol=1e-12)
    np.testing.assert_allclose(
        [model.intercept_path_[-1], *np.ravel(model.intercept_)], b, atol=1e-12
    )
    np.testing.assert_allclose(model.train_loss_, losses)


@pytest.mark.parametrize("classes", [0, 2, 3])
def test_validation_loss_has_no_penalty_in_it(line, classes):
    X, y = line
    y = np.arange(80) % classes if classes else y
    model = BOTH[not classes](epochs=7, l1=0.01, l2=0.1).fit(X[:60], y[:60], X[60:], y[60:])
    expected = (
        log_loss(y[60:], model.predict_proba(X[60:]))
        if classes
        else mean_squared_error(y[60:], model.predict(X[60:]))
    )
    assert len(model.val_loss_) == len(model.train_loss_) == 7
    assert model.val_loss_[-1] == pytest.approx(expected)


@pytest.mark.parametrize("patience", [1, 3, 10, 500])
def test_early_stopping_restores_the_best_epoch(scaled_split, patience):
    X, X_val, y, y_val = scaled_split
    model = SingleLayerClassifier(0.1, patience=patience, random_state=1).fit(X, y, X_val, y_val)
    assert model.best_epoch_ == model.val_loss_.argmin() + 1
    assert len(model.val_loss_) == min(100, model.best_epoch_ + patience)
    rerun = SingleLayerClassifier(0.1, model.best_epoch_, random_state=1).fit(X, y)
    np.testing.assert_array_equal(model.coef_, rerun.coef_)
    np.testing.assert_array_equal(model.intercept_, rerun.intercept_)


@pytest.mark.parametrize("rate", ["auto", np.float16(0.125)])
@pytest.mark.parametrize("whole", [np.int8, np.uint8, np.int16, np.uint64])
def test_numpys_small_numbers_mean_what_pythons_do(whole, rate):
    X = np.random.default_rng(0).normal(size=(700, 2))
    settings = {"epochs": 100, "batch_size": 3, "patience": 100, "random_state": 1}
    paths = [
        SingleLayerClassifier(rate, record_path=True, **{k: kind(v) for k, v in settings.items()})
        .fit(X, X[:, 0] > 0, X, X[:, 0] > 0)
        .coef_path_
        for kind in (whole, int)
    ]
    assert paths[0].shape == (1 + 100 * 234, 2)
    np.testing.assert_array_equal(*paths)


@pytest.mark.parametrize("rate", ["auto", 0.01])
@pytest.mark.parametrize("rows", [80, 30_000])
def test_the_callers_arrays_are_only_read(rate, rows):
    X = np.random.default_rng(0).normal(size=(rows, 8))
    y = X[:, 0] + 5
    X.flags.writeable = y.flags.writeable = False
    assert SingleLayerRegressor(rate, 5).fit(X, y, X, y).score(X, y) > 0.99


@pytest.mark.parametrize(
    "model",
    [
        SingleLayerRegressor(5.0),
        SingleLayerRegressor(1e200),
        SingleLayerRegressor(1.2, epochs=10, batch_size=None),  # slowly: nothing overflows
        SingleLayerRegressor(50.0, epochs=1, batch_size=None),
        SingleLayerClassifier(1.0, l2=2.01, epochs=1),
    ],
)
def test_divergence_names_its_cause_and_leaves_no_model(line, model):
    X, y = line
    with pytest.raises(DivergenceError, match=r"too large.*Standardize"):
        model.fit(X, y > 3)
    with pytest.raises(NotFittedError):
        model.predict(X)


def test_a_penalty_that_pulls_away_from_a_perfect_start_is_not_divergence(line):
    X, _ = line
    model = SingleLayerRegressor(batch_size=None, init="ones", l2=50.0).fit(X, X.sum(axis=1))
    np.testing.assert_allclose(
        model.coef_, LeastSquares(50.0).fit(X, X.sum(axis=1)).coef_, atol=1e-3
    )


GOOD_X, GOOD_Y = [[0.0, 1.0], [1.0, 0.0], [2.0, 2.0]], [0, 1, 1]


@pytest.mark.parametrize("kind", BOTH)
@pytest.mark.parametrize(
    ("settings", "data", "message"),
    [
        ({}, ([[0, 1], [1, np.nan], [2, 2]], GOOD_Y), "row 1, column 1.*SimpleImputer"),
        ({}, (GOOD_X, [0, np.nan, 1]), "y has 1 missing.*row 1"),
        ({}, (GOOD_X, [0, None, 1]), "y has 1 missing.*row 1"),
        ({}, (GOOD_X, [0, 1]), "X has 3 rows but y has 2"),
        ({}, ([0, 1, 2], GOOD_Y), "reshape"),
        ({}, ([["a", 1], ["b", 2], ["c", 3]], GOOD_Y), "OneHotEncoder"),
        ({}, (GOOD_X, GOOD_Y, GOOD_X), "pass both"),
        ({}, (GOOD_X, GOOD_Y, [[1.0]], [1]), "X_val.*1 features.*expecting 2"),
        ({}, (GOOD_X, GOOD_Y, GOOD_X, [1]), "X_val has 3 rows but y_val has 1"),
        ({}, (GOOD_X, GOOD_Y, [[1, np.inf]], [1]), "X_val has 1 missing"),
        ({"l1": -0.1}, (GOOD_X, GOOD_Y), "l1 must be a number of 0 or more"),
        ({"l2": np.nan}, (GOOD_X, GOOD_Y), "l2 must be"),
        ({"patience": 3}, (GOOD_X, GOOD_Y), "needs a validation set"),
        ({"epochs": 2.5}, (GOOD_X, GOOD_Y), "epochs must be a whole number"),
        ({"batch_size": 0}, (GOOD_X, GOOD_Y), "batch_size must be"),
        ({"learning_rate": 0}, (GOOD_X, GOOD_Y), "above 0"),
        ({"learning_rate": "fast"}, (GOOD_X, GOOD_Y), "a schedule or"),
        ({"learning_rate": lambda t: 0.01 - t}, (GOOD_X, GOOD_Y), r"learning_rate\(1\) must"),
        ({"init": "random"}, (GOOD_X, GOOD_Y), "'zeros' or 'ones'"),
        ({"epochs": 10**7, "record_path": True}, (GOOD_X * 2, GOOD_Y * 2), "past the limit"),
    ],
)
def test_bad_input_is_named(kind, settings, data, message):
    with pytest.raises(ValueError, match=f"(?s){message}"):
        kind(**settings).fit(*data)


def test_bad_labels_are_named():
    with pytest.raises(ValueError, match="only one class, 'a'"):
        SingleLayerClassifier().fit(GOOD_X, ["a"] * 3)
    with pytest.raises(ValueError, match="label 'c', which no training row has"):
        SingleLayerClassifier().fit(GOOD_X, list("aba"), GOOD_X, list("abc"))
    with pytest.raises(ValueError, match="use SingleLayerClassifier"):
        SingleLayerRegressor().fit(GOOD_X, list("aba"))


def test_data_frames_and_text_labels_in_a_grid_search(raw_split):
    X, X_val, y, y_val = raw_split
    words = np.array(["malignant", "benign"])
    pipeline = make_pipeline(StandardScaler(), SingleLayerClassifier(epochs=20, random_state=0))
    search = GridSearchCV(pipeline, {"singlelayerclassifier__l2": [0.001, 100]}, cv=3)
    search.fit(pd.DataFrame(X), pd.Series(words[y]))
    assert search.best_params_ == {"singlelayerclassifier__l2": 0.001}
    assert np.mean(search.predict(pd.DataFrame(X_val)) == words[y_val]) > 0.95


@pytest.mark.parametrize("batch_size", [1, None])
@pytest.mark.parametrize(
    "convert", [np.asfortranarray, pd.DataFrame, np.float32, np.ndarray.tolist]
)
def test_the_form_of_the_input_does_not_matter(line, convert, batch_size):
    X, y = line
    model = SingleLayerRegressor(epochs=5, batch_size=batch_size, random_state=0)
    expected = model.fit(X, y).coef_
    np.testing.assert_allclose(model.fit(convert(X), y).coef_, expected, atol=1e-5)


def test_the_global_random_state_is_untouched(line):
    generator = np.random.get_bit_generator()
    before = generator.state["state"]["pos"], generator.state["state"]["key"].tolist()
    SingleLayerRegressor(epochs=2).fit(*line)
    assert before == (generator.state["state"]["pos"], generator.state["state"]["key"].tolist())


def test_the_loop_gives_the_same_answer_uncompiled():
    program = """
import numpy as np, trainwell
X = np.random.default_rng(0).normal(size=(30, 3))
for y in (X[:, 0] > 0, X.argmax(axis=1)):
    print(trainwell.SingleLayerClassifier(0.1, 3, l1=0.01, random_state=0).fit(X, y).coef_.round(8))
    print(trainwell.SingleLayerClassifier(l2=0.1, random_state=0).fit(X, y).coef_.round(3))
try:
    trainwell.SingleLayerRegressor(1e9).fit(X, y)
except trainwell.DivergenceError:
    print("diverged")
"""
    plain, compiled = (
        subprocess.check_output(
            [sys.executable, "-W", "error::RuntimeWarning", "-c", program],
            env=os.environ | {"NUMBA_DISABLE_JIT": off},
            text=True,
        ).replace("-0. ", " 0. ")
        for off in "10"
    )
    assert plain == compiled
    assert plain.endswith("diverged\n")


def test_a_long_fit_shows_progress_and_stops_on_an_interrupt(capsys):
    X = np.random.default_rng(0).normal(size=(20_000, 10))
    SingleLayerRegressor(epochs=1).fit(X, X[:, 0])  # so that the interrupt misses the compiler
    model = SingleLayerRegressor(0.001, epochs=10**6, verbose=True)
    threading.Timer(0.5, _thread.interrupt_main).start()
    with pytest.raises(KeyboardInterrupt):
        model.fit(X, X[:, 0])
    assert "/1000000" in capsys.readouterr().err


@pytest.mark.parametrize(
    "model", [SingleLayerRegressor(epochs=2), LeastSquares(), LeastSquares(solver="qr")]
)
@pytest.mark.parametrize("convert", [np.asarray, np.asfortranarray, pd.DataFrame])
def test_a_fit_needs_one_copy_of_the_table_at_most(model, convert):
    X = np.random.default_rng(0).normal(size=(20_000, 60))
    table, y = convert(X), X[:, 0].copy()
    model.fit(table, y)
    tracemalloc.start()
    model.fit(table, y)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 1.25 * X.nbytes  # the rest is a few arrays of one number a row
