// The linearGradient and radialGradient elements.
//
// A gradient is read once and becomes one shader on the canvas. Each object that it paints gets
// that shader under a transform of its own, so the stops are never copied.
#include "svg/paint/paint.h"

#include "geometry/vector.h"

typedef struct gradient_entry {
  bool ready;
  bool box_units;        // gradientUnits is objectBoundingBox
  skr_gradient gradient; // with what it takes from its templates
  // The element's own stops, which gradients that have it as their template share. They are read on
  // their own, whether or not the entry is ready.
  skr_stop *stops;
  size_t stop_count;
  skr_shader base_shader; // with no transform
  skr_shader shader;      // the last one that was made from that
  skr_affine shader_transform;
} gradient_entry;

static skr_status read_stops(skr_svg *svg, const skr_node *parent, gradient_entry *entry) {
  size_t count = 0;
  for (const skr_node *child = parent->first_child; child; child = child->next)
    count++;
  const skr_style *style = NULL;
  SKR_TRY(skr_style_in_place(svg, parent, &style)); // this styles the stops too
  entry->stops = skr_arena_alloc(svg->env, &svg->arena, count * sizeof *entry->stops);
  if (!entry->stops)
    return skr_memory_failure(svg->env);
  for (const skr_node *child = parent->first_child; child; child = child->next) {
    style = skr_style_of(svg->styles.document, child);
    if (!style)
      continue; // not a stop
    double offset = 0;
    skr_parse_fraction(skr_svg_get(svg, child, SKR_ATTR_OFFSET), &offset);
    skr_stop *stop = &entry->stops[entry->stop_count++];
    *stop = (skr_stop){.offset = skr_clamp(offset, 0, 1), .color = style->effects->stop_color};
    stop->color.a *= style->effects->stop_opacity;
  }
  return SKR_OK;
}

static skr_status take_stops(skr_svg *svg, const skr_node *parent, skr_gradient *gradient) {
  gradient_entry *entry = NULL;
  SKR_TRY(skr_svg_cache_entry(svg, parent, &entry));
  if (!entry->stops)
    SKR_TRY(read_stops(svg, parent, entry));
  gradient->stops = entry->stops;
  gradient->stop_count = entry->stop_count;
  return SKR_OK;
}

static skr_status read_point(skr_svg *svg, const skr_template *template, skr_attr x, skr_attr y,
                             bool box_units, skr_point *point) {
  SKR_TRY(skr_template_length(svg, template, x, SKR_AXIS_X, box_units, &point->x));
  return skr_template_length(svg, template, y, SKR_AXIS_Y, box_units, &point->y);
}

// Each member is set to its initial value before its attribute is read. A radial gradient runs from
// the focal circle (fx, fy, fr) at the start to the circle (cx, cy, r) at the end.
static skr_status read_geometry(skr_svg *svg, const skr_template *template, bool box_units,
                                skr_gradient *g) {
  const skr_scope scope = box_units ? (skr_scope){.width = 1, .height = 1} : template->item.scope;
  if (template->item.node->tag == SKR_TAG_LINEAR_GRADIENT) {
    g->end.x = scope.width;
    SKR_TRY(read_point(svg, template, SKR_ATTR_X1, SKR_ATTR_Y1, box_units, &g->start));
    return read_point(svg, template, SKR_ATTR_X2, SKR_ATTR_Y2, box_units, &g->end);
  }
  g->kind = SKR_GRADIENT_RADIAL;
  g->end = (skr_point){scope.width / 2, scope.height / 2};
  g->end_radius = skr_scope_resolve(&scope, SKR_PERCENT(50), SKR_AXIS_DIAGONAL);
  SKR_TRY(read_point(svg, template, SKR_ATTR_CX, SKR_ATTR_CY, box_units, &g->end));
  g->start = g->end;
  SKR_TRY(read_point(svg, template, SKR_ATTR_FX, SKR_ATTR_FY, box_units, &g->start));
  SKR_TRY(skr_template_length(svg, template, SKR_ATTR_FR, SKR_AXIS_DIAGONAL, box_units,
                              &g->start_radius));
  SKR_TRY(
      skr_template_length(svg, template, SKR_ATTR_R, SKR_AXIS_DIAGONAL, box_units, &g->end_radius));
  // Two equal circles should give a sharp edge, with the first colour inside it. The canvas would
  // show only the last colour, so the first circle is made slightly smaller.
  if (g->start_radius == g->end_radius && skr_same_point(g->start, g->end) &&
      g->spread == SKR_SPREAD_PAD)
    g->start_radius *= 1 - 1e-4;
  return SKR_OK;
}

