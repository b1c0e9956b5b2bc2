// Opens and closes documents, and begins and ends their recordings.
//
// Opening parses the XML and the style sheets, applies the animations and reads the root's size.
// Those results stay until the document is closed. Caches and other state of the walk belong to one
// recording.
#include "svg/walk.h"

#include "svg/animation/timeline.h"
#include "svg/external.h"
#include "svg/helpers.h"
#include "svg/omissions.h"
#include "svg/text/text.h"
#include "xml/xinclude.h"

// The table of duplicates (cache.h) grows with the document. A larger one would not stay in the
// processor's cache, and would find little more, since copies of a path tend to be close together.
enum { MIN_DUPLICATE_SLOTS = 16, PARTIAL_DUPLICATE_SLOTS = 128, MAX_DUPLICATE_SLOTS = 8192 };

skr_status skr_svg_open_tree(skr_context *context, const skr_document_options *options,
                             skr_tree *tree, skr_svg **opened) {
  skr_env *env = skr_env_of(context);
  skr_svg *svg = skr_alloc(env, 1, sizeof *svg);
  if (!svg)
    return skr_memory_failure(env);
  *svg = (skr_svg){
      .context = context, .env = env, .options = *options, .tree = tree, .dom = {.tree = tree}};
  skr_svg_warn_of_dynamic_content(svg);
  skr_status status = skr_svg_begin_styles(svg);
  if (status == SKR_OK)
    status = skr_svg_open_timeline(svg);
  if (status == SKR_OK)
    status = skr_svg_read_size(svg);
  if (status == SKR_OK) {
    *opened = svg;
  } else {
    svg->tree = NULL;
    skr_svg_close(svg);
  }
  return status;
}

skr_status skr_svg_open(skr_context *context, const skr_document_options *options,
                        const void *bytes, size_t size, skr_svg **svg) {
  skr_env *env = skr_env_of(context);
  *svg = NULL;
  if (options->error_position)
    *options->error_position = (skr_position){0, 0};
  SKR_TRY(skr_check_limit(env, SKR_LIMIT_INPUT_BYTES, size));
  const skr_bytes copy = {.data = skr_duplicate(env, bytes, size), .size = size};
  return copy.data ? skr_svg_adopt(context, options, copy, svg) : skr_memory_failure(env);
}

static skr_status load_include(skr_env *env, const void *options, const char *url, void **block,
                               size_t *size, const char **fault) {
  skr_bytes bytes = {0};
  SKR_TRY(skr_resource_load(env, options, url, &bytes, fault));
  *block = bytes.data;
  *size = bytes.size;
  return SKR_OK;
}

skr_status skr_svg_adopt(skr_context *context, const skr_document_options *options, skr_bytes bytes,
                         skr_svg **svg) {
  *svg = NULL;
  skr_tree *tree = NULL;
  const skr_xml_loader loader = {.user = options, .load = load_include};
  const skr_tree_options reading = {
      .where = options->error_position, .loader = &loader, .keeps_all = !options->picture_only};
  SKR_TRY(skr_tree_read(skr_env_of(context), bytes.data, bytes.size, &reading, &tree));
  const skr_status status = skr_svg_open_tree(context, options, tree, svg);
  if (status != SKR_OK)
    skr_tree_destroy(tree);
  return status;
}

void skr_svg_close(skr_svg *svg) {
  if (!svg)
    return;
  skr_svg_end_recording(svg);
  skr_svg_close_timeline(svg);
  skr_svg_free_styles(svg);
  skr_tree_destroy(svg->tree);
  skr_free(svg);
}

skr_status skr_svg_begin_recording(skr_svg *svg, skr_context *context, skr_canvas *canvas) {
  svg->context = context;
  svg->env = svg->tree->env = skr_env_of(context);
  SKR_TRY(skr_svg_begin_styles(svg));
  svg->canvas = canvas;
  svg->level = 1;
  const size_t nodes = svg->tree->node_count;
  for (svg->duplicate_slot_count = MIN_DUPLICATE_SLOTS;
       svg->duplicate_slot_count <
       SKR_MIN(nodes, svg->is_partial ? PARTIAL_DUPLICATE_SLOTS : MAX_DUPLICATE_SLOTS);)
    svg->duplicate_slot_count *= 2;
  if (!svg->cache_entries)
    svg->cache_entries = skr_alloc_zeroed(svg->env, nodes, sizeof(void *));
  if (!svg->open_levels)
    svg->open_levels = skr_alloc_zeroed(svg->env, nodes, sizeof(uint32_t));
  svg->duplicate_slots =
      skr_alloc_zeroed(svg->env, svg->duplicate_slot_count, sizeof *svg->duplicate_slots);
  if (!svg->cache_entries || !svg->open_levels || !svg->duplicate_slots)
    return skr_memory_failure(svg->env);
  return skr_path_builder_create(context, &svg->builder);
}

// A partial recording leaves the tables clean for the next, since making them anew would cost as
// much as the document is large.
static void end_node_tables(skr_svg *svg) {
  for (size_t i = 0; i < svg->cached_nodes.count; i++)
    svg->cache_entries[svg->cached_nodes.items[i]] = NULL;
  skr_free(svg->cached_nodes.items);
  if (svg->is_partial)
    return;
  skr_free((void *)svg->cache_entries);
  skr_free(svg->open_levels);
  svg->cache_entries = NULL;
  svg->open_levels = NULL;
}

void skr_svg_end_recording(skr_svg *svg) {
  skr_helpers_destroy(svg->helpers);
  skr_svg_close_external_files(svg);
  skr_svg_free_text(svg);
  for (size_t i = 0; i < svg->paths.count; i++)
    skr_path_release(svg->paths.items[i]);
  for (size_t i = 0; i < svg->images.count; i++)
    skr_image_release(svg->images.items[i]);
  skr_free(svg->paths.items);
  skr_free(svg->images.items);
  skr_free(svg->dashes.items);
  end_node_tables(svg);
  skr_free(svg->duplicate_slots);
  skr_free(svg->shared_ellipses);
  skr_free(svg->css_images.slots);
  skr_arena_free(&svg->arena);
  skr_path_builder_destroy(svg->builder);
  // Clear everything that belongs to the recording.
  *svg = (skr_svg){.context = svg->context,
                   .env = svg->env,
                   .options = svg->options,
                   .tree = svg->tree,
                   .dom = svg->dom,
                   .styles = svg->styles,
                   .cache_entries = svg->cache_entries,
                   .open_levels = svg->open_levels,
                   .size_is_measured = svg->size_is_measured,
                   .shows_backdrops = svg->shows_backdrops || svg->backdrops,
                   .zero_side = svg->zero_side,
                   .scalable = svg->scalable,
                   .view = svg->view,
                   .width = svg->width,
                   .height = svg->height};
}
