// text-shadow: the glyphs are drawn again in each shadow's colour, in a group that is offset and
// blurred.
#include "svg/text/decoration.h"

#include <skrender/filter.h>

// Each shadow draws all glyphs again. Outline and 3D effects use a few dozen.
enum { MAX_SHADOWS = 64 };

skr_status skr_end_blurred_group(skr_svg *svg, double deviation) {
  skr_effects effects = SKR_EFFECTS_INIT;
  skr_filter *filter = NULL;
  skr_status status = SKR_OK;
  if (deviation > 0) {
    skr_filter_builder *builder;
    SKR_TRY(skr_filter_builder_create(svg->context, &builder));
    skr_filter_blur(builder, NULL, deviation, deviation);
    status = skr_filter_builder_finish(builder, &filter);
    skr_filter_builder_destroy(builder);
  }
  effects.filter = filter;
  if (status == SKR_OK)
    status = skr_canvas_end_group(svg->canvas, &effects);
  skr_filter_release(filter);
  return status;
}

// The first shadow of the list lies on top, so they are drawn in reverse.
skr_status skr_draw_shadows(skr_svg *svg, const skr_css_shadow *shadows,
                            const skr_glyph_list *glyphs, bool filled, const skr_stroke *stroke,
                            skr_rect *ink) {
  const skr_css_shadow *stack[MAX_SHADOWS];
  const skr_rect source = *ink;
  size_t count = 0;
  for (; shadows && count < MAX_SHADOWS; shadows = shadows->next)
    stack[count++] = shadows;
  if (shadows)
    skr_typesetter_warn(svg->text->typesetter, "only the first %d shadows of a text are drawn",
                        MAX_SHADOWS);
  // A character's own cost covers a fill and a stroke, so each of those counts as half of it.
  SKR_TRY(
      skr_svg_charge(svg, count * glyphs->count * (filled + !!stroke) * SKR_CHARACTER_COST / 2));
  while (count-- > 0) {
    const skr_css_shadow *shadow = stack[count];
    skr_paint paint = SKR_PAINT_INIT;
    paint.color = shadow->color;
    paint.hinted = true;
    SKR_TRY(skr_canvas_begin_group(svg->canvas));
    skr_canvas_translate(svg->canvas, shadow->dx, shadow->dy);
    if (filled)
      SKR_TRY(skr_fill_glyphs(&svg->text->painter, glyphs, &paint, /*in_color=*/false));
    if (stroke)
      SKR_TRY(skr_stroke_glyphs(&svg->text->painter, glyphs, stroke, &paint));
    SKR_TRY(skr_end_blurred_group(svg, shadow->blur / 2));
    const skr_rect moved = skr_map_rect(skr_translation(shadow->dx, shadow->dy), source);
    const double reach = 3 * shadow->blur / 2; // three standard deviations
    *ink = skr_rect_union(*ink, skr_rect_grow(moved, reach, reach));
  }
  return SKR_OK;
}
