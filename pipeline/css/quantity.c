// Numbers with units, and calc() and the other math functions.
//
// A percentage cannot be resolved until layout, so a length is kept as pixels plus a percentage,
// with the bounds that min(), max() and clamp() have put on their sum. An expression that does not
// fit this form is invalid.
#include "css/engine.h"

#include <float.h>

static skr_quantity quantity_of(skr_dimension dimension, double value) {
  return (skr_quantity){.value = value, .low = -INFINITY, .high = INFINITY, .dimension = dimension};
}

static bool read_literal(skr_css_reader *r, skr_quantity *q) {
  const char *at = r->at;
  double number = 0;
  if (!skr_scan_number(&at, &number))
    return false;
  size_t size = 0;
  while (skr_is_letter(at[size]))
    size++;
  if (*at == '%') {
    *q = quantity_of(SKR_DIMENSION_PERCENT, 0);
    q->percent = number;
    q->relative = true;
    size = 1;
  } else if (size == 0) {
    *q = quantity_of(SKR_DIMENSION_NUMBER, number);
  } else {
    const skr_unit unit = skr_measure_unit(r, at, size);
    if (unit.dimension == SKR_DIMENSION_NUMBER)
      return false;
    *q = quantity_of(unit.dimension, number * unit.size);
  }
  r->at = skr_skip_blanks(at + size);
  return true;
}

// ---- Arithmetic

static bool is_bounded(const skr_quantity *q) {
  return q->low > -INFINITY || q->high < INFINITY;
}

// Gives `a` the dimension that it has together with `b`, if there is one.
static bool unify(skr_quantity *a, const skr_quantity *b) {
  if (a->dimension == b->dimension)
    return true;
  if ((1U << a->dimension | 1U << b->dimension) !=
      (1U << SKR_DIMENSION_LENGTH | 1U << SKR_DIMENSION_PERCENT))
    return false;
  a->dimension = SKR_DIMENSION_LENGTH;
  return true;
}

static void scale(skr_quantity *q, double factor) {
  const double low = q->low * factor, high = q->high * factor;
  q->value *= factor;
  q->percent = q->relative ? q->percent * factor : 0;
  const bool bounded = is_bounded(q) && factor != 0;
  q->low = bounded ? skr_min(low, high) : -INFINITY;
  q->high = bounded ? skr_max(low, high) : INFINITY;
}

// A bounded length can be moved only by an absolute one.
static bool add(skr_quantity *a, const skr_quantity *b) {
  if (!unify(a, b) || (a->relative && b->relative && (is_bounded(a) || is_bounded(b))))
    return false;
  if (is_bounded(a) || is_bounded(b)) {
    const skr_quantity bounded = is_bounded(a) ? *a : *b;
    const double shift = is_bounded(a) ? b->value : a->value;
    a->low = bounded.low + shift;
    a->high = bounded.high + shift;
  }
  a->value += b->value;
  a->percent += b->percent;
  a->relative |= b->relative;
  return true;
}

// min() or max(). Of two lengths that cannot be compared yet, one must be absolute.
static bool choose(skr_quantity *a, skr_quantity b, bool larger) {
  if (!unify(a, &b))
    return false;
  double (*pick)(double, double) = larger ? skr_max : skr_min;
  if (a->relative == b.relative) {
    if (is_bounded(a) || is_bounded(&b) || (a->relative && a->value != b.value))
      return false;
    a->value = pick(a->value, b.value);
    a->percent = pick(a->percent, b.percent);
    return true;
  }
  const double bound = a->relative ? b.value : a->value;
  *a = a->relative ? *a : b;
  a->dimension = SKR_DIMENSION_LENGTH;
  a->low = pick(a->low, bound);
  a->high = pick(a->high, bound);
  return true;
}

// ---- Expressions

static bool read_sum(skr_css_reader *r, skr_quantity *q);

static bool read_channel(skr_css_reader *r, skr_quantity *q) {
  const int index = r->channels ? skr_read_keyword(r, r->channels->names) : -1;
  if (index >= 0)
    *q = quantity_of(SKR_DIMENSION_NUMBER, r->channels->values[index]);
  return index >= 0;
}

// clang-format off
typedef enum function {
  CALC, MIN, MAX, CLAMP, HYPOT, ABS, SIGN, POW, ATAN2, MOD, REM,
  ROUND, ROUND_UP, ROUND_DOWN, ROUND_TO_ZERO,
  SQRT, EXP, LOG, SIN, COS, TAN, ASIN, ACOS, ATAN,
} function;

#define FUNCTIONS                                                                                  \
  "calc|-webkit-calc min max clamp hypot abs sign pow atan2 mod rem round ? ? ? "                  \
  "sqrt exp log sin cos tan asin acos atan"
// clang-format on

