// The self-test: an OpenCL device must get a small sort and a small picture right before it is
// trusted. Drivers miscompile kernels, and sub-groups may not be what a config takes them for, and
// neither gives an error.
#pragma once

#include "platforms/device.h"

// Fails with SKR_ERROR_DEVICE if the device cannot do them, or does them wrongly. The verdict is
// kept with the cached programs, so the test runs once for a device, driver and config.
// With `retry`, a device that got them wrong before is tested again.
skr_status skr_self_test(skr_device *device, bool retry);

// A GPU has another render kernel for shaders and groups, which takes longer to compile than all
// the rest. So that is tested only when a picture first needs it.
skr_status skr_self_test_effects(skr_device *device);
