// Tells a picture which glyphs of which fonts a run shows, so that a PDF can hold it as text.
#include "text/painter.h"

#include "base/utf8.h"
#include "scene/annotations.h"

enum { LONGEST_SEQUENCE = 4 }; // of UTF-8

static const char *copy_cluster(skr_env *env, skr_arena *arena, const skr_text_buffer *buffer,
                                uint32_t index) {
  const skr_cluster *cluster = &buffer->clusters.items[index];
  const size_t count = cluster[1].first_char - cluster->first_char;
  char *text = skr_arena_alloc(env, arena, count * LONGEST_SEQUENCE + 1);
  if (!text)
    return NULL;
  char *end = text;
  for (size_t i = 0; i < count; i++)
    end += skr_utf8_put(end, buffer->codepoints.items[cluster->first_char + i]);
  *end = 0;
  return text;
}

// Glyph 0 stands for every missing character, so it has no place in a font's subset.
static bool is_as_in_file(const skr_placed_glyph *glyph) {
  const skr_face *face = glyph->font->face;
  return face->path && !face->open->unpacked && !face->open->axis_count && !face->traits.color &&
         !glyph->font->params.bold && glyph->id;
}

// `previous` is the glyph before it in the run, or NULL. Neighbours share their font's path.
static skr_status describe(skr_painter *painter, const skr_placed_glyph *glyph,
                           const skr_run_glyph *previous, skr_run_glyph *own) {
  skr_env *env = painter->canvas->env;
  skr_font *font = glyph->font;
  *own = (skr_run_glyph){.transform = skr_concat(painter->canvas->transform, glyph->placement),
                         .advance = (double)hb_font_get_glyph_h_advance(font->hb_font, glyph->id) /
                                    SKR_SHAPING_SCALE,
                         .font_index = font->face->index,
                         .id = glyph->id};
  if (is_as_in_file(glyph)) {
    const char *path = font->face->path;
    const bool shared = previous && previous->font_path && strcmp(previous->font_path, path) == 0;
    own->shear = skr_font_slant(font).c;
    own->font_path =
        shared ? previous->font_path
               : skr_arena_copy(env, &painter->canvas->picture->arena, path, strlen(path));
    if (!own->font_path)
      return skr_memory_failure(env);
  }
  if (font->face->traits.color)
    return SKR_OK;
  return skr_font_outline(painter->typesetter->libraries, font, glyph->id, &own->outline);
}

skr_status skr_annotate_glyph_run(skr_painter *painter, const skr_text_buffer *buffer,
                                  const skr_glyph_list *glyphs) {
  skr_canvas *canvas = painter->canvas;
  skr_arena *arena = &canvas->picture->arena;
  if (!glyphs->count)
    return SKR_OK;
  skr_run_glyph *described = skr_arena_alloc(canvas->env, arena, glyphs->count * sizeof *described);
  if (!described)
    return skr_memory_failure(canvas->env);
  for (size_t i = 0; i < glyphs->count; i++) {
    const skr_placed_glyph *glyph = &glyphs->items[i];
    SKR_TRY(describe(painter, glyph, i ? &described[i - 1] : NULL, &described[i]));
    described[i].right_to_left = skr_runs_right_to_left(skr_cluster_info(buffer, glyph->cluster));
    if (i && glyph[-1].cluster == glyph->cluster)
      continue;
    described[i].text = copy_cluster(canvas->env, arena, buffer, glyph->cluster);
    if (!described[i].text)
      return skr_memory_failure(canvas->env);
  }
  return skr_canvas_annotate_glyphs(canvas, (uint32_t)canvas->picture->nodes.count - 1, described,
                                    glyphs->count);
}
