// Remembers the declarations of style attributes. Each slot holds the last that fell into it.
#include "css/memo.h"

enum { SLOTS = 256 };

// A document with fewer styles would take longer to clear the slots than they save.
enum { FEW_ORDERINGS = 64 };

static skr_memo *find_slot(skr_styler *styler, const char *text, size_t size) {
  if (size == 0 || size >= SKR_MEMO_TEXT || styler->orderings < FEW_ORDERINGS ||
      (!styler->memos && !(styler->memos = skr_css_alloc(styler, SLOTS * sizeof(skr_memo)))))
    return NULL;
  return &styler->memos[skr_hash_bytes(SLOTS, text, size) % SLOTS];
}

static bool holds(const skr_memo *memo, const char *text, size_t size, skr_css_source source) {
  return memo->size == size && memo->declaration.source == source &&
         memcmp(memo->written, text, size) == 0;
}

static void remember(skr_styler *styler, skr_memo *memo, const char *text, size_t size,
                     skr_css_source source) {
  memcpy(memo->written, text, size);
  memcpy(memo->split, text, size + 1);
  memo->size = size;
  memo->last_use = styler->orderings;
  memo->context.font = NULL;
  memo->declaration = (skr_declaration){.source = (uint8_t)source};
  const size_t place = styler->declarations.count;
  skr_css_declare(styler, memo->split, source);
  if (styler->declarations.count > place) {
    styler->declarations.items[place].memo = memo;
    memo->declaration = styler->declarations.items[place];
  }
}

void skr_css_declare_next(skr_styler *styler, char **cursor, skr_css_source source) {
  const size_t size = (size_t)(strchrnul(*cursor, ';') - *cursor);
  const bool last = !(*cursor)[size];
  skr_memo *memo = find_slot(styler, *cursor, size);
  if (memo && holds(memo, *cursor, size, source)) {
    *cursor += size + !last;
    memo->last_use = styler->orderings;
    if (memo->declaration.memo)
      skr_css_push(styler, &styler->declarations, memo->declaration);
    return;
  }
  // The semicolon may be inside a bracket or a string, and the end of the text may close those.
  char *text = skr_css_cut(cursor, ";");
  const bool whole = last ? !strpbrk(text, "\"'([{\\") : !text[size];
  if (memo && whole && memo->last_use != styler->orderings)
    remember(styler, memo, text, size, source);
  else
    skr_css_declare(styler, text, source);
}
