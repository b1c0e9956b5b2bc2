// The cache of declarations is direct-mapped: a declaration's hash picks one slot, and replaces
// what that held. A slot that the current element uses is never replaced, since its declarations
// point into it.
#include "css/declaration_cache.h"

enum { SLOTS = 256 };

// The cache starts after this many styles. A document with fewer would take longer to clear the
// slots than they save.
enum { MIN_STYLES_FOR_CACHE = 64 };

static skr_cached_declaration *find_slot(skr_styler *styler, const char *text, size_t size) {
  if (size == 0 || size >= SKR_MAX_CACHED_TEXT || styler->orderings < MIN_STYLES_FOR_CACHE ||
      (!styler->declaration_cache && !(styler->declaration_cache = skr_css_alloc(
                                           styler, SLOTS * sizeof(skr_cached_declaration)))))
    return NULL;
  return &styler->declaration_cache[skr_hash_bytes(SLOTS, text, size) % SLOTS];
}

static bool holds(const skr_cached_declaration *cached, const char *text, size_t size,
                  skr_css_source source) {
  return cached->size == size && cached->declaration.source == source &&
         memcmp(cached->written, text, size) == 0;
}

static void remember(skr_styler *styler, skr_cached_declaration *cached, const char *text,
                     size_t size, skr_css_source source) {
  memcpy(cached->written, text, size);
  memcpy(cached->split, text, size + 1);
  cached->size = size;
  cached->last_use = styler->orderings;
  cached->context.font = NULL;
  cached->declaration = (skr_declaration){.source = (uint8_t)source};
  const size_t index = styler->declarations.count;
  skr_css_declare(styler, cached->split, source);
  if (styler->declarations.count > index) {
    styler->declarations.items[index].cached = cached;
    cached->declaration = styler->declarations.items[index];
  }
}

void skr_css_declare_next(skr_styler *styler, char **cursor, skr_css_source source) {
  const size_t size = (size_t)(strchrnul(*cursor, ';') - *cursor);
  const bool last = !(*cursor)[size];
  skr_cached_declaration *cached = find_slot(styler, *cursor, size);
  if (cached && holds(cached, *cursor, size, source)) {
    *cursor += size + !last;
    cached->last_use = styler->orderings;
    if (cached->declaration.cached)
      skr_css_push(styler, &styler->declarations, cached->declaration);
    return;
  }
  // Only a declaration that ends at its first semicolon can be found again by the quick test above.
  // One in a bracket or a string does not count, and the last declaration may have left those open.
  char *text = skr_css_cut(cursor, ";");
  const bool whole = last ? !strpbrk(text, "\"'([{\\") : !text[size];
  if (cached && whole && cached->last_use != styler->orderings)
    remember(styler, cached, text, size, source);
  else
    skr_css_declare(styler, text, source);
}
