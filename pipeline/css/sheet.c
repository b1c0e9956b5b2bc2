// Reading style sheets: rules, nested rules, and the at-rules that bear on a still picture.
//
// A sheet is copied once, without its comments, and then cut up in place; declarations point into
// the copy. Rules with the same selector become one, so that a rule that is repeated for each of a
// thousand icons is still matched once.
#include "css/property.h"
#include "css/selector.h"

#include <strings.h>

typedef struct skr_sheet_loader {
  skr_styler *styler;
  const skr_node *origin; // the element whose sheet is being read, or NULL
  skr_table rules, layers;
  skr_css_layer top_layer;
  skr_css_font_face *last_face;
  uint32_t order, imports;
} loader;

// The context of the rules inside a pair of braces.
typedef struct rule_context {
  const skr_selector *selectors; // of the enclosing rule, or NULL
  skr_css_layer *layer;
  const struct rule_context *importer;
  const char *url; // of the sheet, or NULL if it is in the document
  uint32_t depth;
} rule_context;

// Sheets that import each other several times over could otherwise multiply without end.
enum { MAX_IMPORTS = 256 };

static void read_contents(loader *l, rule_context context, char *text);

// ---- Style rules

// The pseudo-element that a selector styles, if it is one that is drawn.
static skr_pseudo_element drawn_pseudo_element(const skr_selector *selector) {
  return skr_parse_keyword(selector->pseudo_element, "? ::before ::after ::marker ::placeholder",
                           SKR_NO_PSEUDO_ELEMENT);
}

static void add_block(loader *l, const rule_context *context, const skr_selector *selector,
                      const skr_declaration *declarations, size_t count) {
  skr_styler *styler = l->styler;
  // A nested selector has no text, so its key is its address. A null pointer before that keeps it
  // apart from every text.
  const void *address[] = {NULL, selector};
  skr_css_rule *rule =
      selector->text
          ? skr_css_record(styler, &l->rules, selector->text, selector->size, sizeof *rule)
          : skr_css_record(styler, &l->rules, address, sizeof address, sizeof *rule);
  skr_css_block *block = rule ? skr_css_alloc(styler, sizeof *block) : NULL;
  if (!block || (!rule->selector && !skr_css_push(styler, &styler->rules, rule)))
    return;
  *block = (skr_css_block){.earlier = rule->blocks,
                           .declarations = declarations,
                           .layer = context->layer,
                           .count = (uint32_t)count,
                           .order = l->order};
  *rule = (skr_css_rule){.selector = selector,
                         .blocks = block,
                         .specificity = selector->specificity,
                         .pseudo_element = drawn_pseudo_element(selector)};
}

// ::first-letter and ::first-line are not drawn. Their rule gives the element one declaration, of a
// property that is named after them, for unsupported.c to warn of.
static void add_unsupported_block(loader *l, const rule_context *context,
                                  const skr_selector *selector, const skr_declaration *cause) {
  const char *name = selector->pseudo_element;
  skr_declaration *mark = skr_css_alloc(l->styler, sizeof *mark);
  if (!mark)
    return;
  *mark = (skr_declaration){.property = skr_find_property(l->styler, name, strlen(name)),
                            .value = cause->value,
                            .important = cause->important};
  add_block(l, context, selector, mark, 1);
}

// Gives the declarations that have been gathered to the enclosing rule.
static void flush_declarations(loader *l, const rule_context *context) {
  skr_styler *styler = l->styler;
  const size_t count = styler->declarations.count;
  styler->declarations.count = 0;
  skr_declaration *copy = count ? skr_css_alloc(styler, count * sizeof *copy) : NULL;
  if (!copy)
    return;
  memcpy(copy, styler->declarations.items, count * sizeof *copy);
  l->order++;
  for (const skr_selector *s = context->selectors; s && skr_css_charge(styler, 16); s = s->next)
    if (s->pseudo_element && !drawn_pseudo_element(s))
      add_unsupported_block(l, context, s, copy);
    else
      add_block(l, context, s, copy, count);
}

static void read_style_rule(loader *l, rule_context context, const char *prelude, char *block) {
  context.selectors = skr_css_parse_selectors(l->styler, prelude, context.selectors);
  if (context.selectors)
    read_contents(l, context, block);
  else if (l->styler->status == SKR_OK && !strstr(prelude, ":-")) // not for another browser
    skr_dom_warn(l->styler->dom, l->origin,
                 "the selector \"%.60s\" is not valid, and its rule is ignored", prelude);
}

// ---- Layers

