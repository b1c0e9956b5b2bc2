// Libraries that are opened on first use. Loading OpenCL, the font libraries and the picture
// codecs at start would take longer than drawing an icon does.
//
//   #define GIF_FUNCTIONS(X) X(DGifOpen) X(DGifCloseFile)
//   typedef struct gif_library { GIF_FUNCTIONS(SKR_LAZY_MEMBER) } gif_library;
//   skr_lazy_open(env, "libgif.so.7", "libgif7", GIF_FUNCTIONS(SKR_LAZY_NAME), &gif);
//   gif.DGifOpen(...);
#pragma once

#include "base/env.h"

#define SKR_LAZY_MEMBER(name) __typeof__(name) *(name);
#define SKR_LAZY_NAME(name) #name "\0"

// Fills `functions`, a struct of function pointers, in the order of `names`. A library stays
// loaded, so opening it again is cheap. Failure is SKR_ERROR_MISSING, with a message that names
// `package`.
skr_status skr_lazy_open(skr_env *env, const char *soname, const char *package, const char *names,
                         void *functions);
