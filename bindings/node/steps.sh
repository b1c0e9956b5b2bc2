# shellcheck shell=bash
# The steps that build.sh, package.sh and check.sh share. They fill dist/, which is the package.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
here=$root/bindings/node
dist=$here/dist
cd "$root" || exit

say() { printf 'skrender: %s\n' "$*" >&2; }
have() { command -v "$1" >/dev/null; }

# use_tool NAME [VERSION] takes it from PATH, or else from conda-forge, into the folder that ./dev
# uses too. It fails if there is no way.
use_tool() {
  PATH=$PATH:$root/.cache/tools/$1/bin
  if ! have "$1" && have micromamba; then
    micromamba create -y -q -p "$root/.cache/tools/$1" -c conda-forge "$1${2:+=$2}" >&2
  fi
  have "$1"
}

# Installs TypeScript and Node-API's headers.
install_build_tools() {
  npm install --ignore-scripts --no-audit --no-fund --include=dev --loglevel=error >&2
}

# Starts dist/ with the JavaScript: CommonJS for Node, which can also import it, and modules for
# browsers. Compiling checks the types.
add_scripts() {
  rm -rf "$dist"
  node_modules/.bin/tsc -p "$here/tsconfig.json"
  node_modules/.bin/tsc -p "$here/tsconfig.web.json"
  echo '{ "type": "module" }' >"$dist/esm/package.json"
  chmod +x "$dist/cjs/node/cli.js"
}

# compile PRESET TARGETS... builds in build-PRESET, and adds the licences of what is linked in.
compile() {
  local preset=$1 cmake_args
  shift
  say "building in build-$preset; the first time takes minutes"
  read -ra cmake_args <<<"--preset $preset ${SKR_CMAKE_ARGS:-}"
  cmake "${cmake_args[@]}" >/dev/null
  cmake --build "build-$preset" -j "$(getconf _NPROCESSORS_ONLN)" --target "$@" >&2
  local licenses=$dist/third-party
  mkdir -p "$licenses/lgpl-sources"
  cp -R "build-$preset"/bundled/licenses/. "$licenses"
  cp "build-$preset"/bundled/lgpl-sources/fribidi* "$licenses/lgpl-sources"
  cp packaging/third_party.md "$licenses/README.md"
}

add_wasm() {
  compile wasm32-wasi skrender_node
  install -m 644 build-wasm32-wasi/bin/skrender.wasm "$dist"
}

# add_native BUILD [MACHINE] copies the addon and the command. MACHINE is as Node names it.
add_native() {
  local folder=$dist/${2:-$(node -p 'process.platform + "-" + process.arch')}
  mkdir -p "$folder"
  cp "$1/lib/skrender.node" "$1/bin/skrender" "$folder"
}

# pack FOLDER makes the archive there. It is made from a copy, so that it gets its own README, and
# so that installing it builds nothing.
pack() {
  local stage=$root/.cache/npm-stage
  rm -rf "$stage"
  mkdir -p "$stage/bindings/node" "$1"
  cp -R "$dist" "$stage/bindings/node"
  cp package.json LICENSE "$here/README.md" "$stage"
  (cd "$stage" && npm pkg delete scripts devDependencies && npm pack --loglevel=error)
  mv "$stage"/skrender-*.tgz "$1"
  rm -rf "$stage"
}
