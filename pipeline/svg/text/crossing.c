// Breaks an underline where descenders cross it, as browsers do.
#include "svg/text/ornament.h"

#include "geometry/segment.h"
#include "text/unicode.h"

#include <stdlib.h>

// A font may have glyphs of any complexity. Chords of a curve are close enough for a gap.
enum { MOST_SEGMENTS = 256, CHORDS = 6 };

typedef struct skr_crossing {
  double from, to;
} crossing;

// Widens `found` by the part of a chord that lies between two heights.
static void add_chord(skr_point a, skr_point b, double top, double bottom, crossing *found) {
  if (skr_max(a.y, b.y) <= top || skr_min(a.y, b.y) >= bottom)
    return;
  const skr_point ends[] = {a, b};
  for (size_t i = 0; i < 2; i++) {
    const double y = skr_clamp(ends[i].y, top, bottom);
    const double x = y == ends[i].y ? ends[i].x : a.x + (b.x - a.x) * (y - a.y) / (b.y - a.y);
    *found = (crossing){skr_min(x, found->from), skr_max(x, found->to)};
  }
}

static crossing cross(const skr_path *outline, skr_affine placement, double top, double bottom) {
  crossing found = {INFINITY, -INFINITY};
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

// Each glyph is walked once for each size and line. Leaves `*found` alone if it stays above.
static skr_status cross_once(skr_svg *svg, const skr_glyph *glyph, const skr_rule *rule,
                             crossing *found) {
  struct {
    const skr_path *outline;
    skr_affine placement;
    double top, bottom;
  } key = {NULL, skr_glyph_placement(glyph), rule->top + rule->thickness / 4,
           rule->top + rule->thickness * 3 / 4};
  skr_typesetter *typesetter = svg->text->typesetter;
  SKR_TRY(skr_font_outline(typesetter->libraries, glyph->font, glyph->number, &key.outline));
  if (!key.outline || key.outline->segment_count > MOST_SEGMENTS ||
      skr_map_rect(key.placement, key.outline->bounds).y1 <= key.top)
    return SKR_OK;
  void **slot = skr_table_pointer(svg->env, &svg->text->crossings, &svg->text->typesetter->arena,
                                  &key, sizeof key);
  if (slot && !*slot && (*slot = skr_typesetter_keep(typesetter, 1, sizeof *found)))
    *(crossing *)*slot = cross(key.outline, key.placement, key.top, key.bottom);
  if (!slot || !*slot)
    return skr_memory_failure(svg->env);
  *found = *(const crossing *)*slot;
  return SKR_OK;
}

// Ideographs all reach below the baseline, and would leave nothing of the line.
skr_status skr_find_crossings(skr_svg *svg, const skr_rule *rule, const skr_passage *passage,
                              size_t cluster, double x, skr_crossings *crossings) {
  const skr_cluster *of = &passage->clusters.items[cluster];
  const double thickness = rule->thickness;
  if (skr_is_upright(skr_cluster_character(passage, cluster)))
    return SKR_OK;
  for (size_t i = of->glyph; i < of[1].glyph; i++) {
    crossing found = {INFINITY, -INFINITY};
    SKR_TRY(cross_once(svg, &passage->glyphs.items[i], rule, &found));
    if (found.from <= found.to)
      SKR_TRY(skr_array_push(svg->env, crossings,
                             (crossing){x + found.from - thickness, x + found.to + thickness}));
  }
  return SKR_OK;
}

static int compare_crossings(const void *a, const void *b) {
  const crossing *first = a, *second = b;
  return (first->from > second->from) - (first->from < second->from);
}

skr_status skr_outline_broken_rule(skr_svg *svg, const skr_rule *rule, skr_crossings *crossings) {
  const size_t count = crossings->count;
  skr_rule part = *rule;
  if (count)
    qsort(crossings->items, count, sizeof(crossing), compare_crossings);
  crossings->count = 0;
  for (size_t i = 0; i <= count; i++) {
    part.to = i < count ? skr_min(crossings->items[i].from, rule->to) : rule->to;
    if (part.from < part.to)
      SKR_TRY(skr_outline_rule(svg, &part));
    if (i < count)
      part.from = skr_max(crossings->items[i].to, part.from);
  }
  return SKR_OK;
}
