// Fills and strokes glyphs. Normally each is drawn as the font's own path under its own transform,
// so that the renderer can reuse its raster. Gradients, patterns and dashes are defined in user
// space, so glyphs with those are first joined into paths in that space.
#include "text/painter.h"

#include "geometry/path.h"
#include "text/color.h"

// Glyphs in one joined path, and between two checks of the time limit.
enum { GLYPHS_PER_BATCH = 256 };

void skr_painter_free(skr_painter *painter) {
  skr_path_builder_destroy(painter->builder);
  skr_free(painter->color_glyphs.slots);
}

skr_status skr_place_cluster(skr_env *env, const skr_text_buffer *buffer, size_t cluster,
                             skr_affine place, skr_glyph_list *list) {
  const skr_cluster *from = &buffer->clusters.items[cluster];
  SKR_TRY(skr_array_reserve(env, list, from[1].first_glyph - from->first_glyph));
  for (size_t i = from->first_glyph; i < from[1].first_glyph; i++) {
    const skr_glyph *glyph = &buffer->glyphs.items[i];
    const skr_affine placement = skr_concat(place, skr_glyph_placement(glyph));
    if (skr_affine_usable(placement))
      list->items[list->count++] = (skr_placed_glyph){.font = glyph->font,
                                                      .id = glyph->id,
                                                      .cluster = (uint32_t)cluster,
                                                      .placement = placement};
  }
  return SKR_OK;
}

skr_status skr_end_glyph_run(skr_canvas *canvas, const skr_text_buffer *buffer, size_t first,
                             size_t end) {
  const skr_cluster *clusters = buffer->clusters.items;
  return skr_canvas_end_glyphs(canvas, buffer->codepoints.items + clusters[first].first_char,
                               clusters[end].first_char - clusters[first].first_char);
}

static skr_status outline_of(const skr_painter *painter, const skr_placed_glyph *glyph,
                             const skr_path **path) {
  return skr_font_outline(painter->typesetter->libraries, glyph->font, glyph->id, path);
}

skr_status skr_join_glyphs(skr_painter *painter, const skr_placed_glyph *glyphs, size_t count,
                           skr_path **path) {
  if (!painter->builder)
    SKR_TRY(skr_path_builder_create(painter->typesetter->fonts->context, &painter->builder));
  for (size_t i = 0; i < count; i++) {
    const skr_path *outline;
    SKR_TRY(outline_of(painter, &glyphs[i], &outline));
    if (outline)
      skr_path_builder_append(painter->builder, outline, &glyphs[i].placement);
  }
  return skr_path_builder_finish(painter->builder, path);
}

// `stroke` is NULL for a fill.
static skr_status draw_path(skr_canvas *canvas, const skr_path *path, const skr_stroke *stroke,
                            const skr_paint *paint) {
  return stroke ? skr_canvas_stroke(canvas, path, stroke, paint)
                : skr_canvas_fill(canvas, path, SKR_FILL_NONZERO, paint);
}

static skr_status draw_joined(skr_painter *painter, const skr_placed_glyph *glyphs, size_t count,
                              const skr_stroke *stroke, const skr_paint *paint) {
  skr_path *path;
  SKR_TRY(skr_join_glyphs(painter, glyphs, count, &path));
  painter->instances += path->segment_count; // unlike a glyph's own outline, these are copies
  skr_status status =
      skr_check_limit(painter->typesetter->env, SKR_LIMIT_INSTANCES, painter->instances);
  if (status == SKR_OK)
    status = draw_path(painter->canvas, path, stroke, paint);
  skr_path_release(path);
  return status;
}

static skr_status draw_separately(skr_painter *painter, const skr_placed_glyph *glyphs,
                                  size_t count, const skr_stroke *stroke, const skr_paint *paint) {
  const skr_affine user = skr_canvas_get_transform(painter->canvas);
  skr_stroke in_ems = stroke ? *stroke : (skr_stroke){0};
  skr_status status = SKR_OK;
  for (size_t i = 0; status == SKR_OK && i < count; i++) {
    const skr_path *outline = NULL;
    const skr_affine placement = glyphs[i].placement, whole = skr_concat(user, placement);
    status = outline_of(painter, &glyphs[i], &outline);
    if (status != SKR_OK || !outline)
      continue;
    // The width is scaled by the glyph's height, since textLength may have stretched it sideways.
    if (stroke && !stroke->non_scaling)
      in_ems.width = stroke->width / hypot(placement.c, placement.d);
    skr_canvas_set_transform(painter->canvas, &whole);
    status = draw_path(painter->canvas, outline, stroke ? &in_ems : NULL, paint);
  }
  skr_canvas_set_transform(painter->canvas, &user);
  return status;
}

