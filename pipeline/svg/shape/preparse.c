// Parses a large document's path data on all threads, before the walk.
//
// That is half of the time of loading a map, and it needs nothing but the attribute's text. The
// results go into the shapes' cache entries. A shape with an error, or one for which a thread had
// no memory, is left unbuilt: the walk then parses it and reports the problem, so warnings come in
// document order.
#include "svg/shape/shape.h"

#include "base/parallel.h"
#include "geometry/builder.h"

enum {
  MIN_INPUT_BYTES =
      128 << 10,           // for a smaller document, waking the threads costs more than it saves
  MAX_NODES_PER_SHAPE = 8, // with fewer shapes than that, so does the search for them
  CHUNK_BYTES = 16 << 10,  // the text that a thread takes at a time
};

typedef struct shape_text {
  const char *text;
  skr_outline *outline; // to be filled
  skr_tag tag;
} shape_text;

// What each thread has for itself.
typedef struct worker {
  skr_env env;
  skr_path_builder *builder;
} worker;

typedef struct preparser {
  skr_env *env;
  SKR_ARRAY(shape_text) shapes;
  SKR_ARRAY(size_t) chunk_ends; // indices into `shapes`
  skr_path **paths;             // one for each shape, within the array that the recording releases
  worker *workers;
} preparser;

// The next node in document order, looking only inside groups. Definitions are skipped, since most
// of them may never be used.
static const skr_node *next_to_draw(const skr_node *node, const skr_node *root) {
  const bool enters = node->tag == SKR_TAG_SVG || node->tag == SKR_TAG_G || node->tag == SKR_TAG_A;
  if (enters && node->first_child)
    return node->first_child;
  while (node != root && !node->next)
    node = node->parent;
  return node == root ? NULL : node->next;
}

// Lists the shapes, and cuts the list into chunks. A shape with the same text as an earlier one
// shares that one's cache entry, and is not listed.
static skr_status list_shapes(skr_svg *svg, preparser *p) {
  const skr_node *root = svg->tree->root;
  size_t chunk_bytes = 0;
  for (const skr_node *node = root; node; node = next_to_draw(node, root)) {
    const skr_attribute *text = skr_outline_text(svg, node);
    if (!text || (svg->cache_entries[node->index] = skr_svg_entry_of_duplicate(svg, node, text)))
      continue;
    skr_outline *outline = NULL;
    SKR_TRY(skr_svg_cache_entry(svg, node, &outline));
    SKR_TRY(
        skr_array_push(p->env, &p->shapes,
                       (shape_text){.text = text->value, .outline = outline, .tag = node->tag}));
    chunk_bytes += text->length;
    if (chunk_bytes >= CHUNK_BYTES) {
      SKR_TRY(skr_array_push(p->env, &p->chunk_ends, p->shapes.count));
      chunk_bytes = 0;
    }
  }
  return skr_array_push(p->env, &p->chunk_ends, p->shapes.count);
}

// NULL if the text is empty or has an error, or if memory has run out.
static skr_path *parse_shape(skr_path_builder *builder, const shape_text *shape) {
  skr_path_reader reader =
      shape->tag == SKR_TAG_PATH ? skr_read_path_data(shape->text) : skr_read_points(shape->text);
  skr_path *path = NULL;
  skr_build_commands(builder, &reader);
  if (shape->tag == SKR_TAG_POLYGON)
    skr_path_builder_close(builder);
  if (*reader.next || !reader.begun)
    skr_path_builder_reset(builder);
  else
    (void)skr_path_builder_finish(builder, &path);
  return path;
}

static void parse_chunk(void *user, uint32_t index, uint32_t thread_index) {
  const preparser *p = user;
  worker *thread = &p->workers[thread_index];
  if (!thread->builder) {
    skr_env_for_job(p->env, &thread->env);
    (void)skr_path_builder_make(&thread->env, &thread->builder);
  }
  if (!thread->builder || skr_must_stop(p->env))
    return;
  skr_take_credit(&thread->env);
  for (size_t i = index ? p->chunk_ends.items[index - 1] : 0; i < p->chunk_ends.items[index]; i++) {
    const shape_text *shape = &p->shapes.items[i];
    p->paths[i] = parse_shape(thread->builder, shape);
    *shape->outline = (skr_outline){.path = p->paths[i], .built = p->paths[i] != NULL};
  }
  skr_return_credit(&thread->env);
}

static skr_status parse_shapes(skr_svg *svg, preparser *p) {
  SKR_TRY(list_shapes(svg, p));
  SKR_TRY(skr_array_reserve(p->env, &svg->paths, p->shapes.count + 1));
  const uint32_t threads = skr_thread_count(p->env);
  p->workers = skr_alloc_zeroed(p->env, threads, sizeof *p->workers);
  if (!p->workers)
    return skr_memory_failure(p->env);
  p->paths = svg->paths.items + svg->paths.count;
  for (size_t i = 0; i < p->shapes.count; i++)
    svg->paths.items[svg->paths.count++] = NULL;
  skr_parallel(p->env, (uint32_t)p->chunk_ends.count, parse_chunk, p);
  for (uint32_t i = 0; i < threads; i++)
    skr_path_builder_destroy(p->workers[i].builder);
  return SKR_OK;
}

skr_status skr_svg_preparse_paths(skr_svg *svg) {
  const skr_tree *tree = svg->tree;
  const uint64_t shapes = (uint64_t)tree->tag_counts[SKR_TAG_PATH] +
                          tree->tag_counts[SKR_TAG_POLYGON] + tree->tag_counts[SKR_TAG_POLYLINE];
  if (tree->input_bytes < MIN_INPUT_BYTES || shapes < 2 ||
      shapes * MAX_NODES_PER_SHAPE < tree->node_count || skr_thread_count(svg->env) < 2)
    return SKR_OK;
  preparser p = {.env = svg->env};
  const skr_status status = parse_shapes(svg, &p);
  skr_free(p.shapes.items);
  skr_free(p.chunk_ends.items);
  skr_free(p.workers);
  return status;
}
