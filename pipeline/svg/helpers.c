// Runs the helpers, and hands their pictures, warnings and costs to the walk; see helpers.h.
#include "svg/helpers.h"

#include "base/parallel.h"
#include "scene/merge.h"
#include "svg/large_groups.h"
#include "svg/walk.h"
#include "xml/tables.h"

#include <string.h>

// A thread of the pool has a small stack, so a helper may go only this much deeper than the walk.
enum { MAX_LEVELS = 64 };

typedef struct warning {
  struct warning *next;
  uint32_t line;
  char message[];
} warning;

// What has come of a chunk, besides its nodes.
typedef struct outcome {
  skr_extent extent;
  warning *warnings, **next_warning;
} outcome;

typedef struct helper {
  skr_env env;
  skr_tree_view view;
  skr_svg *svg; // NULL until it first has work
  skr_canvas *canvas;
  skr_arena warnings;
  outcome *outcome; // of the chunk in hand
  uint64_t instances;
  bool lost_warning;
} helper;

typedef struct skr_helpers {
  helper *each[SKR_MAX_HELPERS];
  atomic_bool failed;

  // The run in hand.
  const skr_svg *svg;
  const skr_item *parent;
  const skr_sibling_run *chunks;
  uint32_t chunk_count, helper_count;
  atomic_uint next_chunk;
  skr_stretch stretches[SKR_MAX_HELPER_CHUNKS];
  outcome outcomes[SKR_MAX_HELPER_CHUNKS];
  skr_picture *pictures[SKR_MAX_HELPERS];
} skr_helpers;

// ---- On a helper's thread

// Opening the document gives only warnings that the walk has given already.
static void keep_warning(void *user, uint32_t line, const char *message) {
  helper *self = user;
  if (!self->outcome)
    return;
  const size_t size = strlen(message) + 1;
  warning *kept = skr_arena_alloc(&self->env, &self->warnings, sizeof *kept + size);
  self->lost_warning |= !kept;
  if (!kept)
    return;
  *kept = (warning){.line = line};
  memcpy(kept->message, message, size);
  *self->outcome->next_warning = kept;
  self->outcome->next_warning = &kept->next;
}

// The helpers together may use what is left of the limit on instances.
static skr_status begin_run(const skr_helpers *all, helper *self, uint32_t worker) {
  const skr_svg *walk = all->svg;
  skr_env *env = &self->env;
  skr_context *context = skr_context_of_job(env);
  skr_env_for_job(walk->env, env);
  skr_take_credit(env);
  // A helper has tables with an entry for each node, and touches only those of its own chunks. The
  // first thread's heap may be in huge pages, where clearing a table costs less than mapping one.
  env->zeroes_lazily = worker > 0;
  env->on_warning = keep_warning;
  env->warning_user = self;
  env->limits[SKR_LIMIT_DEPTH] =
      SKR_MIN(env->limits[SKR_LIMIT_DEPTH], (uint64_t)walk->usage.depth + MAX_LEVELS);
  env->limits[SKR_LIMIT_INSTANCES] =
      (env->limits[SKR_LIMIT_INSTANCES] - walk->usage.instances) / all->helper_count;
  skr_tree *tree = skr_tree_make_view(walk->tree, env, &self->view);
  if (!self->svg) {
    SKR_TRY(skr_svg_open_tree(context, &walk->options, tree, &self->svg));
    SKR_TRY(skr_canvas_create(context, &self->canvas));
  }
  skr_svg *svg = self->svg;
  svg->width = walk->width;
  svg->height = walk->height;
  svg->is_partial = true;
  SKR_TRY(skr_svg_begin_recording(svg, context, self->canvas));
  svg->usage.depth = walk->usage.depth;
  // The walk is inside these, which a use element must know to tell a circular reference.
  for (const skr_node *node = all->parent->node; node; node = node->parent)
    svg->open_levels[node->index] = svg->level;
  skr_canvas_set_transform(self->canvas, &walk->canvas->transform);
  skr_canvas_set_element(self->canvas, walk->canvas->element);
  return SKR_OK;
}

