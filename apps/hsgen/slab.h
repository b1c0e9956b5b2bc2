// The sorting networks for a slab. That is a block of keys in registers: each register is a row,
// with a key in each lane of a team. docs/hotsort.md explains the whole sort.
//
// Every comparison moves the lesser key to the lower place. So padding at the end of a sequence
// never moves, and need not exist in memory.
#pragma once

#include "stream.h"

enum { HS_MAX_ROWS = 32 };

// The registers of a routine. Reordering rows only renames them.
typedef struct hs_slab {
  hs_stream *stream;
  uint32_t rows;             // a power of two
  uint32_t row[HS_MAX_ROWS]; // the register of each
  uint32_t spare[2];
} hs_slab;

hs_slab hs_declare_slab(hs_stream *stream, uint32_t rows);

// Sorts each lane's keys.
void hs_sort_lanes(const hs_slab *slab);

// Orders the rows that mirror each other. Of a lane's two sorted halves this makes two bitonic
// ones, with all the lesser keys in the first.
void hs_flip_rows(const hs_slab *slab);

// Sorts each lane's keys within runs of `run` rows, where they are bitonic.
void hs_halve_rows(const hs_slab *slab, uint32_t run);

// Both leave the slab in linear order: along the first row, then along the second. The first takes
// any keys, and the second a sequence that is bitonic in that order.
void hs_sort_slab(hs_slab *slab);
void hs_clean_slab(const hs_slab *slab);
