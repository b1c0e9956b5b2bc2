// Parses and evaluates easing functions; see easing.h.
#include "css/animation/easing.h"

#include "css/animation/clock.h"
#include "css/engine.h"

const skr_easing skr_ease = {.controls = {0.25, 0.1, 0.25, 1}};

// ---- Parsing

static bool read_bezier(skr_css_reader *r, skr_easing *easing) {
  double *c = easing->controls;
  for (int i = 0; i < 4; i++)
    if ((i > 0 && !skr_read_char(r, ',')) || !skr_read_number(r, &c[i]))
      return false;
  return c[0] >= 0 && c[0] <= 1 && c[2] >= 0 && c[2] <= 1;
}

static bool read_steps(skr_css_reader *r, skr_easing *easing) {
  enum { AT_START = 1, AT_END = 2 }; // the bits of a keyword's index
  easing->kind = SKR_EASING_STEPS;
  if (!skr_read_number(r, &easing->steps))
    return false;
  const int jumps = skr_read_char(r, ',')
                        ? skr_read_keyword(r, "jump-none jump-start|start jump-end|end jump-both")
                        : AT_END;
  if (jumps < 0)
    return false;
  easing->jumps_at_start = jumps & AT_START;
  easing->jumps_at_end = jumps & AT_END;
  return easing->steps == floor(easing->steps) && easing->steps >= (jumps ? 1 : 2);
}

static bool read_percentage(skr_css_reader *r, double *fraction) {
  skr_css_reader ahead = *r;
  skr_quantity q;
  if (!skr_read_quantity(&ahead, &q) || q.dimension != SKR_DIMENSION_PERCENT)
    return false;
  *fraction = q.percent / 100;
  r->at = ahead.at;
  return true;
}

// A stop of linear() is an output, with up to two inputs before or after it. It gives a point for
// each input, or one whose input is NaN.
static bool gather_stop(skr_css_reader *r) {
  double output = 0, inputs[2] = {NAN, NAN};
  const bool output_first = skr_read_number(r, &output);
  const bool twice = read_percentage(r, &inputs[0]) && read_percentage(r, &inputs[1]);
  if (!output_first && !skr_read_number(r, &output))
    return false;
  for (int i = 0; i <= twice; i++)
    if (!skr_css_gather(r->styler, &(skr_point){inputs[i], output}, sizeof(skr_point)))
      return false;
  return true;
}

// Makes the inputs rise, and spreads those that are missing evenly between their neighbours.
static void complete_inputs(skr_point *points, size_t count) {
  if (isnan(points[0].x))
    points[0].x = 0;
  if (isnan(points[count - 1].x))
    points[count - 1].x = 1;
  for (size_t known = 0, next = 1; next < count; next++) {
    if (isnan(points[next].x))
      continue;
    const double from = points[known].x, to = points[next].x = skr_max(points[next].x, from);
    for (size_t i = known + 1; i < next; i++)
      points[i].x = from + (to - from) * (double)(i - known) / (double)(next - known);
    known = next;
  }
}

static bool read_linear(skr_css_reader *r, skr_easing *easing) {
  skr_styler *styler = r->styler;
  styler->items.count = 0;
  do {
    if (!gather_stop(r))
      return false;
  } while (skr_read_char(r, ','));
  easing->kind = SKR_EASING_LINEAR;
  easing->point_count = styler->items.count / sizeof(skr_point);
  complete_inputs((skr_point *)styler->items.items, easing->point_count);
  easing->points = skr_css_intern(styler, styler->items.items, styler->items.count);
  styler->items.count = 0;
  return easing->points && easing->point_count >= 2;
}

const skr_easing *skr_read_easing(skr_css_reader *r) {
  static const skr_easing named[] = {
      {.kind = SKR_EASING_LINEAR},
      {.controls = {0.42, 0, 1, 1}},
      {.controls = {0, 0, 0.58, 1}},
      {.controls = {0.42, 0, 0.58, 1}},
      {.kind = SKR_EASING_STEPS, .steps = 1, .jumps_at_start = true},
      {.kind = SKR_EASING_STEPS, .steps = 1, .jumps_at_end = true},
  };
  static bool (*const readers[])(skr_css_reader *, skr_easing *) = {read_bezier, read_steps,
                                                                    read_linear};
  const int word =
      skr_read_keyword(r, "ease linear ease-in ease-out ease-in-out step-start step-end");
  if (word >= 0)
    return word ? &named[word - 1] : &skr_ease;
  skr_css_reader ahead = *r;
  skr_easing easing;
  memset(&easing, 0, sizeof easing);
  const int function = skr_read_function(&ahead, "cubic-bezier steps linear");
  if (function < 0 || !readers[function](&ahead, &easing) || !skr_read_close(&ahead))
    return NULL;
  r->at = ahead.at;
  return skr_css_intern(r->styler, &easing, sizeof easing);
}

// ---- Evaluation

// One coordinate of the curve, whose ends are 0 and 1.
static double bezier_at(double first, double second, double t) {
  return t * (3 * (1 - t) * ((1 - t) * first + t * second) + t * t);
}

// x rises with the parameter, so bisection finds it, also where the curve stands upright.
double skr_bezier_ease(const double controls[4], double x) {
  if (x <= 0 || x >= 1)
    return x;
  double t = 0.5, step = 0.25;
  for (int bit = 0; bit < 32; bit++) {
    t += bezier_at(controls[0], controls[2], t) < x ? step : -step;
    step /= 2;
  }
  return bezier_at(controls[1], controls[3], t);
}

static double step_at(const skr_easing *easing, double progress, bool before) {
  const double jumps = easing->steps - 1 + easing->jumps_at_start + easing->jumps_at_end;
  const double slack = before ? -SKR_PROGRESS_SLACK : SKR_PROGRESS_SLACK;
  const double step = floor((progress + slack) * easing->steps) + easing->jumps_at_start;
  return skr_clamp(step, 0, jumps) / jumps;
}

static double line_at(const skr_easing *easing, double progress) {
  size_t low = 0, high = easing->point_count - 1;
  while (high - low > 1) {
    const size_t middle = low + (high - low) / 2;
    *(easing->points[middle].x <= progress ? &low : &high) = middle;
  }
  const skr_point a = easing->points[low], b = easing->points[high];
  return a.x == b.x ? b.y : a.y + (b.y - a.y) * (progress - a.x) / (b.x - a.x);
}

double skr_easing_apply(const skr_easing *easing, double progress, bool before) {
  if (easing->kind == SKR_EASING_BEZIER)
    return skr_bezier_ease(easing->controls, progress);
  if (easing->kind == SKR_EASING_STEPS)
    return step_at(easing, progress, before);
  return easing->point_count ? line_at(easing, progress) : progress;
}
