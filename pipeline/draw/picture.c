// Draws a picture into a surface, or band by band to the host.
//
// The stages up to the sort run once for a region, and render runs once for each of its bands. The
// region is the whole picture unless that has large filters, and shrinks whenever memory runs
// short.
#include "base/bitmap.h"
#include "base/parallel.h"
#include "draw/damage.h"
#include "draw/pass.h"
#include "draw/raster_cache.h"
#include "filter/apply.h"
#include "runtime/surface.h"

// Regions and bands begin at multiples of this many rows, so that they begin with a tile.
enum { ROW_STEP = 32 };

// A band that a GPU sends while the callback has the last one is at most this large, so that the
// first is soon there.
enum { MAX_FETCHED_PIXELS = 4 << 20 };

// The filtered pixels of a region that stay in a CPU's last-level cache. With fewer rows than the
// second number, the margins that blurs need would cost more than is saved.
enum { REGION_FILTERED_PIXELS = 2 << 20, MIN_FILTERED_ROWS = 256 };

// A region that needs more heap than this is halved, if it still can be.
static const size_t REGION_HEAP_BYTES = (size_t)768 << 20;

typedef struct drawing {
  skr_context *context;
  skr_renderer *renderer;
  skr_resident *resident;
  skr_view view;
  uint32_t width, height;
  skr_format format;
  const skr_surface *surface; // or else bands
  const skr_pixels *memory;   // the caller's, which may serve as the surface
  skr_surface borrowed;
  const skr_damage_region *damage; // the only part of the surface to draw, or NULL
  skr_band_callback callback;
  void *user;
  uint32_t done;        // rows
  bool callback_failed; // the failure is the callback's, and not for lack of room
} drawing;

static skr_status lower_picture(const drawing *d, skr_pass *pass, uint32_t bottom) {
  const skr_rect rows = {0, d->done, d->width, bottom};
  const skr_rect shown = skr_view_area(&d->view, d->width, d->height);
  skr_cursor cursor = {.resident = d->resident,
                       .transform = SKR_IDENTITY,
                       .area = skr_rect_intersect(skr_rect_round_out(shown), rows)};
  const bool clipped = !skr_rect_contains(shown, rows);
  if (clipped) {
    SKR_TRY(skr_lower_begin_mask(pass, &cursor));
    SKR_TRY(skr_lower_rect(pass, shown, 0, SKR_OPAQUE_LAYER, &cursor));
    SKR_TRY(skr_lower_begin_masked(pass, &cursor,
                                   (style_group){.opacity = 1, .flags = GROUP_SEES_BACKDROP}));
  }
  cursor.transform = d->view.transform;
  SKR_TRY(skr_lower_nodes(pass, 0, (uint32_t)d->resident->picture->nodes.count, &cursor));
  if (clipped)
    skr_lower_end(pass, &cursor);
  return SKR_OK;
}

// In words. With an odd number of cache lines, a tile's rows do not compete for one set of a cache.
static uint32_t band_stride(const drawing *d) {
  return ((d->width + 15) / 16 | 1) * 16;
}

// Whether the device draws and sends the next band while the callback has this one. A CPU gains
// nothing by that, since drawing and encoding each use all of its cores. A profile takes the steps
// in turn, to time them.
static bool runs_ahead(const drawing *d) {
  return d->callback && d->context->device->can_fetch && !d->context->options.profile;
}

// The rows of the band that begins at `top`, in a region that ends at `bottom`.
static uint32_t band_rows(const drawing *d, uint32_t top, uint32_t bottom) {
  if (d->surface && (d->damage || !d->context->on_progress))
    return bottom - top;
  const skr_device *device = d->context->device;
  // Workers wait for each other at the end of a band, and more of them have more cache.
  const uint64_t scale = skr_device_cpu_shaped(device) ? SKR_MIN((device->units + 3) / 4, 4) : 1;
  const uint64_t most =
      SKR_MIN(scale * device->config.band_pixels, runs_ahead(d) ? MAX_FETCHED_PIXELS : UINT64_MAX);
  const uint64_t pixels =
      skr_affordable_size(d->renderer->stages, most * sizeof(uint32_t)) / sizeof(uint32_t);
  return (uint32_t)SKR_MIN(SKR_MAX(pixels / d->width / ROW_STEP, 1) * ROW_STEP, bottom - top);
}

