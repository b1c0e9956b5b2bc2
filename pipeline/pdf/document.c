// The calls of skrender/pdf.h: the file, its pages, and their layout.
#include "pdf/writer.h"

#include "codec/encoder.h"
#include "output/plan.h"

#include <cairo-pdf.h>
#include <stdio.h>
#include <time.h>

enum {
  POINTS_PER_INCH = 72,
  LONGEST_SIDE = 65536, // in points, which is 23 m: the most that skr_prepare_shape() takes
  DEFAULT_RESOLUTION = 300,
  MIN_PAGE_SIDE_PIXELS = 1024, // a small drawing is mostly shown enlarged
  MAX_PAGE_PIXELS = 16 << 20,
};

static const int64_t LAST_SECOND_OF_9999 = 253402300799; // a PDF's date has four digits of year

// ---- Failures and memory

skr_status skr_pdf_check(skr_pdf *pdf, cairo_status_t status) {
  if (pdf->status != SKR_OK || status == CAIRO_STATUS_SUCCESS)
    return pdf->status;
  return skr_fail(pdf->env, status == CAIRO_STATUS_NO_MEMORY ? SKR_ERROR_MEMORY : SKR_ERROR_INPUT,
                  "Cairo cannot write the PDF: %s", cairo_status_to_string(status));
}

skr_status skr_pdf_charge(skr_pdf *pdf, size_t bytes) {
  SKR_TRY(skr_charge(pdf->env, bytes));
  pdf->page.charged += bytes;
  return SKR_OK;
}

cairo_surface_t **skr_pdf_cached_surface(skr_pdf *pdf, const void *key, size_t size) {
  return skr_table_record(pdf->env, &pdf->page.surfaces, &pdf->page.arena, key, size,
                          sizeof(cairo_surface_t *));
}

static void forget_page(skr_pdf *pdf) {
  for (uint32_t i = 0; i < pdf->page.surfaces.count; i++)
    cairo_surface_destroy(*(cairo_surface_t **)pdf->page.surfaces.slots[i].value);
  skr_free(pdf->page.surfaces.slots);
  skr_arena_free(&pdf->page.arena);
  skr_refund(pdf->env->account, pdf->page.charged);
  memset(&pdf->page, 0, sizeof pdf->page);
}

// ---- The file

// Cairo writes a few bytes at a time, so they are collected first.
static void flush(skr_pdf *pdf) {
  if (pdf->status == SKR_OK)
    pdf->status = skr_check_clock(pdf->env);
  if (pdf->status == SKR_OK && pdf->buffered)
    pdf->status = skr_call_writer(pdf->env, pdf->write, pdf->user, pdf->buffer, pdf->buffered);
  pdf->buffered = 0;
}

// Cairo is never told of a failure, since some of its ways out of one leak or crash.
static cairo_status_t take_bytes(void *user, const unsigned char *bytes, unsigned size) {
  skr_pdf *pdf = user;
  while (size && !pdf->closed) {
    const size_t part = SKR_MIN(size, sizeof pdf->buffer - pdf->buffered);
    memcpy(pdf->buffer + pdf->buffered, bytes, part);
    pdf->buffered += part;
    bytes += part;
    size -= (unsigned)part;
    if (pdf->buffered == sizeof pdf->buffer)
      flush(pdf);
  }
  return CAIRO_STATUS_SUCCESS;
}

static void describe_file(skr_pdf *pdf) {
  const int64_t given = pdf->options.creation_time;
  const time_t moment = given < 0 ? time(NULL) : (time_t)given;
  struct tm parts;
  char text[64];
  if (gmtime_r(&moment, &parts) && strftime(text, sizeof text, "%Y-%m-%dT%H:%M:%SZ", &parts))
    cairo_pdf_surface_set_metadata(pdf->surface, CAIRO_PDF_METADATA_CREATE_DATE, text);
  (void)snprintf(text, sizeof text, "skrender %s", skr_version());
  cairo_pdf_surface_set_metadata(pdf->surface, CAIRO_PDF_METADATA_CREATOR, text);
  // pdfTeX warns of any figure that is newer than 1.5.
  cairo_pdf_surface_restrict_to_version(
      pdf->surface, pdf->options.version_1_4 ? CAIRO_PDF_VERSION_1_4 : CAIRO_PDF_VERSION_1_5);
}

