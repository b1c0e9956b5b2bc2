// Stacks the lines of a box beside the floats around it, and positions the clusters of each:
// alignment, justification and the line's height.
#include "html/line_breaks.h"

static double indent_of(const skr_box *box, size_t first, double width) {
  const double indent = skr_length_resolve(box->style->text->indent, width);
  if (first > 0 || indent == 0)
    return 0;
  const skr_box *child = box->parent->first_child;
  while (child != box && (skr_box_is_absolute(child) || skr_box_floats(child)))
    child = child->next;
  return child == box ? indent : 0;
}

// With `wrapped`, every break is taken, which gives the min-content width; otherwise none is.
static double widest_line(skr_box *box, bool wrapped) {
  skr_lines *lines = box->lines;
  for (size_t i = 0; i < lines->inlines.count; i++) {
    const skr_inline *span = &lines->inlines.items[i];
    if (span->atomic && span->first < span->end) {
      const skr_widths widths = skr_outer_widths(span->atomic);
      lines->buffer.clusters.items[span->first].advance =
          wrapped ? widths.min_content : widths.max_content;
    }
  }
  double widest = 0;
  for (skr_line_box next = {0}; next.end < lines->buffer.clusters.count;) {
    next = skr_next_line(lines, next.end, wrapped ? -INFINITY : INFINITY, /*measuring=*/true);
    widest = skr_max(widest, next.width + indent_of(box, next.first, 0));
  }
  return widest;
}

skr_widths skr_lines_widths(skr_box *box) {
  skr_widths widths = {.min_content = widest_line(box, /*wrapped=*/true)};
  widths.max_content = widest_line(box, /*wrapped=*/false);
  for (skr_box *child = box->first_child; child; child = child->next) {
    if (skr_box_floats(child)) {
      const skr_widths outer = skr_outer_widths(child);
      widths.min_content = skr_max(widths.min_content, outer.min_content);
      widths.max_content += outer.max_content;
    }
  }
  return widths;
}

// From an atomic inline's top margin edge. One with no baseline stands on its bottom margin edge,
// and in a vertical line it is centred.
static double height_above_baseline(const skr_inline *span) {
  const skr_box *atomic = span->atomic;
  const skr_font_metrics *font = &span->run_style->metrics;
  const double height = skr_outer_size(atomic, SKR_AXIS_Y);
  const bool is_block = atomic->kind == SKR_BLOCK_BOX;
  double baseline = is_block ? atomic->last_baseline : atomic->first_baseline;
  if (atomic->widget == SKR_WIDGET_CHECK_BOX || atomic->widget == SKR_WIDGET_RADIO)
    baseline = atomic->height;
  else if (is_block && skr_box_clips(atomic) &&
           (!atomic->widget || atomic->widget == SKR_WIDGET_TEXT_AREA))
    baseline = NAN;
  if (!isnan(baseline))
    return atomic->margin[SKR_TOP] + baseline;
  return atomic->mode == SKR_WRITING_VERTICAL_RL || atomic->mode == SKR_WRITING_VERTICAL_LR
             ? (height + font->ascent - font->descent) / 2
             : height;
}

// Lays out an atomic inline, and leaves its y relative to the baseline of its line.
static skr_status lay_out_atomic_inline(skr_html *html, skr_lines *lines, skr_inline *span,
                                        skr_layout_size inside) {
  skr_box *atomic = span->atomic;
  SKR_TRY(skr_lay_out_shrink_to_fit(html, atomic, inside));
  if (span->first < span->end)
    lines->buffer.clusters.items[span->first].advance = skr_outer_size(atomic, SKR_AXIS_X);
  const double height = skr_outer_size(atomic, SKR_AXIS_Y);
  const double above = height_above_baseline(span);
  span->baseline_shift = skr_inline_baseline_shift(lines, span, above, height - above);
  span->above = skr_max(span->above, above + span->baseline_shift);
  span->below = skr_max(span->below, height - above - span->baseline_shift);
  atomic->y = atomic->margin[SKR_TOP] - above - span->baseline_shift;
  return SKR_OK;
}

