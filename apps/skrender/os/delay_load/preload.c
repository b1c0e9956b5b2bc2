// Loads libraries on a second thread, while the first reads and styles the document.
//
// The text libraries take a fifth of the time of an everyday chart to load. This only guesses what
// will be needed, and a wrong guess changes no result.
#include "skrender/command.h"

#include "os/file.h"
#include "os/thread.h"

#include <dlfcn.h>
#include <string.h>

enum {
  STACK_BYTES = 256 << 10,
  PEEKED_BYTES = 64 << 10, // most documents that have text show some by then
};

// Merely opening a pipe could take its writer away from the real reader.
static bool seems_to_have_text(const char *path) {
  char text[PEEKED_BYTES];
  skr_file_info info;
  return skr_os_path_info(path, &info) && info.kind == SKR_FILE_REGULAR &&
         skr_os_read_text(path, text, sizeof text) > 0 &&
         (strstr(text, "<text") || strstr(text, "<foreignObject"));
}

// A failure is left for the first call into the library to report.
static void load_library(const char *prefix) {
  const char *found = NULL;
#define DELAYED(name, soname) found = strncmp(soname, prefix, strlen(prefix)) ? found : (soname)
#include "delayed_functions.inc"
  if (found)
    (void)dlopen(found, RTLD_LAZY);
}

static void load(void *path) {
  if (seems_to_have_text(path))
    load_library("libharfbuzz."); // which brings FreeType
  load_library("libpng");
}

// The thread is never joined: exit() waits for a library that is being loaded.
void preload_libraries(const command *self) {
  if (self->task == TASK_CONVERT && self->settings.context.threads != 1)
    (void)skr_thread_start(SKR_THREAD_WORKER, STACK_BYTES, load, self->inputs[0]);
}
