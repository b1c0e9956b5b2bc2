// What skdiff needs of files and the library does not. A call that fails leaves the cause in errno.
#pragma once

#include <stdbool.h>
#include <stdio.h>

// Of a symbolic link, it removes the link.
bool diff_os_remove_file(const char *path);

// A stream that writes to a file of os/file.h, which stays open when the stream is closed.
FILE *diff_os_stream_to(int file);
