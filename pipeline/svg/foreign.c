#include "svg/foreign.h"

#include <string.h>

// What opening even an empty document counts as.
enum { INSTANCES_PER_DOCUMENT = 100 };

static void relay_warning(void *user, uint32_t line, const char *message) {
  skr_excursion *to = user;
  skr_svg *svg = to->svg;
  skr_context_on_warning(svg->context, to->callback, to->user);
  skr_tree_warn(svg->tree, to->origin, "in %s, line %u: %s", to->what, (unsigned)line, message);
  skr_context_on_warning(svg->context, relay_warning, to);
}

void skr_excursion_begin(skr_excursion *excursion, skr_svg *svg, const skr_node *origin,
                         const char *what) {
  *excursion = (skr_excursion){svg, origin, what, svg->env->on_warning, svg->env->warning_user};
  skr_context_on_warning(svg->context, relay_warning, excursion);
}

skr_status skr_excursion_end(const skr_excursion *excursion, skr_status status) {
  skr_context_on_warning(excursion->svg->context, excursion->callback, excursion->user);
  return status;
}

skr_status skr_svg_open_inner(skr_svg *svg, skr_bytes bytes, skr_svg **inner) {
  skr_document_options options = svg->options;
  options.no_files = true;
  options.on_resource = NULL;
  options.stylesheet = NULL;
  options.error_position = NULL;
  options.viewport_width = options.viewport_height = 0;
  SKR_TRY(skr_svg_adopt(svg->context, &options, bytes, inner));
  SKR_TRY(skr_svg_charge(svg, INSTANCES_PER_DOCUMENT + (*inner)->usage.instances +
                                  (*inner)->tree->input_bytes / SKR_BUILT_BYTES));
  (*inner)->undecoded = svg->undecoded;
  return skr_svg_begin_recording(*inner, svg->context, svg->canvas);
}

// ---- Files that use elements refer to

typedef struct skr_foreign_file {
  struct skr_foreign_file *next;
  skr_svg *svg; // NULL if it could not be had
  char url[];   // without the fragment
} foreign_file;

void skr_svg_close_foreign(skr_svg *svg) {
  for (const foreign_file *file = svg->foreign; file; file = file->next)
    skr_svg_close(file->svg);
}

static skr_status open_file(skr_svg *svg, const skr_node *use, foreign_file *file) {
  skr_bytes bytes;
  SKR_TRY(skr_svg_load(svg, use, file->url, &bytes));
  if (!bytes.data)
    return SKR_OK;
  skr_excursion excursion;
  skr_excursion_begin(&excursion, svg, use, file->url);
  const skr_status status =
      skr_excursion_end(&excursion, skr_svg_open_inner(svg, bytes, &file->svg));
  if (status != SKR_ERROR_INPUT)
    return status;
  skr_tree_warn(svg->tree, use, "\"%.200s\" is left out: %s", file->url, svg->env->message);
  return SKR_OK;
}

static skr_status find_file(skr_svg *svg, const skr_node *use, const char *url, size_t length,
                            foreign_file **found) {
  for (*found = svg->foreign; *found; *found = (*found)->next) {
    if (strncmp((*found)->url, url, length) == 0 && !(*found)->url[length])
      return SKR_OK;
    SKR_TRY(skr_svg_charge(svg, 1));
  }
  foreign_file *file = *found = skr_arena_alloc(svg->env, &svg->arena, sizeof *file + length + 1);
  if (!file)
    return skr_memory_failure(svg->env);
  *file = (foreign_file){svg->foreign, NULL};
  memcpy(file->url, url, length);
  file->url[length] = 0;
  svg->foreign = file;
  return open_file(svg, use, file);
}

// A style that another document's elements can inherit from. Its only links are those of paints.
typedef struct bridge {
  skr_style style;
  skr_line_style line;
  skr_effect_style effects;
} bridge;

// The other styler remembers styles by their address, so each bridge is kept.
static const skr_style *bridge_style(skr_svg *svg, const skr_style *style) {
  bridge *made = skr_arena_alloc(svg->env, &svg->arena, sizeof *made);
  if (!made)
    return NULL;
  *made = (bridge){*style, *style->line, *style->effects};
  made->line.marker_start = made->line.marker_mid = made->line.marker_end = NULL;
  made->effects.filter = NULL;
  made->effects.clip_path.link = NULL;
  made->effects.mask.images = NULL;
  made->style.line = &made->line;
  made->style.effects = &made->effects;
  return &made->style;
}

static skr_status instantiate(skr_svg *svg, skr_svg *inner, const skr_item *use,
                              const skr_node *target, skr_extent *extent) {
  skr_container_note *note = skr_svg_note(svg, use->node, sizeof *note);
  if (note && note->bridged != use->style) {
    SKR_TRY(skr_svg_charge(svg, sizeof(bridge) / SKR_BUILT_BYTES));
    note->bridged = use->style;
    note->bridge = bridge_style(svg, use->style);
  }
  if (!note || !note->bridge)
    return skr_memory_failure(svg->env);
  // A paint of the outer document may lead here again, so this is a level of its own.
  const uint32_t level = inner->level;
  inner->level = svg->usage.depth + 1;
  inner->outer = svg;
  inner->width = svg->width;
  inner->height = svg->height;
  inner->usage = svg->usage;
  const skr_status status = skr_svg_instantiate(inner, use, note->bridge, target, extent);
  svg->usage = inner->usage;
  svg->blends |= inner->blends;
  svg->host_reads += inner->host_reads;
  inner->level = level;
  return status;
}

skr_status skr_svg_use_foreign(skr_svg *svg, const skr_item *use, const char *href,
                               skr_extent *extent) {
  const char *fragment = strchr(href, '#');
  foreign_file *file = NULL;
  SKR_TRY(
      find_file(svg, use->node, href, fragment ? (size_t)(fragment - href) : strlen(href), &file));
  if (!file->svg)
    return SKR_OK;
  const skr_tree *tree = file->svg->tree;
  const skr_node *target = fragment ? skr_tree_follow(tree, fragment) : tree->root;
  if (!target) {
    skr_tree_warn(svg->tree, use->node, "<use> refers to \"%.200s\", and no element has that id",
                  href);
    return SKR_OK;
  }
  skr_excursion excursion;
  skr_excursion_begin(&excursion, svg, use->node, file->url);
  return skr_excursion_end(&excursion, instantiate(svg, file->svg, use, target, extent));
}

skr_svg *skr_svg_go_to_owner(skr_svg *svg, const skr_node *node) {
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

skr_status skr_svg_return(skr_svg *svg, const skr_svg *owner, skr_status status) {
  svg->usage = owner->usage;
  return status;
}
