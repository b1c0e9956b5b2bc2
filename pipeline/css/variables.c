// Custom properties and var().
//
// An element that defines any gets a scope, which elements with the same definitions share. A
// variable is resolved when it is first used, in the scope that defines it, and the result is kept.
#include "css/engine.h"

// A few lines can double a value again and again, so its size has a bound, as in browsers. The
// other bounds the recursion.
enum { MAX_VALUE_SIZE = 2 << 20, MAX_CHAIN = 256 };

typedef struct skr_variables {
  const struct skr_variables *outer;
  bool filled;
} scope;

typedef struct variable_key {
  const scope *scope;
  const char *name; // interned
} variable_key;

typedef struct variable {
  const char *value; // NULL if it has none
  uint32_t depth;    // while it is being resolved, its depth in the recursion, from 1; otherwise 0
  bool finished;
} variable;

typedef struct substitution {
  skr_styler *styler;
  uint32_t depth;
  uint32_t cycle; // the least depth that a cycle has led back to, or UINT32_MAX
} substitution;

static void fill_scope(skr_styler *styler, scope *inner) {
  for (size_t i = 0; i < styler->declarations.count; i++) {
    const skr_declaration *declaration = &styler->declarations.items[i];
    const variable_key key = {inner, declaration->name};
    variable *entry =
        key.name ? skr_css_record(styler, &styler->variables, &key, sizeof key, sizeof *entry)
                 : NULL;
    if (entry)
      entry->value = declaration->value;
  }
  inner->filled = true;
}

const scope *skr_css_define_variables(skr_styler *styler, const scope *inherited) {
  // The key is the outer scope, then the addresses of each name and value: an odd number of words,
  // so it cannot be taken for a variable's.
  styler->key.count = 0;
  for (size_t i = 0; i < styler->declarations.count; i++) {
    const skr_declaration *declaration = &styler->declarations.items[i];
    const char *pair[] = {declaration->name, declaration->value};
    if (declaration->name && !skr_css_append(styler, &styler->key, pair, sizeof pair))
      return NULL;
  }
  if (styler->key.count == 0 || !skr_css_append(styler, &styler->key, &inherited, sizeof(void *)))
    return inherited;
  scope *inner = skr_css_record(styler, &styler->variables, styler->key.items, styler->key.count,
                                sizeof *inner);
  if (inner && !inner->filled) {
    inner->outer = inherited;
    fill_scope(styler, inner);
  }
  return inner;
}

// The initial values lie outside all scopes.
void skr_css_register_variable(skr_styler *styler, const char *name, char *descriptors) {
  const variable_key key = {NULL, name};
  while (name && *descriptors) {
    const char *descriptor = NULL;
    size_t size = 0;
    bool important = false;
    const char *value =
        skr_css_split_declaration(skr_css_cut(&descriptors, ";"), &descriptor, &size, &important);
    if (value && skr_find_keyword(descriptor, size, "syntax") == 0)
      skr_css_register_syntax(styler, name, value);
    if (!value || skr_find_keyword(descriptor, size, "initial-value") < 0)
      continue;
    variable *entry = skr_css_record(styler, &styler->variables, &key, sizeof key, sizeof *entry);
    if (entry)
      entry->value = value;
  }
}

// ---- Substitution

static bool starts_var(const char *text, const char *bracket) {
  return bracket - text >= 3 && (bracket[-1] | 0x20) == 'r' &&
         skr_find_keyword(bracket - 3, 3, "var") == 0 &&
         (bracket - text == 3 || !skr_is_name_character(bracket[-4]));
}

// The bracket of the first var() before `end` that is not in a string, or NULL.
static const char *find_var(const char *text, const char *end) {
  for (const char *at = text; (at += strcspn(at, "(\"'")) < end; at++) {
    if (*at != '(')
      at = skr_css_string_end(at);
    else if (starts_var(text, at))
      return at;
    if (!*at)
      break;
  }
  return NULL;
}

bool skr_css_has_variables(const char *value) {
  return strchr(value, '(') && find_var(value, value + strlen(value));
}

