// Checks the value that an edit gives to an attribute or a property.
//
// A file's bad values are passed over with a warning, as browsers do. A program's are refused, so
// that it learns of them at once, even where the element is not drawn yet.
#include "css/query.h"
#include "css/reader.h"
#include "svg/edit/editor.h"
#include "svg/shape/path_data.h"

typedef enum syntax {
  ANY,
  LENGTH,
  SIZE,    // a length that is not negative, or auto
  LENGTHS, // in text a list, and elsewhere one
  NUMBER,
  NUMBERS,
  FRACTION,
  VIEW_BOX,
  TRANSFORM,
  PATH_DATA,
  POINTS,
  ASPECT_RATIO,
  KEYWORD,
  ANGLE_OR_KEYWORD,
  LENGTH_OR_KEYWORD,
} syntax;

#define UNITS                                                                                      \
  { KEYWORD, "userSpaceOnUse objectBoundingBox" }
#define CHANNEL                                                                                    \
  { KEYWORD, "R G B A" }

// For the elements of SVG, but not those of animations.
// clang-format off
static const struct {
  syntax syntax;
  const char *keywords;
} syntaxes[SKR_ATTR_COUNT] = {
    [SKR_ATTR_X] = {LENGTHS, NULL}, [SKR_ATTR_Y] = {LENGTHS, NULL},
    [SKR_ATTR_DX] = {LENGTHS, NULL}, [SKR_ATTR_DY] = {LENGTHS, NULL},
    [SKR_ATTR_X1] = {LENGTH, NULL}, [SKR_ATTR_Y1] = {LENGTH, NULL},
    [SKR_ATTR_X2] = {LENGTH, NULL}, [SKR_ATTR_Y2] = {LENGTH, NULL},
    [SKR_ATTR_CX] = {LENGTH, NULL}, [SKR_ATTR_CY] = {LENGTH, NULL},
    [SKR_ATTR_FX] = {LENGTH, NULL}, [SKR_ATTR_FY] = {LENGTH, NULL},
    [SKR_ATTR_START_OFFSET] = {LENGTH, NULL},
    [SKR_ATTR_WIDTH] = {SIZE, NULL}, [SKR_ATTR_HEIGHT] = {SIZE, NULL},
    [SKR_ATTR_TEXT_LENGTH] = {SIZE, NULL},
    [SKR_ATTR_R] = {SIZE, NULL}, [SKR_ATTR_RX] = {SIZE, NULL}, [SKR_ATTR_RY] = {SIZE, NULL},
    [SKR_ATTR_FR] = {SIZE, NULL},
    [SKR_ATTR_MARKER_WIDTH] = {SIZE, NULL}, [SKR_ATTR_MARKER_HEIGHT] = {SIZE, NULL},
    [SKR_ATTR_REF_X] = {LENGTH_OR_KEYWORD, "left center right"},
    [SKR_ATTR_REF_Y] = {LENGTH_OR_KEYWORD, "top center bottom"},
    [SKR_ATTR_ORIENT] = {ANGLE_OR_KEYWORD, "auto auto-start-reverse"},
    [SKR_ATTR_D] = {PATH_DATA, NULL}, [SKR_ATTR_PATH] = {PATH_DATA, NULL},
    [SKR_ATTR_POINTS] = {POINTS, NULL},
    [SKR_ATTR_PATH_LENGTH] = {NUMBER, NULL}, [SKR_ATTR_ROTATE] = {NUMBERS, NULL},
    [SKR_ATTR_TRANSFORM] = {TRANSFORM, NULL}, [SKR_ATTR_GRADIENT_TRANSFORM] = {TRANSFORM, NULL},
    [SKR_ATTR_PATTERN_TRANSFORM] = {TRANSFORM, NULL},
    [SKR_ATTR_VIEW_BOX] = {VIEW_BOX, NULL}, [SKR_ATTR_PRESERVE_ASPECT_RATIO] = {ASPECT_RATIO, NULL},
    [SKR_ATTR_CLIP_PATH_UNITS] = UNITS, [SKR_ATTR_GRADIENT_UNITS] = UNITS,
    [SKR_ATTR_MASK_UNITS] = UNITS, [SKR_ATTR_MASK_CONTENT_UNITS] = UNITS,
    [SKR_ATTR_PATTERN_UNITS] = UNITS, [SKR_ATTR_PATTERN_CONTENT_UNITS] = UNITS,
    [SKR_ATTR_FILTER_UNITS] = UNITS, [SKR_ATTR_PRIMITIVE_UNITS] = UNITS,
    [SKR_ATTR_MARKER_UNITS] = {KEYWORD, "strokeWidth userSpaceOnUse"},
    [SKR_ATTR_SPREAD_METHOD] = {KEYWORD, "pad reflect repeat"},
    [SKR_ATTR_LENGTH_ADJUST] = {KEYWORD, "spacing spacingAndGlyphs"},
    [SKR_ATTR_SIDE] = {KEYWORD, "left right"}, [SKR_ATTR_METHOD] = {KEYWORD, "align stretch"},
    [SKR_ATTR_XML_SPACE] = {KEYWORD, "default preserve"}, [SKR_ATTR_OFFSET] = {FRACTION, NULL},
    // Filters
    [SKR_ATTR_AMPLITUDE] = {NUMBER, NULL}, [SKR_ATTR_EXPONENT] = {NUMBER, NULL},
    [SKR_ATTR_SLOPE] = {NUMBER, NULL},
    [SKR_ATTR_INTERCEPT] = {NUMBER, NULL}, [SKR_ATTR_AZIMUTH] = {NUMBER, NULL},
    [SKR_ATTR_ELEVATION] = {NUMBER, NULL},
    [SKR_ATTR_BIAS] = {NUMBER, NULL}, [SKR_ATTR_DIVISOR] = {NUMBER, NULL},
    [SKR_ATTR_Z] = {NUMBER, NULL},
    [SKR_ATTR_TARGET_X] = {NUMBER, NULL}, [SKR_ATTR_TARGET_Y] = {NUMBER, NULL},
    [SKR_ATTR_K1] = {NUMBER, NULL}, [SKR_ATTR_K2] = {NUMBER, NULL},
    [SKR_ATTR_K3] = {NUMBER, NULL}, [SKR_ATTR_K4] = {NUMBER, NULL},
    [SKR_ATTR_DIFFUSE_CONSTANT] = {NUMBER, NULL}, [SKR_ATTR_SPECULAR_CONSTANT] = {NUMBER, NULL},
    [SKR_ATTR_SPECULAR_EXPONENT] = {NUMBER, NULL}, [SKR_ATTR_SURFACE_SCALE] = {NUMBER, NULL},
    [SKR_ATTR_LIMITING_CONE_ANGLE] = {NUMBER, NULL}, [SKR_ATTR_POINTS_AT_X] = {NUMBER, NULL},
    [SKR_ATTR_POINTS_AT_Y] = {NUMBER, NULL}, [SKR_ATTR_POINTS_AT_Z] = {NUMBER, NULL},
    [SKR_ATTR_NUM_OCTAVES] = {NUMBER, NULL}, [SKR_ATTR_SEED] = {NUMBER, NULL},
    [SKR_ATTR_SCALE] = {NUMBER, NULL},
    [SKR_ATTR_STD_DEVIATION] = {NUMBERS, NULL}, [SKR_ATTR_BASE_FREQUENCY] = {NUMBERS, NULL},
    [SKR_ATTR_RADIUS] = {NUMBERS, NULL}, [SKR_ATTR_ORDER] = {NUMBERS, NULL},
    [SKR_ATTR_VALUES] = {NUMBERS, NULL},
    [SKR_ATTR_KERNEL_MATRIX] = {NUMBERS, NULL}, [SKR_ATTR_KERNEL_UNIT_LENGTH] = {NUMBERS, NULL},
    [SKR_ATTR_TABLE_VALUES] = {NUMBERS, NULL},
    [SKR_ATTR_X_CHANNEL_SELECTOR] = CHANNEL, [SKR_ATTR_Y_CHANNEL_SELECTOR] = CHANNEL,
    [SKR_ATTR_EDGE_MODE] = {KEYWORD, "duplicate wrap none"},
    [SKR_ATTR_PRESERVE_ALPHA] = {KEYWORD, "false true"},
    [SKR_ATTR_STITCH_TILES] = {KEYWORD, "stitch noStitch"},
    [SKR_ATTR_OPERATOR] = {KEYWORD, "over in out atop xor lighter arithmetic erode dilate"},
    [SKR_ATTR_MODE] = {KEYWORD, "normal multiply screen overlay darken lighten color-dodge "
                                "color-burn hard-light soft-light difference exclusion hue "
                                "saturation color luminosity"},
};
// clang-format on

