// From the names of families to faces, and from a face to the point on its axes that a type wants.
#include "text/candidate.h"

#include "base/affine.h"

#include <strings.h>

// What "oblique" means on a slant axis, where forwards is negative.
#define OBLIQUE_DEGREES (-14)

static const skr_family no_family;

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
  return skr_fonts_find_family(fonts, name, family);
}

skr_status skr_installed_family(skr_typesetter *typesetter, const char *name,
                                const skr_family **family) {
  char key[SKR_FONT_NAME_SIZE] = {0}; // a zero byte, which no name has, stands for the default
  void **slot = skr_table_pointer(typesetter->env, &typesetter->families, &typesetter->arena, key,
                                  name ? skr_fold_name(name, key) : 1);
  if (!slot)
    return skr_memory_failure(typesetter->env);
  if (!*slot) {
    SKR_TRY(search_family(typesetter->fonts, name, family));
    *slot = (void *)(*family ? *family : &no_family);
  }
  *family = *slot == &no_family ? NULL : *slot;
  return SKR_OK;
}

static skr_status append(skr_typesetter *typesetter, skr_type *type, skr_candidate candidate) {
  skr_candidate *added = skr_typesetter_keep(typesetter, 1, sizeof *added);
  if (!added)
    return skr_memory_failure(typesetter->env);
  *added = candidate;
  *(type->last_candidate ? &type->last_candidate->next : &type->first_candidate) = added;
  type->last_candidate = added;
  return SKR_OK;
}

static double web_distance(const skr_type *type, const skr_web_face *face) {
  const skr_traits traits = skr_web_face_traits(face);
  return skr_traits_distance(&traits, type->manner.traits);
}

// Faces with the same traits share out the characters, and the later rule is asked first.
static skr_status append_web_family(skr_typesetter *typesetter, skr_type *type, const char *name) {
  skr_web_face *last = skr_find_web_family(typesetter, name);
  double least = INFINITY;
  for (const skr_web_face *face = last; face; face = face->previous_in_family)
    least = skr_min(least, web_distance(type, face));
  for (skr_web_face *face = last; face; face = face->previous_in_family)
    if (web_distance(type, face) == least)
      SKR_TRY(append(typesetter, type, (skr_candidate){.web = face}));
  return SKR_OK;
}

// Each name is two steps: the web font, then the installed family. That one stands in for a web
// font on a network, and is not even looked for while the web font has what is needed.
static skr_status append_family(skr_typesetter *typesetter, skr_type *type) {
  const uint32_t step = type->families_found;
  const char *name = step / 2 < type->family_count ? type->families[step / 2] : NULL;
  if (name && step % 2 == 0)
    return append_web_family(typesetter, type, name);
  const skr_family *family;
  SKR_TRY(skr_installed_family(typesetter, name, &family));
  return family ? append(typesetter, type, (skr_candidate){.family = family, .unasked = !name})
                : SKR_OK;
}

skr_status skr_next_candidate(skr_typesetter *typesetter, skr_type *type,
                              skr_candidate **candidate) {
  skr_candidate *const *next = *candidate ? &(*candidate)->next : &type->first_candidate;
  for (; !*next && type->families_found <= 2 * type->family_count; type->families_found++)
    SKR_TRY(append_family(typesetter, type));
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

skr_status skr_open_best_face(skr_typesetter *typesetter, const skr_type *type,
                              const skr_family *family, skr_face **face) {
  while ((*face = skr_family_match(family, type->manner.traits)) && (*face)->state != SKR_FACE_OPEN)
    SKR_TRY(skr_try_face(typesetter, *face));
  return SKR_OK;
}

static float within(float value, skr_interval range) {
  return (float)skr_clamp(value, range.low, range.high);
}

// What a web font's rule declares counts before what its file says.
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

static float coordinate(const skr_type *type, const skr_traits *traits, const skr_open_face *open,
                        const hb_ot_var_axis_info_t *axis) {
  const skr_wanted_traits wanted = type->manner.traits;
  const bool italic = has_axis(open, SKR_FONT_TAG("ital")) &&
                      (wanted.slant == SKR_SLANT_ITALIC || (wanted.slant == SKR_SLANT_OBLIQUE &&
                                                            !has_axis(open, SKR_FONT_TAG("slnt"))));
  float value = axis->default_value;
  if (axis->tag == SKR_FONT_TAG("wght"))
    value = within(wanted.weight, traits->weight);
  else if (axis->tag == SKR_FONT_TAG("wdth"))
    value = within(wanted.stretch, traits->stretch);
  else if (axis->tag == SKR_FONT_TAG("opsz"))
    value = (float)type->manner.size;
  else if (axis->tag == SKR_FONT_TAG("ital") && italic)
    value = 1;
  else if (axis->tag == SKR_FONT_TAG("slnt") && !italic && wanted.slant != SKR_SLANT_NORMAL)
    value = OBLIQUE_DEGREES;
  for (uint32_t i = 0; i < type->variation_count; i++)
    if (type->variations[i].tag == axis->tag)
      value = type->variations[i].value;
  return within(value, (skr_interval){axis->min_value, axis->max_value});
}

skr_status skr_font_for_type(skr_typesetter *typesetter, const skr_type *type, skr_face *face,
                             const skr_web_face *web, skr_font **font) {
  const skr_type_manner *manner = &type->manner;
  const skr_traits traits = declared_traits(face, web);
  skr_font_design design = {
      .bold = !manner->never_embolden && manner->traits.weight >= 600 && traits.weight.high < 600 &&
              face->traits.weight.high < 600 && !traits.color,
      .oblique = !manner->never_slant && manner->traits.slant != SKR_SLANT_NORMAL &&
                 traits.slant == SKR_SLANT_NORMAL && !traits.slants,
      .overrides = web ? web->overrides : SKR_NO_OVERRIDES};
  for (uint32_t i = 0; i < face->open->axis_count; i++)
    design.coordinates[i] = coordinate(type, &traits, face->open, &face->open->axes[i]);
  return skr_face_font(typesetter->libraries, face, &design, font);
}

skr_status skr_open_candidate(skr_typesetter *typesetter, const skr_type *type,
                              skr_candidate *candidate) {
  if (candidate->font)
    return SKR_OK;
  skr_face *face;
  if (candidate->web) {
    SKR_TRY(skr_load_web_face(typesetter, candidate->web));
    face = candidate->web->face;
  } else {
    SKR_TRY(skr_open_best_face(typesetter, type, candidate->family, &face));
  }
  return face ? skr_font_for_type(typesetter, type, face, candidate->web, &candidate->font)
              : SKR_OK;
}
