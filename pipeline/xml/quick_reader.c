// Reads plain, well-formed XML in place, sixteen bytes at a time.
//
// It knows tags with ASCII names, text, comments, CDATA, processing instructions, character
// references, XML's five entities, and a DOCTYPE with no internal subset. At anything else,
// malformed or merely rare, it gives up. The zero byte after the text stops every scan.
#include "xml/readers.h"

#include "base/parallel.h"
#include "base/scan.h"
#include "base/utf8.h"
#include "xml/quick_reader.h"

#define GIVE_UP SKR_ERROR_INPUT

typedef skr_quick_reader reader;

// A thread reads a segment in about a sixth of a millisecond. With only a few, starting the threads
// costs more than they save.
enum { SEGMENT_BYTES = 128 << 10, FEWEST_SEGMENTS = 4 };

typedef signed char byte_vector __attribute__((vector_size(16)));

// The first of: `stop`, '<', '&', a control character, and a byte beyond ASCII. As signed bytes,
// the last two are both below a space. A vector comparison sets all bits of each matching byte, so
// the trailing zeros of the result give the first match.
static inline char *find_special(char *at, const char *end, char stop) {
#if __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__
  for (; end - at >= 16; at += 16) {
    byte_vector bytes;
    memcpy(&bytes, at, sizeof bytes);
    const byte_vector hits =
        (bytes < ' ') | (bytes == (signed char)stop) | (bytes == '<') | (bytes == '&');
    uint64_t halves[2];
    memcpy(halves, &hits, sizeof halves);
    if (halves[0] | halves[1])
      return at + (halves[0] ? __builtin_ctzll(halves[0]) : 64 + __builtin_ctzll(halves[1])) / 8;
  }
#endif
  while ((signed char)*at >= ' ' && *at != stop && *at != '<' && *at != '&')
    at++;
  return at;
}

static inline bool ends_line(const char *at) {
  return *at == '\n' || (*at == '\r' && at[1] != '\n');
}

static inline bool is_space(char c) {
  return (unsigned char)c <= ' ' && (c == ' ' || c == '\n' || c == '\t' || c == '\r');
}

// Returns whether there was any.
static inline bool skip_spaces(reader *r) {
  char *at = r->at;
  for (; is_space(*at); at++)
    r->line += ends_line(at);
  const bool moved = at != r->at;
  r->at = at;
  return moved;
}

// Steps over one character, and returns false if XML forbids it.
static inline bool skip_character(reader *r) {
  const signed char c = (signed char)*r->at;
  const size_t size = c < 0 ? skr_utf8_check(r->at) : c >= ' ' || is_space(c);
  r->line += ends_line(r->at);
  r->at += size;
  return size != 0;
}

// Returns the name's size, or 0 if there is none.
static inline size_t skip_name(reader *r) {
  // A bit for each of "-.0-9:" and "A-Z_a-z".
  static const uint64_t allowed[4] = {0x07ff600000000000, 0x07fffffe87fffffe};
  const unsigned char *first = (const unsigned char *)r->at, *at = first;
  if (*at < ':')
    return 0;
  while (allowed[*at >> 6] >> (*at & 63) & 1)
    at++;
  r->at += at - first;
  return (size_t)(at - first);
}

static bool skip_word(reader *r, const char *word) {
  const size_t size = strlen(word);
  if (strncmp(r->at, word, size) != 0)
    return false;
  r->at += size;
  return true;
}

// Moves to the start of `word`.
static bool find_word(reader *r, const char *word) {
  for (;;) {
    r->at = find_special(r->at, r->end, word[0]);
    if (*r->at == word[0] && strncmp(r->at, word, strlen(word)) == 0)
      return true;
    if (r->at == r->end || !skip_character(r))
      return false;
  }
}

// ---- Values and text

// The character that the reference at the cursor stands for, or 0.
static uint32_t read_reference(reader *r) {
  static const char names[][7] = {"&amp;", "&lt;", "&gt;", "&quot;", "&apos;"};
  for (size_t i = 0; i < SKR_COUNT_OF(names); i++)
    if (skip_word(r, names[i]))
      return (uint32_t) "&<>\"'"[i];
  if (!skip_word(r, "&#"))
    return 0;
  const uint32_t base = skip_word(r, "x") ? 16 : 10;
  uint32_t code = 0;
  for (; (uint32_t)skr_hex_digit(*r->at) < base && code <= 0x10ffff; r->at++)
    code = code * base + (uint32_t)skr_hex_digit(*r->at);
  const bool allowed = code < ' ' ? is_space((char)code)
                                  : code < 0xd800 || (code >= 0xe000 && code < 0xfffe) ||
                                        (code >= 0x10000 && code <= 0x10ffff);
  return allowed && skip_word(r, ";") ? code : 0;
}

