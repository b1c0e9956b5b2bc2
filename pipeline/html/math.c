// Lays out the elements of MathML; see math.h.
//
// Children are first placed against the box's baseline, with `y` downwards from it. The box then
// takes the size that holds them all.
#include "html/math.h"

#include "css/reader.h"
#include "html/paint.h"
#include "svg/style/math.h"

// A box that is being laid out, and the lengths that its font gives.
typedef struct formula {
  skr_html *html;
  skr_box *box;
  double em, x_height, axis; // the axis is the height of a fraction's bar
  double rule;               // the thickness of that bar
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
    skr_stretch_vertically(child, half + f->axis, half - f->axis);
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
  const double bar = skr_max(skr_math_length(f->html, f->box, "linethickness", f->rule), 0);
  const double width = skr_max(width_of(top), width_of(bottom));
  double raise, drop;
  if (bar > 0) {
    const double gap = f->rule * (f->display_style ? 3 : 1);
    raise = f->axis + bar / 2 + gap + below_of(f, top);
    drop = bar / 2 + gap + above_of(f, bottom) - f->axis;
    f->box->math->rule = (skr_rect){0, -f->axis - bar / 2, width, -f->axis + bar / 2};
  } else {
    const double gap = f->rule * (f->display_style ? 7 : 3);
    raise = f->axis + gap / 2 + below_of(f, top);
    drop = gap / 2 + above_of(f, bottom) - f->axis;
  }
  put(f, top, (width - width_of(top)) / 2, raise);
  put(f, bottom, (width - width_of(bottom)) / 2, -drop);
}

// Either script may be NULL.
static void lay_out_scripts(formula *f, skr_box *base, skr_box *sub, skr_box *sup) {
  const double x = f->x_height;
  double drop = 0, raise = 0;
  if (sub)
    drop = skr_max(skr_max(x / 3, below_of(f, base) + x / 2), above_of(f, sub) - x * 4 / 5);
  if (sup)
    raise = skr_max(skr_max(x, above_of(f, base) - x / 2), below_of(f, sup) + x / 4);
  if (sub && sup) {
    const double lacking = 4 * f->rule - (drop - above_of(f, sub)) - (raise - below_of(f, sup));
    const double lift = skr_max(skr_min(lacking, x * 4 / 5 - (raise - below_of(f, sup))), 0);
    raise += lift;
    drop += skr_max(lacking - lift, 0);
  }
  put(f, base, 0, 0);
  if (sub)
    put(f, sub, width_of(base), -drop);
  if (sup)
    put(f, sup, width_of(base), raise);
  f->width += f->em / 5;
}

// Either script may be NULL. Limits touch their operator, and other scripts keep a gap.
static skr_status lay_out_under_over(formula *f, skr_box *base, skr_box *under, skr_box *over) {
  const skr_operator core =
      core_of(base) ? skr_read_operator(f->html, core_of(base), SKR_INFIX) : (skr_operator){0};
  if (core.moves_limits && !f->display_style) {
    lay_out_scripts(f, base, under, over);
    return SKR_OK;
  }
  skr_box *parts[] = {base, under, over};
  double width = 0;
  for (size_t i = 0; i < SKR_COUNT_OF(parts); i++)
    width = parts[i] ? skr_max(width_of(parts[i]), width) : width;
  for (size_t i = 0; i < SKR_COUNT_OF(parts); i++) {
    if (parts[i] && core_of(parts[i]) == parts[i] &&
        skr_read_operator(f->html, parts[i], SKR_POSTFIX).stretches[SKR_AXIS_X]) {
      skr_stretch_horizontally(parts[i], width);
      SKR_TRY(lay_out_child(f, parts[i]));
    }
  }
  const double gap = core.moves_limits ? f->rule : 3 * f->rule;
  put(f, base, (width - width_of(base)) / 2, 0);
  if (under)
    put(f, under, (width - width_of(under)) / 2, -(below_of(f, base) + gap + above_of(f, under)));
  if (over)
    put(f, over, (width - width_of(over)) / 2, above_of(f, base) + gap + below_of(f, over));
  return SKR_OK;
}

// Puts a radical sign before what has been placed, and the index, which may be NULL, over its hook.
static void add_radical(formula *f, skr_box *index) {
  const double gap = f->rule + (f->display_style ? f->x_height : f->rule) / 4;
  const double top = -(skr_max(f->above, f->x_height) + gap + f->rule),
               bottom = skr_max(f->below, 0);
  const double sign_width = f->em * 0.6 + skr_min((bottom - top) / 10, f->em / 3);
  const double start = index ? skr_max(width_of(index) - sign_width / 2, 0) : 0;
  move_children(f, start + sign_width, 0);
  f->box->math->radical = (skr_rect){start, top, start + sign_width, bottom};
  f->box->math->rule =
      (skr_rect){start + sign_width, top, start + sign_width + f->width, top + f->rule};
  make_room(f, (skr_rect){0, top - f->rule, f->box->math->rule.x1, bottom});
  if (index)
    put(f, index, start + sign_width / 2 - width_of(index),
        (bottom - top) * 0.6 - bottom + below_of(f, index));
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
      add_radical(f, NULL);
    else if (kind == SKR_MATH_SPACE || kind == SKR_MATH_PADDED)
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
    add_radical(f, children[1]);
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
               .em = font->params.size,
               .x_height = font->metrics.x_height,
               .axis = font->metrics.x_height / 2,
               .rule = font->metrics.line_thickness,
               .display_style = kind == SKR_MATH_SQUARE_ROOT && skr_is_display_style(box->node),
               .above = -INFINITY,
               .below = -INFINITY};
  math->stretch = SKR_IDENTITY;
  for (skr_box *child = skr_item_from(box->first_child); child; child = skr_item_from(child->next))
    SKR_TRY(lay_out_child(&f, child));
  SKR_TRY(lay_out_kind(&f, kind));
  math->baseline = isfinite(f.above) ? f.above : 0;
  box->natural = (skr_layout_size){f.width, skr_max(math->baseline + f.below, 0)};
  move_children(&f, 0, math->baseline);
  math->rule = skr_map_rect(skr_translation(0, math->baseline), math->rule);
  math->radical = skr_map_rect(skr_translation(0, math->baseline), math->radical);
  return SKR_OK;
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
