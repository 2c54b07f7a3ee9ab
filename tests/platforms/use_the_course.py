"""What a student and a teacher do, with the installed command, in an awkwardly named folder."""

import json
import os
import subprocess
import sys
import zipfile
from pathlib import Path

import nbformat
import pandas as pd

from trainwell.lesson.text import FAILS
from trainwell.practice.exercise import RIGHT
from trainwell.practice.solved import course_notebook


def trainwell(*arguments):
    print("trainwell", *map(ascii, arguments), flush=True)
    subprocess.run([sys.executable, "-m", "trainwell.course", *arguments], check=True)


def shown_in(path):
    cells = nbformat.read(path, 4).cells
    outputs = [output for cell in cells for output in cell.get("outputs", [])]
    assert [output.text for output in outputs if output.get("name") == "stderr"] == [], path
    return [output.get("data", {}).get("text/plain", "") for output in outputs]


def run_lessons(names):
    trainwell("run", *names, "--out", "실행")
    for path in Path("실행").iterdir():
        shown = shown_in(path)
        assert any(text.startswith("Figure:") for text in shown), path
        assert [text for text in shown if text.startswith(FAILS)] == [], path


def report_on_a_table():
    rows = [f"{n % 17}.5,{'서울' if n % 3 else '부산'},{2 * (n % 17) + n % 7}" for n in range(119)]
    Path("판매 기록.csv").write_text("\n".join(["광고,도시,매출", *rows]), encoding="cp949")
    settings = {"data_path": "판매 기록.csv", "target": "매출", "out_dir": "결과"}
    for _ in range(2):  # the second time, it replaces its own files
        trainwell("run", "12", *(word for pair in settings.items() for word in ("-p", *pair)))
    report = json.loads(Path("결과", "report.json").read_bytes())
    assert report["target"] == "매출" and report["test_score"] > 0.8, report


def do_and_grade_exercises():
    path = Path("내 강의", "exercises", "03_exercises_scaling.ipynb")
    notebook = nbformat.read(path, 4)
    stubs = [cell for cell in notebook.cells if "YOUR CODE HERE" in cell.source]
    for number, stub in enumerate(stubs, start=1):
        stub.source = course_notebook("03.1").worked(f"03.{number}")[0]
    nbformat.write(notebook, path)
    trainwell("run", str(path))
    assert shown_in(Path("runs", path.name)) == [RIGHT] * 4

    stubs[0].source = "def new_weight(w, factor):\n    while True: pass"
    with zipfile.ZipFile("제출.zip", "w") as download:
        download.write(path, "학생 가_1_assignsubmission_file/숙제.ipynb")
        download.writestr("학생 나_2_assignsubmission_file/숙제.ipynb", nbformat.writes(notebook))
    trainwell("grade", "제출.zip", "--out", "성적.csv")
    grades = pd.read_csv("성적.csv")
    assert grades[["student", "total"]].values.tolist() == [["학생 가", 4], ["학생 나", 3]], grades


if __name__ == "__main__":
    (folder := Path(sys.argv[1], "나의 folder")).mkdir(parents=True)
    os.chdir(folder)
    trainwell("start", "내 강의", "--no-lab")
    trainwell("start", "내 강의", "--no-lab")
    run_lessons(
        [] if "--every-lesson" in sys.argv else [str(Path("내 강의", "02_splitting.ipynb"))]
    )
    report_on_a_table()
    do_and_grade_exercises()
    print("All of it worked.")
