// skrender/pdf.h as a library: it refuses wrong use, and fails cleanly. What the files show is
// tested through the command, in tests/programs.
#include "support/plain_context.h"

#include "base/memory.h"

#include <skrender/document.h>
#include <skrender/pdf.h>

#include <string.h>

static const char drawing[] =
    "<svg xmlns='http://www.w3.org/2000/svg' width='40' height='30'>"
    "<pattern id='p' width='.5' height='.5'><circle r='4'/></pattern>"
    "<mask id='m'><rect width='40' height='30' fill='#fff'/><circle r='9'/></mask>"
    "<a href='#text'><rect width='30' height='20' fill='url(#p)' mask='url(#m)'"
    " stroke='red' stroke-dasharray='3'/></a><circle r='9' filter='blur(1px)'/>"
    "<text id='text' y='20'>a\xf0\x9f\xa7\x8a</text></svg>";

typedef struct sink {
  size_t size;
  char tail[7];
  skr_status status;
} sink;

static skr_status count_bytes(void *user, const void *bytes, size_t size) {
  sink *self = user;
  self->size += size;
  if (size >= sizeof self->tail)
    memcpy(self->tail, (const char *)bytes + size - 6, 6);
  return self->status;
}

static skr_document *load(skr_context *context) {
  skr_document_options options = SKR_DOCUMENT_OPTIONS_INIT;
  options.for_pdf = options.picture_only = true;
  skr_document *document = NULL;
  assert_ok(skr_document_load(context, drawing, strlen(drawing), &options, &document));
  return document;
}

static skr_status write_pdf(skr_context *context, const skr_document *document, sink *out) {
  const skr_pdf_options options = {.resolution = 72};
  skr_pdf *pdf = NULL;
  SKR_TRY(skr_pdf_create(context, &options, count_bytes, out, &pdf));
  (void)skr_pdf_add_document(pdf, document, NULL, NULL);
  const skr_status status = skr_pdf_finish(pdf);
  skr_pdf_destroy(pdf);
  return status;
}

static void a_page_outlasts_its_document(void **state) {
  sink out = {0};
  skr_pdf *pdf = NULL;
  assert_ok(skr_pdf_create(*state, NULL, count_bytes, &out, &pdf));
  for (int page = 0; page < 2; page++) {
    skr_document *document = load(*state);
    assert_ok(skr_pdf_add_page(pdf, skr_document_picture(document), NULL, 40, 30));
    skr_document_destroy(document);
  }
  assert_ok(skr_pdf_finish(pdf));
  assert_string_equal(out.tail, "%%EOF\n");
  assert_int_equal(skr_pdf_finish(pdf), SKR_ERROR_ARGUMENT);
  skr_pdf_destroy(pdf);
}

static void a_file_that_is_not_finished_gets_no_end(void **state) {
  sink out = {0};
  skr_pdf *pdf = NULL;
  skr_document *document = load(*state);
  assert_ok(skr_pdf_create(*state, NULL, count_bytes, &out, &pdf));
  assert_ok(skr_pdf_add_document(pdf, document, NULL, NULL));
  assert_int_equal(skr_pdf_add_page(pdf, NULL, NULL, 9, 9), SKR_ERROR_ARGUMENT);
  assert_int_equal(skr_pdf_finish(pdf), SKR_ERROR_ARGUMENT);
  skr_pdf_destroy(pdf);
  assert_string_not_equal(out.tail, "%%EOF\n");
  skr_document_destroy(document);
}

static void the_callback_can_end_it(void **state) {
  skr_document *document = load(*state);
  assert_int_equal(write_pdf(*state, document, &(sink){.status = SKR_ERROR_IO}), SKR_ERROR_IO);
  assert_non_null(strstr(skr_context_message(*state), "write callback"));
  skr_document_destroy(document);
}

static void groups_nested_without_end_meet_the_limit(void **state) {
  enum { DEPTH = 100000 };
  skr_canvas *canvas = NULL;
  skr_picture *picture = NULL;
  assert_ok(skr_canvas_create(*state, &canvas));
  for (int i = 0; i < DEPTH; i++)
    assert_ok(skr_canvas_begin_group(canvas));
  for (int i = 0; i < DEPTH; i++) {
    assert_ok(skr_canvas_fill_rect(canvas, (skr_rect){50, 50, 60, 60}, NULL)); // off the page
    assert_ok(skr_canvas_end_group(canvas, NULL));
  }
  assert_ok(skr_canvas_finish(canvas, &picture));
  skr_canvas_destroy(canvas);
  sink out = {0};
  skr_pdf *pdf = NULL;
  assert_ok(skr_pdf_create(*state, NULL, count_bytes, &out, &pdf));
  assert_int_equal(skr_pdf_add_page(pdf, picture, NULL, 9, 9), SKR_ERROR_LIMIT);
  skr_pdf_destroy(pdf);
  skr_picture_release(picture);
}

static void any_allocation_may_fail(void **state) {
  skr_document *document = load(*state);
  sink whole = {0};
  assert_ok(write_pdf(*state, document, &whole));
  size_t failures = 0;
  for (bool reached = true; reached; failures++) {
    skr_context *context = plain_context(1);
    skr_memory_account *account = skr_env_of(context)->account;
    account->fail_at = account->allocations + failures + 1;
    sink out = {0};
    const skr_status status = write_pdf(context, document, &out);
    reached = account->allocations >= account->fail_at;
    if (status == SKR_OK)
      assert_int_equal(out.size, whole.size);
    else
      assert_true(reached && status == SKR_ERROR_MEMORY);
    skr_context_destroy(context);
  }
  assert_true(failures > 10);
  skr_document_destroy(document);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_page_outlasts_its_document),
      cmocka_unit_test(a_file_that_is_not_finished_gets_no_end),
      cmocka_unit_test(the_callback_can_end_it),
      cmocka_unit_test(groups_nested_without_end_meet_the_limit),
      cmocka_unit_test(any_allocation_may_fail),
  };
  return cmocka_run_group_tests(tests, open_plain_context, close_plain_context);
}
