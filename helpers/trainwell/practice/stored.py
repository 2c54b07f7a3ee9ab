"""Carry a teacher's checks inside a handout: the inputs and their results, and none of the code."""

import base64
import pickle
import zlib

from trainwell.practice.attempts import Attempt
from trainwell.practice.exercise import Exercise
from trainwell.practice.keys import ExerciseError

FORMAT = 1
MOST_MB = 5


def pack(setup: str, exercises: list[Exercise]) -> str:
    """Handouts outlive releases, so this holds none of our own classes."""
    records = [
        vars(exercise)
        | {"mistakes": {m: list(map(tuple, found)) for m, found in exercise.mistakes().items()}}
        for exercise in exercises
    ]
    packed = zlib.compress(pickle.dumps((FORMAT, setup, records), protocol=4))
    if len(packed) > MOST_MB * 10**6:
        raise ExerciseError(
            f"Its keys' inputs are over the limit of {MOST_MB} MB. Use smaller ones."
        )
    return base64.b64encode(packed).decode()


def unpack(text: str) -> tuple[str, list[Exercise]]:
    """Only for a notebook's own text, which is trusted as far as its code is."""
    version, setup, records = pickle.loads(zlib.decompress(base64.b64decode(text)))
    if version > FORMAT:
        raise ExerciseError("These checks were made by a newer trainwell, so upgrade it.")
    exercises = []
    for record in records:
        mistakes = {m: [Attempt(*a) for a in found] for m, found in record["mistakes"].items()}
        exercises.append(Exercise(**record | {"mistakes": mistakes.copy}))
    return setup, exercises
