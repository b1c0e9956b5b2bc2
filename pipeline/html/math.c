// Lays out the elements of MathML; see math.h.
//
// Children are first placed against the box's baseline, with `y` downwards from it. The box then
// takes the size that holds them all.
#include "html/math.h"

#include "css/reader.h"
#include "html/paint.h"
#include "svg/style/math.h"

#define CONSTANT(f, name) skr_math_constant((f)->font, HB_OT_MATH_CONSTANT_##name)
// For a constant that has another value in a displayed formula.
#define EITHER(f, compact, displayed)                                                              \
  ((f)->display_style ? CONSTANT(f, displayed) : CONSTANT(f, compact))

// A box that is being laid out.
typedef struct formula {
  skr_html *html;
  skr_box *box;
  const skr_run_style *font;
  double axis; // the height of a fraction's bar
  bool display_style;
  double width, above, below; // of all that has been placed
} formula;

static double width_of(const skr_box *child) {
  return skr_outer_size(child, SKR_AXIS_X);
}

// A table is centred on the axis.
static double above_of(const formula *f, const skr_box *child) {
  const double height = skr_outer_size(child, SKR_AXIS_Y);
  if (child->kind == SKR_TABLE_BOX)
    return height / 2 + f->axis;
  return isnan(child->first_baseline) ? height : child->margin[SKR_TOP] + child->first_baseline;
}

static double below_of(const formula *f, const skr_box *child) {
  return skr_outer_size(child, SKR_AXIS_Y) - above_of(f, child);
}

static void make_room(formula *f, skr_rect rect) {
  f->width = skr_max(rect.x1, f->width);
  f->above = skr_max(-rect.y0, f->above);
  f->below = skr_max(rect.y1, f->below);
}

// Puts a child's margin box at `x`, with its baseline `raise` above the box's.
static void put(formula *f, skr_box *child, double x, double raise) {
  const double top = -raise - above_of(f, child);
  child->x = x + child->margin[SKR_LEFT];
  child->y = top + child->margin[SKR_TOP];
  make_room(f, (skr_rect){x, top, x + width_of(child), top + skr_outer_size(child, SKR_AXIS_Y)});
}

static skr_status lay_out_child(const formula *f, skr_box *child) {
  return skr_lay_out_shrink_to_fit(f->html, child, (skr_layout_size){1e7, NAN});
}

static skr_box *core_of(const skr_box *box) {
  return box->math ? box->math->core : NULL;
}

// ---- Tokens and rows

// A token is as tall as the ink of its text.
static skr_status lay_out_token(formula *f) {
  skr_html *html = f->html;
  for (skr_box *child = skr_item_from(f->box->first_child); child;
       child = skr_item_from(child->next)) {
    skr_rect ink = SKR_NO_RECT;
    html->glyphs.count = 0;
    if (!child->lines || child->first_child) {
      put(f, child, f->width, 0);
      continue;
    }
    SKR_TRY(skr_gather_glyphs(html, child->lines, (skr_point){0, 0}));
    SKR_TRY(skr_add_glyph_ink(html->svg->text->typesetter->libraries, &html->glyphs, &ink));
    const double baseline = skr_snap(child->first_baseline);
    const bool has_ink = skr_box_exists(ink);
    child->x = f->width;
    child->y = -child->first_baseline;
    make_room(f, (skr_rect){0, has_ink ? floor(ink.y0 - baseline) : 0, f->width + child->width,
                            has_ink ? ceil(ink.y1 - baseline) : 0});
  }
  return SKR_OK;
}

static skr_operator operator_in_row(const formula *f, const skr_box *child, const skr_box *first) {
  const bool is_first = child == first, is_last = !skr_item_from(child->next);
  if (!core_of(child))
    return (skr_operator){0};
  return skr_read_operator(f->html, core_of(child),
                           is_first == is_last ? SKR_INFIX
                           : is_first          ? SKR_PREFIX
                                               : SKR_POSTFIX);
}

