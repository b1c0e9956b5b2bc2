// The viewBox and preserveAspectRatio attributes, and the transform that they describe. Viewports,
// markers, patterns and images all fit their content with it.
#include "svg/walk.h"

#include <string.h>

typedef struct aspect_ratio {
  double x, y;  // the alignment: 0 for Min, 0.5 for Mid and 1 for Max
  bool stretch; // "none": each axis has its own scale
  bool slice;   // cover the viewport, where "meet" would fit inside it
} aspect_ratio;

static bool scan_word(const char **cursor, const char *word) {
  const size_t length = strlen(word);
  if (strncmp(*cursor, word, length) != 0)
    return false;
  *cursor += length;
  return true;
}

// Reads one half of a keyword such as "xMidYMax".
static bool scan_alignment(const char **cursor, const char *axis, double *alignment) {
  static const char *const names[] = {"Min", "Mid", "Max"};
  if (!scan_word(cursor, axis))
    return false;
  for (int i = 0; i < 3; i++) {
    *alignment = i * 0.5;
    if (scan_word(cursor, names[i]))
      return true;
  }
  return false;
}

// A missing or invalid value means "xMidYMid meet".
static aspect_ratio parse_aspect(const char *text) {
  const aspect_ratio initial = {.x = 0.5, .y = 0.5};
  aspect_ratio aspect = initial;
  // A pattern's value is parsed for each shape that it paints, and that is not charged to the
  // limits. So one that is padded to a kilobyte counts as invalid.
  if (!text || strnlen(text, SKR_SKIMMED_BYTES) == SKR_SKIMMED_BYTES)
    return initial;
  text = skr_skip_blanks(text);
  aspect.stretch = scan_word(&text, "none");
  if (!aspect.stretch &&
      !(scan_alignment(&text, "x", &aspect.x) && scan_alignment(&text, "Y", &aspect.y)))
    return initial;
  text = skr_skip_blanks(text);
  aspect.slice = !scan_word(&text, "meet") && scan_word(&text, "slice");
  return *skr_skip_blanks(text) ? initial : aspect;
}

skr_affine skr_fit_view_box(skr_rect view_box, skr_rect viewport, const char *aspect) {
  const aspect_ratio ratio = parse_aspect(aspect);
  const skr_point from = skr_box_size(view_box), to = skr_box_size(viewport);
  skr_point scale = {to.x / from.x, to.y / from.y};
  if (!ratio.stretch)
    scale.x = scale.y = ratio.slice ? skr_max(scale.x, scale.y) : skr_min(scale.x, scale.y);
  const double x = viewport.x0 + (to.x - from.x * scale.x) * ratio.x - view_box.x0 * scale.x;
  const double y = viewport.y0 + (to.y - from.y * scale.y) * ratio.y - view_box.y0 * scale.y;
  return (skr_affine){.a = scale.x, .d = scale.y, .e = x, .f = y};
}

bool skr_svg_view_box(skr_svg *svg, const skr_node *node, skr_rect *view_box) {
  const char *text = skr_svg_get(svg, node, SKR_ATTR_VIEW_BOX);
  double n[4]; // x, y, width and height
  if (!text)
    return false;
  if (skr_parse_numbers(text, n, 4) != 4 || n[2] < 0 || n[3] < 0) {
    skr_tree_warn(svg->tree, node, "the invalid viewBox \"%.80s\" is ignored", text);
    return false;
  }
  *view_box = (skr_rect){n[0], n[1], n[0] + n[2], n[1] + n[3]};
  return true;
}
