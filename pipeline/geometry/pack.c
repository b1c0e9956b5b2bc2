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
// The direction of a dot that was given none.
#define ALONG_X ((skr_point){1, 0})

// The part of a curve's last control leg that counts as straight, at any zoom.
#define STRAIGHT_PART_OF_CURVE (1.0F / 64)
// A subpath that needs several pages begins on a page with room for at least so many verbs and
// points: its opening, a segment and its ending.
enum { MIN_RUN = 8 };

// All functions that take it are inlined, so that it stays in registers.
typedef struct packer {
  skr_path_builder *builder;
  skr_point origin;
  // The next verb and point to read.
  const uint8_t *verb;
  const skr_point *point;
  // The page that is being written, and how much it has.
  path_page *page;
  unsigned verbs, points;
  page_point at;      // the current point
  page_point lead_in; // the direction in which the outline arrives there
  size_t segments;
  bool has_curves;
} packer;

#define INLINE static inline __attribute__((always_inline))

// This overflows only in a path that is `beyond_float`, whose pages nobody reads.
INLINE page_point to_float(skr_point origin, skr_point p) {
  return (page_point){(float)(p.x - origin.x), (float)(p.y - origin.y)};
}

INLINE bool same(page_point a, page_point b) {
  return a.x == b.x && a.y == b.y;
}

// NULL if memory has run out.
static path_page *add_page(skr_path_builder *builder, bool continued) {
  if (skr_array_reserve(builder->env, &builder->pages, 1) != SKR_OK ||
      skr_array_push(builder->env, &builder->continued, continued) != SKR_OK)
    return NULL;
  path_page *page = &builder->pages.items[builder->pages.count++];
  memset(page->verbs, VERB_STOP, sizeof page->verbs);
  return page;
}

// Leaves no byte of the page undefined, up to a multiple of `multiple` points.
INLINE void pad_page(packer *pack, unsigned multiple) {
  for (; pack->points % multiple; pack->points++)
    pack->page->points[pack->points] = (page_point){0, 0};
}

INLINE bool start_new_page(packer *pack, bool continued) {
  pad_page(pack, PAGE_POINTS);
  pack->page = add_page(pack->builder, continued);
  pack->verbs = pack->points = 0;
  return pack->page != NULL;
}

INLINE bool has_room(const packer *pack, size_t verbs, size_t points) {
  return pack->points + points <= PAGE_POINTS && pack->verbs + verbs < PAGE_VERBS;
}

INLINE void put_verb(packer *pack, uint8_t verb) {
  pack->page->verbs[pack->verbs++] = verb;
}

INLINE void put_point(packer *pack, page_point point) {
  pack->page->points[pack->points++] = point;
}

INLINE void open_run(packer *pack, uint8_t verb) {
  put_verb(pack, verb);
  if (verb == VERB_RESUME)
    put_point(pack, pack->lead_in);
  put_point(pack, pack->at);
}

// Moves the next segment, whose verb has been read, to the page unless float makes it a point.
// `spare` points must be left over. Returns false if memory has run out.
INLINE bool pack_segment(packer *pack, uint8_t verb, unsigned spare) {
  const unsigned count = skr_verb_points(verb), first = verb == VERB_CONIC;
  page_point p[3], at = pack->at, before = at;
  for (unsigned i = 0; i < count; i++) {
    p[i] = to_float(i < first ? (skr_point){0, 0} : pack->origin, *pack->point++);
    if (i >= first && !same(p[i], at)) {
      before = at;
      at = p[i];
    }
  }
  if (same(before, at))
    return true;
  if (!has_room(pack, 2, count + spare)) {
    put_verb(pack, VERB_PAUSE);
    if (!start_new_page(pack, true))
      return false;
    open_run(pack, VERB_RESUME);
  }
  put_verb(pack, verb);
  for (unsigned i = 0; i < count; i++)
    put_point(pack, p[i]);
  const float straight = verb == VERB_LINE ? 1 : STRAIGHT_PART_OF_CURVE;
  pack->lead_in = (page_point){(at.x - before.x) * straight, (at.y - before.y) * straight};
  pack->at = at;
  pack->has_curves |= verb != VERB_LINE;
  pack->segments++;
  return true;
}

// Each verb has its own copy of pack_segment(), with its loops unrolled.
INLINE bool pack_segments(packer *pack, const uint8_t *end, unsigned spare) {
  bool packed = true;
  while (packed && pack->verb < end) {
    const uint8_t verb = *pack->verb++;
    if (verb == VERB_LINE)
      packed = pack_segment(pack, VERB_LINE, spare);
    else if (verb == VERB_CUBIC)
      packed = pack_segment(pack, VERB_CUBIC, spare);
    else if (verb == VERB_QUAD)
      packed = pack_segment(pack, VERB_QUAD, spare);
    else
      packed = pack_segment(pack, VERB_CONIC, spare);
  }
  return packed;
}

