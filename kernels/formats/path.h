// A path in the pool is a sequence of pages. A page can be filled or stroked with no look at any
// other, which makes it the unit of parallel work.
//
//   byte 0                32                                                  256
//        +-----------------+---------------------------------------------------+
//        | verbs, a byte   | up to 28 points: float x, float y, relative to    |
//        | each, then STOP | the path's origin                                 |
//        +-----------------+---------------------------------------------------+
//
// A page holds runs. A run is a subpath, or the part of one that fits: an opening verb, segments,
// and an ending verb. Only a path's last page may be cut short, to a multiple of 16 bytes.
//
//   verb        points                  meaning
//   BEGIN       start                   opens a subpath: a stroke has a cap here, unless it LOOPs
//   RESUME      lead-in, start          opens a run that another one leads into
//   LINE        end
//   QUAD        control, end
//   CONIC       (weight, 0), control, end
//   CUBIC       control, control, end
//   END         the subpath's start     ends an open subpath: a stroke has a cap, a fill closes it
//   PAUSE                               ends a run that leads into a RESUME
//   LOOP                                ends a closed subpath that lies whole in this run
//   DOT         direction               ends a subpath of no length, which has caps and no fill
//
// A closed subpath ends at its start: the builder adds the closing line. If it needs several runs,
// all of them are RESUME ... PAUSE, and the last leads into the first. The lead-in is the direction
// in which the segment before arrives. Its length is how far back that segment is straight.
//
// Every run but BEGIN DOT has a segment, and no segment has all its points equal. The verbs after
// the last are all STOP, and there is at least one.
#pragma once

#include "kernels/formats/types.h"

enum {
  VERB_STOP,
  VERB_LINE,
  VERB_QUAD,
  VERB_CONIC,
  VERB_CUBIC,
  VERB_BEGIN,
  VERB_RESUME,
  VERB_END,
  VERB_PAUSE,
  VERB_LOOP,
  VERB_DOT,
};

enum { PAGE_VERBS = 32, PAGE_POINTS = 28, PAGE_BYTES = 256, PAGE_WORDS = PAGE_BYTES / 4 };

typedef struct page_point {
  float x, y;
} page_point;

typedef struct path_page {
  uint8_t verbs[PAGE_VERBS];
  page_point points[PAGE_POINTS];
} path_page;

FORMAT_ASSERT(a_page_has_no_padding, sizeof(path_page) == PAGE_BYTES);
