// XInclude: an include element stands for another file, as XML or as text. The parser knows no
// files, so its caller loads them.
#pragma once

#include "xml/tree.h"

typedef struct skr_xml_loader {
  const void *user;
  // Gives a block from skr_alloc() that has a zero byte after its end. If the file is missing or
  // forbidden, it gives none, and sets `*fault` to a phrase such as "is not a regular file".
  skr_status (*load)(skr_env *env, const void *user, const char *url, void **block, size_t *size,
                     const char **fault);
} skr_xml_loader;
