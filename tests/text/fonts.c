// Finding fonts: the font set, matching, fallback and web fonts.
#include "forge.h"

#include "text/catalog.h"

#include <stdlib.h>
#include <string.h>

#define TEXT(attributes, content) "<text x='10' y='60' " attributes ">" content "</text>"
#define FACE(rules) "<style>@font-face { font-family: Web; " rules " }</style>"
#define SERIF_URL "url(truetype/dejavu/DejaVuSerif.ttf)"
#define SANS_URL "url(truetype/dejavu/DejaVuSans.ttf)"

static void count_face(void *user, const skr_face_info *face) {
  *(int *)user += strcmp(face->family, "DejaVu Sans") == 0 && face->min_weight == 700 &&
                  face->slant == SKR_SLANT_NORMAL && face->min_stretch == 100;
}

static void lists_the_faces_of_folders_and_of_the_system(void **state) {
  studio *in = *state;
  int added = 0, all = 0;
  assert_ok(skr_fonts_add_dir(in->fonts, FONTS "truetype/dejavu"));
  assert_ok(skr_fonts_list(in->fonts, count_face, &added));
  assert_int_equal(added, 1);
  skr_fonts_use_system(in->fonts, true);
  assert_ok(skr_fonts_list(in->fonts, count_face, &all));
  assert_true(all > added);
}

static void names_a_path_that_cannot_be_read(void **state) {
  studio *in = *state;
  assert_int_equal(skr_fonts_add_file(in->fonts, FONTS "none.ttf"), SKR_ERROR_IO);
  assert_non_null(strstr(skr_context_message(in->context), FONTS "none.ttf"));
  assert_int_equal(skr_fonts_add_dir(in->fonts, SANS_FILE), SKR_ERROR_IO);
}

static void takes_fonts_from_memory_and_from_the_system(void **state) {
  studio *in = *state;
  const blob font = read_blob(FONTS "woff2/dejavu/DejaVuSansMono.woff2");
  assert_ok(skr_fonts_add_memory(in->fonts, font.data, font.size));
  free(font.data);
  assert_float_equal(measure_body(in, TEXT("id='t'", "ab")).geometry.x1, 10 + 2 * ADVANCE, 0.01);
  skr_fonts_use_system(in->fonts, true);
  const char *wide = TEXT("id='t' font-family='DejaVu Sans'", "W"); // which advances by 2025
  assert_float_equal(measure_body(in, wide).geometry.x1, 10 + 20.25, 0.01);
  assert_string_equal(in->warnings, "");
}

static void defaults_to_sans_serif_without_times(void **state) {
  studio *in = *state;
  static const pair pairs[] = {
      {TEXT("font-family='Arial'", "Ab"), TEXT("font-family='DejaVu Sans'", "Ab")}};
  assert_ok(skr_fonts_add_file(in->fonts, SERIF_FILE));
  assert_ok(skr_fonts_add_file(in->fonts, SANS_FILE));
  assert_alike(in, pairs);
}

// Appends a font, and moves the offsets in its directory of tables along with it.
static void add_to_collection(blob *collection, blob font) {
  const skr_font_bytes bytes = {font.data, font.size};
  const size_t start = collection->size, end = 12 + 16 * (size_t)skr_font_u16(bytes, 4);
  for (size_t at = 0; at < end; at += 4)
    put(collection, "4", (int)(skr_font_u32(bytes, at) + (at > 12 && at % 16 == 4 ? start : 0)));
  put_bytes(collection, font.data + end, font.size - end);
  free(font.data);
}

static void reads_each_face_of_a_collection(void **state) {
  studio *in = *state;
  const blob first = read_blob(SERIF_FILE);
  blob collection = {0};
  put(&collection, "44444", (int)SKR_FONT_TAG("ttcf"), 0x10000, 2, 20, (int)(20 + first.size));
  add_to_collection(&collection, first);
  add_to_collection(&collection, read_blob(MONO_FILE));
  assert_ok(skr_fonts_add_memory(in->fonts, collection.data, collection.size));
  free(collection.data);
  const skr_element_info info =
      measure_body(in, TEXT("id='t' font-family='DejaVu Sans Mono'", "H"));
  assert_float_equal(info.geometry.x1, 10 + ADVANCE, 0.01);
  assert_true(info.painted.x1 < info.geometry.x1); // the serif's H is far wider
  measure_body(in, TEXT("id='t' font-family='DejaVu Serif'", "H"));
  assert_string_equal(in->warnings, "");
}

