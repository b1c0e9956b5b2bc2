// HTML in foreignObject, against SVG text and rectangles at the places that CSS prescribes. A line
// is 24 high, with its baseline at 19.
#include "studio.h"

#include "base/utf8.h"
#include "text/line_break.h"

#define LABEL(content) "<foreignObject width='200' height='120'>" content "</foreignObject>"
#define DIV(style, content) "<h:div style='" style "'>" content "</h:div>"
#define SPAN(style, content) "<h:span style='" style "'>" content "</h:span>"
#define AT(x, y, content) "<text x='" #x "' y='" #y "'>" content "</text>"
#define RED(x, y, w, h) "<rect x='" #x "' y='" #y "' width='" #w "' height='" #h "' fill='red'/>"

static void breaks_and_aligns_lines(void **state) {
  static const pair pairs[] = {
      {LABEL(DIV("width: 62px", " ab  cd ef ")), AT(0, 19, "ab cd") AT(0, 43, "ef")},
      {LABEL(DIV("width: 9px; white-space: nowrap", "ab cd")), AT(0, 19, "ab cd")},
      {LABEL(DIV("width: 30px; overflow-wrap: break-word", "abc")), AT(0, 19, "ab") AT(0, 43, "c")},
      {LABEL(DIV("width: 40px", "ab-cd")), AT(0, 19, "ab-") AT(0, 43, "cd")},
      {LABEL(DIV("width: 62px", "a\u00ADb\u00ADcd\u00ADef")), AT(0, 19, "abcd-") AT(0, 43, "ef")},
      {LABEL(DIV("width: 50px; text-align: right", "ab\u00ADcd\u00ADe")),
       AT(13.01, 19, "ab-") AT(13.01, 43, "cde")},
      {LABEL(DIV("word-spacing: 50%", "a b")), AT(0, 19, "a") AT(34.9, 19, "b")},
      {LABEL(DIV("width: 40px; hyphens: none", "ab\u00ADcd")), AT(0, 19, "abcd")},
      {LABEL(DIV("width: 40px", "ab<h:wbr/>cd")), AT(0, 19, "ab") AT(0, 43, "cd")},
      {LABEL("<h:q>a</h:q>"), AT(0, 19, "\u201Ca\u201D")},
      {LABEL(DIV("width: 55px; overflow: hidden; text-overflow: ellipsis", "abcdef abcd")),
       AT(0, 19, "abc\u2026") AT(0, 43, "abcd")},
      {LABEL(DIV("line-height: 40px", "a <h:br/> b<h:br/>")), AT(0, 27, "a") AT(0, 67, "b")},
      {LABEL(DIV("white-space: pre", " a\n\tb")), AT(12.33, 19, "a") AT(98.64, 43, "b")},
      {LABEL(DIV("white-space: pre; tab-size: 3", "a\tb")), AT(0, 19, "a") AT(36.99, 19, "b")},
      {LABEL(DIV("white-space: pre; tab-size: 50px", "a\tb")), AT(0, 19, "a") AT(50, 19, "b")},
      {LABEL(DIV("height: 24px; overflow: auto", "a<h:br/>b")), AT(0, 19, "a")},
      {LABEL(DIV("display: flex; -webkit-justify-content: center", "ab")), AT(87.67, 19, "ab")},
      {LABEL("<h:style>:dir(rtl) { margin-right: 9px }</h:style><h:div dir='rtl'>a</h:div>"),
       AT(178.67, 19, "a")},
      {LABEL(DIV("text-align: center", "ab")), AT(87.67, 19, "ab")},
      {LABEL(DIV("direction: rtl", "ab!")), AT(163.01, 19, "!ab")},
      {LABEL(DIV("width: 50px; text-align: justify", "a b cd")),
       AT(0, 19, "a") AT(37.67, 19, "b") AT(0, 43, "cd")},
      {LABEL("a<h:b>b</h:b><h:i style='color: red'>c</h:i>"),
       AT(0, 19,
          "a<tspan font-weight='bold'>b</tspan>"
          "<tspan font-style='italic' fill='red'>c</tspan>")},
      {LABEL("a" SPAN("vertical-align: 10px", "b")), AT(0, 29, "a") AT(12.33, 19, "b")},
  };
  assert_alike(*state, pairs);
}

