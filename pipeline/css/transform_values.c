// The values of the transform properties. Functions are combined in three dimensions, and the
// result is seen from the front, without perspective.
#include "css/property.h"
#include "css/transform_functions.h"

enum { X, Y, Z, SHIFT, PER_WIDTH, PER_HEIGHT, COLUMNS };

static skr_matrix_3d scaling(double x, double y, double z) {
  return (skr_matrix_3d){{{x}, {0, y}, {0, 0, z}}};
}

skr_matrix_3d skr_combine_3d(const skr_matrix_3d *outer, const skr_matrix_3d *inner) {
  skr_matrix_3d whole = {0};
  for (int row = X; row <= Z; row++)
    for (int column = 0; column < COLUMNS; column++) {
      whole.rows[row][column] = column >= SHIFT ? outer->rows[row][column] : 0;
      for (int i = X; i <= Z; i++)
        whole.rows[row][column] += outer->rows[row][i] * inner->rows[i][column];
    }
  return whole;
}

static skr_matrix_3d translation(const skr_length shift[3]) {
  return (skr_matrix_3d){{{1, 0, 0, shift[X].pixels, shift[X].percent / 100.0},
                          {0, 1, 0, shift[Y].pixels, 0, shift[Y].percent / 100.0},
                          {0, 0, 1, shift[Z].pixels}}};
}

// Rodrigues' formula.
skr_matrix_3d skr_rotation_3d(const double axis[3], double degrees) {
  const double size = sqrt(axis[X] * axis[X] + axis[Y] * axis[Y] + axis[Z] * axis[Z]);
  if (size == 0)
    return scaling(1, 1, 1);
  const skr_affine flat = skr_rotation(degrees);
  skr_matrix_3d turn = scaling(flat.a, flat.a, flat.a);
  for (int i = X; i <= Z; i++) {
    for (int j = X; j <= Z; j++)
      turn.rows[i][j] += axis[i] / size * axis[j] / size * (1 - flat.a);
    turn.rows[(i + 2) % 3][(i + 1) % 3] += axis[i] / size * flat.b;
    turn.rows[(i + 1) % 3][(i + 2) % 3] -= axis[i] / size * flat.b;
  }
  return turn;
}

const skr_css_transform *skr_flatten_transform(skr_styler *styler, skr_matrix_3d whole) {
  const double *x = whole.rows[X], *y = whole.rows[Y];
  const skr_css_transform flat = {.matrix = {x[X], y[X], x[Y], y[Y], x[SHIFT], y[SHIFT]},
                                  .per_width = {x[PER_WIDTH], y[PER_WIDTH]},
                                  .per_height = {x[PER_HEIGHT], y[PER_HEIGHT]}};
  return skr_css_intern(styler, &flat, sizeof flat);
}

static bool store(skr_css_reader *r, skr_matrix_3d whole, skr_value *value) {
  value->pointer = skr_flatten_transform(r->styler, whole);
  return true;
}

// ---- The transform property

// clang-format off
// In the order of skr_transform_kind.
#define FUNCTIONS                                                                                  \
  "translatex translatey translatez translate|translate3d scalex scaley scalez scale|scale3d "     \
  "rotatex rotatey rotatez|rotate rotate3d skew skewx skewy matrix matrix3d perspective"

// A letter for each argument: length, fraction, angle or number. Those after a space are optional.
static const char signatures[][20] = {
  "l", "l", "l", "l ll", "f", "f", "f", "f ff",
  "a", "a", "a", "nnna", "a a", "a", "a", "nnnnnn", "nnnnnnnnnnnnnnnn", "l",
};
// clang-format on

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

