// Writing a file that appears whole or not at all. A call that fails leaves the cause in errno.
//
// The bytes go to a temporary file beside the target, which is renamed over it when it is whole.
#pragma once

#include "os/file.h"

// It must not move between skr_os_output_open() and skr_os_output_close().
typedef struct skr_os_output {
  int file;                       // SKR_NO_FILE once it is closed
  bool borrowed;                  // the process had it open already
  char target[SKR_PATH_BYTES];    // with links followed
  char temporary[SKR_PATH_BYTES]; // empty while there is none
} skr_os_output;

// Begins to replace `path`, or what it links to, with a file of the same permissions and owner. A
// device or a pipe is written directly, and "-" is standard output. Close it even if this fails.
bool skr_os_output_open(skr_os_output *output, const char *path);

// Returns how many of the bytes it wrote, or -1. It returns early, perhaps with 0, when a signal is
// caught or a non-blocking pipe stays full, so that the caller can look at its clock.
ptrdiff_t skr_os_output_write(const skr_os_output *output, const void *bytes, size_t size);

// Makes the next write go to an earlier place. Only an output with a temporary file can.
bool skr_os_output_rewind(const skr_os_output *output, uint32_t offset);

// Gives the file its name.
bool skr_os_output_commit(skr_os_output *output);

// An output that was not committed leaves nothing behind.
void skr_os_output_close(skr_os_output *output);

// Removes the temporary files of all open outputs. It is for a signal handler that then ends the
// process: any thread that goes on to open or close an output stops there.
void skr_os_abandon_outputs(void);
