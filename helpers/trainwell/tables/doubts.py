"""The questions that a table cannot answer, each with the reading that the report did not take."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any, NamedTuple

from trainwell.tables.framing import CLEARLY, Framing
from trainwell.tables.names import TableError, listing
from trainwell.tables.problem import Problem
from trainwell.tables.structure import NOTICEABLE, order_matters


class Doubt(NamedTuple):
    question: str
    assumed: str
    otherwise: str
    setting: str  # that gives the other answer
    problem: Problem  # as it is with that answer
    always_ask: bool = False  # even if both answers score alike


class Reading(NamedTuple):
    question: str
    setting: str
    validation_score: float


def score_other_readings(
    framing: Framing, validate: Callable[[Problem], float]
) -> tuple[list[Reading], list[str]]:
    """The readings that matter, and a sentence about each for the top of the report."""
    topics = [about_columns, about_time, about_order, about_groups]
    doubts = [doubt for topic in topics for doubt in topic(framing) if doubt.problem.features]
    readings, sentences = [], []
    for doubt in doubts:
        headline = validate(framing.problem)
        assumption = (
            f"{doubt.question} The report assumes {doubt.assumed}, with a validation score of "
            f"{headline:z.2f}. For {doubt.otherwise},"
        )
        try:
            other = validate(doubt.problem)
        except TableError:
            sentences.append(f"{assumption} the rows are too few to give a score.")
            continue
        if doubt.always_ask or abs(other - headline) > CLEARLY:
            readings.append(Reading(doubt.question, doubt.setting, other))
            sentences.append(f"{assumption} it is {other:z.2f}: set {doubt.setting}.")
    return readings, sentences


def varied(problem: Problem, add: list[str], remove: list[str], **changes: Any) -> Problem:
    features = [name for name in dict.fromkeys([*problem.features, *add]) if name not in remove]
    return replace(problem, features=features, **changes)


def about_columns(framing: Framing) -> Iterator[Doubt]:
    problem, drop = framing.problem, framing.choices.drop
    if leaks := [name for name in framing.leaks if name not in problem.features]:
        question = (
            f"{describe_leaks(framing, leaks)} Would you know that before '{problem.target}'?"
        )
        other = varied(problem, leaks, [])
        setting = keeping(framing, leaks)
        yield Doubt(question, "a leak", "an honest feature", setting, other, always_ask=True)
    for name in framing.serials:
        if framing.evidence.alone[name] > NOTICEABLE and name not in (*framing.leaks, problem.time):
            question = f"Does '{name}' measure something, or only number the rows?"
            if name in problem.features:
                setting, other = f"drop={','.join([*drop, name])}", varied(problem, [], [name])
                yield Doubt(question, "a measurement", "a row number", setting, other)
            else:
                setting, other = keeping(framing, [name]), varied(problem, [name], [])
                yield Doubt(question, "a row number", "a measurement", setting, other)


def describe_leaks(framing: Framing, names: list[str]) -> str:
    ways: dict[str, list[str]] = {}
    for name in names:
        ways.setdefault(framing.leaks[name], []).append(name)
    return " ".join(
        f"{'Each of ' if len(alike) > 1 else ''}{listing(alike, 8)} {how}."
        for how, alike in ways.items()
    )


def keeping(framing: Framing, names: list[str]) -> str:
    return f"keep={','.join([*framing.choices.keep, *names])}"


def also_keeping(framing: Framing, other: Problem) -> str:
    """What a setting must add, so that the other reading's columns are not screened out."""
    needed = [n for n in other.features if n in framing.suspects and n not in framing.choices.keep]
    return f" {keeping(framing, needed)}" if needed else ""


def about_time(framing: Framing) -> Iterator[Doubt]:
    problem, date = framing.problem, framing.problem.time or next(iter(framing.dates), "")
    if date not in framing.dates:  # the reader has settled it
        return
    question = f"Will you predict later values of '{date}', or fill in rows among these?"
    if problem.time:
        setting, other = "time_column=none", varied(problem, [date], [], time="")
        if any(is_likely for _, is_likely in framing.groupings):
            setting += " group_column=none"
        setting += also_keeping(framing, other)
        yield Doubt(question, "later ones", "rows among these", setting, other)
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
                yield Doubt(
                    question, "that it does not", "a split by time", f"time_column={name}", other
                )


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
            setting = "group_column=none" + also_keeping(framing, other)
            yield Doubt(question, "new ones", "known ones", setting, other, always_ask=True)
        else:
            returning = [column for column in (problem.time, problem.group) if column]
            other = varied(problem, returning, [name], group=name, time="")
            setting = f"group_column={name}" + also_keeping(framing, other)
            yield Doubt(question, "known ones", "new ones", setting, other)
