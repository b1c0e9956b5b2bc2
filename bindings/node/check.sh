#!/usr/bin/env bash
# Lints, type-checks, builds and tests the npm package. Arguments go to `node --test`.
#
# To be quick, the addon links the ordinary build, and so the system's libraries. The archive is
# installed outside the checkout, and the tests run on that copy.
set -euo pipefail
# shellcheck source=bindings/node/steps.sh
source "$(dirname "${BASH_SOURCE[0]}")/steps.sh"
build=${SKR_BUILD_DIR:-$root/build}

install_build_tools
add_scripts
./dev run --version >/dev/null # installs the compiler and the libraries, and builds the command
cmake --build "$build" --target skrender_node >/dev/null
add_native "$build"
./dev need dpkg-dev g++ chromium
use_tool zig 0.15 || { say "this needs zig, or micromamba" && exit 1; }
add_wasm

site=$(mktemp -d)
trap 'rm -rf "$site"' EXIT
pack "$site" >/dev/null
cp -R "$here"/tests/. "$site"
(cd "$site" && npm install --ignore-scripts --no-audit --no-fund --loglevel=error ./skrender-*.tgz)

status=0
"$site/node_modules/.bin/oxlint" --deny-warnings --format unix "$here"/{src,tests,bench} || status=1
./dev lint "$here"/*.sh "$here"/native/* || status=1
node_modules/.bin/tsc -p "$site/types" --typeRoots "$root/node_modules/@types" || status=1
(cd "$site" && SKR_SOURCE=$root node --test "$@" ./*.test.mjs) || status=1
exit "$status"
