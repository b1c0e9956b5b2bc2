// The search for a font that has a grapheme, and the memory of its results.
#include "text/match.h"

#include "text/candidate.h"
#include "text/system.h"
#include "text/unicode.h"

#include <string.h>

// A longer grapheme is judged by its beginning.
enum { MOST_NEEDED = 8 };

// A few missing characters are enough to tell which font is lacking.
enum { MOST_MISSING = 5 };

typedef enum look { ANY_LOOK, COLOR_LOOK, PLAIN_LOOK } look;

// What a font must have. It has no padding, since it is part of keys.
typedef struct need {
  uint32_t characters[MOST_NEEDED]; // those of the grapheme that have glyphs
  uint16_t count;
  uint8_t look;
  bool insists;      // a selector asks for the look, so it counts among the named families too
  uint32_t composed; // what stands for all of the characters, or 0
} need;

static need need_of(const skr_font_libraries *libraries, const uint32_t *grapheme, size_t length) {
  need wanted = {.characters = {grapheme[0]}, .count = 1};
  wanted.look = skr_is_emoji(grapheme[0]) ? COLOR_LOOK : PLAIN_LOOK;
  for (size_t i = 1; i < length && wanted.count < MOST_NEEDED; i++) {
    if (grapheme[i] == SKR_EMOJI_SELECTOR || grapheme[i] == SKR_TEXT_SELECTOR ||
        skr_is_emoji(grapheme[i])) {
      wanted.look = grapheme[i] == SKR_TEXT_SELECTOR ? PLAIN_LOOK : COLOR_LOOK;
      wanted.insists = true;
    }
    if (!skr_is_ignorable(grapheme[i]))
      wanted.characters[wanted.count++] = grapheme[i];
  }
  hb_codepoint_t whole = wanted.count > 1 ? grapheme[0] : 0;
  for (size_t i = 1; whole && i < wanted.count; i++)
    if (!hb_unicode_compose(libraries->unicode, whole, wanted.characters[i], &whole))
      whole = 0;
  wanted.composed = whole;
  return wanted;
}

// HarfBuzz also sets a character as its canonical parts, and makes up missing spaces and hyphens.
static bool open_face_has(const skr_font_libraries *libraries, const skr_face *face, uint32_t c) {
  hb_codepoint_t glyph, base, mark;
  if (hb_font_get_nominal_glyph(face->open->coverage, c, &glyph) && glyph)
    return true;
  if (skr_is_wide_space(c) || c == 0x2011)
    return open_face_has(libraries, face, c == 0x2011 ? 0x2010 : ' ');
  return hb_unicode_decompose(libraries->unicode, c, &base, &mark) &&
         open_face_has(libraries, face, base) && (!mark || open_face_has(libraries, face, mark));
}

static bool face_has(const skr_typesetter *typesetter, const skr_face *face, uint32_t c) {
  return face->open ? open_face_has(typesetter->libraries, face, c) : skr_system_face_has(face, c);
}

static bool has_look(const skr_face *face, const need *wanted) {
  return wanted->look == ANY_LOOK || face->traits.color == (wanted->look == COLOR_LOOK);
}

// The face is open, or one of the system's.
static bool has_characters(const skr_typesetter *typesetter, const skr_face *face,
                           const need *wanted) {
  if (wanted->composed && face_has(typesetter, face, wanted->composed))
    return true;
  for (size_t i = 0; i < wanted->count; i++)
    if (!face_has(typesetter, face, wanted->characters[i]))
      return false;
  return true;
}

