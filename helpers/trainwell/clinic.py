"""The cases of lesson 11. This file gives the answers away."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from scipy.special import expit

from trainwell import plots
from trainwell.datasets.splits import standardized
from trainwell.lesson.figures import TEST, TRAIN, VAL, figure
from trainwell.lesson.text import show_markdown
from trainwell.models.single_layer import SingleLayerClassifier

PARTS = ("training", "validation", "next month")
COLOURS = (TRAIN, VAL, TEST)


@dataclass(frozen=True)
class Recipe:
    """A whole training run, from making up the data to fitting. The defaults are healthy."""

    rows: int = 400
    learning_rate: float = 0.003
    l2: float = 0.003
    scaled: tuple[str, ...] = PARTS
    labels_match_rows: bool = True
    leaky_column: bool = False
    rare_class: bool = False
    oversample: bool = False

    def data(self, seed: int) -> dict[str, tuple[np.ndarray, np.ndarray]]:
        rng = np.random.default_rng(seed)
        w = rng.normal(size=20)
        w *= (1.5 if self.rare_class else 3.5) / np.linalg.norm(w)
        units, offsets = 10 ** rng.uniform(0, 3, 20), rng.uniform(1, 3, 20)
        intercept = -3.6 if self.rare_class else 0.0
        parts = {}
        for part, n in zip(PARTS, (self.rows, 400, 1000), strict=True):
            X = rng.normal(size=(n, 20))
            y = (rng.random(n) < expit(X @ w + intercept)).astype(int)
            X = (X + offsets) * units
            if self.leaky_column:  # filled in after the outcome, so still empty next month
                X = np.column_stack([X, np.zeros(n) if part == "next month" else y])
            parts[part] = X, y
        reference, y = parts["training"]
        for part in self.scaled:
            parts[part] = standardized(parts[part][0], reference), parts[part][1]
        rows = np.arange(len(y))
        if self.oversample:
            rows = np.append(rows[y == 0], np.resize(rows[y == 1], np.sum(y == 0)))
        labels = y[rows] if self.labels_match_rows else rng.permutation(y)
        return parts | {"training": (parts["training"][0][rows], labels)}

    def run(self, seed: int, watch: bool = True) -> "Run":
        parts = self.data(seed)
        model = SingleLayerClassifier(self.learning_rate, 60, l2=self.l2, random_state=seed)
        watched = parts["validation"] if watch else ()
        return Run(model.fit(*parts["training"], *watched), parts)


class Run(NamedTuple):
    model: SingleLayerClassifier
    parts: dict[str, tuple[np.ndarray, np.ndarray]]

    def scores(self, part: str) -> list[float]:
        """Accuracy, the majority-class baseline, and the recall of each class."""
        X, y = self.parts[part]
        right = self.model.predict(X) == y
        return [
            right.mean(),
            max(y.mean(), 1 - y.mean()),
            right[y == 0].mean(),
            right[y == 1].mean(),
        ]

    def future_loss(self) -> float:
        """Next month's log loss, with the two classes counting equally."""
        X, y = self.parts["next month"]
        losses = np.logaddexp(0, (1 - 2 * y) * self.model.decision_function(X))
        return float(losses[y == 0].mean() + losses[y == 1].mean()) / 2

    def show(self, title: str) -> None:
        """The scores are drawn, not printed: with huge steps they vary with the processor."""
        losses = {"training": self.model.train_loss_, "validation": self.model.val_loss_}
        logarithmic = {"yscale": "log", "ylabel": "log loss, on a logarithmic axis"}
        highest = np.max(list(losses.values()))
        with figure(title, x=["epoch", ""], y=["log loss", "score"], panels=["", ""]) as (
            left,
            right,
        ):
            plots.curves(left, losses)
            left.axhline(np.log(2), color="black", linestyle=":", label="always saying 0.5")
            left.set(**logarithmic if highest > 8 else {"ylim": (0, 1.1 * max(highest, 0.75))})
            for shift, part, colour in zip((-0.3, 0, 0.3), PARTS, COLOURS, strict=True):
                bars = right.bar(
                    np.arange(4) + shift, self.scores(part), 0.28, color=colour, label=part
                )
                right.bar_label(bars, fmt="%.2f", rotation=90, padding=3, fontsize=12)
            right.set_xticks(range(4), ["accuracy", "baseline", "recall\nof 0", "recall\nof 1"])
            right.set(ylim=(0, 1.25), yticks=[0, 0.5, 1])


