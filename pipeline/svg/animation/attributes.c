// Interpolates and adds the values of attributes that are no properties, from text to text. The
// walk then parses the result like any other attribute. Properties are added up by the style
// engine, since only it knows their underlying values.
#include "svg/animation/function.h"

#include "css/reader.h"
#include "svg/usage.h"

skr_value_type skr_type_of_attribute(const skr_node *target, skr_attr name) {
  static const struct {
    skr_value_type type;
    const char *names;
  } types[] = {
      {SKR_TYPE_COLOR, "fill stroke color stop-color flood-color lighting-color"},
      {SKR_TYPE_TRANSFORM, "transform gradientTransform patternTransform"},
      {SKR_TYPE_PROPERTY,
       "opacity fill-opacity stroke-opacity stop-opacity flood-opacity stroke-width "
       "stroke-dasharray stroke-dashoffset stroke-miterlimit font-size font-size-adjust "
       "letter-spacing word-spacing baseline-shift transform-origin"},
      {SKR_TYPE_NUMBERS,
       "x y width height cx cy r rx ry x1 y1 x2 y2 fx fy fr dx dy z offset points viewBox rotate "
       "pathLength textLength startOffset refX refY markerWidth markerHeight orient values "
       "tableValues slope intercept amplitude exponent k1 k2 k3 k4 kernelMatrix divisor bias scale "
       "seed azimuth elevation pointsAtX pointsAtY pointsAtZ limitingConeAngle surfaceScale "
       "diffuseConstant specularConstant specularExponent"},
      {SKR_TYPE_PAIR, "stdDeviation baseFrequency radius kernelUnitLength"},
      {SKR_TYPE_INTEGERS, "order numOctaves targetX targetY"},
  };
  for (size_t i = 0; i < SKR_COUNT_OF(types); i++)
    if (skr_is_keyword(skr_attr_name(name), types[i].names))
      return types[i].type;
  return name == SKR_ATTR_D && target->tag == SKR_TAG_PATH ? SKR_TYPE_PATH : SKR_TYPE_DISCRETE;
}

// The value of a missing attribute, where that is not zero.
static const char *default_value(const skr_node *target, skr_attr name) {
  static const struct {
    const char *elements, *attributes, *value; // no elements means any
  } defaults[] = {
      {"linearGradient", "x2", "100%"},
      {"radialGradient", "cx cy r fx fy", "50%"},
      {"filter mask", "x y", "-10%"},
      {"filter mask", "width height", "120%"},
      {"svg symbol", "width height", "100%"},
      {"feDropShadow", "dx dy stdDeviation", "2"},
      {NULL, "markerWidth markerHeight order", "3"},
      {NULL,
       "slope amplitude exponent numOctaves surfaceScale diffuseConstant specularConstant "
       "specularExponent",
       "1"},
  };
  for (size_t i = 0; i < SKR_COUNT_OF(defaults); i++)
    if (skr_is_keyword(skr_attr_name(name), defaults[i].attributes) &&
        (!defaults[i].elements || skr_is_keyword(skr_node_name(target), defaults[i].elements)))
      return defaults[i].value;
  return NULL;
}

// ---- Text

skr_status skr_append_text(skr_dom *dom, const char *text) {
  const size_t size = strlen(text);
  SKR_TRY(skr_array_reserve(dom->tree->env, &dom->overlay.text, size + 1));
  memcpy(dom->overlay.text.items + dom->overlay.text.count, text, size + 1);
  dom->overlay.text.count += size;
  return SKR_OK;
}

skr_status skr_append_number(skr_dom *dom, double number, const char *suffix) {
  SKR_TRY(skr_array_reserve(dom->tree->env, &dom->overlay.text, SKR_NUMBER_BYTES));
  dom->overlay.text.count +=
      skr_print_number(dom->overlay.text.items + dom->overlay.text.count, number);
  return skr_append_text(dom, suffix);
}

// ---- Numbers with units

// These units depend on the element, so they are summed apart. All others become pixels or degrees.
enum { PLAIN, PERCENT, EM, EX, UNITS };

typedef struct amount {
  double of[UNITS];
} amount;

// calc() and its like.
static bool scan_function(skr_svg *svg, const char **cursor, amount *value) {
  skr_css_reader r = {.at = skr_skip_blanks(*cursor), .styler = svg->dom.styler};
  skr_quantity q;
  if (!skr_read_quantity(&r, &q))
    return false;
  *value = (amount){{[PLAIN] = q.value, [PERCENT] = q.percent}};
  *cursor = skr_skip_separator(r.at);
  return true;
}

