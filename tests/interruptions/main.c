// Interrupts the loading of documents at every point where that can happen: each look at the clock,
// each allocation, and each count towards a limit. The result must be the error for that
// interruption, or else exactly what an undisturbed load gives.
#include "documents.h"

#include "base/memory.h"
#include "support/plain_context.h"

#include <skrender/document.h>
#include <skrender/text.h>

#include <string.h>
#include <sys/resource.h>

#define FONTS "/usr/share/fonts/"

enum { SIDE = 64 };

// ---- The linker sends the library's calls through these two functions.

static size_t clock_checks, cancel_at;

// NOLINTBEGIN(bugprone-reserved-identifier, cert-dcl37-c, cert-dcl51-cpp): the linker's names
skr_status __real_skr_check_clock(skr_env *env), __wrap_skr_check_clock(skr_env *env);
void *__real_skr_arena_refill(skr_env *env, skr_arena *arena, size_t size);
void *__wrap_skr_arena_refill(skr_env *env, skr_arena *arena, size_t size);

// A cancellation is reported only once, so unlike a timeout it is lost if its status is dropped.
skr_status __wrap_skr_check_clock(skr_env *env) {
  if (++clock_checks == cancel_at)
    env->cancelled = true;
  return __real_skr_check_clock(env);
}

// Leaves no room in the arena, so that each of its blocks is an allocation that can fail.
void *__wrap_skr_arena_refill(skr_env *env, skr_arena *arena, size_t size) {
  void *block = __real_skr_arena_refill(env, arena, size);
  arena->left = arena->total = 0;
  return block;
}
// NOLINTEND(bugprone-reserved-identifier, cert-dcl37-c, cert-dcl51-cpp)

// ---- Loading and comparing

typedef struct loaded {
  skr_fonts *fonts;
  skr_document *document;
  skr_picture *element;
  skr_element_info info;
} loaded;

// All that a caller can see of it.
typedef struct result {
  double width, height;
  skr_rect element_box;
  uint8_t pixels[2][SIDE][SIDE][4]; // of the document, and of the element
} result;

static bool supply_resource(void *user, const char *url, const void **bytes, size_t *size) {
  (void)user;
  for (size_t i = 0; i < resource_count; i++) {
    if (strcmp(resources[i].name, url) == 0) {
      *bytes = resources[i].text;
      *size = strlen(resources[i].text);
      return true;
    }
  }
  return false;
}

// Each load has fonts that nothing has used yet, so that opening them is interrupted too.
static loaded prepare(skr_context *context) {
  loaded fresh = {.info = SKR_ELEMENT_INFO_INIT};
  assert_ok(skr_fonts_create(context, &fresh.fonts));
  skr_fonts_use_system(fresh.fonts, false);
  assert_ok(skr_fonts_add_file(fresh.fonts, FONTS "truetype/dejavu/DejaVuSans.ttf"));
  assert_ok(skr_fonts_add_file(fresh.fonts, FONTS "truetype/noto/NotoColorEmoji.ttf"));
  return fresh;
}

// Does whatever an earlier, interrupted call has left undone.
static skr_status load(skr_context *context, const sample *from, loaded *into) {
  skr_document_options options = SKR_DOCUMENT_OPTIONS_INIT;
  options.fonts = into->fonts;
  options.resources_dir = FONTS;
  options.on_resource = supply_resource;
  if (!into->document)
    SKR_TRY(skr_document_load(context, from->text, strlen(from->text), &options, &into->document));
  if (!into->element)
    SKR_TRY(skr_document_element(context, into->document, "t", &into->info, &into->element));
  return SKR_OK;
}

// Draws what was loaded, and frees it.
static void take_result(skr_context *context, loaded *from, result *seen) {
  *seen = (result){.width = skr_document_width(from->document),
                   .height = skr_document_height(from->document),
                   .element_box = from->info.painted};
  const skr_picture *pictures[] = {skr_document_picture(from->document), from->element};
  for (size_t i = 0; i < SKR_COUNT_OF(pictures); i++) {
    const skr_pixels target = {seen->pixels[i], sizeof seen->pixels[i][0], SIDE, SIDE,
                               SKR_FORMAT_RGBA_PREMULTIPLIED};
    assert_ok(skr_picture_draw(context, pictures[i], NULL, &target));
  }
  skr_picture_release(from->element);
  skr_document_destroy(from->document);
  skr_fonts_destroy(from->fonts);
}

static bool same_result(const result *a, const result *b) {
  const skr_rect box = a->element_box, other = b->element_box;
  return a->width == b->width && a->height == b->height && box.x0 == other.x0 &&
         box.y0 == other.y0 && box.x1 == other.x1 && box.y1 == other.y1 &&
         memcmp(a->pixels, b->pixels, sizeof a->pixels) == 0;
}

