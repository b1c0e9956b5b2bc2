// The operating system's layer: CPU quotas, forks, and outputs that are abandoned. Each test runs
// in an empty folder of its own.
#include "base/parallel.h"
#include "os/output.h"
#include "os/posix/cgroup.h"
#include "support/children.h"

#include <dirent.h>
#include <errno.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

static int enter_folder(void **state) {
  static char folder[32];
  snprintf(folder, sizeof folder, "/tmp/skrender-os-XXXXXX");
  *state = folder;
  return mkdtemp(folder) ? chdir(folder) : -1;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place) {
  (void)status, (void)kind, (void)place;
  return remove(path);
}

static int leave_folder(void **state) {
  return chdir("/") == 0 ? nftw(*state, remove_entry, 8, FTW_DEPTH | FTW_PHYS) : -1;
}

static void put(const char *folder, const char *name, const char *text) {
  char path[256];
  snprintf(path, sizeof path, "%s/%s", folder, name);
  assert_true(skr_os_make_folders(folder));
  FILE *file = fopen(path, "w");
  assert_non_null(file);
  fputs(text, file);
  assert_int_equal(fclose(file), 0);
}

static int count_entries(void) {
  struct dirent **entries = NULL;
  const int count = scandir(".", &entries, NULL, NULL);
  for (int i = 0; i < count; i++)
    free(entries[i]);
  free(entries);
  return count - 2; // "." and ".."
}

// ---- Quotas

static void put_version_1(const char *folder, const char *quota) {
  put(folder, "cpu.cfs_quota_us", quota);
  put(folder, "cpu.cfs_period_us", "100000\n");
}

static void a_version_1_quota_is_that_of_the_cpu_controllers_group(void **state) {
  (void)state;
  put_version_1("./cpu", "-1\n");
  put_version_1("./cpu/slice", "800000\n");
  put_version_1("./cpu/slice/unit", "250000\n");
  put_version_1("./cpu/slice/free", "-1\n");
  put_version_1("./cpu/other", "100000\n");
  assert_int_equal(skr_cgroup_cpu_quota(".", "4:cpu,cpuacct:/slice/unit\n"), 3);
  assert_int_equal(skr_cgroup_cpu_quota(".", "4:cpuacct,cpu:/slice/free\n"), 8);
  assert_int_equal(skr_cgroup_cpu_quota(".", "4:cpu:/\n"), UINT32_MAX);
  // Both versions at once, and controllers and groups with names like the right one's.
  assert_int_equal(skr_cgroup_cpu_quota(".", "6:cpuset:/other\n5:cpuacct:/other\n3:pids:/cpu\n"
                                             "2:cpu:/slice/unit\n0::/other\n"),
                   3);
}

static void a_container_has_its_quota_at_the_root(void **state) {
  (void)state;
  put_version_1("./cpu", "200000\n");
  assert_int_equal(skr_cgroup_cpu_quota(".", "4:cpu,cpuacct:/docker/0123abcd\n"), 2);
}

static void a_version_2_quota_is_the_least_of_the_ancestors(void **state) {
  (void)state;
  put("./slice", "cpu.max", "150000 100000\n");
  put("./slice/unit", "cpu.max", "max 100000\n");
  put("./slice/small", "cpu.max", "1000 100000\n");
  assert_int_equal(skr_cgroup_cpu_quota(".", "0::/slice/unit\n"), 2);
  assert_int_equal(skr_cgroup_cpu_quota(".", "0::/slice/small\n"), 1);
  assert_int_equal(skr_cgroup_cpu_quota(".", "0::/\n"), UINT32_MAX);
  assert_int_equal(skr_cgroup_cpu_quota(".", ""), UINT32_MAX);
}

// ---- Forks

enum { THREADS = 3 };

// No job ends before all have begun, so each needs a thread of its own.
static void meet(void *user, uint32_t index, uint32_t worker) {
  (void)index, (void)worker;
  atomic_uint *arrived = user;
  for (++*arrived; *arrived < THREADS;)
    usleep(100);
}

static void work_on_all_threads(skr_context *context) {
  atomic_uint arrived = 0;
  skr_parallel(skr_env_of(context), THREADS, meet, &arrived);
}

static bool destroy(void *context) {
  skr_context_destroy(context);
  return true;
}

static bool work_and_destroy(void *context) {
  work_on_all_threads(context);
  return destroy(context);
}

static void a_child_can_destroy_or_use_its_parents_context(void **state) {
  (void)state;
  skr_context_options options = SKR_CONTEXT_OPTIONS_INIT;
  options.threads = THREADS;
  skr_context *context = NULL;
  assert_ok(skr_context_create(&options, &context));
  for (useconds_t pause = 0; pause <= 20000; pause += 20000) { // the workers spin, and then sleep
    work_on_all_threads(context);
    usleep(pause);
    assert_true(succeeds_in_child(destroy, context));
// Neither ThreadSanitizer nor QEMU 7.2 can start a thread after a fork.
#if !defined(__SANITIZE_THREAD__) && !defined(SKR_UNDER_QEMU)
    assert_true(succeeds_in_child(work_and_destroy, context));
#endif
  }
  assert_true(work_and_destroy(context));
}

// ---- Outputs

static bool abandon_two_outputs(void *user) {
  (void)user;
  static skr_os_output outputs[2];
  const bool opened = skr_os_output_open(&outputs[0], "old") &&
                      skr_os_output_open(&outputs[1], "new") && count_entries() == 3;
  skr_os_abandon_outputs();
  return opened;
}

static void abandoned_outputs_leave_nothing_behind(void **state) {
  (void)state;
  char text[8];
  put(".", "old", "kept");
  assert_true(succeeds_in_child(abandon_two_outputs, NULL));
  assert_int_equal(count_entries(), 1);
  assert_int_equal(skr_os_read_text("old", text, sizeof text), 4);
  assert_string_equal(text, "kept");
}

static void a_new_output_has_the_permissions_of_the_umask(void **state) {
  (void)state;
  const mode_t before = umask(027);
  skr_os_output output;
  assert_true(skr_os_output_open(&output, "new") && skr_os_output_commit(&output));
  skr_os_output_close(&output);
  umask(before);
  struct stat status;
  assert_int_equal(stat("new", &status), 0);
  assert_int_equal(status.st_mode & 0777, 0640);
}

static void a_file_in_the_way_of_a_folder_is_named_as_the_cause(void **state) {
  (void)state;
  put("a/b/", "file", "");
  assert_true(skr_os_make_folders("a/b"));
  assert_false(skr_os_make_folders("a/b/file/c/d"));
  assert_int_equal(errno, ENOTDIR);
}

#define in_folder(test) cmocka_unit_test_setup_teardown(test, enter_folder, leave_folder)

int main(void) {
  const struct CMUnitTest tests[] = {
      in_folder(a_version_1_quota_is_that_of_the_cpu_controllers_group),
      in_folder(a_container_has_its_quota_at_the_root),
      in_folder(a_version_2_quota_is_the_least_of_the_ancestors),
      in_folder(a_child_can_destroy_or_use_its_parents_context),
      in_folder(abandoned_outputs_leave_nothing_behind),
      in_folder(a_new_output_has_the_permissions_of_the_umask),
      in_folder(a_file_in_the_way_of_a_folder_is_named_as_the_cause),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
