// Records a COLR glyph by walking its graph of paint tables. The canvas stays in ems throughout;
// the transform from font units is handed down the graph. Variable paints keep their default
// values.
//
// Bare numbers in the reads are the byte offsets of fields, from OpenType's tables of those names.
#include "text/colr.h"

// A graph may have cycles, and may use its parts any number of times, so the walk has bounds.
enum { MAX_STEPS = 50000, MAX_DEPTH = 48 };

enum { FOREGROUND_ENTRY = 0xFFFF }; // the palette entry that stands for the text's colour

// The offsets of the fields in the table's header. The last three came with version 1.
enum {
  VERSION = 0,
  BASE_RECORD_COUNT = 2,
  BASE_RECORDS = 4,
  LAYER_RECORDS = 8,
  LAYER_RECORD_COUNT = 12,
  BASE_GLYPH_LIST = 14,
  LAYER_LIST = 18,
  CLIP_LIST = 22,
};

// In ems: what a paint fills if no outline confines it. It is larger than any glyph.
#define EVERYWHERE ((skr_rect){-8, -8, 8, 8})

// Where a paint goes. PaintGlyph clips its child to an outline, but that child is usually one
// colour or gradient, and filling the outline is cheaper than clipping. So the outline is handed
// down, and becomes a clip only if the child has several parts.
typedef struct target {
  skr_affine transform;    // from the paint's units to ems
  const skr_path *outline; // or NULL
  skr_affine placement;    // of the outline
} target;

static skr_status draw_paint(skr_colr *colr, skr_font_bytes paint, target to);

skr_color skr_colr_color(skr_colr *colr, uint32_t entry, double alpha) {
  skr_color color = colr->foreground;
  hb_color_t bgra = 0;
  unsigned count = 1;
  if (entry == FOREGROUND_ENTRY) {
    colr->uses_foreground = true;
  } else {
    hb_ot_color_palette_get_colors(colr->font->face->open->hb_face, 0, entry, &count, &bgra);
    color =
        (skr_color){(float)hb_color_get_red(bgra) / 255, (float)hb_color_get_green(bgra) / 255,
                    (float)hb_color_get_blue(bgra) / 255, (float)hb_color_get_alpha(bgra) / 255};
  }
  color.a *= (float)skr_clamp(alpha, 0, 1);
  return color;
}

// A binary search among BaseGlyph or BaseGlyphPaint records. Both have six bytes, and are sorted by
// the glyph id that they begin with.
static skr_font_bytes find_record(skr_font_bytes records, size_t count, uint32_t id) {
  for (size_t low = 0, high = SKR_MIN(count, records.size / 6); low < high;) {
    const size_t middle = (low + high) / 2;
    const uint32_t found = skr_font_u16(records, 6 * middle);
    if (found == id)
      return skr_font_from(records, 6 * middle);
    if (found < id)
      low = middle + 1;
    else
      high = middle;
  }
  return (skr_font_bytes){0};
}

// The root of a glyph's graph; empty if it has none.
static skr_font_bytes root_paint(skr_font_bytes table, uint32_t id) {
  if (skr_font_u16(table, VERSION) == 0)
    return (skr_font_bytes){0};
  const skr_font_bytes list = skr_font_follow(table, BASE_GLYPH_LIST, 4);
  const skr_font_bytes record = find_record(skr_font_from(list, 4), skr_font_u32(list, 0), id);
  return record.size ? skr_font_from(list, skr_font_u32(record, 2)) : record;
}

static skr_status fill(skr_colr *colr, const target *to, const skr_paint *paint) {
  skr_canvas *canvas = colr->painter->canvas;
  if (!to->outline)
    return skr_canvas_fill_rect(canvas, EVERYWHERE, paint);
  skr_canvas_set_transform(canvas, &to->placement);
  const skr_status status = skr_canvas_fill(canvas, to->outline, SKR_FILL_NONZERO, paint);
  skr_canvas_set_transform(canvas, &SKR_IDENTITY);
  return status;
}

static skr_status fill_with_color(skr_colr *colr, const target *to, uint32_t entry, double alpha) {
  skr_paint paint = SKR_PAINT_INIT;
  paint.color = skr_colr_color(colr, entry, alpha);
  return fill(colr, to, &paint);
}

