// The encoders of animations.
//
//   encoder.c  the public calls: merges equal frames, and cuts out what each frame changes
//   changes.c  compares frames
//   queue.c    compresses those parts on several threads
//   sink.c     takes the file's bytes, and completes its header at the end
//   apng.c, gif.c, webp.c   how each format compresses a frame, and its chunks around the frames
#pragma once

#include "codec/animated/queue.h"

#include <skrender/animation.h>

// ---- sink.c

// APNG and WebP begin with a count that is known only at the end. In a regular file that is written
// over. Any other output has to wait for it, so its bytes are held back.
typedef struct skr_animation_sink {
  skr_env *env;
  skr_write_callback write;
  void *user;
  bool holds_back;
  uint64_t size;
  SKR_ARRAY(uint8_t) held;
} skr_animation_sink;

void skr_sink_begin(skr_animation_sink *sink, skr_env *env, skr_write_callback write, void *user,
                    bool will_rewrite);
skr_status skr_sink_write(skr_animation_sink *sink, const void *bytes, size_t size);

// Replaces bytes that were written earlier, and passes on all that was held back.
skr_status skr_sink_complete(skr_animation_sink *sink, uint32_t offset, const void *bytes,
                             size_t size);

// ---- The formats

typedef struct skr_animation_file {
  skr_animation_sink sink;
  uint32_t width, height, plays;
  uint32_t frame_count; // written so far
  double time;          // the sum of their delays, as the format has rounded them
  uint32_t chunk_count; // APNG numbers the chunks of its frames
} skr_animation_file;

typedef struct skr_animation_writer {
  const char *name, *media_type;
  uint32_t longest_side;
  uint32_t alignment;       // of a frame's position
  uint32_t bytes_per_pixel; // about what compressing a frame takes
  bool rewrites_header;
  // Pixels are opaque or transparent, and a frame cannot make one transparent: the frame before it
  // has to be cleared away.
  bool is_gif;
  skr_compress_frame compress;
  skr_deliver_frame write_frame; // to an skr_animation_file; the first one writes the header too
  skr_status (*finish)(skr_animation_file *file);
} skr_animation_writer;

extern const skr_animation_writer skr_apng_writer, skr_gif_writer, skr_animated_webp_writer;

// The next frame's delay in whole units, and at least `least` of them. Its rounding is made up for
// by later frames, so the total stays exact.
uint32_t skr_next_delay(skr_animation_file *file, const skr_frame_job *job, double units_per_second,
                        uint32_t least);
