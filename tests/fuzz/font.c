// The target for fonts: the index of their faces, and their glyphs of every kind, down to pixels.
#include "targets.h"

#include "text/sfnt.h"

#include <skrender/document.h>

#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { WIDTH = 70, HEIGHT = 45 };

static bool same_interval(skr_interval a, skr_interval b) {
  return a.low == b.low && a.high == b.high;
}

static void compare_faces(skr_env *env, skr_sfnt sources[2], uint32_t index) {
  skr_traits traits[2];
  skr_font_bytes names[2];
  for (int i = 0; i < 2; i++)
    REQUIRE(skr_sfnt_describe(env, &sources[i], index, &traits[i], &names[i]) == SKR_OK);
  REQUIRE(same_interval(traits[0].weight, traits[1].weight) &&
          same_interval(traits[0].stretch, traits[1].stretch) &&
          traits[0].slant == traits[1].slant && traits[0].color == traits[1].color);
  REQUIRE(names[0].size == names[1].size);
  REQUIRE(!names[0].size || memcmp(names[0].data, names[1].data, names[0].size) == 0);
  skr_sfnt_name name;
  for (uint32_t cursor = 0; skr_sfnt_next_name(names[0], &cursor, &name);)
    REQUIRE(name.text[0] && memchr(name.text, 0, sizeof name.text));
}

// A font must read alike from a file and from memory.
static void compare_readers(skr_env *env, skr_font_bytes font) {
  const int file = memfd_create("font", MFD_CLOEXEC);
  REQUIRE(file >= 0 && write(file, font.data, font.size) == (ssize_t)font.size);
  skr_sfnt sources[2] = {{.file = -1, .bytes = font}, {.file = file}};
  skr_sfnt_kind kinds[2];
  uint32_t faces[2];
  for (int i = 0; i < 2; i++)
    REQUIRE(skr_sfnt_identify(env, &sources[i], &kinds[i], &faces[i]) == SKR_OK);
  REQUIRE(kinds[0] == kinds[1] && faces[0] == faces[1]);
  for (uint32_t i = 0; kinds[0] == SKR_SFNT_PLAIN && i < faces[0]; i++)
    compare_faces(env, sources, i);
  skr_free(sources[1].buffer);
  close(file);
}

static void check_face(void *user, const skr_face_info *face) {
  (void)user;
  REQUIRE(face->family[0]);
  REQUIRE(face->min_weight <= face->max_weight && face->min_stretch <= face->max_stretch);
}

// The drawing is sound, so whatever is wrong with the font may be a warning, but not bad input.
static void draw_letters(skr_context *context, skr_fonts *fonts) {
  static const char svg[] =
      "<svg viewBox='0 0 70 45'><text y='20' fill='teal' text-decoration='underline'>abcd"
      "<tspan x='0' y='40' style='font: italic bold small-caps 9px serif' stroke='red'>ab</tspan>"
      "</text><text x='50' writing-mode='tb' style='text-orientation: upright' "
      "font-size-adjust='.5' opacity='.5'>a\u05D0d</text></svg>";
  skr_document_options options = SKR_DOCUMENT_OPTIONS_INIT;
  options.fonts = fonts;
  skr_document *document = NULL;
  uint32_t data[HEIGHT][WIDTH];
  const skr_pixels pixels = {data, sizeof data[0], WIDTH, HEIGHT, SKR_FORMAT_RGBA_PREMULTIPLIED};
  skr_status status = skr_document_load(context, svg, sizeof svg - 1, &options, &document);
  if (status == SKR_OK)
    status = skr_document_draw(context, document, NULL, &pixels);
  if (!fuzz_accepted(context, status) && status == SKR_ERROR_INPUT)
    fuzz_fail(skr_context_message(context), __FILE__, __LINE__);
  skr_document_destroy(document);
}

// The input is a font file. The seeds have the letters a to d.
void fuzz_font(skr_context *context, const char *text, size_t size) {
  compare_readers(skr_env_of(context), (skr_font_bytes){(const uint8_t *)text, size});
  skr_fonts *fonts = NULL;
  REQUIRE(skr_fonts_create(context, &fonts) == SKR_OK);
  skr_fonts_use_system(fonts, false);
  if (fuzz_accepted(context, skr_fonts_add_memory(fonts, text, size)) &&
      fuzz_accepted(context, skr_fonts_list(fonts, check_face, NULL)))
    draw_letters(context, fonts);
  skr_fonts_destroy(fonts);
}