static bool is_whole_path(skr_path_reader reader) {
  for (skr_command command; skr_path_reader_next(&reader, &command);)
    continue;
  return !*reader.next;
}

static bool is_length_list(skr_styler *styler, const char *text) {
  for (skr_length length; *(text = skr_skip_blanks(text));)
    if (!skr_scan_list_length(styler, NULL, &text, &length))
      return false;
  return true;
}

static bool is_aspect_ratio(const char *text) {
  text = skr_skip_blanks(text);
  const size_t size = strcspn(text, " \t\r\n");
  char align[sizeof "xMidYMid"] = "";
  memcpy(align, text, size < sizeof align ? size : 0);
  return skr_is_keyword(align, "none xMinYMin xMidYMin xMaxYMin xMinYMid xMidYMid xMaxYMid "
                               "xMinYMax xMidYMax xMaxYMax") &&
         (!*skr_skip_blanks(text + size) || skr_is_keyword(text + size, "meet slice"));
}

static bool fits_syntax(skr_styler *styler, skr_tag tag, skr_attr name, const char *text) {
  const char *keywords = syntaxes[name].keywords;
  const bool is_text = tag == SKR_TAG_TEXT || tag == SKR_TAG_TSPAN || tag == SKR_TAG_TREF;
  skr_length length;
  double numbers[4];
  if (keywords && skr_is_keyword(text, keywords))
    return true;
  switch (syntaxes[name].syntax) {
  case LENGTHS:
  case LENGTH:
  case LENGTH_OR_KEYWORD:
    return is_text ? is_length_list(styler, text) : skr_parse_length(styler, NULL, text, &length);
  case SIZE:
    return skr_is_keyword(text, "auto") || (skr_parse_length(styler, NULL, text, &length) &&
                                            (length.pixels >= 0 || length.percent > 0) &&
                                            (length.percent >= 0 || length.pixels > 0));
  case NUMBER:
    return skr_parse_number(text, numbers);
  case NUMBERS:
    return !*skr_skip_blanks(text) || skr_parse_numbers(text, numbers, 4) > 0;
  case FRACTION:
    return skr_parse_fraction(text, numbers);
  case VIEW_BOX:
    return skr_parse_numbers(text, numbers, 4) == 4 && numbers[2] >= 0 && numbers[3] >= 0;
  case TRANSFORM:
    return !*skr_skip_blanks(text) || skr_parse_transform(text, &(skr_affine){0}) ||
           skr_styler_check(styler, "transform", text, /*as_attribute=*/true) == SKR_VALUE_VALID;
  case PATH_DATA:
    return skr_is_keyword(text, "none") || is_whole_path(skr_read_path_data(text));
  case POINTS:
    return is_whole_path(skr_read_points(text));
  case ASPECT_RATIO:
    return is_aspect_ratio(text);
  case ANGLE_OR_KEYWORD:
    return skr_parse_angle(text, numbers);
  case KEYWORD:
    return false;
  default:
    return true;
  }
}

