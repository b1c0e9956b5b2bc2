// Finds a grid's tracks and places its items, as section 8 of CSS Grid Layout has it.
//
// Lines count from 0 at the start of the explicit grid, and are negative before it, until all are
// shifted at the end. Automatic placement fills the "minor" axis first, which is across the page
// unless the flow is by columns, and adds tracks along the "major" one.
#include "html/grid.h"

#include <string.h>

// An item whose place along an axis is not found yet has this start, and its span as its end.
enum { UNPLACED = INT32_MIN };

// The minor axis has no more tracks than this. Further items share the last ones.
enum { MAX_MINOR_TRACKS = 4096 };

enum { STEPS_PER_INSTANCE = 32 };

// ---- The explicit grid along one axis

typedef struct named_line {
  const char *name;
  int32_t line;
} named_line;

typedef struct grid_template {
  SKR_ARRAY(const skr_css_track *) tracks;
  SKR_ARRAY(named_line) names; // in the order of their lines
  const skr_css_area *areas;
  skr_axis axis;
  int32_t size; // in tracks; the areas may need more than are listed
} grid_template;

// The size that a track counts with when repetitions are fitted, or NaN if it has none.
static double fixed_size(const skr_css_track *track, double whole) {
  const double min = skr_length_or_nan(track->min, whole),
               max = skr_length_or_nan(track->max, whole);
  return isnan(max) ? min : skr_max(min, max);
}

// How often repeat(auto-fill) or repeat(auto-fit) fits in `available`.
static int32_t count_repetitions(const skr_css_track *list, double available, double gap) {
  double once = -gap, repeated = 0, tracks = 0;
  for (; list; list = list->next) {
    if (list->line_name)
      continue;
    const double size = skr_max(fixed_size(list, available), list->repeat ? 1 : 0);
    *(list->repeat ? &repeated : &once) += size + gap;
    tracks += list->repeat != SKR_TRACK_ONCE;
  }
  const double count = floor((available - once) / repeated + 1e-6);
  return count >= 1 && tracks > 0 ? (int32_t)skr_clamp(SKR_MAX_GRID_LINE / tracks, 1, count) : 1;
}

static skr_status add_entry(skr_env *env, grid_template *t, const skr_css_track *entry) {
  if (entry->line_name)
    return skr_array_push(env, &t->names, (named_line){entry->line_name, (int32_t)t->tracks.count});
  return t->tracks.count < SKR_MAX_GRID_LINE ? skr_array_push(env, &t->tracks, entry) : SKR_OK;
}

static skr_status read_template(skr_html *html, skr_box *box, double available, grid_template *t) {
  const skr_css_track *entry = box->style->box->grid.tracks[t->axis];
  const int32_t repetitions =
      count_repetitions(entry, available, skr_gap_along(box, t->axis, available));
  for (int32_t round = 1; entry;) {
    const skr_css_track *first = entry;
    for (; entry && entry->repeat == first->repeat; entry = entry->next) {
      SKR_TRY(skr_svg_charge(html->svg, 1));
      SKR_TRY(add_entry(html->svg->env, t, entry));
    }
    box->grid->repeats_to_fit |= first->repeat != SKR_TRACK_ONCE;
    if (first->repeat && round++ < repetitions)
      entry = first;
  }
  t->areas = box->style->box->grid.areas;
  t->size = (int32_t)SKR_MAX(t->tracks.count, t->areas ? t->areas->end[t->axis] : 0);
  return SKR_OK;
}

// ---- Lines

static bool has_suffix(const char *whole, const char *stem, const char *suffix) {
  const size_t size = strlen(stem);
  return strncmp(whole, stem, size) == 0 && strcmp(whole + size, suffix) == 0;
}

// The line where an area of this name starts or ends, or one that is named after it; or UNPLACED.
static int32_t edge_of_area(const grid_template *t, const char *name, bool is_end) {
  for (const skr_css_area *area = t->areas; area; area = area->next) {
    if (area->name == name)
      return (int32_t)(is_end ? area->end : area->start)[t->axis];
    if (area->name && has_suffix(name, area->name, "-start"))
      return (int32_t)area->start[t->axis];
    if (area->name && has_suffix(name, area->name, "-end"))
      return (int32_t)area->end[t->axis];
  }
  for (size_t i = 0; i < t->names.count; i++)
    if (has_suffix(t->names.items[i].name, name, is_end ? "-end" : "-start"))
      return t->names.items[i].line;
  return UNPLACED;
}

