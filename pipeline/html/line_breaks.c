// Breaks shaped text into lines, greedily, and cuts lines off with an ellipsis.
#include "html/line_breaks.h"

#include "text/unicode.h"

static bool may_hang(const skr_lines *lines, size_t i) {
  const uint32_t c = skr_cluster_codepoint(&lines->buffer, i);
  const skr_text_style *style = skr_cluster_inline(lines, i)->style->text;
  const bool stays = style->white_space == SKR_SPACES_BREAK_SPACES ||
                     (style->white_space == SKR_SPACES_PRESERVE && style->no_wrap);
  return c == '\n' || (c == ' ' && !stays);
}

// overflow-wrap: break-word breaks a word in layout, but does not count for the min-content width.
static bool may_split_word(const skr_lines *lines, size_t i, bool measuring) {
  const skr_text_style *style = skr_cluster_inline(lines, i)->style->text;
  const skr_overflow_wrap needed =
      measuring ? SKR_OVERFLOW_WRAP_ANYWHERE : SKR_OVERFLOW_WRAP_BREAK_WORD;
  return !style->no_wrap &&
         (style->word_break == SKR_WORD_BREAK_WORD || style->overflow_wrap >= needed);
}

// `whole` is all that has been taken so far, and `fitting` is the line up to the latest break
// opportunity.
skr_line_box skr_next_line(const skr_lines *lines, size_t first, double available, bool measuring) {
  skr_line_box whole = {.first = first, .end = first, .visible = first}, fitting = whole;
  double pen = 0;
  while (whole.end < lines->buffer.clusters.count) {
    const size_t i = whole.end;
    const bool hangs = may_hang(lines, i);
    if (lines->layouts[i].may_break && i > first) {
      const double hyphen = lines->layouts[i - 1].hyphen;
      // A break at a soft hyphen needs room for the hyphen, unless it is the only break.
      if (hyphen == 0 || pen + hyphen <= available + SKR_FIT_TOLERANCE || fitting.end == first) {
        fitting = whole;
        fitting.width += hyphen;
        fitting.hyphenated = hyphen > 0;
      }
    }
    pen += skr_cluster_width(lines, i);
    if (!hangs && pen > available + SKR_FIT_TOLERANCE && fitting.end > first)
      return fitting;
    if (!hangs && pen > available + SKR_FIT_TOLERANCE && i > first &&
        may_split_word(lines, i, measuring))
      return whole;
    whole.end++;
    if (!hangs) {
      whole.visible = whole.end;
      whole.width = pen;
    }
    if (skr_cluster_codepoint(&lines->buffer, i) == '\n')
      break;
  }
  whole.last = true;
  return whole;
}

// Clusters are dropped from the end until it fits, and the last one
// dropped lends it its glyph. If an atomic inline would have to go, the line is left to be clipped.
void skr_add_ellipsis(skr_lines *lines, skr_line_box *line, double available) {
  const skr_run_style *run_style = lines->inlines.items->run_style;
  uint32_t glyph_id;
  double advance;
  if (line->visible < line->first + 2 || !run_style->font ||
      !skr_font_character(run_style->font, SKR_ELLIPSIS, &glyph_id, &advance))
    return;
  const double size = skr_font_size(run_style, run_style->font);
  advance *= size;
  double width = line->width;
  size_t cut = line->visible;
  do {
    width -= skr_cluster_width(lines, --cut);
    if (skr_cluster_inline(lines, cut)->atomic)
      return;
  } while (cut > line->first + 1 && width + advance > available + SKR_FIT_TOLERANCE);
  skr_cluster *cluster = &lines->buffer.clusters.items[cut];
  for (size_t i = cluster->first_glyph; i < cluster[1].first_glyph;
       i++) // a glyph of no size is not drawn
    lines->buffer.glyphs.items[i] = (skr_glyph){.font = run_style->font,
                                                .size = i == cluster->first_glyph ? (float)size : 0,
                                                .id = glyph_id};
  cluster->advance = advance;
  lines->buffer.chars.items[cluster->first_char].owner = 0; // it has the style of the block
  skr_cluster_layout *layout = &lines->layouts[cut];
  layout->space_before = layout->space_after = layout->hyphen = 0;
  line->visible = cut + 1;
  line->width = width + advance;
  line->hyphenated = false;
}

// The ellipsis replaces the space at which the line was broken,
// if there is one.
void skr_add_clamp_ellipsis(skr_lines *lines, skr_line_box *line, double available) {
  if (line->visible < line->end)
    line->width += skr_cluster_width(lines, line->visible++);
  skr_add_ellipsis(lines, line, available);
}
