// Parses a declaration's whole value, and expands a shorthand's into its longhands.
#include "css/property.h"

static void list_one(skr_settings *settings, const skr_property *longhand) {
  if (!longhand)
    return;
  skr_setting *setting = &settings->items[settings->count++];
  setting->property = longhand;
  setting->given = setting->follows_color = false;
}

void skr_list_longhands(skr_styler *styler, const skr_property *property, skr_settings *settings) {
  settings->count = 0;
  if (!property->expand) {
    list_one(settings, property);
    return;
  }
  for (const char *name = property->words; *name;) {
    const size_t size = skr_name_size(name);
    list_one(settings, skr_find_property(styler, name, size));
    name = skr_skip_blanks(name + size);
  }
}

bool skr_read_setting(skr_css_reader *r, skr_setting *setting) {
  const char *start = r->at;
  skr_value value;
  memset(&value, 0, sizeof value);
  r->follows_color = false;
  r->styler->items.count = 0;
  if (!*start || !setting->property->read(r, setting->property, &value)) {
    r->at = start;
    return false;
  }
  memcpy(&setting->value, &value, sizeof value);
  setting->given = true;
  setting->follows_color = r->follows_color;
  return true;
}

static void copy_setting(skr_setting *to, const skr_setting *from) {
  const skr_property *property = to->property;
  memcpy(to, from, sizeof *to);
  to->property = property;
}

bool skr_read_settings(skr_css_reader *r, const skr_property *property, skr_css_source source,
                       skr_settings *settings) {
  if (r->styler->status != SKR_OK || !*r->at)
    return false;
  r->in_attribute = source == SKR_FROM_ATTRIBUTE;
  r->unitless = r->in_attribute || property->flags & SKR_UNITLESS ||
                (source == SKR_FROM_STYLE_ATTRIBUTE && property->flags & SKR_QUIRKY);
  if (property->expand)
    return property->expand(r, property, settings) && !*r->at;
  const bool initial = property->flags & SKR_AUTO_INITIAL && skr_read_word(r, "auto");
  return (initial || skr_read_setting(r, &settings->items[0])) && !*r->at;
}

// ---- Shorthands of the usual shapes

bool skr_expand_same(skr_css_reader *r, const skr_property *shorthand, skr_settings *settings) {
  (void)shorthand;
  if (!skr_read_setting(r, &settings->items[0]))
    return false;
  for (size_t i = 1; i < settings->count; i++)
    copy_setting(&settings->items[i], &settings->items[0]);
  return true;
}

// A side that is left out is like the opposite one, or else like the first.
static bool read_sides(skr_css_reader *r, skr_setting *sides, size_t count) {
  if (!skr_read_setting(r, &sides[0]))
    return false;
  for (size_t i = 1; i < count; i++)
    if (!skr_read_setting(r, &sides[i]))
      copy_setting(&sides[i], &sides[i < 2 ? 0 : i - 2]);
  return true;
}

bool skr_expand_sides(skr_css_reader *r, const skr_property *shorthand, skr_settings *settings) {
  (void)shorthand;
  return read_sides(r, settings->items, settings->count);
}

// Reads the next value into the first of these settings that has none yet and accepts it.
static bool read_into_any(skr_css_reader *r, skr_setting *settings, size_t count) {
  for (size_t i = 0; i < count; i++)
    if (!settings[i].given && skr_read_setting(r, &settings[i]))
      return true;
  return false;
}

bool skr_expand_any_order(skr_css_reader *r, const skr_property *shorthand,
                          skr_settings *settings) {
  while (read_into_any(r, settings->items, settings->count) ||
         (shorthand->flags & SKR_LENIENT && skr_read_word(r, "none")))
    continue;
  return true;
}

// ---- The others

