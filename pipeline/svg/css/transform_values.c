// The values of the transform properties. A function in three dimensions is seen from the front,
// without perspective.
#include "svg/css/property.h"

static skr_point map_vector(skr_affine m, skr_point v) {
  return (skr_point){m.a * v.x + m.c * v.y, m.b * v.x + m.d * v.y};
}

static void append(skr_css_transform *whole, const skr_css_transform *inner) {
  const skr_point width = map_vector(whole->matrix, inner->per_width);
  const skr_point height = map_vector(whole->matrix, inner->per_height);
  whole->per_width = (skr_point){whole->per_width.x + width.x, whole->per_width.y + width.y};
  whole->per_height = (skr_point){whole->per_height.x + height.x, whole->per_height.y + height.y};
  whole->matrix = skr_concat(whole->matrix, inner->matrix);
}

static skr_css_transform translation(skr_length x, skr_length y) {
  return (skr_css_transform){
      skr_translation(x.pixels, y.pixels), {x.percent / 100.0, 0}, {0, y.percent / 100.0}};
}

static skr_affine rotation_about(const double axis[3], double degrees) {
  const double size = sqrt(axis[0] * axis[0] + axis[1] * axis[1] + axis[2] * axis[2]);
  if (size == 0)
    return SKR_IDENTITY;
  const double x = axis[0] / size, y = axis[1] / size, z = axis[2] / size;
  const skr_affine flat = skr_rotation(degrees);
  const double cosine = flat.a, sine = flat.b, rest = 1 - cosine;
  return (skr_affine){cosine + x * x * rest,
                      x * y * rest + z * sine,
                      x * y * rest - z * sine,
                      cosine + y * y * rest,
                      0,
                      0};
}

// ---- The transform property

// clang-format off
typedef enum function {
  TRANSLATE, TRANSLATE_X, TRANSLATE_Y, SCALE, SCALE_X, SCALE_Y, ROTATE_X, ROTATE_Y, ROTATE,
  ROTATE_3D, SKEW, SKEW_X, SKEW_Y, MATRIX, MATRIX_3D, DEPTH_LENGTH, DEPTH_FACTOR,
} function;
// clang-format on

#define FUNCTIONS                                                                                  \
  "translate|translate3d translatex translatey scale|scale3d scalex scaley rotatex rotatey "       \
  "rotate|rotatez rotate3d skew skewx skewy matrix matrix3d translatez|perspective scalez"

// A letter for each argument: length, fraction, angle or number. Those after a space are optional.
static const char signatures[][20] = {"l ll", "l", "l", "f ff",   "f",
                                      "f",    "a", "a", "a",      "nnna",
                                      "a a",  "a", "a", "nnnnnn", "nnnnnnnnnnnnnnnn",
                                      "l",    "f"};

// Numbers, too, are stored as pixels. Returns their count, or 0.
static size_t read_arguments(skr_css_reader *r, const char *signature, skr_length *arguments) {
  size_t count = 0;
  for (bool optional = false; *signature; signature++, count++) {
    optional |= *signature == ' ';
    signature += *signature == ' ';
    if (count > 0 && !skr_read_char(r, ','))
      return optional ? count : 0;
    double *number = &arguments[count].pixels;
    if (!(*signature == 'l'   ? skr_read_length(r, 0, &arguments[count])
          : *signature == 'f' ? skr_read_fraction(r, number)
          : *signature == 'a' ? skr_read_angle(r, number)
                              : skr_read_number(r, number)))
      return 0;
  }
  return count;
}

static skr_affine matrix_of(function kind, const double *v, size_t count) {
  const double slope = tan(v[0] * SKR_PI / 180);
  switch (kind) {
  case SCALE:
    return skr_scaling(v[0], v[count > 1]);
  case SCALE_X:
    return skr_scaling(v[0], 1);
  case SCALE_Y:
    return skr_scaling(1, v[0]);
  case ROTATE_X:
  case ROTATE_Y:
  case ROTATE:
    return rotation_about((double[]){kind == ROTATE_X, kind == ROTATE_Y, kind == ROTATE}, v[0]);
  case ROTATE_3D:
    return rotation_about(v, v[3]);
  case SKEW:
  case SKEW_X:
    return (skr_affine){1, tan(v[1] * SKR_PI / 180), slope, 1, 0, 0};
  case SKEW_Y:
    return (skr_affine){1, slope, 0, 1, 0, 0};
  case MATRIX:
    return (skr_affine){v[0], v[1], v[2], v[3], v[4], v[5]};
  case MATRIX_3D:
    return (skr_affine){v[0], v[1], v[4], v[5], v[12], v[13]};
  default:
    return SKR_IDENTITY;
  }
}

