// The two readers that feed a builder. Expat is the authority, and reads anything. The quick reader
// takes the plain, well-formed XML that programs write, several times faster, and leaves the rest,
// and every error message about XML, to expat. Both must give the same tree.
#pragma once

#include "xml/builder.h"
#include "xml/source.h"
#include "xml/xinclude.h"

// On success the tree's values point into the source's text, which now has a zero byte after each.
// SKR_ERROR_INPUT means "ask expat": the text is then as it was, and the builder must be started
// again. Unless `segment_bytes` is 0, threads read segments of that size ahead.
skr_status skr_xml_read_quickly(skr_builder *builder, const skr_xml_source *source,
                                size_t segment_bytes);
size_t skr_xml_segment_bytes(skr_env *env, const skr_xml_source *source); // the best for it

// What one document has included so far.
typedef struct skr_xml_includes {
  const skr_xml_loader *loader; // may be NULL
  uint64_t bytes;               // with the document's own
  uint32_t count;
} skr_xml_includes;

// Where a text stands in its document. The last three are zeros for the document's own text.
typedef struct skr_xml_place {
  skr_xml_includes *includes;
  const char *url;
  uint32_t line; // of the document's include element, which all included nodes get
  uint32_t depth;
} skr_xml_place;

// On failure `offset` is the place in the text.
skr_status skr_xml_read_with_expat(skr_builder *builder, const skr_xml_source *source,
                                   const skr_xml_place *place, size_t *offset);

// Adds what an include element names to the builder. If that cannot be loaded, it adds nothing, and
// sets `*fault` to a phrase that says why (xinclude.c).
skr_status skr_xml_include(skr_builder *builder, const skr_xml_place *outer,
                           const skr_node *element, const char **fault);

// Makes a copy of the text in which HTML's void elements are closed. `repaired->text` is NULL if
// none was open; otherwise the caller frees it (void_elements.c).
skr_status skr_xml_close_void_elements(skr_env *env, const skr_xml_source *source,
                                       skr_xml_source *repaired);
// The place in `source` that an offset in that copy stands for.
size_t skr_xml_offset_before_repair(const skr_xml_source *source, size_t offset);

// The character that an HTML entity such as "nbsp" stands for, or 0.
uint32_t skr_html_entity(const char *name, size_t size);
