// The inside of the style engine.
//
//   sheet.c      style sheets -> rules: one for each distinct selector, with its blocks
//   index.c      an element -> the few rules that may match it, which match.c then tries
//   styler.c     an element -> its cascade: the matching rules and its own style attributes
//   memo.c       a style attribute -> its declarations, which other elements often had too
//   compute.c    a cascade and a parent's style -> a computed style
//
// Declarations stay text until a style is computed, since var(), em and currentColor depend on the
// element. Every value that a style points to is stored once, so equal values have one address.
//
// A failure (memory, time, the limit on work) sticks to the styler, and every later call returns
// it. On the way out everything merely looks invalid or unmatched.
#pragma once

#include "base/table.h"
#include "css/reader.h"

typedef struct skr_selector skr_selector;

// Where a declaration was written decides which lengths may go without a unit.
typedef enum skr_css_source {
  SKR_FROM_SHEET,
  SKR_FROM_STYLE_ATTRIBUTE, // of an SVG element
  SKR_FROM_ATTRIBUTE,
} skr_css_source;

typedef struct skr_declaration {
  const skr_property *property; // NULL for a custom property
  const char *name;             // of a custom property; shared
  const char *value;
  struct skr_memo *memo; // or NULL
  uint8_t source;        // skr_css_source
  bool important;
} skr_declaration;

// The declarations between one pair of braces.
typedef struct skr_css_block {
  const struct skr_css_block *earlier; // under the same selector
  const skr_declaration *declarations;
  const struct skr_css_layer *layer; // or NULL
  uint32_t count, order;
} skr_css_block;

typedef struct skr_css_layer {
  struct skr_css_layer *outer, *first_child, *last_child, *next;
  uint32_t rank; // a higher one wins
} skr_css_layer;

typedef struct skr_css_rule {
  const skr_selector *selector;
  const skr_css_block *blocks;
  struct skr_css_rule *next_in_bucket;
  struct skr_cascade *alone; // of elements that nothing else styles, once there is one
  uint32_t specificity;
} skr_css_rule;

// All that an element's style depends on, besides its parent's. Like elements share one.
typedef struct skr_cascade {
  const skr_node *element;         // the first that had it
  const skr_style *parent, *style; // the latest that were asked for
  bool combines;                   // the selector of one of its rules does
  const skr_css_rule *rules[];     // ends with NULL; this is the start of the cascade's key
} skr_cascade;

struct skr_styler {
  skr_env *env;
  skr_dom *dom;
  skr_styler_options options;
  skr_status status;
  uint64_t work, next_check;
  skr_arena arena;
  skr_table shared;     // values, by their bytes
  skr_table properties; // by their spelling

  SKR_ARRAY(skr_css_rule *) rules;
  const skr_css_font_face *font_faces;
  skr_table keyframes;              // by the address of their name
  skr_table buckets;                // of the index
  skr_css_rule *universal_rules;    // those that are in none
  unsigned own_keys, ancestor_keys; // a bit for each kind of test that rules are filed under
  skr_table searches;               // their results; see match.c
  skr_table type_counts;            // for :nth-of-type()

  struct skr_sheet_loader *loader; // while sheets are being added
  uint32_t matchings;              // how often an element's rules have been looked for

  // By the index of an element. Each is made when it is first needed.
  skr_cascade **node_cascades; // of those in instances, which are styled many times
  const struct skr_bucket_list **node_buckets;
  struct skr_siblings *node_siblings;

  skr_table cascades, styles, variables;
  skr_table recent_styles; // by their bytes
  skr_table instances; // the cascades of elements under a use, where combinators make them differ
  const skr_style *initial;
  const skr_box_style *plain_box;  // the initial box, in the `color` that was last asked for
  const skr_text_style *root_font; // the initial one until the root has been styled
  const skr_node *computing;       // the element whose style is being computed, or NULL
  const skr_text_style *measured_font;
  skr_font_units font_units; // of that

  skr_cascade *plain_cascade; // of elements that nothing styles
  struct skr_memo *memos;
  uint64_t orderings; // how often an element's declarations have been put in order

  // Scratch.
  SKR_ARRAY(char) letters, key, text, substituted, items;
  SKR_ARRAY(const skr_css_rule *) matched;
  SKR_ARRAY(skr_declaration) declarations;
  SKR_ARRAY(struct skr_ranked_block) ranked;
};

// ---- Memory and work (engine.c)

// Returns whether all is still well.
static inline bool skr_css_check(skr_styler *styler, skr_status status) {
  if (status == SKR_OK)
    return true;
  if (styler->status == SKR_OK)
    styler->status = status;
  styler->next_check = 0;
  return false;
}

#define skr_css_reserve(styler, array, more)                                                       \
  skr_css_check(styler, skr_array_reserve((styler)->env, array, more))
