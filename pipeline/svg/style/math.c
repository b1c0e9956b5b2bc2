// The kinds and the default styles of MathML's elements, after MathML Core; see math.h.
#include "svg/style/math.h"

#include "svg/style/dom.h"

skr_math_kind skr_math_kind_of(const skr_node *element) {
  if (element->tag != SKR_TAG_MATHML)
    return SKR_MATH_ROW;
  const char *name = skr_node_name(element);
  if (skr_is_keyword(name, "mn mtext ms"))
    return SKR_MATH_TEXT;
  if (skr_is_keyword(name, "annotation-xml"))
    return SKR_MATH_ANNOTATION;
  return skr_parse_keyword(name,
                           "mrow mi mo mn msub msup msubsup munder mover munderover mroot msqrt "
                           "mfrac mspace mpadded mphantom mtable mtr mtd annotation math",
                           SKR_MATH_ROW);
}

// The element's place among its siblings, as 0, 1, or 2 for any later one.
static int place_of(const skr_node *element) {
  int place = 0;
  for (const skr_node *sibling = element->parent->first_child; sibling != element && place < 2;
       sibling = sibling->next)
    place += sibling->tag != SKR_TAG_CHARACTERS;
  return place;
}

static bool is_script(const skr_node *element, skr_math_kind parent) {
  return parent >= SKR_MATH_SUB && parent <= SKR_MATH_ROOT && place_of(element) > 0;
}

bool skr_is_display_style(const skr_node *element) {
  for (; element->tag == SKR_TAG_MATHML; element = element->parent) {
    const int given =
        skr_parse_keyword(skr_node_get(element, SKR_ATTR_DISPLAYSTYLE), "false true", -1);
    const skr_math_kind kind = skr_math_kind_of(element),
                        parent = skr_math_kind_of(element->parent);
    if (given >= 0)
      return given;
    if (kind == SKR_MATH_FORMULA)
      return skr_is_keyword(skr_node_get(element, SKR_ATTR_DISPLAY), "block");
    if (kind == SKR_MATH_TABLE || parent == SKR_MATH_FRACTION || is_script(element, parent))
      return false;
  }
  return false;
}

static bool is_accent(const skr_node *script, skr_math_kind parent) {
  const bool under =
      parent == SKR_MATH_UNDER || (parent == SKR_MATH_UNDER_OVER && place_of(script) == 1);
  return parent >= SKR_MATH_UNDER && parent <= SKR_MATH_UNDER_OVER &&
         skr_is_keyword(
             skr_node_get(script->parent, under ? SKR_ATTR_ACCENTUNDER : SKR_ATTR_ACCENT), "true");
}

// How many sizes smaller than its parent the element is: 0, 1 or 2.
static int shrinking_of(const skr_node *element) {
  const skr_math_kind parent = skr_math_kind_of(element->parent);
  const int given =
      skr_parse_keyword(skr_node_get(element, SKR_ATTR_SCRIPTLEVEL), "0 1 2 +0 +1 +2", -1);
  if (given >= 0)
    return given % 3;
  if (parent == SKR_MATH_FRACTION)
    return !skr_is_display_style(element->parent);
  if (!is_script(element, parent))
    return 0;
  return parent == SKR_MATH_ROOT ? 2 : !is_accent(element, parent);
}

bool skr_is_cramped(const skr_node *element) {
  for (; element->tag == SKR_TAG_MATHML; element = element->parent) {
    const skr_math_kind parent = skr_math_kind_of(element->parent);
    const bool has_lower =
        parent == SKR_MATH_FRACTION || parent == SKR_MATH_SUB || parent == SKR_MATH_SUB_SUP;
    if (parent == SKR_MATH_ROOT || parent == SKR_MATH_SQUARE_ROOT ||
        (has_lower && place_of(element) == 1))
      return true;
  }
  return false;
}

// The font gives the sizes of the first two levels of scripts, and each further one has 71%.
typedef enum font_step {
  SAME,
  TO_FIRST,
  TO_SECOND,
  TO_SECOND_AT_ONCE,
  FURTHER,
  TWO_FURTHER,
  STEPS
} font_step;

static font_step font_step_of(const skr_node *element) {
  const int steps = shrinking_of(element);
  int level = 0;
  for (element = element->parent; steps && level < 2 && element->tag == SKR_TAG_MATHML;
       element = element->parent)
    level += shrinking_of(element);
  if (steps == 2)
    return level == 0 ? TO_SECOND_AT_ONCE : TWO_FURTHER;
  return steps == 0 ? SAME : level == 0 ? TO_FIRST : level == 1 ? TO_SECOND : FURTHER;
}

// The units are the style engine's own; see css/units.c.
#define SIZES(declarations)                                                                        \
  {                                                                                                \
    declarations, declarations ";font-size:1skrscript", declarations ";font-size:1skrstep",        \
        declarations ";font-size:1skrscriptscript", declarations ";font-size:.71em",               \
        declarations ";font-size:.5041em"                                                          \
  }
#define FORMULA(display)                                                                           \
  "font-family:math;font-style:normal;font-weight:normal;line-height:normal;letter-spacing:0;"     \
  "word-spacing:0;text-indent:0;text-transform:none;direction:ltr;white-space:nowrap;"             \
  "display:" display

const char *skr_math_declarations(const skr_node *element) {
  static const char *const plain[] = SIZES("display:block");
  static const char *const special[SKR_MATH_FORMULA][STEPS] = {
      [SKR_MATH_FRACTION] = SIZES("display:block;padding:0 1px"),
      [SKR_MATH_PHANTOM] = SIZES("display:block;visibility:hidden"),
      [SKR_MATH_TABLE] = SIZES("display:table"),
      [SKR_MATH_TABLE_ROW] = SIZES("display:table-row"),
      [SKR_MATH_TABLE_CELL] = SIZES("display:table-cell;text-align:center;padding:.5ex .4em"),
      [SKR_MATH_ANNOTATION] = SIZES("display:none")};
  const skr_math_kind kind = skr_math_kind_of(element);
  if (kind == SKR_MATH_FORMULA)
    return skr_is_keyword(skr_node_get(element, SKR_ATTR_DISPLAY), "block")
               ? FORMULA("block")
               : FORMULA("inline-block");
  return (special[kind][SAME] ? special[kind] : plain)[font_step_of(element)];
}
