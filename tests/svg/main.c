// Runs the tests of the SVG converter, which each file of this folder lists.
#include "harness.h"

int main(void) {
  const int failures = run_path_data_tests() + run_structure_tests() + run_paint_tests() +
                       run_marker_tests() + run_effect_tests() + run_background_tests() +
                       run_animation_tests() + run_image_tests() + run_document_tests() +
                       run_limit_tests() + run_warning_tests() + run_other_file_tests();
  skr_context_destroy(test_context());
  return failures != 0;
}
