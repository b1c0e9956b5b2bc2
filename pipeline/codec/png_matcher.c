// LZ77 over runs of pixels.
//
// A run by itself is coded as one pixel and then copies of the pixel before, which take about three
// bits for every 258 bytes. What costs is each change of colour. So a match is sought only where a
// run starts, at the latest run that began the same colours. That is mostly the same edge in the
// row above. A match also reaches back into the run before, whose last bytes are held until then:
// an edge that has moved sideways is then one match, with the flat colour on both sides of it.
#include "codec/png_runs.h"

// Rough costs in bits, which decide whether a match pays. A far distance adds its extra bits.
enum {
  MATCH_BITS = 7,
  REPEAT_BITS = 6,        // of copying the pixel before
  COLOR_BITS = 24,        // of a pixel's literals
  GRAY_BITS = 6,          // likewise
  FILTERED_BYTE_BITS = 2, // most are 0, 1 or -1
  GOOD_GAIN = 10,         // with less, a second candidate is tried
};

enum {
  MAX_REACH_BACK = 200, // which leaves a match some room to go forwards
  BATCH_RUNS = 512,     // whose candidates are found at once
  HASH_BITS = 12,       // both tables stay in the level 1 cache
};

// The latest run with a value, and the latest that began the same few values.
typedef struct hash_tables {
  uint16_t by_value[1 << HASH_BITS], by_context[1 << HASH_BITS];
} hash_tables;

// How many runs back the tables lead from one run.
typedef struct candidates {
  uint16_t by_value, by_context;
} candidates;

typedef struct matcher {
  skr_block *block;
  const skr_token *tokens_end;
  skr_deflate_piece *piece;
  uint32_t coded; // how far the tokens have come in the scanlines
  // These are constants in each copy of the loops.
  uint32_t channels;
  int pixel_bits;
} matcher;

typedef struct match {
  uint32_t length, distance; // from the start of a run
  uint32_t reach_back;       // the bytes before that which it takes in too
  int gain;                  // in bits
  const skr_pixel_run *last; // that it reaches into
} match;

// ---- Tokens

static void end_block(skr_block *block, bool last, skr_deflate_piece *piece) {
  piece->to_size += skr_block_write(block, last, piece->to + piece->to_size);
  *block = (skr_block){.tokens = block->tokens, .next = block->tokens};
}

// Leaves room for a run's literals, and for two matches.
SKR_SPECIALISED void make_room(const matcher *self) {
  enum { SPARE_TOKENS = 16 };
  if (self->block->next + SPARE_TOKENS >= self->tokens_end)
    end_block(self->block, /*last=*/false, self->piece);
}

// Codes a run up to byte `end` of the scanlines.
SKR_SPECIALISED void code_run(matcher *self, const skr_pixel_run *run, uint32_t end) {
  const uint32_t channels = self->channels, value = run->value, size = end - run->start;
  uint32_t done = self->coded - run->start;
  self->coded = end;
  if (done == 0 && size >= channels) {
#pragma GCC unroll 4
    for (; done < channels; done++)
      skr_block_literal(self->block, (uint8_t)(value >> 8 * done));
  }
  if (done == size)
    return;
  for (; done < size && done < channels; done++)
    skr_block_literal(self->block, (uint8_t)(value >> 8 * done));
  for (; size - done >= SKR_LONGEST_MATCH; done += SKR_LONGEST_MATCH) {
    skr_block_match(self->block, SKR_LONGEST_MATCH, channels);
    make_room(self);
  }
  if (size - done >= SKR_SHORTEST_MATCH)
    skr_block_match(self->block, size - done, channels);
  else
    for (; done < size; done++)
      skr_block_literal(self->block, (uint8_t)(value >> 8 * (done % channels)));
}

// ---- Matches

// How many bytes before `own` can be copied from before `earlier`, such that tokens are spared. In
// a long run that is all that its longest matches leave over. In a lone pixel of RGBA it is the
// last channels, of which alpha mostly agrees.
SKR_SPECIALISED void reach_back(const matcher *self, const skr_pixel_run *own,
                                const skr_pixel_run *earlier, match *found) {
  const uint32_t channels = self->channels, room = skr_pixel_run_size(earlier - 1);
  const uint32_t difference = own[-1].value ^ earlier[-1].value;
  const uint32_t first = SKR_MAX(self->coded, SKR_MIN(own[-1].start + channels, own->start));
  const uint32_t held = (own->start - first) % SKR_LONGEST_MATCH;
  const bool spares_a_match = (difference == 0) & (held - 1 < SKR_MIN(room, MAX_REACH_BACK));
  const bool lone = (channels == 4) & (own->start - self->coded == channels) &
                    (skr_pixel_run_size(own - 1) == channels) & (room >= channels);
  found->reach_back = spares_a_match ? held : lone * (uint32_t)__builtin_clz(difference | 1) / 8;
  found->gain += spares_a_match * REPEAT_BITS;
}

