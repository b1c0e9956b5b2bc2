// Weighted sums of computed values, which is how they are both interpolated and added. The function
// that parses a property tells its type. A type that is not listed here is discrete.
#include "css/animation/engine.h"

// Dash arrays of different lengths are repeated to a common one, up to this.
enum { MAX_REPEATED_DASHES = 1024 };

static double sum(double a, double b, skr_weights w) {
  return skr_clamp(w.a * a + w.b * b, -1e30, 1e30); // a float holds it
}

static bool combine_length(skr_length *a, skr_length b, skr_weights w) {
  if (a->kind > SKR_LENGTH_RELATIVE || b.kind > SKR_LENGTH_RELATIVE)
    return a->kind == SKR_LENGTH_AUTO && b.kind == a->kind && a->keyword == b.keyword;
  a->pixels = sum(a->pixels, b.pixels, w);
  a->percent = (float)sum(a->percent, b.percent, w);
  a->kind = SKR_MAX(a->kind, b.kind);
  return true;
}

static void combine_color(skr_color *a, skr_color b, skr_weights w) {
  const double alpha = sum(a->a, b.a, w);
  if (!w.straight_alpha) {
    const double scale = alpha > 0 ? 1 / skr_min(alpha, 1) : 0;
    w = (skr_weights){.a = w.a * a->a * scale, .b = w.b * b.a * scale};
  }
  *a = (skr_color){(float)sum(a->r, b.r, w), (float)sum(a->g, b.g, w), (float)sum(a->b, b.b, w),
                   (float)alpha};
}

static void clamp_color(skr_color *color) {
  *color = (skr_color){(float)skr_clamp(color->r, 0, 1), (float)skr_clamp(color->g, 0, 1),
                       (float)skr_clamp(color->b, 0, 1), (float)skr_clamp(color->a, 0, 1)};
}

// The shorter list is repeated up to `count` items, and an empty one counts as zeros.
static bool combine_lengths(skr_styler *styler, skr_lengths *a, skr_lengths b, size_t count,
                            skr_weights w) {
  static const skr_length zero;
  styler->items.count = 0;
  for (size_t i = 0; i < count; i++) {
    skr_length length;
    memcpy(&length, a->count ? &a->items[i % a->count] : &zero, sizeof length);
    if (!combine_length(&length, b.count ? b.items[i % b.count] : zero, w) ||
        !skr_css_gather(styler, &length, sizeof length))
      return false;
  }
  return count == 0 || skr_css_take_lengths(styler, a);
}

// ---- The types. Each function may spoil `a` when it returns false.

typedef bool combiner(skr_styler *styler, skr_value *a, const skr_value *b, skr_weights w);

static bool numbers(skr_styler *styler, skr_value *a, const skr_value *b, skr_weights w) {
  (void)styler;
  a->number = (float)sum(a->number, b->number, w);
  return true;
}

// NaN stands for a keyword. Halves are rounded up.
static bool integers(skr_styler *styler, skr_value *a, const skr_value *b, skr_weights w) {
  (void)styler;
  if (isnan(a->real) || isnan(b->real))
    return false;
  a->real = floor(sum(a->real, b->real, w) + 0.5);
  return true;
}

static bool lengths(skr_styler *styler, skr_value *a, const skr_value *b, skr_weights w) {
  (void)styler;
  return combine_length(&a->length, b->length, w);
}

// A factor and a length are of different types.
static bool line_heights(skr_styler *styler, skr_value *a, const skr_value *b, skr_weights w) {
  return a->length.kind == b->length.kind && lengths(styler, a, b, w);
}

static bool shifts(skr_styler *styler, skr_value *a, const skr_value *b, skr_weights w) {
  (void)styler;
  return a->shift.kind == SKR_SHIFT_LENGTH && b->shift.kind == SKR_SHIFT_LENGTH &&
         combine_length(&a->shift.length, b->shift.length, w);
}

