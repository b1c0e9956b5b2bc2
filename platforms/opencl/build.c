// Building programs, through a cache of binaries in $XDG_CACHE_HOME/skrender.
//
// A cache file is named by a hash of the source, the options, the device and the driver. It holds
// a hash of its binary, and is renamed into place when whole. Any trouble with the cache only means
// that the program is built from source.
#include "base/memory.h"
#include "platforms/opencl/state.h"

#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { PATH_BYTES = 1024, LARGEST_BINARY = 256 << 20 };

static const uint64_t HASH_START = 0xcbf29ce484222325U;

// FNV-1a.
static uint64_t hash_bytes(uint64_t hash, const void *bytes, size_t size) {
  for (size_t i = 0; i < size; i++)
    hash = (hash ^ ((const uint8_t *)bytes)[i]) * 0x100000001b3U;
  return hash;
}

static bool cache_path(const opencl_device *device, const skr_program *source, const char *options,
                       char path[PATH_BYTES]) {
  const char *cache = secure_getenv("XDG_CACHE_HOME");
  const bool own = cache && *cache == '/';
  const char *root = own ? cache : secure_getenv("HOME");
  if (!root || *root != '/' || strlen(root) > PATH_BYTES / 2)
    return false;
  int used = snprintf(path, PATH_BYTES, "%s%s", root, own ? "" : "/.cache");
  (void)mkdir(path, 0700);
  used += snprintf(path + used, (size_t)(PATH_BYTES - used), "/skrender");
  (void)mkdir(path, 0700);
  const char *const parts[] = {source->source, options, device->name, device->platform,
                               device->version};
  uint64_t hash = HASH_START;
  for (size_t i = 0; i < SKR_COUNT_OF(parts); i++)
    hash = hash_bytes(hash, parts[i], strlen(parts[i]) + 1);
  (void)snprintf(path + used, (size_t)(PATH_BYTES - used), "/%s-%016" PRIx64 ".bin", source->name,
                 hash);
  return true;
}

// The file's bytes: the hash, then `*size` bytes of binary. NULL if it is missing or damaged.
static uint64_t *read_cached(skr_env *env, const char *path, size_t *size) {
  const int file = open(path, O_RDONLY | O_CLOEXEC);
  if (file < 0)
    return NULL;
  struct stat about;
  uint64_t *whole = NULL;
  if (fstat(file, &about) == 0 && about.st_size > 8 && about.st_size < LARGEST_BINARY) {
    *size = (size_t)about.st_size - 8;
    whole = skr_alloc(env, *size + 8, 1);
  }
  if (whole && (read(file, whole, *size + 8) != about.st_size ||
                *whole != hash_bytes(HASH_START, whole + 1, *size))) {
    skr_free(whole);
    whole = NULL;
  }
  close(file);
  return whole;
}

static cl_program load_binary(opencl_device *device, const char *path, const char *options) {
  size_t size = 0;
  uint64_t *whole = read_cached(device->base.env, path, &size);
  if (!whole)
    return NULL;
  const unsigned char *binary = (const unsigned char *)(whole + 1);
  cl_program program = device->api.clCreateProgramWithBinary(device->context, 1, &device->id, &size,
                                                             &binary, NULL, NULL);
  skr_free(whole);
  if (!program ||
      device->api.clBuildProgram(program, 1, &device->id, options, NULL, NULL) == CL_SUCCESS)
    return program;
  device->api.clReleaseProgram(program);
  return NULL;
}

static void write_cached(const char *path, const void *bytes, size_t size) {
  char temporary[PATH_BYTES + 8];
  (void)snprintf(temporary, sizeof temporary, "%s.XXXXXX", path);
  const int file = mkostemp(temporary, O_CLOEXEC);
  if (file < 0)
    return;
  const bool written = write(file, bytes, size) == (ssize_t)size;
  if (close(file) != 0 || !written || rename(temporary, path) != 0)
    unlink(temporary);
}

// A caller's context may span several devices; the first query fails then, and nothing is saved.
static void save_binary(opencl_device *device, cl_program program, const char *path) {
  size_t size = 0;
  if (device->api.clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL) !=
          CL_SUCCESS ||
      !size)
    return;
  uint64_t *whole = skr_alloc(device->base.env, size + 8, 1);
  if (!whole)
    return;
  uint64_t *binary = whole + 1;
  if (device->api.clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof binary, &binary, NULL) ==
      CL_SUCCESS) {
    *whole = hash_bytes(HASH_START, binary, size);
    write_cached(path, whole, size + 8);
  }
  skr_free(whole);
}

static skr_status report_build_log(opencl_device *device, const char *name, cl_program program) {
  skr_env *env = device->base.env;
  size_t size = 0;
  (void)device->api.clGetProgramBuildInfo(program, device->id, CL_PROGRAM_BUILD_LOG, 0, NULL,
                                          &size);
  char *log = skr_alloc_zeroed(env, size + 1, 1);
  if (!log)
    return skr_memory_failure(env);
  (void)device->api.clGetProgramBuildInfo(program, device->id, CL_PROGRAM_BUILD_LOG, size, log,
                                          NULL);
  skr_env_report(env, SKR_ERROR_DEVICE, "%s cannot build the %s kernels with config '%s': %s",
                 device->name, name, device->base.config.name, *log ? log : env->message);
  skr_free(log);
  return SKR_ERROR_DEVICE;
}

skr_status skr_opencl_build(opencl_device *device, const skr_program *source, cl_program *program) {
  char defines[SKR_CONFIG_TEXT_BYTES];
  char options[SKR_CONFIG_TEXT_BYTES + 64];
  char path[PATH_BYTES];
  skr_config_defines(&device->base.config, defines);
  (void)snprintf(options, sizeof options, "%s-w%s", defines,
                 device->exact_division ? " -cl-fp32-correctly-rounded-divide-sqrt" : "");
  const bool cached = cache_path(device, source, options, path);
  *program = cached ? load_binary(device, path, options) : NULL;
  if (*program)
    return SKR_OK;

  const char *text = source->source;
  cl_program built = NULL;
  cl_int error = 0;
  SKR_TRY(OPENCL_MAKE(device, built, error, clCreateProgramWithSource, device->context, 1, &text,
                      NULL));
  if (OPENCL_CALL(device, clBuildProgram, built, 1, &device->id, options, NULL, NULL) != SKR_OK) {
    const skr_status status = report_build_log(device, source->name, built);
    device->api.clReleaseProgram(built);
    return status;
  }
  if (cached)
    save_binary(device, built, path);
  *program = built;
  return SKR_OK;
}