static bool read_function(skr_css_reader *r, skr_css_transform *transform) {
  const int kind = skr_read_function(r, FUNCTIONS);
  skr_length arguments[16] = {0};
  const size_t count = kind < 0 ? 0 : read_arguments(r, signatures[kind], arguments);
  if (count == 0 || !skr_read_close(r))
    return false;
  double numbers[SKR_COUNT_OF(arguments)];
  for (size_t i = 0; i < SKR_COUNT_OF(arguments); i++)
    numbers[i] = arguments[i].pixels;
  if (kind <= TRANSLATE_Y)
    *transform = translation(arguments[kind == TRANSLATE_Y], arguments[kind != TRANSLATE_Y]);
  else
    *transform = (skr_css_transform){.matrix = matrix_of((function)kind, numbers, count)};
  return true;
}

static bool store(skr_css_reader *r, skr_css_transform transform, skr_value *value) {
  value->pointer = skr_css_share(r->styler, &transform, sizeof transform);
  return true;
}

// "none" is the identity, since it overrides the attribute.
bool skr_value_transform(skr_css_reader *r, const skr_property *property, skr_value *value) {
  (void)property;
  skr_css_transform whole = {.matrix = SKR_AFFINE_IDENTITY}, next;
  for (const bool none = skr_read_word(r, "none"); !none && *r->at; append(&whole, &next))
    if (!read_function(r, &next))
      return false;
  return store(r, whole, value);
}

// ---- The properties of one step each

bool skr_value_translate(skr_css_reader *r, const skr_property *property, skr_value *value) {
  (void)property;
  skr_length x, y = {0}, z;
  if (!skr_read_length(r, 0, &x))
    return skr_read_word(r, "none");
  if (skr_read_length(r, 0, &y))
    skr_read_length(r, SKR_NO_PERCENT, &z);
  return store(r, translation(x, y), value);
}

bool skr_value_scale(skr_css_reader *r, const skr_property *property, skr_value *value) {
  (void)property;
  double x = 1, z = 1;
  if (!skr_read_fraction(r, &x))
    return skr_read_word(r, "none");
  double y = x;
  if (skr_read_fraction(r, &y))
    skr_read_fraction(r, &z);
  return store(r, (skr_css_transform){.matrix = skr_scaling(x, y)}, value);
}

static bool read_axis(skr_css_reader *r, double axis[3]) {
  const char *start = r->at;
  const int named = skr_read_keyword(r, "x y z");
  double v[3] = {named == 0, named == 1, named == 2};
  if (named >= 0 ||
      (skr_read_number(r, &v[0]) && skr_read_number(r, &v[1]) && skr_read_number(r, &v[2]))) {
    memcpy(axis, v, sizeof v);
    return true;
  }
  r->at = start;
  return false;
}

bool skr_value_rotate(skr_css_reader *r, const skr_property *property, skr_value *value) {
  (void)property;
  if (skr_read_word(r, "none"))
    return true;
  double axis[3] = {0, 0, 1}, degrees = 0;
  const bool axis_first = read_axis(r, axis);
  if (!skr_read_angle(r, &degrees))
    return false;
  if (!axis_first)
    read_axis(r, axis);
  return store(r, (skr_css_transform){.matrix = rotation_about(axis, degrees)}, value);
}

// ---- Positions

// The axis is 0 or 1 for a keyword that belongs to one, 2 for "center" and 3 for a length; or -1.
static int read_coordinate(skr_css_reader *r, skr_length *length) {
  static const float percents[] = {0, 100, 0, 100, 50};
  const int word = skr_read_keyword(r, "left right top bottom center");
  if (word < 0)
    return skr_read_length(r, 0, length) ? 3 : -1;
  *length = SKR_PERCENT(percents[word]);
  return word / 2;
}

bool skr_read_position(skr_css_reader *r, skr_length position[2]) {
  enum { X, Y, LENGTH = 3 };
  skr_length first, second = SKR_PERCENT(50);
  const int a = read_coordinate(r, &first), b = read_coordinate(r, &second);
  const bool swapped = a == Y || b == X;
  if (a < 0 || (swapped && (a == b || a == LENGTH || b == LENGTH)))
    return false;
  position[swapped] = first;
  position[!swapped] = second;
  return true;
}

bool skr_value_origin(skr_css_reader *r, const skr_property *property, skr_value *value) {
  (void)property;
  skr_length position[2], depth;
  if (!skr_read_position(r, position))
    return false;
  skr_read_length(r, SKR_NO_PERCENT, &depth);
  return skr_css_gather(r->styler, position, sizeof position) &&
         skr_css_take_lengths(r->styler, &value->lengths);
}