static bool emit(substitution *s, const char *text, size_t size) {
  skr_styler *styler = s->styler;
  return skr_css_charge(styler, 4 + size / 4) &&
         styler->substituted.count + size <= MAX_VALUE_SIZE &&
         skr_css_append(styler, &styler->substituted, text, size);
}

static bool expand(substitution *s, const scope *in, const char *text, const char *end);
static const char *look_up(substitution *s, const scope *in, const char *name);

// Resolves a variable. Meeting one that is still being resolved is a cycle, and notes that one's
// depth in `s->cycle`. Every variable at that depth or deeper is in the cycle, and gets no value.
static void resolve(substitution *s, const scope *in, const char *name, variable *entry) {
  skr_styler *styler = s->styler;
  skr_css_reader r = {.at = entry->value};
  const int wide = skr_read_keyword(&r, "initial inherit|unset|revert|revert-layer");
  entry->depth = ++s->depth;
  if (wide >= 0 && !*r.at) {
    entry->value = wide == 0 ? NULL : look_up(s, in->outer, name);
  } else if (skr_css_has_variables(entry->value)) {
    const size_t start = styler->substituted.count;
    const bool valid =
        expand(s, in, entry->value, entry->value + strlen(entry->value)) && s->cycle > entry->depth;
    entry->value = valid ? skr_css_intern(styler, styler->substituted.items + start,
                                          styler->substituted.count - start)
                         : NULL;
    styler->substituted.count = start;
  }
  if (s->cycle >= s->depth--)
    s->cycle = UINT32_MAX;
  entry->depth = 0;
  entry->finished = true;
}

static const char *look_up(substitution *s, const scope *in, const char *name) {
  for (; in && s->depth < MAX_CHAIN && skr_css_charge(s->styler, 2); in = in->outer) {
    const variable_key key = {in, name};
    variable *entry = skr_table_get(&s->styler->variables, &key, sizeof key);
    if (!entry)
      continue;
    if (entry->depth) {
      s->cycle = SKR_MIN(s->cycle, entry->depth);
      return NULL;
    }
    if (!entry->finished)
      resolve(s, in, name, entry);
    return entry->value;
  }
  const variable_key key = {NULL, name};
  const variable *registered = in ? NULL : skr_table_get(&s->styler->variables, &key, sizeof key);
  return registered ? registered->value : NULL;
}

// `r` is past "var(", and is left past the closing bracket.
static bool expand_var(substitution *s, const scope *in, skr_css_reader *r) {
  const char *name = strncmp(r->at, "--", 2) == 0 ? skr_read_name(r) : NULL;
  const char *fallback = skr_read_char(r, ',') ? r->at : NULL;
  const char *close = fallback ? skr_css_find(fallback, ")") : r->at;
  if (!name || (*close && *close != ')') || !skr_css_charge(s->styler, (size_t)(close - r->at) / 2))
    return false;
  r->at = close + (*close != 0);
  const char *value = look_up(s, in, name);
  if (value)
    return emit(s, value, strlen(value));
  if (!fallback || s->depth >= MAX_CHAIN)
    return false;
  s->depth++;
  const bool valid = expand(s, in, fallback, close);
  s->depth--;
  return valid;
}

// Appends the text with each var() replaced. Spaces keep a value apart from its neighbours, since
// "var(--two)px" is not a length.
static bool expand(substitution *s, const scope *in, const char *text, const char *end) {
  for (const char *bracket = NULL; text < end && (bracket = find_var(text, end));) {
    skr_css_reader r = {.at = skr_skip_blanks(bracket + 1), .styler = s->styler};
    if (!emit(s, text, (size_t)(bracket - 3 - text)) || !emit(s, " ", 1) ||
        !expand_var(s, in, &r) || !emit(s, " ", 1))
      return false;
    text = r.at;
  }
  return text >= end || emit(s, text, (size_t)(end - text));
}

const char *skr_css_substitute(skr_styler *styler, const scope *variables, const char *value) {
  substitution s = {.styler = styler, .cycle = UINT32_MAX};
  styler->substituted.count = 0;
  if (!expand(&s, variables, value, value + strlen(value)) || !emit(&s, "", 1))
    return NULL;
  return styler->substituted.items;
}
