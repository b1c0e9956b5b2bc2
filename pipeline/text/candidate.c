// From family names to faces, and from a face to the font that a run style asks for: the point on
// its variation axes, and whether bold or oblique must be synthesised.
#include "text/candidate.h"

#include "base/affine.h"

#include <strings.h>

// CSS's default angle for oblique, on the slnt axis, where leaning forwards is negative.
#define OBLIQUE_DEGREES (-14)

// CSS counts this weight and above as bold.
enum { MIN_BOLD_WEIGHT = 600 };

// The generic family math is the first of the usual fonts for formulas, or else serif.
static skr_status search_math_family(skr_fonts *fonts, const skr_family **family) {
  static const char *const names[] = {"Latin Modern Math", "Cambria Math", "STIX Two Math",
                                      "DejaVu Math TeX Gyre"};
  *family = NULL;
  for (size_t i = 0; !*family && i < SKR_COUNT_OF(names); i++)
    SKR_TRY(skr_fonts_find_family(fonts, names[i], family));
  return *family ? SKR_OK : skr_fonts_find_generic(fonts, SKR_FAMILY_SERIF, family);
}

static skr_status search_family(skr_fonts *fonts, const char *name, const skr_family **family) {
  static const struct {
    const char *name;
    skr_generic_family generic;
  } generics[] = {{"serif", SKR_FAMILY_SERIF},           {"ui-serif", SKR_FAMILY_SERIF},
                  {"sans-serif", SKR_FAMILY_SANS_SERIF}, {"ui-sans-serif", SKR_FAMILY_SANS_SERIF},
                  {"sans", SKR_FAMILY_SANS_SERIF},       {"system-ui", SKR_FAMILY_SANS_SERIF},
                  {"monospace", SKR_FAMILY_MONOSPACE},   {"ui-monospace", SKR_FAMILY_MONOSPACE},
                  {"cursive", SKR_FAMILY_CURSIVE},       {"fantasy", SKR_FAMILY_FANTASY}};
  if (!name)
    return skr_fonts_find_generic(fonts, SKR_FAMILY_DEFAULT, family);
  for (size_t i = 0; i < SKR_COUNT_OF(generics); i++)
    if (strcasecmp(name, generics[i].name) == 0)
      return skr_fonts_find_generic(fonts, generics[i].generic, family);
  return strcasecmp(name, "math") == 0 ? search_math_family(fonts, family)
                                       : skr_fonts_find_family(fonts, name, family);
}

skr_status skr_installed_family(skr_typesetter *typesetter, const char *name,
                                const skr_family **family) {
  char key[SKR_FONT_NAME_SIZE] = {0}; // a zero byte, which no name has, stands for the default
  struct {
    const skr_family *family;
    bool searched;
  } *known = skr_typesetter_record(typesetter, &typesetter->families, key,
                                   name ? skr_fold_name(name, key) : 1, sizeof *known);
  if (!known)
    return skr_memory_failure(typesetter->env);
  if (!known->searched)
    SKR_TRY(search_family(typesetter->fonts, name, &known->family));
  known->searched = true;
  *family = known->family;
  return SKR_OK;
}

static skr_status append(skr_typesetter *typesetter, skr_run_style *style,
                         skr_candidate candidate) {
  skr_candidate *added = skr_typesetter_alloc(typesetter, 1, sizeof *added);
  if (!added)
    return skr_memory_failure(typesetter->env);
  *added = candidate;
  *(style->last_candidate ? &style->last_candidate->next : &style->first_candidate) = added;
  style->last_candidate = added;
  return SKR_OK;
}

static double web_distance(const skr_run_style *style, const skr_web_face *face) {
  const skr_traits traits = skr_web_face_traits(face);
  return skr_traits_distance(&traits, style->params.traits);
}

// Adds all of the family's best-matching faces, since several may differ only in unicode-range. The
// later rule is tried first.
static skr_status append_web_family(skr_typesetter *typesetter, skr_run_style *style,
                                    const char *name) {
  skr_web_face *last = skr_find_web_family(typesetter, name);
  double least = INFINITY;
  for (const skr_web_face *face = last; face; face = face->previous_in_family)
    least = skr_min(least, web_distance(style, face));
  for (skr_web_face *face = last; face; face = face->previous_in_family)
    if (web_distance(style, face) == least)
      SKR_TRY(append(typesetter, style, (skr_candidate){.web = face}));
  return SKR_OK;
}

// Does the next step of the search. Each name takes two: first its web fonts, then the installed
// family, which replaces a web font that cannot be loaded. The step after the last name is the
// default family.
static skr_status append_family(skr_typesetter *typesetter, skr_run_style *style) {
  const uint32_t step = style->search_steps;
  const char *name = step / 2 < style->family_count ? style->families[step / 2] : NULL;
  if (name && step % 2 == 0)
    return append_web_family(typesetter, style, name);
  const skr_family *family;
  SKR_TRY(skr_installed_family(typesetter, name, &family));
  return family ? append(typesetter, style, (skr_candidate){.family = family, .is_default = !name})
                : SKR_OK;
}

