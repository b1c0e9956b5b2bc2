// Windows' paths and files. The tests run in a new folder that holds doc/ and doc-other/.
#include "os/output.h"
#include "os/windows/win32.h"
#include "support/plain_context.h"
#include "support/test.h"

#include <skrender/document.h>
#include <skrender/encode.h>

#include <errno.h>
#include <ftw.h>
#include <stdlib.h>

#define PICTURE "<svg xmlns='http://www.w3.org/2000/svg' width='9' height='9'/>"

static skr_context *context;
static char top[SKR_PATH_BYTES]; // as "Z:/tmp/skrender-XXXXXX"

static skr_status save(const char *path, const char *text) {
  skr_file *file = NULL;
  skr_status status = skr_file_create(context, path, &file);
  if (status == SKR_OK)
    status = skr_file_write(file, text, strlen(text));
  if (status == SKR_OK)
    status = skr_file_commit(file);
  skr_file_destroy(file);
  return status;
}

static void assert_holds(const char *path, const char *expected) {
  char text[100];
  assert_int_equal(skr_os_read_text(path, text, sizeof text), strlen(expected));
  assert_string_equal(text, expected);
}

static int enter_folder(void **state) {
  char folder[] = "/tmp/skrender-XXXXXX";
  if (open_plain_context(state) || !mkdtemp(folder) || chdir(folder) || !skr_os_real_path(".", top))
    return -1;
  context = *state;
  return !skr_os_make_folders("doc\\deep") || !skr_os_make_folders("doc-other") ||
         save("doc/deep/inside.svg", PICTURE) || save("doc-other/outside.svg", PICTURE);
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place) {
  (void)status, (void)place;
  return kind == FTW_DP ? rmdir(path) : unlink(path);
}

static int leave_folder(void **state) {
  return chdir("/") || nftw(top, remove_entry, 8, FTW_DEPTH) || close_plain_context(state);
}

// ---- What a document may read

typedef struct accesses {
  int lookups, reads;
} accesses;

static void count_lookup(void *user, const char *path) {
  (void)path;
  ((accesses *)user)->lookups++;
}

static void count_read(void *user, const char *path) {
  (void)path;
  ((accesses *)user)->reads++;
}

// What doc\main.svg does with an image of this address, in which %s is the top folder.
static accesses follow(const char *pattern, const char *allowed) {
  char href[512], text[1024];
  const char *mark = strstr(pattern, "%s");
  snprintf(href, sizeof href, "%.*s%s%s", mark ? (int)(mark - pattern) : 0, pattern,
           mark ? top : "", mark ? mark + 2 : pattern);
  snprintf(text, sizeof text,
           "<svg xmlns='http://www.w3.org/2000/svg'><image width='9' height='9' href='%s'/></svg>",
           href);
  assert_ok(save("doc/main.svg", text));
  accesses seen = {0};
  skr_document_options options = SKR_DOCUMENT_OPTIONS_INIT;
  options.on_lookup = count_lookup;
  options.on_file = count_read;
  options.resource_user = &seen;
  options.allowed_dirs = &allowed;
  options.allowed_dir_count = allowed != NULL;
  skr_document *document = NULL;
  assert_ok(skr_document_load_file(context, "doc\\main.svg", &options, &document));
  skr_document_destroy(document);
  return seen;
}

static void a_file_in_the_folder_is_found_however_it_is_spelled(void **state) {
  (void)state;
  static const char *const found[] = {"deep/inside.svg",
                                      "deep\\inside.svg",
                                      "DEEP/Inside.SVG",
                                      "..\\doc\\deep\\inside.svg",
                                      "%s/doc/deep/inside.svg",
                                      "%s\\doc\\deep\\inside.svg",
                                      "file:///%s/doc/deep/inside.svg",
                                      "file://localhost/%s/doc/deep/inside.svg"};
  for (size_t i = 0; i < ARRAYSIZE(found); i++)
    if (follow(found[i], NULL).reads != 1)
      fail_msg("%s was not read", found[i]);
}

static void a_file_outside_needs_its_folder_allowed(void **state) {
  (void)state;
  static const char *const outside[] = {
      "..\\doc-other\\outside.svg", "deep\\..\\..\\DOC-OTHER/outside.svg",
      "..%5cdoc-other%5coutside.svg", "%s\\doc-other\\outside.svg",
      "file:///%s/doc-other/outside.svg"};
  for (size_t i = 0; i < ARRAYSIZE(outside); i++)
    if (follow(outside[i], NULL).reads != 0 || follow(outside[i], "C:/").reads != (*top == 'C') ||
        follow(outside[i], (char[]){*top, ':', '\\', 0}).reads != 1)
      fail_msg("%s is treated wrongly", outside[i]);
  assert_int_equal(follow(outside[0], "doc-other\\").reads, 1);
}

static void shares_devices_and_streams_are_not_even_looked_up(void **state) {
  (void)state;
  static const char *const forbidden[] = {"\\\\localhost\\share\\a.svg",
                                          "/\\localhost/share/a.svg",
                                          "\\/localhost/share/a.svg",
                                          "//localhost/share/a.svg",
                                          "file:////localhost/share/a.svg",
                                          "file:\\\\localhost\\share\\a.svg",
                                          "\\\\.\\UNC\\localhost\\share\\a.svg",
                                          "\\\\.\\pipe\\a",
                                          "\\\\.\\C:",
                                          "NUL",
                                          "deep/nul",
                                          "deep/inside.svg:stream",
                                          "C:inside.svg"};
  for (size_t i = 0; i < ARRAYSIZE(forbidden); i++)
    if (follow(forbidden[i], NULL).lookups != 0)
      fail_msg("%s was looked up", forbidden[i]);
  // Only its literal spelling is, which is a local name.
  assert_int_equal(follow("%5c%5clocalhost%5cshare%5ca.svg", NULL).lookups, 1);
}

