// What the front asks of a worker. protocol.h has the rest of their messages.
#pragma once

#include "skserve/formats.h"

typedef enum task {
  TASK_RENDER,     // the payload is a document
  TASK_ELEMENT,    // likewise; the body is JSON
  TASK_TILE,       // the payload is a name in the folder of tiles
  TASK_CARD,       // likewise, in the folder of cards
  TASK_LIST_TILES, // there is no payload; the body is JSON
  TASK_LIST_CARDS,
} task;

static inline bool task_takes_body(task kind) {
  return kind == TASK_RENDER || kind == TASK_ELEMENT;
}

static inline bool task_uses_cards(task kind) {
  return kind == TASK_CARD || kind == TASK_LIST_CARDS;
}

// Whether it draws a document from a folder. Such a picture has an ETag, and may be cached.
static inline bool task_is_cacheable(task kind) {
  return kind == TASK_TILE || kind == TASK_CARD;
}

typedef struct tile_address {
  uint32_t zoom, x, y;
} tile_address;

typedef struct job_header {
  task task;
  uint32_t number; // what a cancellation names
  tile_address tile;
  format_id format;     // of a tile or a card, by the extension in its path
  char held_etags[256]; // the start of the If-None-Match header
  bool is_second_try;   // the first worker was outdated
  size_t query_size;    // names and values in turn, each with its zero byte
  size_t payload_size;
} job_header;