// A subpath that fits a page is never split. A closed one that must be split has no place for a
// cap, so its first run opens with RESUME too; that run's lead-in is known only after the last
// segment, and is filled in then.
INLINE bool pack_subpath(packer *pack, const skr_subpath *subpath) {
  const uint8_t *last = pack->verb + subpath->verbs - 1;
  const uint8_t ending = *last;
  const bool fits_page = subpath->verbs < PAGE_VERBS && subpath->points <= PAGE_POINTS;
  const bool split_loop = !fits_page && ending == VERB_LOOP;
  if (!(fits_page ? has_room(pack, subpath->verbs, subpath->points)
                  : has_room(pack, MIN_RUN, MIN_RUN)) &&
      !start_new_page(pack, false))
    return false;
  const size_t first_page = pack->builder->pages.count - 1, first_point = pack->points;
  const size_t segments = pack->segments;
  const page_point start = pack->at = to_float(pack->origin, *pack->point++);
  pack->verb++;
  open_run(pack, split_loop ? VERB_RESUME : VERB_BEGIN);
  if (!pack_segments(pack, last, ending == VERB_END))
    return false;
  if (pack->segments == segments) { // nothing is left, so the run starts again as a dot
    pack->verbs--;
    pack->points = (unsigned)first_point;
    open_run(pack, VERB_BEGIN);
    put_verb(pack, VERB_DOT);
    put_point(pack, to_float((skr_point){0, 0}, ending == VERB_DOT ? *pack->point : ALONG_X));
    pack->segments++;
  } else {
    put_verb(pack, split_loop ? VERB_PAUSE : ending);
    if (ending == VERB_END)
      put_point(pack, start);
    if (split_loop)
      pack->builder->pages.items[first_page].points[first_point] = pack->lead_in;
  }
  pack->verb++;
  pack->point += ending != VERB_LOOP;
  return true;
}

// Fills the builder's pages and sets the path's counts.
static skr_status pack_pages(skr_path_builder *builder, skr_path *path) {
  builder->pages.count = builder->continued.count = 0;
  // It begins as if on a full page, so that an empty path gets none.
  packer pack = {.builder = builder,
                 .origin = path->origin,
                 .verb = builder->verbs.items,
                 .point = builder->points.items,
                 .points = PAGE_POINTS};
  for (size_t i = 0; i < builder->subpaths.count; i++)
    if (!pack_subpath(&pack, &builder->subpaths.items[i]))
      return skr_memory_failure(builder->env);
  if (pack.segments > UINT32_MAX)
    return skr_fail(builder->env, SKR_ERROR_LIMIT, "a path has over 2^32 segments");
  path->segment_count = (uint32_t)pack.segments;
  path->has_curves = pack.has_curves;
  path->page_count = (uint32_t)builder->pages.count;
  pad_page(&pack, 2);
  path->page_bytes =
      builder->pages.count * PAGE_BYTES - (PAGE_POINTS - pack.points) * sizeof(page_point);
  return SKR_OK;
}

// Whether the points of the segment `verb`, which follow `from`, are all one.
static bool is_empty(uint8_t verb, const skr_point *from) {
  for (unsigned i = verb == VERB_CONIC ? 2 : 1; i <= skr_verb_points(verb); i++)
    if (!skr_same_point(*from, from[i]))
      return false;
  return true;
}

// Drops the builder's empty segments, in place, and makes a dot of a subpath that has no others.
static void drop_empty_segments(skr_path_builder *builder) {
  uint8_t *verbs = builder->verbs.items;
  skr_point *points = builder->points.items;
  size_t kept_verbs = 0, kept_points = 0;
  for (size_t v = 0, p = 0; v < builder->verbs.count; v++) {
    const uint8_t verb = verbs[v];
    const bool segment = skr_is_segment(verb);
    const unsigned count = segment ? skr_verb_points(verb) : verb != VERB_LOOP;
    if (verb != VERB_DOT && !segment && verb != VERB_BEGIN && verbs[kept_verbs - 1] == VERB_BEGIN) {
      verbs[kept_verbs++] = VERB_DOT;
      points[kept_points++] = ALONG_X;
    } else if (!segment || !is_empty(verb, points + p - 1)) {
      verbs[kept_verbs++] = verb;
      for (unsigned i = 0; i < count; i++)
        points[kept_points++] = points[p + i];
    }
    p += count;
  }
  builder->verbs.count = kept_verbs;
  builder->points.count = kept_points;
}