static skr_status fill_with_gradient(skr_colr *colr, skr_font_bytes table, const target *to) {
  skr_paint paint = SKR_PAINT_INIT;
  skr_affine inverse = SKR_IDENTITY;
  if (to->outline && !skr_invert(to->placement, &inverse))
    return SKR_OK;
  SKR_TRY(skr_colr_gradient(colr, table, skr_concat(inverse, to->transform), &paint));
  return fill(colr, to, &paint);
}

// From the font's units to the space of its outlines.
static skr_affine units_to_ems(const skr_font *font) {
  const double unit = 1 / font->face->open->units_per_em;
  return skr_concat(skr_font_slant(font), skr_scaling(unit, -unit));
}

static skr_status target_outline(skr_colr *colr, uint32_t id, target *to) {
  skr_affine to_units = SKR_IDENTITY;
  skr_invert(units_to_ems(colr->font), &to_units);
  to->placement = skr_concat(to->transform, to_units);
  return skr_font_outline(colr->painter->typesetter->libraries, colr->font, id, &to->outline);
}

// The matrix of any of the transforming paints. Their angles are in half turns.
static skr_affine transform_of(skr_font_bytes paint) {
  const uint32_t format = skr_font_u8(paint, 0) & ~1u;
  if (format == SKR_COLR_TRANSFORM) {
    const skr_font_bytes m = skr_font_follow(paint, 4, 3);
    return (skr_affine){skr_font_fixed(m, 0),  skr_font_fixed(m, 4),  skr_font_fixed(m, 8),
                        skr_font_fixed(m, 12), skr_font_fixed(m, 16), skr_font_fixed(m, 20)};
  }
  if (format == SKR_COLR_TRANSLATE)
    return skr_translation(skr_font_i16(paint, 4), skr_font_i16(paint, 6));
  const uint32_t kind = format & ~2u;
  const double first = skr_font_f2dot14(paint, 4), second = skr_font_f2dot14(paint, 6);
  skr_affine change = skr_scaling(first, kind == SKR_COLR_SCALE ? second : first);
  if (kind == SKR_COLR_ROTATE)
    change = skr_rotation(first * 180);
  else if (kind == SKR_COLR_SKEW)
    change = (skr_affine){1, tan(second * SKR_PI), -tan(first * SKR_PI), 1, 0, 0};
  if (format == kind)
    return change;
  const size_t at = kind == SKR_COLR_SCALE || kind == SKR_COLR_SKEW ? 8 : 6;
  const double x = skr_font_i16(paint, at), y = skr_font_i16(paint, at + 2);
  return skr_concat(skr_translation(x, y), skr_concat(change, skr_translation(-x, -y)));
}

static skr_status draw_layers(skr_colr *colr, skr_font_bytes paint, target to) {
  const skr_font_bytes list = skr_font_follow(colr->table, LAYER_LIST, 4);
  const size_t first = skr_font_u32(paint, 2);
  const size_t end = SKR_MIN(first + skr_font_u8(paint, 1), skr_font_u32(list, 0));
  for (size_t i = first; i < end; i++)
    SKR_TRY(draw_paint(colr, skr_font_follow(list, 4 + 4 * i, 4), to));
  return SKR_OK;
}

static skr_status draw_isolated(skr_colr *colr, skr_font_bytes paint, target to, skr_blend blend,
                                skr_fragment mask) {
  skr_effects effects = SKR_EFFECTS_INIT;
  effects.isolate = true;
  effects.blend = blend;
  effects.mask = mask;
  SKR_TRY(skr_canvas_begin_group(colr->painter->canvas));
  SKR_TRY(draw_paint(colr, paint, to));
  return skr_canvas_end_group(colr->painter->canvas, &effects);
}

// The Porter-Duff modes of PaintComposite. From COPY to ATOP, the even number after each mode is
// the same with source and backdrop swapped. The blend modes follow XOR.
enum { CLEAR, COPY = 1, OVER = 3, IN = 5, OUT = 7, ATOP = 9, XOR = 11 };

