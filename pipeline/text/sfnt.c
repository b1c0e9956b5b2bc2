// Reads the table directory and the tables name, OS/2, head and fvar. The enums in each function
// are byte offsets and bits from the OpenType specification.
#include "text/sfnt.h"

#include "os/file.h"
#include "text/unicode.h"

#include <errno.h>
#include <string.h>

// A name table's strings have 16-bit offsets and lengths, so a read of this size holds any of them.
enum { MAX_READ = 192 * 1024 };

// Well above what real files have.
enum { MAX_FACES = 256, MAX_TABLES = 128 };

enum { HEADER_SIZE = 12, TABLE_RECORD_SIZE = 16, TRUETYPE_VERSION = 0x10000 };

typedef struct byte_range {
  uint32_t offset, size;
} byte_range;

typedef struct directory {
  byte_range name, os2, head, fvar;
  bool has_cmap, color;
} directory;

skr_status skr_check_font_errno(skr_env *env) {
  if (errno == ENOMEM)
    return skr_fail(env, SKR_ERROR_MEMORY, "out of memory for a font");
  if (errno == EMFILE || errno == ENFILE)
    return skr_fail(env, SKR_ERROR_IO, "cannot open a font: too many files are open");
  return errno == EIO ? skr_fail(env, SKR_ERROR_IO, "cannot read a font: input/output error")
                      : SKR_OK;
}

static skr_status read_part(skr_env *env, skr_sfnt *sfnt, byte_range part, skr_font_bytes *bytes) {
  const size_t size = SKR_MIN(part.size, (uint32_t)MAX_READ);
  if (sfnt->file < 0 || size == 0) {
    *bytes = skr_font_from(sfnt->bytes, part.offset);
    bytes->size = SKR_MIN(bytes->size, size);
    return SKR_OK;
  }
  if (!sfnt->buffer)
    sfnt->buffer = skr_alloc(env, MAX_READ, 1);
  if (!sfnt->buffer)
    return skr_memory_failure(env);
  const ptrdiff_t got = skr_os_read_at(sfnt->file, sfnt->buffer, size, part.offset);
  *bytes = (skr_font_bytes){sfnt->buffer, got > 0 ? (size_t)got : 0};
  return got < 0 ? skr_check_font_errno(env) : SKR_OK;
}

skr_status skr_sfnt_identify(skr_env *env, skr_sfnt *sfnt, skr_sfnt_kind *kind, uint32_t *faces) {
  enum { FACE_COUNT = 8 }; // of a collection
  skr_font_bytes header;
  SKR_TRY(read_part(env, sfnt, (byte_range){0, HEADER_SIZE}, &header));
  const uint32_t tag = skr_font_u32(header, 0);
  const bool collection = tag == SKR_FONT_TAG("ttcf");
  *faces = collection ? SKR_MIN(skr_font_u32(header, FACE_COUNT), (uint32_t)MAX_FACES) : 1;
  if (tag == SKR_FONT_TAG("wOFF") || tag == SKR_FONT_TAG("wOF2"))
    *kind = SKR_SFNT_WOFF;
  else if (collection || tag == TRUETYPE_VERSION || tag == SKR_FONT_TAG("OTTO") ||
           tag == SKR_FONT_TAG("true"))
    *kind = SKR_SFNT_PLAIN;
  else
    *kind = SKR_SFNT_UNKNOWN;
  return SKR_OK;
}

