"""One small table, saved in many ways, reads as the same table."""

import io
import unicodedata

import numpy as np
import openpyxl
import pandas as pd
import pytest

from trainwell.tables import TableError, read_new_rows, read_table, reading, sources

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
    "compact dates.csv": CLEAN.to_csv(index=False, date_format="%Y%m%d"),
    "row of units.csv": "".join([LINES[0], ",,pieces,EUR\n", *LINES[1:]]),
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
        (CSV, "a.csv", {"seperator": ";"}, "no setting 'seperator'"),
        (CSV, "a.csv", {"sheet": "2"}, "not a workbook"),
        ('a,b,c\nx,1,2\n"y,3,4\nz,5,6\nw",7,8\n', "a.csv", {}, 'stray " in line 3'),
    ],
    ids=range(12),
)
def test_bad_files(saved, content, name, settings, message):
    with pytest.raises(TableError, match=message):
        read_table(saved(content, name), **settings)


@pytest.mark.parametrize("name", ["plain.csv", "book.xlsx"])
def test_limits(saved, monkeypatch, name):
    monkeypatch.setattr(sources, "MAX_CELLS", 100)
    with pytest.raises(TableError, match="limit of 100 cells"):
        read_table(saved(FORMS[name], name))
    monkeypatch.setattr(reading, "MAX_TEXT_MB", 0)
    monkeypatch.setattr(reading, "MAX_SHEET_MB", 0)
    with pytest.raises(TableError, match="limit of 0 MB"):
        read_table(saved(FORMS[name], name))


def test_new_rows_keep_their_own_decimal_mark_and_strange_values_are_named(saved):
    table = read_table(saved("x;town\n1,5;Oslo\n2,5;Bern\n"))
    new, features = read_new_rows(saved("x,town\n2.125,OSLO\n99,Rome\n"), table, ["x", "town"])
    assert features.to_numpy().tolist() == [[2.125, "Oslo"], [99, "Rome"]]
    assert "'99'" in new.remarks[0] and "'Rome'" in new.remarks[1]
    with pytest.raises(TableError, match="no rows"):
        read_new_rows(saved("x,town\n"), table, ["x", "town"])


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["1.2M", "900000", "35k", "2B"], [1_200_000, 900_000, 35_000, 2e9]),
        (["50%", "12.5 %", "0"], [0.5, 0.125, 0]),
        (["4 kg", "0", "1.5kg"], [4, 0, 1.5]),
        (["4 kg", "500 g", "2 kg"], ["4 kg", "500 g", "2 kg"]),
        (["high", "high.", "Low.", "Low."], ["high", "high", "Low.", "Low."]),
        (["25/03/55", "14/07/05"], pd.to_datetime(["1955-03-25", "2005-07-14"]).tolist()),
        (["<0.5", *"123456", ">7"], [0.5, 1, 2, 3, 4, 5, 6, 7]),
        (["<=50K", ">50K"], ["<=50K", ">50K"]),
        (["1990Q2", "Q4 1990"], pd.to_datetime(["1990-04-01", "1990-10-01"]).tolist()),
        (["2024-W01", "2024-W03"], pd.to_datetime(["2024-01-01", "2024-01-15"]).tolist()),
        (["Dec-99", "Jan-10"], pd.to_datetime(["1999-12-01", "2010-01-01"]).tolist()),
        (["20240131", "20241301"], [20240131, 20241301]),
        (['"two, or\nthree lines"', "one"], ["two, or three lines", "one"]),
    ],
)
def test_what_a_column_spells(saved, cells, expected):
    content = "v,w,y\n" + "".join(f"{cell},0,1\n" for cell in cells)
    assert read_table(saved(content), "y").rows["v"].tolist() == expected


@pytest.mark.parametrize(("name", "encoding"), [("temp °C", "cp1252"), ("기온", "cp949")])
def test_a_guess_at_an_old_encoding_is_announced(saved, name, encoding):
    path = saved(f"{name},y\n1,2\n".encode(encoding))
    table = read_table(path)
    assert list(table.rows) == [name, "y"] and encoding[2:] in table.warnings[0]
    assert read_table(path, encoding=encoding).warnings == []


def sheet_of(tmp_path, rows, merged=(), **cells):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    for span in merged:
        book.active.merge_cells(span)
    for place, value in cells.items():
        book.active[place] = value
    book.save(tmp_path / "book.xlsx")
    return tmp_path / "book.xlsx"


def test_merged_cells_a_merged_title_and_two_header_rows(tmp_path):
    top = [[None, "Sales"], [None, "Region", 2023, None], [None, None, "in", "out"]]
    rows = [*top, *([None, "NS"[n // 4] if n % 4 == 0 else None, n, -n] for n in range(8))]
    path = sheet_of(tmp_path, rows, ["B1:D1", "B2:B3", "C2:D2", "B4:B7", "B8:B11"])
    expected = {"Region": list("NNNNSSSS"), "2023 in": [*range(8)], "2023 out": [*range(0, -8, -1)]}
    assert read_table(path, "last").rows.to_dict("list") == expected


def test_a_stray_cell(tmp_path):
    rows = [["x", "y"], [1, 2], [3, 4]]
    table = read_table(sheet_of(tmp_path, rows, H90000="oops"), "y")
    assert table.rows.y.dropna().tolist() == [2, 4]
    with pytest.raises(TableError, match="A1:XFD1048576"):
        read_table(sheet_of(tmp_path, rows, XFD1048576="oops"), "y")


def test_a_workbooks_per_cent_is_a_text_files(saved, tmp_path):
    table = read_table(saved("rate,y\n20%,1\n70%,2\n"))
    _, features = read_new_rows(sheet_of(tmp_path, [["rate", "y"], [0.7, 1]]), table, ["rate"])
    assert features.rate[0] == pytest.approx(table.rows.rate[1])
