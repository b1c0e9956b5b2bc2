// Encodes a PNG in parallel.
//
// In:   bands of RGBA rows.
// Out:  the file's chunks, with one IDAT for each strip.
// Work: a strip per job, filtered and deflated while it is in the core's own cache. Strips lie at
//       fixed rows and share nothing, so neither threads nor bands can change a byte. The calling
//       thread writes finished strips between its jobs, while the others keep compressing.
#include "codec/encoder.h"
#include "codec/png_compress.h"
#include "codec/png_memory.h"

#include "base/bitmap.h"
#include "base/memory.h"
#include "base/parallel.h"

#include <math.h>
#include <string.h>
#include <zlib.h>

enum {
  // Each strip starts afresh, with codes of its own. Smaller ones would cost several percent of a
  // drawing's file, and larger ones would leave threads idle.
  STRIP_PIXELS = 1 << 17,
  BEST_STRIP_PIXELS = 1 << 19,
  FEWEST_STRIP_ROWS = 4, // deflate finds most of its matches in the rows above
  SLOTS_PER_WORKER = 4,  // threads wait for each other after so many strips each
};

static const double METRES_PER_INCH = 0.0254;

// A compressed strip on its way to the file.
typedef struct slot {
  skr_deflate_piece piece;
  uint32_t crc; // of its chunk, as far as the piece's end
  atomic_bool ready;
} slot;

typedef struct png_writer {
  skr_encoder *encoder;
  skr_pixels whole; // the rows so far, of a picture that is inspected
  skr_png_format format;
  size_t line_size; // of a scanline
  uint32_t strip_rows;
  uint32_t rows_done, adler;
  uint32_t crc; // of the chunk in hand

  skr_png_compressor *compressor;
  uint32_t workers, slot_count;
  slot *slots;
  uint8_t *above;     // a copy of the last row that is done
  skr_pixels waiting; // the rows of a strip that a band left unfinished

  // The batch in hand: rows that make one strip for each of the first `strips` slots.
  skr_pixels batch;
  uint32_t strips, strips_written;
  atomic_uint strips_begun;
} png_writer;

// ---- Chunks

// Chunks are written here and not by libpng, which takes longer to load than an icon takes to draw.

static void put_uint32(uint8_t *to, uint32_t value) {
  for (int i = 0; i < 4; i++)
    to[i] = (uint8_t)(value >> (24 - 8 * i));
}

// The encoder keeps the status.
static void add_to_chunk(png_writer *self, const void *bytes, size_t size) {
  self->crc = (uint32_t)crc32_z(self->crc, bytes, size);
  (void)skr_encoder_emit(self->encoder, bytes, size);
}

static void begin_chunk(png_writer *self, const char type[4], size_t size) {
  uint8_t length[4];
  put_uint32(length, (uint32_t)size);
  (void)skr_encoder_emit(self->encoder, length, sizeof length);
  self->crc = 0;
  add_to_chunk(self, type, 4);
}

static void end_chunk(png_writer *self) {
  uint8_t crc[4];
  put_uint32(crc, self->crc);
  (void)skr_encoder_emit(self->encoder, crc, sizeof crc);
}

static void write_chunk(png_writer *self, const char type[4], const void *data, size_t size) {
  begin_chunk(self, type, size);
  add_to_chunk(self, data, size);
  end_chunk(self);
}

static void write_palette(png_writer *self) {
  const skr_png_format *format = &self->format;
  uint8_t colors[SKR_PNG_MAX_COLORS][3], alphas[SKR_PNG_MAX_COLORS];
  for (uint32_t i = 0; i < format->color_count; i++) {
    memcpy(colors[i], format->colors[i], sizeof colors[i]);
    alphas[i] = format->colors[i][3];
  }
  write_chunk(self, "PLTE", colors, format->color_count * sizeof *colors);
  if (format->translucent_count)
    write_chunk(self, "tRNS", alphas, format->translucent_count);
}

