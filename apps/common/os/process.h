// What the programs need of the system and the library does not: the terminal, signals and the C
// library's heap. For files, threads and the clock they use the library's pipeline/os.
#pragma once

#include <stdbool.h>
#include <stddef.h>

// The name that the program was started by, without its folder.
const char *app_os_program_name(void);

// Each takes a file of os/file.h. /dev/null is a device, but no terminal; so is a closed file.
bool app_os_is_terminal(int file);
bool app_os_is_device(int file);

// Held while a message or the progress bar is written to standard error. It is not recursive.
void app_os_lock_stderr(void);
void app_os_unlock_stderr(void);

// Creates an empty file in the temporary folder, which the caller removes. False on failure.
bool app_os_make_temporary(const char *prefix, char *path, size_t room);

// Gives freed memory back to the system.
void app_os_trim_heap(void);

// ---- Signals

// Makes Ctrl-C and the other requests to end call `cancel`, which runs as a signal handler on any
// thread. It should make the work stop in good order; a blocked read or write fails with EINTR. A
// second request, or two seconds, end the process at once, though without leaving a temporary file.
// From here on, a closed pipe and a full disk are errors of the write, and not signals.
void app_os_catch_interrupts(void (*cancel)(void));

bool app_os_interrupted(void);

// Returns once no call of `cancel` is running.
void app_os_wait_for_cancel(void);

// Ends the process as the signal that was caught would have, if there was one.
void app_os_end_if_interrupted(void);

// After `seconds`, prints `message`, which is kept, and exits with `status`. 0 seconds call it off.
void app_os_set_watchdog(unsigned seconds, const char *message, int status);
