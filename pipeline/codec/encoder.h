// What the encoders of the three formats have in common.
#pragma once

#include "base/env.h"

#include <skrender/encode.h>

struct skr_encoder {
  skr_env *env;
  const struct skr_writer *writer;
  void *state; // the writer's own
  skr_encode_options options;
  uint32_t width, height;
  bool inspects;                 // a PNG looks at the whole picture before it chooses its format
  struct skr_png_memory *memory; // or NULL; set it before the first rows
  uint32_t rows_written;         // before the current call
  skr_status status;
  skr_write_callback write;
  void *user;
  uint8_t *buffer; // collects small pieces of the file, so that the callback gets few large ones
  size_t buffered;
};

// One format. The encoder has checked every argument, and calls `end` even if `begin` failed.
typedef struct skr_writer {
  const char *name, *media_type;
  uint32_t longest_side;
  size_t state_size; // `state` begins as this many zeros
  skr_status (*begin)(skr_encoder *encoder);
  skr_status (*write_rows)(skr_encoder *encoder, const skr_pixels *rows);
  skr_status (*finish)(skr_encoder *encoder);
  void (*end)(skr_encoder *encoder);
} skr_writer;

extern const skr_writer skr_png_writer, skr_jpeg_writer, skr_webp_writer;

// Appends to the file. A failure stays in the encoder's status, and later bytes are dropped.
skr_status skr_encoder_emit(skr_encoder *encoder, const void *bytes, size_t size);

// As skr_encoder_create(). With `inspects`, a PNG's rows are held until the last one has come,
// unless they all come at once.
skr_status skr_encoder_open(skr_context *context, uint32_t width, uint32_t height,
                            const skr_encode_options *options, bool inspects,
                            skr_write_callback write, void *user, skr_encoder **encoder);

// Calls a write callback, and leaves a message if that fails without one.
skr_status skr_call_writer(skr_env *env, skr_write_callback write, void *user, const void *bytes,
                           size_t size);

static inline const uint8_t *skr_pixels_row(const skr_pixels *pixels, uint32_t y) {
  return (const uint8_t *)pixels->data + y * pixels->stride;
}
