// Turns the builder's doubles into a path: one allocation that holds the pages of
// kernels/formats/path.h and, for the rare path that needs them, the doubles too.
#include "geometry/builder.h"

#include <string.h>

// A path keeps (0, 0) as its origin while that costs at most 12 of a float's 24 bits.
#define FARTHEST_FROM_ZERO 4096.0
// Up to this extent a float resolves a thousandth of a unit.
#define LARGEST_WITHOUT_DOUBLES 0x1p14
// Between these, squares and cross products of a path's vectors are normal floats.
#define LARGEST_FOR_FLOAT 0x1p48
#define SMALLEST_FOR_FLOAT 0x1p-32

// A stretch of verbs and their points that starts with a BEGIN.
typedef struct subpath {
  uint8_t *verbs;
  skr_point *points;
  size_t verb_count, point_count;
} subpath;

typedef struct packer {
  skr_path_builder *builder;
  skr_point origin;
  path_page *page;
  unsigned verbs, points; // used in `page`
  size_t segments;
} packer;

// Only a path that is `beyond_float` meets the clamp.
static inline page_point to_float(skr_point origin, skr_point p) {
  return (page_point){(float)skr_clamp(p.x - origin.x, -1e37, 1e37),
                      (float)skr_clamp(p.y - origin.y, -1e37, 1e37)};
}

static inline bool same(page_point a, page_point b) {
  return a.x == b.x && a.y == b.y;
}

// Whether the points of the segment `verb`, which follow `from`, are all one. With an origin,
// whether they round to one.
static inline bool is_empty(const skr_point *origin, uint8_t verb, const skr_point *from) {
  for (unsigned i = verb == VERB_CONIC ? 2 : 1; i <= skr_verb_points(verb); i++)
    if (origin ? !same(to_float(*origin, *from), to_float(*origin, from[i]))
               : !skr_same_point(*from, from[i]))
      return false;
  return true;
}

// Copies the subpath at the start of `*rest` to `to`, and moves `*rest` past it. Leaves out empty
// segments, and makes a dot if none is left. `to` may be where the subpath is, or before that.
static inline subpath take_subpath(subpath *rest, const skr_point *origin, subpath to) {
  const uint8_t *verb = rest->verbs + 1;
  const skr_point *from = rest->points;
  const skr_point start = *from;
  to.verbs[0] = VERB_BEGIN;
  to.points[0] = start;
  to.verb_count = to.point_count = 1;
  for (; skr_is_segment(*verb); verb++) {
    const unsigned count = skr_verb_points(*verb);
    if (!is_empty(origin, *verb, from)) {
      to.verbs[to.verb_count++] = *verb;
      for (unsigned i = 1; i <= count; i++)
        to.points[to.point_count++] = from[i];
    }
    from += count;
  }
  const uint8_t ending = *verb;
  rest->verb_count -= (size_t)(verb + 1 - rest->verbs);
  rest->verbs += verb + 1 - rest->verbs;
  rest->points += from + 1 + (ending != VERB_LOOP) - rest->points;
  if (to.verb_count == 1)
    to.points[to.point_count++] = ending == VERB_DOT ? from[1] : (skr_point){1, 0};
  else if (ending == VERB_END)
    to.points[to.point_count++] = start;
  to.verbs[to.verb_count] = to.verb_count == 1 ? VERB_DOT : ending;
  to.verb_count++;
  return to;
}

static skr_status open_page(packer *pack, bool continued) {
  skr_path_builder *builder = pack->builder;
  SKR_TRY(skr_array_reserve(builder->env, &builder->pages, 1));
  SKR_TRY(skr_array_push(builder->env, &builder->continued, continued));
  pack->page = &builder->pages.items[builder->pages.count++];
  memset(pack->page, 0, sizeof *pack->page);
  pack->verbs = pack->points = 0;
  return SKR_OK;
}

static inline bool has_room(const packer *pack, size_t verbs, size_t points) {
  return pack->page && pack->verbs + verbs < PAGE_VERBS && pack->points + points <= PAGE_POINTS;
}

