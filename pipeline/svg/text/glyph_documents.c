// Records the glyphs of a font's SVG table. One document may hold many glyphs, as the elements with
// the ids glyph1, glyph2 and so on. It is opened like any other, with no access to files.
#include "svg/text/glyph_documents.h"

#include "svg/walk.h"

#include <stdio.h>
#include <string.h>

// The palette entries that a glyph may use. The declaration of each takes at most 21 bytes.
enum { MAX_ENTRIES = 256, SHEET_SIZE = 128 + 21 * MAX_ENTRIES };

typedef struct skr_glyph_document {
  struct skr_glyph_document *previous;
  skr_svg *svg; // NULL if it cannot be used
  bool uses_foreground, uses_palette;
  bool begun;
  skr_color foreground; // the colour that it was last styled with
} glyph_document;

// OpenType forbids text in a glyph. It could also bring fonts within the font.
static bool has_text(const skr_tree *tree) {
  return tree->tag_counts[SKR_TAG_TEXT] || tree->tag_counts[SKR_TAG_FOREIGN_OBJECT];
}

// Whether any attribute or style sheet has the word, in any case.
static bool mentions(const skr_tree *tree, const char *word) {
  for (const skr_node *node = tree->root; node; node = skr_node_following(node, tree->root)) {
    if (node->tag == SKR_TAG_CHARACTERS && strcasestr(skr_node_text(node)->value, word))
      return true;
    for (uint32_t i = 0; i < node->attribute_count; i++)
      if (strcasestr(node->attributes[i].value, word))
        return true;
  }
  return false;
}

// Leaves `document->svg` NULL if it cannot be used.
static skr_status open_document(skr_glyph_documents *documents, const skr_svg_glyph *glyph,
                                glyph_document *document) {
  skr_typesetter *typesetter = documents->painter->typesetter;
  skr_document_options options = SKR_DOCUMENT_OPTIONS_INIT;
  options.no_files = true;
  options.fonts = typesetter->fonts;
  options.viewport_width = options.viewport_height = glyph->units_per_em;
  skr_svg *svg;
  const skr_status status = skr_svg_open(typesetter->fonts->context, &options, glyph->document.data,
                                         glyph->document.size, &svg);
  if (status != SKR_OK && status != SKR_ERROR_INPUT)
    return status;
  if (status != SKR_OK || has_text(svg->tree)) {
    skr_typesetter_warn(typesetter, "the SVG glyphs of a font are drawn as outlines: %s",
                        status == SKR_OK ? "they contain text" : typesetter->env->message);
    skr_svg_close(svg);
    return SKR_OK;
  }
  *document = (glyph_document){.previous = documents->last,
                               .svg = svg,
                               .uses_foreground = mentions(svg->tree, "currentcolor"),
                               .uses_palette = mentions(svg->tree, "--color")};
  documents->last = document;
  return SKR_OK;
}

// OpenType hands a glyph the text's colour as `color`, and the first palette as --color0 and so on.
static void write_sheet(const skr_svg_glyph *glyph, bool with_palette, char sheet[SHEET_SIZE]) {
  hb_color_t entries[MAX_ENTRIES];
  unsigned count = with_palette ? MAX_ENTRIES : 0;
  hb_ot_color_palette_get_colors(glyph->font->face->open->hb_face, 0, 0, &count, entries);
  const skr_color ink = glyph->foreground;
  int size = snprintf(sheet, SHEET_SIZE, ":root:not([color]){color:rgb(%ld %ld %ld)}:root{",
                      lroundf(ink.r * 255), lroundf(ink.g * 255), lroundf(ink.b * 255));
  for (unsigned i = 0; i < count; i++)
    size += snprintf(sheet + size, SHEET_SIZE - size, "--color%u:#%02x%02x%02x%02x;", i,
                     hb_color_get_red(entries[i]), hb_color_get_green(entries[i]),
                     hb_color_get_blue(entries[i]), hb_color_get_alpha(entries[i]));
  snprintf(sheet + size, SHEET_SIZE - size, "}");
}