static bool length_pointers(skr_styler *styler, skr_value *a, const skr_value *b, skr_weights w) {
  skr_length length;
  if (!a->pointer || !b->pointer)
    return false;
  memcpy(&length, a->pointer, sizeof length);
  return combine_length(&length, *(const skr_length *)b->pointer, w) &&
         (a->pointer = skr_css_intern(styler, &length, sizeof length));
}

static bool font_sizes(skr_styler *styler, skr_value *a, const skr_value *b, skr_weights w) {
  (void)styler;
  const bool both_relative = a->font_size[1] > 0 && b->font_size[1] > 0;
  a->font_size[0] = sum(a->font_size[0], b->font_size[0], w);
  a->font_size[1] = both_relative ? sum(a->font_size[1], b->font_size[1], w) : 0;
  return true;
}

static bool colors(skr_styler *styler, skr_value *a, const skr_value *b, skr_weights w) {
  (void)styler;
  combine_color(&a->color, b->color, w);
  return true;
}

static bool optional_colors(skr_styler *styler, skr_value *a, const skr_value *b, skr_weights w) {
  (void)styler;
  combine_color(&a->optional_color.color, b->optional_color.color, w);
  clamp_color(&a->optional_color.color);
  return a->optional_color.is_set && b->optional_color.is_set;
}

static bool paints(skr_styler *styler, skr_value *a, const skr_value *b, skr_weights w) {
  (void)styler;
  combine_color(&a->paint.color, b->paint.color, w);
  a->paint.is_current_color = false;
  return a->paint.kind == SKR_CSS_PAINT_COLOR && b->paint.kind == SKR_CSS_PAINT_COLOR &&
         !a->paint.server && !b->paint.server;
}

static bool dashes(skr_styler *styler, skr_value *a, const skr_value *b, skr_weights w) {
  const size_t longer = SKR_MAX(a->lengths.count, b->lengths.count),
               shorter = SKR_MIN(a->lengths.count, b->lengths.count);
  size_t count = longer;
  while (shorter && count % shorter)
    if ((count += longer) > MAX_REPEATED_DASHES)
      return false;
  return combine_lengths(styler, &a->lengths, b->lengths, count, w);
}

static bool positions(skr_styler *styler, skr_value *a, const skr_value *b, skr_weights w) {
  return a->lengths.count == b->lengths.count &&
         combine_lengths(styler, &a->lengths, b->lengths, a->lengths.count, w);
}

static const char *combine_path_data(skr_styler *styler, const char *a, const char *b,
                                     skr_weights w) {
  const char *data = a && b && skr_css_charge(styler, strlen(a) + strlen(b))
                         ? skr_dom_combine_paths(styler->dom, a, w.a, b, w.b)
                         : NULL;
  return data ? skr_css_intern(styler, data, strlen(data)) : NULL;
}

static bool paths(skr_styler *styler, skr_value *a, const skr_value *b, skr_weights w) {
  return (a->pointer = combine_path_data(styler, a->pointer, b->pointer, w)) != NULL;
}

// For clip-path and offset-path.
static bool shapes(skr_styler *styler, skr_value *a, const skr_value *b, skr_weights w) {
  const skr_css_shape *other = b->clip.shape;
  skr_css_shape shape;
  if (!a->clip.shape || !other)
    return false;
  memcpy(&shape, a->clip.shape, sizeof shape);
  if (shape.kind != other->kind || shape.box != other->box || shape.rule != other->rule ||
      shape.lengths.count != other->lengths.count ||
      memcmp(shape.farthest_side, other->farthest_side, sizeof shape.farthest_side) != 0)
    return false;
  if (shape.kind == SKR_CSS_SHAPE_PATH
          ? !(shape.path_data = combine_path_data(styler, shape.path_data, other->path_data, w))
          : !combine_lengths(styler, &shape.lengths, other->lengths, shape.lengths.count, w))
    return false;
  return (a->clip.shape = skr_css_intern(styler, &shape, sizeof shape)) != NULL;
}

