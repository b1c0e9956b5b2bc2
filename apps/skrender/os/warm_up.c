// Uses a second core while the first reads and styles the document.
//
// For an everyday chart, loading the text libraries takes a fifth of the command's time, and
// clearing fresh pages of memory a tenth. Neither depends on the document's contents, so a thread
// does both ahead. It only guesses what will be needed, and a wrong guess changes no result.
#include "skrender/command.h"

#include "os/file.h"
#include "os/thread.h"

#include <string.h>

enum {
  MIB = 1 << 20,
  STACK_BYTES = 256 << 10,
  MIN_INPUT_BYTES = 2 << 10, // a smaller document is read before the thread could help
  LITTLE_BYTES = MIB / 4,    // a job that is sure to need more fills its first huge page soon
  BAND_PIXELS = 1 << 20,     // a larger picture is drawn in bands of so many
  BYTES_PER_PIXEL = 6,       // for the band, and for the rasters
  BYTES_PER_INPUT_BYTE = 2,  // for the text, the tree and the picture
  MAX_TOUCHED_BYTES = 16 * MIB,
};

static struct {
  skr_thread *thread; // NULL if there is none
  const char *input;  // NULL unless it is a regular file
  size_t heap_bytes;
} plan;

static void run_warm_up(void *unused) {
  (void)unused;
#ifdef SKR_DELAY_LOAD
  if (plan.input)
    preload_libraries(plan.input);
#endif
  touch_heap(plan.heap_bytes);
}

static uint64_t at_most(uint64_t value, uint64_t limit) {
  return value < limit ? value : limit;
}

// The document's own size is not known yet. With only one side given, it is taken to be 4:3. With
// none, a short file is probably an icon, and any other at least a small chart.
static uint64_t likely_pixels(const skr_output_options *output, uint64_t input_bytes) {
  enum { PIXELS_PER_INPUT_BYTE = 16, CHART_PIXELS = 400 * 300 };
  const uint64_t width = at_most(output->width, BAND_PIXELS);
  const uint64_t height = at_most(output->height, BAND_PIXELS);
  if (!width && !height)
    return at_most(input_bytes * PIXELS_PER_INPUT_BYTE, CHART_PIXELS);
  return width && height ? width * height : (width + height) * (width + height) / 4 * 3;
}

void begin_warm_up(const command *self) {
  // Merely opening a pipe could take its writer away from the real reader.
  skr_file_info info;
  const bool converts = self->task == TASK_CONVERT;
  const bool is_file = converts && strcmp(self->inputs[0], "-") != 0 &&
                       skr_os_path_info(self->inputs[0], &info) && info.kind == SKR_FILE_REGULAR;
  const uint64_t input_bytes = is_file ? at_most(info.size, MAX_TOUCHED_BYTES) : 0;
  const uint64_t pixels = at_most(likely_pixels(&self->settings.output, input_bytes), BAND_PIXELS);
  const size_t heap_bytes = (size_t)at_most(
      input_bytes * BYTES_PER_INPUT_BYTE + pixels * BYTES_PER_PIXEL, MAX_TOUCHED_BYTES);
  const bool may_need_little = heap_bytes < LITTLE_BYTES;
  prepare_heap();
  if (converts && self->settings.context.threads != 1 &&
      (!may_need_little || input_bytes >= MIN_INPUT_BYTES)) {
    plan.input = is_file ? self->inputs[0] : NULL;
    plan.heap_bytes = may_need_little ? 0 : heap_bytes;
    plan.thread = skr_thread_start(SKR_THREAD_WORKER, STACK_BYTES, run_warm_up, NULL);
  }
  // Unless the job may need little, this clears a huge page, which the thread need not wait for.
  skip_small_pages(may_need_little);
}

void end_warm_up(void) {
  if (plan.thread)
    skr_thread_join(plan.thread);
}
