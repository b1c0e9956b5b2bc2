// Asks an x86 processor for its features. __builtin_cpu_supports() would need a part of the
// compiler's runtime library that cross toolchains lack.
#include "os/cpu.h"

#if defined(__x86_64__) || defined(__i386__)
#include <cpuid.h>
#include <stdatomic.h>

static bool has_all(unsigned bits, unsigned wanted) {
  return (bits & wanted) == wanted;
}

// A bit for each feature, and the top one, so that the result is never 0. Wide registers count only
// if the system saves them when it switches threads, which the register XCR0 tells.
static unsigned find_features(void) {
  enum { SAVES_AVX = 0x06, SAVES_AVX512 = 0xe6 };
  unsigned a = 0, b = 0, c = 0, d = 0, found = 1U << 31;
  __cpuid(1, a, b, c, d);
  found |= (unsigned)has_all(c, bit_SSSE3) << SKR_CPU_SSSE3;
  if (!has_all(c, bit_OSXSAVE | bit_AVX | bit_FMA) || !__get_cpuid_count(7, 0, &a, &b, &c, &d))
    return found;
  unsigned saved = 0;
  __asm__("xgetbv" : "=a"(saved), "=d"(d) : "c"(0));
  const bool avx2 = has_all(saved, SAVES_AVX) && has_all(b, bit_AVX2 | bit_BMI2);
  const bool avx512 = avx2 && has_all(saved, SAVES_AVX512) &&
                      has_all(b, bit_AVX512F | bit_AVX512VL | bit_AVX512BW | bit_AVX512DQ);
  return found | (unsigned)avx2 << SKR_CPU_AVX2 | (unsigned)avx512 << SKR_CPU_AVX512;
}

// The answer is kept, since asking takes microseconds in a virtual machine.
bool skr_cpu_has(skr_cpu_feature feature) {
  static atomic_uint known;
  if (!known)
    known = find_features();
  return known >> feature & 1;
}
#else
bool skr_cpu_has(skr_cpu_feature feature) {
  (void)feature;
  return false;
}
#endif
