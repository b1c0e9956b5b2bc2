// Finds a kernel by its name, in the program that suits the device's config.
#include "platforms/programs.h"

#include "base/table.h"
#include "platforms/device.h"

#include <string.h>

static bool suits(const skr_program *program, const skr_config *config) {
  const char *shape = config->shape == SKR_SHAPE_CPU ? "cpu" : "gpu";
  return !*program->variant || strcmp(program->variant, shape) == 0 ||
         strcmp(program->variant, config->base) == 0;
}

static skr_status search(skr_device *device, const skr_program *const *programs,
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

// A picture with thousands of small filters makes a launch every microsecond, and searching all
// names each time would be a tenth of that.
skr_status skr_find_kernel(skr_device *device, const skr_program *const *programs,
                           const skr_launch *launch, size_t *program, const skr_kernel **kernel) {
  const char *name = launch->kernel;
  const size_t slot = skr_hash_bytes(0, name, strlen(name)) % SKR_COUNT_OF(device->recent);
  *kernel = device->recent[slot].kernel;
  *program = device->recent[slot].program;
  if (*kernel && strcmp((*kernel)->name, name) == 0)
    return SKR_OK;
  SKR_TRY(search(device, programs, launch, program, kernel));
  device->recent[slot].kernel = *kernel;
  device->recent[slot].program = *program;
  return SKR_OK;
}
