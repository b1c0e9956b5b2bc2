// Positions the clusters, one text chunk at a time. A chunk's clusters are set side by side in
// visual order, moved by dx and dy, and aligned by text-anchor. Each then gets its transform to
// user space, along the textPath if there is one.
#include "svg/text/layout.h"

typedef struct chunk {
  size_t first, end; // clusters
  bool right_to_left;
  const skr_span *span; // of the first cluster
} chunk;

// The current text position.
typedef struct text_position {
  double along, across;
  uint32_t on_path;
  skr_text_on_path text_path; // if it is on a path
} text_position;

// An interval along the line.
typedef struct interval {
  double from, to;
} interval;

// What a cluster covers without its letter spacing, from its own left end and before textLength.
static interval unspaced_interval(const skr_text_buffer *buffer, size_t i) {
  const skr_cluster *cluster = &buffer->clusters.items[i];
  return skr_runs_right_to_left(skr_cluster_info(buffer, i))
             ? (interval){cluster->letter_spacing, cluster->advance}
             : (interval){0, cluster->advance - cluster->letter_spacing};
}

// Enters or leaves a textPath. On a path the position starts at 0, and text after a path goes on
// from the path's end.
static void change_path(const skr_text_layout *layout, text_position *position, uint32_t on_path) {
  *position = (text_position){.on_path = position->on_path, .text_path = position->text_path};
  if (on_path) {
    position->text_path = skr_read_text_path(layout->svg, &layout->spans.items[on_path]);
  } else {
    skr_affine end;
    skr_text_path_frame(&position->text_path,
                        position->text_path.measured->measure.length - position->text_path.start,
                        &end);
    const skr_point in_line = skr_to_line_space(layout, (skr_point){end.e, end.f});
    position->along = in_line.x;
    position->across = in_line.y;
  }
  position->on_path = on_path;
}

// Sets the clusters side by side from 0 on, and returns their width.
static double set_in_order(skr_text_layout *layout) {
  const skr_text_buffer *buffer = &layout->buffer;
  double along = 0;
  for (size_t i = 0; i < buffer->visual_order.count; i++) {
    const uint32_t cluster = buffer->visual_order.items[i];
    skr_cluster_position *position = &layout->clusters.items[cluster];
    position->along =
        along + (skr_runs_right_to_left(skr_cluster_info(buffer, cluster)) ? position->gap : 0);
    along += skr_cluster_width(layout, cluster) + position->gap;
  }
  return along;
}

// Moves the clusters to the current text position, applies dx and dy, and advances that position. A
// shift holds for all later characters; one within a cluster takes effect after the cluster.
// Returns the chunk's anchor point.
static double apply_shifts(skr_text_layout *layout, const chunk *text_chunk, double width,
                           text_position *position) {
  const skr_cluster *clusters = layout->buffer.clusters.items;
  const skr_char_position *chars = layout->chars.items;
  const double anchor_point =
      position->along + chars[clusters[text_chunk->first].first_char].shift_along;
  for (size_t i = text_chunk->first; i < text_chunk->end; i++) {
    for (size_t k = clusters[i].first_char; k < clusters[i + 1].first_char; k++) {
      position->along += chars[k].shift_along;
      position->across += chars[k].shift_across;
      if (k == clusters[i].first_char) {
        layout->clusters.items[i].along +=
            position->along - (text_chunk->right_to_left ? width : 0);
        layout->clusters.items[i].across = position->across;
      }
    }
  }
  position->along += text_chunk->right_to_left ? -width : width;
  return anchor_point;
}

