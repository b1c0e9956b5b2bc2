// The values of the properties of fonts and text. Where one is relative to the inherited font, the
// reader's font is the parent's.
#include "css/property.h"

// ---- Choosing a font

// A name without quotes may be several words.
const char *skr_read_family_name(skr_css_reader *r) {
  skr_styler *styler = r->styler;
  if (*r->at == '"' || *r->at == '\'')
    return skr_read_string(r);
  const size_t start = styler->items.count;
  for (const char *word = NULL; (word = skr_read_name(r));)
    if (!skr_css_gather(styler, " ", 1) || !skr_css_gather(styler, word, strlen(word)))
      return NULL;
  const size_t size = styler->items.count - start;
  styler->items.count = start;
  return size ? skr_css_intern(styler, styler->items.items + start + 1, size - 1) : NULL;
}

static bool read_family(skr_css_reader *r, skr_css_family *family) {
  const bool quoted = *r->at == '"' || *r->at == '\'';
  family->name = skr_read_family_name(r);
  if (!family->name)
    return false;
  char lower[16];
  const size_t size = strlen(family->name);
  family->generic = !quoted && size == skr_name_size(family->name) &&
                    skr_find_keyword(family->name, size,
                                     "serif sans-serif monospace cursive fantasy system-ui math "
                                     "emoji ui-serif ui-sans-serif ui-monospace ui-rounded") >= 0;
  if (!family->generic)
    return true;
  for (size_t i = 0; i < size; i++)
    lower[i] = skr_lower(family->name[i]);
  family->name = skr_css_intern(r->styler, lower, size);
  return family->name != NULL;
}

bool skr_value_families(skr_css_reader *r, const skr_property *property, skr_value *value) {
  (void)property;
  do {
    skr_css_family family;
    memset(&family, 0, sizeof family);
    if (!read_family(r, &family) || !skr_css_gather(r->styler, &family, sizeof family))
      return false;
  } while (skr_read_char(r, ','));
  value->pointer = skr_css_take_list(r->styler, sizeof(skr_css_family));
  return true;
}

static bool is_multiple_of_font(const char *text) {
  double number = 0;
  return skr_scan_number(&text, &number) &&
         (*text == '%' || skr_find_keyword(text, skr_name_size(text), "em ex ch") >= 0);
}

// A size that derives from a keyword also keeps its ratio to "medium", which is smaller in a
// monospace font; see finish_font() in compute.c.
bool skr_value_font_size(skr_css_reader *r, const skr_property *property, skr_value *value) {
  enum { SMALLER = 8, LARGER };
  static const double sixteenths[] = {9, 10, 13, 16, 18, 24, 32, 48};
  (void)property;
  const skr_text_style *parent = r->font;
  const int word = skr_read_keyword(
      r, "xx-small x-small small medium large x-large xx-large xxx-large smaller larger");
  if (word >= 0 && word < SMALLER) {
    value->font_size[1] = sixteenths[word] / 16;
    value->font_size[0] = value->font_size[1] * r->styler->options.font_size;
    return true;
  }
  const bool multiple = word >= 0 || is_multiple_of_font(r->at);
  skr_length length = SKR_PIXELS(parent->font_size * (word == LARGER ? 1.2 : 1 / 1.2));
  if (word < 0 && !skr_read_length(r, SKR_NOT_NEGATIVE, &length))
    return false;
  value->font_size[0] = skr_clamp(skr_length_resolve(length, parent->font_size), 0, 1e30);
  if (multiple && parent->font_size > 0)
    value->font_size[1] = parent->ratio_to_medium * (value->font_size[0] / parent->font_size);
  return true;
}

bool skr_value_weight(skr_css_reader *r, const skr_property *property, skr_value *value) {
  (void)property;
  const double old = r->font->weight;
  const double bolder = old < 350 ? 400 : old < 550 ? 700 : skr_max(old, 900);
  const double lighter = old < 550 ? skr_min(old, 100) : old < 750 ? 400 : 700;
  const double weights[] = {400, 700, bolder, lighter};
  const int word = skr_read_keyword(r, "normal bold bolder lighter");
  double weight = word < 0 ? 0 : weights[word];
  if (word < 0)
    skr_read_number(r, &weight);
  value->number = (float)weight;
  return weight >= 1 && weight <= 1000;
}

