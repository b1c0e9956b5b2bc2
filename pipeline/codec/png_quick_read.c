// ISA-L inflates a batch of rows, and each is then widened to four bytes a pixel and unfiltered in
// the sink's own memory, where the row above it lies too.
#include "codec/png_quick_read.h"

#include "base/memory.h"

#include <isa-l/igzip_lib.h>
#include <string.h>
#include <zlib.h>

// ISA-L copies its last 32 KiB aside after each call, so a batch should be several times that. It
// still fits a core's second cache.
enum { BATCH_BYTES = 256 << 10 };
enum { SIGNATURE_BYTES = 8, CHUNK_OVERHEAD = 12 };
enum { FILTER_NONE, FILTER_SUB, FILTER_UP, FILTER_AVERAGE, FILTER_PAETH };

// ---- Unfiltering
//
// A filtered byte is the difference from a prediction, which is made from the same channel of the
// pixels to the left, above, and above to the left. An RGB pixel gets a fourth byte that comes out
// as 255, since the row above has that too and every prediction then gives it back.

typedef uint8_t pixel __attribute__((vector_size(4)));
typedef uint8_t pixel_run __attribute__((vector_size(16)));
typedef int16_t wide_pixel __attribute__((vector_size(8)));
typedef uint64_t run_halves __attribute__((vector_size(16)));

enum { RUN_PIXELS = sizeof(pixel_run) / sizeof(pixel) };

static wide_pixel widened(pixel narrow) {
  return __builtin_convertvector(narrow, wide_pixel);
}

static wide_pixel magnitude(wide_pixel value) {
  return (value ^ (value >> 15)) - (value >> 15);
}

// Whichever of the three is nearest to left + above - corner, preferred in that order.
static pixel paeth(pixel left, pixel above, pixel corner) {
  const wide_pixel a = widened(left), b = widened(above), c = widened(corner);
  const wide_pixel from_a = magnitude(b - c), from_b = magnitude(a - c);
  const wide_pixel from_c = magnitude(a + b - c - c);
  const wide_pixel not_a = (from_a > from_b) | (from_a > from_c), not_b = from_b > from_c;
  return __builtin_convertvector((a & ~not_a) | (((b & ~not_b) | (c & not_b)) & not_a), pixel);
}

static bool is_zero_run(const pixel *pixels) {
  run_halves halves;
  memcpy(&halves, pixels, sizeof halves);
  return !(halves[0] | halves[1]);
}

// Where the left pixel equals the corner, the prediction is the pixel above. So from there a run of
// zeros repeats the row above, and that is most of a screenshot.
static void unfilter_paeth(pixel *row, const pixel *above, uint32_t width) {
  pixel left = {0}, corner = {0};
  for (uint32_t x = 0; x < width;) {
    if (x + RUN_PIXELS <= width && is_zero_run(row + x) && (uint32_t)left == (uint32_t)corner) {
      memcpy(row + x, above + x, sizeof(pixel_run));
      x += RUN_PIXELS;
      left = corner = above[x - 1];
      continue;
    }
    left = row[x] += paeth(left, above[x], corner);
    corner = above[x++];
  }
}

static void unfilter_up(pixel *row, const pixel *above, uint32_t width) {
  uint32_t x = 0;
  for (pixel_run own, upper; x + RUN_PIXELS <= width; x += RUN_PIXELS) {
    memcpy(&own, row + x, sizeof own);
    memcpy(&upper, above + x, sizeof upper);
    own += upper;
    memcpy(row + x, &own, sizeof own);
  }
  for (; x < width; x++)
    row[x] += above[x];
}

// `left` is what lies before the row: zeros, with the fourth byte of an RGB pixel.
static void unfilter_serially(int filter, pixel *row, const pixel *above, uint32_t width,
                              pixel left) {
  for (uint32_t x = 0; filter == FILTER_SUB && x < width; x++)
    left = row[x] += left;
  for (uint32_t x = 0; filter == FILTER_AVERAGE && x < width; x++)
    left = row[x] += (left & above[x]) + ((left ^ above[x]) >> 1); // the mean, with no overflow
}

// Reads each RGB pixel as four bytes, and replaces the fourth.
static void widen(const uint8_t *line, pixel *row, uint32_t width, pixel fourth) {
  typedef uint32_t run_words __attribute__((vector_size(16)));
  const pixel rgb = {255, 255, 255, 0};
  uint32_t read[RUN_PIXELS];
  size_t x = 0;
  for (; x + RUN_PIXELS <= width; x += RUN_PIXELS) {
    memcpy(&read[0], line + 3 * x, 4);
    memcpy(&read[1], line + 3 * x + 3, 4);
    memcpy(&read[2], line + 3 * x + 6, 4);
    memcpy(&read[3], line + 3 * x + 9, 4);
    const run_words run =
        ((run_words){read[0], read[1], read[2], read[3]} & (uint32_t)rgb) | (uint32_t)fourth;
    memcpy(row + x, &run, sizeof run);
  }
  for (; x < width; x++) {
    memcpy(read, line + 3 * x, 4);
    row[x] = ((pixel)read[0] & rgb) | fourth;
  }
}

