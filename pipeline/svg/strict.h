// The strict option: between these calls the context's warnings are caught, and the first becomes
// an error. The work goes on as usual until it asks.
#pragma once

#include "base/env.h"

#include <skrender/document.h>

typedef struct skr_strict_guard {
  skr_warning_callback callback; // the context's own
  void *user;
  bool warned;
  uint32_t line;
  char message[512];
} skr_strict_guard;

// Catches nothing unless `strict` is set.
void skr_begin_strict(skr_env *env, bool strict, skr_strict_guard *guard);
void skr_end_strict(skr_env *env, const skr_strict_guard *guard);

// Fails if a guard is in force and has caught a warning. `where` may be NULL.
skr_status skr_check_strict(skr_env *env, skr_position *where);
