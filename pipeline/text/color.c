// Records a colour glyph from the first table that has it: COLR, SVG, or the PNG images of CBDT and
// sbix.
#include "text/color.h"

#include "text/colr.h"

#include <skrender/image.h>

typedef struct glyph_job {
  skr_painter *painter;
  skr_font *font;
  uint32_t id;
  skr_color foreground;
  skr_color_glyph picture;
} glyph_job;

// Releases the blob. Its bytes stay valid, since they lie in the font file.
static skr_font_bytes bytes_of(hb_blob_t *blob) {
  unsigned size;
  const char *data = hb_blob_get_data(blob, &size);
  hb_blob_destroy(blob);
  return (skr_font_bytes){(const uint8_t *)data, size};
}

static skr_font_bytes table_of(const skr_open_face *open, const char *tag) {
  return bytes_of(hb_face_reference_table(open->hb_face, SKR_FONT_TAG(tag)));
}

// OpenType counts the offsets of an sbix picture from the lower left corner of the glyph's box in
// the glyf table, if it has contours there. HarfBuzz leaves that out.
static skr_point sbix_origin(const skr_open_face *open, size_t id) {
  enum { INDEX_TO_LOC_FORMAT = 50, CONTOUR_COUNT = 0, X_MIN = 2, Y_MIN = 4 }; // in head and glyf
  if (!table_of(open, "sbix").size)
    return (skr_point){0, 0};
  const skr_font_bytes loca = table_of(open, "loca");
  const size_t width = skr_font_u16(table_of(open, "head"), INDEX_TO_LOC_FORMAT) ? 4 : 2,
               step = 4 / width;
  const size_t start = skr_font_number(loca, id * width, width) * step;
  const size_t end = skr_font_number(loca, (id + 1) * width, width) * step;
  const skr_font_bytes glyph = skr_font_from(table_of(open, "glyf"), start);
  if (end <= start || skr_font_u16(glyph, CONTOUR_COUNT) == 0)
    return (skr_point){0, 0};
  return (skr_point){skr_font_i16(glyph, X_MIN) / open->units_per_em,
                     -skr_font_i16(glyph, Y_MIN) / open->units_per_em};
}

static bool extents_of(const skr_font *font, uint32_t id, skr_rect *box) {
  const double unit = 1.0 / SKR_SHAPING_SCALE;
  hb_glyph_extents_t extents;
  if (!hb_font_get_glyph_extents(font->hb_font, id, &extents))
    return false;
  const skr_point origin = sbix_origin(font->face->open, id);
  const double x = origin.x + extents.x_bearing * unit, y = origin.y - extents.y_bearing * unit;
  *box = (skr_rect){x, y, x + extents.width * unit, y - extents.height * unit};
  return !skr_rect_empty(*box);
}

skr_rect skr_color_glyph_box(const skr_font *font, uint32_t id) {
  skr_rect box;
  if (extents_of(font, id, &box))
    return box;
  const double advance = hb_font_get_glyph_h_advance(font->hb_font, id);
  return (skr_rect){0, -font->metrics.ascent, advance / SKR_SHAPING_SCALE, font->metrics.descent};
}

static skr_status record_svg(glyph_job *job) {
  const skr_painter *painter = job->painter;
  const skr_open_face *open = job->font->face->open;
  const skr_svg_glyph glyph = {
      .document = bytes_of(hb_ot_color_glyph_reference_svg(open->hb_face, job->id)),
      .id = job->id,
      .units_per_em = open->units_per_em,
      .font = job->font,
      .foreground = job->foreground};
  if (glyph.document.size && painter->record_svg)
    SKR_TRY(painter->record_svg(painter->user, &glyph, &job->picture));
  const skr_fragment in_units = job->picture.fragment;
  if (!in_units)
    return SKR_OK;

  const skr_affine to_ems = skr_concat(skr_font_slant(job->font),
                                       skr_scaling(1 / open->units_per_em, 1 / open->units_per_em));
  SKR_TRY(skr_canvas_begin_fragment(painter->canvas));
  skr_canvas_transform(painter->canvas, &to_ems);
  SKR_TRY(skr_canvas_draw_fragment(painter->canvas, in_units));
  return skr_canvas_end_fragment(painter->canvas, &job->picture.fragment);
}

static skr_status record_image(glyph_job *job, const skr_image *image, skr_rect box) {
  skr_canvas *canvas = job->painter->canvas;
  const skr_affine slant = skr_font_slant(job->font);
  SKR_TRY(skr_canvas_begin_fragment(canvas));
  skr_canvas_transform(canvas, &slant);
  SKR_TRY(skr_canvas_draw_image(canvas, image, box, SKR_SAMPLING_BILINEAR));
  return skr_canvas_end_fragment(canvas, &job->picture.fragment);
}

// The font has no size in pixels, so HarfBuzz picks the largest strike.
static skr_status record_png(glyph_job *job) {
  skr_typesetter *typesetter = job->painter->typesetter;
  const skr_font_bytes png = bytes_of(hb_ot_color_glyph_reference_png(job->font->hb_font, job->id));
  skr_rect box;
  if (!png.size || !extents_of(job->font, job->id, &box))
    return SKR_OK;
  skr_image *image;
  skr_status status = skr_image_decode(typesetter->fonts->context, png.data, png.size, &image);
  if (status == SKR_ERROR_INPUT) {
    skr_typesetter_warn(typesetter, "a picture in the font \"%.100s\" is broken, and is not drawn",
                        job->font->face->family);
    return SKR_OK;
  }
  if (status == SKR_OK)
    status = record_image(job, image, box);
  skr_image_release(image);
  return status;
}

static skr_status record(glyph_job *job, void **slot) {
  skr_typesetter *typesetter = job->painter->typesetter;
  SKR_TRY(skr_check_clock(typesetter->env));
  SKR_TRY(skr_record_colr_glyph(job->painter, job->font, job->id, job->foreground, &job->picture));
  if (!job->picture.fragment)
    SKR_TRY(record_svg(job));
  if (!job->picture.fragment)
    SKR_TRY(record_png(job));
  skr_color_glyph *result = skr_typesetter_alloc(typesetter, 1, sizeof *result);
  if (!result)
    return skr_memory_failure(typesetter->env);
  *result = job->picture;
  *slot = result;
  return SKR_OK;
}

// The cache has two keys for a glyph: with the text's colour, and without. The second holds the
// latest recording, which serves for every colour unless the glyph turned out to use it.
skr_status skr_record_color_glyph(skr_painter *painter, skr_font *font, uint32_t id,
                                  skr_color foreground, skr_color_glyph *picture) {
  skr_env *env = painter->typesetter->env;
  glyph_job job = {.painter = painter, .font = font, .id = id, .foreground = foreground};
  const struct key {
    const skr_font *font;
    uint64_t id;
    skr_color foreground;
  } key = {.font = font, .id = id, .foreground = foreground};
  void **exact =
      skr_table_pointer(env, &painter->color_glyphs, &painter->typesetter->arena, &key, sizeof key);
  if (!exact)
    return skr_memory_failure(env);
  if (!*exact) {
    void **any = skr_table_pointer(env, &painter->color_glyphs, &painter->typesetter->arena, &key,
                                   offsetof(struct key, foreground));
    if (!any)
      return skr_memory_failure(env);
    if (!*any || ((const skr_color_glyph *)*any)->uses_foreground)
      SKR_TRY(record(&job, any));
    *exact = *any;
  }
  *picture = *(const skr_color_glyph *)*exact;
  return SKR_OK;
}
