// The folder for the font index and for compiled programs, both ours and those of OpenCL drivers.
//
// It is the user's own: $XDG_CACHE_HOME, or else ~/.cache, ~/Library/Caches or %LOCALAPPDATA%. If
// that cannot be written, or code in it may not be run, it is a private folder in the temporary
// folder, should that be any better.
#pragma once

#include "os/file.h"

// Sets `folder` to skrender's part of the cache, and creates it. False if there can be none.
bool skr_os_cache_folder(char folder[SKR_PATH_BYTES]);

// Makes drivers use the same cache, through the environment. That is for a program to do, before
// it starts any thread; once it has been done, doing it again is safe.
void skr_os_share_cache_with_drivers(void);

// Whether a driver keeps its cache on a mount from which no code may be run. The driver takes the
// folder from the environment variable `variable`, and else uses the user's own.
bool skr_os_driver_cache_is_noexec(const char *variable);
