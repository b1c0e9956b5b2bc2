// Operators: their spacing, from a short form of MathML's operator dictionary, and their
// stretching.
#include "html/math.h"

#include "base/utf8.h"

double skr_math_length(skr_html *html, const skr_box *box, const char *name, double otherwise) {
  skr_length length;
  return skr_parse_length(html->svg->dom.styler, box->style,
                          skr_html_attribute(html, box->node, name), &length)
             ? skr_length_resolve(length, otherwise)
             : otherwise;
}

// The operator's one character, or 0.
static uint32_t character_of(const skr_box *mo) {
  const skr_lines *lines = mo->first_child ? mo->first_child->lines : NULL;
  return lines && lines->buffer.codepoints.count == 1 ? lines->buffer.codepoints.items[0] : 0;
}

static bool is_among(uint32_t c, const char *characters) {
  while (*characters)
    if (skr_utf8_next(&characters) == c)
      return true;
  return false;
}

static bool flag_of(const skr_html *html, const skr_box *mo, const char *name, bool otherwise) {
  return skr_parse_keyword(skr_html_attribute(html, mo->node, name), "false true", otherwise);
}

#define FENCES "()[]{}|\u2016\u2308\u2309\u230A\u230B\u27E8\u27E9\u27E6\u27E7"
#define WIDE_ACCENTS "^_~\u00AF\u02C6\u02C7\u02DC\u203E\u23DC\u23DD\u23DE\u23DF\u23B4\u23B5"
#define ARROWS "\u2190\u2192\u2194\u21A6\u21BC\u21C0\u21D0\u21D2\u21D4\u27F5\u27F6\u27F7"
#define INTEGRALS "\u222B\u222C\u222D\u222E"
#define SUMS "\u220F\u2210\u2211\u22C0\u22C1\u22C2\u22C3\u2A00\u2A01\u2A02\u2A04\u2A06"

// The spaces before and after, in eighteenths of an em. Relations, and all else, have five.
static void look_up_spaces(uint32_t c, skr_operator_form form, double spaces[2]) {
  static const struct {
    const char *characters;
    unsigned forms; // a bit for each skr_operator_form
    uint8_t before, after;
  } entries[] = {
      {"\u2061\u2062\u2063\u2064\\", 7, 0, 0},
      {",;:", 7, 0, 3},
      {FENCES WIDE_ACCENTS "!'\"\u00B0\u2032\u2033\u2034", 1 << SKR_PREFIX | 1 << SKR_POSTFIX, 0,
       0},
      {"+-\u00AC\u00B1\u2200\u2203\u2207\u2212\u2213", 1 << SKR_PREFIX, 0, 0},
      {"()[]{}\u2308\u2309\u230A\u230B\u27E8\u27E9!'\u2032\u2033\u2200\u2203\u00AC", 7, 0, 0},
      {"+-/\u00B1\u00F7\u2212\u2213\u2216\u2227\u2228\u2229\u222A\u2295\u2296", 7, 4, 4},
      {SUMS INTEGRALS "*.%@\u00B7\u00D7\u2217\u2218\u2219\u2297\u2299\u22C5", 7, 3, 3}};
  spaces[0] = spaces[1] = 5;
  for (size_t i = 0; i < SKR_COUNT_OF(entries); i++) {
    if (entries[i].forms >> form & 1 && is_among(c, entries[i].characters)) {
      spaces[0] = entries[i].before;
      spaces[1] = entries[i].after;
      return;
    }
  }
}

skr_operator skr_read_operator(skr_html *html, const skr_box *mo, skr_operator_form form) {
  const uint32_t c = character_of(mo);
  const double unit = mo->style->text->font_size / 18;
  double spaces[2];
  form = skr_parse_keyword(skr_html_attribute(html, mo->node, "form"), "prefix infix postfix",
                           (int)form);
  look_up_spaces(c, form, spaces);
  const bool is_wide = is_among(c, WIDE_ACCENTS ARROWS);
  const bool stretches = flag_of(
      html, mo, "stretchy", is_wide || (is_among(c, FENCES) && (c != '|' || form != SKR_INFIX)));
  return (skr_operator){.before = skr_max(skr_math_length(html, mo, "lspace", spaces[0] * unit), 0),
                        .after = skr_max(skr_math_length(html, mo, "rspace", spaces[1] * unit), 0),
                        .stretches = {stretches && is_wide, stretches && !is_wide},
                        .is_large = flag_of(html, mo, "largeop", is_among(c, SUMS INTEGRALS)),
                        .moves_limits = flag_of(html, mo, "movablelimits", is_among(c, SUMS))};
}

skr_status skr_enlarge_operator(skr_html *html, skr_box *mo, skr_axis axis, double target,
                                bool may_scale) {
  skr_math *math = mo->math;
  if (!character_of(mo) || mo->first_child->lines->buffer.glyphs.count != 1 ||
      mo->first_child->lines->buffer.glyphs.items->id == 0) // or no font has it
    return SKR_OK;
  SKR_TRY(skr_enlarge_glyph(html, mo->first_child->lines->buffer.glyphs.items, axis, target,
                            may_scale, &math->glyph));
  math->baseline = math->glyph_origin.y = ceil(math->glyph.above);
  mo->natural = (skr_layout_size){math->glyph.width, math->baseline + ceil(math->glyph.below)};
  mo->measured = false;
  return SKR_OK;
}
