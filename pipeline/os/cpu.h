// The processors: how many this process may keep busy, and which instructions they have.
#pragma once

#include <stdbool.h>
#include <stdint.h>

// The lesser of the affinity mask's size and the CPU quota, rounded up; at least 1.
uint32_t skr_cpu_count(void);

typedef enum skr_cpu_feature {
  SKR_CPU_SSSE3,
  SKR_CPU_AVX2,   // with FMA and BMI2, as in x86-64-v3
  SKR_CPU_AVX512, // all of that, and the VL, BW and DQ parts, as in x86-64-v4
} skr_cpu_feature;

bool skr_cpu_has(skr_cpu_feature feature);

// Tells the processor that this thread is spinning, which leaves more to its sibling on the core.
static inline void skr_cpu_pause(void) {
#ifdef __x86_64__
  __builtin_ia32_pause();
#elif defined(__aarch64__)
  __asm__ volatile("isb"); // `yield` takes no time on most cores
#endif
}
