"""Lesson 12 as a tool, from a file to the results."""

import ast
import json
from contextlib import suppress

import numpy as np
import pandas as pd
import pytest
from own_data import CELLS, run_lesson
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import balanced_accuracy_score
from sklearn.model_selection import cross_val_predict

from trainwell.course.cli import main
from trainwell.tables import PENGUINS, TableError
from trainwell.tables.scoring import validation_score


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def report(tmp_path):
    return json.loads((tmp_path / "out" / "report.json").read_bytes())


def test_a_rare_class_is_scored_so_that_a_constant_guess_cannot_win(tmp_path):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(1500, 3))
    y = X[:, 0] + rng.normal(0, 0.7, 1500) > 1.8
    pd.DataFrame(X).add_prefix("x").assign(churn=y).to_csv("sales.csv")
    run = run_lesson(data_path="sales.csv", target="Churn", out_dir="out")
    train, test = run["train"], run["test"]
    peer = LogisticRegression(class_weight="balanced").fit(X[train], y[train])
    saved = report(tmp_path)
    assert saved["test_score"] == pytest.approx(
        balanced_accuracy_score(y[test], peer.predict(X[test])), abs=0.03
    )
    keys = ["task", "n_rows", "metric", "baseline_score"]
    assert [saved[key] for key in keys] == ["binary", 1500, "balanced_accuracy", 0.5]
    assert list(saved["dropped_columns"]) == ["column_1"]


def test_noise_with_copies_and_many_categories_is_not_flattered():
    rng = np.random.default_rng(0)
    noise = pd.DataFrame(rng.normal(size=(300, 40))).add_prefix("x")
    noise = noise.assign(
        shop=[f"s{n}" for n in rng.integers(120, size=300)], y=rng.integers(2, size=300)
    )
    pd.concat([noise] * 3).to_csv("noise.csv", index=False)
    run = run_lesson(data_path="noise.csv", target="y")
    assert run["interval"][0] < 0.5 < run["interval"][1]


def test_new_rows_get_their_class_by_name(tmp_path):
    new = pd.read_csv(PENGUINS).iloc[[300, 0, 200]]
    new.drop(columns="species").assign(sex=["MALE", None, "other"]).rename(
        columns=str.upper
    ).to_excel("new.xlsx", index=False)
    run_lesson(target="species", new_rows="new.xlsx", out_dir="out")
    assert pd.read_csv("out/predictions.csv").prediction.tolist() == new.species.tolist()
    assert list(pd.read_csv("out/coefficients.csv"))[1] == "weight for Adelie"
    assert report(tmp_path)["test_interval"][0] < 0.99  # even if no test row was missed


def test_names_and_values_stay_text():
    rng = np.random.default_rng(0)
    x = rng.normal(size=80)
    labels = np.where(x + rng.normal(size=80) > 0, "=1+1", "<b>$\\no$")
    pd.DataFrame({"=cmd()": x, "$\\bad$ 면적": rng.normal(size=80), "<i>결과": labels}).to_csv(
        "t.csv", index=False
    )
    shown = run_lesson(data_path="t.csv", target="<i>결과", new_rows="t.csv", out_dir="out")[
        "shown"
    ]
    markdown = "".join(bundle.get("text/markdown", "") for bundle in shown)
    assert "결과" in markdown
    assert not [mark for mark in ("<i>", "<b>", "$") if mark in markdown]
    assert pd.read_csv("out/coefficients.csv").feature.tolist() == ["'=cmd()", "$\\bad$ 면적"]
    predictions = pd.read_csv("out/predictions.csv")
    assert set(predictions.prediction) == {"'=1+1", "<b>$\\no$"}
    np.testing.assert_allclose(predictions["'=cmd()"], x)


def test_an_exact_sum_opens_the_report_and_is_no_success(tmp_path):
    parts = pd.DataFrame(np.random.default_rng(0).integers(999, size=(60, 3)), columns=list("abc"))
    parts.assign(total=parts.sum(axis=1)).to_csv("t.csv", index=False)
    shown = [
        b.get("text/plain", "")
        for b in run_lesson(data_path="t.csv", target="a", out_dir="out")["shown"]
    ]
    assert shown[0].startswith("'b', 'c', 'total' together give 'a' exactly")
    assert not [text for text in shown if "✓" in text or "beats" in text]
    assert report(tmp_path)["exact_columns"] == ["b", "c", "total"]


def test_a_failed_run_leaves_the_old_results_whole_and_spares_the_readers_files(tmp_path):
    run_lesson(out_dir="out", new_rows=str(PENGUINS))
    before = {path.name: path.read_bytes() for path in (tmp_path / "out").iterdir()}
    with pytest.raises(TableError, match="no file 'gone"):
        run_lesson(out_dir="out", data_path="gone.csv", target="y")
    assert {path.name: path.read_bytes() for path in (tmp_path / "out").iterdir()} == before

    run_lesson(out_dir="out")
    assert set(before) - {path.name for path in (tmp_path / "out").iterdir()} == {"predictions.csv"}
    (tmp_path / "out" / "coefficients.csv").write_text("my notes")
    with pytest.raises(TableError, match="your own work"):
        run_lesson(out_dir="out")
    assert (tmp_path / "out" / "coefficients.csv").read_text() == "my notes"


