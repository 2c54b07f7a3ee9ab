"""The models and sweep, beside scikit-learn."""

import tracemalloc
from functools import partial
from statistics import geometric_mean

import numpy as np
import pandas as pd
from joblib import cpu_count
from sklearn.base import is_classifier
from sklearn.datasets import load_digits, load_wine
from sklearn.linear_model import LinearRegression, SGDClassifier, SGDRegressor
from sklearn.metrics import log_loss, mean_squared_error
from sklearn.model_selection import GridSearchCV, StratifiedShuffleSplit
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from timing import duration, heading, race, row, versus

from trainwell import LeastSquares, SingleLayerClassifier, SingleLayerRegressor, load_cancer, sweep

COLUMNS = ("Work", "Ours", "Peer", "Speed-up")
SIZES = [(364, 30, 100), (20_000, 300, 10), (1_000_000, 30, 5)]


def make_rows(n, d, classify=True):
    rng = np.random.default_rng(n + d)
    X = rng.normal(size=(n, d))
    y = X @ rng.normal(size=d) * 3 / np.sqrt(d) + rng.logistic(size=n)
    return X, (y > 0).astype(int) if classify else y


def pair(classify, epochs, l1=0.0):
    """Ours and the peer, with one objective, each at its own default learning rate."""
    shared = {"max_iter": epochs, "tol": None, "random_state": 0}
    shared |= {"penalty": "l1", "alpha": l1} if l1 else {"penalty": None}
    if classify:
        return SingleLayerClassifier(epochs=epochs, l1=l1), SGDClassifier("log_loss", **shared)
    return SingleLayerRegressor(epochs=epochs, l1=2 * l1), SGDRegressor(**shared)


def final_losses(models, X, y):
    if is_classifier(models[0]):
        return " / ".join(f"{log_loss(y, m.predict_proba(X)):.4f}" for m in models)
    return " / ".join(f"{mean_squared_error(y, m.predict(X)):.4f}" for m in models)


def fit_race(name, models, X, y, *extra):
    fits = [partial(model.fit, X, y) for model in models]
    return versus(name, *fits, *extra, rounds=51 if X.size < 10**5 else 3)


def plain_fits():
    heading("One fit", *COLUMNS, "Final loss, ours / peer")
    ratios = []
    for sizes in (SIZES, [(90, 4, 300), (5000, 77, 20), (200_000, 8, 5)]):
        for n, d, epochs in sizes:
            for kind in ("classifier", "regressor"):
                models = pair(kind == "classifier", epochs)
                X, y = make_rows(n, d, kind == "classifier")
                name = f"{kind}, {n:,} x {d}, {epochs} epochs"
                ratios.append(fit_race(name, models, X, y, partial(final_losses, models, X, y)))
        row("**geometric mean of these six**", "", "", f"{geometric_mean(ratios[-6:]):.1f}x", "")


def variations():
    heading("Variations", *COLUMNS)
    for n, d, epochs in SIZES[:2]:
        X, y = make_rows(n, d)
        size, cut = f"{n:,} x {d}", n // 5
        fit_race(f"L1, {size}", pair(True, epochs, l1=0.001), X, y)
        ours, peer = pair(True, epochs)
        network = MLPClassifier(
            (), solver="sgd", batch_size=32, momentum=0, max_iter=epochs, n_iter_no_change=epochs
        )
        batched = SingleLayerClassifier(epochs=epochs, batch_size=32)
        fit_race(f"batches of 32, {size}", (batched, network), X, y)
        peer.set_params(
            early_stopping=True, validation_fraction=0.2, tol=0, n_iter_no_change=epochs
        )
        watched = partial(ours.fit, X[cut:], y[cut:], X[:cut], y[:cut])
        versus(f"validation set, {size}", watched, partial(peer.fit, X, y))
        versus(f"predict, {size}", partial(ours.predict, X), partial(peer.predict, X), rounds=51)
    X, y = make_rows(200_000, 30)
    for form in (np.float32, np.asfortranarray, pd.DataFrame):
        fit_race(f"{form.__name__} input, 200,000 x 30", pair(True, 5), form(X), y)


