// What lets one kernel source build as OpenCL C and, in the CPU shape, as C11 for the native
// driver.
//
//   KERNEL(scale, scale_params, GLOBAL float *values) {
//     FOR_EACH_TASK(task, params.count)
//       values[task] *= params.factor;
//   }
//
// A kernel takes one struct by value, as `params`, and then buffers. The build reads the
// declaration, so that the compiler can check launches (platforms/launch.h): KERNEL stands at the
// start of a line of a .cl file, and holds no other parentheses. Two kernels may have one name only
// if they are for different devices and take the same arguments.
// KERNEL_OF_GROUP(size, ...) is a GPU-shaped kernel that needs groups of just that size.
//
// The macros below work in a kernel's own body, and a kernel has at most one loop over tasks:
//   ITEM_INDEX, ITEM_COUNT   this work-item and the number of them
//   FOR_EACH_TASK(i, count)  shares tasks out: by an atomic ticket on a CPU, by a stride on a GPU
#pragma once

#include "kernels/formats/types.h"

#define SHAPE_CPU (CONFIG_SHAPE == 0)

#ifdef __OPENCL_VERSION__

// Two pages that share a point must round it alike, wherever the compiler inlines the code.
#pragma OPENCL FP_CONTRACT OFF

#define ITEM_INDEX ((uint32_t)get_global_id(0))
#define ITEM_COUNT ((uint32_t)get_global_size(0))
// A compiler would otherwise be free to make a sub-group narrower than a team of lanes. A device
// that cannot be told so never gets this method.
#if CONFIG_LANE_METHOD == 1
#define WHOLE_TEAMS __attribute__((intel_reqd_sub_group_size(CONFIG_LANES)))
#else
#define WHOLE_TEAMS
#endif
#define KERNEL_OF_GROUP(size, name, type, ...)                                                     \
  __kernel WHOLE_TEAMS __attribute__((reqd_work_group_size(size, 1, 1))) void name(                \
      const type params, __VA_ARGS__)
#if SHAPE_CPU
#define KERNEL(name, type, ...)                                                                    \
  __kernel __attribute__((reqd_work_group_size(1, 1, 1))) void name(                               \
      GLOBAL uint32_t *tickets_, uint32_t ticket_, const type params, __VA_ARGS__)
#define NEXT_TICKET() atomic_inc(tickets_ + ticket_)
#else
#define KERNEL(name, type, ...) __kernel void name(const type params, __VA_ARGS__)
#endif

// Each yields the word's value from before.
#define word_add(word, value) atomic_add(word, value)
#define word_or(word, value) atomic_or(word, value)
#define word_min(word, value) atomic_min(word, value)
#define word_max(word, value) atomic_max(word, value)

#define bit_count(bits) popcount((uint32_t)(bits))
#define float_bits(value) as_uint(value)
#define bits_float(bits) as_float(bits)
#define MATH(name) name
#define UNROLLED _Pragma("unroll")

#else

#include <math.h>

#define ITEM_INDEX (item_.index)
#define ITEM_COUNT (item_.count)
#define KERNEL(name, type, ...)                                                                    \
  static void name(__attribute__((unused)) const skr_native_item item_,                            \
                   __attribute__((unused)) const type params, __VA_ARGS__)
#define NEXT_TICKET() (item_.must_stop(item_.launch) ? UINT32_MAX : word_add(item_.ticket, 1))

#define word_add(word, value) __atomic_fetch_add(word, value, __ATOMIC_RELAXED)
#define word_or(word, value) __atomic_fetch_or(word, value, __ATOMIC_RELAXED)

INLINE uint32_t word_move_to(uint32_t *word, uint32_t value, bool upwards) {
  uint32_t seen = __atomic_load_n(word, __ATOMIC_RELAXED);
  while ((upwards ? seen < value : seen > value) &&
         !__atomic_compare_exchange_n(word, &seen, value, true, __ATOMIC_RELAXED, __ATOMIC_RELAXED))
    continue;
  return seen;
}