// Makes the document ready to record in the text's colour. If that has changed and the document
// uses it, the document is styled again.
static skr_status begin_document(const skr_painter *painter, const skr_svg_glyph *glyph,
                                 glyph_document *document) {
  skr_svg *svg = document->svg;
  const skr_color old = document->foreground, ink = glyph->foreground;
  if (document->begun &&
      (!document->uses_foreground || (old.r == ink.r && old.g == ink.g && old.b == ink.b)))
    return SKR_OK;
  document->begun = false;
  char sheet[SHEET_SIZE];
  if (document->uses_foreground || document->uses_palette) {
    write_sheet(glyph, document->uses_palette, sheet);
    skr_svg_end_recording(svg);
    skr_svg_free_styles(svg);
    svg->options.stylesheet = sheet;
  }
  const skr_status status = skr_svg_begin_recording(svg, svg->context, painter->canvas);
  svg->options.stylesheet = NULL;
  document->foreground = ink;
  document->begun = status == SKR_OK;
  return status;
}

// OpenType draws a glyph as if a use element beside the root's children referred to it.
static skr_status record_element(skr_svg *svg, const skr_svg_glyph *glyph, const skr_node *element,
                                 skr_fragment *fragment) {
  const skr_node *root = svg->tree->root;
  const double em = glyph->units_per_em;
  skr_item parent;
  skr_extent extent = SKR_NO_EXTENT;
  skr_rect view;
  SKR_TRY(skr_svg_item_in_place(svg, root, &parent));
  SKR_TRY(element == root ? skr_style_document(svg)
                          : skr_style_instance(svg, SKR_INSTANCE_IN_PLACE, parent.style, element,
                                               &parent.scope.styles));
  SKR_TRY(skr_canvas_begin_fragment(svg->canvas));
  if (skr_svg_view_box(svg, root, &view) && !skr_rect_empty(view)) {
    const skr_affine fit = skr_fit_view_box(view, (skr_rect){0, 0, em, em},
                                            skr_svg_get(svg, root, SKR_ATTR_PRESERVE_ASPECT_RATIO));
    skr_canvas_transform(svg->canvas, &fit);
  }
  SKR_TRY(element == root ? skr_svg_record_children(svg, &parent, &extent)
                          : skr_svg_record_element(svg, &parent, element, &extent));
  return skr_canvas_end_fragment(svg->canvas, fragment);
}

static skr_status record_glyph(void *user, const skr_svg_glyph *glyph, skr_color_glyph *picture) {
  skr_glyph_documents *documents = user;
  skr_typesetter *typesetter = documents->painter->typesetter;
  void **slot = skr_table_pointer(typesetter->env, &documents->by_address, &typesetter->arena,
                                  &glyph->document.data, sizeof glyph->document.data);
  if (!slot)
    return skr_memory_failure(typesetter->env);
  glyph_document *document = *slot;
  if (!document) {
    document = skr_typesetter_alloc(typesetter, 1, sizeof *document);
    if (!document)
      return skr_memory_failure(typesetter->env);
    SKR_TRY(open_document(documents, glyph, document));
    *slot = document;
  }
  skr_svg *svg = document->svg, *host = documents->host;
  if (!svg)
    return SKR_OK;
  char id[24];
  const int length = snprintf(id, sizeof id, "glyph%u", glyph->id);
  const skr_node *element = skr_tree_find(svg->tree, id, (size_t)length);
  if (!element)
    return SKR_OK;
  picture->uses_foreground = document->uses_foreground;
  SKR_TRY(begin_document(documents->painter, glyph, document));
  if (host)
    svg->usage = host->usage;
  const uint64_t before = svg->usage.instances;
  SKR_TRY(record_element(svg, glyph, element, &picture->fragment));
  picture->instances = svg->usage.instances - before;
  if (host)
    host->usage = svg->usage;
  return SKR_OK;
}

void skr_attach_glyph_documents(skr_glyph_documents *documents, skr_painter *painter,
                                skr_svg *host) {
  documents->painter = painter;
  documents->host = host;
  painter->record_svg = record_glyph;
  painter->user = documents;
}

void skr_close_glyph_documents(skr_glyph_documents *documents) {
  for (const glyph_document *document = documents->last; document; document = document->previous)
    skr_svg_close(document->svg);
  skr_free(documents->by_address.slots);
}
