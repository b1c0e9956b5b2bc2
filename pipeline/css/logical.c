// Logical properties, such as margin-inline-start, which stand for a physical one that depends on
// the element's writing-mode and direction.
#include "css/property.h"

static skr_side physical_side(const skr_text_style *text, unsigned side) {
  const bool is_inline = side == SKR_LEFT || side == SKR_RIGHT;
  return skr_physical_side(text->writing_mode,
                           is_inline && text->right_to_left ? (side + 2) % 4 : side);
}

// Corner i is where side i begins, going clockwise.
static unsigned physical_corner(const skr_text_style *text, unsigned corner) {
  const skr_side after = physical_side(text, corner),
                 before = physical_side(text, (corner + 3) % 4);
  return (before + 1) % 4 == after ? after : before;
}

// The row of a logical property has the place that it stands for in horizontal text that runs to
// the right. That is one of an array, so only the index changes.
skr_property skr_physical_property(const skr_property *logical, const skr_text_style *text) {
  const unsigned given = logical->logical_index;
  const unsigned index = logical->logical == SKR_LOGICAL_SIDE     ? physical_side(text, given)
                         : logical->logical == SKR_LOGICAL_CORNER ? physical_corner(text, given)
                         : text->writing_mode == SKR_WRITING_HORIZONTAL ? given
                                                                        : 1 - given;
  skr_property physical = *logical;
  physical.offset = (uint16_t)(logical->offset - given * logical->size + index * logical->size);
  return physical;
}
