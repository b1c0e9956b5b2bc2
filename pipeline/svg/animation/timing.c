// Parses the timing attributes of an animation element; see timing.h.
#include "svg/animation/timing.h"

#include <stdlib.h>

const char *skr_animation_attribute(const skr_svg *svg, const skr_node *element, const char *name) {
  uint32_t number = 0;
  return skr_tree_attribute_number(svg->tree, name, &number)
             ? skr_node_get(element, (skr_attr)number)
             : NULL;
}

skr_status skr_split_list(skr_svg *svg, skr_arena *arena, const char *text, skr_text_list *list) {
  *list = (skr_text_list){0};
  if (!text)
    return SKR_OK;
  size_t most = 1;
  for (const char *at = text; (at = strchr(at, ';')); at++)
    most++;
  char *next = skr_arena_copy(svg->env, arena, text, strlen(text));
  list->items = next ? skr_arena_alloc(svg->env, arena, most * sizeof *list->items) : NULL;
  if (!list->items)
    return skr_memory_failure(svg->env);
  while (*(next += skr_skip_blanks(next) - next)) {
    char *item = next, *end = item + strcspn(item, ";");
    next = end + (*end == ';');
    while (end > item && skr_is_blank(end[-1]))
      end--;
    *end = 0;
    list->items[list->count++] = item;
  }
  return SKR_OK;
}

// ---- Clock values

// All of a text such as "1.5s", "200ms", "2min", "3" or "01:30.5", with an optional sign.
static bool parse_clock(const char *text, skr_time *time) {
  static const double units[] = {1, 1e-3, 60, 3600};
  text = skr_skip_blanks(text);
  const double sign = *text == '-' ? -1 : 1;
  text = skr_skip_blanks(text + (*text == '-' || *text == '+'));
  double seconds = 0;
  int fields = 0;
  do {
    double field = 0;
    text += fields > 0; // the colon
    if (*text == '-' || *text == '+' || !skr_scan_number(&text, &field))
      return false;
    seconds = 60 * seconds + field;
  } while (++fields < 3 && *text == ':');
  const int unit = *skr_skip_blanks(text) ? skr_parse_keyword(text, "s ms min h", -1) : 0;
  if (unit < 0 || (*skr_skip_blanks(text) && (fields > 1 || skr_is_blank(*text))))
    return false;
  // What is positive stays so, however small.
  *time = skr_time_of(sign * seconds * units[unit]);
  *time += *time == 0 && sign * seconds > 0;
  return true;
}

static void warn_invalid(skr_svg *svg, const skr_node *element, const char *name,
                         const char *text) {
  skr_tree_warn(svg->tree, element, "%s=\"%.60s\" on <%s> is not valid, and is ignored", name, text,
                skr_node_name(element));
}

// A duration of at least `least`, or "indefinite". Otherwise this gives `fallback`.
static skr_time read_duration(skr_svg *svg, const skr_node *element, const char *name,
                              skr_time least, skr_time fallback) {
  const char *text = skr_animation_attribute(svg, element, name);
  skr_time time = SKR_NEVER;
  if (!text || skr_is_keyword(text, "media"))
    return fallback;
  if (skr_is_keyword(text, "indefinite") || (parse_clock(text, &time) && time >= least))
    return time;
  warn_invalid(svg, element, name, text);
  return fallback;
}

// The lesser of repeatCount and repeatDur counts.
static skr_time read_repeat_duration(skr_svg *svg, const skr_node *element, skr_time duration) {
  enum { MISSING = -1 };
  const skr_time by_time = read_duration(svg, element, "repeatDur", 1, MISSING);
  const char *text = skr_animation_attribute(svg, element, "repeatCount");
  double count = INFINITY;
  if (text && !skr_is_keyword(text, "indefinite") &&
      !(skr_parse_number(text, &count) && count > 0)) {
    warn_invalid(svg, element, "repeatCount", text);
    text = NULL;
  }
  if (!text)
    return by_time == MISSING ? duration : by_time;
  const skr_time by_count =
      duration < SKR_NEVER ? skr_round_time(count * (double)duration) : SKR_NEVER;
  return by_time == MISSING ? by_count : SKR_MIN(by_count, by_time);
}

// ---- Lists of begins and ends

