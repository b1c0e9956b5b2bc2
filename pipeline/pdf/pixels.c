// Has the pipeline draw what PDF cannot express, for Cairo to embed as an image.
#include "pdf/writer.h"

#include "os/endian.h"

// The pieces of a page together may do as much work as one picture of the largest print size.
enum { WORK_LIMITS_PER_PAGE = 16 };

static skr_status add_nodes(skr_canvas *canvas, skr_nodes nodes) {
  skr_contents contents = {.box = SKR_NO_RECT};
  for (uint32_t i = nodes.first; i < nodes.end;) {
    const skr_scene_node *node = &nodes.picture->nodes.items[i];
    if (node->kind != SKR_NODE_FRAGMENT && !skr_rect_empty(skr_node_box(node))) {
      contents.box = skr_rect_union(contents.box, skr_node_box(node));
      contents.blends |= (node->flags & SKR_NODE_BLENDS) != 0;
    }
    i = skr_node_after(node, i);
  }
  return skr_rect_empty(contents.box) ? SKR_OK : skr_canvas_add_splice(canvas, nodes, contents);
}

// Records a picture of just these nodes, in their own coordinates. With `mask_mode` it is black
// under the mask that they make, within `box`.
static skr_status record_alone(skr_canvas *canvas, skr_nodes nodes, skr_rect box,
                               const skr_mask_mode *mask_mode) {
  nodes.transform = SKR_IDENTITY;
  if (!mask_mode)
    return add_nodes(canvas, nodes);
  skr_effects effects = SKR_EFFECTS_INIT;
  effects.mask_mode = *mask_mode;
  SKR_TRY(skr_canvas_begin_fragment(canvas));
  SKR_TRY(add_nodes(canvas, nodes));
  SKR_TRY(skr_canvas_end_fragment(canvas, &effects.mask));
  SKR_TRY(skr_canvas_begin_group(canvas));
  SKR_TRY(skr_canvas_fill_rect(canvas, box, NULL));
  return skr_canvas_end_group(canvas, &effects);
}

// Takes a band of BGRA into a surface of Cairo's, which holds words or only alpha.
static skr_status copy_band(void *surface, uint32_t top, const skr_pixels *band) {
  const bool alpha_only = cairo_image_surface_get_format(surface) == CAIRO_FORMAT_A8;
  const size_t stride = (size_t)cairo_image_surface_get_stride(surface);
  uint8_t *rows = cairo_image_surface_get_data(surface) + top * stride;
  for (size_t y = 0; y < band->height; y++, rows += stride) {
    const uint32_t *from = (const uint32_t *)((const uint8_t *)band->data + y * band->stride);
    for (size_t x = 0; x < band->width; x++)
      if (alpha_only)
        rows[x] = (uint8_t)(skr_little_endian_32(from[x]) >> 24);
      else
        ((uint32_t *)rows)[x] = skr_little_endian_32(from[x]);
  }
  return SKR_OK;
}

static skr_status draw_into(skr_pdf *pdf, skr_nodes nodes, const skr_mask_mode *mask_mode,
                            cairo_surface_t *surface) {
  const uint32_t width = (uint32_t)cairo_image_surface_get_width(surface);
  const uint32_t height = (uint32_t)cairo_image_surface_get_height(surface);
  const skr_view view = {.transform = nodes.transform, .antialias = pdf->page.antialias};
  skr_affine to_nodes;
  if (!skr_invert(nodes.transform, &to_nodes))
    return SKR_OK;
  const skr_rect box = skr_map_rect(to_nodes, (skr_rect){-1, -1, width + 1, height + 1});
  skr_canvas *canvas = NULL;
  skr_picture *picture = NULL;
  SKR_TRY(skr_canvas_create(pdf->context, &canvas));
  skr_status status = record_alone(canvas, nodes, box, mask_mode);
  if (status == SKR_OK)
    status = skr_canvas_finish(canvas, &picture);
  skr_canvas_destroy(canvas);
  if (status == SKR_OK)
    status = skr_picture_stream(pdf->context, picture, &view, width, height, SKR_FORMAT_BGRA,
                                copy_band, surface);
  skr_picture_release(picture);
  SKR_TRY(status);
  cairo_surface_mark_dirty(surface);
  pdf->page.work += skr_context_stats(pdf->context)->work;
  return skr_check_limit(pdf->env, SKR_LIMIT_WORK, pdf->page.work / WORK_LIMITS_PER_PAGE);
}

// All pieces of a target lie on one grid of pixels, unless one is too long for Cairo on that.
skr_status skr_pdf_rasterize(const skr_pdf_target *target, skr_nodes nodes, skr_rect box,
                             const skr_mask_mode *mask_mode, cairo_pattern_t **source) {
  *source = NULL;
  box = skr_rect_intersect(box, target->area);
  if (skr_rect_empty(box))
    return SKR_OK;
  const double longer = skr_max(box.x1 - box.x0, box.y1 - box.y0);
  const double scale = skr_min(target->pixels_per_unit, (SKR_PDF_LONGEST_IMAGE_SIDE - 2) / longer);
  const skr_rect pixels = skr_rect_round_out(skr_map_rect(skr_scaling(scale, scale), box));
  if (skr_rect_empty(pixels))
    return SKR_OK;
  nodes.transform =
      skr_concat((skr_affine){scale, 0, 0, scale, -pixels.x0, -pixels.y0}, nodes.transform);
  const uint32_t width = (uint32_t)(pixels.x1 - pixels.x0);
  const uint32_t height = (uint32_t)(pixels.y1 - pixels.y0);
  SKR_TRY(skr_check_size(target->pdf->env, width, height));
  cairo_surface_t *surface = NULL;
  skr_status status = skr_pdf_new_surface(
      target->pdf, mask_mode ? CAIRO_FORMAT_A8 : CAIRO_FORMAT_RGB24, width, height, &surface);
  if (status == SKR_OK)
    status = draw_into(target->pdf, nodes, mask_mode, surface);
  if (status == SKR_OK && !mask_mode)
    status = skr_pdf_apply_alpha(target->pdf, CAIRO_FILTER_GOOD, &surface);
  if (status == SKR_OK)
    *source = skr_pdf_place(
        cairo_pattern_create_for_surface(surface),
        (skr_affine){1 / scale, 0, 0, 1 / scale, pixels.x0 / scale, pixels.y0 / scale});
  cairo_surface_destroy(surface);
  return status;
}
