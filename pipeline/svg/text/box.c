// Fits a text into the box that its attribute data-card-box gives, so that a template can take text
// of any length. SVG itself never wraps, and this is no part of it.
//
// The text is tried at its own size and then in small steps down to half of it. The first size at
// which its words, wrapped, stay within the box is taken. If there is none, the text is cut short
// with an ellipsis. Advances are proportional to the size, so one shaping serves all sizes: each
// line becomes a text chunk, and the layout's frame is scaled.
#include "svg/text/layout.h"

#include "scene/canvas.h"
#include "text/line_break.h"
#include "text/unicode.h"

#include <string.h>

enum { SIZE_STEPS = 20 };
#define MIN_SCALE 0.5
#define PAGE_MARGIN 0.05 // of the page, which a box of width "auto" leaves free
#define SLACK 1e-6       // so that rounding does not lose a line that fits exactly

// Lengths are in the space of the line, before the text is scaled.
typedef struct text_box {
  skr_text_layout *layout;
  double width, height;
  double line_height;
  double start;      // along the line: where each line is anchored
  bool *may_break;   // before each character
  bool splits_words; // that are wider than a line
} text_box;

static double or_zero(double coordinate) {
  return isnan(coordinate) ? 0 : coordinate;
}

// ---- The box

// As much as the text's anchor leaves between the margins of the page. A text that starts nearer to
// one edge than that may come as near to the other.
static double width_on_page(const text_box *box) {
  const skr_text_layout *layout = box->layout;
  const skr_svg *svg = layout->svg;
  skr_affine to_line;
  if (!skr_invert(skr_concat(skr_canvas_get_transform(svg->canvas), layout->frame), &to_line))
    return 0;
  const skr_rect page = skr_map_rect(to_line, (skr_rect){0, 0, svg->width, svg->height});
  const double before = box->start - page.x0, after = page.x1 - box->start;
  const double margin = PAGE_MARGIN * (page.x1 - page.x0);
  const skr_text_style *style = layout->spans.items[0].item.style->text;
  if (style->anchor == SKR_CSS_ANCHOR_MIDDLE)
    return 2 * skr_max(skr_min(before, after) - margin, skr_min(before, after) / 2);
  const bool runs_on = (style->anchor == SKR_CSS_ANCHOR_START) != (bool)style->right_to_left;
  const double ahead = runs_on ? after : before, behind = runs_on ? before : after;
  return skr_max(ahead - skr_min(margin, skr_max(behind, 0)), ahead / 2);
}

// Returns false if the text has no box.
static bool read_box(text_box *box) {
  const skr_text_layout *layout = box->layout;
  const skr_node *node = layout->spans.items[0].item.node;
  const char *value = skr_node_get(node, SKR_ATTR_DATA_CARD_BOX);
  if (!value)
    return false;
  for (size_t i = 0; i < layout->spans.count; i++) // these decide the length in their own ways
    if (layout->spans.items[i].on_path ||
        skr_svg_get(layout->svg, layout->spans.items[i].item.node, SKR_ATTR_TEXT_LENGTH))
      return false;
  const skr_span *span = skr_cluster_span(layout, 0);
  const skr_font_metrics *font = &span->run_style->metrics;
  const skr_length specified = span->item.style->text->line_height;
  box->line_height = specified.kind == SKR_LENGTH_AUTO
                         ? font->ascent + font->descent + font->line_gap
                         : skr_length_resolve(specified, span->run_style->params.size);
  box->start = or_zero(layout->chars.items[0].along) + layout->chars.items[0].shift_along;
  double sides[2] = {0, box->line_height};
  const size_t count = skr_parse_numbers(value, sides, SKR_COUNT_OF(sides));
  if (strcmp(value, "auto") == 0)
    sides[0] = width_on_page(box);
  else if (count < 1 || count > SKR_COUNT_OF(sides) || sides[0] <= 0 ||
           (count > 1 && sides[1] <= 0))
    skr_tree_warn(layout->svg->tree, node,
                  "data-card-box=\"%.60s\" is ignored: it takes a width and perhaps a height, as "
                  "positive numbers, or auto",
                  value);
  box->width = sides[0];
  box->height = sides[1];
  return count <= SKR_COUNT_OF(sides) && box->width > 0 && box->height > 0 && box->line_height > 0;
}

// ---- Lines

static bool is_space(const skr_text_buffer *buffer, size_t cluster) {
  return skr_cluster_codepoint(buffer, cluster) == ' ';
}

// The end of the line that begins at the cluster `first`, with as many words as fit into `width`.
// Spaces at its end take no room. Returns `first` if not even one word fits.
static size_t line_end(const text_box *box, size_t first, double width) {
  const skr_text_buffer *buffer = &box->layout->buffer;
  size_t end = first;
  for (size_t i = first; i < buffer->clusters.count; i++) {
    if (box->may_break[buffer->clusters.items[i].first_char])
      end = i;
    width -= buffer->clusters.items[i].advance;
    if (width < -SLACK && !is_space(buffer, i))
      return end > first || !box->splits_words ? end : SKR_MAX(i, first + 1);
  }
  return buffer->clusters.count;
}

