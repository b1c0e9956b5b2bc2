// Turns declarations into a computed style.
//
// A style starts with its parent's inherited parts and the initial others, and a part is copied
// when it is first written. Declarations are applied weakest first, so an invalid one leaves the
// one before it in force. They go in three rounds: the font and the colour scheme, then `color`,
// then all that depends on those.
#include "css/animation/engine.h"
#include "css/declaration_cache.h"
#include "css/unsupported.h"

typedef struct skr_computation {
  skr_styler *styler;
  const skr_node *element;
  bool is_root, is_html;
  const skr_style *parent;
  skr_style style;
  const skr_property *only; // if not NULL, the one longhand that a declaration may set
  unsigned copied;          // a bit for each part that is in `copies`
  struct {
    skr_line_style line;
    skr_text_style text;
    skr_effect_style effects;
    skr_geometry_style geometry;
    skr_box_style box;
  } copies;
} computation;

#define PART(member, type)                                                                         \
  { offsetof(skr_style, member), offsetof(computation, copies.member), sizeof(type) }

static const struct {
  uint16_t pointer, copy, size;
} parts[SKR_PART_COUNT] = {
    [SKR_PART_LINE] = PART(line, skr_line_style),
    [SKR_PART_TEXT] = PART(text, skr_text_style),
    [SKR_PART_EFFECTS] = PART(effects, skr_effect_style),
    [SKR_PART_GEOMETRY] = PART(geometry, skr_geometry_style),
    [SKR_PART_BOX] = PART(box, skr_box_style),
};

static const char *part_of(const skr_style *style, unsigned part) {
  const char *start = (const char *)style;
  if (part != SKR_PART_STYLE)
    memcpy(&start, start + parts[part].pointer, sizeof start);
  return start;
}

static void set_part(skr_style *style, unsigned part, const void *start) {
  memcpy((char *)style + parts[part].pointer, &start, sizeof start);
}

// Copy on write: a part that is still shared is copied only if the value changes it.
static void write_member(computation *c, unsigned part, size_t offset, const void *value,
                         size_t size) {
  char *start = (char *)c + parts[part].copy;
  if (part == SKR_PART_STYLE) {
    start = (char *)&c->style;
  } else if (!(c->copied >> part & 1)) {
    const char *shared = part_of(&c->style, part);
    if (memcmp(shared + offset, value, size) == 0)
      return;
    memcpy(start, shared, parts[part].size);
    set_part(&c->style, part, start);
    c->copied |= 1U << part;
  }
  memcpy(start + offset, value, size);
}

// ---- currentColor

// The colours that may be currentColor, and then follow `color`. That is inherited as a keyword, so
// each has a bit in skr_style.current_colors, and gets its value when the style is finished.
static const struct {
  uint16_t part, offset;
} followers[] = {
    {SKR_PART_BOX, offsetof(skr_box_style, decoration_color)},
    {SKR_PART_BOX, offsetof(skr_box_style, border_color[SKR_TOP])},
    {SKR_PART_BOX, offsetof(skr_box_style, border_color[SKR_RIGHT])},
    {SKR_PART_BOX, offsetof(skr_box_style, border_color[SKR_BOTTOM])},
    {SKR_PART_BOX, offsetof(skr_box_style, border_color[SKR_LEFT])},
    {SKR_PART_STYLE, offsetof(skr_style, fill.color)},
    {SKR_PART_STYLE, offsetof(skr_style, stroke.color)},
    {SKR_PART_EFFECTS, offsetof(skr_effect_style, stop_color)},
    {SKR_PART_EFFECTS, offsetof(skr_effect_style, flood_color)},
    {SKR_PART_EFFECTS, offsetof(skr_effect_style, lighting_color)},
    {SKR_PART_BOX, offsetof(skr_box_style, background)},
};

// The first five start as currentColor, and the next two are inherited.
enum { INITIAL_FOLLOWERS = 0x1f, INHERITED_FOLLOWERS = 0x60 };

