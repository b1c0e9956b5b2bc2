// Itemization: cuts a text buffer into paragraphs, and those into runs that HarfBuzz can shape at
// once. It goes grapheme by grapheme, choosing a font for each, and extends the current run while
// font, script, direction and style stay the same.
#include "base/scan.h"
#include "text/bidi.h"
#include "text/fallback.h"
#include "text/shape.h"
#include "text/unicode.h"

#include <string.h>

// A long run is cut, so that the time limit can be checked: at the first space past the soft limit,
// or else at the hard one.
enum { SOFT_RUN_LIMIT = 2048, HARD_RUN_LIMIT = 4096 };

// HarfBuzz takes quadratic time over a stack of combining marks, so a longer one is shaped in
// parts.
enum { MAX_GRAPHEME_LENGTH = 128 };

// Common, inherited and unknown characters take the script of their neighbours.
static hb_script_t script_of(uint32_t c) {
  if (c < 0x80)
    return skr_is_letter((char)c) ? HB_SCRIPT_LATIN : HB_SCRIPT_COMMON;
  const hb_script_t script = hb_unicode_script(skr_unicode_data(), c);
  if (script == HB_SCRIPT_KATAKANA) // the two share their OpenType tag
    return HB_SCRIPT_HIRAGANA;
  return script == HB_SCRIPT_INHERITED || script == HB_SCRIPT_UNKNOWN ? HB_SCRIPT_COMMON : script;
}

// Small capitals that the font lacks are drawn as smaller full capitals. This changes the character
// to suit, and returns whether to shrink it.
static bool synthesise_capital(skr_caps caps, const skr_font *font, uint32_t *c) {
  uint32_t tags[2];
  if (caps == SKR_CAPS_TITLING || skr_caps_features(caps, font, tags))
    return false;
  const uint32_t capital = skr_upper_case(*c);
  if (caps == SKR_CAPS_UNICASE)
    return skr_lower_case(*c) != *c;
  const bool was_small = capital != *c;
  *c = capital;
  return was_small || caps == SKR_CAPS_ALL_SMALL || caps == SKR_CAPS_ALL_PETITE;
}

// Makes a run of the one grapheme at `run->first`. `before` is the run that precedes it, and may be
// empty.
static skr_status describe_grapheme(skr_typesetter *typesetter, skr_text_buffer *buffer,
                                    const skr_run *before, skr_run *run) {
  uint32_t *text = buffer->codepoints.items;
  const skr_char_info *chars = buffer->chars.items;
  const size_t at = run->first;
  skr_run_style *style = chars[at].style;
  const size_t limit = SKR_MIN(run->paragraph_end, at + MAX_GRAPHEME_LENGTH);
  run->end = at + 1;
  if (run->end < limit && text[run->end] >= SKR_FIRST_COMBINING_MARK)
    run->end = skr_grapheme_end(text, at, limit);
  run->script = script_of(text[at]);
  run->upright = style->params.orientation == SKR_GLYPHS_UPRIGHT ||
                 (style->params.orientation == SKR_GLYPHS_MIXED && skr_is_upright(text[at]));
  run->font = style->font;
  if (!run->font || (run->end == at + 1 && skr_uses_first_font(style, text[at]))) {
    // There is nothing to choose.
  } else if (skr_is_invisible(text[at])) { // a joiner or the like must not split a run
    if (before->end > before->first && chars[at - 1].style == style)
      run->font = before->font;
  } else {
    typesetter->source_line = chars[at].source_line;
    SKR_TRY(skr_choose_font(typesetter, style, text + at, run->end - at, &run->font));
  }
  run->synthetic_caps = style->params.caps != SKR_CAPS_NORMAL && !style->params.no_synthetic_caps &&
                        run->font && synthesise_capital(style->params.caps, run->font, &text[at]);
  return SKR_OK;
}

static bool extends_run(const skr_text_buffer *buffer, const skr_run *run, const skr_run *next) {
  const skr_char_info *first = &buffer->chars.items[run->first];
  const skr_char_info *info = &buffer->chars.items[next->first];
  const size_t length = run->end - run->first;
  return info->boundary < SKR_NEW_RUN && info->style == first->style &&
         info->bidi_level == first->bidi_level && next->font == run->font &&
         next->end - next->first < MAX_GRAPHEME_LENGTH && next->upright == run->upright &&
         next->synthetic_caps == run->synthetic_caps &&
         (next->script == run->script || next->script == HB_SCRIPT_COMMON ||
          run->script == HB_SCRIPT_COMMON) &&
         (length < SOFT_RUN_LIMIT ||
          (length < HARD_RUN_LIMIT && buffer->codepoints.items[next->first] != ' '));
}

// Whether to kern across a change of font, as between a bold and a regular word. That is done only
// within one family, size and slant, whose letters have much the same shapes.
static bool may_kern(const skr_text_buffer *buffer, const skr_run *run, const skr_run *next) {
  const skr_char_info *info = &buffer->chars.items[next->first], *last = info - 1;
  return info->boundary == SKR_NO_LIGATURE && run->font && next->font && run->font != next->font &&
         info->bidi_level == last->bidi_level && !skr_runs_right_to_left(last) &&
         info->style->params.size == last->style->params.size && !run->upright && !next->upright &&
         !run->synthetic_caps && !next->synthetic_caps &&
         run->font->params.oblique == next->font->params.oblique &&
         run->font->face->traits.slant == next->font->face->traits.slant &&
         strcmp(run->font->face->family, next->font->face->family) == 0;
}

static skr_status shape_paragraph(skr_typesetter *typesetter, skr_text_buffer *buffer, size_t first,
                                  size_t end) {
  SKR_TRY(skr_resolve_levels(typesetter, buffer, first, end));
  const skr_char_info *chars = buffer->chars.items;
  skr_run run = {.first = first, .end = first};
  while (run.end < end) {
    skr_run next = {.first = run.end, .paragraph = first, .paragraph_end = end};
    SKR_TRY(describe_grapheme(typesetter, buffer, &run, &next));
    if (run.end > run.first && extends_run(buffer, &run, &next)) {
      run.end = next.end;
      run.script = run.script == HB_SCRIPT_COMMON ? next.script : run.script;
      continue;
    }
    if (run.end > run.first) {
      SKR_TRY(skr_shape_run(typesetter, buffer, &run));
      if (may_kern(buffer, &run, &next))
        SKR_TRY(skr_kern_run(typesetter, buffer, &run));
    }
    // Punctuation takes the script of the run before it, unless that was embedded more deeply: a
    // full stop after an Arabic word in an English sentence is not Arabic.
    if (next.script == HB_SCRIPT_COMMON && run.end > run.first &&
        chars[next.first].bidi_level >= chars[run.first].bidi_level)
      next.script = run.script;
    run = next;
  }
  return skr_shape_run(typesetter, buffer, &run);
}

skr_status skr_text_buffer_shape(skr_typesetter *typesetter, skr_text_buffer *buffer) {
  const size_t count = buffer->chars.count;
  buffer->clusters.count = buffer->glyphs.count = 0;
  for (size_t first = 0, end; first < count; first = end) {
    for (end = first + 1; end < count && buffer->chars.items[end].boundary != SKR_NEW_PARAGRAPH;)
      end++;
    SKR_TRY(shape_paragraph(typesetter, buffer, first, end));
  }
  SKR_TRY(skr_array_reserve(typesetter->env, &buffer->clusters, 1));
  buffer->clusters.items[buffer->clusters.count] =
      (skr_cluster){.first_char = count, .first_glyph = buffer->glyphs.count};
  return SKR_OK;
}
