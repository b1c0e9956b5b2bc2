// Decodes or reduces images to the levels that are wanted, several at a time.
#include "codec/levels.h"

#include "base/parallel.h"
#include "codec/reader.h"

#include <string.h>

// Levels are made in batches of this many, which bounds the colour transforms that are held.
enum { BATCH_LEVELS = 64 };

// Some decoders hold a whole picture while they work. Fewer of them run at once if together they
// would need more than this, or more than a quarter of the memory limit.
enum { MAX_WORKING_BYTES = 256 << 20 };

typedef struct batch {
  const skr_env *env;
  skr_level *const *levels;
  uint32_t count;
  skr_conversion conversions[BATCH_LEVELS];
  size_t working_bytes; // the most that any one level needs
  atomic_uint next;     // the first level that no thread has taken
  atomic_bool stopped, broken;
} batch;

// The context's cache of colour transforms serves one thread, so they are found beforehand.
static skr_status prepare(skr_context *context, batch *self, uint32_t index) {
  const skr_level *level = self->levels[index];
  const skr_image *image = level->image;
  if (skr_image_has_detail(image, level->reduction))
    return SKR_OK;
  skr_colors colors = {0};
  skr_reading reading = {.env = skr_env_of(context),
                         .bytes = image->file,
                         .size = image->file_size,
                         .colors = &colors};
  skr_status status = skr_read_picture(&reading);
  if (status == SKR_OK)
    status = skr_find_conversion(context,
                                 level->unmanaged ? &(skr_colors){.model = colors.model} : &colors,
                                 &self->conversions[index]);
  skr_free(colors.profile.items);
  const size_t stored_pixels = (size_t)image->stored_width * image->stored_height;
  self->working_bytes =
      SKR_MAX(self->working_bytes, stored_pixels * reading.header.working_bytes_per_pixel);
  return status == SKR_OK ? skr_check_clock(reading.env) : status;
}

static skr_status send_own_pixels(const skr_image *image, skr_row_sink *rows) {
  const skr_pixels *own = &image->pixels;
  rows->reduction.x_shift -= image->reduction.x_shift;
  rows->reduction.y_shift -= image->reduction.y_shift;
  SKR_TRY(skr_rows_begin(rows, own->width, own->height, SKR_ROWS_TOP_DOWN));
  for (uint32_t y = 0; y < own->height; y++) {
    memcpy(skr_row_buffer(rows, y), (const uint8_t *)own->data + y * own->stride, own->stride);
    SKR_TRY(skr_row_written(rows, y));
  }
  return SKR_OK;
}

static skr_status make_level(skr_env *env, const batch *self, uint32_t index) {
  skr_level *level = self->levels[index];
  const skr_image *image = level->image;
  skr_row_sink rows = {
      .env = env, .reduction = level->reduction, .conversion = self->conversions[index]};
  skr_reading reading = {.env = env, .bytes = image->file, .size = image->file_size, .rows = &rows};
  const skr_status status = skr_image_has_detail(image, level->reduction)
                                ? send_own_pixels(image, &rows)
                                : skr_read_picture(&reading);
  return skr_rows_end(&rows, status, &level->pixels);
}

// Each thread takes levels until none is left, or one has failed.
static void make_levels_on_thread(void *user, uint32_t job, uint32_t worker) {
  (void)job, (void)worker;
  batch *self = user;
  skr_env env;
  skr_env_for_job(self->env, &env);
  for (uint32_t index = 0;
       !atomic_load(&self->stopped) && (index = atomic_fetch_add(&self->next, 1)) < self->count;) {
    const skr_status status = make_level(&env, self, index);
    if (status != SKR_OK)
      atomic_store(&self->stopped, true);
    if (status == SKR_ERROR_INPUT)
      atomic_store(&self->broken, true);
  }
}

static skr_status make_batch(skr_context *context, skr_level *const *levels, uint32_t count) {
  skr_env *env = skr_env_of(context);
  batch self = {.env = env, .levels = levels, .count = count};
  skr_trim_conversions(context);
  for (uint32_t i = 0; i < count; i++)
    SKR_TRY(prepare(context, &self, i));
  const uint64_t room = SKR_MIN(env->limits[SKR_LIMIT_MEMORY] / 4, MAX_WORKING_BYTES);
  const uint32_t threads = (uint32_t)SKR_MIN(count, room / (self.working_bytes + 1));
  if (threads > 1 && skr_thread_count(env) > 1)
    skr_parallel(env, threads, make_levels_on_thread, &self);
  if (atomic_load(&self.broken))
    return skr_fail(env, SKR_ERROR_INPUT, "an image is broken");
  // What the threads have left is made here: memory may suffice for one level at a time, and a
  // failure now leaves its message.
  for (uint32_t i = 0; i < count; i++)
    if (!levels[i]->pixels.data)
      SKR_TRY(make_level(env, &self, i));
  return SKR_OK;
}

skr_status skr_make_levels(skr_context *context, skr_level *const *levels, size_t count) {
  for (size_t first = 0; first < count; first += BATCH_LEVELS)
    SKR_TRY(make_batch(context, levels + first, (uint32_t)SKR_MIN(count - first, BATCH_LEVELS)));
  return SKR_OK;
}
