// Spells a paragraph's embeddings as control characters, and hands it to FriBidi. That is done only
// for a paragraph in which something may run leftwards.
#include "text/bidi.h"

#include "text/unicode.h"

#include <fribidi.h>

enum {
  EMBED_LTR = 0x202A, // each of these three is followed by its leftward twin
  OVERRIDE_LTR = 0x202D,
  ISOLATE_LTR = 0x2066,
  ISOLATE_AUTO = 0x2068,
  END_EMBEDDING = 0x202C,
  END_ISOLATE = 0x2069,
};

// FriBidi takes quadratic time over brackets and isolates, so a longer paragraph is resolved in
// pieces. No line of a picture is that long.
enum { LONGEST_PIECE = 4096 };

typedef struct spelling {
  skr_env *env;
  const skr_passage *passage;
  SKR_ARRAY(FriBidiChar) text;
  uint32_t *places; // of the piece's letters in `text`
} spelling;

static skr_status spell_control(spelling *to, const skr_embedding *embedding, bool opening) {
  const skr_embedding_kind kind = embedding->kind;
  const bool isolates = kind != SKR_EMBED && kind != SKR_OVERRIDE;
  const bool embeds = kind != SKR_ISOLATE && kind != SKR_ISOLATE_AUTO;
  if (opening && isolates)
    SKR_TRY(
        skr_array_push(to->env, &to->text,
                       kind == SKR_ISOLATE ? ISOLATE_LTR + embedding->leftwards : ISOLATE_AUTO));
  const uint32_t opener = (kind == SKR_EMBED ? EMBED_LTR : OVERRIDE_LTR) + embedding->leftwards;
  if (embeds)
    SKR_TRY(skr_array_push(to->env, &to->text, opening ? opener : END_EMBEDDING));
  return !opening && isolates ? skr_array_push(to->env, &to->text, END_ISOLATE) : SKR_OK;
}

// An outer embedding has the lesser number.
static skr_status spell_change(spelling *to, uint32_t before, uint32_t after) {
  if (before == after)
    return SKR_OK;
  const skr_embedding *inner = &to->passage->embeddings.items[SKR_MAX(before, after) - 1];
  if (before > after) {
    SKR_TRY(spell_control(to, inner, false));
    return spell_change(to, inner->outer, after);
  }
  SKR_TRY(spell_change(to, before, inner->outer));
  return spell_control(to, inner, true);
}

// Spells a piece from `first` on, and moves `*end` back to where it stops.
static skr_status spell(spelling *to, size_t first, size_t *end) {
  uint32_t embedding = 0;
  to->text.count = 0;
  size_t i = first;
  for (; i < *end && to->text.count < LONGEST_PIECE; i++) {
    SKR_TRY(spell_change(to, embedding, to->passage->letters.items[i].embedding));
    embedding = to->passage->letters.items[i].embedding;
    to->places[i - first] = to->text.count;
    SKR_TRY(skr_array_push(to->env, &to->text, to->passage->text.items[i]));
  }
  *end = i;
  return spell_change(to, embedding, 0);
}

static skr_status resolve_piece(const spelling *piece, skr_letter *letters, size_t count,
                                FriBidiParType *direction) {
  const size_t length = piece->text.count;
  FriBidiCharType *types = skr_alloc(
      piece->env, length, sizeof *types + sizeof(FriBidiBracketType) + sizeof(FriBidiLevel));
  if (!types)
    return skr_memory_failure(piece->env);
  FriBidiBracketType *brackets = types + length;
  FriBidiLevel *levels = (FriBidiLevel *)(brackets + length);
  fribidi_get_bidi_types(piece->text.items, (int)length, types);
  fribidi_get_bracket_types(piece->text.items, (int)length, types, brackets);
  const bool done =
      fribidi_get_par_embedding_levels_ex(types, brackets, (int)length, direction, levels);
  for (size_t i = 0; done && i < count; i++)
    letters[i].level = (uint8_t)levels[piece->places[i]];
  skr_free(types);
  return done ? SKR_OK
              : skr_fail(piece->env, SKR_ERROR_MEMORY, "out of memory while ordering text");
}

static skr_status resolve(spelling *piece, skr_letter *letters, size_t first, size_t end) {
  static const FriBidiParType directions[] = {FRIBIDI_PAR_ON, FRIBIDI_PAR_LTR, FRIBIDI_PAR_RTL};
  FriBidiParType direction = directions[letters[first].direction];
  for (size_t start = first, stop; start < end; start = stop) {
    stop = end;
    SKR_TRY(skr_check_clock(piece->env));
    SKR_TRY(spell(piece, start, &stop));
    SKR_TRY(resolve_piece(piece, letters + start, stop - start, &direction));
  }
  letters[first].direction =
      FRIBIDI_IS_RTL(direction) ? SKR_TEXT_RIGHT_TO_LEFT : SKR_TEXT_LEFT_TO_RIGHT;
  return SKR_OK;
}

static bool is_all_rightwards(const skr_passage *passage, size_t first, size_t end) {
  bool rightwards = passage->letters.items[first].direction != SKR_TEXT_RIGHT_TO_LEFT;
  uint32_t checked = 0;
  for (size_t i = first; rightwards && i < end; i++) {
    rightwards = passage->text.items[i] < 0x590 || !skr_may_run_leftwards(passage->text.items[i]);
    uint32_t number = passage->letters.items[i].embedding;
    for (; number && number != checked; number = passage->embeddings.items[number - 1].outer)
      rightwards &= !passage->embeddings.items[number - 1].leftwards;
    checked = passage->letters.items[i].embedding;
  }
  return rightwards;
}

skr_status skr_resolve_levels(skr_typesetter *typesetter, skr_passage *passage, size_t first,
                              size_t end) {
  skr_letter *letters = passage->letters.items;
  if (is_all_rightwards(passage, first, end)) {
    letters[first].direction = SKR_TEXT_LEFT_TO_RIGHT;
    return SKR_OK;
  }
  spelling piece = {typesetter->env, passage, {0}, NULL};
  piece.places = skr_alloc(piece.env, SKR_MIN(end - first, LONGEST_PIECE), sizeof *piece.places);
  const skr_status status =
      piece.places ? resolve(&piece, letters, first, end) : skr_memory_failure(piece.env);
  skr_free(piece.places);
  skr_free(piece.text.items);
  return status;
}
