// Creates and frees a recording's text state, and connects its typesetter to the document's
// warnings and resources.
#include "svg/text/state.h"

#include "svg/text/layout.h"

static void warn(void *user, uint32_t line, const char *message) {
  skr_svg *svg = user;
  skr_tree_warn(svg->tree, &(skr_node){.line = line}, "%s", message);
}

static skr_status load(void *user, const void *origin, const char *url, uint8_t **bytes,
                       size_t *size) {
  skr_bytes loaded = {0};
  SKR_TRY(skr_svg_load(user, origin, url, &loaded));
  *bytes = loaded.data;
  *size = loaded.size;
  return SKR_OK;
}

static skr_status start(skr_svg *svg, skr_svg_text *text) {
  SKR_TRY(skr_svg_refuse_helper(svg));
  skr_fonts *fonts = svg->options.fonts;
  if (fonts && fonts->context != svg->context)
    return skr_fail(svg->env, SKR_ERROR_ARGUMENT, "the document's fonts belong to another context");
  if (!fonts)
    SKR_TRY(skr_fonts_create(svg->context, &text->own_fonts));
  SKR_TRY(skr_typesetter_create(fonts ? fonts : text->own_fonts,
                                &(skr_typesetter_hooks){.user = svg, .warn = warn, .load = load},
                                &text->typesetter));
  SKR_TRY(skr_svg_add_web_fonts(svg));
  text->painter.typesetter = text->typesetter;
  skr_attach_glyph_documents(&text->glyph_documents, &text->painter, svg);
  return SKR_OK;
}

skr_status skr_svg_ensure_text(skr_svg *svg, const skr_node *node) {
  if (!svg->text) {
    svg->text = skr_alloc_zeroed(svg->env, 1, sizeof *svg->text);
    const skr_status status = svg->text ? start(svg, svg->text) : skr_memory_failure(svg->env);
    if (status != SKR_OK) {
      skr_svg_free_text(svg);
      return status;
    }
  }
  svg->text->typesetter->source_line = node ? node->line : 0;
  svg->text->painter.canvas = svg->canvas;
  return SKR_OK;
}

void skr_svg_free_text(skr_svg *svg) {
  skr_svg_text *text = svg->text;
  if (!text)
    return;
  skr_free_text_layout(text->spare_layout);
  skr_free_measured_paths(text->last_path);
  skr_free(text->measured_paths.slots);
  skr_free(text->run_styles.slots);
  skr_free(text->outer_decorations.slots);
  skr_free(text->intercepts.slots);
  skr_close_glyph_documents(&text->glyph_documents);
  skr_painter_free(&text->painter);
  skr_typesetter_destroy(text->typesetter);
  skr_fonts_destroy(text->own_fonts);
  skr_free(text);
  svg->text = NULL;
}
