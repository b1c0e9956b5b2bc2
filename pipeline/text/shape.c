// Shapes a run with HarfBuzz, and groups its glyphs into clusters in logical order, with letter and
// word spacing added.
#include "text/shape.h"

#include "text/unicode.h"

#include <errno.h>

// A font may turn a character into any number of glyphs. Real scripts need far fewer than this.
enum { MAX_GLYPHS_PER_CHAR = 32 };

size_t skr_caps_features(skr_caps caps, const skr_font *font, uint32_t tags[2]) {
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
    return skr_caps_features(caps == SKR_CAPS_PETITE ? SKR_CAPS_SMALL : SKR_CAPS_ALL_SMALL, font,
                             tags);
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

static double letter_spacing_after(const skr_run_style *style, const skr_run *run, uint32_t c) {
  const double spacing = style->params.letter_spacing;
  return spacing != 0 && !is_word_space(c) && (is_cursive(run->script) || skr_is_invisible(c))
             ? 0
             : spacing;
}

// HarfBuzz's result. Its glyphs are in visual order.
typedef struct shaping_result {
  const hb_glyph_info_t *infos;
  const hb_glyph_position_t *positions;
  unsigned count;
  bool right_to_left;
} shaping_result;

// The run's own features go into the spare room at the end of the style's list. The whole paragraph
// is passed as context, so that cursive letters join across runs.
static skr_status call_harfbuzz(skr_typesetter *typesetter, const skr_text_buffer *buffer,
                                const skr_run *run, bool ligatures, shaping_result *result) {
  const skr_run_style *style = buffer->chars.items[run->first].style;
  hb_buffer_t *hb_buffer = typesetter->hb_buffer;
  uint32_t tags[2];
  size_t count = style->feature_count;
  for (size_t i = skr_caps_features(style->params.caps, run->font, tags); i--;)
    style->features[count++] = skr_global_feature(tags[i], 1);
  if (!ligatures) {
    style->features[count++] = skr_global_feature(SKR_FONT_TAG("liga"), 0);
    style->features[count++] = skr_global_feature(SKR_FONT_TAG("clig"), 0);
  }
  const hb_direction_t along = result->right_to_left ? HB_DIRECTION_RTL : HB_DIRECTION_LTR;
  hb_buffer_clear_contents(hb_buffer);
  hb_buffer_add_utf32(hb_buffer, buffer->codepoints.items + run->paragraph,
                      (int)(run->paragraph_end - run->paragraph), run->first - run->paragraph,
                      (int)(run->end - run->first));
  hb_buffer_set_segment_properties(
      hb_buffer, &(hb_segment_properties_t){.direction = run->upright ? HB_DIRECTION_TTB : along,
                                            .script = run->script,
                                            .language = style->language});
  if (!hb_buffer_allocation_successful(hb_buffer))
    return skr_harfbuzz_failure(typesetter->env);
  // Cursive scripts get no letter spacing, so they skip the features that turn ligatures off for
  // it.
  const size_t skipped =
      style->params.letter_spacing != 0 && is_cursive(run->script) ? SKR_SPACING_FEATURES : 0;
  errno = 0;
  hb_shape_full(run->font->hb_font, hb_buffer, style->features + skipped, count - skipped, NULL);
  // HarfBuzz gives up in the same way on a font that expands text without end; errno tells which.
  if (!hb_buffer_allocation_successful(hb_buffer) && errno == ENOMEM)
    return skr_harfbuzz_failure(typesetter->env);
  result->infos = hb_buffer_get_glyph_infos(hb_buffer, &result->count);
  result->positions = hb_buffer_get_glyph_positions(hb_buffer, NULL);
  return SKR_OK;
}

// Whether a character that must not form a ligature has ended up inside a cluster. It visits the
// clusters in logical order, and looks at the characters between their starts.
static bool has_unwanted_ligature(const skr_text_buffer *buffer, const skr_run *run,
                                  const shaping_result *shaped) {
  size_t char_index = run->first;
  for (size_t i = 0; i <= shaped->count; i++) {
    const size_t at = shaped->right_to_left ? shaped->count - 1 - i : i;
    const size_t next = i < shaped->count ? run->paragraph + shaped->infos[at].cluster : run->end;
    while (++char_index < next)
      if (buffer->chars.items[char_index].boundary == SKR_NO_LIGATURE)
        return true;
    char_index = next;
  }
  return false;
}

// Ligatures are rarely unwanted, so the run is shaped with them first, and again without if one
// crosses a boundary.
static skr_status shape(skr_typesetter *typesetter, const skr_text_buffer *buffer,
                        const skr_run *run, shaping_result *result) {
  if (!run->font) {
    skr_typesetter_warn(typesetter, "text is not drawn, since there is no font: install one, or "
                                    "give a font file or a folder of fonts");
    return SKR_OK;
  }
  SKR_TRY(call_harfbuzz(typesetter, buffer, run, /*ligatures=*/true, result));
  if (has_unwanted_ligature(buffer, run, result))
    SKR_TRY(call_harfbuzz(typesetter, buffer, run, /*ligatures=*/false, result));
  if (!hb_buffer_allocation_successful(typesetter->hb_buffer) ||
      result->count > MAX_GLYPHS_PER_CHAR * (run->end - run->first)) {
    skr_typesetter_warn(typesetter,
                        "the font \"%.100s\" fails to shape some text, which is not drawn",
                        run->font->face->family);
    result->count = 0;
  }
  return SKR_OK;
}

// A glyph's origin relative to the pen, in the space of the line. In a vertical line all fonts are
// aligned on the central baseline. A font without vertical metrics gets its ascent as the distance
// from the pen to an upright glyph's baseline, as in browsers.
static skr_point glyph_offset(const skr_run_style *style, const skr_run *run,
                              const shaping_result *shaped, size_t i, double size) {
  const hb_glyph_position_t *at = &shaped->positions[i];
  const skr_font_metrics *font = &run->font->metrics;
  const double unit = size / SKR_SHAPING_SCALE;
  const double centre = (style->metrics.descent - style->metrics.ascent) / 2;
  if (!run->upright) {
    const bool shifts = style->params.orientation == SKR_GLYPHS_MIXED && run->font != style->font;
    const double shift = shifts ? centre - (font->descent - font->ascent) * size / 2 : 0;
    return (skr_point){at->x_offset * unit, shift - at->y_offset * unit};
  }
  double along = -(at->y_offset * unit);
  hb_position_t x, y;
  if (!run->font->face->open->has_vertical_metrics && at->y_advance &&
      hb_font_get_glyph_v_origin(run->font->hb_font, shaped->infos[i].codepoint, &x, &y))
    along += font->ascent * size - y * unit;
  return (skr_point){along, centre - at->x_offset * unit};
}

// Adds the glyphs from `first` up to `end` of HarfBuzz's result as one cluster. Controls and the
// placeholder of an inline object get no glyph and no advance.
static void add_cluster(skr_text_buffer *buffer, const skr_run *run, const shaping_result *shaped,
                        size_t first, size_t end) {
  const size_t char_index = run->paragraph + shaped->infos[first].cluster;
  const skr_run_style *style = buffer->chars.items[run->first].style;
  const double size =
      skr_font_size(style, run->font) * (run->synthetic_caps ? SKR_SMALL_CAPS_SCALE : 1);
  const uint32_t c = buffer->codepoints.items[char_index];
  skr_cluster *cluster = &buffer->clusters.items[buffer->clusters.count++];
  *cluster = (skr_cluster){.first_char = char_index, .first_glyph = buffer->glyphs.count};
  if (skr_is_control(c) || c == SKR_OBJECT_CHARACTER)
    return;
  cluster->letter_spacing = letter_spacing_after(style, run, c);
  const double extra =
      cluster->letter_spacing + (is_word_space(c) ? style->params.word_spacing : 0);
  double pen = shaped->right_to_left ? extra : 0;
  for (size_t i = first; i < end; i++) {
    const hb_glyph_position_t *at = &shaped->positions[i];
    const skr_point offset = glyph_offset(style, run, shaped, i, size);
    buffer->glyphs.items[buffer->glyphs.count++] = (skr_glyph){.font = run->font,
                                                               .x = (float)(pen + offset.x),
                                                               .y = (float)offset.y,
                                                               .size = (float)size,
                                                               .id = shaped->infos[i].codepoint,
                                                               .upright = run->upright};
    pen += (run->upright ? -(double)at->y_advance : at->x_advance) * size / SKR_SHAPING_SCALE;
  }
  cluster->advance = shaped->right_to_left ? pen : pen + extra;
}

// Groups glyphs with the same cluster number. A right-to-left run is read from its end, to get
// logical order.
static void add_clusters(skr_text_buffer *buffer, const skr_run *run,
                         const shaping_result *shaped) {
  for (size_t done = 0, length; done < shaped->count; done += length) {
    const size_t start = shaped->right_to_left ? shaped->count - 1 - done : done;
    const ptrdiff_t step = shaped->right_to_left ? -1 : 1;
    const hb_glyph_info_t *info = &shaped->infos[start];
    for (length = 1;
         done + length < shaped->count && info[(ptrdiff_t)length * step].cluster == info->cluster;)
      length++;
    const size_t first = shaped->right_to_left ? start + 1 - length : start;
    add_cluster(buffer, run, shaped, first, first + length);
  }
}

skr_status skr_shape_run(skr_typesetter *typesetter, skr_text_buffer *buffer, const skr_run *run) {
  skr_env *env = typesetter->env;
  shaping_result result = {
      .right_to_left = !run->upright && skr_runs_right_to_left(&buffer->chars.items[run->first])};
  SKR_TRY(skr_check_clock(env));
  typesetter->source_line = buffer->chars.items[run->first].source_line;
  SKR_TRY(shape(typesetter, buffer, run, &result));
  SKR_TRY(skr_check_limit(env, SKR_LIMIT_INSTANCES, buffer->glyphs.count + result.count));
  SKR_TRY(skr_array_reserve(env, &buffer->clusters, result.count + 1));
  SKR_TRY(skr_array_reserve(env, &buffer->glyphs, result.count));
  const size_t first = buffer->clusters.count;
  if (result.count)
    add_clusters(buffer, run, &result);
  else
    buffer->clusters.items[buffer->clusters.count++] =
        (skr_cluster){.first_glyph = buffer->glyphs.count};
  buffer->clusters.items[first].first_char = run->first; // also if its glyph was deleted
  return SKR_OK;
}

// Shapes the last character and the next one as a pair, and takes the change in the first one's
// advance. That is safe only if the last cluster is one character with one glyph, and the pair
// keeps that glyph.
skr_status skr_kern_run(skr_typesetter *typesetter, skr_text_buffer *buffer, const skr_run *run) {
  skr_cluster *last = &buffer->clusters.items[buffer->clusters.count - 1];
  if (last->first_char + 1 != run->end || last->first_glyph + 1 != buffer->glyphs.count)
    return SKR_OK;
  const skr_glyph *glyph = &buffer->glyphs.items[last->first_glyph];
  shaping_result result = {0};
  skr_run pair = *run;
  pair.first = last->first_char;
  pair.end++;
  SKR_TRY(call_harfbuzz(typesetter, buffer, &pair, /*ligatures=*/false, &result));
  if (result.count != 2 || result.infos[0].codepoint != glyph->id)
    return SKR_OK;
  const double kerned = result.positions[0].x_advance;
  const double alone = hb_font_get_glyph_h_advance(run->font->hb_font, glyph->id);
  // HarfBuzz gives half of a pair in the old kern table to the second glyph.
  last->advance +=
      (kerned + result.positions[1].x_offset - alone) * glyph->size / SKR_SHAPING_SCALE;
  return SKR_OK;
}
