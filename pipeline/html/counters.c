// CSS counters, which also number the items of lists, and the ways of writing their values.
#include "html/build.h"

#include "base/utf8.h"

#include <stdio.h>
#include <string.h>

enum { COUNTERS_PER_INSTANCE = 16 };

// The innermost counter of a name, or NULL.
static skr_status look_up(skr_html *html, const char *name, skr_counter **counter) {
  size_t i = html->counters.count;
  while (i > 0 && strcmp(html->counters.items[i - 1].name, name) != 0)
    i--;
  *counter = i > 0 ? &html->counters.items[i - 1] : NULL;
  return skr_svg_charge(html->svg, 1 + (html->counters.count - i) / COUNTERS_PER_INSTANCE);
}

// The new counter replaces one that the element or an earlier sibling has made.
static skr_status reset(skr_html *html, const skr_node *node, const char *name, double value,
                        skr_counter **counter) {
  const skr_counter made = {.name = name, .scope = node->parent, .value = value};
  SKR_TRY(look_up(html, name, counter));
  if (!*counter || (*counter)->scope != made.scope) {
    SKR_TRY(skr_array_push(html->svg->env, &html->counters, made));
    *counter = &html->counters.items[html->counters.count - 1];
  }
  **counter = made;
  return SKR_OK;
}

skr_status skr_find_counter(skr_html *html, const skr_node *node, const char *name,
                            skr_counter **counter) {
  SKR_TRY(look_up(html, name, counter));
  return *counter ? SKR_OK : reset(html, node, name, 0, counter);
}

// A reversed list with no start counts down to 1.
static skr_status reset_list(skr_html *html, const skr_node *list) {
  const bool reversed = skr_html_attribute(html, list, "reversed");
  double start = !reversed;
  for (const skr_node *child = list->first_child; reversed && child; child = child->next)
    start += child->tag == SKR_TAG_HTML_LI;
  skr_parse_number(skr_node_get(list, SKR_ATTR_START), &start);
  skr_counter *counter;
  SKR_TRY(reset(html, list, SKR_LIST_ITEM_COUNTER, reversed ? start + 1 : start - 1, &counter));
  counter->reversed = reversed;
  return SKR_OK;
}

skr_status skr_update_counters(skr_html *html, const skr_node *node, const skr_style *style) {
  const skr_box_style *box = style->box;
  bool counts_item = style->display == SKR_DISPLAY_LIST_ITEM;
  skr_counter *counter;
  if (node->tag == SKR_TAG_HTML_OL || node->tag == SKR_TAG_HTML_UL)
    SKR_TRY(reset_list(html, node));
  for (const skr_css_counter *given = box->counter_resets; given; given = given->next)
    SKR_TRY(reset(html, node, given->name, given->value, &counter));
  for (const skr_css_counter *given = box->counter_increments; given; given = given->next) {
    SKR_TRY(skr_find_counter(html, node, given->name, &counter));
    counter->value += given->value;
    counts_item &= strcmp(given->name, SKR_LIST_ITEM_COUNTER) != 0;
  }
  if (counts_item) {
    SKR_TRY(skr_find_counter(html, node, SKR_LIST_ITEM_COUNTER, &counter));
    counter->value += counter->reversed ? -1 : 1;
    skr_parse_number(skr_node_get(node, SKR_ATTR_VALUE), &counter->value);
  }
  for (const skr_css_counter *given = box->counter_sets; given; given = given->next) {
    SKR_TRY(skr_find_counter(html, node, given->name, &counter));
    counter->value = given->value;
  }
  return SKR_OK;
}

// ---- Counter styles. These functions return the end of what they wrote.

enum {
  LATIN_LETTERS = 26,
  GREEK_LETTERS = 24,
  ALPHA = 0x3B1,
  FINAL_SIGMA = 0x3C2,
  MAX_ROMAN = 3999
};

// The letters go a to z, then aa, ab and so on.
static char *spell_letters(char *text, int number, uint32_t first, int letters) {
  if (number > letters)
    text = spell_letters(text, (number - 1) / letters, first, letters);
  const uint32_t letter = first + (uint32_t)((number - 1) % letters);
  return text + skr_utf8_put(text, letter + (letter >= FINAL_SIGMA));
}

static char *spell_roman(char *text, int number, bool capitals) {
  static const struct {
    int value;
    char sign[3];
  } numerals[] = {{1000, "m"}, {900, "cm"}, {500, "d"}, {400, "cd"}, {100, "c"},
                  {90, "xc"},  {50, "l"},   {40, "xl"}, {10, "x"},   {9, "ix"},
                  {5, "v"},    {4, "iv"},   {1, "i"}};
  for (size_t i = 0; i < SKR_COUNT_OF(numerals); i++)
    for (; number >= numerals[i].value; number -= numerals[i].value)
      for (const char *sign = numerals[i].sign; *sign; sign++)
        *text++ = (char)(capitals ? *sign - 'a' + 'A' : *sign);
  return text;
}

// A number that a style cannot write is decimal.
void skr_spell_counter(double value, skr_list_style style, char text[SKR_COUNTER_TEXT_SIZE]) {
  static const char bullets[SKR_LIST_DECIMAL][4] = {"\u2022", "",       "\u25E6",
                                                    "\u25A0", "\u25B8", "\u25BE"};
  const int number = (int)skr_clamp(value, -1e9, 1e9);
  const bool roman = style == SKR_LIST_LOWER_ROMAN || style == SKR_LIST_UPPER_ROMAN;
  const bool latin = style == SKR_LIST_LOWER_ALPHA || style == SKR_LIST_UPPER_ALPHA;
  if (style < SKR_LIST_DECIMAL)
    memcpy(text, bullets[style], sizeof bullets[style]);
  else if (number > 0 && roman && number <= MAX_ROMAN)
    *spell_roman(text, number, style == SKR_LIST_UPPER_ROMAN) = 0;
  else if (number > 0 && latin)
    *spell_letters(text, number, style == SKR_LIST_UPPER_ALPHA ? 'A' : 'a', LATIN_LETTERS) = 0;
  else if (number > 0 && style == SKR_LIST_LOWER_GREEK)
    *spell_letters(text, number, ALPHA, GREEK_LETTERS) = 0;
  else
    snprintf(text, SKR_COUNTER_TEXT_SIZE, "%0*d", style == SKR_LIST_LEADING_ZERO ? 2 : 1, number);
}
