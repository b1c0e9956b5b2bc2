#!/usr/bin/env bash
# Lints, type-checks, builds and tests the Python package. Arguments go to pytest.
#
# To be quick, the wheel links the ordinary build, and so the system's libraries. It is installed
# outside the checkout, and the tests run on that copy. They use Debian's Python, since conda's would
# load its own versions of those libraries. That also shows that the wheel serves a later Python.
set -euo pipefail
# shellcheck source=bindings/python/build.sh
source "$(dirname "${BASH_SOURCE[0]}")/build.sh"
cd "$root"
build=${SKR_BUILD_DIR:-$root/build}
here=bindings/python

./dev need python3-pytest python3-numpy python3-pil
# These two install the compiler, the libraries and the linters, and compile what is not yet.
./dev lint "$here"/*.sh
./dev run --version >/dev/null
cmake --build "$build" --target installed
use_tools python-check mypy pytest ruff # mypy reads the types of pytest

build_wheel "$build" -C cmake.define.CMAKE_C_FLAGS=-Werror
site=$(mktemp -d)
trap 'rm -rf "$site"' EXIT
python -m pip install -q --root-user-action ignore --no-index --target "$site" \
  "$build"/python/wheel/*.whl

status=0
ruff check --quiet "$here" || status=1
ruff format --quiet --diff "$here" || status=1
mypy --strict --no-error-summary --cache-dir .cache/mypy-python "$here/src/skrender" \
  "$here/benchmark.py" || status=1
clang-format --dry-run --Werror "$here"/native/* || status=1
printf '%s\0' "$here"/native/*.c |
  xargs -0 -n 1 -P "$(nproc)" clang-tidy -p "$build/python/module" --quiet 2>&1 |
  sed -E '/^[0-9]+ warnings? generated/d' || status=1
PYTHONPATH=$site PATH=$site/bin:$PATH /usr/bin/python3 -m pytest -q -p no:cacheprovider \
  "$here/tests" "$@" || status=1
exit "$status"
