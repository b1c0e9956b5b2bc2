// Measures a path's runs, to find where in the dash pattern each of them begins.
#include "geometry/dash_table.h"

#include "kernels/formats/dashes.h"
#include "kernels/formats/path.h"

#include <math.h>
#include <string.h>

// A page is one lane's work, and float places that many dashes well. All tables together stay small
// beside a document that uses one long path again and again.
enum { MAX_ELEMENTS = 32, MAX_PAGE_ELEMENTS = 2048, MAX_WORDS = 1 << 24 };

typedef struct tabler {
  double lengths[MAX_ELEMENTS], period, offset;
  uint32_t elements;
  dashed_run *runs;
  uint32_t count, first; // of the runs, and the first one of the subpath in hand
  double distance;       // along that subpath
  double total;
  bool closed;
} tabler;

// At the border of two elements, a subpath begins in the later one. Elsewhere the earlier one is
// taken, with nothing left of it.
static dashed_run place_at(const tabler *t, double distance) {
  const double noise = distance * 1e-9;
  double into = fmod(t->offset + distance - noise, t->period);
  uint32_t element = 0;
  while (element + 1 < t->elements &&
         (into > t->lengths[element] || (into == t->lengths[element] && into > 0)))
    into -= t->lengths[element++];
  const double left = t->lengths[element] - into - noise;
  return (dashed_run){element, left > noise ? (float)left : 0, 0};
}

static void end_subpath(tabler *t) {
  dashed_run *first = &t->runs[t->first];
  if (t->closed && first->element % 2 == 0 && first->left > 0 &&
      place_at(t, t->distance).element % 2 == 0) {
    first->flags |= DASH_ARRIVES;
    t->runs[t->count - 1].flags |= DASH_LEAVES;
  }
  t->total += t->distance;
  t->distance = 0;
  t->first = t->count;
}

static void begin_run(tabler *t, bool continues, bool resumes) {
  if (!continues) {
    if (t->count)
      end_subpath(t);
    t->closed = resumes;
  }
  dashed_run run = place_at(t, t->distance);
  if (continues && run.element % 2 == 0) {
    run.flags = DASH_ARRIVES;
    t->runs[t->count - 1].flags |= DASH_LEAVES;
  }
  t->runs[t->count++] = run;
}

// Returns false if the kernel cannot take the page.
static bool add_page(tabler *t, const path_page *page, bool continued) {
  const page_point *next = page->points;
  double length = 0;
  for (const uint8_t *verb = page->verbs; *verb != VERB_STOP; verb++) {
    if (*verb == VERB_LINE) {
      const double dx = (double)next[0].x - next[-1].x, dy = (double)next[0].y - next[-1].y;
      const double line = sqrt(dx * dx + dy * dy);
      t->distance += line;
      length += line;
    } else if (*verb == VERB_BEGIN || *verb == VERB_RESUME) {
      begin_run(t, continued && verb == page->verbs, *verb == VERB_RESUME);
    }
    t->closed |= *verb == VERB_LOOP;
    next += *verb == VERB_RESUME ? 2 : *verb != VERB_PAUSE && *verb != VERB_LOOP;
  }
  return length / t->period * t->elements <= MAX_PAGE_ELEMENTS;
}

skr_status skr_add_dash_table(skr_env *env, skr_dash_tables *tables, const skr_path *path,
                              const skr_stroke *stroke, uint32_t *dashes) {
  const size_t elements = stroke->dash_count * (1 + stroke->dash_count % 2);
  const size_t head_words = 1 + elements + path->page_count;
  const size_t most_words =
      head_words + ((size_t)path->segment_count + path->page_count) * DASHED_RUN_WORDS;
  if (elements > MAX_ELEMENTS || path->has_curves || path->precise ||
      tables->count + most_words > MAX_WORDS)
    return SKR_OK;
  SKR_TRY(skr_array_reserve(env, tables, most_words));
  uint32_t *words = tables->items + tables->count;
  tabler t = {.elements = (uint32_t)elements, .runs = (dashed_run *)(words + head_words)};
  words[0] = t.elements;
  for (size_t i = 0; i < elements; i++) {
    t.period += t.lengths[i] = stroke->dashes[i % stroke->dash_count];
    memcpy(words + 1 + i, &(float){(float)fmin(t.lengths[i], 1e30)}, sizeof(float));
  }
  if (!(t.period > 1e-9 && t.period < 1e9))
    return SKR_OK;
  t.offset = fmod(fmod(stroke->dash_offset, t.period) + t.period, t.period);
  for (uint32_t i = 0; i < path->page_count; i++) {
    words[1 + elements + i] = t.count;
    if (!add_page(&t, &path->pages[i], path->continued[i]))
      return SKR_OK;
  }
  end_subpath(&t);
  tables->count += head_words + (size_t)t.count * DASHED_RUN_WORDS;
  *dashes = (uint32_t)fmin(t.total / t.period * (double)elements / 2 + t.count, UINT32_MAX);
  return SKR_OK;
}
