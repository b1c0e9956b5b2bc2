#include "tests.h"

int open_context(void **state) {
  return skr_context_create(NULL, (skr_context **)state) != SKR_OK;
}

int close_context(void **state) {
  skr_context_destroy(*state);
  return 0;
}

skr_path *parse_path(skr_context *context, const char *data) {
  const figure fig = figure_parse(data);
  skr_path *path = figure_path(context, &fig);
  free(fig.items);
  return path;
}

figure figure_of(const skr_path *path) {
  static const char letters[] = {
      [VERB_LINE] = 'L',  [VERB_QUAD] = 'Q', [VERB_CONIC] = 'K', [VERB_CUBIC] = 'C',
      [VERB_BEGIN] = 'M', [VERB_LOOP] = 'Z', [VERB_DOT] = 'L'};
  figure fig = {0};
  skr_segment step;
  for (skr_walk walk = skr_walk_path(path); skr_walk_next(&walk, &step);) {
    if (step.verb == VERB_DOT)
      step.p[1] = skr_step(step.p[0], step.p[1], 1e-6);
    if (step.verb != VERB_END)
      PUSH(&fig, (figure_step){letters[step.verb], {step.p[1], step.p[2], step.p[3]}, step.weight});
  }
  return fig;
}

void check_near(double value, double expected, double tolerance, const char *what, int line) {
  if (!(fabs(value - expected) <= tolerance))
    fail_msg("line %d: %s is %.17g, not within %g of %.17g", line, what, value, tolerance,
             expected);
}

int main(void) {
  return run_builder_tests() + run_page_tests() + run_measure_tests() + run_prepare_tests() != 0;
}
