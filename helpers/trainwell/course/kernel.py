"""Make the kernel named python3 be the Python that has this package."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from ipykernel.kernelspec import write_kernel_spec
from traitlets.config import Config

ENCRYPTED = Config({"KernelManager": {"transport_encryption": "auto"}})


@contextmanager
def own_kernel() -> Iterator[None]:
    """JUPYTER_PATH is searched first, so this outranks a python3 that the user installed."""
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
