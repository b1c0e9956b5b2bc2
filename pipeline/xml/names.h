// The names of elements and attributes, as enums.
#pragma once

#include <stdbool.h>
#include <stdint.h>

// clang-format off
#define SKR_SVG_TAGS(N)                                                                            \
  N(A, "a") N(ANIMATE, "animate") N(ANIMATE_COLOR, "animateColor")                                 \
  N(ANIMATE_MOTION, "animateMotion") N(ANIMATE_TRANSFORM, "animateTransform") N(CIRCLE, "circle")  \
  N(CLIP_PATH, "clipPath") N(DEFS, "defs") N(DESC, "desc") N(ELLIPSE, "ellipse")                   \
  N(FE_BLEND, "feBlend") N(FE_COLOR_MATRIX, "feColorMatrix")                                       \
  N(FE_COMPONENT_TRANSFER, "feComponentTransfer") N(FE_COMPOSITE, "feComposite")                   \
  N(FE_CONVOLVE_MATRIX, "feConvolveMatrix") N(FE_DIFFUSE_LIGHTING, "feDiffuseLighting")            \
  N(FE_DISPLACEMENT_MAP, "feDisplacementMap") N(FE_DISTANT_LIGHT, "feDistantLight")                \
  N(FE_DROP_SHADOW, "feDropShadow") N(FE_FLOOD, "feFlood") N(FE_FUNC_A, "feFuncA")                 \
  N(FE_FUNC_B, "feFuncB") N(FE_FUNC_G, "feFuncG") N(FE_FUNC_R, "feFuncR")                          \
  N(FE_GAUSSIAN_BLUR, "feGaussianBlur") N(FE_IMAGE, "feImage") N(FE_MERGE, "feMerge")              \
  N(FE_MERGE_NODE, "feMergeNode") N(FE_MORPHOLOGY, "feMorphology") N(FE_OFFSET, "feOffset")        \
  N(FE_POINT_LIGHT, "fePointLight") N(FE_SPECULAR_LIGHTING, "feSpecularLighting")                  \
  N(FE_SPOT_LIGHT, "feSpotLight") N(FE_TILE, "feTile") N(FE_TURBULENCE, "feTurbulence")            \
  N(FILTER, "filter") N(FLOW_ROOT, "flowRoot") N(FONT, "font") N(FONT_FACE, "font-face")           \
  N(FOREIGN_OBJECT, "foreignObject") N(G, "g") N(IMAGE, "image") N(LINE, "line")                   \
  N(LINEAR_GRADIENT, "linearGradient") N(MARKER, "marker") N(MASK, "mask") N(METADATA, "metadata") \
  N(MPATH, "mpath") N(PATH, "path") N(PATTERN, "pattern") N(POLYGON, "polygon")                    \
  N(POLYLINE, "polyline") N(RADIAL_GRADIENT, "radialGradient") N(RECT, "rect") N(SCRIPT, "script") \
  N(SET, "set") N(STOP, "stop") N(STYLE, "style") N(SVG, "svg") N(SWITCH, "switch")                \
  N(SYMBOL, "symbol") N(TEXT, "text") N(TEXT_PATH, "textPath") N(TITLE, "title") N(TREF, "tref")   \
  N(TSPAN, "tspan") N(USE, "use") N(VIEW, "view")

