// Vectors of 16 bytes, for CPU-shaped kernels that only move data.
#pragma once

#include "kernels/portable.h"

// It may lie anywhere, and alias anything.
typedef uint8_t bytes16 __attribute__((vector_size(16), aligned(1), may_alias));

// Picks 16 bytes, by constant numbers, from `a` and `b` laid end to end.
#if defined(__clang__) || __GNUC__ >= 12
#define BYTES_SHUFFLE(a, b, ...) __builtin_shufflevector(a, b, __VA_ARGS__)
#else
#define BYTES_SHUFFLE(a, b, ...) __builtin_shuffle(a, b, (bytes16){__VA_ARGS__})
#endif

// Stores to an aligned address past the caches, where the processor can. A kernel that has done so
// ends with END_STREAM().
#if defined(__SSE2__) && defined(__clang__)
typedef long bytes16_aligned __attribute__((vector_size(16)));
#define END_STREAM() __builtin_ia32_sfence()
#define BYTES_STREAM(address, value)                                                               \
  __builtin_nontemporal_store((bytes16_aligned)(value), (GLOBAL bytes16_aligned *)(address))
#elif defined(__SSE2__)
typedef long long bytes16_aligned __attribute__((vector_size(16)));
#define END_STREAM() __builtin_ia32_sfence()
#define BYTES_STREAM(address, value)                                                               \
  __builtin_ia32_movntdq((bytes16_aligned *)(address), (bytes16_aligned)(value))
#else
#define END_STREAM()
#define BYTES_STREAM(address, value) (*(address) = (value))
#endif
