// Comments and processing instructions, which a tree keeps if it may be written out again.
// "Comment" stands for both here.
//
// They are not nodes, so that selectors, text layout and the walk need not know of them. Each is
// kept as its markup between two marks, in a hidden attribute:
//
//   <g>                 SKR_ATTR_COMMENTS          of the rect: [<!--a-->]
//     <!--a--><rect/>   SKR_ATTR_CLOSING_COMMENTS  of the g:    [<!--b-->][<?c d?>]
//     <!--b--><?c d?>
//   </g>
//   <text>e<!--f-->g</text>   The text node is "eg", and its SKR_ATTR_COMMENTS is: e[<!--f-->]g
//
// So comments move from one place to another by joining strings.
#pragma once

#include "xml/tables.h"

// UTF-8 never has these bytes, so they occur in no comment and in no text.
#define SKR_COMMENT_START "\xfe"
#define SKR_COMMENT_END "\xff"

static inline bool skr_attribute_is_comments(const skr_attribute *attribute) {
  return attribute->name == SKR_ATTR_COMMENTS || attribute->name == SKR_ATTR_CLOSING_COMMENTS;
}

// For an element, the comments before it. For a text node, all its text with the comments in it.
// NULL if there are none.
//
// A text node's attribute_count stays 0. The name of its first attribute says if it has a second.
static inline const char *skr_node_comments(const skr_node *node) {
  if (node->tag != SKR_TAG_CHARACTERS)
    return skr_node_get(node, (skr_attr)SKR_ATTR_COMMENTS);
  return node->attributes[0].name == SKR_ATTR_COMMENTS ? node->attributes[1].value : NULL;
}

// The comments just before an element's end tag, or NULL.
static inline const char *skr_node_closing_comments(const skr_node *element) {
  return skr_node_get(element, (skr_attr)SKR_ATTR_CLOSING_COMMENTS);
}
