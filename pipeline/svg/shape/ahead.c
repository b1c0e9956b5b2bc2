// Reading path data is half of loading a map, and needs nothing but the text. So before the walk, a
// large document's is read on all threads. What goes wrong here is left to the walk, which meets it
// in its turn and reports it.
#include "svg/shape/shape.h"

#include "base/parallel.h"
#include "geometry/builder.h"

enum { LEAST_INPUT_BYTES = 128 << 10, MOST_NODES_PER_SHAPE = 8, SHARE_BYTES = 16 << 10 };

typedef struct written_shape {
  const char *text;
  skr_outline *outline;
  skr_tag tag;
} written_shape;

typedef struct reading_thread {
  skr_env env;
  skr_path_builder *builder;
} reading_thread;

typedef struct reading {
  skr_env *env;
  SKR_ARRAY(written_shape) shapes;
  SKR_ARRAY(size_t) share_ends;
  skr_path **paths; // of the shapes
  reading_thread *threads;
} reading;

// The next node in document order, but not one in definitions, most of which may never be used.
static const skr_node *next_to_draw(const skr_node *node, const skr_node *root) {
  const bool enters = node->tag == SKR_TAG_SVG || node->tag == SKR_TAG_G || node->tag == SKR_TAG_A;
  if (enters && node->first_child)
    return node->first_child;
  while (node != root && !node->next)
    node = node->parent;
  return node == root ? NULL : node->next;
}

static skr_status list_shapes(skr_svg *svg, reading *r) {
  const skr_node *root = svg->tree->root;
  size_t share_bytes = 0;
  for (const skr_node *node = root; node; node = next_to_draw(node, root)) {
    const skr_attribute *text = skr_written_outline(svg, node);
    if (!text || (svg->notes[node->index] = svg->notes[skr_svg_twin(svg, node, text)->index]))
      continue;
    skr_outline *outline = skr_svg_note(svg, node, sizeof *outline);
    if (!outline)
      return skr_memory_failure(r->env);
    SKR_TRY(skr_array_push(r->env, &r->shapes, (written_shape){text->value, outline, node->tag}));
    share_bytes += text->length;
    if (share_bytes >= SHARE_BYTES) {
      SKR_TRY(skr_array_push(r->env, &r->share_ends, r->shapes.count));
      share_bytes = 0;
    }
  }
  return skr_array_push(r->env, &r->share_ends, r->shapes.count);
}

static skr_path *read_shape(skr_path_builder *builder, const written_shape *shape) {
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

static void read_share(void *user, uint32_t index, uint32_t worker) {
  const reading *r = user;
  reading_thread *thread = &r->threads[worker];
  if (!thread->builder) {
    skr_env_for_job(r->env, &thread->env);
    (void)skr_path_builder_make(&thread->env, &thread->builder);
  }
  if (!thread->builder || skr_must_stop(r->env))
    return;
  for (size_t i = index ? r->share_ends.items[index - 1] : 0; i < r->share_ends.items[index]; i++) {
    const written_shape *shape = &r->shapes.items[i];
    r->paths[i] = read_shape(thread->builder, shape);
    *shape->outline = (skr_outline){.path = r->paths[i], .made = r->paths[i] != NULL};
  }
}

static skr_status read_shapes(skr_svg *svg, reading *r) {
  SKR_TRY(list_shapes(svg, r));
  SKR_TRY(skr_array_reserve(r->env, &svg->paths, r->shapes.count + 1));
  const uint32_t threads = skr_thread_count(r->env);
  r->threads = skr_alloc_zeroed(r->env, threads, sizeof *r->threads);
  if (!r->threads)
    return skr_memory_failure(r->env);
  r->paths = svg->paths.items + svg->paths.count;
  for (size_t i = 0; i < r->shapes.count; i++)
    svg->paths.items[svg->paths.count++] = NULL;
  skr_parallel(r->env, (uint32_t)r->share_ends.count, read_share, r);
  for (uint32_t i = 0; i < threads; i++)
    skr_path_builder_destroy(r->threads[i].builder);
  return SKR_OK;
}

skr_status skr_svg_read_ahead(skr_svg *svg) {
  const skr_tree *tree = svg->tree;
  const uint64_t shapes = (uint64_t)tree->tag_counts[SKR_TAG_PATH] +
                          tree->tag_counts[SKR_TAG_POLYGON] + tree->tag_counts[SKR_TAG_POLYLINE];
  if (tree->input_bytes < LEAST_INPUT_BYTES || shapes < 2 ||
      shapes * MOST_NODES_PER_SHAPE < tree->node_count || skr_thread_count(svg->env) < 2)
    return SKR_OK;
  reading r = {.env = svg->env};
  const skr_status status = read_shapes(svg, &r);
  skr_free(r.shapes.items);
  skr_free(r.share_ends.items);
  skr_free(r.threads);
  return status;
}
