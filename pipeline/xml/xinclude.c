// Carries out XInclude's include elements while the document is read; see xinclude.h.
//
// The included file goes into the same builder, so its elements are the document's own: they have
// ids, take its styles, and count towards its limits.
#include "xml/readers.h"

#include "base/utf8.h"

#include <string.h>

// Files that include each other several times over could otherwise multiply without end.
enum { MAX_INCLUDES = 1024, MAX_INCLUDE_DEPTH = 16 };

static const char *attribute_named(const skr_tree *tree, const skr_node *node, const char *name) {
  uint32_t number = SKR_ATTR_ABSENT;
  skr_tree_attribute_number(tree, name, &number);
  return skr_node_get(node, (skr_attr)number);
}

// A relative URL in an included file starts from that file's folder. NULL for lack of memory.
static const char *rebase(skr_builder *builder, const char *base, const char *url) {
  const char *slash = base && strncmp(base, "data:", 5) != 0 ? strrchr(base, '/') : NULL;
  if (!slash || url[0] == '/' || url[strcspn(url, ":/")] == ':')
    return url;
  const size_t folder = (size_t)(slash + 1 - base), rest = strlen(url) + 1;
  char *joined = skr_arena_alloc(builder->env, &builder->tree->arena, folder + rest);
  if (joined)
    memcpy((char *)memcpy(joined, base, folder) + folder, url, rest);
  return joined;
}

static skr_status add_as_text(skr_builder *builder, const skr_xml_source *source) {
  const char *start = source->text + (strncmp(source->text, "\xef\xbb\xbf", 3) == 0 ? 3 : 0);
  const char *end = source->text + source->size;
  for (const char *at = start; at < end;) {
    const size_t size = (unsigned char)*at < 0x80 ? *at != 0 : skr_utf8_check(at);
    if (size == 0)
      return skr_fail(builder->env, SKR_ERROR_INPUT, "it is not text in UTF-8");
    at += size;
  }
  // As everywhere in XML, a line ends with a line feed alone.
  for (const char *at = start; at < end;) {
    const size_t size = strcspn(at, "\r");
    SKR_TRY(skr_builder_text(builder, at, size));
    at += size;
    if (at < end && *++at != '\n')
      SKR_TRY(skr_builder_text(builder, "\n", 1));
  }
  return SKR_OK;
}

static skr_status add_file(skr_builder *builder, const skr_xml_place *place, bool as_text,
                           skr_xml_source *source) {
  skr_env *env = builder->env;
  if (!as_text)
    SKR_TRY(skr_xml_gunzip(env, source));
  place->includes->bytes += source->size;
  SKR_TRY(skr_check_limit(env, SKR_LIMIT_INPUT_BYTES, place->includes->bytes));
  SKR_TRY(skr_xml_decode(env, source));
  if (as_text)
    return add_as_text(builder, source);
  size_t offset = 0;
  return skr_xml_read_with_expat(builder, source, place, &offset);
}

// Puts the file's name before the cause of a failure, once.
static skr_status name_file(skr_env *env, const char *url, skr_status status) {
  static const char start[] = "the included file";
  if (status != SKR_ERROR_INPUT || strncmp(env->message, start, strlen(start)) == 0)
    return status;
  char cause[sizeof env->message];
  memcpy(cause, env->message, sizeof cause);
  return skr_fail(env, status, "%s \"%.100s\" cannot be read: %s", start, url, cause);
}

skr_status skr_xml_include(skr_builder *builder, const skr_xml_place *outer,
                           const skr_node *element, const char **fault) {
  skr_env *env = builder->env;
  skr_xml_includes *includes = outer->includes;
  const char *href = skr_node_get(element, SKR_ATTR_HREF);
  const char *parse = attribute_named(builder->tree, element, "parse");
  const bool as_text = parse && strcmp(parse, "text") == 0;
  *fault = !href || !*href                                       ? "names no file"
           : attribute_named(builder->tree, element, "xpointer") ? "has an xpointer"
           : !includes->loader                                   ? "cannot be loaded here"
                                                                 : NULL;
  if (*fault)
    return SKR_OK;
  const skr_xml_place place = {.includes = includes,
                               .url = rebase(builder, outer->url, href),
                               .line = element->line,
                               .depth = outer->depth + 1};
  if (!place.url)
    return skr_memory_failure(env);
  if (place.depth > MAX_INCLUDE_DEPTH)
    return skr_fail(env, SKR_ERROR_INPUT, "includes are circular, or nested over %d deep",
                    MAX_INCLUDE_DEPTH);
  if (++includes->count > MAX_INCLUDES)
    return skr_fail(env, SKR_ERROR_INPUT, "a document can have at most %d includes", MAX_INCLUDES);
  void *block = NULL;
  size_t size = 0;
  SKR_TRY(includes->loader->load(env, includes->loader->user, place.url, &block, &size, fault));
  if (!block)
    return SKR_OK;
  skr_xml_source source = {.text = block, .size = size};
  const skr_status status = add_file(builder, &place, as_text, &source);
  skr_free(source.text);
  return name_file(env, place.url, status);
}