// The line that lies `steps` lines of a name from `from`, which may be backwards. Every line has
// the name NULL, and every line outside the explicit grid has all names.
static int32_t count_lines(const grid_template *t, const char *name, int32_t from, int32_t steps) {
  if (!name)
    return from + steps;
  const int32_t sign = steps > 0 ? 1 : -1;
  for (size_t i = 0; i < t->names.count; i++) {
    const named_line *named = &t->names.items[sign > 0 ? i : t->names.count - 1 - i];
    if (named->name == name && (named->line - from) * sign > 0 && (steps -= sign) == 0)
      return named->line;
  }
  return (sign > 0 ? SKR_MAX(from, t->size) : SKR_MIN(from, 0)) + steps;
}

// UNPLACED for auto or a span.
static int32_t find_line(const grid_template *t, const skr_css_grid_line *line, bool is_end) {
  if (line->span || (!line->name && !line->number))
    return UNPLACED;
  const int32_t edge = line->number ? UNPLACED : edge_of_area(t, line->name, is_end);
  if (edge != UNPLACED)
    return edge;
  return line->number < 0 ? count_lines(t, line->name, t->size + 1, line->number)
                          : count_lines(t, line->name, -1, SKR_MAX(line->number, 1));
}

static void resolve_lines(const grid_template *t, skr_box *item) {
  const skr_css_grid_line *before = &item->own->grid.start[t->axis];
  const skr_css_grid_line *after = &item->own->grid.end[t->axis];
  int32_t start = find_line(t, before, /*is_end=*/false),
          end = find_line(t, after, /*is_end=*/true);
  if (start == UNPLACED && end == UNPLACED) {
    const skr_css_grid_line *span = before->span ? before : after;
    item->area.start[t->axis] = UNPLACED;
    item->area.end[t->axis] = span->name ? 1 : SKR_MAX(span->number, 1);
    return;
  }
  if (end == UNPLACED)
    end = count_lines(t, after->name, start, SKR_MAX(after->number, 1));
  else if (start == UNPLACED)
    start = count_lines(t, before->name, end, -SKR_MAX(before->number, 1));
  item->area.start[t->axis] = SKR_MIN(start, end);
  item->area.end[t->axis] = SKR_MAX(start, end) + (start == end);
}

// ---- Automatic placement

typedef struct cell {
  int32_t major, minor;
} cell;

// Cells are only ever taken, so the first free place for a shape only moves on. Dense packing
// remembers it for shapes up to this size.
enum { SMALL_SPAN = 8 };

typedef struct placer {
  skr_html *html;
  skr_axis major, minor;
  bool dense;
  int32_t count[2];               // of tracks, by axis
  int32_t stride;                 // of `taken`: the most tracks that the minor axis can get
  SKR_ARRAY(bool) taken;          // by major track, and then by minor one
  SKR_ARRAY(int32_t) row_cursors; // by major track: past the items that are locked to it
  cell cursor, dense_cursors[SMALL_SPAN][SMALL_SPAN];
  uint64_t steps;
} placer;

static int32_t span_of(const skr_box *item, skr_axis axis) {
  const int32_t start = item->area.start[axis];
  return item->area.end[axis] - (start == UNPLACED ? 0 : start);
}

static bool is_free(placer *p, cell at, cell size) {
  const int32_t end = SKR_MIN(at.major + size.major, (int32_t)(p->taken.count / (size_t)p->stride));
  for (int32_t major = at.major; major < end; major++) {
    p->steps += 1 + (uint64_t)size.minor / STEPS_PER_INSTANCE;
    if (memchr(p->taken.items + (size_t)major * (size_t)p->stride + at.minor, true,
               (size_t)size.minor))
      return false;
  }
  return true;
}

static skr_status charge_steps(placer *p) {
  const uint64_t instances = p->steps / STEPS_PER_INSTANCE;
  p->steps %= STEPS_PER_INSTANCE;
  return skr_svg_charge(p->html->svg, instances);
}

