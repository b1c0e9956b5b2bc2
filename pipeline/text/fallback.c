// The search for a font that has a grapheme. It tries the run style's families, then the added
// fonts, then the system's. Results are cached at three levels: a bit for each ASCII character in
// the first font, a font for each style and grapheme, and a fallback face for each language and
// grapheme.
#include "text/fallback.h"

#include "text/candidate.h"
#include "text/system.h"
#include "text/unicode.h"

#include <string.h>

// A longer grapheme is judged by its beginning.
enum { MAX_REQUIRED = 8 };

// A few missing characters are enough to tell which font is lacking.
enum { MAX_MISSING_WARNINGS = 5 };

// Whether a character is wanted as a colour emoji or as text.
typedef enum presentation { ANY_PRESENTATION, EMOJI_PRESENTATION, TEXT_PRESENTATION } presentation;

// What a font must have. It has no padding, since it is part of keys.
typedef struct requirement {
  uint32_t characters[MAX_REQUIRED]; // those of the grapheme that have glyphs
  uint16_t count;
  uint8_t presentation; // of the enum above
  bool insists;      // the text asks for that presentation, so even the named families must have it
  uint32_t composed; // the precomposed form of all the characters, which will do instead; or 0
} requirement;

static requirement requirement_of(const uint32_t *grapheme, size_t length) {
  requirement wanted = {.characters = {grapheme[0]}, .count = 1};
  wanted.presentation = skr_is_emoji(grapheme[0]) ? EMOJI_PRESENTATION : TEXT_PRESENTATION;
  for (size_t i = 1; i < length && wanted.count < MAX_REQUIRED; i++) {
    if (grapheme[i] == SKR_EMOJI_SELECTOR || grapheme[i] == SKR_TEXT_SELECTOR ||
        skr_is_emoji(grapheme[i])) {
      wanted.presentation =
          grapheme[i] == SKR_TEXT_SELECTOR ? TEXT_PRESENTATION : EMOJI_PRESENTATION;
      wanted.insists = true;
    }
    if (!skr_is_ignorable(grapheme[i]))
      wanted.characters[wanted.count++] = grapheme[i];
  }
  hb_codepoint_t whole = wanted.count > 1 ? grapheme[0] : 0;
  for (size_t i = 1; whole && i < wanted.count; i++)
    if (!hb_unicode_compose(skr_unicode_data(), whole, wanted.characters[i], &whole))
      whole = 0;
  wanted.composed = whole;
  return wanted;
}

// A character also counts if HarfBuzz can make it up: from its canonical decomposition, or from the
// plain space or hyphen.
static bool open_face_has(const skr_face *face, uint32_t c) {
  hb_codepoint_t glyph, base, mark;
  if (hb_font_get_nominal_glyph(face->open->cmap_font, c, &glyph) && glyph)
    return true;
  if (skr_is_wide_space(c) || c == SKR_NON_BREAKING_HYPHEN)
    return open_face_has(face, c == SKR_NON_BREAKING_HYPHEN ? SKR_HYPHEN : ' ');
  return hb_unicode_decompose(skr_unicode_data(), c, &base, &mark) && open_face_has(face, base) &&
         (!mark || open_face_has(face, mark));
}

static bool face_has(const skr_face *face, uint32_t c) {
  return face->open ? open_face_has(face, c) : skr_system_face_has(face, c);
}

static bool has_presentation(const skr_face *face, const requirement *wanted) {
  return wanted->presentation == ANY_PRESENTATION ||
         face->traits.color == (wanted->presentation == EMOJI_PRESENTATION);
}

// The face must be open, or be one of the system's, whose coverage fontconfig knows.
static bool has_characters(const skr_face *face, const requirement *wanted) {
  if (wanted->composed && face_has(face, wanted->composed))
    return true;
  for (size_t i = 0; i < wanted->count; i++)
    if (!face_has(face, wanted->characters[i]))
      return false;
  return true;
}