// Fences grow to the height of the rest of the row, evenly about the axis.
static skr_status stretch_fences(const formula *f, skr_box *first) {
  double reach = 0;
  for (const skr_box *child = first; child; child = skr_item_from(child->next))
    if (!operator_in_row(f, child, first).stretches[SKR_AXIS_Y])
      reach = skr_max(skr_max(above_of(f, child) - f->axis, below_of(f, child) + f->axis), reach);
  for (skr_box *child = first; child; child = skr_item_from(child->next)) {
    if (core_of(child) != child || !operator_in_row(f, child, first).stretches[SKR_AXIS_Y])
      continue;
    const double least = skr_math_length(f->html, child, "minsize", 0) / 2;
    const double most = skr_math_length(f->html, child, "maxsize", INFINITY) / 2;
    const double half = skr_max(skr_min(most, reach), least);
    SKR_TRY(skr_enlarge_operator(f->html, child, SKR_AXIS_Y, 2 * half, /*may_scale=*/true));
    const bool has_grown = child->natural.height > skr_inner_size(child, SKR_AXIS_Y) + 1;
    if (has_grown)
      child->math->baseline = child->natural.height / 2 + f->axis;
    SKR_TRY(lay_out_child(f, child));
  }
  return SKR_OK;
}

// A row of just one operator counts as that operator, and leaves its spaces to the row around it.
static skr_status lay_out_row(formula *f, skr_math_kind kind) {
  skr_box *first = skr_item_from(f->box->first_child);
  const bool is_wrapper =
      first && !skr_item_from(first->next) &&
      (kind == SKR_MATH_ROW || kind == SKR_MATH_PADDED || kind == SKR_MATH_PHANTOM);
  f->box->math->core = is_wrapper ? core_of(first) : NULL;
  SKR_TRY(stretch_fences(f, first));
  double x = f->width;
  for (skr_box *child = first; child; child = skr_item_from(child->next)) {
    const skr_operator spaces = is_wrapper ? (skr_operator){0} : operator_in_row(f, child, first);
    put(f, child, x + spaces.before, 0);
    x += spaces.before + width_of(child) + spaces.after;
  }
  f->width = skr_max(x, f->width);
  return SKR_OK;
}

static void move_children(const formula *f, double x, double y) {
  for (skr_box *child = f->box->first_child; child; child = child->next) {
    child->x += x;
    child->y += y;
  }
}

// For mspace and mpadded.
static void apply_given_size(formula *f) {
  f->width = skr_math_length(f->html, f->box, "width", f->width);
  f->above = skr_math_length(f->html, f->box, "height", skr_max(f->above, 0));
  f->below = skr_math_length(f->html, f->box, "depth", skr_max(f->below, 0));
  move_children(f, skr_math_length(f->html, f->box, "lspace", 0),
                -skr_math_length(f->html, f->box, "voffset", 0));
}

// ---- Fractions, scripts and roots

static void lay_out_fraction(formula *f, skr_box *top, skr_box *bottom) {
  const double bar =
      skr_math_length(f->html, f->box, "linethickness", CONSTANT(f, FRACTION_RULE_THICKNESS));
  const double width = skr_max(width_of(top), width_of(bottom));
  double raise, drop;
  if (bar > 0) {
    raise =
        skr_max(EITHER(f, FRACTION_NUMERATOR_SHIFT_UP, FRACTION_NUMERATOR_DISPLAY_STYLE_SHIFT_UP),
                f->axis + bar / 2 + below_of(f, top) +
                    EITHER(f, FRACTION_NUMERATOR_GAP_MIN, FRACTION_NUM_DISPLAY_STYLE_GAP_MIN));
    drop = skr_max(
        EITHER(f, FRACTION_DENOMINATOR_SHIFT_DOWN, FRACTION_DENOMINATOR_DISPLAY_STYLE_SHIFT_DOWN),
        bar / 2 - f->axis + above_of(f, bottom) +
            EITHER(f, FRACTION_DENOMINATOR_GAP_MIN, FRACTION_DENOM_DISPLAY_STYLE_GAP_MIN));
    f->box->math->rule = (skr_rect){0, -f->axis - bar / 2, width, -f->axis + bar / 2};
  } else {
    raise = EITHER(f, STACK_TOP_SHIFT_UP, STACK_TOP_DISPLAY_STYLE_SHIFT_UP);
    drop = EITHER(f, STACK_BOTTOM_SHIFT_DOWN, STACK_BOTTOM_DISPLAY_STYLE_SHIFT_DOWN);
    const double gap = raise - below_of(f, top) + drop - above_of(f, bottom);
    const double lacking = skr_max(EITHER(f, STACK_GAP_MIN, STACK_DISPLAY_STYLE_GAP_MIN) - gap, 0);
    raise += lacking / 2;
    drop += lacking / 2;
  }
  put(f, top, (width - width_of(top)) / 2, raise);
  put(f, bottom, (width - width_of(bottom)) / 2, -drop);
}