bool skr_value_stretch(skr_css_reader *r, const skr_property *property, skr_value *value) {
  static const float percents[] = {50, 62.5f, 75, 87.5f, 100, 112.5f, 125, 150, 200};
  (void)property;
  const int word = skr_read_keyword(r, "ultra-condensed extra-condensed condensed semi-condensed "
                                       "normal semi-expanded expanded extra-expanded "
                                       "ultra-expanded");
  if (word >= 0) {
    value->number = percents[word];
    return true;
  }
  skr_quantity q;
  if (!skr_read_quantity(r, &q))
    return false;
  value->number = (float)q.percent;
  return q.dimension == SKR_DIMENSION_PERCENT && q.percent >= 0;
}

bool skr_value_slant(skr_css_reader *r, const skr_property *property, skr_value *value) {
  (void)property;
  const int slant = skr_read_keyword(r, "normal italic oblique");
  double degrees = 14;
  if (slant == SKR_CSS_SLANT_OBLIQUE)
    skr_read_angle(r, &degrees);
  value->keyword = (uint8_t)(degrees == 0 ? SKR_CSS_SLANT_NORMAL : slant);
  return slant >= 0;
}

bool skr_value_size_adjust(skr_css_reader *r, const skr_property *property, skr_value *value) {
  skr_read_word(r, "ex-height");
  return skr_read_word(r, "none|from-font") || skr_value_factor(r, property, value);
}

// ---- Features and variations

static bool gather_setting(skr_css_reader *r, const char *tag, double number) {
  skr_css_setting setting = {.value = (float)number};
  memcpy(setting.tag, tag, sizeof setting.tag);
  return skr_css_gather(r->styler, &setting, sizeof setting);
}

// For font-feature-settings the property has the keywords "off on", and a tag may stand alone. A
// variation needs a number.
bool skr_value_font_settings(skr_css_reader *r, const skr_property *property, skr_value *value) {
  if (skr_read_word(r, "normal"))
    return true;
  do {
    const char *tag = skr_read_string(r);
    double number = skr_read_keyword(r, property->words) != 0;
    const bool valued = skr_read_number(r, &number) || property->words[0];
    if (!tag || strlen(tag) != 4 || !valued || !gather_setting(r, tag, number))
      return false;
  } while (skr_read_char(r, ','));
  value->pointer = skr_css_take_list(r->styler, sizeof(skr_css_setting));
  return true;
}

// The font-variant- longhands become lists of OpenType features. `property->words` names the row
// below.
bool skr_value_font_variant(skr_css_reader *r, const skr_property *property, skr_value *value) {
  static const struct {
    const char *name, *words;
    const char *tags[9]; // for each word
    int first_off;       // the words from this one on turn their features off
  } variants[] = {
      {"ligatures",
       "common-ligatures discretionary-ligatures historical-ligatures contextual "
       "no-common-ligatures no-discretionary-ligatures no-historical-ligatures no-contextual none",
       {"ligaclig", "dlig", "hlig", "calt", "ligaclig", "dlig", "hlig", "calt",
        "ligacligdlighligcalt"},
       4},
      {"numeric",
       "lining-nums oldstyle-nums proportional-nums tabular-nums diagonal-fractions "
       "stacked-fractions ordinal slashed-zero",
       {"lnum", "onum", "pnum", "tnum", "frac", "afrc", "ordn", "zero"},
       8},
      {"position", "sub super", {"subs", "sups"}, 2},
      {"east-asian",
       "jis78 jis83 jis90 jis04 simplified traditional full-width proportional-width ruby",
       {"jp78", "jp83", "jp90", "jp04", "smpl", "trad", "fwid", "pwid", "ruby"},
       9}};
  size_t row = 0;
  while (row + 1 < SKR_COUNT_OF(variants) && strcmp(variants[row].name, property->words) != 0)
    row++;
  if (skr_read_word(r, "normal"))
    return true;
  for (int word = 0; (word = skr_read_keyword(r, variants[row].words)) >= 0;)
    for (const char *tag = variants[row].tags[word]; *tag; tag += 4)
      if (!gather_setting(r, tag, word < variants[row].first_off))
        return false;
  value->pointer = skr_css_take_list(r->styler, sizeof(skr_css_setting));
  return value->pointer != NULL;
}

