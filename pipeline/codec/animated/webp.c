// Animated WebP. Each frame is encoded as a WebP of its own, whose picture goes into an ANMF chunk.
// libwebp's own animation encoder is not used, since it keeps all frames until the end.
#include "codec/animated/format.h"

#include <string.h>

enum {
  RIFF_HEADER_BYTES = 12,
  CHUNK_HEADER_BYTES = 8,
  VP8X_BYTES = 10,
  ANMF_BYTES = 16,
  MILLISECONDS = 1000,
};

#define BYTES_3(value) (uint8_t)(value), (uint8_t)((value) >> 8), (uint8_t)((value) >> 16)
#define BYTES_4(value) BYTES_3(value), (uint8_t)((value) >> 24)

static skr_status compress_frame(skr_frame_job *job) {
  job->options.codec = SKR_CODEC_WEBP;
  return skr_encode(&job->context, &job->pixels, &job->options, skr_frame_job_write, job);
}

static skr_status write_header(skr_animation_file *file) {
  enum { HAS_ANIMATION = 0x02, HAS_ALPHA = 0x10 };
  // clang-format off
  const uint8_t header[] = {
      'R', 'I', 'F', 'F', BYTES_4(0), 'W', 'E', 'B', 'P',
      'V', 'P', '8', 'X', BYTES_4(VP8X_BYTES), BYTES_4(HAS_ANIMATION | HAS_ALPHA),
      BYTES_3(file->width - 1), BYTES_3(file->height - 1),
      'A', 'N', 'I', 'M', BYTES_4(6), BYTES_4(0), // a transparent background
      (uint8_t)file->plays, (uint8_t)(file->plays >> 8)};
  // clang-format on
  return skr_sink_write(&file->sink, header, sizeof header);
}

static skr_status write_frame(void *user, const skr_frame_job *job) {
  enum { DO_NOT_BLEND = 0x02 };
  skr_animation_file *file = user;
  if (file->frame_count++ == 0)
    SKR_TRY(write_header(file));
  // The picture is all that follows the headers: VP8L, or VP8 with perhaps an ALPH before it.
  size_t start = RIFF_HEADER_BYTES;
  if (memcmp(job->bytes.items + start, "VP8X", 4) == 0)
    start += CHUNK_HEADER_BYTES + VP8X_BYTES;
  const size_t size = job->bytes.count - start;
  const uint32_t delay = skr_next_delay(file, job, MILLISECONDS, 1);
  // clang-format off
  const uint8_t header[] = {
      'A', 'N', 'M', 'F', BYTES_4(ANMF_BYTES + size),
      BYTES_3(job->x / 2), BYTES_3(job->y / 2),
      BYTES_3(job->pixels.width - 1), BYTES_3(job->pixels.height - 1),
      BYTES_3(delay), job->has_holes ? 0 : DO_NOT_BLEND};
  // clang-format on
  if (file->sink.size + sizeof header + size > UINT32_MAX)
    return skr_fail(file->sink.env, SKR_ERROR_LIMIT, "a WebP file cannot be larger than 4 GiB");
  SKR_TRY(skr_sink_write(&file->sink, header, sizeof header));
  return skr_sink_write(&file->sink, job->bytes.items + start, size);
}

static skr_status finish(skr_animation_file *file) {
  const uint8_t size[] = {BYTES_4(file->sink.size - CHUNK_HEADER_BYTES)};
  return skr_sink_complete(&file->sink, 4, size, sizeof size);
}

const skr_animation_writer skr_animated_webp_writer = {.name = "WebP",
                                                       .media_type = "image/webp",
                                                       .longest_side = 16383,
                                                       .alignment = 2,
                                                       .bytes_per_pixel = 34,
                                                       .rewrites_header = true,
                                                       .compress = compress_frame,
                                                       .write_frame = write_frame,
                                                       .finish = finish};