static void says_how_to_supply_a_font(void **state) {
  studio *in = *state;
  sheet drawn;
  draw_body(in, "<rect width='9' height='9'/>", &drawn);
  assert_string_equal(in->warnings, "");
  draw_body(in, "<rect width='9' height='9'/>" TEXT("", "lost"), &drawn);
  assert_warned(in, "give a font file");
  assert_pixel(&drawn, 4, 4, 0x000000FF);
}

static float nearest_weight(const float *weights, size_t count, float wanted) {
  const skr_wanted_traits traits = {wanted, 100, SKR_SLANT_NORMAL};
  float best = 0;
  double least = 1e300;
  for (size_t i = 0; i < count; i++) {
    const skr_traits has = {.weight = {weights[i], weights[i]}, .stretch = {100, 100}};
    if (skr_traits_distance(&has, traits) < least) {
      least = skr_traits_distance(&has, traits);
      best = weights[i];
    }
  }
  return best;
}

static void matches_weights_as_css_does(void **state) {
  (void)state;
  assert_int_equal(nearest_weight((float[]){300, 500, 600}, 3, 400), 500);
  assert_int_equal(nearest_weight((float[]){100, 600}, 2, 500), 100);
  assert_int_equal(nearest_weight((float[]){100, 400}, 2, 350), 100);
  assert_int_equal(nearest_weight((float[]){500, 900}, 2, 550), 900);
  assert_int_equal(nearest_weight((float[]){300, 400}, 2, 900), 400);
}

static void chooses_families_and_faces(void **state) {
  static const pair alike[] = {
      {TEXT("font-family='None, dejavu SERIF'", "Ab"), TEXT("font-family='DejaVu Serif'", "Ab")},
      {TEXT("font-family='serif'", "Ab"), TEXT("font-family='DejaVu Serif'", "Ab")},
      {TEXT("font-family='None'", "Ab"), TEXT("", "Ab")},
      {TEXT("font-family='DejaVu Sans' font-weight='600'", "Ab"),
       TEXT("font-family='DejaVu Sans' font-weight='900'", "Ab")},
      {TEXT("font-style='italic'", "Ab"), "<text transform='matrix(1 0 -.25 1 10 60)'>Ab</text>"},
      {TEXT("font-weight='bold' style='font-synthesis: none'", "Ab"), TEXT("", "Ab")},
      {TEXT("font-family='Inter' font-weight='850'", "Ab"),
       TEXT("font-family='Inter' style='font-variation-settings: \"wght\" 850'", "Ab")},
  };
  static const pair unlike[] = {
      {TEXT("font-weight='bold'", "Ab"), TEXT("", "Ab")},
      {TEXT("font-family='Inter' font-weight='300'", "Ab"), TEXT("font-family='Inter'", "Ab")},
  };
  assert_alike(*state, alike);
  assert_unlike(*state, unlike);
}

static void falls_back_for_one_cluster_only(void **state) {
  static const pair pairs[] = {
      {TEXT("", "a\u65E5b"), TEXT("", "a<tspan font-family='IPAGothic'>\u65E5</tspan>b")},
      {TEXT("font-family='Lohit Devanagari, DejaVu Serif'", "\u0915\u0416"),
       TEXT("font-family='Lohit Devanagari'",
            "\u0915<tspan font-family='DejaVu Serif'>\u0416</tspan>")},
      {TEXT("", "\u2764\uFE0F"), TEXT("font-family='Noto Color Emoji'", "\u2764")},
      {TEXT("font-family='Noto Color Emoji'", "\u2764\uFE0E"),
       TEXT("font-family='sans-serif'", "\u2764")},
      {TEXT("font-family='DejaVu Serif'", "\U0001F600"),
       TEXT("font-family='Noto Color Emoji'", "\U0001F600")},
  };
  assert_alike(*state, pairs);
}