// Tries the style's families in turn. A web font is skipped outside its unicode-range, and the
// default family unless it is the first font. A family that the author named wins even with the
// wrong presentation, unless the text insists.
static skr_status search_candidates(skr_typesetter *typesetter, skr_run_style *style,
                                    const requirement *wanted, skr_font **font) {
  for (skr_candidate *candidate = NULL; !*font;) {
    SKR_TRY(skr_next_candidate(typesetter, style, &candidate));
    if (!candidate)
      break;
    if (candidate->web ? !skr_web_face_covers(candidate->web, wanted->characters[0])
                       : candidate->is_default && candidate->font != style->font)
      continue;
    SKR_TRY(skr_open_candidate(typesetter, style, candidate));
    const skr_face *face = candidate->font ? candidate->font->face : NULL;
    if (face && (has_presentation(face, wanted) || !(wanted->insists || candidate->is_default)) &&
        has_characters(face, wanted))
      *font = candidate->font;
  }
  return SKR_OK;
}

// Sets `*found` if the face meets the need. A face of the system is opened only if fontconfig says
// that it does.
static skr_status consider(skr_typesetter *typesetter, skr_face *face, const requirement *wanted,
                           skr_face **found) {
  if (face->state == SKR_FACE_BROKEN || !has_presentation(face, wanted) ||
      (face->charset && !has_characters(face, wanted)))
    return SKR_OK;
  SKR_TRY(skr_try_face(typesetter, face));
  if (face->state == SKR_FACE_OPEN && has_characters(face, wanted))
    *found = face;
  return SKR_OK;
}

