// Tells a picture's format from its first bytes, and hands it to that format's decoder.
#include "codec/decode.h"

#include <string.h>

typedef skr_status (*decoder)(skr_env *env, const uint8_t *bytes, size_t size, skr_decoded *to);

static const struct {
  const char *signature; // '?' stands for any byte
  decoder decode;
} formats[] = {
    {"\x89PNG\r\n\x1a\n", skr_png_decode},
    {"\xff\xd8\xff", skr_jpeg_decode},
    {"GIF8?a", skr_gif_decode},
    {"RIFF????WEBP", skr_webp_decode},
    {"BM", skr_bmp_decode},
};

static bool begins_with(const uint8_t *bytes, size_t size, const char *signature) {
  for (size_t i = 0; signature[i]; i++)
    if (i == size || (signature[i] != '?' && bytes[i] != (uint8_t)signature[i]))
      return false;
  return true;
}

size_t skr_unread_take(skr_unread *unread, void *to, size_t size) {
  size = SKR_MIN(size, unread->left);
  memcpy(to, unread->next, size);
  unread->next += size;
  unread->left -= size;
  return size;
}

static skr_status decode_samples(skr_env *env, const uint8_t *bytes, size_t size, skr_decoded *to) {
  if (!bytes && size)
    return skr_fail(env, SKR_ERROR_ARGUMENT, "no bytes were given");
  for (size_t i = 0; i < SKR_COUNT_OF(formats); i++)
    if (begins_with(bytes, size, formats[i].signature))
      return formats[i].decode(env, bytes, size, to);
  return skr_fail(env, SKR_ERROR_INPUT, "not a PNG, JPEG, GIF, WebP or BMP picture");
}

static skr_status decode(skr_env *env, const void *bytes, size_t size, bool managed,
                         skr_image **image) {
  skr_decoded decoded = {0};
  skr_status status = decode_samples(env, bytes, size, &decoded);
  const skr_colors plain = {.model = decoded.colors.model};
  if (status == SKR_OK)
    status = skr_colors_convert(env, managed ? &decoded.colors : &plain, &decoded.image->pixels);
  skr_free(decoded.colors.profile.items);
  *image = status == SKR_OK ? decoded.image : NULL;
  if (status != SKR_OK)
    skr_image_release(decoded.image);
  return status;
}

skr_status skr_image_decode(skr_context *context, const void *bytes, size_t size,
                            skr_image **image) {
  return decode(skr_env_of(context), bytes, size, true, image);
}

skr_status skr_image_decode_unmanaged(skr_context *context, const void *bytes, size_t size,
                                      skr_image **image) {
  return decode(skr_env_of(context), bytes, size, false, image);
}
