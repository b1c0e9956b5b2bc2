// Vectors of the config's width. In the GPU shape the width is 1 and they are plain scalars, so
// code written with them serves both shapes.
//
// Arithmetic, shifts and comparisons are the C operators, and take a scalar on either side. A
// comparison gives a mask. A mask's true lanes are -1 in a vector but 1 in a scalar: combine masks
// with & and |, negate one with v_not(), and use them through v_select(), v_bits() and v_any().
#pragma once

#include "kernels/portable.h"

#define VECTOR CONFIG_VECTOR_WIDTH

#if VECTOR == 1

typedef float vfloat;
typedef int32_t vint;
typedef uint32_t vuint;

#define V_LANES 0
#define V_LANE(vector, lane) (vector)
#define v_splat(value) ((float)(value))
#define vi_splat(value) ((int32_t)(value))
#define v_from_int(vector) ((float)(vector))
#define v_truncate(vector) ((int32_t)(vector))
#define v_round(vector) convert_int_rte(vector)
#define v_as_int(vector) as_int(vector)
#define v_as_float(vector) as_float(vector)
#define v_select(mask, yes, no) ((mask) ? (yes) : (no))
#define vi_select(mask, yes, no) ((mask) ? (yes) : (no))
#define v_bits(mask) ((mask) ? 1U : 0U)
#define v_min(a, b) fmin(a, b)
#define v_max(a, b) fmax(a, b)
#define vi_min(a, b) i_min(a, b)
#define vi_max(a, b) i_max(a, b)
#define v_abs(vector) fabs(vector)
#define v_sqrt(vector) sqrt(vector)
#define v_floor(vector) floor(vector)
#define v_fma(a, b, c) fma(a, b, c)
#define vi_permute(vector, lanes) (vector)

#else

// They may lie at any multiple of 4 bytes, and alias anything.
typedef float vfloat __attribute__((vector_size(4 * VECTOR), aligned(4), may_alias));
typedef int32_t vint __attribute__((vector_size(4 * VECTOR), aligned(4), may_alias));
typedef uint32_t vuint __attribute__((vector_size(4 * VECTOR), aligned(4), may_alias));

// Lists each(lane) for all lanes.
#if VECTOR == 8
#define V_OF(each) each(0), each(1), each(2), each(3), each(4), each(5), each(6), each(7)
#else
#define V_OF(each) each(0), each(1), each(2), each(3)
#endif

// Patterns for v_shuffle(). EVEN and ODD take two vectors apart, and the PAIRs interleave them.
#define V_INDEX(lane) (lane)
#define V_EVEN(lane) (2 * (lane))
#define V_ODD(lane) (2 * (lane) + 1)
#define V_LOW_PAIR(lane) ((lane) / 2 + (lane) % 2 * VECTOR)
#define V_HIGH_PAIR(lane) (V_LOW_PAIR(lane) + VECTOR / 2)
#define V_VALUE(lane) value

#define V_LANES ((vint){V_OF(V_INDEX)})
#define V_LANE(vector, lane) ((vector)[lane])
#define v_from_int(vector) __builtin_convertvector(vector, vfloat)
#define v_truncate(vector) __builtin_convertvector(vector, vint)
#define v_as_int(vector) ((vint)(vector))
#define v_as_float(vector) ((vfloat)(vector))

// Lane i of the result is lane pick(i) of `a` and `b` laid end to end.
#if defined(__clang__) || __GNUC__ >= 12
#define v_shuffle(a, b, pick) __builtin_shufflevector(a, b, V_OF(pick))
#else
#define v_shuffle(a, b, pick) __builtin_shuffle(a, b, (vint){V_OF(pick)})
#endif

INLINE vfloat v_splat(float value) {
  return (vfloat){V_OF(V_VALUE)};
}

INLINE vint vi_splat(int32_t value) {
  return (vint){V_OF(V_VALUE)};
}

INLINE vint vi_select(vint mask, vint yes, vint no) {
  return (yes & mask) | (no & ~mask);
}

INLINE vfloat v_abs(vfloat vector) {
  return v_as_float(v_as_int(vector) & 0x7fffffff);
}

// x86's instructions are reached through the compilers' built-ins, since OpenCL C has no
// <immintrin.h>. PoCL compiles this file on the user's machine, with a clang of any age, and clang
// retires these built-ins one by one. So each is asked for: without one that has no known
// successor, the plain C further down does the work.
#ifdef __clang__
#define HAS_X86(name) __has_builtin(__builtin_ia32_##name)
#else
#define HAS_X86(name) 1
#endif

