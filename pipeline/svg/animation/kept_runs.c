// Finds the runs of still siblings in animated groups, and records or reuses them; see kept_runs.h.
#include "svg/animation/kept_runs.h"

#include "css/animation/animation.h"
#include "scene/canvas.h"
#include "svg/shape/shape.h"
#include "xml/comments.h"

#include <stdlib.h>

enum {
  MIN_RUN_NODES = 64, // of the tree; fewer are recorded sooner than an instance is drawn
  // A run holds on to its picture, and that to the pictures of the runs that it has reused. All are
  // dropped before such a chain gets longer than this.
  MAX_PICTURE_DEPTH = 8,
};

typedef struct skr_kept_run {
  uint32_t first, end;   // indices in the tree
  const skr_node *after; // the next sibling, or NULL
  skr_picture *picture;  // NULL if the run cannot be a fragment
  skr_fragment fragment;
  bool is_ready; // the picture is finished

  // What it was recorded for.
  skr_point viewport;
  bool ignores_viewport;
  uint8_t wanted_boxes;
  skr_extent extent;
} skr_kept_run;

// ---- Which elements are animated

static int compare_indices(const void *first, const void *second) {
  const uint32_t a = *(const uint32_t *)first, b = *(const uint32_t *)second;
  return (a > b) - (a < b);
}

static skr_status list_animated(skr_svg *svg, skr_kept_runs *kept) {
  size_t count = 0;
  const skr_node *const *elements = skr_styler_animated_elements(svg->dom.styler, &count);
  if (kept->has_animated && kept->css_count == count)
    return SKR_OK;
  kept->animated.count = 0;
  SKR_TRY(skr_array_reserve(svg->env, &kept->animated, kept->target_count + count));
  for (size_t i = 0; i < kept->target_count; i++)
    kept->animated.items[kept->animated.count++] = kept->targets[i]->index;
  for (size_t i = 0; i < count; i++)
    kept->animated.items[kept->animated.count++] = elements[i]->index;
  if (kept->animated.count)
    qsort(kept->animated.items, kept->animated.count, sizeof(uint32_t), compare_indices);
  kept->css_count = count;
  kept->has_animated = true;
  return SKR_OK;
}

// The first animated element from `index` on, or UINT32_MAX.
static uint32_t next_animated(const skr_kept_runs *kept, uint32_t index) {
  size_t low = 0;
  for (size_t high = kept->animated.count; low < high;) {
    const size_t middle = low + (high - low) / 2;
    if (kept->animated.items[middle] < index)
      low = middle + 1;
    else
      high = middle;
  }
  return low < kept->animated.count ? kept->animated.items[low] : UINT32_MAX;
}

static bool is_in_animated_group(const skr_kept_runs *kept, const skr_node *group) {
  while (group && next_animated(kept, group->index) != group->index)
    group = group->parent;
  return group != NULL;
}

// ---- The list of runs

