// The calls of skrender/animation.h on a document: when it moves, and moving it.
#include "animation.h"

#include <skrender/animation.h>

#include <math.h>
#include <stdlib.h>
#include <string.h>

void check_moments(const moment *moments, size_t count) {
  static drawing loaded, moved;
  for (const moment *m = moments; m < moments + count; m++) {
    skr_document_options options = SKR_DOCUMENT_OPTIONS_INIT;
    options.time = m->time;
    draw(m->text, &options, &loaded);
    skr_document *document = load(m->text, NULL);
    assert_ok(skr_document_set_time(test_context(), document, m->time / 2 + 0.37));
    assert_ok(skr_document_set_time(test_context(), document, m->time));
    draw_document(document, &moved);
    skr_document_destroy(document);
    assert_draws_like(&loaded, m->plain, m->name);
    if (memcmp(&loaded, &moved, sizeof moved) != 0)
      fail_msg("%s: the document differs when it is moved to the moment", m->name);
  }
}

#define GROW(attributes)                                                                           \
  "<rect height='8'><animate attributeName='width' from='0' to='64' " attributes "/></rect>"
#define SPIN(value)                                                                                \
  "<style>@keyframes k { to { rotate: 1turn } }</style>"                                           \
  "<rect width='8' height='8' style='animation: k " value "'/>"
#define LOOP(attributes) GROW("repeatCount='indefinite' " attributes)

static void a_document_knows_when_it_moves(void **state) {
  (void)state;
  static const struct {
    const char *text;
    skr_timing_info timing;
  } cases[] = {
      {"<rect width='8' height='8'/>", {.seamless = true}},
      {GROW("begin='click' dur='1'") SPIN("1s paused infinite"), {.seamless = true}},
      {GROW("begin='1' dur='2' repeatCount='2'") SPIN("3s"), {5, 5, .seamless = true}},
      {LOOP("dur='2'") SPIN("3s infinite"), {6, .loop = 6, .seamless = true}},
      {SPIN("1.5s alternate infinite"), {3, .loop = 3, .seamless = true}},
      {LOOP("dur='.333'") LOOP("dur='2'"), {2, .loop = 2, .seamless = true}},
      {LOOP("dur='2' begin='.5'"), {2, .loop = 2, .loop_start = 2, .seamless = true}},
      {LOOP("dur='2'") GROW("dur='3'"), {4, 3, 2, .seamless = true}},
      {LOOP("dur='11'") LOOP("dur='13'"), {13, .loop = 13}},
      {"<image width='9' height='9' href=\"data:image/svg+xml,&lt;svg "
       "xmlns='http://www.w3.org/2000/svg'>&lt;set attributeName='fill' to='red' begin='7'/>"
       "&lt;/svg>\"/>",
       {7, 7, .seamless = true}},
  };
  for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
    skr_document_options options = SKR_DOCUMENT_OPTIONS_INIT;
    options.picture_only = true;
    skr_document *document = load(cases[i].text, &options);
    const skr_timing_info got = *skr_document_timing(document), *want = &cases[i].timing;
    skr_document_destroy(document);
    if (got.duration != want->duration || got.end != want->end || got.loop != want->loop ||
        got.loop_start != want->loop_start || got.seamless != want->seamless)
      fail_msg("case %zu lasts %g, ends at %g, and loops from %g every %g", i, got.duration,
               got.end, got.loop_start, got.loop);
  }
}

static void a_cycle_of_syncbases_is_a_loop(void **state) {
  (void)state;
  skr_document *document =
      load(GROW("id='a' begin='0;b.end+.25' dur='1'") GROW("id='b' begin='a.end' dur='.5'"), NULL);
  assert_true(skr_document_timing(document)->loop == 1.75);
  assert_true(skr_document_timing(document)->end == 0);
  skr_document_destroy(document);
}

static void earlier_pictures_stay_as_they_are(void **state) {
  (void)state;
  static drawing drawn;
  skr_document *document = load(GROW("dur='4' fill='freeze'"), NULL);
  assert_ok(skr_document_set_time(test_context(), document, 1));
  skr_picture *picture = skr_picture_retain(skr_document_picture(document));
  assert_ok(skr_document_set_time(test_context(), document, SKR_TIME_AT_REST));
  draw_document(document, &drawn);
  assert_draws_like(&drawn, "<rect width='64' height='8'/>", "back at rest");
  skr_document_destroy(document);
  const skr_pixels pixels = {drawn.pixels, sizeof drawn.pixels[0], SIDE, SIDE,
                             SKR_FORMAT_RGBA_PREMULTIPLIED};
  assert_ok(skr_picture_draw(test_context(), picture, NULL, &pixels));
  assert_draws_like(&drawn, "<rect width='16' height='8'/>", "the earlier picture");
  skr_picture_release(picture);
}

