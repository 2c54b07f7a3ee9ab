"""learning_rate="auto" reaches the exact solver's answer, or says that it did not."""

import numpy as np
import pytest
from awkward import awkward_table, exact_score
from sklearn.datasets import load_breast_cancer, load_diabetes, load_digits, load_wine
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import ElasticNet, LogisticRegression
from sklearn.metrics import log_loss

from trainwell import (
    SingleLayerClassifier,
    SingleLayerRegressor,
    load_gapminder,
    logistic_strength,
)

BATCH_SIZES = [1, 32, None]


def default_score(X, y, classes, **settings):
    kind = SingleLayerClassifier if classes else SingleLayerRegressor
    return kind(random_state=0, **settings).fit(X, y).score(X, y)


@pytest.mark.parametrize("seed", range(120))
def test_any_units_offsets_wild_cells_and_batches(seed):
    classes = [0, 2, 0, 2, 3, 5][seed % 6]
    X, y = awkward_table(seed, classes)
    exact = exact_score(X, y, classes)
    for batch_size in (*BATCH_SIZES, len(X) - 1):  # the last leaves a batch of one row
        assert default_score(X, y, classes, batch_size=batch_size) > exact - 0.02


@pytest.mark.parametrize("batch_size", BATCH_SIZES)
@pytest.mark.parametrize(
    ("load", "classes"),
    [(load_wine, 3), (load_breast_cancer, 2), (load_digits, 10), (load_diabetes, 0)],
)
def test_real_tables_as_they_come(load, classes, batch_size):
    X, y = load(return_X_y=True)
    assert default_score(X, y, classes, batch_size=batch_size) > exact_score(X, y, classes) - 0.02


def test_life_expectancy_from_raw_gdp():
    countries = load_gapminder()
    x, y = countries["gdp_per_capita"], countries["life_expectancy"]
    assert default_score(x.to_frame(), y, 0) == pytest.approx(x.corr(y) ** 2, abs=1e-6)


@pytest.mark.parametrize("rows", [2, 3, 448, 449, 200_001])
def test_any_number_of_rows(rows):
    rng = np.random.default_rng(rows)
    X = rng.normal(2024, 5, size=(rows, 1))
    y = 1000 + X[:, 0] + rng.normal(size=rows)
    assert default_score(X, y, 0, batch_size=32) > exact_score(X, y, 0) - 1e-6


def unequal_columns(seed):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(120, 5)) + rng.normal(size=(120, 1))
    return (X + 3) * [0.01, 0.3, 1, 20, 500], X @ rng.normal(size=5) + rng.normal(size=120)


@pytest.mark.parametrize("batch_size", BATCH_SIZES)
@pytest.mark.parametrize(("l1", "l2"), [(0.3, 0), (0.001, 0.5), (0.1, 0.1)])
@pytest.mark.parametrize("seed", range(4))
def test_a_regressors_penalties_are_in_the_users_units(seed, l1, l2, batch_size):
    X, y = unequal_columns(seed)
    ours = SingleLayerRegressor(l1=l1, l2=l2, batch_size=batch_size, random_state=0).fit(X, y)
    exact = ElasticNet((l1 + l2) / 2, l1_ratio=l1 / (l1 + l2), tol=1e-14, max_iter=10**5).fit(X, y)
    np.testing.assert_allclose(ours.predict(X), exact.predict(X), atol=2e-3)
    np.testing.assert_array_equal(ours.coef_ == 0, exact.coef_ == 0)


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("seed", range(4))
def test_a_classifiers_penalty_is_in_the_users_units(seed, classes):
    X, y = unequal_columns(seed)
    y = y.argsort().argsort() * classes // len(y)
    ours = SingleLayerClassifier(l2=0.1, random_state=0).fit(X, y)
    exact = LogisticRegression(**logistic_strength(0.1 * len(X)), solver="newton-cg", tol=1e-9)
    np.testing.assert_allclose(ours.predict_proba(X), exact.fit(X, y).predict_proba(X), atol=2e-3)


def test_running_out_of_epochs_warns_and_the_cure_works():
    x = np.linspace(0, 1, 200)
    X, y = np.vander(x, 9)[:, :-1], np.sin(12 * x) + np.cos(99 * x) > 0
    with pytest.warns(ConvergenceWarning, match="Raise epochs"):
        default_score(X, y, 2, epochs=1)
    assert default_score(X, y, 2, epochs=300) > exact_score(X, y, 2) - 0.02