// The place of the first run that ends after `index`.
static size_t find_run(const skr_kept_runs *kept, uint32_t index) {
  size_t low = 0;
  for (size_t high = kept->runs.count; low < high;) {
    const size_t middle = low + (high - low) / 2;
    if (kept->runs.items[middle].end <= index)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

// Takes the run's reference to its picture, and replaces the runs that it overlaps.
static skr_status keep_run(skr_env *env, skr_kept_runs *kept, skr_kept_run run) {
  if (skr_array_reserve(env, &kept->runs, 1) != SKR_OK) {
    skr_picture_release(run.picture);
    return skr_memory_failure(env);
  }
  skr_kept_run *runs = kept->runs.items;
  const size_t place = find_run(kept, run.first);
  size_t after = place;
  for (; after < kept->runs.count && runs[after].first < run.end; after++)
    skr_picture_release(runs[after].picture);
  memmove(runs + place + 1, runs + after, (kept->runs.count - after) * sizeof *runs);
  kept->runs.count += place + 1 - after;
  runs[place] = run;
  return SKR_OK;
}

// A change to the root may change the viewport, which other elements' percentages refer to.
void skr_svg_forget_runs(skr_svg *svg, const skr_node_list *dirty) {
  skr_kept_runs *kept = skr_svg_kept_runs(svg);
  const bool has_root = dirty && dirty->count && !dirty->items[0]->parent;
  size_t count = 0, next = 0;
  kept->has_animated &= dirty != NULL;
  for (size_t i = 0; i < kept->runs.count; i++) {
    const skr_kept_run run = kept->runs.items[i];
    while (dirty && next < dirty->count && dirty->items[next]->index < run.first)
      next++;
    if (!dirty || (next < dirty->count && dirty->items[next]->index < run.end) ||
        (has_root && !run.ignores_viewport))
      skr_picture_release(run.picture);
    else
      kept->runs.items[count++] = run;
  }
  kept->runs.count = count;
}

void skr_kept_runs_free(skr_kept_runs *kept) {
  for (size_t i = 0; i < kept->runs.count; i++)
    skr_picture_release(kept->runs.items[i].picture);
  skr_free(kept->runs.items);
  skr_free(kept->animated.items);
}

bool skr_svg_has_kept_runs(const skr_svg *svg) {
  const skr_kept_runs *kept = skr_svg_kept_runs(svg);
  size_t nodes = 0;
  for (size_t i = 0; i < kept->runs.count; i++)
    nodes += kept->runs.items[i].picture ? kept->runs.items[i].end - kept->runs.items[i].first : 0;
  return nodes > svg->tree->node_count / 2;
}

void skr_svg_begin_playing(skr_svg *svg) {
  skr_svg_kept_runs(svg)->is_playing = true;
}

void skr_svg_end_playing(skr_svg *svg, bool succeeded) {
  skr_kept_runs *kept = skr_svg_kept_runs(svg);
  kept->is_playing = false;
  for (size_t i = 0; i < kept->runs.count; i++) {
    skr_kept_run *run = &kept->runs.items[i];
    run->is_ready = true;
    succeeded &= !run->picture || run->picture->depth < MAX_PICTURE_DEPTH;
  }
  if (!succeeded)
    skr_svg_forget_runs(svg, NULL);
}

// ---- Whether a run depends on the viewport

static bool has_absolute_lengths(const skr_line_style *line) {
  bool absolute =
      line->width.kind == SKR_LENGTH_ABSOLUTE && line->dash_offset.kind == SKR_LENGTH_ABSOLUTE;
  for (size_t i = 0; i < line->dashes.count; i++)
    absolute &= line->dashes.items[i].kind == SKR_LENGTH_ABSOLUTE;
  return absolute;
}

// It errs towards "no": only groups, shapes and text that refer to nothing, and have no percentage.
static bool element_ignores_viewport(const skr_svg *svg, const skr_node *node,
                                     const skr_style *style) {
  const skr_tag tag = node->tag;
  const skr_line_style *line = style->line;
  const skr_effect_style *effects = style->effects;
  if (!(skr_has_outline_text(tag) || tag == SKR_TAG_G || tag == SKR_TAG_A || tag == SKR_TAG_RECT ||
        tag == SKR_TAG_CIRCLE || tag == SKR_TAG_ELLIPSE || tag == SKR_TAG_LINE ||
        tag == SKR_TAG_TEXT || tag == SKR_TAG_TSPAN) ||
      style->geometry != svg->dom.initial_geometry || style->fill.server || style->stroke.server ||
      line->marker_start || line->marker_mid || line->marker_end || !has_absolute_lengths(line) ||
      skr_has_clip_path(style) || effects->filter || effects->mask.images ||
      style->text->letter_spacing.percent != 0 || style->text->word_spacing.percent != 0)
    return false;
  for (const skr_attribute *next = node->attributes;
       next && next < node->attributes + node->attribute_count; next++)
    if (next->name >= SKR_ATTR_FIRST_PLAIN && next->name != SKR_ATTR_D &&
        !skr_attribute_is_comments(next) && (strchr(next->value, '%') || strstr(next->value, "--")))
      return false;
  return true;
}

static bool ignores_viewport(const skr_svg *svg, const skr_item *parent, const skr_node *first,
                             uint32_t end) {
  for (const skr_node *node = first; node && node->index < end;
       node = skr_node_following(node, parent->node)) {
    const skr_style *style = skr_style_of(parent->scope.styles, node);
    if (style && !element_ignores_viewport(svg, node, style))
      return false;
  }
  return true;
}

// ---- Recording

// The groups within a run need no runs of their own.
static skr_status record_siblings(skr_svg *svg, const skr_item *parent, const skr_node *first,
                                  const skr_node *after, skr_extent *extent) {
  skr_kept_runs *kept = skr_svg_kept_runs(svg);
  skr_status status = SKR_OK;
  kept->is_in_run = true;
  for (const skr_node *node = first; node != after && status == SKR_OK; node = node->next)
    status = skr_svg_record_element(svg, parent, node, extent);
  kept->is_in_run = false;
  return status;
}

// A non-scaling stroke and a backdrop filter depend on what is outside the fragment. It is then
// left unused, and the run's picture NULL.
static skr_status record_run(skr_svg *svg, const skr_item *parent, const skr_node *first,
                             skr_kept_run *run) {
  const uint64_t scale_reads = svg->scale_reads;
  struct skr_backdrop *const backdrops = svg->backdrops;
  SKR_TRY(skr_canvas_begin_fragment(svg->canvas));
  SKR_TRY(record_siblings(svg, parent, first, run->after, &run->extent));
  SKR_TRY(skr_canvas_end_fragment(svg->canvas, &run->fragment));
  if (svg->scale_reads == scale_reads && svg->backdrops == backdrops)
    run->picture = svg->canvas->picture;
  svg->backdrops = backdrops;
  skr_kept_runs *kept = skr_svg_kept_runs(svg);
  if (!kept->is_playing)
    return SKR_OK;
  run->ignores_viewport = ignores_viewport(svg, parent, first, run->end);
  if (run->picture)
    skr_picture_retain(run->picture);
  return keep_run(svg->env, kept, *run);
}

static bool fits(const skr_kept_run *run, const skr_scope *scope) {
  return run->is_ready && run->wanted_boxes == scope->wanted_boxes &&
         (run->ignores_viewport ||
          (run->viewport.x == scope->width && run->viewport.y == scope->height));
}

// The run that begins with `first`, which is empty if that is animated or holds anything that is.
static skr_kept_run measure_run(const skr_kept_runs *kept, const skr_item *parent,
                                const skr_node *first, uint32_t parent_end) {
  const uint32_t limit = next_animated(kept, first->index);
  skr_kept_run run = {.first = first->index,
                      .end = first->index,
                      .after = first,
                      .viewport = {parent->scope.width, parent->scope.height},
                      .wanted_boxes = parent->scope.wanted_boxes,
                      .extent = SKR_NO_EXTENT};
  for (; run.after; run.after = run.after->next) {
    const uint32_t end = run.after->next ? run.after->next->index : parent_end;
    if (end > limit)
      break;
    run.end = end;
  }
  return run;
}

// Records the run that begins with `*child`, or else that one element, and moves past it.
static skr_status record_next(skr_svg *svg, const skr_item *parent, uint32_t parent_end,
                              const skr_node **child, skr_extent *extent) {
  const skr_kept_runs *kept = skr_svg_kept_runs(svg);
  const skr_node *first = *child;
  const size_t place = find_run(kept, first->index);
  const skr_kept_run *known = place < kept->runs.count ? &kept->runs.items[place] : NULL;
  const bool is_kept = known && known->first == first->index && fits(known, &parent->scope) &&
                       known->end <= next_animated(kept, first->index);
  skr_kept_run run = is_kept ? *known : measure_run(kept, parent, first, parent_end);
  *child = run.after == first ? first->next : run.after;
  if (run.after == first)
    return skr_svg_record_element(svg, parent, first, extent);
  if (!is_kept && run.end - run.first >= MIN_RUN_NODES)
    SKR_TRY(record_run(svg, parent, first, &run));
  if (!run.picture)
    return record_siblings(svg, parent, first, *child, extent);
  skr_extent_add(extent, run.extent);
  return skr_canvas_draw_fragment_of(svg->canvas, run.picture, run.fragment);
}

skr_status skr_svg_record_in_runs(skr_svg *svg, const skr_item *parent, skr_extent *extent,
                                  bool *recorded) {
  *recorded = false;
  if (svg->options.time < 0 || svg->options.for_pdf || parent->scope.purpose != SKR_TO_DRAW ||
      parent->scope.referenced || svg->outer || svg->element_list)
    return SKR_OK;
  skr_kept_runs *kept = skr_svg_kept_runs(svg);
  if (kept->is_in_run)
    return SKR_OK;
  SKR_TRY(list_animated(svg, kept));
  const size_t size = kept->animated.count ? skr_subtree_size(svg->tree, parent->node) : 0;
  if (size <= MIN_RUN_NODES || !is_in_animated_group(kept, parent->node))
    return SKR_OK;
  *recorded = true;
  for (const skr_node *child = parent->node->first_child; child;)
    SKR_TRY(record_next(svg, parent, parent->node->index + (uint32_t)size, &child, extent));
  return SKR_OK;
}
