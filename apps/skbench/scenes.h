// The scenes that a command measures: the files that it is given, or else skbench's own.
#pragma once

#include "bench.h"

#include <skrender/document.h>

// A document at one width.
typedef struct scene {
  char label[80]; // "tiger 1024"
  skr_document *document;
  const skr_picture *picture; // until the document is edited
  skr_view view;
  uint32_t width, height;
} scene;

// The option that chooses the widths, for a command's rows.
#define SCENE_WIDTH_OPTION(offset, usual)                                                          \
  {                                                                                                \
    "width", "w", "PX", app_parse_count, offset, "Draw at this width. The default is " usual,      \
        .low = 1, .high = 65535, .section = "Scenes"                                               \
  }

#define SCENE_HELP                                                                                 \
  "A SCENE is an SVG file, or one of the built-in scenes petals, regions, streets, glyphs and "    \
  "plot. With none given, all five are measured.\n"

typedef void (*scene_visitor)(bench *b, const scene *s, void *user);

// Visits each scene among the operands at `width`, or with 0 at 1024 and at 4096. One that cannot
// be loaded is reported, and the rest go on.
void for_each_scene(bench *b, uint32_t width, scene_visitor visit, void *user);

// The name of a built-in scene, and NULL past the last.
const char *builtin_scene_name(size_t index);
void write_builtin_scene(bench *b, size_t index, app_bytes *svg);

// The next of a fixed sequence of numbers from `low` up to `high`.
double scene_random(uint32_t *seed, double low, double high);