// The value of a lang attribute, or a string.
bool skr_value_language(skr_css_reader *r, const skr_property *property, skr_value *value) {
  (void)property;
  value->pointer = skr_read_string(r);
  if (!value->pointer)
    value->pointer = skr_read_name(r);
  return value->pointer != NULL;
}

// ---- Spacing and decoration

// A percentage is of the font size in CSS Text 4. In an attribute it stays one, for SVG 1.1.
bool skr_value_spacing(skr_css_reader *r, const skr_property *property, skr_value *value) {
  (void)property;
  if (!skr_read_word(r, "normal") && !skr_read_length(r, 0, &value->length))
    return false;
  if (!r->in_attribute)
    value->length = SKR_PIXELS(skr_length_resolve(value->length, r->font->font_size));
  return true;
}

// A factor is inherited as such, and a percentage as the length that it comes to.
bool skr_value_line_height(skr_css_reader *r, const skr_property *property, skr_value *value) {
  (void)property;
  double factor = 0;
  skr_length length;
  if (skr_read_word(r, "normal")) {
    value->length.kind = SKR_LENGTH_AUTO;
  } else if (skr_read_number(r, &factor)) {
    value->length.percent = (float)skr_clamp(factor * 100, 0, 1e30);
    value->length.kind = SKR_LENGTH_RELATIVE;
  } else if (skr_read_length(r, SKR_NOT_NEGATIVE, &length)) {
    value->length.pixels = skr_length_resolve(length, r->font->font_size);
  } else {
    return false;
  }
  return factor >= 0;
}

bool skr_value_shift(skr_css_reader *r, const skr_property *property, skr_value *value) {
  const int kind = skr_read_keyword(r, property->words);
  value->shift.kind = kind < 0 ? SKR_SHIFT_LENGTH : (skr_shift_kind)kind;
  return kind >= 0 || skr_read_length(r, 0, &value->shift.length);
}

bool skr_value_decoration_lines(skr_css_reader *r, const skr_property *property, skr_value *value) {
  (void)property;
  if (skr_read_word(r, "none"))
    return true;
  unsigned lines = 0;
  for (int line = 0; (line = skr_read_keyword(r, "underline overline line-through blink")) >= 0;) {
    if (lines >> line & 1)
      return false;
    lines |= 1U << line;
  }
  value->keyword = lines & (SKR_LINE_UNDER | SKR_LINE_OVER | SKR_LINE_THROUGH);
  return lines != 0;
}

bool skr_read_shadow(skr_css_reader *r, skr_css_shadow *shadow) {
  *shadow = (skr_css_shadow){.color = r->current_color};
  const bool color_first = skr_read_color(r, &shadow->color);
  skr_length dx, dy, blur = {0};
  if (!skr_read_length(r, SKR_NO_PERCENT, &dx) || !skr_read_length(r, SKR_NO_PERCENT, &dy))
    return false;
  skr_read_length(r, SKR_NO_PERCENT | SKR_NOT_NEGATIVE, &blur);
  if (!color_first)
    skr_read_color(r, &shadow->color);
  shadow->dx = dx.pixels;
  shadow->dy = dy.pixels;
  shadow->blur = blur.pixels;
  return true;
}

bool skr_value_text_shadows(skr_css_reader *r, const skr_property *property, skr_value *value) {
  (void)property;
  if (skr_read_word(r, "none"))
    return true;
  do {
    skr_css_shadow shadow;
    if (!skr_read_shadow(r, &shadow) || !skr_css_gather(r->styler, &shadow, sizeof shadow))
      return false;
  } while (skr_read_char(r, ','));
  value->pointer = skr_css_take_list(r->styler, sizeof(skr_css_shadow));
  return true;
}
