// The native driver: the CPU-shaped kernels, compiled ahead of time, on the context's threads.
// Every command is complete when its call returns.
#pragma once

#include "platforms/device.h"

// With no `config`, takes the best one that this processor can run.
skr_status skr_native_open(skr_env *env, const skr_config *config, skr_device **device);
