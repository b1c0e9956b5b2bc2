// Has the system provide fresh memory on all threads, before they write to it together.
//
// The first touch of a huge page clears it, which takes as long as drawing a small picture. Threads
// that reach it meanwhile each clear a copy, of which one is kept. So threads that fill a buffer
// from front to back would do all of that work several times over, and gain nothing from each
// other.
#pragma once

#include "base/env.h"

// Changes no byte. No other thread may be using the memory.
void skr_prefault(skr_env *env, void *start, size_t size);
