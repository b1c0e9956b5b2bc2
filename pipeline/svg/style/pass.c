#include "svg/style/pass.h"

#include "svg/foreign_object.h"
#include "svg/omissions.h"
#include "svg/walk.h"

#include <string.h>

// Styling an element takes well under a microsecond, so the clock is read only this often.
enum { ELEMENTS_PER_CLOCK_CHECK = 4096 };

// ---- Which children an element renders

typedef enum content_model {
  NO_CONTENT,
  GRAPHICS,
  FIRST_GRAPHIC, // whose conditions hold
  TEXT,          // spans, and text paths
  SPANS,
  HTML,
  STOPS,
  PRIMITIVES,
  MERGE_NODES,
  TRANSFER_FUNCTIONS,
  LIGHTS,
} content_model;

static const uint8_t content_models[SKR_TAG_HTML_UNKNOWN] = {
    [SKR_TAG_A] = GRAPHICS,
    [SKR_TAG_CLIP_PATH] = GRAPHICS,
    [SKR_TAG_FE_COMPONENT_TRANSFER] = TRANSFER_FUNCTIONS,
    [SKR_TAG_FE_DIFFUSE_LIGHTING] = LIGHTS,
    [SKR_TAG_FE_MERGE] = MERGE_NODES,
    [SKR_TAG_FE_SPECULAR_LIGHTING] = LIGHTS,
    [SKR_TAG_FILTER] = PRIMITIVES,
    [SKR_TAG_FOREIGN_OBJECT] = HTML,
    [SKR_TAG_G] = GRAPHICS,
    [SKR_TAG_LINEAR_GRADIENT] = STOPS,
    [SKR_TAG_MARKER] = GRAPHICS,
    [SKR_TAG_MASK] = GRAPHICS,
    [SKR_TAG_PATTERN] = GRAPHICS,
    [SKR_TAG_RADIAL_GRADIENT] = STOPS,
    [SKR_TAG_SVG] = GRAPHICS,
    [SKR_TAG_SWITCH] = FIRST_GRAPHIC,
    [SKR_TAG_SYMBOL] = GRAPHICS,
    [SKR_TAG_TEXT] = TEXT,
    [SKR_TAG_TEXT_PATH] = SPANS,
    [SKR_TAG_TSPAN] = SPANS,
};

// `around` is the model that admitted the element. A link within text holds text too.
static content_model model_of(const skr_node *element, content_model around) {
  if (skr_node_is_html(element))
    return HTML;
  if (element->tag == SKR_TAG_A && (around == TEXT || around == SPANS))
    return element->parent->tag == SKR_TAG_TEXT ? TEXT : SPANS;
  return content_models[element->tag];
}

static bool is_resource(skr_tag tag) {
  return tag == SKR_TAG_CLIP_PATH || tag == SKR_TAG_FILTER || tag == SKR_TAG_LINEAR_GRADIENT ||
         tag == SKR_TAG_MARKER || tag == SKR_TAG_MASK || tag == SKR_TAG_PATTERN ||
         tag == SKR_TAG_RADIAL_GRADIENT;
}

static bool admits(content_model model, const skr_node *child) {
  const skr_tag tag = child->tag;
  switch (model) {
  case GRAPHICS:
    return skr_is_graphic(tag);
  case TEXT:
  case SPANS:
    return tag == SKR_TAG_TSPAN || tag == SKR_TAG_TREF || tag == SKR_TAG_A ||
           (tag == SKR_TAG_TEXT_PATH && model == TEXT);
  case HTML:
    return skr_node_is_html(child) || tag == SKR_TAG_SVG;
  case STOPS:
    return tag == SKR_TAG_STOP;
  case PRIMITIVES:
    return tag >= SKR_TAG_FE_BLEND && tag <= SKR_TAG_FE_TURBULENCE && !admits(MERGE_NODES, child) &&
           !admits(TRANSFER_FUNCTIONS, child) && !admits(LIGHTS, child);
  case MERGE_NODES:
    return tag == SKR_TAG_FE_MERGE_NODE;
  case TRANSFER_FUNCTIONS:
    return tag >= SKR_TAG_FE_FUNC_A && tag <= SKR_TAG_FE_FUNC_R;
  case LIGHTS:
    return tag == SKR_TAG_FE_DISTANT_LIGHT || tag == SKR_TAG_FE_POINT_LIGHT ||
           tag == SKR_TAG_FE_SPOT_LIGHT;
  default:
    return false;
  }
}

// HTML that can be drawn only in part gives way to a later child, which editors put there for this.
static skr_status choose_in_switch(skr_svg *svg, const skr_node *parent, const skr_node **chosen) {
  const skr_node *incomplete = NULL;
  for (const skr_node *child = parent->first_child; child; child = child->next) {
    SKR_TRY(skr_svg_charge(svg, skr_node_weight(svg, child)));
    if (!skr_is_graphic(child->tag) || !skr_svg_conditions_hold(svg, child))
      continue;
    bool supported = true;
    if (child->tag == SKR_TAG_FOREIGN_OBJECT)
      SKR_TRY(skr_svg_check_foreign_object(svg, child, &supported));
    if (supported) {
      if (incomplete)
        skr_tree_warn(svg->tree, incomplete,
                      "a foreignObject has content that is not supported, so the next child of its "
                      "switch is drawn");
      *chosen = child;
      return SKR_OK;
    }
    incomplete = incomplete ? incomplete : child;
  }
  *chosen = incomplete;
  return SKR_OK;
}