static skr_matrix_3d matrix_of(skr_transform_kind kind, const double *v, size_t count) {
  const double slope = tan(v[0] * SKR_PI / 180);
  switch (kind) {
  case SKR_TRANSFORM_SCALE_X:
  case SKR_TRANSFORM_SCALE_Y:
  case SKR_TRANSFORM_SCALE_Z:
    return scaling(kind == SKR_TRANSFORM_SCALE_X ? v[0] : 1,
                   kind == SKR_TRANSFORM_SCALE_Y ? v[0] : 1,
                   kind == SKR_TRANSFORM_SCALE_Z ? v[0] : 1);
  case SKR_TRANSFORM_SCALE:
    return scaling(v[0], v[count > 1], count > 2 ? v[2] : 1);
  case SKR_TRANSFORM_ROTATE_X:
  case SKR_TRANSFORM_ROTATE_Y:
  case SKR_TRANSFORM_ROTATE_Z:
    return skr_rotation_3d((double[]){kind == SKR_TRANSFORM_ROTATE_X,
                                      kind == SKR_TRANSFORM_ROTATE_Y,
                                      kind == SKR_TRANSFORM_ROTATE_Z},
                           v[0]);
  case SKR_TRANSFORM_ROTATE_3D:
    return skr_rotation_3d(v, v[3]);
  case SKR_TRANSFORM_SKEW:
  case SKR_TRANSFORM_SKEW_X:
    return (skr_matrix_3d){{{1, slope}, {tan(v[1] * SKR_PI / 180), 1}, {0, 0, 1}}};
  case SKR_TRANSFORM_SKEW_Y:
    return (skr_matrix_3d){{{1}, {slope, 1}, {0, 0, 1}}};
  case SKR_TRANSFORM_MATRIX:
    return (skr_matrix_3d){{{v[0], v[2], 0, v[4]}, {v[1], v[3], 0, v[5]}, {0, 0, 1}}};
  case SKR_TRANSFORM_MATRIX_3D:
    return (skr_matrix_3d){
        {{v[0], v[4], v[8], v[12]}, {v[1], v[5], v[9], v[13]}, {v[2], v[6], v[10], v[14]}}};
  default:
    return scaling(1, 1, 1);
  }
}

bool skr_read_transform_function(skr_css_reader *r, skr_transform_function *function) {
  const int kind = skr_read_function(r, FUNCTIONS);
  if (kind < 0)
    return false;
  skr_length arguments[16] = {0};
  const size_t count =
      read_arguments(r, signatures[kind], &arguments[kind < SKR_TRANSFORM_TRANSLATE ? kind : 0]);
  double *numbers = function->numbers;
  function->kind = (skr_transform_kind)kind;
  for (size_t i = 0; i < SKR_COUNT_OF(arguments); i++)
    numbers[i] = arguments[i].pixels;
  function->matrix = kind <= SKR_TRANSFORM_TRANSLATE ? translation(arguments)
                                                     : matrix_of(function->kind, numbers, count);
  return count > 0 && skr_read_close(r);
}

const skr_css_transform skr_no_transform = {.matrix = SKR_AFFINE_IDENTITY};

bool skr_value_transform(skr_css_reader *r, const skr_property *property, skr_value *value) {
  (void)property;
  skr_matrix_3d whole = scaling(1, 1, 1);
  skr_transform_function next;
  if (skr_read_word(r, "none")) {
    value->pointer = &skr_no_transform;
    return true;
  }
  for (; *r->at; whole = skr_combine_3d(&whole, &next.matrix))
    if (!skr_read_transform_function(r, &next))
      return false;
  return store(r, whole, value);
}

// ---- The properties of one step each

bool skr_value_translate(skr_css_reader *r, const skr_property *property, skr_value *value) {
  (void)property;
  skr_length shift[3] = {0};
  if (!skr_read_length(r, 0, &shift[X]))
    return skr_read_word(r, "none");
  if (skr_read_length(r, 0, &shift[Y]))
    skr_read_length(r, SKR_NO_PERCENT, &shift[Z]);
  return store(r, translation(shift), value);
}

bool skr_value_scale(skr_css_reader *r, const skr_property *property, skr_value *value) {
  (void)property;
  double x = 1, z = 1;
  if (!skr_read_fraction(r, &x))
    return skr_read_word(r, "none");
  double y = x;
  if (skr_read_fraction(r, &y))
    skr_read_fraction(r, &z);
  return store(r, scaling(x, y, z), value);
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

bool skr_read_rotate(skr_css_reader *r, skr_transform_function *function) {
  *function = (skr_transform_function){.kind = SKR_TRANSFORM_ROTATE_3D, .numbers = {0, 0, 1}};
  double *axis = function->numbers, *degrees = &function->numbers[3];
  const bool axis_first = read_axis(r, axis);
  if (!skr_read_angle(r, degrees))
    return false;
  if (!axis_first)
    read_axis(r, axis);
  function->matrix = skr_rotation_3d(axis, *degrees);
  return true;
}

bool skr_value_rotate(skr_css_reader *r, const skr_property *property, skr_value *value) {
  (void)property;
  skr_transform_function function;
  return skr_read_word(r, "none") ||
         (skr_read_rotate(r, &function) && store(r, function.matrix, value));
}
