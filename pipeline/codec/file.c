// Files that appear whole or not at all: os/output.h, with messages and the context's clock.
#include "codec/file.h"

#include "base/memory.h"
#include "os/output.h"

#include <errno.h>
#include <string.h>

struct skr_file {
  skr_env *env;
  skr_status status; // of the first failure
  skr_os_output output;
  char path[];
};

static skr_status fail(skr_file *file, const char *hint) {
  return file->status = skr_fail(file->env, SKR_ERROR_IO, "cannot write %s: %s%s",
                                 file->output.borrowed ? "standard output" : file->path,
                                 strerror(errno), hint);
}

skr_status skr_file_create(skr_context *context, const char *path, skr_file **file) {
  skr_env *env = skr_env_of(context);
  *file = NULL;
  if (!path || !*path)
    return skr_fail(env, SKR_ERROR_ARGUMENT, "the file to write has no name");
  const size_t size = strlen(path) + 1;
  skr_file *made = skr_alloc(env, 1, sizeof *made + size);
  if (!made)
    return skr_memory_failure(env);
  made->env = env;
  made->status = SKR_OK;
  memcpy(made->path, path, size);
  if (skr_os_output_open(&made->output, path)) {
    *file = made;
    return SKR_OK;
  }
  // Its target is known only once the file itself has been found writable.
  const bool folder_refused = errno == EACCES && made->output.target[0];
  const skr_status status =
      fail(made, folder_refused ? " (it needs the right to write in its folder)" : "");
  skr_file_destroy(made);
  return status;
}

skr_status skr_file_write(void *user, const void *bytes, size_t size) {
  skr_file *file = user;
  for (const char *next = bytes; size && file->status == SKR_OK;) {
    const ptrdiff_t written = skr_os_output_write(&file->output, next, size);
    if (written < 0)
      return fail(file, "");
    next += written;
    size -= (size_t)written;
    if (size)
      file->status = skr_check_clock(file->env);
  }
  return file->status;
}

bool skr_file_can_rewrite(const skr_file *file) {
  return file->output.temporary[0];
}

skr_status skr_file_rewrite(skr_file *file, uint32_t offset, const void *bytes, size_t size) {
  if (file->status == SKR_OK && !skr_os_output_rewind(&file->output, offset))
    return fail(file, "");
  return skr_file_write(file, bytes, size);
}

skr_status skr_file_commit(skr_file *file) {
  return file->status != SKR_OK || skr_os_output_commit(&file->output) ? file->status
                                                                       : fail(file, "");
}

void skr_file_destroy(skr_file *file) {
  if (file)
    skr_os_output_close(&file->output);
  skr_free(file);
}
