// A config is the data that fits the kernels to a kind of device. The built-in ones are the files
// in configs/. Kernels see each compiled setting as a macro: tile_shift is CONFIG_TILE_SHIFT.
#pragma once

#include "base/env.h"
#include "kernels/formats/sort.h"

enum { SKR_SHAPE_CPU, SKR_SHAPE_GPU };
enum { SKR_LANES_LOCAL_MEMORY, SKR_LANES_SUB_GROUPS, SKR_LANES_PTX };

// X(name, least, most, compiled). A config file may change only what is not compiled in.
#define SKR_CONFIG_SETTINGS(X)                                                                     \
  X(shape, 0, 1, true)                    /* SKR_SHAPE_* */                                        \
  X(vector_width, 1, 16, true)            /* floats in a vfloat */                                 \
  X(lanes, 1, 64, true)                   /* work-items that scan and shuffle together */          \
  X(lane_method, 0, 2, true)              /* SKR_LANES_* */                                        \
  X(tile_shift, 4, 5, true)               /* a tile's side is 2 to this power */                   \
  X(item_rows, 1, 32, true)               /* of a tile, that a render work-item has */             \
  X(line_switch, 1, 32, true)             /* in pixels: the longest line that a CPU walks */       \
  X(uncut_size, 0, 120, false)            /* the largest shape, in pixels, that shares a raster */ \
  X(sort_lanes_32, 2, 64, true)           /* HotSort's lanes, for 32-bit keys */                   \
  X(sort_lanes_64, 2, 64, true)           /* and for 64-bit keys */                                \
  X(sort_rows_32, 1, 32, true)            /* the keys in each lane */                              \
  X(sort_rows_64, 1, 32, true)            /* likewise */                                           \
  X(sort_threads, 1, 1024, true)          /* work-items in a group */                              \
  X(segment_rows, 1, 32, true)            /* in place of the rows, for sorting segments */         \
  X(segment_threads, 1, 1024, true)       /* and in place of the threads */                        \
  X(sort_scale, 1, 5, true)               /* the most merge steps in one pass over memory */       \
  X(sort_share_bytes, 0, 1U << 30, false) /* the chunk that one group sorts by itself */           \
  X(group_size, 1, 256, false)            /* work-items in a group, where a kernel is free */      \
  X(block_shift, 7, 20, false)            /* a pool block holds 2 to this power words */           \
  X(panel_order, 0, 2, false)             /* PANEL_* of kernels/formats/panel.h */                 \
  X(panel_width, 1, 1024, false)          /* in tiles */                                           \
  X(launch_keys, 1, 1U << 30, false)      /* that render takes at once, for each compute unit */   \
  X(band_pixels, 1024, 1U << 28, false)   /* about how many pixels are streamed at once */

typedef struct skr_config {
  char name[64];    // for reports: the built-in name, or the file's
  const char *base; // the built-in config whose kernels this one runs
#define SKR_CONFIG_MEMBER(name, least, most, compiled) uint32_t name;
  SKR_CONFIG_SETTINGS(SKR_CONFIG_MEMBER)
} skr_config;

static inline sort_geometry skr_config_sort_geometry(const skr_config *config, uint32_t key_bits) {
  return (sort_geometry){.key_bits = key_bits,
                         .lanes = key_bits == 64 ? config->sort_lanes_64 : config->sort_lanes_32,
                         .keys_per_lane =
                             key_bits == 64 ? config->sort_rows_64 : config->sort_rows_32,
                         .threads = config->sort_threads,
                         .flip_scale = config->sort_scale,
                         .half_scale = config->sort_scale,
                         .chunk_bytes = config->sort_share_bytes};
}

// Most segments are short, and their kernel is part of every picture's cold start. So a GPU sorts
// them in smaller blocks than arrays, which also takes less code.
static inline sort_geometry skr_config_segment_geometry(const skr_config *config,
                                                        uint32_t key_bits) {
  sort_geometry geometry = skr_config_sort_geometry(config, key_bits);
  geometry.keys_per_lane = config->segment_rows;
  geometry.threads = config->segment_threads;
  return geometry;
}

// The built-in configs, and NULL past the last.
const skr_config *skr_config_at(size_t index);
const skr_config *skr_config_named(const char *name);

// A built-in config by its name, or else a config file:
//
//   skrender-config 1
//   base avx2
//   panel_order 1   # any settings that are not compiled in
skr_status skr_config_load(skr_env *env, const char *name, skr_config *config);
skr_status skr_config_parse(skr_env *env, const char *name, const char *text, skr_config *config);

enum { SKR_CONFIG_TEXT_BYTES = 1024 };

// Writes the config as a file, and as options for an OpenCL compiler.
void skr_config_print(const skr_config *config, char text[SKR_CONFIG_TEXT_BYTES]);
void skr_config_defines(const skr_config *config, char text[SKR_CONFIG_TEXT_BYTES]);
