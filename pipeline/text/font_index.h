// The font index: what fontconfig says about the system's fonts, as one block of bytes.
//
// Starting fontconfig takes longer than drawing an everyday file, since it parses dozens of files.
// So the block can be saved in the cache folder and mapped by later runs. It is a list of records,
// each with a text and some bytes of data, in this order:
//
//   | key | input... | face, name..., coverage | face, ... | alias or order... | end |
//
// The inputs are all files and folders that fontconfig read or looked for. A saved index is used
// only if none of them has changed. Aliases and orders are added as documents ask for them.
#pragma once

#include "text/sfnt.h"

typedef enum skr_record_kind {
  SKR_RECORD_KEY = 1,     // no text; 64 bits that stand for the environment variables
  SKR_RECORD_INPUT,       // a path; its skr_input_stamp
  SKR_RECORD_FACE,        // a path; an skr_indexed_face
  SKR_RECORD_FAMILY_NAME, // a name of the last face. The first is the one that it is listed under.
  SKR_RECORD_UNIQUE_NAME, // its full name or PostScript name
  SKR_RECORD_COVERAGE,    // no text; its skr_coverage_pages, in rising order
  SKR_RECORD_ALIAS,       // a family name; the family that is its equivalent, or ""
  SKR_RECORD_LOOSE_ALIAS, // likewise, for a family that is merely acceptable
  SKR_RECORD_ORDER,       // a language; the numbers of the faces, best first, in 32 bits each
  SKR_RECORD_END,         // shows that a file is whole
} skr_record_kind;

typedef struct skr_input_stamp {
  skr_file_identity identity; // all zeros if nothing is at the path
  uint64_t size, changed_ns;
} skr_input_stamp;

typedef struct skr_indexed_face {
  skr_traits traits;
  uint32_t index;
} skr_indexed_face;

// A bit for each of 256 characters that begin at `first`.
typedef struct skr_coverage_page {
  uint32_t first, bits[8];
} skr_coverage_page;

typedef struct skr_record {
  skr_record_kind kind;
  const char *text;
  const void *data; // aligned to 8 bytes
  size_t size;
} skr_record;

typedef SKR_ARRAY(uint8_t) skr_record_list;

skr_status skr_record_append(skr_env *env, skr_record_list *list, skr_record record);

// Takes the first record off `*rest`. False if no whole one is left.
bool skr_record_take(skr_font_bytes *rest, skr_record *record);

skr_input_stamp skr_stamp_of(const char *path);

// Maps a saved index, for the caller to unmap. It is empty if the file is missing, cut short or out
// of date, or has another key.
skr_font_bytes skr_font_index_map(const char *path, uint64_t key);

// Replaces the file, all at once, by two lists of records and an end. A failure only means that the
// next run asks fontconfig again.
void skr_font_index_save(const char *path, skr_font_bytes first, skr_font_bytes second);
