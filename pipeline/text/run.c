// Shapes a run with HarfBuzz, and gathers its glyphs into clusters.
#include "text/run.h"

#include "text/unicode.h"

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
    complete &= skr_face_has_feature(libraries, font->face, tags[count]);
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

static double spacing_after(const skr_type *type, const skr_run *run, uint32_t c) {
  const skr_type_manner *manner = &type->manner;
  if (c == ' ' || c == SKR_NO_BREAK_SPACE)
    return manner->letter_spacing + manner->word_spacing;
  return manner->letter_spacing == 0 || is_cursive(run->script) || skr_is_unseen(c)
             ? 0
             : manner->letter_spacing;
}

static skr_status call_harfbuzz(skr_typesetter *typesetter, const skr_passage *passage,
                                const skr_run *run, hb_direction_t direction) {
  const skr_harfbuzz *hb = &typesetter->libraries->hb;
  const skr_type *type = passage->letters.items[run->first].type;
  hb_buffer_t *buffer = typesetter->buffer;
  uint32_t tags[2];
  const size_t more = skr_caps_features(typesetter->libraries, type->manner.caps, run->font, tags);
  for (size_t i = 0; i < more; i++)
    type->features[type->feature_count + i] =
        (hb_feature_t){tags[i], 1, HB_FEATURE_GLOBAL_START, HB_FEATURE_GLOBAL_END};
  hb->hb_buffer_clear_contents(buffer);
  hb->hb_buffer_add_utf32(buffer, passage->text.items + run->paragraph,
                          (int)(run->paragraph_end - run->paragraph), run->first - run->paragraph,
                          (int)(run->end - run->first));
  hb->hb_buffer_set_segment_properties(
      buffer, &(hb_segment_properties_t){
                  .direction = direction, .script = run->script, .language = type->language});
  if (!hb->hb_buffer_allocation_successful(buffer))
    return skr_harfbuzz_failure(typesetter->env);
  hb->hb_shape_full(run->font->shaper, buffer, type->features, type->feature_count + more, NULL);
  return SKR_OK;
}

// HarfBuzz's result. Its glyphs are in visual order.
typedef struct shaped {
  const hb_glyph_info_t *infos;
  const hb_glyph_position_t *positions;
  size_t count;
  bool leftwards;
} shaped;

static void add_cluster(skr_passage *passage, const skr_run *run, const shaped *from, size_t first,
                        size_t end) {
  const size_t letter = run->paragraph + from->infos[first].cluster;
  const skr_type *type = passage->letters.items[run->first].type;
  const double size = skr_type_size(type, run->font) * (run->reduced ? SKR_SMALL_CAPITAL_SHARE : 1);
  const double unit = size / SKR_SHAPING_SCALE;
  const double centre = (type->metrics.descent - type->metrics.ascent) / 2;
  const uint32_t c = passage->text.items[letter];
  const double spacing = spacing_after(type, run, c);
  skr_cluster *cluster = &passage->clusters.items[passage->clusters.count++];
  *cluster = (skr_cluster){letter, passage->glyphs.count, 0};
  if (skr_is_control(c) || c == SKR_OBJECT_CHARACTER)
    return;
  double pen = from->leftwards ? spacing : 0;
  for (size_t i = first; i < end; i++) {
    const hb_glyph_position_t *at = &from->positions[i];
    const double x = run->upright ? -(double)at->y_offset : at->x_offset;
    const double y = run->upright ? centre - at->x_offset * unit : -(double)at->y_offset * unit;
    passage->glyphs.items[passage->glyphs.count++] =
        (skr_glyph){run->font,   (float)(pen + x * unit),  (float)y,
                    (float)size, from->infos[i].codepoint, run->upright};
    pen += (run->upright ? -(double)at->y_advance : at->x_advance) * unit;
  }
  cluster->advance = from->leftwards ? pen : pen + spacing;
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
  const skr_harfbuzz *hb = &typesetter->libraries->hb;
  SKR_TRY(skr_check_clock(env));
  shaped result = {.leftwards = !run->upright && passage->letters.items[run->first].level % 2};
  unsigned count = 0;
  if (run->font) {
    const hb_direction_t along = result.leftwards ? HB_DIRECTION_RTL : HB_DIRECTION_LTR;
    SKR_TRY(call_harfbuzz(typesetter, passage, run, run->upright ? HB_DIRECTION_TTB : along));
    result.infos = hb->hb_buffer_get_glyph_infos(typesetter->buffer, &count);
    result.positions = hb->hb_buffer_get_glyph_positions(typesetter->buffer, NULL);
  } else {
    skr_typesetter_warn(typesetter, "text is not drawn, since there is no font: install one, or "
                                    "give one with --use-font-file or --use-fonts-dir");
  }
  if (run->font && (!hb->hb_buffer_allocation_successful(typesetter->buffer) ||
                    count > MOST_GLYPHS_FOR_LETTER * (run->end - run->first))) {
    skr_typesetter_warn(typesetter,
                        "the font \"%.100s\" fails to shape some text, which is not drawn",
                        run->font->face->family);
    count = 0;
  }
  result.count = count;
  SKR_TRY(skr_check_limit(env, SKR_LIMIT_INSTANCES, passage->glyphs.count + count));
  SKR_TRY(skr_array_reserve(env, &passage->clusters, count + 1));
  SKR_TRY(skr_array_reserve(env, &passage->glyphs, count));
  const size_t first = passage->clusters.count;
  if (count)
    gather(passage, run, &result);
  else
    passage->clusters.items[passage->clusters.count++] = (skr_cluster){0, passage->glyphs.count, 0};
  passage->clusters.items[first].letter = run->first; // also if its glyph was deleted
  return SKR_OK;
}
