// Reads a document with expat, with limits on its entities, and says why a malformed one is so.
//
// Namespaces are left to the builder, which forgives an undeclared prefix. No external entity or
// DTD is ever read: in place of the first, expat is given the HTML entities that the text uses.
#include "xml/readers.h"

#include "base/utf8.h"
#include "xml/edit.h"

#include <stdio.h>

#define XML_DTD 1
#include <expat.h>

// An include element that the parser is inside. It and its fallback are not open in the builder.
typedef struct open_include {
  const skr_node *node;
  const char *fault; // why it gave nothing, until a fallback takes its place; or NULL
  uint32_t depth;    // of elements in this text, with itself
  bool in_fallback;  // the parser is in a fallback that is used
} open_include;

typedef struct reader {
  skr_builder *builder;
  const skr_xml_source *source;
  const skr_xml_place *place;
  SKR_ARRAY(open_include) includes;
  uint32_t depth;
  XML_Parser parser;
  skr_status status;
  size_t failed_at;
  uint32_t lines_before; // the lines before the source's start, which expat does not see
  uint64_t events, declarations, content_bytes;
  bool has_doctype, has_html_entities, in_html_entities;
} reader;

// Counts an event, and stops the parser at the first failure.
static void finish_event(reader *r, skr_status status) {
  r->events++;
  if (status == SKR_OK || r->status != SKR_OK)
    return;
  r->status = status;
  r->failed_at = (size_t)XML_GetCurrentByteIndex(r->parser);
  (void)XML_StopParser(r->parser, XML_FALSE);
}

static uint32_t line_of(const reader *r) {
  if (r->place->line)
    return r->place->line;
  return r->lines_before + (uint32_t)XML_GetCurrentLineNumber(r->parser);
}

// Charges the limit on entities. Whatever content exceeds the size of the source must have come
// from entities or attribute defaults.
static skr_status count_content(reader *r, size_t size) {
  r->content_bytes += size;
  if (r->content_bytes <= r->source->size)
    return SKR_OK;
  if (r->content_bytes > UINT32_MAX)
    return skr_fail(r->builder->env, SKR_ERROR_INPUT, "entities expand to more than 4 GiB");
  return skr_check_limit(r->builder->env, SKR_LIMIT_ENTITY_BYTES,
                         r->content_bytes - r->source->size);
}

// The include element whose content is being skipped, or NULL.
static open_include *skipping(const reader *r) {
  open_include *inner = r->includes.count ? &r->includes.items[r->includes.count - 1] : NULL;
  return inner && !inner->in_fallback ? inner : NULL;
}

// The element is closed at once, so that what it includes comes after it, under the same parent.
static skr_status start_include(reader *r, const skr_node *node) {
  open_include include = {.node = node, .depth = r->depth};
  SKR_TRY(skr_builder_close(r->builder));
  SKR_TRY(skr_xml_include(r->builder, r->place, node, &include.fault));
  return skr_array_push(r->builder->env, &r->includes, include);
}

static skr_status skip_element(reader *r, open_include *include, const char *name) {
  const char *colon = strchr(name, ':');
  if (include->fault && r->depth == include->depth + 1 &&
      strcmp(colon ? colon + 1 : name, "fallback") == 0) {
    include->fault = NULL;
    include->in_fallback = true;
  }
  return skr_check_limit(r->builder->env, SKR_LIMIT_DEPTH, r->depth);
}

static skr_status start_element(reader *r, const char *name, const char **attributes) {
  skr_builder *builder = r->builder;
  r->depth++;
  if (skipping(r))
    return skip_element(r, skipping(r), name);
  for (; attributes[0]; attributes += 2) {
    const size_t name_size = strlen(attributes[0]), size = strlen(attributes[1]);
    SKR_TRY(count_content(r, name_size + size + 4));
    const char *value = skr_arena_copy(builder->env, &builder->tree->arena, attributes[1], size);
    if (!value)
      return skr_memory_failure(builder->env);
    SKR_TRY(skr_builder_attribute(builder, attributes[0], name_size, value, size));
  }
  SKR_TRY(skr_builder_open(builder, name, strlen(name), line_of(r)));
  const skr_node *node = builder->open.items[builder->open.count - 1].node;
  return node->tag == SKR_TAG_XINCLUDE ? start_include(r, node) : SKR_OK;
}

