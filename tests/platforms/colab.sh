#!/usr/bin/env bash
# Install the wheel plainly over Colab's versions, see that they stay, and use the course there.
set -euo pipefail

here=$PWD/build/colab
rm -rf "$here"
"$PY" -m uv build --quiet --wheel --out-dir "$here"
micromamba create --quiet --yes --prefix "$here/python" -c conda-forge python=3.13 pip
colab=$here/python/bin/python
"$PY" -m uv pip install --quiet --python "$colab" -r tests/platforms/colab.txt pytest
"$colab" -m pip install --quiet "$here"/trainwell-*.whl

changed=$(grep == tests/platforms/colab.txt | grep -vixFf <("$colab" -m pip list --format freeze | tr _ -))
[ "${changed%==*}" = scikit-learn ] || { echo "The wheel replaced: $changed"; exit 1; }

"$colab" -m pytest -q -p no:cacheprovider -W ignore tests/lesson tests/practice/test_exercises.py
"$colab" tests/platforms/use_the_course.py "$here/work" --every-lesson