static skr_status render_band(const drawing *d, const skr_render_job *job, uint32_t top,
                              uint32_t rows) {
  skr_renderer *renderer = d->renderer;
  if (d->damage)
    return skr_render_damaged_rows(renderer->stages, *job, d->damage, d->surface, top, top + rows);
  if (d->surface)
    return skr_render(renderer->stages, job, &d->surface->buffer, d->surface->image, 0, top,
                      top + rows);
  const device_image band = {0, band_stride(d), d->width, rows, skr_pixels_format(d->format)};
  const size_t bytes = (size_t)band.stride * rows * sizeof(uint32_t);
  if (bytes > renderer->band.size) {
    SKR_TRY(skr_buffer_reserve(d->context->device, &renderer->band, bytes));
    skr_buffer_prefault(d->context->device, &renderer->band, 0, bytes);
  }
  return skr_render(renderer->stages, job, &renderer->band, band, top, top, top + rows);
}

// Waits for a band that has been rendered. Its data is set already if it has been fetched.
static skr_status bring_band(const drawing *d, skr_pixels *band) {
  skr_context *context = d->context;
  SKR_TRY(skr_leave_stages(context));
  SKR_TRY(skr_device_wait(context->device));
  const double start = skr_now_ms();
  if (!band->data)
    SKR_TRY(skr_buffer_view(context->device, &d->renderer->band, band->stride * band->height,
                            &band->data));
  context->stats.readback_ms += skr_now_ms() - start;
  return SKR_OK;
}

static skr_status hand_over(drawing *d, const skr_pixels *band) {
  skr_context *context = d->context;
  const double start = skr_now_ms();
  context->env.status = SKR_OK;
  const skr_status status = d->callback(d->user, d->done, band);
  context->stats.encode_ms += skr_now_ms() - start;
  d->callback_failed = status != SKR_OK;
  if (d->callback_failed && context->env.status != status)
    return skr_fail(&context->env, status, "the band callback stopped the drawing: %s",
                    skr_status_name(status));
  return status;
}

// Goes on from a region's first band, which has been rendered.
static skr_status draw_bands(drawing *d, const skr_render_job *job, uint32_t bottom) {
  skr_context *context = d->context;
  skr_pixels next = {NULL, band_stride(d) * sizeof(uint32_t), d->width,
                     band_rows(d, d->done, bottom), d->format};
  while (next.height) {
    skr_pixels band = next;
    const uint32_t end = d->done + band.height;
    next.height = band_rows(d, end, bottom);
    if (d->callback)
      SKR_TRY(bring_band(d, &band));
    if (next.height && runs_ahead(d)) {
      SKR_TRY(render_band(d, job, end, next.height));
      SKR_TRY(skr_buffer_fetch(context->device, &d->renderer->band, next.stride * next.height,
                               &next.data));
    }
    if (d->callback)
      SKR_TRY(hand_over(d, &band));
    d->done = end;
    if (context->on_progress &&
        !context->on_progress(context->progress_user, (double)d->done / d->height))
      return skr_fail(&context->env, SKR_ERROR_CANCELLED, "the progress callback cancelled");
    if (next.height && !next.data)
      SKR_TRY(render_band(d, job, end, next.height));
  }
  return skr_device_wait(context->device);
}

// Leaves `done` as it was if the region has to be drawn again.
static skr_status draw_region(drawing *d, skr_pass *pass, uint32_t bottom) {
  skr_render_job job;
  pool_header header;
  bool replay = false;
  SKR_TRY(lower_picture(d, pass, bottom));
  if (d->damage)
    skr_confine_pass(pass, d->damage);
  SKR_TRY(skr_pass_place(pass, &job));
  job.background = skr_layer_color(skr_to_color16(d->view.background));
  job.debug = d->view.debug;
  SKR_TRY(render_band(d, &job, d->done, band_rows(d, d->done, bottom)));
  SKR_TRY(skr_stages_check(d->renderer->stages, /*rendered=*/true, &header, &replay));
  if (replay)
    return SKR_OK;
  skr_keep_new_rasters(pass, header.taken);
  d->context->stats.placed_keys += header.placed_keys;
  return draw_bands(d, &job, bottom);
}