static unsigned follower_bit(const skr_property *property) {
  if (property->size >= sizeof(skr_color))
    for (size_t i = 0; i < SKR_COUNT_OF(followers); i++)
      if (followers[i].offset == property->offset && followers[i].part == property->part)
        return 1U << i;
  return 0;
}

bool skr_border_follows_color(const skr_style *style, skr_side side) {
  const skr_property color = {
      .part = SKR_PART_BOX,
      .offset = (uint16_t)(offsetof(skr_box_style, border_color) + side * sizeof(skr_color)),
      .size = sizeof(skr_color)};
  return style->current_colors & follower_bit(&color);
}

static void follow_color(computation *c, unsigned bits) {
  for (size_t i = 0; bits >> i; i++)
    if (bits >> i & 1)
      write_member(c, followers[i].part, followers[i].offset, &c->style.color, sizeof(skr_color));
}

// ---- Declarations

// `follows` has the bits of the colours that follow `color` where the value comes from.
static void set(computation *c, const skr_property *longhand, const void *value, unsigned follows) {
  const unsigned bit = follower_bit(longhand);
  c->style.current_colors = (uint16_t)((c->style.current_colors & ~bit) | (follows & bit));
  write_member(c, longhand->part, longhand->offset, value, longhand->size);
}

static void copy_from(computation *c, const skr_property *longhand, bool inherit) {
  const skr_style *source = inherit ? c->parent : c->styler->initial;
  c->styler->inherits_others |= inherit && !(longhand->flags & SKR_INHERITED);
  set(c, longhand, part_of(source, longhand->part) + longhand->offset,
      source == c->styler->initial ? INITIAL_FOLLOWERS : source->current_colors);
}

static bool is_overridden(skr_styler *styler, const skr_declaration *declaration) {
  const skr_declaration *end = styler->declarations.items + styler->declarations.count;
  for (const skr_declaration *later = declaration + 1; later < end && skr_css_charge(styler, 1);
       later++)
    if (later->property && strcmp(later->property->name, declaration->property->name) == 0)
      return true;
  return false;
}

// Whether a value that cannot be parsed deserves a warning. Sheets are full of fallbacks and of
// other browsers' prefixes, and most box properties mean nothing to an SVG element.
static bool invalid_value_matters(const computation *c, const skr_declaration *declaration,
                                  const skr_property *longhand, const char *value) {
  const bool prefixed = value[0] == '-' && skr_is_letter(value[1]);
  if (strcmp(longhand->name, "pointer-events") == 0) // it draws nothing
    return false;
  if (!*value || (prefixed && strncmp(value, "-webkit-", 8) != 0) ||
      strcmp(value, "intrinsic") == 0)
    return false;
  const bool for_html =
      longhand->flags & SKR_HTML_ONLY ||
      (longhand->part == SKR_PART_BOX && longhand->offset >= offsetof(skr_box_style, margin));
  // These are initial values, or slips that browsers ignore too.
  const bool neutral = skr_parse_keyword(value, "auto none normal null", -1) >= 0 ||
                       strstr(value, "undefined") || strstr(value, "NaN");
  if (for_html && (neutral || !c->is_html))
    return false;
  return !(prefixed || for_html) || !is_overridden(c->styler, declaration);
}

static void warn_invalid(const computation *c, const skr_declaration *declaration,
                         const skr_settings *settings) {
  const char *value = skr_skip_blanks(declaration->value);
  if (c->styler->status == SKR_OK &&
      invalid_value_matters(c, declaration, settings->items[0].property, value))
    skr_dom_warn(c->styler->dom, c->element,
                 "\"%s: %.60s\" is not valid or not supported, and is ignored",
                 declaration->property->name, value);
}

enum { INHERIT, INITIAL, UNSET, REVERT, REVERT_LAYER };

