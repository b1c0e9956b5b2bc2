// The two readers that feed a builder. Expat is the authority, and reads anything. The quick reader
// takes the plain, well-formed XML that programs write, several times faster, and leaves the rest,
// and every error message about XML, to expat. Both must give the same tree.
#pragma once

#include "xml/builder.h"
#include "xml/source.h"

// On success the tree's values point into the source's text, which now has a zero byte after each.
// SKR_ERROR_INPUT means "ask expat": the text is then as it was, and the builder must be started
// again.
skr_status skr_xml_read_quickly(skr_builder *builder, const skr_xml_source *source);

// On failure `offset` is the place in the text.
skr_status skr_xml_read_with_expat(skr_builder *builder, const skr_xml_source *source,
                                   size_t *offset);

// The character that an HTML entity such as "nbsp" stands for, or 0.
uint32_t skr_html_entity(const char *name, size_t size);