skr_status skr_pdf_create(skr_context *context, const skr_pdf_options *options,
                          skr_write_callback write, void *user, skr_pdf **pdf) {
  skr_env *env = skr_env_of(context);
  *pdf = NULL;
  const skr_pdf_options chosen = options ? *options : (skr_pdf_options)SKR_PDF_OPTIONS_INIT;
  if (!write)
    return skr_fail(env, SKR_ERROR_ARGUMENT, "no write callback was given");
  if (!(chosen.resolution >= 0 && chosen.resolution <= UINT16_MAX))
    return skr_fail(env, SKR_ERROR_ARGUMENT, "the resolution is not from 0 to 65535 dpi");
  if (chosen.creation_time > LAST_SECOND_OF_9999)
    return skr_fail(env, SKR_ERROR_ARGUMENT, "the creation time lies after the year 9999");
  skr_pdf *made = skr_alloc_zeroed(env, 1, sizeof *made);
  if (!made)
    return skr_memory_failure(env);
  made->context = context;
  made->env = env;
  made->options = chosen;
  made->write = write;
  made->user = user;
  const skr_status status = skr_path_builder_create(context, &made->builder);
  if (status != SKR_OK) {
    skr_pdf_destroy(made);
    return status;
  }
  *pdf = made;
  return SKR_OK;
}

static skr_status check_open(skr_pdf *pdf) {
  if (pdf->status == SKR_OK && pdf->closed)
    return skr_fail(pdf->env, SKR_ERROR_ARGUMENT, "the PDF is finished");
  return pdf->status;
}

skr_status skr_pdf_finish(skr_pdf *pdf) {
  SKR_TRY(check_open(pdf));
  if (!pdf->page_count)
    return pdf->status = skr_fail(pdf->env, SKR_ERROR_ARGUMENT, "a PDF needs a page");
  cairo_surface_finish(pdf->surface);
  pdf->status = skr_pdf_check(pdf, cairo_surface_status(pdf->surface));
  flush(pdf);
  pdf->closed = true;
  return pdf->status;
}

void skr_pdf_destroy(skr_pdf *pdf) {
  if (!pdf)
    return;
  pdf->closed = true;
  cairo_surface_finish(pdf->surface);
  cairo_surface_destroy(pdf->surface);
  skr_pdf_free_fonts(pdf);
  skr_path_builder_destroy(pdf->builder);
  skr_free(pdf);
}

// ---- Pages

// Before 1.18, Cairo cuts off what lies beyond the last whole point of a page whose size was
// changed. Such a page is therefore rounded up. The first size is given when the surface is made.
static skr_status begin_page(skr_pdf *pdf, double width, double height) {
  width = ceil(width * 1e4 - 1e-3) / 1e4; // less the rounding errors of the layout
  height = ceil(height * 1e4 - 1e-3) / 1e4;
  if (!pdf->page_count++) {
    pdf->surface = cairo_pdf_surface_create_for_stream(take_bytes, pdf, width, height);
    SKR_TRY(skr_pdf_check(pdf, cairo_surface_status(pdf->surface)));
    describe_file(pdf);
  } else if (width != pdf->width || height != pdf->height) {
    const bool truncates = cairo_version() < CAIRO_VERSION_ENCODE(1, 18, 0);
    cairo_pdf_surface_set_size(pdf->surface, truncates ? ceil(width) : width,
                               truncates ? ceil(height) : height);
  }
  pdf->width = width;
  pdf->height = height;
  return SKR_OK;
}

static double pixels_per_point(const skr_pdf *pdf, double width, double height) {
  if (pdf->options.resolution > 0)
    return pdf->options.resolution / POINTS_PER_INCH;
  return skr_clamp((double)DEFAULT_RESOLUTION / POINTS_PER_INCH,
                   MIN_PAGE_SIDE_PIXELS / skr_max(width, height),
                   sqrt(MAX_PAGE_PIXELS / (width * height)));
}

