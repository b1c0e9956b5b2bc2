// Loads the text libraries on a second thread, while the first reads and styles the document.
//
// They take a fifth of the time of an everyday chart to load. This only guesses whether they will
// be needed, and a wrong guess changes no result.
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
  static char text[PEEKED_BYTES]; // on the stack, all of its pages would be touched
  skr_file_info info;
  return skr_os_path_info(path, &info) && info.kind == SKR_FILE_REGULAR &&
         skr_os_read_text(path, text, sizeof text) > 0 &&
         (strstr(text, "<text") || strstr(text, "<foreignObject"));
}

// HarfBuzz brings FreeType with it. A failure is left for the first call into either to report.
static void load_text_libraries(void *unused) {
  (void)unused;
  const char *found = NULL;
#define DELAYED(name, soname) found = strcmp(#name, "hb_face_create") == 0 ? (soname) : found
#include "delayed_functions.inc"
  (void)dlopen(found, RTLD_LAZY);
}

// The thread is never joined: exit() waits for a library that is being loaded.
void preload_libraries(const command *self) {
  if (self->task == TASK_CONVERT && self->settings.context.threads != 1 &&
      seems_to_have_text(self->inputs[0]))
    (void)skr_thread_start(SKR_THREAD_WORKER, STACK_BYTES, load_text_libraries, NULL);
}
