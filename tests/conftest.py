import numpy as np
import pytest

from trainwell import load_cancer, resplits


@pytest.fixture(scope="session")
def raw_split():
    X, y, _ = load_cancer()
    return next(resplits(X, y, 1, 42))


@pytest.fixture(scope="session")
def scaled_split():
    X, y, _ = load_cancer()
    return next(resplits(X, y, 1, 42, scale=True))


@pytest.fixture
def line():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(80, 6))
    return X, X @ [2, -1, 0.5, 0, 0, 0] + 3 + rng.normal(0, 0.5, 80)


@pytest.fixture
def shown(monkeypatch):
    """The bundles that the helpers display."""
    bundles = []
    for module in ("text", "figures", "sliders"):
        monkeypatch.setattr(
            f"trainwell.lesson.{module}.display", lambda data, **_: bundles.append(data)
        )
    return bundles
