#!/usr/bin/env bash
# Starts skserve on loopback and measures, with wrk, how it serves one document.
set -euo pipefail

if (($# < 1)) || [[ ! -f $1 ]]; then
  cat >&2 <<'END'
usage: capacity.sh FILE.svg [SKSERVE OPTIONS]

Prints a row for each number of clients, and where resvg is installed the rate of starting it for
each request. Variables: SKSERVE (build/bin/skserve), CLIENTS ("1 4"), SECONDS_EACH (5),
PAUSE_MS (0, a client's mean pause between requests), and
REQUEST (/v1/render; a path under /v1/tiles or /v1/cards is fetched instead, from the file's folder,
and a TITLE in it is replaced by 5 to 12 words that differ each time).
END
  exit 2
fi
export DOCUMENT=$1
shift
request=${REQUEST:-/v1/render}
seconds=${SECONDS_EACH:-5}
scratch=$(mktemp -d)

cat >"$scratch/load.lua" <<'END'
if wrk.path:find("^/v1/render") then
  wrk.method = "POST"
  wrk.body = io.open(os.getenv("DOCUMENT"), "rb"):read("*a")
end
if wrk.path:find("TITLE") then
  math.randomseed(tonumber(os.getenv("SEED")))
  local function word()
    local letters = {}
    for i = 1, math.random(2, 9) do letters[i] = string.char(math.random(97, 122)) end
    return table.concat(letters)
  end
  function request()
    local words = {}
    for i = 1, math.random(5, 12) do words[i] = word() end
    return wrk.format(nil, (wrk.path:gsub("TITLE", table.concat(words, "+"))))
  end
end
local pause = tonumber(os.getenv("PAUSE_MS") or 0)
if pause > 0 then
  function delay() return math.random(0, 2 * pause) end
end
function done(summary, latency)
  local errors, seconds = summary.errors, summary.duration / 1e6
  io.stderr:write(string.format("%10.0f %10.2f %8.2f %10.0f %8d\n",
    (summary.requests - errors.status) / seconds, latency:percentile(50) / 1e3,
    latency:percentile(99) / 1e3, errors.status / seconds,
    errors.connect + errors.read + errors.write + errors.timeout))
end
END

: >"$scratch/log"
folder=$(dirname "$DOCUMENT")
SKSERVE_HOST=127.0.0.1 SKSERVE_PORT=0 SKSERVE_TILES=$folder SKSERVE_CARDS=$folder \
  "${SKSERVE:-build/bin/skserve}" "$@" 2>>"$scratch/log" &
server=$!
trap 'kill "$server" 2>/dev/null && wait "$server"; rm -r "$scratch"' EXIT
until grep -m 1 '"event":"ready"' "$scratch/log"; do
  if ! kill -0 "$server" 2>/dev/null; then
    cat "$scratch/log" >&2
    exit 1
  fi
  sleep 0.05
done
url=$(sed -n 's/.*"url":"\([^"]*\)".*/\1/p' "$scratch/log")

loads=0
load() {
  loads=$((loads + 1))
  SEED=$loads wrk -t 1 -c "$1" -d "$2" --timeout 60 -s "$scratch/load.lua" "$url$request" >/dev/null
}

PAUSE_MS=0 load "$(nproc)" 1 2>/dev/null # warms every worker up
printf '%8s %10s %10s %8s %10s %8s\n' clients pictures/s 'median ms' 'p99 ms' refused/s lost
for clients in ${CLIENTS:-1 4}; do
  printf '%8d ' "$clients"
  load "$clients" "$seconds" 2>&1
done

if command -v resvg >/dev/null && [[ $request == /v1/render ]]; then
  cores=$(nproc) count=0 start=$(date +%s%N) ms=0
  while ((ms < seconds * 1000)); do
    seq $((2 * cores)) | xargs -P "$cores" -I{} resvg --quiet "$DOCUMENT" "$scratch/{}.png"
    count=$((count + 2 * cores)) ms=$((($(date +%s%N) - start) / 1000000))
  done
  awk "BEGIN { printf \"%8s %10.1f\\n\", \"resvg\", $count * 1000 / $ms }"
fi