#define word_min(word, value) word_move_to(word, value, false)
#define word_max(word, value) word_move_to(word, value, true)

typedef union float_or_bits {
  float value;
  uint32_t bits;
} float_or_bits;

#define bit_count(bits) ((uint32_t)__builtin_popcount(bits))
#define float_bits(number) ((float_or_bits){.value = (number)}.bits)
#define bits_float(word) ((float_or_bits){.bits = (word)}.value)
#define MATH(name) name##f
#define UNROLLED _Pragma("GCC unroll 16")

#endif

// MATH(pow)(x, y) is the float function of that name. These are the ones in hot loops, where PoCL's
// own are slow.
#if SHAPE_CPU
#define FOR_EACH_TASK(task, count)                                                                 \
  for (uint32_t task = NEXT_TICKET(); (task) < (count); (task) = NEXT_TICKET())
#define f_sqrt(value) __builtin_sqrtf(value)
#define f_abs(value) __builtin_fabsf(value)
#define lowest_bit(bits) ((uint32_t)__builtin_ctz(bits))
#define highest_bit(bits) (31 - (uint32_t)__builtin_clz(bits))
#define PREFETCH(address) __builtin_prefetch((const void *)(uintptr_t)(address))
#define RARELY(condition) __builtin_expect(!!(condition), 0)
#else
#define FOR_EACH_TASK(task, count)                                                                 \
  for (uint32_t task = ITEM_INDEX; (task) < (count); (task) += ITEM_COUNT)
#define f_sqrt(value) sqrt(value)
#define f_abs(value) fabs(value)
#define lowest_bit(bits) (31 - clz((bits) & -(bits)))
#define highest_bit(bits) (31 - clz(bits))
#define RARELY(condition) (condition)
#endif

// NVIDIA's lanes do not wait for each other at the end of a loop's round. Once they have parted in
// one with many branches, each runs the rest of it by itself. This keeps them together, as long as
// the loop has no other way out:
//
//   for (lane_set lanes = active_lanes(); go_on_together(&lanes, i < count); i++)
typedef uint32_t lane_set;

#if defined(__OPENCL_VERSION__) && CONFIG_LANE_METHOD == 2
INLINE lane_set active_lanes(void) {
  lane_set lanes;
  __asm__ volatile("activemask.b32 %0;" : "=r"(lanes));
  return lanes;
}

INLINE bool go_on_together(lane_set *lanes, bool goes_on) {
  __asm__ volatile("{ .reg .pred yes; setp.ne.u32 yes, %1, 0; vote.sync.ballot.b32 %0, yes, %0; }"
                   : "+r"(*lanes)
                   : "r"((uint32_t)goes_on));
  return goes_on;
}
#else
#define active_lanes() 0
#define go_on_together(lanes, goes_on) ((void)(lanes), (goes_on))
#endif

// For rare code that would crowd a hot loop.
#define OUTLINED static __attribute__((noinline, unused))

// The float ones yield `b` if either is NaN.
INLINE float f_min(float a, float b) {
  return a < b ? a : b;
}

INLINE float f_max(float a, float b) {
  return a > b ? a : b;
}

// NaN becomes `low`.
INLINE float f_clamp(float value, float low, float high) {
  return f_min(f_max(value, low), high);
}

INLINE int32_t i_min(int32_t a, int32_t b) {
  return a < b ? a : b;
}

INLINE int32_t i_max(int32_t a, int32_t b) {
  return a > b ? a : b;
}

INLINE int32_t i_clamp(int32_t value, int32_t low, int32_t high) {
  return i_min(i_max(value, low), high);
}

INLINE uint32_t u_min(uint32_t a, uint32_t b) {
  return a < b ? a : b;
}

INLINE uint32_t u_max(uint32_t a, uint32_t b) {
  return a > b ? a : b;
}
