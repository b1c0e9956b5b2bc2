// Teams of LANES neighbouring work-items that shuffle, vote and scan together, in the GPU shape: by
// inline PTX, by the sub-group extensions, or through local memory.
//
//   KERNEL_OF_GROUP(LANE_GROUP_SIZE, offsets, offsets_params, GLOBAL uint32_t *sizes) {
//     LANE_SCRATCH(lanes, LANE_GROUP_SIZE);
//     sizes[ITEM_INDEX] = lane_scan(lanes, sizes[ITEM_INDEX]);
//   }
//
// All lanes of a team reach each call together. Through local memory so must all teams of the
// work-group: teams that go their own ways need groups of LANE_GROUP_SIZE, which is one team there.
#pragma once

#include "kernels/portable.h"

// A power of two, which a program may set before it includes this file.
#ifndef LANES
#define LANES CONFIG_LANES
#endif

#define LANE ((uint32_t)get_local_id(0) % LANES)
#define TEAM_IN_GROUP ((uint32_t)get_local_id(0) / LANES)

typedef __local uint64_t *lane_scratch;

#if CONFIG_LANE_METHOD == 0

#define LANE_GROUP_SIZE LANES
// Stands in a kernel's outermost block.
#define LANE_SCRATCH(name, group_size) __local uint64_t name[group_size]

// The `value` of lane `from`.
INLINE uint64_t lane_shuffle_wide(lane_scratch lanes, uint64_t value, uint32_t from) {
  lanes[get_local_id(0)] = value;
  barrier(CLK_LOCAL_MEM_FENCE);
  value = lanes[TEAM_IN_GROUP * LANES + from % LANES];
  barrier(CLK_LOCAL_MEM_FENCE);
  return value;
}

INLINE uint32_t lane_shuffle(lane_scratch lanes, uint32_t value, uint32_t from) {
  return (uint32_t)lane_shuffle_wide(lanes, value, from);
}

#else

#define LANE_GROUP_SIZE (4 * LANES)
#define LANE_SCRATCH(name, group_size) const lane_scratch name = 0

#if CONFIG_LANE_METHOD == 2

#define TEAM_START_IN_WARP ((uint32_t)get_local_id(0) % 32 / LANES * LANES)
#define TEAM_IN_WARP (0xffffffffU >> (32 - LANES) << TEAM_START_IN_WARP)

INLINE uint32_t lane_shuffle(lane_scratch lanes, uint32_t value, uint32_t from) {
  __asm__ volatile("shfl.sync.idx.b32 %0, %0, %1, %2, %3;"
                   : "+r"(value)
                   : "r"(from), "r"((32 - LANES) << 8 | 31), "r"(TEAM_IN_WARP));
  return value;
}

#else

#ifdef cl_intel_subgroups
#define SUB_GROUP_SHUFFLE intel_sub_group_shuffle
#else
#pragma OPENCL EXTENSION cl_khr_subgroups : enable
#define SUB_GROUP_SHUFFLE sub_group_shuffle
#endif

// A sub-group may hold several teams.
INLINE uint32_t lane_shuffle(lane_scratch lanes, uint32_t value, uint32_t from) {
  return SUB_GROUP_SHUFFLE(value, get_sub_group_local_id() / LANES * LANES + from % LANES);
}

#endif

INLINE uint64_t lane_shuffle_wide(lane_scratch lanes, uint64_t value, uint32_t from) {
  const uint32_t high = lane_shuffle(lanes, (uint32_t)(value >> 32), from);
  return upsample(high, lane_shuffle(lanes, (uint32_t)value, from));
}

#endif

// The sum of the values of this lane and of those before it.
INLINE uint32_t lane_scan(lane_scratch lanes, uint32_t value) {
#pragma unroll
  for (uint32_t distance = 1; distance < LANES; distance *= 2) {
    const uint32_t before = lane_shuffle(lanes, value, LANE - distance);
    value += LANE >= distance ? before : 0;
  }
  return value;
}

INLINE uint32_t lane_sum(lane_scratch lanes, uint32_t value) {
#pragma unroll
  for (uint32_t distance = 1; distance < LANES; distance *= 2)
    value += lane_shuffle(lanes, value, LANE ^ distance);
  return value;
}

// Bit i is the vote of lane i, of at most 32.
INLINE uint32_t lane_ballot(lane_scratch lanes, bool vote) {
#if CONFIG_LANE_METHOD == 2
  uint32_t votes;
  __asm__ volatile("{ .reg .pred yes; setp.ne.u32 yes, %1, 0; vote.sync.ballot.b32 %0, yes, %2; }"
                   : "=r"(votes)
                   : "r"((uint32_t)vote), "r"(TEAM_IN_WARP));
  return (votes & TEAM_IN_WARP) >> TEAM_START_IN_WARP;
#else
  return lane_sum(lanes, (uint32_t)vote << LANE);
#endif
}
