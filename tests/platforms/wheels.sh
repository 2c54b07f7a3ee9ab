#!/usr/bin/env bash
# Each pinned package must have a wheel, or a student would need a compiler. Nothing is installed.
set -euo pipefail

export MACOSX_DEPLOYMENT_TARGET=13.0
for platform in x86_64-pc-windows-msvc x86_64-apple-darwin aarch64-apple-darwin x86_64-manylinux_2_28; do
  for python in 3.11 3.12 3.13; do
    "$PY" -m uv pip compile --quiet --python-platform "$platform" --python-version "$python" \
      --only-binary :all: --extra teach -c constraints.txt pyproject.toml >/dev/null
    echo "ok  $platform, Python $python"
  done
done