static skr_status end_element(reader *r) {
  open_include *include = r->includes.count ? &r->includes.items[r->includes.count - 1] : NULL;
  const uint32_t depth = r->depth--;
  if (!include || (include->in_fallback && depth > include->depth + 1))
    return skr_builder_close(r->builder);
  include->in_fallback = false;
  if (depth > include->depth)
    return SKR_OK;
  const char *href = skr_node_get(include->node, SKR_ATTR_HREF);
  if (include->fault)
    skr_tree_warn(r->builder->tree, include->node, "the include of \"%.200s\" is left out: it %s",
                  href ? href : "", include->fault);
  r->includes.count--;
  if (include->fault || !r->builder->keeps_all)
    return SKR_OK;
  // What it stood for is in the tree now, so the writer must not pass the link on.
  return skr_tree_set_attribute(r->builder->tree, NULL, include->node, SKR_ATTR_HREF, NULL);
}

static void on_start(void *user, const char *name, const char **attributes) {
  reader *r = user;
  if (r->status == SKR_OK)
    finish_event(r, start_element(r, name, attributes));
}

static void on_end(void *user, const char *name) {
  reader *r = user;
  (void)name;
  if (r->status == SKR_OK)
    finish_event(r, end_element(r));
}

static void on_text(void *user, const char *text, int size) {
  reader *r = user;
  if (r->status == SKR_OK)
    finish_event(r, count_content(r, (size_t)size));
  if (r->status == SKR_OK && !skipping(r))
    finish_event(r, skr_builder_text(r->builder, text, (size_t)size));
  if (r->status == SKR_OK && r->events % 65536 < 2)
    finish_event(r, skr_check_clock(r->builder->env));
}

static void on_comment(void *user, const char *text) {
  reader *r = user;
  if (r->status == SKR_OK && !skipping(r))
    finish_event(r, skr_builder_comment(r->builder, text, strlen(text)));
}

static void on_instruction(void *user, const char *target, const char *data) {
  reader *r = user;
  if (r->status == SKR_OK && !skipping(r))
    finish_event(r,
                 skr_builder_instruction(r->builder, target, strlen(target), data, strlen(data)));
  if (r->status == SKR_OK && strcmp(target, "xml-stylesheet") == 0)
    finish_event(r, skr_builder_stylesheet(r->builder, data, strlen(data), line_of(r)));
}

// ---- The DOCTYPE

static void on_doctype_end(void *user) {
  ((reader *)user)->has_doctype = true;
}

static void count_declaration(reader *r) {
  if (!r->in_html_entities)
    finish_event(r, skr_check_limit(r->builder->env, SKR_LIMIT_ENTITIES, ++r->declarations));
}

static void on_entity(void *user, const char *name, int is_parameter, const char *value, int size,
                      const char *base, const char *system_id, const char *public_id,
                      const char *notation) {
  (void)name, (void)is_parameter, (void)value, (void)size;
  (void)base, (void)system_id, (void)public_id, (void)notation;
  count_declaration(user);
}

// Expat visits each declared attribute at each element, so these need a bound too.
static void on_attribute_declaration(void *user, const char *element, const char *name,
                                     const char *type, const char *initial, int required) {
  (void)element, (void)name, (void)type, (void)initial, (void)required;
  count_declaration(user);
}

// As in a browser, this is forgiven only if a DTD might have declared it.
static void on_undefined_entity(void *user, const char *name, int is_parameter) {
  reader *r = user;
  if (is_parameter || r->status != SKR_OK)
    return;
  const skr_node place = {.line = line_of(r)};
  if (r->has_doctype)
    skr_tree_warn(r->builder->tree, &place, "the entity &%.60s; is not defined", name);
  else
    finish_event(
        r, skr_fail(r->builder->env, SKR_ERROR_INPUT, "the entity &%.60s; is not defined", name));
}

static bool is_entity_character(char c) {
  return (unsigned char)((c | 0x20) - 'a') < 26 || (unsigned char)(c - '0') < 10;
}