static skr_status write_header(png_writer *self) {
  enum { GRAY = 0, RGB = 2, PALETTE = 3, GRAY_ALPHA = 4, RGBA = 6 }; // colour types
  enum { PERCEPTUAL_INTENT = 0, PER_METRE = 1 };
  static const uint8_t color_types[] = {[1] = GRAY, [2] = GRAY_ALPHA, [3] = RGB, [4] = RGBA};
  skr_encoder *encoder = self->encoder;
  const skr_png_format *format = &self->format;
  // The last three bytes name the only compression and filter methods, and no interlacing.
  uint8_t header[13] = {[8] = (uint8_t)format->bit_depth,
                        [9] = format->color_count ? PALETTE : color_types[format->channels]};
  put_uint32(header, encoder->width);
  put_uint32(header + 4, encoder->height);
  (void)skr_encoder_emit(encoder, "\x89PNG\r\n\x1a\n", 8);
  write_chunk(self, "IHDR", header, sizeof header);
  write_chunk(self, "sRGB", &(uint8_t){PERCEPTUAL_INTENT}, 1);
  if (format->color_count)
    write_palette(self);
  const uint32_t per_metre = (uint32_t)lround(encoder->options.dpi / METRES_PER_INCH);
  uint8_t resolution[9] = {[8] = PER_METRE};
  put_uint32(resolution, per_metre);
  put_uint32(resolution + 4, per_metre);
  if (per_metre)
    write_chunk(self, "pHYs", resolution, sizeof resolution);
  return encoder->status;
}

static const uint8_t zlib_header[] = {0x78, 0x01}; // deflate, with a window of 32 KiB

// The jobs work these out, since only one thread writes.
static uint32_t piece_crc(const skr_deflate_piece *piece, bool first) {
  uLong crc = crc32_z(0, (const Bytef *)"IDAT", 4);
  crc = crc32_z(crc, zlib_header, first ? sizeof zlib_header : 0);
  return (uint32_t)crc32_z(crc, piece->to, piece->to_size);
}

static void write_piece(png_writer *self, const slot *ready, bool first) {
  const skr_deflate_piece *piece = &ready->piece;
  self->adler = (uint32_t)adler32_combine(self->adler, piece->adler, (z_off_t)piece->from_size);
  uint8_t zlib_trailer[4];
  put_uint32(zlib_trailer, self->adler);
  const size_t before = first ? sizeof zlib_header : 0;
  const size_t after = piece->last ? sizeof zlib_trailer : 0;
  begin_chunk(self, "IDAT", before + piece->to_size + after);
  (void)skr_encoder_emit(self->encoder, zlib_header, before);
  (void)skr_encoder_emit(self->encoder, piece->to, piece->to_size);
  self->crc = ready->crc;
  add_to_chunk(self, zlib_trailer, after);
  end_chunk(self);
}

// Strips must be written in order, so this stops at the first that is not compressed yet.
static void write_ready_strips(png_writer *self) {
  skr_encoder *encoder = self->encoder;
  for (; self->strips_written < self->strips && encoder->status == SKR_OK; self->strips_written++) {
    const slot *next = &self->slots[self->strips_written];
    if (!atomic_load_explicit(&next->ready, memory_order_acquire))
      return;
    if (next->piece.to_size)
      write_piece(self, next, !self->rows_done && !self->strips_written);
    else
      encoder->status = skr_fail(encoder->env, SKR_ERROR_MEMORY, "deflate had no room for a strip");
    if (encoder->memory && encoder->status == SKR_OK)
      encoder->status = skr_png_memory_keep(
          encoder->memory, encoder->env, self->rows_done / self->strip_rows + self->strips_written,
          &next->piece);
  }
}

// ---- Strips

static skr_pixels rows_of(const skr_pixels *pixels, uint32_t first, uint32_t most) {
  skr_pixels part = *pixels;
  part.data = (uint8_t *)pixels->data + first * pixels->stride;
  part.height = SKR_MIN(most, pixels->height - first);
  return part;
}

