// Makes small fonts. Each is called "Forged" and has 1,000 units to the em. Its letters a to d are
// glyphs 1 to 4: a square of one em on the baseline, its left half, its lower half, and nothing.
#pragma once

#include "studio.h"

typedef struct font_table {
  const char *tag;
  blob bytes;
} font_table;

// Appends numbers, as big-endian fields of the widths in `widths`, such as "2241".
void put(blob *to, const char *widths, ...);
void put_bytes(blob *to, const void *bytes, size_t size);

// Takes the tables' bytes.
blob forge_font(const font_table *more, size_t count);
