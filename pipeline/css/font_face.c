// The descriptors of an @font-face rule.
#include "css/property.h"

// Leaves `source` without text if its format is one that FreeType does not read.
static bool read_source(skr_css_reader *r, const char *base, skr_css_font_source *source) {
  memset(source, 0, sizeof *source);
  if (skr_read_function(r, "local") == 0) {
    source->local = true;
    source->text = skr_read_family_name(r);
    return source->text && skr_read_close(r);
  }
  const char *url = skr_read_url(r);
  if (!url)
    return false;
  const char *format = NULL;
  if (skr_read_function(r, "format") == 0 && !(format = skr_read_string(r)))
    format = skr_read_name(r);
  if (!format || skr_parse_keyword(format, "embedded-opentype eot svg", -1) < 0)
    source->text = skr_css_rebase(r->styler, base, url);
  return true;
}

static void read_sources(skr_css_reader *r, const char *base, skr_css_font_face *face) {
  do {
    const char *end = skr_css_find(r->at, ",");
    skr_css_font_source source;
    if (read_source(r, base, &source) && source.text)
      skr_css_gather(r->styler, &source, sizeof source);
    r->at = end;
  } while (skr_read_char(r, ','));
  const skr_css_font_source *sources = skr_css_take_list(r->styler, sizeof *sources);
  face->sources = sources ? sources : face->sources;
}

// Up to six hexadecimal digits. A question mark counts as the digit `wild`.
static bool scan_code_point(skr_css_reader *r, uint32_t wild, uint32_t *code) {
  const char *start = r->at;
  for (*code = 0; r->at - start < 6 && (*r->at == '?' || skr_hex_digit(*r->at) >= 0); r->at++)
    *code = *code * 16 + (*r->at == '?' ? wild : (uint32_t)skr_hex_digit(*r->at));
  return r->at > start;
}

// A range such as U+4?? is read twice: with 0 for each question mark, and with F.
static void read_ranges(skr_css_reader *r, skr_css_font_face *face) {
  do {
    if (skr_lower(r->at[0]) != 'u' || r->at[1] != '+')
      return;
    r->at += 2;
    skr_css_range range = {0};
    skr_css_reader again = *r;
    if (!scan_code_point(r, 0, &range.first) ||
        !scan_code_point(skr_read_char(r, '-') ? r : &again, 15, &range.last) ||
        range.first > range.last || !skr_css_gather(r->styler, &range, sizeof range))
      return;
    r->at = skr_skip_blanks(r->at);
  } while (skr_read_char(r, ','));
  face->ranges = skr_css_take_list(r->styler, sizeof(skr_css_range));
}

// One value of a property, or two for a variable font.
static void read_interval(skr_css_reader *r, skr_value_reader *read, float interval[2]) {
  skr_value from = {0}, to = {0};
  if (!read(r, NULL, &from))
    return;
  if (!read(r, NULL, &to))
    to = from;
  interval[0] = SKR_MIN(from.number, to.number);
  interval[1] = SKR_MAX(from.number, to.number);
}

static void read_percentage(skr_css_reader *r, float *fraction) {
  skr_quantity q;
  if (skr_read_quantity(r, &q) && q.dimension == SKR_DIMENSION_PERCENT && q.percent >= 0)
    *fraction = (float)skr_min(q.percent / 100, 1e3);
}

static void read_descriptor(skr_styler *styler, char *text, const char *base,
                            skr_css_font_face *face) {
  enum {
    FAMILY,
    SOURCE,
    RANGE,
    WEIGHT,
    STRETCH,
    STYLE,
    SCALE,
    ASCENT,
    DESCENT,
    LINE_GAP,
    SETTINGS
  };
  const char *name = NULL;
  size_t size = 0;
  bool important = false;
  skr_css_reader r = {.at = skr_css_split_declaration(text, &name, &size, &important),
                      .styler = styler,
                      .font = styler->initial->text};
  if (!r.at)
    return;
  skr_value slant = {0};
  styler->items.count = 0;
  switch (skr_find_keyword(
      name, size,
      "font-family src unicode-range font-weight font-stretch|font-width font-style "
      "size-adjust ascent-override descent-override line-gap-override "
      "font-feature-settings|font-variation-settings")) {
  case FAMILY:
    face->family = skr_read_family_name(&r);
    break;
  case SOURCE:
    read_sources(&r, base, face);
    break;
  case RANGE:
    read_ranges(&r, face);
    break;
  case WEIGHT:
    read_interval(&r, skr_value_weight, face->weight);
    break;
  case STRETCH:
    read_interval(&r, skr_value_stretch, face->stretch);
    break;
  case STYLE:
    if (skr_value_slant(&r, NULL, &slant))
      face->slant = (skr_css_slant)slant.keyword;
    break;
  case SCALE:
    read_percentage(&r, &face->size_adjust);
    break;
  case ASCENT:
    read_percentage(&r, &face->ascent);
    break;
  case DESCENT:
    read_percentage(&r, &face->descent);
    break;
  case LINE_GAP:
    read_percentage(&r, &face->line_gap);
    break;
  case SETTINGS:
    face->has_settings |= !skr_read_word(&r, "normal");
    break;
  default:
    break;
  }
}

skr_css_font_face *skr_css_read_font_face(skr_styler *styler, char *text, const char *base) {
  skr_css_font_face *face = skr_css_alloc(styler, sizeof *face);
  if (!face)
    return NULL;
  face->size_adjust = 1;
  face->ascent = face->descent = face->line_gap = -1;
  while (*text)
    read_descriptor(styler, skr_css_cut(&text, ";"), base, face);
  return face->family && face->sources ? face : NULL;
}