static skr_status search_candidates(skr_typesetter *typesetter, skr_type *type, const need *wanted,
                                    skr_font **font) {
  for (skr_candidate *candidate = NULL; !*font;) {
    SKR_TRY(skr_next_candidate(typesetter, type, &candidate));
    if (!candidate)
      break;
    if (candidate->web ? !skr_web_face_serves(candidate->web, wanted->characters[0])
                       : candidate->unasked && candidate->font != type->font)
      continue;
    SKR_TRY(skr_open_candidate(typesetter, type, candidate));
    const skr_face *face = candidate->font ? candidate->font->face : NULL;
    if (face && (has_look(face, wanted) || !(wanted->insists || candidate->unasked)) &&
        has_characters(typesetter, face, wanted))
      *font = candidate->font;
  }
  return SKR_OK;
}

// Sets `*found` if the face will do. One of the system is opened only then.
static skr_status consider(skr_typesetter *typesetter, skr_face *face, const need *wanted,
                           skr_face **found) {
  if (face->state == SKR_FACE_BROKEN || !has_look(face, wanted) ||
      (face->charset && !has_characters(typesetter, face, wanted)))
    return SKR_OK;
  SKR_TRY(skr_try_face(typesetter, face));
  if (face->state == SKR_FACE_OPEN && has_characters(typesetter, face, wanted))
    *found = face;
  return SKR_OK;
}

// The added fonts come first, and among them the sans-serif family, as the likeliest to suit.
static skr_status search_all_faces(skr_typesetter *typesetter, const char *language,
                                   const need *wanted, skr_face **found) {
  skr_fonts *fonts = typesetter->fonts;
  const skr_family *sans = NULL;
  if (fonts->added.faces.count)
    SKR_TRY(skr_installed_family(typesetter, "sans-serif", &sans));
  if (sans && !sans->first->face->charset)
    SKR_TRY(consider(typesetter, sans->first->face, wanted, found));
  for (size_t i = 0; !*found && i < fonts->added.faces.count; i++)
    SKR_TRY(consider(typesetter, fonts->added.faces.items[i], wanted, found));
  skr_face *const *faces = NULL;
  size_t count = 0;
  if (!*found)
    SKR_TRY(skr_system_preference(fonts, language, &faces, &count));
  for (size_t i = 0; !*found && i < count; i++)
    SKR_TRY(consider(typesetter, faces[i], wanted, found));
  return SKR_OK;
}

static skr_status find_fallback(skr_typesetter *typesetter, const skr_type *type,
                                const need *wanted, skr_face **face) {
  static const skr_face no_face;
  const struct {
    hb_language_t language;
    need wanted;
  } key = {type->language, *wanted};
  void **slot = skr_table_pointer(typesetter->env, &typesetter->fallbacks, &typesetter->arena, &key,
                                  sizeof key);
  if (!slot)
    return skr_memory_failure(typesetter->env);
  *face = NULL;
  if (!*slot) {
    SKR_TRY(search_all_faces(typesetter, type->language_name, wanted, face));
    *slot = *face ? *face : (void *)&no_face;
  }
  *face = *slot == &no_face ? NULL : *slot;
  return SKR_OK;
}

static skr_status search(skr_typesetter *typesetter, skr_type *type, const need *wanted,
                         skr_font **font) {
  skr_face *face = NULL, *better = NULL;
  SKR_TRY(search_candidates(typesetter, type, wanted, font));
  if (!*font)
    SKR_TRY(find_fallback(typesetter, type, wanted, &face));
  if (!face)
    return SKR_OK;
  const skr_family *family;
  SKR_TRY(skr_installed_family(typesetter, face->family, &family));
  if (family)
    SKR_TRY(skr_open_best_face(typesetter, type, family, &better));
  if (better && has_look(better, wanted) && has_characters(typesetter, better, wanted))
    face = better;
  return skr_font_for_type(typesetter, type, face, NULL, font);
}

static void warn_of_missing(skr_typesetter *typesetter, uint32_t c, bool attached) {
  const size_t said = typesetter->warnings.count;
  if (typesetter->missing < MOST_MISSING)
    skr_typesetter_warn(typesetter, "no font has the character U+%04X%s", c,
                        attached ? " along with the letter that it belongs to" : "");
  else
    skr_typesetter_warn(typesetter, "there may be more characters that no font has");
  typesetter->missing += typesetter->warnings.count - said;
}

