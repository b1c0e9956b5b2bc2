// Opens documents, and holds what one recording of them needs.
#include "svg/walk.h"

#include "svg/foreign.h"
#include "svg/omissions.h"
#include "svg/text/text.h"
#include "xml/source.h"

#include <string.h>

// More would not stay in the processor's cache, and copies of a path tend to stand close together.
enum { MOST_TWINS = 8192 };

skr_status skr_svg_load(skr_svg *svg, const skr_node *origin, const char *url, skr_bytes *bytes) {
  const char *fault = NULL;
  SKR_TRY(skr_resource_load(svg->env, &svg->options, url, strlen(url), bytes, &fault));
  if (fault)
    skr_tree_warn(svg->tree, origin, "\"%.200s\" is left out: it %s", url, fault);
  const skr_status status = skr_svg_charge(svg, bytes->size / SKR_SKIMMED_BYTES);
  if (status != SKR_OK) {
    skr_free(bytes->data);
    *bytes = (skr_bytes){0};
  }
  return status;
}

static skr_status load_sheet(void *user, const skr_node *origin, const char *url, void **bytes,
                             size_t *size) {
  skr_bytes loaded = {0};
  skr_svg *svg = user;
  SKR_TRY(skr_svg_load(svg, origin, url, &loaded));
  if (!loaded.data)
    return SKR_OK;
  // A sheet may be saved in UTF-16 too, and says so in the same way as a document.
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

static skr_status begin_styles(skr_svg *svg) {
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
  return skr_svg_begin_styles(svg, &options);
}

// Takes the tree, also on failure.
static skr_status open_tree(skr_context *context, const skr_document_options *options,
                            skr_tree *tree, skr_svg **opened) {
  skr_env *env = skr_env_of(context);
  skr_svg *svg = skr_alloc(env, 1, sizeof *svg);
  if (!svg) {
    skr_tree_destroy(tree);
    return skr_memory_failure(env);
  }
  *svg = (skr_svg){
      .context = context, .env = env, .options = *options, .tree = tree, .dom = {.tree = tree}};
  skr_svg_warn_of_dynamic_content(svg);
  skr_status status = skr_svg_animate_at_rest(svg);
  if (status == SKR_OK)
    status = begin_styles(svg);
  if (status == SKR_OK)
    status = skr_svg_read_size(svg);
  if (status == SKR_OK)
    *opened = svg;
  else
    skr_svg_close(svg);
  return status;
}

skr_status skr_svg_open(skr_context *context, const skr_document_options *options,
                        const void *bytes, size_t size, skr_svg **svg) {
  *svg = NULL;
  skr_tree *tree = NULL;
  SKR_TRY(skr_tree_parse(skr_env_of(context), bytes, size, options->error_position, &tree));
  return open_tree(context, options, tree, svg);
}

skr_status skr_svg_adopt(skr_context *context, const skr_document_options *options, skr_bytes bytes,
                         skr_svg **svg) {
  *svg = NULL;
  skr_tree *tree = NULL;
  SKR_TRY(
      skr_tree_adopt(skr_env_of(context), bytes.data, bytes.size, options->error_position, &tree));
  return open_tree(context, options, tree, svg);
}

void skr_svg_close(skr_svg *svg) {
  if (!svg)
    return;
  skr_svg_end_recording(svg);
  skr_svg_free_styles(svg);
  skr_overlay_free(&svg->dom.overlay);
  skr_tree_destroy(svg->tree);
  skr_free(svg);
}

skr_status skr_svg_begin_recording(skr_svg *svg, skr_context *context, skr_canvas *canvas) {
  svg->context = context;
  svg->env = svg->tree->env = skr_env_of(context);
  SKR_TRY(begin_styles(svg));
  svg->canvas = canvas;
  svg->level = 1;
  const size_t nodes = svg->tree->node_count;
  for (svg->twin_count = 16; svg->twin_count < SKR_MIN(nodes, MOST_TWINS);)
    svg->twin_count *= 2;
  svg->notes = skr_alloc_zeroed(svg->env, nodes, sizeof(void *));
  svg->open_levels = skr_alloc_zeroed(svg->env, nodes, sizeof(uint32_t));
  svg->twins = skr_alloc_zeroed(svg->env, svg->twin_count, sizeof *svg->twins);
  if (!svg->notes || !svg->open_levels || !svg->twins)
    return skr_memory_failure(svg->env);
  return skr_path_builder_create(context, &svg->builder);
}

void skr_svg_end_recording(skr_svg *svg) {
  skr_svg_close_foreign(svg);
  skr_svg_free_text(svg);
  for (size_t i = 0; i < svg->paths.count; i++)
    skr_path_release(svg->paths.items[i]);
  for (size_t i = 0; i < svg->images.count; i++)
    skr_image_release(svg->images.items[i]);
  skr_free(svg->paths.items);
  skr_free(svg->images.items);
  skr_free(svg->dashes.items);
  skr_free(svg->notes);
  skr_free(svg->open_levels);
  skr_free(svg->twins);
  skr_free(svg->discs);
  skr_free(svg->css_images.slots);
  skr_arena_free(&svg->arena);
  skr_path_builder_destroy(svg->builder);
  *svg = (skr_svg){.context = svg->context,
                   .env = svg->env,
                   .options = svg->options,
                   .tree = svg->tree,
                   .dom = svg->dom,
                   .styles = svg->styles,
                   .zero_side = svg->zero_side,
                   .scalable = svg->scalable,
                   .view = svg->view,
                   .width = svg->width,
                   .height = svg->height};
}
