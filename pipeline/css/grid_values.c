// The values of CSS Grid Layout: track lists, named areas, the lines of an item, and their
// shorthands.
#include "css/property.h"

// A template has at most this many entries and this many named areas.
enum { MAX_ENTRIES = 4 * SKR_MAX_GRID_LINE, MAX_AREAS = 256 };

// ---- Track lists. Their entries are gathered in styler->items.

static bool read_flex(skr_css_reader *r, skr_length *bound) {
  skr_css_reader after = *r;
  double factor = 0;
  if (!skr_scan_number(&after.at, &factor) || !(factor >= 0) || !skr_read_word(&after, "fr"))
    return false;
  r->at = after.at;
  bound->kind = SKR_LENGTH_AUTO;
  bound->keyword = SKR_TRACK_FLEX;
  bound->pixels = skr_min(factor, 1e9);
  return true;
}

static bool read_bound(skr_css_reader *r, skr_length *bound) {
  const int word = skr_read_keyword(r, "auto min-content max-content");
  if (word < 0)
    return read_flex(r, bound) || skr_read_length(r, SKR_NOT_NEGATIVE, bound);
  bound->kind = SKR_LENGTH_AUTO;
  bound->keyword = (uint8_t)word;
  return true;
}

static bool is_flexible(const skr_length *bound) {
  return bound->kind == SKR_LENGTH_AUTO && bound->keyword == SKR_TRACK_FLEX;
}

static bool add_entry(skr_css_reader *r, const skr_css_track *entry) {
  return r->styler->items.count < MAX_ENTRIES * sizeof *entry &&
         skr_css_gather(r->styler, entry, sizeof *entry);
}

static bool read_track(skr_css_reader *r, skr_track_repeat repeat) {
  enum { MINMAX, FIT_CONTENT };
  skr_css_track track;
  memset(&track, 0, sizeof track);
  track.repeat = (uint8_t)repeat;
  const int function = skr_read_function(r, "minmax fit-content");
  if (function == MINMAX)
    return read_bound(r, &track.min) && !is_flexible(&track.min) && skr_read_char(r, ',') &&
           read_bound(r, &track.max) && skr_read_close(r) && add_entry(r, &track);
  if (function == FIT_CONTENT) {
    if (!skr_read_length(r, SKR_NOT_NEGATIVE, &track.max) || !skr_read_close(r))
      return false;
    track.max.kind = SKR_LENGTH_AUTO;
    track.max.keyword = SKR_TRACK_FIT_CONTENT;
  } else if (!read_bound(r, &track.max)) {
    return false;
  }
  if (function == FIT_CONTENT || is_flexible(&track.max))
    track.min.kind = SKR_LENGTH_AUTO;
  else
    track.min = track.max;
  return add_entry(r, &track);
}

// Reads any names in square brackets.
static bool read_line_names(skr_css_reader *r, skr_track_repeat repeat) {
  while (skr_read_char(r, '[')) {
    skr_css_track entry;
    memset(&entry, 0, sizeof entry);
    entry.repeat = (uint8_t)repeat;
    while ((entry.line_name = skr_read_name(r)))
      if (!add_entry(r, &entry))
        return false;
    if (!skr_read_char(r, ']'))
      return false;
  }
  return true;
}

static bool ends_list(const skr_css_reader *r) {
  return !*r->at || *r->at == '/' || *r->at == ')';
}

// Starts past the opening bracket. A list may have only one automatic repetition.
static bool read_repeat(skr_css_reader *r, bool *has_automatic) {
  const int automatic = skr_read_keyword(r, "? auto-fill auto-fit");
  const skr_track_repeat repeat = SKR_MAX(automatic, 0);
  double count = 1;
  if ((repeat ? *has_automatic : !skr_read_number(r, &count) || count < 1) ||
      !skr_read_char(r, ','))
    return false;
  *has_automatic |= repeat != SKR_TRACK_ONCE;
  const size_t start = r->styler->items.count;
  do {
    if (!read_line_names(r, repeat) || !read_track(r, repeat) || !read_line_names(r, repeat))
      return false;
  } while (!ends_list(r));
  const size_t size = r->styler->items.count - start;
  const size_t copies = (size_t)skr_min(count, MAX_ENTRIES) - 1;
  for (size_t at = 0; at < copies * size; at += sizeof(skr_css_track)) {
    skr_css_track entry;
    memcpy(&entry, r->styler->items.items + start + at, sizeof entry);
    if (!add_entry(r, &entry))
      return false;
  }
  return skr_read_close(r);
}