static skr_status try_region(drawing *d, uint32_t rows) {
  const bool can_halve = rows > ROW_STEP;
  const uint32_t bottom = SKR_MIN(d->done + rows, d->height);
  skr_pass *pass = NULL;
  if (d->damage && !skr_damage_has_rows(d->damage, d->done, bottom)) {
    d->done = bottom;
    return SKR_OK;
  }
  SKR_TRY(
      skr_attempt_begin(d->renderer, d->view.antialias, can_halve ? REGION_HEAP_BYTES : SIZE_MAX));
  SKR_TRY(skr_pass_begin(d->renderer, d->width, bottom, &pass));
  skr_rect near_damage[SKR_MAX_DAMAGE_RECTS];
  skr_node_finder finder = {.env = d->renderer->env, .boxes = near_damage};
  for (; d->damage && finder.box_count < d->damage->count; finder.box_count++)
    near_damage[finder.box_count] =
        skr_rect_grow(d->damage->rects[finder.box_count], SKR_NODE_MARGIN, SKR_NODE_MARGIN);
  pass->damage = d->damage ? &finder : NULL;
  const skr_status status = draw_region(d, pass, pass->height);
  skr_free(finder.found.items);
  skr_pass_end(pass);
  return status;
}

// What the filters of a picture come to, in the pixels of a drawing.
typedef struct filter_load {
  double area;   // of their results
  double margin; // the most rows beyond its result that one draws at full size
} filter_load;

static filter_load measure_filters(const drawing *d, const skr_picture *picture) {
  filter_load load = {0};
  for (uint32_t i = 0; i < picture->nodes.count; i++) {
    const skr_scene_effects *effects = skr_effects_of(picture, &picture->nodes.items[i]);
    if (!effects || !effects->given.filter)
      continue;
    const skr_affine to_pixels = skr_concat(d->view.transform, effects->user);
    const skr_rect source = skr_map_rect(to_pixels, effects->source);
    const skr_rect result =
        skr_map_rect(to_pixels, skr_filter_bounds(effects->given.filter, effects->source));
    const skr_rect box = skr_rect_intersect((skr_rect){0, 0, d->width, d->height}, result);
    if (skr_rect_empty(box))
      continue;
    load.area += (box.x1 - box.x0) * (box.y1 - box.y0);
    if (!skr_holds_one_plain_fill(picture, i))
      load.margin =
          skr_max(skr_min(skr_filter_reach(effects->given.filter) * skr_largest_scale(to_pixels),
                          source.y1 - source.y0),
                  load.margin);
  }
  return load;
}

// The results of a region's filters are all kept until it is rendered. On a CPU it pays to keep
// them small enough to stay in cache, unless going through the picture once more, or the filters'
// margins, cost more than that.
static uint32_t first_region_rows(const drawing *d) {
  const skr_picture *picture = d->resident->picture;
  if (!picture->filter_count || !skr_device_cpu_shaped(d->context->device))
    return d->height;
  const filter_load load = measure_filters(d, picture);
  const double rows =
      d->height * skr_max(REGION_FILTERED_PIXELS, skr_walk_cost(picture)) / skr_max(load.area, 1);
  const double least = skr_max(MIN_FILTERED_ROWS, 4 * load.margin);
  return (uint32_t)skr_min(ceil(skr_max(rows, least) / ROW_STEP) * ROW_STEP, d->height);
}

// When memory runs short, kept work goes first, and then the region is halved. The work of an
// attempt that overflowed a buffer does not count, since that depends on the machine.
static skr_status draw_regions(drawing *d) {
  skr_renderer *renderer = d->renderer;
  for (uint32_t rows = first_region_rows(d); d->done < d->height;) {
    const uint32_t done = d->done;
    const skr_work work = renderer->stages->work;
    const bool had_kept_work = renderer->cache.bytes > 0;
    const skr_status status = try_region(d, rows);
    if (status == SKR_OK && d->done > done)
      continue;
    if (status == SKR_OK) {
      renderer->stages->work = work;
      skr_attempt_discard(renderer);
      rows = skr_stages_fit(renderer->stages, SKR_MIN(rows, d->height - done), ROW_STEP);
      continue;
    }
    skr_renderer_trim(renderer);
    if (!skr_is_short_of_memory(renderer, status) || d->callback_failed ||
        (rows <= ROW_STEP && !had_kept_work))
      return status;
    if (!had_kept_work)
      rows = (rows / 2 + ROW_STEP - 1) / ROW_STEP * ROW_STEP;
  }
  return SKR_OK;
}

