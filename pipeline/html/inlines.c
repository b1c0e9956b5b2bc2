// Shapes the text of a box of lines, and works out all that does not depend on its width: how far
// each inline reaches above and below the baseline, tabs, soft hyphens, and where lines may break.
#include "html/layout.h"

#include "text/line_break.h"
#include "text/unicode.h"

// The font's ascent and descent, with half of the leading added to each. As in browsers, the
// metrics are rounded to whole pixels, and an odd pixel of leading goes below.
static void own_extent(const skr_inline *span, double *above, double *below) {
  const skr_font_metrics *font = &span->run_style->metrics;
  const skr_length specified = span->style->text->line_height;
  const double ascent = round(font->ascent), natural = ascent + round(font->descent);
  const double height = specified.kind == SKR_LENGTH_AUTO
                            ? natural + round(font->line_gap)
                            : skr_length_resolve(specified, span->run_style->params.size);
  *above = ascent + floor((height - natural) / 2);
  *below = height - *above;
}

// The offsets of sub and super are Chromium's.
double skr_inline_baseline_shift(const skr_lines *lines, const skr_inline *span, double above,
                                 double below) {
  const skr_inline *parent = &lines->inlines.items[span->parent];
  const skr_font_metrics *font = &parent->run_style->metrics;
  const skr_shift *align = &span->style->box->vertical_align;
  switch (align->kind) {
  case SKR_SHIFT_LENGTH:
    return parent->baseline_shift + skr_length_resolve(align->length, above + below);
  case SKR_SHIFT_SUB:
    return parent->baseline_shift - parent->run_style->params.size / 5 - 1;
  case SKR_SHIFT_SUPER:
    return parent->baseline_shift + parent->run_style->params.size / 3 + 1;
  case SKR_SHIFT_MIDDLE:
    return parent->baseline_shift + font->x_height / 2 - (above - below) / 2;
  case SKR_SHIFT_TEXT_TOP:
    return parent->baseline_shift + round(font->ascent) - above;
  case SKR_SHIFT_TEXT_BOTTOM:
    return parent->baseline_shift - round(font->descent) + below;
  case SKR_SHIFT_TOP:
    return parent->above - above;
  default: // bottom
    return below - parent->below;
  }
}

// An atomic inline's own extent is added later, when it has been laid out.
static void set_extents(skr_lines *lines) {
  skr_inline *inlines = lines->inlines.items;
  own_extent(inlines, &inlines->above, &inlines->below);
  for (skr_inline *span = inlines + 1; span < inlines + lines->inlines.count; span++) {
    double above = -INFINITY, below = -INFINITY;
    if (!span->atomic) {
      own_extent(span, &above, &below);
      span->baseline_shift = skr_inline_baseline_shift(lines, span, above, below);
    }
    span->above = skr_max(above + span->baseline_shift, inlines[span->parent].above);
    span->below = skr_max(below - span->baseline_shift, inlines[span->parent].below);
  }
}

double skr_inline_side(const skr_box_style *style, skr_side side) {
  return skr_length_resolve(style->margin[side], 0) + skr_border_width(style, side) +
         skr_length_resolve(style->padding[side], 0);
}

// Gives each inline its range of clusters, and puts its margins, borders and padding at the ends of
// that. Children come after their parents, so one pass backwards extends each parent by its
// children.
static void set_ranges(skr_lines *lines) {
  skr_inline *inlines = lines->inlines.items;
  for (size_t i = 0; i < lines->inlines.count; i++)
    inlines[i].first = UINT32_MAX;
  for (size_t i = 0; i < lines->buffer.clusters.count; i++) {
    skr_inline *owner = &inlines[skr_cluster_info(&lines->buffer, i)->owner];
    owner->first = SKR_MIN(owner->first, i);
    owner->end = i + 1;
  }
  for (const skr_inline *span = inlines + lines->inlines.count - 1; span > inlines; span--) {
    inlines[span->parent].first = SKR_MIN(inlines[span->parent].first, span->first);
    inlines[span->parent].end = SKR_MAX(inlines[span->parent].end, span->end);
    if (span->first < span->end && !span->atomic) {
      const bool right_to_left = span->style->text->right_to_left;
      lines->layouts[span->first].space_before +=
          skr_inline_side(span->style->box, right_to_left ? SKR_RIGHT : SKR_LEFT);
      lines->layouts[span->end - 1].space_after +=
          skr_inline_side(span->style->box, right_to_left ? SKR_LEFT : SKR_RIGHT);
    }
  }
}

