// The helpers of harness.h.
#include "harness.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// Two ways to the same picture may round differently, and flatten a curve differently.
enum { ROUNDING = 2, EDGE_TOLERANCE = 28 };

static char warnings[4096];

static void collect_warning(void *user, uint32_t line, const char *message) {
  (void)user;
  const size_t used = strlen(warnings);
  snprintf(warnings + used, sizeof warnings - used, "%u: %s\n", (unsigned)line, message);
}

skr_context *test_context(void) {
  static skr_context *context;
  if (!context) {
    skr_context_options options = SKR_CONTEXT_OPTIONS_INIT;
    options.device = "native";
    assert_ok(skr_context_create(&options, &context));
    skr_context_on_warning(context, collect_warning, NULL);
  }
  return context;
}

const char *test_warnings(void) {
  return warnings;
}

void append(text_buffer *buffer, const char *format, ...) {
  char *piece = NULL;
  va_list arguments;
  va_start(arguments, format);
  const int length = vasprintf(&piece, format, arguments);
  va_end(arguments);
  char *grown = length < 0 ? NULL : realloc(buffer->data, buffer->length + (size_t)length + 1);
  if (!grown)
    abort();
  memcpy(grown + buffer->length, piece, (size_t)length + 1);
  *buffer = (text_buffer){grown, buffer->length + (size_t)length};
  free(piece);
}

skr_status try_load(const char *text, const skr_document_options *options,
                    skr_document **document) {
  text_buffer whole = {0};
  if (strncmp(text, "<svg xmlns", 10) == 0)
    append(&whole, "%s", text);
  else
    append(&whole, "<svg xmlns='http://www.w3.org/2000/svg' width='64' height='64' %s%s</svg>",
           *text == '<' || !*text ? ">" : "", text);
  warnings[0] = 0;
  const skr_status status =
      skr_document_load(test_context(), whole.data, whole.length, options, document);
  free(whole.data);
  return status;
}

skr_document *load(const char *text, const skr_document_options *options) {
  skr_document *document = NULL;
  if (try_load(text, options, &document) != SKR_OK)
    fail_msg("%s, in %.300s", skr_context_message(test_context()), text);
  return document;
}

void draw_document(const skr_document *document, drawing *result) {
  const skr_pixels target = {result->pixels, sizeof result->pixels[0], SIDE, SIDE,
                             SKR_FORMAT_RGBA_PREMULTIPLIED};
  assert_ok(skr_document_draw(test_context(), document, NULL, &target));
}

void draw(const char *text, const skr_document_options *options, drawing *result) {
  skr_document *document = load(text, options);
  draw_document(document, result);
  skr_document_destroy(document);
}

void check_pixel(const drawing *drawn, int x, int y, uint32_t color, int line) {
  const uint8_t *p = drawn->pixels[y][x];
  for (int i = 0; i < 4; i++) {
    const int straight = (int)(color >> (24 - 8 * i) & 255), alpha = (int)(color & 255);
    if (abs(p[i] - (i == 3 ? alpha : (straight * alpha + 127) / 255)) > ROUNDING)
      fail_msg("line %d: pixel (%d, %d) is %02x%02x%02x%02x premultiplied, and not %08x", line, x,
               y, p[0], p[1], p[2], p[3], (unsigned)color);
  }
}

// Whether the channel changes sharply next to the pixel.
static bool at_edge(const drawing *drawn, int x, int y, int channel) {
  for (int v = y > 0 ? y - 1 : 0; v <= y + 1 && v < SIDE; v++)
    for (int u = x > 0 ? x - 1 : 0; u <= x + 1 && u < SIDE; u++)
      if (abs(drawn->pixels[v][u][channel] - drawn->pixels[y][x][channel]) > EDGE_TOLERANCE)
        return true;
  return false;
}

// Prints the first difference.
static bool draws_like(const drawing *drawn, const char *plain, const char *name) {
  drawing expected;
  draw(plain, NULL, &expected);
  bool blank = true;
  for (int i = 0; i < SIDE * SIDE * 4; i++) {
    const int x = i / 4 % SIDE, y = i / 4 / SIDE, channel = i % 4;
    const int found = drawn->pixels[y][x][channel], wanted = expected.pixels[y][x][channel];
    blank &= wanted == 0;
    if (abs(found - wanted) > (at_edge(&expected, x, y, channel) ? EDGE_TOLERANCE : ROUNDING)) {
      print_error("%s: %c of (%d, %d) is %d, and not %d\n", name, "RGBA"[channel], x, y, found,
                  wanted);
      return false;
    }
  }
  if (blank && *plain)
    print_error("%s: the plain drawing is blank\n", name);
  return !blank || !*plain;
}

void assert_draws_like(const drawing *drawn, const char *plain, const char *name) {
  assert_true(draws_like(drawn, plain, name));
}

void check_pairs(const pair *pairs, size_t count) {
  size_t failures = 0;
  for (size_t i = 0; i < count; i++) {
    drawing drawn;
    draw(pairs[i].text, NULL, &drawn);
    failures += !draws_like(&drawn, pairs[i].plain, pairs[i].name);
  }
  assert_int_equal(failures, 0);
}

void assert_contains(const char *text, const char *part) {
  if (!strstr(text, part))
    fail_msg("\"%s\" is not in \"%s\"", part, text);
}
