// Lowers a run of shapes: the inner loop of lowering.
//
// A small stamp, such as a glyph or a marker, gets one uncut raster for the pass,
// and each of its shapes only a place command. Every other shape gets a raster of its own. A long
// run is lowered on all threads.
#include "base/parallel.h"
#include "base/prefault.h"
#include "draw/shapes.h"

#include <string.h>

// An uncut raster's lines reach 128 pixels. A turn can make a shape's box 1.42 times as large.
enum { MAX_UNCUT_SIZE = 88 };

// A run goes on in parallel once so many nodes in a row have been plain, if so many more may
// follow.
enum { SERIAL_NODES = 128, MIN_PARALLEL_NODES = 2048 };
enum { CHUNK_NODES = 512, MAX_CHUNKS = 256, LISTED_OUTLINES = 128 };

// ---- Shapes with a raster of their own

// A rectangle as large as the picture would leave edges in the tiles that stick out of it, where it
// could neither hide other layers nor be folded into them. So it is stretched over those.
static void stretch_backdrop(const skr_shape_run *run, const skr_scene_node *node,
                             raster_command *command) {
  const skr_pass *pass = run->pass;
  const skr_rect tiles =
      skr_pixels_of(command->box, pass->renderer->stages->device->config.tile_shift);
  const skr_rect shown = skr_rect_intersect(tiles, (skr_rect){0, 0, pass->width, pass->height});
  if (!skr_rect_node_covers(run->picture, node, run->cursor->transform, shown))
    return;
  const skr_path *path = run->picture->paths.items[skr_outline_of(run->picture, node)->path];
  const skr_rect from = path->bounds, to = skr_rect_grow(tiles, 1, 1);
  const double x = (to.x1 - to.x0) / (from.x1 - from.x0), y = (to.y1 - to.y0) / (from.y1 - from.y0);
  const skr_affine stretch = {.a = x,
                              .d = y,
                              .e = to.x0 + (path->origin.x - from.x0) * x,
                              .f = to.y0 + (path->origin.y - from.y0) * y};
  if (skr_max(x, y) < 1e30)
    skr_command_set_transform(command, stretch, skr_max(x, y));
}

inline void skr_set_shape(skr_shape_run *run, uint32_t layer_index, uint32_t raster_index,
                          const skr_scene_node *node, skr_rect box, style_layer layer,
                          bool opaque) {
  const skr_scene_outline *outline = skr_outline_of(run->picture, node);
  const skr_point at = skr_map_point(run->cursor->transform, (skr_point){node->x, node->y});
  raster_command command = skr_command_of(run, outline);
  command.x = skr_raster_units(at.x);
  command.y = skr_raster_units(at.y);
  skr_set_layer(run->pass, layer_index, raster_index, command, box, layer, opaque);
  if (outline->flags & SKR_OUTLINE_RECT && box.x1 - box.x0 >= run->pass->width)
    stretch_backdrop(run, node, &run->pass->rasters.items[raster_index]);
}

// ---- Shapes that share a raster

static inline bool shares_raster(const skr_shape_run *run, const skr_scene_outline *outline) {
  return outline->stamp_size <= run->max_uncut_size && !(outline->flags & SKR_OUTLINE_CRISP);
}

static inline skr_pass_memo *memo_of(const skr_shape_run *run, const skr_scene_node *node) {
  return &run->cursor->resident->outlines[node->shape.outline];
}

