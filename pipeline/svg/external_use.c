// Use elements that refer to another file, as in href="icons.svg#save". The file's elements inherit
// from the use element.
#include "svg/external.h"

// A copy of a style for another document's elements to inherit from. Links to markers, filters,
// clip paths and masks are removed, since that document could not follow them. Links to gradients
// and patterns stay; see skr_svg_enter_owner().
typedef struct exported_style {
  skr_style style;
  skr_line_style line;
  skr_effect_style effects;
} exported_style;

// The other document's styler caches by the address of the inherited style, so each copy lasts as
// long as the recording. NULL if memory has run out.
static const skr_style *export_style(skr_svg *svg, const skr_style *style) {
  exported_style *copy = skr_arena_alloc(svg->env, &svg->arena, sizeof *copy);
  if (!copy)
    return NULL;
  *copy = (exported_style){.style = *style, .line = *style->line, .effects = *style->effects};
  copy->line.marker_start = copy->line.marker_mid = copy->line.marker_end = NULL;
  copy->effects.filter = NULL;
  copy->effects.clip_path.link = NULL;
  copy->effects.mask.images = NULL;
  copy->style.line = &copy->line;
  copy->style.effects = &copy->effects;
  return &copy->style;
}

skr_status skr_svg_record_external_use(skr_svg *svg, const skr_item *use, const char *href,
                                       skr_extent *extent) {
  skr_container_entry *entry = NULL;
  SKR_TRY(skr_svg_cache_entry(svg, use->node, &entry));
  if (entry->original_style != use->style) {
    SKR_TRY(skr_svg_charge(svg, sizeof(exported_style) / SKR_BUILT_BYTES));
    entry->original_style = use->style;
    entry->exported_style = export_style(svg, use->style);
  }
  if (!entry->exported_style)
    return skr_memory_failure(svg->env);
  skr_visit visit;
  SKR_TRY(skr_svg_visit_file(svg, use->node, href, &visit));
  if (!visit.link)
    return SKR_OK;
  return skr_svg_end_visit(&visit, skr_svg_instantiate(visit.svg, use, entry->exported_style,
                                                       visit.link->target, extent));
}
