// The exports of the WebAssembly module. An instance of it is one engine; src/wasm-backend.ts
// drives it.
#include "engine.h"

#include <stdlib.h>

#define EXPORT(type, name, ...)                                                                    \
  __attribute__((export_name(#name))) type name(__VA_ARGS__);                                      \
  type name(__VA_ARGS__)

static engine *only_engine;
static reply answer;
static uint8_t *request;

// Makes room for the next request, and frees the last reply. NULL if there is no memory.
EXPORT(uint8_t *, reserve, size_t size) {
  reply_clear(&answer);
  free(request);
  return request = malloc(size + 1);
}

// The first request sets the engine up. Returns the addresses and sizes of the reply's two parts,
// or NULL if there was no memory for it.
EXPORT(const uintptr_t *, run, size_t size) {
  const span message = {request, size};
  if (only_engine) {
    engine_prepare(only_engine, message);
    engine_run(only_engine, message, &answer);
  } else {
    only_engine = engine_create(message, &answer);
  }
  static uintptr_t places[4];
  places[0] = (uintptr_t)answer.fields.bytes;
  places[1] = answer.fields.size;
  places[2] = (uintptr_t)answer.output.bytes;
  places[3] = answer.output.size;
  return answer.fields.failed ? NULL : places;
}
