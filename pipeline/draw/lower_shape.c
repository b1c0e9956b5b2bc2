// Lowers the shapes that take more than a command: those with a shader, with dashes, or too large
// for the kernel.
#include "draw/shapes.h"

// The kernel dashes a shape that sticks out of the area by at most this many pixels. The host
// dashes any other, since it can skip what does not show.
enum { DASHED_MARGIN = 32 };

// In units of work: the host's look at a segment, and its making of a dash or of a new segment.
enum { SEGMENT_WORK = 50, DASH_WORK = 100, NEW_SEGMENT_WORK = 100 };

// Rewrites the shape, unless `ahead` has the result already, and adds its layer.
static skr_status add_prepared(skr_pass *pass, const skr_shape *shape, skr_dashed *ahead,
                               skr_rect box, uint32_t flags, style_layer layer, bool opaque) {
  skr_renderer *renderer = pass->renderer;
  const uint64_t earlier_dashes = renderer->dash_count;
  skr_prepared prepared;
  SKR_TRY(skr_array_reserve(renderer->env, &pass->own_paths, 1));
  if (ahead) {
    prepared = ahead->prepared;
    ahead->prepared.path = NULL;
    renderer->dash_count += ahead->dash_count;
  } else {
    SKR_TRY(skr_prepare_shape(renderer->env, renderer->builder, shape, skr_view_of_box(pass, box),
                              &renderer->dash_count, &prepared));
  }
  const uint32_t layer_index = (uint32_t)pass->places.count;
  const uint32_t raster_index = (uint32_t)pass->rasters.count;
  if (prepared.path) {
    pass->own_paths.items[pass->own_paths.count++] =
        (skr_own_path){.path = prepared.path, .command = raster_index};
    SKR_TRY(skr_grow_pass(pass, 1, 1));
    raster_command command = {.flags = flags};
    skr_command_set_prepared(&command, &prepared);
    skr_set_layer(pass, layer_index, raster_index, command, box, layer, opaque);
  }
  const bool rewritten = prepared.path && prepared.path != shape->path;
  return skr_work_add(
      renderer->stages,
      (double)shape->path->segment_count * SEGMENT_WORK +
          (rewritten ? (double)prepared.path->segment_count * NEW_SEGMENT_WORK : 0) +
          (double)(renderer->dash_count - earlier_dashes) * DASH_WORK);
}

skr_status skr_lower_rect(skr_pass *pass, skr_rect rect, uint32_t flags, style_layer layer,
                          const skr_cursor *cursor) {
  const skr_rect box = skr_pixels_under(rect, cursor);
  if (skr_rect_empty(rect) || !skr_box_shows(box) || !skr_affine_usable(cursor->transform))
    return SKR_OK;
  skr_path *path = NULL;
  skr_path_builder_rect(pass->renderer->builder, rect, 0, 0);
  SKR_TRY(skr_path_builder_finish(pass->renderer->builder, &path));
  layer.group = cursor->group;
  pass->styles.crisp |= (flags & KEY_CRISP) != 0;
  const skr_shape shape = {.path = path, .transform = cursor->transform, .pen = cursor->transform};
  const skr_status status =
      add_prepared(pass, &shape, /*ahead=*/NULL, box, flags | KEY_CONVEX, layer, /*opaque=*/false);
  skr_path_release(path);
  return status;
}

// Appends a table with which the kernel can dash the shape, after a word for its length. `*number`
// is what the raster command takes, or 0 if the kernel cannot do it.
static skr_status add_dash_table(skr_pass *pass, const skr_shape *shape, uint32_t *number) {
  skr_renderer *renderer = pass->renderer;
  skr_dash_tables *tables = &pass->dash_tables;
  uint32_t dashes = 0;
  SKR_TRY(skr_array_push(renderer->env, tables, 0));
  const size_t first = tables->count;
  SKR_TRY(skr_add_dash_table(renderer->env, tables, shape->path, shape->stroke, &dashes));
  tables->items[first - 1] = (uint32_t)(tables->count - first);
  *number = tables->count > first ? (uint32_t)first + 1 : 0;
  SKR_TRY(skr_work_add(renderer->stages, (double)shape->path->segment_count * SEGMENT_WORK));
  return skr_check_limit(renderer->env, SKR_LIMIT_DASHES, renderer->dash_count += dashes);
}

