// What a sorter is generated from.
#pragma once

#include "kernels/formats/sort.h"

#include <stddef.h>

// How the lanes of a team reach each other's keys.
typedef enum hs_exchange {
  HS_EXCHANGE_VECTOR,  // they are the lanes of one work-item's vectors
  HS_EXCHANGE_SHUFFLE, // by the device's shuffle instructions
  HS_EXCHANGE_LOCAL,   // through local memory, so that a group's teams must keep in step
} hs_exchange;

typedef enum hs_kernels { HS_ALL_KERNELS, HS_FOR_SEGMENTS, HS_FOR_ARRAYS } hs_kernels;

typedef struct hs_config {
  sort_geometry geometry;
  hs_exchange exchange;
  uint32_t local_bytes; // the most that a group may use
} hs_config;

// Takes the settings of one of the files in platforms/configs. Returns false if there is none.
bool hs_config_of_platform(const char *platform, uint32_t key_bits, hs_kernels which,
                           hs_config *config);
const char *hs_platform_names(void);

// Returns false, with the reason, for a config that cannot work.
bool hs_config_check(const hs_config *config, char *reason, size_t reason_size);

// The keys in local memory through which a group's slabs merge.
uint32_t hs_local_keys(const hs_config *config);

// The entries of the worklist, in which a group lists the segments that it has yet to sort: two
// counts, and a segment for each thread.
uint32_t hs_worklist_size(const hs_config *config);

// All the local memory that a group uses.
uint32_t hs_local_bytes(const hs_config *config);
