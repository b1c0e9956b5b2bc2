// Starts a program on Windows as it would start elsewhere: with arguments in UTF-8 and wildcards
// expanded, standard streams that pass bytes unchanged, and a console that shows UTF-8.
#include "common/os/process.h"

#include "os/windows/win32.h"

#include <fcntl.h>
#include <io.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(int argc, char **argv);
int wmain(int argc, wchar_t **wide_arguments);

// MinGW's switch: the shells of Windows leave *.svg to the program.
int _dowildcard = -1; // NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)

static char program_name[MAX_PATH];
static UINT console_code_page;

const char *app_os_program_name(void) {
  return program_name;
}

static void name_program(const char *path) {
  const char *name = path + skr_os_folder_length(path);
  size_t length = strlen(name);
  if (length > strlen(".exe") && _stricmp(name + length - strlen(".exe"), ".exe") == 0)
    length -= strlen(".exe");
  (void)snprintf(program_name, sizeof program_name, "%.*s", (int)length, name);
}

// NULL for text that is not Unicode, and without memory. It lasts as long as the process.
static char *to_utf8(const wchar_t *wide) {
  const int size =
      WideCharToMultiByte(CP_UTF8, WC_ERR_INVALID_CHARS, wide, -1, NULL, 0, NULL, NULL);
  char *text = size ? malloc((size_t)size) : NULL;
  if (text)
    WideCharToMultiByte(CP_UTF8, 0, wide, -1, text, size, NULL, NULL);
  return text;
}

// The console is shared with the shell, which expects it as it was.
static void restore_console(void) {
  (void)fflush(NULL);
  SetConsoleOutputCP(console_code_page);
}

static void prepare_streams(void) {
  for (int file = SKR_STANDARD_INPUT; file <= SKR_STANDARD_ERROR; file++)
    (void)_setmode(file, _O_BINARY);
  console_code_page = GetConsoleOutputCP();
  if (console_code_page && SetConsoleOutputCP(CP_UTF8))
    (void)atexit(restore_console);
  DWORD mode = 0; // the progress bar erases its line with an escape sequence
  if (GetConsoleMode(GetStdHandle(STD_ERROR_HANDLE), &mode))
    SetConsoleMode(GetStdHandle(STD_ERROR_HANDLE), mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
}

int wmain(int argc, wchar_t **wide_arguments) {
  static char **arguments;
  prepare_streams();
  arguments = calloc((size_t)argc + 1, sizeof *arguments);
  for (int i = 0; i < argc; i++) {
    if (!arguments || !(arguments[i] = to_utf8(wide_arguments[i]))) {
      (void)fprintf(stderr, "argument %d is not valid Unicode, or there is no memory for it\n", i);
      return EXIT_FAILURE;
    }
  }
  name_program(argc > 0 ? arguments[0] : "");
  return main(argc, arguments);
}
