# shellcheck shell=bash
# What package.sh and check.sh share.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)

# Puts an environment with these packages from conda-forge first on PATH. Its Python is the oldest
# that the wheel serves.
use_tools() {
  local folder=$root/.cache/tools/$1
  shift
  local packages=(python=3.9 pip scikit-build-core "$@")
  if [[ $(cat "$folder/packages" 2>/dev/null) != "${packages[*]}" ]]; then
    if ! command -v micromamba >/dev/null; then
      echo "This takes its tools from conda-forge, and needs micromamba." \
        "Without it, \`pip wheel $root\` makes a wheel for this system." >&2
      exit 1
    fi
    micromamba create -y -q --no-pyc -p "$folder" -c conda-forge "${packages[@]}" >&2
    echo "${packages[*]}" >"$folder/packages"
  fi
  PATH=$folder/bin:$PATH
}

# build_wheel BUILD [PIP_ARGS...] makes a wheel in BUILD/python/wheel, from the library and the
# command that the CMake folder BUILD has compiled.
build_wheel() {
  local build=$1 work=$1/python
  shift
  rm -rf "$work/prefix" "$work/wheel"
  cmake --install "$build" --prefix "$work/prefix" >/dev/null
  python -m pip wheel -q --no-build-isolation --no-deps --no-index -w "$work/wheel" "$root" \
    -C build-dir="$work/module" -C cmake.define.SKR_PREFIX="$work/prefix" "$@"
}