static skr_status take_chunks(skr_helpers *all, uint32_t index, uint32_t worker) {
  helper *self = all->each[index];
  skr_item parent = *all->parent;
  SKR_TRY(begin_run(all, self, worker));
  parent.scope.styles = self->svg->styles.document;
  SKR_TRY(skr_style_in_place(self->svg, parent.node, &parent.style));
  for (uint32_t i = index; !all->failed && i < all->chunk_count; i = all->next_chunk++) {
    self->outcome = &all->outcomes[i];
    *self->outcome = (outcome){.extent = SKR_NO_EXTENT, .next_warning = &self->outcome->warnings};
    const uint32_t first = skr_canvas_node_count(self->canvas);
    SKR_TRY(skr_svg_style_and_record(self->svg, &parent, all->chunks[i], &self->outcome->extent));
    all->stretches[i] =
        (skr_stretch){.picture = index, .first = first, .end = skr_canvas_node_count(self->canvas)};
  }
  self->instances = self->svg->usage.instances;
  for (const skr_node *node = parent.node; node; node = node->parent)
    self->svg->open_levels[node->index] = 0;
  return skr_canvas_finish(self->canvas, &all->pictures[index]);
}

static void run_helper(void *user, uint32_t index, uint32_t worker) {
  skr_helpers *all = user;
  helper *self = all->each[index];
  if (take_chunks(all, index, worker) != SKR_OK || self->lost_warning)
    all->failed = true;
  self->outcome = NULL;
  if (self->svg)
    skr_svg_end_recording(self->svg);
  skr_return_credit(&self->env);
}

// ---- On the walk's thread

// In the order of the chunks, each warning comes where the walk would have given it.
static skr_status take_results(skr_svg *svg, const skr_helpers *all, skr_extent *extent) {
  for (uint32_t i = 0; i < all->chunk_count; i++) {
    skr_extent_add(extent, all->outcomes[i].extent);
    for (const warning *next = all->outcomes[i].warnings; next; next = next->next)
      skr_tree_warn(svg->tree, &(skr_node){.line = next->line}, "%s", next->message);
  }
  for (uint32_t i = 0; i < all->helper_count; i++)
    SKR_TRY(skr_svg_charge(svg, all->each[i]->instances));
  return skr_canvas_merge(svg->canvas, all->pictures, all->helper_count, all->stretches,
                          all->chunk_count);
}

skr_status skr_svg_record_with_helpers(skr_svg *svg, const skr_item *parent,
                                       const skr_sibling_run *chunks, uint32_t chunk_count,
                                       uint32_t helper_count, skr_extent *extent, bool *done) {
  *done = false;
  if (!svg->helpers && !(svg->helpers = skr_alloc_zeroed(svg->env, 1, sizeof *svg->helpers)))
    return skr_memory_failure(svg->env);
  skr_helpers *all = svg->helpers;
  if (all->failed)
    return SKR_OK;
  for (uint32_t i = 0; i < helper_count; i++)
    if (!all->each[i] && !(all->each[i] = skr_alloc_zeroed(svg->env, 1, sizeof(helper))))
      return skr_memory_failure(svg->env);
  all->svg = svg;
  all->parent = parent;
  all->chunks = chunks;
  all->chunk_count = chunk_count;
  all->helper_count = helper_count;
  all->next_chunk = helper_count; // each helper starts with the chunk of its own number
  skr_parallel(svg->env, helper_count, run_helper, all);
  *done = !all->failed;
  const skr_status status = *done ? take_results(svg, all, extent) : SKR_OK;
  for (uint32_t i = 0; i < helper_count; i++) {
    skr_picture_release(all->pictures[i]);
    all->pictures[i] = NULL;
  }
  return status;
}

void skr_helpers_destroy(skr_helpers *helpers) {
  for (size_t i = 0; helpers && i < SKR_MAX_HELPERS && helpers->each[i]; i++) {
    helper *own = helpers->each[i];
    if (own->svg)
      own->svg->tree = NULL; // the view owns nothing
    skr_svg_close(own->svg);
    skr_canvas_destroy(own->canvas);
    skr_arena_free(&own->warnings);
    skr_free(own);
  }
  skr_free(helpers);
}
