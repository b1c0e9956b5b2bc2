// Keeps the work done for an element, so that it is done once however often the element is used.
//
// Each node has at most one cache entry, which lasts until the recording ends. The node's tag
// decides the entry's type: a shape keeps its outline there, a gradient its stops, a mask its
// recorded content, and so on.
#pragma once

#include "svg/convert.h"

// Points `*entry` at the node's cache entry, which starts as zeros, and yields a status.
#define skr_svg_cache_entry(svg, node, entry)                                                      \
  ((*(entry) = skr_svg_cache_bytes(svg, node, sizeof **(entry))) ? SKR_OK                          \
                                                                 : skr_memory_failure((svg)->env))

// The same without a type. NULL if memory has run out.
void *skr_svg_cache_bytes(skr_svg *svg, const skr_node *node, size_t size);

// Generated files often repeat the same path data or the same image in many elements. A small hash
// table of recently seen attribute values lets such elements share the work.
typedef struct skr_duplicate_slot {
  const skr_node *node;
  uint64_t hash;
} skr_duplicate_slot;

// The cache entry of an earlier element with the same tag and the same text in `attribute`, or
// NULL. It may miss such an element. After a miss, later calls can find `node`.
void *skr_svg_entry_of_duplicate(skr_svg *svg, const skr_node *node,
                                 const skr_attribute *attribute);