static skr_status take(placer *p, skr_box *item, cell at, cell size) {
  item->area.start[p->major] = at.major;
  item->area.start[p->minor] = at.minor;
  item->area.end[p->major] = at.major + size.major;
  item->area.end[p->minor] = at.minor + size.minor;
  for (skr_axis axis = SKR_AXIS_X; axis <= SKR_AXIS_Y; axis++)
    p->count[axis] = SKR_MAX(p->count[axis], item->area.end[axis]);
  const size_t stride = (size_t)p->stride, needed = (size_t)item->area.end[p->major] * stride;
  const size_t more = needed - SKR_MIN(needed, p->taken.count);
  p->steps += more / 2 + (uint64_t)size.major * (uint64_t)(size.minor + STEPS_PER_INSTANCE);
  SKR_TRY(charge_steps(p));
  if (more) {
    SKR_TRY(skr_array_reserve(p->html->svg->env, &p->taken, more));
    memset(p->taken.items + p->taken.count, false, more);
    p->taken.count = needed;
  }
  for (int32_t major = at.major; major < at.major + size.major; major++)
    memset(p->taken.items + (size_t)major * stride + at.minor, true, (size_t)size.minor);
  return SKR_OK;
}

// For an item that names its major track alone.
static skr_status place_in_row(placer *p, skr_box *item, cell at, cell size) {
  while (p->row_cursors.count <= (size_t)at.major)
    SKR_TRY(skr_array_push(p->html->svg->env, &p->row_cursors, 0));
  int32_t *cursor = &p->row_cursors.items[at.major];
  at.minor = SKR_MIN(p->dense ? 0 : *cursor, p->stride - size.minor);
  while (at.minor + size.minor < p->stride && !is_free(p, at, size))
    at.minor++;
  *cursor = at.minor + size.minor;
  return take(p, item, at, size);
}

// For an item that names its minor track, or with an UNPLACED `minor` none.
static skr_status place_at_cursor(placer *p, skr_box *item, int32_t minor, cell size) {
  cell start = {0, 0}, *cursor = p->dense ? &start : &p->cursor;
  if (p->dense && minor == UNPLACED && size.major <= SMALL_SPAN && size.minor <= SMALL_SPAN)
    cursor = &p->dense_cursors[size.major - 1][size.minor - 1];
  if (minor != UNPLACED)
    *cursor = (cell){cursor->major + (minor < cursor->minor), minor};
  for (;;) {
    const bool fits = cursor->minor + size.minor <= p->count[p->minor];
    if (fits && is_free(p, *cursor, size))
      break;
    if (minor == UNPLACED && fits) {
      cursor->minor++;
    } else {
      *cursor = (cell){cursor->major + 1, minor == UNPLACED ? 0 : minor};
      SKR_TRY(charge_steps(p));
    }
  }
  const cell at = *cursor;
  cursor->minor += size.minor;
  return take(p, item, at, size);
}

// Items that name both of their tracks go first, then those that name the major one, then the rest.
static skr_status place_items(placer *p, skr_box *first) {
  enum { FIXED, IN_ROW, AT_CURSOR };
  for (int pass = FIXED; pass <= AT_CURSOR; pass++) {
    for (skr_box *item = first; item; item = skr_item_from(item->next)) {
      const cell at = {item->area.start[p->major], item->area.start[p->minor]};
      const cell size = {span_of(item, p->major), span_of(item, p->minor)};
      const int kind = at.major == UNPLACED ? AT_CURSOR : at.minor == UNPLACED ? IN_ROW : FIXED;
      if (kind == pass)
        SKR_TRY(kind == FIXED    ? take(p, item, at, size)
                : kind == IN_ROW ? place_in_row(p, item, at, size)
                                 : place_at_cursor(p, item, at.minor, size));
    }
  }
  return SKR_OK;
}

// ---- The whole grid

// Resolves the lines that the items name along one axis, and shifts them so that none is negative.
// Returns the number of tracks before the explicit grid.
static int32_t resolve_axis(placer *p, const grid_template *t, skr_box *first) {
  size_t names = t->names.count;
  int32_t before = 0;
  for (const skr_css_area *area = t->areas; area; area = area->next)
    names++;
  for (skr_box *item = first; item; item = skr_item_from(item->next)) {
    resolve_lines(t, item);
    p->steps +=
        item->own->grid.start[t->axis].name || item->own->grid.end[t->axis].name ? names : 0;
    if (item->area.start[t->axis] != UNPLACED)
      before = SKR_MAX(before, -item->area.start[t->axis]);
  }
  p->count[t->axis] = before + t->size;
  for (skr_box *item = first; item; item = skr_item_from(item->next)) {
    if (item->area.start[t->axis] != UNPLACED) {
      item->area.start[t->axis] += before;
      item->area.end[t->axis] += before;
    }
    p->count[t->axis] = SKR_MAX(p->count[t->axis], item->area.end[t->axis]);
  }
  return before;
}

