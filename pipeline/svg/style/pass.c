// The style pass, which walks a subtree from the top down and stores each rendered element's
// computed style in a table; see pass.h.
#include "svg/style/pass.h"

#include "svg/large_groups.h"
#include "svg/omissions.h"
#include "svg/style/content_model.h"
#include "svg/walk.h"

// Styling an element takes well under a microsecond, so the clock is read only this often.
enum { ELEMENTS_PER_CLOCK_CHECK = 4096 };

// Whether the element is drawn only through a url() in a property.
static bool is_resource(skr_tag tag) {
  return tag == SKR_TAG_CLIP_PATH || tag == SKR_TAG_FILTER || tag == SKR_TAG_LINEAR_GRADIENT ||
         tag == SKR_TAG_MARKER || tag == SKR_TAG_MASK || tag == SKR_TAG_PATTERN ||
         tag == SKR_TAG_RADIAL_GRADIENT;
}

// With "display: contents", a container or a span still renders its children. Any other graphic
// renders nothing.
static bool is_displayed(const skr_node *element, const skr_style *style,
                         skr_content_model around) {
  const skr_tag tag = element->tag;
  if (style->display == SKR_DISPLAY_CONTENTS && around <= SKR_CONTENT_SWITCH)
    return tag == SKR_TAG_G || tag == SKR_TAG_USE || tag == SKR_TAG_SVG;
  return style->display != SKR_DISPLAY_NONE;
}

// ---- The pass over one subtree

typedef struct pass {
  skr_svg *svg;
  skr_style_table *table;
  const skr_node *shadow_root; // in a use element, its target: selectors see nothing outside it
  uint32_t elements;           // styled so far
} pass;

static skr_status style_children(pass *p, const skr_node *parent, const skr_style *style,
                                 skr_content_model model);

// Styles an element and its descendants, if it is rendered. `around` is the model that admitted it.
static skr_status style_subtree(pass *p, const skr_node *element, const skr_style *inherited,
                                skr_content_model around) {
  skr_svg *svg = p->svg;
  if (++p->elements % ELEMENTS_PER_CLOCK_CHECK == 0)
    SKR_TRY(skr_check_clock(svg->env));
  // Neither conditions nor display apply to the parts of gradients and filters.
  const bool can_be_hidden = around < SKR_CONTENT_STOPS;
  if (can_be_hidden && svg->tree->has_conditions && !skr_node_is_html(element) &&
      !skr_svg_conditions_hold(svg, element))
    return SKR_OK;
  const skr_style *style = NULL;
  SKR_TRY(skr_styler_compute(svg->dom.styler, inherited, element, p->shadow_root, &style));
  if (can_be_hidden && !is_displayed(element, style, around))
    return SKR_OK;
  p->table->styles[element->index - p->table->first_index] = style;
  if (!element->first_child ||
      (p->table == svg->styles.document && skr_svg_is_large_group(svg, element)))
    return SKR_OK;
  return style_children(p, element, style, skr_content_model_of(element, around));
}

static skr_status style_children(pass *p, const skr_node *parent, const skr_style *style,
                                 skr_content_model model) {
  if (model == SKR_CONTENT_SWITCH) {
    const skr_node *chosen = NULL;
    SKR_TRY(skr_svg_choose_in_switch(p->svg, parent, &chosen));
    return chosen ? style_subtree(p, chosen, style, model) : SKR_OK;
  }
  for (const skr_node *child = parent->first_child; child && model != SKR_CONTENT_NONE;
       child = child->next) {
    if (skr_content_admits(model, child))
      SKR_TRY(style_subtree(p, child, style, model));
    else if (model != SKR_CONTENT_HTML) // html/ has its own warnings
      skr_svg_warn_of_misplaced(p->svg, child);
  }
  return SKR_OK;
}

// A failure leaves a table half filled, so the next recording has to start afresh. Returns
// `status`.
static skr_status remember_failure(skr_svg *svg, skr_status status) {
  svg->styles.failed |= status != SKR_OK;
  return status;
}

// ---- The three kinds of subtree

skr_status skr_style_document(skr_svg *svg) {
  if (svg->styles.has_content)
    return SKR_OK;
  svg->styles.has_content = true;
  pass p = {.svg = svg, .table = svg->styles.document};
  return remember_failure(svg, style_subtree(&p, svg->tree->root, NULL, SKR_CONTENT_GRAPHICS));
}

skr_status skr_style_in_place(skr_svg *svg, const skr_node *element, const skr_style **style) {
  skr_computed_styles *styles = &svg->styles;
  *style = skr_style_of(styles->document, element);
  if (!*style)
    *style = skr_table_get(&styles->unrendered, &element->index, sizeof element->index);
  if (*style)
    return SKR_OK;
  const skr_style *inherited = NULL;
  if (element->parent)
    SKR_TRY(skr_style_in_place(svg, element->parent, &inherited));
  SKR_TRY(skr_styler_compute(svg->dom.styler, inherited, element, NULL, style));
  SKR_TRY(skr_table_add(svg->env, &styles->unrendered, &element->index, sizeof element->index,
                        (void *)*style));
  if (!is_resource(element->tag))
    return SKR_OK;
  pass p = {.svg = svg, .table = styles->document};
  return remember_failure(
      svg, style_children(&p, element, *style, skr_content_model_of(element, SKR_CONTENT_NONE)));
}

skr_status skr_style_again(skr_svg *svg, const skr_node *element) {
  pass p = {.svg = svg, .table = svg->styles.document};
  const skr_style *inherited = skr_style_of(p.table, element->parent);
  if (!inherited || !skr_content_admits(SKR_CONTENT_GRAPHICS, element))
    return SKR_OK;
  return remember_failure(svg, style_subtree(&p, element, inherited, SKR_CONTENT_GRAPHICS));
}

skr_status skr_style_deferred_child(skr_svg *svg, const skr_style *inherited,
                                    const skr_node *child) {
  pass p = {.svg = svg, .table = svg->styles.document};
  if (!skr_content_admits(SKR_CONTENT_GRAPHICS, child)) {
    skr_svg_warn_of_misplaced(svg, child);
    return SKR_OK;
  }
  return remember_failure(svg, style_subtree(&p, child, inherited, SKR_CONTENT_GRAPHICS));
}

skr_status skr_style_instance(skr_svg *svg, skr_instance_kind kind, const skr_style *inherited,
                              const skr_node *root, const skr_style_table **table) {
  skr_computed_styles *styles = &svg->styles;
  const void *key[] = {inherited, root};
  *table = skr_table_get(&styles->instances[kind], key, sizeof key);
  if (*table)
    return SKR_OK;

  const size_t size = sizeof **table + skr_subtree_size(svg->tree, root) * sizeof(skr_style *);
  SKR_TRY(skr_svg_charge(svg, size / SKR_BUILT_BYTES));
  pass p = {.svg = svg, .shadow_root = kind == SKR_INSTANCE_OF_USE ? root : NULL};
  p.table =
      skr_table_record(svg->env, &styles->instances[kind], &styles->arena, key, sizeof key, size);
  if (!p.table)
    return skr_memory_failure(svg->env);
  p.table->first_index = root->index;
  *table = p.table;
  if (!skr_is_graphic(root->tag) && !(root->tag == SKR_TAG_SYMBOL && p.shadow_root))
    return SKR_OK;
  return remember_failure(svg, style_subtree(&p, root, inherited, SKR_CONTENT_GRAPHICS));
}
