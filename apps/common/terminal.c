// Prints messages with users' text escaped, and draws the progress bar.
#include "common/terminal.h"

#include "common/os/process.h"
#include "os/clock.h"
#include "os/file.h"

#include <errno.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum {
  BAR_CELLS = 24,
  BAR_AFTER_MS = 1000, // quick work should leave the terminal alone
  BAR_EVERY_MS = 100,  // redrawing more often only flickers
};

// Guarded by the lock of stderr.
static struct {
  bool running, visible;
  size_t total;
  double start_ms, due_ms;
} bar;

// Decodes UTF-8. Returns the length of the first character, or 0 if it is malformed.
static size_t decode(const char *text, uint32_t *code) {
  static const uint32_t min_code[] = {[2] = 0x80, [3] = 0x800, [4] = 0x10000};
  const uint8_t *bytes = (const uint8_t *)text;
  *code = bytes[0];
  if (bytes[0] < 0xc0 || bytes[0] > 0xf4)
    return bytes[0] < 0x80;
  const size_t length = 2 + (bytes[0] >= 0xe0) + (bytes[0] >= 0xf0);
  *code &= 0x7fU >> length;
  for (size_t i = 1; i < length; i++) {
    if ((bytes[i] & 0xc0) != 0x80)
      return 0;
    *code = *code << 6 | (bytes[i] & 0x3fU);
  }
  const bool surrogate = *code >= 0xd800 && *code <= 0xdfff;
  return *code >= min_code[length] && *code <= 0x10ffff && !surrogate ? length : 0;
}

size_t app_printable_length(const char *text) {
  uint32_t code = 0;
  const size_t length = decode(text, &code);
  const bool control = code < ' ' || (code > '~' && code < 0xa0) || (code & 0xfffe) == 0xfffe;
  // Unicode's line separators and bidi controls could make a log show something else.
  const bool rearranges = (code >= 0x2028 && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069);
  return control || rearranges ? 0 : length;
}

void app_print_json(FILE *stream, const char *text) {
  fputc('"', stream);
  while (*text) {
    uint32_t code = 0;
    const size_t length = decode(text, &code);
    if (!length)
      fputs("\\ufffd", stream);
    else if (code > 0xffff) // as a UTF-16 surrogate pair
      fprintf(stream, "\\u%04x\\u%04x", 0xd7c0 + (code >> 10), 0xdc00 + (code & 0x3ff));
    else if (code < ' ' || code > '~')
      fprintf(stream, "\\u%04x", code);
    else if (code == '"' || code == '\\')
      fprintf(stream, "\\%c", *text);
    else
      fputc(*text, stream);
    text += length ? length : 1;
  }
  fputc('"', stream);
}

void app_print_escaped(FILE *stream, const char *text) {
  while (*text) {
    size_t run = 0;
    for (size_t length = 0; (length = app_printable_length(text + run));)
      run += length;
    fwrite(text, 1, run, stream);
    text += run;
    if (*text)
      fprintf(stream, "\\x%02x", (uint8_t)*text++);
  }
}

static void hide_bar(void) {
  if (bar.visible)
    fputs("\r\033[K", stderr);
  bar.visible = false;
}

void app_say(const char *format, ...) {
  char text[2 * SKR_PATH_BYTES];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(text, sizeof text, format, arguments);
  va_end(arguments);
  app_os_lock_stderr();
  hide_bar();
  fprintf(stderr, "%s: ", app_os_program_name());
  app_print_escaped(stderr, text);
  fputc('\n', stderr);
  app_os_unlock_stderr();
}

void app_progress_begin(size_t total) {
  bar.running = true;
  bar.total = total;
  bar.start_ms = skr_now_ms();
  bar.due_ms = bar.start_ms + BAR_AFTER_MS;
}

static bool on_terminal(void) {
  const char *kind = getenv("TERM");
  return app_os_is_terminal(SKR_STANDARD_ERROR) && !(kind && strcmp(kind, "dumb") == 0);
}

static void draw_bar(double share, double elapsed_ms) {
  char cells[BAR_CELLS + 1] = "";
  for (int i = 0; i < BAR_CELLS; i++)
    cells[i] = i < (int)(share * BAR_CELLS) ? '#' : '.';
  fprintf(stderr, "\r[%s] %3.0f%%", cells, share * 100);
  if (bar.total)
    fprintf(stderr, "  %.0f of %zu", share * (double)bar.total, bar.total);
  fprintf(stderr, "  %.0f s\033[K", elapsed_ms / 1e3);
  fflush(stderr);
  bar.visible = true;
}

void app_progress_show(double share) {
  const double now = skr_now_ms();
  app_os_lock_stderr();
  if (bar.running && now >= bar.due_ms) {
    bar.due_ms = now + BAR_EVERY_MS;
    bar.running = on_terminal();
    if (bar.running)
      draw_bar(share, now - bar.start_ms);
  }
  app_os_unlock_stderr();
}

void app_progress_end(void) {
  app_os_lock_stderr();
  bar.running = false;
  hide_bar();
  fflush(stderr);
  app_os_unlock_stderr();
}

bool app_finish_output(void) {
  if (fflush(stdout) == 0 && !ferror(stdout))
    return true;
  app_say("cannot write standard output: %s", strerror(errno));
  return false;
}
