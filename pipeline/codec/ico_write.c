// Writes an icon file: a directory, and then a PNG for each size.
//
//   header   reserved 0, type 1, count                                     3 x 16 bits
//   entry    width, height (0 is 256), 0, 0, planes 1, bits 32, size, offset     16 bytes
//
// Numbers are little-endian. Windows takes a PNG in an icon only as 32-bit RGBA.
#include "codec/encoder.h"

#include "base/bitmap.h"
#include "base/memory.h"

#include <string.h>

enum { HEADER_BYTES = 6, ENTRY_BYTES = 16, LONGEST_SIDE = 256, MAX_PICTURES = 256 };

typedef struct icon_file {
  skr_env *env;
  SKR_ARRAY(uint8_t) bytes;
} icon_file;

static skr_status append(void *user, const void *bytes, size_t size) {
  icon_file *file = user;
  SKR_TRY(skr_array_reserve(file->env, &file->bytes, size));
  memcpy(file->bytes.items + file->bytes.count, bytes, size);
  file->bytes.count += size;
  return SKR_OK;
}

static void put_number(uint8_t *to, size_t value, int size) {
  for (int i = 0; i < size; i++)
    to[i] = (uint8_t)(value >> 8 * i);
}

static skr_status add_picture(skr_context *context, icon_file *file, size_t index,
                              const skr_pixels *pixels, skr_compression compression) {
  SKR_TRY(skr_check_pixels(file->env, pixels));
  if (SKR_MAX(pixels->width, pixels->height) > LONGEST_SIDE)
    return skr_fail(
        file->env, SKR_ERROR_LIMIT,
        "a picture of %u x %u is too large for an icon, which holds %d pixels on a side",
        pixels->width, pixels->height, LONGEST_SIDE);
  const skr_encode_options options = {.codec = SKR_CODEC_PNG, .compression = compression};
  const size_t offset = file->bytes.count;
  skr_encoder *encoder = NULL;
  SKR_TRY(
      skr_encoder_create(context, pixels->width, pixels->height, &options, append, file, &encoder));
  const skr_status status = skr_encoder_write(encoder, pixels);
  skr_encoder_destroy(encoder);
  uint8_t *entry = file->bytes.items + HEADER_BYTES + index * ENTRY_BYTES;
  put_number(entry, pixels->width, 1);
  put_number(entry + 1, pixels->height, 1);
  put_number(entry + 4, 1, 2);
  put_number(entry + 6, 32, 2);
  put_number(entry + 8, file->bytes.count - offset, 4);
  put_number(entry + 12, offset, 4);
  return status;
}

skr_status skr_encode_icon(skr_context *context, const skr_pixels *pictures, size_t count,
                           skr_compression compression, skr_write_callback write, void *user) {
  skr_env *env = skr_env_of(context);
  if (!pictures || !count || count > MAX_PICTURES || !write)
    return skr_fail(env, SKR_ERROR_ARGUMENT,
                    "an icon needs from 1 to %d pictures, and a write callback", MAX_PICTURES);
  icon_file file = {.env = env};
  const size_t directory_size = HEADER_BYTES + count * ENTRY_BYTES;
  file.bytes.items = skr_alloc_zeroed(env, directory_size, 1);
  if (!file.bytes.items)
    return skr_memory_failure(env);
  file.bytes.count = file.bytes.capacity = directory_size;
  put_number(file.bytes.items + 2, 1, 2);
  put_number(file.bytes.items + 4, count, 2);
  skr_status status = SKR_OK;
  for (size_t i = 0; i < count && status == SKR_OK; i++)
    status = add_picture(context, &file, i, &pictures[i], compression);
  if (status == SKR_OK)
    status = skr_call_writer(env, write, user, file.bytes.items, file.bytes.count);
  skr_free(file.bytes.items);
  return status;
}
