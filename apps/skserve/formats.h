// The formats of replies.
#pragma once

#include <skrender/encode.h>

typedef enum format_id {
  FORMAT_PNG,
  FORMAT_JPEG,
  FORMAT_WEBP,
  FORMAT_PDF,
  FORMAT_ICON,
  FORMAT_APNG,
  FORMAT_GIF,
  FORMAT_RGBA,
  FORMAT_JSON,
  FORMAT_COUNT
} format_id;

// What the parameter `format` takes, in the order of the enum.
#define FORMAT_NAMES "png|jpeg|webp|pdf|ico|apng|gif|rgba"

// Whether it is one picture in a codec of the library. Those have the numbers of their codecs.
static inline bool format_is_codec(format_id id) {
  return id <= FORMAT_WEBP;
}

// Finds a format by its name or extension, in any case.
bool format_find(const char *name, format_id *id);

const char *format_media_type(format_id id);