static void compress_strip(png_writer *self, uint32_t index, uint32_t worker) {
  const uint32_t first = index * self->strip_rows;
  skr_png_strip strip = {.rows = rows_of(&self->batch, first, self->strip_rows),
                         .channels = self->format.channels};
  strip.above = first ? skr_pixels_row(&self->batch, first - 1) : self->above;

  skr_deflate_piece *piece = &self->slots[index].piece;
  *piece = (skr_deflate_piece){.from_size = strip.rows.height * self->line_size,
                               .last = self->rows_done + first + strip.rows.height ==
                                       self->encoder->height};
  const skr_png_memory *memory = self->encoder->memory;
  const uint32_t number = self->rows_done / self->strip_rows + index;
  if (memory && memory->strips[number].to)
    *piece = memory->strips[number];
  else
    skr_png_compress(self->compressor, worker, index, &strip, piece);
  self->slots[index].crc = piece_crc(piece, /*first=*/number == 0);
  atomic_store_explicit(&self->slots[index].ready, true, memory_order_release);
}

// There is a job for each set of scratch memory, and each takes strips until none is left. Thread
// 0 is the caller, the only one that may write and report.
static void compress_strips(void *user, uint32_t scratch, uint32_t thread) {
  png_writer *self = user;
  for (uint32_t index = 0; (index = atomic_fetch_add(&self->strips_begun, 1)) < self->strips;) {
    compress_strip(self, index, scratch);
    if (thread == 0)
      write_ready_strips(self);
  }
}

static skr_status encode_batch(png_writer *self, skr_pixels rows) {
  skr_encoder *encoder = self->encoder;
  SKR_TRY(skr_check_clock(encoder->env));
  self->batch = rows;
  self->strips = (rows.height - 1) / self->strip_rows + 1;
  self->strips_written = 0;
  atomic_init(&self->strips_begun, 0);
  for (uint32_t i = 0; i < self->strips; i++)
    atomic_init(&self->slots[i].ready, false);
  skr_parallel(encoder->env, SKR_MIN(self->strips, self->workers), compress_strips, self);
  write_ready_strips(self);
  self->rows_done += rows.height;
  memcpy(self->above, skr_pixels_row(&rows, rows.height - 1), (size_t)rows.width * 4);
  return encoder->status;
}

// Keeps rows until their strip is whole.
static skr_status hold_rows(png_writer *self, skr_pixels rows) {
  skr_pixels *waiting = &self->waiting;
  if (!waiting->data) {
    *waiting = (skr_pixels){
        .stride = (size_t)rows.width * 4, .width = rows.width, .format = SKR_FORMAT_RGBA};
    waiting->data = skr_alloc(self->encoder->env, self->strip_rows, waiting->stride);
    if (!waiting->data)
      return skr_memory_failure(self->encoder->env);
  }
  for (uint32_t y = 0; y < rows.height; y++, waiting->height++)
    memcpy((uint8_t *)waiting->data + waiting->height * waiting->stride, skr_pixels_row(&rows, y),
           waiting->stride);
  if (waiting->height < SKR_MIN(self->strip_rows, self->encoder->height - self->rows_done))
    return SKR_OK;
  const skr_pixels whole = *waiting;
  waiting->height = 0;
  return encode_batch(self, whole);
}

// Whole strips are compressed straight from the caller's rows. Only those of a strip that two bands
// share are copied.
static skr_status encode_rows(png_writer *self, const skr_pixels *rows) {
  const skr_encoder *encoder = self->encoder;
  if (encoder->memory)
    SKR_TRY(skr_png_memory_begin(encoder->memory, encoder, &self->format, self->strip_rows));
  for (uint32_t y = 0; y < rows->height;) {
    skr_pixels part = rows_of(rows, y, self->slot_count * self->strip_rows);
    if (self->rows_done + part.height < encoder->height)
      part.height -= part.height % self->strip_rows;
    if (part.height && !self->waiting.height) {
      SKR_TRY(encode_batch(self, part));
    } else {
      part = rows_of(rows, y, self->strip_rows - self->waiting.height);
      SKR_TRY(hold_rows(self, part));
    }
    y += part.height;
  }
  return SKR_OK;
}

// ---- Beginning and end

