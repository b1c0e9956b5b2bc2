// Compresses frames on other threads while the caller draws the next, and hands them back in order.
//
// The queue is a ring of a few slots, so memory does not grow with the number of frames. When it is
// full, the caller compresses frames too. All callbacks but `compress` run on the caller's thread.
#pragma once

#include "runtime/context.h"

#include <skrender/encode.h>

// A part of a picture, in whole pixels.
typedef struct skr_pixel_box {
  uint32_t x0, y0, x1, y1;
} skr_pixel_box;

typedef struct skr_frame_job {
  // The caller sets these.
  skr_pixels pixels; // with no gap between rows; `compress` may change them
  skr_encode_options options;
  uint32_t x, y;   // where the pixels go in the animation
  bool has_holes;  // transparent pixels stand for "as before"
  bool is_cleared; // after it has been shown, its box becomes transparent
  double end;      // in seconds from the start of the animation
  uint32_t index;

  // For `compress`, which may use the context only as the encoders do: it has no device.
  skr_context context;
  SKR_ARRAY(uint8_t) bytes; // the result

  size_t pixel_capacity;
  skr_status status;
  bool done;
} skr_frame_job;

// An skr_write_callback that appends to the bytes of the job in `user`.
skr_status skr_frame_job_write(void *user, const void *bytes, size_t size);

typedef struct skr_frame_queue skr_frame_queue;

typedef skr_status (*skr_compress_frame)(skr_frame_job *job);
typedef skr_status (*skr_deliver_frame)(void *user, const skr_frame_job *job);

// `job_bytes` is about the most memory that one job takes. It bounds the number of threads.
skr_status skr_frame_queue_create(skr_env *env, uint64_t job_bytes, skr_compress_frame compress,
                                  skr_deliver_frame deliver, void *user, skr_frame_queue **queue);
void skr_frame_queue_destroy(skr_frame_queue *queue);

// The next job, with room for so many pixels. Fill it in, and then submit it. A job with no pixels
// is delivered without being compressed.
skr_status skr_frame_queue_reserve(skr_frame_queue *queue, uint32_t width, uint32_t height,
                                   skr_frame_job **reserved);
void skr_frame_queue_submit(skr_frame_queue *queue);

// Delivers all jobs that are left.
skr_status skr_frame_queue_flush(skr_frame_queue *queue);