static bool read_choices(skr_css_reader *r, function kind, skr_quantity *q) {
  int count = 1;
  for (skr_quantity next; skr_read_char(r, ','); count++)
    if (!read_sum(r, &next) || !choose(q, next, kind == MAX || (kind == CLAMP && count == 1)))
      return false;
  return kind != CLAMP || count == 3;
}

static bool read_clamp(skr_css_reader *r, skr_quantity *q) {
  const skr_quantity least = *q;
  return read_choices(r, CLAMP, q) && (least.relative || choose(q, least, /*larger=*/true));
}

// The next argument, which must be of the same kind as the first. Neither may have a percentage.
static bool read_same_kind(skr_css_reader *r, const skr_quantity *first, double *value) {
  skr_quantity next;
  if (!read_sum(r, &next))
    return false;
  *value = next.value;
  return next.dimension == first->dimension && !next.relative && !first->relative;
}

static bool read_hypot(skr_css_reader *r, skr_quantity *q) {
  q->value = fabs(q->value);
  for (double next = 0; skr_read_char(r, ','); q->value = hypot(q->value, next))
    if (!read_same_kind(r, q, &next))
      return false;
  return !q->relative;
}

static double to_multiple(function kind, double a, double step) {
  const double n = a / step;
  return step * (kind == ROUND_UP        ? ceil(n)
                 : kind == ROUND_DOWN    ? floor(n)
                 : kind == ROUND_TO_ZERO ? trunc(n)
                                         : floor(n + 0.5));
}

// The functions of two arguments. round() may leave out its step if the value is a number.
static bool read_second(skr_css_reader *r, function kind, skr_quantity *q) {
  const bool number = q->dimension == SKR_DIMENSION_NUMBER;
  const double a = q->value;
  double b = 1;
  if (skr_read_char(r, ',') ? !read_same_kind(r, q, &b) : kind < ROUND || !number)
    return false;
  if (kind == ATAN2)
    *q = quantity_of(SKR_DIMENSION_ANGLE, atan2(a, b) * 180 / SKR_PI);
  else
    q->value = kind == POW   ? pow(a, b)
               : kind == MOD ? a - b * floor(a / b)
               : kind == REM ? fmod(a, b)
                             : to_multiple(kind, a, fabs(b));
  return kind != POW || number;
}

static bool apply_to_number(skr_css_reader *r, function kind, skr_quantity *q) {
  static double (*const functions[])(double) = {sqrt, exp, log, sin, cos, tan, asin, acos, atan};
  const bool angle = q->dimension == SKR_DIMENSION_ANGLE && kind >= SIN && kind <= TAN;
  double base = M_E;
  if ((!angle && q->dimension != SKR_DIMENSION_NUMBER) ||
      (kind == LOG && skr_read_char(r, ',') && !read_same_kind(r, q, &base)))
    return false;
  const double result = functions[kind - SQRT](angle ? q->value * SKR_PI / 180 : q->value);
  *q = kind >= ASIN ? quantity_of(SKR_DIMENSION_ANGLE, result * 180 / SKR_PI)
                    : quantity_of(SKR_DIMENSION_NUMBER, kind == LOG ? result / log(base) : result);
  return true;
}

// `q` is the first argument, and becomes the result.
static bool finish_function(skr_css_reader *r, function kind, skr_quantity *q) {
  const bool relative = q->relative;
  switch (kind) {
  case CALC:
    return true;
  case MIN:
  case MAX:
    return read_choices(r, kind, q);
  case CLAMP:
    return read_clamp(r, q);
  case HYPOT:
    return read_hypot(r, q);
  case ABS:
    q->value = fabs(q->value);
    return !relative;
  case SIGN:
    *q = quantity_of(SKR_DIMENSION_NUMBER, (q->value > 0) - (q->value < 0));
    return !relative;
  default:
    return kind < SQRT ? read_second(r, kind, q) : apply_to_number(r, kind, q);
  }
}

// Starts past the opening bracket.
static bool read_arguments(skr_css_reader *r, function kind, skr_quantity *q) {
  if (r->depth >= SKR_CSS_MAX_DEPTH)
    return false;
  r->depth++;
  const bool valid = read_sum(r, q) && finish_function(r, kind, q) && skr_read_close(r);
  r->depth--;
  return valid;
}

static bool read_call(skr_css_reader *r, skr_quantity *q) {
  const int kind = skr_read_function(r, FUNCTIONS);
  const int way = kind == ROUND ? skr_read_keyword(r, "nearest up down to-zero") : -1;
  return kind >= 0 && (way < 0 || skr_read_char(r, ',')) &&
         read_arguments(r, (function)(kind + SKR_MAX(way, 0)), q);
}

static bool read_operand(skr_css_reader *r, skr_quantity *q) {
  static const double constants[] = {SKR_PI, M_E, INFINITY, -INFINITY};
  if (skr_read_char(r, '('))
    return read_arguments(r, CALC, q);
  const int constant = skr_read_keyword(r, "pi e infinity -infinity");
  if (constant < 0)
    return read_literal(r, q) || read_channel(r, q) || read_call(r, q);
  *q = quantity_of(SKR_DIMENSION_NUMBER, constants[constant]);
  return true;
}