static skr_status draw_outlines(skr_painter *painter, const skr_placed_glyph *glyphs, size_t count,
                                const skr_stroke *stroke, const skr_paint *paint) {
  const bool joined = paint->shader || (stroke && stroke->dash_count);
  for (size_t done = 0; done < count; done += GLYPHS_PER_BATCH) {
    if (done)
      SKR_TRY(skr_check_clock(painter->typesetter->env));
    SKR_TRY((joined ? draw_joined : draw_separately)(
        painter, glyphs + done, SKR_MIN(count - done, GLYPHS_PER_BATCH), stroke, paint));
  }
  return SKR_OK;
}

static skr_status draw_color_glyph(skr_canvas *canvas, skr_fragment fragment,
                                   const skr_affine *placement, float opacity) {
  skr_effects effects = SKR_EFFECTS_INIT;
  effects.opacity = opacity;
  SKR_TRY(skr_canvas_begin_group(canvas));
  skr_canvas_transform(canvas, placement);
  SKR_TRY(skr_canvas_draw_fragment(canvas, fragment));
  return skr_canvas_end_group(canvas, &effects);
}

// Plain glyphs are drawn in batches between the colour glyphs, which keeps the painting order.
skr_status skr_fill_glyphs(skr_painter *painter, const skr_glyph_list *glyphs,
                           const skr_paint *paint, bool in_color) {
  skr_color foreground = paint->shader ? (skr_color){0} : paint->color;
  foreground.a = 1;
  size_t drawn = 0;
  for (size_t i = 0; in_color && i < glyphs->count; i++) {
    const skr_placed_glyph *glyph = &glyphs->items[i];
    skr_color_glyph picture = {0};
    if (glyph->font->face->traits.color)
      SKR_TRY(skr_record_color_glyph(painter, glyph->font, glyph->id, foreground, &picture));
    if (!picture.fragment)
      continue;
    painter->instances += picture.instances;
    SKR_TRY(skr_check_limit(painter->typesetter->env, SKR_LIMIT_INSTANCES, painter->instances));
    SKR_TRY(draw_outlines(painter, glyphs->items + drawn, i - drawn, /*stroke=*/NULL, paint));
    SKR_TRY(draw_color_glyph(painter->canvas, picture.fragment, &glyph->placement, paint->color.a));
    drawn = i + 1;
  }
  return drawn < glyphs->count ? draw_outlines(painter, glyphs->items + drawn,
                                               glyphs->count - drawn, /*stroke=*/NULL, paint)
                               : SKR_OK;
}

skr_status skr_stroke_glyphs(skr_painter *painter, const skr_glyph_list *glyphs,
                             const skr_stroke *stroke, const skr_paint *paint) {
  return draw_outlines(painter, glyphs->items, glyphs->count, stroke, paint);
}

// An exact box takes a pass over the outline, so a glyph whose control points lie inside the ink so
// far is left out. The last glyph goes first: with the first one it spans the line.
skr_status skr_add_glyph_ink(skr_font_libraries *libraries, const skr_glyph_list *glyphs,
                             skr_rect *ink) {
  for (size_t i = 0; i < glyphs->count; i++) {
    const skr_placed_glyph *glyph = &glyphs->items[(i ? i : glyphs->count) - 1];
    const skr_path *outline;
    skr_rect box;
    SKR_TRY(skr_font_outline(libraries, glyph->font, glyph->id, &outline));
    if (outline && !skr_rect_contains(*ink, skr_map_rect(glyph->placement, outline->bounds)) &&
        skr_path_bounds(outline, &glyph->placement, NULL, &box))
      *ink = skr_rect_union(*ink, box);
    if (glyph->font->face->traits.color) {
      box = skr_color_glyph_box(glyph->font, glyph->id);
      *ink = skr_rect_union(*ink, skr_map_rect(glyph->placement, box));
    }
  }
  return SKR_OK;
}