def test_a_target_named_2020_through_papermill(tmp_path):
    pd.read_csv(PENGUINS).rename(columns={"sex": "2020"}).to_csv("t.csv", index=False)
    assert (
        main(
            [
                "run",
                "12",
                "-p",
                "data_path",
                "t.csv",
                "-p",
                "target",
                "2020",
                "-p",
                "out_dir",
                "out",
            ]
        )
        == 0
    )
    assert (report(tmp_path)["target"], report(tmp_path)["metric"]) == ("2020", "accuracy")


def test_probabilities_stay_true_for_a_rare_class():
    rng = np.random.default_rng(0)
    x = rng.normal(size=4000)
    chance = 1 / (1 + np.exp(3 - 1.5 * x))
    pd.DataFrame({"x": x, "y": np.where(rng.random(4000) < chance, "yes", "no")}).to_csv(
        "t.csv", index=False
    )
    run_lesson(data_path="t.csv", target="y", new_rows="t.csv", out_dir="out")
    saved = pd.read_csv("out/predictions.csv")
    assert list(saved) == ["prediction", "x", "y", "probability of no", "probability of yes"]
    assert np.abs(saved["probability of yes"] - chance).mean() < 0.015
    assert np.mean((saved.prediction == "yes") == (chance > chance.mean())) > 0.95


@pytest.mark.parametrize("target", ["body_mass_g", "sex", "island"])
def test_the_validation_score_is_scikit_learns_and_that_of_the_other_readings(target):
    run = run_lesson(target=target)
    ours, folds = run["report"]["validation_score"], run["folds"]
    assert validation_score(run["score"], folds) == pytest.approx(ours, abs=1e-6)
    if target != "island":  # whose classes are uneven
        rows = np.sort(run["train"])
        places = [(rows.searchsorted(fit), rows.searchsorted(val)) for fit, val in folds]
        answers = cross_val_predict(run["model"], run["X"].iloc[rows], run["y"][rows], cv=places)
        assert run["score"](run["y"][rows], answers) == pytest.approx(ours, abs=0.005)


def test_boosting_is_recommended_where_it_is_measured_to_help(tmp_path):
    rng = np.random.default_rng(0)
    rows = pd.DataFrame(rng.normal(size=(800, 2)), columns=["a", "b"])
    rows.assign(y=rows.a * rows.b + rng.normal(0, 0.2, 800)).to_csv("t.csv", index=False)
    run_lesson(data_path="t.csv", target="y", out_dir="out")
    saved = report(tmp_path)
    assert saved["validation_score"] < 0.1 and saved["reference_score"] > 0.7
    assert "more flexible model would help" in " ".join(saved["diagnosis"])


def test_drift_is_named_and_a_negative_score_is_no_success(tmp_path):
    day = np.arange(500)
    y = 50 * (day % 7 > 4) - 45 * (day >= 400) + np.random.default_rng(0).normal(0, 5, 500)
    dates = pd.date_range("2020-01-01", periods=500)
    pd.DataFrame({"date": dates, "weekend": day % 7 > 4, "y": y}).to_csv("t.csv", index=False)
    shown = run_lesson(data_path="t.csv", target="y", out_dir="out")["shown"]
    saved = report(tmp_path)
    assert saved["split"] == "time"
    assert saved["baseline_score"] < saved["test_score"] < 0 < 0.9 < saved["validation_score"]
    assert "drifted" in " ".join(saved["diagnosis"])
    assert not [b for b in shown if "✓" in (text := b.get("text/plain", "")) or "beats" in text]


def test_a_few_groups_give_no_interval(tmp_path):
    rows = pd.DataFrame(np.random.default_rng(0).normal(size=(140, 2)), columns=["x", "y"])
    rows.assign(who=np.arange(140) % 7).to_csv("t.csv", index=False)
    run_lesson(data_path="t.csv", target="y", group_column="who", out_dir="out")
    assert (report(tmp_path)["split"], report(tmp_path)["test_interval"]) == ("group", None)


@pytest.mark.parametrize("mistake", [{"target": "mass"}, {"new_rows": "gone.csv"}])
def test_stepping_on_after_an_error_saves_and_shows_nothing_old(tmp_path, shown, mistake):
    notebook = run_lesson(out_dir="out", new_rows=str(PENGUINS))
    before = {path.name: path.read_bytes() for path in (tmp_path / "out").iterdir()}
    notebook |= mistake
    for cell in CELLS[1:]:
        with suppress(NameError, TableError):
            exec(cell, notebook)
    assert {path.name: path.read_bytes() for path in (tmp_path / "out").iterdir()} == before
    assert bool(shown) == ("new_rows" in mistake)


def test_all_that_one_cell_leaves_for_another_is_forgotten_with_its_table():
    def names(cell, use):
        nodes = ast.walk(ast.parse(cell))
        return {n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, use)}

    made = set().union(*(names(cell, ast.Store) for cell in CELLS[2:]))
    borrowed = set().union(*(names(cell, ast.Load) - names(cell, ast.Store) for cell in CELLS[2:]))
    harmless = {"strengths", "l2", "rows"}  # a constant, and two arguments of functions
    assert made & borrowed - set(run_lesson()["LEARNED"].split()) == harmless


def test_a_column_may_be_empty_in_a_folds_training_rows():
    rows = pd.DataFrame(np.random.default_rng(0).normal(size=(200, 3)), columns=["x", "late", "y"])
    rows = rows.assign(late=rows.late[170:], y=rows.x + rows.y / 4)
    rows.assign(day=pd.date_range("2020-01-01", periods=200)).to_csv("t.csv", index=False)
    assert run_lesson(data_path="t.csv", target="y")["reference_score"] > 0.7
