"""Lesson 00's check that this kernel can run the course."""

from importlib import metadata

from packaging.requirements import Requirement

from trainwell.models.single_layer import SingleLayerRegressor


def check_environment() -> None:
    """Say that all is well, or name each missing or outdated package and how to mend it."""
    problems = []
    for needed in map(Requirement, metadata.requires("trainwell") or []):
        if needed.marker and not needed.marker.evaluate({"extra": ""}):
            continue
        try:
            found = metadata.version(needed.name)
        except metadata.PackageNotFoundError:
            found = None
        if found is None or not needed.specifier.contains(found, prereleases=True):
            state = "is missing" if found is None else f"{found} does not suit the course"
            problems.append(f'{needed.name} {state}. In a new cell, run: %pip install "{needed}"')
    if problems:
        print(*problems, "Then choose Kernel > Restart Kernel.", sep="\n")
        return
    SingleLayerRegressor(epochs=1).fit([[0.0], [1.0]], [0.0, 1.0])
    print("Every package is in place, and the training loop runs. You are ready.")
