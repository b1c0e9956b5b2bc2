// Walking a picture, and making versions of it.
#include "tests.h"

#include "base/memory.h"

#include <skrender/scene.h>

enum { SIDE = 64, ELEMENTS = 16 };

static skr_node_info next_node(skr_nodes *nodes, skr_node_kind kind, uint32_t element) {
  skr_node_info node;
  assert_true(skr_nodes_next(nodes, &node));
  assert_int_equal(node.kind, kind);
  assert_int_equal(node.element, element);
  return node;
}

static void assert_box(skr_rect box, skr_rect expected) {
  assert_true(skr_rect_contains(box, expected));
  assert_true(skr_rect_contains(skr_rect_grow(expected, 1e-3, 1e-3), box));
}

static void a_walk_yields_what_was_recorded(void **state) {
  (void)state;
  skr_canvas *canvas = new_canvas();
  skr_fragment square = 0;
  skr_canvas_begin_fragment(canvas);
  fill_box(canvas, (skr_rect){0, 0, 4, 4}, WHITE);
  skr_canvas_end_fragment(canvas, &square);
  skr_canvas_set_element(canvas, 7);
  skr_canvas_scale(canvas, 2, 2);
  skr_canvas_begin_group(canvas);
  skr_canvas_set_element(canvas, 8);
  fill_box(canvas, (skr_rect){1, 2, 3, 5}, (skr_color){1, 0, 0, 1});
  skr_canvas_set_element(canvas, 9);
  skr_canvas_translate(canvas, 10, 0);
  skr_canvas_draw_fragment(canvas, square);
  skr_effects effects = SKR_EFFECTS_INIT;
  effects.opacity = 0.5F;
  effects.mask = square;
  effects.mask_transform = skr_scaling(10, 10);
  skr_canvas_end_group(canvas, &effects);
  skr_picture *picture = finish(canvas);

  skr_nodes top = skr_picture_nodes(picture);
  skr_node_info group = next_node(&top, SKR_NODE_GROUP, 7), none;
  assert_false(skr_nodes_next(&top, &none));
  assert_true(group.effects->opacity == 0.5F && !group.clip.picture);
  assert_box(group.box, (skr_rect){2, 0, 28, 10});
  assert_box(next_node(&group.mask, SKR_NODE_SHAPE, 0).box, (skr_rect){0, 0, 80, 80});
  const skr_node_info shape = next_node(&group.children, SKR_NODE_SHAPE, 8);
  assert_true(shape.color.r == 1 && shape.color.g == 0 && !shape.stroke);
  skr_rect bounds;
  assert_true(skr_path_bounds(shape.path, &shape.transform, NULL, &bounds));
  assert_box(bounds, (skr_rect){2, 4, 6, 10});
  skr_node_info instance = next_node(&group.children, SKR_NODE_INSTANCE, 9);
  assert_box(next_node(&instance.children, SKR_NODE_SHAPE, 0).box, (skr_rect){20, 0, 28, 8});
  assert_false(skr_nodes_next(&group.children, &none));
  skr_picture_release(picture);
}

// The element's look follows from `look` alone. With 0 it is left out.
static void draw_element(skr_canvas *canvas, uint32_t element, uint64_t look) {
  if (!look)
    return;
  figure fig = {0};
  const skr_point centre = {random_between(&look, 0, SIDE), random_between(&look, 0, SIDE)};
  figure_add_star(&fig, &look, centre, 25, 6);
  skr_effects effects = SKR_EFFECTS_INIT;
  effects.blend = random_below(&look, 4) ? SKR_BLEND_NORMAL : SKR_BLEND_MULTIPLY;
  skr_canvas_set_element(canvas, element);
  skr_canvas_begin_group(canvas);
  fill_figure(canvas, &fig, SKR_FILL_NONZERO, random_color(&look, element % 2));
  skr_canvas_end_group(canvas, &effects);
  free(fig.items);
}

// Four groups of four elements: one is clipped, one is translucent, and one isolates.
static skr_picture *record_all(const uint64_t looks[ELEMENTS]) {
  skr_canvas *canvas = new_canvas();
  for (uint32_t group = 0; group < 4; group++) {
    skr_effects effects = SKR_EFFECTS_INIT;
    effects.opacity = group == 2 ? 0.6F : 1;
    effects.isolate = group == 3;
    skr_canvas_set_element(canvas, ELEMENTS);
    skr_canvas_begin_group(canvas);
    if (group == 1)
      skr_canvas_clip_rect(canvas, (skr_rect){5.5, 9, 50, 60.5});
    for (uint32_t element = 4 * group; element < 4 * group + 4; element++)
      draw_element(canvas, element, looks[element]);
    skr_canvas_end_group(canvas, &effects);
  }
  return finish(canvas);
}

