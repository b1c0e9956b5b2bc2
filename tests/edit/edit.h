// What the tests of live documents share.
#pragma once

#include "support/device.h"

#include <skrender/edit.h>
#include <skrender/redraw.h>
#include <skrender/text.h>

#include <stdlib.h>
#include <string.h>

int run_element_tests(void);
int run_comment_tests(void);
int run_hit_tests(void);
int run_redraw_tests(void);
int run_over_tests(void);
int run_random_tests(void);

#define assert_edit(call) assert_done(shared_context, call)

// The call must be refused with these words in its message.
#define assert_refused(call, status, words)                                                        \
  do {                                                                                             \
    assert_int_equal(call, status);                                                                \
    if (!strstr(skr_context_message(shared_context), words))                                       \
      fail_msg("\"%s\" lacks \"%s\"", skr_context_message(shared_context), words);                 \
  } while (0)

// Neither side is a multiple of a tile.
enum { WIDTH = 200, HEIGHT = 150 };

typedef struct frame {
  uint8_t bytes[HEIGHT][WIDTH][4];
} frame;

static inline skr_pixels pixels_of(frame *f) {
  return (skr_pixels){f->bytes, sizeof f->bytes[0], WIDTH, HEIGHT, SKR_FORMAT_RGBA_PREMULTIPLIED};
}

// `text` is a whole document, or the children of a root of the frame's size. Its only font is
// DejaVu Sans.
skr_document *load(const char *text);
skr_document *load_with(const char *text, skr_document_options options);

skr_element element_named(skr_document *document, const char *id);
const char *id_of(skr_document *document, skr_element element); // "" for 0
const char *written(skr_document *document);

void draw_whole(const skr_picture *picture, const skr_view *view, frame *into);

// The largest difference between two bytes.
int difference(const frame *a, const frame *b);

// The document's picture has the bytes of a new load of `text`.
void assert_draws_as(const skr_document *document, const char *text);
