// SMIL animations, at rest. One that never ends gives its target its first value, if it runs from
// the start. One that ends and freezes gives its last value. One that waits for an event does
// nothing. The values are written into the tree before anything is styled.
#include "svg/walk.h"

#include <string.h>

// What is copied here counts as one instance for this many bytes.
enum { COPIED_BYTES = 16 };

// A longer one counts as a loop.
enum { LONGEST_SEQUENCE = 256 };

typedef struct text {
  const char *start;
  size_t size;
} text;

static const char *attribute(const skr_svg *svg, const skr_node *node, const char *name) {
  uint32_t number = 0;
  return skr_tree_attribute_number(svg->tree, name, &number) ? skr_node_get(node, (skr_attr)number)
                                                             : NULL;
}

static bool says(const skr_svg *svg, const skr_node *node, const char *name, const char *word) {
  return skr_parse_keyword(attribute(svg, node, name), word, -1) == 0;
}

// ---- Timing

typedef enum rest { UNTOUCHED, AT_FIRST, AT_LAST } rest;

typedef struct beginning {
  bool timed;
  double delay;           // if `timed`; only its sign counts
  const skr_node *leader; // the first animation that it begins with or after, or NULL
} beginning;

static beginning read_begin(const skr_svg *svg, const skr_node *node) {
  const char *list = attribute(svg, node, "begin");
  list = skr_skip_blanks(list ? list : "0");
  beginning begin = {0};
  const char *dot = strstr(list, ".end");
  if (dot || (dot = strstr(list, ".begin"))) {
    const char *id = dot;
    while (id > list && id[-1] != ';' && !skr_is_blank(id[-1]))
      id--;
    begin.leader = skr_tree_find(svg->tree, id, (size_t)(dot - id));
  }
  begin.timed = skr_scan_number(&list, &begin.delay);
  return begin;
}

// Files loop a sequence by beginning its first member by the clock, and again after the last.
static skr_status find_loop(skr_svg *svg, beginning begin, bool *loops) {
  for (int i = 0; i < LONGEST_SEQUENCE && begin.leader && !begin.timed; i++) {
    SKR_TRY(skr_svg_count(svg, skr_node_weight(begin.leader)));
    begin = read_begin(svg, begin.leader);
  }
  *loops = begin.leader != NULL;
  return SKR_OK;
}

static rest find_rest(const skr_svg *svg, const skr_node *node, beginning begin, bool loops) {
  if (!begin.timed && !begin.leader)
    return UNTOUCHED;
  const bool stops = attribute(svg, node, "end");
  if (loops || (!stops && (says(svg, node, "repeatCount", "indefinite") ||
                           says(svg, node, "repeatDur", "indefinite"))))
    return begin.timed && begin.delay <= 0 ? AT_FIRST : UNTOUCHED;
  const bool lasts = attribute(svg, node, "dur") && !says(svg, node, "dur", "indefinite");
  if (!lasts && !stops)
    return node->tag == SKR_TAG_SET ? AT_LAST : AT_FIRST;
  return says(svg, node, "fill", "freeze") ? AT_LAST : UNTOUCHED;
}

// ---- Values

static text whole(const char *value) {
  return (text){value, value ? strlen(value) : 0};
}

// Its size is 0 if the animation leaves the value as it is, or only says by how much it changes.
static text find_value(const skr_svg *svg, const skr_node *node, rest at) {
  const char *values = skr_node_get(node, SKR_ATTR_VALUES);
  if (node->tag == SKR_TAG_SET || !values)
    return whole(attribute(svg, node, node->tag == SKR_TAG_SET || at == AT_LAST ? "to" : "from"));
  text value = {0};
  for (const char *next = skr_skip_blanks(values); *next && (at == AT_LAST || !value.start);) {
    value = (text){next, strcspn(next, ";")};
    next = skr_skip_blanks(next + value.size + (next[value.size] != 0));
  }
  return value;
}