#define skr_css_push(styler, array, ...)                                                           \
  skr_css_check(styler, skr_array_push((styler)->env, array, __VA_ARGS__))

// Appends bytes to an array of char.
#define skr_css_append(styler, array, bytes, size)                                                 \
  (skr_css_reserve(styler, array, (size) + 1) &&                                                   \
   (memcpy((array)->items + (array)->count, bytes, size), (array)->count += (size), true))

// Zeroed, and as lasting as the styler.
void *skr_css_alloc(skr_styler *styler, size_t size);

// A zeroed array with an item for each node, which the styler's end frees.
void *skr_css_node_array(skr_styler *styler, size_t item_size);

// The one copy of these bytes, which has a zero byte after it.
const void *skr_css_share(skr_styler *styler, const void *bytes, size_t size);

// The record under a key. If there is none, one of `size` zero bytes is added, and the key is
// stored right after it.
void *skr_css_record(skr_styler *styler, skr_table *table, const void *key, size_t key_size,
                     size_t size);

// Links items that begin with their `next` pointer, and shares them.
const void *skr_css_share_chain(skr_styler *styler, void *items, size_t count, size_t item_size);

// A list is gathered in styler->items and then shared: as an array, or as a chain. Both empty the
// scratch.
bool skr_css_gather(skr_styler *styler, const void *item, size_t size);
bool skr_css_take_lengths(skr_styler *styler, skr_lengths *lengths);
const void *skr_css_take_chain(skr_styler *styler, size_t item_size);

bool skr_css_check_work(skr_styler *styler);

// Counts steps of about a comparison each. Returns false once work must stop.
static inline bool skr_css_spend(skr_styler *styler, size_t steps) {
  return (styler->work += steps) < styler->next_check || skr_css_check_work(styler);
}

// ---- Style sheets

// Adds "name: value" to styler->declarations, unless the property is unknown. The text is changed,
// and the declaration points into it (declarations.c).
void skr_css_declare(skr_styler *styler, char *text, skr_css_source source);

// Ends the text at `end`, less the blanks before that.
void skr_css_trim_end(const char *start, char *end);

// Parts "name: value !important" in place. Returns the value, or NULL if there is no colon.
char *skr_css_split_declaration(char *text, const char **name, size_t *name_size, bool *important);

// Whether the condition of @supports holds, and that and a list of media queries as they end an
// @import (conditions.c).
bool skr_css_supports(skr_styler *styler, const char *condition);
bool skr_css_import_holds(skr_styler *styler, const char *conditions);

// The inside of an @font-face rule, or NULL if it lacks a family or a source. A relative URL gets
// `base` before it (font_face.c).
skr_css_font_face *skr_css_read_font_face(skr_styler *styler, char *text, const char *base);

// `url` as seen from the document, if it was written in the sheet whose own URL is `base`.
const char *skr_css_rebase(skr_styler *styler, const char *base, const char *url);

// ---- Elements

void skr_css_build_index(skr_styler *styler); // index.c

// Leaves the rules that match in styler->matched, in an order that like elements share (index.c).
void skr_css_match_rules(skr_styler *styler, const skr_node *element);

// Leaves in styler->declarations all that apply, with the winner last (declarations.c).
void skr_css_order_declarations(skr_styler *styler, const skr_cascade *cascade,
                                const skr_dom_own_style *own);

// Adds again the important ones among those from `from` up to `to`, so that they win.
void skr_css_repeat_important(skr_styler *styler, size_t from, size_t to);

const skr_style *skr_css_initial_style(skr_styler *styler); // initial.c
const skr_style *skr_css_compute(skr_styler *styler, const skr_cascade *cascade,
                                 const skr_style *parent); // compute.c

// ---- Custom properties (variables.c)

// Those that styler->declarations define, over the inherited ones.
const struct skr_variables *skr_css_define_variables(skr_styler *styler,
                                                     const struct skr_variables *inherited);

// Takes the initial value from the inside of an @property rule. `name` is shared, or NULL.
void skr_css_register_variable(skr_styler *styler, const char *name, char *descriptors);

bool skr_css_has_variables(const char *value);

// The value with each var() replaced, until the next call. NULL if one cannot be.
const char *skr_css_substitute(skr_styler *styler, const struct skr_variables *variables,
                               const char *value);

// ---- Animations (animation.c)

// The inside of an @keyframes rule. `name` is shared, or NULL.
void skr_css_read_keyframes(skr_styler *styler, const char *name, char *text);

// Adds to styler->declarations the frames that its animations rest at. Returns whether there are
// any. Sets `moves` if one of the animations would show other frames too.
bool skr_css_animate(skr_styler *styler, const struct skr_variables *variables, bool *moves);
