// Decodes a PNG of any colour type and depth, through libpng. The chunks about colour are only
// collected by libpng, which is stricter about them than browsers are.
#include "codec/decode.h"
#include "codec/exif.h"
#include "codec/png_library.h"

#include <math.h>
#include <string.h>
#define ZLIB_CONST
#include <zlib.h>

// In the order of their names below.
enum { CODE_POINTS, PROFILE, SRGB, GAMMA, CHROMATICITIES, EXIF, KIND_COUNT };
static const png_byte chunk_names[KIND_COUNT][5] = {"cICP", "iCCP", "sRGB", "gAMA", "cHRM", "eXIf"};

// ---- Colours

// The numbers are those of ITU-T H.273. High dynamic range is not supported.
static bool read_code_points(const png_unknown_chunk *chunk, skr_colors *colors) {
  static const skr_primaries bt2020 = {
      {{0.3127, 0.329}, {0.708, 0.292}, {0.17, 0.797}, {0.131, 0.046}}};
  static const skr_primaries display_p3 = {
      {{0.3127, 0.329}, {0.68, 0.32}, {0.265, 0.69}, {0.15, 0.06}}};
  static const skr_primaries *const gamuts[] = {
      [1] = &skr_srgb_primaries, [9] = &bt2020, [12] = &display_p3};
  static const double exponents[] = {
      [1] = 2.4, [4] = 2.2, [5] = 2.8, [6] = 2.4, [8] = 1, [14] = 2.4, [15] = 2.4};
  enum { SRGB_CURVE = 13 };
  if (chunk->size != 4)
    return false;
  const unsigned gamut = chunk->data[0];
  const unsigned curve = chunk->data[1];
  if (gamut >= SKR_COUNT_OF(gamuts) || !gamuts[gamut] || curve >= SKR_COUNT_OF(exponents) ||
      (exponents[curve] == 0 && curve != SRGB_CURVE))
    return false;
  if (gamuts[gamut] != &skr_srgb_primaries)
    colors->primaries = *gamuts[gamut];
  colors->exponent = exponents[curve];
  return true;
}

// A name, a zero, the method of compression, and the profile.
static skr_status read_profile(skr_env *env, const png_unknown_chunk *chunk, skr_colors *colors) {
  const size_t start = chunk->size ? strnlen((const char *)chunk->data, chunk->size) + 2 : 0;
  if (start >= chunk->size)
    return SKR_OK;
  z_stream stream = {.next_in = chunk->data + start, .avail_in = (uInt)(chunk->size - start)};
  int result = inflateInit(&stream);
  skr_status status = SKR_OK;
  while (result == Z_OK && status == SKR_OK && stream.total_out < SKR_MOST_PROFILE_BYTES) {
    uint8_t piece[4096];
    stream.next_out = piece;
    stream.avail_out = sizeof piece;
    result = inflate(&stream, Z_NO_FLUSH);
    status = skr_colors_add_profile(env, colors, piece, sizeof piece - stream.avail_out);
  }
  inflateEnd(&stream);
  return result == Z_MEM_ERROR ? skr_fail(env, SKR_ERROR_MEMORY, "out of memory") : status;
}

static double fixed_point(const png_unknown_chunk *chunk, size_t index) {
  return png_get_uint_32(chunk->data + 4 * index) / 1e5;
}

// As in Chromium, chromaticities need a gamma, and a gamma alone that is near sRGB's is sRGB.
static void read_gamma(const png_unknown_chunk *gamma, const png_unknown_chunk *chromaticities,
                       skr_colors *colors) {
  if (gamma->size != 4 || fixed_point(gamma, 0) == 0)
    return;
  const bool alone = chromaticities->size != 32;
  for (size_t i = 0; i < 8 && !alone; i++)
    colors->primaries.xy[i / 2][i % 2] = fixed_point(chromaticities, i);
  if (!alone || fabs(fixed_point(gamma, 0) * 2.2 - 1) > 0.05)
    colors->exponent = 1 / fixed_point(gamma, 0);
}