// Copies the value at the cursor with references expanded and line ends turned into spaces, which
// never makes it longer.
static skr_status normalize_value(reader *r, char quote, const char **value, size_t *size) {
  const char *end = memchr(r->at, quote, (size_t)(r->end - r->at));
  if (!end)
    return GIVE_UP;
  skr_builder *builder = r->builder;
  char *out = skr_arena_alloc(builder->env, &builder->tree->arena, (size_t)(end - r->at) + 1);
  if (!out)
    return skr_memory_failure(builder->env);
  *value = out;
  for (;;) {
    const char *from = r->at;
    r->at = find_special(r->at, r->end, quote);
    out = mempcpy(out, from, (size_t)(r->at - from));
    from = r->at;
    if (from == end)
      break;
    if (*from == '&') {
      const uint32_t code = read_reference(r);
      if (!code)
        return GIVE_UP;
      out += skr_utf8_put(out, code);
    } else if (*from == '<' || !skip_character(r)) {
      return GIVE_UP;
    } else if (!is_space(*from)) {
      out = mempcpy(out, from, (size_t)(r->at - from));
    } else if (*from != '\r' || from[1] != '\n') {
      *out++ = ' ';
    }
  }
  *out = 0;
  *size = (size_t)(out - *value);
  r->at++;
  return SKR_OK;
}

static inline skr_status read_attribute(reader *r) {
  const char *name = r->at;
  const size_t name_size = skip_name(r);
  skip_spaces(r);
  if (name_size == 0 || *r->at != '=')
    return GIVE_UP;
  r->at++;
  skip_spaces(r);
  const char quote = *r->at;
  if (quote != '"' && quote != '\'')
    return GIVE_UP;
  const char *value = ++r->at;
  char *end = find_special(r->at, r->end, quote);
  size_t size = (size_t)(end - value);
  // Only double quotes are overwritten, so that giving up can tell what a zero byte was.
  if (*end == '"') {
    *end = 0;
    r->at = r->written_to = end + 1;
  } else {
    SKR_TRY(normalize_value(r, quote, &value, &size));
  }
  return skr_builder_attribute(r->builder, name, name_size, value, size);
}

// Passes text on with each line end as a line feed.
static skr_status emit_text(reader *r, const char *from, const char *to) {
  if (!skr_builder_wants_text(r->builder))
    return SKR_OK;
  for (const char *cr = NULL; (cr = memchr(from, '\r', (size_t)(to - from))); from = cr + 1) {
    SKR_TRY(skr_builder_text(r->builder, from, (size_t)(cr - from)));
    if (cr[1] != '\n')
      SKR_TRY(skr_builder_text(r->builder, "\n", 1));
  }
  return skr_builder_text(r->builder, from, (size_t)(to - from));
}

// Reads up to the next '<'.
static skr_status read_text(reader *r) {
  const char *from = r->at;
  for (skip_spaces(r); *r->at != '<'; r->at = find_special(r->at, r->end, ']')) {
    if (*r->at != '&') {
      if (strncmp(r->at, "]]>", 3) == 0 || !skip_character(r))
        return GIVE_UP;
      continue;
    }
    SKR_TRY(emit_text(r, from, r->at));
    const uint32_t code = read_reference(r);
    if (!code)
      return GIVE_UP;
    char bytes[4];
    SKR_TRY(skr_builder_text(r->builder, bytes, skr_utf8_put(bytes, code)));
    from = r->at;
  }
  return emit_text(r, from, r->at);
}

// ---- Markup. Each function starts past the opening characters.

static skr_status read_start_tag(reader *r) {
  const uint32_t line = r->line;
  const char *name = r->at;
  const size_t size = skip_name(r);
  if (size == 0)
    return GIVE_UP;
  while (skip_spaces(r) && *r->at != '>' && *r->at != '/')
    SKR_TRY(read_attribute(r));
  const bool empty = *r->at == '/';
  if (r->at[empty] != '>')
    return GIVE_UP;
  r->at += empty + 1;
  SKR_TRY(skr_builder_open(r->builder, name, size, line));
  return empty ? skr_builder_close(r->builder) : SKR_OK;
}

static skr_status read_end_tag(reader *r) {
  const skr_xml_name *open = r->builder->open.items[r->builder->open.count - 1].name;
  const char *name = r->at;
  if (skip_name(r) != open->size || memcmp(name, open->text, open->size) != 0)
    return GIVE_UP;
  skip_spaces(r);
  return skip_word(r, ">") ? skr_builder_close(r->builder) : GIVE_UP;
}

bool skr_quick_skip_end_tag(reader *r) {
  r->at += strlen("</");
  skip_name(r);
  skip_spaces(r);
  return skip_word(r, ">");
}

