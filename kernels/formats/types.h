// The ground on which a format header compiles both as C11 and as OpenCL C.
#pragma once

#ifdef __OPENCL_VERSION__
typedef uchar uint8_t;
typedef ushort uint16_t;
typedef short int16_t;
typedef uint uint32_t;
typedef int int32_t;
typedef ulong uint64_t;
typedef long int64_t;
#define GLOBAL __global
#define CONSTANT __constant
#define FORMAT_ASSERT(name, condition) typedef char name[(condition) ? 1 : -1]
#else
#include <stdbool.h>
#include <stdint.h>
#define GLOBAL
#define CONSTANT static const
#define FORMAT_ASSERT(name, condition) _Static_assert(condition, #name)
#endif

#define INLINE static inline __attribute__((always_inline))