static skr_status refuse(skr_env *env, const char *name, const char *value) {
  return skr_fail(env, SKR_ERROR_ARGUMENT, "\"%.200s\" is not a valid value of %.100s", value,
                  name);
}

// A style attribute may have properties that only other programs know.
static skr_status check_declarations(skr_env *env, skr_styler *styler, char *text) {
  skr_css_strip_comments(text, text);
  const char *cursor = text;
  for (skr_declaration_text next; skr_next_declaration(&cursor, &next);) {
    char *name = text + (next.name - text), *value = text + (next.value - text);
    name[next.name_size] = value[next.value_size] = 0;
    if (*name && (!*value || skr_styler_check(styler, name, value, /*as_attribute=*/false) ==
                                 SKR_VALUE_INVALID))
      return refuse(env, name, value);
  }
  return SKR_OK;
}

static skr_status check_with(skr_env *env, skr_styler *styler, const skr_node *element,
                             skr_attr name, const char *value) {
  const skr_tag tag = element->tag;
  if (name == SKR_ATTR_STYLE) {
    char *copy = skr_duplicate(env, value, strlen(value));
    const skr_status status =
        copy ? check_declarations(env, styler, copy) : skr_memory_failure(env);
    skr_free(copy);
    return status;
  }
  if (tag <= SKR_TAG_UNKNOWN || skr_node_is_html(element) || skr_is_animation(tag))
    return SKR_OK;
  const bool valid = skr_is_presentation_attribute(name)
                         ? skr_styler_check(styler, skr_attr_name(name), value,
                                            /*as_attribute=*/true) != SKR_VALUE_INVALID
                         : fits_syntax(styler, tag, name, value);
  return valid ? SKR_OK : refuse(env, skr_attr_name(name), value);
}