static skr_status read_directory(skr_env *env, skr_sfnt *sfnt, uint32_t index, directory *found) {
  enum { TABLE_COUNT = 4, TABLE_OFFSET = 8, TABLE_SIZE = 12 };
  const uint32_t size = HEADER_SIZE + TABLE_RECORD_SIZE * MAX_TABLES;
  skr_font_bytes bytes;
  SKR_TRY(read_part(env, sfnt, (byte_range){0, size}, &bytes));
  if (skr_font_u32(bytes, 0) == SKR_FONT_TAG("ttcf"))
    SKR_TRY(read_part(env, sfnt,
                      (byte_range){skr_font_u32(bytes, HEADER_SIZE + 4 * (size_t)index), size},
                      &bytes));
  const size_t count = SKR_MIN(skr_font_u16(bytes, TABLE_COUNT), (uint32_t)MAX_TABLES);
  for (size_t at = HEADER_SIZE; at < HEADER_SIZE + TABLE_RECORD_SIZE * count;
       at += TABLE_RECORD_SIZE) {
    const uint32_t tag = skr_font_u32(bytes, at);
    const byte_range table = {skr_font_u32(bytes, at + TABLE_OFFSET),
                              skr_font_u32(bytes, at + TABLE_SIZE)};
    if (tag == SKR_FONT_TAG("name"))
      found->name = table;
    else if (tag == SKR_FONT_TAG("OS/2"))
      found->os2 = table;
    else if (tag == SKR_FONT_TAG("head"))
      found->head = table;
    else if (tag == SKR_FONT_TAG("fvar"))
      found->fvar = table;
    found->has_cmap |= tag == SKR_FONT_TAG("cmap");
    found->color |= tag == SKR_FONT_TAG("COLR") || tag == SKR_FONT_TAG("CBDT") ||
                    tag == SKR_FONT_TAG("sbix") || tag == SKR_FONT_TAG("SVG ");
  }
  return SKR_OK;
}

static void read_os2(skr_font_bytes os2, skr_traits *traits) {
  enum { WEIGHT_CLASS = 4, WIDTH_CLASS = 6, SELECTION = 62, ITALIC_BIT = 1, OBLIQUE_BIT = 1 << 9 };
  static const float widths[] = {100, 50, 62.5f, 75, 87.5f, 100, 112.5f, 125, 150, 200};
  const uint32_t weight = skr_font_u16(os2, WEIGHT_CLASS), width = skr_font_u16(os2, WIDTH_CLASS);
  const uint32_t selection = skr_font_u16(os2, SELECTION);
  if (weight) // some old fonts count from 1 to 9
    traits->weight.low = traits->weight.high = (float)(weight < 10 ? weight * 100 : weight);
  if (width < SKR_COUNT_OF(widths))
    traits->stretch.low = traits->stretch.high = widths[width];
  if (selection & OBLIQUE_BIT)
    traits->slant = SKR_SLANT_OBLIQUE;
  else if (selection & ITALIC_BIT)
    traits->slant = SKR_SLANT_ITALIC;
}

// For a font without an OS/2 table.
static void read_head(skr_font_bytes head, skr_traits *traits) {
  enum { MAC_STYLE = 44, BOLD_BIT = 1, ITALIC_BIT = 2 };
  const uint32_t style = skr_font_u16(head, MAC_STYLE);
  traits->weight.low = traits->weight.high = style & BOLD_BIT ? 700 : 400;
  traits->slant = style & ITALIC_BIT ? SKR_SLANT_ITALIC : SKR_SLANT_NORMAL;
}

static void read_axes(skr_font_bytes fvar, skr_traits *traits) {
  enum { AXES_OFFSET = 4, AXIS_COUNT = 8, AXIS_SIZE = 10, MIN_VALUE = 4, MAX_VALUE = 12 };
  const size_t count = SKR_MIN(skr_font_u16(fvar, AXIS_COUNT), (uint32_t)SKR_MAX_AXES);
  for (size_t i = 0; i < count; i++) {
    const skr_font_bytes axis =
        skr_font_from(fvar, skr_font_u16(fvar, AXES_OFFSET) + i * skr_font_u16(fvar, AXIS_SIZE));
    const uint32_t tag = skr_font_u32(axis, 0);
    const skr_interval range = {(float)skr_font_fixed(axis, MIN_VALUE),
                                (float)skr_font_fixed(axis, MAX_VALUE)};
    if (range.low > range.high)
      continue;
    if (tag == SKR_FONT_TAG("wght"))
      traits->weight = range;
    else if (tag == SKR_FONT_TAG("wdth"))
      traits->stretch = range;
    traits->slants |= tag == SKR_FONT_TAG("slnt") || tag == SKR_FONT_TAG("ital");
  }
}

