"""One small table, saved in many ways, reads as the same table."""

import io
import unicodedata

import numpy as np
import pandas as pd
import pytest

from trainwell.tables import TableError, read_new_rows, read_table, reading

RNG = np.random.default_rng(0)
CLEAN = pd.DataFrame(
    {
        "day": pd.date_range("2024-01-05", periods=30, freq="9D"),
        "지역": RNG.choice(["종로구", "강남구", "None"], 30).astype(object),
        "units": RNG.integers(1, 30_000, 30).astype(float),
        "amount": RNG.normal(0, 3000, 30).round(2),
    }
)
CLEAN.loc[3, "amount"] = np.nan
CSV = CLEAN.to_csv(index=False, lineterminator="\n")
LINES = CSV.splitlines(keepends=True)


def spelled(pattern, swap=False, **saving):
    marks = str.maketrans(",.", ".,") if swap else {}
    numbers = CLEAN[["units", "amount"]].map(
        lambda v: pattern.format(v).translate(marks), na_action="ignore"
    )
    return CLEAN.assign(**numbers).to_csv(index=False, **saving)


def workbook(**saving):
    CLEAN.to_excel(file := io.BytesIO(), index=False, **saving)
    return file.getvalue()


FORMS = {
    "plain.csv": CSV,
    "tabs.tsv": CLEAN.to_csv(index=False, sep="\t"),
    "decimal commas.csv": CLEAN.to_csv(index=False, sep=";", decimal=","),
    "thousands.csv": spelled("{:,.2f}"),
    "german thousands.csv": spelled("{:,.2f}", swap=True, sep=";"),
    "quoted decimal commas.csv": spelled("{:.2f}", swap=True),
    "dollars.csv": spelled("${:,.2f}"),
    "bom.csv": CSV.encode("utf-8-sig"),
    "utf-16.txt": CLEAN.to_csv(index=False, sep="\t").encode("utf-16"),
    "cp949.csv": CSV.encode("cp949"),
    "decomposed hangul.csv": unicodedata.normalize("NFD", CSV),
    "windows.csv": CSV.replace("\n", "\r\n"),
    "old mac.csv": CSV.replace("\n", "\r"),
    "question marks.csv": CLEAN.to_csv(index=False, na_rep="?"),
    "dashes.csv": CLEAN.to_csv(index=False, na_rep="-"),
    "spaces.csv": CSV.replace(",", " , "),
    "empty rows.csv": "\n" + "".join(LINES[:9]) + ",,,\n\n" + "".join(LINES[9:]) + ",,,\n",
    "trailing commas.csv": CSV.replace("\n", ",\n"),
    "title.csv": "Sales, first half\n\n" + CSV,
    "padded title.csv": "Sales,,,\n,,,\n" + CSV,
    "title over semicolons.csv": "Sales, 2024\n" + CLEAN.to_csv(index=False, sep=";", decimal=","),
    "header twice.csv": "".join([*LINES[:9], LINES[0], *LINES[9:]]),
    "day first.csv": CLEAN.to_csv(index=False, date_format="%d.%m.%Y"),
    "month first.csv": CLEAN.to_csv(index=False, date_format="%m/%d/%y"),
    "month names.csv": CLEAN.to_csv(index=False, date_format="%b %d, %Y"),
    "korean dates.csv": CLEAN.assign(
        day=[f"{d.year}년 {d.month}월 {d.day}일" for d in CLEAN.day]
    ).to_csv(index=False),
    "units.csv": CLEAN.assign(units=[f"{n:.0f} kg" for n in CLEAN.units]).to_csv(index=False),
    "google forms.csv": CLEAN.assign(
        day=[f"{d.year}. {d.month}. {d.day} 오전 12:00:00" for d in CLEAN.day]
    ).to_csv(index=False),
    "excel errors.csv": CLEAN.to_csv(index=False, na_rep="#VALUE!"),
    "book.xlsx": workbook(),
    "indented.XLSX": workbook(startrow=2, startcol=1),
}


@pytest.fixture
def saved(tmp_path):
    def save(content, name="table.csv"):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path / name

    return save


@pytest.mark.parametrize("name", FORMS)
def test_each_form(saved, name):
    table = read_table(saved(FORMS[name], name), "AMOUNT")
    pd.testing.assert_frame_equal(table.rows, CLEAN, check_dtype=False)
    assert [column.dtype.kind for _, column in table.rows.items()] == list("MOff")
    assert table.remarks == []


@pytest.mark.parametrize("name", FORMS)
def test_each_form_as_new_rows(saved, name):
    _, features = read_new_rows(saved(FORMS[name], name), read_table(saved(CSV)), list(CLEAN))
    pd.testing.assert_frame_equal(features, CLEAN, check_dtype=False)


