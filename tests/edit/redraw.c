// A live view draws only what has changed, and says what that is.
#include "edit.h"

#include "base/memory.h"

#include <skrender/output.h>

#define SCENE                                                                                      \
  "<rect width='200' height='150' fill='#eed'/><circle cx='100' cy='70' r='55' fill='#08c8'/>"     \
  "<clipPath id='c'><circle r='120'/></clipPath><g clip-path='url(#c)'><rect id='a' x='70' "       \
  "y='40' width='9' height='9'/><path "                                                            \
  "d='M0 0L9 "                                                                                     \
  "99'/></g>"

static frame shown, whole;

static skr_damage redraw(skr_live_view *live, const skr_picture *picture, const skr_view *view) {
  const skr_pixels target = pixels_of(&shown);
  skr_damage damage;
  assert_edit(skr_live_view_draw(live, picture, view, &target, &damage));
  return damage;
}

static void assert_damage(skr_damage damage, skr_rect only) {
  assert_int_equal(damage.count, 1);
  assert_memory_equal(damage.rects, &only, sizeof only);
}

// A mark in a tile that is not damaged must survive.
static void a_moved_element_damages_only_its_tiles(void **state) {
  (void)state;
  skr_document *document = load(SCENE);
  skr_live_view *live = NULL;
  assert_edit(skr_live_view_create(shared_context, &live));
  assert_damage(redraw(live, skr_document_picture(document), NULL),
                (skr_rect){0, 0, WIDTH, HEIGHT});
  assert_int_equal(redraw(live, skr_document_picture(document), NULL).count, 0);
  shown.bytes[40][63][0] ^= 1;
  assert_edit(skr_document_set_attribute(shared_context, document, element_named(document, "a"),
                                         "x", "100"));
  assert_damage(redraw(live, skr_document_picture(document), NULL), (skr_rect){64, 32, 128, 64});
  shown.bytes[40][63][0] ^= 1;
  draw_whole(skr_document_picture(document), NULL, &whole);
  assert_int_equal(difference(&shown, &whole), 0);
  skr_live_view_reset(live);
  assert_damage(redraw(live, skr_document_picture(document), NULL),
                (skr_rect){0, 0, WIDTH, HEIGHT});
  skr_live_view_destroy(live);
  skr_document_destroy(document);
}

static void unrelated_pictures_are_compared_node_by_node(void **state) {
  (void)state;
  skr_document *first = load(SCENE "<circle cx='20' cy='110' r='5'/>");
  skr_document *second = load("<circle cx='20' cy='110' r='5'/>" SCENE);
  skr_live_view *live = NULL;
  assert_edit(skr_live_view_create(shared_context, &live));
  redraw(live, skr_document_picture(first), NULL);
  assert_damage(redraw(live, skr_document_picture(second), NULL), (skr_rect){0, 96, 32, 128});
  assert_edit(skr_document_remove(shared_context, second, element_named(second, "a")));
  redraw(live, skr_document_picture(second), NULL);
  draw_whole(skr_document_picture(second), NULL, &whole);
  assert_int_equal(difference(&shown, &whole), 0);
  skr_live_view_destroy(live);
  skr_document_destroy(first);
  skr_document_destroy(second);
}

// The mark moves with the picture, which shows that the pixels were not drawn again.
static void a_pan_moves_the_pixels_in_memory_and_in_a_surface(void **state) {
  (void)state;
  static const int pans[][2] = {{10, 0}, {-3, 0}, {0, 7}, {0, -20}, {5, -6}, {-4, 9}};
  static frame read;
  skr_document *document = load(SCENE);
  const skr_picture *picture = skr_document_picture(document);
  skr_live_view *live = NULL, *other = NULL;
  skr_surface *surface = NULL;
  skr_view view = SKR_VIEW_INIT;
  assert_edit(skr_live_view_create(shared_context, &live));
  assert_edit(skr_live_view_create(shared_context, &other));
  assert_edit(
      skr_surface_create(shared_context, WIDTH, HEIGHT, SKR_FORMAT_RGBA_PREMULTIPLIED, &surface));
  redraw(live, picture, &view);
  assert_edit(skr_live_view_render(other, picture, &view, surface, NULL));
  for (int i = 0; i < rounds(COUNT_OF(pans)); i++) {
    view.transform.e += pans[i][0];
    view.transform.f += pans[i][1];
    shown.bytes[70][100][0] ^= 128;
    assert_damage(redraw(live, picture, &view), (skr_rect){0, 0, WIDTH, HEIGHT});
    shown.bytes[70 + pans[i][1]][100 + pans[i][0]][0] ^= 128;
    draw_whole(picture, &view, &whole);
    assert_in_range(difference(&shown, &whole), 0, 2);
    const skr_pixels target = pixels_of(&read);
    assert_edit(skr_live_view_render(other, picture, &view, surface, NULL));
    assert_edit(skr_surface_read(surface, &target));
    assert_int_equal(difference(&read, &shown), 0);
  }
  skr_surface_destroy(surface);
  skr_live_view_destroy(other);
  skr_live_view_destroy(live);
  skr_document_destroy(document);
}

