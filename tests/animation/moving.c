// Moving a document in time records only what changes, and keeps what stands still in animated
// groups. None of that may change a pixel, so random documents are moved, and each moment is
// compared with the same one loaded by itself.
#include "support/plain_context.h"

#include "base/env.h"
#include "tests.h"

#include <skrender/animation.h>
#include <skrender/edit.h>
#include <skrender/redraw.h>
#include <skrender/scene.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SIDE = 96, DOCUMENTS = 60, MOMENTS = 8 };

typedef uint32_t frame[SIDE][SIDE];

#define PICK(seed, choices) (choices)[random_below(seed, SKR_COUNT_OF(choices))]
#define LOOP "dur='2' repeatCount='indefinite'"

static void write_animation(FILE *out, uint64_t *seed) {
  static const char *const animations[] = {
      "<animateTransform attributeName='transform' type='rotate' by='40 48 48' " LOOP "/>",
      "<animateTransform attributeName='transform' type='scale' values='1;1.6' " LOOP "/>",
      "<animateMotion path='M0 0q20 0 9 20' " LOOP "/>",
      "<animate attributeName='opacity' values='1;0;1' " LOOP "/>",
      "<animate attributeName='fill' values='teal;gold' begin='.5' " LOOP "/>",
      "<animate attributeName='stroke-width' by='3' dur='1' fill='freeze'/>",
      "<set attributeName='display' to='none' begin='.7' dur='.6'/>",
      "<set attributeName='class' to='marked' begin='1.2'/>",
      "<animate attributeName='x' by='20' " LOOP "/>",
  };
  fputs(PICK(seed, animations), out);
}

static void write_shape(FILE *out, uint64_t *seed, bool is_plain) {
  static const char *const shapes[] = {
      "rect width='9' height='7'",
      "path d='M0 0l9 3-5 8z' stroke='navy'",
      "circle r='3.3' fill='#f008'",
      "rect width='9%' height='5%'",
      "use href='#shared'",
      "rect width='12' height='9' fill='url(#paint)'",
      "circle r='4' style='opacity: inherit'",
      "circle r='4' stroke='red' vector-effect='non-scaling-stroke'",
      "circle r='6' style='mix-blend-mode: difference'"};
  // The rare kinds make a whole run take another way, so most runs have none of them.
  const uint32_t kinds = is_plain ? 3 : random_below(seed, 30) ? 6 : SKR_COUNT_OF(shapes);
  fprintf(out, "<%s transform='translate(%u.3 %u)'/>", shapes[random_below(seed, kinds)],
          random_below(seed, SIDE), random_below(seed, SIDE));
}

static void write_group(FILE *out, uint64_t *seed, int depth) {
  static const char *const attributes[] = {"",
                                           "",
                                           "class='turning'",
                                           "class='fading'",
                                           "class='tinted'",
                                           "clip-path='circle(45%)'",
                                           "class='turning' style='transform-box: fill-box'"};
  fprintf(out, "<g %s>", PICK(seed, attributes));
  for (uint32_t part = random_below(seed, 3); part < 4; part++) {
    const uint32_t kind = random_below(seed, 5);
    for (uint32_t i = 0; kind < 2 && i < (kind ? 70U : 2U); i++)
      write_shape(out, seed, part % 2);
    if (kind == 2 && depth < 2)
      write_group(out, seed, depth + 1);
    if (kind == 3)
      write_animation(out, seed);
    if (kind == 4) {
      fprintf(out, "<rect y='%u' width='8' height='8'>", random_below(seed, SIDE));
      write_animation(out, seed);
      fputs("</rect>", out);
    }
  }
  fputs("</g>", out);
}

// The caller frees it.
static char *random_document(uint64_t seed) {
  static const char *const elsewhere[] = {
      "", "", ("<animate attributeName='viewBox' values='0 0 96 96;9 9 50 50' " LOOP "/>"),
      "<animate href='#stop' attributeName='stop-color' to='lime' begin='1' dur='1'/>",
      "<set href='#shared' attributeName='r' to='9' begin='.4' dur='1'/>"};
  char *text = NULL;
  size_t size = 0;
  FILE *out = open_memstream(&text, &size);
  fprintf(out,
          "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 96 96'><style>"
          "@keyframes turn { to { rotate: 30deg } } @keyframes fade { 50%% { opacity: .3 } }"
          "@keyframes tint { to { fill: purple } } .turning { animation: turn 2s infinite }"
          ".fading { animation: fade 2s steps(2) } .tinted { animation: tint 1s 1s }"
          ".marked circle, .marked ~ rect { fill: orange }</style><defs><circle id='shared' r='4'/>"
          "<linearGradient id='paint'><stop id='stop'/><stop offset='1' stop-color='red'/>"
          "</linearGradient></defs>%s",
          PICK(&seed, elsewhere));
  for (int i = 0; i < 3; i++)
    write_group(out, &seed, 0);
  fputs("</svg>", out);
  fclose(out);
  return text;
}