#define SKR_HTML_TAGS(N)                                                                           \
  N(HTML_A, "a") N(HTML_B, "b") N(HTML_BDI, "bdi") N(HTML_BDO, "bdo") N(HTML_BIG, "big")           \
  N(HTML_BLOCKQUOTE, "blockquote")                                                                 \
  N(HTML_BODY, "body") N(HTML_BR, "br") N(HTML_CENTER, "center") N(HTML_CODE, "code")              \
  N(HTML_DEL, "del") N(HTML_DIV, "div") N(HTML_EM, "em") N(HTML_FONT, "font") N(HTML_H1, "h1")     \
  N(HTML_H2, "h2") N(HTML_H3, "h3") N(HTML_H4, "h4") N(HTML_H5, "h5") N(HTML_H6, "h6")             \
  N(HTML_HEAD, "head") N(HTML_HR, "hr") N(HTML_HTML, "html") N(HTML_I, "i") N(HTML_IMG, "img")     \
  N(HTML_INS, "ins") N(HTML_KBD, "kbd") N(HTML_LI, "li") N(HTML_LINK, "link") N(HTML_MARK, "mark") \
  N(HTML_OL, "ol") N(HTML_P, "p") N(HTML_PRE, "pre") N(HTML_Q, "q") N(HTML_S, "s")                 \
  N(HTML_SAMP, "samp")                                                                             \
  N(HTML_SCRIPT, "script") N(HTML_SMALL, "small") N(HTML_SPAN, "span") N(HTML_STRIKE, "strike")    \
  N(HTML_STRONG, "strong") N(HTML_STYLE, "style") N(HTML_SUB, "sub") N(HTML_SUP, "sup")            \
  N(HTML_TABLE, "table") N(HTML_TBODY, "tbody") N(HTML_TD, "td") N(HTML_TFOOT, "tfoot")            \
  N(HTML_TH, "th") N(HTML_THEAD, "thead") N(HTML_TITLE, "title") N(HTML_TR, "tr") N(HTML_TT, "tt") \
  N(HTML_U, "u") N(HTML_UL, "ul") N(HTML_WBR, "wbr") N(HTML_BUTTON, "button")                      \
  N(HTML_INPUT, "input") N(HTML_SELECT, "select") N(HTML_TEXTAREA, "textarea")

// The attributes that an element's style depends on.
#define SKR_STYLE_ATTRIBUTES(N)                                                                    \
  N(STYLE, "style") N(CLASS, "class") N(XML_SPACE, "xml:space")                                    \
  N(ALIGNMENT_BASELINE, "alignment-baseline") N(BASELINE_SHIFT, "baseline-shift")                  \
  N(CLIP_PATH, "clip-path") N(CLIP_RULE, "clip-rule") N(COLOR, "color")                            \
  N(COLOR_INTERPOLATION, "color-interpolation")                                                    \
  N(COLOR_INTERPOLATION_FILTERS, "color-interpolation-filters") N(DIRECTION, "direction")          \
  N(DISPLAY, "display") N(DOMINANT_BASELINE, "dominant-baseline") N(FILL, "fill")                  \
  N(FILL_OPACITY, "fill-opacity") N(FILL_RULE, "fill-rule") N(FILTER, "filter")                    \
  N(FLOOD_COLOR, "flood-color") N(FLOOD_OPACITY, "flood-opacity") N(FONT_FAMILY, "font-family")    \
  N(FONT_KERNING, "font-kerning") N(FONT_SIZE, "font-size")                                        \
  N(FONT_SIZE_ADJUST, "font-size-adjust") N(FONT_STRETCH, "font-stretch")                          \
  N(FONT_STYLE, "font-style") N(FONT_VARIANT, "font-variant") N(FONT_WEIGHT, "font-weight")        \
  N(GLYPH_ORIENTATION_VERTICAL, "glyph-orientation-vertical") N(KERNING, "kerning")                \
  N(IMAGE_RENDERING, "image-rendering") N(LETTER_SPACING, "letter-spacing")                        \
  N(LIGHTING_COLOR, "lighting-color") N(MARKER_END, "marker-end") N(MARKER_MID, "marker-mid")      \
  N(MARKER_START, "marker-start") N(MASK, "mask") N(MASK_TYPE, "mask-type") N(OPACITY, "opacity")  \
  N(OVERFLOW, "overflow") N(PAINT_ORDER, "paint-order") N(SHAPE_RENDERING, "shape-rendering")      \
  N(POINTER_EVENTS, "pointer-events")                                                             \
  N(STOP_COLOR, "stop-color") N(STOP_OPACITY, "stop-opacity") N(STROKE, "stroke")                  \
  N(STROKE_DASHARRAY, "stroke-dasharray") N(STROKE_DASHOFFSET, "stroke-dashoffset")                \
  N(STROKE_LINECAP, "stroke-linecap") N(STROKE_LINEJOIN, "stroke-linejoin")                        \
  N(STROKE_MITERLIMIT, "stroke-miterlimit") N(STROKE_OPACITY, "stroke-opacity")                    \
  N(STROKE_WIDTH, "stroke-width") N(TEXT_ANCHOR, "text-anchor")                                    \
  N(TEXT_DECORATION, "text-decoration") N(TEXT_RENDERING, "text-rendering")                        \
  N(TRANSFORM_ORIGIN, "transform-origin") N(UNICODE_BIDI, "unicode-bidi")                          \
  N(VECTOR_EFFECT, "vector-effect") N(VISIBILITY, "visibility") N(WORD_SPACING, "word-spacing")    \
  N(WRITING_MODE, "writing-mode") N(LANG, "lang") N(XML_LANG, "xml:lang") N(ALIGN, "align")        \
  N(BGCOLOR, "bgcolor") N(DIR, "dir") N(FACE, "face") N(NOWRAP, "nowrap") N(SIZE, "size")          \
  N(VALIGN, "valign") N(HIDDEN, "hidden") N(MATHBACKGROUND, "mathbackground")                      \
  N(MATHCOLOR, "mathcolor") N(MATHSIZE, "mathsize") N(MATHVARIANT, "mathvariant") N(CLEAR, "clear")