// How far a line reaches above and below its baseline. With line-height: normal, fallback fonts
// count too.
static void line_extent(const skr_lines *lines, const skr_line_box *line, double *above,
                        double *below) {
  *above = *below = -INFINITY;
  for (size_t i = line->first; i < line->end; i++) {
    const skr_inline *owner = skr_cluster_inline(lines, i);
    const skr_cluster *cluster = &lines->buffer.clusters.items[i];
    *above = skr_max(*above, owner->above);
    *below = skr_max(*below, owner->below);
    if (cluster->first_glyph == cluster[1].first_glyph ||
        owner->style->text->line_height.kind != SKR_LENGTH_AUTO)
      continue;
    const skr_glyph *glyph = &lines->buffer.glyphs.items[cluster->first_glyph];
    const skr_font_metrics *font = &glyph->font->metrics;
    const double gap = round(font->line_gap * glyph->size);
    if (glyph->font != owner->run_style->font) {
      *above = skr_max(*above,
                       round(font->ascent * glyph->size) + floor(gap / 2) + owner->baseline_shift);
      *below = skr_max(*below,
                       round(font->descent * glyph->size) + ceil(gap / 2) - owner->baseline_shift);
    }
  }
}

// The fraction of the free space that goes to the left of a line. A line that overflows stays at
// its start.
static double fraction_before(skr_text_align align, bool right_to_left, double free_space) {
  if (free_space < 0 || align == SKR_TEXT_ALIGN_START || align == SKR_TEXT_ALIGN_JUSTIFY)
    return right_to_left;
  if (align == SKR_TEXT_ALIGN_END)
    return !right_to_left;
  return align == SKR_TEXT_ALIGN_CENTER ? 0.5 : align == SKR_TEXT_ALIGN_RIGHT;
}

// Widens the spaces, and returns the free space that remains.
static double justify(skr_text_buffer *buffer, const skr_line_box *line, double free_space) {
  size_t spaces = 0;
  for (size_t i = line->first; i < line->visible; i++)
    spaces += skr_cluster_codepoint(buffer, i) == ' ';
  for (size_t i = line->first; i < line->visible; i++)
    if (skr_cluster_codepoint(buffer, i) == ' ')
      buffer->clusters.items[i].advance += free_space / (double)spaces;
  return spaces ? 0 : free_space;
}

// ---- Stacking the lines

typedef struct line_layout {
  skr_html *html;
  skr_box *box;
  skr_floats *floats;
  skr_box *next_float, *next_absolute; // the first child of each kind that has no place yet
  bool right_to_left;                  // of the paragraph in hand
  // The line in hand.
  double y;
  double left, width; // of the room that the floats and the indent leave it
  double above, below;
} line_layout;

static skr_text_align alignment_of(const skr_box *box, const skr_line_box *line) {
  const skr_text_style *style = box->style->text;
  if (line->last && style->align_last)
    return style->align_last - 1;
  return line->last && style->align == SKR_TEXT_ALIGN_JUSTIFY ? SKR_TEXT_ALIGN_START : style->align;
}

// In vertical-lr the glyphs are turned as in vertical-rl, but the lines follow each other the other
// way. So the text lies above the box's top, and is painted from there; see vertical.c.
static skr_status place_line(const line_layout *l, const skr_line_box *line) {
  skr_lines *lines = l->box->lines;
  skr_text_buffer *buffer = &lines->buffer;
  const skr_text_align align = alignment_of(l->box, line);
  const bool flipped = l->box->mode == SKR_WRITING_VERTICAL_LR;
  const double baseline = flipped ? -(l->y + l->below) : l->y + l->above;
  double free_space = l->width - line->width;
  if (line->hyphenated)
    buffer->clusters.items[line->end - 1].advance = lines->layouts[line->end - 1].hyphen;
  if (align == SKR_TEXT_ALIGN_JUSTIFY && free_space > 0)
    free_space = justify(buffer, line, free_space);
  double x = l->left + free_space * fraction_before(align, l->right_to_left, free_space);
  SKR_TRY(skr_text_buffer_reorder(l->html->svg->env, buffer, line->first, line->visible));
  for (size_t k = 0; k < buffer->visual_order.count; k++) {
    const size_t i = buffer->visual_order.items[k];
    skr_cluster_layout *layout = &lines->layouts[i];
    skr_box *atomic = skr_cluster_inline(lines, i)->atomic;
    layout->x = x + (skr_runs_right_to_left(skr_cluster_info(buffer, i)) ? layout->space_after
                                                                         : layout->space_before);
    layout->y = baseline;
    layout->hangs = layout->hyphen > 0 && !(line->hyphenated && i + 1 == line->end);
    x += skr_cluster_width(lines, i);
    if (atomic) {
      atomic->x = layout->x + atomic->margin[SKR_LEFT];
      atomic->y = flipped ? -(atomic->y + baseline + atomic->height) : atomic->y + baseline;
    }
  }
  lines->layouts[line->first].starts_line = true;
  for (size_t i = line->visible; i < line->end; i++) {
    lines->layouts[i].hangs = true;
    lines->layouts[i].x = x;
  }
  return SKR_OK;
}

