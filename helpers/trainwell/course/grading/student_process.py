"""What runs in a student's own process. It is sent inputs, and never the results that they need."""

import json
import multiprocessing
import os
import signal
import sys
import threading
from multiprocessing.connection import Connection
from pathlib import Path
from typing import NamedTuple

from trainwell.practice.attempts import Arguments, Attempt, Namespace, set_up_afresh, try_inputs
from trainwell.practice.solved import given_by, run_cell


class Task(NamedTuple):
    name: str
    program: list[str]
    inputs: list[Arguments]
    in_place: bool


def attempt(task: Task, given: Namespace) -> list[Attempt]:
    namespace: Namespace = {}
    function, fault = None, f"NameError: {task.name} is not a function"
    with set_up_afresh(namespace, given):
        for statement in task.program:
            try:
                run_cell(statement, namespace)
            except (Exception, SystemExit) as error:  # the function may do without it
                fault = f"{type(error).__name__}: {error}"[:300]
            if callable(namespace.get(task.name)):
                function = namespace[task.name]
            elif function:  # as after `decay = 0.9`
                namespace[task.name] = function
        if function is None:
            return [Attempt(error=fault)] * len(task.inputs)
        return list(try_inputs(function, task.inputs, task.in_place, namespace, given))


def end_with_the_grader() -> None:
    """If the grader is killed, or its terminal closed, nobody else would end an endless loop."""
    if grader := multiprocessing.parent_process():
        grader.join()
    if sys.platform != "win32":
        os.killpg(0, signal.SIGKILL)
    os._exit(1)


def serve(teacher: Connection, setup: str, data_folder: Path, scratch: str) -> None:
    """Answer each task that comes, until the process is ended."""
    if sys.platform != "win32":
        os.setsid()  # so that all its children can be ended with it
    threading.Thread(target=end_with_the_grader, daemon=True).start()
    nowhere = os.open(os.devnull, os.O_RDWR)
    for stream in (0, 1, 2):
        os.dup2(nowhere, stream)
    os.environ["MPLBACKEND"] = "Agg"
    os.chdir(data_folder)
    given = given_by(setup)
    os.chdir(scratch)
    teacher.send_bytes(b"ready")
    while True:
        teacher.send_bytes(json.dumps(attempt(teacher.recv(), given)).encode())
