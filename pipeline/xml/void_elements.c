// Closes HTML's void elements, such as <br> and <img>, within a foreignObject.
//
// Tools that serialise a drawing as HTML, as Mermaid does, write them with no end tag, which is not
// XML. The repair only adds the missing slashes to the text, which expat then reads as usual.
#include "xml/readers.h"

#include "base/scan.h"

#include <string.h>

typedef struct scanner {
  const char *at;
  size_t foreign_objects; // how many are open
} scanner;

static size_t name_size(const char *name) {
  return strcspn(name, " \t\r\n/<>");
}

static bool has_name(const char *name, const char *wanted) {
  return name_size(name) == strlen(wanted) && strncmp(name, wanted, strlen(wanted)) == 0;
}

static bool is_void(const char *name) {
  static const char names[][8] = {"area",  "base", "br",   "col",    "embed", "hr", "img",
                                  "input", "link", "meta", "source", "track", "wbr"};
  for (size_t i = 0; i < SKR_COUNT_OF(names); i++)
    if (has_name(name, names[i]))
      return true;
  return false;
}

// The last character of the tag, comment or CDATA section that begins at `start`, or NULL.
static const char *markup_end(const char *start) {
  if (strncmp(start, "<!--", 4) == 0)
    return strstr(start, "-->");
  if (strncmp(start, "<![CDATA[", 9) == 0)
    return strstr(start, "]]>");
  const char *at = strpbrk(start, "\"'>");
  while (at && *at != '>' && (at = strchr(at + 1, *at)))
    at = strpbrk(at + 1, "\"'>");
  return at;
}

static bool end_tag_follows(const char *end, const char *name) {
  const char *next = skr_skip_blanks(end + 1);
  return next[0] == '<' && next[1] == '/' && name_size(next + 2) == name_size(name) &&
         strncmp(next + 2, name, name_size(name)) == 0;
}

// The ">" of the next void element that is left open, or NULL.
static const char *next_unclosed(scanner *s) {
  for (const char *start; (start = strchr(s->at, '<')) && (s->at = markup_end(start));) {
    const char *name = start + 1, *end = s->at;
    if (*name == '/' && s->foreign_objects && has_name(name + 1, "foreignObject"))
      s->foreign_objects--;
    if (end[-1] == '/')
      continue;
    s->foreign_objects += has_name(name, "foreignObject");
    if (s->foreign_objects && is_void(name) && !end_tag_follows(end, name))
      return end;
  }
  return NULL;
}

size_t skr_xml_offset_before_repair(const skr_xml_source *source, size_t offset) {
  scanner s = {.at = source->text + source->start};
  for (const char *end; (end = next_unclosed(&s)) && (size_t)(end - source->text) < offset;)
    offset--;
  return offset;
}

skr_status skr_xml_close_void_elements(skr_env *env, const skr_xml_source *source,
                                       skr_xml_source *repaired) {
  *repaired = (skr_xml_source){.size = source->size, .start = source->start};
  for (scanner s = {.at = source->text + source->start}; next_unclosed(&s);)
    repaired->size++;
  if (repaired->size == source->size)
    return SKR_OK;
  char *out = repaired->text = skr_alloc(env, repaired->size + 1, 1);
  if (!out)
    return skr_memory_failure(env);
  const char *from = source->text;
  scanner s = {.at = source->text + source->start};
  for (const char *end; (end = next_unclosed(&s)); from = end) {
    memcpy(out, from, (size_t)(end - from));
    out += end - from;
    *out++ = '/';
  }
  memcpy(out, from, (size_t)(source->text + source->size - from) + 1);
  return SKR_OK;
}
