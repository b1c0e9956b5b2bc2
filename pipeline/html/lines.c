// Breaks shaped text into lines, greedily, and positions the clusters of each: alignment,
// justification, the line's height, and the ellipsis of text that is cut off.
#include "html/box.h"

#include "text/unicode.h"

// A line may be this much too wide and still fit. Diagram tools give a label exactly the width that
// a browser measured, and browsers round to 64ths of a pixel.
#define FIT_TOLERANCE (1.0 / 32)

typedef struct line_box {
  size_t first, end; // clusters
  size_t visible;    // the end of the clusters that are drawn; spaces and a newline after them hang
  double width;      // up to `visible`
  bool last;         // of its paragraph
  bool hyphenated;   // it ends in a soft hyphen, which its width includes
} line_box;

static double cluster_width(const skr_lines *lines, size_t i) {
  return lines->layouts[i].space_before + lines->buffer.clusters.items[i].advance +
         lines->layouts[i].space_after;
}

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

// The longest line from cluster `first` on that fits in `available`. `whole` is all that has been
// taken so far, and `fitting` is the line up to the latest break opportunity. A word that is too
// long overflows, unless it may be split.
static line_box next_line(const skr_lines *lines, size_t first, double available, bool measuring) {
  line_box whole = {.first = first, .end = first, .visible = first}, fitting = whole;
  double pen = 0;
  while (whole.end < lines->buffer.clusters.count) {
    const size_t i = whole.end;
    const bool hangs = may_hang(lines, i);
    if (lines->layouts[i].may_break && i > first) {
      const double hyphen = lines->layouts[i - 1].hyphen;
      // A break at a soft hyphen needs room for the hyphen, unless it is the only break.
      if (hyphen == 0 || pen + hyphen <= available + FIT_TOLERANCE || fitting.end == first) {
        fitting = whole;
        fitting.width += hyphen;
        fitting.hyphenated = hyphen > 0;
      }
    }
    pen += cluster_width(lines, i);
    if (!hangs && pen > available + FIT_TOLERANCE && fitting.end > first)
      return fitting;
    if (!hangs && pen > available + FIT_TOLERANCE && i > first &&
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

static double indent_of(const skr_box *box, size_t first, double width) {
  return first == 0 && box == box->parent->first_child
             ? skr_length_resolve(box->style->text->indent, width)
             : 0;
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
  for (line_box next = {0}; next.end < lines->buffer.clusters.count;) {
    next = next_line(lines, next.end, wrapped ? -INFINITY : INFINITY, /*measuring=*/true);
    widest = skr_max(widest, next.width + indent_of(box, next.first, 0));
  }
  return widest;
}

skr_widths skr_lines_widths(skr_box *box) {
  const double min_content = widest_line(box, /*wrapped=*/true);
  return (skr_widths){.min_content = min_content,
                      .max_content = widest_line(box, /*wrapped=*/false)};
}

// Lays out an atomic inline, and leaves its y relative to the baseline of its line. One with no
// baseline stands on its bottom margin edge.
static skr_status lay_out_atomic_inline(skr_html *html, skr_lines *lines, skr_inline *span,
                                        skr_layout_size inside) {
  skr_box *atomic = span->atomic;
  SKR_TRY(skr_lay_out_shrink_to_fit(html, atomic, inside));
  if (span->first < span->end)
    lines->buffer.clusters.items[span->first].advance = skr_outer_size(atomic, SKR_AXIS_X);
  const double height = skr_outer_size(atomic, SKR_AXIS_Y);
  const double baseline =
      atomic->kind == SKR_BLOCK_BOX ? atomic->last_baseline : atomic->first_baseline;
  const bool hides_baseline = atomic->kind == SKR_BLOCK_BOX && atomic->style->clips_overflow;
  const double above =
      isnan(baseline) || hides_baseline ? height : atomic->margin[SKR_TOP] + baseline;
  span->baseline_shift = skr_inline_baseline_shift(lines, span, above, height - above);
  span->above = skr_max(span->above, above + span->baseline_shift);
  span->below = skr_max(span->below, height - above - span->baseline_shift);
  atomic->y = atomic->margin[SKR_TOP] - above - span->baseline_shift;
  return SKR_OK;
}

// How far a line reaches above and below its baseline. With line-height: normal, fallback fonts
// count too.
static void line_extent(const skr_lines *lines, const line_box *line, double *above,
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
static double justify(skr_text_buffer *buffer, const line_box *line, double free_space) {
  size_t spaces = 0;
  for (size_t i = line->first; i < line->visible; i++)
    spaces += skr_cluster_codepoint(buffer, i) == ' ';
  for (size_t i = line->first; i < line->visible; i++)
    if (skr_cluster_codepoint(buffer, i) == ' ')
      buffer->clusters.items[i].advance += free_space / (double)spaces;
  return spaces ? 0 : free_space;
}

// Ends a line with an ellipsis. Clusters are dropped from the end until it fits, and the last one
// dropped lends it its glyph. If an atomic inline would have to go, the line is left to be clipped.
static void add_ellipsis(skr_lines *lines, line_box *line, double available) {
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
    width -= cluster_width(lines, --cut);
    if (skr_cluster_inline(lines, cut)->atomic)
      return;
  } while (cut > line->first + 1 && width + advance > available + FIT_TOLERANCE);
  skr_cluster *cluster = &lines->buffer.clusters.items[cut];
  for (size_t i = cluster->first_glyph; i < cluster[1].first_glyph;
       i++) // a glyph of no size is not drawn
    lines->buffer.glyphs.items[i] = (skr_glyph){.font = run_style->font,
                                                .size = i == cluster->first_glyph ? (float)size : 0,
                                                .id = glyph_id};
  cluster->advance = advance;
  lines->buffer.chars.items[cluster->first_char].owner = 0; // it has the style of the block
  lines->layouts[cut] = (skr_cluster_layout){0};
  line->visible = cut + 1;
  line->width = width + advance;
  line->hyphenated = false;
}

static skr_status place_line(skr_html *html, skr_box *box, const line_box *line, bool right_to_left,
                             double baseline) {
  skr_lines *lines = box->lines;
  skr_text_buffer *buffer = &lines->buffer;
  const skr_text_align align = box->style->text->align;
  const double indent = indent_of(box, line->first, box->width);
  double free_space = box->width - indent - line->width;
  if (line->hyphenated)
    buffer->clusters.items[line->end - 1].advance = lines->layouts[line->end - 1].hyphen;
  if (align == SKR_TEXT_ALIGN_JUSTIFY && !line->last && free_space > 0)
    free_space = justify(buffer, line, free_space);
  double x =
      free_space * fraction_before(align, right_to_left, free_space) + (right_to_left ? 0 : indent);
  SKR_TRY(skr_text_buffer_reorder(html->svg->env, buffer, line->first, line->visible));
  for (size_t k = 0; k < buffer->visual_order.count; k++) {
    const size_t i = buffer->visual_order.items[k];
    skr_cluster_layout *layout = &lines->layouts[i];
    skr_box *atomic = skr_cluster_inline(lines, i)->atomic;
    layout->x = x + (skr_runs_right_to_left(skr_cluster_info(buffer, i)) ? layout->space_after
                                                                         : layout->space_before);
    layout->y = baseline;
    layout->hangs = layout->hyphen > 0 && !(line->hyphenated && i + 1 == line->end);
    x += cluster_width(lines, i);
    if (atomic) {
      atomic->x = layout->x + atomic->margin[SKR_LEFT];
      atomic->y += baseline;
    }
  }
  lines->layouts[line->first].starts_line = true;
  for (size_t i = line->visible; i < line->end; i++)
    lines->layouts[i].hangs = true;
  return SKR_OK;
}

// For the last line under line-clamp. The ellipsis replaces the space at which the line was broken,
// if there is one.
static void add_clamp_ellipsis(skr_lines *lines, line_box *line, double available) {
  if (line->visible < line->end)
    line->width += cluster_width(lines, line->visible++);
  add_ellipsis(lines, line, available);
}

skr_status skr_lay_out_lines(skr_html *html, skr_box *box, skr_layout_size inside, double *height) {
  skr_lines *lines = box->lines;
  for (size_t i = 0; i < lines->inlines.count; i++)
    if (lines->inlines.items[i].atomic)
      SKR_TRY(lay_out_atomic_inline(html, lines, &lines->inlines.items[i], inside));
  const skr_box_style *block = box->style->box;
  const bool own_block = box->parent->kind == SKR_BLOCK_BOX;
  const double max_lines =
      own_block && block->line_clamp >= 1 ? floorf(block->line_clamp) : INFINITY;
  const size_t count = lines->buffer.clusters.count;
  double y = *height = 0, line_number = 1;
  box->first_baseline = box->last_baseline = NAN;
  bool right_to_left = false;
  for (line_box next = {.last = true}; next.end < count; line_number++) {
    double above, below;
    if (next.last)
      right_to_left =
          skr_cluster_info(&lines->buffer, next.end)->direction == SKR_TEXT_RIGHT_TO_LEFT;
    const double available = box->width - indent_of(box, next.end, box->width);
    next = next_line(lines, next.end, available, /*measuring=*/false);
    line_extent(lines, &next, &above, &below);
    if (line_number == max_lines && next.end < count)
      add_clamp_ellipsis(lines, &next, available);
    else if (own_block && block->ellipsis && box->style->clips_overflow &&
             next.width > available + FIT_TOLERANCE)
      add_ellipsis(lines, &next, available);
    SKR_TRY(place_line(html, box, &next, right_to_left, y + above));
    if (line_number == 1)
      box->first_baseline = y + above;
    if (line_number <= max_lines) { // the other lines overflow
      box->last_baseline = y + above;
      *height = y + above + below;
    }
    y += above + below;
  }
  return SKR_OK;
}
