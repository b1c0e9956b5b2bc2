// Documents that between them reach every part of loading. Each has an element with the id "t".
#pragma once

#include <stddef.h>

typedef struct sample {
  const char *name, *text;
} sample;

extern const sample samples[];
extern const size_t sample_count;

// The files that the samples name, by their URLs.
extern const sample resources[];
extern const size_t resource_count;
