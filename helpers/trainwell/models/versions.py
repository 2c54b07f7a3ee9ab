"""Where the versions of scikit-learn that the course supports differ."""

import math

from sklearn.linear_model import LogisticRegression


def logistic_strength(alpha: float) -> dict[str, float]:
    """The setting that gives LogisticRegression this penalty: rows * (l1 + l2), or 0 for none.

    It is `alpha` from scikit-learn 1.10, and `C` = 1 / alpha in 1.9, the last for Python 3.11.
    """
    if "alpha" in LogisticRegression().get_params():
        return {"alpha": alpha}
    return {"C": 1 / alpha if alpha else math.inf}
