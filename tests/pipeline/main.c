// Draws through the public headers and compares the pixels with scalar oracles.
#include "tests.h"

int main(int argc, char **argv) {
  static const test_group groups[] = {{"fills", run_fill_tests},
                                      {"strokes", run_stroke_tests},
                                      {"overlaps", run_overlap_tests},
                                      {"groups", run_compositing_tests},
                                      {"shaders", run_shader_tests},
                                      {"properties", run_property_tests},
                                      {"extremes", run_extreme_tests},
                                      {"faults", run_fault_tests},
                                      {"retained", run_retained_tests},
                                      {"cells", run_cell_tests},
                                      {"devices", run_device_tests},
                                      {"loads", run_load_tests},
                                      {"images", run_image_tests},
                                      {"sharing", run_sharing_tests},
                                      {"cache", run_cache_tests},
                                      {"versions", run_version_tests},
                                      {"limits", run_limit_tests},
                                      {"batches", run_batch_tests},
                                      {0}};
  return run_on_device(groups, argc, argv);
}
