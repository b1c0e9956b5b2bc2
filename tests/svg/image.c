// Images: where they go, where they may come from, and documents within documents.
#include "harness.h"

#include <skrender/encode.h>

#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

// The test picture is 32 x 16: green on the left and blue on the right.
#define PICTURE(x, y, half, height)                                                                \
  "<rect x='" #x "' y='" #y "' width='" #half "' height='" #height "' fill='green'/>"              \
  "<rect x='" #x "' y='" #y "' width='" #half "' height='" #height "' fill='blue' "                \
  "transform='translate(" #half ")'/>"

static void encode_picture(skr_codec codec, skr_write_callback write, void *user) {
  uint8_t pixels[16][32][4];
  for (int i = 0; i < 16 * 32; i++)
    memcpy(pixels[i / 32][i % 32], i % 32 < 16 ? "\0\x80\0\xff" : "\0\0\xff\xff", 4);
  skr_encode_options options = SKR_ENCODE_OPTIONS_INIT;
  options.codec = codec;
  options.quality = 100;
  const skr_pixels view = {pixels, sizeof pixels[0], 32, 16, SKR_FORMAT_RGBA};
  assert_ok(skr_encode(test_context(), &view, &options, write, user));
}

static skr_status append_escaped(void *buffer, const void *bytes, size_t size) {
  for (size_t i = 0; i < size; i++)
    append(buffer, "%%%02x", ((const uint8_t *)bytes)[i]);
  return SKR_OK;
}

// Whatever the codec, the URI says that it is a PNG.
static void draw_embedded(skr_codec codec, const char *attributes, drawing *drawn) {
  text_buffer text = {0};
  append(&text, "<image image-rendering='pixelated' %s href='data:image/png,", attributes);
  encode_picture(codec, append_escaped, &text);
  append(&text, "'/>");
  draw(text.data, NULL, drawn);
  free(text.data);
}

static void images_are_fitted(void **state) {
  (void)state;
  static const char *const cases[][2] = {
      {"x='4' y='2'", PICTURE(4, 2, 16, 16)},
      {"width='64'", PICTURE(0, 0, 32, 32)},
      {"width='auto' height='8'", PICTURE(0, 0, 8, 8)},
      {"width='100%' height='100%'", PICTURE(0, 16, 32, 32)},
      {"width='16' height='64' preserveAspectRatio='none'", PICTURE(0, 0, 8, 64)},
      {"x='8' width='16' height='32' preserveAspectRatio='xMidYMid slice'", PICTURE(8, 0, 8, 32)},
      {"width='0'", ""},
      {"visibility='hidden'", ""},
  };
  for (size_t i = 0; i < sizeof cases / sizeof cases[0]; i++) {
    drawing drawn;
    draw_embedded(SKR_CODEC_PNG, cases[i][0], &drawn);
    assert_draws_like(&drawn, cases[i][1], cases[i][0]);
  }
}

static void content_tells_the_format(void **state) {
  (void)state;
  for (skr_codec codec = SKR_CODEC_JPEG; codec <= SKR_CODEC_WEBP; codec++) {
    drawing drawn;
    draw_embedded(codec, "", &drawn);
    assert_pixel(&drawn, 3, 8, GREEN);
    assert_pixel(&drawn, 28, 8, BLUE);
  }
}

#define EMBEDDED(attributes, root, rest)                                                           \
  "<image " attributes " href=\"data:,%3Csvg xmlns='http://www.w3.org/2000/svg' " root rest "\"/>"

#define LEFT_HALF "%3Crect width='50%25' height='99'/>%3C/svg>"