static void a_share_is_safe_only_under_a_folder_of_the_users(void **state) {
  (void)state;
  const char *folder = "\\\\localhost\\share\\doc\\";
  assert_true(skr_os_is_safe_to_look_up("//LOCALHOST/share/Doc/deep/a.png", folder));
  assert_true(skr_os_is_safe_to_look_up("\\\\?\\UNC\\localhost\\share\\doc\\a.png", folder));
  assert_false(skr_os_is_safe_to_look_up("\\\\?\\UNC\\localhost\\share\\doc\\a.png", NULL));
  assert_false(skr_os_is_safe_to_look_up("\\\\?\\GLOBALROOT\\Device\\Mup\\localhost\\a", folder));
  assert_false(skr_os_is_safe_to_look_up("//localhost/share/doc/../a.png", folder));
  assert_false(skr_os_is_safe_to_look_up("//localhost/share/doc-other/a.png", folder));
  assert_false(skr_os_is_safe_to_look_up("//localhost/other/doc/a.png", folder));
}

// ---- Files

static bool append_name(void *names, const char *name, skr_file_kind kind) {
  strcat(strcat(names, name), kind == SKR_FILE_FOLDER ? "/ " : " "); // NOLINT
  return true;
}

static void names_are_utf8_and_paths_may_be_long(void **state) {
  (void)state;
  char folder[SKR_PATH_BYTES] = "", path[SKR_PATH_BYTES + 20], names[100] = "";
  for (size_t i = 0; i < 4; i++)
    snprintf(folder + 100 * i, 101, "%099d/", 0);
  snprintf(path, sizeof path, "%s図😀é", folder);
  assert_true(skr_os_make_folders(folder));
  assert_ok(save(path, "a\nb\r\n\x1a."));
  assert_holds(path, "a\nb\r\n\x1a.");
  assert_true(skr_os_list_folder(folder, append_name, names));
  assert_string_equal(names, "図😀é ");
  skr_wide_path wide;
  assert_true(skr_widen_path(path, &wide) && DeleteFileW(wide.text));
  for (size_t i = 4; i > 0; folder[100 * --i] = 0)
    assert_true(skr_widen_path(folder, &wide) && RemoveDirectoryW(wide.text));
}

static void a_file_that_cannot_be_replaced_is_kept(void **state) {
  (void)state;
  assert_true(skr_os_make_folders("kept"));
  assert_ok(save("kept/out", "old"));
  HANDLE viewer =
      CreateFileW(L"kept\\out", GENERIC_READ, FILE_SHARE_READ, NULL, OPEN_EXISTING, 0, NULL);
  assert_int_equal(save("kept/out", "new"), SKR_ERROR_IO);
  assert_true(CloseHandle(viewer));
  assert_true(SetFileAttributesW(L"kept\\out", FILE_ATTRIBUTE_READONLY));
  assert_int_equal(save("kept/out", "new"), SKR_ERROR_IO);
  assert_true(SetFileAttributesW(L"kept\\out", FILE_ATTRIBUTE_NORMAL));
  assert_holds("kept/out", "old");
  assert_ok(save("KEPT\\out", "new"));
  assert_holds("kept/out", "new");
  assert_true(DeleteFileW(L"kept\\out") && RemoveDirectoryW(L"kept")); // so nothing else is there
}

// Windows closes the handles of a process that is killed.
static void an_unfinished_output_goes_with_its_handle(void **state) {
  (void)state;
  skr_os_output output = {.file = SKR_NO_FILE};
  assert_true(skr_os_make_folders("unfinished") && skr_os_output_open(&output, "unfinished/out"));
  assert_false(RemoveDirectoryW(L"unfinished"));
  skr_os_close(output.file);
  assert_true(RemoveDirectoryW(L"unfinished"));
}

static void a_failure_names_the_file_and_the_cause(void **state) {
  (void)state;
  static const char *const cases[][2] = {
      {"none\\out", "cannot write none\\out: No such file or directory"},
      {"doc", "cannot write doc: Is a directory"},
      {"a|b", "cannot write a|b: Invalid argument"}};
  for (size_t i = 0; i < ARRAYSIZE(cases); i++) {
    assert_int_equal(save(cases[i][0], "text"), SKR_ERROR_IO);
    assert_string_equal(skr_context_message(context), cases[i][1]);
  }
  assert_ok(save("NUL", "text"));
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_file_in_the_folder_is_found_however_it_is_spelled),
      cmocka_unit_test(a_file_outside_needs_its_folder_allowed),
      cmocka_unit_test(shares_devices_and_streams_are_not_even_looked_up),
      cmocka_unit_test(a_share_is_safe_only_under_a_folder_of_the_users),
      cmocka_unit_test(names_are_utf8_and_paths_may_be_long),
      cmocka_unit_test(a_file_that_cannot_be_replaced_is_kept),
      cmocka_unit_test(an_unfinished_output_goes_with_its_handle),
      cmocka_unit_test(a_failure_names_the_file_and_the_cause),
  };
  return cmocka_run_group_tests(tests, enter_folder, leave_folder);
}
