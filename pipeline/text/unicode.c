// Character classes as tables of ranges, and the boundaries of graphemes.
#include "text/unicode.h"

#include "text/libraries.h"

typedef struct range {
  uint32_t first, last;
} range;

#define WITHIN(ranges, c) within(ranges, SKR_COUNT_OF(ranges), c)

// The ranges are in order.
static bool within(const range *ranges, size_t count, uint32_t c) {
  for (size_t i = 0; i < count && c >= ranges[i].first; i++)
    if (c <= ranges[i].last)
      return true;
  return false;
}

bool skr_is_ignorable(uint32_t c) {
  static const range ranges[] = {
      {0xAD, 0xAD},     {0x34F, 0x34F},     {0x61C, 0x61C},    {0x17B4, 0x17B5}, {0x180B, 0x180E},
      {0x200B, 0x200F}, {0x202A, 0x202E},   {0x2060, 0x206F},  {0xFE00, 0xFE0F}, {0xFEFF, 0xFEFF},
      {0xFFF0, 0xFFF8}, {0x1D173, 0x1D17A}, {0xE0000, 0xE0FFF}};
  return WITHIN(ranges, c);
}

bool skr_is_emoji(uint32_t c) {
  static const range ranges[] = {
      {0x231A, 0x231B},   {0x23E9, 0x23EC},   {0x23F0, 0x23F0},   {0x23F3, 0x23F3},
      {0x25FD, 0x25FE},   {0x2614, 0x2615},   {0x2648, 0x2653},   {0x267F, 0x267F},
      {0x2693, 0x2693},   {0x26A1, 0x26A1},   {0x26AA, 0x26AB},   {0x26BD, 0x26BE},
      {0x26C4, 0x26C5},   {0x26CE, 0x26CE},   {0x26D4, 0x26D4},   {0x26EA, 0x26EA},
      {0x26F2, 0x26F3},   {0x26F5, 0x26F5},   {0x26FA, 0x26FA},   {0x26FD, 0x26FD},
      {0x2705, 0x2705},   {0x270A, 0x270B},   {0x2728, 0x2728},   {0x274C, 0x274C},
      {0x274E, 0x274E},   {0x2753, 0x2755},   {0x2757, 0x2757},   {0x2795, 0x2797},
      {0x27B0, 0x27B0},   {0x27BF, 0x27BF},   {0x2B1B, 0x2B1C},   {0x2B50, 0x2B50},
      {0x2B55, 0x2B55},   {0x1F004, 0x1F004}, {0x1F0CF, 0x1F0CF}, {0x1F18E, 0x1F18E},
      {0x1F191, 0x1F19A}, {0x1F1E6, 0x1F251}, {0x1F300, 0x1F64F}, {0x1F680, 0x1F6FF},
      {0x1F7E0, 0x1F7F0}, {0x1F90C, 0x1F9FF}, {0x1FA70, 0x1FAFF}};
  return WITHIN(ranges, c);
}

// The brackets and dashes of East Asian text count as upright: fonts have vertical forms of them.
bool skr_is_upright(uint32_t c) {
  static const range ranges[] = {
      {0xA7, 0xA7},       {0xA9, 0xA9},       {0xAE, 0xAE},       {0xB1, 0xB1},
      {0xBC, 0xBE},       {0xD7, 0xD7},       {0xF7, 0xF7},       {0x1100, 0x11FF},
      {0x1401, 0x167F},   {0x2016, 0x2016},   {0x2020, 0x2021},   {0x2030, 0x2031},
      {0x203B, 0x203C},   {0x2047, 0x2049},   {0x2100, 0x2101},   {0x2103, 0x2109},
      {0x2116, 0x2117},   {0x211E, 0x2123},   {0x2150, 0x2189},   {0x221E, 0x221E},
      {0x2234, 0x2235},   {0x2300, 0x2307},   {0x230C, 0x231F},   {0x23D1, 0x23DB},
      {0x23E2, 0x24FF},   {0x25A0, 0x2619},   {0x2620, 0x2767},   {0x2776, 0x2793},
      {0x2B12, 0x2B2F},   {0x2B50, 0x2B59},   {0x2E80, 0xA4CF},   {0xA960, 0xA97F},
      {0xAC00, 0xD7FF},   {0xE000, 0xFAFF},   {0xFE10, 0xFE1F},   {0xFE30, 0xFE6F},
      {0xFF01, 0xFF60},   {0xFFE0, 0xFFE7},   {0xFFFC, 0xFFFD},   {0x13000, 0x1467F},
      {0x16FE0, 0x1B2FF}, {0x1D000, 0x1D37F}, {0x1F000, 0x1F7FF}, {0x1F900, 0x1FAFF},
      {0x20000, 0x3FFFD}};
  return WITHIN(ranges, c);
}

bool skr_may_be_right_to_left(uint32_t c) {
  static const range ranges[] = {{0x590, 0x8FF},     {0x200F, 0x200F},  {0x202A, 0x202E},
                                 {0x2066, 0x2069},   {0xFB1D, 0xFDFF},  {0xFE70, 0xFEFE},
                                 {0x10800, 0x10FFF}, {0x1E800, 0x1EFFF}};
  return WITHIN(ranges, c);
}

static bool is_regional_indicator(uint32_t c) {
  return c >= 0x1F1E6 && c <= 0x1F1FF;
}

static bool extends(uint32_t c) {
  // Thai and Lao AM, Hangul vowels and finals, joiners, voicing marks, skin tones and tags.
  static const range ranges[] = {{0xE33, 0xE33},    {0xEB3, 0xEB3},   {0x1160, 0x11FF},
                                 {0x200C, 0x200D},  {0xFF9E, 0xFF9F}, {0x1F3FB, 0x1F3FF},
                                 {0xE0020, 0xE007F}};
  const hb_unicode_general_category_t category = hb_unicode_general_category(skr_unicode_data(), c);
  return category == HB_UNICODE_GENERAL_CATEGORY_NON_SPACING_MARK ||
         category == HB_UNICODE_GENERAL_CATEGORY_SPACING_MARK ||
         category == HB_UNICODE_GENERAL_CATEGORY_ENCLOSING_MARK || WITHIN(ranges, c);
}

// The rules of annex 29 that matter for choosing a font: a pair of regional indicators is a flag,
// marks extend their base, and a zero-width joiner links pictographs.
size_t skr_grapheme_end(const uint32_t *text, size_t start, size_t end) {
  static const range pictographs[] = {{0x2190, 0x2BFF}, {0x1F000, 0x1FAFF}};
  size_t at = start + 1;
  if (at < end && is_regional_indicator(text[start]) && is_regional_indicator(text[at]))
    at++;
  for (; at < end && text[at] >= SKR_FIRST_COMBINING_MARK; at++) {
    const bool joined = text[at - 1] == SKR_ZERO_WIDTH_JOINER && WITHIN(pictographs, text[at]);
    if (!joined && !extends(text[at]))
      break;
  }
  return at;
}