#if VECTOR == 8 && defined(__AVX2__) && defined(__FMA__) && HAS_X86(minps256) &&                   \
    HAS_X86(maxps256) && HAS_X86(cvtps2dq256) && HAS_X86(movmskps256) && HAS_X86(roundps256) &&    \
    HAS_X86(blendvps256) && HAS_X86(permvarsi256)
#define X86(name) __builtin_ia32_##name##256
#elif VECTOR == 4 && defined(__SSE2__) && HAS_X86(minps) && HAS_X86(maxps) && HAS_X86(cvtps2dq) && \
    HAS_X86(movmskps)
#define X86(name) __builtin_ia32_##name
#endif

// Arm's header is at hand only for the native driver.
#if VECTOR == 4 && defined(__aarch64__) && !defined(__OPENCL_VERSION__)
#include <arm_neon.h>
#define NEON
#endif

#if VECTOR == 4 && defined(__wasm_simd128__)
#include <wasm_simd128.h>
#define WASM
#endif

// v_min() and v_max() yield `b` if `a` is NaN; where `b` is NaN, devices differ. v_round() takes
// ties to the even number.
#ifdef NEON
#define v_sqrt(vector) ((vfloat)vsqrtq_f32((float32x4_t)(vector)))
#define v_min(a, b) ((vfloat)vminnmq_f32((float32x4_t)(a), (float32x4_t)(b)))
#define v_max(a, b) ((vfloat)vmaxnmq_f32((float32x4_t)(a), (float32x4_t)(b)))
#define v_round(vector) ((vint)vcvtnq_s32_f32((float32x4_t)(vector)))

// NEON has no instruction that gathers the lanes' signs. Each negative lane keeps a bit of its own,
// and the lanes are added up.
INLINE uint32_t v_bits(vint mask) {
  return vaddvq_u32((uint32x4_t)((mask < 0) & (vint){1, 2, 4, 8}));
}
#elif defined(WASM)
// The "pseudo" minimum and maximum are one instruction on x86, and yield their first operand if
// either is NaN.
#define v_sqrt(vector) ((vfloat)wasm_f32x4_sqrt((v128_t)(vector)))
#define v_min(a, b) ((vfloat)wasm_f32x4_pmin((v128_t)(b), (v128_t)(a)))
#define v_max(a, b) ((vfloat)wasm_f32x4_pmax((v128_t)(b), (v128_t)(a)))
#define v_round(vector) ((vint)wasm_i32x4_trunc_sat_f32x4(wasm_f32x4_nearest((v128_t)(vector))))
#define v_bits(mask) ((uint32_t)wasm_i32x4_bitmask((v128_t)(mask)))
#elif defined(X86)
#if HAS_X86(sqrtps) && (VECTOR == 4 || HAS_X86(sqrtps256))
#define v_sqrt(vector) ((vfloat)X86(sqrtps)(vector))
#else
#define v_sqrt(vector) __builtin_elementwise_sqrt(vector)
#endif
#define v_min(a, b) ((vfloat)X86(minps)(a, b))
#define v_max(a, b) ((vfloat)X86(maxps)(a, b))
#define v_round(vector) ((vint)X86(cvtps2dq)(vector))
#define v_bits(mask) ((uint32_t)X86(movmskps)(v_as_float(mask)))
#else
#define v_min(a, b) v_lesser(a, b)
#define v_max(a, b) (-v_lesser(-(a), -(b)))

INLINE vfloat v_lesser(vfloat a, vfloat b) {
  return v_as_float(vi_select(a < b, v_as_int(a), v_as_int(b)));
}

INLINE vfloat v_sqrt(vfloat vector) {
  for (int lane = 0; lane < VECTOR; lane++)
    vector[lane] = f_sqrt(vector[lane]);
  return vector;
}

INLINE vint v_round(vfloat vector) {
  for (int lane = 0; lane < VECTOR; lane++)
    vector[lane] = MATH(rint)(vector[lane]);
  return v_truncate(vector);
}

INLINE uint32_t v_bits(vint mask) {
  uint32_t bits = 0;
  for (int lane = 0; lane < VECTOR; lane++)
    bits |= ((uint32_t)mask[lane] >> 31) << lane;
  return bits;
}
#endif

