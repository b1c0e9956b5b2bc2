// The stream of operations that stands between the sorting algorithm and the target languages.
//
// A program is constants, then routines, then kernels. It has two kinds of value:
//
//   rows      numbered registers, each with a key in every lane; each routine has its own
//   indices   named unsigned 32-bit numbers, the same in all lanes of a team
//
// Index expressions are text, in the syntax that the C-like languages share. They may read `team`
// (its number in the group), `task`, `params.NAME`, `keys[i]`, `segments[i]` and `worklist[i]`,
// which is an array of indices in local memory. kernels/formats/sort.h explains the other words.
#pragma once

#include "config.h"

typedef enum hs_opcode {
  HS_CONSTANT,  // `name` is text[0]
  HS_ROUTINE,   // begins `name`, whose parameters are the indices listed in text[0]
  HS_KERNEL,    // begins `name`
  HS_ROWS,      // declares rows 0 to `row` - 1
  HS_CALL,      // runs routine `name` with the arguments text[0]
  HS_LET,       // declares index `name` as text[0]
  HS_SET,       // changes it
  HS_IF,        // begins a block that runs if text[0]
  HS_WHILE,     // begins a block that runs while text[0]
  HS_FOR,       // the same, with `name` = text[0] at first, while text[1], and then = text[2]
  HS_EACH_TASK, // begins a block that some group runs for each `task` below params.tasks
  HS_EACH_LANE, // begins a block in which each `thread` of the group has indices of its own
  HS_END,
  HS_WORKLIST_SET,  // worklist[text[0]] becomes text[1]
  HS_WORKLIST_NEXT, // declares `name` as worklist[text[0]], and raises that by one, atomically
  HS_LOCAL_BARRIER, // all teams wait, and then see what the others stored in local memory
  HS_KEYS_BARRIER,  // likewise for the keys

  // Lane i moves the key at text[0] + (i ^ mask). Keys from text[1] on are padding: they load as
  // the greatest key and are not stored.
  HS_LOAD,
  HS_STORE,
  HS_LOAD_LOCAL, // these two have no padding
  HS_STORE_LOCAL,
  HS_GATHER, // within HS_EACH_LANE, these two move the key at text[0] itself
  HS_SCATTER,

  HS_ORDER,   // `row` gets the lesser keys of itself and `from`, and `from` the greater
  HS_SHUFFLE, // lane i of `row` gets lane i ^ mask of `from`
  HS_KEEP,    // `row` gets the lesser of itself and `from`; in lanes with bit `mask`, the greater
  HS_BLEND,   // `row` gets `from`; in lanes with bit `mask`, `upper`
  HS_OPCODES,
} hs_opcode;

typedef struct hs_op {
  hs_opcode code;
  uint32_t row, from, upper, mask;
  const char *name;
  const char *text[3];
} hs_op;

// All zeros but the config is an empty stream.
typedef struct hs_stream {
  hs_config config;
  hs_op *ops;
  size_t count, capacity;
  struct hs_text *texts;
  bool out_of_memory; // then the stream is not whole
} hs_stream;

void hs_stream_free(hs_stream *stream);
void hs_add(hs_stream *stream, hs_op op);

// Formats a text that lives as long as the stream.
const char *hs_text(hs_stream *stream, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

static inline bool hs_begins_block(hs_opcode code) {
  return code == HS_ROUTINE || code == HS_KERNEL || (code >= HS_IF && code <= HS_EACH_LANE);
}

#define HS_ADD(stream, ...) hs_add(stream, (hs_op){__VA_ARGS__})

#define hs_routine(stream, id, list) HS_ADD(stream, HS_ROUTINE, .name = (id), .text = {list})
#define hs_call(stream, id, list) HS_ADD(stream, HS_CALL, .name = (id), .text = {list})
#define hs_let(stream, id, value) HS_ADD(stream, HS_LET, .name = (id), .text = {value})
#define hs_set(stream, id, value) HS_ADD(stream, HS_SET, .name = (id), .text = {value})
#define hs_if(stream, condition) HS_ADD(stream, HS_IF, .text = {condition})
#define hs_while(stream, condition) HS_ADD(stream, HS_WHILE, .text = {condition})
#define hs_for(stream, id, start, condition, next)                                                 \
  HS_ADD(stream, HS_FOR, .name = (id), .text = {start, condition, next})
#define hs_worklist_set(stream, place, value)                                                      \
  HS_ADD(stream, HS_WORKLIST_SET, .text = {place, value})
#define hs_end(stream) HS_ADD(stream, .code = HS_END)
