// Mutations for libFuzzer that leave markup well-formed. Most changes of single bytes end in the
// XML reader; these reach the converter and the kernels, with the numbers that tend to break them.
#include "support/test.h"

#include "base/env.h"
#include "base/scan.h"

#include <stdio.h>
#include <string.h>

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t room);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed);
size_t LLVMFuzzerCustomCrossOver(const uint8_t *first, size_t first_size, const uint8_t *second,
                                 size_t second_size, uint8_t *out, size_t room, unsigned seed);

typedef struct span {
  const char *start;
  size_t size;
} span;

typedef struct edit {
  char *text;
  size_t size, room;
  uint64_t seed;
} edit;

// Each gives the size of what it finds at the very start of `rest`, or 0.
typedef size_t finder(span rest);

static size_t find_number(span rest) {
  size_t size = 0;
  while (size < rest.size && (skr_is_digit(rest.start[size]) || rest.start[size] == '.'))
    size++;
  return size;
}

// With the space before it.
static size_t find_attribute(span rest) {
  if (*rest.start != ' ')
    return 0;
  size_t at = 1;
  while (at < rest.size && !strchr(" <>\"", rest.start[at]))
    at++;
  if (at == rest.size || rest.start[at] != '"' || rest.start[at - 1] != '=')
    return 0;
  const char *end = memchr(rest.start + at + 1, '"', rest.size - at - 1);
  return end ? (size_t)(end + 1 - rest.start) : 0;
}

static size_t find_element(span rest) {
  int depth = 0;
  for (size_t i = 1; *rest.start == '<' && i < rest.size; i++) {
    const char before = rest.start[i - 1], c = rest.start[i];
    depth += before == '<' ? (c == '/' ? -1 : 1) : -(before == '/' && c == '>');
    if (depth < 0 || (depth == 0 && c == '>'))
      return depth < 0 ? 0 : i + 1;
  }
  return 0;
}

// The first from a random place on. It is empty, and at the text's start, if there is none.
static span pick(span text, finder *find, uint64_t *seed) {
  const size_t from = text.size ? random_below(seed, (uint32_t)text.size) : 0;
  for (size_t i = 0; i < text.size; i++) {
    const size_t at = (from + i) % text.size;
    const size_t size = find((span){text.start + at, text.size - at});
    if (size)
      return (span){text.start + at, size};
  }
  return (span){text.start, 0};
}

static span pick_own(edit *e, finder *find) {
  return pick((span){e->text, e->size}, find, &e->seed);
}

// Returns the new size, or 0 if there is no room.
static size_t replace(edit *e, span old, span new) {
  char copy[4096];
  const size_t at = (size_t)(old.start - e->text), size = e->size - old.size + new.size;
  if (size > e->room || new.size > sizeof copy)
    return 0;
  memcpy(copy, new.start, new.size);
  memmove(e->text + at + new.size, old.start + old.size, e->size - at - old.size);
  memcpy(e->text + at, copy, new.size);
  return size;
}

static size_t insert(edit *e, finder *before, span new) {
  return replace(e, (span){pick_own(e, before).start, 0}, new);
}

static size_t change_number(edit *e) {
  static const char *const numbers[] = {"0",     "1",     "-1",   ".5",    "15.99", "16",   "255",
                                        "4097",  "65536", "1e6",  "-1e9",  "3e9",   "1e19", "3e38",
                                        "-3e38", ".001",  "1e-9", "1e-40", "90",    "360",  "100%"};
  char text[32];
  if (random_below(&e->seed, 3))
    snprintf(text, sizeof text, "%s", numbers[random_below(&e->seed, SKR_COUNT_OF(numbers))]);
  else
    snprintf(text, sizeof text, "%.4g", random_between(&e->seed, -20, 90));
  return replace(e, pick_own(e, find_number), (span){text, strlen(text)});
}

// Lets libFuzzer, with its dictionary, work on one attribute's name or on its value.
static size_t change_attribute(edit *e) {
  const span attribute = pick_own(e, find_attribute);
  uint8_t bytes[512];
  if (attribute.size == 0 || attribute.size > sizeof bytes)
    return 0;
  const char *quote = memchr(attribute.start, '"', attribute.size);
  const size_t name = (size_t)(quote - attribute.start);
  const span part = random_below(&e->seed, 4) ? (span){quote + 1, attribute.size - name - 2}
                                              : (span){attribute.start + 1, name - 2};
  memcpy(bytes, part.start, part.size);
  const size_t kept = random_below(&e->seed, 3) ? part.size : 0;
  return replace(e, part, (span){(const char *)bytes, LLVMFuzzerMutate(bytes, kept, sizeof bytes)});
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed) {
  edit e = {(char *)data, size, room, seed};
  const uint32_t kind = random_below(&e.seed, 12);
  finder *find = kind % 2 ? find_attribute : find_element;
  if (size == 0 || (data[0] != '<' && kind > 0) || kind >= 10)
    return LLVMFuzzerMutate(data, size, room);
  size_t changed = 0;
  if (kind < 4)
    changed = change_number(&e);
  else if (kind < 6)
    changed = change_attribute(&e);
  else if (kind < 8)
    changed = insert(&e, find, pick_own(&e, find));
  else
    changed = replace(&e, pick_own(&e, find), (span){"", 0});
  return changed ? changed : LLVMFuzzerMutate(data, size, room);
}

// Gives the first an attribute or an element of the second, or else any piece of it.
size_t LLVMFuzzerCustomCrossOver(const uint8_t *first, size_t first_size, const uint8_t *second,
                                 size_t second_size, uint8_t *out, size_t room, unsigned seed) {
  if (first_size == 0 || first_size > room || second_size == 0)
    return 0;
  edit e = {memcpy(out, first, first_size), first_size, room, seed};
  const span other = {(const char *)second, second_size};
  finder *find = random_below(&e.seed, 2) ? find_attribute : find_element;
  const span gift = pick(other, find, &e.seed);
  if (gift.size)
    return insert(&e, find, gift);
  const uint32_t from = random_below(&e.seed, (uint32_t)second_size);
  const span piece = {other.start + from, 1 + random_below(&e.seed, (uint32_t)second_size - from)};
  return replace(&e, (span){e.text + random_below(&e.seed, (uint32_t)first_size), 0}, piece);
}
