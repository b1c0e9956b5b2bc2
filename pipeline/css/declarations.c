// Splits text into declarations, and puts an element's declarations in the order of the cascade.
#include "css/declaration_cache.h"

#include <stdlib.h>

void skr_css_trim_end(const char *start, char *end) {
  while (end > start && skr_is_blank(end[-1]))
    end--;
  *end = 0;
}

char *skr_css_split_declaration(char *text, const char **name, size_t *name_size, bool *important) {
  *name = skr_skip_blanks(text);
  *name_size = skr_name_size(*name);
  const char *colon = skr_skip_blanks(*name + *name_size);
  if (*name_size == 0 || *colon != ':')
    return NULL;
  char *value = text + (skr_skip_blanks(colon + 1) - text);
  skr_css_trim_end(value, value + strlen(value));
  char *mark = strrchr(value, '!');
  skr_css_reader r = {.at = mark ? skr_skip_blanks(mark + 1) : ""};
  *important = mark && skr_read_word(&r, "important") && !*r.at;
  if (*important)
    skr_css_trim_end(value, mark);
  return value;
}

void skr_css_declare(skr_styler *styler, char *text, skr_css_source source) {
  skr_declaration declaration = {.source = (uint8_t)source};
  const char *name = NULL;
  size_t size = 0;
  declaration.value = skr_css_split_declaration(text, &name, &size, &declaration.important);
  if (!declaration.value)
    return;
  if (name[0] == '-' && name[1] == '-') {
    declaration.name = skr_css_intern(styler, name, size);
    declaration.value = skr_css_intern(styler, declaration.value, strlen(declaration.value));
  } else {
    declaration.property = skr_find_property(styler, name, size);
  }
  if ((declaration.name || declaration.property) && declaration.value)
    skr_css_push(styler, &styler->declarations, declaration);
}

// ---- The order of the cascade

typedef struct skr_ranked_block {
  const skr_css_block *block;
  uint32_t layer, specificity;
} ranked_block;

#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

// By layer, then specificity, then order: each weight exceeds the sum of those after it.
static int compare_blocks(const void *first, const void *second) {
  const ranked_block *a = first, *b = second;
  return 4 * COMPARE(a->layer, b->layer) + 2 * COMPARE(a->specificity, b->specificity) +
         COMPARE(a->block->order, b->block->order);
}

// Sorts the blocks of the matching rules, weakest first. Those in no layer beat all layers.
static void rank_blocks(skr_styler *styler, const skr_cascade *cascade, skr_pseudo_element pseudo) {
  styler->ranked.count = 0;
  for (const skr_css_rule *const *rule = cascade->rules; *rule; rule++)
    for (const skr_css_block *block = (*rule)->blocks; block && (*rule)->pseudo_element == pseudo;
         block = block->earlier)
      if (!skr_css_charge(styler, 16 + block->count) ||
          !skr_css_push(styler, &styler->ranked,
                        (ranked_block){.block = block,
                                       .layer = block->layer ? block->layer->rank : UINT32_MAX,
                                       .specificity = (*rule)->specificity}))
        return;
  if (styler->ranked.count > 1)
    qsort(styler->ranked.items, styler->ranked.count, sizeof(ranked_block), compare_blocks);
}

static void add_blocks(skr_styler *styler, size_t from, size_t to, bool important) {
  for (; from < to; from++) {
    const skr_css_block *block = styler->ranked.items[from].block;
    for (size_t i = 0; i < block->count; i++)
      if (block->declarations[i].important == important)
        skr_css_push(styler, &styler->declarations, block->declarations[i]);
  }
}

// Among important declarations the order of the layers is reversed.
static void add_important_blocks(skr_styler *styler) {
  const ranked_block *ranked = styler->ranked.items;
  for (size_t end = styler->ranked.count, start = end; end > 0; end = start) {
    while (start > 0 && ranked[start - 1].layer == ranked[end - 1].layer)
      start--;
    add_blocks(styler, start, end, /*important=*/true);
  }
}

void skr_css_repeat_important(skr_styler *styler, size_t from, size_t to) {
  for (; from < to; from++) {
    const skr_declaration declaration = styler->declarations.items[from];
    if (declaration.important)
      skr_css_push(styler, &styler->declarations, declaration);
  }
}

// Declares a whole list of declarations from a copy of `text`. styler->text must have room for
// that.
static void declare_copy(skr_styler *styler, const char *text, skr_css_source source) {
  char *copy = styler->text.items + styler->text.count;
  skr_css_strip_comments(copy, text);
  const size_t size = strlen(copy);
  styler->text.count += size + 1;
  skr_css_charge(styler, size / 4);
  while (*copy && skr_css_charge(styler, 8))
    skr_css_declare_next(styler, &copy, source);
}

void skr_styler_declare(skr_styler *styler, const skr_property *property, const char *value) {
  if (!property || !value)
    return;
  if (strchr(value, '*')) { // it may have a comment
    char *copy = skr_css_alloc(styler, strlen(value) + 1);
    if (!copy)
      return;
    skr_css_strip_comments(copy, value);
    value = copy;
  }
  skr_css_push(
      styler, &styler->declarations,
      (skr_declaration){.property = property, .value = value, .source = SKR_FROM_ATTRIBUTE});
}

// The order is: the browser's defaults, presentation attributes, rules, the style attribute,
// animated values, important rules, and what is important in the style attribute.
void skr_css_order_declarations(skr_styler *styler, const skr_cascade *cascade,
                                skr_pseudo_element pseudo, const skr_dom_own_style *own) {
  styler->declarations.count = styler->text.count = 0;
  styler->orderings++;
  const size_t defaults_size = own->defaults ? strlen(own->defaults) : 0;
  if (!skr_css_reserve(styler, &styler->text, defaults_size + own->attribute.size + 2))
    return;
  if (own->defaults)
    declare_copy(styler, own->defaults, SKR_FROM_SHEET);
  if (!pseudo)
    skr_dom_declare_attributes(styler->dom, cascade->element);
  rank_blocks(styler, cascade, pseudo);
  add_blocks(styler, 0, styler->ranked.count, /*important=*/false);

  const size_t own_start = styler->declarations.count;
  if (own->attribute.value)
    declare_copy(styler, own->attribute.value,
                 own->role == SKR_ROLE_HTML ? SKR_FROM_SHEET : SKR_FROM_STYLE_ATTRIBUTE);
  const size_t own_end = styler->declarations.count;
  if (!pseudo)
    skr_dom_declare_animated(styler->dom, cascade->element);
  add_important_blocks(styler);
  skr_css_repeat_important(styler, own_start, own_end);
}