static bool scan_amount(skr_svg *svg, const char **cursor, amount *value) {
  const char *at = skr_skip_blanks(*cursor);
  double number = 0;
  if (!skr_scan_number(&at, &number))
    return skr_is_letter(*at) && scan_function(svg, cursor, value);
  size_t size = *at == '%';
  while (*at != '%' && skr_is_letter(at[size]))
    size++;
  const int unit = size ? skr_find_keyword(at, size, "px % em ex") : PLAIN;
  if (unit < 0) {
    const skr_unit other = skr_measure_unit(&(skr_css_reader){.styler = svg->dom.styler}, at, size);
    if (other.dimension == SKR_DIMENSION_NUMBER)
      return false;
    number *= other.size;
  }
  *value = (amount){0};
  value->of[SKR_MAX(unit, PLAIN)] = number;
  *cursor = skr_skip_separator(at + size);
  return true;
}

// An amount in several units is written with calc().
static skr_status append_amount(skr_dom *dom, amount value) {
  static const char *const suffixes[] = {"px", "%", "em", "ex"};
  int used = 0, only = PLAIN;
  for (int unit = 0; unit < UNITS; unit++) {
    used += value.of[unit] != 0;
    only = value.of[unit] != 0 ? unit : only;
  }
  if (used <= 1)
    return skr_append_number(dom, value.of[only], only == PLAIN ? "" : suffixes[only]);
  for (int unit = 0; unit < UNITS; unit++) {
    SKR_TRY(skr_append_text(dom, unit ? " + " : "calc("));
    SKR_TRY(skr_append_number(dom, value.of[unit], suffixes[unit]));
  }
  return skr_append_text(dom, ")");
}

// Goes through the lists side by side. They must be equally long, except that one number stands for
// a pair.
static skr_status add_up_lists(skr_svg *svg, const skr_animation_function *f,
                               struct skr_weighted_term *terms, size_t count, bool *matched) {
  const bool is_pair = f->type == SKR_TYPE_PAIR || f->attribute == SKR_ATTR_ORDER;
  amount last[4] = {0};
  for (size_t item = 0;; item++) {
    amount total = {0};
    size_t present = 0;
    for (size_t i = 0; i < count; i++) {
      present += scan_amount(svg, &terms[i].text, &last[i]);
      for (int unit = 0; unit < UNITS; unit++)
        total.of[unit] += terms[i].weight * last[i].of[unit];
    }
    *matched = present == count || (present == 0 && item > 0) || (is_pair && item == 1);
    if (!*matched || present == 0)
      break;
    if (f->attribute == SKR_ATTR_OFFSET) // a fraction, which has no units to mix
      total = (amount){{total.of[PLAIN] + total.of[PERCENT] / 100}};
    if (f->type == SKR_TYPE_INTEGERS)
      total.of[PLAIN] = round(total.of[PLAIN]);
    SKR_TRY(skr_append_text(&svg->dom, item ? " " : ""));
    SKR_TRY(append_amount(&svg->dom, total));
  }
  for (size_t i = 0; i < count; i++)
    *matched &= !*skr_skip_blanks(terms[i].text);
  return SKR_OK;
}

// ---- Transforms

// Fills in the arguments that are left out. Returns false if there are none.
static bool parse_arguments(skr_transform_type type, const char *text, double arguments[3]) {
  size_t count = 0;
  arguments[0] = arguments[1] = arguments[2] = 0;
  while (count < 3 && skr_scan_list_number(&text, &arguments[count]))
    count++;
  if (type == SKR_SCALE && count == 1)
    arguments[1] = arguments[0];
  return count > 0;
}

static const char *const transform_names[] = {"translate", "scale", "rotate", "skewX", "skewY"};