skr_status skr_next_candidate(skr_typesetter *typesetter, skr_run_style *style,
                              skr_candidate **candidate) {
  skr_candidate *const *next = *candidate ? &(*candidate)->next : &style->first_candidate;
  for (; !*next && style->search_steps <= 2 * style->family_count; style->search_steps++)
    SKR_TRY(append_family(typesetter, style));
  *candidate = *next;
  return SKR_OK;
}

skr_status skr_try_face(skr_typesetter *typesetter, skr_face *face) {
  SKR_TRY(skr_face_open(typesetter->libraries, face));
  if (face->state == SKR_FACE_BROKEN)
    skr_typesetter_warn(typesetter, "the font %.300s is broken, and is left out",
                        face->path ? face->path : face->family);
  return SKR_OK;
}

skr_status skr_open_best_face(skr_typesetter *typesetter, const skr_run_style *style,
                              const skr_family *family, skr_face **face) {
  while ((*face = skr_family_match(family, style->params.traits)) &&
         (*face)->state != SKR_FACE_OPEN)
    SKR_TRY(skr_try_face(typesetter, *face));
  return SKR_OK;
}

static float clamp_to(float value, skr_interval range) {
  return (float)skr_clamp(value, range.low, range.high);
}

// The descriptors of an @font-face rule override what the font file says.
static skr_traits declared_traits(const skr_face *face, const skr_web_face *web) {
  skr_traits traits = face->traits;
  if (web && web->weight.high)
    traits.weight = web->weight;
  if (web && web->stretch.high)
    traits.stretch = web->stretch;
  if (web && web->slant != SKR_SLANT_NORMAL)
    traits.slant = web->slant;
  return traits;
}

static bool has_axis(const skr_open_face *open, uint32_t tag) {
  for (uint32_t i = 0; i < open->axis_count; i++)
    if (open->axes[i].tag == tag)
      return true;
  return false;
}

// The value of one variation axis: from the CSS property that the axis stands for, unless
// font-variation-settings names it. Italic and oblique each use the other's axis if their own is
// missing.
static float axis_value(const skr_run_style *style, const skr_traits *traits,
                        const skr_open_face *open, const hb_ot_var_axis_info_t *axis) {
  const skr_wanted_traits wanted = style->params.traits;
  const bool italic = has_axis(open, SKR_FONT_TAG("ital")) &&
                      (wanted.slant == SKR_SLANT_ITALIC || (wanted.slant == SKR_SLANT_OBLIQUE &&
                                                            !has_axis(open, SKR_FONT_TAG("slnt"))));
  float value = axis->default_value;
  if (axis->tag == SKR_FONT_TAG("wght"))
    value = clamp_to(wanted.weight, traits->weight);
  else if (axis->tag == SKR_FONT_TAG("wdth"))
    value = clamp_to(wanted.stretch, traits->stretch);
  else if (axis->tag == SKR_FONT_TAG("opsz"))
    value = (float)style->params.size;
  else if (axis->tag == SKR_FONT_TAG("ital") && italic)
    value = 1;
  else if (axis->tag == SKR_FONT_TAG("slnt") && !italic && wanted.slant != SKR_SLANT_NORMAL)
    value = OBLIQUE_DEGREES;
  for (uint32_t i = 0; i < style->variation_count; i++)
    if (style->variations[i].tag == axis->tag)
      value = style->variations[i].value;
  return clamp_to(value, (skr_interval){axis->min_value, axis->max_value});
}

skr_status skr_font_for_style(skr_typesetter *typesetter, const skr_run_style *style,
                              skr_face *face, const skr_web_face *web, skr_font **font) {
  const skr_run_params *wanted = &style->params;
  const skr_traits traits = declared_traits(face, web);
  skr_font_params params = {
      .bold = !wanted->no_synthetic_bold && wanted->traits.weight >= MIN_BOLD_WEIGHT &&
              traits.weight.high < MIN_BOLD_WEIGHT && face->traits.weight.high < MIN_BOLD_WEIGHT &&
              !traits.color,
      .oblique = !wanted->no_synthetic_oblique && wanted->traits.slant != SKR_SLANT_NORMAL &&
                 traits.slant == SKR_SLANT_NORMAL && !traits.slants,
      .overrides = web ? web->overrides : SKR_NO_OVERRIDES};
  for (uint32_t i = 0; i < face->open->axis_count; i++)
    params.coordinates[i] = axis_value(style, &traits, face->open, &face->open->axes[i]);
  return skr_face_font(typesetter->libraries, face, &params, font);
}

skr_status skr_open_candidate(skr_typesetter *typesetter, const skr_run_style *style,
                              skr_candidate *candidate) {
  if (candidate->font)
    return SKR_OK;
  skr_face *face;
  if (candidate->web) {
    SKR_TRY(skr_load_web_face(typesetter, candidate->web));
    face = candidate->web->face;
  } else {
    SKR_TRY(skr_open_best_face(typesetter, style, candidate->family, &face));
  }
  return face ? skr_font_for_style(typesetter, style, face, candidate->web, &candidate->font)
              : SKR_OK;
}
