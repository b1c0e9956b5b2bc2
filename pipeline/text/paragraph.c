// Wraps text into a box, for the paragraphs of skrender/text.h. The text is shaped once, and each
// line then takes as many whole words as fit.
#include "text/line.h"
#include "text/line_break.h"

typedef struct line_span {
  size_t first, end; // of its clusters, without the spaces after them
  size_t next;       // where the next line begins
} line_span;

// `allowed` says for each character whether a line may break before it. Spaces at a line's end take
// no room, and a line always takes at least one cluster.
static line_span next_line(const skr_text_buffer *buffer, const bool *allowed, size_t first,
                           double room) {
  line_span fitted = {first, first, first}, all = fitted;
  double width = 0;
  for (size_t i = first; i < buffer->clusters.count; i++) {
    const skr_cluster *cluster = &buffer->clusters.items[i];
    if (i > first && skr_cluster_info(buffer, i)->boundary == SKR_NEW_PARAGRAPH)
      break;
    if (all.end > first && allowed[cluster->first_char])
      fitted = all;
    width += cluster->advance;
    const bool is_space = skr_cluster_codepoint(buffer, i) == ' ';
    if (!is_space && width > room && all.end > first)
      return fitted.end > first ? fitted : all;
    all.next = i + 1;
    all.end = is_space ? all.end : i + 1;
  }
  return all;
}

static skr_status place_lines(skr_text_line *line, const bool *allowed,
                              const skr_paragraph *paragraph, skr_rect *lines) {
  const skr_text_buffer *buffer = &line->buffer;
  const skr_font_metrics *font = &line->style->metrics;
  const skr_rect box = paragraph->box;
  const double room = box.x1 - box.x0, x = box.x0 + room * line->align;
  const double height = paragraph->line_height > 0 ? paragraph->line_height
                                                   : font->ascent + font->descent + font->line_gap;
  double count = 0, widest = 0;
  for (size_t first = 0; first < buffer->clusters.count; count++)
    first = next_line(buffer, allowed, first, room).next;
  const double top = box.y0 + (box.y1 - box.y0 - count * height) * paragraph->vertical_align;
  // As in CSS, half of what the line has beyond the font's height goes above.
  double baseline = top + (height + font->ascent - font->descent) / 2;
  for (line_span span = {0}; span.next < buffer->clusters.count; baseline += height) {
    span = next_line(buffer, allowed, span.next, room);
    SKR_TRY(skr_place_line(line, span.first, span.end, x, baseline));
    widest = skr_max(widest, line->width);
  }
  *lines = (skr_rect){x - widest * line->align, top, x + widest * (1 - line->align),
                      top + count * height};
  return SKR_OK;
}

skr_status skr_lay_out_paragraph(skr_fonts *fonts, const char *text, const skr_paragraph *paragraph,
                                 const skr_text_options *options, skr_text_line *line,
                                 skr_rect *lines) {
  const skr_rect box = paragraph->box;
  SKR_TRY(skr_shape_text(fonts, text, options, /*has_paragraphs=*/true, line));
  if (!isfinite(box.x0 + box.y0 + box.x1 + box.y1 + paragraph->line_height +
                paragraph->vertical_align) ||
      !(box.x1 > box.x0) || paragraph->line_height < 0)
    return skr_fail(fonts->env, SKR_ERROR_ARGUMENT,
                    "a paragraph needs a finite box with some width, and no negative line height");
  const size_t count = line->buffer.codepoints.count;
  bool *allowed = skr_alloc(fonts->env, count, sizeof *allowed);
  if (!allowed)
    return skr_memory_failure(fonts->env);
  if (count)
    skr_find_line_breaks(line->buffer.codepoints.items, count, allowed);
  const skr_status status = place_lines(line, allowed, paragraph, lines);
  skr_free(allowed);
  return status;
}

skr_status skr_paragraph_measure(skr_fonts *fonts, const char *text, const skr_paragraph *paragraph,
                                 const skr_text_options *options, skr_rect *lines) {
  skr_text_line line;
  *lines = (skr_rect){0};
  const skr_status status = skr_lay_out_paragraph(fonts, text, paragraph, options, &line, lines);
  skr_free_line(&line);
  return status;
}
