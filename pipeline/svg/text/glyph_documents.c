// Records the glyphs of a font's SVG table, and with that completes skr_canvas_fill_text().
#include "svg/text/glyph_documents.h"

#include "svg/walk.h"
#include "text/line.h"

#include <stdio.h>

// OpenType bars these from glyphs. They could also bring fonts within the font.
static bool has_text(const skr_tree *tree) {
  return tree->tag_counts[SKR_TAG_TEXT] || tree->tag_counts[SKR_TAG_FOREIGN_OBJECT];
}

// Leaves NULL for a document that cannot be used.
static skr_status open_document(skr_glyph_documents *documents, const skr_svg_glyph *glyph,
                                skr_svg **svg) {
  skr_typesetter *typesetter = documents->painter->typesetter;
  skr_context *context = typesetter->fonts->context;
  skr_document_options options = SKR_DOCUMENT_OPTIONS_INIT;
  options.no_files = true;
  options.fonts = typesetter->fonts;
  options.viewport_width = options.viewport_height = glyph->units_per_em;
  SKR_TRY(skr_array_reserve(typesetter->env, &documents->opened, 1));
  const skr_status status =
      skr_svg_open(context, &options, glyph->document.data, glyph->document.size, svg);
  if (status == SKR_OK)
    documents->opened.items[documents->opened.count++] = *svg;
  else if (status != SKR_ERROR_INPUT)
    return status;
  if (status == SKR_OK && !has_text((*svg)->tree))
    return skr_svg_begin(*svg, context, documents->painter->canvas);
  skr_typesetter_warn(typesetter, "the SVG glyphs of a font are drawn as outlines: %s",
                      status == SKR_OK ? "they contain text" : typesetter->env->message);
  *svg = NULL;
  return SKR_OK;
}

// OpenType draws a glyph as if a use element beside the root's children referred to it.
static skr_status record_element(skr_svg *svg, const skr_svg_glyph *glyph, const skr_node *element,
                                 skr_fragment *fragment) {
  const skr_node *root = svg->tree->root;
  const double em = glyph->units_per_em;
  skr_item parent;
  skr_extent extent = SKR_NO_EXTENT;
  skr_rect view;
  SKR_TRY(skr_svg_in_place(svg, root, &parent));
  SKR_TRY(skr_canvas_begin_fragment(svg->canvas));
  if (skr_svg_view_box(svg, root, &view) && !skr_rect_empty(view)) {
    const skr_affine fit = skr_fit_view(view, (skr_rect){0, 0, em, em},
                                        skr_node_get(root, SKR_ATTR_PRESERVE_ASPECT_RATIO));
    skr_canvas_transform(svg->canvas, &fit);
  }
  SKR_TRY(element == root ? skr_svg_children(svg, &parent, &extent)
                          : skr_svg_element(svg, &parent, element, &extent));
  return skr_canvas_end_fragment(svg->canvas, fragment);
}

static skr_status record_glyph(void *user, const skr_svg_glyph *glyph, skr_fragment *fragment) {
  skr_glyph_documents *documents = user;
  skr_env *env = documents->painter->typesetter->env;
  void **slot = skr_byte_table_slot(env, &documents->by_address, &glyph->document.data,
                                    sizeof glyph->document.data);
  if (!slot)
    return skr_memory_failure(env);
  skr_svg *svg = *slot, *host = documents->host;
  if (!svg)
    SKR_TRY(open_document(documents, glyph, &svg));
  *slot = svg ? (void *)svg : documents; // which marks one that cannot be used
  if (*slot == documents)
    return SKR_OK;
  char id[24];
  const int length = snprintf(id, sizeof id, "glyph%u", glyph->number);
  const skr_node *element = skr_tree_find(svg->tree, id, (size_t)length);
  if (!element)
    return SKR_OK;
  if (host)
    svg->tally = host->tally;
  SKR_TRY(record_element(svg, glyph, element, fragment));
  if (host)
    host->tally = svg->tally;
  return SKR_OK;
}

void skr_lend_glyph_documents(skr_glyph_documents *documents, skr_painter *painter, skr_svg *host) {
  documents->painter = painter;
  documents->host = host;
  painter->record_svg = record_glyph;
  painter->user = documents;
}

void skr_close_glyph_documents(skr_glyph_documents *documents) {
  for (size_t i = 0; i < documents->opened.count; i++)
    skr_svg_close(documents->opened.items[i]);
  skr_free(documents->opened.items);
  skr_byte_table_free(&documents->by_address);
}

skr_status skr_canvas_fill_text(skr_canvas *canvas, skr_fonts *fonts, const char *text, double x,
                                double y, const skr_text_options *options, const skr_paint *paint) {
  skr_text_line line;
  skr_glyph_documents documents = {0};
  skr_paint ink = SKR_PAINT_INIT;
  SKR_TRY(skr_import_options(fonts->env, &ink, paint));
  skr_status status = skr_set_line(fonts, text, x, y, options, &line);
  line.painter.canvas = canvas;
  skr_lend_glyph_documents(&documents, &line.painter, NULL);
  if (status == SKR_OK)
    status = skr_fill_glyphs(&line.painter, &line.glyphs, &ink, true);
  skr_close_glyph_documents(&documents);
  skr_free_line(&line);
  return status;
}
