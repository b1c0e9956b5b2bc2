// Reads a flat list out of a picture.
#include "flat.h"

#include "canvas/picture.h"

typedef struct reader {
  skr_env *env;
  const skr_picture *picture;
  SKR_ARRAY(flat_shape) shapes;
} reader;

static flat_shape shape_of(const skr_picture *picture, const skr_node *node, skr_affine transform) {
  const layer_color c = node->shape.color;
  flat_shape shape = {
      .path = node->shape.path,
      .transform = skr_concat(transform, skr_shape_transform(picture, node)),
      .color = {c.r / 65535.0F, c.g / 65535.0F, c.b / 65535.0F, c.a / 65535.0F},
      .rule = node->flags & SKR_NODE_EVEN_ODD ? SKR_FILL_EVEN_ODD : SKR_FILL_NONZERO,
      .stroked = node->shape.stroke != 0,
  };
  if (shape.stroked)
    shape.stroke = picture->strokes.items[node->shape.stroke - 1].given;
  shape.stroke.dashes = NULL;
  shape.stroke.dash_count = 0;
  return shape;
}

static skr_status read_nodes(reader *r, uint32_t first, uint32_t end, skr_affine transform) {
  const skr_node *nodes = r->picture->nodes.items;
  for (uint32_t i = first; i < end; i++) {
    const skr_node *node = &nodes[i];
    if (node->kind == SKR_NODE_FRAGMENT) {
      i = node->group.end - 1;
    } else if (node->kind == SKR_NODE_STAMP) {
      SKR_TRY(read_nodes(r, node->fragment, nodes[node->fragment - 1].group.end,
                         skr_concat(transform, skr_node_transform(r->picture, node))));
    } else if (node->kind == SKR_NODE_SHAPE && !node->shape.shader) {
      SKR_TRY(skr_check_limit(r->env, SKR_LIMIT_INSTANCES, r->shapes.count + 1));
      SKR_TRY(skr_array_push(r->env, &r->shapes, shape_of(r->picture, node, transform)));
    }
  }
  return SKR_OK;
}

bool flat_list_init(bench *b, const scene *s, flat_list *list) {
  reader r = {.env = skr_env_of(b->context), .picture = s->picture};
  const skr_status status = read_nodes(&r, 0, (uint32_t)s->picture->nodes.count, s->view.transform);
  *list =
      (flat_list){s->picture->paths.items, r.shapes.items, s->picture->paths.count, r.shapes.count};
  if (status == SKR_OK && !list->shape_count)
    return bench_fail(b, s->label, "there is no shape in a solid colour");
  return bench_check(b, status, s->label);
}

void flat_list_free(flat_list *list) {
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
