// A document tree as text, so that trees can be compared.
#pragma once

#include "xml/tree.h"

// Such as `svg(g[id=a](html:p("Hello")))`. With `lines`, each element's line follows its name. The
// caller frees the text.
char *tree_text(const skr_tree *tree, bool lines);

// The text, with lines, of the tree that one reader alone makes; NULL if it does not make one. The
// quick one reads in segments unless their size is 0.
char *tree_text_by_reader(skr_env *env, const char *xml, size_t size, bool quick,
                          size_t segment_bytes);

// skr_tree_read() of a copy of the bytes. `where` may be NULL.
skr_status parse_copy(skr_env *env, const void *bytes, size_t size, skr_position *where,
                      skr_tree **tree);