#define SKR_PLAIN_ATTRIBUTES(N)                                                                    \
  N(AMPLITUDE, "amplitude") N(AZIMUTH, "azimuth") N(BASE_FREQUENCY, "baseFrequency")               \
  N(BIAS, "bias") N(BORDER, "border") N(CELLPADDING, "cellpadding") N(CELLSPACING, "cellspacing")  \
  N(CLIP_PATH_UNITS, "clipPathUnits") N(COLSPAN, "colspan") N(CX, "cx") N(CY, "cy") N(D, "d")      \
  N(DATA_CARD_BOX, "data-card-box")                                                                \
  N(DIFFUSE_CONSTANT, "diffuseConstant") N(DIVISOR, "divisor") N(DX, "dx") N(DY, "dy")             \
  N(EDGE_MODE, "edgeMode") N(ELEVATION, "elevation") N(ENABLE_BACKGROUND, "enable-background")     \
  N(EXPONENT, "exponent") N(FILTER_UNITS, "filterUnits") N(FR, "fr") N(FX, "fx") N(FY, "fy")       \
  N(GRADIENT_TRANSFORM, "gradientTransform") N(GRADIENT_UNITS, "gradientUnits")                    \
  N(HEIGHT, "height") N(HREF, "href") N(ID, "id") N(IN, "in") N(IN2, "in2")                        \
  N(INTERCEPT, "intercept") N(K1, "k1") N(K2, "k2") N(K3, "k3") N(K4, "k4")                        \
  N(KERNEL_MATRIX, "kernelMatrix") N(KERNEL_UNIT_LENGTH, "kernelUnitLength")                       \
  N(LENGTH_ADJUST, "lengthAdjust") N(LIMITING_CONE_ANGLE, "limitingConeAngle")                     \
  N(MARKER_HEIGHT, "markerHeight") N(MARKER_UNITS, "markerUnits") N(MARKER_WIDTH, "markerWidth")   \
  N(MASK_CONTENT_UNITS, "maskContentUnits") N(MASK_UNITS, "maskUnits") N(MEDIA, "media")           \
  N(METHOD, "method") N(MODE, "mode") N(NUM_OCTAVES, "numOctaves") N(OFFSET, "offset")             \
  N(ONLOAD, "onload") N(OPERATOR, "operator") N(ORDER, "order") N(ORIENT, "orient") N(PATH, "path") \
  N(PATH_LENGTH, "pathLength") N(PATTERN_CONTENT_UNITS, "patternContentUnits")                     \
  N(PATTERN_TRANSFORM, "patternTransform") N(PATTERN_UNITS, "patternUnits") N(POINTS, "points")    \
  N(POINTS_AT_X, "pointsAtX") N(POINTS_AT_Y, "pointsAtY") N(POINTS_AT_Z, "pointsAtZ")              \
  N(PRESERVE_ALPHA, "preserveAlpha") N(PRESERVE_ASPECT_RATIO, "preserveAspectRatio")               \
  N(PRIMITIVE_UNITS, "primitiveUnits") N(R, "r") N(RADIUS, "radius") N(REF_X, "refX")              \
  N(REF_Y, "refY") N(REL, "rel") N(REQUIRED_EXTENSIONS, "requiredExtensions")                      \
  N(REQUIRED_FEATURES, "requiredFeatures") N(RESULT, "result") N(ROTATE, "rotate")                 \
  N(ROWSPAN, "rowspan") N(RX, "rx") N(RY, "ry") N(SCALE, "scale") N(SEED, "seed") N(SIDE, "side")  \
  N(SLOPE, "slope") N(SPACING, "spacing") N(SPECULAR_CONSTANT, "specularConstant")                 \
  N(SPECULAR_EXPONENT, "specularExponent") N(SPREAD_METHOD, "spreadMethod") N(SRC, "src")          \
  N(START, "start") N(START_OFFSET, "startOffset") N(STD_DEVIATION, "stdDeviation")                \
  N(STITCH_TILES, "stitchTiles") N(SURFACE_SCALE, "surfaceScale")                                  \
  N(SYSTEM_LANGUAGE, "systemLanguage") N(TABLE_VALUES, "tableValues") N(TARGET_X, "targetX")       \
  N(TARGET_Y, "targetY") N(TEXT_LENGTH, "textLength") N(TRANSFORM, "transform") N(TYPE, "type")    \
  N(VALUES, "values") N(VIEW_BOX, "viewBox") N(WIDTH, "width") N(X, "x") N(X1, "x1") N(X2, "x2")   \
  N(X_CHANNEL_SELECTOR, "xChannelSelector") N(XLINK_HREF, "xlink:href") N(Y, "y") N(Y1, "y1")      \
  N(Y2, "y2") N(Y_CHANNEL_SELECTOR, "yChannelSelector") N(Z, "z") N(ACCENT, "accent")              \
  N(ACCENTUNDER, "accentunder") N(CHECKED, "checked") N(DISABLED, "disabled")                      \
  N(DISPLAYSTYLE, "displaystyle") N(OPEN, "open") N(SCRIPTLEVEL, "scriptlevel") N(VALUE, "value")

