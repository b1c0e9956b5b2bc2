// Gathers what a case leaves out: rectangles, the boxes of elements, and masks.
#include "skdiff/run.h"

#include <stdlib.h>
#include <string.h>

// ---- Elements

// The box gains a pixel on each side, for anti-aliasing and hinting. Where both pictures are drawn,
// the element is left out in both of its places.
static bool add_element_boxes(case_run *self, ignored_parts *parts) {
  const app_list *ids = &self->settings.ignored_ids;
  skr_affine transforms[2];
  for (role kind = EXPECTED; ids->count && kind <= ACTUAL; kind++)
    if (self->documents[kind] && !find_pixel_transform(self, kind, &transforms[kind]))
      return false;
  for (size_t i = 0; i < ids->count; i++) {
    const size_t count_before = parts->rect_count;
    for (role kind = EXPECTED; kind <= ACTUAL; kind++) {
      skr_element_info info = SKR_ELEMENT_INFO_INIT;
      const skr_status status = self->documents[kind]
                                    ? skr_document_element(self->context, self->documents[kind],
                                                           ids->items[i], &info, NULL)
                                    : SKR_ERROR_ARGUMENT;
      if (status == SKR_ERROR_ARGUMENT)
        continue;
      if (!check_call(self, kind, status))
        return false;
      const skr_rect box = transform_box(transforms[kind], info.painted);
      parts->rects[parts->rect_count++] =
          (skr_rect){box.x0 - 1, box.y0 - 1, box.x1 + 1, box.y1 + 1};
    }
    if (parts->rect_count == count_before)
      parts->unknown_id = ids->items[i];
  }
  return true;
}

// ---- Masks

static const uint8_t *pixel_at(const skr_pixels *pixels, size_t index) {
  return (const uint8_t *)pixels->data + index / pixels->width * pixels->stride +
         index % pixels->width * 4;
}

static bool is_light(const uint8_t *pixel) {
  return pixel[0] >= 128 || pixel[1] >= 128 || pixel[2] >= 128;
}

// A mask is painted on transparency, or else on black. One that is painted on white would have the
// opposite of its meaning and pass nearly anything, so an opaque mask must be mostly black.
static bool add_mask(case_run *self, const char *path, const skr_pixels *mask, skr_pixels *all) {
  // A case whose size has changed fails anyway, and its mask may be made for the new size already.
  const skr_pixels *actual = skr_image_pixels(self->images[ACTUAL]);
  if (mask->width != all->width || mask->height != all->height)
    return actual->width != all->width || actual->height != all->height ||
           app_fail(&self->detail, "%s: the mask %s is %u x %u, and the expected picture %u x %u",
                    self->test->name, path, mask->width, mask->height, all->width, all->height);
  const size_t count = (size_t)mask->width * mask->height;
  size_t clear = 0, light = 0;
  for (size_t i = 0; i < count; i++) {
    clear += pixel_at(mask, i)[3] < 128;
    light += is_light(pixel_at(mask, i));
  }
  if (!clear && light > count / 2)
    return app_fail(&self->detail,
                    "%s: the mask %s is opaque and mostly light, so it is unclear what it leaves "
                    "out; paint those parts on a transparent picture",
                    self->test->name, path);
  uint8_t *to = all->data;
  for (size_t i = 0; i < count; i++)
    if (clear ? pixel_at(mask, i)[3] >= 128 : is_light(pixel_at(mask, i)))
      to[4 * i + 3] = 255;
  return true;
}

static bool load_mask(case_run *self, const char *path, skr_pixels *all) {
  app_bytes file = {0};
  skr_image *image = NULL;
  const bool added =
      app_read_file(path, self->settings.app.limits[SKR_LIMIT_INPUT_BYTES], &file, &self->detail) &&
      (skr_image_decode_unmanaged(self->context, file.data, file.size, &image) == SKR_OK ||
       app_session_fail(&self->worker->session, path, &self->detail)) &&
      add_mask(self, path, skr_image_pixels(image), all);
  skr_image_release(image);
  free(file.data);
  return added;
}

bool find_ignored_parts(case_run *self, ignored_parts *parts) {
  const case_settings *settings = &self->settings;
  parts->rect_count = settings->ignored_count;
  memcpy(parts->rects, settings->ignored, parts->rect_count * sizeof *parts->rects);
  if (settings->masks.count) {
    parts->mask = *skr_image_pixels(self->images[EXPECTED]);
    parts->mask.stride = (size_t)parts->mask.width * 4;
    parts->mask.data = calloc(parts->mask.height, parts->mask.stride);
    if (!parts->mask.data)
      return app_fail(&self->detail, "out of memory");
  }
  for (size_t i = 0; i < settings->masks.count; i++)
    if (!load_mask(self, settings->masks.items[i], &parts->mask))
      return false;
  return add_element_boxes(self, parts);
}
