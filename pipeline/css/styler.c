// Finds each element's cascade, and remembers the styles that are computed from it.
#include "css/element.h"
#include "css/selector.h"

// A size in percent, or none, gives way to the viewBox's and then to that of any replaced element.
static double root_side(skr_styler *styler, skr_attr name, double given) {
  const skr_node *root = styler->tree->root;
  const bool across = name == SKR_ATTR_WIDTH;
  skr_length length = SKR_AUTO;
  double view[4];
  if (given > 0)
    return given;
  skr_parse_length(styler, NULL, skr_node_get(root, name), &length);
  if (length.kind == SKR_LENGTH_ABSOLUTE && length.pixels > 0)
    return length.pixels;
  if (skr_parse_numbers(skr_node_get(root, SKR_ATTR_VIEW_BOX), view, 4) == 4)
    return view[across ? 2 : 3];
  return across ? 300 : 150;
}

skr_status skr_styler_create(skr_tree *tree, const skr_styler_options *options,
                             skr_styler **styler) {
  *styler = NULL;
  skr_styler *made = skr_alloc_zeroed(tree->env, 1, sizeof *made);
  if (!made)
    return skr_memory_failure(tree->env);
  made->tree = tree;
  skr_styler_options *own = &made->options;
  if (options)
    *own = *options;
  own->font_size = own->font_size > 0 ? own->font_size : 16;
  own->dpi = own->dpi > 0 ? own->dpi : 96;
  own->width = root_side(made, SKR_ATTR_WIDTH, own->width);
  own->height = root_side(made, SKR_ATTR_HEIGHT, own->height);

  made->node_cascades = skr_css_node_array(made, sizeof(void *));
  made->initial = skr_css_initial_style(made);
  if (made->status == SKR_OK) {
    made->plain_box = made->initial->box;
    made->root_font = made->initial->text;
    skr_css_read_sheets(made);
    skr_css_build_index(made);
  }
  const skr_status status = made->status;
  if (status == SKR_OK)
    *styler = made;
  else
    skr_styler_destroy(made);
  return status;
}

void skr_styler_destroy(skr_styler *styler) {
  if (!styler)
    return;
  void *blocks[] = {
      styler->shared.slots,         styler->properties.slots,
      styler->buckets.slots,        styler->searches.slots,
      styler->type_counts.slots,    styler->cascades.slots,
      styler->styles.slots,         styler->recent_styles.slots,
      styler->variables.slots,      styler->keyframes.slots,
      styler->instances.slots,      styler->rules.items,
      styler->node_cascades,        (void *)styler->node_styles,
      (void *)styler->node_buckets, styler->node_siblings,
      styler->letters.items,        styler->key.items,
      styler->text.items,           styler->substituted.items,
      styler->items.items,          (void *)styler->matched.items,
      styler->declarations.items,   styler->ranked.items,
  };
  for (size_t i = 0; i < SKR_COUNT_OF(blocks); i++)
    skr_free(blocks[i]);
  skr_arena_free(&styler->arena);
  skr_free(styler);
}

skr_status skr_styler_status(const skr_styler *styler) {
  return styler->status;
}

const skr_css_font_face *skr_styler_font_faces(const skr_styler *styler) {
  return styler->font_faces;
}

// ---- Cascades

// The key is the matching rules and a NULL, the element's default declarations, its kind, and its
// style attributes.
static bool make_key(skr_styler *styler, const skr_node *element) {
  styler->key.count = 0;
  size_t size = (styler->matched.count + 3) * sizeof(void *);
  for (uint32_t i = 0; i < element->attribute_count; i++)
    size +=
        element->attributes[i].name < SKR_ATTR_FIRST_PLAIN ? element->attributes[i].length + 2 : 0;
  if (!skr_css_reserve(styler, &styler->key, size))
    return false;

  char *at = styler->key.items;
  const void *words[] = {NULL, skr_css_default_declarations(element)};
  if (styler->matched.count)
    at = mempcpy(at, styler->matched.items, styler->matched.count * sizeof(void *));
  at = mempcpy(at, words, sizeof words);
  *at++ = (char)(skr_node_is_html(element) ? element->tag : !element->parent);
  for (uint32_t i = 0; i < element->attribute_count; i++) {
    const skr_attribute *attribute = &element->attributes[i];
    if (attribute->name >= SKR_ATTR_FIRST_PLAIN || attribute->name == SKR_ATTR_CLASS)
      continue;
    *at++ = (char)attribute->name;
    at = mempcpy(at, attribute->value, (size_t)attribute->length + 1);
  }
  styler->key.count = (size_t)(at - styler->key.items);
  return true;
}