bool skr_value_tracks(skr_css_reader *r, const skr_property *property, skr_value *value) {
  (void)property;
  if (skr_read_word(r, "none"))
    return true;
  bool has_automatic = false;
  do {
    if (!read_line_names(r, SKR_TRACK_ONCE) ||
        !(skr_read_function(r, "repeat") == 0 ? read_repeat(r, &has_automatic)
                                              : read_track(r, SKR_TRACK_ONCE)) ||
        !read_line_names(r, SKR_TRACK_ONCE))
      return false;
  } while (!ends_list(r));
  value->pointer = skr_css_take_list(r->styler, sizeof(skr_css_track));
  return value->pointer != NULL;
}

// ---- Named areas

typedef struct area_list {
  skr_css_area areas[MAX_AREAS]; // the first is the whole template
  uint32_t cells[MAX_AREAS];     // how many have each name
  size_t count;
} area_list;

static bool add_cell(area_list *list, const char *name, uint32_t column, uint32_t row) {
  size_t i = 1;
  while (i < list->count && list->areas[i].name != name)
    i++;
  if (i == MAX_AREAS || !name)
    return false;
  skr_css_area *area = &list->areas[i];
  if (i == list->count) {
    list->count++;
    *area = (skr_css_area){.name = name, .start = {column, row}};
  }
  list->cells[i]++;
  area->end[0] = SKR_MAX(area->end[0], column + 1);
  area->end[1] = row + 1;
  return column >= area->start[0];
}

// Adds one string of cells. A run of full stops is a cell with no name.
static bool add_row(skr_styler *styler, area_list *list, const char *text) {
  skr_css_area *whole = list->areas;
  uint32_t column = 0;
  for (size_t size; *(text = skr_skip_blanks(text)); text += size, column++) {
    const bool unnamed = *text == '.';
    size = unnamed ? strspn(text, ".") : skr_name_size(text);
    if (size == 0 || column == SKR_MAX_GRID_LINE || !skr_css_charge(styler, list->count) ||
        !(unnamed || add_cell(list, skr_css_intern(styler, text, size), column, whole->end[1])))
      return false;
  }
  if (whole->end[1]++ == 0)
    whole->end[0] = column;
  return column > 0 && column == whole->end[0] && whole->end[1] <= SKR_MAX_GRID_LINE;
}

// NULL unless each area is a filled rectangle.
static const skr_css_area *finish_areas(skr_styler *styler, area_list *list) {
  for (size_t i = 1; i < list->count; i++) {
    const skr_css_area *area = &list->areas[i];
    if (list->cells[i] != (area->end[0] - area->start[0]) * (area->end[1] - area->start[1]))
      return NULL;
  }
  return list->areas->end[1]
             ? skr_css_intern_list(styler, list->areas, list->count, sizeof *list->areas)
             : NULL;
}

bool skr_value_areas(skr_css_reader *r, const skr_property *property, skr_value *value) {
  (void)property;
  if (skr_read_word(r, "none"))
    return true;
  area_list list = {.count = 1};
  for (const char *row; (row = skr_read_string(r));)
    if (!add_row(r->styler, &list, row))
      return false;
  value->pointer = finish_areas(r->styler, &list);
  return value->pointer != NULL;
}

// ---- Items

bool skr_value_grid_line(skr_css_reader *r, const skr_property *property, skr_value *value) {
  (void)property;
  skr_css_grid_line *line = &value->grid_line;
  if (skr_read_word(r, "auto"))
    return true;
  for (double number = 0; !ends_list(r);) {
    if (!line->span && skr_read_word(r, "span"))
      line->span = true;
    else if (!line->number && skr_read_number(r, &number))
      line->number = (int32_t)skr_clamp(number, -SKR_MAX_GRID_LINE, SKR_MAX_GRID_LINE);
    else if (line->name || !(line->name = skr_read_name(r)))
      return false;
  }
  return (line->name || line->number) && !(line->span && line->number < 0);
}

