"""The manual agrees with the code: its examples, signatures, defaults, commands and links."""

import ast
import inspect
import re
import shlex
from pathlib import Path

import pytest

import trainwell
from trainwell.course.cli import build_parser

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]
HELPERS = (ROOT / "docs" / "helpers.md").read_text(encoding="utf-8")
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def code_spans(text):
    return re.findall(r"`([^`\n]+)`", re.sub(r"```.*?```", "", text, flags=re.DOTALL))


def commands(page, program):
    text = page.read_text(encoding="utf-8")
    blocks = re.findall(r"```sh\n(.*?)```", text, re.DOTALL)
    lines = code_spans(text) + "".join(blocks).splitlines()
    return [
        shlex.split(line, comments=True)[1:] for line in lines if line.startswith(f"{program} ")
    ]


@each_page
def test_links(page):
    for target in re.findall(r"\]\((?!https://)([^)]+)", page.read_text(encoding="utf-8")):
        name, _, anchor = target.partition("#")
        path = page.parent / name if name else page
        assert path.exists()
        if anchor:
            headings = re.findall(r"^#+ (.+)", path.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]


@each_page
def test_make_targets_exist(page):
    targets = re.findall(r"^([a-z-]+):", (ROOT / "Makefile").read_text("utf-8"), re.MULTILINE)
    assert [words for words in commands(page, "make") if words[0] not in targets] == []


@each_page
def test_commands_are_accepted(page):
    for words in commands(page, "trainwell"):
        if (
            len(words) > 1 and words[0] != "report" and words[-1] != "..."
        ):  # a mention, or a file format
            assert build_parser().parse_args(words).command == words[0]


def test_examples_print_what_their_comments_say(capsys):
    examples = re.findall(r"```python\n(.*?)```", HELPERS, re.DOTALL)
    assert examples
    for example in examples:
        exec(example, {})
        promised = re.findall(r"^print\(.*\)  # (.*)", example, re.MULTILINE)
        assert promised and capsys.readouterr().out.splitlines() == promised


def test_every_public_name_is_documented():
    documented = {span.partition("(")[0] for span in code_spans(HELPERS)}
    assert set(trainwell.__all__) - documented == set()


def test_documented_calls_have_the_real_parameters():
    calls = [s for s in code_spans(HELPERS) if "(" in s and s.split("(")[0] in trainwell.__all__]
    assert len(calls) > 10
    for call in (ast.parse(span, mode="eval").body for span in calls):
        real = inspect.signature(getattr(trainwell, call.func.id)).parameters
        names = [ast.unparse(argument).lstrip("*") for argument in call.args]
        assert names == list(real)[: len(names)], call.func.id
        if call.func.id != "slider":  # whose keywords are the caller's own
            for keyword in call.keywords:
                assert ast.literal_eval(keyword.value) in (real[keyword.arg].default, ...)


@pytest.mark.parametrize("kind", ["SingleLayerClassifier", "SingleLayerRegressor"])
def test_the_table_of_settings_has_the_real_defaults(kind):
    table = HELPERS.split("| Setting | Default | Meaning |\n|---|---|---|\n")[1].split("\n\n")[0]
    documented = {}
    for _, names, default, *_ in (line.split("|") for line in table.splitlines()):
        documented |= dict.fromkeys(code_spans(names), ast.literal_eval(default.strip(" `")))
    assert documented == getattr(trainwell, kind)().get_params()