// Reads what follows the id in "id.end+1s" or "id.repeat(2)". The names of the two events that mark
// the ends of an interval mean the same times.
static bool parse_syncbase(const char *text, skr_syncbase *syncbase) {
  size_t size = 0;
  while (skr_is_letter(text[size]))
    size++;
  char word[16] = "";
  memcpy(word, text, SKR_MIN(size, sizeof word - 1));
  enum { BEGIN, BEGIN_EVENT, END, END_EVENT, REPEAT };
  const int kind = skr_parse_keyword(word, "begin beginEvent end endEvent repeat", -1);
  text += size;
  if (kind == REPEAT && !(*text++ == '(' && skr_scan_number(&text, &syncbase->repeats) &&
                          syncbase->repeats >= 1 && *text++ == ')'))
    return false;
  syncbase->from_end = kind == END || kind == END_EVENT;
  text = skr_skip_blanks(text);
  return kind >= 0 &&
         (!*text || ((*text == '+' || *text == '-') && parse_clock(text, &syncbase->offset)));
}

// The id ends at the first dot that has no backslash before it. This removes the backslashes.
static skr_status add_syncbase(skr_svg *svg, skr_arena *arena, skr_timing *timing,
                               skr_time_list list, char *item) {
  size_t id_size = 0;
  const char *at = item;
  for (; *at && *at != '.'; at++) {
    at += *at == '\\' && at[1];
    item[id_size++] = *at;
  }
  skr_syncbase syncbase = {.owner = timing, .next_of_owner = timing->syncbases, .list = list};
  if (*at && parse_syncbase(at + 1, &syncbase))
    syncbase.source_element = skr_tree_find(svg->tree, item, id_size);
  if (!syncbase.source_element) { // an event, a key, a wall-clock time or "indefinite"
    timing->ends_by_event |= list == SKR_ENDS;
    return SKR_OK;
  }
  timing->syncbases = skr_arena_alloc(svg->env, arena, sizeof syncbase);
  if (!timing->syncbases)
    return skr_memory_failure(svg->env);
  *timing->syncbases = syncbase;
  return SKR_OK;
}

static int compare_times(const void *first, const void *second) {
  const skr_time a = *(const skr_time *)first, b = *(const skr_time *)second;
  return (a > b) - (a < b);
}

static skr_status read_list(skr_svg *svg, skr_arena *arena, skr_timing *timing,
                            skr_time_list list) {
  static const skr_time at_once = 0;
  const char *name = list == SKR_BEGINS ? "begin" : "end";
  const char *text = skr_animation_attribute(svg, timing->element, name);
  if (!text) {
    timing->offsets[list] = (struct skr_offsets){.times = &at_once, .count = list == SKR_BEGINS};
    return SKR_OK;
  }
  skr_text_list items;
  SKR_TRY(skr_split_list(svg, arena, text, &items));
  SKR_TRY(skr_svg_charge(svg, items.count));
  skr_time *times = skr_arena_alloc(svg->env, arena, (items.count + 1) * sizeof *times);
  if (!times)
    return skr_memory_failure(svg->env);
  size_t count = 0;
  for (size_t i = 0; i < items.count; i++) {
    const char *item = items.items[i];
    if (parse_clock(item, &times[count]))
      count++;
    else if (*item && strchr("+-.0123456789", *item) && !strstr(item, ".begin") &&
             !strstr(item, ".end"))
      warn_invalid(svg, timing->element, name, text);
    else if (*item)
      SKR_TRY(add_syncbase(svg, arena, timing, list, (char *)item));
  }
  qsort(times, count, sizeof *times, compare_times);
  timing->offsets[list] = (struct skr_offsets){.times = times, .count = count};
  return SKR_OK;
}

skr_status skr_read_timing(skr_svg *svg, skr_arena *arena, const skr_node *element,
                           skr_timing *timing) {
  *timing = (skr_timing){
      .element = element,
      .duration = read_duration(svg, element, "dur", 1, SKR_NEVER),
      .min = read_duration(svg, element, "min", 0, 0),
      .max = read_duration(svg, element, "max", 1, SKR_NEVER),
      .restart = (skr_restart)skr_parse_keyword(skr_animation_attribute(svg, element, "restart"),
                                                "always whenNotActive never", SKR_RESTART_ALWAYS),
      .freezes = skr_is_keyword(skr_node_get(element, SKR_ATTR_FILL), "freeze")};
  timing->repeat_duration = read_repeat_duration(svg, element, timing->duration);
  if (timing->min > timing->max || timing->min == SKR_NEVER) {
    timing->max = timing->min == SKR_NEVER ? timing->max : SKR_NEVER;
    timing->min = 0;
  }
  SKR_TRY(read_list(svg, arena, timing, SKR_BEGINS));
  return read_list(svg, arena, timing, SKR_ENDS);
}
