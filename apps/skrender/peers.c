// What scripts for resvg and rsvg-convert expect, beyond the names of the options.
#include "skrender/command.h"

#include "common/terminal.h"
#include "os/file.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

// In resvg, a width and a height are upper limits, and either one overrides a zoom.
void follow_resvg(app_settings *settings) {
  skr_output_options *output = &settings->output;
  if (!settings->fit_given)
    output->fit = SKR_FIT_INSIDE;
  if (output->width || output->height)
    output->zoom_x = output->zoom_y = 0;
}

// The path is never longer than the URL, so it takes its place.
bool read_file_url(char *operand, app_error *error) {
  static const char scheme[] = "file://", local[] = "localhost/";
  if (strncasecmp(operand, scheme, strlen(scheme)) != 0)
    return true;
  const char *from = operand + strlen(scheme);
  if (strncasecmp(from, local, strlen(local)) == 0)
    from += strlen(local) - 1;
  if (*from != '/' || strstr(from, "%00"))
    return app_fail(error, "%s is not the URL of a file on this machine", operand);
  if (isalpha((unsigned char)from[1]) && from[2] == ':' && from[3] == '/') // a drive of Windows
    from++;
  for (; *from; from++) {
    const bool escaped =
        *from == '%' && isxdigit((unsigned char)from[1]) && isxdigit((unsigned char)from[2]);
    if (escaped) {
      *operand++ = (char)strtol((char[]){from[1], from[2], 0}, NULL, 16);
      from += 2;
    } else {
      *operand++ = *from;
    }
  }
  *operand = 0;
  return true;
}

// Scripts list the folders that several systems keep their fonts in. Under --strict the folder
// stays in the list, and is then an error.
void skip_missing_font_folders(command *self) {
  app_list *folders = &self->settings.font_dirs;
  size_t kept = 0;
  for (size_t i = 0; i < folders->count; i++) {
    skr_file_info info;
    if (self->settings.document.strict || skr_os_path_info(folders->items[i], &info) ||
        errno != ENOENT)
      folders->items[kept++] = folders->items[i];
    else if (!self->quiet)
      app_say("warning: the font folder %s does not exist", folders->items[i]);
  }
  folders->count = kept;
}