// Sets the room of the line in hand. Returns the next y at which floats leave it another, which is
// infinite if none narrows it.
static double find_room(line_layout *l, size_t first, double height) {
  const skr_box *box = l->box;
  const double indent = indent_of(box, first, box->width);
  const skr_room room = skr_room_beside_floats(l->floats, box, l->y, height);
  l->left = room.left + (l->right_to_left ? 0 : indent);
  l->width = room.right - room.left - indent;
  return room.next_y;
}

static skr_box *child_from(skr_box *child, bool (*is_wanted)(const skr_box *)) {
  while (child && !is_wanted(child))
    child = child->next;
  return child;
}

static bool comes_before(const skr_box *child, const skr_lines *lines, size_t cluster) {
  return child && (cluster == lines->buffer.clusters.count ||
                   child->anchor.character < lines->buffer.clusters.items[cluster].first_char);
}

static skr_status place_next_float(line_layout *l) {
  skr_box *placed = l->next_float;
  l->next_float = child_from(placed->next, skr_box_floats);
  return skr_place_float(l->html, l->floats, placed, l->y);
}

// Places the floats that fit on the line in hand beside the text before them.
static skr_status place_floats_on_line(line_layout *l, size_t first) {
  const skr_lines *lines = l->box->lines;
  double used = 0;
  for (size_t i = first; l->next_float && i < lines->buffer.clusters.count; i++) {
    const size_t character = lines->buffer.clusters.items[i].first_char;
    find_room(l, first, 0);
    while (l->next_float && l->next_float->anchor.character <= character) {
      if (i > first && used + skr_outer_size(l->next_float, SKR_AXIS_X) > l->width)
        return SKR_OK;
      SKR_TRY(place_next_float(l));
      find_room(l, first, 0);
    }
    used += skr_cluster_width(lines, i);
    if (used > l->width || skr_cluster_codepoint(&lines->buffer, i) == '\n')
      return SKR_OK;
  }
  while (l->next_float && used + skr_outer_size(l->next_float, SKR_AXIS_X) <= l->width) {
    SKR_TRY(place_next_float(l));
    find_room(l, first, 0);
  }
  return SKR_OK;
}

// Breaks off the next line. While its first word does not fit beside the floats, it moves down. If
// it turns out so tall that it meets further floats, it is broken again for that height.
static skr_status fit_line(line_layout *l, size_t first, skr_line_box *line) {
  const skr_lines *lines = l->box->lines;
  for (double height = 0;;) {
    const double next_y = find_room(l, first, height), width = l->width;
    *line = skr_next_line(lines, first, width, /*measuring=*/false);
    line_extent(lines, line, &l->above, &l->below);
    if (line->width > width + SKR_FIT_TOLERANCE && next_y < INFINITY &&
        !l->box->style->text->no_wrap) {
      l->y = next_y;
    } else {
      height = skr_max(l->above + l->below, height);
      find_room(l, first, height);
      if (!(l->width < width))
        return SKR_OK;
    }
    SKR_TRY(skr_svg_charge(l->html->svg, 1 + (line->end - first) / SKR_CHARS_PER_INSTANCE));
  }
}

