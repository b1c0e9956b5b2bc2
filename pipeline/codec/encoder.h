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
  uint32_t rows_written; // before the current call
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

// Whether a gray picture of this size is stored as gray without being asked. Small ones gain
// little, and more programs can read RGB.
static inline bool skr_gray_pays(uint32_t width, uint32_t height) {
  return (uint64_t)width * height > 512ULL * 512;
}

static inline const uint8_t *skr_pixels_row(const skr_pixels *pixels, uint32_t y) {
  return (const uint8_t *)pixels->data + y * pixels->stride;
}
