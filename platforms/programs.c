// Finds a kernel by its name, in the program that suits the device's config.
#include "platforms/programs.h"

#include "platforms/device.h"

#include <string.h>

static bool suits(const skr_program *program, const skr_config *config) {
  const char *shape = config->shape == SKR_SHAPE_CPU ? "cpu" : "gpu";
  return !*program->variant || strcmp(program->variant, shape) == 0 ||
         strcmp(program->variant, config->base) == 0;
}

skr_status skr_find_kernel(skr_device *device, const skr_program *const *programs,
                           const skr_launch *launch, size_t *program, const skr_kernel **kernel) {
  for (*program = 0; programs[*program]; ++*program) {
    if (!suits(programs[*program], &device->config))
      continue;
    for (*kernel = programs[*program]->kernels; (*kernel)->name; ++*kernel)
      if (strcmp((*kernel)->name, launch->kernel) == 0)
        return SKR_OK;
  }
  return skr_fail(device->env, SKR_ERROR_ARGUMENT, "config '%s' has no kernel %s",
                  device->config.name, launch->kernel);
}
