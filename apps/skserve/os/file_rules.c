// Landlock's rules, and where Linux keeps the files that libraries and drivers open by themselves.
#include "skserve/os/file_rules.h"

#include "os/cache.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <libgen.h>
#include <linux/landlock.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#ifndef GLOB_BRACE // as with musl. The rules for OpenCL, which alone have braces, then allow less.
#define GLOB_BRACE 0
#endif

enum {
  // Rights that are newer than the headers that we build with may be.
  ACCESS_REFER = 1 << 13,        // since Landlock 2
  ACCESS_TRUNCATE = 1 << 14,     // since Landlock 3
  ACCESS_IOCTL_DEVICE = 1 << 15, // since Landlock 5

  READ = LANDLOCK_ACCESS_FS_READ_FILE | LANDLOCK_ACCESS_FS_READ_DIR,
  RUN = READ | LANDLOCK_ACCESS_FS_EXECUTE,
  DEVICE = READ | LANDLOCK_ACCESS_FS_WRITE_FILE | ACCESS_IOCTL_DEVICE,
  WRITE = READ | LANDLOCK_ACCESS_FS_WRITE_FILE | LANDLOCK_ACCESS_FS_MAKE_REG |
          LANDLOCK_ACCESS_FS_MAKE_DIR | LANDLOCK_ACCESS_FS_REMOVE_FILE |
          LANDLOCK_ACCESS_FS_REMOVE_DIR | ACCESS_REFER | ACCESS_TRUNCATE,
  // A rule for anything but a folder may have only these.
  OF_FILES = LANDLOCK_ACCESS_FS_READ_FILE | LANDLOCK_ACCESS_FS_WRITE_FILE |
             LANDLOCK_ACCESS_FS_EXECUTE | ACCESS_TRUNCATE | ACCESS_IOCTL_DEVICE,
};

static void allow(const file_rules *self, const char *path, uint64_t rights) {
  const int file = path && self->ruleset >= 0 ? open(path, O_PATH | O_CLOEXEC) : -1;
  if (file < 0)
    return;
  struct stat info;
  if (fstat(file, &info) != 0 || !S_ISDIR(info.st_mode))
    rights &= OF_FILES;
  const struct landlock_path_beneath_attr rule = {.allowed_access = rights & self->handled,
                                                  .parent_fd = file};
  syscall(SYS_landlock_add_rule, self->ruleset, LANDLOCK_RULE_PATH_BENEATH, &rule, 0);
  close(file);
}

// Allows what matches `pattern` in each folder of a list that is separated by colons. An empty
// pattern means the folders themselves.
static void allow_in(const file_rules *self, const char *folders, const char *pattern,
                     uint64_t rights) {
  for (const char *next = folders; next && *next; next += strspn(next, ":")) {
    const int length = (int)strcspn(next, ":");
    char path[SKR_PATH_BYTES];
    snprintf(path, sizeof path, "%.*s%s%s", length, next, *pattern ? "/" : "", pattern);
    glob_t found;
    if (length && glob(path, GLOB_BRACE | GLOB_NOSORT, NULL, &found) == 0) {
      for (size_t i = 0; i < found.gl_pathc; i++)
        allow(self, found.gl_pathv[i], rights);
      globfree(&found);
    }
    next += length;
  }
}

file_rules file_rules_begin(void) {
  const int version =
      (int)syscall(SYS_landlock_create_ruleset, NULL, 0, LANDLOCK_CREATE_RULESET_VERSION);
  const uint64_t newest = version >= 5   ? ACCESS_IOCTL_DEVICE
                          : version >= 3 ? ACCESS_TRUNCATE
                          : version == 2 ? ACCESS_REFER
                                         : LANDLOCK_ACCESS_FS_MAKE_SYM;
  const struct landlock_ruleset_attr denied = {.handled_access_fs = 2 * newest - 1};
  const int ruleset =
      version > 0 ? (int)syscall(SYS_landlock_create_ruleset, &denied, sizeof denied, 0) : -1;
  const file_rules self = {.ruleset = ruleset,
                           .version = ruleset >= 0 ? version : 0,
                           .handled = denied.handled_access_fs};
#ifdef SKSERVE_SANITIZED // to find the threads, and the names in a report
  allow_in(&self, "/proc/self:/proc/self/exe:/usr/lib", "", READ);
#endif
  return self;
}