// display: contents leaves the children of a container or a span, and nothing of another graphic.
static bool is_displayed(const skr_node *element, const skr_style *style, content_model around) {
  const skr_tag tag = element->tag;
  if (style->display == SKR_DISPLAY_CONTENTS && around <= FIRST_GRAPHIC)
    return tag == SKR_TAG_G || tag == SKR_TAG_USE || tag == SKR_TAG_SVG;
  return style->display != SKR_DISPLAY_NONE;
}

// ---- The pass over one subtree

typedef struct pass {
  skr_svg *svg;
  skr_style_table *table;
  const skr_node *top; // selectors see nothing around it; may be NULL
  uint32_t elements;   // so far
} pass;

static skr_status style_children(pass *p, const skr_node *parent, const skr_style *style,
                                 content_model model);

static skr_status style_subtree(pass *p, const skr_node *element, const skr_style *inherited,
                                content_model around) {
  skr_svg *svg = p->svg;
  if (++p->elements % ELEMENTS_PER_CLOCK_CHECK == 0)
    SKR_TRY(skr_check_clock(svg->env));
  // Neither conditions nor display apply to the parts of gradients and filters.
  const bool optional = around < STOPS;
  if (optional && svg->tree->has_conditions && !skr_node_is_html(element) &&
      !skr_svg_conditions_hold(svg, element))
    return SKR_OK;
  const skr_style *style = NULL;
  SKR_TRY(skr_styler_compute(svg->dom.styler, inherited, element, p->top, &style));
  if (optional && !is_displayed(element, style, around))
    return SKR_OK;
  p->table->styles[element->index - p->table->first_index] = style;
  return element->first_child ? style_children(p, element, style, model_of(element, around))
                              : SKR_OK;
}

static skr_status style_children(pass *p, const skr_node *parent, const skr_style *style,
                                 content_model model) {
  if (model == FIRST_GRAPHIC) {
    const skr_node *chosen = NULL;
    SKR_TRY(choose_in_switch(p->svg, parent, &chosen));
    return chosen ? style_subtree(p, chosen, style, model) : SKR_OK;
  }
  for (const skr_node *child = parent->first_child; child && model != NO_CONTENT;
       child = child->next) {
    if (admits(model, child))
      SKR_TRY(style_subtree(p, child, style, model));
    else if (model != HTML) // html/ has its own warnings
      skr_svg_warn_of_misplaced(p->svg, child);
  }
  return SKR_OK;
}

// Passes on the status of work on a table.
static skr_status finish(skr_svg *svg, skr_status status) {
  svg->styles.failed |= status != SKR_OK;
  return status;
}

// ---- The three kinds of subtree

skr_status skr_style_document(skr_svg *svg) {
  if (svg->styles.has_content)
    return SKR_OK;
  svg->styles.has_content = true;
  pass p = {.svg = svg, .table = svg->styles.document};
  return finish(svg, style_subtree(&p, svg->tree->root, NULL, GRAPHICS));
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
  return finish(svg, style_children(&p, element, *style, content_models[element->tag]));
}

static size_t subtree_size(const skr_tree *tree, const skr_node *root) {
  const skr_node *top = root;
  while (!top->next && top->parent)
    top = top->parent;
  return (top->next ? top->next->index : tree->node_count) - root->index;
}

skr_status skr_style_instance(skr_svg *svg, skr_instance_kind kind, const skr_style *inherited,
                              const skr_node *root, const skr_style_table **table) {
  skr_computed_styles *styles = &svg->styles;
  const void *key[] = {inherited, root};
  *table = skr_table_get(&styles->instances[kind], key, sizeof key);
  if (*table)
    return SKR_OK;

  const size_t size = sizeof **table + subtree_size(svg->tree, root) * sizeof(skr_style *);
  SKR_TRY(skr_svg_charge(svg, size / SKR_BUILT_BYTES));
  pass p = {.svg = svg, .top = kind == SKR_INSTANCE_OF_USE ? root : NULL};
  p.table =
      skr_table_record(svg->env, &styles->instances[kind], &styles->arena, key, sizeof key, size);
  if (!p.table)
    return skr_memory_failure(svg->env);
  p.table->first_index = root->index;
  *table = p.table;
  if (!skr_is_graphic(root->tag) && !(root->tag == SKR_TAG_SYMBOL && p.top))
    return SKR_OK;
  return finish(svg, style_subtree(&p, root, inherited, GRAPHICS));
}

// ---- The tables' life

void skr_svg_free_styles(skr_svg *svg) {
  skr_computed_styles *styles = &svg->styles;
  skr_free(styles->document);
  skr_free(styles->unrendered.slots);
  for (size_t i = 0; i < SKR_COUNT_OF(styles->instances); i++)
    skr_free(styles->instances[i].slots);
  skr_arena_free(&styles->arena);
  *styles = (skr_computed_styles){0};
  skr_styler_destroy(svg->dom.styler);
  svg->dom.styler = NULL;
}

skr_status skr_svg_begin_styles(skr_svg *svg, const skr_styler_options *options) {
  skr_computed_styles *styles = &svg->styles;
  if (svg->dom.styler && skr_styler_status(svg->dom.styler) == SKR_OK && !styles->failed) {
    skr_styler_set_env(svg->dom.styler, svg->env);
    return SKR_OK;
  }
  skr_svg_free_styles(svg);
  const size_t nodes = svg->tree->node_count;
  styles->document =
      skr_alloc_zeroed(svg->env, 1, sizeof(skr_style_table) + nodes * sizeof(skr_style *));
  if (!styles->document)
    return skr_memory_failure(svg->env);
  return skr_dom_create_styler(&svg->dom, options);
}