// Loads a sample with the interruption at its `point`th chance. Returns whether the load got that
// far, and leaves the context as it was.
typedef bool interrupter(skr_context *context, const sample *from, size_t point, loaded *into,
                         skr_status *status);

// After an error the load is finished undisturbed, with the same fonts and the same document. So a
// failure may not leave a fallback value in what they remember either.
static void interrupt_everywhere(skr_context *context, interrupter *interrupt, skr_status error) {
  static const result blank;
  size_t errors = 0;
  for (const sample *from = samples; from < samples + sample_count; from++) {
    result expected, seen;
    loaded undisturbed = prepare(context);
    assert_ok(load(context, from, &undisturbed));
    take_result(context, &undisturbed, &expected);
    assert_memory_not_equal(expected.pixels[1], blank.pixels[1], sizeof blank.pixels[1]);

    bool reached = true;
    for (size_t point = 1; reached; point++) {
      loaded disturbed = prepare(context);
      skr_status status = SKR_OK;
      reached = interrupt(context, from, point, &disturbed, &status);
      if (status != SKR_OK && status != error)
        fail_msg("%s, point %zu: %s", from->name, point, skr_context_message(context));
      errors += status == error;
      assert_ok(load(context, from, &disturbed));
      take_result(context, &disturbed, &seen);
      if (!same_result(&seen, &expected))
        fail_msg("%s, point %zu: another result after \"%s\"", from->name, point,
                 skr_status_name(status));
    }
  }
  assert_true(errors > 0);
}

// ---- The interruptions

static bool cancel(skr_context *context, const sample *from, size_t point, loaded *into,
                   skr_status *status) {
  cancel_at = clock_checks + point;
  *status = load(context, from, into);
  const bool reached = clock_checks >= cancel_at;
  cancel_at = 0;
  if (reached && *status == SKR_OK)
    fail_msg("%s: the cancellation at point %zu was lost", from->name, point);
  return reached;
}

static bool fail_allocation(skr_context *context, const sample *from, size_t point, loaded *into,
                            skr_status *status) {
  skr_memory_account *account = skr_env_of(context)->account;
  account->fail_at = account->allocations + point;
  *status = load(context, from, into);
  const bool reached = account->allocations >= account->fail_at;
  account->fail_at = 0;
  return reached;
}

static skr_limit lowered_limit;

static bool lower_limit(skr_context *context, const sample *from, size_t point, loaded *into,
                        skr_status *status) {
  const uint64_t usual = skr_context_limit(context, lowered_limit);
  assert_ok(skr_context_set_limit(context, lowered_limit, point));
  *status = load(context, from, into);
  assert_ok(skr_context_set_limit(context, lowered_limit, usual));
  return *status != SKR_OK;
}

// With this limit on descriptors, no file can be opened.
static bool forbid_files(skr_context *context, const sample *from, size_t point, loaded *into,
                         skr_status *status) {
  struct rlimit usual;
  assert_int_equal(getrlimit(RLIMIT_NOFILE, &usual), 0);
  if (point > 1) { // the fonts are indexed by now, and are opened again for their glyphs
    const sample first = {"", "<svg width='9' height='9'><text id='t'>\U0001F680</text></svg>"};
    loaded earlier = {.fonts = into->fonts, .info = SKR_ELEMENT_INFO_INIT};
    assert_ok(load(context, &first, &earlier));
    skr_picture_release(earlier.element);
    skr_document_destroy(earlier.document);
  }
  assert_int_equal(setrlimit(RLIMIT_NOFILE, &(struct rlimit){0, usual.rlim_max}), 0);
  *status = load(context, from, into);
  assert_int_equal(setrlimit(RLIMIT_NOFILE, &usual), 0);
  return point == 1;
}

static void a_cancellation_is_never_lost(void **state) {
  interrupt_everywhere(*state, cancel, SKR_ERROR_CANCELLED);
}

static void any_allocation_may_fail(void **state) {
  interrupt_everywhere(*state, fail_allocation, SKR_ERROR_MEMORY);
}

static void a_limit_may_be_passed_anywhere(void **state) {
  static const skr_limit limits[] = {SKR_LIMIT_ELEMENTS, SKR_LIMIT_INSTANCES, SKR_LIMIT_DEPTH};
  for (size_t i = 0; i < SKR_COUNT_OF(limits); i++) {
    lowered_limit = limits[i];
    interrupt_everywhere(*state, lower_limit, SKR_ERROR_LIMIT);
  }
}

static void file_descriptors_may_run_out(void **state) {
  interrupt_everywhere(*state, forbid_files, SKR_ERROR_IO);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_cancellation_is_never_lost),
      cmocka_unit_test(any_allocation_may_fail),
      cmocka_unit_test(a_limit_may_be_passed_anywhere),
      cmocka_unit_test(file_descriptors_may_run_out),
  };
  return cmocka_run_group_tests(tests, open_plain_context, close_plain_context);
}
