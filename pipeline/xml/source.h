// A document's text: gunzipped, in UTF-8, and with what comes before the XML proper marked off.
#pragma once

#include "base/memory.h"

#include <skrender/document.h>

typedef struct skr_xml_source {
  char *text; // from skr_alloc(), with a zero byte at `size`
  size_t size;
  size_t start; // past the byte order mark, blank lines and the XML declaration
} skr_xml_source;

// Replaces the source's text if it is gzipped.
skr_status skr_xml_gunzip(skr_env *env, skr_xml_source *source);

// Replaces the text if it is in another encoding than UTF-8, and finds its start.
skr_status skr_xml_decode(skr_env *env, skr_xml_source *source);

// The line and the column, in characters, of a byte of the text.
skr_position skr_xml_position(const skr_xml_source *source, size_t offset);
