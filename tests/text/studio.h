// What the tests of text share: a context with fonts from Debian's packages, the warnings that it
// gives, and small drawings to compare.
#pragma once

#include "support/test.h"

#include <skrender/context.h>
#include <skrender/document.h>
#include <skrender/text.h>

#define FONTS "/usr/share/fonts/"
#define SANS_FILE FONTS "truetype/dejavu/DejaVuSans.ttf"
#define SERIF_FILE FONTS "truetype/dejavu/DejaVuSerif.ttf"
#define MONO_FILE FONTS "truetype/dejavu/DejaVuSansMono.ttf"

// Drawings are set in DejaVu Sans Mono at 20.48, a hundredth of its units. It advances by 1233 of
// those, and reaches 1901 up and 483 down.
#define ADVANCE 12.33
#define ASCENT 19.01
#define DESCENT 4.83

enum { SHEET_WIDTH = 200, SHEET_HEIGHT = 120 };

typedef struct studio {
  skr_context *context;
  skr_fonts *fonts; // with none of the system's
  char warnings[4096];
} studio;

typedef struct sheet {
  uint8_t pixels[SHEET_HEIGHT][SHEET_WIDTH][4]; // premultiplied RGBA
} sheet;

// A test's set-up and tear-down. The bare studio has no fonts.
int open_studio(void **state);
int open_bare_studio(void **state);
int close_studio(void **state);
#define STUDIO_TEST(name) cmocka_unit_test_setup_teardown(name, open_studio, close_studio)
#define BARE_TEST(name) cmocka_unit_test_setup_teardown(name, open_bare_studio, close_studio)

// `body` is the content of the root. Each of these starts with no warnings.
skr_status load_body(studio *in, const char *body, skr_document **document);
void draw_body(studio *in, const char *body, sheet *onto);
skr_element_info measure_body(studio *in, const char *body); // of the element with id "t"

// Two bodies. Neither may draw nothing.
typedef struct pair {
  const char *first, *second;
} pair;

bool look_alike(const sheet *a, const sheet *b);
void check_pairs(studio *in, const pair *pairs, size_t count, bool alike);
#define assert_alike(in, pairs) check_pairs(in, pairs, sizeof(pairs) / sizeof(pair), true)
#define assert_unlike(in, pairs) check_pairs(in, pairs, sizeof(pairs) / sizeof(pair), false)

void assert_box(skr_rect box, skr_rect expected);
void assert_pixel(const sheet *of, int x, int y, uint32_t rgba);
void assert_warned(const studio *in, const char *words);

typedef struct blob {
  uint8_t *data; // for free()
  size_t size;
} blob;

blob read_blob(const char *path);

int run_font_tests(void);
int run_shaping_tests(void);
int run_layout_tests(void);
int run_box_tests(void);
int run_color_tests(void);
int run_label_tests(void);
int run_scene_tests(void);
int run_paragraph_tests(void);
int run_fault_tests(void);