static void documents_are_images(void **state) {
  (void)state;
  static const pair pairs[] = {
      {"sharp at any size, and with a style of its own",
       EMBEDDED("width='64' height='64' fill='red'", "viewBox='0 0 2 2'>",
                "%3Ccircle cx='1' cy='1' r='.5'/>%3C/svg>"),
       "<circle cx='32' cy='32' r='16'/>"},
      {"cut off at its edges",
       EMBEDDED("x='8'", "width='8' height='4'>", "%3Ccircle r='99'/>%3C/svg>"),
       "<path d='M8 0h8v4H8'/>"},
      {"no size of its own",
       EMBEDDED("width='32' height='8'", ">", LEFT_HALF)
           EMBEDDED("width='8' height='32'", ">", LEFT_HALF),
       "<path d='M0 0H16V8H4V32H0'/>"},
      {"a view",
       EMBEDDED("", "width='8' height='8'>",
                "%3Cview id='v' viewBox='20 0 2 2'/>%3Cpath d='M20 0h1v1h-1'/>%3C/svg>#v"),
       "<path d='M0 0h4v4H0'/>"},
      {"no size of its own, in two instances",
       "<symbol id='s'>" EMBEDDED("width='100%' height='100%'", ">",
                                  LEFT_HALF) "</symbol><use href='#s' width='32' height='8'/><use "
                                             "href='#s' width='8' height='32'/>",
       "<path d='M0 0H16V8H4V32H0'/>"},
      {"no size of its own, as the mask of two elements",
       "<style>rect{mask-image:url(\"data:,%3Csvg xmlns='http://www.w3.org/2000/svg'>" LEFT_HALF
       "\")}</style>"
       "<rect width='32' height='8'/><rect width='8' height='32'/>",
       "<path d='M0 0H16V8H4V32H0'/>"},
  };
  assert_pairs(pairs);
}

// A drawing of 4 by 2 with a black square at the left of each half, and a view with the id "v".
#define VIEWED(attributes, root, view)                                                             \
  EMBEDDED(attributes, "viewBox='0 0 4 2' " root ">",                                              \
           "%3Cview id='v' " view "/>%3Cpath d='M0 0h1v1H0M2 0h1v1H2'/>%3C/svg>#v")
#define SQUARE_VIEW "viewBox='0 0 2 2' "

static void a_view_has_its_own_aspect_ratio(void **state) {
  (void)state;
  static const pair pairs[] = {
      {"it fills a viewport of its shape", VIEWED("width='32' height='32'", "", SQUARE_VIEW),
       "<path d='M0 0h16v16H0'/>"},
      {"whatever size the root has",
       VIEWED("width='32' height='32'", "width='40' height='20'", SQUARE_VIEW),
       "<path d='M0 0h16v16H0'/>"},
      {"it gives a missing side", VIEWED("width='32'", "", SQUARE_VIEW),
       "<path d='M0 0h16v16H0'/>"},
      {"unless the root has both", VIEWED("", "width='40' height='20'", SQUARE_VIEW),
       "<path d='M10 0h10v10H10M30 0h10v10H30'/>"},
      {"what is around it shows as far as there is room",
       VIEWED("width='24' height='16'", "", SQUARE_VIEW), "<path d='M4 0h8v8H4M20 0h4v8h-4'/>"},
      {"its own alignment",
       VIEWED("width='32' height='16'", "", SQUARE_VIEW "preserveAspectRatio='xMaxYMax'"),
       "<path d='M16 0h8v8h-8'/>"},
      {"or else the root's",
       VIEWED("width='32' height='16'", "preserveAspectRatio='xMaxYMax'", SQUARE_VIEW),
       "<path d='M16 0h8v8h-8'/>"},
      {"the image's comes first",
       VIEWED("width='32' height='16' preserveAspectRatio='none'", "",
              SQUARE_VIEW "preserveAspectRatio='xMaxYMax'"),
       "<path d='M0 0h16v8H0'/>"},
      {"the root's view box", VIEWED("width='32' height='32'", "", "preserveAspectRatio='none'"),
       "<path d='M0 0h8v16H0M16 0h8v16h-8'/>"},
      {"an empty view box", VIEWED("width='32' height='32'", "", "viewBox='0 0 0 2'"), ""},
  };
  assert_pairs(pairs);
}

