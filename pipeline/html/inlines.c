// Shapes a box of lines, and works out all that does not depend on its width: the reach of each
// inline, and where lines may break.
#include "html/box.h"

#include "text/line_break.h"
#include "text/unicode.h"

enum { HYPHEN = 0x2010 };

// As in browsers, fonts reach whole pixels, and the odd pixel of the leading goes below.
static void own_reach(const skr_inline *of, double *above, double *below) {
  const skr_font_metrics *font = &of->type->metrics;
  const skr_length stated = of->style->text->line_height;
  const double ascent = round(font->ascent), natural = ascent + round(font->descent);
  const double height = stated.kind == SKR_LENGTH_AUTO
                            ? natural + round(font->line_gap)
                            : skr_length_resolve(stated, of->type->manner.size);
  *above = ascent + floor((height - natural) / 2);
  *below = height - *above;
}

double skr_inline_raise(const skr_lines *lines, const skr_inline *of, double above, double below) {
  const skr_inline *parent = &lines->inlines.items[of->parent];
  const skr_font_metrics *font = &parent->type->metrics;
  const skr_shift *align = &of->style->box->vertical_align;
  switch (align->kind) {
  case SKR_SHIFT_LENGTH:
    return parent->raise + skr_length_resolve(align->length, above + below);
  case SKR_SHIFT_SUB:
    return parent->raise - parent->type->manner.size / 5 - 1;
  case SKR_SHIFT_SUPER:
    return parent->raise + parent->type->manner.size / 3 + 1;
  case SKR_SHIFT_MIDDLE:
    return parent->raise + font->x_height / 2 - (above - below) / 2;
  case SKR_SHIFT_TEXT_TOP:
    return parent->raise + round(font->ascent) - above;
  case SKR_SHIFT_TEXT_BOTTOM:
    return parent->raise - round(font->descent) + below;
  case SKR_SHIFT_TOP:
    return parent->above - above;
  default:
    return below - parent->below;
  }
}

// An atom's own reach is added when it has been laid out.
static void set_reaches(skr_lines *lines) {
  skr_inline *inlines = lines->inlines.items;
  own_reach(inlines, &inlines->above, &inlines->below);
  for (skr_inline *of = inlines + 1; of < inlines + lines->inlines.count; of++) {
    double above = -INFINITY, below = -INFINITY;
    if (!of->atom) {
      own_reach(of, &above, &below);
      of->raise = skr_inline_raise(lines, of, above, below);
    }
    of->above = skr_max(above + of->raise, inlines[of->parent].above);
    of->below = skr_max(below - of->raise, inlines[of->parent].below);
  }
}

double skr_inline_side(const skr_box_style *style, skr_side side) {
  return skr_length_resolve(style->margin[side], 0) + skr_border_width(style, side) +
         skr_length_resolve(style->padding[side], 0);
}

static void set_ranges(skr_lines *lines) {
  skr_inline *inlines = lines->inlines.items;
  for (size_t i = 0; i < lines->inlines.count; i++)
    inlines[i].first = UINT32_MAX;
  for (size_t i = 0; i < lines->passage.clusters.count; i++) {
    skr_inline *owner = &inlines[skr_cluster_letter(&lines->passage, i)->owner];
    owner->first = SKR_MIN(owner->first, i);
    owner->end = i + 1;
  }
  for (const skr_inline *of = inlines + lines->inlines.count - 1; of > inlines; of--) {
    inlines[of->parent].first = SKR_MIN(inlines[of->parent].first, of->first);
    inlines[of->parent].end = SKR_MAX(inlines[of->parent].end, of->end);
    if (of->first < of->end && !of->atom) {
      const bool leftwards = of->style->text->right_to_left;
      lines->slots[of->first].lead +=
          skr_inline_side(of->style->box, leftwards ? SKR_RIGHT : SKR_LEFT);
      lines->slots[of->end - 1].trail +=
          skr_inline_side(of->style->box, leftwards ? SKR_LEFT : SKR_RIGHT);
    }
  }
}

