// Decodes a PNG of any colour type and depth, through libpng. The chunks about colour are only
// collected by libpng, which is stricter about them than browsers are.
#include "codec/png_library.h"
#include "codec/png_quick_read.h"

#include <math.h>
#include <string.h>
#define ZLIB_CONST
#include <zlib.h>

// In the order of their names below.
enum { CODE_POINTS, PROFILE, SRGB, GAMMA, CHROMATICITIES, EXIF, KIND_COUNT };
static const png_byte chunk_names[KIND_COUNT][5] = {"cICP", "iCCP", "sRGB", "gAMA", "cHRM", "eXIf"};

// ---- Colours

// The cICP chunk names the primaries and the transfer curve by their numbers in ITU-T H.273. High
// dynamic range is not supported.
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
  while (result == Z_OK && status == SKR_OK && stream.total_out < SKR_MAX_PROFILE_BYTES) {
    uint8_t piece[4096];
    stream.next_out = piece;
    stream.avail_out = sizeof piece;
    result = inflate(&stream, Z_NO_FLUSH);
    status = skr_colors_add_profile(env, colors, piece, sizeof piece - stream.avail_out);
  }
  inflateEnd(&stream);
  return result == Z_MEM_ERROR ? skr_fail(env, SKR_ERROR_MEMORY, "out of memory") : status;
}

// PNG stores its fractions as multiples of 1/100,000.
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

// Deflate's longest match is 258 bytes, and takes at least two bits.
enum { MAX_INFLATED_BITS_PER_BYTE = 258 * 4 * 8 };

static void read_bytes(png_structp png, png_bytep to, size_t size) {
  if (skr_byte_stream_read(png_get_io_ptr(png), to, size) < size)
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

// The channels of a file that the quick reader takes, or else 0.
static uint32_t quick_channels(png_structp png, png_infop info, const skr_row_sink *sink) {
  const bool plain = png_get_bit_depth(png, info) == 8 && png_get_channels(png, info) >= 3 &&
                     png_get_interlace_type(png, info) == PNG_INTERLACE_NONE &&
                     !png_get_valid(png, info, PNG_INFO_tRNS);
  return plain && skr_is_full_size(sink->reduction) ? png_get_channels(png, info) : 0;
}

static skr_status read_rows(png_structp png, png_infop info, const skr_reading *reading) {
  skr_row_sink *sink = reading->rows;
  const uint32_t channels = quick_channels(png, info, sink);
  png_set_expand(png);
  png_set_scale_16(png);
  png_set_gray_to_rgb(png);
  png_set_add_alpha(png, 0xff, PNG_FILLER_AFTER);
  const int passes = png_set_interlace_handling(png);
  png_read_update_info(png, info);
  SKR_TRY(skr_rows_begin(sink, png_get_image_width(png, info), png_get_image_height(png, info),
                         passes > 1 ? SKR_ROWS_ANY_ORDER : SKR_ROWS_TOP_DOWN));
  bool read = false;
  if (channels)
    SKR_TRY(skr_png_quick_read(reading, channels, &read));
  for (int pass = 0; !read && pass < passes; pass++)
    for (uint32_t y = 0; y < sink->height; y++) {
      png_read_row(png, skr_row_buffer(sink, y), NULL);
      SKR_TRY(skr_row_written(sink, y));
    }
  return SKR_OK;
}

static skr_status read_picture(png_structp png, png_infop info, skr_reading *reading) {
  png_unknown_chunk chunks[KIND_COUNT] = {0};
  read_header(png, info, chunks);
  const uint32_t bits_per_pixel = png_get_bit_depth(png, info) * png_get_channels(png, info);
  reading->header = (skr_file_header){
      .width = png_get_image_width(png, info),
      .height = png_get_image_height(png, info),
      .orientation = skr_exif_orientation(chunks[EXIF].data, chunks[EXIF].size),
      .most_pixels_per_byte = MAX_INFLATED_BITS_PER_BYTE / bits_per_pixel,
      .working_bytes_per_pixel = png_get_interlace_type(png, info) == PNG_INTERLACE_NONE ? 0 : 4};
  if (reading->colors) {
    if (!(png_get_color_type(png, info) & PNG_COLOR_MASK_COLOR))
      reading->colors->model = SKR_MODEL_GRAY;
    SKR_TRY(read_colors(reading->env, chunks, reading->colors));
  }
  return reading->rows ? read_rows(png, info, reading) : SKR_OK;
}

static void read_or_catch(skr_png_errors *errors, png_structp png, png_infop info,
                          skr_reading *reading) {
  if (setjmp(png_jmpbuf(png)))
    return;
  const skr_status status = read_picture(png, info, reading);
  if (status != SKR_OK) // or else libpng may have dropped a chunk for lack of memory
    errors->status = status;
}

skr_status skr_png_read(skr_reading *reading) {
  skr_png_errors errors = {.env = reading->env, .status = SKR_OK};
  skr_byte_stream stream = {.next = reading->bytes, .left = reading->size};
  png_structp png = skr_png_create_reader(&errors);
  png_infop info = png_create_info_struct(png);
  if (info) {
    png_set_read_fn(png, &stream, read_bytes);
    read_or_catch(&errors, png, info, reading);
  } else {
    errors.status = skr_memory_failure(reading->env);
  }
  png_destroy_read_struct(&png, &info, NULL);
  return errors.status;
}
