// Other files that use elements and url() values refer to, as in "icons.svg#save".
//
// Each file is opened once for a recording, as an skr_svg of its own that draws on the same canvas.
// Its elements are styled by its own sheets.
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

static skr_status open_file(skr_svg *svg, const skr_node *origin, external_file *file) {
  skr_bytes bytes;
  SKR_TRY(skr_svg_load(svg, origin, file->url, &bytes));
  if (!bytes.data)
    return SKR_OK;
  skr_warning_relay relay;
  skr_relay_begin(&relay, svg, origin, file->url);
  const skr_point viewport = {svg->width, svg->height};
  const skr_status status =
      skr_relay_end(&relay, skr_svg_open_external(svg, bytes, viewport, &file->svg));
  if (status != SKR_ERROR_INPUT)
    return status;
  skr_tree_warn(svg->tree, origin, "\"%.200s\" is left out: %s", file->url, svg->env->message);
  return SKR_OK;
}

// Finds the file that `url` names, and opens it if it is new.
static skr_status find_file(skr_svg *svg, const skr_node *origin, const char *url,
                            external_file **found) {
  const size_t length = strcspn(url, "#");
  SKR_TRY(skr_svg_charge(svg, length / SKR_SKIMMED_BYTES));
  external_file *file = *found = skr_table_record(svg->env, &svg->external_files, &svg->arena, url,
                                                  length, sizeof *file + length + 1);
  if (!file)
    return skr_memory_failure(svg->env);
  if (*file->url)
    return SKR_OK;
  memcpy(file->url, url, length);
  return open_file(svg, origin, file);
}

// The other document borrows this one's size and usage until the visit ends.
skr_status skr_svg_visit_file(skr_svg *svg, const skr_node *origin, const char *url,
                              skr_visit *visit) {
  *visit = (skr_visit){.svg = svg, .origin = origin};
  external_file *file = NULL;
  SKR_TRY(find_file(svg, origin, url, &file));
  skr_svg *inner = file->svg;
  if (!inner)
    return SKR_OK;
  const char *fragment = strchr(url, '#');
  const skr_node *target = fragment ? skr_tree_follow(inner->tree, fragment) : inner->tree->root;
  if (!target) {
    skr_tree_warn(svg->tree, origin, "<%s> refers to \"%.200s\", and no element has that id",
                  skr_node_name(origin), url);
    return SKR_OK;
  }
  *visit = (skr_visit){.svg = inner,
                       .link = &visit->resolved,
                       .origin = target,
                       .resolved = {.target = target, .url = url},
                       .visitor = svg,
                       .level = inner->level,
                       .context_paint_reads = inner->context_paint_reads};
  // A pattern of the outer document may use the same target again, which is not a cycle. So the
  // visit gets a level that no open element has.
  inner->level = svg->usage.depth + 1;
  inner->outer = svg;
  inner->width = svg->width;
  inner->height = svg->height;
  inner->usage = svg->usage;
  skr_relay_begin(&visit->relay, svg, origin, file->url);
  return SKR_OK;
}

skr_status skr_svg_visit(skr_svg *svg, const skr_node *origin, const skr_link *link,
                         skr_visit *visit) {
  if (skr_leads_to_another_file(link))
    return skr_svg_visit_file(svg, origin, link->url, visit);
  visit->svg = svg;
  visit->link = link;
  visit->origin = origin;
  visit->visitor = NULL;
  return SKR_OK;
}

skr_status skr_svg_end_visit(const skr_visit *visit, skr_status status) {
  skr_svg *svg = visit->visitor, *inner = visit->svg;
  if (!svg)
    return status;
  svg->usage = inner->usage;
  svg->context_paint_reads += inner->context_paint_reads - visit->context_paint_reads;
  inner->level = visit->level;
  return skr_relay_end(&visit->relay, status);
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
