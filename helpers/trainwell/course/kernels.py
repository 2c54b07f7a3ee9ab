"""Every kernel that the course starts is set up here, and can be stopped from here."""

import asyncio
import logging
import os
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, ClassVar, TypeVar

from ipykernel.kernelspec import write_kernel_spec
from joblib import cpu_count
from jupyter_client.manager import AsyncKernelManager
from traitlets.config import Config

Result = TypeVar("Result")
GLANCE = 0.1  # seconds. On Windows, Ctrl-C cannot break into a wait that has no limit.


class Kernel(AsyncKernelManager):
    """A kernel that the main thread can find. nbclient does not hear Ctrl-C in other threads."""

    running: ClassVar[set["Kernel"]] = set()
    stopping = threading.Event()

    async def start_kernel(self, **options: Any) -> None:  # type: ignore[override]
        if self.stopping.is_set():
            raise InterruptedError("The command is stopping.")
        self.running.add(self)
        await super().start_kernel(**options)

    async def cleanup_resources(self, restart: bool = False) -> None:  # type: ignore[override]
        self.running.discard(self)
        await super().cleanup_resources(restart)


def client_settings() -> dict[str, Any]:
    """What to pass to nbclient, or to papermill, which is built on it."""
    return {
        "kernel_name": "python3",
        "kernel_manager_class": Kernel,
        "config": Config({"KernelManager": {"transport_encryption": "auto"}}),
    }


@contextmanager
def own_kernel() -> Iterator[None]:
    """Make the kernel named python3 be the Python that has this package.

    JUPYTER_PATH is searched first, so this outranks a python3 that the user installed.
    """
    before = os.environ.get("JUPYTER_PATH", "")
    with TemporaryDirectory(prefix="trainwell-") as folder:
        write_kernel_spec(Path(folder, "kernels", "python3"))
        os.environ["JUPYTER_PATH"] = os.pathsep.join(filter(None, [folder, before]))
        try:
            yield
        finally:
            os.environ["JUPYTER_PATH"] = before
            if not before:
                del os.environ["JUPYTER_PATH"]


@contextmanager
def side_by_side(jobs: Iterable[Callable[[], Result]]) -> Iterator[Iterator[Result]]:
    """Run jobs that use kernels, one for each core at a time, and give their results in order.

    However the `with` block ends, no kernel is left.
    """
    Kernel.stopping.clear()
    futures: list[Future[Result]] = []
    with own_kernel(), ThreadPoolExecutor(cpu_count()) as threads:
        try:
            futures.extend(map(threads.submit, jobs))
            yield map(result_of, futures)
        finally:
            Kernel.stopping.set()
            logging.disable()  # nbclient would report each kernel's death as a crash
            while not all(future.done() for future in futures):
                with suppress(KeyboardInterrupt):  # a second Ctrl-C must not undo the first
                    stop(futures)
            logging.disable(logging.NOTSET)


def stop(futures: list[Future[Any]]) -> None:
    begun = [future for future in futures if not future.cancel()]
    for kernel in Kernel.running.copy():
        if kernel.provisioner:
            asyncio.run(kernel.provisioner.kill())  # with the processes that it began
    wait(begun, GLANCE)


def result_of(future: Future[Result]) -> Result:
    while not future.done():
        wait([future], GLANCE)
    return future.result()
