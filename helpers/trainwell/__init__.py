"""What the lessons import: data, models, experiments, plots and lesson support."""

from trainwell import plots
from trainwell.data import load_cancer, load_gapminder, noisy_wave, open_test_set, resplits
from trainwell.descent import DivergenceError
from trainwell.environment import check_environment
from trainwell.figures import figure
from trainwell.least_squares import LeastSquares
from trainwell.parameters import check_parameters
from trainwell.report import claim, compare, say, summarize, table
from trainwell.single_layer import SingleLayerClassifier, SingleLayerRegressor
from trainwell.sliders import slider
from trainwell.sweeps import sweep

__all__ = [
    "DivergenceError",
    "LeastSquares",
    "SingleLayerClassifier",
    "SingleLayerRegressor",
    "check_environment",
    "check_parameters",
    "claim",
    "compare",
    "figure",
    "load_cancer",
    "load_gapminder",
    "noisy_wave",
    "open_test_set",
    "plots",
    "resplits",
    "say",
    "slider",
    "summarize",
    "sweep",
    "table",
]
