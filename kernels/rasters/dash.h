// Strokes the dashes of a page that has only lines.
//
// The host's table (formats/dashes.h) says where in the pattern each run begins, so a page needs no
// look at the ones before it.
#pragma once

#include "kernels/formats/dashes.h"
#include "kernels/rasters/stroke.h"

// A place in the pattern. Its even elements are dashes, and its odd ones gaps.
typedef struct dasher {
  GLOBAL const float *lengths;
  uint32_t elements, element;
  float left; // of the element
  bool spent; // the element has ended, but the next has not begun
  bool open;  // a dash has been begun
} dasher;

INLINE void end_dash(line_sink *sink, stroker *s, dasher *d, uint32_t cap) {
  if (!d->open)
    return;
  trace_both(sink, s, left_of(s->heading, s->radius));
  trace_cap(sink, s, cap);
  d->open = false;
}

INLINE void dash_line(line_sink *sink, stroker *s, dasher *d, point end) {
  const point start = s->at;
  const course line = course_of(minus(end, start));
  // What rounding leaves of the line must not start a dash, or of a dash cross a corner.
  const float noise = line.length * 2e-6f;
  float done = 0;
  do {
    if (d->spent) {
      end_dash(sink, s, d, s->cap);
      d->element = d->element + 1 < d->elements ? d->element + 1 : 0;
      d->left = d->lengths[d->element];
    }
    const course part = {line.heading, f_min(d->left, line.length - done)};
    if (d->open) {
      trace_join(sink, s, part);
    } else if (d->element % 2 == 0) {
      begin_run(sink, s, line.heading, s->cap);
      s->room = part.length;
      d->open = true;
    }
    done += part.length;
    d->left -= part.length;
    d->spent = d->left <= noise;
    s->at = plus(start, times(line.heading, done));
  } while (done < line.length - noise);
  s->at = end;
}

// `dashes` is the path's table, and `index` the page's number in the path.
INLINE void dash_page(line_sink *sink, stroker *s, GLOBAL const path_page *page,
                      GLOBAL const uint32_t *dashes, uint32_t index, uint32_t page_count) {
  GLOBAL const uint32_t *first_runs = dashes + 1 + dashes[0];
  GLOBAL const dashed_run *run =
      (GLOBAL const dashed_run *)(first_runs + page_count) + first_runs[index];
  GLOBAL const point *next = page->points;
  for (GLOBAL const uint8_t *verb = page->verbs; *verb != VERB_STOP; verb++, run++) {
    const bool resumes = *verb++ == VERB_RESUME, dot = *verb == VERB_DOT;
    next += resumes;
    s->at = *next++;
    course first = course_of(resumes ? next[-2] : dot ? next[0] : minus(next[0], s->at));
    first.length = resumes ? 0 : f_min(first.length, run->left) / 2;
    dasher d = {.lengths = (GLOBAL const float *)(dashes + 1),
                .elements = dashes[0],
                .element = run->element,
                .left = run->left};
    if (run->flags & DASH_ARRIVES || (dot && d.element % 2 == 0)) {
      begin_run(sink, s, first.heading, dot ? s->cap : CAP_BUTT);
      s->room = 0;
      d.open = true;
    }
    d.spent = resumes && d.left <= 0 && d.lengths[d.element] > 0;
    for (; *verb == VERB_LINE; verb++)
      dash_line(sink, s, &d, *next++);
    if (*verb == VERB_LOOP && d.open && run->flags & DASH_LEAVES)
      trace_join(sink, s, first);
    end_dash(sink, s, &d, run->flags & DASH_LEAVES ? CAP_BUTT : s->cap);
    next += *verb == VERB_END || dot;
  }
}
