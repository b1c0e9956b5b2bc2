// Trims, turns and copies parts of surfaces with the image kernels.
#include "base/affine.h"
#include "stages/composite.h"
#include "stages/image.h"
#include "stages/stages.h"

static uint32_t width_of(skr_rect box) {
  return (uint32_t)(box.x1 - box.x0);
}

static uint32_t height_of(skr_rect box) {
  return (uint32_t)(box.y1 - box.y0);
}

static skr_rect box_of(const skr_surface *surface) {
  return (skr_rect){0, 0, surface->image.width, surface->image.height};
}

static skr_matrices matrix_of(const skr_surface *surface, skr_rect box, bool upside_down) {
  const int64_t stride = surface->image.stride;
  const int64_t first_row = (int64_t)(upside_down ? box.y1 - 1 : box.y0);
  return (skr_matrices){&surface->buffer,
                        {surface->image.offset + first_row * stride + (int64_t)box.x0,
                         upside_down ? -stride : stride, 0}};
}

// A quarter turn is a transpose, with the source or the result upside down.
static skr_status turn_into(const skr_surface *surface, skr_rect box, uint32_t degrees,
                            const skr_surface *turned) {
  skr_device *device = surface->context->device;
  const skr_matrices from = matrix_of(surface, box, degrees == 90);
  const skr_matrices to = matrix_of(turned, box_of(turned), degrees == 270);
  if (degrees == 0)
    return skr_copy_matrix(device, from, to, width_of(box), height_of(box));
  return skr_transpose(device, &(skr_transposition){from, to, width_of(box), height_of(box), 1, 4});
}

static skr_status turn_by_halves(skr_surface *surface, skr_rect box, skr_surface **turned) {
  skr_surface *halfway = NULL;
  SKR_TRY(skr_surface_turn(surface, box, 90, &halfway));
  const skr_status status = skr_surface_turn(halfway, box_of(halfway), 90, turned);
  skr_surface_destroy(halfway);
  return status;
}

skr_status skr_surface_turn(skr_surface *surface, skr_rect box, uint32_t degrees,
                            skr_surface **turned) {
  skr_context *context = surface->context;
  *turned = NULL;
  if (degrees % 90 || degrees > 270)
    return skr_fail(&context->env, SKR_ERROR_ARGUMENT,
                    "a surface turns by 0, 90, 180 or 270 degrees, not by %u", degrees);
  if (skr_rect_empty(box) || !skr_rect_contains(box_of(surface), box) ||
      !skr_rect_contains(box, skr_rect_round_out(box)))
    return skr_fail(&context->env, SKR_ERROR_ARGUMENT,
                    "the box to turn must be of whole pixels within the surface");
  if (degrees == 180)
    return turn_by_halves(surface, box, turned);
  skr_surface *made = NULL;
  SKR_TRY(skr_surface_create(context, degrees ? height_of(box) : width_of(box),
                             degrees ? width_of(box) : height_of(box), surface->format, &made));
  const skr_status status = turn_into(surface, box, degrees, made);
  if (status == SKR_OK)
    *turned = made;
  else
    skr_surface_destroy(made);
  return status;
}

// Copies a box into the scratch, with no gap between its rows.
static skr_status gather(const skr_surface *surface, skr_rect box, skr_buffer *scratch) {
  skr_device *device = surface->context->device;
  const uint32_t width = width_of(box), height = height_of(box);
  SKR_TRY(skr_buffer_reserve(device, scratch, (size_t)width * height * 4));
  return skr_copy_matrix(device, matrix_of(surface, box, false),
                         (skr_matrices){scratch, {0, width, 0}}, width, height);
}

skr_status skr_surface_read_box(skr_surface *surface, skr_rect box, const skr_pixels *target) {
  skr_stages *stages = NULL;
  const skr_pixels part = skr_pixels_within(target, box);
  skr_pixels packed = part;
  packed.stride = (size_t)part.width * 4;
  SKR_TRY(skr_stages_of(surface->context, &stages));
  SKR_TRY(gather(surface, box, stages->scratch));
  SKR_TRY(skr_buffer_view(stages->device, stages->scratch, packed.stride * packed.height,
                          &packed.data));
  skr_copy_rows(&surface->context->env, &packed, &part, 0);
  return SKR_OK;
}

