// Shapes a run with HarfBuzz, and gathers its glyphs into clusters.
#include "text/run.h"

#include "text/unicode.h"

#include <errno.h>

// A font may turn a letter into any number of glyphs, and each is work for the device.
enum { MOST_GLYPHS_FOR_LETTER = 32 };

size_t skr_caps_features(const skr_font_libraries *libraries, skr_caps caps, const skr_font *font,
                         uint32_t tags[2]) {
  static const char *const features[][2] = {
      [SKR_CAPS_SMALL] = {"smcp"},   [SKR_CAPS_ALL_SMALL] = {"smcp", "c2sc"},
      [SKR_CAPS_PETITE] = {"pcap"},  [SKR_CAPS_ALL_PETITE] = {"pcap", "c2pc"},
      [SKR_CAPS_UNICASE] = {"unic"}, [SKR_CAPS_TITLING] = {"titl"}};
  size_t count = 0;
  bool complete = true;
  for (; count < 2 && features[caps][count]; count++) {
    tags[count] = SKR_FONT_TAG(features[caps][count]);
    complete &= skr_face_has_feature(font->face, tags[count]);
  }
  if (!complete && (caps == SKR_CAPS_PETITE || caps == SKR_CAPS_ALL_PETITE))
    return skr_caps_features(
        libraries, caps == SKR_CAPS_PETITE ? SKR_CAPS_SMALL : SKR_CAPS_ALL_SMALL, font, tags);
  return complete ? count : 0;
}

// Spacing would tear the letters of these scripts apart.
static bool is_cursive(hb_script_t script) {
  return script == HB_SCRIPT_ARABIC || script == HB_SCRIPT_SYRIAC || script == HB_SCRIPT_NKO ||
         script == HB_SCRIPT_MONGOLIAN || script == HB_SCRIPT_MANDAIC ||
         script == HB_SCRIPT_PHAGS_PA || script == HB_SCRIPT_HANIFI_ROHINGYA;
}

static bool is_word_space(uint32_t c) {
  return c == ' ' || c == SKR_NO_BREAK_SPACE;
}

static double letter_spacing_after(const skr_type *type, const skr_run *run, uint32_t c) {
  const double spacing = type->manner.letter_spacing;
  return spacing != 0 && !is_word_space(c) && (is_cursive(run->script) || skr_is_unseen(c))
             ? 0
             : spacing;
}

// HarfBuzz's result. Its glyphs are in visual order.
typedef struct shaped {
  const hb_glyph_info_t *infos;
  const hb_glyph_position_t *positions;
  unsigned count;
  bool leftwards;
} shaped;

static skr_status call_harfbuzz(skr_typesetter *typesetter, const skr_passage *passage,
                                const skr_run *run, bool ligatures, shaped *result) {
  const skr_type *type = passage->letters.items[run->first].type;
  hb_buffer_t *buffer = typesetter->buffer;
  uint32_t tags[2];
  size_t count = type->feature_count;
  for (size_t i = skr_caps_features(typesetter->libraries, type->manner.caps, run->font, tags);
       i--;)
    type->features[count++] = skr_whole_feature(tags[i], 1);
  if (!ligatures) {
    type->features[count++] = skr_whole_feature(SKR_FONT_TAG("liga"), 0);
    type->features[count++] = skr_whole_feature(SKR_FONT_TAG("clig"), 0);
  }
  const hb_direction_t along = result->leftwards ? HB_DIRECTION_RTL : HB_DIRECTION_LTR;
  hb_buffer_clear_contents(buffer);
  hb_buffer_add_utf32(buffer, passage->text.items + run->paragraph,
                      (int)(run->paragraph_end - run->paragraph), run->first - run->paragraph,
                      (int)(run->end - run->first));
  hb_buffer_set_segment_properties(
      buffer, &(hb_segment_properties_t){.direction = run->upright ? HB_DIRECTION_TTB : along,
                                         .script = run->script,
                                         .language = type->language});
  if (!hb_buffer_allocation_successful(buffer))
    return skr_harfbuzz_failure(typesetter->env);
  const size_t skipped = // what is not spaced keeps its ligatures
      type->manner.letter_spacing != 0 && is_cursive(run->script) ? SKR_SPACING_FEATURES : 0;
  errno = 0;
  hb_shape_full(run->font->shaper, buffer, type->features + skipped, count - skipped, NULL);
  // HarfBuzz gives up in the same way on a font that expands text without end; errno tells which.
  if (!hb_buffer_allocation_successful(buffer) && errno == ENOMEM)
    return skr_harfbuzz_failure(typesetter->env);
  result->infos = hb_buffer_get_glyph_infos(buffer, &result->count);
  result->positions = hb_buffer_get_glyph_positions(buffer, NULL);
  return SKR_OK;
}