static void broken_images_warn(void **state) {
  (void)state;
  drawing drawn;
  draw("<image href='data:image/png;base64,AAAA'/>\n" EMBEDDED("", ">", "%3Cg>") "\n" EMBEDDED(
           "", ">", "%0A%0A%3Cblink/>%3C/svg>") "<rect width='8' height='8'/>",
       NULL, &drawn);
  assert_contains(test_warnings(), "1: the image \"data:image/png\" is left out");
  assert_contains(test_warnings(), "2: the image \"data:\" is left out");
  assert_contains(test_warnings(), "3: in an SVG image, line 3: <blink> is not drawn");
  assert_draws_like(&drawn, "<path d='M0 0h8v8H0'/>", "the rest");
}

// ---- Files. The tests run in a scratch folder that holds doc/ and doc-other/.

static skr_status write_to_stream(void *stream, const void *bytes, size_t size) {
  return fwrite(bytes, 1, size, stream) == size ? SKR_OK : SKR_ERROR_IO;
}

// NULL writes the test picture.
static void write_file(const char *path, const char *body) {
  FILE *stream = fopen(path, "wb");
  assert_non_null(stream);
  if (body)
    fprintf(stream, "<svg xmlns='http://www.w3.org/2000/svg' width='64' height='64'>%s</svg>",
            body);
  else
    encode_picture(SKR_CODEC_PNG, write_to_stream, stream);
  assert_int_equal(fclose(stream), 0);
}

static int enter_scratch(void **state) {
  *state = strdup("/tmp/skrender-svg-XXXXXX");
  if (!*state || !mkdtemp(*state) || chdir(*state) || mkdir("doc", 0700) ||
      mkdir("doc-other", 0700))
    return 1;
  write_file("doc/in side.png", NULL);
  write_file("doc-other/outside.png", NULL);
  write_file("doc/inner.svg", "<image href='in side.png'/>");
#ifdef _WIN32 // tests/os/windows has its links and devices
  return 0;
#else
  return symlink("../doc-other/outside.png", "doc/link.png") || mkfifo("doc/pipe", 0600);
#endif
}

static int remove_entry(const char *path, const struct stat *facts, int kind, struct FTW *place) {
  (void)facts, (void)place;
  return kind == FTW_DP ? rmdir(path) : unlink(path);
}

