// The functions of glibc that skrender uses and that macOS or Windows lacks. There, the build puts
// this header before every file. Each has a macro, since a later system may declare its own.
#pragma once

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static inline char *skr_strchrnul(const char *text, int c) {
  return (char *)text + strcspn(text, (char[]){(char)c, 0});
}
#define strchrnul skr_strchrnul

static inline void *skr_reallocarray(void *block, size_t count, size_t size) {
  size_t bytes = 0;
  if (!__builtin_mul_overflow(count, size, &bytes))
    return realloc(block, bytes);
  errno = ENOMEM;
  return NULL;
}
#define reallocarray skr_reallocarray

#ifdef __APPLE__
#include <unistd.h>

#define mempcpy(to, from, size) __builtin_mempcpy(to, from, size)
#define secure_getenv(name) (issetugid() ? NULL : getenv(name))

// <search.h> would take the name `struct entry` from every file.
void *tdelete(const void *restrict key, void **restrict root,
              int (*compare)(const void *, const void *));

static inline int skr_any_key_matches(const void *a, const void *b) {
  (void)a, (void)b;
  return 0;
}

// A node begins with its key, and a comparison that always matches deletes the root.
static inline void skr_tdestroy(void *root, void (*free_key)(void *key)) {
  while (root) {
    void *key = *(void **)root;
    tdelete(key, &root, skr_any_key_matches);
    free_key(key);
  }
}
#define tdestroy skr_tdestroy
#endif

#ifdef _WIN32
#include <stdio.h>

// In os/windows/memory_stream.c.
FILE *skr_open_memstream(char **bytes, size_t *size);
int skr_fclose(FILE *file);
#define open_memstream skr_open_memstream
#define fclose skr_fclose

static inline void *skr_memmem(const void *bytes, size_t size, const void *wanted, size_t length) {
  for (size_t at = 0; at + length <= size; at++)
    if (memcmp((const char *)bytes + at, wanted, length) == 0)
      return (char *)bytes + at;
  return NULL;
}
#define memmem skr_memmem

static inline char *skr_strcasestr(const char *text, const char *wanted) {
  const size_t length = strlen(wanted);
  for (; strncasecmp(text, wanted, length) != 0; text++)
    if (!*text)
      return NULL;
  return (char *)text;
}
#define strcasestr skr_strcasestr

static inline char *skr_stpcpy(char *to, const char *from) {
  const size_t length = strlen(from);
  return (char *)memcpy(to, from, length + 1) + length;
}
#define stpcpy skr_stpcpy

static inline char *skr_strndup(const char *text, size_t most) {
  const size_t length = strnlen(text, most);
  char *copy = calloc(length + 1, 1);
  return copy ? memcpy(copy, text, length) : NULL;
}
#define strndup skr_strndup
#endif
