#include "support/parsing.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void keep_warning(void *user, uint32_t line, const char *message) {
  parsing *p = user;
  const size_t used = strlen(p->warnings);
  snprintf(p->warnings + used, sizeof p->warnings - used, "%u: %s\n", line, message);
}

int start_parsing(void **state) {
  parsing *p = *state = calloc(1, sizeof *p);
  if (!p || skr_env_init(&p->env) != SKR_OK)
    return -1;
  p->env.on_warning = keep_warning;
  p->env.warning_user = p;
  return 0;
}

int stop_parsing(void **state) {
  parsing *p = *state;
  const size_t held = p->env.account->in_use;
  skr_env_free(&p->env);
  free(p);
  return held == 1 ? 0 : -1;
}

void assert_mentions(const char *text, const char *part) {
  if (!strstr(text, part))
    fail_msg("\"%s\" does not mention \"%s\"", text, part);
}

char *repeated(const char *before, const char *middle, size_t count, const char *after) {
  char *text = NULL;
  size_t size = 0;
  FILE *out = open_memstream(&text, &size);
  assert_non_null(out);
  fputs(before, out);
  for (size_t i = 0; i < count; i++)
    for (const char *at = middle; *at; at++)
      if (*at == '$')
        fprintf(out, "%zu", i);
      else
        fputc(*at, out);
  fputs(after, out);
  fclose(out);
  return text;
}

void fail_each_allocation(parsing *p, skr_status (*work)(parsing *p)) {
  skr_memory_account *account = p->env.account;
  const size_t held = account->in_use;
  for (size_t attempt = 1;; attempt++) {
    account->allocations = 0;
    account->fail_at = attempt;
    const skr_status status = work(p);
    assert_int_equal(account->in_use, held);
    if (account->allocations < attempt) {
      assert_ok(status);
      assert_true(attempt > 1);
      break;
    }
    assert_int_equal(status, SKR_ERROR_MEMORY);
  }
  account->fail_at = 0;
}
