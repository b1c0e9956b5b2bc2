// The inside of the style engine.
//
//   sheet.c         parses style sheets into rules: one for each distinct selector
//   index.c         finds the few rules that may match an element, which match.c then tries
//   styler.c        makes an element's cascade: its matching rules and its own style attributes
//   declarations.c  puts the declarations of a cascade in order
//   compute.c       applies them to the parent's style, which gives the computed style
//   properties.c    lists the properties; the *_values.c files parse their values
//
// Declarations stay text until a style is computed, since var(), em and currentColor depend on the
// element. Every value that a style points to is interned: equal values have one address.
//
// A failure (memory, time, the limit on work) is kept in the styler, and every later call returns
// it. So most functions here return no status; after a failure, values just look invalid and
// selectors unmatched.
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
  const char *name;             // of a custom property; interned
  const char *value;
  struct skr_cached_declaration *cached; // or NULL
  uint8_t source;                        // skr_css_source
  bool important;
} skr_declaration;

// The declarations between one pair of braces.
typedef struct skr_css_block {
  const struct skr_css_block *earlier; // the previous block with the same selector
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
  struct skr_cascade *own_cascade; // the cascade of elements that only this rule styles, or NULL
  uint32_t specificity;
  uint8_t pseudo_element; // skr_pseudo_element: what it styles, of the elements that it matches
} skr_css_rule;

// All that an element's style depends on, besides its parent's style. Elements with the same rules
// and attributes share one.
typedef struct skr_cascade {
  const skr_node *element;         // one that has it
  const skr_style *parent, *style; // the latest style computed from it, and its parent
  bool has_combinator;             // one of its rules has a combinator
  bool animated;                   // by CSS: its styles depend on the time and on the element
  const skr_css_rule *rules[];     // ends with NULL; this is the start of the cascade's key
} skr_cascade;

struct skr_styler {
  skr_env *env;
  skr_dom *dom;
  skr_styler_options options;
  skr_status status;
  uint64_t work, next_check; // in steps; see skr_css_charge()
  skr_arena arena;
  skr_table interned;   // interned values, by their bytes
  skr_table properties; // by their spelling

  SKR_ARRAY(skr_css_rule *) rules;
  const skr_css_font_face *font_faces;
  struct skr_animator *animator;    // see animation/engine.h
  skr_table buckets;                // the index of rules; see index.c
  skr_css_rule *universal_rules;    // the rules that are in no bucket
  unsigned own_keys, ancestor_keys; // a bit for each kind of test that rules are filed under
  skr_table searches;               // cached results of ~, :has() and the like; see match.c
  skr_table type_counts;            // for :nth-of-type()

  struct skr_sheet_loader *loader; // while sheets are being added
  uint32_t matchings;              // counts calls of skr_css_match_rules(), as a visit stamp

  // By the index of an element. Each is made when it is first needed.
  skr_cascade **node_cascades; // of elements under a use, which are styled many times
  const struct skr_bucket_list **node_buckets;
  struct skr_siblings *node_siblings;

  skr_table cascades;      // by matching rules and style attributes
  skr_table styles;        // by cascade and parent style
  skr_table variables;     // see variables.c
  skr_table recent_styles; // by their bytes, so that equal styles usually have one address
  skr_table instances; // the cascades of elements under a use, where combinators make them differ
  const skr_style *initial;
  const skr_box_style *plain_box;  // the initial box, in the `color` that was last asked for
  const skr_text_style *root_font; // the initial one until the root has been styled
  const skr_node *computing;       // the element whose style is being computed, or NULL
  const skr_text_style *measured_font;
  skr_font_units font_units; // of `measured_font`
  bool inherits_others;      // `inherit` has been the value of a property that is not inherited

  skr_cascade *plain_cascade; // of elements that nothing styles
  struct skr_cached_declaration *declaration_cache;
  uint64_t orderings; // counts calls of skr_css_order_declarations(), as a visit stamp

  // Scratch.
  SKR_ARRAY(char) unescaped, key, text, substituted, items;
  SKR_ARRAY(const skr_css_rule *) matched;
  SKR_ARRAY(skr_declaration) declarations;
  SKR_ARRAY(struct skr_ranked_block) ranked;
};

// ---- Memory and work (engine.c)

// Keeps the first failure in the styler. Returns whether `status` is SKR_OK.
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

// Zeroed memory that lasts as long as the styler. Like the calls below, it gives NULL on failure.
void *skr_css_alloc(skr_styler *styler, size_t size);

