// The inside of an engine, and the operations that requests can name.
#pragma once

#include "engine.h"

#include <skrender/context.h>
#include <skrender/document.h>
#include <skrender/output.h>
#include <skrender/text.h>

#define TRY(call)                                                                                  \
  do {                                                                                             \
    const skr_status tried = (call);                                                               \
    if (tried != SKR_OK)                                                                           \
      return tried;                                                                                \
  } while (0)

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

// A document, with what its callbacks need for as long as it lives.
typedef struct loaded_document {
  skr_document *document;
  engine *owner;
  buffer resources; // a message, from URLs to their bytes
} loaded_document;

struct engine {
  skr_context *context;
  skr_fonts *fonts;
  loaded_document **slots; // JavaScript chooses each document's slot
  size_t slot_count;
  reply *answer;     // to the request that is running
  const char *error; // why it failed, if the context cannot tell
};

typedef skr_status operation(engine *self, span request);

// engine.c
skr_status engine_fail(engine *self, skr_status status, const char *error);
skr_status engine_write(void *self, const void *bytes, size_t size); // appends to the output
skr_status read_color(engine *self, span request, const char *name, skr_color *color);

// load.c
skr_status load_document(engine *self, span request, bool picture_only, loaded_document **loaded);
void unload_document(loaded_document *loaded);
skr_status find_document(engine *self, span request, skr_document **document);
operation op_load, op_unload;

// draw.c
typedef struct framed_picture {
  skr_picture *picture;
  skr_view view;
  uint32_t width, height;
} framed_picture;

// Draws it as the request's format says.
skr_status draw_picture(engine *self, span request, const framed_picture *framed);

operation op_convert, op_draw, op_snapshot, op_draw_snapshot, op_drop_snapshot;

// edit.c: all operations on a loaded document's elements and time.
skr_status op_edit(engine *self, span request);

// canvas.c
operation op_canvas, op_measure_text;

// compare.c
// Makes an image of a message with an encoded `file`, or with `pixels`, `width` and `height`.
skr_status read_image(engine *self, span source, bool color_managed, skr_image **image);
operation op_compare;
