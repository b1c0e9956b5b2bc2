// Builds canonical Huffman codes for a block's tokens, and writes the codes and then the tokens.
#include "codec/deflate_block.h"

#include "base/env.h"
#include "os/endian.h"

#include <string.h>

// All from RFC 1951, section 3.2.
enum { END_OF_BLOCK = 256, LONGEST_CODE = 15, LONGEST_LENGTH_CODE = 7 };
enum { STORED_BLOCK = 0, DYNAMIC_BLOCK = 2 };
enum { SHORT_ZEROS = 17, MIN_SHORT_ZEROS = 3 };                      // 3 extra bits
enum { LONG_ZEROS = 18, MIN_LONG_ZEROS = 11, MAX_LONG_ZEROS = 138 }; // 7 extra bits

// ---- Huffman codes

typedef struct code {
  uint16_t bits, length; // the first bit is the lowest
} code;

typedef struct tree_node {
  uint32_t weight;
  uint16_t symbol, parent;
} tree_node;

// One stable pass of a radix sort by weight.
static void sort_by_byte(const tree_node *from, uint32_t count, unsigned shift, tree_node *to) {
  uint16_t places[256] = {0};
  for (uint32_t i = 0; i < count; i++)
    places[from[i].weight >> shift & 255]++;
  for (uint32_t byte = 0, place = 0; place < count; byte++) {
    place += places[byte];
    places[byte] = (uint16_t)place;
  }
  while (count--)
    to[--places[from[count].weight >> shift & 255]] = from[count];
}

// Puts the symbols that occur in order of weight. A code needs two, so some may be made up.
static uint32_t sort_leaves(const uint32_t *counts, uint32_t size, uint32_t least,
                            tree_node *leaves) {
  uint32_t count = 0;
  for (uint32_t symbol = size; symbol--;) {
    const uint32_t weight = SKR_MIN(SKR_MAX(counts[symbol], least), UINT16_MAX);
    leaves[count] = (tree_node){.weight = weight, .symbol = (uint16_t)symbol};
    count += counts[symbol] || count + symbol < 2;
  }
  sort_by_byte(leaves, count, 0, leaves + count);
  sort_by_byte(leaves + count, count, 8, leaves);
  return count;
}

// Huffman's method with two queues: the leaves, and the branches in the order that they are made.
// No symbol counts as rarer than `least`. Returns the longest code.
static uint32_t find_lengths(const uint32_t *counts, uint32_t size, uint32_t least, code *codes) {
  tree_node nodes[2 * SKR_FIRST_DISTANCE];
  const uint32_t leaves = sort_leaves(counts, size, least, nodes);
  const uint32_t root = 2 * leaves - 2;
  for (uint32_t made = leaves, leaf = 0, branch = leaves; made <= root; made++) {
    nodes[made].weight = 0;
    for (int side = 0; side < 2; side++) {
      const bool take_leaf =
          leaf < leaves && (branch == made || nodes[leaf].weight <= nodes[branch].weight);
      tree_node *child = &nodes[take_leaf ? leaf++ : branch++];
      child->parent = (uint16_t)made;
      nodes[made].weight += child->weight;
    }
  }
  uint16_t depths[2 * SKR_FIRST_DISTANCE];
  depths[root] = 0;
  for (uint32_t i = root; i--;) {
    depths[i] = depths[nodes[i].parent] + 1;
    if (i < leaves)
      codes[nodes[i].symbol].length = depths[i];
  }
  return depths[0];
}

static uint16_t reversed(uint32_t bits, uint32_t length) {
  uint32_t result = 0;
  for (; length; length--, bits >>= 1)
    result = result << 1 | (bits & 1);
  return (uint16_t)result;
}

// `codes` begins as zeros. While a code is too long, rare symbols are made to count as commoner,
// which flattens the tree. The codes of each length then count up from where the shorter ones end.
static void make_codes(const uint32_t *counts, uint32_t size, uint32_t longest, code *codes) {
  for (uint32_t least = 1; find_lengths(counts, size, least, codes) > longest;)
    least *= 4;
  uint32_t of_length[LONGEST_CODE + 1] = {0};
  for (uint32_t i = 0; i < size; i++)
    of_length[codes[i].length]++;
  uint32_t next[LONGEST_CODE + 1] = {0};
  for (uint32_t length = 2; length <= longest; length++)
    next[length] = (next[length - 1] + of_length[length - 1]) << 1;
  for (uint32_t i = 0; i < size; i++)
    codes[i].bits = reversed(next[codes[i].length]++, codes[i].length);
}

