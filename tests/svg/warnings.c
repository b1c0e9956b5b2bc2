// Whatever a browser would draw and skrender leaves out gets a warning, and nothing else does.
#include "harness.h"

#include <string.h>

#define SQUARE(attributes) "<rect width='8' height='8' " attributes "/>"
#define STYLED(sheet, content) "<style>" sheet "</style>" content
#define LABEL(content)                                                                             \
  "<foreignObject width='64' height='64'><div xmlns='http://www.w3.org/1999/xhtml'>" content       \
  "</div></foreignObject>"
#define BOX(style) LABEL("<p style='" style "'/>")
#define FILTERED(primitives) "<filter id='f'>" primitives "</filter>" SQUARE("filter='url(#f)'")
#define PAINTED(stops) "<linearGradient id='g'>" stops "</linearGradient>" SQUARE("fill='url(#g)'")
#define EDITOR "xmlns:editor='urn:editor' "
#define SPIN "@keyframes spin { to { rotate: 1turn } } "

static void what_is_left_out_is_reported(void **state) {
  (void)state;
  static const char *const cases[][2] = {
      // Properties
      {SQUARE("style='font-palette: light'"), "\"font-palette: light\" is not supported"},
      {STYLED("rect { --o: hidden; CONTENT-visibility: var(--o) }", SQUARE("")), "hidden"},
      {SQUARE("style='all: unset'"), "all: unset"},
      {"<g style='font-palette: dark'/>", "font-palette"},
      {BOX("columns: 2"), "columns"},
      {BOX("border-image: linear-gradient(red, blue) 1"), "border-image"},
      {"style='margin: 4px'>", "margin on the root"},
      {LABEL("<span style='position: relative; z-index: 2'/>"), "z-index on an inline"},
      {LABEL("<span style='filter: blur(1px)'/>"), "inline <span>"},
      {LABEL("<table><tbody style='opacity: .5'/></table>"), "on <tbody>"},
      {LABEL("<q lang='de'/>"), "English quotation marks"},
      // Values
      {BOX("grid-template-columns: subgrid"), "subgrid"},
      {BOX("grid-template-areas: &quot;a b&quot; &quot;b a&quot;"), "grid-template-areas"},
      {BOX("grid-row: span -1"), "grid-row"},
      {BOX("content: url(a.png)"), "an image as the content"},
      {BOX("border-radius: 50% /"), "border-radius: 50% /"},
      {BOX("width: 9px; width: calc-size(auto, size)"), "calc-size"},
      {BOX("margin: revert"), "revert"},
      {"<g style='text-decoration: spelling-error'/>", "spelling-error"},
      {SQUARE("fill='url(other.svg#g) red'"), "\"other.svg\" is left out"},
      // Generated content, and animations
      {STYLED("p { &amp;::first-letter { color: red } }", BOX("")), "::first-letter"},
      {STYLED("@keyframes k { to { fill: rde } } rect { animation: k 1s }", SQUARE("")), "rde"},
      {"<g><animate attributeName='x' values='1;2' keyTimes='0' dur='1'/></g>", "keyTimes"},
      {"<g><animate attributeName='x' to='1' dur='1 s'/></g>", "dur=\"1 s\""},
      {"<g><animate attributeName='transform' to='scale(2)'/></g>", "<animateTransform>"},
      {"<animate href='#lost' attributeName='x' to='1'/>", "href"},
      {STYLED("[editor|label] { fill: red }", ""), "\"label\""},
      // Elements and attributes
      {"<defs><xi:include xmlns:xi='http://www.w3.org/2001/XInclude' href='a.svg'/></defs>",
       "the include of \"a.svg\""},
      {"onload='start()'>", "onload"},
      {"<text><b>a</b></text>", "<b> is not drawn: browsers have no such element"},
      {"<text><text>a</text></text>", "<text> is not drawn: it does not belong in this <text>"},
      {"<tspan>a</tspan>", "<tspan> is not drawn"},
      {"<text><tspan id='s'/></text><use href='#s'/>", "<use> cannot show a <tspan>"},
      {FILTERED("<feBlur/>"), "<feBlur> is not drawn"},
      {FILTERED("<feMerge><feOffset/></feMerge>"), "does not belong in this <feMerge>"},
      {FILTERED("<feComponentTransfer><feFuncL/></feComponentTransfer>"), "<feFuncL>"},
      {PAINTED("<stop/><Stop offset='1'/>"), "<Stop> is not drawn"},
      {SQUARE("xmlns=''"), "not in SVG's namespace"},
      {"<p xmlns='http://www.w3.org/1999/xhtml'/>", "<p> is not drawn"},
      {"<foreignObject width='9' height='9'><rect/></foreignObject>", "<rect> is not drawn"},
      {"<switch>" LABEL("<input type='range'/>") "<g/></switch>", "the next child of its switch"},
      {LABEL("<select multiple=''/>"), "multiple"},
      {LABEL("<math xmlns='http://www.w3.org/1998/Math/MathML'><menclose/></math>"), "<menclose>"},
      {LABEL("<ruby><rt/></ruby>"), "<rt>"},
  };
  for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
    skr_document_destroy(load(cases[i][0], NULL));
    if (!strstr(test_warnings(), cases[i][1]))
      fail_msg("%s gives \"%s\"", cases[i][0], test_warnings());
  }
}

