"""How answers are compared, and the short form of a check."""

from fractions import Fraction
from itertools import count

import numpy as np
import pandas as pd
import pytest

from trainwell import check
from trainwell.practice.exercise import RIGHT, UNTRIED, WRONG
from trainwell.practice.values import plain, same
from trainwell.practice.verdicts import require


@pytest.mark.parametrize(
    ("found", "wanted", "agree"),
    [
        (np.float32(0.3333), 1 / 3, True),
        (Fraction(1, 3), 1 / 3, True),
        (np.complex128(2), 2, True),
        (np.array([2.0]), 2, True),
        ([np.array([1, 2]), " A"], ([1, 2], "a"), True),
        (pd.DataFrame({"a": [1, 3], "b": [2, 4]}), [[1, 2], [3, 4]], True),
        ({"train": 1, "test": 2}, (1, 2), True),
        ({"b": 2, "a": 1}, {"a": 1, "b": 2}, True),
        ({2, 1}, {1, 2}, True),
        ({"test": 2, "train": 1}, (1, 2), False),
        ({0: 9, 1: 9}, [0, 1], False),
        ({1, 2}, [1, 1], False),
        ({"a": 1}, {"a": 1, "b": 2}, False),
        ([[1], [2]], [1, 2], False),
        (1, [1, 1], False),
        ((1, 2, 3), (1, 2), False),
        ("1", 1, False),
        ("", [], False),
        (None, np.nan, False),
        (np.inf, 1, False),
    ],
)
def test_values_are_compared(found, wanted, agree):
    assert same(plain(found), plain(wanted)) is agree


def test_a_check_of_one_example(shown):
    def untried():
        raise NotImplementedError

    for attempt in (lambda: 1.0001, lambda: -1, untried, lambda: 1 / 0, lambda: None, lambda: 2.0):
        check(attempt, expect=1, mistakes={"Mind the sign.": -1})
    for attempt in (count, object):
        check(attempt, 1)
    assert [bundle["text/plain"].removeprefix(f"{WRONG} ") for bundle in shown] == [
        RIGHT,
        "Mind the sign.",
        UNTRIED,
        "Your code raised ZeroDivisionError: division by zero",
        "Your function gave back nothing. Does it end with return?",
        "It gave 2, and should give 1.",
        "Your code raised ValueError: the result holds over 100,000 values",
        "Your code raised TypeError: the result's object is neither numbers nor text",
    ]


def test_require_raises_and_gives_nothing_away():
    require(lambda: 7, 7)
    with pytest.raises(AssertionError, match=r"^wrong on the grading inputs$"):
        require(lambda: 1, 7)
