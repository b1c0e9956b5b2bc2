#!/bin/sh
# A launch that does not match its kernel's declaration does not compile, even without -Werror.
# usage: launch.sh COMPILER [OPTIONS...]

compiles() {
  launch=$1
  shift
  "$@" -std=c11 -fsyntax-only -x c - 2>/dev/null <<END
#include "kernels/formats/matrix.h"
#include "platforms/launch.h"
skr_status run(skr_device *device, copy_params *params, minmax_params *other, skr_buffer *buffer) {
  return SKR_LAUNCH(device, $launch);
}
END
}

status=0
if ! compiles 'copy_rows, params, 1, .to = buffer, .from = buffer' "$@"; then
  echo "a right launch does not compile"
  status=1
fi
while IFS=: read -r fault launch; do
  if compiles "$launch" "$@"; then
    echo "a launch with $fault compiles"
    status=1
  fi
done <<END
an unknown kernel:copy_columns, params, 1, .from = buffer, .to = buffer
another kernel's parameters:copy_rows, other, 1, .from = buffer, .to = buffer
an unknown buffer:copy_rows, params, 1, .from = buffer, .into = buffer
a buffer left out:copy_rows, params, 1, .from = buffer
a buffer given twice:copy_rows, params, 1, .from = buffer, .from = buffer
END
exit $status