// How far a large operator, such as an integral, leans.
static double lean_of(const skr_box *base) {
  return core_of(base) == base ? base->math->glyph.italic_correction : 0;
}

// Either script may be NULL.
static void lay_out_scripts(formula *f, skr_box *base, skr_box *sub, skr_box *sup) {
  double drop = 0, raise = 0;
  if (sub)
    drop = skr_max(skr_max(CONSTANT(f, SUBSCRIPT_SHIFT_DOWN),
                           above_of(f, sub) - CONSTANT(f, SUBSCRIPT_TOP_MAX)),
                   below_of(f, base) + CONSTANT(f, SUBSCRIPT_BASELINE_DROP_MIN));
  if (sup)
    raise = skr_max(skr_max(skr_is_cramped(f->box->node) ? CONSTANT(f, SUPERSCRIPT_SHIFT_UP_CRAMPED)
                                                         : CONSTANT(f, SUPERSCRIPT_SHIFT_UP),
                            below_of(f, sup) + CONSTANT(f, SUPERSCRIPT_BOTTOM_MIN)),
                    above_of(f, base) - CONSTANT(f, SUPERSCRIPT_BASELINE_DROP_MAX));
  if (sub && sup) {
    const double sup_bottom = raise - below_of(f, sup);
    const double lacking =
        CONSTANT(f, SUB_SUPERSCRIPT_GAP_MIN) - (drop - above_of(f, sub)) - sup_bottom;
    const double lift = skr_max(
        skr_min(lacking, CONSTANT(f, SUPERSCRIPT_BOTTOM_MAX_WITH_SUBSCRIPT) - sup_bottom), 0);
    raise += lift;
    drop += skr_max(lacking - lift, 0);
  }
  put(f, base, 0, 0);
  if (sub)
    put(f, sub, width_of(base) - lean_of(base), -drop);
  if (sup)
    put(f, sup, width_of(base), raise);
  f->width += CONSTANT(f, SPACE_AFTER_SCRIPT);
}

// Arrows, braces and the like grow as wide as the widest of the parts, which it returns.
static skr_status stretch_across(const formula *f, skr_box *const parts[3], double *width) {
  double target = 0;
  for (size_t i = 0; i < 3; i++)
    target = parts[i] ? skr_max(width_of(parts[i]), target) : target;
  *width = target;
  for (size_t i = 0; i < 3; i++) {
    if (parts[i] && core_of(parts[i]) == parts[i] && width_of(parts[i]) < target &&
        skr_read_operator(f->html, parts[i], SKR_POSTFIX).stretches[SKR_AXIS_X]) {
      SKR_TRY(skr_enlarge_operator(f->html, parts[i], SKR_AXIS_X, target, /*may_scale=*/true));
      SKR_TRY(lay_out_child(f, parts[i]));
      *width = skr_max(width_of(parts[i]), *width);
    }
  }
  return SKR_OK;
}

// Either script may be NULL. They are limits if the base is a large operator. An accent touches its
// base.
static skr_status lay_out_under_over(formula *f, skr_box *base, skr_box *under, skr_box *over) {
  const skr_operator core =
      core_of(base) ? skr_read_operator(f->html, core_of(base), SKR_INFIX) : (skr_operator){0};
  if (core.moves_limits && !f->display_style) {
    lay_out_scripts(f, base, under, over);
    return SKR_OK;
  }
  double width;
  SKR_TRY(stretch_across(f, (skr_box *[]){base, under, over}, &width));
  put(f, base, (width - width_of(base)) / 2, 0);
  if (under) {
    const bool accent = skr_is_keyword(skr_node_get(f->box->node, SKR_ATTR_ACCENTUNDER), "true");
    const double drop =
        core.is_large ? skr_max(CONSTANT(f, LOWER_LIMIT_BASELINE_DROP_MIN),
                                CONSTANT(f, LOWER_LIMIT_GAP_MIN) + above_of(f, under))
                      : above_of(f, under) + (accent ? 0 : CONSTANT(f, UNDERBAR_VERTICAL_GAP));
    put(f, under, (width - width_of(under) - lean_of(base)) / 2, -(below_of(f, base) + drop));
    f->below += core.is_large ? 0 : CONSTANT(f, UNDERBAR_EXTRA_DESCENDER);
  }
  if (over) {
    const bool accent = skr_is_keyword(skr_node_get(f->box->node, SKR_ATTR_ACCENT), "true");
    const double gap = accent ? skr_max(CONSTANT(f, ACCENT_BASE_HEIGHT) - above_of(f, base), 0)
                              : CONSTANT(f, OVERBAR_VERTICAL_GAP);
    const double raise = core.is_large
                             ? skr_max(CONSTANT(f, UPPER_LIMIT_BASELINE_RISE_MIN),
                                       CONSTANT(f, UPPER_LIMIT_GAP_MIN) + below_of(f, over))
                             : below_of(f, over) + gap;
    put(f, over, (width - width_of(over) + lean_of(base)) / 2, above_of(f, base) + raise);
    f->above += core.is_large ? 0 : CONSTANT(f, OVERBAR_EXTRA_ASCENDER);
  }
  return SKR_OK;
}