// In the geometry part, NULL means that the attribute counts. So "initial" must store a real value:
// the first of these that the property accepts.
static void override_attribute(computation *c, const skr_property *longhand) {
  static const char *const initials[] = {"none", "auto", "0"};
  for (size_t i = 0; i < SKR_COUNT_OF(initials); i++) {
    skr_css_reader r = {.at = initials[i], .styler = c->styler};
    skr_value value = {0};
    if (longhand->read(&r, longhand, &value)) {
      set(c, longhand, &value, 0);
      return;
    }
  }
}

// A CSS-wide keyword, or -1. The test of the first letters rules out most values quickly.
static int read_wide_keyword(skr_css_reader *r) {
  const char first = skr_lower(*r->at);
  return first == 'i' || first == 'u' || (first == 'r' && skr_lower(r->at[1]) == 'e')
             ? skr_read_keyword(r, "inherit initial unset revert revert-layer")
             : -1;
}

static void take_setting(computation *c, const skr_setting *setting, int wide) {
  const skr_property *longhand = setting->property;
  skr_property physical;
  if (longhand->logical) {
    if (longhand->flags & SKR_HTML_ONLY && !c->is_html)
      return;
    physical = skr_physical_property(longhand, c->style.text);
    longhand = &physical;
  }
  if (wide < 0 && setting->given)
    set(c, longhand, &setting->value, setting->follows_color ? ~0U : 0);
  else if (longhand->part == SKR_PART_GEOMETRY && longhand->size == sizeof(void *) &&
           wide != INHERIT)
    override_attribute(c, longhand);
  else
    copy_from(c, longhand, wide == INHERIT || (wide == UNSET && longhand->flags & SKR_INHERITED));
}

// Parses one declaration, and sets those of its longhands that belong to `round`: SKR_FIRST_ROUND,
// SKR_SECOND_ROUND or 0.
static void apply(computation *c, const skr_declaration *declaration, unsigned round,
                  const skr_value_context *context) {
  skr_styler *styler = c->styler;
  const char *text = declaration->value;
  const bool substituted = skr_css_has_variables(text);
  if (substituted) {
    const char *replaced = skr_css_substitute(styler, c->style.variables, text);
    text = replaced ? replaced : "";
  }
  skr_css_reader r = {.at = skr_skip_blanks(text),
                      .styler = styler,
                      .font = context->font,
                      .current_color = context->color,
                      .dark = context->dark};
  if (!skr_css_charge(styler, 16 + strlen(r.at) / 2))
    return;
  skr_settings settings;
  skr_list_longhands(styler, declaration->property, &settings);
  int wide = read_wide_keyword(&r);
  if (wide >= 0 ? *r.at != 0
                : !skr_read_settings(&r, declaration->property, declaration->source, &settings)) {
    if (round == 0 || !declaration->property->expand)
      warn_invalid(c, declaration, &settings);
    // A value with var() has already won the cascade, so CSS makes an invalid one act as unset.
    if (!substituted)
      return;
    wide = UNSET;
  }
  // The two differ from unset only over another layer, or over a browser's defaults for HTML.
  if (wide == REVERT_LAYER || (wide == REVERT && c->is_html))
    skr_dom_warn(styler->dom, c->element, "\"%s: %.60s\" is not supported, and acts as unset",
                 declaration->property->name, declaration->value);
  wide = SKR_MIN(wide, UNSET);
  for (size_t i = 0; i < settings.count; i++)
    if ((settings.items[i].property->flags & (SKR_FIRST_ROUND | SKR_SECOND_ROUND)) == round &&
        (!c->only || skr_same_longhand(settings.items[i].property, c->only)))
      take_setting(c, &settings.items[i], wide);
  if (declaration->cached && !substituted && wide < 0 && !declaration->property->expand &&
      context->font != &c->copies.text) {
    declaration->cached->context = *context;
    declaration->cached->setting = settings.items[0];
  }
}

