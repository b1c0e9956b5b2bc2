// Files that appear whole or not at all. Each test runs in an empty folder of its own.
#include "codec.h"

#include <dirent.h>
#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static int enter_folder(void **state) {
  (void)state;
  char folder[] = "/tmp/skrender-files-XXXXXX";
  return mkdtemp(folder) ? chdir(folder) : -1;
}

static int count_files(bool removing) {
  DIR *folder = opendir(".");
  int count = 0;
  for (const struct dirent *entry = NULL; folder && (entry = readdir(folder));)
    if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0)
      count += !removing || unlink(entry->d_name) == 0;
  if (folder)
    closedir(folder);
  return count;
}

static int leave_folder(void **state) {
  (void)state;
  count_files(true);
  char folder[256];
  return getcwd(folder, sizeof folder) && chdir("/") == 0 ? rmdir(folder) : -1;
}

static skr_status save(skr_context *context, const char *path, const char *text) {
  skr_file *file = NULL;
  skr_status status = skr_file_create(context, path, &file);
  if (status == SKR_OK) {
    skr_file_write(file, text, strlen(text));
    status = skr_file_commit(file);
  }
  skr_file_destroy(file);
  return status;
}

static void assert_holds(const char *path, const char *expected) {
  char text[64] = "";
  FILE *file = fopen(path, "r");
  assert_non_null(file);
  assert_non_null(fgets(text, sizeof text, file));
  fclose(file);
  assert_string_equal(text, expected);
}

static void the_old_file_stays_until_the_commit(void **state) {
  assert_ok(save(*state, "out", "old"));
  for (int committing = 0; committing < 2; committing++) {
    skr_file *file = NULL;
    assert_ok(skr_file_create(*state, "out", &file));
    assert_ok(skr_file_write(file, "new", 3));
    assert_holds("out", "old");
    if (committing)
      assert_ok(skr_file_commit(file));
    skr_file_destroy(file);
    assert_holds("out", committing ? "new" : "old");
    assert_int_equal(count_files(false), 1);
  }
}

#ifndef _WIN32 // tests/os/windows has the like of these
#include <sys/resource.h>

static void links_and_permissions_are_kept(void **state) {
  assert_int_equal(symlink("target", "link"), 0);
  assert_ok(save(*state, "link", "first"));
  assert_int_equal(chmod("target", 0640), 0);
  const uid_t owner = geteuid() ? geteuid() : 4321; // only root can give a file away
  assert_int_equal(chown("target", owner, (gid_t)-1), 0);
  assert_ok(save(*state, "link", "second"));
  assert_holds("target", "second");
  struct stat found;
  assert_int_equal(lstat("link", &found), 0);
  assert_true(S_ISLNK(found.st_mode));
  assert_int_equal(stat("target", &found), 0);
  assert_int_equal(found.st_mode & 0777, 0640);
  assert_int_equal(found.st_uid, owner);
}

static void a_write_that_runs_out_of_room_keeps_the_old_file(void **state) {
  assert_ok(save(*state, "out", "old"));
  struct rlimit before;
  assert_int_equal(getrlimit(RLIMIT_FSIZE, &before), 0);
  signal(SIGXFSZ, SIG_IGN);
  assert_int_equal(setrlimit(RLIMIT_FSIZE, &(struct rlimit){4, before.rlim_max}), 0);
  const skr_status status = save(*state, "out", "more than four bytes");
  assert_int_equal(setrlimit(RLIMIT_FSIZE, &before), 0);
  assert_int_equal(status, SKR_ERROR_IO);
  assert_holds("out", "old");
  assert_int_equal(count_files(false), 1);
}

static void a_failure_names_the_file_and_the_cause(void **state) {
  static const struct {
    const char *path;
    int cause;
  } cases[] = {{"none/out", ENOENT}, {".", EISDIR}, {"loop", ELOOP}, {"/dev/full", ENOSPC}};
  assert_int_equal(symlink("loop", "loop"), 0);
  for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
    char expected[128]; // each C library has its own words for a cause
    snprintf(expected, sizeof expected, "cannot write %s: %s", cases[i].path,
             strerror(cases[i].cause));
    assert_int_equal(save(*state, cases[i].path, "text"), SKR_ERROR_IO);
    assert_string_equal(skr_context_message(*state), expected);
  }
}
#endif

#define in_folder(test) cmocka_unit_test_setup_teardown(test, enter_folder, leave_folder)

int run_file_tests(void) {
  const struct CMUnitTest tests[] = {
      in_folder(the_old_file_stays_until_the_commit),
#ifndef _WIN32
      in_folder(links_and_permissions_are_kept),
      in_folder(a_write_that_runs_out_of_room_keeps_the_old_file),
      in_folder(a_failure_names_the_file_and_the_cause),
#endif
  };
  return cmocka_run_group_tests_name("files", tests, open_plain_context, close_plain_context);
}
