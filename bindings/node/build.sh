#!/usr/bin/env bash
# Builds dist/ for this machine. npm runs this when it installs the repository by its git URL.
#
# It needs CMake, pkg-config and a C and C++ compiler, and changes nothing in the system. Ninja,
# NASM and zig come from PATH, or else from conda-forge.
set -euo pipefail
# shellcheck source=bindings/node/steps.sh
source "$(dirname "${BASH_SOURCE[0]}")/steps.sh"

missing=
for tool in cmake pkg-config cc c++; do
  have $tool || missing+=" $tool"
done
use_tool ninja || missing+=" ninja"
[[ $(uname -m) != x86_64 ]] || use_tool nasm || missing+=" nasm"
if [[ $missing ]]; then
  say "building from source needs these programs:$missing"
  exit 1
fi

add_scripts
compile self-contained skrender_node skrender
add_native build-self-contained
if use_tool zig 0.15; then
  add_wasm
else
  say "skrender/wasm is left out, since there is neither zig nor micromamba"
fi
