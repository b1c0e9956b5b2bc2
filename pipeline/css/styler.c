// Finds each element's cascade, and remembers the styles that are computed from it.
#include "css/animation/engine.h"
#include "css/selector.h"

skr_status skr_styler_create(skr_env *env, skr_dom *dom, const skr_styler_options *options,
                             skr_styler **styler) {
  *styler = NULL;
  skr_styler *made = skr_alloc_zeroed(env, 1, sizeof *made);
  if (!made)
    return skr_memory_failure(env);
  made->env = env;
  made->dom = dom;
  made->options = *options;
  made->options.font_size = options->font_size > 0 ? options->font_size : 16;
  made->options.dpi = options->dpi > 0 ? options->dpi : 96;
  made->initial = skr_css_initial_style(made);
  made->animator = skr_css_create_animator(made);
  const skr_status status = made->status;
  if (status != SKR_OK) {
    skr_styler_destroy(made);
    return status;
  }
  made->plain_box = made->initial->box;
  made->root_font = made->initial->text;
  *styler = made;
  return SKR_OK;
}

void skr_styler_destroy(skr_styler *styler) {
  if (!styler)
    return;
  void *blocks[] = {
      styler->interned.slots,       styler->properties.slots,
      styler->buckets.slots,        styler->searches.slots,
      styler->type_counts.slots,    styler->cascades.slots,
      styler->styles.slots,         styler->recent_styles.slots,
      styler->variables.slots,      styler->instances.slots,
      styler->rules.items,          styler->node_cascades,
      (void *)styler->node_buckets, styler->node_siblings,
      styler->unescaped.items,      styler->key.items,
      styler->text.items,           styler->substituted.items,
      styler->items.items,          (void *)styler->matched.items,
      styler->declarations.items,   styler->ranked.items,
  };
  for (size_t i = 0; i < SKR_COUNT_OF(blocks); i++)
    skr_free(blocks[i]);
  skr_css_free_animator(styler->animator);
  skr_arena_free(&styler->arena);
  skr_free(styler);
}

void skr_styler_set_env(skr_styler *styler, skr_env *env) {
  styler->env = env;
}

const skr_geometry_style *skr_styler_initial_geometry(const skr_styler *styler) {
  return styler->initial->geometry;
}

skr_status skr_styler_status(const skr_styler *styler) {
  return styler->status;
}

const skr_css_font_face *skr_styler_font_faces(const skr_styler *styler) {
  return styler->font_faces;
}

// ---- Cascades

// Leaves in styler->key the matching rules, a NULL, and the key of the element's own style.
static bool make_key(skr_styler *styler, const skr_node *element) {
  const size_t rules_size = (styler->matched.count + 1) * sizeof(void *);
  styler->key.count = 0;
  size_t size = rules_size;
  do {
    if (!skr_css_reserve(styler, &styler->key, size))
      return false;
    size = rules_size + skr_dom_style_key(styler->dom, element, styler->key.items + rules_size,
                                          styler->key.capacity - rules_size);
  } while (size > styler->key.capacity);
  if (styler->matched.count)
    memcpy(styler->key.items, (const void *)styler->matched.items, rules_size - sizeof(void *));
  memset(styler->key.items + rules_size - sizeof(void *), 0, sizeof(void *));
  styler->key.count = size;
  return true;
}

// Most elements have no style attributes and at most one rule. Their cascade hangs from that rule,
// or from the styler, and needs no hash table.
static skr_cascade *cascade_of_key(skr_styler *styler) {
  const size_t rules = styler->matched.count, size = styler->key.count;
  if (rules > 1 || size > (rules + 1) * sizeof(void *)) {
    skr_table_bound(&styler->cascades);
    return skr_css_record(styler, &styler->cascades, styler->key.items, size, sizeof(skr_cascade));
  }
  skr_cascade **known =
      rules ? &((skr_css_rule *)styler->matched.items[0])->own_cascade : &styler->plain_cascade;
  if (!*known && (*known = skr_css_alloc(styler, sizeof(skr_cascade) + size)))
    memcpy((void *)(*known)->rules, styler->key.items, size);
  return *known;
}

