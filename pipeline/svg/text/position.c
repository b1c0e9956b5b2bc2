// Gives each cluster its place, chunk by chunk.
#include "svg/text/layout.h"

typedef struct chunk {
  size_t first, end; // clusters
  bool leftwards;
  const skr_span *span; // of the first cluster
} chunk;

// The current text position.
typedef struct pen {
  double along, across;
  uint32_t on_path;
  skr_course course; // if it is on a path
} pen;

// A stretch along the line.
typedef struct reach {
  double from, to;
} reach;

// What a cluster takes without the letter spacing after it, from its own left end and unstretched.
static reach reach_of(const skr_passage *passage, size_t i) {
  const skr_cluster *cluster = &passage->clusters.items[i];
  return skr_cluster_letter(passage, i)->level % 2
             ? (reach){cluster->spacing, cluster->advance}
             : (reach){0, cluster->advance - cluster->spacing};
}

// Text after a path goes on from the path's end.
static void change_path(const skr_text_layout *layout, pen *at, uint32_t on_path) {
  *at = (pen){.on_path = at->on_path, .course = at->course};
  if (on_path) {
    at->course = skr_find_course(layout->svg, &layout->spans.items[on_path]);
  } else {
    skr_affine end;
    skr_course_frame(&at->course, at->course.track->measure.length - at->course.start, &end);
    const skr_point in_line = skr_to_line(layout, (skr_point){end.e, end.f});
    at->along = in_line.x;
    at->across = in_line.y;
  }
  at->on_path = on_path;
}

// Sets the clusters side by side from 0 on, and returns their width.
static double set_in_order(skr_text_layout *layout) {
  const skr_passage *passage = &layout->passage;
  double along = 0;
  for (size_t i = 0; i < passage->order.count; i++) {
    const uint32_t cluster = passage->order.items[i];
    skr_cluster_place *place = &layout->clusters.items[cluster];
    place->along = along + (skr_cluster_letter(passage, cluster)->level % 2 ? place->gap : 0);
    along += skr_cluster_width(layout, cluster) + place->gap;
  }
  return along;
}

// Moves the clusters to the pen. A shift holds for all that follows it in the text, and one within
// a cluster takes effect after it. Returns the chunk's anchor point.
static double shift(skr_text_layout *layout, const chunk *of, double width, pen *at) {
  const skr_cluster *clusters = layout->passage.clusters.items;
  const skr_letter_place *letters = layout->letters.items;
  const double anchor = at->along + letters[clusters[of->first].letter].shift_along;
  for (size_t i = of->first; i < of->end; i++) {
    for (size_t k = clusters[i].letter; k < clusters[i + 1].letter; k++) {
      at->along += letters[k].shift_along;
      at->across += letters[k].shift_across;
      if (k == clusters[i].letter) {
        layout->clusters.items[i].along += at->along - (of->leftwards ? width : 0);
        layout->clusters.items[i].across = at->across;
      }
    }
  }
  at->along += of->leftwards ? -width : width;
  return anchor;
}

// The sides of an anchor follow the direction of the first span, not that of the paragraph. As in
// browsers, text that starts at its anchor stays put where negative spacing, unlike a shift, takes
// letters back before the first.
static void anchor(skr_text_layout *layout, const chunk *of, double point) {
  const skr_text_style *style = of->span->item.style->text;
  const bool starts_left =
      !of->leftwards && !style->right_to_left && style->anchor == SKR_CSS_ANCHOR_START;
  double low = INFINITY, high = -INFINITY;
  for (size_t i = of->first; i < of->end; i++) {
    const skr_cluster_place *cluster = &layout->clusters.items[i];
    const reach own = reach_of(&layout->passage, i);
    if (starts_left && skr_cluster_width(layout, i) + cluster->gap < 0)
      return;
    low = skr_min(low, cluster->along + own.from * cluster->stretch);
    high = skr_max(high, cluster->along + own.to * cluster->stretch);
  }
  const double share = style->anchor / (double)SKR_CSS_ANCHOR_END;
  const double move = point - low - (high - low) * (style->right_to_left ? 1 - share : share);
  for (size_t i = of->first; i < of->end; i++)
    layout->clusters.items[i].along += move;
}

static void place_cluster(skr_text_layout *layout, size_t i, const pen *at) {
  skr_cluster_place *cluster = &layout->clusters.items[i];
  const skr_span *span = skr_cluster_span(layout, i);
  const double degrees = layout->letters.items[layout->passage.clusters.items[i].letter].degrees;
  const reach own = reach_of(&layout->passage, i);
  skr_affine frame = layout->frame, within = skr_scaling(cluster->stretch, 1);
  if (degrees != 0)
    within = skr_concat(within, skr_rotation(degrees));
  within.f += cluster->across + span->baseline;
  if (at->on_path) {
    const double middle = (own.from + own.to) * cluster->stretch / 2;
    cluster->hidden = !skr_course_frame(&at->course, cluster->along + middle, &frame);
    within.e -= middle;
  } else {
    within.e += cluster->along;
  }
  cluster->place = skr_concat(frame, within);
  cluster->hidden |= !skr_affine_usable(cluster->place);
  const skr_rect cell = {own.from, -span->type->metrics.ascent, own.to,
                         span->type->metrics.descent};
  if (!cluster->hidden)
    layout->box = skr_rect_union(layout->box, skr_map_rect(cluster->place, cell));
}

static skr_status place_chunk(skr_text_layout *layout, const chunk *of, pen *at) {
  const skr_letter_place *given =
      &layout->letters.items[layout->passage.clusters.items[of->first].letter];
  if (of->span->on_path != at->on_path)
    change_path(layout, at, of->span->on_path);
  if (!isnan(given->along))
    at->along = given->along;
  if (!isnan(given->across) && !at->on_path)
    at->across = given->across;
  SKR_TRY(skr_passage_reorder(layout->svg->env, &layout->passage, of->first, of->end));
  anchor(layout, of, shift(layout, of, set_in_order(layout), at));
  for (size_t i = of->first; i < of->end; i++)
    place_cluster(layout, i, at);
  return SKR_OK;
}

skr_status skr_position_text(skr_text_layout *layout) {
  const skr_passage *passage = &layout->passage;
  pen at = {0};
  layout->box = SKR_NO_RECT;
  for (chunk next = {0}; next.end < passage->clusters.count;) {
    next.first = next.end++;
    while (next.end < passage->clusters.count &&
           skr_cluster_letter(passage, next.end)->boundary != SKR_NEW_PARAGRAPH)
      next.end++;
    next.span = skr_cluster_span(layout, next.first);
    next.leftwards = skr_cluster_letter(passage, next.first)->direction == SKR_TEXT_RIGHT_TO_LEFT;
    SKR_TRY(place_chunk(layout, &next, &at));
  }
  return SKR_OK;
}
