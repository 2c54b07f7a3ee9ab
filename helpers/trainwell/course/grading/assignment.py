"""Hold a student's notebooks against one solved notebook."""

import threading
from contextlib import chdir
from datetime import timedelta
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from trainwell.course.grading.functions import program_for
from trainwell.course.grading.runner import Runner, Stopped
from trainwell.course.grading.student_process import Task
from trainwell.course.grading.work import Work
from trainwell.course.handout import exercises_of, faults_of
from trainwell.course.lessons import exercises_name
from trainwell.practice.exercise import RIGHT, UNTRIED, WRONG, Exercise, Verdict
from trainwell.practice.solved import Solved, given_by

TOGETHER = timedelta(minutes=1)  # files saved this close were copied together, in any order


class Answer(NamedTuple):
    verdict: Verdict
    code: str = ""  # that was graded


class Marks(NamedTuple):
    answers: list[Answer]  # one for each exercise
    remarks: list[str]
    is_handed_in: bool = True

    @property
    def points(self) -> int:
        return sum(answer.verdict.mark == RIGHT for answer in self.answers)


class Assignment:
    def __init__(self, path: Path) -> None:
        self.name, self.path = path.stem, path
        self.file_names = {path.name, exercises_name(path)}
        with faults_of(path):
            self.solved = Solved(path)
            self.functions = {key.solution.__name__ for key in self.solved.keys.values()}

    @cached_property
    def exercises(self) -> list[Exercise]:
        with faults_of(self.path):
            return exercises_of(self.solved)

    def prepare(self) -> None:
        """Do beforehand all that runs the teacher's code, which threads could not share."""
        self.folder = self.path.parent.resolve()
        with faults_of(self.path), chdir(self.folder):
            self.given = set(given_by(self.solved.setup))
        for exercise in self.exercises:
            exercise.mistakes()

    def is_surely_for(self, work: Work) -> bool:
        is_named = work.name.rpartition("/")[2] in self.file_names
        return not work.is_lesson and (is_named or len(work.functions & self.functions) > 1)

    def may_be_for(self, work: Work) -> bool:
        """A file with many checks and one of our functions is another lesson's, with a namesake."""
        has_one = bool(work.functions & self.functions) and not work.is_lesson
        return self.is_surely_for(work) or (
            has_one and (work.checks <= 1 or len(self.functions) == 1)
        )

    def is_attempted(self, work: Work) -> bool:
        statements = work.statements()
        return any(
            program_for(f, statements, self.given) or work.is_unreadable(f) for f in self.functions
        )

    def grade(self, works: list[Work], timeout: int, stopping: threading.Event) -> Marks:
        """The newest file with answers in it. Of several that are as new, the best."""
        found = [work for work in works if self.may_be_for(work)]
        if not found:
            return Marks([Answer(Verdict(UNTRIED))] * len(self.exercises), ["missing"], False)
        pool = [work for work in found if not work.is_solved_version] or found
        pool = [work for work in pool if self.is_attempted(work)] or pool
        pool = [work for work in pool if self.is_surely_for(work)] or pool
        pool.sort(key=lambda work: work.saved, reverse=True)
        newest = [work for work in pool if pool[0].saved - work.saved <= TOGETHER][:5]
        with Runner(self.solved.setup, self.folder, timeout, stopping) as runner:
            tried = {
                w: Marks([self.answer(w, e, runner) for e in self.exercises], []) for w in newest
            }
        work = max(tried, key=lambda work: tried[work].points)
        remarks = []
        if others := [other.name for other in found if other is not work]:
            remarks.append(f"graded from {work.name}, and not from {' or '.join(others[:5])}")
        elif work.name.rpartition("/")[2] not in self.file_names:
            remarks.append(f"graded from {work.name}")
        if work.is_solved_version:
            remarks.append("it is a copy of the solved version")
        if work.is_from_a_handout and self.solved.is_the_courses:
            remarks.append(
                "it is from a teacher's handout, so name its solved notebook in --lessons"
            )
        return Marks(tried[work].answers, remarks)

    def answer(self, work: Work, exercise: Exercise, runner: Runner) -> Answer:
        """The function as its check would meet it; or, if that is not right, as it ends up."""
        name, answer = exercise.name, Answer(Verdict(UNTRIED))
        ends = [work.place_of_check(exercise.label, name), None]
        programs = [tuple(program_for(name, work.statements(end), self.given)) for end in ends]
        for program in filter(None, dict.fromkeys(programs)):
            try:
                task = Task(name, list(program), exercise.inputs, exercise.in_place)
                verdict = exercise.judge(runner.attempts(task))
            except Stopped as reason:
                verdict = Verdict(WRONG, f"Your code {reason}.")
            answer = Answer(verdict, "\n\n".join(program))
            if verdict.mark == RIGHT:
                break
        if answer.verdict.mark == UNTRIED and work.is_unreadable(name):
            return Answer(Verdict(WRONG, "Its cell has a syntax error."))
        if not any(programs) and name not in work.functions:
            return Answer(Verdict(UNTRIED, f"There is no function {name}."))
        return answer
