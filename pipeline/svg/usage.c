// Counts a recording's work against the limits on instances and time; see usage.h.
#include "svg/usage.h"

#include "xml/comments.h"

// Reading the clock for every element would slow the walk down.
enum { CHARGES_PER_CLOCK_CHECK = 256 };

skr_status skr_svg_charge(skr_svg *svg, uint64_t instances) {
  skr_usage *usage = &svg->usage;
  usage->instances += SKR_MIN(instances, UINT64_MAX - usage->instances);
  SKR_TRY(skr_check_limit(svg->env, SKR_LIMIT_INSTANCES, usage->instances));
  return usage->charges++ % CHARGES_PER_CLOCK_CHECK ? SKR_OK : skr_check_clock(svg->env);
}

// What a byte of an attribute costs each time its element is drawn, relative to a skimmed byte.
// Most attributes are parsed again. Styles and outlines are made once, so their text counts as
// skimmed, and the URL of an image that is already loaded is not read at all.
static uint32_t cost_of_byte(const skr_node *node, uint32_t name) {
  if (name == SKR_ATTR_HREF || name == SKR_ATTR_XLINK_HREF)
    return node->tag == SKR_TAG_IMAGE || node->tag == SKR_TAG_FE_IMAGE ? 0 : 1;
  const bool parsed = name >= SKR_ATTR_FIRST_PLAIN && name < SKR_ATTR_COUNT && name != SKR_ATTR_D &&
                      name != SKR_ATTR_POINTS;
  return parsed ? SKR_SKIMMED_BYTES / SKR_PARSED_BYTES : 1;
}

uint64_t skr_node_cost(const skr_svg *svg, const skr_node *node) {
  node = skr_svg_animated(svg, node);
  uint64_t bytes = 0;
  for (uint32_t i = 0; i < node->attribute_count; i++) {
    const skr_attribute *attribute = &node->attributes[i];
    if (!skr_attribute_is_comments(attribute))
      bytes +=
          sizeof *attribute + (uint64_t)attribute->length * cost_of_byte(node, attribute->name);
  }
  return 1 + bytes / SKR_SKIMMED_BYTES;
}