// Whether a letter that is to stand alone has no cluster of its own.
static bool has_unwanted_ligature(const skr_passage *passage, const skr_run *run,
                                  const shaped *from) {
  size_t letter = run->first;
  for (size_t i = 0; i <= from->count; i++) {
    const size_t at = from->leftwards ? from->count - 1 - i : i;
    const size_t next = i < from->count ? run->paragraph + from->infos[at].cluster : run->end;
    while (++letter < next)
      if (passage->letters.items[letter].boundary == SKR_NO_LIGATURE)
        return true;
    letter = next;
  }
  return false;
}

static skr_status shape(skr_typesetter *typesetter, const skr_passage *passage, const skr_run *run,
                        shaped *result) {
  if (!run->font) {
    skr_typesetter_warn(typesetter, "text is not drawn, since there is no font: install one, or "
                                    "give one with --use-font-file or --use-fonts-dir");
    return SKR_OK;
  }
  SKR_TRY(call_harfbuzz(typesetter, passage, run, true, result));
  if (has_unwanted_ligature(passage, run, result))
    SKR_TRY(call_harfbuzz(typesetter, passage, run, false, result));
  if (!hb_buffer_allocation_successful(typesetter->buffer) ||
      result->count > MOST_GLYPHS_FOR_LETTER * (run->end - run->first)) {
    skr_typesetter_warn(typesetter,
                        "the font \"%.100s\" fails to shape some text, which is not drawn",
                        run->font->face->family);
    result->count = 0;
  }
  return SKR_OK;
}

// A glyph's origin from the pen, in the space of the line. In a vertical line all fonts share their
// central baseline, and one without vertical metrics has its ascent above an upright glyph.
static skr_point glyph_offset(const skr_type *type, const skr_run *run, const shaped *from,
                              size_t i, double size) {
  const hb_glyph_position_t *at = &from->positions[i];
  const skr_font_metrics *font = &run->font->metrics;
  const double unit = size / SKR_SHAPING_SCALE;
  const double centre = (type->metrics.descent - type->metrics.ascent) / 2;
  if (!run->upright) {
    const bool shifts = type->manner.stance == SKR_STANCE_MIXED && run->font != type->font;
    const double shift = shifts ? centre - (font->descent - font->ascent) * size / 2 : 0;
    return (skr_point){at->x_offset * unit, shift - at->y_offset * unit};
  }
  double along = -(at->y_offset * unit);
  hb_position_t x, y;
  if (!run->font->face->open->has_vertical_metrics && at->y_advance &&
      hb_font_get_glyph_v_origin(run->font->shaper, from->infos[i].codepoint, &x, &y))
    along += font->ascent * size - y * unit;
  return (skr_point){along, centre - at->x_offset * unit};
}

