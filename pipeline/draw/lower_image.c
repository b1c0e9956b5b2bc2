// Lowers an image shader: chooses the grid that the image is resampled to, and how the render
// kernel samples that grid.
//
// Where an image is reduced, an output pixel is the mean of the image's area under it, which is the
// pixel's footprint. There are three cases:
//
//   not reduced      The grid is the image's own pixels, sampled as the shader says.
//   reduced, upright The grid is the output's own pixels, so import finds each mean and render
//                    copies it.
//   reduced, other   The grid is a few times finer than the output, and render averages it. This
//                    serves any turn, repeat and offset, so one grid serves many shapes.
//
// The choice depends on the transform alone, and not on what shows, so bands and map tiles join.
#include "draw/pass.h"

// A footprint that is within this of one pixel is not worth averaging.
static const double SCALE_TOLERANCE = 1e-3;

// Below this many output pixels an image is a sprite, which may be drawn thousands of times.
enum { SPRITE_PIXELS = 128 * 128 };

// An upright grid's offset is rounded to one of so many steps within a pixel. So all copies of a
// sprite share at most 256 grids, and tiles that differ by whole pixels have the very same one.
enum { SPRITE_PHASES = 16, LARGE_PHASES = 1024 };

// Rounds to the nearest, but from just off the half. Offsets often lie exactly there, and rounding
// errors would then send neighbouring tiles different ways.
static const double NEARLY_HALF = 0.4993;

// How many of a grid's pixels lie along a footprint, where render averages. Large images have
// fewer, since memory and time grow with the square. Up to one more, the image's own pixels are the
// grid.
enum { SPRITE_OVERSAMPLING = 4, LARGE_OVERSAMPLING = 2 };
_Static_assert(SPRITE_OVERSAMPLING + 1 <= LONGEST_FOOTPRINT, "render must reach over a footprint");

// A level has at least so many pixels along a footprint. With n of them, at most 1 / 4n of an
// edge's contrast strays across an output pixel's border. A file gets fewer, since one level finer
// may take another decoding and four times the memory.
enum { LEVEL_OVERSAMPLING = 4, FILE_LEVEL_OVERSAMPLING = 3 };

// The grid's pixels that sampling can reach beyond a point: half of the longest footprint.
enum { SAMPLING_REACH = (LONGEST_FOOTPRINT + 1) / 2 };

// The coarsest level that is fine enough along one axis.
static uint32_t level_shift(const skr_image *image, uint32_t stored_side, double footprint) {
  const double oversampling = image->file ? FILE_LEVEL_OVERSAMPLING : LEVEL_OVERSAMPLING;
  const double longest = skr_min(footprint / oversampling * (1 + SCALE_TOLERANCE), stored_side);
  return longest < 2 ? 0 : (uint32_t)ilogb(longest);
}

// An axis whose pixels are the output's. `border` is where any border between two of those lies.
// The outermost pixels are wholly outside the image, so that padding repeats its edge.
static skr_grid_axis output_axis(double low, double high, double footprint, double border,
                                 double phases) {
  const double offset = floor((border - low) / footprint * phases + NEARLY_HALF) / phases;
  const double first = offset - ceil(offset) - 1;
  return (skr_grid_axis){.origin = (float)(low + first * footprint),
                         .step = (float)footprint,
                         .count = (uint32_t)ceil((high - low) / footprint - first - 1e-6) + 1};
}

// An axis that ends where the image does, so that it can repeat.
static skr_grid_axis oversampled_axis(double low, double high, double footprint,
                                      double oversampling) {
  const double side = high - low;
  const double count = footprint <= oversampling + 1
                           ? side
                           : skr_max(floor(side / footprint * oversampling + SCALE_TOLERANCE), 1);
  return (skr_grid_axis){
      .origin = (float)low, .step = (float)(side / count), .count = (uint32_t)count};
}

// Quarter turns and mirror images are upright too.
static bool is_upright(skr_affine m) {
  const double straight = fabs(m.a) + fabs(m.d), across = fabs(m.b) + fabs(m.c);
  return skr_min(straight, across) < 1e-9 * skr_max(straight, across);
}

static skr_affine rounded(skr_affine m) {
  return (skr_affine){round(m.a), round(m.b), round(m.c), round(m.d), round(m.e), round(m.f)};
}