skr_status skr_sfnt_describe(skr_env *env, skr_sfnt *sfnt, uint32_t index, skr_traits *traits,
                             skr_font_bytes *names) {
  directory tables = {0};
  SKR_TRY(read_directory(env, sfnt, index, &tables));
  *traits = (skr_traits){.weight = {400, 400}, .stretch = {100, 100}, .color = tables.color};
  skr_font_bytes bytes;
  SKR_TRY(read_part(env, sfnt, tables.os2.size ? tables.os2 : tables.head, &bytes));
  (tables.os2.size ? read_os2 : read_head)(bytes, traits);
  SKR_TRY(read_part(env, sfnt, tables.fvar, &bytes));
  read_axes(bytes, traits);
  return read_part(env, sfnt, tables.has_cmap ? tables.name : (byte_range){0, 0}, names);
}

// Converts a name from UTF-16 to UTF-8. One in a legacy Macintosh encoding is taken only if it is
// ASCII.
static bool decode_name(skr_font_bytes string, bool utf16, char *text) {
  char *end = text;
  for (size_t at = 0; at < string.size; at += utf16 ? 2 : 1) {
    uint32_t c = skr_font_number(string, at, utf16 ? 2 : 1);
    if (c >= 0xD800 && c < 0xDC00) { // a surrogate pair
      at += 2;
      c = 0x10000 + ((c & 0x3FF) << 10 | (skr_font_u16(string, at) & 0x3FF));
    }
    if (c < ' ' || (!utf16 && c > '~') || end - text > SKR_FONT_NAME_SIZE - 5)
      return false;
    end += skr_utf8_put(end, c);
  }
  *end = 0;
  return end != text;
}

bool skr_sfnt_next_name(skr_font_bytes names, uint32_t *cursor, skr_sfnt_name *name) {
  enum { COUNT = 2, STORAGE = 4, RECORDS = 6, RECORD_SIZE = 12 };            // the header
  enum { PLATFORM = 0, LANGUAGE = 4, NAME_ID = 6, LENGTH = 8, OFFSET = 10 }; // a record
  enum { MACINTOSH = 1, WINDOWS = 3, WINDOWS_ENGLISH = 9 };
  static const skr_name_kind kinds[] = {[1] = SKR_NAME_LEGACY_FAMILY,
                                        [4] = SKR_NAME_UNIQUE,
                                        [6] = SKR_NAME_UNIQUE,
                                        [16] = SKR_NAME_FAMILY};
  while (*cursor < SKR_MIN(skr_font_u16(names, COUNT), names.size / RECORD_SIZE)) {
    const skr_font_bytes record = skr_font_from(names, RECORDS + RECORD_SIZE * (size_t)(*cursor)++);
    const uint32_t platform = skr_font_u16(record, PLATFORM), id = skr_font_u16(record, NAME_ID);
    if (id >= SKR_COUNT_OF(kinds) || kinds[id] == SKR_NAME_OTHER)
      continue;
    skr_font_bytes string =
        skr_font_from(names, skr_font_u16(names, STORAGE) + skr_font_u16(record, OFFSET));
    string.size = SKR_MIN(string.size, skr_font_u16(record, LENGTH));
    name->kind = kinds[id];
    name->english =
        platform != WINDOWS || (skr_font_u16(record, LANGUAGE) & 0xFF) == WINDOWS_ENGLISH;
    if (decode_name(string, platform != MACINTOSH, name->text))
      return true;
  }
  return false;
}
