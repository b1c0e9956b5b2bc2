// The handling of errors and memory that the JPEG reader and writer share.
#pragma once

#include "base/env.h"

#include <setjmp.h>
#include <stdio.h> // jpeglib.h needs FILE

#include <jpeglib.h>

typedef struct skr_jpeg_library {
  struct jpeg_error_mgr errors; // first, so that a callback finds the rest through `err`
  skr_env *env;
  jmp_buf escape; // where a failure goes, with its status in `status`
  skr_status status;
  size_t charged;
} skr_jpeg_library;

void skr_jpeg_open(skr_env *env, skr_jpeg_library *library);

// Destroys a compressor or a decompressor, which may still be all zeros.
void skr_jpeg_close(skr_jpeg_library *library, j_common_ptr codec);

// Charges the coefficients of a whole picture, which libjpeg keeps when it has several scans.
skr_status skr_jpeg_charge(skr_jpeg_library *library, uint32_t width, uint32_t height,
                           int components);

// Leaves a callback of the library if `status` is a failure.
void skr_jpeg_check(j_common_ptr codec, skr_status status);
