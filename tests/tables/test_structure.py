"""Time, groups and codes are found by what the columns hold, whatever they are called."""

import numpy as np
import pandas as pd
import pytest

from trainwell.tables import TableError, study_table
from trainwell.tables.scoring import validation_score

seeds = pytest.mark.parametrize("seed", range(6))


def days(numbers):
    return pd.Timestamp(2021, 1, 1) + pd.to_timedelta(numbers, "D")


def score_of(study):
    return validation_score(study.score, study.folds)


def with_setting(rows, reading):
    return study_table(rows, "y", **dict(pair.split("=") for pair in reading.setting.split()))


@seeds
@pytest.mark.parametrize("form", ["daily", "daily, shuffled", "irregular, shuffled"])
def test_random_walks_are_split_by_time(seed, form):
    rng = np.random.default_rng(seed)
    rows = pd.DataFrame(rng.normal(size=(400, 4)).cumsum(axis=0), columns=list("abcy"))
    rows["q"] = days(np.cumsum(rng.integers(1, 9, 400) if "irregular" in form else np.ones(400)))
    study = study_table(rows.sample(frac=1, random_state=0) if "shuffled" in form else rows, "y")
    dates = study.problem.rows.q
    assert dates[study.train].max() < dates[study.test].min() and len(study.test) == 80
    (shuffled,) = study.other_readings
    assert score_of(study) < shuffled.validation_score
    assert score_of(with_setting(rows, shuffled)) == pytest.approx(
        shuffled.validation_score, abs=0.3
    )


@seeds
@pytest.mark.parametrize("effect", [0, 1])
def test_a_date_of_birth_is_a_feature(seed, effect):
    rng = np.random.default_rng(seed)
    age, x = rng.uniform(20, 80, 400), rng.normal(size=400)
    y = x + effect * age / 20 + rng.normal(size=400)
    study = study_table(pd.DataFrame({"date": days((-365 * age).round()), "x": x, "y": y}), "y")
    assert (study.problem.split, study.problem.features) == ("shuffled", ["date", "x"])
    assert study.warnings == []


def test_the_whole_last_fifth_is_tested_although_its_features_repeat():
    day, shop = np.divmod(np.arange(600), 6)
    y = 10 * shop + 5 * (day % 7 > 4) + np.random.default_rng(0).normal(size=600)
    rows = pd.DataFrame({"when": days(day), "shop": shop * 1.0, "weekday": day % 7.0, "y": y})
    assert study_table(rows, "y").test.tolist() == list(range(480, 600))


def people(seed, count, visits, label):
    """Each has a level of their own, and measurements that tell only who they are."""
    rng = np.random.default_rng(seed)
    who = np.arange(count).repeat(visits)
    own = rng.normal(size=(count, 3))[who] + rng.normal(0, 0.25, (len(who), 3))
    rows = pd.DataFrame(own, columns=["a", "b", "y"])
    numbers = rng.choice(90_000, count, replace=False)[who] + 10_000.0
    return rows.assign(q=pd.Series(map(label, numbers), dtype=float if label is float else object))


@seeds
@pytest.mark.parametrize("label", [str, float])
@pytest.mark.parametrize(("count", "visits"), [(120, 5), (25, 20), (200, 2)])
def test_people_are_kept_together_and_the_other_reading_is_scored(seed, count, visits, label):
    rows = people(seed, count, visits, label)
    study = study_table(rows, "y")
    assert not set(rows.q[study.train]) & set(rows.q[study.test])
    (known,) = study.other_readings
    assert score_of(study) < 0.3 < 0.45 < known.validation_score
    settled = with_setting(rows, known)
    assert settled.other_readings == [] and score_of(settled) > 0.4


def test_no_other_reading_meets_a_test_row():
    rows = people(0, 120, 5, str).assign(later=lambda table: 2 * table.y)
    study = study_table(rows, "y", group_column="q")
    spoiled = rows.copy()
    spoiled.loc[study.test, ["a", "b"]] *= -1
    assert len(study.other_readings) == 1
    assert study_table(spoiled, "y", group_column="q").other_readings == study.other_readings


@seeds
@pytest.mark.parametrize("count", [8, 30])
def test_codes_are_categories_and_new_ones_are_scored_too(seed, count):
    rng = np.random.default_rng(seed)
    store, x = rng.integers(count, size=600), rng.normal(size=600)
    y = rng.normal(0, 3, count)[store] + x + rng.normal(0, 0.3, 600)
    rows = pd.DataFrame({"subject": store + 1.0, "x": x, "y": y})
    study = study_table(rows, "y")
    assert (study.problem.split, study.problem.categories) == ("shuffled", ["subject"])
    assert score_of(study) > 0.9
    assert study_table(rows, "y", categories="none").problem.text == []
    for reading in study.other_readings:
        assert with_setting(rows, reading).problem.group == "subject"