// Applies white-space, hyphens and word-break. `allowed` is the verdict of the Unicode algorithm.
static bool may_break_before(const skr_lines *lines, size_t cluster, bool allowed) {
  const uint32_t *at =
      &lines->buffer.codepoints.items[lines->buffer.clusters.items[cluster].first_char];
  const skr_inline *before = skr_cluster_inline(lines, cluster - 1);
  const skr_text_style *style =
      (before->atomic ? &lines->inlines.items[before->parent] : before)->style->text;
  if (style->no_wrap || *at == '\n' || (at[-1] == SKR_SOFT_HYPHEN && style->no_hyphens))
    return false;
  if (style->word_break == SKR_WORD_BREAK_KEEP_ALL)
    return allowed && !(skr_is_word_character(at[-1]) && skr_is_word_character(*at));
  return allowed || (style->word_break == SKR_WORD_BREAK_ALL && *at != ' ');
}

static skr_status set_breaks(skr_html *html, skr_lines *lines) {
  const skr_text_buffer *buffer = &lines->buffer;
  bool *allowed = skr_html_alloc(html, buffer->codepoints.count, sizeof *allowed);
  if (!allowed)
    return skr_memory_failure(html->svg->env);
  skr_find_line_breaks(buffer->codepoints.items, buffer->codepoints.count, allowed);
  for (size_t i = 1; i < buffer->clusters.count; i++)
    lines->layouts[i].may_break =
        may_break_before(lines, i, allowed[buffer->clusters.items[i].first_char]);
  return SKR_OK;
}

// Widens each tab to the next tab stop, or to the one after it if that is less than half a space
// away.
static void set_tabs(skr_lines *lines) {
  const skr_run_style *run_style = lines->inlines.items->run_style;
  uint32_t space;
  double advance;
  if (!run_style->font || !skr_font_character(run_style->font, ' ', &space, &advance))
    return;
  advance *= skr_font_size(run_style, run_style->font);
  const double stop = skr_length_resolve(lines->inlines.items->style->text->tab_size, advance);
  double x = 0;
  for (size_t i = 0; stop > 0 && i < lines->buffer.clusters.count; i++) {
    const uint32_t c = skr_cluster_codepoint(&lines->buffer, i);
    skr_cluster *cluster = &lines->buffer.clusters.items[i];
    if (c == '\t')
      cluster->advance = (floor((x + advance / 2) / stop) + 1) * stop - x;
    x = c == '\n' ? 0 : x + cluster->advance;
  }
}

// Shaping has made each soft hyphen an invisible glyph of no width. It becomes a real hyphen here,
// which is drawn only if a line ends with it.
static void set_hyphens(skr_lines *lines) {
  for (size_t i = 0; i < lines->buffer.clusters.count; i++) {
    const skr_cluster *cluster = &lines->buffer.clusters.items[i];
    if (skr_cluster_codepoint(&lines->buffer, i) != SKR_SOFT_HYPHEN ||
        cluster[1].first_glyph != cluster->first_glyph + 1)
      continue;
    skr_glyph *glyph = &lines->buffer.glyphs.items[cluster->first_glyph];
    uint32_t hyphen;
    double advance;
    if (!skr_font_character(glyph->font, SKR_HYPHEN, &hyphen, &advance) &&
        !skr_font_character(glyph->font, '-', &hyphen, &advance))
      continue;
    lines->layouts[i].hyphen = advance * glyph->size;
    if (lines->layouts[i].hyphen > 0)
      glyph->id = hyphen;
  }
}

// Whether a character's inline is shifted or spaced away from its neighbours, so that kerning must
// not reach it.
static bool stands_apart(const skr_lines *lines, const skr_char_info *info) {
  const skr_inline *owner = &lines->inlines.items[info->owner];
  return info->owner && (owner->atomic || owner->baseline_shift != 0 ||
                         skr_inline_side(owner->style->box, SKR_LEFT) != 0 ||
                         skr_inline_side(owner->style->box, SKR_RIGHT) != 0);
}

skr_status skr_shape_lines(skr_html *html, skr_box *box) {
  skr_lines *lines = box->lines;
  skr_text_buffer *buffer = &lines->buffer;
  skr_typesetter *typesetter = html->svg->text->typesetter;
  set_extents(lines);
  for (size_t i = 1; i < buffer->chars.count; i++) {
    skr_char_info *info = &buffer->chars.items[i];
    if (buffer->codepoints.items[i - 1] == '\n')
      info->boundary = SKR_NEW_PARAGRAPH;
    else if (info->owner != info[-1].owner)
      info->boundary = info->style != info[-1].style || stands_apart(lines, info) ||
                               stands_apart(lines, info - 1)
                           ? SKR_NEW_RUN
                           : SKR_NO_LIGATURE;
  }
  SKR_TRY(skr_text_buffer_shape(typesetter, buffer));
  lines->layouts = skr_html_alloc(html, buffer->clusters.count, sizeof *lines->layouts);
  if (!lines->layouts)
    return skr_memory_failure(html->svg->env);
  set_ranges(lines);
  set_tabs(lines);
  set_hyphens(lines);
  for (size_t i = 0; i < buffer->clusters.count; i++)
    lines->layouts[i].advance = buffer->clusters.items[i].advance;
  return set_breaks(html, lines);
}
