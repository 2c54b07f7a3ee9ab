"""make bench: print the tables of docs/performance.md. Arguments pick sections by name."""

import sys
import warnings

import bench_grading
import bench_lessons
import bench_models
from sklearn.exceptions import ConvergenceWarning

if __name__ == "__main__":
    warnings.simplefilter("ignore", ConvergenceWarning)  # the peers run a fixed number of epochs
    for section in bench_models.SECTIONS + bench_lessons.SECTIONS + bench_grading.SECTIONS:
        if section.__name__ in (sys.argv[1:] or [section.__name__]):
            section()