// Finds the radical sign for a height. If the font has none, it has only a size.
static skr_status find_radical(const formula *f, double height, skr_large_glyph *sign) {
  enum { RADICAL_SIGN = 0x221A };
  const double em = f->font->params.size;
  uint32_t id;
  double advance;
  *sign = (skr_large_glyph){.width = 0.6 * em + skr_min(height / 10, em / 3), .above = height};
  if (!f->font->font || !skr_font_character(f->font->font, RADICAL_SIGN, &id, &advance))
    return SKR_OK;
  const skr_glyph glyph = {.font = f->font->font,
                           .size = (float)skr_font_size(f->font, f->font->font),
                           .id = (uint16_t)id};
  return skr_enlarge_glyph(f->html, &glyph, SKR_AXIS_Y, height, /*may_scale=*/true, sign);
}

// Puts a radical sign before what has been placed, and the index, which may be NULL, over its hook.
static skr_status add_radical(formula *f, skr_box *index) {
  skr_math *math = f->box->math;
  const double bar = CONSTANT(f, RADICAL_RULE_THICKNESS);
  const double top = -(skr_max(f->above, 0) + bar +
                       EITHER(f, RADICAL_VERTICAL_GAP, RADICAL_DISPLAY_STYLE_VERTICAL_GAP));
  SKR_TRY(find_radical(f, skr_max(f->below, 0) - top, &math->glyph));
  const double height = math->glyph.above + math->glyph.below;
  const double before = index ? skr_max(CONSTANT(f, RADICAL_KERN_BEFORE_DEGREE), 0) : 0;
  const double start =
      index ? before + skr_max(width_of(index) + CONSTANT(f, RADICAL_KERN_AFTER_DEGREE), 0) : 0;
  const double end = start + math->glyph.width;
  move_children(f, end, 0);
  math->glyph_origin = (skr_point){start, top + math->glyph.above};
  math->radical = math->glyph.count ? (skr_rect){0} : (skr_rect){start, top, end, top + height};
  math->rule = (skr_rect){end, top, end + f->width, top + bar};
  make_room(f,
            (skr_rect){0, top - CONSTANT(f, RADICAL_EXTRA_ASCENDER), math->rule.x1, top + height});
  if (index)
    put(f, index, before,
        height * CONSTANT(f, RADICAL_DEGREE_BOTTOM_RAISE_PERCENT) - (top + height) +
            below_of(f, index));
  return SKR_OK;
}

// An element with the wrong number of children is a row.
static skr_status lay_out_kind(formula *f, skr_math_kind kind) {
  skr_box *children[4] = {skr_item_from(f->box->first_child)};
  size_t count = 0;
  for (; count < 3 && children[count]; count++)
    children[count + 1] = skr_item_from(children[count]->next);
  const bool has_both = kind == SKR_MATH_SUB_SUP || kind == SKR_MATH_UNDER_OVER;
  const bool has_parts =
      (kind >= SKR_MATH_SUB && kind <= SKR_MATH_ROOT) || kind == SKR_MATH_FRACTION;
  if (skr_is_math_token(kind)) {
    f->box->math->core = kind == SKR_MATH_OPERATOR ? f->box : NULL;
    return lay_out_token(f);
  }
  if (!has_parts || count != (has_both ? 3U : 2U) || children[3]) {
    SKR_TRY(lay_out_row(f, kind));
    if (kind == SKR_MATH_SQUARE_ROOT)
      return add_radical(f, NULL);
    if (kind == SKR_MATH_SPACE || kind == SKR_MATH_PADDED)
      apply_given_size(f);
    return SKR_OK;
  }
  const bool only_upper = kind == SKR_MATH_SUP || kind == SKR_MATH_OVER;
  skr_box *lower = only_upper ? NULL : children[1], *upper = children[only_upper ? 1 : 2];
  f->display_style = skr_is_display_style(f->box->node);
  f->box->math->core = kind == SKR_MATH_ROOT ? NULL : core_of(children[0]);
  if (kind == SKR_MATH_FRACTION) {
    lay_out_fraction(f, children[0], children[1]);
  } else if (kind == SKR_MATH_ROOT) {
    put(f, children[0], 0, 0);
    return add_radical(f, children[1]);
  } else if (kind <= SKR_MATH_SUB_SUP) {
    lay_out_scripts(f, children[0], lower, upper);
  } else {
    return lay_out_under_over(f, children[0], lower, upper);
  }
  return SKR_OK;
}

