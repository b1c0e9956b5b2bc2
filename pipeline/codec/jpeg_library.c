// Turns libjpeg's errors into statuses, and charges its memory to the context.
#include "codec/jpeg_library.h"

#include "base/memory.h"

#include <jerror.h>

void skr_jpeg_check(j_common_ptr codec, skr_status status) {
  skr_jpeg_library *library = (skr_jpeg_library *)codec->err;
  if (status == SKR_OK)
    return;
  library->status = status;
  longjmp(library->escape, 1);
}

static void on_error(j_common_ptr codec) {
  const skr_jpeg_library *library = (skr_jpeg_library *)codec->err;
  char message[JMSG_LENGTH_MAX];
  codec->err->format_message(codec, message);
  const skr_status status =
      codec->err->msg_code == JERR_OUT_OF_MEMORY ? SKR_ERROR_MEMORY : SKR_ERROR_INPUT;
  skr_jpeg_check(codec, skr_fail(library->env, status, "%s JPEG: %s",
                                 codec->is_decompressor ? "broken" : "cannot write a", message));
}

static void print_nothing(j_common_ptr codec) {
  (void)codec;
}

void skr_jpeg_open(skr_env *env, skr_jpeg_library *library) {
  library->env = env;
  jpeg_std_error(&library->errors);
  library->errors.error_exit = on_error;
  library->errors.output_message = print_nothing;
}

skr_status skr_jpeg_charge(skr_jpeg_library *library, uint32_t width, uint32_t height,
                           int components) {
  const size_t bytes = (size_t)width * height * (size_t)components * sizeof(JCOEF);
  SKR_TRY(skr_charge(library->env, bytes));
  library->charged += bytes;
  return SKR_OK;
}

void skr_jpeg_close(skr_jpeg_library *library, j_common_ptr codec) {
  if (codec->mem)
    jpeg_destroy(codec);
  if (library->charged)
    skr_refund(library->env->account, library->charged);
}
