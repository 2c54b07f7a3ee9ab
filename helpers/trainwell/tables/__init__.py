"""Lesson 12's machinery: read a table as people save it, take it honestly, and report on it."""

from trainwell.tables.diagnosis import Outcome, diagnose, make_report
from trainwell.tables.drawing import draw_errors, draw_target, draw_weights
from trainwell.tables.names import TableError
from trainwell.tables.reading import PENGUINS, read_new_rows, read_table
from trainwell.tables.results import check_out_dir, prediction_sheet, save_results, weights_of
from trainwell.tables.scoring import interval, learning_curve, redraw_together
from trainwell.tables.study import study_table

__all__ = [
    "PENGUINS",
    "Outcome",
    "TableError",
    "check_out_dir",
    "diagnose",
    "draw_errors",
    "draw_target",
    "draw_weights",
    "interval",
    "learning_curve",
    "make_report",
    "prediction_sheet",
    "read_new_rows",
    "read_table",
    "redraw_together",
    "save_results",
    "study_table",
    "weights_of",
]
