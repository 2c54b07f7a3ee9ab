"""Each case shows the sign that its diagnosis describes, whatever the seed."""

import numpy as np
import pytest

from trainwell.clinic import FAULTS, Recipe, deal_cases

COIN = np.log(2)
# From the two loss curves, and the scores (accuracy, baseline, two recalls) of each part.
SIGNS = {
    "learning rate too small": lambda t, v, s: np.all(np.diff(t) < 0) and t[-1] > 0.5,
    "learning rate too large": lambda t, v, s: COIN < t.min() < 8 and s[1][0] > s[1][1] + 0.05,
    "features not scaled": lambda t, v, s: np.median(t) > 100,
    "overfitting": lambda t, v, s: t[-1] < t[20] < t[0] and v[-1] > 1.2 * v.min(),
    "penalty too strong": lambda t, v, s: t.min() > 0.6 and np.ptp(t[2:]) < 0.01,
    "new rows not scaled": lambda t, v, s: t[-1] < 0.45 and v[0] > 2 * COIN,
    "labels out of step with their rows": lambda t, v, s: 0.63 < t[-1] < 0.7 and s[1][0] < 0.7,
    "a leaked column": lambda t, v, s: s[1][0] > 0.99 and s[2][0] < 0.65,
    "a rare class ignored": lambda t, v, s: s[1][0] < s[1][1] + 0.02 and s[1][3] < 0.5,
}


@pytest.mark.parametrize("fault", FAULTS, ids=lambda fault: fault.name)
def test_the_sign_shows(fault):
    for seed in range(20):
        run = Recipe(**fault.broken).run(seed)
        scores = [run.scores(part) for part in run.parts]
        assert SIGNS[fault.name](run.model.train_loss_, run.model.val_loss_, scores), seed


def test_a_seed_deals_every_fault_in_its_own_order():
    one, two = ([case.fault.name for case in deal_cases(seed)] for seed in (1, 2))
    assert one != two
    assert sorted(one) == sorted(two) == sorted(SIGNS)
