#!/bin/sh
# usage: wine.sh PREFIX start | stop | PROGRAM [ARGS...]
#
# Runs Windows programs under Wine, in a prefix of the build's own. `start` makes the prefix, with the
# fonts that the tests expect of a system, and keeps Wine's server up until `stop`.
set -eu
export WINEPREFIX="$1" WINEDEBUG=-all WINEDLLOVERRIDES=mscoree,mshtml,winemenubuilder.exe= LC_ALL=C.UTF-8
shift
case $1 in
start)
  mkdir -p "$WINEPREFIX"
  wineserver --kill || true
  wineserver --wait
  # They would hold the caller's pipes open.
  wineserver --persistent=600 </dev/null >/dev/null 2>&1
  wine wineboot </dev/null >/dev/null 2>&1
  cd "$(dirname "$0")/../../goldens"
  python3 -B -c 'import topics; print(*topics.TOPICS["system-fonts"].font_files())' |
    xargs ln -sf -t "$WINEPREFIX/drive_c/windows/Fonts"
  ;;
stop) wineserver --kill ;;
*) exec wine "$@" ;;
esac
