// The console, Ctrl-C and the watchdog of a program, on Windows. What are signal handlers elsewhere
// run here on threads of their own.
#include "common/os/process.h"

#include "os/thread.h"
#include "os/windows/win32.h"

#include <stdatomic.h>
#include <stdio.h>
#include <string.h>

bool app_os_is_terminal(int file) {
  DWORD mode = 0;
  return GetConsoleMode(skr_handle_of(file), &mode);
}

bool app_os_is_device(int file) {
  const DWORD type = GetFileType(skr_handle_of(file));
  return type == FILE_TYPE_CHAR || type == FILE_TYPE_UNKNOWN;
}

static SRWLOCK stderr_lock = SRWLOCK_INIT;

void app_os_lock_stderr(void) {
  AcquireSRWLockExclusive(&stderr_lock);
}

// Windows' C library has no line buffering.
void app_os_unlock_stderr(void) {
  (void)fflush(stderr);
  ReleaseSRWLockExclusive(&stderr_lock);
}

bool app_os_make_temporary(const char *prefix, char *path, size_t room) {
  (void)prefix; // Windows has room for only three letters
  wchar_t folder[MAX_PATH + 1], file[MAX_PATH];
  char name[SKR_PATH_BYTES];
  return GetTempPathW(ARRAYSIZE(folder), folder) && GetTempFileNameW(folder, L"skr", 0, file) &&
         skr_narrow_path(file, name) && (size_t)snprintf(path, room, "%s", name) < room;
}

void app_os_trim_heap(void) {}

// ---- Interrupts

enum { GRACE_MS = 2000 }; // after an interrupt, for work that is blocked in the system or a driver

static void (*cancel_work)(void);
static atomic_bool interrupted;
static atomic_int running_handlers;

// Unlike exit(), it waits for no thread and no library. Temporary files go with the process.
static void end_process(UINT status) {
  TerminateProcess(GetCurrentProcess(), status);
}

static BOOL WINAPI on_interrupt(DWORD event) {
  (void)event;
  running_handlers++;
  if (!atomic_exchange(&interrupted, true)) {
    cancel_work();
    running_handlers--;
    CancelIoEx(GetStdHandle(STD_INPUT_HANDLE), NULL);
    CancelIoEx(GetStdHandle(STD_OUTPUT_HANDLE), NULL);
    Sleep(GRACE_MS);
  }
  end_process(STATUS_CONTROL_C_EXIT);
  return TRUE;
}

void app_os_catch_interrupts(void (*cancel)(void)) {
  const bool first = !cancel_work;
  cancel_work = cancel;
  if (first)
    SetConsoleCtrlHandler(on_interrupt, TRUE);
}

bool app_os_interrupted(void) {
  return interrupted;
}

void app_os_wait_for_cancel(void) {
  while (running_handlers)
    skr_thread_yield();
}

void app_os_end_if_interrupted(void) {
  if (interrupted)
    end_process(STATUS_CONTROL_C_EXIT);
}

// ---- The watchdog

static HANDLE watchdog;
static const char *watchdog_message;
static int watchdog_status;

static void CALLBACK on_watchdog(void *user, BOOLEAN fired) {
  (void)user, (void)fired;
  DWORD written = 0;
  WriteFile(GetStdHandle(STD_ERROR_HANDLE), watchdog_message, (DWORD)strlen(watchdog_message),
            &written, NULL);
  end_process((UINT)watchdog_status);
}

void app_os_set_watchdog(unsigned seconds, const char *message, int status) {
  if (watchdog)
    (void)DeleteTimerQueueTimer(NULL, watchdog, INVALID_HANDLE_VALUE); // waits if it has fired
  watchdog = NULL;
  watchdog_message = message;
  watchdog_status = status;
  if (seconds && seconds < MAXLONG / 1000)
    (void)CreateTimerQueueTimer(&watchdog, NULL, on_watchdog, NULL, seconds * 1000, 0,
                                WT_EXECUTEONLYONCE);
}