// `allowed` is what the characters alone say.
static bool may_break_before(const skr_lines *lines, size_t cluster, bool allowed) {
  const uint32_t *at = &lines->passage.text.items[lines->passage.clusters.items[cluster].letter];
  const skr_inline *before = skr_cluster_inline(lines, cluster - 1);
  const skr_text_style *style =
      (before->atom ? &lines->inlines.items[before->parent] : before)->style->text;
  if (style->no_wrap || *at == '\n' || (at[-1] == SKR_SOFT_HYPHEN && style->no_hyphens))
    return false;
  if (style->word_break == SKR_WORD_BREAK_KEEP_ALL)
    return allowed && !(skr_is_word_character(at[-1]) && skr_is_word_character(*at));
  return allowed || (style->word_break == SKR_WORD_BREAK_ALL && *at != ' ');
}

static skr_status set_breaks(skr_label *label, skr_lines *lines) {
  const skr_passage *passage = &lines->passage;
  bool *allowed = skr_label_keep(label, passage->text.count, sizeof *allowed);
  if (!allowed)
    return skr_memory_failure(label->svg->env);
  skr_find_line_breaks(passage->text.items, passage->text.count, allowed);
  for (size_t i = 1; i < passage->clusters.count; i++)
    lines->slots[i].may_break =
        may_break_before(lines, i, allowed[passage->clusters.items[i].letter]);
  return SKR_OK;
}

static void set_tabs(skr_lines *lines) {
  const skr_type *type = lines->inlines.items->type;
  uint32_t space;
  double advance;
  if (!type->font || !skr_font_character(type->font, ' ', &space, &advance))
    return;
  advance *= skr_type_size(type, type->font);
  const double stop = skr_length_resolve(lines->inlines.items->style->text->tab_size, advance);
  double x = 0;
  for (size_t i = 0; stop > 0 && i < lines->passage.clusters.count; i++) {
    const uint32_t c = skr_cluster_character(&lines->passage, i);
    skr_cluster *cluster = &lines->passage.clusters.items[i];
    if (c == '\t')
      cluster->advance = (floor((x + advance / 2) / stop) + 1) * stop - x;
    x = c == '\n' ? 0 : x + cluster->advance;
  }
}

// Shaping has made each soft hyphen a blank of no width.
static void set_hyphens(skr_lines *lines) {
  for (size_t i = 0; i < lines->passage.clusters.count; i++) {
    const skr_cluster *cluster = &lines->passage.clusters.items[i];
    if (skr_cluster_character(&lines->passage, i) != SKR_SOFT_HYPHEN ||
        cluster[1].glyph != cluster->glyph + 1)
      continue;
    skr_glyph *glyph = &lines->passage.glyphs.items[cluster->glyph];
    uint32_t hyphen;
    double advance;
    if (!skr_font_character(glyph->font, HYPHEN, &hyphen, &advance) &&
        !skr_font_character(glyph->font, '-', &hyphen, &advance))
      continue;
    lines->slots[i].hyphen = advance * glyph->size;
    if (lines->slots[i].hyphen > 0)
      glyph->number = hyphen;
  }
}

static bool stands_apart(const skr_lines *lines, const skr_letter *letter) {
  const skr_inline *owner = &lines->inlines.items[letter->owner];
  return letter->owner &&
         (owner->atom || owner->raise != 0 || skr_inline_side(owner->style->box, SKR_LEFT) != 0 ||
          skr_inline_side(owner->style->box, SKR_RIGHT) != 0);
}

skr_status skr_shape_lines(skr_label *label, skr_box *box) {
  skr_lines *lines = box->lines;
  skr_passage *passage = &lines->passage;
  skr_typesetter *typesetter = label->svg->text->typesetter;
  set_reaches(lines);
  for (size_t i = 1; i < passage->letters.count; i++) {
    skr_letter *letter = &passage->letters.items[i];
    if (passage->text.items[i - 1] == '\n')
      letter->boundary = SKR_NEW_PARAGRAPH;
    else if (letter->owner != letter[-1].owner)
      letter->boundary = letter->type != letter[-1].type || stands_apart(lines, letter) ||
                                 stands_apart(lines, letter - 1)
                             ? SKR_NEW_RUN
                             : SKR_NO_LIGATURE;
  }
  SKR_TRY(skr_passage_shape(typesetter, passage));
  lines->slots = skr_label_keep(label, passage->clusters.count, sizeof *lines->slots);
  if (!lines->slots)
    return skr_memory_failure(label->svg->env);
  set_ranges(lines);
  set_tabs(lines);
  set_hyphens(lines);
  return set_breaks(label, lines);
}