// Chromium may break these texts at each tilde, and nowhere else.
static void finds_where_lines_may_break(void **state) {
  (void)state;
  static const char *const texts[] = {
      "a/b|c ~d-~e?~f)~(g ~( ~h ~!",
      "n\u00B0 ~5\u20AC ~\u00E9% ~a\u00A0b\u2011c",
      "a~\u2014~b\u2013~c!\u2026~d",
      "\u6F22~\u5B57\u3002~\u300C\u3042\u300D~a~\uFF08\uD55C~\uAE00\uFF09",
      "a\u200B~b\u00AD~c~\U0001F600~d",
  };
  for (size_t i = 0; i < sizeof texts / sizeof *texts; i++) {
    uint32_t text[32];
    bool expected[32] = {false}, allowed[32];
    size_t count = 0;
    for (const char *at = texts[i]; *at;) {
      text[count] = skr_utf8_next(&at);
      if (text[count] == '~')
        expected[count] = true;
      else
        count++;
    }
    skr_find_line_breaks(text, count, allowed);
    for (size_t k = 0; k < count; k++)
      if (allowed[k] != expected[k])
        fail_msg("%s differs before character %zu", texts[i], k);
  }
}

static void lays_out_blocks(void **state) {
  static const pair pairs[] = {
      {LABEL(DIV("margin: 10px; padding: 5px; background: red", "a")),
       RED(10, 10, 180, 34) AT(15, 34, "a")},
      {LABEL(DIV("margin-bottom: 10px", "a") DIV("margin-top: 4px", DIV("margin-top: 20px", "b"))),
       AT(0, 19, "a") AT(0, 63, "b")},
      {LABEL(DIV("width: 50%; height: 10px; margin: auto; border: 5px solid red; background: red; "
                 "box-sizing: border-box",
                 "")),
       RED(50, 0, 100, 10)},
      {LABEL("a" SPAN("padding: 0 8px; background: red", "b") "c"),
       RED(12, 0, 29, 24) AT(0, 19, "a") AT(20.33, 19, "b") AT(40.66, 19, "c")},
      {LABEL(DIV("position: absolute; right: 0; bottom: 10px", "a") "b"),
       AT(187.67, 105, "a") AT(0, 19, "b")},
      {LABEL("<h:ol start='3' style='margin: 0'><h:li>a</h:li></h:ol>"), AT(3.01, 19, "3. a")},
      {"<foreignObject x='10' y='10' width='20' height='30'>" DIV(
           "width: 99px; height: 99px; background: red", "") "</foreignObject>",
       RED(10, 10, 20, 30)},
      {LABEL(
           DIV("", "<svg width='30' height='30'><rect width='99' height='99' fill='red'/></svg>a")),
       RED(0, 0, 30, 30) AT(30, 30, "a")},
      // The picture is two red pixels side by side.
      {LABEL("<h:img height='30' "
             "src='data:image/"
             "png;base64,iVBORw0KGgoAAAANSUhEUgAAAAIAAAABCAIAAAB7QOjdAAAADUlEQVR4nGP4z8AARAAI/gH/"
             "xp559wAAAABJRU5ErkJggg=='/>a"),
       RED(0, 0, 60, 30) AT(60, 30, "a")},
  };
  assert_alike(*state, pairs);
}

