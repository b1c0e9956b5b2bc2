// Makes figures, and paths of them.
#include "support/figure.h"

#include <stdlib.h>
#include <string.h>

void *room_for_one(void *items, size_t count, size_t size) {
  if (count & (count - 1))
    return items;
  items = realloc(items, (count ? 2 * count : 1) * size);
  if (!items)
    abort();
  return items;
}

static int points_of(char verb) {
  static const int counts[] = {0, 1, 1, 2, 2, 3};
  static const char verbs[] = "ZMLQKC";
  return counts[strchr(verbs, verb) - verbs];
}

static double next_number(const char **text) {
  char *end = NULL;
  const double number = strtod(*text, &end);
  assert_ptr_not_equal(end, *text);
  *text = end;
  return number;
}

figure figure_parse(const char *data) {
  figure fig = {0};
  for (; *data; data += strspn(data, " ")) {
    figure_step step = {.verb = *data++, .weight = 1};
    for (int i = 0; i < points_of(step.verb); i++) {
      step.p[i].x = next_number(&data);
      step.p[i].y = next_number(&data);
    }
    if (step.verb == 'K')
      step.weight = next_number(&data);
    PUSH(&fig, step);
  }
  return fig;
}

void figure_add_random(figure *fig, uint64_t *seed, skr_rect box, const char *verbs, int segments,
                       bool closed) {
  for (int i = 0; i <= segments; i++) {
    figure_step step = {.verb = 'M', .weight = 1};
    if (i)
      step.verb = verbs[random_below(seed, (uint32_t)strlen(verbs))];
    for (int k = 0; k < points_of(step.verb); k++) {
      step.p[k].x = random_between(seed, box.x0, box.x1);
      step.p[k].y = random_between(seed, box.y0, box.y1);
    }
    if (step.verb == 'K')
      step.weight = exp(random_between(seed, -1.5, 1.5));
    PUSH(fig, step);
  }
  if (closed)
    PUSH(fig, (figure_step){.verb = 'Z'});
}

void figure_add_star(figure *fig, uint64_t *seed, skr_point centre, double radius, int corners) {
  const double first = random_between(seed, 0, corners);
  for (int i = 0; i < corners; i++) {
    const double angle = 2 * SKR_PI * (first + i + random_between(seed, 0, 0.45)) / corners;
    const skr_point at = skr_step(centre, (skr_point){cos(angle), sin(angle)},
                                  radius * random_between(seed, 0.2, 1));
    PUSH(fig, (figure_step){i ? 'L' : 'M', {at}, 1});
  }
  PUSH(fig, (figure_step){.verb = 'Z'});
}

static skr_point end_of(const figure_step *step) {
  return step->p[points_of(step->verb) - 1];
}

figure figure_reverse(const figure *fig) {
  figure reversed = {0};
  for (size_t i = fig->count; i-- > 0;) {
    const figure_step *step = &fig->items[i];
    figure_step back = {.verb = step->verb, .weight = step->weight};
    if (step->verb == 'M' || step->verb == 'Z')
      back.verb = step->verb == 'M' ? 'Z' : 'M';
    const int count = points_of(back.verb);
    for (int k = 0; k < count; k++)
      back.p[k] = k + 1 < count ? step->p[count - 2 - k] : end_of(step - 1);
    PUSH(&reversed, back);
  }
  return reversed;
}

skr_path *figure_path(skr_context *context, const figure *fig) {
  skr_path_builder *builder = NULL;
  assert_ok(skr_path_builder_create(context, &builder));
  for (size_t i = 0; i < fig->count; i++) {
    const skr_point *p = fig->items[i].p;
    switch (fig->items[i].verb) {
    case 'M':
      skr_path_builder_move_to(builder, p[0].x, p[0].y);
      break;
    case 'L':
      skr_path_builder_line_to(builder, p[0].x, p[0].y);
      break;
    case 'Q':
      skr_path_builder_quad_to(builder, p[0].x, p[0].y, p[1].x, p[1].y);
      break;
    case 'K':
      skr_path_builder_conic_to(builder, p[0].x, p[0].y, p[1].x, p[1].y, fig->items[i].weight);
      break;
    case 'C':
      skr_path_builder_cubic_to(builder, p[0].x, p[0].y, p[1].x, p[1].y, p[2].x, p[2].y);
      break;
    default:
      skr_path_builder_close(builder);
    }
  }
  skr_path *path = NULL;
  assert_ok(skr_path_builder_finish(builder, &path));
  skr_path_builder_destroy(builder);
  return path;
}
