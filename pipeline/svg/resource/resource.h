// Loads what a document's URLs name: a data URI, or else what the caller's on_resource callback
// supplies, or else a file under an allowed folder. The library never reaches a network.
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
                             skr_bytes *bytes, const char **fault);

// The same for a URL that can only be a file. `bytes` and `*fault` must start empty (file.c).
skr_status skr_read_linked_file(skr_env *env, const skr_document_options *options, const char *url,
                                skr_bytes *bytes, const char **fault);

// Reads a file that the caller chose, so it may be anywhere, and may be a pipe (file.c).
skr_status skr_read_document_file(skr_env *env, const char *path, skr_bytes *bytes);