static void what_changes_nothing_is_not_reported(void **state) {
  (void)state;
  static const char *const cases[] = {
      // Editors' own properties, and those that draw nothing
      SQUARE("style='-inkscape-stroke: none; solid-color: #000; enable-background: new; "
             "shape-padding: 0; inline-size: 0; text-indent: 0; block-progression: tb'"),
      SQUARE(
          "style='cursor: pointer; pointer-events: none; transition: all 1s; user-select: none'"),
      // Initial values, and declarations that lose
      SQUARE("style='outline: 0; font-variant-alternates: normal; offset-path: initial'"),
      STYLED("* { outline: solid } rect, svg { outline: medium none }", SQUARE("")),
      BOX("box-shadow: none; z-index: auto; margin-inline-end: 0; max-width: auto"),
      BOX("display: -webkit-flex; display: -ms-flexbox; display: flex"),
      "style='margin: auto; border: 0; max-width: 100%; height: intrinsic'>",
      // Properties that do not apply
      SQUARE("style='box-shadow: 0 0 2px red; z-index: 3; border-radius: 50% / 20%'"),
      SQUARE("style='mask-composite: exclude; -webkit-text-stroke: 1px red'"),
      BOX("z-index: 2; background-attachment: fixed"),
      SQUARE("style='display: none; outline: solid'"),
      // Rules that match nothing, or generate nothing
      STYLED("circle, rect:hover { outline: solid } rect::before { content: 'a' }", SQUARE("")),
      STYLED("p::before { color: red } p::after { content: none } ::selection { color: red }",
             BOX("")),
      STYLED("p::after { content: ''; display: table; clear: both }", BOX("")),
      STYLED(SPIN "circle { animation: spin 1s } rect { animation: other 1s }", SQUARE("")),
      STYLED(SPIN "rect { animation: spin 1s infinite }", SQUARE("")),
      "<g><set attributeName='fill' to='red' begin='click'/><animateMotion path='M1 1'/></g>",
      // Elements that draw nothing
      EDITOR "><editor:view/><text><editor:mark/><title>a</title></text>",
      EDITOR ">" FILTERED("<desc/><feOffset><editor:a/></feOffset><editor:b><feFlood/></editor:b>"),
      EDITOR ">" PAINTED("<editor:midpoint/><stop/><metadata><unknown/></metadata>"),
      "<color-profile/><defs><unknown/></defs><link xmlns='http://www.w3.org/1999/xhtml'/>",
  };
  for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
    skr_document_destroy(load(cases[i], NULL));
    if (*test_warnings())
      fail_msg("%s gives \"%s\"", cases[i], test_warnings());
  }
}

int run_warning_tests(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(what_is_left_out_is_reported),
      cmocka_unit_test(what_changes_nothing_is_not_reported),
  };
  return cmocka_run_group_tests_name("warnings", tests, NULL, NULL);
}
