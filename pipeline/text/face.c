// Opens faces: maps the file, unpacks WOFF, and hands the bytes to HarfBuzz and FreeType.
#include "text/face.h"

#include "os/file.h"

#include <limits.h>

skr_status skr_face_open_freetype(skr_font_libraries *libraries, skr_open_face *open) {
  if (open->ft_face)
    return SKR_OK;
  if (FT_New_Memory_Face(libraries->freetype, open->bytes.data, (FT_Long)open->bytes.size,
                         open->index, &open->ft_face))
    open->ft_face = NULL;
  const skr_status status = skr_check_freetype(libraries);
  if (status != SKR_OK && open->ft_face) { // FreeType may have dropped a table for lack of memory
    FT_Done_Face(open->ft_face);
    open->ft_face = NULL;
  }
  return status;
}

// Decompresses WOFF or WOFF2, which HarfBuzz cannot read. FreeType does that when it opens the
// font, and hands out the whole result as the table with tag 0. Leaves no bytes if the file is
// broken.
static skr_status unpack(skr_font_libraries *libraries, skr_open_face *open) {
  skr_env *env = libraries->env;
  enum { TOTAL_SFNT_SIZE = 16 }; // in the header of WOFF and WOFF2
  SKR_TRY(skr_check_limit(env, SKR_LIMIT_INPUT_BYTES, skr_font_u32(open->bytes, TOTAL_SFNT_SIZE)));
  SKR_TRY(skr_face_open_freetype(libraries, open));
  open->bytes = (skr_font_bytes){0};
  open->index = 0;
  FT_ULong size = 0;
  if (!open->ft_face || FT_Load_Sfnt_Table(open->ft_face, 0, 0, NULL, &size))
    return SKR_OK;
  open->unpacked = skr_alloc(env, size, 1);
  if (!open->unpacked)
    return skr_memory_failure(env);
  if (!FT_Load_Sfnt_Table(open->ft_face, 0, 0, open->unpacked, &size))
    open->bytes = (skr_font_bytes){open->unpacked, size};
  return SKR_OK;
}

static skr_status open_harfbuzz(skr_font_libraries *libraries, skr_open_face *open) {
  hb_blob_t *blob = hb_blob_create((const char *)open->bytes.data, (unsigned)open->bytes.size,
                                   HB_MEMORY_MODE_READONLY, NULL, NULL);
  open->hb_face = hb_face_create(blob, open->index);
  hb_blob_destroy(blob);
  open->cmap_font = hb_font_create(open->hb_face);
  if (hb_font_get_face(open->cmap_font) != open->hb_face)
    return skr_harfbuzz_failure(libraries->env);
  open->colr = hb_face_reference_table(open->hb_face, SKR_FONT_TAG("COLR"));
  hb_blob_t *vmtx = hb_face_reference_table(open->hb_face, SKR_FONT_TAG("vmtx"));
  open->has_vertical_metrics = hb_blob_get_data(vmtx, NULL) != NULL;
  hb_blob_destroy(vmtx);
  open->units_per_em = hb_face_get_upem(open->hb_face);
  open->axis_count = SKR_MAX_AXES;
  hb_ot_var_get_axis_infos(open->hb_face, 0, &open->axis_count, open->axes);
  return SKR_OK;
}

static skr_status open_parts(skr_font_libraries *libraries, skr_face *face, bool *usable) {
  skr_open_face *open = face->open;
  if (face->path && !(open->mapping.data = skr_os_map(face->path, &open->mapping.size)))
    return skr_check_font_errno(libraries->env); // a file that is gone makes a broken face
  open->bytes = face->path ? open->mapping : face->bytes;
  open->index = face->index;
  skr_sfnt sfnt = {.file = SKR_NO_FILE, .bytes = open->bytes};
  skr_sfnt_kind kind;
  uint32_t count;
  SKR_TRY(skr_sfnt_identify(libraries->env, &sfnt, &kind, &count));
  if (kind == SKR_SFNT_WOFF)
    SKR_TRY(unpack(libraries, open));
  if (kind == SKR_SFNT_UNKNOWN || open->bytes.size == 0 || open->bytes.size > INT_MAX)
    return SKR_OK;
  SKR_TRY(open_harfbuzz(libraries, open));
  *usable = hb_face_get_glyph_count(open->hb_face) > 0;
  sfnt.bytes = open->bytes;
  skr_font_bytes names;
  return skr_sfnt_describe(libraries->env, &sfnt, open->index, &face->traits, &names);
}

skr_status skr_face_open(skr_font_libraries *libraries, skr_face *face) {
  if (face->state != SKR_FACE_CLOSED)
    return SKR_OK;
  SKR_TRY(skr_font_libraries_open(libraries));
  face->open = skr_alloc_zeroed(libraries->env, 1, sizeof *face->open);
  if (!face->open)
    return skr_memory_failure(libraries->env);
  bool usable = false;
  const skr_status status = open_parts(libraries, face, &usable);
  if (status != SKR_OK || !usable)
    skr_face_close(face);
  if (status == SKR_OK)
    face->state = usable ? SKR_FACE_OPEN : SKR_FACE_BROKEN;
  return status;
}

void skr_face_close(skr_face *face) {
  skr_open_face *open = face->open;
  if (!open)
    return;
  for (skr_font *font = open->last_font, *previous; font; font = previous) {
    previous = font->previous;
    skr_font_destroy(font);
  }
  skr_free(open->fonts.slots);
  skr_arena_free(&open->arena);
  if (open->ft_face)
    FT_Done_Face(open->ft_face);
  hb_blob_destroy(open->colr);
  hb_font_destroy(open->cmap_font);
  hb_face_destroy(open->hb_face);
  skr_free(open->unpacked);
  skr_os_unmap(open->mapping.data, open->mapping.size);
  skr_free(open);
  face->open = NULL;
  face->state = SKR_FACE_CLOSED;
}

bool skr_face_has_feature(const skr_face *face, uint32_t tag) {
  hb_tag_t tags[64];
  for (unsigned start = 0, count = SKR_COUNT_OF(tags); count == SKR_COUNT_OF(tags);
       start += count) {
    hb_ot_layout_table_get_feature_tags(face->open->hb_face, HB_OT_TAG_GSUB, start, &count, tags);
    for (unsigned i = 0; i < count; i++)
      if (tags[i] == tag)
        return true;
  }
  return false;
}