// Wraps the text at a scale, as far as the box has room. Returns the end of the last line that it
// holds, and sets `*last_line` to that line's start.
static size_t fill(const text_box *box, double scale, size_t *last_line) {
  const size_t count = box->layout->buffer.clusters.count;
  const double room = skr_max(floor(box->height / (scale * box->line_height) + SLACK), 1);
  size_t end = 0;
  for (size_t line = 0; (double)line < room && end < count; line++) {
    *last_line = end;
    end = line_end(box, end, box->width / scale);
    if (end == *last_line)
      break;
  }
  return end;
}

static void find_breaks(const text_box *box) {
  const skr_text_buffer *buffer = &box->layout->buffer;
  skr_find_line_breaks(buffer->codepoints.items, buffer->codepoints.count, box->may_break);
}

// Keeps of the last line what leaves room for an ellipsis, and shapes the text again.
static skr_status cut_short(const text_box *box, size_t last_line) {
  skr_text_layout *layout = box->layout;
  skr_text_buffer *buffer = &layout->buffer;
  // No font's ellipsis is wider than its em.
  const double em = skr_cluster_span(layout, last_line)->run_style->params.size;
  size_t end = line_end(box, last_line, box->width / MIN_SCALE - em);
  end = SKR_MIN(end, buffer->clusters.count - 1);
  while (end > last_line && is_space(buffer, end - 1))
    end--;
  const size_t last = buffer->clusters.items[end].first_char;
  buffer->codepoints.items[last] = SKR_ELLIPSIS;
  buffer->codepoints.count = buffer->chars.count = layout->chars.count = last + 1;
  SKR_TRY(skr_text_buffer_shape(layout->svg->text->typesetter, buffer));
  find_breaks(box);
  return SKR_OK;
}

// Makes each further line a chunk. Returns whether there is any.
static bool break_lines(const text_box *box, double scale, size_t last_line) {
  skr_text_layout *layout = box->layout;
  skr_text_buffer *buffer = &layout->buffer;
  size_t first = 0;
  while (first < last_line) {
    const size_t end = line_end(box, first, box->width / scale);
    if (end == buffer->clusters.count)
      break;
    for (size_t i = end; i > first && is_space(buffer, i - 1); i--)
      buffer->clusters.items[i - 1].advance = buffer->clusters.items[i - 1].letter_spacing = 0;
    first = end;
    const size_t character = buffer->clusters.items[first].first_char;
    buffer->chars.items[character].boundary = SKR_NEW_PARAGRAPH;
    layout->chars.items[character].along = box->start;
    layout->chars.items[character].shift_across += box->line_height;
  }
  return first > 0;
}

// ---- Sizes

// One line keeps its baseline as it shrinks. Several keep the top of the first.
static void scale_frame(const text_box *box, double scale, bool has_lines) {
  skr_text_layout *layout = box->layout;
  const skr_span *span = skr_cluster_span(layout, 0);
  const double across = or_zero(layout->chars.items[0].across) +
                        layout->chars.items[0].shift_across +
                        (has_lines ? span->baseline - span->run_style->metrics.ascent : 0);
  const skr_affine scaling = {scale, 0, 0, scale, box->start * (1 - scale), across * (1 - scale)};
  layout->frame = skr_concat(layout->frame, scaling);
}

// A text that places its own lines is only shrunk, until the widest fits. Returns false for a text
// of one chunk.
static bool shrink_chunks(const text_box *box) {
  const skr_text_buffer *buffer = &box->layout->buffer;
  double widest = 0, width = 0;
  bool several = false;
  for (size_t i = 0; i < buffer->clusters.count; i++) {
    const bool begins = i > 0 && skr_cluster_info(buffer, i)->boundary == SKR_NEW_PARAGRAPH;
    several |= begins;
    width = (begins ? 0 : width) + buffer->clusters.items[i].advance;
    widest = skr_max(widest, width);
  }
  if (several && widest > box->width)
    scale_frame(box, box->width / widest, /*has_lines=*/true);
  return several;
}

static skr_status wrap(text_box *box) {
  const size_t count = box->layout->buffer.clusters.count;
  double scale = 1;
  size_t last_line = 0;
  bool fits = false;
  find_breaks(box);
  for (int step = 0; step <= SIZE_STEPS && !fits; step++) {
    scale = 1 - (1 - MIN_SCALE) * step / SIZE_STEPS;
    box->splits_words = step == SIZE_STEPS;
    fits = fill(box, scale, &last_line) == count;
  }
  if (!fits)
    SKR_TRY(cut_short(box, last_line));
  scale_frame(box, scale, break_lines(box, scale, last_line));
  return SKR_OK;
}

skr_status skr_fit_text_in_box(skr_text_layout *layout) {
  text_box box = {.layout = layout};
  if (!layout->buffer.clusters.count || !read_box(&box) || shrink_chunks(&box))
    return SKR_OK;
  box.may_break = skr_alloc(layout->svg->env, layout->buffer.chars.count, sizeof *box.may_break);
  const skr_status status = box.may_break ? wrap(&box) : skr_memory_failure(layout->svg->env);
  skr_free(box.may_break);
  return status;
}