// Applies text-anchor. Which side is the start depends on the direction of the chunk's first span,
// not of the paragraph. As in browsers, a start-anchored chunk is not moved if negative letter
// spacing takes characters back before the first.
static void apply_anchor(skr_text_layout *layout, const chunk *text_chunk, double point) {
  const skr_text_style *style = text_chunk->span->item.style->text;
  const bool starts_left =
      !text_chunk->right_to_left && !style->right_to_left && style->anchor == SKR_CSS_ANCHOR_START;
  double low = INFINITY, high = -INFINITY;
  for (size_t i = text_chunk->first; i < text_chunk->end; i++) {
    const skr_cluster_position *cluster = &layout->clusters.items[i];
    const interval own = unspaced_interval(&layout->buffer, i);
    if (starts_left && skr_cluster_width(layout, i) + cluster->gap < 0)
      return;
    low = skr_min(low, cluster->along + own.from * cluster->scale);
    high = skr_max(high, cluster->along + own.to * cluster->scale);
  }
  const double fraction = style->anchor / (double)SKR_CSS_ANCHOR_END;
  const double move = point - low - (high - low) * (style->right_to_left ? 1 - fraction : fraction);
  for (size_t i = text_chunk->first; i < text_chunk->end; i++)
    layout->clusters.items[i].along += move;
}

// On a path, the middle of the cluster decides its place and its angle.
static void place_cluster(skr_text_layout *layout, size_t i, const text_position *position) {
  skr_cluster_position *cluster = &layout->clusters.items[i];
  const skr_span *span = skr_cluster_span(layout, i);
  const double degrees = layout->chars.items[layout->buffer.clusters.items[i].first_char].degrees;
  const interval own = unspaced_interval(&layout->buffer, i);
  skr_affine frame = layout->frame, local = skr_scaling(cluster->scale, 1);
  if (degrees != 0)
    local = skr_concat(local, skr_rotation(degrees));
  local.f += cluster->across + span->baseline;
  if (position->on_path) {
    const double middle = (own.from + own.to) * cluster->scale / 2;
    cluster->hidden = !skr_text_path_frame(&position->text_path, cluster->along + middle, &frame);
    local.e -= middle;
  } else {
    local.e += cluster->along;
  }
  cluster->transform = skr_concat(frame, local);
  cluster->hidden |= !skr_affine_usable(cluster->transform);
  const skr_rect cell = {own.from, -span->run_style->metrics.ascent, own.to,
                         span->run_style->metrics.descent};
  if (!cluster->hidden)
    layout->box = skr_rect_union(layout->box, skr_map_rect(cluster->transform, cell));
}

static skr_status place_chunk(skr_text_layout *layout, const chunk *text_chunk,
                              text_position *position) {
  const skr_char_position *given =
      &layout->chars.items[layout->buffer.clusters.items[text_chunk->first].first_char];
  if (text_chunk->span->on_path != position->on_path)
    change_path(layout, position, text_chunk->span->on_path);
  if (!isnan(given->along))
    position->along = given->along;
  if (!isnan(given->across) && !position->on_path)
    position->across = given->across;
  SKR_TRY(skr_text_buffer_reorder(layout->svg->env, &layout->buffer, text_chunk->first,
                                  text_chunk->end));
  apply_anchor(layout, text_chunk,
               apply_shifts(layout, text_chunk, set_in_order(layout), position));
  for (size_t i = text_chunk->first; i < text_chunk->end; i++)
    place_cluster(layout, i, position);
  return SKR_OK;
}

skr_status skr_position_text(skr_text_layout *layout) {
  const skr_text_buffer *buffer = &layout->buffer;
  text_position position = {0};
  layout->box = SKR_NO_RECT;
  for (chunk next = {0}; next.end < buffer->clusters.count;) {
    next.first = next.end++;
    while (next.end < buffer->clusters.count &&
           skr_cluster_info(buffer, next.end)->boundary != SKR_NEW_PARAGRAPH)
      next.end++;
    next.span = skr_cluster_span(layout, next.first);
    next.right_to_left = skr_cluster_info(buffer, next.first)->direction == SKR_TEXT_RIGHT_TO_LEFT;
    SKR_TRY(place_chunk(layout, &next, &position));
  }
  return SKR_OK;
}
