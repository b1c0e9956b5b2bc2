// Data URIs, read as the WHATWG URL and Fetch standards say.
#pragma once

#include "base/env.h"
#include "base/scan.h"

// Whether `url` begins with "data:", in any case.
bool skr_is_data_uri(const char *url);

// Writes the URI's body to `out`, which has room for `length` bytes. The media type is ignored,
// since the content is a more reliable guide. Returns false if the URI is malformed.
bool skr_decode_data_uri(const char *url, size_t length, uint8_t *out, size_t *size);
