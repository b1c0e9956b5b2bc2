// Decides where a URL's content comes from; see resource.h.
#include "svg/resource/resource.h"

#include "base/memory.h"
#include "svg/resource/data_uri.h"

#include <string.h>

static skr_status load_data_uri(skr_env *env, const char *url, size_t length, skr_bytes *bytes,
                                const char **fault) {
  uint8_t *data = skr_alloc(env, length + 1, 1);
  if (!data)
    return skr_memory_failure(env);
  size_t size = 0;
  if (skr_decode_data_uri(url, length, data, &size)) {
    data[size] = 0;
    *bytes = (skr_bytes){.data = data, .size = size};
  } else {
    skr_free(data);
    *fault = "is a malformed data URI";
  }
  return SKR_OK;
}

static skr_status load_from_callback_or_file(skr_env *env, const skr_document_options *options,
                                             const char *url, skr_bytes *bytes,
                                             const char **fault) {
  const void *supplied = NULL;
  size_t size = 0;
  if (!options->on_resource || !options->on_resource(options->resource_user, url, &supplied, &size))
    return skr_read_linked_file(env, options, url, bytes, fault);
  SKR_TRY(skr_check_limit(env, SKR_LIMIT_INPUT_BYTES, size));
  uint8_t *data = skr_duplicate(env, size ? supplied : "", size);
  if (!data)
    return skr_memory_failure(env);
  *bytes = (skr_bytes){.data = data, .size = size};
  return SKR_OK;
}

skr_status skr_resource_load(skr_env *env, const skr_document_options *options, const char *url,
                             skr_bytes *bytes, const char **fault) {
  *bytes = (skr_bytes){0};
  *fault = NULL;
  // As the URL standard says, spaces and control characters at either end are dropped.
  while (*url && (uint8_t)*url <= ' ')
    url++;
  size_t length = strlen(url);
  while (length > 0 && (uint8_t)url[length - 1] <= ' ')
    length--;
  if (skr_is_data_uri(url))
    return load_data_uri(env, url, length, bytes, fault);
  char *name = skr_duplicate(env, url, length);
  if (!name)
    return skr_memory_failure(env);
  const skr_status status = load_from_callback_or_file(env, options, name, bytes, fault);
  skr_free(name);
  return status;
}
