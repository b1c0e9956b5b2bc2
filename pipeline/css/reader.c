// The tokens of CSS: words, names, strings, URLs, brackets and comments.
#include "css/engine.h"

#include "base/utf8.h"

// clang-format off
const uint8_t skr_css_characters[256] = {
    ['0' ... '9'] = SKR_IN_NAME, ['A' ... 'Z'] = SKR_IN_NAME, ['a' ... 'z'] = SKR_IN_NAME,
    ['-'] = SKR_IN_NAME, ['_'] = SKR_IN_NAME, [0x80 ... 0xff] = SKR_IN_NAME,
    ['('] = SKR_PUNCTUATION, [')'] = SKR_PUNCTUATION, ['['] = SKR_PUNCTUATION, [']'] = SKR_PUNCTUATION, ['{'] = SKR_PUNCTUATION,
    ['}'] = SKR_PUNCTUATION, ['"'] = SKR_PUNCTUATION, ['\''] = SKR_PUNCTUATION, ['\\'] = SKR_PUNCTUATION, [','] = SKR_PUNCTUATION,
    [';'] = SKR_PUNCTUATION, [0] = SKR_PUNCTUATION,
};
// clang-format on

// One pass over `words`, with no copy and no call: most entries differ in their first letter.
int skr_find_keyword(const char *word, size_t size, const char *words) {
  if (size == 0)
    return -1;
  const char first = skr_lower(*word);
  for (int index = 0;; index += *words++ == ' ') {
    size_t same = *words == first;
    while (same > 0 && same < size && words[same] == skr_lower(word[same]))
      same++;
    words += same;
    if (same == size && (*words == ' ' || *words == '|' || !*words))
      return index;
    while (*words != ' ' && *words != '|')
      if (!*words++)
        return -1;
  }
}

int skr_read_keyword(skr_css_reader *r, const char *words) {
  const size_t size = skr_name_size(r->at);
  const int index = r->at[size] == '(' ? -1 : skr_find_keyword(r->at, size, words);
  if (index >= 0)
    r->at = skr_skip_blanks(r->at + size);
  return index;
}

int skr_read_function(skr_css_reader *r, const char *names) {
  const size_t size = skr_name_size(r->at);
  const int index = r->at[size] == '(' ? skr_find_keyword(r->at, size, names) : -1;
  if (index >= 0)
    r->at = skr_skip_blanks(r->at + size + 1);
  return index;
}

// ---- Names, strings and URLs

// From a backslash to the end of its escape. `code` is 0 unless the escape is a number.
static const char *skip_escape(const char *at, uint32_t *code) {
  const char *first = ++at;
  for (*code = 0; at - first < 6 && skr_hex_digit(*at) >= 0; at++)
    *code = *code * 16 + (uint32_t)skr_hex_digit(*at);
  if (at == first)
    return at + (*at != 0);
  if (*code == 0 || *code > 0x10ffff || (*code >= 0xd800 && *code < 0xe000))
    *code = SKR_REPLACEMENT_CHARACTER;
  return at + skr_is_blank(*at);
}

static const char *unescape(skr_styler *styler, const char *at, const char *end) {
  const size_t size = (size_t)(end - at);
  if (!memchr(at, '\\', size))
    return skr_css_intern(styler, at, size);
  styler->unescaped.count = 0;
  if (!skr_css_reserve(styler, &styler->unescaped, 2 * size))
    return NULL;
  char *out = styler->unescaped.items;
  while (at < end) {
    if (*at != '\\') {
      *out++ = *at++;
      continue;
    }
    uint32_t code = 0;
    const char escaped = at[1];
    at = skip_escape(at, &code);
    if (code)
      out += skr_utf8_put(out, code);
    else if (escaped && escaped != '\n')
      *out++ = escaped;
  }
  return skr_css_intern(styler, styler->unescaped.items, (size_t)(out - styler->unescaped.items));
}

// Steps over a name, and returns its start or NULL.
static const char *skip_name(skr_css_reader *r) {
  const char *start = r->at, *end = start;
  const char *first = start + (*start == '-');
  if (skr_is_digit(*first) || !(skr_is_name_character(*first) || *first == '\\'))
    return NULL;
  for (uint32_t code = 0; *(end += skr_name_size(end)) == '\\';)
    end = skip_escape(end, &code);
  r->at = end;
  return start;
}

const char *skr_scan_name(skr_css_reader *r) {
  const char *start = skip_name(r);
  return start ? unescape(r->styler, start, r->at) : NULL;
}

