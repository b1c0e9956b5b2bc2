// What every test file needs: cmocka, a status check and seeded random numbers.
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include <skrender/base.h>

#define assert_ok(call) assert_int_equal((call), SKR_OK)

// Each returns the next number of the sequence that `*seed` stands in.
uint64_t random_bits(uint64_t *seed);
uint32_t random_below(uint64_t *seed, uint32_t bound);
double random_between(uint64_t *seed, double low, double high);