// ---- Bits

typedef struct bit_writer {
  uint8_t *next;
  uint64_t bits;
  uint32_t count; // under 8 between calls
} bit_writer;

// Stores all 8 bytes and moves past the whole ones, which needs no branch. So it overwrites up to 8
// bytes beyond what it writes.
static inline void put(bit_writer *out, uint64_t bits, uint32_t count) {
  out->bits |= bits << out->count;
  out->count += count;
  const uint64_t stored = skr_little_endian_64(out->bits);
  memcpy(out->next, &stored, sizeof stored);
  out->next += out->count / 8;
  out->bits >>= out->count & ~7U;
  out->count %= 8;
}

// A token's code and extra bits.
typedef struct token_bits {
  uint64_t bits;
  uint32_t count;
} token_bits;

static inline token_bits bits_of(skr_token token, const code *codes) {
  const code own = codes[token.symbol];
  return (token_bits){.bits = own.bits | (uint64_t)token.extra << own.length,
                      .count = own.length + token.extra_bits};
}

// Each put() waits for the one before. A token has at most 28 bits, so two go into one.
static void put_tokens(bit_writer *out, const skr_block *block, const code *codes) {
  bit_writer local = *out; // which no store of bytes can alias
  const skr_token *next = block->tokens, *end = block->next;
  for (; end - next >= 2; next += 2) {
    const token_bits first = bits_of(next[0], codes), second = bits_of(next[1], codes);
    put(&local, first.bits | second.bits << first.count, first.count + second.count);
  }
  if (next < end)
    put(&local, bits_of(*next, codes).bits, bits_of(*next, codes).count);
  *out = local;
}

// The lengths of the codes, in a code of their own, with symbols for runs of zeros.
static void put_codes(bit_writer *out, const code *codes) {
  static const uint8_t order[] = {16, 17, 18, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15};
  skr_token tokens[SKR_SYMBOL_COUNT];
  skr_block lengths = {.tokens = tokens, .next = tokens};
  for (uint32_t i = 0; i < SKR_SYMBOL_COUNT;) {
    uint32_t zeros = 0;
    while (zeros < MAX_LONG_ZEROS && i + zeros < SKR_SYMBOL_COUNT && !codes[i + zeros].length)
      zeros++;
    if (zeros >= MIN_LONG_ZEROS)
      skr_block_add(&lengths, LONG_ZEROS, 7, zeros - MIN_LONG_ZEROS);
    else if (zeros >= MIN_SHORT_ZEROS)
      skr_block_add(&lengths, SHORT_ZEROS, 3, zeros - MIN_SHORT_ZEROS);
    else
      skr_block_add(&lengths, codes[i].length, 0, 0);
    i += zeros >= MIN_SHORT_ZEROS ? zeros : 1;
  }
  code length_codes[sizeof order] = {0};
  make_codes(lengths.counts, sizeof order, LONGEST_LENGTH_CODE, length_codes);
  put(out, SKR_FIRST_DISTANCE - 257, 5);                  // HLIT
  put(out, SKR_SYMBOL_COUNT - SKR_FIRST_DISTANCE - 1, 5); // HDIST
  put(out, sizeof order - 4, 4);                          // HCLEN
  for (size_t i = 0; i < sizeof order; i++)
    put(out, length_codes[order[i]].length, 3);
  put_tokens(out, &lengths, length_codes);
}

size_t skr_block_write(skr_block *block, bool last, uint8_t *to) {
  skr_block_add(block, END_OF_BLOCK, 0, 0);
  code codes[SKR_SYMBOL_COUNT] = {0};
  make_codes(block->counts, SKR_FIRST_DISTANCE, LONGEST_CODE, codes);
  make_codes(block->counts + SKR_FIRST_DISTANCE, SKR_SYMBOL_COUNT - SKR_FIRST_DISTANCE,
             LONGEST_CODE, codes + SKR_FIRST_DISTANCE);
  bit_writer out = {.next = to};
  put(&out, last | DYNAMIC_BLOCK << 1, 3);
  put_codes(&out, codes);
  put_tokens(&out, block, codes);
  if (!last) // an empty stored block, which is how deflate comes to a byte boundary
    put(&out, STORED_BLOCK << 1, 3);
  put(&out, 0, -out.count % 8);
  if (!last)
    put(&out, 0xffff0000, 32); // its length, 0, and the complement of that
  return (size_t)(out.next - to);
}