static inline void put(packer *pack, uint8_t verb, const skr_point *points, unsigned count) {
  page_point *to = pack->page->points + pack->points;
  for (unsigned i = 0; i < count; i++)
    to[i] = to_float(pack->origin, points[i]);
  if (verb == VERB_CONIC || verb == VERB_DOT)
    to[0] = to_float((skr_point){0, 0}, points[0]);
  pack->page->verbs[pack->verbs++] = verb;
  pack->points += count;
}

// The lead-in for what follows the segment `verb`, whose end point is `*end`.
static page_point lead_in(skr_point origin, uint8_t verb, const skr_point *end) {
  const page_point to = to_float(origin, *end);
  page_point from = to;
  for (int back = 1; back <= (int)skr_verb_points(verb) && same(from, to); back++)
    if (verb != VERB_CONIC || back != 2) // that one is the weight
      from = to_float(origin, end[-back]);
  const float share = verb == VERB_LINE ? 1 : 0.25F;
  return (page_point){(to.x - from.x) * share, (to.y - from.y) * share};
}

static void resume(packer *pack, page_point lead, const skr_point *start) {
  pack->page->points[pack->points++] = lead;
  put(pack, VERB_RESUME, start, 1);
}

static skr_status pack_subpath(packer *pack, subpath sub) {
  const size_t last = sub.verb_count - 1;
  const uint8_t ending = sub.verbs[last];
  const bool whole = sub.verb_count < PAGE_VERBS && sub.point_count <= PAGE_POINTS;
  const bool circular = !whole && ending == VERB_LOOP;
  if (whole ? !has_room(pack, sub.verb_count, sub.point_count) : !has_room(pack, 8, 8))
    SKR_TRY(open_page(pack, false));
  if (circular)
    resume(pack, lead_in(pack->origin, sub.verbs[last - 1], sub.points + sub.point_count - 1),
           sub.points);
  else
    put(pack, VERB_BEGIN, sub.points, 1);
  const skr_point *next = sub.points + 1;
  for (size_t v = 1; v < last; v++) {
    const unsigned count = skr_verb_points(sub.verbs[v]);
    if (!has_room(pack, 2, count + (v + 1 == last && ending == VERB_END))) {
      put(pack, VERB_PAUSE, next, 0);
      SKR_TRY(open_page(pack, true));
      resume(pack, lead_in(pack->origin, sub.verbs[v - 1], next - 1), next - 1);
    }
    put(pack, sub.verbs[v], next, count);
    next += count;
  }
  put(pack, circular ? VERB_PAUSE : ending, next, ending != VERB_LOOP);
  pack->segments += SKR_MAX(last - 1, 1);
  return SKR_OK;
}

static subpath all_of(const skr_path_builder *builder) {
  return (subpath){builder->verbs.items, builder->points.items, builder->verbs.count,
                   builder->points.count};
}

// Drops the builder's empty segments, in place.
static void compact(skr_path_builder *builder) {
  subpath rest = all_of(builder), to = rest;
  while (rest.verb_count) {
    to = take_subpath(&rest, NULL, to);
    to.verbs += to.verb_count;
    to.points += to.point_count;
  }
  builder->verbs.count = (size_t)(to.verbs - builder->verbs.items);
  builder->points.count = (size_t)(to.points - builder->points.items);
}

// Whether a path of one short subpath goes once round its bounds.
static bool goes_round_bounds(const skr_path *path) {
  static const uint8_t lines[] = {VERB_BEGIN, VERB_LINE, VERB_LINE, VERB_LINE};
  if (path->segment_count > 4 || !path->page_count || skr_rect_empty(path->bounds) ||
      memcmp(path->pages->verbs, lines, sizeof lines) != 0)
    return false;
  skr_point p[5];
  int count = 0;
  skr_segment step;
  for (skr_walk walk = skr_walk_path(path); skr_walk_next(&walk, &step);) {
    if (step.verb == VERB_END || step.verb == VERB_LOOP)
      continue;
    if (count == 5 || step.verb != (count ? VERB_LINE : VERB_BEGIN))
      return false;
    p[count++] = step.p[1];
  }
  if (count < 4 || (count == 5 && !skr_same_point(p[4], p[0])))
    return false;
  const skr_point across = {p[2].x, p[0].y}, down = {p[0].x, p[2].y};
  return (skr_same_point(p[1], across) && skr_same_point(p[3], down)) ||
         (skr_same_point(p[1], down) && skr_same_point(p[3], across));
}

