// What a document may load, and the loading: data URIs, the caller's callback, and files under the
// allowed folders. There is no code here or elsewhere that reaches a network.
#pragma once

#include "base/env.h"

#include <skrender/document.h>

// A block from base/memory.h, with a zero byte after its end.
typedef struct skr_bytes {
  uint8_t *data;
  size_t size;
} skr_bytes;

// Loads what `url` names. If that is missing or forbidden, the result is SKR_OK, `bytes` is empty,
// and `*fault` is a phrase such as "is not a regular file". Otherwise `*fault` is NULL.
skr_status skr_resource_load(skr_env *env, const skr_document_options *options, const char *url,
                             size_t length, skr_bytes *bytes, const char **fault);

// Reads a file that the caller chose, which may be a pipe.
skr_status skr_read_document_file(skr_env *env, const char *path, skr_bytes *bytes);
