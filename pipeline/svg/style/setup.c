// Creates and frees what the style pass works with: the document's styler, which holds its style
// sheets, and the tables that the pass fills.
#include "svg/style/pass.h"

#include "svg/text/text.h"
#include "xml/source.h"

// Loads a style sheet for @import or a link element. One that cannot be used gives a warning, and
// leaves `*bytes` as it is.
static skr_status load_sheet(void *user, const skr_node *origin, const char *url, void **bytes,
                             size_t *size) {
  skr_bytes loaded = {0};
  skr_svg *svg = user;
  SKR_TRY(skr_svg_load(svg, origin, url, &loaded));
  if (!loaded.data)
    return SKR_OK;
  // Like a document, a sheet may be in UTF-16 with a byte order mark.
  skr_xml_source sheet = {.text = (char *)loaded.data, .size = loaded.size};
  const skr_status status = skr_xml_decode(svg->env, &sheet);
  if (status != SKR_OK) {
    skr_free(sheet.text);
    if (status != SKR_ERROR_INPUT)
      return status;
    skr_tree_warn(svg->tree, origin, "\"%.200s\" is left out: %s", url, svg->env->message);
    return SKR_OK;
  }
  *bytes = sheet.text;
  *size = sheet.size;
  return SKR_OK;
}

static skr_status create_styler(skr_svg *svg) {
  const skr_document_options *given = &svg->options;
  const skr_styler_options options = {
      .user_sheet = given->stylesheet,
      .dark = given->color_scheme == SKR_SCHEME_DARK,
      .font_size = given->font_size,
      .dpi = given->dpi,
      .crisp_shapes = given->shape_rendering == SKR_RENDERING_CRISP,
      .crisp_text = given->text_rendering == SKR_RENDERING_CRISP,
      .crisp_images = given->image_rendering == SKR_RENDERING_CRISP,
      .user = svg,
      .load = load_sheet,
      .measure_font = skr_svg_measure_font,
  };
  return skr_dom_create_styler(&svg->dom, &options);
}

void skr_svg_free_styles(skr_svg *svg) {
  skr_computed_styles *styles = &svg->styles;
  skr_free(styles->document);
  skr_free(styles->unrendered.slots);
  for (size_t i = 0; i < SKR_COUNT_OF(styles->instances); i++)
    skr_free(styles->instances[i].slots);
  skr_arena_free(&styles->arena);
  *styles = (skr_computed_styles){0};
  skr_styler_destroy(svg->dom.styler);
  svg->dom.styler = NULL;
}

skr_status skr_svg_begin_styles(skr_svg *svg) {
  skr_computed_styles *styles = &svg->styles;
  if (svg->dom.styler && skr_styler_status(svg->dom.styler) == SKR_OK && !styles->failed) {
    skr_styler_set_env(svg->dom.styler, svg->env);
    return SKR_OK;
  }
  skr_svg_free_styles(svg);
  const size_t nodes = svg->tree->node_count;
  styles->document =
      skr_alloc_zeroed(svg->env, 1, sizeof(skr_style_table) + nodes * sizeof(skr_style *));
  if (!styles->document)
    return skr_memory_failure(svg->env);
  return create_styler(svg);
}