#if VECTOR == 8 && defined(X86)
#if HAS_X86(vfmaddps256)
#define v_fma(a, b, c) ((vfloat)__builtin_ia32_vfmaddps256(a, b, c))
#else
#define v_fma(a, b, c) __builtin_elementwise_fma(a, b, c)
#endif
#define ROUND_DOWN_QUIETLY 9 // _MM_FROUND_TO_NEG_INF | _MM_FROUND_NO_EXC
#define v_floor(vector) ((vfloat)__builtin_ia32_roundps256(vector, ROUND_DOWN_QUIETLY))
#define v_select(mask, yes, no) ((vfloat)__builtin_ia32_blendvps256(no, yes, v_as_float(mask)))
#define vi_permute(vector, lanes) ((vint)__builtin_ia32_permvarsi256(vector, lanes))
#elif defined(NEON)
#define v_fma(a, b, c) ((vfloat)vfmaq_f32((float32x4_t)(c), (float32x4_t)(a), (float32x4_t)(b)))
#define v_floor(vector) ((vfloat)vrndmq_f32((float32x4_t)(vector)))
#define v_select(mask, yes, no)                                                                    \
  ((vfloat)vbslq_f32((uint32x4_t)(mask), (float32x4_t)(yes), (float32x4_t)(no)))

// The table look-up picks bytes, so lane number n becomes the four bytes 4n to 4n + 3.
INLINE vint vi_permute(vint vector, vint lanes) {
  return (vint)vqtbl1q_u8((uint8x16_t)vector, (uint8x16_t)((lanes & 3) * 0x04040404 + 0x03020100));
}
#elif defined(WASM)
#define v_fma(a, b, c) ((a) * (b) + (c))
#define v_floor(vector) ((vfloat)wasm_f32x4_floor((v128_t)(vector)))
#define v_select(mask, yes, no) v_as_float(vi_select(mask, v_as_int(yes), v_as_int(no)))

// As with NEON, the look-up picks bytes.
INLINE vint vi_permute(vint vector, vint lanes) {
  return (vint)wasm_i8x16_swizzle((v128_t)vector, (v128_t)((lanes & 3) * 0x04040404 + 0x03020100));
}
#else
#define v_fma(a, b, c) ((a) * (b) + (c))
#define v_select(mask, yes, no) v_as_float(vi_select(mask, v_as_int(yes), v_as_int(no)))

// Truncates, and then adds the mask, which is -1, where that has rounded up. The clamp keeps the
// numbers within 32 bits.
INLINE vfloat v_floor(vfloat vector) {
  const vfloat whole = v_from_int(v_truncate(v_min(v_max(vector, v_splat(-2e9F)), v_splat(2e9F))));
  return whole + v_from_int(whole > vector);
}

// Lane i of the result is lane `lanes[i]` of `vector`.
INLINE vint vi_permute(vint vector, vint lanes) {
  vint result = vector;
  for (int lane = 0; lane < VECTOR; lane++)
    result[lane] = vector[lanes[lane] & (VECTOR - 1)];
  return result;
}
#endif

// clang finds these instructions by itself in the plain form.
#if VECTOR == 8 && defined(X86) && !defined(__clang__)
#define vi_min(a, b) ((vint)__builtin_ia32_pminsd256(a, b))
#define vi_max(a, b) ((vint)__builtin_ia32_pmaxsd256(a, b))
#elif defined(NEON)
#define vi_min(a, b) ((vint)vminq_s32((int32x4_t)(a), (int32x4_t)(b)))
#define vi_max(a, b) ((vint)vmaxq_s32((int32x4_t)(a), (int32x4_t)(b)))
#else
INLINE vint vi_min(vint a, vint b) {
  return vi_select(a < b, a, b);
}

INLINE vint vi_max(vint a, vint b) {
  return vi_select(a > b, a, b);
}
#endif

#define V_NEIGHBOUR(lane) ((lane) ^ 1)
#define V_OTHER_PAIR(lane) ((lane) ^ 2)
#define V_OTHER_HALF(lane) ((lane) ^ VECTOR / 2)

// The bitwise or of all lanes, in steps that each fold the vector in half.
INLINE uint32_t vi_or_lanes(vint vector) {
  if (VECTOR > 4)
    vector |= v_shuffle(vector, vector, V_OTHER_HALF);
  vector |= v_shuffle(vector, vector, V_OTHER_PAIR);
  return (uint32_t)(vector | v_shuffle(vector, vector, V_NEIGHBOUR))[0];
}

// The table for stream compaction. For each set of lanes, as 8 bits, it has the numbers of those
// lanes in order, four bits each: the set {1, 4, 6} gives 0x641. A lane's place in that list is the
// number of lanes before it in the set.
#define BITS_IN(set)                                                                               \
  (((set)&1) + ((set) >> 1 & 1) + ((set) >> 2 & 1) + ((set) >> 3 & 1) + ((set) >> 4 & 1) +         \
   ((set) >> 5 & 1) + ((set) >> 6 & 1))
