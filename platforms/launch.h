// Launching a kernel, with arguments that the compiler checks against its KERNEL declaration.
//
//   KERNEL(scale, scale_params, GLOBAL const float *from, GLOBAL float *to) { ... }
//
//   const scale_params params = {.count = count, .factor = 2};
//   SKR_TRY(SKR_LAUNCH(device, scale, &params, items, .from = &input, .to = &output));
//
// It is a compile error if there is no such kernel, if the parameters have another type, or if a
// buffer is unknown, given twice or left out. For that, the build generates two types for each
// kernel: that of its parameters, and a struct with a member for each buffer.
#pragma once

#include "platforms/device.h"

#include "kernel_arguments.h"

#include <string.h>

#pragma GCC diagnostic error "-Woverride-init"

// Yields a status. `items` is as in skr_launch.
#define SKR_LAUNCH(device, kernel, params, items, ...)                                             \
  skr_device_launch(device, SKR_LAUNCH_OF(kernel, params, items, __VA_ARGS__))

// The same for a kernel that needs work-groups of just `size`.
#define SKR_LAUNCH_IN_GROUPS(size, device, kernel, params, items, ...)                             \
  skr_device_launch(device,                                                                        \
                    skr_launch_in_groups(SKR_LAUNCH_OF(kernel, params, items, __VA_ARGS__), size))

// The launch as a value, for a caller that chooses among launches. It points to `params`, and does
// not copy them.
#define SKR_LAUNCH_OF(name, params_, items_, ...)                                                  \
  skr_launch_with_buffers((skr_launch){.kernel = #name,                                            \
                                       .params = SKR_POINTER_TO(SKR_PARAMS_OF_##name, params_),    \
                                       .params_size = sizeof(SKR_PARAMS_OF_##name),                \
                                       .items = (items_)},                                         \
                          &(skr_buffers_of_##name){__VA_ARGS__},                                   \
                          SKR_SIZE_IF_WHOLE(skr_buffers_of_##name, __VA_ARGS__))

// clang-format off
// Yields `pointer`, which must point to a `type`.
// NOLINTNEXTLINE(bugprone-macro-parentheses): a type takes none
#define SKR_POINTER_TO(type, pointer) _Generic(pointer, type *: (pointer), const type *: (pointer))

// Yields the size of a struct of buffers, which must have as many members as there are further
// arguments. The pragma above refuses a member that is set twice, so none is left out.
#define SKR_SIZE_IF_WHOLE(type, ...) sizeof(struct {                                               \
    _Static_assert(sizeof(type) == SKR_ARGUMENT_COUNT(__VA_ARGS__) * sizeof(skr_buffer *),         \
                   "a launch must give every buffer of its kernel");                               \
    type whole;                                                                                    \
  })
#define SKR_ARGUMENT_COUNT(...)                                                                    \
  SKR_ARGUMENT_17(__VA_ARGS__, 16, 15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0)
#define SKR_ARGUMENT_17(a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, wanted, ...) wanted
// clang-format on

_Static_assert(SKR_MAX_BUFFERS == 16, "SKR_ARGUMENT_COUNT counts as far as a launch has room");

static inline skr_launch skr_launch_with_buffers(skr_launch launch, const void *buffers,
                                                 size_t size) {
  memcpy(launch.buffers, buffers, size);
  return launch;
}

static inline skr_launch skr_launch_in_groups(skr_launch launch, uint32_t size) {
  launch.group_size = size;
  return launch;
}
