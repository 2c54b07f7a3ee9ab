"""scikit-learn estimators that train one layer of neurons by gradient descent."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from scipy.special import expit, softmax
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted
from tqdm import tqdm

from trainwell.checks import check_choice, check_features, check_number, check_targets
from trainwell.descent import Descent, DivergenceError, LearningRate
from trainwell.jit import Array
from trainwell.loop import CROSS_ENTROPY, LOG_LOSS, SQUARED_ERROR


class SingleLayer(BaseEstimator):
    """Minimize mean loss + l1 * sum(|w|) + l2 / 2 * sum(w ** 2). The intercept is not penalized.

    Settings:

    - learning_rate: a number; a schedule, which maps the epochs done so far (0, 1, ...) to a
      number; or "auto", a rate that cannot diverge, derived from the rows' norms.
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

    coef_: Array
    intercept_: Any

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
        self._check_settings()
        if (X_val is None) != (y_val is None):
            raise ValueError("X_val and y_val go together: pass both, or neither.")
        if self.patience is not None and X_val is None:
            raise ValueError(
                "patience watches the validation loss, so it needs a validation set: call "
                "fit(X_train, y_train, X_val, y_val), or leave patience=None."
            )
        self.__dict__.pop("coef_", None)  # a fit that fails must not leave the last model behind
        X = check_features(self, X, reset=True)
        y, loss, n_neurons = self._learn_targets(y, len(X))
        validation = None
        if X_val is not None:
            X_val = np.ascontiguousarray(check_features(self, X_val, reset=False, name="X_val"))
            validation = X_val, self._encode_validation(y_val, len(X_val))

        descent = self._descent(X, y, loss, [self] * n_neurons)
        with tqdm(total=self.epochs, unit="epoch", disable=not self.verbose) as bar:
            descent.run(self._rng(), validation, self.patience, lambda n: bar.update(n - bar.n))
        if descent.failed.any():
            raise DivergenceError

        self.train_loss_, self.val_loss_ = np.array(descent.train_loss), np.array(descent.val_loss)
        self.best_epoch_ = descent.best_epoch
        path = descent.path[:, 0 if n_neurons == 1 else slice(None)]
        self.coef_path_ = path[..., :-1] if self.record_path else None
        self.intercept_path_ = path[..., -1] if self.record_path else None
        w, b = descent.w, descent.b
        self.coef_, self.intercept_ = (w[0], b[0]) if loss == SQUARED_ERROR else (w, b)
        return self

    def _check_settings(self) -> None:
        if isinstance(self.learning_rate, str):
            if self.learning_rate != "auto":
                raise ValueError(
                    'learning_rate must be a number, a schedule or "auto", '
                    f"but it is {self.learning_rate!r}."
                )
        elif not callable(self.learning_rate):
            check_number("learning_rate", self.learning_rate, 0)
            if self.learning_rate == 0:
                raise ValueError("learning_rate must be above 0, or no step would move a weight.")
        check_number("epochs", self.epochs, 1, 10**7, whole=True)
        for name in ("batch_size", "patience"):
            if getattr(self, name) is not None:
                check_number(name, getattr(self, name), 1, whole=True)
        check_number("l1", self.l1, 0)
        check_number("l2", self.l2, 0)
        check_choice("init", self.init, ("zeros", "ones"))
        check_choice("record_path", self.record_path, (True, False))
        if not isinstance(self.random_state, np.random.RandomState | None):
            check_number("random_state", self.random_state, 0, 2**32 - 1, whole=True)

    def _rng(self) -> np.random.RandomState:
        # scikit-learn's check_random_state would turn None into NumPy's global generator.
        seed = self.random_state
        return seed if isinstance(seed, np.random.RandomState) else np.random.RandomState(seed)

    def _descent(self, X: Array, y: Array, loss: int, neurons: Sequence["SingleLayer"]) -> Descent:
        """Set up a run in which each neuron has the rate and penalties of one of `neurons`."""
        return Descent(
            X,
            y,
            loss,
            self.epochs,
            int(self.batch_size or len(X)),
            learning_rates=[neuron.learning_rate for neuron in neurons],
            l1=np.array([neuron.l1 for neuron in neurons], dtype=float),
            l2=np.array([neuron.l2 for neuron in neurons], dtype=float),
            start=float(self.init == "ones"),
            record_path=self.record_path,
        )

    def _weighted_sums(self, X: Any) -> Array:
        check_is_fitted(self)
        return np.asarray(check_features(self, X, reset=False) @ self.coef_.T + self.intercept_)

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "coef_")

    def _learn_targets(self, y: Any, n_rows: int) -> tuple[Array, int, int]:
        """Return the targets as floats, the loss that suits them, and the number of neurons."""
        return check_targets(y, n_rows, numeric=True), SQUARED_ERROR, 1

    def _encode_validation(self, y_val: Any, n_rows: int) -> Array:
        return check_targets(y_val, n_rows, numeric=True, suffix="_val")


class SingleLayerRegressor(RegressorMixin, SingleLayer):
    __doc__ = f"Linear regression: one neuron, and the squared error.\n\n    {SingleLayer.__doc__}"

    def predict(self, X: Any) -> Array:
        """The predicted target of each row."""
        return self._weighted_sums(X)


class SingleLayerClassifier(ClassifierMixin, SingleLayer):
    __doc__ = (
        "Logistic regression: one neuron and log loss, or softmax for more than two classes."
        f"\n\n    {SingleLayer.__doc__}"
    )

    def decision_function(self, X: Any) -> Array:
        """The weighted sum z of each row: one number for two classes, else one for each class."""
        z = self._weighted_sums(X)
        return z[:, 0] if z.shape[1] == 1 else z

    def predict_proba(self, X: Any) -> Array:
        """The probability of each class (columns, in the order of classes_) for each row."""
        z = self.decision_function(X)
        if z.ndim == 2:
            return np.asarray(softmax(z, axis=1))
        p = expit(z)
        return np.column_stack([1 - p, p])

    def predict(self, X: Any) -> Array:
        """The most probable class of each row."""
        z = self.decision_function(X)
        return np.asarray(self.classes_[(z > 0).astype(int) if z.ndim == 1 else z.argmax(axis=1)])

    def _learn_targets(self, y: Any, n_rows: int) -> tuple[Array, int, int]:
        labels = check_targets(y, n_rows, numeric=False)
        if labels.dtype.kind not in "biu":  # whole numbers always pass, and the check is slow
            check_classification_targets(labels)
        self.classes_ = np.unique(labels)
        if len(self.classes_) == 1:
            raise ValueError(
                f"y has only one class, {self.classes_.tolist()[0]!r}, so there is nothing to tell "
                "apart. If the rows are sorted by class, shuffle or stratify the split (lesson 02)."
            )
        codes = np.searchsorted(self.classes_, labels).astype(float)
        n_classes = len(self.classes_)
        return (codes, LOG_LOSS, 1) if n_classes == 2 else (codes, CROSS_ENTROPY, n_classes)

    def _encode_validation(self, y_val: Any, n_rows: int) -> Array:
        labels = check_targets(y_val, n_rows, numeric=False, suffix="_val")
        unknown = labels[~np.isin(labels, self.classes_)].tolist()
        if unknown:
            raise ValueError(
                f"y_val has the label {unknown[0]!r}, which no training row has. Stratify the "
                "split (lesson 02), and spell the labels the same way in both parts."
            )
        return np.asarray(np.searchsorted(self.classes_, labels), dtype=float)
