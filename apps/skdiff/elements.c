// Relates a drawing's elements to the pixels that it was drawn to, and names those that lie under
// the pixels that differ.
#include "skdiff/run.h"

#include <skrender/edit.h>

#include <math.h>
#include <stdlib.h>
#include <string.h>

// The topmost are the likeliest causes, and the rest are mostly backgrounds.
enum { MAX_ELEMENTS_PER_REGION = 4 };

// ---- From the document to pixels

static skr_point transform_point(skr_affine m, double x, double y) {
  return (skr_point){m.a * x + m.c * y + m.e, m.b * x + m.d * y + m.f};
}

// An output's transform only scales, shifts and turns by right angles, so two corners are enough.
skr_rect transform_box(skr_affine transform, skr_rect box) {
  const skr_point p = transform_point(transform, box.x0, box.y0);
  const skr_point q = transform_point(transform, box.x1, box.y1);
  return (skr_rect){fmin(p.x, q.x), fmin(p.y, q.y), fmax(p.x, q.x), fmax(p.y, q.y)};
}

static skr_affine inverse(skr_affine m) {
  const double det = m.a * m.d - m.b * m.c;
  return (skr_affine){.a = m.d / det,
                      .b = -m.b / det,
                      .c = -m.c / det,
                      .d = m.a / det,
                      .e = (m.c * m.f - m.d * m.e) / det,
                      .f = (m.b * m.e - m.a * m.f) / det};
}

// --trim cuts at the first column and row that the drawing touches, which only pixels can tell.
static skr_status shift_by_trim(const case_run *self, const skr_picture *picture, skr_view *view,
                                uint32_t width, uint32_t height) {
  skr_view bare = *view;
  bare.background = (skr_color){0};
  bare.debug = SKR_DEBUG_NONE;
  skr_surface *surface = NULL;
  skr_rect box = {0};
  skr_status status = skr_surface_create(self->context, width, height, SKR_FORMAT_RGBA, &surface);
  if (status == SKR_OK)
    status = skr_picture_render(self->context, picture, &bare, surface);
  if (status == SKR_OK)
    status = skr_surface_visible_box(surface, &box);
  skr_surface_destroy(surface);
  if (box.x1 > box.x0) {
    view->transform.e -= box.x0;
    view->transform.f -= box.y0;
  }
  return status;
}

bool find_pixel_transform(case_run *self, role kind, skr_affine *transform) {
  const skr_output_options *output = &self->drawn_with[kind];
  skr_picture *picture = NULL;
  skr_view view = SKR_VIEW_INIT;
  uint32_t width = 0, height = 0;
  skr_status status = skr_output_plan(self->context, self->documents[kind], output, &picture, &view,
                                      &width, &height);
  if (status == SKR_OK && output->trim)
    status = shift_by_trim(self, picture, &view, width, height);
  skr_picture_release(picture);

  // Each quarter turn takes (x, y) to (height - y, x), and swaps the sides.
  const skr_pixels *drawn = skr_image_pixels(self->images[kind]);
  skr_affine m = view.transform;
  for (uint32_t left = output->rotate / 90; left; left--) {
    const double side = left % 2 ? drawn->width : drawn->height;
    m = (skr_affine){.a = -m.b, .b = m.a, .c = -m.d, .d = m.c, .e = side - m.f, .f = m.e};
  }
  *transform = m;
  return check_call(self, kind, status);
}

// ---- Naming

// From a position of the comparison to one of a picture, which has the gaps if it is the smaller.
static double without_gaps(double position, const skr_gap gaps[SKR_MAX_GAPS], bool smaller) {
  double own = position;
  for (int i = 0; smaller && i < SKR_MAX_GAPS; i++)
    own -= fmin(fmax(position - gaps[i].at, 0), gaps[i].size);
  return own;
}

static skr_rect region_in(const test_case *test, role kind, skr_rect region) {
  const case_picture *own = &test->pictures[kind], *other = &test->pictures[!kind];
  const skr_gap *columns = test->comparison->column_gaps, *rows = test->comparison->row_gaps;
  const bool narrower = own->width < other->width, lower = own->height < other->height;
  return (skr_rect){
      without_gaps(region.x0, columns, narrower), without_gaps(region.y0, rows, lower),
      without_gaps(region.x1, columns, narrower), without_gaps(region.y1, rows, lower)};
}

// Climbs until it finds an id. What the document returns lasts only until the next call.
static skr_status describe_element(const case_run *self, skr_document *document,
                                   skr_element element, element_note *note) {
  for (skr_element next = element; next;) {
    const skr_element_place *place = NULL;
    const char *id = NULL;
    skr_status status = skr_document_locate(self->context, document, next, &place);
    if (status != SKR_OK)
      return status;
    const skr_element parent = place->parent;
    if (next == element) {
      note->line = place->line;
      note->tag = strdup(place->name);
    }
    status = skr_document_get_attribute(self->context, document, next, "id", &id);
    if (status != SKR_OK)
      return status;
    if (id) {
      *(next == element ? &note->id : &note->ancestor_id) = strdup(id);
      break;
    }
    next = parent;
  }
  return note->tag ? SKR_OK : SKR_ERROR_MEMORY;
}

static skr_status note_region(const case_run *self, skr_document *document, uint32_t region,
                              skr_rect box) {
  test_case *test = self->test;
  skr_elements found = {0};
  skr_status status = skr_document_elements_in(self->context, document, box, &found);
  skr_element topmost[MAX_ELEMENTS_PER_REGION];
  size_t count = 0;
  for (; count < found.count && count < MAX_ELEMENTS_PER_REGION; count++)
    topmost[count] = found.items[count];
  for (size_t i = 0; status == SKR_OK && i < count; i++) {
    if (!app_make_room(&test->elements, &test->element_capacity, test->element_count,
                       sizeof *test->elements))
      return SKR_ERROR_MEMORY;
    element_note *note = &test->elements[test->element_count];
    *note = (element_note){.region = region};
    status = describe_element(self, document, topmost[i], note);
    if (note->tag) {
      test->element_count++;
    } else {
      free(note->id);
      free(note->ancestor_id);
    }
  }
  return status;
}

// Charts often turn off pointer events on what they draw, and on for invisible areas. Here only
// what is painted counts.
static skr_status hit_what_is_painted(const case_run *self, skr_document *document) {
  skr_elements root = {0};
  const skr_status status = skr_document_select(self->context, document, ":root", &root);
  if (status != SKR_OK || !root.count)
    return status;
  return skr_document_insert(self->context, document, root.items[0], 0,
                             "<style>* { pointer-events: visiblePainted !important }</style>",
                             NULL);
}

void note_elements(case_run *self) {
  const role kind = self->documents[ACTUAL] ? ACTUAL : EXPECTED;
  const skr_comparison *result = self->test->comparison;
  if (!self->documents[kind])
    return;
  const app_error detail = self->detail;
  skr_affine to_pixels;
  bool noted = find_pixel_transform(self, kind, &to_pixels) &&
               check_call(self, kind, hit_what_is_painted(self, self->documents[kind]));
  for (uint32_t i = 0; noted && i < result->region_count; i++) {
    const skr_rect box =
        transform_box(inverse(to_pixels), region_in(self->test, kind, result->regions[i]));
    noted = check_call(self, kind, note_region(self, self->documents[kind], i, box));
  }
  if (!noted) {
    app_fail(&self->detail, "its elements cannot be named: %s", self->detail.text);
    warn_of_case(self, self->detail.text);
  }
  self->detail = detail;
}