// `line` is a filter's number and its bytes. One more byte may be read after them.
static bool decode_row(const uint8_t *line, uint32_t channels, pixel *row, const pixel *above,
                       uint32_t width) {
  const int filter = *line++;
  const pixel opaque = {0, 0, 0, channels == 3 ? 255 : 0};
  const pixel fourth = filter == FILTER_NONE ? opaque : (pixel){0};
  if (channels == 4)
    memcpy(row, line, (size_t)width * sizeof *row);
  else
    widen(line, row, width, fourth);
  if (filter == FILTER_UP)
    unfilter_up(row, above, width);
  else if (filter == FILTER_PAETH)
    unfilter_paeth(row, above, width);
  else
    unfilter_serially(filter, row, above, width, opaque);
  return filter <= FILTER_PAETH;
}

// ---- Inflating

typedef struct quick_reader {
  struct inflate_state inflater;
  skr_byte_stream chunks; // those that have not been reached
  bool in_data;           // an IDAT has been reached, so any other chunk ends the data
} quick_reader;

// Gives the inflater the next IDAT chunk.
static bool feed(quick_reader *self) {
  for (skr_byte_stream *rest = &self->chunks; rest->left >= CHUNK_OVERHEAD;) {
    const uint8_t *name = rest->next + 4, *data = name + 4;
    const uint32_t size = skr_read_uint(rest->next, 4, true);
    if (size > rest->left - CHUNK_OVERHEAD || size > INT32_MAX)
      return false;
    rest->next += (size_t)size + CHUNK_OVERHEAD;
    rest->left -= (size_t)size + CHUNK_OVERHEAD;
    if (memcmp(name, "IDAT", 4) == 0) {
      self->in_data = true;
      self->inflater.next_in = (uint8_t *)data;
      self->inflater.avail_in = size;
      return crc32(0, name, size + 4) == skr_read_uint(data + size, 4, true);
    }
    if (self->in_data)
      return false;
  }
  return false;
}

// Fills `size` bytes. The last batch gets a byte of room more, and must end the stream without it.
static bool inflate_batch(quick_reader *self, uint8_t *to, uint32_t size, bool last) {
  struct inflate_state *inflater = &self->inflater;
  inflater->next_out = to;
  inflater->avail_out = size + last;
  for (;;) {
    const uint32_t room = inflater->avail_out, input = inflater->avail_in;
    if (isal_inflate(inflater) != ISAL_DECOMP_OK)
      return false;
    if (!inflater->avail_out || inflater->block_state == ISAL_BLOCK_FINISH)
      return inflater->avail_out == last;
    const bool stuck = inflater->avail_out == room && inflater->avail_in == input;
    if (inflater->avail_in ? stuck : !feed(self))
      return false;
  }
}

static skr_status read_rows(quick_reader *self, skr_row_sink *sink, uint32_t channels,
                            uint8_t *batch, uint32_t batch_rows, const pixel *above, bool *read) {
  const size_t line_bytes = (size_t)sink->width * channels + 1;
  for (uint32_t y = 0; y < sink->height; y++) {
    const uint32_t rows = SKR_MIN(batch_rows, sink->height - y);
    pixel *row = (pixel *)skr_row_buffer(sink, y);
    if ((y % batch_rows == 0 &&
         !inflate_batch(self, batch, (uint32_t)(rows * line_bytes), y + rows == sink->height)) ||
        !decode_row(batch + y % batch_rows * line_bytes, channels, row, above, sink->width))
      return SKR_OK;
    SKR_TRY(skr_row_written(sink, y));
    above = row;
  }
  *read = true;
  return SKR_OK;
}

skr_status skr_png_quick_read(const skr_reading *reading, uint32_t channels, bool *read) {
  skr_row_sink *sink = reading->rows;
  const size_t line_bytes = (size_t)sink->width * channels + 1;
  *read = false;
  if (line_bytes > BATCH_BYTES)
    return SKR_OK;
  const uint32_t batch_rows = (uint32_t)SKR_MIN(BATCH_BYTES / line_bytes, sink->height);
  const size_t row_bytes = sink->width * sizeof(pixel), batch_bytes = batch_rows * line_bytes;
  quick_reader *self = skr_alloc(reading->env, 1, sizeof *self + row_bytes + batch_bytes + 1);
  if (!self)
    return skr_memory_failure(reading->env);
  pixel *above_first = (pixel *)(self + 1);
  uint8_t *batch = (uint8_t *)above_first + row_bytes;
  for (uint32_t x = 0; x < sink->width; x++)
    above_first[x] = (pixel){0, 0, 0, channels == 3 ? 255 : 0};
  batch[batch_bytes] = 0;
  isal_inflate_init(&self->inflater);
  self->inflater.crc_flag = ISAL_ZLIB;
  self->chunks = (skr_byte_stream){.next = reading->bytes + SIGNATURE_BYTES,
                                   .left = reading->size - SIGNATURE_BYTES};
  self->in_data = false;
  const skr_status status =
      feed(self) ? read_rows(self, sink, channels, batch, batch_rows, above_first, read) : SKR_OK;
  skr_free(self);
  return status;
}
