// Makes the cache entries of elements, and finds elements that can share one; see cache.h.
#include "svg/cache.h"

#include <string.h>

// Call this before a node gets its entry. False if memory has run out.
static bool note_entry(skr_svg *svg, const skr_node *node) {
  return !svg->is_partial || skr_array_push(svg->env, &svg->cached_nodes, node->index) == SKR_OK;
}

void *skr_svg_cache_bytes(skr_svg *svg, const skr_node *node, size_t size) {
  void **entry = &svg->cache_entries[node->index];
  if (!*entry && note_entry(svg, node)) {
    *entry = skr_arena_alloc(svg->env, &svg->arena, size);
    if (*entry)
      memset(*entry, 0, size);
  }
  return *entry;
}

// Hashes the length and a few evenly spaced words of the text, so that megabytes of path data cost
// no more than a short value.
static uint64_t sample_hash(const skr_attribute *attribute) {
  enum { SAMPLES = 5 };
  const size_t length = attribute->length, width = SKR_MIN(length, sizeof(uint64_t));
  uint64_t hash = length;
  for (size_t i = 0; i < SAMPLES; i++) {
    const uint8_t *from = (const uint8_t *)attribute->value + (length - width) * i / (SAMPLES - 1);
    // With a constant size, the usual case compiles to one load.
    const uint64_t word =
        width == sizeof word ? skr_load_word(from, sizeof word) : skr_load_word(from, width);
    hash = (hash ^ word) * 0x9e3779b97f4a7c15u;
    hash ^= hash >> 32;
  }
  return hash;
}

// The table is direct-mapped: each slot holds the last element that hashed to it. A collision only
// loses some sharing, so no document can make a look-up slow.
void *skr_svg_entry_of_duplicate(skr_svg *svg, const skr_node *node,
                                 const skr_attribute *attribute) {
  const uint64_t hash = sample_hash(attribute);
  skr_duplicate_slot *slot = &svg->duplicate_slots[hash & (svg->duplicate_slot_count - 1)];
  if (slot->hash == hash && slot->node && slot->node->tag == node->tag) {
    const skr_attribute *other =
        skr_node_attribute(skr_svg_animated(svg, slot->node), (skr_attr)attribute->name);
    if (other && other->length == attribute->length &&
        memcmp(other->value, attribute->value, other->length) == 0 && note_entry(svg, node))
      return svg->cache_entries[slot->node->index];
  }
  *slot = (skr_duplicate_slot){.node = node, .hash = hash};
  return NULL;
}