// Declares, in a DTD of our own, each HTML entity that occurs in the text.
static skr_status declare_html_entities(reader *r, XML_Parser subset, skr_table *seen) {
  skr_env *env = r->builder->env;
  for (const char *at = r->source->text; (at = strchr(at, '&'));) {
    const char *name = ++at;
    while (is_entity_character(*at))
      at++;
    const size_t size = (size_t)(at - name);
    if (*at != ';' || skr_table_get(seen, name, size))
      continue;
    SKR_TRY(skr_table_add(env, seen, name, size, r));
    if (seen->count % 4096 == 0)
      SKR_TRY(skr_check_clock(env));
    const uint32_t code = skr_html_entity(name, size);
    if (!code)
      continue;
    char text[64];
    const int length = snprintf(text, sizeof text, "<!ENTITY %.*s '&#%u;'>", (int)size, name, code);
    if (XML_Parse(subset, text, length, XML_FALSE) != XML_STATUS_OK)
      return skr_fail(env, SKR_ERROR_MEMORY, "out of memory for HTML's entities");
  }
  return SKR_OK;
}

static int on_external_entity(XML_Parser parser, const char *context, const char *base,
                              const char *system_id, const char *public_id) {
  reader *r = XML_GetUserData(parser);
  (void)base, (void)public_id;
  if (context) {
    const skr_node place = {.line = line_of(r)};
    skr_tree_warn(r->builder->tree, &place, "the external entity \"%.100s\" is not read",
                  system_id);
    return XML_STATUS_OK;
  }
  XML_Parser subset = XML_ExternalEntityParserCreate(parser, NULL, "UTF-8");
  if (!subset) {
    finish_event(r,
                 skr_fail(r->builder->env, SKR_ERROR_MEMORY, "out of memory for the XML parser"));
    return XML_STATUS_ERROR;
  }
  skr_table seen = {0};
  r->in_html_entities = true;
  const skr_status status = r->has_html_entities ? SKR_OK : declare_html_entities(r, subset, &seen);
  (void)XML_Parse(subset, "", 0, XML_TRUE);
  r->in_html_entities = false;
  r->has_html_entities = true;
  skr_free(seen.slots);
  XML_ParserFree(subset);
  finish_event(r, status);
  return status == SKR_OK ? XML_STATUS_OK : XML_STATUS_ERROR;
}

// ---- Errors

static const char *explain_token(const skr_xml_source *source, size_t offset) {
  const char *at = source->text + SKR_MIN(offset, source->size);
  if ((unsigned char)*at >= 0x80 && !skr_utf8_check(at))
    return "a byte is not valid UTF-8: save the file as UTF-8, or declare its encoding";
  const char *before = at;
  while (before > source->text && is_entity_character(before[-1]))
    before--;
  if (before > source->text && before[-1] == '&')
    return "an & begins no entity: write &amp; for the character itself";
  if ((unsigned char)*at < ' ' && !strchr("\t\n\r", *at ? *at : 1))
    return "XML does not allow this control character";
  if (*at == '<' || (at > source->text && at[-1] == '<'))
    return "a < is out of place: close the tag or quotation before it, or write &lt;";
  return "XML does not allow this character here";
}

static skr_status explain(const reader *r, size_t offset) {
  const skr_builder *builder = r->builder;
  skr_env *env = builder->env;
  const enum XML_Error error = XML_GetErrorCode(r->parser);
  const skr_open_element *inner =
      builder->open.count ? &builder->open.items[builder->open.count - 1] : NULL;
  if (error == XML_ERROR_NO_MEMORY)
    return skr_fail(env, SKR_ERROR_MEMORY, "out of memory for the XML parser");
  if (error == XML_ERROR_AMPLIFICATION_LIMIT_BREACH) {
    skr_env_report_limit(env, SKR_LIMIT_ENTITY_BYTES);
    return SKR_ERROR_LIMIT;
  }
  if (inner && (error == XML_ERROR_TAG_MISMATCH || error == XML_ERROR_NO_ELEMENTS))
    return skr_fail(env, SKR_ERROR_INPUT, "%s, and <%.60s> from line %u is still open",
                    error == XML_ERROR_TAG_MISMATCH ? "this end tag does not match"
                                                    : "the document ends too soon",
                    inner->name->text, inner->node->line);
  if (error == XML_ERROR_UNCLOSED_TOKEN)
    return skr_fail(env, SKR_ERROR_INPUT, "the document ends inside this tag or comment");
  if (offset == r->source->start && r->source->text[offset] != '<')
    return skr_fail(env, SKR_ERROR_INPUT, "this is not SVG: it does not begin with a tag");
  if (error == XML_ERROR_INVALID_TOKEN)
    return skr_fail(env, SKR_ERROR_INPUT, "%s", explain_token(r->source, offset));
  return skr_fail(env, SKR_ERROR_INPUT, "malformed XML: %s", XML_ErrorString(error));
}

