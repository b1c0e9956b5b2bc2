// Hands the lists x, y, dx, dy and rotate to the characters. Spans are visited in document order,
// so an inner span's values win. A character with an absolute position begins a text chunk, which
// is shaped and ordered as a paragraph of its own.
#include "svg/text/layout.h"

#include "text/unicode.h"

// Lists are parsed again each time their text is drawn, and may be far longer than it. This many
// bytes count as one instance.
enum { BYTES_PER_INSTANCE = 64 };

// Converts one value of x, y, dx or dy to the space of the line.
static void set_coordinate(const skr_text_layout *layout, skr_char_position *position,
                           skr_attr name, double value) {
  const bool horizontal = name == SKR_ATTR_X || name == SKR_ATTR_DX;
  const bool along = horizontal != layout->vertical;
  const skr_point in_line =
      skr_to_line_space(layout, (skr_point){horizontal ? value : 0, horizontal ? 0 : value});
  if (name == SKR_ATTR_X || name == SKR_ATTR_Y)
    *(along ? &position->along : &position->across) = along ? in_line.x : in_line.y;
  else
    *(along ? &position->shift_along : &position->shift_across) = along ? in_line.x : in_line.y;
}

// Returns how many lengths the list has, or 0 if it is invalid. The first `count` of them are given
// to the span's characters.
static size_t scan_lengths(skr_text_layout *layout, const skr_span *span, skr_attr name,
                           const char *list, size_t count) {
  const skr_axis axis = name == SKR_ATTR_X || name == SKR_ATTR_DX ? SKR_AXIS_X : SKR_AXIS_Y;
  size_t found = 0;
  for (skr_length length;
       skr_scan_list_length(layout->svg->dom.styler, span->item.style, &list, &length); found++)
    if (found < count)
      set_coordinate(layout, &layout->chars.items[span->first + found], name,
                     skr_scope_resolve(&span->item.scope, length, axis));
  return *skr_skip_blanks(list) ? 0 : found;
}

static void warn_of_list(const skr_text_layout *layout, const skr_node *node, skr_attr name,
                         const char *list) {
  if (*skr_skip_blanks(list))
    skr_tree_warn(layout->svg->tree, node, "%s=\"%.60s\" on <%s> is invalid, and is ignored",
                  skr_attr_name(name), list, skr_node_name(node));
}

// An invalid list is ignored as a whole, so it is checked before it is applied.
static void apply_lengths(skr_text_layout *layout, const skr_span *span, skr_attr name) {
  const char *list = skr_svg_get(layout->svg, span->item.node, name);
  if (list && scan_lengths(layout, span, name, list, 0))
    scan_lengths(layout, span, name, list, span->end - span->first);
  else if (list)
    warn_of_list(layout, span->item.node, name, list);
}

// The last angle goes on to the end of the span.
static skr_status apply_angles(skr_text_layout *layout, const skr_span *span) {
  const char *list = skr_svg_get(layout->svg, span->item.node, SKR_ATTR_ROTATE);
  double degrees = 0;
  if (!list)
    return SKR_OK;
  if (!skr_parse_numbers(list, &degrees, 1)) {
    warn_of_list(layout, span->item.node, SKR_ATTR_ROTATE, list);
    return SKR_OK;
  }
  for (size_t i = span->first; i < span->end; i++) {
    skr_scan_list_number(&list, &degrees);
    layout->chars.items[i].degrees = degrees;
  }
  return skr_svg_charge(layout->svg, (span->end - span->first) / SKR_CHARS_PER_INSTANCE);
}

static skr_status apply_span(skr_text_layout *layout, const skr_span *span) {
  const skr_node *node = skr_svg_animated(layout->svg, span->item.node);
  if (node->tag == SKR_TAG_TEXT_PATH || node->tag == SKR_TAG_A)
    return SKR_OK;
  size_t bytes = 0;
  for (uint32_t i = 0; i < node->attribute_count; i++)
    bytes += node->attributes[i].length;
  SKR_TRY(skr_svg_charge(layout->svg, bytes / BYTES_PER_INSTANCE));
  apply_lengths(layout, span, SKR_ATTR_X);
  apply_lengths(layout, span, SKR_ATTR_Y);
  apply_lengths(layout, span, SKR_ATTR_DX);
  apply_lengths(layout, span, SKR_ATTR_DY);
  return apply_angles(layout, span);
}

// Whether a character continues the grapheme before it. An accent stays on its letter, whatever
// position it is given.
static bool is_attached(const skr_text_layout *layout, size_t i) {
  const uint32_t *text = layout->buffer.codepoints.items;
  return text[i] >= SKR_FIRST_COMBINING_MARK && !skr_is_ignorable(text[i]) &&
         skr_grapheme_end(text, i - 1, i + 1) > i;
}

// Characters that are moved apart, or that have different paints, must not share a ligature. Those
// on different baselines are not kerned either.
static skr_boundary boundary_before(const skr_text_layout *layout, size_t i) {
  const skr_char_info *info = &layout->buffer.chars.items[i];
  const skr_span *span = &layout->spans.items[info->owner];
  const skr_span *before = &layout->spans.items[info[-1].owner];
  const skr_char_position *position = &layout->chars.items[i];
  if (span->on_path != before->on_path)
    return SKR_NEW_PARAGRAPH;
  const bool placed = !isnan(position->along) || (!isnan(position->across) && !span->on_path);
  if (!placed && position->shift_along == 0 && position->shift_across == 0 && span == before)
    return SKR_JOINED;
  if (is_attached(layout, i))
    return SKR_JOINED;
  if (placed)
    return SKR_NEW_PARAGRAPH;
  return span->baseline == before->baseline ? SKR_NO_LIGATURE : SKR_NEW_RUN;
}

skr_status skr_resolve_coordinates(skr_text_layout *layout) {
  const size_t count = layout->buffer.chars.count;
  SKR_TRY(skr_array_reserve(layout->svg->env, &layout->chars, count));
  while (layout->chars.count < count)
    layout->chars.items[layout->chars.count++] = (skr_char_position){.along = NAN, .across = NAN};
  for (size_t i = 0; i < layout->spans.count; i++)
    SKR_TRY(apply_span(layout, &layout->spans.items[i]));
  for (size_t i = 1; i < count; i++)
    layout->buffer.chars.items[i].boundary = boundary_before(layout, i);
  return SKR_OK;
}