const char *skr_scan_uninterned_name(skr_css_reader *r) {
  const char *start = skip_name(r);
  if (!start)
    return NULL;
  const size_t size = (size_t)(r->at - start);
  if (memchr(start, '\\', size))
    return unescape(r->styler, start, r->at);
  char *copy = skr_css_alloc(r->styler, size + 1);
  return copy ? memcpy(copy, start, size) : NULL;
}

const char *skr_css_string_end(const char *quote) {
  const char stops[] = {*quote, '\\', '\n', 0};
  const char *at = quote + 1;
  for (uint32_t code = 0; *(at += strcspn(at, stops)) == '\\';)
    at = skip_escape(at, &code);
  return at;
}

const char *skr_scan_string(skr_css_reader *r) {
  const char *quote = r->at;
  const char *end = *quote == '"' || *quote == '\'' ? skr_css_string_end(quote) : NULL;
  if (!end || *end == '\n')
    return NULL;
  r->at = end + (*end != 0);
  return unescape(r->styler, quote + 1, end);
}

const char *skr_read_name(skr_css_reader *r) {
  const char *name = skr_scan_name(r);
  r->at = skr_skip_blanks(r->at);
  return name;
}

const char *skr_read_string(skr_css_reader *r) {
  const char *string = skr_scan_string(r);
  r->at = skr_skip_blanks(r->at);
  return string;
}

static const char *find_unescaped(const char *at, const char *stops_and_backslash) {
  for (uint32_t code = 0; *(at += strcspn(at, stops_and_backslash)) == '\\';)
    at = skip_escape(at, &code);
  return at;
}

const char *skr_read_url(skr_css_reader *r) {
  const char *start = r->at;
  if (skr_read_function(r, "url") < 0)
    return NULL;
  const char *url = skr_read_string(r);
  if (!url) {
    const char *end = find_unescaped(r->at, "\\()\"' \t\n\r\f");
    url = unescape(r->styler, r->at, end);
    r->at = skr_skip_blanks(end);
  }
  if (url && skr_read_close(r))
    return url;
  r->at = start;
  return NULL;
}

// ---- Structure

// Steps over one character, or over all of an escape, a string or a URL without quotes.
static const char *skip_atom(const char *text, const char *at) {
  if (*at == '\\')
    return at + 1 + (at[1] != 0);
  if (*at == '"' || *at == '\'') {
    const char *end = skr_css_string_end(at);
    return end + (*end == *at);
  }
  if (*at != '(' || at - text < 3 || skr_find_keyword(at - 3, 3, "url") < 0)
    return at + 1;
  const char *inside = skr_skip_blanks(at + 1);
  if (*inside == '"' || *inside == '\'')
    return at + 1;
  const char *end = find_unescaped(inside, "\\)");
  return end + (*end != 0);
}

const char *skr_css_find(const char *text, const char *stops) {
  size_t depth = 0;
  const char *at = text;
  for (;;) {
    while (skr_css_characters[(unsigned char)*at] != SKR_PUNCTUATION)
      at++;
    if (!*at || (depth == 0 && strchr(stops, *at)))
      break;
    const char *next = skip_atom(text, at);
    if (next == at + 1) {
      depth += *at == '(' || *at == '[' || *at == '{';
      depth -= depth > 0 && (*at == ')' || *at == ']' || *at == '}');
    }
    at = next;
  }
  return at;
}

char *skr_css_cut(char **cursor, const char *stops) {
  char *text = *cursor;
  const size_t size = (size_t)(skr_css_find(text, stops) - text);
  *cursor += size + (text[size] != 0);
  text[size] = 0;
  return text;
}

void skr_css_strip_comments(char *out, const char *text) {
  if (!strstr(text, "/*")) {
    memmove(out, text, strlen(text) + 1);
    return;
  }
  const char *first = out;
  for (const char *at = text; *at;) {
    if (at[0] == '/' && at[1] == '*') {
      const char *end = strstr(at + 2, "*/");
      at = end ? end + 2 : at + strlen(at);
      if (out > first && skr_is_name_character(out[-1]) && skr_is_name_character(*at))
        *out++ = ' ';
      continue;
    }
    // A name is copied with the bracket after it, so that "url(" is seen before it is overwritten.
    const char *end = at + skr_name_size(at);
    if (end == at || *end == '(')
      end = skip_atom(at, end);
    memmove(out, at, (size_t)(end - at));
    out += end - at;
    at = end;
  }
  *out = 0;
}