double skr_describe_shape(const skr_shape_run *run, const skr_scene_node *node, skr_shape *shape,
                          skr_stroke *stroke) {
  const skr_picture *picture = run->picture;
  const skr_scene_outline *outline = skr_outline_of(picture, node);
  const skr_affine transform =
      skr_concat(run->cursor->transform, skr_shape_transform(picture, node));
  *shape = (skr_shape){
      .path = picture->paths.items[outline->path], .transform = transform, .pen = transform};
  *stroke = (skr_stroke){0};
  if (!skr_affine_usable(transform))
    return 0;
  if (!outline->stroke_number)
    return 1;
  *stroke = picture->strokes.items[outline->stroke_number - 1];
  shape->stroke = stroke;
  return skr_merge_fine_dashes(stroke, transform);
}

skr_status skr_add_special_shape(skr_shape_run *run, const skr_scene_node *node, skr_rect box,
                                 style_layer layer, bool opaque) {
  skr_pass *pass = run->pass;
  const skr_cursor *cursor = run->cursor;
  const skr_scene_outline *outline = skr_outline_of(run->picture, node);
  skr_shape shape;
  skr_stroke stroke;
  layer.color.a = (uint16_t)(layer.color.a * skr_describe_shape(run, node, &shape, &stroke) + 0.5);
  if (!layer.color.a)
    return SKR_OK;
  uint32_t dashes = 0;
  if (stroke.dash_count && !(outline->flags & SKR_OUTLINE_EXTREME) &&
      outline->reach <= run->max_reach &&
      skr_rect_contains(skr_rect_grow(cursor->area, DASHED_MARGIN, DASHED_MARGIN),
                        skr_map_rect(cursor->transform, skr_node_box(node))))
    SKR_TRY(add_dash_table(pass, &shape, &dashes));
  if (!dashes) {
    skr_dashed *ahead = NULL;
    SKR_TRY(skr_find_dashed(run, node, &ahead));
    return add_prepared(pass, &shape, ahead, box, skr_raster_flags(outline), layer, opaque);
  }
  const uint32_t raster_index = (uint32_t)pass->rasters.count;
  SKR_TRY(skr_grow_pass(pass, 1, 1));
  skr_set_shape(run, (uint32_t)pass->places.count - 1, raster_index, node, box, layer, opaque);
  pass->rasters.items[raster_index].dashes = dashes;
  return SKR_OK;
}

// A pattern with large tiles becomes a group of their shapes, with the shape as its mask.
skr_status skr_add_shaded_shape(skr_shape_run *run, const skr_scene_node *node, skr_rect box) {
  skr_pass *pass = run->pass;
  const skr_scene_shader *shader = &run->picture->shaders.items[node->shape.shader_number - 1];
  const skr_affine user =
      skr_concat(run->cursor->transform, skr_shape_transform(run->picture, node));
  skr_cursor inside = *run->cursor;
  inside.transform = skr_concat(user, shader->transform);
  inside.area = skr_rect_round_out(box);
  style_layer layer = {.color = skr_layer_color(node->shape.color), .group = inside.group};
  if (!skr_pattern_is_large(shader, &inside)) {
    SKR_TRY(skr_lower_shader(pass, shader, &inside, &layer.shader));
    return layer.shader ? skr_add_shape(run, node, box, layer, shader->opaque) : SKR_OK;
  }
  SKR_TRY(skr_lower_begin_mask(pass, &inside));
  layer.group = inside.group;
  SKR_TRY(skr_add_shape(run, node, box, layer, /*opaque=*/false));
  SKR_TRY(
      skr_lower_begin_masked(pass, &inside, (style_group){.opacity = 1, .flags = GROUP_ISOLATES}));
  SKR_TRY(skr_lower_tiles(pass, shader, &inside));
  skr_lower_end(pass, &inside);
  return SKR_OK;
}
