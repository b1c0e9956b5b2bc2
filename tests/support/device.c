#include "support/device.h"

#include "base/memory.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { SKIPPED = 77 };

skr_context *shared_context;

skr_context *new_context(const char *settings, uint32_t threads) {
  skr_context_options options = SKR_CONTEXT_OPTIONS_INIT;
  const char *device = getenv("SKR_TEST_DEVICE"), *folder = getenv("TMPDIR");
  options.device = device ? device : "native";
  options.config = getenv("SKR_TEST_CONFIG");
  options.threads = threads;
  char path[4096];
  if (settings) {
    snprintf(path, sizeof path, "%s/skrender-config-XXXXXX", folder ? folder : "/tmp");
    FILE *file = fdopen(mkstemp(path), "wb");
    assert_non_null(file);
    assert_true(fprintf(file, "skrender-config 1\nbase %s\n%s\n",
                        skr_context_device(shared_context)->config, settings) > 0);
    assert_int_equal(fclose(file), 0);
    options.config = path;
  }
  skr_context *context = NULL;
  assert_ok(skr_context_create(&options, &context));
  if (settings) {
    const skr_status opened = skr_context_open(context);
    unlink(path);
    assert_done(context, opened);
  }
  return context;
}

int rounds(int wanted) {
  const char *text = getenv("SKR_TEST_ROUNDS");
  const long most = text ? strtol(text, NULL, 10) : 0;
  return most > 0 && most < wanted ? (int)most : wanted;
}

void destroy_without_a_leak(skr_context *context, size_t round) {
  skr_memory_account *account = skr_env_of(context)->account;
  atomic_fetch_add(&account->in_use, 1); // keeps the account
  skr_context_destroy(context);
  const size_t leaked = atomic_load(&account->in_use) - 1;
  skr_refund(account, 1);
  if (leaked)
    fail_msg("round %zu: %zu bytes were leaked", round, leaked);
}

static int run_named(const test_group *groups, const char *name) {
  const size_t length = strcspn(name, "/");
  cmocka_set_test_filter(name[length] ? name + length + 1 : "*");
  for (size_t i = 0; groups[i].name; i++)
    if (strlen(groups[i].name) == length && strncmp(groups[i].name, name, length) == 0)
      return groups[i].run();
  fprintf(stderr, "there is no group of tests named %s\n", name);
  return 1;
}

static void count_device(void *count, const skr_device_info *device) {
  (void)device;
  ++*(int *)count;
}

int run_on_device(const test_group *groups, int argc, char **argv) {
  shared_context = new_context(NULL, 0);
  if (skr_context_open(shared_context) != SKR_OK) {
    fprintf(stderr, "%s\n", skr_context_message(shared_context));
    int devices = 0;
    const skr_status listed = skr_context_list_devices(shared_context, count_device, &devices);
    skr_context_destroy(shared_context);
    return listed == SKR_OK && devices == 1 ? SKIPPED : 1; // no OpenCL driver is installed
  }
  const skr_device_info *device = skr_context_device(shared_context);
  printf("%s, with the config %s\n", device->name, device->config);
  int failures = 0;
  for (size_t i = 0; argc == 1 && groups[i].name; i++)
    failures += groups[i].run();
  for (int i = 1; i < argc; i++)
    failures += run_named(groups, argv[i]);
  skr_context_destroy(shared_context);
  return failures != 0;
}
