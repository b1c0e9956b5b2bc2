// Writes literals and matches as one deflate block with Huffman codes of its own (RFC 1951).
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
  SKR_SHORTEST_MATCH = 3,
  SKR_LONGEST_MATCH = 258,
  SKR_FARTHEST_MATCH = 32768,
  SKR_FIRST_DISTANCE = 286, // the two alphabets are numbered as one
  SKR_SYMBOL_COUNT = SKR_FIRST_DISTANCE + 30,
};

// A symbol, and the bits that follow its code.
typedef struct skr_token {
  uint32_t symbol : 9, extra_bits : 7, extra : 16;
} skr_token;

// Start with `next` at `tokens`, and the counts at zero. The caller sees that there is room.
typedef struct skr_block {
  skr_token *tokens, *next;
  uint32_t counts[SKR_SYMBOL_COUNT];
} skr_block;

static inline void skr_block_add(skr_block *block, uint32_t symbol, uint32_t bits, uint32_t extra) {
  block->counts[symbol]++;
  *block->next++ =
      (skr_token){.symbol = symbol, .extra_bits = bits, .extra = extra & ((1U << bits) - 1)};
}

static inline void skr_block_literal(skr_block *block, uint8_t byte) {
  skr_block_add(block, byte, 0, 0);
}

// Takes two tokens. Past the first few, there are four symbols for each doubling of a length, and
// two for each doubling of a distance. So the place of a value's top bit tells how many extra bits
// it has, and the bits above those pick the symbol.
static inline void skr_block_match(skr_block *block, uint32_t length, uint32_t distance) {
  enum { FIRST_LENGTH = 257, LONGEST_LENGTH = 285 }; // symbols
  const uint32_t over = length - SKR_SHORTEST_MATCH;
  const uint32_t over_bits = 29 - (uint32_t)__builtin_clz(over | 4); // all but the top three
  if (length == SKR_LONGEST_MATCH)
    skr_block_add(block, LONGEST_LENGTH, 0, 0);
  else
    skr_block_add(block, FIRST_LENGTH + 4 * over_bits + (over >> over_bits), over_bits, over);
  const uint32_t back = distance - 1;
  const uint32_t back_bits = 30 - (uint32_t)__builtin_clz(back | 2); // all but the top two
  skr_block_add(block, SKR_FIRST_DISTANCE + 2 * back_bits + (back >> back_bits), back_bits, back);
}

// Ends on a byte boundary. It needs room for one more token, and at `to` for four bytes a token
// and 512 more. Returns the size.
size_t skr_block_write(skr_block *block, bool last, uint8_t *to);
