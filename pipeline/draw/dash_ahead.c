// Dashes the curves of a run of shapes on all threads.
//
// Measuring curves is slow, and takes double, so the host does it. When lowering meets the first
// dashed curve of a run, threads dash the later ones too, and lowering then picks up their paths in
// order. Only then is their work counted, so a long path, one with very many dashes, and one that
// fails are left for lowering to dash itself.
#include "base/parallel.h"
#include "draw/shapes.h"
#include "geometry/builder.h"

enum {
  SHAPES_PER_JOB = 4, // a curve takes some microseconds
  // Of a shape that is dashed ahead.
  MAX_SEGMENTS = 256,
  MAX_DASHES = 4096,
};

struct skr_dashed_ahead {
  const skr_shape_run *run;
  uint32_t count, next; // lowering has passed the shapes before `next`
  skr_dashed shapes[];
};

static bool is_dashed_curve(const skr_picture *picture, const skr_scene_node *node) {
  if (!skr_node_is_shape(node))
    return false;
  const skr_scene_outline *outline = skr_outline_of(picture, node);
  const skr_path *path = picture->paths.items[outline->path];
  return outline->flags & SKR_OUTLINE_DASHED && path->has_curves &&
         path->segment_count <= MAX_SEGMENTS;
}

static void dash_shape(skr_env *env, skr_path_builder *builder, const skr_shape_run *run,
                       skr_dashed *self) {
  const skr_rect box = skr_pixels_under(skr_node_box(self->node), run->cursor);
  skr_shape shape;
  skr_stroke stroke;
  self->succeeded = skr_box_shows(box) &&
                    skr_describe_shape(run, self->node, &shape, &stroke) > 0 &&
                    skr_prepare_shape(env, builder, &shape, skr_view_of_box(run->pass, box),
                                      &self->dash_count, &self->prepared) == SKR_OK;
}

static void dash_shapes(void *user, uint32_t job, uint32_t worker) {
  (void)worker;
  skr_dashed_ahead *ahead = user;
  skr_env env;
  skr_env_for_job(ahead->run->pass->renderer->env, &env);
  env.limits[SKR_LIMIT_DASHES] = MAX_DASHES;
  skr_path_builder *builder = NULL;
  if (skr_path_builder_make(&env, &builder) != SKR_OK)
    return;
  for (uint32_t i = job * SHAPES_PER_JOB; i < SKR_MIN((job + 1) * SHAPES_PER_JOB, ahead->count);
       i++)
    dash_shape(&env, builder, ahead->run, &ahead->shapes[i]);
  skr_path_builder_destroy(builder);
}

// Lists the dashed curves from `first` to the end of the run, and dashes them if there are enough.
static skr_status dash_ahead(skr_shape_run *run, const skr_scene_node *first) {
  skr_env *env = run->pass->renderer->env;
  const skr_scene_node *nodes = run->picture->nodes.items;
  const uint32_t start = (uint32_t)(first - nodes);
  uint32_t end = start, count = 0;
  for (; end < run->end && skr_node_joins_run(&nodes[end], end); end++)
    count += is_dashed_curve(run->picture, &nodes[end]);
  if (count <= SHAPES_PER_JOB || skr_thread_count(env) < 2)
    return SKR_OK;
  skr_dashed_ahead *ahead = run->dashed_ahead =
      skr_alloc_zeroed(env, 1, sizeof *ahead + count * sizeof(skr_dashed));
  if (!ahead)
    return skr_memory_failure(env);
  ahead->run = run;
  for (uint32_t i = start; i < end; i++)
    if (is_dashed_curve(run->picture, &nodes[i]))
      ahead->shapes[ahead->count++].node = &nodes[i];
  skr_parallel(env, (count - 1) / SHAPES_PER_JOB + 1, dash_shapes, ahead);
  return SKR_OK;
}

skr_status skr_find_dashed(skr_shape_run *run, const skr_scene_node *node, skr_dashed **found) {
  const skr_renderer *renderer = run->pass->renderer;
  *found = NULL;
  if (!is_dashed_curve(run->picture, node) ||
      renderer->dash_count + MAX_DASHES > renderer->env->limits[SKR_LIMIT_DASHES])
    return SKR_OK;
  if (!run->has_looked_ahead)
    SKR_TRY(dash_ahead(run, node));
  run->has_looked_ahead = true;
  skr_dashed_ahead *ahead = run->dashed_ahead;
  while (ahead && ahead->shapes[ahead->next].node != node)
    ahead->next++;
  if (ahead && ahead->shapes[ahead->next].succeeded)
    *found = &ahead->shapes[ahead->next];
  return SKR_OK;
}

void skr_dashed_ahead_destroy(skr_dashed_ahead *ahead) {
  for (uint32_t i = 0; ahead && i < ahead->count; i++)
    skr_path_release(ahead->shapes[i].prepared.path);
  skr_free(ahead);
}
