// The names and media types of the formats.
#include "skserve/formats.h"

#include "common/options.h"

#include <string.h>
#include <strings.h>

_Static_assert(FORMAT_PNG == (int)SKR_CODEC_PNG && FORMAT_JPEG == (int)SKR_CODEC_JPEG &&
                   FORMAT_WEBP == (int)SKR_CODEC_WEBP,
               "a codec's number is its format's");

bool format_find(const char *name, format_id *id) {
  skr_codec codec;
  if (!strpbrk(name, "./") && skr_codec_from_name(name, &codec)) {
    *id = (format_id)codec;
    return true;
  }
  *id = 0;
  for (app_word word = {0}; app_next_word(FORMAT_NAMES, &word); ++*id)
    if (strncasecmp(name, word.text, (size_t)word.length) == 0 && !name[word.length])
      return true;
  return false;
}

const char *format_media_type(format_id id) {
  static const char *const types[FORMAT_COUNT] = {[FORMAT_PDF] = "application/pdf",
                                                  [FORMAT_ICON] = "image/vnd.microsoft.icon",
                                                  [FORMAT_APNG] = "image/apng",
                                                  [FORMAT_GIF] = "image/gif",
                                                  [FORMAT_RGBA] = "application/octet-stream",
                                                  [FORMAT_JSON] = "application/json"};
  return format_is_codec(id) ? skr_codec_media_type((skr_codec)id) : types[id];
}
