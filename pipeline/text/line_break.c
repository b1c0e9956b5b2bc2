// libunibreak applies Unicode's annex 14. Browsers depart from that at spaces and within ASCII, and
// labels are sized for where a browser breaks them, so those pairs follow Chromium.
#include "text/line_break.h"

#include "os/thread.h"
#include "text/libraries.h"
#include "text/unicode.h"

#include <linebreak.h>
#include <string.h>

// libunibreak fills a global table at its start, which must happen once and before any thread reads
// it.
static void start_libunibreak(void) {
  enum { UNSTARTED, STARTING, READY };
  static atomic_int state;
  if (atomic_compare_exchange_strong(&state, &(int){UNSTARTED}, STARTING)) {
    init_linebreak();
    atomic_store(&state, READY);
  }
  while (atomic_load(&state) != READY)
    skr_thread_yield();
}

static hb_unicode_general_category_t category_of(uint32_t c) {
  return hb_unicode_general_category(skr_unicode_data(), c);
}

bool skr_is_word_character(uint32_t c) {
  const hb_unicode_general_category_t category = category_of(c);
  return category >= HB_UNICODE_GENERAL_CATEGORY_LOWERCASE_LETTER &&
         category <= HB_UNICODE_GENERAL_CATEGORY_OTHER_NUMBER;
}

static bool is_among(const char *characters, uint32_t c) {
  while (*characters)
    if (skr_utf8_next(&characters) == c)
      return true;
  return false;
}

// Chromium's rule between two ASCII characters: a line may break after "-" or "?", and before an
// opening bracket that follows punctuation. So "a/b" and "a|b" stay whole, unlike in the annex.
static bool breaks_within_ascii(uint32_t before, uint32_t after) {
  if (before == '-')
    return !is_among("!$),./:;?]}", after);
  if (before == '?')
    return !is_among("!\"'),./:;?]}", after);
  return is_among("(<[{", after) && is_among("!\"#%&)*+,.:;=>\\]|}~", before);
}

static bool is_alphabetic(uint32_t c) {
  return skr_is_word_character(c) && !skr_is_upright(c);
}

// The annex's classes PR and PO, as far as labels use them.
static bool is_prefix_or_unit(uint32_t c) {
  return category_of(c) == HB_UNICODE_GENERAL_CATEGORY_CURRENCY_SYMBOL ||
         is_among("%+\\\u00B0\u00B1\u2030\u2032\u2033\u2103\u2109\u2116\u2212\uFF05", c);
}

// Debian 12's libunibreak knows the annex of 2012. These are the later changes that labels meet.
static bool with_later_rules(uint32_t before, uint32_t after, bool allowed) {
  if (after == SKR_ELLIPSIS || (is_prefix_or_unit(after) && is_alphabetic(before)) ||
      (is_prefix_or_unit(before) && is_alphabetic(after)))
    return false;
  const bool wide_bracket =
      category_of(after) == HB_UNICODE_GENERAL_CATEGORY_OPEN_PUNCTUATION && skr_is_upright(after);
  return allowed || (wide_bracket && skr_is_word_character(before));
}

void skr_find_line_breaks(const uint32_t *text, size_t count, bool *allowed) {
  uint32_t all_bits = 0;
  for (size_t i = 0; i < count; i++)
    all_bits |= text[i];
  // libunibreak gives a verdict on the gap after each character. To save an allocation they go into
  // `allowed`, and the loop runs backwards so that each is read before it is overwritten.
  char *verdicts = (char *)allowed;
  if (all_bits >= 0x80) {
    start_libunibreak();
    set_linebreaks_utf32(text, count, NULL, verdicts);
  }
  for (size_t i = count; i-- > 1;) {
    const uint32_t before = text[i - 1], after = text[i];
    if (after == ' ' || after == SKR_ZERO_WIDTH_SPACE)
      allowed[i] = false;
    else if (before == ' ' || before == '\t' || before == SKR_OBJECT_CHARACTER ||
             after == SKR_OBJECT_CHARACTER)
      allowed[i] = true;
    else if ((before | after) < 0x80)
      allowed[i] = breaks_within_ascii(before, after);
    else
      allowed[i] = with_later_rules(before, after, verdicts[i - 1] <= LINEBREAK_ALLOWBREAK);
  }
  if (count)
    allowed[0] = false;
}
