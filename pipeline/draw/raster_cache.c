// Replaces a pass's raster commands by kept rasters where it can, and keeps the new ones.
#include "draw/raster_cache.h"

#include "draw/pass.h"

#include <string.h>

// A shape that is larger than the view has a raster for each part that has shown, up to this many.
enum { MAX_PARTS = 16 };

// All that a raster depends on, but its box. It is compared as bytes, and has no padding.
typedef struct raster_identity {
  uint64_t path;   // its handle, or for a path that a pass has made, a hash of its pages
  uint64_t dashes; // a hash of its dash table
  float a, b, c, d, pixel, radius, miter_limit;
  uint32_t flags;
  uint16_t x, y; // the translation within a tile
  uint32_t part; // tells apart rasters that differ only in their boxes
} raster_identity;

// Tiles are counted from the one that holds the translation.
typedef struct kept_raster {
  raster_identity identity;
  skr_tile_box box;
  int32_t tile_x, tile_y; // where that tile was when the raster was made
  uint32_t slot;
  bool listed, own_path;
  struct skr_raster_batch *batch;
} kept_raster;

// The rasters that one pass made. They share blocks, so they are dropped together.
typedef struct skr_raster_batch {
  skr_cache_entry entry;
  uint64_t serial, pinned_by; // of the pass that made it, and of the last that pinned it
  uint32_t cohort;
  size_t count;
  kept_raster rasters[];
} raster_batch;

static void unlist(skr_renderer *renderer, kept_raster *raster) {
  if (raster->listed)
    skr_table_remove(&renderer->rasters, SKR_KEY_OF(raster->identity));
  raster->listed = false;
}

static void drop_batch(skr_renderer *renderer, skr_cache_entry *entry) {
  raster_batch *batch = (raster_batch *)entry;
  skr_stages *stages = renderer->stages;
  for (size_t i = batch->count; i-- > 0;) {
    unlist(renderer, &batch->rasters[i]);
    skr_handles_release(&stages->rasters, &stages->pool, batch->rasters[i].slot);
  }
  if (batch->cohort != NO_COHORT)
    skr_pool_release(&stages->pool, batch->cohort);
  skr_free(batch);
}

// A path that a pass has made cannot be asked. It counts while any of the pass's pictures is there.
static bool paths_are_gone(const skr_renderer *renderer, const skr_cache_entry *entry) {
  const raster_batch *batch = (const raster_batch *)entry;
  for (const kept_raster *raster = batch->rasters; raster < batch->rasters + batch->count;
       raster++) {
    const uint64_t path = raster->identity.path;
    if (raster->listed &&
        (raster->own_path ? skr_is_resident(renderer, batch->serial)
                          : skr_handle_of(&renderer->stages->paths, (uint32_t)path) == path))
      return false;
  }
  return true;
}

static const skr_cache_kind batch_kind = {.is_stale = paths_are_gone, .drop = drop_batch};

// `own_path` is NULL for a path of the picture.
static kept_raster describe(const skr_pass *pass, const raster_command *command,
                            const skr_path *own_path) {
  const skr_renderer *renderer = pass->renderer;
  const uint32_t shift = renderer->stages->device->config.tile_shift + PIXEL_SHIFT;
  const int32_t tile_x = command->x >> shift, tile_y = command->y >> shift;
  const tile_box box = command->box;
  kept_raster raster = {
      .identity = {.path = own_path ? skr_hash_bytes(renderer->seed, own_path->pages,
                                                     own_path->page_bytes)
                                    : skr_handle_of(&renderer->stages->paths, command->path),
                   .a = command->a,
                   .b = command->b,
                   .c = command->c,
                   .d = command->d,
                   .pixel = command->pixel,
                   .radius = command->radius,
                   .miter_limit = command->miter_limit,
                   .flags = command->flags,
                   .x = (uint16_t)(command->x & ((1 << shift) - 1)),
                   .y = (uint16_t)(command->y & ((1 << shift) - 1))},
      .box = {box.x0 - tile_x, box.y0 - tile_y, box.x1 - tile_x, box.y1 - tile_y},
      .tile_x = tile_x,
      .tile_y = tile_y,
      .own_path = own_path != NULL};
  if (command->dashes) { // the word before a table is its length
    const uint32_t *table = pass->dash_tables.items + command->dashes - 1;
    raster.identity.dashes = skr_hash_bytes(renderer->seed, table, table[-1] * sizeof *table);
  }
  return raster;
}

// Yields a kept raster that holds all of `wanted`'s box. If there is none, `wanted` gets a part
// number that is free, for which the least recently used part may have to go.
static const kept_raster *find(skr_renderer *renderer, kept_raster *wanted) {
  kept_raster *oldest = NULL;
  for (; wanted->identity.part < MAX_PARTS; wanted->identity.part++) {
    kept_raster *kept = skr_table_get(&renderer->rasters, SKR_KEY_OF(wanted->identity));
    if (!kept || skr_tile_box_contains(kept->box, wanted->box))
      return kept;
    if (!oldest || kept->batch->pinned_by < oldest->batch->pinned_by)
      oldest = kept;
  }
  wanted->identity.part = oldest->identity.part;
  unlist(renderer, oldest);
  return NULL;
}

