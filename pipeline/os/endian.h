// Byte order.
#pragma once

#include <stdint.h>

// Each turns the processor's order into little-endian, and also back.
#if __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__
#define skr_little_endian_32(value) ((uint32_t)(value))
#define skr_little_endian_64(value) ((uint64_t)(value))
#else
#define skr_little_endian_32(value) __builtin_bswap32(value)
#define skr_little_endian_64(value) __builtin_bswap64(value)
#endif
