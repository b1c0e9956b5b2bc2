// Use elements that refer to another file, as in href="icons.svg#save".
//
// Each file is opened once for a recording, as an skr_svg of its own that draws on the same canvas.
// Its elements are styled by its own sheets, and inherit from the use element.
#include "svg/external.h"

#include <string.h>

typedef struct external_file {
  skr_svg *svg; // NULL if it could not be loaded
  char url[];   // without the fragment
} external_file;

void skr_svg_close_external_files(skr_svg *svg) {
  for (uint32_t i = 0; i < svg->external_files.count; i++)
    skr_svg_close(((const external_file *)svg->external_files.slots[i].value)->svg);
  skr_free(svg->external_files.slots);
}

static skr_status open_file(skr_svg *svg, const skr_node *use, external_file *file) {
  skr_bytes bytes;
  SKR_TRY(skr_svg_load(svg, use, file->url, &bytes));
  if (!bytes.data)
    return SKR_OK;
  skr_warning_relay relay;
  skr_relay_begin(&relay, svg, use, file->url);
  const skr_status status = skr_relay_end(&relay, skr_svg_open_external(svg, bytes, &file->svg));
  if (status != SKR_ERROR_INPUT)
    return status;
  skr_tree_warn(svg->tree, use, "\"%.200s\" is left out: %s", file->url, svg->env->message);
  return SKR_OK;
}

// Finds the file that `href` names, and opens it if it is new.
static skr_status find_file(skr_svg *svg, const skr_node *use, const char *href,
                            external_file **found) {
  const size_t length = strcspn(href, "#");
  external_file *file = *found = skr_table_record(svg->env, &svg->external_files, &svg->arena, href,
                                                  length, sizeof *file + length + 1);
  if (!file)
    return skr_memory_failure(svg->env);
  if (*file->url)
    return SKR_OK;
  memcpy(file->url, href, length);
  return open_file(svg, use, file);
}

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

// Draws the target in the other document, which borrows this one's size and usage for that time.
static skr_status instantiate(skr_svg *svg, skr_svg *inner, const skr_item *use,
                              const skr_node *target, skr_extent *extent) {
  skr_container_entry *entry = NULL;
  SKR_TRY(skr_svg_cache_entry(svg, use->node, &entry));
  if (entry->original_style != use->style) {
    SKR_TRY(skr_svg_charge(svg, sizeof(exported_style) / SKR_BUILT_BYTES));
    entry->original_style = use->style;
    entry->exported_style = export_style(svg, use->style);
  }
  if (!entry->exported_style)
    return skr_memory_failure(svg->env);
  // A pattern of the outer document may use the same target again, which is not a cycle. So the
  // instance gets a level that no open element has.
  const uint32_t level = inner->level;
  inner->level = svg->usage.depth + 1;
  inner->outer = svg;
  inner->width = svg->width;
  inner->height = svg->height;
  inner->usage = svg->usage;
  const skr_status status = skr_svg_instantiate(inner, use, entry->exported_style, target, extent);
  svg->usage = inner->usage;
  svg->uses_blending |= inner->uses_blending;
  svg->context_paint_reads += inner->context_paint_reads;
  inner->level = level;
  return status;
}

skr_status skr_svg_record_external_use(skr_svg *svg, const skr_item *use, const char *href,
                                       skr_extent *extent) {
  const char *fragment = strchr(href, '#');
  external_file *file = NULL;
  SKR_TRY(find_file(svg, use->node, href, &file));
  if (!file->svg)
    return SKR_OK;
  const skr_tree *tree = file->svg->tree;
  const skr_node *target = fragment ? skr_tree_follow(tree, fragment) : tree->root;
  if (!target) {
    skr_tree_warn(svg->tree, use->node, "<use> refers to \"%.200s\", and no element has that id",
                  href);
    return SKR_OK;
  }
  skr_warning_relay relay;
  skr_relay_begin(&relay, svg, use->node, file->url);
  return skr_relay_end(&relay, instantiate(svg, file->svg, use, target, extent));
}

skr_svg *skr_svg_enter_owner(skr_svg *svg, const skr_node *node) {
  if (!svg->outer || !node)
    return svg;
  while (node->parent)
    node = node->parent;
  skr_svg *owner = svg;
  while (owner->tree->root != node)
    owner = owner->outer;
  owner->usage = svg->usage;
  return owner;
}

skr_status skr_svg_leave_owner(skr_svg *svg, const skr_svg *owner, skr_status status) {
  svg->usage = owner->usage;
  return status;
}