static skr_status read_gradient(skr_svg *svg, const skr_node *node, gradient_entry *entry) {
  static const skr_spread spreads[] = {SKR_SPREAD_PAD, SKR_SPREAD_REPEAT, SKR_SPREAD_REFLECT};
  skr_template template;
  SKR_TRY(skr_template_read(svg, node, &template));
  skr_gradient *gradient = &entry->gradient;
  *gradient = (skr_gradient)SKR_GRADIENT_INIT;
  entry->ready = true;
  entry->box_units = skr_in_box_units(skr_template_get(&template, SKR_ATTR_GRADIENT_UNITS),
                                      SKR_OBJECT_BOUNDING_BOX);
  const char *spread = skr_template_get(&template, SKR_ATTR_SPREAD_METHOD);
  gradient->spread = spreads[skr_parse_keyword(spread, "pad repeat reflect", 0)];
  gradient->transform = template.transform;
  gradient->linear_light = template.item.style->linear_interpolation;
  SKR_TRY(read_geometry(svg, &template, entry->box_units, gradient));
  return template.content ? take_stops(svg, template.content, gradient) : SKR_OK;
}

// Sets `entry->shader` to the gradient under `transform`.
static skr_status make_shader(skr_svg *svg, gradient_entry *entry, skr_affine transform) {
  if (!entry->base_shader) {
    skr_gradient gradient = entry->gradient;
    gradient.transform = SKR_IDENTITY;
    SKR_TRY(skr_svg_charge(svg, gradient.stop_count * sizeof(skr_stop) / SKR_BUILT_BYTES));
    SKR_TRY(skr_canvas_gradient(svg->canvas, &gradient, &entry->base_shader));
  } else if (skr_same_affine(entry->shader_transform, transform)) {
    return SKR_OK;
  }
  entry->shader = entry->base_shader;
  entry->shader_transform = transform;
  return skr_canvas_move_shader(svg->canvas, &transform, &entry->shader);
}

skr_status skr_svg_gradient_paint(skr_svg *svg, const skr_node *node, skr_paint_request *request) {
  gradient_entry *entry = NULL;
  SKR_TRY(skr_svg_cache_entry(svg, node, &entry));
  if (!entry->ready)
    SKR_TRY(read_gradient(svg, node, entry));
  skr_gradient gradient = entry->gradient;
  request->answered = gradient.stop_count && (!entry->box_units || !skr_rect_empty(request->box));
  if (!request->answered)
    return SKR_OK;
  // A gradient with one stop, or with no radius, is the plain colour of its last stop.
  if (gradient.stop_count == 1 ||
      (gradient.kind == SKR_GRADIENT_RADIAL && gradient.end_radius + gradient.start_radius == 0)) {
    request->color = gradient.stops[gradient.stop_count - 1].color;
    return SKR_OK;
  }
  if (entry->box_units)
    gradient.transform = skr_concat(skr_box_units(request->box), gradient.transform);
  gradient.transform = skr_concat(request->to_user, gradient.transform);
  request->answered = skr_affine_usable(gradient.transform);
  if (!request->answered)
    return SKR_OK;
  SKR_TRY(make_shader(svg, entry, gradient.transform));
  request->shader = entry->shader;
  request->color.a = 1;
  return SKR_OK;
}
