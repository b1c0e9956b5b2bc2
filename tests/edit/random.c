// Random edits of random documents. After each, the redrawn frame and the hit tests must be those
// of a new load of the document as it is written out.
#include "edit.h"

#include "base/memory.h"
#include "scene/scene.h"

#include <stdio.h>

#define PICK(seed, ...)                                                                            \
  ((const char *const[]){__VA_ARGS__})[random_below(                                               \
      seed, sizeof((const char *const[]){__VA_ARGS__}) / sizeof(char *))]

static const char definitions[] =
    "<linearGradient id='ramp'><stop stop-color='red'/><stop offset='1' stop-color='#08f8'/>"
    "</linearGradient><pattern id='tiles' width='7' height='7' patternUnits='userSpaceOnUse'>"
    "<circle cx='3' cy='3' r='3' fill='teal'/></pattern>"
    "<marker id='arrow' overflow='visible'><path d='M0-2L4 0L0 2z' fill='context-stroke'/></marker>"
    "<filter id='shadow'><feDropShadow dx='3' dy='2' stdDeviation='1.5'/></filter>"
    "<clipPath id='window'><rect x='20.3' y='15.6' width='150' height='110'/></clipPath>"
    "<clipPath id='oval' clipPathUnits='objectBoundingBox'><circle cx='.5' cy='.5' r='.55'/>"
    "</clipPath><mask id='fade'><rect width='200' height='150' fill='url(#ramp)'/></mask>"
    "<symbol id='icon' viewBox='0 0 9 9'><path d='M0 9L4 0L9 9z'/><circle r='3' "
    "class='b'/></symbol>";

static const char *const sheets[] = {
    ".a{fill:orange}.b{stroke:var(--ink,navy)}.a .b{opacity:.5}g.b>path{stroke-width:3}",
    ".a+*{fill:purple}.b~circle{stroke:lime}g:has(>.a){opacity:.7}rect:nth-child(2n){rx:4px}"
    "[x='5']+*{display:none}"};

typedef struct setting {
  const char *name, *value;
} setting;

static setting random_setting(uint64_t *seed) {
  switch (random_below(seed, 16)) {
  case 0:
  case 1:
    return (setting){"fill",
                     PICK(seed, "#c33", "#3c38", "none", "url(#ramp)", "url(#tiles)", "blue")};
  case 2:
    return (setting){"stroke", PICK(seed, "black", "none", "#f0f8", "url(#ramp)")};
  case 3:
    return (setting){"opacity", PICK(seed, ".4", "1", "0", ".9")};
  case 4:
  case 5:
    return (setting){"transform", PICK(seed, "translate(13.3 7.1)", "rotate(20 90 70)", "scale(.7)",
                                       "translate(-40 30)", "scale(0)")};
  case 6:
    return (setting){"display", PICK(seed, "none", "inline", "inline")};
  case 7:
    return (setting){"filter", PICK(seed, "url(#shadow)", "blur(2px)", "none", "none")};
  case 8:
    return (setting){"clip-path", PICK(seed, "url(#window)", "url(#window)", "url(#oval)")};
  case 9:
    return (setting){"mask", PICK(seed, "url(#fade)", "none", "none")};
  case 10:
    return (setting){"marker-end", "url(#arrow)"};
  case 11:
    return (setting){"class", PICK(seed, "a", "b", "a b")};
  case 12:
    return (setting){"x", PICK(seed, "5", "77.7", "40%")};
  case 13:
    return (setting){"stroke-dasharray", PICK(seed, "4 3", "none")};
  case 14:
    return (setting){PICK(seed, "visibility", "overflow"), PICK(seed, "hidden", "visible")};
  default:
    return (setting){"style",
                     PICK(seed, "mix-blend-mode:multiply", "--ink:red", "isolation:isolate",
                          "transform-box:fill-box;transform-origin:center;rotate:30deg",
                          "pointer-events:all", "font-size:22px")};
  }
}