// Releases the old version.
static skr_picture *with_look(skr_picture *picture, uint32_t element, uint64_t look) {
  skr_canvas *canvas = new_canvas();
  draw_element(canvas, element, look);
  skr_picture *replacement = finish(canvas), *version = NULL;
  assert_done(shared_context, skr_picture_replace(shared_context, picture, element, element + 1,
                                                  look ? replacement : NULL, &version));
  skr_picture_release(replacement);
  skr_picture_release(picture);
  return version;
}

static void assert_draws_as(const skr_picture *picture, const uint64_t looks[ELEMENTS], int round) {
  skr_picture *recorded = record_all(looks);
  const shot expected = draw_picture(shared_context, recorded, NULL, SIDE, SIDE);
  assert_part(draw_picture(shared_context, picture, NULL, SIDE, SIDE), &expected, 0, 0, 0, round);
  free(expected.bytes);
  skr_picture_release(recorded);
}

static void a_version_draws_as_if_it_had_been_recorded_so(void **state) {
  (void)state;
  uint64_t seed = 1, first_looks[ELEMENTS], looks[ELEMENTS];
  for (int i = 0; i < ELEMENTS; i++)
    first_looks[i] = looks[i] = random_bits(&seed);
  skr_picture *original = record_all(looks), *picture = skr_picture_retain(original);
  for (int round = 0; round < rounds(150); round++) {
    const uint32_t element = random_below(&seed, ELEMENTS);
    if (!looks[element])
      continue;
    looks[element] = round % 20 == 19 ? 0 : random_bits(&seed);
    picture = with_look(picture, element, looks[element]);
    assert_draws_as(picture, looks, round);
  }
  assert_draws_as(original, first_looks, -1);
  skr_picture *none = NULL;
  assert_int_equal(skr_picture_replace(shared_context, picture, 99, 100, NULL, &none),
                   SKR_ERROR_ARGUMENT);
  skr_picture_release(original);
  skr_picture_release(picture);
}

static size_t count_own_nodes(const skr_picture *version, skr_nodes nodes) {
  size_t count = 0;
  for (skr_node_info node; nodes.picture == version && skr_nodes_next(&nodes, &node);)
    count += 1 + count_own_nodes(version, node.children);
  return count;
}

static void a_version_shares_what_is_unchanged(void **state) {
  (void)state;
  skr_canvas *canvas = new_canvas();
  for (uint32_t element = 0; element < 1000; element++)
    draw_element(canvas, element, element + 1);
  skr_picture *original = finish(canvas);
  skr_picture *version = with_look(skr_picture_retain(original), 500, 1);
  assert_int_equal(count_own_nodes(version, skr_picture_nodes(version)), 3);
  skr_nodes top = skr_picture_nodes(version);
  skr_node_info before;
  assert_true(skr_nodes_next(&top, &before));
  assert_true(before.children.picture == original && before.children.first == 0);
  skr_picture_release(original);
  skr_picture_release(version);
}

static void memory_does_not_grow_with_the_number_of_edits(void **state) {
  (void)state;
  uint64_t looks[ELEMENTS];
  for (int i = 0; i < ELEMENTS; i++)
    looks[i] = (uint64_t)i + 1;
  skr_picture *picture = record_all(looks);
  uint64_t held[2];
  for (int half = 0; half < 2; half++) {
    for (uint32_t edit = 0; edit < 100 * ELEMENTS; edit++)
      picture = with_look(picture, edit % ELEMENTS, edit + 1);
    held[half] = atomic_load(&skr_env_of(shared_context)->account->in_use);
  }
  assert_int_equal(held[0], held[1]);
  skr_picture_release(picture);
}

// An element that shows nothing for now is still there to be replaced.
static void a_hidden_element_outlasts_the_edits_around_it(void **state) {
  (void)state;
  skr_canvas *canvas = new_canvas();
  draw_element(canvas, 0, 1);
  skr_canvas_set_element(canvas, 1);
  skr_canvas_begin_group(canvas);
  fill_box(canvas, (skr_rect){0, 0, 9, 9}, WHITE);
  skr_effects hidden = SKR_EFFECTS_INIT;
  hidden.opacity = 0;
  skr_canvas_end_group(canvas, &hidden);
  skr_picture *picture = with_look(finish(canvas), 0, 0);
  assert_false(skr_picture_bounds(picture, &(skr_rect){0}));
  picture = with_look(picture, 1, 2);
  assert_true(skr_picture_bounds(picture, &(skr_rect){0}));
  skr_picture_release(picture);
}

int run_version_tests(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_walk_yields_what_was_recorded),
      cmocka_unit_test(a_version_draws_as_if_it_had_been_recorded_so),
      cmocka_unit_test(a_version_shares_what_is_unchanged),
      cmocka_unit_test(memory_does_not_grow_with_the_number_of_edits),
      cmocka_unit_test(a_hidden_element_outlasts_the_edits_around_it),
  };
  return cmocka_run_group_tests_name("versions", tests, NULL, NULL);
}