// The added fonts come first, and among them the sans-serif family, as the likeliest to suit.
static skr_status search_all_faces(skr_typesetter *typesetter, const char *language,
                                   const requirement *wanted, skr_face **found) {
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

static skr_status find_fallback(skr_typesetter *typesetter, const skr_run_style *style,
                                const requirement *wanted, skr_face **face) {
  const struct {
    hb_language_t language;
    requirement wanted;
  } key = {style->language, *wanted};
  struct {
    skr_face *face;
    bool searched;
  } *known =
      skr_typesetter_record(typesetter, &typesetter->fallbacks, &key, sizeof key, sizeof *known);
  if (!known)
    return skr_memory_failure(typesetter->env);
  if (!known->searched)
    SKR_TRY(search_all_faces(typesetter, style->language_name, wanted, &known->face));
  known->searched = true;
  *face = known->face;
  return SKR_OK;
}

// A fallback face is found without regard to weight or slant. Its family is then searched for the
// face that suits the style, which is taken if it has the grapheme too.
static skr_status search(skr_typesetter *typesetter, skr_run_style *style,
                         const requirement *wanted, skr_font **font) {
  skr_face *face = NULL, *better = NULL;
  SKR_TRY(search_candidates(typesetter, style, wanted, font));
  if (!*font)
    SKR_TRY(find_fallback(typesetter, style, wanted, &face));
  if (!face)
    return SKR_OK;
  const skr_family *family;
  SKR_TRY(skr_installed_family(typesetter, face->family, &family));
  if (family)
    SKR_TRY(skr_open_best_face(typesetter, style, family, &better));
  if (better && has_presentation(better, wanted) && has_characters(better, wanted))
    face = better;
  return skr_font_for_style(typesetter, style, face, NULL, font);
}

static void warn_of_missing(skr_typesetter *typesetter, uint32_t c, bool attached) {
  const size_t warnings_before = typesetter->warnings.count;
  if (typesetter->missing < MAX_MISSING_WARNINGS)
    skr_typesetter_warn(typesetter, "no font has the character U+%04X%s", c,
                        attached ? " along with the letter that it belongs to" : "");
  else
    skr_typesetter_warn(typesetter, "there may be more characters that no font has");
  typesetter->missing += typesetter->warnings.count - warnings_before;
}

// Asks for less and less: first any presentation will do, and then a font with the base character
// alone.
static skr_status search_leniently(skr_typesetter *typesetter, skr_run_style *style,
                                   requirement wanted, skr_font **font) {
  SKR_TRY(skr_check_clock(typesetter->env));
  SKR_TRY(search(typesetter, style, &wanted, font));
  wanted.presentation = ANY_PRESENTATION;
  if (!*font)
    SKR_TRY(search(typesetter, style, &wanted, font));
  if (*font)
    return SKR_OK;
  if (wanted.count > 1)
    SKR_TRY(search(typesetter, style,
                   &(requirement){.characters = {wanted.characters[0]}, .count = 1}, font));
  *font = *font ? *font : style->font;
  for (size_t i = 0; i < wanted.count; i++)
    if (!face_has((*font)->face, wanted.characters[i]))
      warn_of_missing(typesetter, wanted.characters[i], i > 0);
  return SKR_OK;
}

static skr_status search_cached(skr_typesetter *typesetter, skr_run_style *style,
                                const uint32_t *grapheme, size_t length, skr_font **font) {
  const struct {
    const skr_run_style *style;
    requirement wanted;
  } key = {style, requirement_of(grapheme, length)};
  skr_font **known =
      skr_typesetter_record(typesetter, &typesetter->choices, &key, sizeof key, sizeof(skr_font *));
  if (!known)
    return skr_memory_failure(typesetter->env);
  *font = *known;
  if (!*font)
    SKR_TRY(search_leniently(typesetter, style, key.wanted, font));
  *known = *font;
  return SKR_OK;
}

// The usual case, which needs no entry in the cache.
static bool first_family_has(const skr_run_style *style, uint32_t c) {
  const skr_candidate *first = style->first_candidate;
  return first && first->family && first->font == style->font && !style->font->face->traits.color &&
         face_has(style->font->face, c);
}

skr_status skr_choose_font(skr_typesetter *typesetter, skr_run_style *style,
                           const uint32_t *grapheme, size_t length, skr_font **font) {
  const bool is_ascii = length == 1 && *grapheme < 128;
  *font = style->font;
  if (!is_ascii || !first_family_has(style, *grapheme))
    SKR_TRY(search_cached(typesetter, style, grapheme, length, font));
  if (is_ascii && *font == style->font)
    style->first_font_ascii[*grapheme / 64] |= (uint64_t)1 << *grapheme % 64;
  return SKR_OK;
}

// The first candidate that opens. With `for_space`, its unicode-range must include the space, as
// CSS says of the first available font.
static skr_status find_first(skr_typesetter *typesetter, skr_run_style *style, bool for_space,
                             skr_candidate **first) {
  *first = NULL;
  do {
    SKR_TRY(skr_next_candidate(typesetter, style, first));
    if (*first && (!for_space || !(*first)->web || skr_web_face_covers((*first)->web, ' ')))
      SKR_TRY(skr_open_candidate(typesetter, style, *first));
  } while (*first && !(*first)->font);
  return SKR_OK;
}

skr_status skr_choose_first_font(skr_typesetter *typesetter, skr_run_style *style) {
  skr_candidate *first;
  SKR_TRY(find_first(typesetter, style, /*for_space=*/true, &first));
  if (!first)
    SKR_TRY(find_first(typesetter, style, /*for_space=*/false, &first));
  if (first)
    style->font = first->font;
  else
    SKR_TRY(
        search(typesetter, style, &(requirement){.characters = {' '}, .count = 1}, &style->font));
  const bool none_named = !first || (first->is_default && first == style->first_candidate);
  if (style->font && style->family_count && none_named)
    skr_typesetter_warn(typesetter, "the font family \"%.100s\" is not installed; \"%s\" is used",
                        style->families[0], style->font->face->family);
  return SKR_OK;
}
