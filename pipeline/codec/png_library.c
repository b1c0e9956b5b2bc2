// Sets libpng up to report through the context, and to allocate from it.
#include "codec/png_library.h"

#include "base/memory.h"

static void on_error(png_structp png, const char *message) {
  skr_png_errors *errors = png_get_error_ptr(png);
  if (errors->status == SKR_OK)
    errors->status = skr_fail(errors->env, SKR_ERROR_INPUT, "broken PNG: %s", message);
  png_longjmp(png, 1);
}

// Warnings are about chunks that no pixel depends on.
static void on_warning(png_structp png, const char *message) {
  (void)png;
  (void)message;
}

static void *allocate(png_structp png, png_alloc_size_t size) {
  skr_png_errors *errors = png_get_mem_ptr(png);
  void *block = skr_alloc(errors->env, size, 1);
  if (!block)
    errors->status = skr_memory_failure(errors->env);
  return block;
}

static void release(png_structp png, void *block) {
  (void)png;
  skr_free(block);
}

// The context's limits decide how large a picture may be.
png_structp skr_png_create_reader(skr_png_errors *errors) {
  png_structp png = png_create_read_struct_2(PNG_LIBPNG_VER_STRING, errors, on_error, on_warning,
                                             errors, allocate, release);
  png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
  return png;
}