static bool same_context(const skr_value_context *a, const skr_value_context *b) {
  return a->font == b->font && a->dark == b->dark && skr_same_color(a->color, b->color);
}

static skr_value_context context_of(const computation *c, unsigned round) {
  return (skr_value_context){.font = round == SKR_FIRST_ROUND ? c->parent->text : c->style.text,
                             .color = round == SKR_SECOND_ROUND ? c->parent->color : c->style.color,
                             .dark = c->style.color_scheme};
}

static void apply_round(computation *c, unsigned round) {
  for (size_t i = 0; i < c->styler->declarations.count; i++) {
    const skr_declaration *declaration = &c->styler->declarations.items[i];
    const skr_property *property = declaration->property;
    if (!property || ((property->flags & (SKR_FIRST_ROUND | SKR_SECOND_ROUND)) != round &&
                      (round != 0 || !property->expand)))
      continue;
    const skr_value_context context = context_of(c, round);
    if (declaration->cached && same_context(&declaration->cached->context, &context))
      take_setting(c, &declaration->cached->setting, -1);
    else
      apply(c, declaration, round, &context);
  }
}

// ---- Animations

skr_setting skr_css_get_longhand(const computation *c, const skr_property *longhand) {
  skr_setting setting = {.property = longhand,
                         .given = true,
                         .follows_color = c->style.current_colors & follower_bit(longhand)};
  memcpy(&setting.value, part_of(&c->style, longhand->part) + longhand->offset, longhand->size);
  if (setting.follows_color) // a paint, too, begins with its colour
    setting.value.color = c->style.color;
  return setting;
}

void skr_css_set_longhand(computation *c, const skr_setting *setting) {
  set(c, setting->property, &setting->value, setting->follows_color ? ~0U : 0);
}

void skr_css_apply_longhand(computation *c, const skr_declaration *declaration,
                            const skr_property *longhand) {
  const unsigned round = longhand->flags & SKR_NO_ROUND;
  const skr_value_context context = context_of(c, round);
  c->only = longhand;
  apply(c, declaration, round, &context);
  c->only = NULL;
}

static void animate_round(computation *c, unsigned round) {
  if (!c->styler->animator->animations && !c->styler->animator->sums.count)
    return;
  const skr_value_context context = context_of(c, round);
  skr_css_apply_animations(&(skr_style_in_progress){.computation = c,
                                                    .element = c->element,
                                                    .variables = c->style.variables,
                                                    .reader = {.styler = c->styler,
                                                               .font = context.font,
                                                               .current_color = context.color,
                                                               .dark = context.dark},
                                                    .round = round,
                                                    .is_html = c->is_html});
}

// ---- The whole style

static void update_root_font(const computation *c) {
  if (c->is_root)
    c->styler->root_font = skr_css_intern(c->styler, c->style.text, sizeof *c->style.text);
}

// In browsers "medium" is 13 pixels, not 16, where the family is just monospace.
static void finish_font(computation *c) {
  const skr_text_style *font = c->style.text;
  if (font != c->parent->text && font->ratio_to_medium > 0) {
    const skr_css_family *family = font->families;
    const bool fixed =
        family && family->generic && !family->next && strcmp(family->name, "monospace") == 0;
    const double size =
        font->ratio_to_medium * c->styler->options.font_size * (fixed ? 13.0 / 16 : 1);
    write_member(c, SKR_PART_TEXT, offsetof(skr_text_style, font_size), &size, sizeof size);
  }
  update_root_font(c);
}

static void start(computation *c) {
  const skr_style *initial = c->styler->initial;
  skr_style *style = &c->style;
  memcpy(style, c->parent, sizeof *style);
  style->effects = initial->effects;
  style->geometry = initial->geometry;
  style->box = c->styler->plain_box;
  style->opacity = initial->opacity;
  style->display = initial->display;
  style->clips_overflow = initial->clips_overflow;
  style->current_colors = (style->current_colors & INHERITED_FOLLOWERS) | INITIAL_FOLLOWERS;
  style->pseudo_cascade = NULL;
  c->copied = 0;
  c->only = NULL;
  c->styler->animator->sums.count = 0;
}

