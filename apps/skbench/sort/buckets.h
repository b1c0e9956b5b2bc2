// The keys that the renderer sorts when it draws a scene.
#pragma once

#include "../bench.h"
#include "contenders.h"

// Draws the scene, and gives its tile buckets as the sort stage receives them, end to end. The
// caller frees the work's keys and segments, whether or not this succeeds.
bool capture_buckets(bench *b, const char *path, uint32_t width, sort_work *work);