// The arguments are summed, and an additive transform is then appended to the underlying list. With
// `to` alone, the start is the underlying transform if that is of the same type, or else zeros.
static skr_status add_up_transform(skr_dom *dom, const skr_animation_function *f,
                                   const skr_weighted_sum *sum, const char *underlying,
                                   bool *matched) {
  const char *name = transform_names[f->transform];
  double total[3] = {0}, arguments[3];
  underlying = skr_skip_blanks(underlying ? underlying : "");
  if (f->form == SKR_FORM_TO && strncmp(underlying, name, strlen(name)) == 0 &&
      strchr(underlying, '(') && parse_arguments(f->transform, strchr(underlying, '(') + 1, total))
    for (int j = 0; j < 3; j++)
      total[j] *= sum->underlying_weight;
  for (size_t i = 0; i < SKR_COUNT_OF(sum->terms) && sum->terms[i].text; i++) {
    *matched &= parse_arguments(f->transform, sum->terms[i].text, arguments);
    for (int j = 0; j < 3; j++)
      total[j] += sum->terms[i].weight * arguments[j];
  }
  if (f->additive && skr_parse_transform(underlying, &(skr_affine){0}) &&
      !skr_is_keyword(underlying, "none"))
    SKR_TRY(skr_append_text(dom, underlying));
  SKR_TRY(skr_append_text(dom, name));
  SKR_TRY(skr_append_text(dom, "("));
  const int count = f->transform == SKR_ROTATE ? 3 : f->transform < SKR_ROTATE ? 2 : 1;
  for (int j = 0; j < count; j++)
    SKR_TRY(skr_append_number(dom, total[j], j + 1 < count ? " " : ")"));
  return SKR_OK;
}

// ---- Any type

skr_status skr_add_up_attribute(skr_svg *svg, const skr_animation_function *f,
                                const skr_weighted_sum *sum, const char *underlying,
                                const char **text) {
  skr_overlay *overlay = &svg->dom.overlay;
  struct skr_weighted_term terms[SKR_COUNT_OF(sum->terms) + 1];
  size_t count = 0, bytes = underlying ? strlen(underlying) : 0;
  for (; count < SKR_COUNT_OF(sum->terms) && sum->terms[count].text; count++) {
    terms[count] = sum->terms[count];
    bytes += strlen(terms[count].text);
  }
  SKR_TRY(skr_svg_charge(svg, bytes / SKR_BUILT_BYTES));
  if (sum->underlying_weight != 0) {
    const char *base = underlying ? underlying : default_value(f->target, f->attribute);
    if (base && *skr_skip_blanks(base) && !skr_is_keyword(base, "auto"))
      terms[count++] = (struct skr_weighted_term){base, sum->underlying_weight};
  }
  bool matched = true;
  overlay->text.count = 0;
  if (f->type == SKR_TYPE_TRANSFORM)
    SKR_TRY(add_up_transform(&svg->dom, f, sum, underlying, &matched));
  else if (f->type == SKR_TYPE_PATH)
    SKR_TRY(skr_add_up_paths(&svg->dom, terms, count, &matched));
  else if (f->type != SKR_TYPE_DISCRETE && count > 0)
    SKR_TRY(add_up_lists(svg, f, terms, count, &matched));
  if (!matched || overlay->text.count == 0) {
    *text = sum->discrete && f->type != SKR_TYPE_TRANSFORM ? sum->discrete : underlying;
    return SKR_OK;
  }
  *text = skr_arena_copy(svg->env, &overlay->arena, overlay->text.items, overlay->text.count);
  return *text ? SKR_OK : skr_memory_failure(svg->env);
}

double skr_value_distance(skr_svg *svg, const skr_animation_function *f, const char *from,
                          const char *to) {
  double a[3] = {0}, b[3] = {0};
  skr_color colors[2];
  amount amounts[2];
  switch (f->type) {
  case SKR_TYPE_COLOR:
    if (!skr_parse_color(from, &colors[0]) || !skr_parse_color(to, &colors[1]))
      return NAN;
    return hypotf(hypotf(colors[0].r - colors[1].r, colors[0].g - colors[1].g),
                  colors[0].b - colors[1].b);
  case SKR_TYPE_TRANSFORM:
  case SKR_TYPE_MOTION: // whose points are like translations
    parse_arguments(f->transform, from, a);
    parse_arguments(f->transform, to, b);
    return hypot(a[0] - b[0], f->transform < SKR_ROTATE ? a[1] - b[1] : 0);
  case SKR_TYPE_PROPERTY:
  case SKR_TYPE_NUMBERS:
  case SKR_TYPE_PAIR:
  case SKR_TYPE_INTEGERS:
    if (!scan_amount(svg, &from, &amounts[0]) || !scan_amount(svg, &to, &amounts[1]) || *from ||
        *to)
      return NAN;
    for (int unit = 0; unit < UNITS; unit++)
      a[0] += amounts[0].of[unit] - amounts[1].of[unit];
    return fabs(a[0]);
  default:
    return NAN;
  }
}
