// The text of MathML's tokens. Unicode has an alphabet for each style of letter in mathematics,
// which mathvariant selects. An identifier of one letter is italic unless that says otherwise.
#include "html/build.h"

#include "base/utf8.h"
#include "svg/style/math.h"

enum { LETTERS = 26, ALPHA = 0x3B1, OMEGA = 0x3C9, ITALIC_ALPHA = 0x1D6FC };

// In the order of the values of mathvariant below.
typedef enum alphabet { ITALIC, SCRIPT, FRAKTUR, DOUBLE_STRUCK } alphabet;

// Any other character stays as it is.
static uint32_t styled_letter(uint32_t c, alphabet style) {
  // Each has A to Z and then a to z, but for the letters that Unicode had elsewhere already.
  static const struct {
    uint32_t first;
    const char *exceptions; // pairs of a letter and what it becomes
  } alphabets[] = {
      [ITALIC] = {0x1D434, "h\u210E"},
      [SCRIPT] = {0x1D49C,
                  "B\u212CE\u2130F\u2131H\u210BI\u2110L\u2112M\u2133R\u211Be\u212Fg\u210Ao\u2134"},
      [FRAKTUR] = {0x1D504, "C\u212DH\u210CI\u2111R\u211CZ\u2128"},
      [DOUBLE_STRUCK] = {0x1D538, "C\u2102H\u210DN\u2115P\u2119Q\u211AR\u211DZ\u2124"}};
  if (style == ITALIC && c >= ALPHA && c <= OMEGA)
    return c - ALPHA + ITALIC_ALPHA;
  if (c >= 0x80 || !skr_is_letter((char)c))
    return c;
  for (const char *pair = alphabets[style].exceptions; *pair;) {
    const uint32_t letter = skr_utf8_next(&pair), other = skr_utf8_next(&pair);
    if (letter == c)
      return other;
  }
  return alphabets[style].first + (c >= 'a' ? c - 'a' + LETTERS : c - 'A');
}

// The math italic letter if the token's own font has it, and otherwise the plain one in italics.
static skr_status add_variable(skr_box_builder *container, skr_open_parent *token, uint32_t c) {
  skr_svg *svg = container->html->svg;
  skr_run_style *run_style;
  uint32_t glyph;
  double advance;
  SKR_TRY(skr_svg_ensure_text(svg, token->node));
  SKR_TRY(skr_svg_run_style(svg, token->style->text, &container->html->item->scope,
                            SKR_GLYPHS_ALONG_LINE, &run_style));
  if (run_style->font &&
      skr_font_character(run_style->font, styled_letter(c, ITALIC), &glyph, &advance))
    return skr_add_character(container, token, styled_letter(c, ITALIC));
  // Run styles are found by the address of a text style, so the copy lasts as long as they do.
  skr_text_style *text = skr_arena_alloc(svg->env, &svg->arena, sizeof *text);
  skr_style *italic = skr_inherited_style(container->html, token->style);
  if (!text || !italic)
    return skr_memory_failure(svg->env);
  *text = *token->style->text;
  text->slant = SKR_CSS_SLANT_ITALIC;
  italic->text = text;
  SKR_TRY(skr_svg_charge(svg, SKR_BOX_COST));
  return skr_add_character(
      container, &(skr_open_parent){.outer = token, .node = token->node, .style = italic}, c);
}

skr_status skr_add_math_text(skr_box_builder *container, skr_open_parent *token, const char *text) {
  const char *variant = skr_node_get(token->node, SKR_ATTR_MATHVARIANT);
  const int style = skr_parse_keyword(variant, "? " SKR_MATH_ALPHABETS, -1);
  const char *rest = skr_skip_blanks(text);
  const uint32_t first = skr_utf8_next(&rest);
  if (!variant && skr_math_kind_of(token->node) == SKR_MATH_IDENTIFIER &&
      styled_letter(first, ITALIC) != first && !*skr_skip_blanks(rest) &&
      !token->node->first_child->next)
    return add_variable(container, token, first);
  if (style <= ITALIC)
    return skr_add_text(container, token, text);
  while (*text) {
    char letter[5] = "";
    skr_utf8_put(letter, styled_letter(skr_utf8_next(&text), style));
    SKR_TRY(skr_add_text(container, token, letter));
  }
  return SKR_OK;
}
