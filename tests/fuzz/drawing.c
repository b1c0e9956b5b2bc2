// The targets that go from a document to pixels, on the native driver.
#include "targets.h"

#include <skrender/document.h>
#include <skrender/text.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { WIDTH = 70, HEIGHT = 45 }; // not whole tiles

static skr_fonts *fonts;

// The fonts in the folder that SKR_FUZZ_FONTS names, or else DejaVu. The system's are a last
// resort: they differ between machines, and fontconfig looks like a leak to the sanitizer.
skr_fonts *fuzz_fonts(skr_context *context) {
  if (fonts)
    return fonts;
  const char *folder = getenv("SKR_FUZZ_FONTS");
  REQUIRE(skr_fonts_create(context, &fonts) == SKR_OK);
  const skr_status status =
      skr_fonts_add_dir(fonts, folder ? folder : "/usr/share/fonts/truetype/dejavu");
  REQUIRE(status == SKR_OK || !folder);
  skr_fonts_use_system(fonts, status != SKR_OK);
  return fonts;
}

void fuzz_release_fonts(void) {
  skr_fonts_destroy(fonts);
  fonts = NULL;
}

static bool draw(skr_context *context, const skr_document *document, int old_byte, void *data) {
  const skr_pixels pixels = {memset(data, old_byte, (size_t)WIDTH * HEIGHT * 4), (size_t)WIDTH * 4,
                             WIDTH, HEIGHT, SKR_FORMAT_RGBA_PREMULTIPLIED};
  return fuzz_accepted(context, skr_document_draw(context, document, NULL, &pixels));
}

// A document must give the same pixels twice, whatever the target held before.
void fuzz_drawing(skr_context *context, const char *text, size_t size) {
  skr_document_options options = SKR_DOCUMENT_OPTIONS_INIT;
  options.fonts = fuzz_fonts(context);
  options.no_files = true;
  skr_document *document = NULL;
  if (!fuzz_accepted(context, skr_document_load(context, text, size, &options, &document)))
    return;
  REQUIRE(skr_document_width(document) > 0 && skr_document_height(document) > 0);
  uint32_t first[HEIGHT][WIDTH], second[HEIGHT][WIDTH];
  if (draw(context, document, 0, first) && draw(context, document, 0xff, second))
    REQUIRE(memcmp(first, second, sizeof first) == 0);
  skr_document_destroy(document);
}

// The input is the inside of a foreignObject.
void fuzz_label(skr_context *context, const char *text, size_t size) {
  (void)size;
  char *xml = NULL;
  const int length = asprintf(
      &xml,
      "<svg viewBox='0 0 140 90'><foreignObject width='140' height='90'>%s</foreignObject></svg>",
      text);
  REQUIRE(length > 0);
  fuzz_drawing(context, xml, (size_t)length);
  free(xml);
}