static void write_element(FILE *out, uint64_t *seed, int depth) {
  const int x = (int)random_below(seed, WIDTH), y = (int)random_below(seed, HEIGHT);
  const uint32_t kind = random_below(seed, depth ? 9 : 6);
  static const char *const tags[] = {"rect", "circle", "path", "text", "use",
                                     "path", "g",      "g",    "svg"};
  fprintf(out, "<%s", tags[kind]);
  if (kind == 0 || kind == 3 || kind == 4)
    fprintf(out, " y='%d.3' width='23' height='17.5'", y);
  if (kind == 4)
    fprintf(out, " href='#%s'", PICK(seed, "icon", "icon", "e1"));
  if (kind == 1)
    fprintf(out, " cx='%d.2' cy='%d' r='%u'", x, y, 3 + random_below(seed, 25));
  if (kind == 2 || kind == 5)
    fprintf(out, " d='M%d %dl30 9%s'", x, y, kind == 2 ? "q9 30-20 15z" : "l-9 20");
  const setting own = random_setting(seed);
  fprintf(out, " %s='%s'", own.name, own.value);
  if (random_below(seed, 4) == 0)
    fprintf(out, " id='e%u'", random_below(seed, 12));
  fputs(kind == 3 ? ">Ta<tspan>xi</tspan>" : ">", out);
  for (uint32_t i = kind < 6 ? 0 : random_below(seed, depth == 2 ? 14 : 4); i > 0; i--)
    write_element(out, seed, depth - 1);
  fprintf(out, "</%s>", tags[kind]);
}

// The caller frees the text. With `filler`, the picture is large enough to be searched by a tree.
static char *random_markup(uint64_t *seed, const char *sheet, int count, int filler) {
  char *text = NULL;
  size_t size = 0;
  FILE *out = open_memstream(&text, &size);
  assert_non_null(out);
  if (sheet)
    fprintf(out, "<style>%s</style><defs>%s</defs>", sheet, definitions);
  for (int i = 0; i < filler; i++)
    fprintf(out, "<path d='M%d %dh5v4z' fill='#888'/>", i * 37 % WIDTH, i * 11 % HEIGHT);
  for (int i = 0; i < count; i++)
    write_element(out, seed, sheet ? 2 : 1);
  fclose(out);
  return text;
}

static void make_random_edit(skr_document *document, uint64_t *seed) {
  skr_context *context = shared_context;
  const uint32_t kind = random_below(seed, 20);
  skr_elements all;
  assert_edit(skr_document_select(context, document,
                                  kind == 0   ? "text, tspan"
                                  : kind == 1 ? "g, svg"
                                  : kind == 2 ? "defs *"
                                  : kind < 8  ? "g > *, svg svg > *"
                                              : "svg :not(style, defs, defs *, [fill='#888'])",
                                  &all));
  if (!all.count)
    return;
  const skr_element element = all.items[random_below(seed, (uint32_t)all.count)];
  const setting own = random_setting(seed);
  if (kind == 0) {
    assert_edit(skr_document_set_text(context, document, element, PICK(seed, "AVA", "x", "")));
  } else if (kind == 1) {
    char *markup = random_markup(seed, NULL, 1, 0);
    assert_edit(skr_document_insert(context, document, element, 0, markup, NULL));
    free(markup);
  } else if (kind == 3) {
    assert_edit(skr_document_remove(context, document, element));
  } else if (kind == 8) {
    assert_edit(skr_document_set_class(context, document, element, PICK(seed, "a", "b"),
                                       random_below(seed, 2)));
  } else {
    assert_edit(skr_document_set_attribute(context, document, element, own.name,
                                           random_below(seed, 4) ? own.value : NULL));
  }
}

static size_t place_of_hit(skr_document *document, double x, double y) {
  skr_element element = 0;
  skr_elements all;
  assert_edit(skr_document_element_at(shared_context, document, x, y, &element));
  assert_edit(skr_document_select(shared_context, document, "*", &all));
  size_t place = 0;
  while (place < all.count && all.items[place] != element)
    place++;
  return place;
}

