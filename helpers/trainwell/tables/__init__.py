"""Lesson 12's chores: read a table as people save it, screen it for leaks, and save the results."""

from trainwell.tables.names import TableError
from trainwell.tables.problem import Problem, frame_problem
from trainwell.tables.reading import PENGUINS, read_new_rows, read_table
from trainwell.tables.results import check_out_dir, feature_names, save_results
from trainwell.tables.splitting import hold_out, make_folds

__all__ = [
    "PENGUINS",
    "Problem",
    "TableError",
    "check_out_dir",
    "feature_names",
    "frame_problem",
    "hold_out",
    "make_folds",
    "read_new_rows",
    "read_table",
    "save_results",
]
