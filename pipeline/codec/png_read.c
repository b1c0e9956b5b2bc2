// Decodes a PNG of any colour type and depth, through libpng. Its samples are taken to be sRGB.
#include "codec/decode.h"
#include "codec/png_library.h"

#include "base/memory.h"

static void read_bytes(png_structp png, png_bytep to, size_t size) {
  if (skr_unread_take(png_get_io_ptr(png), to, size) < size)
    png_error(png, "the file ends early");
}

static skr_status read_picture(skr_env *env, png_structp png, png_infop info, skr_image **image) {
  // Text and profiles are compressed, and could cost far more than the pixels do.
  png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, NULL, -1);
  png_read_info(png, info);
  SKR_TRY(skr_image_allocate(env, png_get_image_width(png, info), png_get_image_height(png, info),
                             image));
  png_set_expand(png);
  png_set_scale_16(png);
  png_set_gray_to_rgb(png);
  png_set_add_alpha(png, 0xff, PNG_FILLER_AFTER);
  const int passes = png_set_interlace_handling(png);
  png_read_update_info(png, info);

  const skr_pixels *pixels = &(*image)->pixels;
  for (int pass = 0; pass < passes; pass++)
    for (uint32_t y = 0; y < pixels->height; y++) {
      if (y % 64 == 0)
        SKR_TRY(skr_check_clock(env));
      png_read_row(png, (uint8_t *)pixels->data + y * pixels->stride, NULL);
    }
  return SKR_OK;
}

static void read_guarded(skr_png_guard *guard, png_structp png, png_infop info, skr_image **image) {
  if (!setjmp(png_jmpbuf(png)))
    guard->status = read_picture(guard->env, png, info, image);
}

skr_status skr_png_decode(skr_env *env, const uint8_t *bytes, size_t size, skr_image **image) {
  skr_png_guard guard = {env, SKR_OK};
  skr_unread unread = {bytes, size};
  png_structp png = skr_png_create_reader(&guard);
  png_infop info = png_create_info_struct(png);
  if (info) {
    png_set_read_fn(png, &unread, read_bytes);
    read_guarded(&guard, png, info, image);
  } else {
    guard.status = skr_memory_failure(env);
  }
  png_destroy_read_struct(&png, &info, NULL);
  return guard.status;
}
