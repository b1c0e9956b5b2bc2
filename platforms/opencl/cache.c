// What is kept on disk from one run to the next: the binaries of programs, and the verdict of the
// self-test.
//
// A file is named by a hash of the sources, the options, the device and the driver, so a change of
// any of them finds no file. Trouble with the cache only means that the work is done again.
#include "base/table.h"
#include "os/output.h"
#include "platforms/opencl/opencl.h"
#include "platforms/opencl/state.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

// A larger file is not one of ours.
enum { LARGEST_BINARY = 256 << 20 };

static const char *const verdict_texts[] = {[SKR_VERDICT_PLAIN_RIGHT] = "plain\n",
                                            [SKR_VERDICT_RIGHT] = "right\n",
                                            [SKR_VERDICT_WRONG] = "wrong\n"};

static uint64_t hash_text(uint64_t hash, const char *text) {
  return skr_hash_bytes(hash, text, strlen(text));
}

static bool cache_path(const opencl_device *device, const char *name, uint64_t sources,
                       const char *ending, char path[SKR_PATH_BYTES]) {
  const char *const parts[] = {device->options, device->name, device->platform, device->version};
  uint64_t hash = sources;
  for (size_t i = 0; i < SKR_COUNT_OF(parts); i++)
    hash = hash_text(hash, parts[i]);
  return device->cache_folder[0] &&
         snprintf(path, SKR_PATH_BYTES, "%s/%s-%016" PRIx64 ".%s", device->cache_folder, name, hash,
                  ending) < SKR_PATH_BYTES;
}

static void write_file(const char *path, const void *bytes, size_t size) {
  skr_os_output output;
  if (skr_os_output_open(&output, path) &&
      skr_os_output_write(&output, bytes, size) == (ptrdiff_t)size)
    (void)skr_os_output_commit(&output);
  skr_os_output_close(&output);
}

// ---- Binaries. A driver may crash on a damaged one, so the file begins with a checksum.

typedef struct binary_file {
  uint64_t checksum;
  unsigned char binary[];
} binary_file;

// `*size` is that of the binary. NULL if the file is missing or damaged.
static binary_file *read_binary(skr_env *env, const char *path, size_t *size) {
  const int file = skr_os_open(path, SKR_OPEN_NO_WAIT);
  skr_file_info info;
  binary_file *whole = NULL;
  if (skr_os_file_info(file, &info) && info.size > sizeof *whole && info.size < LARGEST_BINARY)
    whole = skr_alloc(env, info.size, 1);
  *size = info.size - sizeof *whole;
  if (whole && (skr_os_read(file, whole, info.size) != (ptrdiff_t)info.size ||
                whole->checksum != skr_hash_bytes(0, whole->binary, *size))) {
    skr_free(whole);
    whole = NULL;
  }
  skr_os_close(file);
  return whole;
}

cl_program skr_opencl_load_binary(opencl_device *device, const skr_program *source) {
  char path[SKR_PATH_BYTES];
  size_t size = 0;
  binary_file *whole = cache_path(device, source->name, source->source_hash, "bin", path)
                           ? read_binary(device->base.env, path, &size)
                           : NULL;
  if (!whole)
    return NULL;
  const unsigned char *binary = whole->binary;
  cl_program program = device->api.clCreateProgramWithBinary(device->context, 1, &device->id, &size,
                                                             &binary, NULL, NULL);
  skr_free(whole);
  if (!program || device->api.clBuildProgram(program, 1, &device->id, device->options, NULL,
                                             NULL) == CL_SUCCESS)
    return program;
  device->api.clReleaseProgram(program);
  return NULL;
}

// A caller's context may span several devices; the first query fails then, and nothing is saved.
void skr_opencl_save_binary(opencl_device *device, const skr_program *source, cl_program program) {
  char path[SKR_PATH_BYTES];
  size_t size = 0;
  if (!cache_path(device, source->name, source->source_hash, "bin", path) ||
      device->api.clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL) !=
          CL_SUCCESS ||
      !size)
    return;
  binary_file *whole = skr_alloc(device->base.env, sizeof *whole + size, 1);
  unsigned char *binary = whole ? whole->binary : NULL;
  if (whole && device->api.clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof binary, &binary,
                                            NULL) == CL_SUCCESS) {
    whole->checksum = skr_hash_bytes(0, binary, size);
    write_file(path, whole, sizeof *whole + size);
  }
  skr_free(whole);
}

// ---- Verdicts

static bool verdict_path(const skr_device *device, char path[SKR_PATH_BYTES]) {
  uint64_t sources = 0;
  for (const skr_program *const *program = skr_opencl_programs; *program; program++)
    sources = skr_hash_bytes(sources, &(*program)->source_hash, sizeof sources);
  return cache_path((const opencl_device *)device, device->config.base, sources, "verdict", path);
}

skr_test_verdict skr_opencl_load_verdict(const skr_device *device) {
  char path[SKR_PATH_BYTES], text[16] = "";
  if (verdict_path(device, path))
    (void)skr_os_read_text(path, text, sizeof text);
  for (skr_test_verdict verdict = SKR_VERDICT_PLAIN_RIGHT; verdict <= SKR_VERDICT_WRONG; verdict++)
    if (strcmp(text, verdict_texts[verdict]) == 0)
      return verdict;
  return SKR_VERDICT_NONE;
}

void skr_opencl_save_verdict(const skr_device *device, skr_test_verdict verdict) {
  char path[SKR_PATH_BYTES];
  if (verdict_path(device, path))
    write_file(path, verdict_texts[verdict], strlen(verdict_texts[verdict]));
}
