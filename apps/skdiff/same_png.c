// Goes through the chunks of two PNG files side by side.
#include "skdiff/same_png.h"

#include <string.h>

// A chunk is the size of its data, a name, the data and a checksum.
enum { NAME_AT = 4, DATA_AT = 8, CHUNK_OVERHEAD = 12, SIGNATURE_BYTES = 8, HEADER_BYTES = 13 };

typedef struct chunk {
  const char *start;
  size_t size; // of all four parts
} chunk;

static uint32_t big_endian(const char *text) {
  const uint8_t *bytes = (const uint8_t *)text;
  return (uint32_t)bytes[0] << 24 | (uint32_t)bytes[1] << 16 | (uint32_t)bytes[2] << 8 | bytes[3];
}

static bool is_named(chunk found, const char *name) {
  return memcmp(found.start + NAME_AT, name, 4) == 0;
}

// Steps to the next chunk that decides pixels: a critical one, whose name begins with a capital, or
// one for transparency, orientation or animation. Returns false if the file ends first.
static bool next_chunk(const app_bytes *file, chunk *found) {
  do {
    const char *start = found->start + found->size;
    const size_t left = (size_t)(file->data + file->size - start);
    if (left < CHUNK_OVERHEAD || big_endian(start) > left - CHUNK_OVERHEAD)
      return false;
    *found = (chunk){start, (size_t)big_endian(start) + CHUNK_OVERHEAD};
  } while ((found->start[NAME_AT] & 0x20) && !is_named(*found, "tRNS") &&
           !is_named(*found, "eXIf") && !is_named(*found, "acTL"));
  return true;
}

bool is_same_png(const app_bytes files[2], uint32_t *width, uint32_t *height) {
  chunk chunks[2];
  for (int i = 0; i < 2; i++) {
    chunks[i] = (chunk){files[i].data, SIGNATURE_BYTES};
    if (files[i].size < SIGNATURE_BYTES ||
        memcmp(files[i].data, "\x89PNG\r\n\x1a\n", SIGNATURE_BYTES) != 0)
      return false;
  }
  bool has_pixels = false;
  *width = *height = 0;
  while (next_chunk(&files[0], &chunks[0]) && next_chunk(&files[1], &chunks[1]) &&
         chunks[0].size == chunks[1].size &&
         memcmp(chunks[0].start, chunks[1].start, chunks[0].size) == 0) {
    if (is_named(chunks[0], "eXIf") || is_named(chunks[0], "acTL")) // left to the long way
      return false;
    if (is_named(chunks[0], "IHDR") && chunks[0].size == HEADER_BYTES + CHUNK_OVERHEAD) {
      *width = big_endian(chunks[0].start + DATA_AT);
      *height = big_endian(chunks[0].start + DATA_AT + 4);
    }
    has_pixels |= is_named(chunks[0], "IDAT");
    if (is_named(chunks[0], "IEND"))
      return has_pixels && *width && *height;
  }
  return false;
}