skr_status skr_prepare_math(skr_html *html, skr_box *box) {
  skr_math *math = box->math = skr_html_alloc(html, 1, sizeof *math);
  skr_run_style *font;
  if (!math)
    return skr_memory_failure(html->svg->env);
  SKR_TRY(skr_svg_ensure_text(html->svg, box->node));
  SKR_TRY(skr_svg_run_style(html->svg, box->style->text, &html->item->scope, SKR_GLYPHS_ALONG_LINE,
                            &font));
  const skr_math_kind kind = skr_math_kind_of(box->node);
  formula f = {.html = html,
               .box = box,
               .font = font,
               .axis = skr_math_constant(font, HB_OT_MATH_CONSTANT_AXIS_HEIGHT),
               .display_style = kind == SKR_MATH_SQUARE_ROOT && skr_is_display_style(box->node),
               .above = -INFINITY,
               .below = -INFINITY};
  for (skr_box *child = skr_item_from(box->first_child); child; child = skr_item_from(child->next))
    SKR_TRY(lay_out_child(&f, child));
  SKR_TRY(lay_out_kind(&f, kind));
  math->baseline = isfinite(f.above) ? f.above : 0;
  box->natural = (skr_layout_size){f.width, skr_max(math->baseline + f.below, 0)};
  move_children(&f, 0, math->baseline);
  math->rule = skr_map_rect(skr_translation(0, math->baseline), math->rule);
  math->radical = skr_map_rect(skr_translation(0, math->baseline), math->radical);
  math->glyph_origin.y += math->baseline;
  if (kind != SKR_MATH_OPERATOR || !skr_read_operator(html, box, SKR_INFIX).is_large ||
      !skr_is_display_style(box->node))
    return SKR_OK;
  return skr_enlarge_operator(html, box, SKR_AXIS_Y, CONSTANT(&f, DISPLAY_OPERATOR_MIN_HEIGHT),
                              /*may_scale=*/false);
}

// The cell of a table is aligned as its row or its table says, with one word for each column.
static double fraction_before(const skr_html *html, const skr_box *box) {
  const skr_box *holder = box;
  const char *words = NULL;
  if (!box->parent || box->parent->kind != SKR_ROW_BOX)
    return 0.5;
  for (int i = 0; i < 3 && !words; i++, holder = holder->parent)
    words = holder->node ? skr_html_attribute(html, holder->node, "columnalign") : NULL;
  if (!words) {
    const skr_text_align align = box->style->text->align;
    return align == SKR_TEXT_ALIGN_CENTER
               ? 0.5
               : align == SKR_TEXT_ALIGN_RIGHT || align == SKR_TEXT_ALIGN_END;
  }
  words = skr_skip_blanks(words);
  for (uint32_t i = 0; i < box->column && *skr_skip_blanks(words + skr_name_size(words)); i++)
    words = skr_skip_blanks(words + skr_name_size(words));
  return *words == 'l' ? 0 : *words == 'r' ? 1 : 0.5;
}

// Only moves the content into the box's edges, and centres it if there is room to spare.
skr_status skr_lay_out_math(skr_html *html, skr_box *box, skr_layout_size inside, double *height) {
  skr_math *math = box->math;
  const double spare = skr_max(inside.width - skr_max(box->natural.width, 0), 0);
  skr_move_math(box, box->edge[SKR_LEFT] + spare * fraction_before(html, box) - math->offset.x,
                box->edge[SKR_TOP] - math->offset.y);
  box->first_baseline = box->last_baseline = math->offset.y + math->baseline;
  *height = box->natural.height;
  return SKR_OK;
}

void skr_move_math(skr_box *box, double x, double y) {
  move_children(&(formula){.box = box}, x, y);
  box->math->offset = (skr_point){box->math->offset.x + x, box->math->offset.y + y};
}
