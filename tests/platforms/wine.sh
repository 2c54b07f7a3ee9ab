#!/usr/bin/env bash
# Use the wheel on Windows's Python, under Wine. It takes 2 GB in build/wine.
set -euo pipefail

here=$PWD/build/wine
rm -rf "$here"
"$PY" -m uv build --quiet --wheel --out-dir "$here"
CONDA_OVERRIDE_WIN=10 micromamba create --quiet --yes --prefix "$here/win" --platform win-64 \
  -c conda-forge python=3.11
"$PY" -m uv pip install --quiet --python-platform x86_64-pc-windows-msvc --python-version 3.11 \
  --only-binary :all: --target "$here/win/Lib/site-packages" -c constraints.txt "$here"/trainwell-*.whl

# Packages written in Rust call a function that Wine 8 lacks. This hands it on to an equivalent.
printf 'LIBRARY bcryptprimitives.dll\nEXPORTS\nProcessPrng=advapi32.SystemFunction036\n' >"$here/b.def"
ld -m i386pep --shared -e 0 "$here/b.def" -o "$here/win/bcryptprimitives.dll"

export WINEPREFIX=$here/prefix WINEDEBUG=-all LC_ALL=C.UTF-8
export WINEDLLOVERRIDES="ucrtbase=n,b;mscoree,mshtml=;winedbg.exe=d"
windows=Z:${here//\//\\}
export WINEPATH="$windows\\win;$windows\\win\\Library\\bin"
trap 'wineserver -k || true' EXIT
wineboot -i
wine winecfg -v win10
# Wine's Python cannot use a terminal or a file as its streams, only pipes.
true | timeout 1500 wine "$here/win/python.exe" tests/platforms/use_the_course.py "$windows\\work" 2>&1 | cat