skr_status skr_surface_move_box(skr_surface *surface, skr_rect from, skr_rect to) {
  skr_stages *stages = NULL;
  SKR_TRY(skr_stages_of(surface->context, &stages));
  SKR_TRY(gather(surface, from, stages->scratch));
  return skr_copy_matrix(stages->device, (skr_matrices){stages->scratch, {0, width_of(to), 0}},
                         matrix_of(surface, to, false), width_of(to), height_of(to));
}

// The box around the words that have any of `bits`, in a buffer that holds just these.
static skr_status find_words(skr_device *device, const skr_buffer *buffer, uint32_t width,
                             uint32_t height, uint32_t bits, skr_rect *found) {
  void *view = NULL;
  SKR_TRY(skr_buffer_view(device, buffer, (size_t)width * height * 4, &view));
  const uint32_t *row = view;
  *found = SKR_NO_RECT;
  for (uint32_t y = 0; y < height; y++, row += width) {
    uint32_t left = 0, right = width;
    while (left < right && !(row[left] & bits))
      left++;
    while (left < right && !(row[right - 1] & bits))
      right--;
    if (left < right)
      *found = skr_rect_union(*found, (skr_rect){left, y, right, y + 1});
  }
  return SKR_OK;
}

static skr_status find_blocks(skr_surface *surface, skr_buffer *scratch, skr_rect *found) {
  skr_device *device = surface->context->device;
  const uint32_t width = surface->image.width, height = surface->image.height;
  const uint32_t columns = (width + 3) / 4, rows = (height + 3) / 4;
  SKR_TRY(skr_buffer_reserve(device, scratch, (size_t)columns * rows * 2 * sizeof(float)));
  const skr_minmax job = {.from = matrix_of(surface, box_of(surface), false),
                          .element = MINMAX_ALPHA,
                          .width = width,
                          .height = height,
                          .to = scratch,
                          .least = columns * rows,
                          .greatest = 0,
                          .stride = columns};
  SKR_TRY(skr_block_minmax(device, &job));
  SKR_TRY(find_words(device, scratch, columns, rows, UINT32_MAX, found));
  *found = skr_map_rect(skr_scaling(4, 4), *found);
  return SKR_OK;
}

// Adds the visible pixels within `strip` to `box`.
static skr_status find_pixels(skr_surface *surface, skr_buffer *scratch, skr_rect strip,
                              skr_rect *box) {
  skr_device *device = surface->context->device;
  strip = skr_rect_intersect(strip, box_of(surface));
  const uint32_t width = width_of(strip), height = height_of(strip);
  SKR_TRY(gather(surface, strip, scratch));
  skr_rect found;
  SKR_TRY(find_words(device, scratch, width, height, 0xff000000, &found));
  *box = skr_rect_union(*box, skr_map_rect(skr_translation(strip.x0, strip.y0), found));
  return SKR_OK;
}

// Only the blocks' summary comes to the host, and then the pixels of the outermost blocks.
skr_status skr_surface_visible_box(skr_surface *surface, skr_rect *box) {
  skr_buffer scratch = {0};
  skr_rect b = SKR_NO_RECT, visible = SKR_NO_RECT;
  skr_status status = find_blocks(surface, &scratch, &b);
  const skr_rect strips[4] = {{b.x0, b.y0, b.x1, b.y0 + 4},
                              {b.x0, b.y1 - 4, b.x1, b.y1},
                              {b.x0, b.y0, b.x0 + 4, b.y1},
                              {b.x1 - 4, b.y0, b.x1, b.y1}};
  for (int side = 0; side < 4 && status == SKR_OK && !skr_rect_empty(b); side++)
    status = find_pixels(surface, &scratch, strips[side], &visible);
  skr_buffer_free(surface->context->device, &scratch);
  *box = status != SKR_OK || skr_rect_empty(visible) ? (skr_rect){0, 0, 0, 0} : visible;
  return status;
}