static void redrawn_frames_have_the_bytes_of_a_new_load(void **state) {
  (void)state;
  enum { EDITS = 40 };
  static frame shown, expected;
  const skr_pixels target = pixels_of(&shown);
  int frames = 0, versions = 0, partial_frames = 0;
  for (int round = 0; round < rounds(40); round++) {
    uint64_t seed = (uint64_t)round + 1;
    char *markup = random_markup(&seed, sheets[round % 2], 12, round % 3 ? 0 : 300);
    skr_document *document = load(markup);
    skr_view view = SKR_VIEW_INIT;
    if (round % 4 == 3)
      view.transform = (skr_affine){1.3, 0.1, -0.1, 1.3, -20.4, -15};
    skr_live_view *live = NULL;
    assert_edit(skr_live_view_create(shared_context, &live));
    for (int edit = 0; edit < EDITS; edit++, frames++) {
      const bool gathered = edit % 8 == 7;
      if (gathered)
        assert_edit(skr_document_begin_edits(shared_context, document));
      for (int i = 0; i < (edit % 4 == 3 ? 3 : 1); i++)
        make_random_edit(document, &seed);
      if (gathered)
        assert_edit(skr_document_end_edits(shared_context, document));
      skr_damage damage;
      assert_edit(
          skr_live_view_draw(live, skr_document_picture(document), &view, &target, &damage));
      versions += skr_document_picture(document)->version != NULL;
      partial_frames += damage.count && damage.rects->x1 - damage.rects->x0 < WIDTH;
      skr_document *fresh = load(written(document));
      draw_whole(skr_document_picture(fresh), &view, &expected);
      if (difference(&shown, &expected))
        fail_msg("round %d, edit %d differs by %d:\n%s", round, edit, difference(&shown, &expected),
                 written(document));
      const double x = random_between(&seed, 0, WIDTH), y = random_between(&seed, 0, HEIGHT);
      assert_int_equal(place_of_hit(document, x, y), place_of_hit(fresh, x, y));
      skr_document_destroy(fresh);
    }
    skr_live_view_destroy(live);
    skr_document_destroy(document);
    free(markup);
  }
  // Otherwise the test would compare whole recordings and whole frames with themselves.
  assert_true(versions > frames / 3 && partial_frames > frames / 5);
}

// skbench edits makes a million.
static void memory_stays_flat_over_many_edits(void **state) {
  (void)state;
  enum { EDITS = 20000 };
  skr_document *document =
      load("<g id='g'><rect id='a' width='9' height='9'/><text id='t' y='20'>a</text></g>");
  const skr_element a = element_named(document, "a"), g = element_named(document, "g"),
                    t = element_named(document, "t");
  const skr_memory_account *account = skr_env_of(shared_context)->account;
  size_t most[2] = {0};
  for (int i = 0; i < EDITS; i++) {
    char value[400];
    skr_element added = 0;
    snprintf(value, sizeof value, "#%06x%*s", i, 300, "");
    assert_edit(i % 16 ? skr_document_set_style(shared_context, document, a, "fill", value)
                       : skr_document_set_text(shared_context, document, t, value));
    if (i % 64 == 0 && i % (EDITS / 2) < EDITS / 4) {
      assert_edit(skr_document_insert(shared_context, document, g, a, "<circle r='3'/>", &added));
      assert_edit(skr_document_remove(shared_context, document, added));
    }
    most[i >= EDITS / 2] = SKR_MAX(most[i >= EDITS / 2], atomic_load(&account->in_use));
  }
  assert_in_range(most[1], 1, most[0] + (512 << 10));
  assert_string_equal(id_of(document, a), "a");
  assert_draws_as(document, written(document));
  skr_document_destroy(document);
}

int run_random_tests(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(redrawn_frames_have_the_bytes_of_a_new_load),
      cmocka_unit_test(memory_stays_flat_over_many_edits),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