// The static position of an absolute box: where it stands in the line, or if it would have been a
// block, under that line.
static void place_absolutes(line_layout *l, const skr_line_box *line) {
  const skr_lines *lines = l->box->lines;
  for (size_t i = line->first; comes_before(l->next_absolute, lines, line->end);) {
    skr_box *box = l->next_absolute;
    while (i + 1 < line->end && !comes_before(box, lines, i + 1))
      i++;
    const skr_cluster *cluster = &lines->buffer.clusters.items[i];
    const bool after = cluster->first_char < box->anchor.character;
    const bool in_line = skr_is_inline_level(box->style->display);
    box->x = in_line ? lines->layouts[i].x + (after ? cluster->advance : 0) : 0;
    box->y = l->y + (in_line || (i == line->first && !after) ? 0 : l->above + l->below);
    l->next_absolute = child_from(box->next, skr_box_is_absolute);
  }
}

// Moves on to the next line: past the floats that did not fit on this one, and past those that a
// line break clears.
static skr_status end_line(line_layout *l, const skr_line_box *line) {
  const skr_lines *lines = l->box->lines;
  const skr_inline *last = skr_cluster_inline(lines, line->end - 1);
  l->y += l->above + l->below;
  while (comes_before(l->next_float, lines, line->end))
    SKR_TRY(place_next_float(l));
  if (last != lines->inlines.items && skr_cluster_codepoint(&lines->buffer, line->end - 1) == '\n')
    l->y =
        skr_max(skr_clearance(l->floats, l->box, last->style->box->clear) - l->box->corner.y, l->y);
  return SKR_OK;
}

// Undoes what an earlier layout has changed, and lays out the boxes among the text.
static skr_status prepare(skr_html *html, skr_box *box, skr_layout_size inside) {
  skr_lines *lines = box->lines;
  for (size_t i = 0; i < lines->buffer.clusters.count; i++) {
    lines->buffer.clusters.items[i].advance = lines->layouts[i].advance;
    lines->layouts[i].starts_line = false;
  }
  for (size_t i = 0; i < lines->inlines.count; i++)
    if (lines->inlines.items[i].atomic)
      SKR_TRY(lay_out_atomic_inline(html, lines, &lines->inlines.items[i], inside));
  for (skr_box *child = box->first_child; child; child = child->next)
    if (skr_box_floats(child))
      SKR_TRY(skr_lay_out_shrink_to_fit(html, child, inside));
  box->first_baseline = box->last_baseline = NAN;
  return SKR_OK;
}

skr_status skr_lay_out_lines(skr_html *html, skr_box *box, skr_floats *floats,
                             skr_layout_size inside, double *height) {
  skr_lines *lines = box->lines;
  SKR_TRY(prepare(html, box, inside));
  const skr_box_style *block = box->style->box;
  const bool own_block = box->parent->kind == SKR_BLOCK_BOX;
  const bool cuts = own_block && block->ellipsis && box->style->clips_overflow;
  const double max_lines =
      own_block && block->line_clamp >= 1 ? floorf(block->line_clamp) : INFINITY;
  const size_t count = lines->buffer.clusters.count;
  line_layout l = {.html = html,
                   .box = box,
                   .floats = floats,
                   .next_float = child_from(box->first_child, skr_box_floats),
                   .next_absolute = child_from(box->first_child, skr_box_is_absolute)};
  double number = 1;
  *height = 0;
  for (skr_line_box line = {.last = true}; line.end < count; number++) {
    if (line.last)
      l.right_to_left =
          skr_cluster_info(&lines->buffer, line.end)->direction == SKR_TEXT_RIGHT_TO_LEFT;
    SKR_TRY(place_floats_on_line(&l, line.end));
    SKR_TRY(fit_line(&l, line.end, &line));
    // An ellipsis takes the place of a glyph for good, so an estimate makes none.
    if (!html->estimating && number == max_lines && line.end < count)
      skr_add_clamp_ellipsis(lines, &line, l.width);
    else if (!html->estimating && cuts && line.width > l.width + SKR_FIT_TOLERANCE)
      skr_add_ellipsis(lines, &line, l.width);
    SKR_TRY(place_line(&l, &line));
    place_absolutes(&l, &line);
    const double baseline = l.y + l.above;
    SKR_TRY(end_line(&l, &line));
    if (number == 1)
      box->first_baseline = baseline;
    if (number <= max_lines) { // the other lines overflow
      box->last_baseline = baseline;
      *height = l.y;
    }
  }
  while (l.next_float)
    SKR_TRY(place_next_float(&l));
  return SKR_OK;
}
