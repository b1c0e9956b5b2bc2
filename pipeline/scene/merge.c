// Merges pictures into the one in hand. Each picture's tables go to the end of that one's, so an
// index into them only grows by a constant. Nodes move by stretches, and a reference to a node is
// looked up among those. All places are known beforehand, so each picture is moved on its own
// thread.
#include "scene/merge.h"

#include "base/parallel.h"

#include <string.h>

// Where a picture's tables begin in the merged picture.
typedef struct bases {
  uint32_t paths, strokes, linears, outlines, shaders, effects;
} bases;

typedef struct merger {
  skr_picture *into;
  skr_picture *const *pictures;
  const skr_stretch *stretches;
  uint32_t stretch_count;
  bases *bases;     // by picture
  uint32_t *shifts; // by stretch: what is added to the indices of its nodes, modulo 2^32
} merger;

// 0 stands for none, and stays.
static uint32_t moved_number(uint32_t number, uint32_t base) {
  return number ? number + base : 0;
}

// A fragment's number is one more than the index of its own node.
static skr_fragment moved_fragment(const merger *m, uint32_t picture, skr_fragment fragment) {
  for (uint32_t i = 0; fragment && i < m->stretch_count; i++) {
    const skr_stretch *stretch = &m->stretches[i];
    if (stretch->picture == picture && fragment > stretch->first && fragment <= stretch->end)
      return fragment + m->shifts[i];
  }
  return 0;
}

static void move_nodes(const merger *m, uint32_t index) {
  const skr_stretch stretch = m->stretches[index];
  const bases base = m->bases[stretch.picture];
  const skr_scene_node *nodes = m->pictures[stretch.picture]->nodes.items;
  for (uint32_t i = stretch.first; i < stretch.end; i++) {
    skr_scene_node node = nodes[i];
    if (skr_node_is_shape(&node)) {
      node.shape.outline += base.outlines;
      node.shape.shader_number = moved_number(node.shape.shader_number, base.shaders);
    } else if (node.kind == SKR_NODE_INSTANCE) {
      const skr_fragment first = moved_fragment(m, stretch.picture, node.instance.first);
      node.instance.linear += base.linears;
      node.instance.end += first - node.instance.first;
      node.instance.first = first;
    } else {
      node.group.end += m->shifts[index];
      node.group.effects_number = moved_number(node.group.effects_number, base.effects);
    }
    m->into->nodes.items[i + m->shifts[index]] = node;
  }
}

static void move_picture(void *user, uint32_t index, uint32_t worker) {
  (void)worker;
  const merger *m = user;
  const bases base = m->bases[index];
  skr_picture *from = m->pictures[index], *into = m->into;
  for (size_t i = 0; i < from->paths.count; i++)
    into->paths.items[base.paths + i] = from->paths.items[i];
  for (size_t i = 0; i < from->strokes.count; i++)
    into->strokes.items[base.strokes + i] = from->strokes.items[i];
  for (size_t i = 0; i < from->linears.count; i++)
    into->linears.items[base.linears + i] = from->linears.items[i];
  for (size_t i = 0; i < from->outlines.count; i++) {
    skr_scene_outline outline = from->outlines.items[i];
    outline.path += base.paths;
    outline.linear += base.linears;
    outline.stroke_number = moved_number(outline.stroke_number, base.strokes);
    outline.previous_number = moved_number(outline.previous_number, base.outlines);
    into->outlines.items[base.outlines + i] = outline;
  }
  for (size_t i = 0; i < from->shaders.count; i++) {
    skr_scene_shader shader = from->shaders.items[i];
    shader.original += base.shaders;
    shader.fragment = moved_fragment(m, index, shader.fragment);
    into->shaders.items[base.shaders + i] = shader;
  }
  for (size_t i = 0; i < from->effects.count; i++) {
    skr_scene_effects effects = from->effects.items[i];
    effects.given.clip = moved_fragment(m, index, effects.given.clip);
    effects.given.mask = moved_fragment(m, index, effects.given.mask);
    into->effects.items[base.effects + i] = effects;
  }
  for (uint32_t i = 0; i < m->stretch_count; i++)
    if (m->stretches[i].picture == index)
      move_nodes(m, i);
  // The references to paths, images and filters have moved too.
  from->nodes.count = from->paths.count = from->shaders.count = from->effects.count = 0;
}