// The raster's translation brings the shape to just inside the corner of its box. Hinting depends
// on where the shape ends up, so it is left to render.
static skr_status add_uncut_raster(skr_shape_run *run, const skr_scene_node *node) {
  skr_pass *pass = run->pass;
  const skr_scene_outline *outline = skr_outline_of(run->picture, node);
  const skr_path *path = run->picture->paths.items[outline->path];
  const double reach =
      outline->stroke_number
          ? skr_stroke_reach(&run->picture->strokes.items[outline->stroke_number - 1])
          : 0;
  skr_affine linear = skr_concat(run->cursor->transform,
                                 skr_linear_at(run->picture->linears.items[outline->linear], 0, 0));
  linear.e = linear.f = 0;
  const skr_rect box = skr_rect_round_out(skr_rect_grow(
      skr_map_rect(skr_concat(linear, skr_translation(-path->origin.x, -path->origin.y)),
                   skr_rect_grow(path->bounds, reach, reach)),
      1, 1));
  const uint32_t index = (uint32_t)pass->rasters.count;
  SKR_TRY(skr_grow_pass(pass, 0, 1));
  raster_command *command = &pass->rasters.items[index];
  *command = skr_command_of(run, outline);
  *memo_of(run, node) = (skr_pass_memo){
      .stamp = run->stamp, .index = index, .hinted = command->flags & RASTER_HINTED};
  command->flags = (command->flags & ~(uint32_t)RASTER_HINTED) | RASTER_UNCUT;
  // A curve has more lines the larger it is: from 2 for a dot to 12 at 40 pixels.
  const double lines = path->segment_count * (1 + skr_max(box.x1 - box.x0, box.y1 - box.y0) / 4);
  pass->styles.max_uncut_lines = skr_max(pass->styles.max_uncut_lines, lines);
  command->raster = pass->first_slot + index;
  command->x = skr_raster_units(-box.x0);
  command->y = skr_raster_units(-box.y0);
  command->box = skr_tiles_under((skr_rect){0, 0, box.x1 - box.x0, box.y1 - box.y0},
                                 pass->renderer->stages->device->config.tile_shift);
  return SKR_OK;
}

static inline void set_shared_shape(const skr_shape_run *run, uint32_t layer_index,
                                    const skr_scene_node *node, skr_rect box, style_layer layer) {
  skr_pass *pass = run->pass;
  const skr_pass_memo *memo = memo_of(run, node);
  const raster_command *command = &pass->rasters.items[memo->index];
  const skr_point at = skr_map_point(run->cursor->transform, (skr_point){node->x, node->y});
  pass->places.items[layer_index] = (place_command){
      .raster = command->raster,
      .layer = layer_index | PLACE_UNCUT | (memo->hinted ? PLACE_HINTED : 0),
      .x = skr_raster_units(at.x) - command->x,
      .y = skr_raster_units(at.y) - command->y,
      .clip = skr_tiles_under(box, pass->renderer->stages->device->config.tile_shift)};
  pass->styles.layers.items[layer_index] = layer;
}

inline skr_status skr_add_shape(skr_shape_run *run, const skr_scene_node *node, skr_rect box,
                                style_layer layer, bool opaque) {
  skr_pass *pass = run->pass;
  const skr_scene_outline *outline = skr_outline_of(run->picture, node);
  if (!skr_kernel_takes(run, outline))
    return skr_add_special_shape(run, node, box, layer, opaque);
  const uint32_t layer_index = (uint32_t)pass->places.count;
  if (!shares_raster(run, outline)) {
    SKR_TRY(skr_grow_pass(pass, 1, 1));
    skr_set_shape(run, layer_index, (uint32_t)pass->rasters.count - 1, node, box, layer, opaque);
    return SKR_OK;
  }
  if (memo_of(run, node)->stamp != run->stamp)
    SKR_TRY(add_uncut_raster(run, node));
  SKR_TRY(skr_grow_pass(pass, 1, 0));
  set_shared_shape(run, layer_index, node, box, layer);
  return SKR_OK;
}

// ---- Long runs

// A plain node can be lowered on any thread: it adds at most a layer and a raster command.
static inline bool is_plain(const skr_shape_run *run, const skr_scene_node *node, uint32_t index) {
  if (!skr_node_is_shape(node))
    return skr_node_joins_run(node, index);
  return !node->shape.shader_number && skr_kernel_takes(run, skr_outline_of(run->picture, node));
}

static inline bool find_box(const skr_shape_run *run, const skr_scene_node *node, skr_rect *box) {
  *box = skr_pixels_under(skr_node_box(node), run->cursor);
  return skr_node_is_shape(node) && skr_box_shows(*box);
}

static inline style_layer layer_of(const skr_shape_run *run, const skr_scene_node *node) {
  return (style_layer){.color = skr_layer_color(node->shape.color), .group = run->cursor->group};
}

typedef struct chunk {
  uint32_t first, end;      // of its nodes
  uint32_t layers, rasters; // how many it adds, and then how many the chunks before it add
  // A bit for each of its nodes that shares a raster which has not been made yet. Most that repeat
  // an outline are left out.
  uint64_t lacking[CHUNK_NODES / 64];
} chunk;

