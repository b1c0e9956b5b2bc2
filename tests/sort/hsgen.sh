#!/usr/bin/env bash
# The generator's command line: hsgen.sh HSGEN
set -euo pipefail

hsgen=$1
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT

# refused STATUS CAUSE ARGUMENTS...
refused() {
  local status=0
  echo earlier >"$folder/out"
  "$hsgen" --output "$folder/out" "${@:3}" 2>"$folder/error" || status=$?
  if [[ $status != "$1" || $(<"$folder/error") != *"$2"* || $(<"$folder/out") != earlier ]]; then
    echo "hsgen ${*:3}: status $status, and: $(<"$folder/error")"
    exit 1
  fi
}

refused 2 "none of the platforms" --platform abacus
refused 2 "--target cannot be 'cobol'" --target cobol
refused 2 "--lanes takes a whole number" --lanes 8x
refused 2 "--help lists the options" --colour
refused 2 "'stray' is no option" stray
refused 2 "power of two" --lanes 6
refused 2 "bytes of local memory" --platform nvidia --local-bytes 100
refused 2 "those of a warp" --target cuda --platform avx2
refused 2 "lanes are threads" --target glsl --platform avx2
refused 1 "cannot write" --output "$folder/missing/out"

"$hsgen" --target listing --key-bits 64 --exchange shuffle --lanes 2 --keys-per-lane 1 --threads 6 \
  --flip-scale 2 --half-scale 1 --share-bytes 64 --header "$folder/header" >"$folder/out"
grep -qF 'HOTSORT64_GEOMETRY {64, 2, 1, 6, 2, 1, 64}' "$folder/header"
diff <(sed -n '/^routine sort_slab_1/,/^$/p' "$folder/out") - <<'END'
routine sort_slab_1(first, end)
  rows r0, r1, r2
  load    r0 <- keys[first + 0 * LANES] lane^0, before end
  shuffle r1 <- r0 lane^1
  keep    r0 <- lane&1 ? max(r0, r1) : min(r0, r1)
  store   r0 -> keys[first + 0 * LANES] lane^0, before end

END