// Asks for less and less: any look will do, and then a font with the first character alone.
static skr_status search_hard(skr_typesetter *typesetter, skr_type *type, need wanted,
                              skr_font **font) {
  SKR_TRY(skr_check_clock(typesetter->env));
  SKR_TRY(search(typesetter, type, &wanted, font));
  wanted.look = ANY_LOOK;
  if (!*font)
    SKR_TRY(search(typesetter, type, &wanted, font));
  if (*font)
    return SKR_OK;
  if (wanted.count > 1)
    SKR_TRY(
        search(typesetter, type, &(need){.characters = {wanted.characters[0]}, .count = 1}, font));
  *font = *font ? *font : type->font;
  for (size_t i = 0; i < wanted.count; i++)
    if (!face_has(typesetter, (*font)->face, wanted.characters[i]))
      warn_of_missing(typesetter, wanted.characters[i], i > 0);
  return SKR_OK;
}

static skr_status recall_or_search(skr_typesetter *typesetter, skr_type *type,
                                   const uint32_t *grapheme, size_t length, skr_font **font) {
  const struct {
    const skr_type *type;
    need wanted;
  } key = {type, need_of(typesetter->libraries, grapheme, length)};
  void **slot = skr_table_pointer(typesetter->env, &typesetter->choices, &typesetter->arena, &key,
                                  sizeof key);
  if (!slot)
    return skr_memory_failure(typesetter->env);
  *font = *slot;
  if (!*font)
    SKR_TRY(search_hard(typesetter, type, key.wanted, font));
  *slot = *font;
  return SKR_OK;
}

// The usual case needs no entry in a table.
static bool first_family_has(const skr_typesetter *typesetter, const skr_type *type, uint32_t c) {
  const skr_candidate *first = type->first_candidate;
  return first && first->family && first->font == type->font && !type->font->face->traits.color &&
         face_has(typesetter, type->font->face, c);
}

skr_status skr_choose_font(skr_typesetter *typesetter, skr_type *type, const uint32_t *grapheme,
                           size_t length, skr_font **font) {
  const bool is_ascii = length == 1 && *grapheme < 128;
  *font = type->font;
  if (!is_ascii || !first_family_has(typesetter, type, *grapheme))
    SKR_TRY(recall_or_search(typesetter, type, grapheme, length, font));
  if (is_ascii && *font == type->font)
    type->plain[*grapheme / 64] |= (uint64_t)1 << *grapheme % 64;
  return SKR_OK;
}

// CSS's first available font: the first that may serve for a space, or else any at all.
static skr_status find_first(skr_typesetter *typesetter, skr_type *type, bool for_space,
                             skr_candidate **first) {
  *first = NULL;
  do {
    SKR_TRY(skr_next_candidate(typesetter, type, first));
    if (*first && (!for_space || !(*first)->web || skr_web_face_serves((*first)->web, ' ')))
      SKR_TRY(skr_open_candidate(typesetter, type, *first));
  } while (*first && !(*first)->font);
  return SKR_OK;
}

skr_status skr_choose_first_font(skr_typesetter *typesetter, skr_type *type) {
  skr_candidate *first;
  SKR_TRY(find_first(typesetter, type, true, &first));
  if (!first)
    SKR_TRY(find_first(typesetter, type, false, &first));
  if (first)
    type->font = first->font;
  else
    SKR_TRY(search(typesetter, type, &(need){.characters = {' '}, .count = 1}, &type->font));
  const bool none_named = !first || (first->unasked && first == type->first_candidate);
  if (type->font && type->family_count && none_named)
    skr_typesetter_warn(typesetter, "the font family \"%.100s\" is not installed; \"%s\" is used",
                        type->families[0], type->font->face->family);
  return SKR_OK;
}
