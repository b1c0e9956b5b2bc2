// Loads scenes and sizes them.
#include "scenes.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static skr_document *load(bench *b, const char *name) {
  skr_document_options options = SKR_DOCUMENT_OPTIONS_INIT;
  options.picture_only = !b->edits_scenes;
  options.on_file = bench_add_input;
  options.resource_user = b;
  skr_document *document = NULL;
  size_t own = 0;
  while (builtin_scene_name(own) && strcmp(builtin_scene_name(own), name) != 0)
    own++;
  if (builtin_scene_name(own)) {
    app_bytes svg = {0};
    write_builtin_scene(b, own, &svg);
    bench_check(b, skr_document_load(b->context, svg.data, svg.size, &options, &document), name);
    free(svg.data);
  } else {
    bench_check(b, skr_document_load_file(b->context, name, &options, &document), name);
  }
  return document;
}

static void visit_sized(bench *b, const char *name, skr_document *document, uint32_t width,
                        scene_visitor visit, void *user) {
  const double across = skr_document_width(document), down = skr_document_height(document);
  scene s = {.document = document,
             .picture = skr_document_picture(document),
             .view = SKR_VIEW_INIT,
             .width = width};
  s.height = (uint32_t)fmin(fmax(round(width * down / across), 1), UINT32_MAX);
  s.view.transform = (skr_affine){width / across, 0, 0, s.height / down, 0, 0};
  const char *base = strrchr(name, '/') ? strrchr(name, '/') + 1 : name;
  const size_t stem = app_stem_length(base);
  snprintf(s.label, sizeof s.label, "%.*s %u", stem < 64 ? (int)stem : 64, base, width);
  visit(b, &s, user);
}

void for_each_scene(bench *b, uint32_t width, scene_visitor visit, void *user) {
  for (int i = 0; b->operand_count ? i < b->operand_count : !!builtin_scene_name((size_t)i); i++) {
    const char *name = b->operand_count ? b->operands[i] : builtin_scene_name((size_t)i);
    skr_document *document = load(b, name);
    if (document)
      visit_sized(b, name, document, width ? width : 1024, visit, user);
    if (document && !width)
      visit_sized(b, name, document, 4096, visit, user);
    skr_document_destroy(document);
  }
}