// The threads first find how far the run goes and what each chunk adds, and then lower the chunks,
// each straight to its place.
typedef struct parallel_run {
  skr_shape_run run;
  chunk chunks[MAX_CHUNKS];
  uint32_t first_layer, first_raster;
  atomic_bool ended; // a chunk has stopped short, so those that have not begun stay empty
} parallel_run;

static void count_chunk(void *user, uint32_t index, uint32_t worker) {
  (void)worker;
  parallel_run *all = user;
  const skr_shape_run run = all->run;
  const skr_scene_node *nodes = run.picture->nodes.items;
  chunk own = all->chunks[index];
  uint32_t i = own.first;
  uint32_t listed[LISTED_OUTLINES] = {0}; // one more than each, by the low bits of its number
  if (atomic_load_explicit(&all->ended, memory_order_relaxed))
    own.end = i;
  for (skr_rect box; i < own.end && is_plain(&run, &nodes[i], i); i++) {
    if (!find_box(&run, &nodes[i], &box))
      continue;
    const bool shares = shares_raster(&run, skr_outline_of(run.picture, &nodes[i]));
    own.layers++;
    own.rasters += !shares;
    const uint32_t outline = nodes[i].shape.outline;
    if (shares && listed[outline % LISTED_OUTLINES] != outline + 1 &&
        memo_of(&run, &nodes[i])->stamp != run.stamp) {
      listed[outline % LISTED_OUTLINES] = outline + 1;
      own.lacking[(i - own.first) / 64] |= (uint64_t)1 << (i - own.first) % 64;
    }
  }
  if (i < own.end)
    atomic_store_explicit(&all->ended, true, memory_order_relaxed);
  own.end = i;
  all->chunks[index] = own;
}

static skr_status add_uncut_rasters(skr_shape_run *run, const chunk *own) {
  for (size_t word = 0; word < SKR_COUNT_OF(own->lacking); word++)
    for (uint64_t bits = own->lacking[word]; bits; bits &= bits - 1) {
      const skr_scene_node *node =
          &run->picture->nodes.items[own->first + 64 * word + (size_t)__builtin_ctzll(bits)];
      if (memo_of(run, node)->stamp != run->stamp)
        SKR_TRY(add_uncut_raster(run, node));
    }
  return SKR_OK;
}

static void lower_chunk(void *user, uint32_t index, uint32_t worker) {
  (void)worker;
  const parallel_run *all = user;
  skr_shape_run run = all->run;
  const chunk own = all->chunks[index];
  uint32_t layer = all->first_layer + own.layers, raster = all->first_raster + own.rasters;
  for (uint32_t i = own.first; i < own.end; i++) {
    const skr_scene_node *node = &run.picture->nodes.items[i];
    skr_rect box;
    if (!find_box(&run, node, &box))
      continue;
    if (shares_raster(&run, skr_outline_of(run.picture, node)))
      set_shared_shape(&run, layer++, node, box, layer_of(&run, node));
    else
      skr_set_shape(&run, layer++, raster++, node, box, layer_of(&run, node),
                    /*opaque=*/true);
  }
}

// Makes room for a run's layers and for some of the nodes after it, which spares copies.
static skr_status reserve_for_later_runs(skr_pass *pass, size_t layers, size_t later_nodes) {
  const uint64_t more = SKR_MIN(later_nodes, 8 * layers);
  const size_t likely =
      layers + (size_t)skr_affordable_size(pass->renderer->stages, more * sizeof(place_command)) /
                   sizeof(place_command);
  SKR_TRY(skr_array_reserve(pass->renderer->env, &pass->places, likely));
  return skr_array_reserve(pass->renderer->env, &pass->styles.layers, likely);
}

