// Linear and radial gradients.
#include "svg/paint/paint.h"

#include "geometry/vector.h"

typedef struct gradient_note {
  bool ready, box_units;
  skr_gradient gradient;
  skr_stop *stops; // this element's own, for all that take it as their template
  size_t stop_count;
  skr_shader plain;  // with no transform
  skr_shader shader; // the last one that was made, and its transform
  skr_affine transform;
} gradient_note;

static skr_status read_stops(skr_svg *svg, const skr_node *parent, gradient_note *note) {
  size_t count = 0;
  for (const skr_node *child = parent->first_child; child; child = child->next)
    count++;
  const skr_style *style = NULL;
  SKR_TRY(skr_style_in_place(svg, parent, &style)); // which styles its stops too
  note->stops = skr_arena_alloc(svg->env, &svg->arena, count * sizeof *note->stops);
  if (!note->stops)
    return skr_memory_failure(svg->env);
  for (const skr_node *child = parent->first_child; child; child = child->next) {
    style = skr_style_of(svg->styles.document, child);
    if (!style)
      continue;
    double offset = 0;
    skr_parse_fraction(skr_svg_get(svg, child, SKR_ATTR_OFFSET), &offset);
    skr_stop *stop = &note->stops[note->stop_count++];
    *stop = (skr_stop){skr_clamp(offset, 0, 1), style->effects->stop_color};
    stop->color.a *= style->effects->stop_opacity;
  }
  return SKR_OK;
}

static skr_status take_stops(skr_svg *svg, const skr_node *parent, skr_gradient *gradient) {
  gradient_note *note = skr_svg_note(svg, parent, sizeof *note);
  if (!note)
    return skr_memory_failure(svg->env);
  if (!note->stops)
    SKR_TRY(read_stops(svg, parent, note));
  gradient->stops = note->stops;
  gradient->stop_count = note->stop_count;
  return SKR_OK;
}

static skr_status read_point(skr_svg *svg, const skr_template *template, skr_attr x, skr_attr y,
                             bool box_units, skr_point *point) {
  SKR_TRY(skr_template_length(svg, template, x, SKR_AXIS_X, box_units, &point->x));
  return skr_template_length(svg, template, y, SKR_AXIS_Y, box_units, &point->y);
}

static skr_status read_geometry(skr_svg *svg, const skr_template *template, bool box_units,
                                skr_gradient *g) {
  const skr_scope whole = box_units ? (skr_scope){.width = 1, .height = 1} : template->item.scope;
  if (template->item.node->tag == SKR_TAG_LINEAR_GRADIENT) {
    g->end.x = whole.width;
    SKR_TRY(read_point(svg, template, SKR_ATTR_X1, SKR_ATTR_Y1, box_units, &g->start));
    return read_point(svg, template, SKR_ATTR_X2, SKR_ATTR_Y2, box_units, &g->end);
  }
  g->kind = SKR_GRADIENT_RADIAL;
  g->end = (skr_point){whole.width / 2, whole.height / 2};
  g->end_radius = skr_scope_resolve(&whole, SKR_PERCENT(50), SKR_AXIS_DIAGONAL);
  SKR_TRY(read_point(svg, template, SKR_ATTR_CX, SKR_ATTR_CY, box_units, &g->end));
  g->start = g->end;
  SKR_TRY(read_point(svg, template, SKR_ATTR_FX, SKR_ATTR_FY, box_units, &g->start));
  const skr_axis axis = SKR_AXIS_DIAGONAL;
  SKR_TRY(skr_template_length(svg, template, SKR_ATTR_FR, axis, box_units, &g->start_radius));
  SKR_TRY(skr_template_length(svg, template, SKR_ATTR_R, axis, box_units, &g->end_radius));
  // Two circles that are the same make a sharp edge, with the first colour inside it.
  if (g->start_radius == g->end_radius && skr_same_point(g->start, g->end) &&
      g->spread == SKR_SPREAD_PAD)
    g->start_radius *= 1 - 1e-4;
  return SKR_OK;
}

static skr_status read_gradient(skr_svg *svg, const skr_node *node, gradient_note *note) {
  static const skr_spread spreads[] = {SKR_SPREAD_PAD, SKR_SPREAD_REPEAT, SKR_SPREAD_REFLECT};
  skr_template template;
  SKR_TRY(skr_template_read(svg, node, &template));
  skr_gradient *gradient = &note->gradient;
  *gradient = (skr_gradient)SKR_GRADIENT_INIT;
  note->ready = true;
  note->box_units = skr_in_box_units(skr_template_get(&template, SKR_ATTR_GRADIENT_UNITS), true);
  const char *spread = skr_template_get(&template, SKR_ATTR_SPREAD_METHOD);
  gradient->spread = spreads[skr_parse_keyword(spread, "pad repeat reflect", 0)];
  gradient->transform = template.transform;
  gradient->linear_light = template.item.style->linear_interpolation;
  SKR_TRY(read_geometry(svg, &template, note->box_units, gradient));
  return template.content ? take_stops(svg, template.content, gradient) : SKR_OK;
}

// All the shapes that a gradient paints share one copy of its stops.
static skr_status make_shader(skr_svg *svg, gradient_note *note, skr_affine transform) {
  if (!note->plain) {
    skr_gradient gradient = note->gradient;
    gradient.transform = SKR_IDENTITY;
    SKR_TRY(skr_svg_charge(svg, gradient.stop_count * sizeof(skr_stop) / SKR_BUILT_BYTES));
    SKR_TRY(skr_canvas_gradient(svg->canvas, &gradient, &note->plain));
  } else if (skr_same_affine(note->transform, transform)) {
    return SKR_OK;
  }
  note->shader = note->plain;
  note->transform = transform;
  return skr_canvas_move_shader(svg->canvas, &transform, &note->shader);
}

skr_status skr_svg_gradient(skr_svg *svg, const skr_node *node, skr_paint_request *request) {
  gradient_note *note = skr_svg_note(svg, node, sizeof *note);
  if (!note)
    return skr_memory_failure(svg->env);
  if (!note->ready)
    SKR_TRY(read_gradient(svg, node, note));
  skr_gradient gradient = note->gradient;
  request->served = gradient.stop_count && (!note->box_units || !skr_rect_empty(request->box));
  if (!request->served)
    return SKR_OK;
  if (gradient.stop_count == 1 ||
      (gradient.kind == SKR_GRADIENT_RADIAL && gradient.end_radius + gradient.start_radius == 0)) {
    request->color = gradient.stops[gradient.stop_count - 1].color;
    return SKR_OK;
  }
  if (note->box_units)
    gradient.transform = skr_concat(skr_box_units(request->box), gradient.transform);
  gradient.transform = skr_concat(request->to_user, gradient.transform);
  request->served = skr_affine_usable(gradient.transform);
  if (!request->served)
    return SKR_OK;
  SKR_TRY(make_shader(svg, note, gradient.transform));
  request->shader = note->shader;
  request->color.a = 1;
  return SKR_OK;
}
