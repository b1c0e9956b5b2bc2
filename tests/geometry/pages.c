// Every promise of kernels/formats/path.h, which the kernels rely on without a check.
#include "tests.h"

#include <string.h>

static bool same(page_point a, page_point b) {
  return a.x == b.x && a.y == b.y;
}

// What a reader of the pages knows.
typedef struct reader {
  const uint8_t *verb;
  const page_point *point;
  page_point at, arrival; // the current point, and the last leg that led to it
  page_point start, lead; // of the subpath
  bool circular, paused;
  size_t segments;
} reader;

static void read_segment(reader *r) {
  const int verb = *r->verb++;
  if (verb == VERB_CONIC) {
    assert_true(r->point->x >= (float)SKR_MIN_WEIGHT && r->point->x <= SKR_MAX_WEIGHT);
    assert_true(r->point++->y == 0);
  }
  bool moves = false;
  for (unsigned i = verb == VERB_CONIC; i < skr_verb_points(verb); i++) {
    const page_point to = *r->point++;
    assert_true(isfinite(to.x) && isfinite(to.y));
    if (!same(to, r->at))
      r->arrival = (page_point){to.x - r->at.x, to.y - r->at.y};
    moves |= !same(to, r->at);
    r->at = to;
  }
  assert_true(moves);
  r->segments++;
}

static void assert_leads_in(page_point lead, page_point arrival) {
  const skr_point a = {lead.x, lead.y}, b = {arrival.x, arrival.y};
  assert_near(skr_dot(skr_unit(a), skr_unit(b)), 1, 1e-9);
  assert_true(skr_norm(a) > 0 && skr_norm(a) <= skr_norm(b));
}

// A subpath whose last run pauses must have come round to its first.
static void check_last_subpath(const reader *r) {
  assert_int_equal(r->paused, r->circular);
  if (r->circular) {
    assert_true(same(r->at, r->start));
    assert_leads_in(r->lead, r->arrival);
  }
}

static void read_opening(reader *r, bool continued) {
  const int opening = *r->verb++;
  assert_true(opening == VERB_RESUME || (opening == VERB_BEGIN && !continued));
  if (continued) {
    assert_true(r->paused && same(r->point[1], r->at));
    assert_leads_in(r->point[0], r->arrival);
  } else {
    check_last_subpath(r);
    r->circular = opening == VERB_RESUME;
    r->lead = r->point[0];
    r->at = r->start = r->point[r->circular];
  }
  r->point += 1 + (opening == VERB_RESUME);
}

static void read_run(reader *r, bool continued) {
  const int opening = *r->verb;
  read_opening(r, continued);
  const size_t before = r->segments;
  while (skr_is_segment(*r->verb))
    read_segment(r);
  const int ending = *r->verb++;
  assert_in_range(ending, VERB_END, VERB_DOT);
  assert_int_equal(r->segments == before, ending == VERB_DOT);
  assert_true(opening == VERB_BEGIN || ending == VERB_END || ending == VERB_PAUSE);
  if (ending == VERB_END)
    assert_true(same(*r->point++, r->start));
  if (ending == VERB_LOOP)
    assert_true(same(r->at, r->start));
  if (ending == VERB_DOT) {
    assert_near(hypotf(r->point->x, r->point->y), 1, 1e-6);
    r->point++;
    r->segments++;
  }
  r->paused = ending == VERB_PAUSE;
}

static void check_pages(const skr_path *path) {
  reader r = {0};
  assert_int_equal((uintptr_t)path->pages % 16, 0);
  assert_int_equal(path->page_bytes % 16, 0);
  assert_int_equal((path->page_bytes + PAGE_BYTES - 1) / PAGE_BYTES, path->page_count);
  for (size_t i = 0; i < path->page_count; i++) {
    const path_page *page = &path->pages[i];
    r.verb = page->verbs;
    r.point = page->points;
    do
      read_run(&r, r.verb == page->verbs && path->continued[i]);
    while (*r.verb != VERB_STOP);
    assert_true(r.verb < page->verbs + PAGE_VERBS && r.point <= page->points + PAGE_POINTS);
    assert_true((const char *)r.point <= (const char *)path->pages + path->page_bytes);
    for (; r.verb < page->verbs + PAGE_VERBS; r.verb++)
      assert_int_equal(*r.verb, VERB_STOP);
  }
  check_last_subpath(&r);
  assert_int_equal(r.segments, path->segment_count);
}

