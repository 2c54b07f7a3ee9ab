"""The questions that a table cannot answer, each with the reading that the report did not take."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any, NamedTuple

from trainwell.tables.framing import Framing
from trainwell.tables.names import listing
from trainwell.tables.problem import Problem
from trainwell.tables.structure import NOTICEABLE, order_matters


class Doubt(NamedTuple):
    question: str
    assumed: str
    otherwise: str
    setting: str  # that gives the other answer
    problem: Problem  # as it is with that answer
    always_ask: bool = False  # even if both answers score alike


def find_doubts(framing: Framing) -> Iterator[Doubt]:
    yield from about_columns(framing)
    yield from about_time(framing)
    yield from about_order(framing)
    yield from about_groups(framing)


def varied(problem: Problem, add: list[str], remove: list[str], **changes: Any) -> Problem:
    features = [name for name in dict.fromkeys([*problem.features, *add]) if name not in remove]
    return replace(problem, features=features, **changes)


def about_columns(framing: Framing) -> Iterator[Doubt]:
    problem, keep, drop = framing.problem, framing.choices.keep, framing.choices.drop
    if leaks := [name for name in framing.leaks if name not in problem.features]:
        question = (
            f"{describe_leaks(framing, leaks)} Would you know that before '{problem.target}'?"
        )
        setting = f"keep={','.join([*keep, *leaks])}"
        yield Doubt(
            question, "a leak", "an honest feature", setting, varied(problem, leaks, []), True
        )
    for name in framing.serials:
        if framing.evidence.alone[name] > NOTICEABLE and name not in (*framing.leaks, problem.time):
            question = f"Does '{name}' measure something, or only number the rows?"
            if name in problem.features:
                setting, other = f"drop={','.join([*drop, name])}", varied(problem, [], [name])
                yield Doubt(question, "a measurement", "a row number", setting, other)
            else:
                setting, other = f"keep={','.join([*keep, name])}", varied(problem, [name], [])
                yield Doubt(question, "a row number", "a measurement", setting, other)


def describe_leaks(framing: Framing, names: list[str]) -> str:
    ways: dict[str, list[str]] = {}
    for name in names:
        ways.setdefault(framing.leaks[name], []).append(name)
    return " ".join(
        f"{'Each of ' if len(alike) > 1 else ''}{listing(alike, 8)} {how}."
        for how, alike in ways.items()
    )


def about_time(framing: Framing) -> Iterator[Doubt]:
    problem, date = framing.problem, framing.problem.time or next(iter(framing.dates), "")
    if date not in framing.dates:  # the reader has settled it
        return
    question = f"Will you predict later values of '{date}', or fill in rows among these?"
    if problem.time:
        setting = "time_column=none"
        if any(is_likely for _, is_likely in framing.groupings):
            setting += " group_column=none"
        yield Doubt(
            question,
            "later ones",
            "rows among these",
            setting,
            varied(problem, [date], [], time=""),
        )
    else:
        other = varied(problem, [], [date], time=date, group="")
        yield Doubt(question, "rows among these", "later ones", f"time_column={date}", other)


def about_order(framing: Framing) -> Iterator[Doubt]:
    """A count may be one of days. Rows that were merely sorted look the same, so this only asks."""
    problem = framing.problem
    if problem.split == "shuffled" and framing.choices.time is None:
        for name in framing.serials[:1]:
            if order_matters(framing.evidence, name):
                question = f"Rows with a similar '{name}' are alike. Does it count time?"
                other = varied(problem, [], [name], time=name)
                yield Doubt(question, "not", "a split by time", f"time_column={name}", other)


def about_groups(framing: Framing) -> Iterator[Doubt]:
    problem = framing.problem
    # Any strong category is a possible group, but a split by time is a hard enough test already.
    possible = [] if problem.time else problem.text
    names = [name for name, is_likely in framing.groupings if is_likely or name in possible]
    names = [name for name in names if name not in framing.leaks]
    for name in names[:2] if problem.group else names[:1]:
        question = f"Will you predict for new values of '{name}', or for those in this table?"
        if name == problem.group:
            setting = "group_column=none"
            if problem.rows[name].nunique() > len(problem.rows) / 2:  # or it would be left out
                setting += f" keep={','.join([*framing.choices.keep, name])}"
            other = varied(problem, [name], [], group="", categories=[*problem.categories, name])
            yield Doubt(question, "new ones", "known ones", setting, other, always_ask=True)
        else:
            returning = [column for column in (problem.time, problem.group) if column]
            other = varied(problem, returning, [name], group=name, time="")
            yield Doubt(question, "known ones", "new ones", f"group_column={name}", other)
