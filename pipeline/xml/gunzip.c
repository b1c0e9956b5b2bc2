// Inflating .svgz, within the limit on input.
#include "xml/source.h"

#include <limits.h>
#include <string.h>

#define ZLIB_CONST
#include <zlib.h>

typedef SKR_ARRAY(char) bytes;

enum { STEP = 4 << 20 }; // bytes between two looks at the clock

static bool is_gzip(const void *data, size_t size) {
  return size >= 2 && memcmp(data, "\x1f\x8b", 2) == 0;
}

static void *allocate(void *env, unsigned count, unsigned size) {
  return skr_alloc(env, count, size);
}

static void release(void *env, void *block) {
  (void)env;
  skr_free(block);
}

// A guess at the inflated size. The trailer gives it modulo 2^32, and may lie, so it is trusted
// only up to a usual ratio.
static size_t likely_size(const skr_env *env, const skr_xml_source *source) {
  size_t size = 0;
  for (size_t i = 1; i <= 4 && i <= source->size; i++)
    size = size << 8 | (unsigned char)source->text[source->size - i];
  return SKR_MIN(SKR_MIN(size, source->size * 64), env->limits[SKR_LIMIT_INPUT_BYTES]);
}

// Inflates every member of the file.
static skr_status inflate_all(skr_env *env, z_stream *stream, const skr_xml_source *source,
                              bytes *out, size_t *total) {
  const Bytef *end = (const Bytef *)source->text + source->size;
  stream->next_in = (const Bytef *)source->text;
  for (*total = 0;;) {
    // What does not fit is counted and dropped, so a bomb costs no memory.
    const size_t at = *total < out->capacity ? *total : 0;
    const unsigned room = (unsigned)SKR_MIN(out->capacity - at, STEP);
    stream->next_out = (Bytef *)out->items + at;
    stream->avail_out = room;
    stream->avail_in = (unsigned)SKR_MIN(end - stream->next_in, INT_MAX);
    const int result = inflate(stream, Z_NO_FLUSH);
    *total += room - stream->avail_out;
    SKR_TRY(skr_check_limit(env, SKR_LIMIT_INPUT_BYTES, *total));
    SKR_TRY(skr_check_clock(env));
    if (result == Z_MEM_ERROR)
      return skr_memory_failure(env);
    if (result == Z_BUF_ERROR)
      return skr_fail(env, SKR_ERROR_INPUT, "the gzip data ends too soon");
    if (result != Z_OK && result != Z_STREAM_END)
      return skr_fail(env, SKR_ERROR_INPUT, "the gzip data is damaged: %s",
                      stream->msg ? stream->msg : "bad header");
    if (result == Z_STREAM_END) {
      (void)inflateReset(stream);
      if (!is_gzip(stream->next_in, (size_t)(end - stream->next_in)))
        return SKR_OK;
    }
  }
}

skr_status skr_xml_gunzip(skr_env *env, skr_xml_source *source) {
  if (!is_gzip(source->text, source->size))
    return SKR_OK;
  z_stream stream = {.zalloc = allocate, .zfree = release, .opaque = env};
  if (inflateInit2(&stream, MAX_WBITS + 16) != Z_OK)
    return skr_memory_failure(env);

  // If the guess is too small, the first round finds the size and the second fills it.
  bytes out = {0};
  size_t total = SKR_MAX(likely_size(env, source), 65536);
  skr_status status = SKR_OK;
  while (status == SKR_OK && total >= out.capacity) {
    skr_free(out.items);
    out = (bytes){0};
    status = skr_array_reserve(env, &out, total + 1);
    if (status == SKR_OK)
      status = inflate_all(env, &stream, source, &out, &total);
  }
  (void)inflateEnd(&stream);
  if (status != SKR_OK) {
    skr_free(out.items);
    return status;
  }
  out.items[total] = 0;
  skr_free(source->text);
  *source = (skr_xml_source){.text = out.items, .size = total};
  return SKR_OK;
}
