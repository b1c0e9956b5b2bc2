// The operations on rows of keys that generated sort kernels use, in the CPU shape: a row is a
// vector. The program defines KEY_BITS, LANES and EACH_LANE first. rows_in_lanes.h says what each
// operation does.
#pragma once

#include "kernels/portable.h"

#if KEY_BITS == 64
typedef uint64_t key_type;
typedef int64_t signed_key_type;
#else
typedef uint32_t key_type;
typedef int32_t signed_key_type;
#endif

#define ROW_BITS (KEY_BITS * LANES)
typedef key_type row_type
    __attribute__((vector_size(ROW_BITS / 8), aligned(KEY_BITS / 8), may_alias));

#if defined(__clang__) || __GNUC__ >= 12
#define ROW_PICK(a, b, ...) __builtin_shufflevector(a, b, __VA_ARGS__)
#else
#define ROW_PICK(a, b, ...) __builtin_shuffle(a, b, (row_type){__VA_ARGS__})
#endif

#define SAME_LANE(lane, key) (key)
#define ROW_OF_PADDING ((row_type){EACH_LANE(SAME_LANE, ~(key_type)0)})
#define SHUFFLED_LANE(lane, mask) ((lane) ^ (mask))
#define BLENDED_LANE(lane, bit) ((lane) & (bit) ? (lane) + LANES : (lane))
#define row_shuffle(row, mask) ROW_PICK(row, row, EACH_LANE(SHUFFLED_LANE, mask))
#define row_blend(lower, upper, bit) ROW_PICK(lower, upper, EACH_LANE(BLENDED_LANE, bit))

#define row_order(lesser, greater) row_order_at(&(lesser), &(greater))

// Where the processor has an unsigned minimum and maximum for a whole row.
#if defined(__aarch64__) && ROW_BITS == 128 && !defined(__OPENCL_VERSION__)
#define ROW_NEON
#endif
#if defined(ROW_NEON) ||                                                                           \
    (defined(__AVX2__) && ROW_BITS >= 256 && (!defined(__clang__) || __clang_major__ >= 14) &&     \
     (defined(__AVX512VL__) || (KEY_BITS == 32 && LANES == 8)))

#ifdef ROW_NEON
#include <arm_neon.h>
#if KEY_BITS == 32
#define row_min(a, b) ((row_type)vminq_u32((uint32x4_t)(a), (uint32x4_t)(b)))
#define row_max(a, b) ((row_type)vmaxq_u32((uint32x4_t)(a), (uint32x4_t)(b)))
#else // one unsigned comparison serves both, and each is then a select
#define ROW_SELECT(mask, yes, no)                                                                  \
  ((row_type)vbslq_u64((uint64x2_t)(mask), (uint64x2_t)(yes), (uint64x2_t)(no)))
#define row_min(a, b) ROW_SELECT((a) > (b), b, a)
#define row_max(a, b) ROW_SELECT((a) > (b), a, b)
#endif
#elif defined(__clang__)
#define row_min(a, b) __builtin_elementwise_min(a, b)
#define row_max(a, b) __builtin_elementwise_max(a, b)
#else
#include <immintrin.h>
#if ROW_BITS == 512
#define ROW_X86(name, bits, a, b) ((row_type)_mm512_##name##bits((__m512i)(a), (__m512i)(b)))
#else
#define ROW_X86(name, bits, a, b) ((row_type)_mm256_##name##bits((__m256i)(a), (__m256i)(b)))
#endif
#define ROW_X86_OF(name, bits, a, b) ROW_X86(name, bits, a, b)
#define row_min(a, b) ROW_X86_OF(min_epu, KEY_BITS, a, b)
#define row_max(a, b) ROW_X86_OF(max_epu, KEY_BITS, a, b)
#endif

#define ROW_BIAS 0
#define row_keep(own, other, bit) row_blend(row_min(own, other), row_max(own, other), bit)

INLINE void row_order_at(row_type *lesser, row_type *greater) {
  const row_type a = *lesser, b = *greater;
  *lesser = row_min(a, b);
  *greater = row_max(a, b);
}

#else

// With no instruction for the minimum, x86 has only signed comparisons. So keys have their top bit
// flipped while they are in registers.
#define ROW_BIAS ((key_type)1 << (KEY_BITS - 1))
typedef signed_key_type signed_row_type __attribute__((vector_size(ROW_BITS / 8)));

#define ROW_ABOVE(a, b) ((row_type)((signed_row_type)(a) > (signed_row_type)(b)))
#define UPPER_LANE(lane, bit) ((lane) & (bit) ? ~(key_type)0 : 0)
// a ^ ((a ^ b) & mask) is `b` where the mask is set, and `a` elsewhere.
#define row_keep(own, other, bit)                                                                  \
  ((own) ^ (((own) ^ (other)) & (ROW_ABOVE(own, other) ^ (row_type){EACH_LANE(UPPER_LANE, bit)})))

INLINE void row_order_at(row_type *lesser, row_type *greater) {
  const row_type change = (*lesser ^ *greater) & ROW_ABOVE(*lesser, *greater);
  *lesser ^= change;
  *greater ^= change;
}

#endif

// Only the last row of an array or a segment is ragged.
OUTLINED __attribute__((cold)) row_type row_load_ragged(GLOBAL const key_type *keys,
                                                        uint32_t count) {
  row_type row = ROW_OF_PADDING;
  for (uint32_t lane = 0; lane < count; lane++)
    row[lane] = keys[lane];
  return row;
}

OUTLINED __attribute__((cold)) void row_store_ragged(GLOBAL key_type *keys, uint32_t count,
                                                     row_type row) {
  for (uint32_t lane = 0; lane < LANES; lane++)
    if (lane < count)
      keys[lane] = row[lane];
}

// `mask` is 0, or LANES - 1 to reverse the row.
INLINE row_type row_load(GLOBAL const key_type *keys, uint32_t at, uint32_t end, uint32_t mask) {
  row_type row = ROW_OF_PADDING;
  if (!RARELY(at + LANES > end))
    row = *(GLOBAL const row_type *)(keys + at);
  else if (at < end)
    row = row_load_ragged(keys + at, end - at);
  if (mask)
    row = row_shuffle(row, LANES - 1);
  return row ^ ROW_BIAS;
}

INLINE void row_store(GLOBAL key_type *keys, uint32_t at, uint32_t end, uint32_t mask,
                      row_type row) {
  row ^= ROW_BIAS;
  if (mask)
    row = row_shuffle(row, LANES - 1);
  if (!RARELY(at + LANES > end))
    *(GLOBAL row_type *)(keys + at) = row;
  else if (at < end)
    row_store_ragged(keys + at, end - at, row);
}
