// Loads, draws and compares the tests' small documents.
#include "studio.h"

#include "support/plain_context.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// Equal outlines that were placed by different arithmetic may round a little differently.
enum { MAX_DIFFERENCE = 12 };

static void keep_warning(void *user, uint32_t line, const char *message) {
  studio *in = user;
  const size_t used = strlen(in->warnings);
  snprintf(in->warnings + used, sizeof in->warnings - used, "%u: %s\n", line, message);
}

int open_bare_studio(void **state) {
  studio *in = *state = calloc(1, sizeof *in);
  if (!in)
    return -1;
  in->context = plain_context(1);
  skr_context_on_warning(in->context, keep_warning, in);
  assert_ok(skr_fonts_create(in->context, &in->fonts));
  skr_fonts_use_system(in->fonts, false);
  return 0;
}

int open_studio(void **state) {
  static const char *const files[] = {MONO_FILE,
                                      SANS_FILE,
                                      SERIF_FILE,
                                      FONTS "truetype/dejavu/DejaVuSans-Bold.ttf",
                                      FONTS "truetype/inter-vf/Inter.var.ttf",
                                      FONTS "truetype/lohit-devanagari/Lohit-Devanagari.ttf",
                                      FONTS "opentype/ipafont-gothic/ipag.ttf",
                                      FONTS "truetype/noto/NotoColorEmoji.ttf"};
  if (open_bare_studio(state) != 0)
    return -1;
  studio *in = *state;
  for (size_t i = 0; i < sizeof files / sizeof *files; i++)
    if (skr_fonts_add_file(in->fonts, files[i]) != SKR_OK)
      fail_msg("%s", skr_context_message(in->context));
  assert_ok(skr_fonts_set_family(in->fonts, SKR_FAMILY_DEFAULT, "DejaVu Sans Mono"));
  return 0;
}

int close_studio(void **state) {
  studio *in = *state;
  skr_fonts_destroy(in->fonts);
  skr_context_destroy(in->context);
  free(in);
  return 0;
}

skr_status load_body(studio *in, const char *body, skr_document **document) {
  skr_document_options options = SKR_DOCUMENT_OPTIONS_INIT;
  options.fonts = in->fonts;
  options.font_size = 20.48;
  options.resources_dir = FONTS;
  char *text;
  const int size = asprintf(&text,
                            "<svg xmlns='http://www.w3.org/2000/svg' width='%d' height='%d' "
                            "xmlns:h='http://www.w3.org/1999/xhtml'>%s</svg>",
                            SHEET_WIDTH, SHEET_HEIGHT, body);
  assert_true(size > 0);
  in->warnings[0] = 0;
  const skr_status status = skr_document_load(in->context, text, (size_t)size, &options, document);
  free(text);
  return status;
}

static skr_document *must_load(studio *in, const char *body) {
  skr_document *document;
  if (load_body(in, body, &document) != SKR_OK)
    fail_msg("%s: %s", body, skr_context_message(in->context));
  return document;
}

void draw_body(studio *in, const char *body, sheet *onto) {
  skr_document *document = must_load(in, body);
  const skr_pixels target = {onto->pixels, sizeof onto->pixels[0], SHEET_WIDTH, SHEET_HEIGHT,
                             SKR_FORMAT_RGBA_PREMULTIPLIED};
  assert_ok(skr_document_draw(in->context, document, NULL, &target));
  skr_document_destroy(document);
}

skr_element_info measure_body(studio *in, const char *body) {
  skr_document *document = must_load(in, body);
  skr_element_info info = SKR_ELEMENT_INFO_INIT;
  assert_ok(skr_document_element(in->context, document, "t", &info, NULL));
  skr_document_destroy(document);
  info.id = NULL;
  return info;
}

bool look_alike(const sheet *a, const sheet *b) {
  const uint8_t *first = (const uint8_t *)a, *second = (const uint8_t *)b;
  for (size_t i = 0; i < sizeof *a; i++)
    if (abs(first[i] - second[i]) > MAX_DIFFERENCE)
      return false;
  return true;
}

void check_pairs(studio *in, const pair *pairs, size_t count, bool alike) {
  static const sheet blank;
  size_t faults = 0;
  for (const pair *of = pairs; of < pairs + count; of++) {
    sheet first, second;
    draw_body(in, of->first, &first);
    draw_body(in, of->second, &second);
    if (look_alike(&first, &blank) || look_alike(&second, &blank) ||
        look_alike(&first, &second) != alike) {
      print_error("these must both draw, and look %s:\n  %s\n  %s\n", alike ? "alike" : "unlike",
                  of->first, of->second);
      faults++;
    }
  }
  assert_int_equal(faults, 0);
}

void assert_box(skr_rect box, skr_rect expected) {
  if (!(fabs(box.x0 - expected.x0) + fabs(box.y0 - expected.y0) + fabs(box.x1 - expected.x1) +
            fabs(box.y1 - expected.y1) <
        0.02))
    fail_msg("the box is %g %g %g %g, not %g %g %g %g", box.x0, box.y0, box.x1, box.y1, expected.x0,
             expected.y0, expected.x1, expected.y1);
}

void assert_pixel(const sheet *of, int x, int y, uint32_t rgba) {
  const uint8_t *pixel = of->pixels[y][x];
  for (int i = 0; i < 4; i++)
    if (abs(pixel[i] - (int)(rgba >> (24 - 8 * i) & 0xFF)) > 4)
      fail_msg("pixel (%d, %d) is %02x%02x%02x%02x, not %08x", x, y, pixel[0], pixel[1], pixel[2],
               pixel[3], rgba);
}

void assert_warned(const studio *in, const char *words) {
  if (!strstr(in->warnings, words))
    fail_msg("no warning says \"%s\" among:\n%s", words, in->warnings);
}

blob read_blob(const char *path) {
  FILE *file = fopen(path, "rb");
  assert_non_null(file);
  fseek(file, 0, SEEK_END);
  blob bytes = {.size = (size_t)ftell(file)};
  rewind(file);
  bytes.data = malloc(bytes.size);
  assert_int_equal(fread(bytes.data, 1, bytes.size, file), bytes.size);
  fclose(file);
  return bytes;
}
