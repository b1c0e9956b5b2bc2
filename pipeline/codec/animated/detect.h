// Tells animated picture files from still ones. The readers decode only a first frame.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// Whether any bytes are an animated GIF, PNG or WebP.
bool skr_file_is_animated(const uint8_t *bytes, size_t size);
