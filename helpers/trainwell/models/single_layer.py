"""scikit-learn estimators that train one layer of neurons by gradient descent."""

import warnings
from typing import Any, Self

import numpy as np
from scipy.special import expit, softmax
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils.validation import check_is_fitted

from trainwell.models.automatic import fit_automatically
from trainwell.models.compiling import CACHE_CELLS, pad
from trainwell.models.descent import DivergenceError, Fit, Task, fit_by_the_book
from trainwell.models.inputs import check_features, read_targets, read_validation_targets
from trainwell.models.losses import choose_loss
from trainwell.models.settings import LearningRate, Settings, read_settings

OUT_OF_EPOCHS = (
    "The epochs ran out while the loss was still falling, so a better fit exists. Raise epochs. "
    "If some columns nearly repeat others, dropping them or raising l2 also shortens the way, and "
    "for squared error LeastSquares is exact."
)


class SingleLayer(BaseEstimator):
    """Minimize mean loss + l1 * sum(|w|) + l2 / 2 * sum(w ** 2). The intercept is not penalized.

    Settings:

    - learning_rate: a number; a schedule, which maps the epochs done so far (0, 1, ...) to a
      number; or "auto". The first two are the textbook loop, step for step, and need scaled
      features. "auto" takes columns in any units, and goes on to the lowest objective, or warns.
    - epochs: how many passes to make over the training rows, at most.
    - batch_size: rows for each step. None takes them all.
    - l1, l2: the strengths of the two penalties.
    - patience: stop after this many epochs without a new lowest validation loss, and go back to
      the weights that had it. Needs X_val and y_val.
    - init: the starting weights, "zeros" or "ones". The intercept starts at zero.
    - record_path: keep the weights after every step, in coef_path_ and intercept_path_.
    - random_state: seeds the shuffle of each epoch.
    - verbose: show a progress bar.

    After fit:

    - coef_, intercept_: the weights and the intercept, shaped as in scikit-learn's linear models.
    - train_loss_: for each epoch, the mean of the losses met before each step, without the penalty.
    - val_loss_: the validation loss at each epoch's end; empty without a validation set.
    - best_epoch_: the epoch of the lowest validation loss, counting from 1; or None.
    - coef_path_, intercept_path_: the start, then one entry a step; or None.
    """

    coef_: np.ndarray
    intercept_: Any
    classes_: np.ndarray
    train_loss_: np.ndarray
    val_loss_: np.ndarray
    best_epoch_: int | None
    coef_path_: np.ndarray | None
    intercept_path_: np.ndarray | None

    def __init__(
        self,
        learning_rate: LearningRate = "auto",
        epochs: int = 100,
        batch_size: int | None = 1,
        l1: float = 0.0,
        l2: float = 0.0,
        patience: int | None = None,
        init: str = "zeros",
        record_path: bool = False,
        random_state: int | np.random.RandomState | None = None,
        verbose: bool = False,
    ) -> None:
        self.learning_rate = learning_rate
        self.epochs = epochs
        self.batch_size = batch_size
        self.l1 = l1
        self.l2 = l2
        self.patience = patience
        self.init = init
        self.record_path = record_path
        self.random_state = random_state
        self.verbose = verbose

    def fit(self, X: Any, y: Any, X_val: Any = None, y_val: Any = None) -> Self:
        """Train from the start. The validation rows, if given, are watched but never learned."""
        settings = read_settings(self)
        if (X_val is None) != (y_val is None):
            raise ValueError("X_val and y_val go together: pass both, or neither.")
        if self.patience is not None and X_val is None:
            raise ValueError(
                "patience watches the validation loss, so it needs a validation set: call "
                "fit(X_train, y_train, X_val, y_val), or leave patience=None."
            )
        self.__dict__.pop("coef_", None)  # a fit that fails must not leave the last model behind
        X = check_features(self, X, reset=True)
        y, classes = read_targets(y, len(X), classify=isinstance(self, ClassifierMixin))
        arrange = pad if X.size <= CACHE_CELLS else np.asarray  # a large table is not worth a copy
        validation = None
        if X_val is not None:
            X_val = check_features(self, X_val, reset=False, name="X_val")
            X_val = np.ascontiguousarray(arrange(X_val))
            validation = X_val, read_validation_targets(y_val, len(X_val), classes)

        task = Task(arrange(X)[np.newaxis], y[np.newaxis], *choose_loss(classes), validation)
        (fit,) = fit_team(task, [settings])
        if fit.diverged:
            raise DivergenceError
        store_fit(self, fit, classes)
        if fit.out_of_epochs:
            warnings.warn(OUT_OF_EPOCHS, ConvergenceWarning, stacklevel=2)
        return self

    def _weighted_sums(self, X: Any) -> np.ndarray:
        check_is_fitted(self)
        return np.asarray(check_features(self, X, reset=False) @ self.coef_.T + self.intercept_)

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "coef_")


class SingleLayerRegressor(RegressorMixin, SingleLayer):
    __doc__ = f"Linear regression: one neuron, and the squared error.\n\n    {SingleLayer.__doc__}"

    def predict(self, X: Any) -> np.ndarray:
        """The predicted target of each row."""
        return self._weighted_sums(X)


class SingleLayerClassifier(ClassifierMixin, SingleLayer):
    __doc__ = (
        "Logistic regression: one neuron and log loss, or softmax for more than two classes."
        f"\n\n    {SingleLayer.__doc__}"
    )

    def decision_function(self, X: Any) -> np.ndarray:
        """The weighted sum z of each row: one number for two classes, else one for each class."""
        z = self._weighted_sums(X)
        return z[:, 0] if z.shape[1] == 1 else z

    def predict_proba(self, X: Any) -> np.ndarray:
        """The probability of each class (columns, in the order of classes_) for each row."""
        z = self.decision_function(X)
        if z.ndim == 2:
            return np.asarray(softmax(z, axis=1))
        p = expit(z)
        return np.column_stack([1 - p, p])

    def predict(self, X: Any) -> np.ndarray:
        """The most probable class of each row."""
        z = self.decision_function(X)
        return np.asarray(self.classes_[(z > 0).astype(int) if z.ndim == 1 else z.argmax(axis=1)])


def fit_team(task: Task, team: list[Settings]) -> list[Fit]:
    """Train every model on the first table, then every model on the second, and so on."""
    if team[0].learning_rate == "auto":
        return fit_automatically(task, team)
    return fit_by_the_book(task._replace(X=np.ascontiguousarray(task.X)), team)


def store_fit(model: SingleLayer, fit: Fit, classes: np.ndarray | None) -> None:
    """Give the model what it has learned, under scikit-learn's names and in its shapes."""
    real = slice(model.n_features_in_)  # the columns that are not padding
    if classes is None:
        model.coef_, model.intercept_ = fit.w[0, real].copy(), fit.b[0]
    else:
        model.coef_, model.intercept_, model.classes_ = fit.w[:, real].copy(), fit.b, classes
    model.train_loss_, model.val_loss_, model.best_epoch_ = fit.train_loss, fit.val_loss, None
    if len(fit.val_loss):
        model.best_epoch_ = 1 + int(np.argmin(np.nan_to_num(fit.val_loss, nan=np.inf)))
    model.coef_path_ = model.intercept_path_ = None
    if len(fit.path):
        path = fit.path[:, 0] if len(fit.w) == 1 else fit.path
        model.coef_path_, model.intercept_path_ = path[..., real], path[..., -1]