#define PACK_LANE(set, lane) ((((set) >> (lane)&1U) * (lane)) << 4 * BITS_IN((set) % (1 << (lane))))
#define PACK_1(set)                                                                                \
  (PACK_LANE(set, 1) | PACK_LANE(set, 2) | PACK_LANE(set, 3) | PACK_LANE(set, 4) |                 \
   PACK_LANE(set, 5) | PACK_LANE(set, 6) | PACK_LANE(set, 7))
#define PACK_4(set) PACK_1(set), PACK_1((set) + 1), PACK_1((set) + 2), PACK_1((set) + 3)
#define PACK_16(set) PACK_4(set), PACK_4((set) + 4), PACK_4((set) + 8), PACK_4((set) + 12)
#define PACK_64(set) PACK_16(set), PACK_16((set) + 16), PACK_16((set) + 32), PACK_16((set) + 48)
__attribute__((unused))
CONSTANT uint32_t packed_lanes[256] = {PACK_64(0), PACK_64(64), PACK_64(128), PACK_64(192)};

// What vi_permute() takes to move the lanes named by `bits` to the front, in order. Only the low
// three bits of each lane count.
INLINE vint v_packing(uint32_t bits) {
  return vi_splat((int32_t)packed_lanes[bits]) >> (V_LANES * 4);
}

#endif

#if VECTOR == 1
#define v_not(mask) (!(mask))
#else
#define v_not(mask) (~(mask))
#endif

// The lanes of `vector` where the mask is true, and 0 in the others.
#define vi_where(mask, vector) vi_select(mask, vector, vi_splat(0))
#define v_where(mask, vector) v_as_float(vi_where(mask, v_as_int(vector)))

#ifdef NEON // the greater or lesser of each pair of lanes is quicker to get than v_bits()
INLINE bool v_any(vint mask) {
  return ((uint64x2_t)vpmaxq_u32((uint32x4_t)mask, (uint32x4_t)mask))[0] != 0;
}

INLINE bool v_all(vint mask) {
  return ((uint64x2_t)vpminq_u32((uint32x4_t)mask, (uint32x4_t)mask))[0] == UINT64_MAX;
}
#else
#define v_any(mask) (v_bits(mask) != 0)
#define v_all(mask) (v_bits(mask) == (1U << VECTOR) - 1)
#endif

// The vector that begins at an address in a buffer, to read or to assign to.
#define V_FLOATS(address) (*(GLOBAL vfloat *)(address))
#define V_INTS(address) (*(GLOBAL vint *)(address))

// The first and the second words of the pairs that begin at an address.
#if VECTOR == 1
#define v_even_words(address) V_INTS(address)
#define v_odd_words(address) V_INTS((address) + 1)
#else
#define v_even_words(address) v_shuffle(V_INTS(address), V_INTS((address) + VECTOR), V_EVEN)
#define v_odd_words(address) v_shuffle(V_INTS(address), V_INTS((address) + VECTOR), V_ODD)
#endif

// Stores past the caches, at a multiple of the vector's size. v_end_streaming() must follow before
// another thread reads it.
#if defined(X86) && !defined(__SANITIZE_THREAD__)
typedef long long vwords __attribute__((vector_size(4 * VECTOR)));
#ifdef __clang__
#define v_stream(address, vector)                                                                  \
  __builtin_nontemporal_store((vwords)(vector), (GLOBAL vwords *)(address))
#else
#define v_stream(address, vector) X86(movntdq)((vwords *)(address), (vwords)(vector))
#endif
#define v_end_streaming() __builtin_ia32_sfence()
#else
#define v_stream(address, vector) (V_INTS(address) = (vector))
#define v_end_streaming()
#endif

// NaN becomes `low`.
INLINE vfloat v_clamp(vfloat vector, float low, float high) {
  return v_min(v_max(vector, v_splat(low)), v_splat(high));
}

INLINE vint vi_clamp(vint vector, int32_t low, int32_t high) {
  return vi_min(vi_max(vector, vi_splat(low)), vi_splat(high));
}

// The number of each lane's lowest set bit, read from the exponent of that bit as a float.
INLINE vint v_lowest_bit(vuint bits) {
  return (v_as_int(v_from_int((vint)(bits & -bits))) >> 23 & 255) - 127;
}

INLINE vfloat v_mix(vfloat from, vfloat to, vfloat weight) {
  return v_fma(to - from, weight, from);
}

INLINE vint vi_gather(GLOBAL const uint32_t *words, vint indices) {
  vint result = indices;
  UNROLLED // PoCL does not do so by itself, and is then several times as slow
      for (int lane = 0; lane < VECTOR; lane++) V_LANE(result, lane) =
          (int32_t)words[(uint32_t)V_LANE(indices, lane)];
  return result;
}