static skr_status read_colors(skr_env *env, const png_unknown_chunk chunks[KIND_COUNT],
                              skr_colors *colors) {
  if (read_code_points(&chunks[CODE_POINTS], colors))
    return SKR_OK;
  if (!chunks[SRGB].size)
    read_gamma(&chunks[GAMMA], &chunks[CHROMATICITIES], colors);
  return read_profile(env, &chunks[PROFILE], colors);
}

// ---- The picture

static void read_bytes(png_structp png, png_bytep to, size_t size) {
  if (skr_unread_take(png_get_io_ptr(png), to, size) < size)
    png_error(png, "the file ends early");
}

// Finds the first chunk of each kind. Text is compressed, and could cost far more than the pixels
// do, so all others are skipped.
static void read_header(png_structp png, png_infop info, png_unknown_chunk chunks[KIND_COUNT]) {
  png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, NULL, -1);
  png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_ALWAYS, (png_const_bytep)chunk_names,
                              KIND_COUNT);
  png_read_info(png, info);
  png_unknown_chunkp kept = NULL;
  for (int i = png_get_unknown_chunks(png, info, &kept); i--;)
    for (size_t kind = 0; kind < KIND_COUNT; kind++)
      if (memcmp(kept[i].name, chunk_names[kind], 4) == 0)
        chunks[kind] = kept[i];
}

static skr_status read_rows(skr_env *env, png_structp png, png_infop info,
                            const skr_pixels *pixels) {
  png_set_expand(png);
  png_set_scale_16(png);
  png_set_gray_to_rgb(png);
  png_set_add_alpha(png, 0xff, PNG_FILLER_AFTER);
  const int passes = png_set_interlace_handling(png);
  png_read_update_info(png, info);
  for (int pass = 0; pass < passes; pass++)
    for (uint32_t y = 0; y < pixels->height; y++) {
      if (y % 64 == 0)
        SKR_TRY(skr_check_clock(env));
      png_read_row(png, (uint8_t *)pixels->data + y * pixels->stride, NULL);
    }
  return SKR_OK;
}

static skr_status turn_upright(skr_env *env, skr_orientation orientation, skr_image **image) {
  const skr_pixels *stored = &(*image)->pixels;
  skr_image *upright = NULL;
  SKR_TRY(skr_allocate_upright(env, stored->width, stored->height, orientation, &upright));
  for (uint32_t y = 0; y < stored->height; y++)
    skr_place_row((uint8_t *)stored->data + y * stored->stride, y, orientation, &upright->pixels);
  skr_image_release(*image);
  *image = upright;
  return SKR_OK;
}

static skr_status read_picture(skr_env *env, png_structp png, png_infop info, skr_decoded *to) {
  png_unknown_chunk chunks[KIND_COUNT] = {0};
  read_header(png, info, chunks);
  if (!(png_get_color_type(png, info) & PNG_COLOR_MASK_COLOR))
    to->colors.model = SKR_MODEL_GRAY;
  SKR_TRY(skr_image_allocate(env, png_get_image_width(png, info), png_get_image_height(png, info),
                             &to->image));
  SKR_TRY(read_colors(env, chunks, &to->colors));
  SKR_TRY(read_rows(env, png, info, &to->image->pixels));
  const skr_orientation orientation = skr_exif_orientation(chunks[EXIF].data, chunks[EXIF].size);
  return orientation > 1 ? turn_upright(env, orientation, &to->image) : SKR_OK;
}

static void read_guarded(skr_png_guard *guard, png_structp png, png_infop info, skr_decoded *to) {
  if (setjmp(png_jmpbuf(png)))
    return;
  const skr_status status = read_picture(guard->env, png, info, to);
  if (status != SKR_OK) // or else libpng may have dropped a chunk for lack of memory
    guard->status = status;
}

skr_status skr_png_decode(skr_env *env, const uint8_t *bytes, size_t size, skr_decoded *to) {
  skr_png_guard guard = {env, SKR_OK};
  skr_unread unread = {bytes, size};
  png_structp png = skr_png_create_reader(&guard);
  png_infop info = png_create_info_struct(png);
  if (info) {
    png_set_read_fn(png, &unread, read_bytes);
    read_guarded(&guard, png, info, to);
  } else {
    guard.status = skr_memory_failure(env);
  }
  png_destroy_read_struct(&png, &info, NULL);
  return guard.status;
}