// Copies from the end of the earlier run, and on through the runs that follow both alike.
SKR_SPECIALISED match find_match(const matcher *self, const skr_pixel_run *own,
                                 const skr_pixel_run *earlier) {
  if (earlier->value != own->value || own->start - earlier->start - 1 >= SKR_FARTHEST_MATCH ||
      !skr_pixel_run_size(earlier))
    return (match){0};
  uint32_t size = skr_pixel_run_size(own), other = skr_pixel_run_size(earlier);
  match found = {.length = SKR_MIN(size, other)};
  found.distance = own->start - (earlier[1].start - found.length);
  found.gain = self->pixel_bits - MATCH_BITS - (31 - __builtin_clz(found.distance));
  if (size >= other)
    reach_back(self, own, earlier, &found);
  const uint32_t room = SKR_LONGEST_MATCH - found.reach_back;
  bool in_step = size <= other;
  found.gain += (in_step & (size > self->channels)) * REPEAT_BITS;
  while (in_step & (found.length < room) & (earlier[1].value == own[1].value)) {
    size = skr_pixel_run_size(++own);
    other = skr_pixel_run_size(++earlier);
    found.length += SKR_MIN(size, other);
    found.gain += self->pixel_bits + ((size > self->channels) & (size <= other)) * REPEAT_BITS;
    in_step = (size == other) & (size != 0); // the last has no size
  }
  found.last = own;
  found.length = SKR_MIN(found.length, room);
  if (found.length + found.reach_back < SKR_SHORTEST_MATCH)
    found.gain = 0;
  return found;
}

// ---- Candidates

// Gray and filtered pixels have few values, so one of them says little, and a run is hashed with
// more of what follows it. In colour even one pixel is worth a match.
//
// This is a pass of its own since it has no branches, and the search for matches mispredicts many.
SKR_SPECIALISED void find_candidates(const skr_pixel_run *runs, uint32_t first, uint32_t end,
                                     bool few_values, hash_tables *tables, candidates *found) {
  for (uint32_t i = first; i < end; i++, found++) {
    const skr_pixel_run *own = &runs[i];
    const uint32_t of_value = own->value * 0x9e3779b1U;
    uint32_t of_context = (of_value + own[1].value) * 0x85ebca6bU;
    if (few_values)
      of_context = (of_context + own[2].value + (skr_pixel_run_size(own + 1) << 8)) * 0xc2b2ae35U;
    uint16_t *by_value = &tables->by_value[of_value >> (32 - HASH_BITS)];
    uint16_t *by_context = &tables->by_context[of_context >> (32 - HASH_BITS)];
    // A run in the window is under 2^16 runs back, so the low bits of its number find it.
    found->by_context = (uint16_t)(i - *by_context);
    *by_context = (uint16_t)i;
    found->by_value = few_values ? 0 : (uint16_t)(i - *by_value);
    if (!few_values)
      *by_value = (uint16_t)i;
  }
}

// Codes the run before `own`, and a match from there on if one pays. Returns the first run that no
// match has reached into.
SKR_SPECIALISED const skr_pixel_run *match_run(matcher *self, const skr_pixel_run *own,
                                               candidates back, bool few_values) {
  match best = find_match(self, own, own - back.by_context);
  if (!few_values && best.gain <= GOOD_GAIN && back.by_value != back.by_context) {
    const match other = find_match(self, own, own - back.by_value);
    best = other.gain > best.gain ? other : best;
  }
  if (best.gain <= 0) {
    code_run(self, own - 1, own->start);
    return own + 1;
  }
  code_run(self, own - 1, own->start - best.reach_back);
  skr_block_match(self->block, best.reach_back + best.length, best.distance);
  self->coded = own->start + best.length;
  return best.last + 1;
}

SKR_SPECIALISED void match_runs(const skr_run_scratch *scratch, uint32_t count, uint32_t channels,
                                bool filtered, hash_tables *tables, skr_deflate_piece *piece) {
  const skr_pixel_run *runs = scratch->runs;
  const bool few_values = filtered || channels < 3;
  skr_block block = {.tokens = scratch->tokens, .next = scratch->tokens};
  matcher self = {.block = &block,
                  .tokens_end = scratch->tokens + scratch->max_tokens,
                  .piece = piece,
                  .channels = channels,
                  .pixel_bits = channels < 3 ? GRAY_BITS + 2 * ((int)channels - 1)
                                : filtered   ? FILTERED_BYTE_BITS * (int)channels
                                             : COLOR_BITS};
  const skr_pixel_run *next = runs + 1;
  for (uint32_t first = 1; first <= count; first += BATCH_RUNS) {
    const uint32_t end = SKR_MIN(first + BATCH_RUNS, count + 1);
    candidates batch[BATCH_RUNS];
    find_candidates(runs, first, end, few_values, tables, batch);
    while (next < runs + end) {
      next = match_run(&self, next, batch[next - (runs + first)], few_values);
      make_room(&self);
    }
  }
  code_run(&self, &runs[count], runs[count + 1].start);
  end_block(&block, piece->last, piece);
}

void skr_match_runs(const skr_run_scratch *scratch, uint32_t count, uint32_t channels,
                    bool filtered, skr_deflate_piece *piece) {
  hash_tables tables = {0};
  piece->to_size = 0;
  if (channels == 1)
    match_runs(scratch, count, 1, /*filtered=*/false, &tables, piece);
  else if (channels == 2)
    match_runs(scratch, count, 2, /*filtered=*/false, &tables, piece);
  else if (channels == 3 && filtered)
    match_runs(scratch, count, 3, /*filtered=*/true, &tables, piece);
  else if (channels == 3)
    match_runs(scratch, count, 3, /*filtered=*/false, &tables, piece);
  else if (filtered)
    match_runs(scratch, count, 4, /*filtered=*/true, &tables, piece);
  else
    match_runs(scratch, count, 4, /*filtered=*/false, &tables, piece);
}
