// The syntax of SVG's transform attribute. Unlike the property, it has no units, and its arguments
// need no commas.
#include "css/values.h"

#include "base/env.h"

#include <string.h>

typedef enum operation { TRANSLATE, MATRIX, SCALE, ROTATE, SKEW_X, SKEW_Y, OPERATIONS } operation;

static const struct {
  char name[10];
  uint8_t size;
  uint8_t counts; // a bit for each number of arguments that it takes
} operations[] = {
    {"translate", 9, 1 << 1 | 1 << 2}, {"matrix", 6, 1 << 6}, {"scale", 5, 1 << 1 | 1 << 2},
    {"rotate", 6, 1 << 1 | 1 << 3},    {"skewX", 5, 1 << 1},  {"skewY", 5, 1 << 1}};

static skr_affine matrix_of(operation kind, const double *v, size_t count) {
  switch (kind) {
  case TRANSLATE:
    return skr_translation(v[0], v[1]);
  case MATRIX:
    return (skr_affine){v[0], v[1], v[2], v[3], v[4], v[5]};
  case SCALE:
    return skr_scaling(v[0], v[count - 1]);
  case ROTATE:
    return skr_concat(skr_concat(skr_translation(v[1], v[2]), skr_rotation(v[0])),
                      skr_translation(-v[1], -v[2]));
  case SKEW_X:
    return (skr_affine){1, 0, tan(v[0] * SKR_PI / 180), 1, 0, 0};
  default:
    return (skr_affine){1, tan(v[0] * SKR_PI / 180), 0, 1, 0, 0};
  }
}

// Returns where it ends, or NULL.
static const char *scan_operation(const char *at, skr_affine *matrix) {
  operation kind = 0;
  while (*at != operations[kind].name[0] ||
         strncmp(at, operations[kind].name, operations[kind].size) != 0)
    if (++kind == OPERATIONS)
      return NULL;
  at = skr_skip_blanks(at + operations[kind].size);
  if (*at != '(')
    return NULL;
  at = skr_skip_blanks(at + 1);
  double arguments[6] = {0};
  size_t count = 0;
  for (;; at = skr_skip_separator(at)) {
    if (count == SKR_COUNT_OF(arguments) || !skr_scan_number(&at, &arguments[count++]))
      return NULL;
    at = skr_skip_blanks(at);
    if (*at == ')')
      break;
  }
  *matrix = matrix_of(kind, arguments, count);
  return operations[kind].counts >> count & 1 ? at + 1 : NULL;
}

bool skr_parse_transform(const char *text, skr_affine *transform) {
  if (!text)
    return false;
  skr_affine whole = SKR_IDENTITY, next;
  const char *at = skr_skip_blanks(text);
  if (*at == 'n' && skr_parse_keyword(at, "none", -1) == 0)
    at = "";
  for (bool first = true; *at; first = false, at = skr_skip_blanks(at)) {
    at = scan_operation(first ? at : skr_skip_separator(at), &next);
    if (!at)
      return false;
    whole = skr_concat(whole, next);
  }
  *transform = whole;
  return true;
}
