// text-decoration-skip-ink: breaks an underline where descenders cross it. For each glyph it finds
// one interval, its intercept, that holds all of the outline within the middle half of the line.
// The line then leaves out that interval and one thickness to either side.
#include "svg/text/decoration.h"

#include "geometry/segment.h"
#include "text/unicode.h"

#include <stdlib.h>

// A glyph with more segments gets no gap, which bounds the work; no ordinary letter has so many.
enum { MAX_SEGMENTS = 256 };

// Each curve is taken as this many straight chords, which is close enough for a gap.
enum { CHORDS = 6 };

typedef struct skr_intercept {
  double from, to;
} intercept;

// Widens `found` by the part of a chord that lies between two heights.
static void add_chord(skr_point a, skr_point b, double top, double bottom, intercept *found) {
  if (skr_max(a.y, b.y) <= top || skr_min(a.y, b.y) >= bottom)
    return;
  const skr_point ends[] = {a, b};
  for (size_t i = 0; i < 2; i++) {
    const double y = skr_clamp(ends[i].y, top, bottom);
    const double x = y == ends[i].y ? ends[i].x : a.x + (b.x - a.x) * (y - a.y) / (b.y - a.y);
    *found = (intercept){skr_min(x, found->from), skr_max(x, found->to)};
  }
}

static intercept measure_intercept(const skr_path *outline, skr_affine placement, double top,
                                   double bottom) {
  intercept found = {INFINITY, -INFINITY};
  skr_walk walk = skr_walk_path(outline);
  for (skr_segment step; skr_walk_next(&walk, &step);) {
    if (!skr_is_segment(step.verb))
      continue;
    step = skr_segment_map(&step, placement);
    const int chords = step.verb == VERB_LINE ? 1 : CHORDS;
    for (int i = 0; i < chords; i++)
      add_chord(skr_segment_point(&step, (double)i / chords),
                skr_segment_point(&step, (i + 1.0) / chords), top, bottom, &found);
  }
  return found;
}

// The intercept is cached for each glyph, size and line. Leaves `*found` alone if the glyph stays
// above the line.
static skr_status find_intercept(skr_svg *svg, const skr_glyph *glyph,
                                 const skr_decoration *decoration, intercept *found) {
  struct {
    const skr_path *outline;
    skr_affine placement;
    double top, bottom;
  } key = {.placement = skr_glyph_placement(glyph),
           .top = decoration->top + decoration->thickness / 4,
           .bottom = decoration->top + decoration->thickness * 3 / 4};
  skr_typesetter *typesetter = svg->text->typesetter;
  SKR_TRY(skr_font_outline(typesetter->libraries, glyph->font, glyph->id, &key.outline));
  if (!key.outline || key.outline->segment_count > MAX_SEGMENTS ||
      skr_map_rect(key.placement, key.outline->bounds).y1 <= key.top)
    return SKR_OK;
  struct {
    intercept interval;
    bool found;
  } *known =
      skr_typesetter_record(typesetter, &svg->text->intercepts, &key, sizeof key, sizeof *known);
  if (!known)
    return skr_memory_failure(svg->env);
  if (!known->found)
    known->interval = measure_intercept(key.outline, key.placement, key.top, key.bottom);
  known->found = true;
  *found = known->interval;
  return SKR_OK;
}

// Ideographs are not skipped: they all reach below the baseline, and would leave nothing of the
// line.
skr_status skr_find_intercepts(skr_svg *svg, const skr_decoration *decoration,
                               const skr_text_buffer *buffer, size_t cluster, double x,
                               skr_intercepts *intercepts) {
  const skr_cluster *range = &buffer->clusters.items[cluster];
  const double thickness = decoration->thickness;
  if (skr_is_upright(skr_cluster_codepoint(buffer, cluster)))
    return SKR_OK;
  for (size_t i = range->first_glyph; i < range[1].first_glyph; i++) {
    intercept found = {INFINITY, -INFINITY};
    SKR_TRY(find_intercept(svg, &buffer->glyphs.items[i], decoration, &found));
    if (found.from <= found.to)
      SKR_TRY(skr_array_push(svg->env, intercepts,
                             (intercept){x + found.from - thickness, x + found.to + thickness}));
  }
  return SKR_OK;
}

static int compare_intercepts(const void *a, const void *b) {
  const intercept *first = a, *second = b;
  return (first->from > second->from) - (first->from < second->from);
}

skr_status skr_outline_skipping_ink(skr_svg *svg, const skr_decoration *decoration,
                                    skr_intercepts *intercepts) {
  const size_t count = intercepts->count;
  skr_decoration part = *decoration;
  if (count)
    qsort(intercepts->items, count, sizeof(intercept), compare_intercepts);
  intercepts->count = 0;
  for (size_t i = 0; i <= count; i++) {
    part.to = i < count ? skr_min(intercepts->items[i].from, decoration->to) : decoration->to;
    if (part.from < part.to)
      SKR_TRY(skr_outline_decoration(svg, &part));
    if (i < count)
      part.from = skr_max(intercepts->items[i].to, part.from);
  }
  return SKR_OK;
}
