// Reads the names and traits of the faces in an sfnt, the container of TrueType and OpenType. It
// takes a few small reads and no library, so that a folder of hundreds of fonts is indexed in a few
// milliseconds.
#pragma once

#include "base/memory.h"
#include "os/file.h"
#include "text/bytes.h"

#include <skrender/text.h>

enum { SKR_FONT_NAME_SIZE = 256, SKR_MAX_AXES = 32 };

typedef struct skr_interval {
  float low, high;
} skr_interval;

// What CSS chooses a face by.
typedef struct skr_traits {
  skr_interval weight, stretch;
  skr_slant slant;
  bool slants; // it is a variable font with a slnt or ital axis
  bool color;  // it has colour glyphs
} skr_traits;

// An open file, or else bytes in memory.
typedef struct skr_sfnt {
  int file; // or SKR_NO_FILE
  skr_font_bytes bytes;
  uint8_t *buffer; // holds the last read from the file; for the owner to skr_free()
} skr_sfnt;

typedef enum skr_sfnt_kind {
  SKR_SFNT_UNKNOWN,
  SKR_SFNT_PLAIN,
  SKR_SFNT_WOFF, // WOFF or WOFF2, which must be unpacked before it is read
} skr_sfnt_kind;

// Call this when opening, mapping or reading a font file has failed. If errno blames the system and
// not the file, it returns an error: leaving the font out would give a wrong picture.
skr_status skr_check_font_errno(skr_env *env);

// Tells the kind of file from its signature, and how many faces it has.
skr_status skr_sfnt_identify(skr_env *env, skr_sfnt *sfnt, skr_sfnt_kind *kind, uint32_t *faces);

// `names` is the name table, valid until the next read. It is empty if the face is not usable.
skr_status skr_sfnt_describe(skr_env *env, skr_sfnt *sfnt, uint32_t index, skr_traits *traits,
                             skr_font_bytes *names);

typedef enum skr_name_kind {
  SKR_NAME_OTHER,
  SKR_NAME_UNIQUE,        // the face's full name or PostScript name
  SKR_NAME_LEGACY_FAMILY, // of at most four styles, such as "Noto Sans Light"
  SKR_NAME_FAMILY,
} skr_name_kind;

typedef struct skr_sfnt_name {
  skr_name_kind kind;
  bool english;
  char text[SKR_FONT_NAME_SIZE]; // UTF-8
} skr_sfnt_name;

// Decodes the next name by which a face can be found, from record `*cursor` on. False after the
// last.
bool skr_sfnt_next_name(skr_font_bytes names, uint32_t *cursor, skr_sfnt_name *name);
