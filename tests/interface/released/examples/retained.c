// The retained level: one disc is rasterized once and placed three times. The second frame changes
// a colour and the third pans, and neither rasterizes anything. The frames are saved one above the
// other.
#include <skrender/context.h>
#include <skrender/encode.h>
#include <skrender/pipeline.h>

#include <stdio.h>
#include <stdlib.h>

enum { WIDTH = 256, HEIGHT = 96, FRAMES = 3, STEP = 32 }; // a tile's side divides STEP

static skr_context *context;
static uint8_t strip[FRAMES * HEIGHT][WIDTH][4];

static void check(skr_status status) {
  if (status == SKR_OK)
    return;
  fprintf(stderr, "%s\n", context ? skr_context_message(context) : skr_status_name(status));
  exit(1);
}

static skr_raster make_disc(void) {
  skr_path_builder *paths = NULL;
  skr_path *path = NULL;
  check(skr_path_builder_create(context, &paths));
  skr_path_builder_ellipse(paths, 48, 48, 40, 40);
  check(skr_path_builder_finish(paths, &path));

  skr_path_handle handle = 0;
  skr_raster_builder *rasters = NULL;
  skr_raster disc = 0;
  check(skr_path_upload(context, path, &handle));
  check(skr_raster_builder_create(context, (skr_rect){0, 0, WIDTH, HEIGHT}, &rasters));
  check(skr_raster_builder_fill(rasters, handle, NULL, SKR_FILL_NONZERO, &disc));

  skr_raster_builder_destroy(rasters);
  check(skr_path_handle_release(context, handle));
  skr_path_release(path);
  skr_path_builder_destroy(paths);
  return disc;
}

static void show(skr_composition *composition, skr_styling *styling, skr_surface *surface,
                 size_t frame) {
  const skr_pixels rows = {strip[frame * HEIGHT], sizeof *strip, WIDTH, HEIGHT, SKR_FORMAT_RGBA};
  check(skr_composition_render(composition, styling, surface));
  check(skr_surface_read(surface, &rows));
}

static void animate(skr_composition *composition, skr_styling *styling, skr_surface *surface) {
  uint32_t tile = 0;
  check(skr_context_tile_size(context, &tile));
  const int32_t step = (int32_t)(STEP / tile);

  const skr_raster disc = make_disc();
  const skr_color colors[] = {{1, 0, 0, 1}, {0, 1, 0, 1}, {0, 0, 1, 0.5f}};
  for (int32_t layer = 0; layer < 3; layer++) {
    check(skr_composition_place(composition, disc, (uint32_t)layer, 2 * step * layer, 0, NULL));
    check(skr_styling_set_color(styling, (uint32_t)layer, colors[layer]));
  }
  check(skr_raster_release(context, disc)); // the composition keeps it
  show(composition, styling, surface, 0);

  check(skr_styling_set_color(styling, 0, (skr_color){1, 1, 0, 1})); // reruns render
  show(composition, styling, surface, 1);

  skr_composition_set_pan(composition, step, 0); // reruns place, sort and render
  show(composition, styling, surface, 2);
}

int main(int argc, char **argv) {
  if (argc != 2) {
    fputs("usage: retained OUT.png\n", stderr);
    return 2;
  }
  skr_composition *composition = NULL;
  skr_styling *styling = NULL;
  skr_surface *surface = NULL;
  check(skr_context_create(NULL, &context));
  check(skr_composition_create(context, &composition));
  check(skr_styling_create(context, &styling));
  check(skr_surface_create(context, WIDTH, HEIGHT, SKR_FORMAT_RGBA, &surface));
  animate(composition, styling, surface);

  skr_file *file = NULL;
  const skr_pixels all = {strip, sizeof *strip, WIDTH, FRAMES * HEIGHT, SKR_FORMAT_RGBA};
  check(skr_file_create(context, argv[1], &file));
  check(skr_encode(context, &all, NULL, skr_file_write, file));
  check(skr_file_commit(file));

  skr_file_destroy(file);
  skr_surface_destroy(surface);
  skr_styling_destroy(styling);
  skr_composition_destroy(composition);
  skr_context_destroy(context);
  return 0;
}