// A rough guess, from the costs per segment, node and pixel of ordinary pictures.
static double native_ms(const drawing *d, const skr_picture *picture) {
  const double pixels = (double)d->width * d->height;
  const double per_pixel = 2 + 20 * skr_min((double)picture->filter_count, 8);
  return ((double)picture->segment_count * 50 + (double)picture->node_count * 1500 +
          pixels * per_pixel) /
         1e6 / skr_thread_count(&d->context->env);
}

// Spares the copy of each band, where the kernels can write to the caller's memory.
static void borrow_memory(drawing *d) {
  if (!skr_surface_borrow(d->context, d->memory, &d->borrowed))
    return;
  d->surface = &d->borrowed;
  d->callback = NULL;
}

static skr_status upload_and_draw(drawing *d, const skr_picture *picture) {
  skr_context *context = d->context;
  double start = skr_start_stats(context);
  SKR_TRY(skr_make_resident(d->renderer, picture, &d->resident));
  SKR_TRY(skr_device_wait(context->device));
  const double upload_ms = skr_busy_ms(context) - start;
  start = skr_start_stats(context);
  context->stats.upload_ms = upload_ms;
  d->renderer->resident_serial = d->resident->serial;
  d->renderer->free_node_count = picture->node_count;
  skr_work_begin(d->renderer->stages, d->width, d->height);
  SKR_TRY(draw_regions(d));
  context->stats.work = (uint64_t)d->renderer->stages->work.done;
  return skr_finish_stats(context, start);
}

static skr_status draw_on_device(drawing *d, const skr_picture *picture) {
  SKR_TRY(skr_renderer_of(d->context, &d->renderer));
  if (d->memory)
    borrow_memory(d);
  skr_status status = SKR_OK;
  do {
    skr_drawing_begin(d->renderer);
    status = upload_and_draw(d, picture);
  } while (skr_drawing_end(d->renderer, status) && !d->callback_failed);
  return status;
}

static skr_status draw(drawing *d, const skr_picture *picture, const skr_view *view) {
  skr_context *context = d->context;
  if (!picture)
    return skr_fail(&context->env, SKR_ERROR_ARGUMENT, "the picture is NULL");
  SKR_TRY(skr_import_view(&context->env, view, &d->view));
  SKR_TRY(skr_check_target(&context->env, d->width, d->height, d->format));
  SKR_TRY(
      skr_context_open_for(context, native_ms(d, picture) * skr_max(context->frames_of_work, 1)));
  const skr_status status = draw_on_device(d, picture);
  // The native driver goes on from the first row that has not been handed over.
  return !d->callback_failed && skr_context_fall_back(context, status) ? draw_on_device(d, picture)
                                                                       : status;
}

skr_status skr_render_damage(skr_context *context, const skr_picture *picture, const skr_view *view,
                             const skr_surface *surface, const skr_damage_region *region) {
  drawing d = {.context = context,
               .width = surface->image.width,
               .height = surface->image.height,
               .format = surface->format,
               .surface = surface,
               .damage = region};
  return draw(&d, picture, view);
}

skr_status skr_picture_render(skr_context *context, const skr_picture *picture,
                              const skr_view *view, skr_surface *surface) {
  SKR_TRY(skr_check_surface(context, surface));
  surface->render = 0;
  return skr_render_damage(context, picture, view, surface, /*region=*/NULL);
}

skr_status skr_picture_stream(skr_context *context, const skr_picture *picture,
                              const skr_view *view, uint32_t width, uint32_t height,
                              skr_format format, skr_band_callback callback, void *user) {
  drawing d = {.context = context,
               .width = width,
               .height = height,
               .format = format,
               .callback = callback,
               .user = user};
  return draw(&d, picture, view);
}

skr_status skr_picture_draw(skr_context *context, const skr_picture *picture, const skr_view *view,
                            const skr_pixels *target) {
  SKR_TRY(skr_check_pixels(&context->env, target));
  drawing d = {.context = context,
               .width = target->width,
               .height = target->height,
               .format = target->format,
               .memory = target,
               .callback = skr_copy_band,
               .user = &(skr_band_target){&context->env, target}};
  return draw(&d, picture, view);
}
