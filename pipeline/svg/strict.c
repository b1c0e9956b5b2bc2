// Catches the first warning for the strict option; see strict.h.
#include "svg/strict.h"

#include <stdio.h>

static void keep_first_warning(void *user, uint32_t line, const char *message) {
  skr_strict_guard *guard = user;
  if (guard->warned)
    return;
  guard->warned = true;
  guard->line = line;
  (void)snprintf(guard->message, sizeof guard->message, "%s", message);
}

void skr_begin_strict(skr_env *env, bool strict, skr_strict_guard *guard) {
  *guard = (skr_strict_guard){.callback = env->on_warning, .user = env->warning_user};
  if (strict) {
    env->on_warning = keep_first_warning;
    env->warning_user = guard;
  }
}

void skr_end_strict(skr_env *env, const skr_strict_guard *guard) {
  env->on_warning = guard->callback;
  env->warning_user = guard->user;
}

skr_status skr_check_strict(skr_env *env, skr_position *where) {
  const skr_strict_guard *guard = env->warning_user;
  if (env->on_warning != keep_first_warning || !guard->warned)
    return SKR_OK;
  if (where)
    *where = (skr_position){.line = guard->line};
  return skr_fail(env, SKR_ERROR_INPUT, "%s", guard->message);
}