// Interns the parts that were changed. The initial box depends on `color`, through its borders, so
// the latest such box is kept for the next element to start from.
static const skr_style *finish(computation *c) {
  skr_styler *styler = c->styler;
  const bool plain_box = !(c->copied >> SKR_PART_BOX & 1) &&
                         (c->style.current_colors & ~INHERITED_FOLLOWERS) == INITIAL_FOLLOWERS;
  follow_color(c, c->style.current_colors);
  for (unsigned part = SKR_PART_LINE; part < SKR_PART_COUNT; part++)
    if (c->copied >> part & 1)
      set_part(&c->style, part, skr_css_intern(styler, part_of(&c->style, part), parts[part].size));
  if (styler->status != SKR_OK)
    return NULL;
  if (plain_box)
    styler->plain_box = c->style.box;
  // Only the parts are compared by address, so equal styles need not all be found.
  skr_table_bound(&styler->recent_styles);
  return skr_css_record(styler, &styler->recent_styles, &c->style, sizeof c->style, 0);
}

static bool has_pseudo_elements(const skr_cascade *cascade) {
  for (const skr_css_rule *const *rule = cascade->rules; *rule; rule++)
    if ((*rule)->pseudo_element)
      return true;
  return false;
}

const skr_style *skr_css_compute(skr_styler *styler, skr_cascade *cascade,
                                 const skr_style *parent) {
  return skr_css_compute_for(styler, cascade, cascade->element, SKR_NO_PSEUDO_ELEMENT, parent);
}

const skr_style *skr_css_compute_for(skr_styler *styler, skr_cascade *cascade,
                                     const skr_node *element, skr_pseudo_element pseudo,
                                     const skr_style *parent) {
  computation c;
  c.styler = styler;
  c.element = styler->computing = element;
  c.parent = parent;
  const skr_dom_own_style own = pseudo ? skr_dom_pseudo_style(pseudo) : skr_dom_style(element);
  c.is_root = own.role == SKR_ROLE_SVG_BOX && !skr_dom_parent(c.element);
  c.is_html = own.role == SKR_ROLE_HTML;
  start(&c);
  if (c.is_html && !pseudo && has_pseudo_elements(cascade))
    c.style.pseudo_cascade = cascade;
  skr_css_order_declarations(styler, cascade, pseudo, &own);
  c.style.variables = skr_css_define_variables(styler, parent->variables);
  if (skr_css_begin_animations(styler, c.element, c.style.variables))
    c.style.variables = skr_css_define_variables(styler, parent->variables);
  cascade->animated |= styler->animator->animations != NULL;
  unsigned rounds = 0;
  for (size_t i = 0; i < styler->declarations.count; i++)
    if (styler->declarations.items[i].property)
      rounds |= styler->declarations.items[i].property->flags;
  if (rounds & SKR_FIRST_ROUND)
    apply_round(&c, SKR_FIRST_ROUND);
  animate_round(&c, SKR_FIRST_ROUND);
  finish_font(&c);
  if (rounds & SKR_SECOND_ROUND)
    apply_round(&c, SKR_SECOND_ROUND);
  animate_round(&c, SKR_SECOND_ROUND);
  apply_round(&c, 0);
  animate_round(&c, 0);
  update_root_font(&c); // now with its line height
  enum { OVERFLOW_AUTO = 2 };
  if (c.style.clips_overflow == OVERFLOW_AUTO)
    c.style.clips_overflow = c.is_html;

  if (c.style.display != SKR_DISPLAY_NONE && styler->status == SKR_OK && rounds & SKR_UNSUPPORTED)
    skr_css_warn_of_unsupported(styler, c.element, own.role, &c.style);
  styler->computing = NULL;
  return finish(&c);
}
