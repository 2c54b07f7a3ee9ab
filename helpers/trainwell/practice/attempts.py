"""Call a function on an exercise's inputs. A notebook's check and the grader both do it here."""

import logging
import os
import sys
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout, suppress
from copy import deepcopy
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple

import numpy as np
from IPython.utils.capture import capture_output

from trainwell.practice.values import plain

Arguments = tuple[Any, ...]
Namespace = dict[str, Any]


class Attempt(NamedTuple):
    """What one call gave: a plain value, or an error."""

    value: Any = None
    error: str = ""


def is_code(value: object) -> bool:
    return callable(value) or isinstance(value, ModuleType)


@contextmanager
def quietly() -> Iterator[None]:
    """What a function prints, logs or draws is no part of its answer, and would come many times."""
    with (
        Path(os.devnull).open("w", encoding="utf-8", errors="replace") as nowhere,
        redirect_stdout(nowhere),
        redirect_stderr(nowhere),
        capture_output(stdout=False, stderr=False),
        warnings.catch_warnings(action="ignore"),
        np.errstate(all="ignore"),
    ):
        level = logging.root.manager.disable
        logging.disable()
        try:
            yield
        finally:
            logging.disable(level)
            if pyplot := sys.modules.get("matplotlib.pyplot"):
                pyplot.close("all")


@contextmanager
def set_up_afresh(namespace: Namespace, given: Namespace) -> Iterator[None]:
    """For a while, undo what scratch work did to the set-up's names. A learner's code stays."""
    names = [name for name in given if not is_code(namespace.get(name))]
    theirs = {name: namespace[name] for name in names if name in namespace}
    for name in names:
        namespace[name] = given[name]
        with suppress(TypeError):  # a module or an open file cannot be copied
            namespace[name] = deepcopy(given[name])
    try:
        yield
    finally:
        for name in names:
            namespace.pop(name, None)
        namespace.update(theirs)


def call(function: Callable[..., Any], arguments: Arguments, in_place: bool = False) -> Attempt:
    copies = deepcopy(arguments)
    try:
        result = function(*copies)
        if result is None and in_place:
            result = copies[0]
        return Attempt(plain(result))
    except (Exception, SystemExit) as error:
        return Attempt(error=f"{type(error).__name__}: {error}"[:300].removesuffix(": "))


def is_list_of_numbers(value: object) -> bool:
    return isinstance(value, list) and all(isinstance(item, int | float) for item in value)


def try_inputs(
    function: Callable[..., Any],
    inputs: list[Arguments],
    in_place: bool,
    namespace: Namespace,
    given: Namespace,
) -> Iterator[Attempt]:
    """`namespace` holds the function's global names, and `given` those that the set-up made."""
    for arguments in inputs:
        with quietly(), set_up_afresh(namespace, given):
            attempt = call(function, arguments, in_place)
            if attempt.error and any(map(is_list_of_numbers, arguments)):
                # To expect an array where we pass a list of numbers is no mistake.
                arrays = tuple(np.array(a) if is_list_of_numbers(a) else a for a in arguments)
                attempt = call(function, arrays, in_place)
        yield attempt
