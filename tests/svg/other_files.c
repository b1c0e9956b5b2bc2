// What a document takes from other files: paint servers, markers, effects, and XInclude.
#include "harness.h"

#include <string.h>

#define XI "xmlns:xi='http://www.w3.org/2001/XInclude' "
#define SQUARE(attributes) "<rect width='8' height='8' " attributes "/>"

static bool supply(void *user, const char *url, const void **bytes, size_t *size) {
  static const char *const files[][2] = {
      {"lib.svg",
       "<svg xmlns='http://www.w3.org/2000/svg'><style>stop{stop-color:green}</style>"
       "<linearGradient id='base'><stop/></linearGradient><linearGradient id='g' href='#base'/>"
       "<pattern id='p' width='1' height='1'><rect width='4' height='8' fill='blue'/></pattern>"
       "<marker id='m' markerUnits='userSpaceOnUse' overflow='visible'>"
       "<rect width='4' height='4' fill='context-stroke'/></marker>"
       "<clipPath id='c' clipPathUnits='objectBoundingBox'><rect width='.5' "
       "height='1'/></clipPath>"
       "<mask id='k'><rect width='8' height='2' fill='white'/></mask>"
       "<filter id='f' x='0' y='0' width='1' height='1'><feFlood flood-color='blue'/></filter>"
       "<rect id='r' width='8' height='8'/>\n"
       "<pattern id='far' width='1' height='1'>" SQUARE("fill='url(lib.svg#g) blue'") "</pattern>"
                                                                                      "</svg>"},
      {"parts/a.xml", "<?xml version='1.0'?>\n<g " XI "><xi:include href='b.xml'/></g>"},
      {"parts/b.xml", "\xef\xbb\xbf" SQUARE("id='b' class='b'")},
      {"sheet.css", "\xef\xbb\xbfg > .b {\r\n fill: green }"},
      {"latin.txt", "caf\xe9"},
      {"broken.xml", "<g>"},
      {"loop.xml", "<g " XI "><xi:include href='loop.xml'/></g>"},
  };
  (void)user;
  for (size_t i = 0; i < sizeof files / sizeof *files; i++) {
    if (strcmp(url, files[i][0]) == 0) {
      *bytes = files[i][1];
      *size = strlen(files[i][1]);
      return true;
    }
  }
  return false;
}

static skr_document_options with_files(void) {
  skr_document_options options = SKR_DOCUMENT_OPTIONS_INIT;
  options.on_resource = supply;
  return options;
}

// `warning` is a part of what must be said, or NULL if nothing may be.
static void check(const char *text, const char *plain, const char *warning) {
  const skr_document_options options = with_files();
  drawing drawn;
  draw(text, &options, &drawn);
  if (warning)
    assert_contains(test_warnings(), warning);
  else
    assert_string_equal(test_warnings(), "");
  assert_draws_like(&drawn, plain, text);
}

static void links_lead_into_other_files(void **state) {
  (void)state;
  check(SQUARE("fill='url(lib.svg#g) red'"), SQUARE("fill='green'"), NULL);
  check(SQUARE("fill='url(lib.svg#p)'"), "<rect width='4' height='8' fill='blue'/>", NULL);
  check("<path d='M0 0H8 16' stroke='url(lib.svg#g)' stroke-width='0' marker-mid='url(lib.svg#m)'/>"
        "<path d='M0 8H8' stroke='blue' stroke-width='0' marker-end='url(lib.svg#m)'/>",
        "<path d='M8 8h4v4H8' fill='blue'/>", NULL); // the first path's box has no area
  check("<path d='M0 0 8 8' stroke='url(lib.svg#g)' stroke-width='0' marker-end='url(lib.svg#m)'/>",
        "<path d='M8 8h4v4H8' fill='green'/>", NULL);
  check(SQUARE("clip-path='url(lib.svg#c)'"), "<rect width='4' height='8'/>", NULL);
  check(SQUARE("mask='url(lib.svg#k)'"), "<rect width='8' height='2'/>", NULL);
  check(SQUARE("filter='url(lib.svg#f)'"), SQUARE("fill='blue'"), NULL);
  check("<use href='lib.svg#r' fill='url(lib.svg#g)'/>", SQUARE("fill='green'"), NULL);
}

static void broken_links_into_other_files_warn(void **state) {
  (void)state;
  check(SQUARE("fill='url(gone.svg#g) blue'"), SQUARE("fill='blue'"), "\"gone.svg\" is left out");
  check(SQUARE("clip-path='url(lib.svg#gone)'"), SQUARE(""), "no element has that id");
  check(SQUARE("mask='url(lib.svg#c)'"), SQUARE(""), "and not a <mask>");
  check(SQUARE("fill='url(lib.svg#far)'"), SQUARE("fill='blue'"), "in lib.svg, line 2");
}

static void includes_are_part_of_the_document(void **state) {
  (void)state;
  check(XI "><style><xi:include href='sheet.css' parse='text'/></style>"
           "<xi:include href='parts/a.xml'><xi:fallback><circle r='99'/></xi:fallback></xi:include>"
           "<use href='#b' x='16'/>",
        SQUARE("fill='green'") SQUARE("x='16'"), NULL);
  check(XI "><xi:include href='gone.xml'><circle r='99'/><xi:fallback><g fill='blue'>"
           "<xi:include href='parts/b.xml'/></g></xi:fallback></xi:include>" SQUARE("x='16'"),
        SQUARE("fill='blue'") SQUARE("x='16'"), NULL);
  check(XI "><xi:include href='/etc/hostname' parse='text'/>" SQUARE(""), SQUARE(""),
        "the include of \"/etc/hostname\" is left out");
}

static void a_bad_include_is_refused_by_name(void **state) {
  (void)state;
  static const char *const cases[][2] = {
      {XI "><xi:include href='broken.xml'/>", "\"broken.xml\" cannot be read: the document ends"},
      {XI "><xi:include href='loop.xml'/>", "circular"},
      {XI "><text><xi:include href='latin.txt' parse='text'/></text>", "not text in UTF-8"},
  };
  const skr_document_options options = with_files();
  for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
    skr_document *document = NULL;
    assert_int_equal(try_load(cases[i][0], &options, &document), SKR_ERROR_INPUT);
    assert_contains(skr_context_message(test_context()), cases[i][1]);
  }
}

int run_other_file_tests(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(links_lead_into_other_files),
      cmocka_unit_test(broken_links_into_other_files_warn),
      cmocka_unit_test(includes_are_part_of_the_document),
      cmocka_unit_test(a_bad_include_is_refused_by_name),
  };
  return cmocka_run_group_tests_name("other files", tests, NULL, NULL);
}