static void add_cluster(skr_passage *passage, const skr_run *run, const shaped *from, size_t first,
                        size_t end) {
  const size_t letter = run->paragraph + from->infos[first].cluster;
  const skr_type *type = passage->letters.items[run->first].type;
  const double size = skr_type_size(type, run->font) * (run->reduced ? SKR_SMALL_CAPITAL_SHARE : 1);
  const uint32_t c = passage->text.items[letter];
  skr_cluster *cluster = &passage->clusters.items[passage->clusters.count++];
  *cluster = (skr_cluster){.letter = letter, .glyph = passage->glyphs.count};
  if (skr_is_control(c) || c == SKR_OBJECT_CHARACTER)
    return;
  cluster->spacing = letter_spacing_after(type, run, c);
  const double room = cluster->spacing + (is_word_space(c) ? type->manner.word_spacing : 0);
  double pen = from->leftwards ? room : 0;
  for (size_t i = first; i < end; i++) {
    const hb_glyph_position_t *at = &from->positions[i];
    const skr_point offset = glyph_offset(type, run, from, i, size);
    passage->glyphs.items[passage->glyphs.count++] =
        (skr_glyph){run->font,   (float)(pen + offset.x),  (float)offset.y,
                    (float)size, from->infos[i].codepoint, run->upright};
    pen += (run->upright ? -(double)at->y_advance : at->x_advance) * size / SKR_SHAPING_SCALE;
  }
  cluster->advance = from->leftwards ? pen : pen + room;
}

static void gather(skr_passage *passage, const skr_run *run, const shaped *from) {
  for (size_t done = 0, length; done < from->count; done += length) {
    const size_t start = from->leftwards ? from->count - 1 - done : done;
    const ptrdiff_t step = from->leftwards ? -1 : 1;
    const hb_glyph_info_t *info = &from->infos[start];
    for (length = 1;
         done + length < from->count && info[(ptrdiff_t)length * step].cluster == info->cluster;)
      length++;
    const size_t first = from->leftwards ? start + 1 - length : start;
    add_cluster(passage, run, from, first, first + length);
  }
}

skr_status skr_shape_run(skr_typesetter *typesetter, skr_passage *passage, const skr_run *run) {
  skr_env *env = typesetter->env;
  shaped result = {.leftwards = !run->upright && passage->letters.items[run->first].level % 2};
  SKR_TRY(skr_check_clock(env));
  typesetter->line = passage->letters.items[run->first].line;
  SKR_TRY(shape(typesetter, passage, run, &result));
  SKR_TRY(skr_check_limit(env, SKR_LIMIT_INSTANCES, passage->glyphs.count + result.count));
  SKR_TRY(skr_array_reserve(env, &passage->clusters, result.count + 1));
  SKR_TRY(skr_array_reserve(env, &passage->glyphs, result.count));
  const size_t first = passage->clusters.count;
  if (result.count)
    gather(passage, run, &result);
  else
    passage->clusters.items[passage->clusters.count++] =
        (skr_cluster){.glyph = passage->glyphs.count};
  passage->clusters.items[first].letter = run->first; // also if its glyph was deleted
  return SKR_OK;
}

skr_status skr_kern_run(skr_typesetter *typesetter, skr_passage *passage, const skr_run *run) {
  skr_cluster *last = &passage->clusters.items[passage->clusters.count - 1];
  if (last->letter + 1 != run->end || last->glyph + 1 != passage->glyphs.count)
    return SKR_OK;
  const skr_glyph *glyph = &passage->glyphs.items[last->glyph];
  shaped result = {0};
  skr_run pair = *run;
  pair.first = last->letter;
  pair.end++;
  SKR_TRY(call_harfbuzz(typesetter, passage, &pair, false, &result));
  if (result.count != 2 || result.infos[0].codepoint != glyph->number)
    return SKR_OK;
  const double kerned = result.positions[0].x_advance;
  const double alone = hb_font_get_glyph_h_advance(run->font->shaper, glyph->number);
  // HarfBuzz gives half of a pair in the old kern table to the second glyph.
  last->advance +=
      (kerned + result.positions[1].x_offset - alone) * glyph->size / SKR_SHAPING_SCALE;
  return SKR_OK;
}
