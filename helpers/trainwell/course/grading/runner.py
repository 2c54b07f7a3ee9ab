"""Run a student's functions in a process apart, within limits, and leave nothing of it behind."""

import json
import multiprocessing
import os
import signal
import sys
import threading
import time
from contextlib import ExitStack, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import psutil

from trainwell.course.grading.student_process import Task, serve
from trainwell.practice.attempts import Attempt

MOST_MEMORY_GB, MOST_RESULT_MB = 2, 20
START_SECONDS = 600  # the first start may have to compile the training loop
GLANCE = 0.05  # seconds between looks at the clock, the memory and Ctrl-C

PROCESSES: Any = multiprocessing.get_context("forkserver" if sys.platform == "linux" else "spawn")
if sys.platform == "linux":
    PROCESSES.set_forkserver_preload(["trainwell.course.grading.warm_up"])


class Stopped(Exception):
    """The student's process gave no answer. The text completes "Your code ..."."""


class Runner(ExitStack):
    """One process for a notebook's functions, and a new one after each that hangs or crashes."""

    def __init__(self, setup: str, folder: Path, timeout: int, stopping: threading.Event) -> None:
        super().__init__()
        self.setup, self.folder, self.timeout, self.stopping = setup, folder, timeout, stopping
        self.process: Any = None

    def attempts(self, task: Task) -> list[Attempt]:
        try:
            if self.process is None:
                self.start()
            self.pipe.send(task)
            found = json.loads(self.receive(self.timeout))
            attempts = [Attempt(value, str(error)) for value, error in found]
            if len(attempts) != len(task.inputs):
                raise Stopped("crashed Python")
        except (Stopped, EOFError, OSError, ValueError, TypeError) as error:
            self.close()
            if isinstance(error, Stopped):
                raise
            too_long = "bad message length" in str(error)
            raise Stopped("gave far too large a result" if too_long else "crashed Python") from None
        return attempts

    def start(self) -> None:
        scratch = self.enter_context(TemporaryDirectory(ignore_cleanup_errors=True))
        self.pipe, theirs = PROCESSES.Pipe()
        self.callback(self.pipe.close)
        with theirs:
            process = PROCESSES.Process(
                target=serve, args=(theirs, self.setup, self.folder, scratch)
            )
            process.start()
        self.process = process
        self.callback(self.end)
        self.receive(START_SECONDS)

    def receive(self, seconds: int) -> bytes:
        deadline = time.monotonic() + seconds
        while not self.pipe.poll(GLANCE):
            if self.stopping.is_set() or time.monotonic() > deadline:
                raise Stopped(f"ran for over {seconds} s")
            if not self.process.is_alive():  # a child of its own may still hold the pipe open
                raise EOFError
            with suppress(psutil.Error):
                if psutil.Process(self.process.pid).memory_info().rss > MOST_MEMORY_GB * 10**9:
                    raise Stopped(f"used over {MOST_MEMORY_GB} GB of memory")
        return bytes(self.pipe.recv_bytes(MOST_RESULT_MB * 10**6))

    def end(self) -> None:
        process, self.process, family = self.process, None, []
        with suppress(psutil.Error):
            family = psutil.Process(process.pid).children(recursive=True)
        if sys.platform != "win32":
            with suppress(OSError):  # this reaches orphans too
                os.killpg(process.pid, signal.SIGKILL)
        process.kill()
        for member in family:
            with suppress(psutil.Error):
                member.kill()
        process.join()