// Draws the two children of PaintComposite. The canvas lacks some modes: source-in becomes a mask,
// and source-out becomes destination-out with the children swapped.
static skr_status combine(skr_colr *colr, skr_font_bytes source, uint32_t mode,
                          skr_font_bytes backdrop, target to) {
  static const skr_blend blends[] = {[OVER] = SKR_BLEND_NORMAL,
                                     [OUT] = SKR_BLEND_DESTINATION_OUT,
                                     [ATOP] = SKR_BLEND_SOURCE_ATOP,
                                     [XOR] = SKR_BLEND_XOR,
                                     SKR_BLEND_PLUS,
                                     SKR_BLEND_SCREEN,
                                     SKR_BLEND_OVERLAY,
                                     SKR_BLEND_DARKEN,
                                     SKR_BLEND_LIGHTEN,
                                     SKR_BLEND_COLOR_DODGE,
                                     SKR_BLEND_COLOR_BURN,
                                     SKR_BLEND_HARD_LIGHT,
                                     SKR_BLEND_SOFT_LIGHT,
                                     SKR_BLEND_DIFFERENCE,
                                     SKR_BLEND_EXCLUSION,
                                     SKR_BLEND_MULTIPLY,
                                     SKR_BLEND_HUE,
                                     SKR_BLEND_SATURATION,
                                     SKR_BLEND_COLOR,
                                     SKR_BLEND_LUMINOSITY};
  if (mode == CLEAR || mode >= SKR_COUNT_OF(blends))
    return SKR_OK;
  if (mode < XOR && mode % 2 == 0)
    return combine(colr, backdrop, mode - 1, source, to);
  if (mode == COPY)
    return draw_paint(colr, source, to);
  if (mode == IN) {
    skr_fragment mask;
    SKR_TRY(skr_canvas_begin_fragment(colr->painter->canvas));
    SKR_TRY(draw_paint(colr, backdrop, to));
    SKR_TRY(skr_canvas_end_fragment(colr->painter->canvas, &mask));
    return draw_isolated(colr, source, to, SKR_BLEND_NORMAL, mask);
  }
  SKR_TRY(draw_paint(colr, mode == OUT ? source : backdrop, to));
  return draw_isolated(colr, mode == OUT ? backdrop : source, to, blends[mode], 0);
}

static skr_status draw_composite(skr_colr *colr, skr_font_bytes paint, target to) {
  skr_effects effects = SKR_EFFECTS_INIT;
  effects.isolate = true;
  SKR_TRY(skr_canvas_begin_group(colr->painter->canvas));
  SKR_TRY(combine(colr, skr_font_follow(paint, 1, 3), skr_font_u8(paint, 4),
                  skr_font_follow(paint, 5, 3), to));
  return skr_canvas_end_group(colr->painter->canvas, &effects);
}

static skr_status draw_clipped(skr_colr *colr, skr_font_bytes paint, target to) {
  skr_canvas *canvas = colr->painter->canvas;
  SKR_TRY(skr_canvas_save(canvas));
  skr_canvas_set_transform(canvas, &to.placement);
  SKR_TRY(skr_canvas_clip(canvas, to.outline, SKR_FILL_NONZERO));
  skr_canvas_set_transform(canvas, &SKR_IDENTITY);
  to.outline = NULL;
  SKR_TRY(draw_paint(colr, paint, to));
  return skr_canvas_restore(canvas);
}

// A binary search in the ClipList, whose records of seven bytes each cover a range of glyph ids.
static bool clip_box(skr_font_bytes table, uint32_t id, skr_rect *box) {
  const skr_font_bytes list = skr_font_follow(table, CLIP_LIST, 4);
  for (size_t low = 0, high = SKR_MIN(skr_font_u32(list, 1), list.size / 7); low < high;) {
    const size_t middle = (low + high) / 2, at = 5 + 7 * middle;
    if (id < skr_font_u16(list, at)) {
      high = middle;
    } else if (id > skr_font_u16(list, at + 2)) {
      low = middle + 1;
    } else {
      const skr_font_bytes found = skr_font_follow(list, at + 4, 3);
      *box = (skr_rect){skr_font_i16(found, 1), skr_font_i16(found, 3), skr_font_i16(found, 5),
                        skr_font_i16(found, 7)};
      return true;
    }
  }
  return false;
}

static skr_status draw_color_glyph(skr_colr *colr, uint32_t id, target to) {
  skr_canvas *canvas = colr->painter->canvas;
  skr_rect box;
  SKR_TRY(skr_canvas_save(canvas));
  if (clip_box(colr->table, id, &box)) {
    skr_canvas_set_transform(canvas, &to.transform);
    SKR_TRY(skr_canvas_clip_rect(canvas, box));
    skr_canvas_set_transform(canvas, &SKR_IDENTITY);
  }
  SKR_TRY(draw_paint(colr, root_paint(colr->table, id), to));
  return skr_canvas_restore(canvas);
}

