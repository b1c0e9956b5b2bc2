// Resolves bidi levels with FriBidi. That knows embeddings only as control characters, so the
// paragraph is copied with those inserted. Most paragraphs have nothing that runs right to left,
// and skip all this.
#include "text/bidi.h"

#include "text/unicode.h"

#include <fribidi.h>

enum {
  EMBED_LTR = 0x202A, // for each of these three, the next code point is the right-to-left form
  OVERRIDE_LTR = 0x202D,
  ISOLATE_LTR = 0x2066,
  ISOLATE_AUTO = 0x2068,
  END_EMBEDDING = 0x202C,
  END_ISOLATE = 0x2069,
};

// FriBidi takes quadratic time over brackets and isolates, so a longer paragraph is resolved in
// chunks. No line of a picture is that long.
enum { MAX_CHUNK_LENGTH = 4096 };

// One chunk of a paragraph, with its control characters.
typedef struct bidi_chunk {
  skr_env *env;
  const skr_text_buffer *buffer;
  SKR_ARRAY(FriBidiChar) text;
  uint32_t *positions; // where each of the chunk's own characters is in `text`
} bidi_chunk;

// Adds the controls that open or close an embedding, as CSS Writing Modes lists them for each value
// of unicode-bidi. isolate-override needs both an isolate and an override.
static skr_status add_controls(bidi_chunk *chunk, const skr_embedding *embedding, bool opening) {
  const skr_embedding_kind kind = embedding->kind;
  const bool isolates = kind != SKR_EMBED && kind != SKR_OVERRIDE;
  const bool embeds = kind != SKR_ISOLATE && kind != SKR_ISOLATE_AUTO;
  if (opening && isolates)
    SKR_TRY(skr_array_push(chunk->env, &chunk->text,
                           kind == SKR_ISOLATE ? ISOLATE_LTR + embedding->right_to_left
                                               : ISOLATE_AUTO));
  const uint32_t opener = (kind == SKR_EMBED ? EMBED_LTR : OVERRIDE_LTR) + embedding->right_to_left;
  if (embeds)
    SKR_TRY(skr_array_push(chunk->env, &chunk->text, opening ? opener : END_EMBEDDING));
  return !opening && isolates ? skr_array_push(chunk->env, &chunk->text, END_ISOLATE) : SKR_OK;
}

// Closes and opens embeddings on the way from one to another. An outer embedding has a smaller
// number than those within it, so the larger of the two is never their common ancestor.
static skr_status change_embedding(bidi_chunk *chunk, uint32_t before, uint32_t after) {
  if (before == after)
    return SKR_OK;
  const skr_embedding *inner = &chunk->buffer->embeddings.items[SKR_MAX(before, after) - 1];
  if (before > after) {
    SKR_TRY(add_controls(chunk, inner, /*opening=*/false));
    return change_embedding(chunk, inner->outer, after);
  }
  SKR_TRY(change_embedding(chunk, before, inner->outer));
  return add_controls(chunk, inner, /*opening=*/true);
}

// Copies one chunk from `first` on, and moves `*end` back to where it stops.
static skr_status copy_chunk(bidi_chunk *chunk, size_t first, size_t *end) {
  uint32_t embedding = 0;
  chunk->text.count = 0;
  size_t i = first;
  for (; i < *end && chunk->text.count < MAX_CHUNK_LENGTH; i++) {
    SKR_TRY(change_embedding(chunk, embedding, chunk->buffer->chars.items[i].embedding));
    embedding = chunk->buffer->chars.items[i].embedding;
    chunk->positions[i - first] = chunk->text.count;
    SKR_TRY(skr_array_push(chunk->env, &chunk->text, chunk->buffer->codepoints.items[i]));
  }
  *end = i;
  return change_embedding(chunk, embedding, 0);
}

static skr_status resolve_chunk(const bidi_chunk *chunk, skr_char_info *chars, size_t count,
                                FriBidiParType *direction) {
  const size_t length = chunk->text.count;
  FriBidiCharType *types = skr_alloc(
      chunk->env, length, sizeof *types + sizeof(FriBidiBracketType) + sizeof(FriBidiLevel));
  if (!types)
    return skr_memory_failure(chunk->env);
  FriBidiBracketType *brackets = types + length;
  FriBidiLevel *levels = (FriBidiLevel *)(brackets + length);
  fribidi_get_bidi_types(chunk->text.items, (int)length, types);
  fribidi_get_bracket_types(chunk->text.items, (int)length, types, brackets);
  const bool done =
      fribidi_get_par_embedding_levels_ex(types, brackets, (int)length, direction, levels);
  for (size_t i = 0; done && i < count; i++)
    chars[i].bidi_level = (uint8_t)levels[chunk->positions[i]];
  skr_free(types);
  return done ? SKR_OK
              : skr_fail(chunk->env, SKR_ERROR_MEMORY, "out of memory while ordering text");
}

static skr_status resolve_paragraph(bidi_chunk *chunk, skr_char_info *chars, size_t first,
                                    size_t end) {
  static const FriBidiParType directions[] = {[SKR_TEXT_AUTO] = FRIBIDI_PAR_ON,
                                              [SKR_TEXT_LEFT_TO_RIGHT] = FRIBIDI_PAR_LTR,
                                              [SKR_TEXT_RIGHT_TO_LEFT] = FRIBIDI_PAR_RTL};
  FriBidiParType direction = directions[chars[first].direction];
  for (size_t start = first, stop; start < end; start = stop) {
    stop = end;
    SKR_TRY(skr_check_clock(chunk->env));
    SKR_TRY(copy_chunk(chunk, start, &stop));
    SKR_TRY(resolve_chunk(chunk, chars + start, stop - start, &direction));
  }
  chars[first].direction =
      FRIBIDI_IS_RTL(direction) ? SKR_TEXT_RIGHT_TO_LEFT : SKR_TEXT_LEFT_TO_RIGHT;
  return SKR_OK;
}

static bool is_all_left_to_right(const skr_text_buffer *buffer, size_t first, size_t end) {
  bool left_to_right = buffer->chars.items[first].direction != SKR_TEXT_RIGHT_TO_LEFT;
  uint32_t checked = 0;
  for (size_t i = first; left_to_right && i < end; i++) {
    left_to_right = buffer->codepoints.items[i] < SKR_FIRST_RIGHT_TO_LEFT ||
                    !skr_may_be_right_to_left(buffer->codepoints.items[i]);
    uint32_t number = buffer->chars.items[i].embedding;
    for (; number && number != checked; number = buffer->embeddings.items[number - 1].outer)
      left_to_right &= !buffer->embeddings.items[number - 1].right_to_left;
    checked = buffer->chars.items[i].embedding;
  }
  return left_to_right;
}

skr_status skr_resolve_levels(skr_typesetter *typesetter, skr_text_buffer *buffer, size_t first,
                              size_t end) {
  skr_char_info *chars = buffer->chars.items;
  if (is_all_left_to_right(buffer, first, end)) {
    chars[first].direction = SKR_TEXT_LEFT_TO_RIGHT;
    return SKR_OK;
  }
  bidi_chunk chunk = {.env = typesetter->env, .buffer = buffer};
  chunk.positions =
      skr_alloc(chunk.env, SKR_MIN(end - first, MAX_CHUNK_LENGTH), sizeof *chunk.positions);
  const skr_status status = chunk.positions ? resolve_paragraph(&chunk, chars, first, end)
                                            : skr_memory_failure(chunk.env);
  skr_free(chunk.positions);
  skr_free(chunk.text.items);
  return status;
}
