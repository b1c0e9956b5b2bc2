// The list of the elements that have an id, with their boxes on the page.
//
// It serves skr_document_list_elements() and skr_document_element(). The list is made by recording
// the document once more on a canvas that is thrown away, while the walk reports each element that
// it enters and leaves.
#pragma once

#include "svg/convert.h"

typedef struct skr_listed_element {
  skr_element_info info;
  // What it takes to record the element alone.
  const skr_node *node;
  skr_item parent;
  skr_affine parent_transform;
} skr_listed_element;

// In document order. The root is listed even without an id. All zeros is an empty list.
typedef struct skr_element_list {
  SKR_ARRAY(skr_listed_element) elements;
} skr_element_list;

// The caller frees the elements, also on failure.
skr_status skr_svg_list_elements(skr_svg *svg, skr_context *context, skr_element_list *list);

// Finds the first element with this id that draws something; for a NULL id, the root. `*found` must
// start as zeros.
skr_status skr_svg_find_listed(skr_svg *svg, skr_context *context, const char *id,
                               skr_listed_element *found);

// Records the element alone, at its position on the page.
skr_status skr_svg_record_listed(skr_svg *svg, skr_context *context,
                                 const skr_listed_element *element, skr_picture **picture);

// ---- For the walk

#define SKR_NOT_LISTED SIZE_MAX

// Call this in the parent's user space. It sets `*index` if it adds the item to the list.
skr_status skr_element_list_enter(skr_svg *svg, const skr_item *parent, const skr_item *item,
                                  size_t *index);

// Call this in the element's own user space, with its boxes.
void skr_element_list_leave(skr_svg *svg, size_t index, skr_extent extent);
