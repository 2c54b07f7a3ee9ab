"""What the lessons import: data, models, experiments, plots and lesson support.

The names are listed in __init__.pyi. Each loads on first use, so that the command and the
exercises do not wait for libraries that they never call.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