@seeds
@pytest.mark.parametrize("shape", [lambda age: age / 10, lambda age: (age - 50) ** 2 / 200])
def test_an_age_is_no_group(seed, shape):
    rng = np.random.default_rng(seed)
    age, x = rng.integers(20, 80, 300) * 1.0, rng.normal(size=300)
    study = study_table(
        pd.DataFrame({"age": age, "x": x, "y": shape(age) + x + rng.normal(size=300)}), "y"
    )
    assert (study.problem.split, study.warnings) == ("shuffled", [])


@seeds
def test_noise_raises_no_alarm(seed):
    rng = np.random.default_rng(seed)
    rows = pd.DataFrame({f"n{k}": rng.integers(k, size=300) * 1.0 for k in range(3, 120, 6)})
    study = study_table(rows.assign(y=rng.normal(size=300)), "y")
    assert (study.warnings, study.problem.categories, study.dropped) == ([], [], {})


@pytest.mark.parametrize(("first", "setting"), [(1, "keep=q"), (20, "drop=q")])
def test_a_count_that_predicts_is_scored_both_ways(first, setting):
    rng = np.random.default_rng(0)
    rows = pd.DataFrame({"q": np.arange(60.0) + first, "x": rng.normal(size=60)})
    study = study_table(rows.assign(y=rows.q + rng.normal(0, 6, 60)), "y")
    other = study.other_readings[0]
    low, high = sorted([score_of(study), other.validation_score])
    assert other.setting == setting and low < 0.1 and high > 0.8


def test_a_column_that_is_filled_for_one_class_only():
    rng = np.random.default_rng(0)
    left = rng.random(500) < 0.3
    when = pd.Series(days(rng.integers(400, size=500))).where(left & (rng.random(500) < 0.7))
    study = study_table(pd.DataFrame({"x": rng.normal(size=500), "q": when, "y": left * 1.0}), "y")
    assert "likely leak" in study.dropped["q"] and "one class only" in study.warnings[0]


@seeds
def test_years_days_and_seconds_are_dates_and_a_count_may_be_one(seed):
    walks = np.random.default_rng(seed).normal(size=(120, 4)).cumsum(axis=0)
    rows = pd.DataFrame(walks, columns=list("abcy"))
    for first, step in [(1900, 1), (45_000, 7), (1.7e9, 3600)]:
        assert study_table(rows.assign(q=first + step * np.arange(120.0)), "y").problem.time == "q"
    counted = study_table(rows.assign(q=np.arange(120.0)), "y")
    assert "time_column=q" in [reading.setting for reading in counted.other_readings]


def test_a_trend_that_carries_on_is_followed():
    rng = np.random.default_rng(0)
    day, x = np.arange(400), rng.normal(size=400)
    rows = pd.DataFrame({"q": days(day), "x": x, "y": 0.2 * day + 5 * x + rng.normal(size=400)})
    study = study_table(rows, "y")
    assert study.problem.time == "q" and score_of(study) > 0.9


@seeds
def test_an_age_does_not_become_a_category_by_recognizing_people(seed):
    rows = people(seed, 150, 4, str)
    age = np.random.default_rng(seed).integers(20, 80, 150).repeat(4) * 1.0
    study = study_table(rows.assign(age=age, y=rows.y + age / 20), "y")
    assert (study.problem.group, study.problem.categories) == ("q", [])
    assert len(study.other_readings) == 1


def test_a_new_value_of_an_ordered_category_is_its_nearest():
    rng = np.random.default_rng(0)
    heat = rng.integers(35, size=900) * 1.0
    rows = pd.DataFrame({"heat": heat, "y": (heat - 15) ** 2 / 30 + rng.normal(size=900)})
    new = pd.DataFrame({"heat": [33.2, 40, np.nan]})
    assert study_table(rows, "y").problem.features_of(new).heat.tolist() == ["33", "34", "missing"]


def test_a_reading_that_cannot_be_split_is_still_asked_about():
    rng, day = np.random.default_rng(0), np.arange(240)
    y = (day > 200) & (day % 2 == 0)  # a class that only the latest rows have
    rows = pd.DataFrame({"q": days(day), "x": rng.normal(size=240), "y": y * 1.0})
    study = study_table(rows, "y")
    (asked,) = [text for text in study.warnings if "later values of 'q'" in text]
    assert asked.endswith("the rows are too few to give a score.")


@pytest.mark.parametrize("name", ["x", "y"])
def test_numbers_whose_squares_would_overflow_are_refused(name):
    rows = pd.DataFrame(np.random.default_rng(0).normal(size=(50, 2)), columns=["x", "y"])
    with pytest.raises(TableError, match=f"'{name}' has values over the limit"):
        study_table(rows.assign(**{name: rows[name] * 1e200}), "y")