// Whether the builder has just one subpath, and that is an upright rectangle.
static bool is_rectangle(const skr_path_builder *builder) {
  static const uint8_t lines[] = {VERB_BEGIN, VERB_LINE, VERB_LINE, VERB_LINE, VERB_LINE};
  const size_t corners = builder->verbs.count - 1;
  const skr_point *p = builder->points.items;
  if ((corners != 4 && corners != 5) || memcmp(builder->verbs.items, lines, corners) != 0 ||
      (corners == 5 && !skr_same_point(p[4], p[0])))
    return false;
  const skr_point across = {p[2].x, p[0].y}, down = {p[0].x, p[2].y};
  return (skr_same_point(p[1], across) && skr_same_point(p[3], down)) ||
         (skr_same_point(p[1], down) && skr_same_point(p[3], across));
}

// Whether the builder has just one subpath, whose control points go once round and turn only one
// way. Its curves then do so too. A long path is taken not to be convex.
static bool is_convex(const skr_path_builder *builder) {
  enum { MAX_POINTS = 64 };
  const double straight = 1e-7; // the squared sine of a turn that rounding may account for
  if (builder->subpaths.count != 1 || builder->points.count > MAX_POINTS)
    return false;
  skr_point sides[MAX_POINTS + 1];
  size_t count = 0;
  const skr_point *first = builder->points.items, *at = first, *next = first + 1;
  for (const uint8_t *verb = builder->verbs.items + 1; *verb <= VERB_CUBIC; verb++) {
    next += *verb == VERB_CONIC; // its weight
    for (int i = *verb == VERB_CUBIC ? 3 : *verb == VERB_LINE ? 1 : 2; i > 0; i--, at = next++) {
      sides[count] = skr_subtract(*next, *at);
      count += !skr_same_point(*next, *at);
    }
  }
  sides[count] = skr_subtract(*first, *at);
  count += !skr_same_point(*first, *at);
  int turns = 0,
      reversals = 0; // a bit for left and one for right; and changes of direction along x
  for (size_t i = 0; i < count && turns != 3; i++) {
    const skr_point a = sides[i ? i - 1 : count - 1], b = sides[i];
    const double cross = skr_cross(a, b);
    if (cross * cross > straight * skr_dot(a, a) * skr_dot(b, b))
      turns |= cross < 0 ? 1 : 2;
    else if (!(skr_dot(a, b) > 0))
      return false;
    reversals += (a.x < 0) != (b.x < 0);
  }
  return turns != 3 && reversals <= 2;
}

// Sets the origin, the bounds and `beyond_float`. Returns whether the doubles must be kept. If not,
// the bounds are those of the points as float has rounded them.
static bool choose_origin(skr_rect box, skr_path *path) {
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

// Copies to `*end` and moves it on.
static const void *append_bytes(char **end, const void *bytes, size_t size) {
  if (size)
    memcpy(*end, bytes, size);
  *end += size;
  return *end - size;
}

skr_status skr_pack_path(skr_path_builder *builder, skr_path **path) {
  skr_path head = {0};
  const bool precise = choose_origin(builder->bounds, &head);
  SKR_TRY(pack_pages(builder, &head));
  head.is_rect = is_rectangle(builder) && !skr_rect_empty(head.bounds);
  head.is_convex = head.is_rect || is_convex(builder);
  if (precise)
    drop_empty_segments(builder);

  const size_t head_bytes = (sizeof head + 15) / 16 * 16;
  const size_t point_bytes = precise ? builder->points.count * sizeof(skr_point) : 0;
  const size_t verb_bytes = precise ? builder->verbs.count : 0;
  char *block =
      skr_alloc(builder->env,
                head_bytes + head.page_bytes + point_bytes + head.page_count + verb_bytes + 1, 1);
  if (!block)
    return skr_memory_failure(builder->env);
  char *end = block + head_bytes;
  head.pages = append_bytes(&end, builder->pages.items, head.page_bytes);
  head.precise = precise ? append_bytes(&end, builder->points.items, point_bytes) : NULL;
  head.continued = append_bytes(&end, builder->continued.items, head.page_count);
  head.precise_verbs = precise ? append_bytes(&end, builder->verbs.items, verb_bytes) : NULL;
  *end = VERB_STOP;
  *path = memcpy(block, &head, sizeof head);
  atomic_init(&(*path)->references, 1);
  return SKR_OK;
}
