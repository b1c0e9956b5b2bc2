// Breaks shaped text into lines, each as full as it can be, and places their clusters.
#include "html/box.h"

// Browsers compute in 64ths of a pixel, and diagrams give a label the very width that they found.
#define SLACK (1.0 / 32)

enum { ELLIPSIS = 0x2026 };

typedef struct line {
  size_t first, end; // clusters
  size_t visible;    // the end of those that do not hang
  double width;      // of those
  bool last;         // of its paragraph
  bool hyphenated;   // it ends in a soft hyphen, which its width includes
} line;

static double slot_width(const skr_lines *lines, size_t i) {
  return lines->slots[i].lead + lines->passage.clusters.items[i].advance + lines->slots[i].trail;
}

static bool may_hang(const skr_lines *lines, size_t i) {
  const uint32_t c = skr_cluster_character(&lines->passage, i);
  const skr_text_style *style = skr_cluster_inline(lines, i)->style->text;
  const bool stays = style->blanks == SKR_BLANKS_BREAK_SPACES ||
                     (style->blanks == SKR_BLANKS_PRESERVE && style->no_wrap);
  return c == '\n' || (c == ' ' && !stays);
}

static bool may_split_word(const skr_lines *lines, size_t i, bool measuring) {
  const skr_text_style *style = skr_cluster_inline(lines, i)->style->text;
  const skr_overflow_wrap needed =
      measuring ? SKR_OVERFLOW_WRAP_ANYWHERE : SKR_OVERFLOW_WRAP_BREAK_WORD;
  return !style->no_wrap &&
         (style->word_break == SKR_WORD_BREAK_WORD || style->overflow_wrap >= needed);
}

