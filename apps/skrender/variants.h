// --sizes and --scales: several pictures of one document, and the names of their files.
#pragma once

#include "common/jobs.h"

enum { MAX_SIZES = 32, MAX_SCALES = 8 };

// The text in a file's name that stands for the size.
#define SIZE_PLACEHOLDER "{size}"

// All zeros is the one picture that the other options describe.
typedef struct variants {
  struct variant_size {
    uint32_t width, height;
  } sizes[MAX_SIZES];
  double scales[MAX_SCALES];
  size_t size_count, scale_count;
} variants;

APP_PARSER(parse_sizes);  // variants, from "16,32,64x48"
APP_PARSER(parse_scales); // variants, from "1,2x,@3x"

// Each size at each scale.
size_t variant_count(const variants *self);
skr_output_options variant_options(const variants *self, const app_settings *settings,
                                   size_t index);

// The files that one input is drawn into. All zeros is none.
typedef struct output_set {
  app_output *outputs; // it owns their paths
  size_t count;
} output_set;

// One output for each variant, named after `path`. Returns false if there is no memory.
bool output_set_make(output_set *set, const variants *all, const char *path, const char *source);
void output_set_free(output_set *set);