static skr_status draw_page(skr_pdf_target page, const skr_picture *picture, const skr_view *view) {
  const skr_color back = view->background;
  if (back.a > 0) {
    cairo_set_source_rgba(page.cairo, back.r, back.g, back.b, back.a);
    cairo_paint(page.cairo);
  }
  skr_nodes nodes = skr_picture_nodes(picture);
  nodes.transform = view->transform;
  page.area = skr_rect_intersect(page.area, skr_view_area(view, LONGEST_SIDE, LONGEST_SIDE));
  if (skr_rect_empty(page.area) || !skr_affine_usable(nodes.transform))
    return SKR_OK;
  cairo_save(page.cairo);
  skr_pdf_clip_rect(page.cairo, page.area);
  SKR_TRY(skr_pdf_draw_isolated(&page, nodes));
  cairo_restore(page.cairo);
  return skr_pdf_add_links(&page, nodes);
}

static skr_status add_page(skr_pdf *pdf, const skr_picture *picture, const skr_view *given,
                           double width, double height) {
  skr_view view;
  SKR_TRY(skr_import_view(pdf->env, given, &view));
  if (!picture || !(width > 0 && height > 0))
    return skr_fail(pdf->env, SKR_ERROR_ARGUMENT, "a page needs a picture and a size");
  if (skr_max(width, height) > LONGEST_SIDE)
    return skr_fail(pdf->env, SKR_ERROR_LIMIT,
                    "a page of %.0f x %.0f pt is too large for PDF, which takes %d on a side",
                    width, height, LONGEST_SIDE);
  SKR_TRY(begin_page(pdf, width, height));
  pdf->page.antialias = view.antialias;
  const skr_pdf_target page = {.pdf = pdf,
                               .cairo = cairo_create(pdf->surface),
                               .area = {0, 0, width, height},
                               .pixels_per_unit = pixels_per_point(pdf, width, height),
                               .holds_text = true};
  skr_status status = draw_page(page, picture, &view);
  if (status == SKR_OK) {
    cairo_show_page(page.cairo);
    status = skr_pdf_check(pdf, cairo_status(page.cairo));
  }
  cairo_destroy(page.cairo);
  forget_page(pdf);
  return status;
}

skr_status skr_pdf_add_page(skr_pdf *pdf, const skr_picture *picture, const skr_view *view,
                            double width, double height) {
  SKR_TRY(check_open(pdf));
  return pdf->status = add_page(pdf, picture, view, width, height);
}

// Turns the plan clockwise, and takes it from pixels to points.
static skr_status add_planned_page(skr_pdf *pdf, const skr_plan *plan,
                                   const skr_output_options *options) {
  const double scale = POINTS_PER_INCH / (options->dpi > 0 ? options->dpi : 96);
  const skr_affine turn = skr_concat(skr_scaling(scale, scale), skr_rotation(options->rotate));
  const skr_rect box = skr_map_rect(turn, (skr_rect){0, 0, plan->width, plan->height});
  const skr_affine to_page = skr_concat(skr_translation(-box.x0, -box.y0), turn);
  skr_view view = plan->view;
  view.transform = skr_concat(to_page, view.transform);
  if (!skr_rect_empty(view.clip))
    view.clip = skr_map_rect(to_page, view.clip);
  return add_page(pdf, plan->picture, &view, box.x1 - box.x0, box.y1 - box.y0);
}

skr_status skr_pdf_add_document(skr_pdf *pdf, const skr_document *document,
                                const skr_output_options *options, const skr_exact_sizes *sizes) {
  SKR_TRY(check_open(pdf));
  const skr_output_options chosen =
      options ? *options : (skr_output_options)SKR_OUTPUT_OPTIONS_INIT;
  const skr_exact_sizes whole = {chosen.width, chosen.height, chosen.page_width,
                                 chosen.page_height};
  skr_plan plan;
  skr_status status =
      skr_plan_output(pdf->context, document, &chosen, sizes ? sizes : &whole, &plan);
  if (status == SKR_OK && chosen.trim)
    status = skr_trim_plan(pdf->context, &plan);
  if (status == SKR_OK)
    status = add_planned_page(pdf, &plan, &chosen);
  skr_picture_release(plan.picture);
  return pdf->status = status;
}