def level_valleys(seed):
    """Tables whose answer lies along a mixture of columns that hardly varies, and a plain twin."""
    rng = np.random.default_rng(seed)
    year, noise = rng.uniform(1990, 2020, 500), rng.normal(0, 0.3, 500)
    yield (
        np.vander(year, 5)[:, :-1],
        np.vander(year - 2005, 5)[:, :-1],
        np.cos((year - 2005) / 3) + noise,
    )
    for seconds in (0.1, 600):
        start, wait = 1.7e9 + rng.uniform(0, 3e7, 500), rng.exponential(size=500)
        yield np.c_[start, start + seconds * wait], np.c_[start, wait], wait + noise
    X = rng.normal(size=(500, 3))
    spoiled = X.copy()
    spoiled[300] = 999_999_999  # a row of codes for "missing"
    yield spoiled, X, X[:, 0] - X[:, 1] + noise


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize("epochs", [20, 100])
@pytest.mark.parametrize("classes", [0, 2, 3])
@pytest.mark.parametrize("seed", range(3))
def test_columns_that_nearly_repeat_each_other(seed, classes, epochs):
    for X, twin, y in level_valleys(seed):
        if classes:
            y = y.argsort().argsort() * classes // len(y)
        assert default_score(X, y, classes, epochs=epochs) > exact_score(twin, y, classes) - 0.02


def test_the_rounding_error_of_a_repeated_column_is_not_learned():
    rng = np.random.default_rng(0)
    celsius = rng.normal(20, 1, 60)
    X = np.c_[celsius, celsius + 273.15, 1.8 * celsius + 32]
    model = SingleLayerRegressor(random_state=0).fit(X, celsius + rng.normal(size=60))
    assert np.abs(model.coef_).max() < 1


def test_a_wild_cell_in_a_rare_flag():
    rng = np.random.default_rng(0)
    X = np.c_[rng.normal(size=1000), rng.random(1000) < 0.15]
    y = X @ [1, 4] + rng.normal(size=1000) > 1
    exact = exact_score(X, y, 2)
    X[y.argmax(), 1] = 1e12
    assert default_score(X, y, 2) > exact - 0.02


def test_a_wide_table_forgets_its_start():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(150, 5)) @ rng.normal(size=(5, 400)) + rng.normal(0, 0.1, (150, 400))
    model = SingleLayerRegressor(init="ones", random_state=0).fit(X[:50], X[:50, 0])
    assert model.score(X[50:], X[50:, 0]) > 0.97


def test_the_path_and_the_losses_are_in_the_users_units():
    X, y = load_wine(return_X_y=True)
    model = SingleLayerClassifier(l2=0.1, batch_size=None, record_path=True).fit(X, y, X, y)
    np.testing.assert_allclose(model.coef_path_[-1], model.coef_)
    np.testing.assert_allclose(model.intercept_path_[-1], model.intercept_)
    assert model.val_loss_[-1] == pytest.approx(log_loss(y, model.predict_proba(X)))
    halfway = np.exp(X @ model.coef_path_[50].T + model.intercept_path_[50])
    halfway_loss = log_loss(y, halfway / halfway.sum(axis=1, keepdims=True))
    assert [model.val_loss_[49], model.train_loss_[50]] == pytest.approx([halfway_loss] * 2)


def test_patience_keeps_the_weights_of_the_lowest_validation_loss(raw_split):
    X, X_val, y, y_val = raw_split
    model = SingleLayerClassifier(patience=5, random_state=0).fit(X, y, X_val, y_val)
    assert log_loss(y_val, model.predict_proba(X_val)) == pytest.approx(model.val_loss_.min())
    assert model.score(X_val, y_val) > 0.94


@pytest.mark.parametrize("unit", [1e-200, 1e200])
def test_values_that_cannot_be_squared_are_refused(line, unit):
    X, y = line
    with pytest.raises(ValueError, match="X has values too large or too small"):
        SingleLayerRegressor().fit(X * unit, y)
    with pytest.raises(ValueError, match="y has values too large or too small"):
        SingleLayerRegressor().fit(X, y * unit)


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize("seed", range(30))
def test_it_never_diverges(seed):
    rng = np.random.default_rng(seed)
    n, d = rng.integers(3, 60), rng.integers(1, 40)
    X = rng.standard_cauchy((n, d)) * 10.0 ** rng.integers(-6, 7, d)
    y = rng.standard_cauchy(n) * 10.0 ** rng.integers(-6, 7)
    size, l2 = [1, 7, None][seed % 3], rng.choice([0, 1, 1e9])
    model = SingleLayerRegressor(batch_size=size, l2=l2, random_state=seed).fit(X, y)
    assert np.mean((model.predict(X) - y) ** 2) <= 1.000001 * np.var(y)
