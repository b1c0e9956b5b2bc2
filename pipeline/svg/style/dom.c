// Implements css/dom.h, through which the style engine reads the tree without knowing its types.
//
// As in browsers, attribute selectors see the values that are written in the document. Everything
// else sees animated values.
#include "svg/style/dom.h"

#include "svg/style/controls.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

// ---- The tree

// The engine sees only elements. Two text nodes are never neighbours, so one step is enough.
static const skr_node *skip_text(const skr_node *node) {
  return node && node->tag == SKR_TAG_CHARACTERS ? node->next : node;
}

const skr_node *skr_dom_parent(const skr_node *element) {
  return element->parent;
}

const skr_node *skr_dom_first_child(const skr_node *element) {
  return skip_text(element->first_child);
}

const skr_node *skr_dom_next_sibling(const skr_node *element) {
  return skip_text(element->next);
}

uint32_t skr_dom_index(const skr_node *element) {
  return element->index;
}

uint32_t skr_dom_index_limit(const skr_dom *dom) {
  return dom->tree->node_count;
}

const skr_node *skr_dom_follow(const skr_dom *dom, const char *url) {
  return skr_tree_follow(dom->tree, url);
}

// ---- What selectors test

static skr_dom_attribute to_dom_attribute(const skr_attribute *attribute) {
  return attribute ? (skr_dom_attribute){attribute->value, attribute->length, attribute->name}
                   : (skr_dom_attribute){0};
}

const char *skr_dom_name(const skr_node *element) {
  return skr_node_name(element);
}

skr_dom_attribute skr_dom_id(const skr_node *element) {
  return to_dom_attribute(skr_node_attribute(element, SKR_ATTR_ID));
}

skr_dom_attribute skr_dom_classes(const skr_dom *dom, const skr_node *element) {
  return to_dom_attribute(
      skr_node_attribute(skr_overlay_apply(&dom->overlay, element), SKR_ATTR_CLASS));
}

// Of the attributes in a namespace, the tree keeps only xlink:href, xml:space and xml:lang.
uint32_t skr_dom_attribute_number(const skr_dom *dom, const char *name, bool prefixed) {
  static const skr_attr kept_with_prefix[] = {SKR_ATTR_XLINK_HREF, SKR_ATTR_XML_SPACE,
                                              SKR_ATTR_XML_LANG};
  const int kept = prefixed ? skr_parse_keyword(name, "href space lang", -1) : -1;
  if (kept >= 0)
    return kept_with_prefix[kept];
  if (prefixed)
    skr_tree_warn(dom->tree, NULL,
                  "the attribute \"%.60s\" is in a namespace that selectors cannot see", name);
  uint32_t number = SKR_ATTR_ABSENT;
  skr_tree_attribute_number(dom->tree, name, &number);
  return number;
}

uint32_t skr_dom_attribute_count(const skr_node *element) {
  return element->attribute_count;
}

skr_dom_attribute skr_dom_attribute_at(const skr_node *element, uint32_t index) {
  return to_dom_attribute(&element->attributes[index]);
}

skr_dom_attribute skr_dom_find_attribute(const skr_node *element, uint32_t number) {
  return to_dom_attribute(skr_node_attribute(element, (skr_attr)number));
}

bool skr_dom_is_empty(const skr_node *element) {
  return !element->first_child;
}

bool skr_dom_is_link(const skr_node *element) {
  return (element->tag == SKR_TAG_A || element->tag == SKR_TAG_HTML_A) && skr_node_href(element);
}

bool skr_dom_has_state(const skr_node *element, skr_dom_state state) {
  if (!skr_is_form_control(element))
    return false;
  if (state == SKR_STATE_CHECKED)
    return skr_node_get(element, SKR_ATTR_CHECKED);
  return !skr_node_get(element, SKR_ATTR_DISABLED) == (state == SKR_STATE_ENABLED);
}

const char *skr_dom_language(const skr_node *element) {
  const char *language = skr_node_get(element, SKR_ATTR_XML_LANG);
  return language ? language : skr_node_get(element, SKR_ATTR_LANG);
}

// For :dir(), which goes by HTML's dir attribute and not by the direction property.
const char *skr_dom_direction(const skr_node *element) {
  const char *direction = skr_node_is_html(element) ? skr_node_get(element, SKR_ATTR_DIR) : NULL;
  if (!direction)
    return NULL;
  return strcasecmp(direction, "rtl") == 0 ? "rtl" : "ltr";
}

// ---- An element's own style