// The layer with this name, or a new one without a name, inside `outer`.
static skr_css_layer *enter_layer(loader *l, skr_css_layer *outer, const char *name) {
  outer = outer ? outer : &l->top_layer;
  const void *key[] = {outer, name};
  skr_css_layer *layer = name
                             ? skr_css_record(l->styler, &l->layers, key, sizeof key, sizeof *layer)
                             : skr_css_alloc(l->styler, sizeof *layer);
  if (!layer || layer->outer)
    return layer;
  layer->outer = outer;
  *(outer->last_child ? &outer->last_child->next : &outer->first_child) = layer;
  return outer->last_child = layer;
}

static skr_css_layer *read_layer(loader *l, skr_css_reader *r, skr_css_layer *outer) {
  do
    outer = enter_layer(l, outer, skr_read_name(r));
  while (outer && skr_read_char(r, '.'));
  return outer;
}

// Numbers the layers in post-order, since a layer's own rules win over those of the layers inside
// it.
static void rank_layers(skr_css_layer *top) {
  uint32_t rank = 0;
  for (skr_css_layer *layer = top; layer; layer = layer->next) {
    while (layer->first_child)
      layer = layer->first_child;
    for (layer->rank = rank++; !layer->next && layer->outer; layer->rank = rank++)
      layer = layer->outer;
  }
}

// ---- Other sheets

const char *skr_css_rebase(skr_styler *styler, const char *base, const char *url) {
  const char *slash = base && strncmp(base, "data:", 5) != 0 ? strrchr(base, '/') : NULL;
  if (!slash || url[0] == '/' || url[strcspn(url, ":/")] == ':')
    return url;
  styler->unescaped.count = 0;
  if (!skr_css_append(styler, &styler->unescaped, base, (size_t)(slash + 1 - base)) ||
      !skr_css_append(styler, &styler->unescaped, url, strlen(url)))
    return NULL;
  return skr_css_intern(styler, styler->unescaped.items, styler->unescaped.count);
}

static void read_sheet(loader *l, rule_context context, const char *bytes, size_t size) {
  char *text = skr_css_alloc(l->styler, size + 1);
  if (!text)
    return;
  memcpy(text, bytes, size);
  skr_css_strip_comments(text, text + (strncmp(text, "\xef\xbb\xbf", 3) == 0 ? 3 : 0));
  read_contents(l, context, text);
}

static void import_sheet(loader *l, const rule_context *importer, skr_css_layer *layer,
                         const char *url) {
  skr_styler *styler = l->styler;
  url = url ? skr_css_rebase(styler, importer->url, url) : NULL;
  if (!url || !styler->options.load)
    return;
  for (const rule_context *outer = importer; outer; outer = outer->importer)
    if (outer->url && strcmp(outer->url, url) == 0)
      return;
  if (++l->imports > MAX_IMPORTS) {
    skr_dom_warn(styler->dom, l->origin, "style sheets beyond the first %d are not loaded",
                 MAX_IMPORTS);
    return;
  }
  void *bytes = NULL;
  size_t size = 0;
  if (skr_css_check(styler,
                    styler->options.load(styler->options.user, l->origin, url, &bytes, &size)) &&
      bytes)
    read_sheet(
        l,
        (rule_context){.layer = layer, .importer = importer, .url = url, .depth = importer->depth},
        bytes, size);
  skr_free(bytes);
}

static void read_import(loader *l, const rule_context *context, skr_css_reader *r) {
  const char *url = skr_read_string(r);
  url = url ? url : skr_read_url(r);
  skr_css_layer *layer = context->layer;
  if (skr_read_word(r, "layer")) {
    layer = enter_layer(l, layer, NULL);
  } else if (skr_read_function(r, "layer") == 0) {
    layer = read_layer(l, r, layer);
    skr_read_close(r);
  }
  if (skr_css_import_holds(l->styler, r->at))
    import_sheet(l, context, layer, url);
}

// ---- At-rules

static void add_font_face(loader *l, const rule_context *context, char *block) {
  skr_css_font_face *face = skr_css_read_font_face(l->styler, block, context->url);
  if (!face)
    return;
  face->origin = l->origin;
  *(l->last_face ? &l->last_face->next : &l->styler->font_faces) = face;
  l->last_face = face;
}

