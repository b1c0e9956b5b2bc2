// The stream itself, one operation a line, for reading.
#include "emit.h"

static const hs_language listing = {
    .index_type = "index",
    .opening = {"# $B-bit keys, $L lanes, $T threads in a group", "constant LANES = $L"},
    .templates = {
        [HS_CONSTANT] = "constant $n = $0",
        [HS_ROUTINE] = "\nroutine $n($0)",
        [HS_KERNEL] = "\nkernel $n",
        [HS_ROWS] = "rows $d",
        [HS_CALL] = "call $n($0)",
        [HS_LET] = "let $n = $0",
        [HS_SET] = "set $n = $0",
        [HS_IF] = "if $0",
        [HS_WHILE] = "while $0",
        [HS_FOR] = "for $n = $0, while $1, then $2",
        [HS_EACH_TASK] = "for each task",
        [HS_EACH_LANE] = "for each thread",
        [HS_END] = "",
        [HS_WORKLIST_SET] = "set worklist[$0] = $1",
        [HS_WORKLIST_NEXT] = "let $n = worklist[$0]++, atomically",
        [HS_LOCAL_BARRIER] = "barrier local",
        [HS_KEYS_BARRIER] = "barrier keys",
        [HS_LOAD] = "load    $r <- keys[$0] lane^$m, before $1",
        [HS_STORE] = "store   $r -> keys[$0] lane^$m, before $1",
        [HS_LOAD_LOCAL] = "load    $r <- local[$0] lane^$m",
        [HS_STORE_LOCAL] = "store   $r -> local[$0] lane^$m",
        [HS_GATHER] = "gather  $r <- keys[$0], before $1",
        [HS_SCATTER] = "scatter $r -> keys[$0], before $1",
        [HS_ORDER] = "order   $r, $f",
        [HS_SHUFFLE] = "shuffle $r <- $f lane^$m",
        [HS_KEEP] = "keep    $r <- lane&$m ? max($r, $f) : min($r, $f)",
        [HS_BLEND] = "blend   $r <- lane&$m ? $u : $f",
    }};

const char *hs_emit_listing(const hs_stream *stream, FILE *out) {
  hs_print(stream, &listing, out);
  return NULL;
}