static void any_other_change_of_the_view_draws_all(void **state) {
  (void)state;
  skr_document *document = load("<circle cx='100' cy='70' r='55'/>");
  skr_live_view *live = NULL;
  skr_view view = SKR_VIEW_INIT;
  assert_edit(skr_live_view_create(shared_context, &live));
  for (int change = 0; change < 7; change++) {
    view.transform.e += change == 1 ? 0.5 : change == 6 ? 4 : 0;
    view.transform.a += change == 2 ? 0.1 : 0;
    view.background.a = change >= 3;
    view.antialias = change >= 4 ? SKR_ANTIALIAS_NONE : SKR_ANTIALIAS_AREA;
    view.clip = change >= 5 ? (skr_rect){0, 0, 90, 90} : (skr_rect){0};
    redraw(live, skr_document_picture(document), &view);
    draw_whole(skr_document_picture(document), &view, &whole);
    assert_int_equal(difference(&shown, &whole), 0);
  }
  skr_live_view_destroy(live);
  skr_document_destroy(document);
}

static skr_status append_bytes(void *file, const void *bytes, size_t size) {
  SKR_ARRAY(uint8_t) *array = file;
  SKR_TRY(skr_array_reserve(skr_env_of(shared_context), array, size));
  memcpy(array->items + array->count, bytes, size);
  array->count += size;
  return SKR_OK;
}

static skr_image *encode_and_decode(const skr_document *document,
                                    const skr_output_options *options) {
  SKR_ARRAY(uint8_t) file = {0};
  skr_image *image = NULL;
  assert_edit(skr_output_encode(shared_context, document, options, append_bytes, &file));
  assert_edit(skr_image_decode(shared_context, file.items, file.count, &image));
  skr_free(file.items);
  return image;
}

// At this width a strip of the PNG has 64 rows. The box ends on the last row of one, is gray or
// coloured, and the last picture has another size.
static void a_series_of_files_shows_each_edit(void **state) {
  (void)state;
  static const struct {
    const char *name, *value;
    uint32_t width;
  } steps[] = {{"fill", "#888", 1600}, {"x", "40", 1600},  {"fill", "red", 1600},
               {"x", "90", 1600},      {"y", "100", 1600}, {"y", "8", 1200}};
  skr_document *document =
      load("<linearGradient id='g'><stop/><stop offset='1' stop-color='#fff'/></linearGradient>"
           "<rect width='200' height='150' fill='url(#g)'/>"
           "<rect id='a' y='9' width='9' height='6.9'/>");
  assert_false(skr_document_is_edited(document));
  for (size_t i = 0; i < SKR_COUNT_OF(steps); i++) {
    skr_output_options options = SKR_OUTPUT_OPTIONS_INIT;
    options.width = steps[i].width;
    assert_edit(skr_document_set_attribute(shared_context, document, element_named(document, "a"),
                                           steps[i].name, steps[i].value));
    assert_true(skr_document_is_edited(document));
    skr_image *decoded = encode_and_decode(document, &options), *drawn = NULL;
    assert_edit(skr_output_image(shared_context, document, &options, &drawn));
    const skr_pixels *expected = skr_image_pixels(drawn);
    assert_true(memcmp(skr_image_pixels(decoded)->data, expected->data,
                       expected->stride * expected->height) == 0);
    skr_image_release(decoded);
    skr_image_release(drawn);
  }
  skr_document_destroy(document);
}

int run_redraw_tests(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_moved_element_damages_only_its_tiles),
      cmocka_unit_test(unrelated_pictures_are_compared_node_by_node),
      cmocka_unit_test(a_pan_moves_the_pixels_in_memory_and_in_a_surface),
      cmocka_unit_test(a_series_of_files_shows_each_edit),
      cmocka_unit_test(any_other_change_of_the_view_draws_all),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