@pytest.mark.parametrize(
    ("content", "target", "columns", "first_row"),
    [
        ("".join(LINES[1:]), "last", [f"column_{n}" for n in "1234"], CLEAN.iloc[0].tolist()),
        ("2019,2020\n1,2\n3,4\n", "2020", ["2019", "2020"], [1, 2]),
        ("a,b\n1,5,6\n2,7,8\n", "b", ["column_1", "a", "b"], [1, 5, 6]),
        ("a,a,b\n1,2,3\n", "b", ["a", "a (2)", "b"], [1, 2, 3]),
        (
            "town,ok\nZürich,YES\nGenève,yes\nBâle,yes\n".encode("cp1252"),
            "ok",
            ["town", "ok"],
            ["Zürich", "yes"],
        ),
        ("면적,결과\n1,2\n", "결과", ["면적", "결과"], [1, 2]),
        ("n,ok\n3+,+\n" + "1,-\n2,+\n" * 10, "ok", ["n", "ok"], ["3+", "+"]),
    ],
)
def test_headers_and_labels(saved, content, target, columns, first_row):
    rows = read_table(saved(content), target).rows
    assert (list(rows), rows.iloc[0].tolist()) == (columns, first_row)


def test_a_stray_word_among_numbers_is_reported(saved):
    table = read_table(saved("a,b\nlost,1\n" + "".join(f"{n},1\n" for n in range(20))))
    assert table.rows["a"].tolist()[1:] == list(range(20))
    assert "'lost'" in table.remarks[0]


@pytest.mark.parametrize(
    ("content", "setting", "answers"),
    [
        ("a,b\n23.01.02,1\n23.01.25,2\n", "day_first", {"year": pd.Timestamp(2023, 1, 2)}),
        ("a;b\n1.234;x\n5.678;y\n", "decimal", {".": 1.234, ",": 1234}),
        (
            "a,b\n01/02/2024,1\n03/04/2024,2\n",
            "day_first",
            {"yes": pd.Timestamp(2024, 2, 1), "no": pd.Timestamp(2024, 1, 2)},
        ),
    ],
)
def test_what_is_ambiguous_names_the_parameter_that_settles_it(saved, content, setting, answers):
    with pytest.raises(TableError, match=f"set {setting}"):
        read_table(saved(content))
    for value, expected in answers.items():
        assert read_table(saved(content), **{setting: value}).rows["a"][0] == expected


@pytest.mark.parametrize(
    ("content", "name", "settings", "message"),
    [
        ("", "a.csv", {}, "empty"),
        ("a,b\n1,2\n3,4,5\n6,7\n", "a.csv", {}, "Row 3 has more cells"),
        ("a,b\n" + "1,2\n" * 2000 + "3,4,5\n", "a.csv", {}, "Expected 2 fields"),
        (CSV, "a.xlsx", {}, "not a well-formed table"),
        (CSV, "a.csv", {"encoding": "ascii"}, "set encoding"),
        (CSV, "a.csv", {"encoding": "klingon"}, "set encoding"),
        (CSV, "a.csv", {"header_row": "top"}, "header_row must"),
        (FORMS["book.xlsx"], "a.xlsx", {"sheet": "2"}, "one of: Sheet1"),
        (",".join(["a"] * 501), "a.csv", {}, "limit of 500 columns"),
    ],
    ids=range(9),
)
def test_bad_files(saved, content, name, settings, message):
    with pytest.raises(TableError, match=message):
        read_table(saved(content, name), **settings)


@pytest.mark.parametrize(("limit", "value"), [("MAX_TEXT_MB", 0), ("MAX_CELLS", 100)])
def test_limits(saved, monkeypatch, limit, value):
    monkeypatch.setattr(reading, limit, value)
    with pytest.raises(TableError, match=f"limit of {value}"):
        read_table(saved(CSV))


def test_new_rows_keep_their_own_decimal_mark_and_strange_values_are_named(saved):
    table = read_table(saved("x;town\n1,5;Oslo\n2,5;Bern\n"))
    new, features = read_new_rows(saved("x,town\n2.125,OSLO\n99,Rome\n"), table, ["x", "town"])
    assert features.to_numpy().tolist() == [[2.125, "Oslo"], [99, "Rome"]]
    assert "'99.0'" in new.remarks[0] and "'Rome'" in new.remarks[1]
    with pytest.raises(TableError, match="no rows"):
        read_new_rows(saved("x,town\n"), table, ["x", "town"])
