// Draws small documents through the public API, and checks what comes out.
//
// Most tests are pairs: a drawing that uses a feature, and one that spells the right result out in
// plain shapes, worked out by hand from the specifications.
#pragma once

#include "support/test.h"

#include <skrender/context.h>
#include <skrender/document.h>

enum { SIDE = 64 };

// Colours are 0xRRGGBBAA, not premultiplied.
enum { CLEAR = 0, BLACK = 0x000000ff, GREEN = 0x008000ff, BLUE = 0x0000ffff };

typedef struct drawing {
  uint8_t pixels[SIDE][SIDE][4]; // premultiplied RGBA
} drawing;

// One context serves all tests. It collects warnings as lines of "LINE: TEXT\n".
skr_context *test_context(void);
const char *test_warnings(void);

// Forgets earlier warnings, and loads `text`. That is a whole document if it begins with "<svg
// xmlns"; otherwise it is what follows "<svg width='64' height='64' ", or the children of that.
skr_status try_load(const char *text, const skr_document_options *options, skr_document **document);
skr_document *load(const char *text, const skr_document_options *options);

// Both stretch the document over the drawing.
void draw_document(const skr_document *document, drawing *result);
void draw(const char *text, const skr_document_options *options, drawing *result);

#define assert_pixel(drawn, x, y, color) check_pixel(drawn, x, y, color, __LINE__)
void check_pixel(const drawing *drawn, int x, int y, uint32_t color, int line);

// `plain` must draw something, unless it is "".
void assert_draws_like(const drawing *drawn, const char *plain, const char *name);

typedef struct pair {
  const char *name, *text, *plain;
} pair;

#define assert_pairs(pairs) check_pairs(pairs, sizeof(pairs) / sizeof((pairs)[0]))
void check_pairs(const pair *pairs, size_t count);

void assert_contains(const char *text, const char *part);

// Text that grows. All zeros is empty, and free(data) ends it.
typedef struct text_buffer {
  char *data;
  size_t length;
} text_buffer;

void append(text_buffer *buffer, const char *format, ...) __attribute__((format(printf, 2, 3)));

// Each file's tests.
int run_path_data_tests(void);
int run_structure_tests(void);
int run_paint_tests(void);
int run_marker_tests(void);
int run_effect_tests(void);
int run_background_tests(void);
int run_animation_tests(void);
int run_image_tests(void);
int run_document_tests(void);
int run_limit_tests(void);
int run_warning_tests(void);
int run_other_file_tests(void);
