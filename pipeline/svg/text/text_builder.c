// The white space processing and the case transforms of CSS Text 3.
#include "svg/text/text_builder.h"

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
};

skr_status skr_text_builder_add_verbatim(skr_text_builder *builder, uint32_t c,
                                         skr_char_info info) {
  builder->previous = c == '\n' ? 0 : c;
  builder->collapsible = false;
  return skr_text_buffer_add(builder->svg->env, builder->buffer, c, info);
}

void skr_text_builder_skip(skr_text_builder *builder) {
  builder->previous = builder->previous ? SKR_OBJECT_CHARACTER : 0;
}

void skr_text_builder_end_line(skr_text_builder *builder) {
  builder->buffer->codepoints.count -= builder->collapsible;
  builder->buffer->chars.count -= builder->collapsible;
  builder->collapsible = false;
  builder->previous = 0;
}

static bool is_in_word(uint32_t c) {
  return c == '\'' || c == RIGHT_QUOTE || c == '_' || skr_is_word_character(c);
}

static bool is_turkic(const char *language) {
  return language && (strncasecmp(language, "tr", 2) == 0 || strncasecmp(language, "az", 2) == 0) &&
         (language[2] == 0 || language[2] == '-');
}

// The upper case of a letter that becomes several, such as a ligature; or NULL.
static const char *several_capitals(uint32_t c) {
  static const struct {
    uint32_t small;
    const char *capitals;
  } mappings[] = {{0xDF, "SS"},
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
  for (size_t i = 0; i < SKR_COUNT_OF(mappings) && mappings[i].small <= c; i++)
    if (mappings[i].small == c)
      return mappings[i].capitals;
  return NULL;
}

// Applies text-transform to one character; `rest` is the text after it. Beyond the one-to-one
// mappings, a sigma at the end of a word has its own form, and Turkic languages keep the dot of an
// i.
static skr_status add_transformed(skr_text_builder *builder, uint32_t c, const char *rest,
                                  const skr_text_style *style, skr_char_info info) {
  const bool in_word = is_in_word(builder->previous);
  const char *capitals = style->text_case == SKR_CASE_UPPER ? several_capitals(c) : NULL;
  if (style->text_case == SKR_CASE_LOWER) {
    if (c == CAPITAL_SIGMA && in_word && !is_in_word(skr_utf8_next(&rest)))
      c = FINAL_SIGMA;
    else
      c = c == 'I' && is_turkic(style->language) ? DOTLESS_I : skr_lower_case(c);
  } else if (capitals) {
    for (c = skr_utf8_next(&capitals); *capitals; c = skr_utf8_next(&capitals))
      SKR_TRY(skr_text_builder_add_verbatim(builder, c, info));
  } else if (style->text_case == SKR_CASE_UPPER || !in_word) {
    c = c == 'i' && is_turkic(style->language) ? DOTTED_CAPITAL_I : skr_upper_case(c);
  }
  return skr_text_builder_add_verbatim(builder, c, info);
}

static skr_status add_white_space(skr_text_builder *builder, uint32_t c, skr_white_space mode,
                                  skr_char_info info) {
  const bool collapses = mode < SKR_SPACES_PRESERVE;
  if (c == '\n' && builder->breaks_lines && mode != SKR_SPACES_COLLAPSE) {
    skr_text_builder_end_line(builder);
    return skr_text_builder_add_verbatim(builder, c, info);
  }
  // A collapsible space after another one is dropped. In SVG that also goes after a preserved one.
  const bool follows_space =
      builder->previous == ' ' && (builder->collapsible || !builder->breaks_lines);
  if (collapses && (follows_space || !builder->previous))
    return SKR_OK;
  SKR_TRY(skr_text_builder_add_verbatim(
      builder, c == '\t' && builder->breaks_lines && !collapses ? c : ' ', info));
  builder->collapsible = collapses;
  return SKR_OK;
}

// A character takes about 300 bytes while its element is laid out, and a third of that afterwards.
// So one element may have far fewer than the whole document: 250,000 under the default limit.
static skr_status count_characters(skr_text_builder *builder, uint64_t count) {
  enum { INSTANCES_PER_CHARACTER = 40, ALWAYS_ALLOWED = 10000 };
  skr_env *env = builder->svg->env;
  *builder->total += count;
  if (*builder->total > ALWAYS_ALLOWED &&
      skr_check_limit(env, SKR_LIMIT_INSTANCES, *builder->total * INSTANCES_PER_CHARACTER) !=
          SKR_OK)
    return skr_explain_limit(
        env, "one element has %" PRIu64 " characters, which count as %d instances each: ",
        *builder->total, INSTANCES_PER_CHARACTER);
  return skr_svg_charge(builder->svg, count * SKR_CHARACTER_COST);
}

skr_status skr_text_builder_add(skr_text_builder *builder, const char *text,
                                const skr_text_style *style, skr_char_info info) {
  uint64_t count = 0;
  for (const char *at = text; *at; at++)
    count += (*at & 0xC0) != 0x80; // not a continuation byte
  SKR_TRY(count_characters(builder, count));
  while (*text) {
    const uint32_t c = skr_utf8_next(&text);
    if (c <= ' ' && skr_is_blank((char)c))
      SKR_TRY(add_white_space(builder, c, style->white_space, info));
    else if (c == SKR_LINE_SEPARATOR ||
             c == SKR_PARAGRAPH_SEPARATOR) // browsers show a space, and no new line
      SKR_TRY(skr_text_builder_add_verbatim(builder, ' ', info));
    else if (style->text_case != SKR_CASE_NONE)
      SKR_TRY(add_transformed(builder, c, text, style, info));
    else
      SKR_TRY(skr_text_builder_add_verbatim(builder, c, info));
  }
  return SKR_OK;
}

skr_status skr_text_builder_embed(skr_text_builder *builder, const skr_style *style,
                                  uint32_t *embedding) {
  static const skr_embedding_kind kinds[] = {[SKR_UNICODE_BIDI_EMBED] = SKR_EMBED,
                                             [SKR_UNICODE_BIDI_ISOLATE] = SKR_ISOLATE,
                                             [SKR_UNICODE_BIDI_OVERRIDE] = SKR_OVERRIDE,
                                             [SKR_UNICODE_BIDI_ISOLATE_OVERRIDE] =
                                                 SKR_ISOLATE_OVERRIDE,
                                             [SKR_UNICODE_BIDI_PLAINTEXT] = SKR_ISOLATE_AUTO};
  if (style->box->unicode_bidi == SKR_UNICODE_BIDI_NORMAL)
    return SKR_OK;
  return skr_text_buffer_embed(builder->svg->env, builder->buffer, kinds[style->box->unicode_bidi],
                               style->text->right_to_left, embedding);
}