// `block` is NULL for a rule that ends with a semicolon.
static void read_at_rule(loader *l, rule_context context, const char *prelude, char *block) {
  enum { IMPORT, LAYER, MEDIA, SUPPORTS, FONT_FACE, PROPERTY, KEYFRAMES, UNSUPPORTED };
  const size_t size = skr_name_size(prelude);
  const int kind = skr_find_keyword(prelude, size,
                                    "import layer media supports font-face property "
                                    "keyframes|-webkit-keyframes container|scope");
  skr_css_reader r = {.at = skr_skip_blanks(prelude + size), .styler = l->styler};
  if (!block) {
    if (kind == IMPORT && !context.selectors)
      read_import(l, &context, &r);
    while (kind == LAYER && read_layer(l, &r, context.layer) && skr_read_char(&r, ','))
      continue;
  } else if (kind == LAYER) {
    context.layer = read_layer(l, &r, context.layer);
    read_contents(l, context, block);
  } else if ((kind == MEDIA && skr_css_media_holds(l->styler, r.at)) ||
             (kind == SUPPORTS && skr_css_supports(l->styler, r.at))) {
    read_contents(l, context, block);
  } else if (kind == FONT_FACE) {
    add_font_face(l, &context, block);
  } else if (kind == PROPERTY) {
    skr_css_register_variable(l->styler, skr_read_name(&r), block);
  } else if (kind == KEYFRAMES) {
    const char *quoted = skr_read_string(&r);
    skr_css_read_keyframes(l->styler, quoted ? quoted : skr_read_name(&r), block);
  } else if (kind == UNSUPPORTED) {
    skr_dom_warn(l->styler->dom, l->origin, "@%.*s is not supported, and its rules are ignored",
                 (int)size, prelude);
  }
}

// ---- Sheets

// Skips white space, and the "<!--" and "-->" that once hid a sheet from old browsers.
static char *skip_padding(char *text) {
  for (;;) {
    text += skr_skip_blanks(text) - text;
    if (strncmp(text, "<!--", 4) != 0 && strncmp(text, "-->", 3) != 0)
      return text;
    text += *text == '<' ? 4 : 3;
  }
}

// Reads the rules, and inside a style rule also the declarations.
static void read_contents(loader *l, rule_context context, char *text) {
  skr_styler *styler = l->styler;
  if (context.depth++ >= SKR_CSS_MAX_DEPTH / 2) {
    skr_dom_warn(styler->dom, l->origin, "style rules nested over %d deep are ignored",
                 SKR_CSS_MAX_DEPTH / 2);
    return;
  }
  while (*(text = skip_padding(text)) && styler->status == SKR_OK) {
    const bool custom = context.selectors && strncmp(text, "--", 2) == 0;
    const char *stops = custom ? ";" : context.selectors || *text == '@' ? ";{" : "{";
    const size_t size = (size_t)(skr_css_find(text, stops) - text);
    char *prelude = text, *block = NULL;
    const char stop = prelude[size];
    skr_css_trim_end(prelude, prelude + size);
    text += size + (stop != 0);
    if (stop == '{')
      block = skr_css_cut(&text, "}");
    if (!skr_css_charge(styler, 8 + (size_t)(text - prelude) / 8))
      return;
    if (block || *prelude == '@')
      flush_declarations(l, &context);
    if (*prelude == '@')
      read_at_rule(l, context, prelude + 1, block);
    else if (block)
      read_style_rule(l, context, prelude, block);
    else if (context.selectors)
      skr_css_declare(styler, prelude, SKR_FROM_SHEET);
  }
  flush_declarations(l, &context);
}

void skr_styler_begin_sheets(skr_styler *styler, double width, double height) {
  skr_styler_options *options = &styler->options;
  options->width = options->width > 0 ? options->width : width;
  options->height = options->height > 0 ? options->height : height;
  loader *l = styler->loader = skr_css_alloc(styler, sizeof *l);
  if (!l)
    return;
  l->styler = styler;
  // As the first layer, the user's sheet loses to every rule of the document, whatever its
  // specificity; and where both say !important, it wins.
  if (options->user_sheet)
    read_sheet(l, (rule_context){.layer = enter_layer(l, NULL, NULL)}, options->user_sheet,
               strlen(options->user_sheet));
}

void skr_styler_add_sheet(skr_styler *styler, const skr_node *origin, const char *text,
                          size_t size) {
  if (styler->status != SKR_OK)
    return;
  styler->loader->origin = origin;
  read_sheet(styler->loader, (rule_context){0}, text, size);
}

void skr_styler_link_sheet(skr_styler *styler, const skr_node *origin, const char *url) {
  if (styler->status != SKR_OK)
    return;
  styler->loader->origin = origin;
  import_sheet(styler->loader, &(rule_context){0}, NULL, url);
}

skr_status skr_styler_end_sheets(skr_styler *styler) {
  loader *l = styler->loader;
  if (l) {
    rank_layers(&l->top_layer);
    skr_free(l->rules.slots);
    skr_free(l->layers.slots);
    styler->loader = NULL;
    skr_css_build_index(styler);
  }
  return styler->status;
}