static void centres_labels_as_diagrams_do(void **state) {
  static const pair pairs[] = {
      {LABEL(DIV("display: table-cell; white-space: nowrap; line-height: 30px; text-align: center",
                 SPAN("", "<h:p style='margin: 0'>abc<h:br/>d</h:p>"))),
       AT(0, 22, "abc") AT(12.33, 52, "d")},
      {LABEL(DIV("display: table-cell; height: 100px; vertical-align: middle", "a")),
       AT(0, 57, "a")},
      {LABEL(DIV("display: flex; align-items: unsafe center; justify-content: unsafe center; "
                 "width: 2px; height: 2px; padding-top: 59px; margin-left: 99px",
                 DIV("font-size: 0", DIV("display: inline-block; font-size: 20.48px", "ab")))),
       AT(87.67, 67, "ab")},
      {LABEL(DIV("display: grid; place-items: center; height: 100px", "ab")), AT(87.67, 57, "ab")},
      {LABEL(DIV("display: grid; height: 100px", DIV("background: red", "") DIV("", ""))),
       RED(0, 0, 200, 50)},
      {LABEL(DIV("align-content: center; height: 100px", "a")), AT(0, 57, "a")},
      {LABEL(DIV("display: flex; justify-content: space-between", SPAN("", "a") " b")),
       AT(0, 19, "a") AT(187.67, 19, "b")},
      {LABEL(DIV("display: flex; gap: 10px; height: 50px",
                 DIV("width: 40px", "") DIV("flex-grow: 1; background: red", ""))),
       RED(50, 0, 150, 50)},
      {LABEL(DIV("display: flex", DIV("flex: 1; background: red", "") DIV("flex: 3", "ab"))),
       RED(0, 0, 50, 24) AT(50, 19, "ab")},
      {LABEL(DIV("display: flex; flex-direction: column; align-items: end; height: 100px; "
                 "justify-content: end",
                 DIV("", "a") DIV("", "bc"))),
       AT(187.67, 71, "a") AT(175.34, 95, "bc")},
  };
  assert_alike(*state, pairs);
}

static void wraps_as_the_longhands_of_white_space_say(void **state) {
  static const pair pairs[] = {
      {LABEL(DIV("width: 9px; text-wrap: nowrap", "a b")), AT(0, 19, "a b")},
      {LABEL(DIV("width: 9px; text-wrap-mode: nowrap", SPAN("white-space: normal", "a b"))),
       AT(0, 19, "a") AT(0, 43, "b")},
      {LABEL(DIV("width: 9px; white-space: nowrap; white-space-collapse: preserve", "a  b")),
       AT(0, 19, "a") AT(36.99, 19, "b")},
      {LABEL(DIV("display: flex; width: 30px", DIV("overflow-wrap: anywhere", "abc"))),
       AT(0, 19, "ab") AT(0, 43, "c")},
      {LABEL(DIV("width: 50px; overflow: hidden; -webkit-line-clamp: 1", "ab cd ef") "g"),
       AT(0, 19, "ab\u2026") AT(0, 43, "g")},
  };
  assert_alike(*state, pairs);
}

static void sizes_boxes_by_their_content(void **state) {
  static const pair pairs[] = {
      {LABEL(DIV("width: fit-content; margin-inline: auto", "ab")), AT(87.67, 19, "ab")},
      {LABEL(DIV("width: min-content", "a b")), AT(0, 19, "a") AT(0, 43, "b")},
      {LABEL(DIV("width: 9px", DIV("width: max-content", "a b"))), AT(0, 19, "a b")},
      {LABEL("a" SPAN("padding: 0 8px; background: red", "") "b"),
       RED(12, 0, 16, 24) AT(0, 19, "a") AT(28.33, 19, "b")},
      {LABEL(DIV("display: flex; flex-direction: column; height: 120px",
                 DIV("flex: 1; background: red", "") DIV("flex: 1", "a"))),
       RED(0, 0, 200, 60) AT(0, 79, "a")},
  };
  assert_alike(*state, pairs);
}

static void positions_boxes(void **state) {
#define ABSOLUTE(style) DIV("position: absolute; background: red; " style, "")
  static const pair pairs[] = {
      {LABEL(ABSOLUTE("inset: 10px; padding: 3px")), RED(10, 10, 180, 100)},
      {LABEL(ABSOLUTE("inset: 0; margin: auto; width: 20px; height: 20px")), RED(90, 50, 20, 20)},
      {LABEL(DIV("width: 9px", ABSOLUTE("width: 50%; height: 50%"))), RED(0, 0, 100, 60)},
      {LABEL(DIV("position: relative; left: 10px; width: 40px; height: 40px",
                 DIV("", ABSOLUTE("inset: 50% 0 0 50%")))),
       RED(30, 20, 20, 20)},
      {LABEL(DIV("display: flex; height: 100px; align-items: center; justify-content: end",
                 ABSOLUTE("width: 20px; height: 20px"))),
       RED(180, 40, 20, 20)},
      {LABEL("<h:table cellspacing='0'><h:tr>" DIV("position: absolute; left: 50px",
                                                   "a") "<h:td>b</h:td></h:tr></h:table>"),
       AT(50, 19, "a") AT(1, 20, "b")},
      {LABEL(DIV("position: absolute; left: 170px", "a b")), AT(170, 19, "a") AT(170, 43, "b")},
      {LABEL(ABSOLUTE("width: 30px; height: 30px") DIV("", "a")), RED(0, 0, 30, 30)},
      {LABEL("a" SPAN("position: relative; top: 9px", "b")), AT(0, 19, "a") AT(12.33, 28, "b")},
  };
  assert_alike(*state, pairs);
}

