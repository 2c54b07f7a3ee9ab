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


def keeping(framing: Framing, other: Problem) -> str:
    """What a setting must add, so that the other reading's columns are not screened out."""
    keep = framing.choices.keep
    needed = [name for name in other.features if name in framing.suspects and name not in keep]
    return f" keep={','.join([*keep, *needed])}" if needed else ""


def about_time(framing: Framing) -> Iterator[Doubt]:
    problem, date = framing.problem, framing.problem.time or next(iter(framing.dates), "")
    if date not in framing.dates:  # the reader has settled it
        return
    question = f"Will you predict later values of '{date}', or fill in rows among these?"
    if problem.time:
        setting, other = "time_column=none", varied(problem, [date], [], time="")
        if any(is_likely for _, is_likely in framing.groupings):
            setting += " group_column=none"
        yield Doubt(
            question, "later ones", "rows among these", setting + keeping(framing, other), other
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
    names = [problem.group] if problem.group and framing.groupings else []
    for name, is_likely in framing.groupings:
        if name not in framing.leaks and (name in possible or (is_likely and not problem.group)):
            names.append(name)
            break
    for name in dict.fromkeys(names):
        question = f"Will you predict for new values of '{name}', or for those in this table?"
        if name == problem.group:
            other = varied(problem, [name], [], group="", categories=[*problem.categories, name])
            setting = "group_column=none" + keeping(framing, other)
            yield Doubt(question, "new ones", "known ones", setting, other, always_ask=True)
        else:
            returning = [column for column in (problem.time, problem.group) if column]
            other = varied(problem, returning, [name], group=name, time="")
            setting = f"group_column={name}" + keeping(framing, other)
            yield Doubt(question, "known ones", "new ones", setting, other)
