// Data URIs, read as the WHATWG URL and Fetch standards say.
#pragma once

#include "base/scan.h"

#include "base/env.h"

// Whether `url` begins with "data:", in any case.
bool skr_is_data_uri(const char *url, size_t length);

// Writes the URI's body to `out`, which has room for `length` bytes. The media type is ignored,
// since content tells more reliably what it is. Returns false if the URI is malformed.
bool skr_decode_data_uri(const char *url, size_t length, uint8_t *out, size_t *size);
