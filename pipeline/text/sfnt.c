// Reads the table directory and the tables name, OS/2, head and fvar.
#include "text/sfnt.h"

#include "os/file.h"
#include "text/unicode.h"

#include <errno.h>
#include <string.h>

// A name table's strings have 16-bit offsets and lengths, so the largest read holds any of them.
enum { LARGEST_READ = 192 * 1024, MOST_FACES = 256, MOST_TABLES = 128 };

typedef struct extent {
  uint32_t offset, size;
} extent;

typedef struct directory {
  extent name, os2, head, fvar;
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

static skr_status read_part(skr_env *env, skr_sfnt *sfnt, extent part, skr_font_bytes *bytes) {
  const size_t size = SKR_MIN(part.size, (uint32_t)LARGEST_READ);
  if (sfnt->file < 0 || size == 0) {
    *bytes = skr_font_from(sfnt->bytes, part.offset);
    bytes->size = SKR_MIN(bytes->size, size);
    return SKR_OK;
  }
  if (!sfnt->buffer)
    sfnt->buffer = skr_alloc(env, LARGEST_READ, 1);
  if (!sfnt->buffer)
    return skr_memory_failure(env);
  const ptrdiff_t got = skr_os_read_at(sfnt->file, sfnt->buffer, size, part.offset);
  *bytes = (skr_font_bytes){sfnt->buffer, got > 0 ? (size_t)got : 0};
  return got < 0 ? skr_check_font_errno(env) : SKR_OK;
}

skr_status skr_sfnt_identify(skr_env *env, skr_sfnt *sfnt, skr_sfnt_kind *kind, uint32_t *faces) {
  skr_font_bytes header;
  SKR_TRY(read_part(env, sfnt, (extent){0, 12}, &header));
  const uint32_t tag = skr_font_u32(header, 0);
  const bool collection = tag == SKR_FONT_TAG("ttcf");
  *faces = collection ? SKR_MIN(skr_font_u32(header, 8), (uint32_t)MOST_FACES) : 1;
  if (tag == SKR_FONT_TAG("wOFF") || tag == SKR_FONT_TAG("wOF2"))
    *kind = SKR_SFNT_PACKED;
  else if (collection || tag == 0x10000 || tag == SKR_FONT_TAG("OTTO") ||
           tag == SKR_FONT_TAG("true"))
    *kind = SKR_SFNT_PLAIN;
  else
    *kind = SKR_SFNT_UNKNOWN;
  return SKR_OK;
}

static skr_status read_directory(skr_env *env, skr_sfnt *sfnt, uint32_t index, directory *found) {
  const uint32_t size = 12 + 16 * MOST_TABLES;
  skr_font_bytes bytes;
  SKR_TRY(read_part(env, sfnt, (extent){0, size}, &bytes));
  if (skr_font_u32(bytes, 0) == SKR_FONT_TAG("ttcf"))
    SKR_TRY(
        read_part(env, sfnt, (extent){skr_font_u32(bytes, 12 + 4 * (size_t)index), size}, &bytes));
  const size_t count = SKR_MIN(skr_font_u16(bytes, 4), (uint32_t)MOST_TABLES);
  for (size_t at = 12; at < 12 + 16 * count; at += 16) {
    const uint32_t tag = skr_font_u32(bytes, at);
    const extent table = {skr_font_u32(bytes, at + 8), skr_font_u32(bytes, at + 12)};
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
  static const float widths[] = {100, 50, 62.5f, 75, 87.5f, 100, 112.5f, 125, 150, 200};
  const uint32_t weight = skr_font_u16(os2, 4), width = skr_font_u16(os2, 6);
  const uint32_t selection = skr_font_u16(os2, 62);
  if (weight) // some old fonts count from 1 to 9
    traits->weight.low = traits->weight.high = (float)(weight < 10 ? weight * 100 : weight);
  if (width < SKR_COUNT_OF(widths))
    traits->stretch.low = traits->stretch.high = widths[width];
  if (selection & 1 << 9)
    traits->slant = SKR_SLANT_OBLIQUE;
  else if (selection & 1)
    traits->slant = SKR_SLANT_ITALIC;
}

static void read_head(skr_font_bytes head, skr_traits *traits) {
  const uint32_t style = skr_font_u16(head, 44);
  traits->weight.low = traits->weight.high = style & 1 ? 700 : 400;
  traits->slant = style & 2 ? SKR_SLANT_ITALIC : SKR_SLANT_NORMAL;
}

static void read_axes(skr_font_bytes fvar, skr_traits *traits) {
  const size_t count = SKR_MIN(skr_font_u16(fvar, 8), (uint32_t)SKR_MOST_AXES);
  for (size_t i = 0; i < count; i++) {
    const skr_font_bytes axis =
        skr_font_from(fvar, skr_font_u16(fvar, 4) + i * skr_font_u16(fvar, 10));
    const uint32_t tag = skr_font_u32(axis, 0);
    const skr_interval range = {(float)skr_font_f16(axis, 4), (float)skr_font_f16(axis, 12)};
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
  return read_part(env, sfnt, tables.has_cmap ? tables.name : (extent){0, 0}, names);
}

// Names in a legacy Macintosh encoding are taken only where they are ASCII.
static bool decode_name(skr_font_bytes string, bool wide, char *text) {
  char *end = text;
  for (size_t at = 0; at < string.size; at += wide ? 2 : 1) {
    uint32_t c = skr_font_number(string, at, wide ? 2 : 1);
    if (c >= 0xD800 && c < 0xDC00) {
      at += 2;
      c = 0x10000 + ((c & 0x3FF) << 10 | (skr_font_u16(string, at) & 0x3FF));
    }
    if (c < ' ' || (!wide && c > '~') || end - text > SKR_FONT_NAME_SIZE - 5)
      return false;
    end += skr_utf8_put(end, c);
  }
  *end = 0;
  return end != text;
}

bool skr_sfnt_next_name(skr_font_bytes names, uint32_t *cursor, skr_sfnt_name *name) {
  static const skr_name_kind kinds[] = {[1] = SKR_NAME_LEGACY_FAMILY,
                                        [4] = SKR_NAME_UNIQUE,
                                        [6] = SKR_NAME_UNIQUE,
                                        [16] = SKR_NAME_FAMILY};
  while (*cursor < SKR_MIN(skr_font_u16(names, 2), names.size / 12)) {
    const skr_font_bytes record = skr_font_from(names, 6 + 12 * (size_t)(*cursor)++);
    const uint32_t platform = skr_font_u16(record, 0), id = skr_font_u16(record, 6);
    if (id >= SKR_COUNT_OF(kinds) || kinds[id] == SKR_NAME_OTHER)
      continue;
    skr_font_bytes string = skr_font_from(names, skr_font_u16(names, 4) + skr_font_u16(record, 10));
    string.size = SKR_MIN(string.size, skr_font_u16(record, 8));
    name->kind = kinds[id];
    name->english = platform != 3 || (skr_font_u16(record, 4) & 0xFF) == 9;
    if (decode_name(string, platform != 1, name->text))
      return true;
  }
  return false;
}
