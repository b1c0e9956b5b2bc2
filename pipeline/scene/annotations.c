// Records links, and the glyphs of runs, beside a picture's nodes.
#include "scene/annotations.h"

static skr_status annotate(skr_canvas *canvas, uint32_t index, skr_annotation annotation) {
  skr_picture *picture = canvas->picture;
  SKR_TRY(skr_array_push(canvas->env, &picture->annotations, annotation));
  picture->nodes.items[index].group.annotation_number = (uint32_t)picture->annotations.count;
  return SKR_OK;
}

// The node draws nothing, so its own box is empty.
static skr_status add_link(skr_canvas *canvas, skr_rect area, const char *url,
                           uint32_t target_element) {
  skr_picture *picture = canvas->picture;
  const uint32_t index = (uint32_t)picture->nodes.count;
  const char *copy = skr_arena_copy(canvas->env, &picture->arena, url, strlen(url));
  if (!copy)
    return skr_memory_failure(canvas->env);
  skr_scene_node *node = NULL;
  SKR_TRY(skr_canvas_add_node(canvas, SKR_NODE_LINK, SKR_NO_RECT, &node));
  node->flags = SKR_NODE_IDLE;
  node->group.end = index + 1;
  node->group.text = copy;
  return annotate(canvas, index,
                  (skr_annotation){.area = skr_map_rect(canvas->transform, area),
                                   .target_element = target_element});
}

skr_status skr_canvas_add_link(skr_canvas *canvas, skr_rect area, const char *url,
                               uint32_t target_element) {
  return SKR_RECORD(canvas, add_link(canvas, area, url, target_element));
}

skr_status skr_canvas_annotate_glyphs(skr_canvas *canvas, uint32_t index,
                                      const skr_run_glyph *glyphs, size_t count) {
  const skr_annotation annotation = {.glyphs = glyphs, .glyph_count = count};
  SKR_TRY(SKR_RECORD(canvas, annotate(canvas, index, annotation)));
  for (size_t i = 0; i < count; i++)
    skr_path_retain(glyphs[i].outline);
  return SKR_OK;
}

void skr_free_annotations(skr_picture *picture) {
  for (size_t i = 0; i < picture->annotations.count; i++) {
    const skr_annotation *annotation = &picture->annotations.items[i];
    for (size_t k = 0; k < annotation->glyph_count; k++)
      skr_path_release((skr_path *)annotation->glyphs[k].outline);
  }
  skr_free(picture->annotations.items);
}