skr_dom_own_style skr_dom_style(const skr_node *element) {
  const bool is_box = !element->parent || element->tag == SKR_TAG_FOREIGN_OBJECT;
  return (skr_dom_own_style){.defaults = skr_default_declarations(element),
                             .attribute =
                                 to_dom_attribute(skr_node_attribute(element, SKR_ATTR_STYLE)),
                             .role = skr_node_is_html(element) ? SKR_ROLE_HTML
                                     : is_box                  ? SKR_ROLE_SVG_BOX
                                                               : SKR_ROLE_SVG};
}

skr_dom_own_style skr_dom_pseudo_style(skr_pseudo_element pseudo) {
  const char *defaults = pseudo == SKR_PSEUDO_MARKER        ? "white-space:pre;text-transform:none"
                         : pseudo == SKR_PSEUDO_PLACEHOLDER ? "color:#757575"
                                                            : NULL;
  return (skr_dom_own_style){.defaults = defaults, .role = SKR_ROLE_HTML};
}

// Like snprintf(), it writes only what fits into `room`, and counts all bytes in `size`.
typedef struct key_writer {
  char *bytes;
  size_t size, room;
} key_writer;

static inline void write_bytes(key_writer *key, const void *bytes, size_t size) {
  if (key->size + size <= key->room)
    memcpy(key->bytes + key->size, bytes, size);
  key->size += size;
}

// Writes the attributes that affect style, each as one byte for its name and then its value with
// the terminating zero. The class is left out, since the styler adds the matching rules to the key
// itself.
static inline void write_attributes(key_writer *key, const skr_attribute *attributes,
                                    size_t count) {
  for (const skr_attribute *next = attributes; next < attributes + count; next++) {
    if (next->name < SKR_ATTR_FIRST_PLAIN && next->name != SKR_ATTR_CLASS) {
      write_bytes(key, &(uint8_t){(uint8_t)next->name}, 1);
      write_bytes(key, next->value, (size_t)next->length + 1);
    }
  }
}

static void write_sum(key_writer *key, const skr_animated_sum *animated) {
  const skr_weighted_sum *sum = &animated->sum;
  write_bytes(key, &(uint8_t){(uint8_t)animated->name}, 1);
  write_bytes(key, &sum->underlying_weight, sizeof(double));
  for (size_t i = 0; i < SKR_COUNT_OF(sum->terms); i++) {
    const char *text = sum->terms[i].text ? sum->terms[i].text : "";
    write_bytes(key, text, strlen(text) + 1);
    write_bytes(key, &sum->terms[i].weight, sizeof(double));
  }
}

// Elements with the same key, parent style and matching rules share one computed style. So the key
// has everything else that a style depends on: the defaults, and the attributes that affect it.
// NOLINTNEXTLINE(readability-non-const-parameter): the writer writes to it
size_t skr_dom_style_key(const skr_dom *dom, const skr_node *element, char *key, size_t room) {
  // Markers for the other parts of a key. No attribute in a key has these numbers.
  enum { KIND = SKR_ATTR_FIRST_PLAIN, ANIMATED, SUM };
  key_writer writer = {.bytes = key, .room = room};
  const char *defaults = skr_default_declarations(element);
  if (defaults || skr_node_is_html(element) || !element->parent) {
    write_bytes(&writer, (uint8_t[]){KIND, element->tag}, 2);
    write_bytes(&writer, &defaults, sizeof defaults);
  }
  const skr_animated_element *animated = skr_overlay_find(&dom->overlay, element);
  const skr_node *current = animated ? &animated->node : element;
  write_attributes(&writer, current->attributes, current->attribute_count);
  if (animated && animated->property_count) {
    write_bytes(&writer, &(uint8_t){ANIMATED}, 1);
    write_attributes(&writer, animated->properties, animated->property_count);
  }
  for (const skr_animated_sum *sum = animated ? animated->sums : NULL; sum; sum = sum->next) {
    write_bytes(&writer, &(uint8_t){SUM}, 1);
    write_sum(&writer, sum);
  }
  return writer.size;
}

const char *skr_dom_animated_attribute(const skr_dom *dom, const skr_node *element,
                                       const char *name) {
  uint32_t number = 0;
  return skr_tree_attribute_number(dom->tree, name, &number)
             ? skr_node_get(skr_overlay_apply(&dom->overlay, element), (skr_attr)number)
             : NULL;
}

void skr_dom_warn(skr_dom *dom, const skr_node *element, const char *format, ...) {
  char message[512];
  va_list arguments;
  va_start(arguments, format);
  (void)vsnprintf(message, sizeof message, format, arguments);
  va_end(arguments);
  skr_tree_warn(dom->tree, element, "%s", message);
}
