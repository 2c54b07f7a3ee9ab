"""Imported once by the process that each student's is forked from, to spare them the wait."""

from trainwell.course.grading import student_process  # noqa: F401
from trainwell.models import sweeps  # noqa: F401
from trainwell.models.single_layer import SingleLayerClassifier, SingleLayerRegressor

for Model in (SingleLayerClassifier, SingleLayerRegressor):
    Model(0.1, 1).fit([[0.0], [1.0]], [0, 1])  # which loads the compiled loop
