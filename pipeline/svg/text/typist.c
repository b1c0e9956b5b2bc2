// The white space rules of CSS Text 3, and changes of case.
#include "svg/text/typist.h"

#include "text/line_break.h"
#include "text/unicode.h"

#include <inttypes.h>
#include <strings.h>

enum {
  DOTTED_CAPITAL_I = 0x130,
  DOTLESS_I = 0x131,
  CAPITAL_SIGMA = 0x3A3,
  FINAL_SIGMA = 0x3C2,
  RIGHT_QUOTE = 0x2019,
  LINE_SEPARATOR = 0x2028,
  PARAGRAPH_SEPARATOR = 0x2029,
};

skr_status skr_type_character(skr_typist *typist, uint32_t c, skr_letter letter) {
  typist->previous = c == '\n' ? 0 : c;
  typist->collapsible = false;
  return skr_passage_add(typist->svg->env, typist->passage, c, letter);
}

void skr_type_nothing(skr_typist *typist) {
  typist->previous = typist->previous ? SKR_OBJECT_CHARACTER : 0;
}

void skr_end_line(skr_typist *typist) {
  typist->passage->text.count -= typist->collapsible;
  typist->passage->letters.count -= typist->collapsible;
  typist->collapsible = false;
  typist->previous = 0;
}

static bool is_in_word(uint32_t c) {
  return c == '\'' || c == RIGHT_QUOTE || c == '_' || skr_is_word_character(c);
}

static bool is_turkic(const char *language) {
  return language && (strncasecmp(language, "tr", 2) == 0 || strncasecmp(language, "az", 2) == 0) &&
         (language[2] == 0 || language[2] == '-');
}

// The capitals of a letter that has several, such as a ligature; or NULL.
static const char *several_capitals(uint32_t c) {
  static const struct {
    uint32_t letter;
    const char *capitals;
  } letters[] = {{0xDF, "SS"},
                 {0x149, "\u02BCN"},
                 {0x1F0, "J\u030C"},
                 {0x390, "\u0399\u0308\u0301"},
                 {0x3B0, "\u03A5\u0308\u0301"},
                 {0x587, "\u0535\u0552"},
                 {0xFB00, "FF"},
                 {0xFB01, "FI"},
                 {0xFB02, "FL"},
                 {0xFB03, "FFI"},
                 {0xFB04, "FFL"},
                 {0xFB05, "ST"},
                 {0xFB06, "ST"}};
  for (size_t i = 0; i < SKR_COUNT_OF(letters) && letters[i].letter <= c; i++)
    if (letters[i].letter == c)
      return letters[i].capitals;
  return NULL;
}

static skr_status type_in_case(skr_typist *typist, uint32_t c, const char *rest,
                               const skr_text_style *style, skr_letter letter) {
  const bool within = is_in_word(typist->previous);
  const char *capitals = style->text_case == SKR_CASE_UPPER ? several_capitals(c) : NULL;
  if (style->text_case == SKR_CASE_LOWER) {
    if (c == CAPITAL_SIGMA && within && !is_in_word(skr_utf8_next(&rest)))
      c = FINAL_SIGMA;
    else
      c = c == 'I' && is_turkic(style->language) ? DOTLESS_I : skr_lower_case(c);
  } else if (capitals) {
    for (c = skr_utf8_next(&capitals); *capitals; c = skr_utf8_next(&capitals))
      SKR_TRY(skr_type_character(typist, c, letter));
  } else if (style->text_case == SKR_CASE_UPPER || !within) {
    c = c == 'i' && is_turkic(style->language) ? DOTTED_CAPITAL_I : skr_upper_case(c);
  }
  return skr_type_character(typist, c, letter);
}

static skr_status type_blank(skr_typist *typist, uint32_t c, skr_blanks rule, skr_letter letter) {
  const bool collapses = rule < SKR_BLANKS_PRESERVE;
  if (c == '\n' && typist->breaks_lines && rule != SKR_BLANKS_COLLAPSE) {
    skr_end_line(typist);
    return skr_type_character(typist, c, letter);
  }
  // In SVG's text, a preserved space swallows others too.
  const bool swallowed = typist->previous == ' ' && (typist->collapsible || !typist->breaks_lines);
  if (collapses && (swallowed || !typist->previous))
    return SKR_OK;
  SKR_TRY(skr_type_character(typist, c == '\t' && typist->breaks_lines && !collapses ? c : ' ',
                             letter));
  typist->collapsible = collapses;
  return SKR_OK;
}

// A character takes about 300 bytes while its element is laid out, and a third of that afterwards.
// So one element may have far fewer than the whole document: 250,000 under the default limit.
static skr_status count_characters(skr_typist *typist, uint64_t count) {
  enum { INSTANCES_PER_CHARACTER = 40, ALWAYS_ALLOWED = 10000 };
  skr_env *env = typist->svg->env;
  *typist->total += count;
  if (*typist->total > ALWAYS_ALLOWED &&
      skr_check_limit(env, SKR_LIMIT_INSTANCES, *typist->total * INSTANCES_PER_CHARACTER) != SKR_OK)
    return skr_fail(env, SKR_ERROR_LIMIT,
                    "one element has %" PRIu64 " characters, which count as %d instances each: %s",
                    *typist->total, INSTANCES_PER_CHARACTER, env->message);
  return skr_svg_charge(typist->svg, count * SKR_CHARACTER_COST);
}

skr_status skr_type_text(skr_typist *typist, const char *text, const skr_text_style *style,
                         skr_letter letter) {
  uint64_t count = 0;
  for (const char *at = text; *at; at++)
    count += (*at & 0xC0) != 0x80;
  SKR_TRY(count_characters(typist, count));
  while (*text) {
    const uint32_t c = skr_utf8_next(&text);
    if (c <= ' ' && skr_is_blank((char)c))
      SKR_TRY(type_blank(typist, c, style->blanks, letter));
    else if (c == LINE_SEPARATOR || c == PARAGRAPH_SEPARATOR) // browsers show a blank, and go on
      SKR_TRY(skr_type_character(typist, ' ', letter));
    else if (style->text_case != SKR_CASE_NONE)
      SKR_TRY(type_in_case(typist, c, text, style, letter));
    else
      SKR_TRY(skr_type_character(typist, c, letter));
  }
  return SKR_OK;
}

skr_status skr_type_embedding(skr_typist *typist, const skr_style *style, uint32_t *embedding) {
  static const skr_embedding_kind kinds[] = {[SKR_UNICODE_BIDI_EMBED] = SKR_EMBED,
                                             [SKR_UNICODE_BIDI_ISOLATE] = SKR_ISOLATE,
                                             [SKR_UNICODE_BIDI_OVERRIDE] = SKR_OVERRIDE,
                                             [SKR_UNICODE_BIDI_ISOLATE_OVERRIDE] =
                                                 SKR_ISOLATE_OVERRIDE,
                                             [SKR_UNICODE_BIDI_PLAINTEXT] = SKR_ISOLATE_AUTO};
  if (style->box->unicode_bidi == SKR_UNICODE_BIDI_NORMAL)
    return SKR_OK;
  return skr_passage_embed(typist->svg->env, typist->passage, kinds[style->box->unicode_bidi],
                           style->text->right_to_left, embedding);
}