static skr_document *load_at(skr_context *context, const char *text, double time) {
  skr_document_options options = SKR_DOCUMENT_OPTIONS_INIT;
  options.time = time;
  skr_document *document = NULL;
  assert_ok(skr_document_load(context, text, strlen(text), &options, &document));
  return document;
}

static skr_pixels pixels_of(void *data) {
  return (skr_pixels){data, sizeof(uint32_t[SIDE]), SIDE, SIDE, SKR_FORMAT_RGBA};
}

static bool looks_like(skr_context *context, const void *drawn, const char *text, double time) {
  static frame wanted;
  const skr_pixels pixels = pixels_of(wanted);
  skr_document *document = load_at(context, text, time);
  assert_ok(skr_picture_draw(context, skr_document_picture(document), NULL, &pixels));
  skr_document_destroy(document);
  return memcmp(drawn, wanted, sizeof wanted) == 0;
}

// Halfway, an element is edited too.
void a_moved_document_looks_like_a_loaded_one(void **state) {
  (void)state;
  static frame drawn;
  const skr_pixels pixels = pixels_of(drawn);
  skr_context *context = plain_context(2);
  for (uint64_t number = 1; number <= DOCUMENTS; number++) {
    uint64_t seed = number;
    char *text = random_document(number);
    skr_document *document = load_at(context, text, number % 2 ? 0 : SKR_TIME_AT_REST);
    skr_live_view *live = NULL;
    assert_ok(skr_live_view_create(context, &live));
    for (int i = 0; i < MOMENTS; i++) {
      const double time = random_between(&seed, 0, 2.5);
      assert_ok(skr_document_set_time(context, document, time));
      skr_elements found = {0};
      if (i == MOMENTS / 2)
        assert_ok(skr_document_select(context, document, "g path", &found));
      if (found.count) {
        const skr_element element = found.items[random_below(&seed, (uint32_t)found.count)];
        const char *edited = NULL;
        assert_ok(skr_document_set_attribute(context, document, element, "d", "M0 0h30v30z"));
        assert_ok(skr_document_write(context, document, &edited, &(size_t){0}));
        free(text);
        text = strdup(edited);
      }
      assert_ok(skr_live_view_draw(live, skr_document_picture(document), NULL, &pixels, NULL));
      if (!looks_like(context, drawn, text, time))
        fail_msg("document %d differs at moment %d, %.17g s:\n%s", (int)number, i, time, text);
    }
    skr_live_view_destroy(live);
    skr_document_destroy(document);
    free(text);
  }
  skr_context_destroy(context);
}

// The first path that a walk comes to.
static const skr_path *first_path(skr_nodes nodes) {
  const skr_path *path = NULL;
  for (skr_node_info node; !path && skr_nodes_next(&nodes, &node);)
    path = node.path ? node.path : first_path(node.children);
  return path;
}

// A path that is recorded again is a new one, while the old picture still holds the old.
void what_stands_still_in_a_moving_group_is_not_recorded_again(void **state) {
  (void)state;
  static const char *const movers[] = {
      "<g><animateTransform attributeName='transform' type='scale' by='2' dur='9'/>",
      "<style>@keyframes k { to { translate: 9px; opacity: 0 } }</style><g style='animation:k 9s'>",
      "<animate attributeName='viewBox' to='0 0 9 9' dur='9'/><g>"};
  skr_context *context = plain_context(1);
  for (size_t i = 0; i < SKR_COUNT_OF(movers); i++) {
    uint64_t seed = 1;
    char *text = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&text, &size);
    fprintf(out, "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 96 96'>%s", movers[i]);
    for (int shape = 0; shape < 100; shape++)
      write_shape(out, &seed, /*is_plain=*/true);
    fputs("</g></svg>", out);
    fclose(out);
    skr_document *document = load_at(context, text, 0);
    assert_ok(skr_document_set_time(context, document, 1));
    skr_picture *earlier = skr_picture_retain(skr_document_picture(document));
    assert_ok(skr_document_set_time(context, document, 2));
    assert_ptr_not_equal(earlier, skr_document_picture(document));
    assert_ptr_equal(first_path(skr_picture_nodes(earlier)),
                     first_path(skr_picture_nodes(skr_document_picture(document))));
    skr_picture_release(earlier);
    skr_document_destroy(document);
    free(text);
  }
  skr_context_destroy(context);
}
