#!/usr/bin/env bash
# Builds and runs the fuzz targets, and reports the lines that their inputs reach.
set -euo pipefail

here=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
root=$(cd "$here/../.." && pwd)
work=${SKR_FUZZ_DIR:-$root/build-fuzz}
jobs=${SKR_JOBS:-$(nproc)}

usage() {
  cat >&2 <<EOF
usage: fuzz.sh build                    needs clang
       fuzz.sh run SECONDS [TARGET...]  runs the targets side by side, SKR_JOBS at a time
       fuzz.sh coverage [TARGET...]     needs clang and llvm-cov
A target that is named several times runs in as many processes. Inputs, logs and findings are kept
in $work, or in SKR_FUZZ_DIR.
EOF
  exit 2
}

# The sources that a target is meant to reach.
sources_of() {
  case $1 in
  tree) echo pipeline/xml ;;
  css) echo pipeline/css ;;
  color) echo pipeline/css/color{,_names,_space}.c ;;
  path) echo pipeline/svg/shape/path_data.c pipeline/base/scan.c ;;
  data_uri) echo pipeline/svg/resource/data_uri.c ;;
  config) echo platforms/config.c ;;
  query) echo apps/skserve/query.c apps/common/{settings,settings_parsers,values}.c ;;
  label) echo pipeline/html ;;
  font) echo pipeline/text/{sfnt,index,face,font,color,colr,colr_gradient}.c ;;
  image) echo pipeline/codec/{{bmp,gif,jpeg,png,webp}_read,colors,decode,exif}.c ;;
  timing) echo pipeline/svg/animation ;;
  keyframes) echo pipeline/css/animation ;;
  drawing) echo pipeline/{svg,scene,draw,stages,geometry} ;;
  esac
}

# build FOLDER CMAKE_OPTION...
build() {
  local folder=$work/$1 config=vector
  shift
  if grep -qsw avx2 /proc/cpuinfo; then
    config=avx2
  fi
  cmake -S "$root" -B "$folder" -DCMAKE_C_COMPILER=clang -DSKR_NATIVE_CONFIGS=$config \
    -DSKR_HARDEN=OFF "$@" >/dev/null
  cmake --build "$folder" -j "$jobs" --target fuzzer >&2
}

# Names and keywords, taken from the tables of the parsers so that they stay current.
write_dictionary() {
  grep -ohE '"[^"\\]*"' "$root"/pipeline/{xml/names.h,css/{.,animation}/*.[ch]} \
    "$root"/pipeline/svg/{.,animation,filter,paint,shape}/*.c \
    "$root"/{platforms/config.c,apps/common/settings*.c} | grep -oE '[a-zA-Z][a-zA-Z0-9:-]+' | sort -u |
    sed 's/.*/"&"/' >"$work/words.dict"
}

# run_one SECONDS NUMBER TARGET
run_one() {
  local target=$3 log=$work/logs/$3-$2.log status=0
  mkdir -p "$work/corpus/$target"
  local TIMEFORMAT='%0R s, %0U s on a core' times runs verdict=clean
  # The targets give up after 2 seconds, so one that takes 20 has not looked at the clock.
  times=$({ time UBSAN_OPTIONS=print_stacktrace=1 "$work/fuzzer" --target="$target" \
    -max_total_time="$1" -timeout=20 -max_len=4096 -rss_limit_mb=3000 -dict="$work/words.dict" \
    -print_final_stats=1 -artifact_prefix="$work/findings/$target-" "$work/corpus/$target" \
    "$here/seeds/$target" >"$log" 2>&1; } 2>&1) || status=1 verdict="FAILED: see $log"
  runs=$(awk '/^stat::number_of_executed/ { print $2; exit }' "$log")
  printf '%-10s %10s runs in %s: %s\n' "$target" "$runs" "$times" "$verdict"
  return $status
}

run() {
  local seconds=$1 number=0 target
  shift
  mkdir -p "$work/logs" "$work/findings"
  export here work
  export -f run_one
  for target in "$@"; do
    echo "$seconds" $((number += 1)) "$target"
  done | xargs -L 1 -P "$jobs" bash -c 'run_one "$@"' run_one
}

coverage() {
  build covered "-DCMAKE_C_FLAGS=-fprofile-instr-generate -fcoverage-mapping"
  local target sources fuzzer=$work/covered/tests/fuzzer profile=$work/covered/profile
  for target in "$@"; do
    mkdir -p "$work/corpus/$target"
    LLVM_PROFILE_FILE=$profile.raw "$fuzzer" --target="$target" -runs=0 "$work/corpus/$target" \
      "$here/seeds/$target" 2>"$profile.log"
    llvm-profdata merge "$profile.raw" -o "$work/covered/$target.profile"
    read -ra sources <<<"$(sources_of "$target")"
    llvm-cov report "$fuzzer" -instr-profile="$work/covered/$target.profile" "${sources[@]/#/$root/}" |
      awk -v target="$target" -v sources="${sources[*]}" \
        '$1 == "TOTAL" { printf "%-10s %7s of %5d lines in %s\n", target, $10, $8, sources }'
  done
}

task=${1:-}
shift || usage
seconds=
if [[ $task == run ]]; then
  seconds=${1:-}
  [[ $seconds =~ ^[1-9][0-9]*$ ]] || usage
  shift
fi
if ((!$#)); then
  set -- "$here"/seeds/*
  set -- "${@##*/}"
fi
for target in "$@"; do
  [[ -d $here/seeds/$target ]] || { echo "fuzz.sh: there is no target \"$target\"" >&2 && exit 2; }
done

case $task in
build)
  build sanitized -DSKR_SANITIZE=address,undefined -DCMAKE_C_FLAGS=-fsanitize=fuzzer-no-link
  cp --remove-destination "$work/sanitized/tests/fuzzer" "$work/fuzzer"
  write_dictionary
  ;;
run) run "$seconds" "$@" ;;
coverage) coverage "$@" ;;
*) usage ;;
esac