static skr_status read_comment(reader *r) {
  const char *text = r->at;
  if (!find_word(r, "--") || !skip_word(r, "-->"))
    return GIVE_UP;
  return skr_builder_comment(r->builder, text, (size_t)(r->at - 3 - text));
}

static skr_status read_cdata(reader *r) {
  const char *from = r->at;
  if (!find_word(r, "]]>"))
    return GIVE_UP;
  r->at += 3;
  return emit_text(r, from, r->at - 3);
}

static skr_status read_instruction(reader *r) {
  const uint32_t line = r->line;
  const char *target = r->at;
  const size_t size = skip_name(r);
  // The target "xml" is reserved, and no other of three letters is in use.
  if (size <= 3 || !skip_spaces(r))
    return GIVE_UP;
  const char *data = r->at;
  if (!find_word(r, "?>"))
    return GIVE_UP;
  const size_t data_size = (size_t)(r->at - data);
  r->at += 2;
  SKR_TRY(skr_builder_instruction(r->builder, target, size, data, data_size));
  if (size != 14 || memcmp(target, "xml-stylesheet", size) != 0)
    return SKR_OK;
  return skr_builder_stylesheet(r->builder, data, data_size, line);
}

static bool skip_identifier(reader *r) {
  if (!skip_spaces(r) || (*r->at != '"' && *r->at != '\''))
    return false;
  const char quote = *r->at++;
  while (skip_name(r) || (*r->at && strchr("-./ 0123456789", *r->at) && skip_character(r)))
    continue;
  return *r->at == quote && skip_character(r);
}

static skr_status read_doctype(reader *r) {
  if (!skip_spaces(r) || !skip_word(r, "svg"))
    return GIVE_UP;
  if (skip_spaces(r) && skip_word(r, "PUBLIC"))
    for (int i = 0; i < 2; i++)
      if (!skip_identifier(r))
        return GIVE_UP;
  skip_spaces(r);
  return skip_word(r, ">") ? SKR_OK : GIVE_UP;
}

// What may stand before and after the root.
static skr_status read_misc(reader *r) {
  for (;;) {
    skip_spaces(r);
    if (skip_word(r, "<!--"))
      SKR_TRY(read_comment(r));
    else if (skip_word(r, "<?"))
      SKR_TRY(read_instruction(r));
    else
      return SKR_OK;
  }
}

static skr_status read_markup(reader *r) {
  const char kind = r->at[1];
  if (kind == '!') {
    if (skip_word(r, "<!--"))
      return read_comment(r);
    return skip_word(r, "<![CDATA[") ? read_cdata(r) : GIVE_UP;
  }
  r->at += kind == '/' || kind == '?' ? 2 : 1;
  if (kind == '/')
    return read_end_tag(r);
  return kind == '?' ? read_instruction(r) : read_start_tag(r);
}

skr_status skr_quick_read_next(reader *r) {
  return *r->at == '<' ? read_markup(r) : read_text(r);
}

static skr_status read_document(reader *r, size_t segment_bytes) {
  SKR_TRY(read_misc(r));
  if (skip_word(r, "<!DOCTYPE")) {
    SKR_TRY(read_doctype(r));
    SKR_TRY(read_misc(r));
  }
  if (!skip_word(r, "<"))
    return GIVE_UP;
  SKR_TRY(read_start_tag(r));
  if (segment_bytes && r->builder->open.count > 0)
    SKR_TRY(skr_read_in_segments(r, segment_bytes));
  while (r->builder->open.count > 0)
    SKR_TRY(skr_quick_read_next(r));
  SKR_TRY(read_misc(r));
  const bool includes = r->builder->tree->tag_counts[SKR_TAG_XINCLUDE] > 0;
  return r->at == r->end && !includes ? SKR_OK : GIVE_UP;
}

void skr_restore_quotes(char *from, const char *to) {
  while (from < to && (from = memchr(from, 0, (size_t)(to - from))))
    *from = '"';
}

size_t skr_xml_segment_bytes(skr_env *env, const skr_xml_source *source) {
  return source->size / SEGMENT_BYTES >= FEWEST_SEGMENTS && skr_thread_count(env) > 1
             ? SEGMENT_BYTES
             : 0;
}

skr_status skr_xml_read_quickly(skr_builder *builder, const skr_xml_source *source,
                                size_t segment_bytes) {
  char *start = source->text + source->start;
  reader r = {.builder = builder,
              .at = start,
              .end = source->text + source->size,
              .line = skr_xml_position(source, source->start).line,
              .written_to = start};
  const skr_status status = read_document(&r, segment_bytes);
  if (status != SKR_OK) // for expat
    skr_restore_quotes(start, r.written_to);
  return status;
}