// `to_stored` leads from the pass's pixels to the image's stored ones. Returns the sampling, and
// sets `to_grid`, which leads from the pass's pixels to the grid's.
static uint32_t choose_grid(const skr_scene_shader *shader, skr_affine to_stored,
                            skr_image_grid *grid, skr_affine *to_grid) {
  const skr_image *image = shader->image;
  const skr_rect edges = skr_image_edges(image);
  const skr_point footprint = {hypot(to_stored.a, to_stored.c), hypot(to_stored.b, to_stored.d)};
  const skr_point shown = {(edges.x1 - edges.x0) / footprint.x,
                           (edges.y1 - edges.y0) / footprint.y};
  const bool nearest = shader->sampling == SKR_SAMPLING_NEAREST;
  const bool reduced = skr_max(footprint.x, footprint.y) > 1 + SCALE_TOLERANCE;
  const bool enlarged = skr_min(footprint.x, footprint.y) < 1 - SCALE_TOLERANCE;
  const bool sprite = shown.x * shown.y < SPRITE_PIXELS;
  const bool on_output = reduced && !enlarged && skr_min(shown.x, shown.y) >= 1 &&
                         shader->spread == SKR_SPREAD_PAD && is_upright(to_stored);

  *grid = (skr_image_grid){.image = image, .nearest = nearest};
  if (!nearest)
    grid->reduction =
        (skr_reduction){.x_shift = level_shift(image, image->stored_width, footprint.x),
                        .y_shift = level_shift(image, image->stored_height, footprint.y)};
  if (on_output) {
    const double phases = sprite && !nearest ? SPRITE_PHASES : LARGE_PHASES;
    grid->x = output_axis(edges.x0, edges.x1, footprint.x, to_stored.e, phases);
    grid->y = output_axis(edges.y0, edges.y1, footprint.y, to_stored.f, phases);
  } else {
    const double oversampling = sprite ? SPRITE_OVERSAMPLING : LARGE_OVERSAMPLING;
    grid->x = oversampled_axis(edges.x0, edges.x1, footprint.x, oversampling);
    grid->y = oversampled_axis(edges.y0, edges.y1, footprint.y, oversampling);
  }
  // The grid has its step in float, which is too coarse to be multiplied by a far offset.
  const skr_affine scaling = on_output ? skr_scaling(1 / footprint.x, 1 / footprint.y)
                                       : skr_scaling(grid->x.count / (edges.x1 - edges.x0),
                                                     grid->y.count / (edges.y1 - edges.y0));
  *to_grid =
      skr_concat(scaling, skr_concat(skr_translation(-grid->x.origin, -grid->y.origin), to_stored));
  if (on_output)
    *to_grid = rounded(*to_grid);
  return on_output || nearest ? SAMPLING_NEAREST : reduced ? SAMPLING_AREA : shader->sampling;
}

// The pixels that sampling takes from a grid for a box on it. There is at least one.
static skr_rect sampled_part(const skr_image_grid *grid, skr_rect box) {
  box = skr_rect_round_out(skr_rect_grow(box, SAMPLING_REACH, SAMPLING_REACH));
  const double x = skr_clamp(box.x0, 0, grid->x.count - 1);
  const double y = skr_clamp(box.y0, 0, grid->y.count - 1);
  return (skr_rect){x, y, skr_clamp(box.x1, x + 1, grid->x.count),
                    skr_clamp(box.y1, y + 1, grid->y.count)};
}

skr_status skr_lower_bitmap(skr_pass *pass, const skr_scene_shader *shader,
                            const skr_cursor *cursor, skr_affine inverse, uint32_t *number) {
  skr_image_grid grid;
  skr_affine to_grid;
  const uint32_t sampling =
      choose_grid(shader, skr_concat(shader->image->to_stored, inverse), &grid, &to_grid);
  skr_rect part = sampled_part(
      &grid, shader->spread == SKR_SPREAD_PAD ? skr_map_rect(to_grid, cursor->area) : SKR_ALL_RECT);
  device_image imported;
  SKR_TRY(skr_import_grid(pass, cursor->resident->serial, &grid, &part, &imported));
  return skr_add_image_shader(pass, imported,
                              skr_concat(skr_translation(-part.x0, -part.y0), to_grid),
                              shader->spread, sampling, number);
}