static bases counts_of(const skr_picture *picture) {
  return (bases){.paths = (uint32_t)picture->paths.count,
                 .strokes = (uint32_t)picture->strokes.count,
                 .linears = (uint32_t)picture->linears.count,
                 .outlines = (uint32_t)picture->outlines.count,
                 .shaders = (uint32_t)picture->shaders.count,
                 .effects = (uint32_t)picture->effects.count};
}

// Fills the merger's bases and shifts, and makes room. There is one more base, for the end.
static skr_status lay_out(skr_canvas *canvas, merger *m, uint32_t count, size_t *node_count) {
  skr_env *env = canvas->env;
  skr_picture *into = m->into;
  *node_count = into->nodes.count;
  for (uint32_t i = 0; i < m->stretch_count; i++) {
    m->shifts[i] = (uint32_t)*node_count - m->stretches[i].first;
    *node_count += m->stretches[i].end - m->stretches[i].first;
  }
  if (*node_count >= INT32_MAX)
    return skr_fail(env, SKR_ERROR_LIMIT, "a picture has over 2^31 shapes and groups");
  bases end = m->bases[0] = counts_of(into);
  for (uint32_t i = 0; i < count; i++) {
    const bases more = counts_of(m->pictures[i]);
    m->bases[i + 1] = end = (bases){.paths = end.paths + more.paths,
                                    .strokes = end.strokes + more.strokes,
                                    .linears = end.linears + more.linears,
                                    .outlines = end.outlines + more.outlines,
                                    .shaders = end.shaders + more.shaders,
                                    .effects = end.effects + more.effects};
  }
  SKR_TRY(skr_array_reserve(env, &into->nodes, *node_count - into->nodes.count));
  SKR_TRY(skr_array_reserve(env, &into->paths, end.paths - into->paths.count));
  SKR_TRY(skr_array_reserve(env, &canvas->last_outlines, end.paths - into->paths.count));
  SKR_TRY(skr_array_reserve(env, &into->strokes, end.strokes - into->strokes.count));
  SKR_TRY(skr_array_reserve(env, &into->linears, end.linears - into->linears.count));
  SKR_TRY(skr_array_reserve(env, &into->outlines, end.outlines - into->outlines.count));
  SKR_TRY(skr_array_reserve(env, &into->shaders, end.shaders - into->shaders.count));
  return skr_array_reserve(env, &into->effects, end.effects - into->effects.count);
}

static void take_totals(skr_canvas *canvas, skr_picture *from) {
  skr_picture *into = canvas->picture;
  skr_arena_adopt(&into->arena, &from->arena);
  into->segment_count += from->segment_count;
  into->filter_count += from->filter_count;
  into->colored |= from->colored;
  into->crisp |= from->crisp;
  into->erases |= from->erases;
  if (!skr_rect_empty(from->bounds))
    canvas->contents.box = skr_rect_union(canvas->contents.box, from->bounds);
  canvas->contents.blends |= from->blends;
}

static skr_status merge(skr_canvas *canvas, merger *m, uint32_t count) {
  skr_picture *into = m->into;
  size_t node_count = 0;
  SKR_TRY(lay_out(canvas, m, count, &node_count));
  skr_parallel(canvas->env, count, move_picture, m);
  const bases end = m->bases[count];
  while (canvas->last_outlines.count < end.paths)
    canvas->last_outlines.items[canvas->last_outlines.count++] = 0;
  into->nodes.count = node_count;
  into->paths.count = end.paths;
  into->strokes.count = end.strokes;
  into->linears.count = end.linears;
  into->outlines.count = end.outlines;
  into->shaders.count = end.shaders;
  into->effects.count = end.effects;
  for (uint32_t i = 0; i < count; i++)
    take_totals(canvas, m->pictures[i]);
  return SKR_OK;
}

skr_status skr_canvas_merge(skr_canvas *canvas, skr_picture *const *pictures, uint32_t count,
                            const skr_stretch *stretches, uint32_t stretch_count) {
  merger m = {.into = canvas->picture,
              .pictures = pictures,
              .stretches = stretches,
              .stretch_count = stretch_count,
              .bases = skr_alloc(canvas->env, count + 1, sizeof(bases)),
              .shifts = skr_alloc(canvas->env, stretch_count, sizeof(uint32_t))};
  const skr_status status = SKR_RECORD(
      canvas, m.bases && m.shifts ? merge(canvas, &m, count) : skr_memory_failure(canvas->env));
  skr_free(m.bases);
  skr_free(m.shifts);
  return status;
}
