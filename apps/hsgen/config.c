// Derives a sorter's sizes from its config, and checks that they fit together.
#include "config.h"

#include "platforms/config.h"

#include <stdio.h>
#include <string.h>

// The local memory that OpenCL promises on every device, and that all of NVIDIA's have.
enum { PORTABLE_LOCAL_BYTES = 32 << 10, NVIDIA_LOCAL_BYTES = 48 << 10 };

static const skr_config platforms[] = {
#include "configs.inc"
};

const char *hs_platform_names(void) {
  return SKR_CONFIG_NAMES;
}

bool hs_config_of_platform(const char *platform, uint32_t key_bits, hs_kernels which,
                           hs_config *config) {
  for (const skr_config *at = platforms; at < platforms + SKR_COUNT_OF(platforms); at++) {
    if (strcmp(at->name, platform) != 0)
      continue;
    *config =
        (hs_config){.geometry = which == HS_FOR_SEGMENTS ? skr_config_segment_geometry(at, key_bits)
                                                         : skr_config_sort_geometry(at, key_bits),
                    .exchange = HS_EXCHANGE_VECTOR,
                    .local_bytes = at->lane_method == SKR_LANES_PTX ? NVIDIA_LOCAL_BYTES
                                                                    : PORTABLE_LOCAL_BYTES};
    if (at->shape == SKR_SHAPE_GPU)
      config->exchange =
          at->lane_method == SKR_LANES_LOCAL_MEMORY ? HS_EXCHANGE_LOCAL : HS_EXCHANGE_SHUFFLE;
    return true;
  }
  return false;
}

uint32_t hs_local_keys(const hs_config *config) {
  return sort_slabs(&config->geometry) > 1 ? sort_group_keys(&config->geometry) : 0;
}

uint32_t hs_worklist_size(const hs_config *config) {
  return config->exchange == HS_EXCHANGE_VECTOR ? 0 : 2 + config->geometry.threads;
}

uint32_t hs_local_bytes(const hs_config *config) {
  const sort_geometry *geometry = &config->geometry;
  // The scratch of kernels/lanes.h has 64 bits for each thread.
  const uint32_t for_shuffles =
      config->exchange == HS_EXCHANGE_LOCAL ? sizeof(uint64_t) * geometry->threads : 0;
  return hs_local_keys(config) * (geometry->key_bits / 8) +
         (uint32_t)sizeof(uint32_t) * hs_worklist_size(config) + for_shuffles;
}

static bool power_of_two(uint32_t value, uint32_t least, uint32_t most) {
  return value >= least && value <= most && (value & (value - 1)) == 0;
}

static const char *fault_in_shape(const hs_config *config) {
  const sort_geometry *geometry = &config->geometry;
  if (geometry->key_bits != 32 && geometry->key_bits != 64)
    return "keys have 32 or 64 bits";
  if (!power_of_two(geometry->lanes, 2, 64))
    return "lanes merge in pairs, so their number is a power of two from 2 to 64";
  if (!power_of_two(geometry->keys_per_lane, 1, 32))
    return "keys per lane are a power of two from 1 to 32";
  if (geometry->flip_scale < 1 || geometry->flip_scale > 5 || geometry->half_scale < 1 ||
      geometry->half_scale > 5)
    return "a merge holds 2 to the power of its scale keys in each lane, so scales are from 1 to 5";
  if (config->exchange != HS_EXCHANGE_VECTOR)
    return geometry->threads && geometry->threads <= 1024 &&
                   geometry->threads % geometry->lanes == 0
               ? NULL
               : "a group is made of whole teams, so its threads are a multiple of the lanes, up "
                 "to 1024";
  if (geometry->threads != 1)
    return "the lanes of a vector belong to one thread, so a group has just that one";
  return geometry->lanes * geometry->key_bits > 512 ? "a vector has at most 512 bits" : NULL;
}

bool hs_config_check(const hs_config *config, char *reason, size_t reason_size) {
  const char *fault = fault_in_shape(config);
  if (fault) {
    snprintf(reason, reason_size, "%s", fault);
    return false;
  }
  const sort_geometry *geometry = &config->geometry;
  const uint32_t needed = hs_local_bytes(config);
  if (needed <= config->local_bytes)
    return true;
  snprintf(reason, reason_size,
           "%u threads with %u keys each need %u bytes of local memory, and a group has %u",
           geometry->threads, geometry->keys_per_lane, needed, config->local_bytes);
  return false;
}