def raw_columns():
    heading("A default fit on raw columns", *COLUMNS, "Final loss, ours / peer")
    ratios = []
    for n, d, epochs in SIZES:
        X, y = make_rows(n, d)
        X = (X + np.arange(d)) * np.logspace(-3, 5, d)
        ours, peer = pair(True, epochs)
        models = ours, make_pipeline(StandardScaler(), peer)
        name = f"{n:,} x {d}, {epochs} epochs"
        ratios.append(fit_race(name, models, X, y, partial(final_losses, models, X, y)))
    row("**geometric mean**", "", "", f"{geometric_mean(ratios):.1f}x", "")


def sweep_race(name, rows, values, cv, epochs=50, scoring=None, rate=0.01):
    peer = SGDClassifier("log_loss", max_iter=epochs, tol=None)
    if rate != "auto":
        peer.set_params(learning_rate="constant", eta0=rate)
    pipeline, grid = make_pipeline(StandardScaler(), peer), {"sgdclassifier__alpha": values}
    searches = [
        GridSearchCV(pipeline, grid, scoring=scoring, cv=cv, n_jobs=jobs, refit=False)
        for jobs in (1, cpu_count())
    ]
    ours = SingleLayerClassifier(rate, epochs)
    mine, *theirs = race(
        partial(sweep, ours, *rows, "l2", values, cv, scoring=scoring),
        *(partial(search.fit, *rows) for search in searches),
    )
    row(
        f"{name}, {epochs} epochs",
        duration(mine),
        duration(min(theirs)),
        f"{min(theirs) / mine:.1f}x",
    )


def sweeps():
    heading("Sweeps", *COLUMNS)
    cancer, twenty = load_cancer()[:2], np.logspace(-5, -1, 20)
    wine, digits = load_wine(return_X_y=True), load_digits(return_X_y=True)
    resplits = StratifiedShuffleSplit(200, test_size=0.2, random_state=0)
    sweep_race("20 penalties x 10 folds, 455 x 30", cancer, twenty, 10)
    sweep_race("1 penalty x 200 resplits, 455 x 30", cancer, [0.01], resplits)
    sweep_race("8 penalties x 5 folds, 20,000 x 60", make_rows(20_000, 60), twenty[:8], 5, 10)
    sweep_race("3 classes, 20 penalties x 10 folds, 178 x 13", wine, twenty, 10)
    sweep_race("10 classes, 4 penalties x 5 folds, 1,797 x 64", digits, twenty[::5], 5, 20)
    sweep_race('"auto", 20 penalties x 10 folds, 455 x 30', cancer, twenty, 10, rate="auto")
    sweep_race("3 penalties x 4 folds, 100,000 x 11", make_rows(100_000, 11), twenty[:3], 4, 5)
    for scoring in ("neg_log_loss", "roc_auc", "f1", "matthews_corrcoef"):
        sweep_race(f"{scoring}, 20 penalties x 10 folds", cancer, twenty, 10, scoring=scoring)
    sweep_race("roc_auc, 1 penalty x 200 resplits", cancer, [0.01], resplits, scoring="roc_auc")


def least_squares():
    heading("LeastSquares", *COLUMNS)
    for n, d, twin in [
        (200_000, 100, False),
        (200_000, 100, True),
        (142, 1, False),
        (300, 3000, False),
    ]:
        X, y = make_rows(n, d, classify=False)
        if twin:
            X[:, -1] = X[:, 0]
        name = f"{n:,} x {d:,}{', one column repeated' if twin else ''}"
        fit_race(name, (LeastSquares(), LinearRegression()), X, y)


def growth():
    heading(
        "Growth", "Model, 30 features", "100,000 rows", "1,000,000 rows", "Peak memory / size of X"
    )
    small, large = make_rows(100_000, 30), make_rows(1_000_000, 30)
    for model in (SingleLayerClassifier(epochs=5), LeastSquares()):
        seconds = race(partial(model.fit, *small), partial(model.fit, *large), rounds=3)
        tracemalloc.start()
        model.fit(*large)
        row(
            model,
            *map(duration, seconds),
            f"{tracemalloc.get_traced_memory()[1] / large[0].nbytes:.2f}",
        )
        tracemalloc.stop()


SECTIONS = [plain_fits, raw_columns, variations, sweeps, least_squares, growth]