static void knows_the_rarer_elements_and_attributes(void **state) {
#define LIST(attributes) LABEL("<h:ol " attributes "><h:li>x</h:li></h:ol>")
#define MARGINS "margin: 0; padding-left: 100px"
#define PICTURE(style)                                                                             \
  LABEL("<h:img style='display: block; " style "' src=\"data:image/svg+xml,%3Csvg width='20' "     \
        "height='10'%3E%3Crect width='20' height='10' fill='red'/%3E%3C/svg%3E\"/>")
  static const pair pairs[] = {
      {LIST("type='a' start='28' style='" MARGINS "'"), AT(50.68, 19, "ab. x")},
      {LIST("start='14' style='list-style: upper-roman; " MARGINS "'"), AT(38.35, 19, "XIV. x")},
      {LABEL("a<h:b hidden=''>x</h:b><h:bdo dir='rtl'>bc</h:bdo>"), AT(0, 19, "acb")},
      {PICTURE(""), RED(0, 0, 20, 10)},
      {PICTURE("width: 40px; height: 40px; object-fit: contain"), RED(0, 10, 40, 20)},
      {PICTURE("width: 40px; height: 40px; object-fit: cover"), RED(0, 0, 40, 40)},
  };
  assert_alike(*state, pairs);
}

static void paints_backgrounds_and_borders(void **state) {
#define IN_TEXT                                                                                    \
  "background: linear-gradient(red, red); background-clip: text; -webkit-text-fill-color: "        \
  "transparent"
  static const pair pairs[] = {
      {LABEL(DIV("height: 9px; background: linear-gradient(90deg, red 50%, #0000 50%)", "")),
       RED(0, 0, 100, 9)},
      {LABEL(DIV(IN_TEXT, "a<h:p style='margin: 0'>b</h:p>")),
       "<g fill='red'>" AT(0, 19, "a") AT(0, 43, "b") "</g>"},
      {LABEL("a" SPAN(IN_TEXT, "b")), AT(0, 19, "a<tspan fill='red'>b</tspan>")},
      {"<g transform='translate(.5)'>" LABEL(
           DIV("width: 8px; border: 2px solid red; background: blue", "")) "</g>",
       RED(0.5, 0, 12, 4)},
      {LABEL("<h:table style='border-collapse: collapse; border: 2px solid red'>"
             "<h:td style='padding: 0; border: 1px solid blue'/></h:table>"),
       RED(0, 0, 4, 4)},
  };
  sheet drawn;
  assert_alike(*state, pairs);
  draw_body(*state, LABEL("<h:hr style='margin: 0'/>"), &drawn);
  assert_pixel(&drawn, 50, 0, 0x9A9A9AFF);
  assert_pixel(&drawn, 50, 1, 0xEEEEEEFF);
}

static void takes_lines_and_overflow_from_its_surroundings(void **state) {
  static const pair pairs[] = {
      {"<g text-decoration='underline'>" LABEL("a") "</g>", LABEL("<h:u>a</h:u>")},
      {"<foreignObject width='99' height='99' xml:space='preserve'>\n a</foreignObject>",
       AT(0, 19, "a")},
      {"<foreignObject x='9' overflow='visible'>a</foreignObject>", AT(9, 19, "a")},
  };
  assert_alike(*state, pairs);
}

