#!/usr/bin/env bash
# package.sh OUT [TARGET...], for `./dev package node`: makes the npm archive in the folder OUT, with
# WebAssembly, and with the addon and the command for each TARGET. The default is this machine's.
set -euo pipefail
out=$(mkdir -p "$1" && cd "$1" && pwd)
shift
# shellcheck source=bindings/node/steps.sh
source "$(dirname "${BASH_SOURCE[0]}")/steps.sh"

machine_of() {
  case $1 in
  x86_64-linux-gnu) echo linux-x64 ;;
  aarch64-linux-gnu) echo linux-arm64 ;;
  aarch64-macos) echo darwin-arm64 ;;
  *) say "an addon is for x86_64-linux-gnu, aarch64-linux-gnu or aarch64-macos, not $1" && exit 2 ;;
  esac
}

if ((!$#)); then
  case $(uname -s) in
  Darwin) set -- aarch64-macos ;;
  *) set -- "$(uname -m)-linux-gnu" ;;
  esac
fi
have npm || { say "this needs Node 20 or later, and npm" && exit 1; }

install_build_tools
add_scripts
for target in "$@"; do
  machine=$(machine_of "$target")
  compile "$target" skrender_node skrender
  add_native "build-$target" "$machine"
done
add_wasm
pack "$out"