static bool offset_rotations(skr_styler *styler, skr_value *a, const skr_value *b, skr_weights w) {
  (void)styler;
  a->offset_rotate.degrees = sum(a->offset_rotate.degrees, b->offset_rotate.degrees, w);
  return a->offset_rotate.fixed == b->offset_rotate.fixed;
}

// The matrices of `translate` and `scale` are linear in their arguments. What is summed is their
// difference from the identity, which makes translations add up.
static bool matrices(skr_styler *styler, skr_value *a, const skr_value *b, skr_weights w) {
  static const skr_css_transform none = {.matrix = SKR_AFFINE_IDENTITY};
  const skr_css_transform *p = a->pointer ? a->pointer : &none,
                          *q = b->pointer ? b->pointer : &none;
  const skr_css_transform result = {.matrix = {.a = 1 + sum(p->matrix.a - 1, q->matrix.a - 1, w),
                                               .d = 1 + sum(p->matrix.d - 1, q->matrix.d - 1, w),
                                               .e = sum(p->matrix.e, q->matrix.e, w),
                                               .f = sum(p->matrix.f, q->matrix.f, w)},
                                    .per_width = {.x = sum(p->per_width.x, q->per_width.x, w)},
                                    .per_height = {.y = sum(p->per_height.y, q->per_height.y, w)}};
  return (a->pointer = skr_css_intern(styler, &result, sizeof result)) != NULL;
}

// ---- Linked lists

// The amount at which a filter function changes nothing.
static double neutral_amount(skr_css_filter_kind kind) {
  return kind == SKR_CSS_FILTER_BRIGHTNESS || kind == SKR_CSS_FILTER_CONTRAST ||
         kind == SKR_CSS_FILTER_OPACITY || kind == SKR_CSS_FILTER_SATURATE;
}

// The shorter list is padded with functions that change nothing.
static bool filters(skr_styler *styler, skr_value *a, const skr_value *b, skr_weights w) {
  styler->items.count = 0;
  for (const skr_css_filter *p = a->pointer, *q = b->pointer; p || q;) {
    const skr_css_filter_kind kind = (p ? p : q)->kind;
    const double neutral = neutral_amount(kind);
    const skr_css_filter none = {.kind = kind, .amount = neutral}, *other = q ? q : &none;
    if (kind == SKR_CSS_FILTER_URL || other->kind != kind)
      return false;
    skr_css_filter filter;
    memcpy(&filter, p ? p : &none, sizeof filter);
    const bool at_most_one = kind == SKR_CSS_FILTER_GRAYSCALE || kind == SKR_CSS_FILTER_INVERT ||
                             kind == SKR_CSS_FILTER_OPACITY || kind == SKR_CSS_FILTER_SEPIA;
    filter.amount = neutral + sum(filter.amount - neutral, other->amount - neutral, w);
    if (kind != SKR_CSS_FILTER_HUE_ROTATE)
      filter.amount = skr_clamp(filter.amount, 0, at_most_one ? 1 : INFINITY);
    filter.dx = sum(filter.dx, other->dx, w);
    filter.dy = sum(filter.dy, other->dy, w);
    combine_color(&filter.color, other->color, w);
    clamp_color(&filter.color);
    if (!skr_css_gather(styler, &filter, sizeof filter))
      return false;
    p = p ? p->next : NULL;
    q = other->next;
  }
  a->pointer = skr_css_take_list(styler, sizeof(skr_css_filter));
  return true;
}

