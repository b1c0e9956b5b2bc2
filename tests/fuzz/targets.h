// The fuzz targets. Each takes any bytes, and aborts if a promise about them is broken. The same
// targets run under libFuzzer (fuzzer.c), and over their seeds as an ordinary test (replay.c).
#pragma once

#include <skrender/context.h>

// `text` has a zero byte at `size`, and perhaps others before it.
typedef void fuzz_function(skr_context *context, const char *text, size_t size);

fuzz_function fuzz_tree, fuzz_css, fuzz_path, fuzz_color, fuzz_data_uri, fuzz_config; // parsers.c
fuzz_function fuzz_label, fuzz_drawing;                                               // drawing.c
fuzz_function fuzz_font;                                                              // font.c
fuzz_function fuzz_image;                                                             // image.c
fuzz_function fuzz_query;                                                             // query.c
fuzz_function fuzz_timing, fuzz_keyframes;                                            // animation.c

// Its seeds are in the folder seeds/NAME.
typedef struct fuzz_target {
  const char *name;
  fuzz_function *run;
} fuzz_target;

// NULL if there is none.
const fuzz_target *fuzz_target_named(const char *name);

// Runs the target on a context that lasts from call to call, with small limits. Every input
// therefore also shows that the one before it left the context usable.
void fuzz_run(const fuzz_target *target, const void *bytes, size_t size);

// The fonts that all targets draw text with.
struct skr_fonts *fuzz_fonts(skr_context *context);

// Frees what the targets keep from call to call.
void fuzz_finish(void);
void fuzz_release_fonts(void);

#define REQUIRE(promise) ((promise) ? (void)0 : fuzz_fail(#promise, __FILE__, __LINE__))
_Noreturn void fuzz_fail(const char *promise, const char *file, int line);

// Whether the call succeeded. The only failures allowed are refusals that say why.
bool fuzz_accepted(skr_context *context, skr_status status);