bool skr_value_grid_flow(skr_css_reader *r, const skr_property *property, skr_value *value) {
  (void)property;
  const char *start = r->at;
  for (int word; (word = skr_read_keyword(r, "row column dense")) >= 0;)
    value->keyword |= (uint8_t)word;
  return r->at != start;
}

// ---- Shorthands

// grid-row, grid-column and grid-area. A line that is left out copies the opposite one, or the
// first, if that is just a name.
bool skr_expand_grid_lines(skr_css_reader *r, const skr_property *shorthand,
                           skr_settings *settings) {
  (void)shorthand;
  skr_setting *lines = settings->items;
  for (size_t i = 0; i < settings->count; i++) {
    if (i == 0 || skr_read_char(r, '/')) {
      if (!skr_read_setting(r, &lines[i]))
        return false;
      continue;
    }
    const skr_setting *model = &lines[i < 2 ? 0 : i - 2];
    lines[i].given = model->given && !model->value.grid_line.number && !model->value.grid_line.span;
    memcpy(&lines[i].value, &model->value, sizeof model->value);
  }
  return true;
}

// The order of the longhands of grid. Those of grid-template are the first three.
enum { ROWS, COLUMNS, AREAS, AUTO_ROWS, AUTO_COLUMNS, FLOW };

static void give(skr_setting *setting, const void *pointer) {
  setting->value.pointer = pointer;
  setting->given = true;
}

// Rows such as [top] "a b" 40px [middle], each with its areas and perhaps a size.
static bool read_rows_with_areas(skr_css_reader *r, skr_setting *items) {
  area_list list = {.count = 1};
  r->styler->items.count = 0;
  do {
    const char *row = read_line_names(r, SKR_TRACK_ONCE) ? skr_read_string(r) : NULL;
    if (!row || !add_row(r->styler, &list, row))
      return false;
    skr_css_reader automatic = {.at = "auto", .styler = r->styler};
    const bool sized = !ends_list(r) && !strchr("\"'[", *r->at);
    if (!read_track(sized ? r : &automatic, SKR_TRACK_ONCE) || !read_line_names(r, SKR_TRACK_ONCE))
      return false;
  } while (!ends_list(r));
  give(&items[ROWS], skr_css_take_list(r->styler, sizeof(skr_css_track)));
  give(&items[AREAS], finish_areas(r->styler, &list));
  return items[AREAS].value.pointer &&
         (!skr_read_char(r, '/') || skr_read_setting(r, &items[COLUMNS]));
}

// One side of the slash: a template, or in the shorthand grid "auto-flow" with implicit tracks.
static bool read_half(skr_css_reader *r, skr_settings *settings, int which) {
  skr_setting *items = settings->items;
  bool dense = skr_read_word(r, "dense");
  if (!skr_read_word(r, "auto-flow"))
    return !dense && skr_read_setting(r, &items[which]);
  if (settings->count <= FLOW || items[FLOW].given)
    return false;
  dense = dense || skr_read_word(r, "dense");
  items[FLOW].value.keyword = (which == COLUMNS ? SKR_FLOW_COLUMN : 0) | dense * SKR_FLOW_DENSE;
  items[FLOW].given = true;
  return ends_list(r) || skr_read_setting(r, &items[AUTO_ROWS + which]);
}

bool skr_expand_grid(skr_css_reader *r, const skr_property *shorthand, skr_settings *settings) {
  (void)shorthand;
  if (strpbrk(r->at, "\"'"))
    return read_rows_with_areas(r, settings->items);
  if (!read_half(r, settings, ROWS))
    return false;
  if (skr_read_char(r, '/'))
    return read_half(r, settings, COLUMNS);
  return settings->items[ROWS].given && !settings->items[ROWS].value.pointer; // none
}
