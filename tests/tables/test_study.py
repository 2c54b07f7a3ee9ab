import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_iris

from trainwell.tables import TableError, study_table

N = 200


@pytest.fixture
def rows():
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.normal(10, 2, (N, 3)), columns=list("abc"))
    return table.assign(y=table.a + rng.normal(0, 0.5, N))  # a is strong: R² is about 0.94


def text(values):
    return pd.Series(list(values), dtype=object)


def splits(study):
    train, test, folds = study.train, study.test, study.folds
    assert not set(test) & set(np.concatenate([np.append(*fold) for fold in folds]))
    return [(train, test), *folds]


def test_identifiers_go_and_a_strong_feature_stays(rows):
    extras = {
        "n": rows.c.rank(),
        "name": text(f"p{n}" for n in range(N)),
        "CustomerID": (rows.b * 1e6).round(),
        "same": 1.0,
    }
    study = study_table(rows.assign(**extras, paid=(rows.c * 1e6).round()), "Y")
    assert (set(study.dropped), list(study.problem.X), study.warnings) == (
        set(extras),
        [*"abc", "paid"],
        [],
    )


def test_iris_keeps_its_petals():
    assert study_table(load_iris(as_frame=True).frame.astype(float), "target").dropped == {}


@pytest.mark.parametrize(
    ("classify", "leak"),
    [
        (False, lambda y: np.exp(y)),
        (False, lambda y: 2 * y + np.sin(99 * y) / 10),
        (True, lambda y: y.map({0: "open", 1: "closed"}).astype(object)),
        (True, lambda y: pd.Series(np.sin(y.index)).where(y == 1)),
    ],
)
def test_a_column_that_gives_the_target_away(rows, classify, leak):
    y = (rows.y + rows.b > 23).astype(float) if classify else rows.y
    rows = rows.assign(y=y, later=leak(y))
    dropped, kept = study_table(rows, "y"), study_table(rows, "y", keep="LATER")
    assert list(dropped.dropped) == ["later"]
    assert "later" in kept.problem.X
    assert "'later'" in dropped.warnings[0] and "'later'" in kept.warnings[0]


@pytest.mark.parametrize(
    "combine", [lambda t: t.y + t.b, lambda t: (t.y * t.b).round(2).where(t.index > 0, 0)]
)
def test_a_total_and_its_parts(rows, combine):
    rows.loc[0, "b"] = 0
    rows = rows.assign(total=combine(rows), c=rows.c.where(rows.c > 9))
    study = study_table(rows, "y")
    assert study.exact_columns == ["b", "total"]
    assert "drop" in study.warnings[0]
    assert study_table(rows, "y", drop="total").exact_columns == []


def test_a_wide_table_is_not_called_exact():
    rows = pd.DataFrame(np.random.default_rng(0).normal(size=(25, 40))).add_prefix("x")
    assert study_table(rows, "x0").warnings == []


@pytest.mark.parametrize("how", [{}, {"group_column": "when"}])
def test_no_split_parts_repeated_rows(rows, how):
    copies = pd.concat([rows, rows[:80], rows[:40]], ignore_index=True)
    study = study_table(copies.assign(when=np.arange(320.0) * 7 % 320), "y", **how)
    assert "120 row(s) repeat" in " ".join(study.notes)
    for train, held in splits(study):
        assert len(held) and not set(study.problem.X.a[train]) & set(study.problem.X.a[held])


@pytest.mark.parametrize(
    ("name", "how"),
    [("ward", {"group_column": "ward"}), ("patient_id", {}), ("환자번호", {})],
)
def test_groups_stay_whole(rows, name, how):
    group = np.arange(N) // 5 * 1.0
    study = study_table(rows.assign(**{name: group}, y=(rows.y + rows.b > 20) * 1.0), "y", **how)
    assert name not in study.problem.X
    for train, held in splits(study):
        assert not set(group[train]) & set(group[held])


def test_the_past_predicts_the_future(rows):
    when = pd.Timestamp(2024, 1, 1) + pd.to_timedelta((rows.c * 5).round(), "D")
    for train, held in splits(study_table(rows.assign(when=when), "y", time_column="when")):
        assert when[train].max() < when[held].min()


def test_answers_that_agree_by_chance_are_not_repeats(rows):
    answers = (rows > 10).astype(float)
    assert len(study_table(answers, "y").test) == N // 5


@pytest.mark.parametrize("level", [0, 10])
def test_a_row_of_totals_is_left_out(rows, level):
    rows = rows.assign(y=rows.y - level)
    assert (
        len(
            study_table(
                pd.concat([rows, rows.sum().to_frame().T], ignore_index=True), "y"
            ).problem.y
        )
        == N
    )