@dataclass(frozen=True)
class Fault:
    name: str
    broken: dict[str, Any]
    sign: str
    cure: str
    mended: dict[str, Any] = field(default_factory=dict)


FAULTS = [
    Fault(
        "learning rate too small",
        {"learning_rate": 0.00005},
        "Both losses fall smoothly, side by side, and are still falling when the epochs run out.",
        "Raise the learning rate from 0.00005 to 0.003 (lesson 01).",
    ),
    Fault(
        "learning rate too large",
        {"learning_rate": 1.5},
        "Both losses jump about, worse than a coin's, and show no trend. Yet the accuracy is well "
        "above the baseline: the weights point roughly the right way, and never settle.",
        "Lower the learning rate from 1.5 to 0.003 (lessons 01 and 08).",
    ),
    Fault(
        "features not scaled",
        {"scaled": ()},
        "Both losses jump about, and in the hundreds or more. That is what too large a rate looks "
        "like, but a loss of this size needs enormous weighted sums, which points to the features.",
        "Standardize the features (lesson 03).",
    ),
    Fault(
        "overfitting",
        {"rows": 40, "learning_rate": 0.1, "l2": 0.0},
        "The training loss keeps falling while the validation loss turns and climbs. There were "
        "only 40 training rows for 20 features.",
        "Add an L2 penalty of 0.1 (lesson 05). That mends the loss, by curbing the confidence. To "
        "raise the accuracy much would take more rows.",
        {"rows": 40, "learning_rate": 0.1, "l2": 0.1},
    ),
    Fault(
        "penalty too strong",
        {"l2": 2.0},
        "Both losses are high, close together, and flat from the start, so more epochs would not "
        "help. This is underfitting. The accuracy shows that there is something to learn.",
        "Weaken the penalty from 2 to 0.003 (lesson 05).",
    ),
    Fault(
        "new rows not scaled",
        {"scaled": ("training",)},
        "Training looks healthy, but the validation loss is far worse than a coin's after one "
        "epoch, and only grows as the weights do. Overfitting dips first and turns later; this is "
        "a difference in how the rows were prepared.",
        "Put every row through the training rows' scaler (lesson 03).",
    ),
    Fault(
        "labels out of step with their rows",
        {"labels_match_rows": False},
        "The training loss stalls just under a coin's, and new rows are near chance. There was "
        "nothing to learn: y had been shuffled, and X had not. Useless features look the same.",
        "Shuffle row numbers, and use them on X and y alike (lesson 02).",
    ),
    Fault(
        "a leaked column",
        {"leaky_column": True},
        "Both losses fall to nearly zero, and both accuracies are perfect. Next month the model "
        "fails. One column had been filled in after the outcome was known.",
        "Remove that column (lesson 10). The validation score gets worse, and becomes true.",
    ),
    Fault(
        "a rare class ignored",
        {"rare_class": True},
        "The curves look excellent, but the accuracy is no better than the baseline, and most of "
        "class 1 is missed. The dotted line is the wrong yardstick here: giving every row a "
        "probability of 0.06, about the share of class 1, already gets a loss near 0.23.",
        "Repeat the rare class's training rows until the classes are even (lesson 10). The "
        "accuracy falls, and far more of class 1 is found.",
        {"rare_class": True, "oversample": True},
    ),
]


@dataclass(frozen=True)
class Case:
    number: int
    fault: Fault
    seed: int

    def show(self) -> None:
        """The curves and the scores, then the answer, folded."""
        Recipe(**self.fault.broken).run(self.seed).show(f"Case {self.number}: what went wrong?")
        answer = (
            f"**{self.fault.name.capitalize()}.** {self.fault.sign}\n\n**Cure.** {self.fault.cure}"
        )
        show_markdown(f"<details><summary>Diagnosis</summary>\n\n{answer}\n\n</details>")

    def show_cure(self, cured: bool = True) -> None:
        settings, when = (self.fault.mended, "after") if cured else (self.fault.broken, "before")
        Recipe(**settings).run(self.seed).show(f"Case {self.number}, {when} the cure")

    def losses(self, seed: int) -> tuple[float, float]:
        """Next month's loss before and after the cure, on the data of another seed."""
        recipes = Recipe(**self.fault.broken), Recipe(**self.fault.mended)
        before, after = (recipe.run(seed, watch=False).future_loss() for recipe in recipes)
        return before, after


def deal_cases(seed: int) -> list[Case]:
    rng = np.random.default_rng(seed)
    order = rng.permutation(len(FAULTS))
    return [Case(n, FAULTS[k], int(rng.integers(2**32))) for n, k in enumerate(order, start=1)]