// Sets the origin, the bounds and `beyond_float`. Returns whether the doubles must be kept.
static bool choose_frame(skr_rect box, skr_path *path) {
  path->bounds = box;
  if (box.x0 > box.x1)
    return false;
  const double extent = skr_max(box.x1 - box.x0, box.y1 - box.y0);
  const double largest = skr_max(skr_max(-box.x0, box.x1), skr_max(-box.y0, box.y1));
  const skr_point origin = largest <= FARTHEST_FROM_ZERO * extent
                               ? (skr_point){0, 0}
                               : (skr_point){box.x0 / 2 + box.x1 / 2, box.y0 / 2 + box.y1 / 2};
  path->origin = origin;
  path->beyond_float = extent > LARGEST_FOR_FLOAT || (extent > 0 && extent < SMALLEST_FOR_FLOAT);
  if (path->beyond_float || extent > LARGEST_WITHOUT_DOUBLES)
    return true;
  const page_point low = to_float(origin, (skr_point){box.x0, box.y0});
  const page_point high = to_float(origin, (skr_point){box.x1, box.y1});
  path->bounds =
      (skr_rect){origin.x + low.x, origin.y + low.y, origin.x + high.x, origin.y + high.y};
  return false;
}

// Fills the builder's pages and sets the counts. Each subpath passes through `scratch`.
static skr_status pack_pages(skr_path_builder *builder, subpath scratch, skr_path *path) {
  packer pack = {.builder = builder, .origin = path->origin};
  builder->pages.count = builder->continued.count = 0;
  for (subpath rest = all_of(builder); rest.verb_count;)
    SKR_TRY(pack_subpath(&pack, take_subpath(&rest, &pack.origin, scratch)));
  if (pack.segments > UINT32_MAX)
    return skr_fail(builder->env, SKR_ERROR_LIMIT, "a path has over 2^32 segments");
  path->segment_count = (uint32_t)pack.segments;
  path->page_count = (uint32_t)builder->pages.count;
  if (pack.page)
    path->page_bytes = (builder->pages.count - 1) * PAGE_BYTES + PAGE_VERBS +
                       (pack.points + pack.points % 2) * sizeof(page_point);
  return SKR_OK;
}

// Copies to `*end` and moves it on.
static const void *place(char **end, const void *bytes, size_t size) {
  if (size)
    memcpy(*end, bytes, size);
  *end += size;
  return *end - size;
}

skr_status skr_pack_path(skr_path_builder *builder, skr_path **path) {
  skr_path head = {0};
  const bool precise = choose_frame(builder->bounds, &head);
  subpath scratch = all_of(builder), kept = {0};
  if (precise) { // the doubles must last, so the scratch lies after them
    compact(builder);
    SKR_TRY(skr_array_reserve(builder->env, &builder->verbs, builder->verbs.count));
    SKR_TRY(skr_array_reserve(builder->env, &builder->points, builder->points.count));
    kept = all_of(builder);
    scratch = (subpath){kept.verbs + kept.verb_count, kept.points + kept.point_count, 0, 0};
  }
  SKR_TRY(pack_pages(builder, scratch, &head));

  const size_t head_bytes = (sizeof head + 15) / 16 * 16;
  const size_t point_bytes = kept.point_count * sizeof(skr_point);
  char *block = skr_alloc(
      builder->env,
      head_bytes + head.page_bytes + point_bytes + head.page_count + kept.verb_count + 1, 1);
  if (!block)
    return skr_memory_failure(builder->env);
  char *end = block + head_bytes;
  head.pages = place(&end, builder->pages.items, head.page_bytes);
  head.precise = precise ? place(&end, kept.points, point_bytes) : NULL;
  head.continued = place(&end, builder->continued.items, head.page_count);
  head.precise_verbs = precise ? place(&end, kept.verbs, kept.verb_count) : NULL;
  *end = VERB_STOP;
  head.is_rect = goes_round_bounds(&head);
  *path = memcpy(block, &head, sizeof head);
  atomic_init(&(*path)->references, 1);
  return SKR_OK;
}