@pytest.mark.parametrize(
    ("y", "task", "expected"),
    [
        (np.arange(N) % 2, "", "binary"),
        (np.arange(N) % 4, "", "multiclass"),
        (np.arange(N) % 4, "Regression", "regression"),
        (np.arange(N) % 20, "", "regression"),
        (np.arange(N) ** 4 // N**3 // 30 + (np.arange(N) == 199), "", "regression"),
        (np.arange(N) % 20, "classification", "multiclass"),
    ],
)
def test_the_task(rows, y, task, expected):
    assert study_table(rows.assign(y=y * 1.0), "y", task=task).problem.task == expected


@pytest.mark.parametrize(
    ("change", "settings", "message"),
    [
        (lambda t: t, {"target": "z"}, "no column 'z'.*'a', 'b', 'c', 'y'"),
        (lambda t: t, {"drop": "a, z"}, "no column 'z', so set drop"),
        (lambda t: t, {"drop": "a,b,c"}, "no column left"),
        (lambda t: t, {"drop": "y"}, "is the target"),
        (lambda t: t[:9], {}, "Only 9 rows"),
        (lambda t: t.assign(y=1.0), {}, "only one class"),
        (lambda t: t.assign(y=text("a" * 198 + "bb")), {}, "class 'b'.*too rare"),
        (lambda t: t.assign(y=text("ab" * 100)), {"task": "regression"}, "needs numbers"),
        (lambda t: t.assign(b=1.0), {"group_column": "b"}, "6 different values of 'b'"),
        (lambda t: t, {"drop": "a", "keep": "a"}, "both drop and keep"),
        (lambda t: t, {"drop": "a", "time_column": "a"}, "take it out of drop"),
        (lambda t: t.assign(b=text("ab" * 100)), {"time_column": "b"}, "dates or numbers"),
    ],
)
def test_one_clear_sentence(rows, change, settings, message):
    with pytest.raises(TableError, match=message) as caught:
        study_table(change(rows), **{"target": "y"} | settings)
    assert ". " not in str(caught.value)


def test_subtotals_go_and_a_category_called_total_stays(rows):
    rows = rows.assign(
        shop=text("ab" * 100), surgery=text(["Total", "Partial", "None", "None"] * 50)
    )
    sums = (
        rows.groupby(rows.index // 10)
        .sum()
        .assign(shop="Subtotal", surgery=None)
        .astype(rows.dtypes)
    )
    mean = rows[:1].assign(shop=text(["Average"]))
    assert (
        study_table(pd.concat([sums, rows, mean], ignore_index=True), "y").problem.y.tolist()
        == rows.y.tolist()
    )


def test_of_several_identifiers_the_group_is_the_one_that_shares_its_target(rows):
    patient = np.arange(N) // 5 * 1.0
    ids = pd.DataFrame({"doctor_id": np.arange(N) % 13 * 1.0, "patient_id": patient})
    study = study_table(ids.join(rows).assign(y=np.sin(patient)), "y")
    assert study.problem.group == "patient_id"


def test_rows_without_a_group_stand_alone(rows):
    coupon = pd.Series(np.arange(N) // 4 * 1.0).where(rows.index < 40)
    assert (
        len(set(study_table(rows.assign(coupon=coupon), "y", group_column="coupon").problem.units))
        == 10 + 160
    )


def test_whole_numbers_that_are_features_stay_and_a_saved_index_goes(rows):
    ages = np.random.default_rng(0).permutation(45)[:25] + 20.0
    table = rows[:25].assign(
        age=ages,
        heat=np.arange(20.0, 145, 5),
        built=ages + 1900,
        column_1=np.arange(25.0),
    )
    assert list(study_table(table, "y").dropped) == ["column_1"]


def test_a_rounded_average_is_exact(rows):
    marks = (rows[["a", "b", "c"]] * 7).round()
    assert study_table(marks.assign(y=marks.mean(axis=1).round()), "y").exact_columns == list("abc")


def test_one_wrong_cell_does_not_hide_a_sum(rows):
    for column in ("a", "y"):
        typed = rows.assign(y=rows.a + rows.b)
        typed.loc[7, column] *= 3
        assert study_table(typed, "y").exact_columns == ["a", "b"]


def test_like_alarms_are_said_once(rows):
    study = study_table(rows.assign(double=2 * rows.y, cube=rows.y**3), "y")
    assert len(study.warnings) == 1
    assert [reading.setting for reading in study.other_readings] == ["keep=double,cube"]


@pytest.mark.parametrize("code", [-999, 9999])
def test_a_code_for_missing_is_named_in_a_feature_and_in_the_target(rows, code):
    rows.loc[[3, 50, 51], "a"] = rows.loc[[9, 10], "y"] = code
    study = study_table(rows, "y")
    assert f"{code} in 'a'" in study.warnings[0] and f"2 row(s) had {code}" in study.notes[0]
    assert (study.problem.X.a.isna().sum(), len(study.problem.y)) == (3, N - 2)
    assert study_table(rows, "y", keep="a").problem.X.a.isna().sum() == 0


def test_a_real_giant_is_not_a_wild_value(rows):
    rows.loc[3, ["a", "y"]] = 2000, 1500
    assert study_table(rows, "y").problem.wild == {}


@pytest.mark.parametrize(("errors", "is_leak"), [(0, True), (13, False)])
def test_a_flag_is_a_leak_only_if_it_is_almost_always_right(rows, errors, is_leak):
    y = np.arange(N) % 2 * 1.0
    flag = np.where(np.arange(N) < errors, 1 - y, y)
    assert ("flag" in study_table(rows.assign(y=y, flag=flag), "y").dropped) == is_leak