// A power of two, so that it mostly divides a band, which spares a copy.
static uint32_t choose_strip_rows(const skr_encoder *encoder) {
  const bool best = encoder->options.compression == SKR_COMPRESSION_BEST;
  uint32_t rows = best ? BEST_STRIP_PIXELS : STRIP_PIXELS;
  for (uint32_t width = 1; width < encoder->width && rows > FEWEST_STRIP_ROWS; width *= 2)
    rows /= 2;
  return SKR_MIN(rows, encoder->height);
}

static skr_status allocate_buffers(png_writer *self) {
  const skr_encoder *encoder = self->encoder;
  skr_env *env = encoder->env;
  const size_t strip_size = self->strip_rows * self->line_size;
  if (strip_size > INT32_MAX / 2)
    return skr_fail(env, SKR_ERROR_LIMIT, "a row of %u pixels is too long for the PNG encoder",
                    encoder->width);
  const uint32_t strips = (encoder->height - 1) / self->strip_rows + 1;
  // A picture of one strip need not ask how many threads there are.
  self->workers = strips > 1 ? SKR_MIN(strips, skr_thread_count(env)) : 1;
  self->slot_count = SKR_MIN(strips, self->workers * SLOTS_PER_WORKER);
  self->slots = skr_alloc(env, self->slot_count, sizeof *self->slots);
  self->above = skr_alloc_zeroed(env, encoder->width, 4);
  if (!self->slots || !self->above)
    return skr_memory_failure(env);
  return skr_png_compressor_create(encoder, &self->format, self->workers, self->slot_count,
                                   self->strip_rows, &self->compressor);
}

// `whole` is the picture, if it is inspected.
static skr_status start_file(png_writer *self, const skr_pixels *whole) {
  const skr_encoder *encoder = self->encoder;
  skr_png_choose_format(&encoder->options, whole, &self->format);
  self->line_size = 1 + skr_png_row_size(&self->format, encoder->width);
  self->adler = SKR_ADLER_START;
  self->strip_rows = choose_strip_rows(encoder);
  SKR_TRY(allocate_buffers(self));
  return write_header(self);
}

static skr_status begin(skr_encoder *encoder) {
  png_writer *self = encoder->state;
  self->encoder = encoder;
  return encoder->inspects ? SKR_OK : start_file(self, NULL);
}

// An inspected picture is copied only if it comes in parts, or if its pixels are to be changed.
static skr_status write_rows(skr_encoder *encoder, const skr_pixels *rows) {
  png_writer *self = encoder->state;
  const uint32_t colors = encoder->options.colors;
  if (!encoder->inspects)
    return encode_rows(self, rows);
  if (rows->height < encoder->height || colors) {
    skr_pixels *whole = &self->whole;
    if (!whole->data)
      SKR_TRY(skr_pixels_allocate(encoder->env, encoder->width, encoder->height, whole));
    for (uint32_t y = 0; y < rows->height; y++)
      memcpy((uint8_t *)whole->data + (encoder->rows_written + y) * whole->stride,
             skr_pixels_row(rows, y), whole->stride);
    if (encoder->rows_written + rows->height < encoder->height)
      return SKR_OK;
    rows = whole;
  }
  if (colors)
    SKR_TRY(skr_reduce_colors(encoder->env, rows, colors));
  SKR_TRY(start_file(self, rows));
  return encode_rows(self, rows);
}

static skr_status finish(skr_encoder *encoder) {
  write_chunk(encoder->state, "IEND", "", 0);
  return encoder->status;
}

static void end(skr_encoder *encoder) {
  png_writer *self = encoder->state;
  skr_png_compressor_destroy(self->compressor);
  skr_free(self->whole.data);
  skr_free(self->waiting.data);
  skr_free(self->above);
  skr_free(self->slots);
  encoder->env->reuses_memory = true;
}

const skr_writer skr_png_writer = {.name = "PNG",
                                   .media_type = "image/png",
                                   .longest_side = INT32_MAX,
                                   .state_size = sizeof(png_writer),
                                   .begin = begin,
                                   .write_rows = write_rows,
                                   .finish = finish,
                                   .end = end};
