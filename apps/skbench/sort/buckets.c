// A tap on the device's driver copies the buffers of each launch of the segmented sort.
#include "buckets.h"

#include "platforms/launch.h"
#include "runtime/context.h"

#include <skrender/document.h>

#include <math.h>
#include <string.h>

typedef struct tap {
  skr_driver driver; // first, so that the device's pointer to it leads here
  const skr_driver *tapped;
  app_bytes keys, segments;
} tap;

static skr_status append_buckets(tap *to, skr_device *device, const skr_launch *launch,
                                 uint32_t (*table)[2], uint32_t count) {
  skr_buffers_of_hotsort64_segments buffers;
  memcpy(&buffers, launch->buffers, sizeof buffers);
  void *keys = NULL;
  SKR_TRY(skr_buffer_read(device, buffers.segments, 0, table, count * sizeof *table));
  SKR_TRY(skr_buffer_view(device, buffers.keys, buffers.keys->size, &keys));
  for (uint32_t i = 0; i < count; i++) {
    const uint32_t segment[2] = {(uint32_t)(to->keys.size / 8), table[i][1]};
    if (!app_bytes_append(&to->segments, segment, sizeof segment) ||
        (segment[1] &&
         !app_bytes_append(&to->keys, (uint64_t *)keys + table[i][0], (size_t)segment[1] * 8)))
      return skr_fail(device->env, SKR_ERROR_MEMORY, "no memory for a copy of the buckets");
  }
  return SKR_OK;
}

static skr_status launch_through_tap(skr_device *device, const skr_launch *launch) {
  tap *through = (tap *)device->driver;
  skr_status status = SKR_OK;
  if (strcmp(launch->kernel, "hotsort64_segments") == 0) {
    const uint32_t count = ((const sort_params *)launch->params)->count;
    uint32_t(*table)[2] = skr_alloc(device->env, count, sizeof *table);
    status = table ? append_buckets(through, device, launch, table, count)
                   : skr_memory_failure(device->env);
    skr_free(table);
  }
  return status == SKR_OK ? through->tapped->launch(device, launch) : status;
}

static skr_status draw(skr_context *context, const skr_document *document, uint32_t width) {
  const double scale = width / skr_document_width(document);
  const double height = fmax(1, round(skr_document_height(document) * scale));
  SKR_TRY(skr_check_size(&context->env, width, height));
  skr_view view = SKR_VIEW_INIT;
  view.transform.a = view.transform.d = scale;
  return skr_picture_stream(context, skr_document_picture(document), &view, width, (uint32_t)height,
                            SKR_FORMAT_RGBA, NULL, NULL);
}

bool capture_buckets(bench *b, const char *path, uint32_t width, sort_work *work) {
  skr_device *device = b->context->device;
  tap listening = {.driver = *device->driver, .tapped = device->driver};
  listening.driver.launch = launch_through_tap;
  skr_document *document = NULL;
  skr_status status = skr_document_load_file(b->context, path, NULL, &document);
  // The first frame grows the buffers, so that the second has no replay.
  if (status == SKR_OK)
    status = draw(b->context, document, width);
  device->driver = &listening.driver;
  if (status == SKR_OK)
    status = draw(b->context, document, width);
  device->driver = listening.tapped;
  skr_document_destroy(document);
  *work = (sort_work){64, (uint32_t)(listening.keys.size / 8), listening.keys.data,
                      (uint32_t *)listening.segments.data, (uint32_t)(listening.segments.size / 8)};
  return bench_check(b, status, path) &&
         (work->count || bench_fail(b, path, "the scene has no keys to sort"));
}