// The shorter list is padded with transparent shadows.
static bool shadows(skr_styler *styler, skr_value *a, const skr_value *b, skr_weights w) {
  static const skr_css_shadow none;
  styler->items.count = 0;
  for (const skr_css_shadow *p = a->pointer, *q = b->pointer; p || q;) {
    const skr_css_shadow *other = q ? q : &none;
    skr_css_shadow shadow;
    memcpy(&shadow, p ? p : &none, sizeof shadow);
    shadow.dx = sum(shadow.dx, other->dx, w);
    shadow.dy = sum(shadow.dy, other->dy, w);
    shadow.blur = skr_max(sum(shadow.blur, other->blur, w), 0);
    combine_color(&shadow.color, other->color, w);
    clamp_color(&shadow.color);
    if (!skr_css_gather(styler, &shadow, sizeof shadow))
      return false;
    p = shadow.next;
    q = other->next;
  }
  a->pointer = skr_css_take_list(styler, sizeof(skr_css_shadow));
  return true;
}

// Likewise. An inner shadow cannot turn into an outer one.
static bool box_shadows(skr_styler *styler, skr_value *a, const skr_value *b, skr_weights w) {
  static const skr_box_shadow none;
  styler->items.count = 0;
  for (const skr_box_shadow *p = a->pointer, *q = b->pointer; p || q;) {
    const skr_box_shadow *other = q ? q : &none;
    if (p && q && p->inset != q->inset)
      return false;
    skr_box_shadow shadow;
    memcpy(&shadow, p ? p : &none, sizeof shadow);
    shadow.inset |= other->inset;
    shadow.dx = sum(shadow.dx, other->dx, w);
    shadow.dy = sum(shadow.dy, other->dy, w);
    shadow.blur = skr_max(sum(shadow.blur, other->blur, w), 0);
    shadow.spread = sum(shadow.spread, other->spread, w);
    combine_color(&shadow.color, other->color, w);
    clamp_color(&shadow.color);
    if (!skr_css_gather(styler, &shadow, sizeof shadow))
      return false;
    p = shadow.next;
    q = other->next;
  }
  a->pointer = skr_css_take_list(styler, sizeof(skr_box_shadow));
  return true;
}

// The positions and sizes of backgrounds and masks. The shorter list is repeated.
static bool layers(skr_styler *styler, skr_value *a, const skr_value *b, skr_weights w) {
  static const skr_image_layer initial = SKR_IMAGE_LAYER_INIT;
  const skr_image_layer *first = a->pointer ? a->pointer : &initial, *p = first;
  const skr_image_layer *second = b->pointer ? b->pointer : &initial, *q = second;
  styler->items.count = 0;
  for (size_t count = 0;
       count == 0 || ((p != first || q != second) && count < SKR_MAX_IMAGE_LAYERS); count++) {
    skr_image_layer layer;
    memcpy(&layer, p, sizeof layer);
    if (p->link != q->link || p->gradient != q->gradient || p->fit != q->fit ||
        memcmp(p->repeat, q->repeat, sizeof p->repeat) != 0)
      return false;
    for (int axis = 0; axis < 2; axis++)
      if (!combine_length(&layer.position[axis], q->position[axis], w) ||
          !combine_length(&layer.size[axis], q->size[axis], w))
        return false;
    if (!skr_css_gather(styler, &layer, sizeof layer))
      return false;
    p = p->next ? p->next : first;
    q = q->next ? q->next : second;
  }
  a->pointer = skr_css_take_list(styler, sizeof(skr_image_layer));
  return true;
}

// The axes of a variable font, which both lists must name in the same order.
static bool variations(skr_styler *styler, skr_value *a, const skr_value *b, skr_weights w) {
  const skr_css_setting *p = a->pointer, *q = b->pointer;
  styler->items.count = 0;
  for (; p && q && memcmp(p->tag, q->tag, sizeof p->tag) == 0; p = p->next, q = q->next) {
    skr_css_setting setting = *p;
    setting.value = (float)sum(p->value, q->value, w);
    if (!skr_css_gather(styler, &setting, sizeof setting))
      return false;
  }
  a->pointer = skr_css_take_list(styler, sizeof(skr_css_setting));
  return !p && !q;
}

// ---- Properties

