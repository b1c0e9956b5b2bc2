// The image kernels and the filters, against scalar oracles and against each other.
#include "filter/suite.h"

int main(int argc, char **argv) {
  static const test_group groups[] = {{"kernels", run_image_kernel_tests},
                                      {"primitives", run_primitive_tests},
                                      {"elements", run_element_tests},
                                      {"planning", run_planning_tests},
                                      {0}};
  return run_on_device(groups, argc, argv);
}
