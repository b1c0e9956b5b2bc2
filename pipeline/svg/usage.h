// The cost of a document, which is counted in instances and held to SKR_LIMIT_INSTANCES.
//
// References let a small file draw an element millions of times. Each drawing of an element is one
// instance. Other work that a reference can repeat is converted to instances at the rates below,
// or else a few thousand uses of one large element could take hours.
#pragma once

#include "geometry/path.h"
#include "svg/convert.h"

// How much of each kind of work counts as one instance.
enum {
  SKR_SKIMMED_BYTES = 1024,  // text that is only scanned or copied
  SKR_PARSED_BYTES = 128,    // text that is parsed
  SKR_BUILT_BYTES = 64,      // data that is turned into something that takes memory
  SKR_MEASURED_SEGMENTS = 4, // of a path whose box or vertices are computed
};

// The cost, in instances, of reading an element's attributes once more.
uint64_t skr_node_cost(const skr_svg *svg, const skr_node *node);

// Charges for going through a path's segments. That is free unless a reference led to the item,
// since the limit on input already bounds it.
static inline skr_status skr_svg_charge_measuring(skr_svg *svg, const skr_item *item,
                                                  const skr_path *path) {
  return skr_svg_charge(svg,
                        item->scope.referenced ? path->segment_count / SKR_MEASURED_SEGMENTS : 0);
}