// Most elements with a class have no other style, and their rule spares them the table.
static skr_cascade *cascade_of_key(skr_styler *styler) {
  static const char nothing_more[2 * sizeof(void *) + 1];
  const char *key = styler->key.items;
  const size_t size = styler->key.count;
  skr_table_bound(&styler->cascades);
  if (styler->matched.count != 1 || size != sizeof(void *) + sizeof nothing_more ||
      memcmp(key + sizeof(void *), nothing_more, sizeof nothing_more) != 0)
    return skr_css_record(styler, &styler->cascades, key, size, sizeof(skr_cascade));
  skr_css_rule *rule = (skr_css_rule *)styler->matched.items[0];
  if (!rule->alone &&
      (rule->alone = skr_css_alloc(styler, sizeof(skr_cascade) + 2 * sizeof(void *))))
    rule->alone->rules[0] = rule;
  return rule->alone;
}

// The cascade of an element whose rules are in styler->matched.
static skr_cascade *share_cascade(skr_styler *styler, const skr_node *element) {
  if (!make_key(styler, element))
    return NULL;
  skr_cascade *cascade = cascade_of_key(styler);
  if (cascade && !cascade->element) {
    cascade->element = element;
    for (size_t i = 0; i < styler->matched.count; i++)
      cascade->combines |= styler->matched.items[i]->selector->combines;
  }
  return cascade;
}

static skr_cascade *find_cascade(skr_styler *styler, const skr_node *element) {
  styler->matched.count = 0;
  if (styler->rules.count)
    skr_css_match_rules(styler, element);
  return styler->node_cascades[element->index] = share_cascade(styler, element);
}

// Leaves out the rules that match only by way of something outside `top`.
static skr_cascade *confine_cascade(skr_styler *styler, const skr_cascade *cascade,
                                    const skr_node *element, const skr_node *top) {
  const void *key[] = {element, top};
  skr_cascade **known = skr_css_record(styler, &styler->instances, key, sizeof key, sizeof(void *));
  if (!known || *known)
    return known ? *known : NULL;
  styler->matched.count = 0;
  for (const skr_css_rule *const *rule = cascade->rules; *rule && skr_css_spend(styler, 32); rule++)
    if (skr_css_matches(styler, (*rule)->selector, element, top))
      skr_css_push(styler, &styler->matched, *rule);
  return *known = share_cascade(styler, element);
}

// ---- Styles

static const skr_style *find_style(skr_styler *styler, skr_cascade *cascade,
                                   const skr_style *parent) {
  if (cascade->style) {
    // A second parent: from now on the cascade holds the latest, and the table holds them all.
    const void *old_key[] = {cascade, cascade->parent}, *key[] = {cascade, parent};
    const skr_style **old =
        skr_css_record(styler, &styler->styles, old_key, sizeof key, sizeof(void *));
    const skr_style **known =
        skr_css_record(styler, &styler->styles, key, sizeof key, sizeof(void *));
    if (!old || !known)
      return NULL;
    *old = cascade->style;
    cascade->style = *known;
  }
  cascade->parent = parent;
  if (!cascade->style)
    cascade->style = skr_css_compute(styler, cascade, parent);
  return cascade->style;
}

skr_status skr_style_instance(skr_styler *styler, const skr_style *parent, const skr_node *element,
                              const skr_node *top, const skr_style **style) {
  parent = parent ? parent : styler->initial;
  skr_cascade *cascade = styler->node_cascades[element->index];
  if (!cascade && styler->status == SKR_OK)
    cascade = find_cascade(styler, element);
  if (top && cascade && cascade->combines)
    cascade = confine_cascade(styler, cascade, element, top);
  *style = NULL;
  if (!cascade || styler->status != SKR_OK)
    return styler->status;
  *style = cascade->parent == parent ? cascade->style : find_style(styler, cascade, parent);
  return styler->status;
}

skr_status skr_style_in_place(skr_styler *styler, const skr_node *element,
                              const skr_style **style) {
  *style = NULL;
  if (!styler->node_styles && !(styler->node_styles = skr_css_node_array(styler, sizeof(void *))))
    return styler->status;
  const skr_style **known = &styler->node_styles[element->index], *parent = NULL;
  if (!*known) {
    if (element->parent)
      SKR_TRY(skr_style_in_place(styler, element->parent, &parent));
    SKR_TRY(skr_style_child(styler, parent, element, known));
  }
  *style = *known;
  return SKR_OK;
}