// Gives the target an attribute that is the pieces in a row.
static skr_status write_pieces(skr_svg *svg, const skr_node *target, skr_attr name,
                               const text *pieces, size_t count) {
  size_t size = 0;
  for (size_t i = 0; i < count; i++)
    size += pieces[i].size;
  SKR_TRY(skr_svg_count(svg, 1 + size / COPIED_BYTES + target->attribute_count));
  char *value = skr_arena_alloc(svg->env, &svg->tree->arena, size + 1), *at = value;
  if (!value)
    return skr_memory_failure(svg->env);
  for (size_t i = 0; i < count; i++)
    if (pieces[i].size)
      at = mempcpy(at, pieces[i].start, pieces[i].size);
  *at = 0;
  return skr_node_set(svg->tree, target, name, value, size);
}

static skr_status write_transform(skr_svg *svg, const skr_node *node, const skr_node *target,
                                  skr_attr name, text value) {
  const char *type = skr_node_get(node, SKR_ATTR_TYPE);
  const char *base = says(svg, node, "additive", "sum") ? skr_node_get(target, name) : NULL;
  const text pieces[] = {whole(base), whole(type ? type : "translate"), whole("("), value,
                         whole(")")};
  return write_pieces(svg, target, name, pieces, SKR_COUNT_OF(pieces));
}

// An animated property beats the style sheets, as the end of the style attribute does.
static skr_status write_property(skr_svg *svg, const skr_node *target, skr_attr name, text value) {
  const text pieces[] = {whole(skr_node_get(target, SKR_ATTR_STYLE)), whole(";"),
                         whole(skr_attr_name(name)), whole(":"), value};
  return write_pieces(svg, target, SKR_ATTR_STYLE, pieces, SKR_COUNT_OF(pieces));
}

static skr_status settle(skr_svg *svg, const skr_node *node) {
  const char *href = skr_node_href(node), *spelling = attribute(svg, node, "attributeName");
  const skr_node *target = href ? skr_tree_follow(svg->tree, href) : node->parent;
  const skr_attr name = spelling ? skr_attr_named(spelling) : SKR_ATTR_COUNT;
  const beginning begin = read_begin(svg, node);
  bool loops = false;
  SKR_TRY(find_loop(svg, begin, &loops));
  const rest at = find_rest(svg, node, begin, loops);
  if (!target || name == SKR_ATTR_COUNT || name == SKR_ATTR_ID || name == SKR_ATTR_STYLE ||
      at == UNTOUCHED)
    return SKR_OK;
  const text value = find_value(svg, node, at);
  const bool transform = name == SKR_ATTR_TRANSFORM || name == SKR_ATTR_GRADIENT_TRANSFORM ||
                         name == SKR_ATTR_PATTERN_TRANSFORM;
  if (value.size == 0 || transform != (node->tag == SKR_TAG_ANIMATE_TRANSFORM))
    return SKR_OK;
  if (transform)
    return write_transform(svg, node, target, name, value);
  if (says(svg, node, "additive", "sum"))
    return SKR_OK;
  return name > SKR_ATTR_XML_SPACE && name < SKR_ATTR_LANG
             ? write_property(svg, target, name, value)
             : write_pieces(svg, target, name, &value, 1);
}

skr_status skr_svg_settle_animations(skr_svg *svg) {
  const uint32_t *counts = svg->tree->tag_counts;
  const skr_node *root = svg->tree->root;
  if (!counts[SKR_TAG_ANIMATE] && !counts[SKR_TAG_ANIMATE_TRANSFORM] && !counts[SKR_TAG_SET])
    return SKR_OK;
  for (const skr_node *node = root; node; node = skr_node_following(node, root)) {
    if (node->tag == SKR_TAG_ANIMATE || node->tag == SKR_TAG_ANIMATE_TRANSFORM ||
        node->tag == SKR_TAG_SET) {
      SKR_TRY(skr_svg_count(svg, skr_node_weight(node)));
      SKR_TRY(settle(svg, node));
    }
  }
  return SKR_OK;
}