static int leave_scratch(void **state) {
  const int failed = chdir("/") || nftw(*state, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
  free(*state);
  return failed;
}

static bool shows(const char *href, const skr_document_options *options) {
  text_buffer body = {0};
  append(&body, "<image href='%s'/>", href);
  write_file("doc/main.svg", body.data);
  free(body.data);
  skr_document *document = NULL;
  assert_ok(skr_document_load_file(test_context(), "doc/main.svg", options, &document));
  drawing drawn;
  draw_document(document, &drawn);
  skr_document_destroy(document);
  return drawn.pixels[4][4][3] != 0;
}

static void files_stay_within_the_folders(void **state) {
  (void)state;
  assert_true(shows("in%20side.png", NULL));
  assert_true(shows("../doc/in side.png", NULL));
  assert_false(shows("../doc-other/outside.png", NULL));
  assert_false(shows("link.png", NULL));
  assert_false(shows("pipe", NULL));
  assert_false(shows("inner.svg", NULL));
  assert_false(shows("main.svg", NULL));

  skr_document_options options = SKR_DOCUMENT_OPTIONS_INIT;
  options.allowed_dirs = (const char *[]){"doc-other"};
  options.allowed_dir_count = 1;
  assert_true(shows("../doc-other/outside.png", &options));
#ifndef _WIN32
  assert_true(shows("link.png", &options));
#endif
  options.no_files = true;
  assert_false(shows("in side.png", &options));

  drawing drawn;
  draw("<image href='doc/in side.png'/>", NULL, &drawn);
  assert_contains(test_warnings(), "is not found under the document's folder");
  assert_draws_like(&drawn, "", "a document in memory has no folder");
}

static bool supply(void *user, const char *url, const void **bytes, size_t *size) {
  static const char square[] = "<svg width='8' height='8'><rect width='8' height='8'/></svg>";
  ++*(int *)user;
  *bytes = square;
  *size = sizeof square - 1;
  return strcmp(url, "asset:square") == 0;
}

static void a_callback_supplies_resources(void **state) {
  (void)state;
  int calls = 0;
  skr_document_options options = SKR_DOCUMENT_OPTIONS_INIT;
  options.on_resource = supply;
  options.resource_user = &calls;
  drawing drawn;
  draw("<image href='asset:square'/><image x='16' href='asset:square'/><image href='asset:none'/>",
       &options, &drawn);
  assert_int_equal(calls, 2);
  assert_contains(test_warnings(), "\"asset:none\" is left out: it is not local");
  assert_draws_like(&drawn, "<path d='M0 0h8v8H0M16 0h8v8h-8'/>", "supplied");
}

static bool supply_sprites(void *user, const char *url, const void **bytes, size_t *size) {
  static const char sprites[] =
      "<svg width='0' height='0' viewBox='0 0 4 4'><style>.red{fill:red}</style>"
      "<symbol id='icon' viewBox='0 0 2 1'><rect width='1' height='1' clip-path='inherit'/>"
      "<use href='#dot' x='1' class='red'/></symbol><rect id='dot' width='1' height='1'/>\n"
      "<use id='more' href='sprites.svg#dot'/></svg>";
  ++*(int *)user;
  *bytes = sprites;
  *size = sizeof sprites - 1;
  return strcmp(url, "sprites.svg") == 0;
}

static void use_reaches_into_other_files(void **state) {
  (void)state;
  int calls = 0;
  skr_document_options options = SKR_DOCUMENT_OPTIONS_INIT;
  options.on_resource = supply_sprites;
  options.resource_user = &calls;
  drawing drawn;
  draw("<pattern id='p' width='1' height='1'><use href='sprites.svg#icon' fill='blue'/></pattern>"
       "<linearGradient id='g'><stop stop-color='green'/></linearGradient>"
       "<clipPath id='c'><rect width='64' height='64'/></clipPath>"
       "<g fill='url(#g)' style='marker:url(#c)'>"
       "<use href='sprites.svg#icon' width='16' height='8' clip-path='url(#c)'/></g>"
       "<use href='sprites.svg#dot' transform='matrix(8 0 0 8 32 0)' fill='blue'/>"
       "<use href='sprites.svg#icon' x='99' fill='url(#p)'/>"
       "<use href='sprites.svg' y='32' width='32' height='32'/><use href='sprites.svg#gone'/>",
       &options, &drawn);
  assert_int_equal(calls, 1);
  assert_string_equal(
      test_warnings(),
      "1: in sprites.svg, line 2: \"sprites.svg\" is left out: it is a file, and no "
      "file may be read here\n"
      "1: <use> refers to \"sprites.svg#gone\", and no element has that id\n");
  assert_draws_like(&drawn,
                    "<path d='M0 0h8v8H0' fill='green'/><path d='M8 0h8v8H8' fill='red'/>"
                    "<path d='M32 0h8v8h-8' fill='blue'/><path d='M0 32h8v8H0'/>",
                    "sprites");
}

int run_image_tests(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(images_are_fitted),
      cmocka_unit_test(content_tells_the_format),
      cmocka_unit_test(documents_are_images),
      cmocka_unit_test(a_view_has_its_own_aspect_ratio),
      cmocka_unit_test(broken_images_warn),
      cmocka_unit_test_setup_teardown(files_stay_within_the_folders, enter_scratch, leave_scratch),
      cmocka_unit_test(a_callback_supplies_resources),
      cmocka_unit_test(use_reaches_into_other_files),
  };
  return cmocka_run_group_tests_name("images", tests, NULL, NULL);
}
