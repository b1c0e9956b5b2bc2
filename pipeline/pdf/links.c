// A page's links. They are annotations beside its content, so a walk of their own finds them, also
// in what was drawn as pixels.
#include "pdf/writer.h"

#include "base/scan.h"

#include <stdio.h>
#include <strings.h>

enum { LONGEST_URL = 8192, LINK_BYTES = 1024 };

typedef struct link_walk {
  const skr_pdf_target *page;
  skr_nodes all;
  SKR_ARRAY(struct place) places; // in document order; listed on first need
} link_walk;

// A document must not make a reader run a script or open a local file. So a link needs one of these
// schemes.
static bool is_safe(const char *url) {
  static const char *const schemes[] = {"http://", "https://", "ftp://", "mailto:", "tel:"};
  for (size_t i = 0; i < SKR_COUNT_OF(schemes); i++)
    if (strncasecmp(url, schemes[i], strlen(schemes[i])) == 0)
      return true;
  return false;
}

// A PDF's URI is ASCII. Escaping the quote and the backslash also keeps it within Cairo's quotes.
static char *write_url(char *to, const char *url) {
  size_t length = strlen(url);
  while (length && skr_is_blank(url[length - 1]))
    length--;
  for (size_t i = 0; i < length; i++) {
    const uint8_t c = (uint8_t)url[i];
    if (c <= ' ' || c > '~' || c == '\'' || c == '\\')
      to += snprintf(to, sizeof "%FF", "%%%02X", c);
    else
      *to++ = (char)c;
  }
  return to;
}

// ---- Links within the page

typedef struct place {
  uint32_t element;
  skr_point corner;
} place;

// Lists where each element first draws. Elements draw in the order of their numbers.
static skr_status list_places(link_walk *walk, skr_nodes nodes, uint32_t depth) {
  skr_pdf *pdf = walk->page->pdf;
  for (skr_node_info node; skr_nodes_next(&nodes, &node);) {
    const size_t count = walk->places.count;
    SKR_TRY(skr_pdf_count_node(pdf, depth));
    if (!skr_rect_empty(node.box) &&
        (!count || node.element > walk->places.items[count - 1].element))
      SKR_TRY(skr_array_push(pdf->env, &walk->places,
                             (place){node.element, {node.box.x0, node.box.y0}}));
    SKR_TRY(list_places(walk, node.children, depth + 1));
  }
  return SKR_OK;
}

// A plain group has no node, so the place is that of the first element from `element` on.
static skr_status find_place(link_walk *walk, uint32_t element, skr_point *corner) {
  if (!walk->places.count)
    SKR_TRY(list_places(walk, walk->all, 0));
  size_t low = 0;
  for (size_t high = walk->places.count; low < high;) {
    const size_t middle = (low + high) / 2;
    if (walk->places.items[middle].element < element)
      low = middle + 1;
    else
      high = middle;
  }
  *corner = low < walk->places.count ? walk->places.items[low].corner : (skr_point){0, 0};
  return SKR_OK;
}

// ---- The walk

// Cairo reads the numbers in the process's locale, so they are whole.
static skr_status add_link(link_walk *walk, const skr_pdf_node *link, skr_rect shown) {
  skr_pdf *pdf = walk->page->pdf;
  const char *url = link->info.text;
  const uint32_t element = link->annotation->target_element;
  const skr_rect box = skr_rect_round_out(
      skr_rect_intersect(shown, skr_map_rect(link->info.transform, link->annotation->area)));
  if (skr_rect_empty(box) || !(element || is_safe(url)) || strlen(url) > LONGEST_URL)
    return SKR_OK;
  const size_t room = 3 * strlen(url) + 128;
  skr_point corner = {0, 0};
  SKR_TRY(skr_pdf_charge(pdf, LINK_BYTES + room));
  if (element)
    SKR_TRY(find_place(walk, element, &corner));
  char *attributes = skr_alloc(pdf->env, room, 1);
  if (!attributes)
    return skr_memory_failure(pdf->env);
  const int length = snprintf(attributes, room, "rect=[%.0f %.0f %.0f %.0f] %s", box.x0, box.y0,
                              box.x1 - box.x0, box.y1 - box.y0, element ? "" : "uri='");
  const skr_rect page = walk->page->area;
  if (element)
    (void)snprintf(attributes + length, room - (size_t)length, "page=%u pos=[%.0f %.0f]",
                   pdf->page_count, skr_clamp(corner.x, page.x0, page.x1),
                   skr_clamp(corner.y, page.y0, page.y1));
  else
    memcpy(write_url(attributes + length, url), "'", sizeof "'");
  // With no other tag around a link, Cairo 1.16 refers to objects that it never writes.
  cairo_t *cairo = walk->page->cairo;
  cairo_tag_begin(cairo, "NonStruct", NULL);
  cairo_tag_begin(cairo, CAIRO_TAG_LINK, attributes);
  cairo_tag_end(cairo, CAIRO_TAG_LINK);
  cairo_tag_end(cairo, "NonStruct");
  skr_free(attributes);
  return SKR_OK;
}

static skr_status add_links(link_walk *walk, skr_nodes nodes, uint32_t depth, skr_rect shown) {
  for (skr_pdf_node node; skr_pdf_next(&nodes, &node);) {
    const skr_effects *effects = node.info.effects;
    SKR_TRY(skr_pdf_count_node(walk->page->pdf, depth));
    if (node.info.kind == SKR_NODE_LINK)
      SKR_TRY(add_link(walk, &node, shown));
    if (node.info.path || node.info.kind == SKR_NODE_GLYPHS)
      continue;
    skr_rect inner = shown;
    if (effects && effects->clip) {
      const skr_scene_node *clip = skr_fragment_node(node.info.clip.picture, node.info.clip.first);
      inner = skr_rect_intersect(shown, skr_map_rect(node.info.clip.transform, skr_node_box(clip)));
    }
    SKR_TRY(add_links(walk, node.info.children, depth + 1, inner));
  }
  return SKR_OK;
}

skr_status skr_pdf_add_links(const skr_pdf_target *page, skr_nodes nodes) {
  link_walk walk = {.page = page, .all = nodes};
  const skr_status status = add_links(&walk, nodes, 0, page->area);
  skr_free(walk.places.items);
  return status;
}
