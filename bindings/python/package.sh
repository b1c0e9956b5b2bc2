#!/usr/bin/env bash
# package.sh BUILD OUT, for `./dev package python`: makes a manylinux wheel in the folder OUT, from
# BUILD, which is the self-contained build for glibc 2.28 and this machine's processor.
set -euo pipefail
# shellcheck source=bindings/python/build.sh
source "$(dirname "${BASH_SOURCE[0]}")/build.sh"

use_tools python-package auditwheel patchelf
build_wheel "$1" -C cmake.define.CMAKE_C_COMPILER="$1/zig/cc"
# This fails if the wheel needs a newer glibc than its new name says.
auditwheel repair --plat "manylinux_2_28_$(uname -m)" --only-plat -w "$2" "$1"/python/wheel/*.whl