#define SKR_TAG_ENUMERATOR(name, text) SKR_TAG_##name,
#define SKR_ATTR_ENUMERATOR(name, text) SKR_ATTR_##name,

typedef enum skr_tag {
  SKR_TAG_CHARACTERS, // a text node
  SKR_TAG_FOREIGN,    // in another namespace, such as an editor's
  SKR_TAG_XINCLUDE,   // XInclude's include
  SKR_TAG_NO_NAMESPACE, // in a document whose root has one
  SKR_TAG_UNKNOWN,    // in SVG's namespace
  SKR_SVG_TAGS(SKR_TAG_ENUMERATOR)
  SKR_TAG_HTML_UNKNOWN, // this and those below are in XHTML's namespace
  SKR_HTML_TAGS(SKR_TAG_ENUMERATOR)
  SKR_TAG_MATHML, // any element of MathML in a foreignObject, where it is a CSS box as HTML's are
  SKR_TAG_COUNT
} skr_tag;

typedef enum skr_attr {
  SKR_STYLE_ATTRIBUTES(SKR_ATTR_ENUMERATOR)
  SKR_PLAIN_ATTRIBUTES(SKR_ATTR_ENUMERATOR)
  SKR_ATTR_COUNT,
  SKR_ATTR_FIRST_PLAIN = SKR_ATTR_AMPLITUDE
} skr_attr;
// clang-format on

// Whether an attribute of SVG stands for the property of the same name.
static inline bool skr_is_presentation_attribute(uint32_t name) {
  return name > SKR_ATTR_XML_SPACE && name < SKR_ATTR_LANG;
}

// The name as it is written in a document.
const char *skr_tag_name(skr_tag tag);
const char *skr_attr_name(skr_attr attribute);

// These give SKR_TAG_UNKNOWN, SKR_TAG_HTML_UNKNOWN and SKR_ATTR_COUNT for a name that is not
// listed. They search: a document's own table of names asks once for each.
skr_tag skr_svg_tag_named(const char *name);
skr_tag skr_html_tag_named(const char *name);
skr_attr skr_attr_named(const char *name);
