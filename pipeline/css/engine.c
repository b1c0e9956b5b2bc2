// The style engine's memory, and its limit on work.
#include "css/engine.h"

// An index cannot help when every rule may match every element, so the work has a bound. It is tied
// to the limit on instances, and comes to a few seconds by default.
enum { STEPS_PER_INSTANCE = 40, STEPS_BETWEEN_CHECKS = 1 << 16 };

bool skr_css_check_work(skr_styler *styler) {
  skr_env *env = styler->env;
  if (styler->status != SKR_OK || !skr_css_check(styler, skr_check_clock(env)))
    return false;
  const uint64_t instances = styler->work / STEPS_PER_INSTANCE;
  if (instances > STEPS_BETWEEN_CHECKS &&
      skr_check_limit(env, SKR_LIMIT_INSTANCES, instances) != SKR_OK)
    return skr_css_check(
        styler,
        skr_explain_limit(
            env, "the style sheets take too much work, of which %d steps count as an instance: ",
            STEPS_PER_INSTANCE));
  styler->next_check = styler->work + STEPS_BETWEEN_CHECKS;
  return true;
}

static void *checked(skr_styler *styler, void *block) {
  if (!block)
    skr_css_check(styler, skr_memory_failure(styler->env));
  return block;
}

void *skr_css_alloc(skr_styler *styler, size_t size) {
  void *block = checked(styler, skr_arena_alloc(styler->env, &styler->arena, size));
  return block ? memset(block, 0, size) : NULL;
}

void *skr_css_node_array(skr_styler *styler, size_t item_size) {
  return checked(styler,
                 skr_alloc_zeroed(styler->env, skr_dom_index_limit(styler->dom), item_size));
}

const void *skr_css_intern(skr_styler *styler, const void *bytes, size_t size) {
  if (size == 0)
    return "";
  void *copy = skr_table_get(&styler->interned, bytes, size);
  if (copy)
    return copy;
  copy = checked(styler, skr_arena_copy(styler->env, &styler->arena, bytes, size));
  if (!copy ||
      !skr_css_check(styler, skr_table_add(styler->env, &styler->interned, copy, size, copy)))
    return NULL;
  return copy;
}

void *skr_css_record(skr_styler *styler, skr_table *table, const void *key, size_t key_size,
                     size_t size) {
  return checked(styler, skr_table_record(styler->env, table, &styler->arena, key, key_size, size));
}

bool skr_css_gather(skr_styler *styler, const void *item, size_t size) {
  return skr_css_charge(styler, 8) && skr_css_append(styler, &styler->items, item, size);
}

bool skr_css_take_lengths(skr_styler *styler, skr_lengths *lengths) {
  const size_t size = styler->items.count;
  styler->items.count = 0;
  lengths->items = skr_css_intern(styler, styler->items.items, size);
  lengths->count = size / sizeof(skr_length);
  return lengths->items != NULL;
}

// It works from the last item back, since an item's bytes include the address of the interned rest.
const void *skr_css_intern_list(skr_styler *styler, void *items, size_t count, size_t item_size) {
  const void *next = NULL;
  while (count > 0) {
    char *item = (char *)items + --count * item_size;
    memcpy(item, &next, sizeof next);
    next = skr_css_intern(styler, item, item_size);
  }
  return next;
}

const void *skr_css_take_list(skr_styler *styler, size_t item_size) {
  const size_t count = styler->items.count / item_size;
  styler->items.count = 0;
  return skr_css_intern_list(styler, styler->items.items, count, item_size);
}
