// Animated PNG. Each frame is encoded as a PNG of its own, in RGBA. The first gives the file its
// header and its IDAT chunks, and the IDAT chunks of the others become fdAT chunks.
#include "codec/animated/format.h"

#include "codec/encoder.h"

#include <math.h>
#include <png.h>
#include <string.h>
#include <zlib.h>

enum {
  HEADER_BYTES = 8 + 25, // the signature and IHDR, after which acTL comes
  CHUNK_OVERHEAD = 12,   // length, type and CRC
  CONTROL_BYTES = CHUNK_OVERHEAD + 8,
};

static skr_status compress_frame(skr_frame_job *job) {
  skr_encoder *encoder = NULL;
  job->options.codec = SKR_CODEC_PNG;
  skr_status status =
      skr_encoder_open(&job->context, job->pixels.width, job->pixels.height, &job->options,
                       /*inspects=*/false, skr_frame_job_write, job, &encoder);
  if (status == SKR_OK)
    status = skr_encoder_write(encoder, &job->pixels);
  skr_encoder_destroy(encoder);
  return status;
}

// Writes an fcTL or an fdAT, whose data begins with its number.
static skr_status write_numbered(skr_animation_file *file, const char type[4], const uint8_t *data,
                                 uint32_t size) {
  uint8_t head[12], tail[4];
  png_save_uint_32(head, size + 4);
  memcpy(head + 4, type, 4);
  png_save_uint_32(head + 8, file->chunk_count++);
  png_save_uint_32(tail, (uint32_t)crc32(crc32(0, head + 4, 8), data, size));
  SKR_TRY(skr_sink_write(&file->sink, head, sizeof head));
  SKR_TRY(skr_sink_write(&file->sink, data, size));
  return skr_sink_write(&file->sink, tail, sizeof tail);
}

static void make_animation_control(const skr_animation_file *file, uint8_t chunk[CONTROL_BYTES]) {
  static const uint8_t head[] = {0, 0, 0, 8, 'a', 'c', 'T', 'L'};
  memcpy(chunk, head, sizeof head);
  png_save_uint_32(chunk + 8, file->frame_count);
  png_save_uint_32(chunk + 12, file->plays);
  png_save_uint_32(chunk + 16, (uint32_t)crc32(0, chunk + 4, 12));
}

// A delay is a fraction of two 16-bit numbers. This finds the denominator of the last convergent of
// its continued fraction that fits, so 1/30 and 1001/30000 are exact.
static uint32_t best_denominator(double seconds) {
  double before = 0, denominator = 1, rest = seconds - floor(seconds);
  while (rest > 1e-9) {
    rest = 1 / rest;
    const double next = floor(rest + 1e-6) * denominator + before;
    if (fmax(next, next * seconds) >= UINT16_MAX)
      break;
    before = denominator;
    denominator = next;
    rest = fmax(rest - floor(rest + 1e-6), 0);
  }
  return (uint32_t)denominator;
}

static skr_status write_frame_control(skr_animation_file *file, const skr_frame_job *job) {
  const double seconds = job->end - file->time;
  const uint32_t denominator = seconds > 1e-4 ? best_denominator(seconds) : UINT16_MAX;
  uint8_t data[22] = {0}; // with the disposal "none"
  png_save_uint_32(data, job->pixels.width);
  png_save_uint_32(data + 4, job->pixels.height);
  png_save_uint_32(data + 8, job->x);
  png_save_uint_32(data + 12, job->y);
  png_save_uint_16(data + 16, skr_next_delay(file, job, denominator, 1));
  png_save_uint_16(data + 18, denominator);
  data[21] = job->has_holes; // the blend operator "over", in place of "source"
  return write_numbered(file, "fcTL", data, sizeof data);
}

static skr_status write_frame(void *user, const skr_frame_job *job) {
  skr_animation_file *file = user;
  const bool is_first = file->frame_count++ == 0;
  const uint8_t *png = job->bytes.items;
  if (is_first) {
    uint8_t control[CONTROL_BYTES];
    make_animation_control(file, control);
    SKR_TRY(skr_sink_write(&file->sink, png, HEADER_BYTES));
    SKR_TRY(skr_sink_write(&file->sink, control, sizeof control));
  }
  bool has_begun = false;
  const uint8_t *end = png + job->bytes.count - CHUNK_OVERHEAD; // before IEND
  for (const uint8_t *chunk = png + HEADER_BYTES; chunk < end;) {
    const uint32_t size = png_get_uint_32(chunk);
    const bool has_pixels = memcmp(chunk + 4, "IDAT", 4) == 0;
    if (has_pixels && !has_begun)
      SKR_TRY(write_frame_control(file, job));
    has_begun |= has_pixels;
    if (is_first)
      SKR_TRY(skr_sink_write(&file->sink, chunk, size + CHUNK_OVERHEAD));
    else if (has_pixels)
      SKR_TRY(write_numbered(file, "fdAT", chunk + 8, size));
    chunk += size + CHUNK_OVERHEAD;
  }
  return SKR_OK;
}

static skr_status finish(skr_animation_file *file) {
  static const uint8_t end[] = {0, 0, 0, 0, 'I', 'E', 'N', 'D', 0xae, 0x42, 0x60, 0x82};
  uint8_t control[CONTROL_BYTES];
  make_animation_control(file, control);
  SKR_TRY(skr_sink_write(&file->sink, end, sizeof end));
  return skr_sink_complete(&file->sink, HEADER_BYTES, control, sizeof control);
}

const skr_animation_writer skr_apng_writer = {.name = "APNG",
                                              .media_type = "image/apng",
                                              .longest_side = PNG_UINT_31_MAX,
                                              .alignment = 1,
                                              .bytes_per_pixel = 8,
                                              .rewrites_header = true,
                                              .compress = compress_frame,
                                              .write_frame = write_frame,
                                              .finish = finish};