static void needs_no_fonts_without_text(void **state) {
  studio *in = *state;
  sheet drawn;
  assert_ok(skr_fonts_add_memory(in->fonts, "broken", 6)); // which is a warning once it is read
  draw_body(in, LABEL(" " DIV("height: 9px; background: red", "") DIV(IN_TEXT, "")), &drawn);
  assert_pixel(&drawn, 5, 5, 0xFF0000FF);
  draw_body(in, LABEL(DIV("width: 99999px; border-top: 1px dotted red", "")), &drawn);
  assert_pixel(&drawn, 0, 0, 0xFF0000FF);
  assert_pixel(&drawn, 1, 0, 0);
  assert_string_equal(in->warnings, "");
}

static void lays_out_tables(void **state) {
  static const pair pairs[] = {
      {LABEL("<h:table><h:tr><h:td>abc</h:td><h:td>d</h:td></h:tr>"
             "<h:tr><h:td>e</h:td><h:td>f</h:td></h:tr></h:table>"),
       AT(3, 22, "abc") AT(43.99, 22, "d") AT(3, 50, "e") AT(43.99, 50, "f")},
      {LABEL("<h:table cellspacing='0' cellpadding='0'><h:tr><h:td rowspan='2'>a</h:td>"
             "<h:td>b</h:td><h:td>c</h:td></h:tr>"
             "<h:tr><h:td colspan='2' align='right'>d</h:td></h:tr></h:table>"),
       AT(0, 31, "a") AT(12.33, 19, "bc") AT(24.66, 43, "d")},
      {LABEL("<h:table cellspacing='0' cellpadding='0'><h:tr><h:table colspan='900' "
             "cellspacing='0'><h:td>a</h:td></h:table><h:td>b</h:td></h:tr></h:table>"),
       AT(1, 20, "a") AT(14.33, 20, "b")},
      {LABEL("<h:table width='200' cellspacing='0' cellpadding='0'><h:tr height='44'>"
             "<h:td width='30'>a</h:td><h:td>b</h:td><h:td width='25%'>c</h:td></h:tr></h:table>"),
       AT(0, 29, "a") AT(30, 29, "b") AT(150, 29, "c")},
      {LABEL("<h:table style='border-spacing: 9px 4px'><h:td>a</h:td><h:td>b</h:td></h:table>"),
       AT(10, 24, "a") AT(33.33, 24, "b")},
      {LABEL("<h:table border='1' style='border-collapse: collapse; color: red'>"
             "<h:td style='padding: 0'/></h:table>"),
       RED(0, 0, 2, 2)},
  };
  assert_alike(*state, pairs);
}

static void takes_the_fallback_for_what_it_cannot_draw(void **state) {
  studio *in = *state;
  static const pair pairs[] = {
      {"<switch>" LABEL("a") AT(9, 50, "b") "</switch>", AT(0, 19, "a")},
      {"<switch>" LABEL("a<h:video/>") AT(9, 50, "b") "</switch>", AT(9, 50, "b")},
  };
  sheet drawn;
  assert_alike(in, pairs);
  draw_body(in, LABEL("a<h:video/>"), &drawn);
  assert_warned(in, "<video> in a foreignObject is not drawn");
}

int run_label_tests(void) {
  const struct CMUnitTest tests[] = {
      STUDIO_TEST(breaks_and_aligns_lines),
      cmocka_unit_test(finds_where_lines_may_break),
      STUDIO_TEST(lays_out_blocks),
      STUDIO_TEST(centres_labels_as_diagrams_do),
      STUDIO_TEST(wraps_as_the_longhands_of_white_space_say),
      STUDIO_TEST(sizes_boxes_by_their_content),
      STUDIO_TEST(positions_boxes),
      STUDIO_TEST(knows_the_rarer_elements_and_attributes),
      STUDIO_TEST(paints_backgrounds_and_borders),
      STUDIO_TEST(takes_lines_and_overflow_from_its_surroundings),
      BARE_TEST(needs_no_fonts_without_text),
      STUDIO_TEST(lays_out_tables),
      STUDIO_TEST(takes_the_fallback_for_what_it_cannot_draw),
  };
  return cmocka_run_group_tests_name("labels", tests, NULL, NULL);
}
