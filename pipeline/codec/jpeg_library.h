// libjpeg-turbo, opened on first use, with the error handling that its reader and writer share.
#pragma once

#include "base/lazy.h"

#include <setjmp.h>
#include <stdio.h> // jpeglib.h needs FILE

#include <jpeglib.h>

// clang-format off
#define SKR_JPEG_FUNCTIONS(X)                                                                      \
  X(jpeg_std_error) X(jpeg_destroy)                                                                \
  X(jpeg_CreateDecompress) X(jpeg_mem_src) X(jpeg_set_marker_processor) X(jpeg_read_header)        \
  X(jpeg_has_multiple_scans) X(jpeg_start_decompress) X(jpeg_read_scanlines)                       \
  X(jpeg_CreateCompress) X(jpeg_set_defaults) X(jpeg_set_quality) X(jpeg_simple_progression)       \
  X(jpeg_start_compress) X(jpeg_write_scanlines) X(jpeg_finish_compress)
// clang-format on

typedef struct skr_jpeg_library {
  struct jpeg_error_mgr errors; // first, so that a callback finds the rest through `err`
  struct {
    SKR_JPEG_FUNCTIONS(SKR_LAZY_MEMBER)
  } call;
  skr_env *env;
  jmp_buf escape; // where a failure goes, with its status in `status`
  skr_status status;
  size_t charged;
} skr_jpeg_library;

skr_status skr_jpeg_open(skr_env *env, skr_jpeg_library *library);

// Destroys a compressor or a decompressor, which may still be all zeros.
void skr_jpeg_close(skr_jpeg_library *library, j_common_ptr codec);

// Charges the coefficients of a whole picture, which libjpeg keeps when it has several scans.
skr_status skr_jpeg_charge(skr_jpeg_library *library, uint32_t width, uint32_t height,
                           int components);

// Leaves a callback of the library if `status` is a failure.
void skr_jpeg_check(j_common_ptr codec, skr_status status);
