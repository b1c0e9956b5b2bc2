// The table of properties, and the search in it. A longhand's row gives its name, where it is
// stored, the skr_value_ function that parses it, its keywords and its flags.
//
// Keywords are listed in the order of the enum that they are stored as. Synonyms are joined by "|",
// and a "?" holds the place of an enumerator that the property cannot have.
#include "css/unsupported.h"

#define MEMBER(which, type, member)                                                                \
  .part = (which), .offset = offsetof(type, member),                                               \
  .size = sizeof(__typeof__(((type *)NULL)->member))
#define STYLE(member) MEMBER(SKR_PART_STYLE, skr_style, member)
#define LINE(member) MEMBER(SKR_PART_LINE, skr_line_style, member)
#define TEXT(member) MEMBER(SKR_PART_TEXT, skr_text_style, member)
#define EFFECTS(member) MEMBER(SKR_PART_EFFECTS, skr_effect_style, member)
#define GEOMETRY(member) MEMBER(SKR_PART_GEOMETRY, skr_geometry_style, member)
#define BOX(member) MEMBER(SKR_PART_BOX, skr_box_style, member)

#define LONGHAND(text, place, reader, keywords, bits)                                              \
  { .name = (text), place, .read = skr_value_##reader, .words = (keywords), .flags = (bits) }
#define SHORTHAND(text, reader, longhands, bits)                                                   \
  { .name = (text), .expand = skr_expand_##reader, .words = (longhands), .flags = (bits) }

#define SIDES(before, after)                                                                       \
  before "top" after " " before "right" after " " before "bottom" after " " before "left" after
#define LOGICAL(text, place, reader, keywords, bits, kind, index)                                  \
  {                                                                                                \
    .name = (text), place, .read = skr_value_##reader, .words = (keywords), .flags = (bits),       \
    .logical = (kind), .logical_index = (index)                                                    \
  }

#define LINE_STYLES "none|hidden solid double dotted dashed ? inset outset groove ridge"
#define SIDE_OF(kind, offset, side, index)                                                         \
  LOGICAL(offset, BOX(inset[index]), length, "auto", SKR_SIGNED | SKR_QUIRKY, kind, index),        \
      LOGICAL("margin-" side, BOX(margin[index]), length, "auto", SKR_SIGNED | SKR_QUIRKY, kind,   \
              index),                                                                              \
      LOGICAL("padding-" side, BOX(padding[index]), length, "", SKR_QUIRKY, kind, index),          \
      LOGICAL("border-" side "-width", BOX(border_width[index]), border_width, "", SKR_QUIRKY,     \
              kind, index),                                                                        \
      LOGICAL("border-" side "-style", BOX(border_pattern[index]), keyword, LINE_STYLES, 0, kind,  \
              index),                                                                              \
      LOGICAL("border-" side "-color", BOX(border_color[index]), color, "", 0, kind, index),       \
      SHORTHAND("border-" side, any_order, BORDER(side), 0)
#define SIDE(side, index) SIDE_OF(SKR_PHYSICAL, side, side, index)
#define BORDER(side) "border-" side "-width border-" side "-style border-" side "-color"

// The logical sides along one axis, and the shorthands for both.
#define ENDS(before, axis, after) before axis "-start" after " " before axis "-end" after
#define LOGICAL_SIDES(axis, start, end)                                                            \
  SIDE_OF(SKR_LOGICAL_SIDE, "inset-" axis "-start", axis "-start", start),                         \
      SIDE_OF(SKR_LOGICAL_SIDE, "inset-" axis "-end", axis "-end", end),                           \
      SHORTHAND("inset-" axis, sides, ENDS("inset-", axis, ""), 0),                                \
      SHORTHAND("margin-" axis, sides, ENDS("margin-", axis, ""), 0),                              \
      SHORTHAND("padding-" axis, sides, ENDS("padding-", axis, ""), 0),                            \
      SHORTHAND("border-" axis "-width", sides, ENDS("border-", axis, "-width"), 0),               \
      SHORTHAND("border-" axis "-style", sides, ENDS("border-", axis, "-style"), 0),               \
      SHORTHAND("border-" axis "-color", sides, ENDS("border-", axis, "-color"), 0),               \
      SHORTHAND("border-" axis, border, BORDER(axis "-start") " " BORDER(axis "-end"), 0)

// The bounds of a size along one axis.
#define BOUNDS(kind, size, index)                                                                  \
  LOGICAL("min-" size, BOX(min_size[index]), length, "auto" CONTENT_SIZES, SKR_QUIRKY, kind,       \
          index),                                                                                  \
      LOGICAL("max-" size, BOX(max_size[index]), length, "none" CONTENT_SIZES, SKR_QUIRKY, kind,   \
              index)

// A corner's two radii are longhands of our own, so that each value is one length.
#define RADIUS(corner, axis) "-skr-" corner "-radius-" axis
#define RADII(axis)                                                                                \
  RADIUS("top-left", axis)                                                                         \
  " " RADIUS("top-right", axis) " " RADIUS("bottom-right", axis) " " RADIUS("bottom-left", axis)
#define CORNER_OF(kind, corner, index)                                                             \
  LOGICAL(RADIUS(corner, "x"), BOX(border_radius[0][index]), length, "", 0, kind, index),          \
      LOGICAL(RADIUS(corner, "y"), BOX(border_radius[1][index]), length, "", 0, kind, index),      \
      SHORTHAND("border-" corner "-radius", sides, RADIUS(corner, "x") " " RADIUS(corner, "y"), 0)
#define CORNER(corner, index) CORNER_OF(SKR_PHYSICAL, corner, index)

// NOLINTBEGIN(bugprone-macro-parentheses): `member` is the name of one
#define LAYERS(name, part, member, others)                                                         \
  LONGHAND(name "-image", part(member.images), layers, "image", 0),                                \
      LONGHAND(name "-position-x", part(member.positions[0]), layers, "x", 0),                     \
      LONGHAND(name "-position-y", part(member.positions[1]), layers, "y", 0),                     \
      SHORTHAND(name "-position", positions, name "-position-x " name "-position-y", 0),           \
      LONGHAND(name "-size", part(member.sizes), layers, "size", 0),                               \
      LONGHAND(name "-repeat", part(member.repeats), layers, "repeat", 0),                         \
      LONGHAND(name "-origin", part(member.origins), layers, "origin", 0),                         \
      LONGHAND(name "-clip", part(member.clips), layers, "clip", 0),                               \
      SHORTHAND(name, layers,                                                                      \
                name "-image " name "-position-x " name "-position-y " name "-size " name          \
                     "-repeat " name "-origin " name "-clip " others,                              \
                0)
// NOLINTEND(bugprone-macro-parentheses)

#define GRID_AXIS(track, index)                                                                    \
  LONGHAND("grid-template-" track "s", BOX(grid.tracks[index]), tracks, "", 0),                    \
      LONGHAND("grid-auto-" track "s", BOX(grid.auto_tracks[index]), tracks, "", 0),               \
      LONGHAND("grid-" track "-start", BOX(grid.start[index]), grid_line, "", 0),                  \
      LONGHAND("grid-" track "-end", BOX(grid.end[index]), grid_line, "", 0),                      \
      SHORTHAND("grid-" track, grid_lines, ENDS("grid-", track, ""), 0),                           \
      SHORTHAND("grid-" track "-gap", same, track "-gap", 0)
#define GRID_TEMPLATE "grid-template-rows grid-template-columns grid-template-areas"

#define ANIMATION(text, part)                                                                      \
  { .name = "animation" text, .read = skr_value_animations, .words = (part), .flags = SKR_NO_ROUND }

#define BASELINES "alphabetic ideographic middle central mathematical hanging "
#define CONTENT_SIZES                                                                              \
  " min-content|-webkit-min-content max-content|-webkit-max-content "                              \
  "fit-content|-webkit-fit-content stretch|-webkit-fill-available"
#define SIZES "auto" CONTENT_SIZES
#define OVERFLOWS "visible hidden|scroll|clip auto|overlay"

enum { INHERITED = SKR_INHERITED, FONT = SKR_INHERITED | SKR_FIRST_ROUND, BARE = SKR_UNITLESS };

// clang-format off
static const skr_property properties[] = {
  // Painting
  LONGHAND("fill", STYLE(fill), paint, "", INHERITED),
  LONGHAND("fill-opacity", STYLE(fill_opacity), opacity, "", INHERITED),
  LONGHAND("fill-rule", STYLE(fill_rule), keyword, "nonzero evenodd", INHERITED),
  LONGHAND("stroke", STYLE(stroke), paint, "", INHERITED),
  LONGHAND("stroke-opacity", STYLE(stroke_opacity), opacity, "", INHERITED),
  LONGHAND("stroke-width", LINE(width), length, "", INHERITED | BARE),
  LONGHAND("stroke-linecap", LINE(cap), keyword, "butt round square", INHERITED),
  LONGHAND("stroke-linejoin", LINE(join), keyword, "miter round bevel miter-clip", INHERITED),
  LONGHAND("stroke-miterlimit", LINE(miter_limit), factor, "", INHERITED),
  LONGHAND("stroke-dasharray", LINE(dashes), dashes, "", INHERITED | BARE),
  LONGHAND("stroke-dashoffset", LINE(dash_offset), length, "", INHERITED | BARE | SKR_SIGNED),
  LONGHAND("marker-start", LINE(marker_start), link, "", INHERITED),
  LONGHAND("marker-mid", LINE(marker_mid), link, "", INHERITED),
  LONGHAND("marker-end", LINE(marker_end), link, "", INHERITED),
  SHORTHAND("marker", same, "marker-start marker-mid marker-end", 0),
  LONGHAND("paint-order", LINE(paint_order), paint_order, "", INHERITED),
  LONGHAND("color", STYLE(color), color, "", INHERITED | SKR_SECOND_ROUND),
  LONGHAND("color-scheme", STYLE(color_scheme), color_scheme, "", INHERITED | SKR_FIRST_ROUND),
  LONGHAND("color-interpolation", STYLE(linear_interpolation), keyword, "auto|srgb linearrgb",
           INHERITED),
  LONGHAND("color-interpolation-filters", STYLE(linear_filters), keyword, "auto|srgb linearrgb",
           INHERITED),
  LONGHAND("shape-rendering", STYLE(crisp), keyword, "geometricprecision crispedges|optimizespeed",
           INHERITED | SKR_AUTO_INITIAL),
  LONGHAND("image-rendering", STYLE(image_rendering), keyword,
           "? smooth|optimizequality|high-quality|-webkit-optimize-contrast "
           "pixelated|optimizespeed|crisp-edges", INHERITED | SKR_AUTO_INITIAL),
  LONGHAND("pointer-events", STYLE(pointer_events), keyword,
           "auto|visiblepainted visiblefill visiblestroke visible painted fill stroke all "
           "bounding-box none", INHERITED),
  LONGHAND("visibility", STYLE(hidden), keyword, "visible hidden|collapse", INHERITED),
  LONGHAND("display", STYLE(display), keyword,
           "inline|ruby|math none block|table-caption|-webkit-box inline-block flex "
           "inline-flex table inline-table table-row-group|table-header-group|table-footer-group "
           "table-row table-cell list-item grid contents inline-grid flow-root", 0),
  LONGHAND("overflow-x", STYLE(clips_overflow), keyword, OVERFLOWS, 0),
  LONGHAND("overflow-y", STYLE(clips_overflow), keyword, OVERFLOWS, 0),
  SHORTHAND("overflow", sides, "overflow-x overflow-y", 0),

  // Effects
  LONGHAND("opacity", STYLE(opacity), opacity, "", 0),
  LONGHAND("filter", EFFECTS(filter), filter, "", 0),
  LONGHAND("clip-path", EFFECTS(clip_path), clip_path, "", 0),
  LONGHAND("clip-rule", STYLE(clip_rule), keyword, "nonzero evenodd", INHERITED),
  LAYERS("mask", EFFECTS, mask, "mask-composite mask-mode"),
  LONGHAND("mask-composite", EFFECTS(mask.composites), layers, "composite", 0),
  LONGHAND("mask-mode", EFFECTS(mask.modes), layers, "mode", 0),
  LONGHAND("mask-type", EFFECTS(alpha_mask), keyword, "luminance alpha", 0),
  LONGHAND("mix-blend-mode", EFFECTS(blend), keyword, SKR_BLEND_MODES, 0),
  LONGHAND("isolation", EFFECTS(isolate), keyword, "auto isolate", 0),
  LONGHAND("outline-width", BOX(outline_width), border_width, "", SKR_QUIRKY),
  LONGHAND("outline-style", BOX(outline_pattern), keyword, LINE_STYLES " auto", 0),
  LONGHAND("outline-color", BOX(outline_color), optional_color,
           "auto|invert|-webkit-focus-ring-color", 0),
  LONGHAND("outline-offset", BOX(outline_offset), length, "", SKR_SIGNED),
  SHORTHAND("outline", any_order, "outline-width outline-style outline-color", 0),
  LONGHAND("vector-effect", EFFECTS(non_scaling_stroke), keyword, "none non-scaling-stroke", 0),
  LONGHAND("stop-color", EFFECTS(stop_color), color, "", 0),
  LONGHAND("stop-opacity", EFFECTS(stop_opacity), opacity, "", 0),
  LONGHAND("flood-color", EFFECTS(flood_color), color, "", 0),
  LONGHAND("flood-opacity", EFFECTS(flood_opacity), opacity, "", 0),
  LONGHAND("lighting-color", EFFECTS(lighting_color), color, "", 0),

  // Geometry
  LONGHAND("x", GEOMETRY(x), length_pointer, "", BARE | SKR_SIGNED),
  LONGHAND("y", GEOMETRY(y), length_pointer, "", BARE | SKR_SIGNED),
  LONGHAND("cx", GEOMETRY(cx), length_pointer, "", BARE | SKR_SIGNED),
  LONGHAND("cy", GEOMETRY(cy), length_pointer, "", BARE | SKR_SIGNED),
  LONGHAND("r", GEOMETRY(r), length_pointer, "", BARE),
  LONGHAND("rx", GEOMETRY(rx), length_pointer, "auto", BARE),
  LONGHAND("ry", GEOMETRY(ry), length_pointer, "auto", BARE),
  LONGHAND("width", GEOMETRY(width), length_pointer, SIZES, SKR_QUIRKY),
  LONGHAND("height", GEOMETRY(height), length_pointer, SIZES, SKR_QUIRKY),
  LOGICAL("inline-size", GEOMETRY(width), length_pointer, SIZES, SKR_HTML_ONLY, SKR_LOGICAL_AXIS, 0),
  LOGICAL("block-size", GEOMETRY(height), length_pointer, SIZES, SKR_HTML_ONLY, SKR_LOGICAL_AXIS, 1),
  LONGHAND("d", GEOMETRY(d), path_data, "", 0),
  LONGHAND("transform", GEOMETRY(transform), transform, "", 0),
  LONGHAND("translate", GEOMETRY(translate), translate, "", 0),
  LONGHAND("rotate", GEOMETRY(rotate), rotate, "", 0),
  LONGHAND("scale", GEOMETRY(scale), scale, "", 0),
  LONGHAND("transform-origin", GEOMETRY(transform_origin), origin, "", 0),
  LONGHAND("transform-box", GEOMETRY(transform_box), keyword, SKR_REFERENCE_BOXES, 0),

  // Animations
  ANIMATION("", ""),
  ANIMATION("-name", "name"),
  ANIMATION("-duration", "duration"),
  ANIMATION("-delay", "delay"),
  ANIMATION("-iteration-count", "count"),
  ANIMATION("-direction", "direction"),
  ANIMATION("-fill-mode", "fill"),
  ANIMATION("-play-state", "state"),
  ANIMATION("-timing-function", "easing"),
  ANIMATION("-composition", "composition"),
  LONGHAND("offset-path", GEOMETRY(offset_path), offset_path, "", 0),
  LONGHAND("offset-distance", GEOMETRY(offset_distance), length, "", SKR_SIGNED),
  LONGHAND("offset-rotate", GEOMETRY(offset_rotate), offset_rotate, "", 0),
  LONGHAND("offset-anchor", GEOMETRY(offset_anchor), offset_point, "auto", 0),
  LONGHAND("offset-position", GEOMETRY(offset_position), offset_point, "normal auto", 0),
  SHORTHAND("offset", offset,
            "offset-position offset-path offset-distance offset-rotate offset-anchor", 0),

  // Fonts
  {.name = "font-size", .read = skr_value_font_size, .flags = FONT | SKR_QUIRKY,
   .part = SKR_PART_TEXT, .offset = offsetof(skr_text_style, font_size), .size = 2 * sizeof(double)},
  LONGHAND("font-family", TEXT(families), families, "", FONT),
  LONGHAND("font-weight", TEXT(weight), weight, "", FONT),
  LONGHAND("font-stretch", TEXT(stretch), stretch, "", FONT),
  LONGHAND("font-width", TEXT(stretch), stretch, "", FONT),
  LONGHAND("font-style", TEXT(slant), slant, "", FONT),
  LONGHAND("font-size-adjust", TEXT(size_adjust), size_adjust, "", INHERITED),
  LONGHAND("kerning", TEXT(no_kerning), keyword, "auto 0|0px", INHERITED),
  LONGHAND("font-kerning", TEXT(no_kerning), keyword, "auto|normal none", INHERITED),
  LONGHAND("font-feature-settings", TEXT(features), font_settings, "off on", INHERITED),
  LONGHAND("font-variation-settings", TEXT(variations), font_settings, "", INHERITED),
  LONGHAND("font-variant-caps", TEXT(caps), keyword,
           "normal small-caps all-small-caps petite-caps all-petite-caps unicase titling-caps",
           INHERITED),
  LONGHAND("font-variant-ligatures", TEXT(ligatures), font_variant, "ligatures", INHERITED),
  LONGHAND("font-variant-numeric", TEXT(numerals), font_variant, "numeric", INHERITED),
  LONGHAND("font-variant-position", TEXT(position), font_variant, "position", INHERITED),
  LONGHAND("font-variant-east-asian", TEXT(east_asian), font_variant, "east-asian", INHERITED),
  SHORTHAND("font-variant", font_variant,
            "font-variant-caps font-variant-ligatures font-variant-numeric font-variant-position "
            "font-variant-east-asian", SKR_LENIENT),
  LONGHAND("font-synthesis-weight", TEXT(no_synthetic_weight), keyword, "auto none", INHERITED),
  LONGHAND("font-synthesis-style", TEXT(no_synthetic_slant), keyword, "auto none", INHERITED),
  LONGHAND("font-synthesis-small-caps", TEXT(no_synthetic_caps), keyword, "auto none", INHERITED),
  SHORTHAND("font-synthesis", synthesis,
            "font-synthesis-weight font-synthesis-style font-synthesis-small-caps", 0),
  SHORTHAND("font", font,
            "font-style font-variant-caps font-weight font-stretch font-size line-height "
            "font-family font-size-adjust font-kerning font-variant-ligatures font-variant-numeric "
            "font-variant-position font-variant-east-asian",
            SKR_FIRST_ROUND),

  // Text
  LONGHAND("text-anchor", TEXT(anchor), keyword, "start middle end", INHERITED),
  LONGHAND("dominant-baseline", TEXT(dominant_baseline), keyword,
           "auto|reset-size use-script|" BASELINES "text-before-edge text-after-edge", INHERITED),
  LONGHAND("alignment-baseline", BOX(alignment_baseline), keyword,
           "auto|baseline " BASELINES "text-before-edge|before-edge text-after-edge|after-edge", 0),
  LONGHAND("baseline-shift", BOX(baseline_shift), shift, "baseline sub super", BARE),
  LONGHAND("vertical-align", BOX(vertical_align), shift,
           "baseline sub super top middle bottom text-top text-bottom", SKR_QUIRKY),
  LONGHAND("letter-spacing", TEXT(letter_spacing), spacing, "", INHERITED | SKR_QUIRKY),
  LONGHAND("word-spacing", TEXT(word_spacing), spacing, "", INHERITED | SKR_QUIRKY),
  LONGHAND("line-height", TEXT(line_height), line_height, "", INHERITED),
  LONGHAND("text-indent", TEXT(indent), length, "", INHERITED | SKR_QUIRKY | SKR_SIGNED),
  LONGHAND("direction", TEXT(right_to_left), keyword, "ltr rtl", FONT),
  LONGHAND("unicode-bidi", BOX(unicode_bidi), keyword,
           "normal embed isolate bidi-override isolate-override plaintext", 0),
  LONGHAND("writing-mode", TEXT(writing_mode), keyword,
           "horizontal-tb|lr|lr-tb|rl|rl-tb vertical-rl|tb|tb-rl vertical-lr sideways-rl sideways-lr",
           FONT),
  LONGHAND("glyph-orientation-vertical", TEXT(orientation), keyword, "auto 0|0deg ? 90|90deg",
           INHERITED),
  LONGHAND("text-orientation", TEXT(orientation), keyword, "mixed|vertical-right upright sideways|sideways-right",
           INHERITED),
  LONGHAND("white-space-collapse", TEXT(white_space), keyword,
           "collapse preserve-breaks preserve break-spaces", INHERITED),
  LONGHAND("text-wrap-mode", TEXT(no_wrap), keyword, "wrap nowrap", INHERITED),
  LONGHAND("text-wrap", TEXT(no_wrap), keyword, "wrap|auto|balance|pretty|stable nowrap", INHERITED),
  SHORTHAND("white-space", white_space, "white-space-collapse text-wrap-mode", 0),
  LONGHAND("text-transform", TEXT(text_case), keyword, "none uppercase lowercase capitalize",
           INHERITED),
  LONGHAND("text-align", TEXT(align), keyword,
           "start end left|-webkit-left right|-webkit-right center|-webkit-center justify",
           INHERITED),
  LONGHAND("word-break", TEXT(word_break), keyword, "normal break-all keep-all break-word",
           INHERITED),
  LONGHAND("overflow-wrap", TEXT(overflow_wrap), keyword, "normal break-word anywhere", INHERITED),
  LONGHAND("word-wrap", TEXT(overflow_wrap), keyword, "normal break-word anywhere", INHERITED),
  LONGHAND("text-rendering", TEXT(rendering), keyword,
           "? optimizespeed optimizelegibility geometricprecision", INHERITED | SKR_AUTO_INITIAL),
  LONGHAND("text-shadow", TEXT(shadows), text_shadows, "", INHERITED),
  LONGHAND("text-decoration-line", BOX(decoration_lines), decoration_lines, "", 0),
  LONGHAND("text-decoration-style", BOX(decoration_pattern), keyword,
           "? solid double dotted dashed wavy", 0),
  LONGHAND("text-decoration-color", BOX(decoration_color), color, "", 0),
  LONGHAND("text-decoration-thickness", BOX(decoration_thickness), length, "auto|from-font", 0),
  SHORTHAND("text-decoration", any_order,
            "text-decoration-line text-decoration-style text-decoration-color "
            "text-decoration-thickness", 0),
  LONGHAND("text-decoration-skip-ink", TEXT(unbroken_underline), keyword, "auto|all none", INHERITED),
  LONGHAND("text-underline-offset", TEXT(underline_offset), length, "auto", INHERITED | SKR_SIGNED),
  LONGHAND("-webkit-text-fill-color", TEXT(fill_color), optional_color, "", INHERITED),
  LONGHAND("-webkit-text-stroke-color", TEXT(stroke_color), optional_color, "", INHERITED),
  LONGHAND("-webkit-text-stroke-width", TEXT(stroke_width), border_width, "", INHERITED),
  SHORTHAND("-webkit-text-stroke", any_order,
            "-webkit-text-stroke-width -webkit-text-stroke-color", 0),
  LONGHAND("text-align-last", TEXT(align_last), keyword,
           "auto start end left right center justify", INHERITED),
  LONGHAND("tab-size", TEXT(tab_size), tab_size, "", INHERITED),
  LONGHAND("hyphens", TEXT(no_hyphens), keyword, "manual|auto none", INHERITED),
  LONGHAND("-webkit-locale", TEXT(language), language, "", INHERITED),

  // HTML's boxes
  LONGHAND("background-color", BOX(background), color, "", 0),
  LAYERS("background", BOX, background_layers, "background-color"),
  LONGHAND("background-blend-mode", BOX(background_layers.composites), layers, "blend", 0),
  SIDE("top", SKR_TOP), SIDE("right", SKR_RIGHT), SIDE("bottom", SKR_BOTTOM), SIDE("left", SKR_LEFT),
  SHORTHAND("inset", sides, SIDES("", ""), 0),
  SHORTHAND("margin", sides, SIDES("margin-", ""), SKR_QUIRKY),
  SHORTHAND("padding", sides, SIDES("padding-", ""), SKR_QUIRKY),
  LOGICAL_SIDES("block", SKR_TOP, SKR_BOTTOM), LOGICAL_SIDES("inline", SKR_LEFT, SKR_RIGHT),
  SHORTHAND("border-width", sides, SIDES("border-", "-width"), SKR_QUIRKY),
  SHORTHAND("border-style", sides, SIDES("border-", "-style"), 0),
  SHORTHAND("border-color", sides, SIDES("border-", "-color"), 0),
  SHORTHAND("border", border,
            BORDER("top") " " BORDER("right") " " BORDER("bottom") " " BORDER("left"), 0),
  CORNER("top-left", 0), CORNER("top-right", 1), CORNER("bottom-right", 2), CORNER("bottom-left", 3),
  CORNER_OF(SKR_LOGICAL_CORNER, "start-start", 0), CORNER_OF(SKR_LOGICAL_CORNER, "start-end", 1),
  CORNER_OF(SKR_LOGICAL_CORNER, "end-end", 2), CORNER_OF(SKR_LOGICAL_CORNER, "end-start", 3),
  SHORTHAND("border-radius", radii, RADII("x") " " RADII("y"), 0),
  LONGHAND("border-collapse", TEXT(collapse_borders), keyword, "separate collapse", INHERITED),
  LONGHAND("-webkit-border-horizontal-spacing", BOX(border_spacing[0]), length, "", 0),
  LONGHAND("-webkit-border-vertical-spacing", BOX(border_spacing[1]), length, "", 0),
  SHORTHAND("border-spacing", sides,
            "-webkit-border-horizontal-spacing -webkit-border-vertical-spacing", 0),
  LONGHAND("object-position", BOX(object_position), origin, "", 0),
  LONGHAND("object-fit", BOX(object_fit), keyword, "fill contain cover none scale-down", 0),
  LONGHAND("-webkit-line-clamp", BOX(line_clamp), factor, "", 0),
  BOUNDS(SKR_PHYSICAL, "width", 0), BOUNDS(SKR_PHYSICAL, "height", 1),
  BOUNDS(SKR_LOGICAL_AXIS, "inline-size", 0), BOUNDS(SKR_LOGICAL_AXIS, "block-size", 1),
  LONGHAND("aspect-ratio", BOX(aspect_ratio), ratio, "", 0),
  LONGHAND("box-sizing", BOX(border_box), keyword, "content-box border-box", 0),
  LONGHAND("position", BOX(position), keyword, "static relative|sticky absolute|fixed", 0),
  LONGHAND("z-index", BOX(z_index), integer, "auto", 0),
  LONGHAND("clip", BOX(clip), clip_rect, "", 0),
  LONGHAND("float", BOX(float_side), keyword, "none left right ? inline-start inline-end", 0),
  LONGHAND("clear", BOX(clear), keyword, "none left right both inline-start inline-end", 0),
  LONGHAND("text-overflow", BOX(ellipsis), keyword, "clip ellipsis", 0),
  LONGHAND("table-layout", BOX(fixed_table), keyword, "auto fixed", 0),
  LONGHAND("box-shadow", BOX(shadows), box_shadows, "", 0),
  LONGHAND("backdrop-filter", BOX(backdrop_filter), filter, "", 0),
  LONGHAND("appearance", BOX(no_appearance), keyword,
           "auto|button|checkbox|radio|textfield|textarea|menulist|menulist-button|searchfield none",
           0),
  LONGHAND("accent-color", TEXT(accent_color), optional_color, "auto", INHERITED),

  // Generated content
  LONGHAND("content", BOX(content), content, "", 0),
  LONGHAND("quotes", TEXT(quotes), quotes, "", INHERITED),
  LONGHAND("counter-reset", BOX(counter_resets), counters, "0", 0),
  LONGHAND("counter-increment", BOX(counter_increments), counters, "1", 0),
  LONGHAND("counter-set", BOX(counter_sets), counters, "0", 0),
  LONGHAND("list-style-type", TEXT(list_type), list_type, "", INHERITED),
  LONGHAND("list-style-position", TEXT(marker_inside), keyword, "outside inside", INHERITED),
  SHORTHAND("list-style", any_order, "list-style-type list-style-position", SKR_LENIENT),

  // Grids and flex boxes
  GRID_AXIS("column", 0), GRID_AXIS("row", 1),
  LONGHAND("grid-template-areas", BOX(grid.areas), areas, "", 0),
  LONGHAND("grid-auto-flow", BOX(grid.flow), grid_flow, "", 0),
  SHORTHAND("grid-template", grid, GRID_TEMPLATE, 0),
  SHORTHAND("grid", grid, GRID_TEMPLATE " grid-auto-rows grid-auto-columns grid-auto-flow", 0),
  SHORTHAND("grid-area", grid_lines,
            "grid-row-start grid-column-start grid-row-end grid-column-end", 0),
  LONGHAND("order", BOX(order), integer, "", 0),
  LONGHAND("justify-self", BOX(justify_self), alignment, "", 0),
  SHORTHAND("place-self", sides, "align-self justify-self", 0),
  LONGHAND("flex-direction", BOX(flex_direction), keyword, "row column row-reverse column-reverse", 0),
  LONGHAND("flex-wrap", BOX(flex_wrap), keyword, "nowrap wrap wrap-reverse", 0),
  SHORTHAND("flex-flow", any_order, "flex-direction flex-wrap", 0),
  LONGHAND("flex-grow", BOX(flex_grow), factor, "", 0),
  LONGHAND("flex-shrink", BOX(flex_shrink), factor, "", 0),
  LONGHAND("flex-basis", BOX(flex_basis), length, "auto|content", 0),
  SHORTHAND("flex", flex, "flex-grow flex-shrink flex-basis", 0),
  LONGHAND("justify-content", BOX(justify_content), alignment, "", 0),
  LONGHAND("align-items", BOX(align_items), alignment, "", 0),
  LONGHAND("align-self", BOX(align_self), alignment, "", 0),
  LONGHAND("justify-items", BOX(justify_items), alignment, "", 0),
  LONGHAND("align-content", BOX(align_content), alignment, "", 0),
  SHORTHAND("place-items", sides, "align-items justify-items", 0),
  SHORTHAND("place-content", sides, "align-content justify-content", 0),
  LONGHAND("row-gap", BOX(row_gap), length, "normal", 0),
  LONGHAND("column-gap", BOX(column_gap), length, "normal", 0),
  SHORTHAND("gap", sides, "row-gap column-gap", 0),
  SHORTHAND("grid-gap", sides, "row-gap column-gap", 0),
};
// clang-format on

static const skr_property *search(const char *name, size_t size) {
  const char first = skr_lower(name[0]);
  for (size_t i = 0; i < SKR_COUNT_OF(properties); i++)
    if (properties[i].name[0] == first && skr_find_keyword(name, size, properties[i].name) == 0)
      return &properties[i];
  return NULL;
}

// Browsers still know these properties with the prefix -webkit- too.
static const char prefixed[] =
    "appearance|background-origin|box-shadow|mask-clip|mask-composite|mask-origin|"
    "mask-position-x|mask-position-y|order|"
    "align-content|align-items|align-self|animation|animation-delay|animation-direction|"
    "animation-duration|animation-fill-mode|animation-iteration-count|animation-name|"
    "animation-play-state|animation-timing-function|"
    "background-clip|background-size|border-bottom-left-radius|"
    "border-bottom-right-radius|border-radius|border-top-left-radius|border-top-right-radius|"
    "box-sizing|clip-path|column-gap|filter|flex|flex-basis|flex-direction|flex-flow|flex-grow|"
    "flex-shrink|flex-wrap|font-feature-settings|justify-content|mask|mask-image|mask-position|"
    "mask-repeat|mask-size|opacity|text-orientation|transform|transform-origin|writing-mode";

// A property that unsupported.c lists gets a copy of its row, or a new one, that points to the
// entry there.
static const skr_property *look_up(skr_styler *styler, const char *name, size_t size) {
  enum { PREFIX = sizeof "-webkit-" - 1 };
  const bool alias = size > PREFIX && skr_find_keyword(name, PREFIX, "-webkit-") == 0 &&
                     skr_find_keyword(name + PREFIX, size - PREFIX, prefixed) == 0;
  const skr_property *listed = alias ? search(name + PREFIX, size - PREFIX) : search(name, size);
  const struct skr_unsupported *unsupported = skr_css_find_unsupported(name, size, listed != NULL);
  skr_property *made = unsupported ? skr_css_alloc(styler, sizeof *made) : NULL;
  if (!made)
    return listed;
  *made = listed
              ? *listed
              : (skr_property){.name = skr_css_intern(styler, name, size), .flags = SKR_NO_ROUND};
  made->unsupported = unsupported;
  made->flags |= SKR_UNSUPPORTED;
  return made->name ? made : NULL;
}

const skr_property *skr_find_property(skr_styler *styler, const char *name, size_t size) {
  struct {
    const skr_property *property;
    bool searched;
  } *known = skr_css_record(styler, &styler->properties, name, size, sizeof *known);
  if (!known)
    return NULL;
  if (!known->searched)
    known->property = look_up(styler, name, size);
  known->searched = true;
  return known->property;
}
