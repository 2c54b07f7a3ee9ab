"""make test-newest starts each lesson's kernel with this."""

import warnings

for category in (DeprecationWarning, FutureWarning):
    warnings.filterwarnings("error", category=category)
