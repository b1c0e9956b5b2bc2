// The built-in configs, and the reading and writing of config files.
#include "platforms/config.h"

#include "os/file.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { FILE_VERSION = 1 };
enum { FILE_BYTES = 8192 }; // every setting with a long comment takes a quarter of this

static const skr_config built_in[] = {
#include "configs.inc"
};

typedef struct setting {
  const char *name;
  size_t offset;
  uint32_t least, most;
  bool compiled;
} setting;

#define SETTING(name, least, most, compiled)                                                       \
  {#name, offsetof(skr_config, name), least, most, compiled},
static const setting settings[] = {SKR_CONFIG_SETTINGS(SETTING)};

static uint32_t value_of(const skr_config *config, const setting *which) {
  return *(const uint32_t *)((const char *)config + which->offset);
}

const skr_config *skr_config_at(size_t index) {
  return index < SKR_COUNT_OF(built_in) ? &built_in[index] : NULL;
}

const skr_config *skr_config_named(const char *name) {
  for (size_t i = 0; i < SKR_COUNT_OF(built_in); i++)
    if (strcmp(built_in[i].name, name) == 0)
      return &built_in[i];
  return NULL;
}

static skr_status set(skr_env *env, skr_config *config, const char *key, const char *text) {
  for (const setting *at = settings; at < settings + SKR_COUNT_OF(settings); at++) {
    if (strcmp(at->name, key) != 0)
      continue;
    char *end = NULL;
    const unsigned long long value = strtoull(text, &end, 10);
    if (*end || value < at->least || value > at->most)
      return skr_fail(env, SKR_ERROR_INPUT, "%s is a whole number from %u to %u, not '%s'", key,
                      at->least, at->most, text);
    if (at->compiled && value != value_of(config, at))
      return skr_fail(env, SKR_ERROR_INPUT, "%s is compiled into '%s' as %u", key, config->base,
                      value_of(config, at));
    *(uint32_t *)((char *)config + at->offset) = (uint32_t)value;
    return SKR_OK;
  }
  return skr_fail(env, SKR_ERROR_INPUT, "'%s' is no setting", key);
}

// `entry` counts the lines that are not blank: the version, the base, and then the settings.
static skr_status read_entry(skr_env *env, skr_config *config, unsigned entry, const char *key,
                             const char *value) {
  if (entry > 1)
    return set(env, config, key, value);
  if (entry == 0) {
    if (strcmp(key, "skrender-config") != 0 || strtol(value, NULL, 10) != FILE_VERSION)
      return skr_fail(env, SKR_ERROR_INPUT, "expected 'skrender-config %d'", FILE_VERSION);
    return SKR_OK;
  }
  const skr_config *base = strcmp(key, "base") == 0 ? skr_config_named(value) : NULL;
  if (!base)
    return skr_fail(env, SKR_ERROR_INPUT, "expected 'base' and the name of a built-in config");
  *config = *base;
  return SKR_OK;
}

skr_status skr_config_parse(skr_env *env, const char *name, const char *text, skr_config *config) {
  unsigned entries = 0;
  for (unsigned number = 1; *text; number++) {
    char line[128];
    char key[32];
    char value[32];
    char extra[2];
    (void)snprintf(line, sizeof line, "%.*s", (int)strcspn(text, "#\n"), text);
    text += strcspn(text, "\n");
    text += *text == '\n';
    const int words = sscanf(line, "%31s %31s %1s", key, value, extra);
    if (words <= 0)
      continue;
    if (words != 2)
      return skr_fail(env, SKR_ERROR_INPUT, "%s:%u: expected a name and a value", name, number);
    if (read_entry(env, config, entries++, key, value) != SKR_OK)
      return skr_fail(env, SKR_ERROR_INPUT, "%s:%u: %s", name, number, env->message);
  }
  if (entries < 2)
    return skr_fail(env, SKR_ERROR_INPUT, "%s: a config needs a version and a base", name);
  (void)snprintf(config->name, sizeof config->name, "%s", name);
  return SKR_OK;
}

skr_status skr_config_load(skr_env *env, const char *name, skr_config *config) {
  const skr_config *known = skr_config_named(name);
  if (known) {
    *config = *known;
    return SKR_OK;
  }
  char text[FILE_BYTES + 1];
  const ptrdiff_t size = skr_os_read_text(name, text, sizeof text);
  if (size < 0)
    return skr_fail(env, SKR_ERROR_IO,
                    "config '%s' is none of " SKR_CONFIG_NAMES ", and no file to read: %s", name,
                    strerror(errno));
  if (size == FILE_BYTES)
    return skr_fail(env, SKR_ERROR_INPUT, "%s: too long for a config", name);
  const size_t byte_order_mark = strncmp(text, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
  return skr_config_parse(env, name, text + byte_order_mark, config);
}

void skr_config_print(const skr_config *config, char text[SKR_CONFIG_TEXT_BYTES]) {
  int used = snprintf(text, SKR_CONFIG_TEXT_BYTES, "skrender-config %d\nbase %s\n", FILE_VERSION,
                      config->base);
  for (const setting *at = settings; at < settings + SKR_COUNT_OF(settings); at++)
    if (!at->compiled)
      used += snprintf(text + used, (size_t)(SKR_CONFIG_TEXT_BYTES - used), "%s %u\n", at->name,
                       value_of(config, at));
}

void skr_config_defines(const skr_config *config, char text[SKR_CONFIG_TEXT_BYTES]) {
  int used = 0;
  for (const setting *at = settings; at < settings + SKR_COUNT_OF(settings); at++) {
    if (!at->compiled)
      continue;
    char *option = text + used;
    used += snprintf(option, (size_t)(SKR_CONFIG_TEXT_BYTES - used), "-DCONFIG_%s=%u ", at->name,
                     value_of(config, at));
    for (; *option; option++)
      if (*option >= 'a' && *option <= 'z')
        *option -= 'a' - 'A';
  }
}