// A zeroed array with an item for each node. Store it in one of the styler's node_ members, which
// skr_styler_destroy() frees.
void *skr_css_node_array(skr_styler *styler, size_t item_size);

// Interns bytes: returns the one copy of them, which has a zero byte after it. Structs must have
// their padding zeroed.
const void *skr_css_intern(skr_styler *styler, const void *bytes, size_t size);

// The record under a key. If there is none, one of `size` zero bytes is added, and the key is
// stored right after it.
void *skr_css_record(skr_styler *styler, skr_table *table, const void *key, size_t key_size,
                     size_t size);

// Makes an interned linked list of an array of items that begin with their `next` pointer.
const void *skr_css_intern_list(skr_styler *styler, void *items, size_t count, size_t item_size);

// A list value is gathered item by item in styler->items. The two calls below intern it, as an
// array or as a linked list, and empty the scratch.
bool skr_css_gather(skr_styler *styler, const void *item, size_t size);
bool skr_css_take_lengths(skr_styler *styler, skr_lengths *lengths);
const void *skr_css_take_list(skr_styler *styler, size_t item_size);

bool skr_css_check_work(skr_styler *styler);

// Charges work to the limit, and returns false once it must stop. A step is about one comparison;
// the numbers that callers pass are rough estimates of their cost.
static inline bool skr_css_charge(skr_styler *styler, size_t steps) {
  return (styler->work += steps) < styler->next_check || skr_css_check_work(styler);
}

// ---- Style sheets

// Adds "name: value" to styler->declarations, unless the property is unknown. The text is changed,
// and the declaration points into it (declarations.c).
void skr_css_declare(skr_styler *styler, char *text, skr_css_source source);

// Ends the text at `end`, less the blanks before that.
void skr_css_trim_end(const char *start, char *end);

// Splits "name: value !important" in place. Returns the value, or NULL if there is no colon.
char *skr_css_split_declaration(char *text, const char **name, size_t *name_size, bool *important);

// Evaluate the condition of @supports, and the supports() and media queries at the end of an
// @import (conditions.c).
bool skr_css_supports(skr_styler *styler, const char *condition);
bool skr_css_import_holds(skr_styler *styler, const char *conditions);

// Parses the block of an @font-face rule (font_face.c). NULL if it lacks a family or a source.
// `base` is the sheet's URL, or NULL.
skr_css_font_face *skr_css_read_font_face(skr_styler *styler, char *text, const char *base);

// Makes a URL from the sheet at `base` relative to the document.
const char *skr_css_rebase(skr_styler *styler, const char *base, const char *url);

// ---- Elements

void skr_css_build_index(skr_styler *styler); // index.c

// Leaves the rules that match in styler->matched, sorted so that the list can be a key (index.c).
void skr_css_match_rules(skr_styler *styler, const skr_node *element);

// Leaves in styler->declarations all that apply, with the winner last (declarations.c).
void skr_css_order_declarations(skr_styler *styler, const skr_cascade *cascade,
                                skr_pseudo_element pseudo, const skr_dom_own_style *own);

// Appends the important declarations from index `from` up to `to` once more, so that they win.
void skr_css_repeat_important(skr_styler *styler, size_t from, size_t to);

const skr_style *skr_css_initial_style(skr_styler *styler); // initial.c
const skr_style *skr_css_compute(skr_styler *styler, skr_cascade *cascade,
                                 const skr_style *parent); // compute.c
// The same for a pseudo-element, whose parent is `element`.
const skr_style *skr_css_compute_for(skr_styler *styler, skr_cascade *cascade,
                                     const skr_node *element, skr_pseudo_element pseudo,
                                     const skr_style *parent);

// ---- Custom properties (variables.c)

// The scope of the custom properties that styler->declarations define, inside the inherited scope.
const struct skr_variables *skr_css_define_variables(skr_styler *styler,
                                                     const struct skr_variables *inherited);

// Takes the initial value from the block of an @property rule. `name` is interned, or NULL.
void skr_css_register_variable(skr_styler *styler, const char *name, char *descriptors);

bool skr_css_has_variables(const char *value);

// The value with each var() replaced, valid until the next call. NULL if a variable has no value
// and no fallback.
const char *skr_css_substitute(skr_styler *styler, const struct skr_variables *variables,
                               const char *value);

// ---- Animations (animation/)

// Keeps the block of an @keyframes rule. `name` is interned, or NULL.
void skr_css_read_keyframes(skr_styler *styler, const char *name, char *text);

// Keeps the syntax descriptor of an @property rule.
void skr_css_register_syntax(skr_styler *styler, const char *name, const char *syntax);