// Implicit tracks repeat grid-auto-rows or -columns, forwards after the template and backwards
// before it.
static skr_status make_tracks(skr_html *html, skr_box *box, const grid_template *t,
                              int32_t before) {
  static const skr_css_track automatic = {.min.kind = SKR_LENGTH_AUTO, .max.kind = SKR_LENGTH_AUTO};
  const skr_css_track *cycle[SKR_MAX_GRID_LINE] = {&automatic};
  const int32_t count = box->grid->count[t->axis], listed = (int32_t)t->tracks.count;
  int32_t period = 0;
  for (const skr_css_track *entry = box->style->box->grid.auto_tracks[t->axis];
       entry && period < SKR_MAX_GRID_LINE; entry = entry->next)
    if (!entry->line_name)
      cycle[period++] = entry;
  SKR_TRY(skr_svg_charge(html->svg, 2 * (uint64_t)count + (uint64_t)period));
  period = SKR_MAX(period, 1);
  skr_grid_track *tracks = box->grid->tracks[t->axis] =
      skr_html_alloc(html, (size_t)count + 1, sizeof *tracks);
  if (!tracks)
    return skr_memory_failure(html->svg->env);
  for (int32_t i = -before; i < count - before; i++) {
    const skr_css_track *entry = i < 0        ? cycle[(i % period + period) % period]
                                 : i < listed ? t->tracks.items[i]
                                              : cycle[(i - listed) % period];
    tracks[before + i] = (skr_grid_track){
        .min = entry->min, .max = entry->max, .collapsed = entry->repeat == SKR_AUTO_FIT};
  }
  for (skr_box *item = skr_item_from(box->first_child); item; item = skr_item_from(item->next))
    for (int32_t i = item->area.start[t->axis]; i < item->area.end[t->axis]; i++)
      tracks[i].collapsed = false;
  return SKR_OK;
}

static skr_status place(placer *p, skr_box *box, grid_template templates[2],
                        skr_layout_size inside) {
  skr_box *first = skr_item_from(box->first_child);
  int32_t before[2];
  for (skr_axis axis = SKR_AXIS_X; axis <= SKR_AXIS_Y; axis++) {
    SKR_TRY(read_template(p->html, box, axis == SKR_AXIS_X ? inside.width : inside.height,
                          &templates[axis]));
    before[axis] = resolve_axis(p, &templates[axis], first);
  }
  const int32_t named = p->stride = SKR_MAX(p->count[p->minor], 1);
  for (const skr_box *item = first; item; item = skr_item_from(item->next))
    if (item->area.start[p->major] != UNPLACED && item->area.start[p->minor] == UNPLACED)
      p->stride = SKR_MAX(named, SKR_MIN(p->stride + span_of(item, p->minor), MAX_MINOR_TRACKS));
  SKR_TRY(place_items(p, first));
  for (skr_axis axis = SKR_AXIS_X; axis <= SKR_AXIS_Y; axis++) {
    box->grid->count[axis] = p->count[axis];
    SKR_TRY(make_tracks(p->html, box, &templates[axis], before[axis]));
  }
  return SKR_OK;
}

skr_status skr_place_grid_items(skr_html *html, skr_box *box, skr_layout_size inside) {
  const uint8_t flow = box->style->box->grid.flow;
  const skr_axis major = flow & SKR_FLOW_COLUMN ? SKR_AXIS_X : SKR_AXIS_Y;
  placer p = {.html = html, .major = major, .minor = !major, .dense = flow & SKR_FLOW_DENSE};
  grid_template templates[] = {{.axis = SKR_AXIS_X}, {.axis = SKR_AXIS_Y}};
  const skr_status status = place(&p, box, templates, inside);
  for (size_t i = 0; i < SKR_COUNT_OF(templates); i++) {
    skr_free((void *)templates[i].tracks.items);
    skr_free(templates[i].names.items);
  }
  skr_free(p.taken.items);
  skr_free(p.row_cursors.items);
  return status;
}