static void warns_of_what_is_missing(void **state) {
  studio *in = *state;
  measure_body(in, TEXT("id='t' font-family='None, serif'", "a"));
  assert_string_equal(in->warnings, "");
  const skr_element_info info = measure_body(in, TEXT("id='t' font-family='None'", "\u0E01"));
  assert_warned(in, "\"None\" is not installed; \"DejaVu Sans Mono\" is used");
  assert_warned(in, "U+0E01");
  assert_true(info.painted.x1 > info.painted.x0);
}

static void loads_web_fonts(void **state) {
  static const char *const serif = TEXT("font-family='DejaVu Serif'", "Ab");
  const pair pairs[] = {
      {FACE("src: " SERIF_URL) TEXT("font-family='Web'", "Ab"), serif},
      {FACE("src: " SERIF_URL "; size-adjust: 200%")
           TEXT("font-family='Web' font-size='10.24'", "Ab"),
       serif},
      {FACE("src: " SERIF_URL "; ascent-override: 50%; descent-override: 50%")
           TEXT("font-family='Web' dominant-baseline='central'", "Ab"),
       serif},
      {FACE("src: url(woff/dejavu/DejaVuSerif.woff)") TEXT("font-family='web'", "Ab"), serif},
      {FACE("src: url(none.ttf), url(woff2/dejavu/DejaVuSerif.woff2) format(\"woff2\")")
           TEXT("font-family='Web'", "Ab"),
       serif},
      {FACE("src: local(None), local(DejaVuSerif)") TEXT("font-family='Web'", "Ab"), serif},
      {FACE("src: " SERIF_URL "; font-weight: 700") FACE("src: " SANS_URL)
           TEXT("font-family='Web' font-weight='bold'", "Ab"),
       serif},
      {FACE("src: " SANS_URL) FACE("src: " SERIF_URL "; unicode-range: U+7A, U+41-5A")
           TEXT("font-family='Web'", "Ab"),
       TEXT("font-family='DejaVu Serif'", "A<tspan font-family='DejaVu Sans'>b</tspan>")},
  };
  assert_alike(*state, pairs);
}

static void loads_a_web_font_only_when_it_is_needed(void **state) {
  studio *in = *state;
#define BROKEN FACE("src: url(data:font/ttf;base64,AAEAAAAA); unicode-range: U+61")
  measure_body(in, BROKEN TEXT("id='t' font-family='Web, serif'", "b"));
  assert_string_equal(in->warnings, "");
  const skr_element_info info = measure_body(in, BROKEN TEXT("id='t' font-family='Web'", "a"));
  assert_warned(in, "the web font \"Web\" is not a usable");
  assert_float_equal(info.geometry.x1, 10 + ADVANCE, 0.01);
}

static void warnings_name_the_element_that_holds_the_text(void **state) {
  studio *in = *state;
  sheet drawn;
  draw_body(
      in,
      "<text y='20'>a\n<tspan>\U00010450</tspan>\n<tspan font-family='Absent'>b</tspan></text>\n"
      "<foreignObject width='99' height='99'>\n<h:p>c\n<h:b>\U00010451</h:b></h:p></foreignObject>",
      &drawn);
  assert_warned(in, "2: no font has the character U+10450");
  assert_warned(in, "3: the font family \"Absent\"");
  assert_warned(in, "6: no font has the character U+10451");
}

int run_font_tests(void) {
  const struct CMUnitTest tests[] = {
      STUDIO_TEST(warnings_name_the_element_that_holds_the_text),
      BARE_TEST(lists_the_faces_of_folders_and_of_the_system),
      BARE_TEST(names_a_path_that_cannot_be_read),
      BARE_TEST(takes_fonts_from_memory_and_from_the_system),
      BARE_TEST(defaults_to_sans_serif_without_times),
      BARE_TEST(reads_each_face_of_a_collection),
      BARE_TEST(says_how_to_supply_a_font),
      cmocka_unit_test(matches_weights_as_css_does),
      STUDIO_TEST(chooses_families_and_faces),
      STUDIO_TEST(falls_back_for_one_cluster_only),
      STUDIO_TEST(warns_of_what_is_missing),
      STUDIO_TEST(loads_web_fonts),
      STUDIO_TEST(loads_a_web_font_only_when_it_is_needed),
  };
  return cmocka_run_group_tests_name("fonts", tests, NULL, NULL);
}
