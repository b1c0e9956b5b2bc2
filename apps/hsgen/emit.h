// Printing a stream. A language is a table of templates, in which these stand for:
//
//   of the operation                              of the config
//   $n        its name                            $B   the bits of a key
//   $0 $1 $2  its texts                           $L   lanes
//   $r $f $u  its rows `row`, `from` and `upper`  $T   threads in a group
//   $m        its mask                            $S   keys in local memory, at least 1
//   $p        text[0], with types, as parameters  $E   each(0, x), each(1, x), ... for the lanes
//   $d        the rows that it declares           $K   the names of all kernels
//   $i        the type of an index                $N   entries of the worklist
#pragma once

#include "stream.h"

#include <stdio.h>

enum { HS_OPENING_PARTS = 4 };

typedef struct hs_language {
  const char *index_type;
  const char *opening[HS_OPENING_PARTS], *closing; // templates, or NULL
  // Where one is NULL, hs_c_templates has it. Nothing is printed for an empty one.
  const char *templates[HS_OPCODES];
} hs_language;

// What the C-like languages have in common. They provide row_type and the row_ functions.
extern const char *const hs_c_templates[HS_OPCODES];

void hs_print(const hs_stream *stream, const hs_language *language, FILE *out);

// An emitter prints the stream, or nothing and returns why its language cannot run the config.
typedef const char *hs_emitter(const hs_stream *stream, FILE *out);

hs_emitter hs_emit_opencl, hs_emit_cuda, hs_emit_glsl, hs_emit_listing;

// A C header with the initializer of the sort_geometry that kernels/sort/plan.h needs.
hs_emitter hs_emit_geometry;