static bool read_product(skr_css_reader *r, skr_quantity *q) {
  if (!read_operand(r, q))
    return false;
  for (char sign = *r->at; skr_read_char(r, '*') || skr_read_char(r, '/'); sign = *r->at) {
    skr_quantity next;
    if (!read_operand(r, &next))
      return false;
    if (next.dimension == SKR_DIMENSION_NUMBER) {
      scale(q, sign == '*' ? next.value : 1 / next.value);
    } else if (sign == '*' && q->dimension == SKR_DIMENSION_NUMBER) {
      scale(&next, q->value);
      *q = next;
    } else if (sign == '/' && q->dimension == next.dimension && !q->relative && !next.relative) {
      *q = quantity_of(SKR_DIMENSION_NUMBER, q->value / next.value);
    } else {
      return false;
    }
  }
  return true;
}

static bool read_sum(skr_css_reader *r, skr_quantity *q) {
  if (!read_product(r, q))
    return false;
  while ((*r->at == '+' || *r->at == '-') && skr_is_blank(r->at[-1]) && skr_is_blank(r->at[1])) {
    const char sign = *r->at;
    skr_quantity next;
    if (!skr_read_char(r, sign) || !read_product(r, &next))
      return false;
    scale(&next, sign == '-' ? -1 : 1);
    if (!add(q, &next))
      return false;
  }
  return true;
}

// ---- Values of each type

// CSS turns NaN into 0, and an infinity into the largest value.
static double finite_value(double value) {
  return isnan(value) ? 0 : skr_clamp(value, -FLT_MAX, FLT_MAX);
}

bool skr_read_quantity(skr_css_reader *r, skr_quantity *quantity) {
  const char *start = r->at;
  if (!read_literal(r, quantity)) {
    if (!read_channel(r, quantity) && !read_call(r, quantity)) {
      r->at = start;
      return false;
    }
    quantity->calculated = true;
  }
  quantity->value = finite_value(quantity->value);
  quantity->percent = finite_value(quantity->percent);
  return true;
}

// Reads a quantity that has one of the dimensions whose bits are set. With `zero`, a bare 0 will do
// too.
static bool read_one_of(skr_css_reader *r, unsigned dimensions, bool zero, skr_quantity *q) {
  const char *start = r->at;
  if (!skr_read_quantity(r, q))
    return false;
  if (dimensions >> q->dimension & 1 ||
      (zero && q->dimension == SKR_DIMENSION_NUMBER && q->value == 0))
    return true;
  r->at = start;
  return false;
}

bool skr_read_number(skr_css_reader *r, double *number) {
  skr_quantity q;
  if (!read_one_of(r, 1U << SKR_DIMENSION_NUMBER, /*zero=*/false, &q))
    return false;
  *number = q.value;
  return true;
}

bool skr_read_fraction(skr_css_reader *r, double *fraction) {
  skr_quantity q;
  if (!read_one_of(r, 1U << SKR_DIMENSION_NUMBER | 1U << SKR_DIMENSION_PERCENT, /*zero=*/false, &q))
    return false;
  *fraction = q.value + q.percent / 100;
  return true;
}

bool skr_read_angle(skr_css_reader *r, double *degrees) {
  skr_quantity q;
  if (!read_one_of(r, 1U << SKR_DIMENSION_ANGLE, /*zero=*/true, &q))
    return false;
  *degrees = q.value;
  return true;
}

bool skr_read_length(skr_css_reader *r, unsigned rules, skr_length *length) {
  const char *start = r->at;
  const unsigned dimensions = 1U << SKR_DIMENSION_LENGTH | 1U << SKR_DIMENSION_PERCENT |
                              (r->unitless ? 1U << SKR_DIMENSION_NUMBER : 0);
  skr_quantity q;
  if (!read_one_of(r, dimensions, /*zero=*/true, &q))
    return false;
  const bool too_small = rules & SKR_NOT_NEGATIVE && (q.value < 0 || q.percent < 0);
  if ((too_small && !q.calculated) || (rules & SKR_NO_PERCENT && q.relative)) {
    r->at = start;
    return false;
  }
  memset(length, 0, sizeof *length);
  length->pixels = too_small && !q.relative ? 0 : q.value;
  length->percent = (float)q.percent;
  length->kind = q.relative ? SKR_LENGTH_RELATIVE : SKR_LENGTH_ABSOLUTE;
  if (q.relative && (too_small || is_bounded(&q))) {
    length->kind = SKR_LENGTH_BOUNDED;
    length->low = (float)skr_max(finite_value(q.low), rules & SKR_NOT_NEGATIVE ? 0 : -FLT_MAX);
    length->high = (float)skr_max(finite_value(q.high), length->low);
  }
  return true;
}