// The figure has no conic and no empty segment. A walk adds only the closing lines.
static void check_walk(const skr_path *path, const figure *fig, double tolerance) {
  const figure read = figure_of(path);
  const figure_step *got = read.items;
  for (const figure_step *step = fig->items; step < fig->items + fig->count; step++, got++) {
    got += step->verb == 'Z' && got->verb == 'L';
    assert_true(got < read.items + read.count);
    assert_int_equal(got->verb, step->verb);
    const int points = (step->verb != 'Z') + (step->verb == 'Q') + 2 * (step->verb == 'C');
    for (int i = 0; i < points; i++) {
      const skr_point p = got->p[i];
      assert_near(skr_norm(skr_subtract(p, step->p[i])), 0, tolerance);
      assert_true(skr_rect_contains(path->bounds, (skr_rect){p.x, p.y, p.x, p.y}));
    }
  }
  assert_ptr_equal(got, read.items + read.count);
  free(read.items);
}

static void subpaths_of_every_length_start_anywhere_in_a_page(void **state) {
  static const char *const kinds[] = {"L", "Q", "C", "LLLQC"};
  const skr_rect box = {-50, -50, 100, 100};
  uint64_t seed = 2;
  for (int lead = 0; lead <= PAGE_POINTS; lead++)
    for (int round = 0; round < 60 * 8; round++) {
      figure fig = {0};
      if (lead)
        figure_add_random(&fig, &seed, box, "L", lead, false);
      figure_add_random(&fig, &seed, box, kinds[round / 2 % 4], round / 8 + 1, round % 2);
      figure_add_random(&fig, &seed, box, "L", 2, true);
      skr_path *path = figure_path(*state, &fig);
      check_pages(path);
      check_walk(path, &fig, 1e-5);
      skr_path_release(path);
      free(fig.items);
    }
}

static void repeated_points_leave_no_empty_segment(void **state) {
  uint64_t seed = 3;
  for (int round = 0; round < 1000; round++) {
    figure fig = {0};
    for (uint32_t subpaths = 1 + random_below(&seed, 20); subpaths; subpaths--)
      figure_add_random(&fig, &seed, (skr_rect){0, 0, 1.4, 1.2}, "LLQKC",
                        (int)random_below(&seed, round % 2 ? 4 : 60), random_below(&seed, 2));
    // Few places, and round each some that only a double tells apart.
    const double unit = round % 3 ? 1 : 1e6;
    for (size_t i = 0; i < fig.count * 3; i++) {
      skr_point *p = &fig.items[i / 3].p[i % 3];
      *p = (skr_point){(1 + floor(p->x) + 1e-12 * random_below(&seed, 2)) * unit, floor(p->y)};
    }
    skr_path *path = figure_path(*state, &fig);
    check_pages(path);
    skr_path_release(path);
    free(fig.items);
  }
}

static void paths_keep_their_detail_at_any_size_and_place(void **state) {
  static const struct {
    double place, extent, tolerance;
    bool beyond_float;
  } cases[] = {{4e6, 100, 1e-5, false}, {-1e12, 1000, 1e-3, false}, {0, 1e9, 0, false},
               {1e15, 1e9, 0, false},   {0, 1e300, 0, true},        {0, 1e-30, 0, true},
               {1, 1e-9, 1e-15, false}};
  uint64_t seed = 4;
  for (size_t i = 0; i < SKR_COUNT_OF(cases); i++) {
    const double low = cases[i].place, high = low + cases[i].extent;
    figure fig = {0};
    for (int k = 0; k < 6; k++)
      figure_add_random(&fig, &seed, (skr_rect){low, low, high, high}, "LQC", 1 + k * 9, k % 2);
    skr_path *path = figure_path(*state, &fig);
    assert_int_equal(path->beyond_float, cases[i].beyond_float);
    if (!path->beyond_float)
      check_pages(path);
    check_walk(path, &fig, cases[i].tolerance);
    skr_path_release(path);
    free(fig.items);
  }
}

static void neighbours_round_a_shared_vertex_alike(void **state) {
  skr_path *left = parse_path(*state, "M700.123456789 300.987654321 L690 310 L690 290 Z");
  skr_path *right = parse_path(*state, "M700.123456789 300.987654321 L900 0 L701 600 Z");
  assert_memory_equal(&left->origin, &right->origin, sizeof(skr_point));
  assert_true(same(left->pages->points[0], right->pages->points[0]));
  skr_path_release(left);
  skr_path_release(right);
}

int run_page_tests(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(subpaths_of_every_length_start_anywhere_in_a_page),
      cmocka_unit_test(repeated_points_leave_no_empty_segment),
      cmocka_unit_test(paths_keep_their_detail_at_any_size_and_place),
      cmocka_unit_test(neighbours_round_a_shared_vertex_alike),
  };
  return cmocka_run_group_tests_name("pages", tests, open_context, close_context);
}
