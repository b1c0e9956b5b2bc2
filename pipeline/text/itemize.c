// Cuts a passage into paragraphs, and those into runs.
#include "text/bidi.h"
#include "text/match.h"
#include "text/run.h"
#include "text/unicode.h"

#include <string.h>

// Longer runs are cut, at a space if one comes in time, so that the clock is looked at.
enum { LONG_RUN = 2048, LONGEST_RUN = 4096 };

// HarfBuzz takes quadratic time over a pile of marks, so a higher one is shaped in parts.
enum { LONGEST_GRAPHEME = 128 };

// Common, inherited and unknown characters take the script of their neighbours.
static hb_script_t script_of(const skr_font_libraries *libraries, uint32_t c) {
  if (c < 0x80)
    return (c | 0x20) >= 'a' && (c | 0x20) <= 'z' ? HB_SCRIPT_LATIN : HB_SCRIPT_COMMON;
  const hb_script_t script = hb_unicode_script(libraries->unicode, c);
  if (script == HB_SCRIPT_KATAKANA) // the two share their OpenType tag
    return HB_SCRIPT_HIRAGANA;
  return script == HB_SCRIPT_INHERITED || script == HB_SCRIPT_UNKNOWN ? HB_SCRIPT_COMMON : script;
}

// Turns a letter into a capital where the font has no small one, and says if it is to be reduced.
static bool synthesise_capital(skr_typesetter *typesetter, skr_caps caps, const skr_font *font,
                               uint32_t *c) {
  uint32_t tags[2];
  if (caps == SKR_CAPS_TITLING || skr_caps_features(typesetter->libraries, caps, font, tags))
    return false;
  const uint32_t capital = skr_upper_case(*c);
  if (caps == SKR_CAPS_UNICASE)
    return skr_lower_case(*c) != *c;
  const bool was_small = capital != *c;
  *c = capital;
  return was_small || caps == SKR_CAPS_ALL_SMALL || caps == SKR_CAPS_ALL_PETITE;
}

// The grapheme at `run->first` as a run of its own. `before` is the run that it may join.
static skr_status describe_grapheme(skr_typesetter *typesetter, skr_passage *passage,
                                    const skr_run *before, skr_run *run) {
  uint32_t *text = passage->text.items;
  const skr_letter *letters = passage->letters.items;
  const size_t at = run->first;
  skr_type *type = letters[at].type;
  const size_t limit = SKR_MIN(run->paragraph_end, at + LONGEST_GRAPHEME);
  run->end = at + 1;
  if (run->end < limit && text[run->end] >= 0x300)
    run->end = skr_grapheme_end(typesetter->libraries, text, at, limit);
  run->script = script_of(typesetter->libraries, text[at]);
  run->upright = type->manner.stance == SKR_STANCE_UPRIGHT ||
                 (type->manner.stance == SKR_STANCE_MIXED && skr_is_upright(text[at]));
  run->font = type->font;
  if (!run->font || (run->end == at + 1 && skr_is_plain(type, text[at]))) {
    // There is nothing to choose.
  } else if (skr_is_unseen(text[at])) {
    if (before->end > before->first && letters[at - 1].type == type)
      run->font = before->font;
  } else {
    typesetter->line = letters[at].line;
    SKR_TRY(skr_choose_font(typesetter, type, text + at, run->end - at, &run->font));
  }
  run->reduced = type->manner.caps != SKR_CAPS_NORMAL && !type->manner.never_reduce && run->font &&
                 synthesise_capital(typesetter, type->manner.caps, run->font, &text[at]);
  return SKR_OK;
}

static bool may_join(const skr_passage *passage, const skr_run *run, const skr_run *next) {
  const skr_letter *first = &passage->letters.items[run->first];
  const skr_letter *letter = &passage->letters.items[next->first];
  const size_t length = run->end - run->first;
  return letter->boundary < SKR_NEW_RUN && letter->type == first->type &&
         letter->level == first->level && next->font == run->font &&
         next->end - next->first < LONGEST_GRAPHEME && next->upright == run->upright &&
         next->reduced == run->reduced &&
         (next->script == run->script || next->script == HB_SCRIPT_COMMON ||
          run->script == HB_SCRIPT_COMMON) &&
         (length < LONG_RUN || (length < LONGEST_RUN && passage->text.items[next->first] != ' '));
}

// The styles of one family have letters of much the same shapes, and so the same need of kerning.
static bool may_kern(const skr_passage *passage, const skr_run *run, const skr_run *next) {
  const skr_letter *letter = &passage->letters.items[next->first], *last = letter - 1;
  return letter->boundary == SKR_NO_LIGATURE && run->font && next->font &&
         run->font != next->font && letter->level == last->level && last->level % 2 == 0 &&
         letter->type->manner.size == last->type->manner.size && !run->upright && !next->upright &&
         !run->reduced && !next->reduced &&
         run->font->design.oblique == next->font->design.oblique &&
         run->font->face->traits.slant == next->font->face->traits.slant &&
         strcmp(run->font->face->family, next->font->face->family) == 0;
}

static skr_status shape_paragraph(skr_typesetter *typesetter, skr_passage *passage, size_t first,
                                  size_t end) {
  SKR_TRY(skr_resolve_levels(typesetter, passage, first, end));
  const skr_letter *letters = passage->letters.items;
  skr_run run = {.first = first, .end = first};
  while (run.end < end) {
    skr_run next = {.first = run.end, .paragraph = first, .paragraph_end = end};
    SKR_TRY(describe_grapheme(typesetter, passage, &run, &next));
    if (run.end > run.first && may_join(passage, &run, &next)) {
      run.end = next.end;
      run.script = run.script == HB_SCRIPT_COMMON ? next.script : run.script;
      continue;
    }
    if (run.end > run.first) {
      SKR_TRY(skr_shape_run(typesetter, passage, &run));
      if (may_kern(passage, &run, &next))
        SKR_TRY(skr_kern_run(typesetter, passage, &run));
    }
    // A full stop after an Arabic word in an English sentence is not an Arabic one.
    if (next.script == HB_SCRIPT_COMMON && run.end > run.first &&
        letters[next.first].level >= letters[run.first].level)
      next.script = run.script;
    run = next;
  }
  return skr_shape_run(typesetter, passage, &run);
}

skr_status skr_passage_shape(skr_typesetter *typesetter, skr_passage *passage) {
  const size_t count = passage->letters.count;
  passage->clusters.count = passage->glyphs.count = 0;
  for (size_t first = 0, end; first < count; first = end) {
    for (end = first + 1; end < count && passage->letters.items[end].boundary != SKR_NEW_PARAGRAPH;)
      end++;
    SKR_TRY(shape_paragraph(typesetter, passage, first, end));
  }
  SKR_TRY(skr_array_reserve(typesetter->env, &passage->clusters, 1));
  passage->clusters.items[passage->clusters.count] =
      (skr_cluster){.letter = count, .glyph = passage->glyphs.count};
  return SKR_OK;
}