static skr_status pin(skr_pass *pass, raster_batch *batch) {
  if (batch->pinned_by == pass->serial)
    return SKR_OK;
  SKR_TRY(skr_array_reserve(pass->renderer->env, &pass->pins, 1));
  skr_cache_pin(pass->renderer, &pass->pins, &batch->entry);
  batch->pinned_by = pass->serial;
  return SKR_OK;
}

// The batch has room for `capacity` rasters. It is transient until they have been made.
static skr_status begin_batch(skr_pass *pass, size_t capacity) {
  skr_renderer *renderer = pass->renderer;
  SKR_TRY(skr_array_reserve(renderer->env, &pass->pins, 1));
  raster_batch *batch = skr_alloc(renderer->env, sizeof *batch + capacity * sizeof(kept_raster), 1);
  if (!batch)
    return skr_memory_failure(renderer->env);
  *batch = (raster_batch){.entry = {.kind = &batch_kind, .transient = true},
                          .serial = renderer->resident_serial};
  pass->new_rasters = batch;
  SKR_TRY(pin(pass, batch));
  return skr_pool_new_cohort(&renderer->stages->pool, &batch->cohort);
}

static skr_status add_to_batch(skr_pass *pass, kept_raster raster, const kept_raster **added) {
  skr_renderer *renderer = pass->renderer;
  raster_batch *batch = raster.batch = pass->new_rasters;
  SKR_TRY(skr_handles_take(&renderer->stages->rasters, renderer->env, &raster.slot));
  skr_handles_disown(&renderer->stages->rasters, raster.slot);
  kept_raster *kept = &batch->rasters[batch->count++];
  *kept = raster;
  *added = kept;
  SKR_TRY(skr_table_add(renderer->env, &renderer->rasters, SKR_KEY_OF(kept->identity), kept));
  kept->listed = true;
  return SKR_OK;
}

// Where the raster of a command is, and how far place must move it.
typedef struct raster_use {
  uint32_t slot;
  int32_t tiles_x, tiles_y;
} raster_use;

// The first round only looks, so that the batch can be given just the room that it needs.
static skr_status find_or_add_all(skr_pass *pass, raster_use *uses, bool adding, size_t *missing) {
  const size_t count = pass->rasters.count;
  const skr_own_path *own = pass->own_paths.items;
  *missing = 0;
  for (size_t i = 0, next = 0; i < count; i++) {
    const bool has_own = next < pass->own_paths.count && own[next].command == i;
    const skr_path *own_path = has_own ? own[next++].path : NULL;
    if (adding && uses[i].slot != UINT32_MAX)
      continue;
    kept_raster wanted = describe(pass, &pass->rasters.items[i], own_path);
    const kept_raster *kept = find(pass->renderer, &wanted);
    if (kept) {
      SKR_TRY(pin(pass, kept->batch));
    } else if (adding) {
      SKR_TRY(add_to_batch(pass, wanted, &kept));
      pass->rasters.items[*missing] = pass->rasters.items[i];
      pass->rasters.items[(*missing)++].raster = kept->slot;
    } else {
      ++*missing;
      uses[i].slot = UINT32_MAX;
      continue;
    }
    uses[i] = (raster_use){.slot = kept->slot,
                           .tiles_x = wanted.tile_x - kept->tile_x,
                           .tiles_y = wanted.tile_y - kept->tile_y};
  }
  return SKR_OK;
}

static skr_status use_kept(skr_pass *pass, raster_use *uses) {
  const int32_t tile_units = PIXEL_UNITS << pass->renderer->stages->device->config.tile_shift;
  size_t missing = 0;
  SKR_TRY(find_or_add_all(pass, uses, /*adding=*/false, &missing));
  if (missing) {
    SKR_TRY(begin_batch(pass, missing));
    SKR_TRY(find_or_add_all(pass, uses, /*adding=*/true, &missing));
  }
  pass->rasters.count = missing;
  for (size_t i = 0; i < pass->places.count; i++) {
    place_command *place = &pass->places.items[i];
    const raster_use use = uses[place->raster - pass->first_slot];
    place->raster = use.slot;
    place->x += use.tiles_x * tile_units;
    place->y += use.tiles_y * tile_units;
  }
  return SKR_OK;
}

skr_status skr_use_kept_rasters(skr_pass *pass, uint32_t *cohort) {
  skr_env *env = pass->renderer->env;
  raster_use *uses = skr_alloc(env, pass->rasters.count, sizeof *uses);
  const skr_status status = uses ? use_kept(pass, uses) : skr_memory_failure(env);
  skr_free(uses);
  *cohort = pass->new_rasters ? pass->new_rasters->cohort : NO_COHORT;
  return status;
}

void skr_keep_new_rasters(skr_pass *pass, uint32_t blocks) {
  raster_batch *batch = pass->new_rasters;
  if (!batch)
    return;
  skr_stages *stages = pass->renderer->stages;
  skr_pool_give(&stages->pool, batch->cohort, blocks);
  batch->entry.bytes = ((uint64_t)blocks << stages->device->config.block_shift) * sizeof(uint32_t) +
                       batch->count * (sizeof(kept_raster) + sizeof(skr_table_slot));
  batch->entry.transient = false;
}