static line next_line(const skr_lines *lines, size_t first, double room, bool measuring) {
  line whole = {.first = first, .end = first, .visible = first}, fitting = whole;
  double pen = 0;
  while (whole.end < lines->passage.clusters.count) {
    const size_t i = whole.end;
    const bool hangs = may_hang(lines, i);
    if (lines->slots[i].may_break && i > first) {
      const double hyphen = lines->slots[i - 1].hyphen;
      if (hyphen == 0 || pen + hyphen <= room + SLACK || fitting.end == first) {
        fitting = whole;
        fitting.width += hyphen;
        fitting.hyphenated = hyphen > 0;
      }
    }
    pen += slot_width(lines, i);
    if (!hangs && pen > room + SLACK && fitting.end > first)
      return fitting;
    if (!hangs && pen > room + SLACK && i > first && may_split_word(lines, i, measuring))
      return whole;
    whole.end++;
    if (!hangs) {
      whole.visible = whole.end;
      whole.width = pen;
    }
    if (skr_cluster_character(&lines->passage, i) == '\n')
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

static double widest_line(skr_box *box, bool wrapped) {
  skr_lines *lines = box->lines;
  for (size_t i = 0; i < lines->inlines.count; i++) {
    const skr_inline *of = &lines->inlines.items[i];
    if (of->atom && of->first < of->end) {
      const skr_widths widths = skr_outer_widths(of->atom);
      lines->passage.clusters.items[of->first].advance = wrapped ? widths.least : widths.most;
    }
  }
  double widest = 0;
  for (line next = {0}; next.end < lines->passage.clusters.count;) {
    next = next_line(lines, next.end, wrapped ? -INFINITY : INFINITY, true);
    widest = skr_max(widest, next.width + indent_of(box, next.first, 0));
  }
  return widest;
}

skr_widths skr_lines_widths(skr_box *box) {
  const double least = widest_line(box, true);
  return (skr_widths){least, widest_line(box, false)};
}

// Leaves the atom's y as a distance from the baseline of its line.
static skr_status lay_out_atom(skr_label *label, skr_lines *lines, skr_inline *of,
                               skr_room inside) {
  skr_box *atom = of->atom;
  SKR_TRY(skr_lay_out_fitting(label, atom, inside));
  if (of->first < of->end)
    lines->passage.clusters.items[of->first].advance = skr_outer_size(atom, SKR_AXIS_X);
  const double height = skr_outer_size(atom, SKR_AXIS_Y);
  const double baseline = atom->kind == SKR_BLOCK_BOX ? atom->last_baseline : atom->first_baseline;
  const bool hides_baseline = atom->kind == SKR_BLOCK_BOX && atom->style->clips_overflow;
  const double above =
      isnan(baseline) || hides_baseline ? height : atom->margin[SKR_TOP] + baseline;
  of->raise = skr_inline_raise(lines, of, above, height - above);
  of->above = skr_max(of->above, above + of->raise);
  of->below = skr_max(of->below, height - above - of->raise);
  atom->y = atom->margin[SKR_TOP] - above - of->raise;
  return SKR_OK;
}

// Where the height of lines is left to the fonts, those that stand in for others count too.
static void line_reach(const skr_lines *lines, const line *of, double *above, double *below) {
  *above = *below = -INFINITY;
  for (size_t i = of->first; i < of->end; i++) {
    const skr_inline *owner = skr_cluster_inline(lines, i);
    const skr_cluster *cluster = &lines->passage.clusters.items[i];
    *above = skr_max(*above, owner->above);
    *below = skr_max(*below, owner->below);
    if (cluster->glyph == cluster[1].glyph ||
        owner->style->text->line_height.kind != SKR_LENGTH_AUTO)
      continue;
    const skr_glyph *glyph = &lines->passage.glyphs.items[cluster->glyph];
    const skr_font_metrics *font = &glyph->font->metrics;
    const double gap = round(font->line_gap * glyph->size);
    if (glyph->font != owner->type->font) {
      *above = skr_max(*above, round(font->ascent * glyph->size) + floor(gap / 2) + owner->raise);
      *below = skr_max(*below, round(font->descent * glyph->size) + ceil(gap / 2) - owner->raise);
    }
  }
}

// The share of the spare room that goes to the left of a line. One that overflows keeps its start.
static double share_before(skr_text_align align, bool leftwards, double spare) {
  if (spare < 0 || align == SKR_TEXT_ALIGN_START || align == SKR_TEXT_ALIGN_JUSTIFY)
    return leftwards;
  if (align == SKR_TEXT_ALIGN_END)
    return !leftwards;
  return align == SKR_TEXT_ALIGN_CENTER ? 0.5 : align == SKR_TEXT_ALIGN_RIGHT;
}

// Widens the spaces, and returns what remains spare.
static double justify(skr_passage *passage, const line *of, double spare) {
  size_t spaces = 0;
  for (size_t i = of->first; i < of->visible; i++)
    spaces += skr_cluster_character(passage, i) == ' ';
  for (size_t i = of->first; i < of->visible; i++)
    if (skr_cluster_character(passage, i) == ' ')
      passage->clusters.items[i].advance += spare / (double)spaces;
  return spaces ? 0 : spare;
}

// Makes an ellipsis of the first cluster that leaves no room for one, and drops those after it. A
// line is left to be clipped if an inline block would have to go.
static void cut_short(skr_lines *lines, line *of, double room) {
  const skr_type *type = lines->inlines.items->type;
  uint32_t number;
  double advance;
  if (of->visible < of->first + 2 || !type->font ||
      !skr_font_character(type->font, ELLIPSIS, &number, &advance))
    return;
  const double size = skr_type_size(type, type->font);
  advance *= size;
  double width = of->width;
  size_t cut = of->visible;
  do {
    width -= slot_width(lines, --cut);
    if (skr_cluster_inline(lines, cut)->atom)
      return;
  } while (cut > of->first + 1 && width + advance > room + SLACK);
  skr_cluster *cluster = &lines->passage.clusters.items[cut];
  for (size_t i = cluster->glyph; i < cluster[1].glyph; i++) // a glyph of no size is not drawn
    lines->passage.glyphs.items[i] = (skr_glyph){
        .font = type->font, .size = i == cluster->glyph ? (float)size : 0, .number = number};
  cluster->advance = advance;
  lines->passage.letters.items[cluster->letter].owner = 0; // it has the style of the block
  lines->slots[cut] = (skr_slot){0};
  of->visible = cut + 1;
  of->width = width + advance;
  of->hyphenated = false;
}

static skr_status place_line(skr_label *label, skr_box *box, const line *of, bool leftwards,
                             double baseline) {
  skr_lines *lines = box->lines;
  skr_passage *passage = &lines->passage;
  const skr_text_align align = box->style->text->align;
  const double indent = indent_of(box, of->first, box->width);
  double spare = box->width - indent - of->width;
  if (of->hyphenated)
    passage->clusters.items[of->end - 1].advance = lines->slots[of->end - 1].hyphen;
  if (align == SKR_TEXT_ALIGN_JUSTIFY && !of->last && spare > 0)
    spare = justify(passage, of, spare);
  double x = spare * share_before(align, leftwards, spare) + (leftwards ? 0 : indent);
  SKR_TRY(skr_passage_reorder(label->svg->env, passage, of->first, of->visible));
  for (size_t k = 0; k < passage->order.count; k++) {
    const size_t i = passage->order.items[k];
    skr_slot *slot = &lines->slots[i];
    skr_box *atom = skr_cluster_inline(lines, i)->atom;
    slot->x = x + (skr_cluster_letter(passage, i)->level % 2 ? slot->trail : slot->lead);
    slot->y = baseline;
    slot->hangs = slot->hyphen > 0 && !(of->hyphenated && i + 1 == of->end);
    x += slot_width(lines, i);
    if (atom) {
      atom->x = slot->x + atom->margin[SKR_LEFT];
      atom->y += baseline;
    }
  }
  lines->slots[of->first].starts_line = true;
  for (size_t i = of->visible; i < of->end; i++)
    lines->slots[i].hangs = true;
  return SKR_OK;
}

// The ellipsis takes the place of the blank at which the line was broken, if there is one.
static void mark_as_cut(skr_lines *lines, line *of, double room) {
  if (of->visible < of->end)
    of->width += slot_width(lines, of->visible++);
  cut_short(lines, of, room);
}

skr_status skr_lay_out_lines(skr_label *label, skr_box *box, skr_room inside, double *height) {
  skr_lines *lines = box->lines;
  for (size_t i = 0; i < lines->inlines.count; i++)
    if (lines->inlines.items[i].atom)
      SKR_TRY(lay_out_atom(label, lines, &lines->inlines.items[i], inside));
  const skr_box_style *block = box->style->box;
  const bool own_block = box->parent->kind == SKR_BLOCK_BOX;
  const double most = own_block && block->most_lines >= 1 ? floorf(block->most_lines) : INFINITY;
  const size_t count = lines->passage.clusters.count;
  double y = *height = 0, number = 1;
  box->first_baseline = box->last_baseline = NAN;
  bool leftwards = false;
  for (line next = {.last = true}; next.end < count; number++) {
    double above, below;
    if (next.last)
      leftwards =
          skr_cluster_letter(&lines->passage, next.end)->direction == SKR_TEXT_RIGHT_TO_LEFT;
    const double room = box->width - indent_of(box, next.end, box->width);
    next = next_line(lines, next.end, room, false);
    line_reach(lines, &next, &above, &below);
    if (number == most && next.end < count)
      mark_as_cut(lines, &next, room);
    else if (own_block && block->ellipsis && box->style->clips_overflow &&
             next.width > room + SLACK)
      cut_short(lines, &next, room);
    SKR_TRY(place_line(label, box, &next, leftwards, y + above));
    if (number == 1)
      box->first_baseline = y + above;
    if (number <= most) { // the other lines overflow
      box->last_baseline = y + above;
      *height = y + above + below;
    }
    y += above + below;
  }
  return SKR_OK;
}
