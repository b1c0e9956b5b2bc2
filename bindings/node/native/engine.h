// An engine is a context, its fonts and its documents, behind one call that takes a message and
// gives one back. addon.c runs it on a thread for Node, and wasm.c exports it from WebAssembly.
//
// A request's first field is named after its operation. JavaScript has checked the types and ranges
// of the others. The reply to a failure has `status` and `error`.
#pragma once

#include "message.h"

typedef struct engine engine;

typedef struct reply {
  buffer fields; // a message
  buffer output; // a file or pixels, which are written while warnings may still come
} reply;

// Frees what it holds, and leaves it empty.
void reply_clear(reply *self);

// Takes the device and the fonts from `setup`. NULL on failure.
engine *engine_create(span setup, reply *answer);
void engine_destroy(engine *self);

// Starts the request's timeout and forgets earlier cancellations. engine_run() must follow.
void engine_prepare(engine *self, span request);
void engine_run(engine *self, span request, reply *answer);

// Stops the request that was last prepared. Any thread may call it.
void engine_cancel(engine *self);