static combiner *combiner_of(const skr_property *longhand) {
  static const struct {
    skr_value_reader *read;
    combiner *combine;
  } types[] = {
      {skr_value_paint, paints},
      {skr_value_opacity, numbers},
      {skr_value_color, colors},
      {skr_value_length, lengths},
      {skr_value_length_pointer, length_pointers},
      {skr_value_dashes, dashes},
      {skr_value_translate, matrices},
      {skr_value_scale, matrices},
      {skr_value_origin, positions},
      {skr_value_factor, numbers},
      {skr_value_weight, numbers},
      {skr_value_stretch, numbers},
      {skr_value_border_width, numbers},
      {skr_value_spacing, lengths},
      {skr_value_line_height, line_heights},
      {skr_value_tab_size, line_heights},
      {skr_value_shift, shifts},
      {skr_value_font_size, font_sizes},
      {skr_value_path_data, paths},
      {skr_value_clip_path, shapes},
      {skr_value_offset_path, shapes},
      {skr_value_offset_rotate, offset_rotations},
      {skr_value_offset_point, positions},
      {skr_value_filter, filters},
      {skr_value_text_shadows, shadows},
      {skr_value_box_shadows, box_shadows},
      {skr_value_layers, layers},
      {skr_value_integer, integers},
      {skr_value_optional_color, optional_colors},
      {skr_value_clip_rect, positions},
  };
  for (size_t i = 0; i < SKR_COUNT_OF(types); i++)
    if (types[i].read == longhand->read)
      return types[i].combine;
  return strcmp(longhand->name, "font-variation-settings") == 0 ? variations : NULL;
}

bool skr_combine_values(skr_styler *styler, const skr_property *longhand, skr_value *a,
                        const skr_value *b, skr_weights weights) {
  combiner *combine = combiner_of(longhand);
  skr_value result = *a;
  if (!combine || !combine(styler, &result, b, weights))
    return false;
  *a = result;
  return true;
}

// A percentage can be judged only once it is resolved, so such a length gets a bound instead.
static void clamp_length(skr_length *length) {
  if (length->kind == SKR_LENGTH_ABSOLUTE) {
    length->pixels = skr_max(length->pixels, 0);
  } else if (length->kind == SKR_LENGTH_RELATIVE && (length->pixels < 0 || length->percent < 0)) {
    length->kind = SKR_LENGTH_BOUNDED;
    length->high = 1e30f;
  }
}

void skr_clamp_value(skr_styler *styler, const skr_property *longhand, skr_value *value) {
  combiner *type = combiner_of(longhand);
  const bool is_signed = longhand->flags & SKR_SIGNED || longhand->read == skr_value_spacing;
  skr_length length;
  if (type == colors || type == paints) {
    clamp_color(type == colors ? &value->color : &value->paint.color);
  } else if (longhand->read == skr_value_weight) {
    value->number = (float)skr_clamp(value->number, 1, 1000);
  } else if (type == numbers) {
    value->number =
        (float)skr_clamp(value->number, 0, longhand->read == skr_value_opacity ? 1 : INFINITY);
  } else if (type == font_sizes) {
    value->font_size[0] = skr_max(value->font_size[0], 0);
  } else if ((type == lengths || type == line_heights) && !is_signed) {
    clamp_length(&value->length);
  } else if (type == length_pointers && !is_signed && value->pointer) {
    clamp_length(memcpy(&length, value->pointer, sizeof length));
    value->pointer = skr_css_intern(styler, &length, sizeof length);
  } else if (type == dashes && value->lengths.count) {
    styler->items.count = 0;
    for (size_t i = 0; i < value->lengths.count; i++) {
      clamp_length(memcpy(&length, &value->lengths.items[i], sizeof length));
      skr_css_gather(styler, &length, sizeof length);
    }
    if (!skr_css_take_lengths(styler, &value->lengths))
      value->lengths.count = 0;
  }
}