// ---- Running the parser

static void configure(reader *r) {
  XML_Parser parser = r->parser;
  XML_SetUserData(parser, r);
  XML_SetElementHandler(parser, on_start, on_end);
  XML_SetCharacterDataHandler(parser, on_text);
  if (r->builder->keeps_all)
    XML_SetCommentHandler(parser, on_comment);
  XML_SetProcessingInstructionHandler(parser, on_instruction);
  XML_SetEndDoctypeDeclHandler(parser, on_doctype_end);
  XML_SetEntityDeclHandler(parser, on_entity);
  XML_SetAttlistDeclHandler(parser, on_attribute_declaration);
  XML_SetSkippedEntityHandler(parser, on_undefined_entity);
  XML_SetExternalEntityRefHandler(parser, on_external_entity);
  (void)XML_SetParamEntityParsing(parser, XML_PARAM_ENTITY_PARSING_ALWAYS);
  (void)XML_UseForeignDTD(parser, XML_TRUE);
  // The threshold is on the document and its expansions together; past it, none is tolerated.
  const uint64_t limit = SKR_MIN(r->builder->env->limits[SKR_LIMIT_ENTITY_BYTES], UINT32_MAX);
  (void)XML_SetBillionLaughsAttackProtectionMaximumAmplification(parser, 1);
  (void)XML_SetBillionLaughsAttackProtectionActivationThreshold(parser,
                                                                r->source->size + limit + 1);
}

// Expat copies its input, so it is fed in chunks. It scans an unfinished token again with each
// chunk, which would take quadratic time, so the chunks double while no event comes out. Expat's
// memory is not tracked, so a few times the chunk's size is charged to the limit.
static skr_status feed(reader *r, size_t *offset, size_t *charged) {
  enum { CHUNK = 64 << 10, MAX_CHUNK = 256 << 20, COPIES = 4 };
  const skr_xml_source *source = r->source;
  size_t chunk = CHUNK;
  for (size_t at = source->start; at < source->size;) {
    const size_t size = SKR_MIN(chunk, source->size - at);
    if (size * COPIES > *charged) {
      SKR_TRY(skr_charge(r->builder->env, size * COPIES - *charged));
      *charged = size * COPIES;
    }
    const uint64_t events = r->events;
    const bool last = at + size == source->size;
    if (XML_Parse(r->parser, source->text + at, (int)size, last) != XML_STATUS_OK) {
      const XML_Index index = XML_GetCurrentByteIndex(r->parser);
      *offset = source->start + (r->status != SKR_OK ? r->failed_at : (size_t)SKR_MAX(index, 0));
      return r->status != SKR_OK ? r->status : explain(r, *offset);
    }
    at += size;
    chunk = r->events == events ? SKR_MIN(chunk * 2, MAX_CHUNK) : CHUNK;
    SKR_TRY(skr_check_clock(r->builder->env));
  }
  return r->status;
}

skr_status skr_xml_read_with_expat(skr_builder *builder, const skr_xml_source *source,
                                   const skr_xml_place *place, size_t *offset) {
  reader r = {.builder = builder,
              .source = source,
              .place = place,
              .parser = XML_ParserCreate("UTF-8"),
              .lines_before = skr_xml_position(source, source->start).line - 1};
  if (!r.parser)
    return skr_fail(builder->env, SKR_ERROR_MEMORY, "out of memory for the XML parser");
  configure(&r);
  size_t charged = 0;
  const skr_status status = feed(&r, offset, &charged);
  skr_refund(builder->env->account, charged);
  XML_ParserFree(r.parser);
  skr_free(r.includes.items);
  return status;
}