bool skr_expand_border(skr_css_reader *r, const skr_property *shorthand, skr_settings *settings) {
  enum { PER_SIDE = 3 }; // width, style and colour
  (void)shorthand;
  while (read_into_any(r, settings->items, PER_SIDE))
    continue;
  for (size_t i = PER_SIDE; i < settings->count; i++)
    copy_setting(&settings->items[i], &settings->items[i - PER_SIDE]);
  return true;
}

// Without a slash and a second list, the vertical radii are read from the same text again.
bool skr_expand_radii(skr_css_reader *r, const skr_property *shorthand, skr_settings *settings) {
  enum { CORNERS = 4 };
  (void)shorthand;
  const char *start = r->at;
  if (!read_sides(r, settings->items, CORNERS))
    return false;
  if (!skr_read_char(r, '/'))
    r->at = start;
  return read_sides(r, settings->items + CORNERS, CORNERS);
}

bool skr_expand_font(skr_css_reader *r, const skr_property *shorthand, skr_settings *settings) {
  enum { SLANT, CAPS, WEIGHT, STRETCH, SIZE, LINE_HEIGHT, FAMILY };
  (void)shorthand;
  skr_setting *items = settings->items;
  // A stretch in percent would be taken for the size, and is not allowed here.
  while (skr_read_word(r, "normal") ||
         read_into_any(r, items, skr_is_letter(*r->at) ? STRETCH + 1 : STRETCH))
    continue;
  return skr_read_setting(r, &items[SIZE]) &&
         (!skr_read_char(r, '/') || skr_read_setting(r, &items[LINE_HEIGHT])) &&
         skr_read_setting(r, &items[FAMILY]);
}

bool skr_expand_font_variant(skr_css_reader *r, const skr_property *shorthand,
                             skr_settings *settings) {
  return skr_read_word(r, "normal") || skr_expand_any_order(r, shorthand, settings);
}

static void give_number(skr_setting *setting, double number) {
  setting->value.number = (float)number;
  setting->given = true;
}

// Each longhand stores whether its synthesis is forbidden, which it is unless the value names it.
bool skr_expand_synthesis(skr_css_reader *r, const skr_property *shorthand,
                          skr_settings *settings) {
  (void)shorthand;
  unsigned allowed = 0;
  for (int word = 0; (word = skr_read_keyword(r, "weight style small-caps position|none")) >= 0;)
    allowed |= 1U << word;
  for (size_t i = 0; i < settings->count; i++) {
    settings->items[i].value.keyword = !(allowed >> i & 1);
    settings->items[i].given = true;
  }
  return true;
}

// The longhands are white-space-collapse, and text-wrap-mode as "does not wrap".
bool skr_expand_white_space(skr_css_reader *r, const skr_property *shorthand,
                            skr_settings *settings) {
  enum { NORMAL, PRE_LINE, PRE_WRAP, PRE };
  const int word = skr_read_keyword(r, "normal pre-line pre-wrap pre");
  if (word < 0)
    return skr_expand_any_order(r, shorthand, settings);
  settings->items[0].value.keyword = word >= PRE_WRAP   ? SKR_SPACES_PRESERVE
                                     : word == PRE_LINE ? SKR_SPACES_PRESERVE_BREAKS
                                                        : SKR_SPACES_COLLAPSE;
  settings->items[1].value.keyword = word == PRE;
  settings->items[0].given = settings->items[1].given = true;
  return true;
}

// With a factor but no basis, as in "flex: 1", the basis is 0 and not auto.
bool skr_expand_flex(skr_css_reader *r, const skr_property *shorthand, skr_settings *settings) {
  (void)shorthand;
  skr_setting *grow = &settings->items[0], *shrink = grow + 1, *basis = grow + 2;
  const bool none = skr_read_word(r, "none");
  give_number(grow, !none);
  give_number(shrink, !none);
  const bool has_factor = !none && skr_read_setting(r, grow);
  if (has_factor)
    skr_read_setting(r, shrink);
  if (!skr_read_setting(r, basis) && has_factor) {
    memset(&basis->value, 0, sizeof basis->value);
    basis->given = true;
  }
  return true;
}