void file_rules_allow_reading(const file_rules *self, const char *path) {
  allow(self, path, READ);
}

// glibc keeps them beside itself, or in the same place under /usr.
void file_rules_allow_converters(const file_rules *self) {
  allow_in(self, getenv("GCONV_PATH"), "", READ);
  Dl_info library;
  if (!dladdr(dlsym(RTLD_DEFAULT, "gnu_get_libc_version"), &library))
    return;
  char copy[SKR_PATH_BYTES], folders[2 * SKR_PATH_BYTES + 8];
  snprintf(copy, sizeof copy, "%s", library.dli_fname);
  const char *folder = dirname(copy);
  snprintf(folders, sizeof folders, "%s:/usr%s", folder, folder);
  allow_in(self, folders, "gconv", READ);
}

// The cache holds code. If it were the user's usual one, a worker that had been taken over could
// leave code there for a program that is not confined.
static void allow_own_cache(const file_rules *self) {
  char shared[SKR_PATH_BYTES], own[SKR_PATH_BYTES + 16];
  if (skr_os_cache_folder(shared)) {
    snprintf(own, sizeof own, "%s/workers", shared);
    mkdir(own, 0700);
    setenv("XDG_CACHE_HOME", own, /*overwrite=*/1);
    setenv("CUDA_CACHE_PATH", own, /*overwrite=*/0);
    allow(self, own, WRITE);
  }
  static const char *const chosen[] = {"POCL_CACHE_DIR", "CUDA_CACHE_PATH"};
  for (size_t i = 0; i < APP_COUNT_OF(chosen); i++) {
    const char *folder = getenv(chosen[i]);
    if (folder && skr_os_make_folders(folder))
      allow(self, folder, WRITE);
  }
}

// PoCL runs the linker for each new kernel, and starting any program runs the dynamic loader.
static void allow_linker(const file_rules *self) {
  static const char names[] = "{ld,ld.*,*-ld,*-ld.*}";
  allow_in(self, "/usr/bin", names, RUN);
  allow_in(self, getenv("PATH"), names, RUN);
  Dl_info loader;
  if (dladdr((void *)getauxval(AT_BASE), &loader)) // NOLINT(performance-no-int-to-ptr)
    allow(self, loader.dli_fname, RUN);
}

void file_rules_allow_opencl(const file_rules *self) {
  static const char *const variables[] = {"OCL_ICD_VENDORS", "OCL_ICD_FILENAMES",
                                          "OPENCL_VENDOR_PATH", "LD_LIBRARY_PATH", "CONDA_PREFIX"};
  for (size_t i = 0; i < APP_COUNT_OF(variables); i++)
    allow_in(self, getenv(variables[i]), "", READ);
  allow_in(self, "/usr:/lib:/lib64:/opt/{rocm*,amdgpu*,intel,nvidia,cuda}:/sys", "", READ);
  allow_in(self, "/etc", "{OpenCL,ld.so.*,drirc,nvidia}", READ);
  allow_in(self, "/proc", "{self,cpuinfo,meminfo,stat,devices,modules,filesystems,driver,sys/vm}",
           READ);
  allow_in(self, "/dev", "{null,zero,urandom,nvidia*,dri,kfd,dxg,mali*}", DEVICE);
  allow_own_cache(self);
  allow_linker(self);
}

bool file_rules_enforce(file_rules *self, app_error *error) {
  if (self->ruleset < 0)
    return true;
  const bool enforced = (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 &&
                         syscall(SYS_landlock_restrict_self, self->ruleset, 0) == 0) ||
                        app_fail(error, "Landlock: %s", strerror(errno));
  close(self->ruleset);
  self->ruleset = -1;
  return enforced;
}

// access() answers by the file's permissions, and knows nothing of Landlock.
bool file_rules_deny(const char *path) {
  const int file = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
  if (file < 0)
    return errno == EACCES && access(path, R_OK) == 0;
  close(file);
  return false;
}