// After a failure of the styler every value looks invalid, so that is reported first.
static skr_status close_styler(skr_env *env, skr_styler *styler, skr_status status) {
  const skr_status failure = skr_styler_status(styler);
  skr_styler_destroy(styler);
  return failure == SKR_OK ? status
                           : skr_fail(env, failure, "the value could not be checked: %s",
                                      skr_status_name(failure));
}

skr_status skr_check_attribute(const skr_editor *editor, const skr_node *element, skr_attr name,
                               const char *value) {
  skr_dom dom;
  if (name == SKR_ATTR_COUNT)
    return SKR_OK;
  SKR_TRY(skr_editor_plain_styler(editor, &dom));
  return close_styler(editor->env, dom.styler,
                      check_with(editor->env, dom.styler, element, name, value));
}

skr_status skr_check_property(const skr_editor *editor, const char *name, const char *value) {
  skr_dom dom;
  SKR_TRY(skr_editor_plain_styler(editor, &dom));
  const skr_value_verdict verdict =
      skr_styler_check(dom.styler, name, value, /*as_attribute=*/false);
  skr_status status = verdict == SKR_VALUE_INVALID ? refuse(editor->env, name, value) : SKR_OK;
  if (verdict == SKR_PROPERTY_UNKNOWN)
    status = skr_fail(editor->env, SKR_ERROR_ARGUMENT,
                      "\"%.100s\" is no property that affects the picture", name);
  return close_styler(editor->env, dom.styler, status);
}

skr_status skr_document_knows_name(skr_context *context, skr_document *document, const char *name,
                                   bool *known) {
  skr_editor *editor = NULL;
  skr_dom dom;
  *known = false;
  SKR_TRY(skr_editor_of(context, document, &editor));
  SKR_TRY(skr_editor_plain_styler(editor, &dom));
  *known =
      skr_attr_named(name) != SKR_ATTR_COUNT ||
      skr_tree_attribute_number(editor->tree, name, &(uint32_t){0}) ||
      skr_styler_check(dom.styler, name, "inherit", /*as_attribute=*/false) != SKR_PROPERTY_UNKNOWN;
  return close_styler(editor->env, dom.styler, SKR_OK);
}