static void the_size_is_the_one_at_rest(void **state) {
  (void)state;
  skr_document_options options = SKR_DOCUMENT_OPTIONS_INIT;
  options.time = 1;
  skr_document *document = load(
      "<svg xmlns='http://www.w3.org/2000/svg'>" GROW("dur='4' fill='freeze'") "</svg>", &options);
  assert_true(skr_document_width(document) == 64);
  skr_document_destroy(document);
}

static void an_animated_picture_file_stays_still_and_warns(void **state) {
  (void)state;
  skr_document_options options = SKR_DOCUMENT_OPTIONS_INIT;
  options.resources_dir = SKR_SOURCE_DIR "/tests/goldens/images/files";
  skr_document_destroy(load("<image href='two-frames.gif'/>", &options));
  assert_string_equal(test_warnings(), "");
  options.time = 1;
  skr_document_destroy(load("<image href='transparent.gif'/><image href='lossy.webp'/>", &options));
  assert_string_equal(test_warnings(), "");
  skr_document_destroy(load("<image href='two-frames.gif'/>", &options));
  assert_contains(test_warnings(), "first frame");
}

static void bad_times_are_refused(void **state) {
  (void)state;
  skr_document_options options = SKR_DOCUMENT_OPTIONS_INIT;
  skr_document *document = load(GROW("dur='1'"), NULL);
  assert_int_equal(skr_document_set_time(test_context(), document, NAN), SKR_ERROR_ARGUMENT);
  assert_int_equal(skr_document_set_time(test_context(), document, -2), SKR_ERROR_ARGUMENT);
  skr_document_destroy(document);
  options.picture_only = true;
  document = load(GROW("dur='1'"), &options);
  assert_int_equal(skr_document_set_time(test_context(), document, 1), SKR_ERROR_ARGUMENT);
  skr_document_destroy(document);
  options.time = -2;
  assert_int_equal(try_load(GROW("dur='1'"), &options, &document), SKR_ERROR_ARGUMENT);
}

// A loop of a nanosecond would have a billion intervals before its dependant begins.
static void a_timeline_that_is_not_known_is_an_error(void **state) {
  (void)state;
  static drawing drawn;
  skr_document *document =
      load("<set id='a' begin='0;a.end' dur='1e-9'/>" GROW("begin='0;a.end+1' dur='1' values='8'"),
           NULL);
  assert_int_equal(skr_document_set_time(test_context(), document, 5), SKR_ERROR_LIMIT);
  assert_contains(skr_context_message(test_context()), "syncbases");
  draw_document(document, &drawn);
  assert_draws_like(&drawn, "<rect width='8' height='8'/>", "after the failure");
  skr_document_destroy(document);
}

static void a_long_chain_of_syncbases_is_followed(void **state) {
  (void)state;
  enum { LINKS = 20000 };
  text_buffer text = {0};
  append(&text, "<set id='a0' begin='0;a%d.end' dur='1ms'/>", LINKS - 1);
  for (int i = 1; i < LINKS; i++)
    append(&text, "<set id='a%d' begin='a%d.end' dur='1ms'/>", i, i - 1);
  append(&text, GROW("begin='a%d.begin' dur='4'"), LINKS / 2);
  const moment late = {"a chain", text.data, 20e6 + 11, "<rect width='16' height='8'/>"};
  check_moments(&late, 1);
  free(text.data);
}

int run_timeline_tests(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_document_knows_when_it_moves),
      cmocka_unit_test(a_cycle_of_syncbases_is_a_loop),
      cmocka_unit_test(earlier_pictures_stay_as_they_are),
      cmocka_unit_test(the_size_is_the_one_at_rest),
      cmocka_unit_test(an_animated_picture_file_stays_still_and_warns),
      cmocka_unit_test(bad_times_are_refused),
      cmocka_unit_test(a_timeline_that_is_not_known_is_an_error),
      cmocka_unit_test(a_long_chain_of_syncbases_is_followed),
  };
  return cmocka_run_group_tests_name("timeline", tests, NULL, NULL);
}