static skr_status lower_in_parallel(const skr_shape_run *run, uint32_t *index, uint32_t end) {
  skr_pass *pass = run->pass;
  parallel_run all = {.run = *run};
  uint32_t count = 0, used = 0;
  for (uint32_t first = *index; first < end && count < MAX_CHUNKS; first += CHUNK_NODES)
    all.chunks[count++] = (chunk){.first = first, .end = SKR_MIN(first + CHUNK_NODES, end)};
  skr_parallel(pass->renderer->env, count, count_chunk, &all);
  // The run ends in the first chunk that stopped short.
  size_t layers = 0, rasters = 0;
  for (; used < count && all.chunks[used].first == *index; used++) {
    chunk *own = &all.chunks[used];
    SKR_TRY(add_uncut_rasters(&all.run, own));
    layers += own->layers;
    rasters += own->rasters;
    own->layers = (uint32_t)layers - own->layers;
    own->rasters = (uint32_t)rasters - own->rasters;
    *index = own->end;
  }
  all.first_layer = (uint32_t)pass->places.count;
  all.first_raster = (uint32_t)pass->rasters.count;
  // If most of this run shows, later ones probably do too.
  if (layers > MIN_PARALLEL_NODES && 2 * layers > *index - all.chunks[0].first)
    SKR_TRY(reserve_for_later_runs(pass, layers, run->picture->nodes.count - *index));
  const size_t capacity = pass->rasters.capacity;
  SKR_TRY(skr_grow_pass(pass, layers, rasters));
  if (pass->rasters.capacity > capacity)
    skr_prefault(pass->renderer->env, pass->rasters.items + all.first_raster,
                 rasters * sizeof(raster_command));
  skr_parallel(pass->renderer->env, used, lower_chunk, &all);
  return SKR_OK;
}

// ---- Runs

// Memos hold for one pass and one linear transform. The pass's latest transform comes first.
static uint64_t memo_stamp(skr_pass *pass, skr_affine transform) {
  for (size_t i = 0; i < SKR_RECENT_LINEARS && pass->recent_linears[i].stamp; i++)
    if (skr_has_linear(transform, pass->recent_linears[i].linear))
      return pass->recent_linears[i].stamp;
  memmove(pass->recent_linears + 1, pass->recent_linears,
          sizeof pass->recent_linears - sizeof *pass->recent_linears);
  pass->recent_linears->linear = (skr_linear){transform.a, transform.b, transform.c, transform.d};
  return pass->recent_linears->stamp = ++pass->renderer->last_serial;
}

// Moves `*index` to the end of the run, and counts the nodes that are plain.
static skr_status lower_in_order(skr_shape_run *run, uint32_t *index, uint32_t *plain) {
  const skr_scene_node *nodes = run->picture->nodes.items;
  uint32_t i = *index;
  for (skr_rect box; i < run->end && skr_node_joins_run(&nodes[i], i); i++) {
    const skr_scene_node *node = &nodes[i];
    *plain += is_plain(run, node, i);
    if (find_box(run, node, &box))
      SKR_TRY(node->shape.shader_number
                  ? skr_add_shaded_shape(run, node, box)
                  : skr_add_shape(run, node, box, layer_of(run, node), /*opaque=*/true));
  }
  *index = i;
  return SKR_OK;
}

skr_status skr_lower_run(skr_pass *pass, uint32_t *index, uint32_t end, const skr_cursor *cursor) {
  const skr_renderer *renderer = pass->renderer;
  const double scale = skr_largest_scale(cursor->transform);
  // Render has no code for sampling an uncut raster.
  const double uncut_size =
      renderer->antialias == SKR_ANTIALIAS_AREA
          ? skr_min(renderer->stages->device->config.uncut_size, MAX_UNCUT_SIZE)
          : -1.0;
  skr_shape_run run = {.pass = pass,
                       .cursor = cursor,
                       .picture = cursor->resident->picture,
                       .max_reach = (float)skr_min(SKR_KERNEL_REACH / scale, 1e37),
                       .max_uncut_size = (float)skr_clamp(uncut_size / scale, -1, 1e37),
                       .stamp = memo_stamp(pass, cursor->transform),
                       .linear = UINT32_MAX,
                       .end = SKR_MIN(end, *index + SERIAL_NODES)};
  uint32_t plain = 0;
  pass->styles.crisp |= run.picture->crisp;
  const skr_status status = lower_in_order(&run, index, &plain);
  skr_dashed_ahead_destroy(run.dashed_ahead);
  SKR_TRY(status);
  const bool goes_parallel = plain == SERIAL_NODES && end - *index > MIN_PARALLEL_NODES &&
                             skr_thread_count(renderer->env) > 1;
  return goes_parallel ? lower_in_parallel(&run, index, end) : SKR_OK;
}