static skr_status draw_by_format(skr_colr *colr, skr_font_bytes paint, target to) {
  const uint32_t format = skr_font_u8(paint, 0);
  if (format == 0 || format > SKR_COLR_COMPOSITE)
    return SKR_OK;
  if (format >= SKR_COLR_SOLID && format < SKR_COLR_LINEAR)
    return fill_with_color(colr, &to, skr_font_u16(paint, 1), skr_font_f2dot14(paint, 3));
  if (format >= SKR_COLR_LINEAR && format < SKR_COLR_GLYPH)
    return fill_with_gradient(colr, paint, &to);
  if (format >= SKR_COLR_TRANSFORM && format < SKR_COLR_COMPOSITE) {
    to.transform = skr_concat(to.transform, transform_of(paint));
    return draw_paint(colr, skr_font_follow(paint, 1, 3), to);
  }
  if (to.outline)
    return draw_clipped(colr, paint, to);
  if (format == SKR_COLR_LAYERS)
    return draw_layers(colr, paint, to);
  if (format == SKR_COLR_COMPOSITE)
    return draw_composite(colr, paint, to);
  if (format == SKR_COLR_COLOR_GLYPH)
    return draw_color_glyph(colr, skr_font_u16(paint, 1), to);
  SKR_TRY(target_outline(colr, skr_font_u16(paint, 4), &to));
  return to.outline ? draw_paint(colr, skr_font_follow(paint, 1, 3), to) : SKR_OK;
}

static skr_status draw_paint(skr_colr *colr, skr_font_bytes paint, target to) {
  if (colr->depth == MAX_DEPTH)
    colr->steps = MAX_STEPS;
  if (colr->steps >= MAX_STEPS)
    return SKR_OK;
  colr->steps++;
  colr->depth++;
  const skr_status status = draw_by_format(colr, paint, to);
  colr->depth--;
  return status;
}

// A glyph of version 0: a list of outlines, each with one colour.
static skr_status draw_version_0(skr_colr *colr, skr_font_bytes record, target to) {
  const skr_font_bytes layers = skr_font_follow(colr->table, LAYER_RECORDS, 4);
  const size_t first = skr_font_u16(record, 2);
  const size_t end =
      SKR_MIN(first + skr_font_u16(record, 4), skr_font_u16(colr->table, LAYER_RECORD_COUNT));
  for (size_t i = first; i < end && colr->steps < MAX_STEPS; i++, colr->steps++) {
    SKR_TRY(target_outline(colr, skr_font_u16(layers, 4 * i), &to));
    if (to.outline)
      SKR_TRY(fill_with_color(colr, &to, skr_font_u16(layers, 4 * i + 2), 1));
  }
  return SKR_OK;
}

skr_status skr_record_colr_glyph(skr_painter *painter, skr_font *font, uint32_t id,
                                 skr_color foreground, skr_color_glyph *picture) {
  unsigned size;
  const char *data = hb_blob_get_data(font->face->open->colr, &size);
  const skr_font_bytes table = {(const uint8_t *)data, size};
  const bool has_graph = root_paint(table, id).size;
  const skr_font_bytes layers = find_record(skr_font_follow(table, BASE_RECORDS, 4),
                                            skr_font_u16(table, BASE_RECORD_COUNT), id);
  if (!has_graph && !layers.size)
    return SKR_OK;
  skr_colr colr = {.painter = painter, .font = font, .table = table, .foreground = foreground};
  const target to = {.transform = units_to_ems(font)};
  SKR_TRY(skr_canvas_begin_fragment(painter->canvas));
  const skr_status status =
      has_graph ? draw_color_glyph(&colr, id, to) : draw_version_0(&colr, layers, to);
  skr_free(colr.stops.items);
  SKR_TRY(status);
  if (colr.steps >= MAX_STEPS)
    skr_typesetter_warn(painter->typesetter,
                        "a colour glyph of the font \"%.100s\" is circular or too complex, and is "
                        "drawn in part",
                        font->face->family);
  picture->uses_foreground = colr.uses_foreground;
  picture->instances = colr.steps;
  return skr_canvas_end_fragment(painter->canvas, &picture->fragment);
}