// The cascade of an element whose rules are in styler->matched.
static skr_cascade *share_cascade(skr_styler *styler, const skr_node *element) {
  if (!make_key(styler, element))
    return NULL;
  skr_cascade *cascade = cascade_of_key(styler);
  if (cascade && !cascade->element) {
    cascade->element = element;
    for (size_t i = 0; i < styler->matched.count; i++)
      cascade->has_combinator |= styler->matched.items[i]->selector->has_combinator;
  }
  return cascade;
}

static skr_cascade *find_cascade(skr_styler *styler, const skr_node *element) {
  styler->matched.count = 0;
  if (styler->rules.count)
    skr_css_match_rules(styler, element);
  return share_cascade(styler, element);
}

// The cascade of an element under a use, without the rules that match only through something
// outside `top`.
static skr_cascade *confine_cascade(skr_styler *styler, const skr_cascade *cascade,
                                    const skr_node *element, const skr_node *top) {
  const void *key[] = {element, top};
  skr_cascade **known = skr_css_record(styler, &styler->instances, key, sizeof key, sizeof(void *));
  if (!known || *known)
    return known ? *known : NULL;
  styler->matched.count = 0;
  for (const skr_css_rule *const *rule = cascade->rules; *rule && skr_css_charge(styler, 32);
       rule++)
    if (skr_css_matches(styler, (*rule)->selector, element, top))
      skr_css_push(styler, &styler->matched, *rule);
  return *known = share_cascade(styler, element);
}

// An element may be shown by any number of use elements, so its cascade is kept.
static skr_cascade *find_instance_cascade(skr_styler *styler, const skr_node *element,
                                          const skr_node *top) {
  if (!styler->node_cascades &&
      !(styler->node_cascades = skr_css_node_array(styler, sizeof(void *))))
    return NULL;
  skr_cascade **known = &styler->node_cascades[skr_dom_index(element)];
  if (!*known)
    *known = find_cascade(styler, element);
  return *known && (*known)->has_combinator ? confine_cascade(styler, *known, element, top)
                                            : *known;
}

// ---- Styles

static const skr_style *find_style(skr_styler *styler, skr_cascade *cascade,
                                   const skr_style *parent) {
  if (cascade->style) {
    // The cascade has a style for another parent. That moves to the table, which may have this one.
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

skr_status skr_styler_compute(skr_styler *styler, const skr_style *parent, const skr_node *element,
                              const skr_node *top, const skr_style **style) {
  *style = NULL;
  parent = parent ? parent : styler->initial;
  skr_cascade *cascade =
      top ? find_instance_cascade(styler, element, top) : find_cascade(styler, element);
  if (!cascade || styler->status != SKR_OK)
    return styler->status;
  cascade->element = element;
  if (cascade->animated) {
    *style = skr_css_compute(styler, cascade, parent);
  } else if (cascade->parent == parent) {
    *style = cascade->style;
  } else if (element == top) { // the caller caches the whole subtree for this parent
    cascade->parent = parent;
    *style = cascade->style = skr_css_compute(styler, cascade, parent);
  } else {
    *style = find_style(styler, cascade, parent);
  }
  return styler->status;
}

static bool has_rules_for(const skr_cascade *cascade, skr_pseudo_element pseudo) {
  for (const skr_css_rule *const *rule = cascade->rules; *rule; rule++)
    if ((*rule)->pseudo_element == pseudo)
      return true;
  return false;
}

skr_status skr_styler_compute_pseudo(skr_styler *styler, const skr_style *parent,
                                     const skr_node *element, skr_pseudo_element pseudo,
                                     const skr_style **style) {
  skr_cascade *cascade = parent->pseudo_cascade;
  *style = NULL;
  if (!cascade || !has_rules_for(cascade, pseudo))
    return SKR_OK;
  const uintptr_t key[] = {(uintptr_t)cascade, (uintptr_t)parent, pseudo};
  const skr_style **known =
      skr_css_record(styler, &styler->styles, key, sizeof key, sizeof(void *));
  if (known && (!*known || cascade->animated))
    *known = skr_css_compute_for(styler, cascade, element, pseudo, parent);
  *style = known ? *known : NULL;
  return styler->status;
}
