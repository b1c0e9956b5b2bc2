// Reads a flat list out of a picture.
#include "flat.h"

#include "base/table.h"

#include <skrender/scene.h>

typedef struct reader {
  skr_env *env;
  SKR_ARRAY(flat_shape) shapes;
  SKR_ARRAY(const skr_path *) paths;
  skr_table path_numbers;
  skr_arena arena;
} reader;

static skr_status add_shape(reader *r, const skr_node_info *node) {
  size_t *number =
      skr_table_record(r->env, &r->path_numbers, &r->arena, SKR_KEY_OF(node->path), sizeof *number);
  if (!number)
    return skr_memory_failure(r->env);
  if (!*number) {
    SKR_TRY(skr_array_push(r->env, &r->paths, node->path));
    *number = r->paths.count;
  }
  flat_shape shape = {.path = *number - 1,
                      .transform = node->transform,
                      .color = node->color,
                      .rule = node->rule,
                      .stroked = node->stroke != NULL};
  if (node->stroke)
    shape.stroke = *node->stroke;
  shape.stroke.dashes = NULL;
  shape.stroke.dash_count = 0;
  SKR_TRY(skr_check_limit(r->env, SKR_LIMIT_INSTANCES, r->shapes.count + 1));
  return skr_array_push(r->env, &r->shapes, shape);
}

static skr_status read_nodes(reader *r, skr_nodes nodes) {
  for (skr_node_info node; skr_nodes_next(&nodes, &node);) {
    const bool is_solid = node.path && !node.gradient && !node.image && !node.pattern.picture;
    SKR_TRY(is_solid ? add_shape(r, &node) : read_nodes(r, node.children));
  }
  return SKR_OK;
}

bool flat_list_init(bench *b, const scene *s, flat_list *list) {
  reader r = {.env = skr_env_of(b->context)};
  skr_nodes nodes = skr_picture_nodes(s->picture);
  nodes.transform = s->view.transform;
  const skr_status status = read_nodes(&r, nodes);
  skr_free(r.path_numbers.slots);
  skr_arena_free(&r.arena);
  *list = (flat_list){.paths = r.paths.items,
                      .shapes = r.shapes.items,
                      .path_count = r.paths.count,
                      .shape_count = r.shapes.count};
  if (status == SKR_OK && !list->shape_count)
    return bench_fail(b, s->label, "there is no shape in a solid colour");
  return bench_check(b, status, s->label);
}

void flat_list_free(flat_list *list) {
  skr_free(list->paths);
  skr_free(list->shapes);
}

skr_status flat_list_record(skr_context *context, const flat_list *list, skr_picture **picture) {
  skr_canvas *canvas = NULL;
  SKR_TRY(skr_canvas_create(context, &canvas));
  for (const flat_shape *shape = list->shapes; shape < list->shapes + list->shape_count; shape++) {
    skr_paint paint = SKR_PAINT_INIT;
    paint.color = shape->color;
    skr_canvas_set_transform(canvas, &shape->transform);
    if (shape->stroked)
      skr_canvas_stroke(canvas, list->paths[shape->path], &shape->stroke, &paint);
    else
      skr_canvas_fill(canvas, list->paths[shape->path], shape->rule, &paint);
  }
  const skr_status status = skr_canvas_finish(canvas, picture);
  skr_canvas_destroy(canvas);
  return status;
}

bool flat_walk_next(skr_walk *walk, skr_segment *step) {
  if (!skr_walk_next(walk, step))
    return false;
  const skr_point *p = step->p;
  if (step->verb == VERB_DOT) {
    *step = skr_line(p[0], p[0]);
  } else if (step->verb == VERB_CONIC) {
    const double share = 4 * step->weight / (3 * (1 + step->weight)); // keeps the middle in place
    *step = (skr_segment){
        VERB_CUBIC, 3, {p[0], skr_mix(p[0], p[1], share), skr_mix(p[2], p[1], share), p[2]}, 1};
  }
  return true;
}
