// The table of the files in pages/, whose rows the build writes.
#include "skserve/front/pages.h"

#include "common/options.h"

#include <string.h>

#define TYPE_html "text/html; charset=utf-8"
#define TYPE_css "text/css; charset=utf-8"
#define TYPE_js "text/javascript; charset=utf-8"
#define TYPE_svg "image/svg+xml"

static const page pages[] = {
#include "page_rows.inc"
};

const page *page_find(const char *path) {
  const char *name = strcmp(path, "/") == 0 ? "/playground.html" : path;
  for (size_t i = 0; i < APP_COUNT_OF(pages); i++)
    if (strcmp(name, pages[i].path) == 0)
      return &pages[i];
  return NULL;
}
