// The names of elements and attributes, as enums.
#pragma once

// clang-format off
#define SKR_SVG_TAGS(X)                                                                            \
  X(A, "a") X(ANIMATE, "animate") X(ANIMATE_COLOR, "animateColor")                                 \
  X(ANIMATE_MOTION, "animateMotion") X(ANIMATE_TRANSFORM, "animateTransform") X(CIRCLE, "circle")  \
  X(CLIP_PATH, "clipPath") X(DEFS, "defs") X(DESC, "desc") X(ELLIPSE, "ellipse")                   \
  X(FE_BLEND, "feBlend") X(FE_COLOR_MATRIX, "feColorMatrix")                                       \
  X(FE_COMPONENT_TRANSFER, "feComponentTransfer") X(FE_COMPOSITE, "feComposite")                   \
  X(FE_CONVOLVE_MATRIX, "feConvolveMatrix") X(FE_DIFFUSE_LIGHTING, "feDiffuseLighting")            \
  X(FE_DISPLACEMENT_MAP, "feDisplacementMap") X(FE_DISTANT_LIGHT, "feDistantLight")                \
  X(FE_DROP_SHADOW, "feDropShadow") X(FE_FLOOD, "feFlood") X(FE_FUNC_A, "feFuncA")                 \
  X(FE_FUNC_B, "feFuncB") X(FE_FUNC_G, "feFuncG") X(FE_FUNC_R, "feFuncR")                          \
  X(FE_GAUSSIAN_BLUR, "feGaussianBlur") X(FE_IMAGE, "feImage") X(FE_MERGE, "feMerge")              \
  X(FE_MERGE_NODE, "feMergeNode") X(FE_MORPHOLOGY, "feMorphology") X(FE_OFFSET, "feOffset")        \
  X(FE_POINT_LIGHT, "fePointLight") X(FE_SPECULAR_LIGHTING, "feSpecularLighting")                  \
  X(FE_SPOT_LIGHT, "feSpotLight") X(FE_TILE, "feTile") X(FE_TURBULENCE, "feTurbulence")            \
  X(FILTER, "filter") X(FLOW_ROOT, "flowRoot") X(FONT, "font") X(FONT_FACE, "font-face")           \
  X(FOREIGN_OBJECT, "foreignObject") X(G, "g") X(IMAGE, "image") X(LINE, "line")                   \
  X(LINEAR_GRADIENT, "linearGradient") X(MARKER, "marker") X(MASK, "mask") X(METADATA, "metadata") \
  X(MPATH, "mpath") X(PATH, "path") X(PATTERN, "pattern") X(POLYGON, "polygon")                    \
  X(POLYLINE, "polyline") X(RADIAL_GRADIENT, "radialGradient") X(RECT, "rect") X(SCRIPT, "script") \
  X(SET, "set") X(STOP, "stop") X(STYLE, "style") X(SVG, "svg") X(SWITCH, "switch")                \
  X(SYMBOL, "symbol") X(TEXT, "text") X(TEXT_PATH, "textPath") X(TITLE, "title") X(TREF, "tref")   \
  X(TSPAN, "tspan") X(USE, "use") X(VIEW, "view")

#define SKR_HTML_TAGS(X)                                                                           \
  X(HTML_A, "a") X(HTML_B, "b") X(HTML_BIG, "big") X(HTML_BLOCKQUOTE, "blockquote")                \
  X(HTML_BODY, "body") X(HTML_BR, "br") X(HTML_CENTER, "center") X(HTML_CODE, "code")              \
  X(HTML_DEL, "del") X(HTML_DIV, "div") X(HTML_EM, "em") X(HTML_FONT, "font") X(HTML_H1, "h1")     \
  X(HTML_H2, "h2") X(HTML_H3, "h3") X(HTML_H4, "h4") X(HTML_H5, "h5") X(HTML_H6, "h6")             \
  X(HTML_HEAD, "head") X(HTML_HR, "hr") X(HTML_HTML, "html") X(HTML_I, "i") X(HTML_IMG, "img")     \
  X(HTML_INS, "ins") X(HTML_KBD, "kbd") X(HTML_LI, "li") X(HTML_LINK, "link") X(HTML_MARK, "mark") \
  X(HTML_OL, "ol") X(HTML_P, "p") X(HTML_PRE, "pre") X(HTML_S, "s") X(HTML_SAMP, "samp")           \
  X(HTML_SCRIPT, "script") X(HTML_SMALL, "small") X(HTML_SPAN, "span") X(HTML_STRIKE, "strike")    \
  X(HTML_STRONG, "strong") X(HTML_STYLE, "style") X(HTML_SUB, "sub") X(HTML_SUP, "sup")            \
  X(HTML_TABLE, "table") X(HTML_TBODY, "tbody") X(HTML_TD, "td") X(HTML_TFOOT, "tfoot")            \
  X(HTML_TH, "th") X(HTML_THEAD, "thead") X(HTML_TITLE, "title") X(HTML_TR, "tr") X(HTML_TT, "tt") \
  X(HTML_U, "u") X(HTML_UL, "ul")

// The attributes that an element's style depends on.
#define SKR_STYLE_ATTRIBUTES(X)                                                                    \
  X(STYLE, "style") X(CLASS, "class") X(XML_SPACE, "xml:space")                                    \
  X(ALIGNMENT_BASELINE, "alignment-baseline") X(BASELINE_SHIFT, "baseline-shift") X(CLIP, "clip")  \
  X(CLIP_PATH, "clip-path") X(CLIP_RULE, "clip-rule") X(COLOR, "color")                            \
  X(COLOR_INTERPOLATION, "color-interpolation")                                                    \
  X(COLOR_INTERPOLATION_FILTERS, "color-interpolation-filters") X(DIRECTION, "direction")          \
  X(DISPLAY, "display") X(DOMINANT_BASELINE, "dominant-baseline") X(FILL, "fill")                  \
  X(FILL_OPACITY, "fill-opacity") X(FILL_RULE, "fill-rule") X(FILTER, "filter")                    \
  X(FLOOD_COLOR, "flood-color") X(FLOOD_OPACITY, "flood-opacity") X(FONT_FAMILY, "font-family")    \
  X(FONT_KERNING, "font-kerning") X(FONT_SIZE, "font-size")                                        \
  X(FONT_SIZE_ADJUST, "font-size-adjust") X(FONT_STRETCH, "font-stretch")                          \
  X(FONT_STYLE, "font-style") X(FONT_VARIANT, "font-variant") X(FONT_WEIGHT, "font-weight")        \
  X(GLYPH_ORIENTATION_VERTICAL, "glyph-orientation-vertical")                                      \
  X(IMAGE_RENDERING, "image-rendering") X(LETTER_SPACING, "letter-spacing")                        \
  X(LIGHTING_COLOR, "lighting-color") X(MARKER_END, "marker-end") X(MARKER_MID, "marker-mid")      \
  X(MARKER_START, "marker-start") X(MASK, "mask") X(MASK_TYPE, "mask-type") X(OPACITY, "opacity")  \
  X(OVERFLOW, "overflow") X(PAINT_ORDER, "paint-order") X(SHAPE_RENDERING, "shape-rendering")      \
  X(STOP_COLOR, "stop-color") X(STOP_OPACITY, "stop-opacity") X(STROKE, "stroke")                  \
  X(STROKE_DASHARRAY, "stroke-dasharray") X(STROKE_DASHOFFSET, "stroke-dashoffset")                \
  X(STROKE_LINECAP, "stroke-linecap") X(STROKE_LINEJOIN, "stroke-linejoin")                        \
  X(STROKE_MITERLIMIT, "stroke-miterlimit") X(STROKE_OPACITY, "stroke-opacity")                    \
  X(STROKE_WIDTH, "stroke-width") X(TEXT_ANCHOR, "text-anchor")                                    \
  X(TEXT_DECORATION, "text-decoration") X(TEXT_RENDERING, "text-rendering")                        \
  X(TRANSFORM_ORIGIN, "transform-origin") X(UNICODE_BIDI, "unicode-bidi")                          \
  X(VECTOR_EFFECT, "vector-effect") X(VISIBILITY, "visibility") X(WORD_SPACING, "word-spacing")    \
  X(WRITING_MODE, "writing-mode") X(LANG, "lang") X(XML_LANG, "xml:lang") X(ALIGN, "align")        \
  X(BGCOLOR, "bgcolor") X(DIR, "dir") X(FACE, "face") X(NOWRAP, "nowrap") X(SIZE, "size")          \
  X(VALIGN, "valign")

#define SKR_PLAIN_ATTRIBUTES(X)                                                                    \
  X(AMPLITUDE, "amplitude") X(AZIMUTH, "azimuth") X(BASE_FREQUENCY, "baseFrequency")               \
  X(BIAS, "bias") X(BORDER, "border") X(CELLPADDING, "cellpadding") X(CELLSPACING, "cellspacing")  \
  X(CLIP_PATH_UNITS, "clipPathUnits") X(COLSPAN, "colspan") X(CX, "cx") X(CY, "cy") X(D, "d")      \
  X(DIFFUSE_CONSTANT, "diffuseConstant") X(DIVISOR, "divisor") X(DX, "dx") X(DY, "dy")             \
  X(EDGE_MODE, "edgeMode") X(ELEVATION, "elevation") X(ENABLE_BACKGROUND, "enable-background")     \
  X(EXPONENT, "exponent") X(FILTER_UNITS, "filterUnits") X(FR, "fr") X(FX, "fx") X(FY, "fy")       \
  X(GRADIENT_TRANSFORM, "gradientTransform") X(GRADIENT_UNITS, "gradientUnits")                    \
  X(HEIGHT, "height") X(HREF, "href") X(ID, "id") X(IN, "in") X(IN2, "in2")                        \
  X(INTERCEPT, "intercept") X(K1, "k1") X(K2, "k2") X(K3, "k3") X(K4, "k4")                        \
  X(KERNEL_MATRIX, "kernelMatrix") X(KERNEL_UNIT_LENGTH, "kernelUnitLength")                       \
  X(LENGTH_ADJUST, "lengthAdjust") X(LIMITING_CONE_ANGLE, "limitingConeAngle")                     \
  X(MARKER_HEIGHT, "markerHeight") X(MARKER_UNITS, "markerUnits") X(MARKER_WIDTH, "markerWidth")   \
  X(MASK_CONTENT_UNITS, "maskContentUnits") X(MASK_UNITS, "maskUnits") X(MEDIA, "media")           \
  X(METHOD, "method") X(MODE, "mode") X(NUM_OCTAVES, "numOctaves") X(OFFSET, "offset")             \
  X(OPERATOR, "operator") X(ORDER, "order") X(ORIENT, "orient") X(PATH, "path")                    \
  X(PATH_LENGTH, "pathLength") X(PATTERN_CONTENT_UNITS, "patternContentUnits")                     \
  X(PATTERN_TRANSFORM, "patternTransform") X(PATTERN_UNITS, "patternUnits") X(POINTS, "points")    \
  X(POINTS_AT_X, "pointsAtX") X(POINTS_AT_Y, "pointsAtY") X(POINTS_AT_Z, "pointsAtZ")              \
  X(PRESERVE_ALPHA, "preserveAlpha") X(PRESERVE_ASPECT_RATIO, "preserveAspectRatio")               \
  X(PRIMITIVE_UNITS, "primitiveUnits") X(R, "r") X(RADIUS, "radius") X(REF_X, "refX")              \
  X(REF_Y, "refY") X(REL, "rel") X(REQUIRED_EXTENSIONS, "requiredExtensions")                      \
  X(REQUIRED_FEATURES, "requiredFeatures") X(RESULT, "result") X(ROTATE, "rotate")                 \
  X(ROWSPAN, "rowspan") X(RX, "rx") X(RY, "ry") X(SCALE, "scale") X(SEED, "seed") X(SIDE, "side")  \
  X(SLOPE, "slope") X(SPACING, "spacing") X(SPECULAR_CONSTANT, "specularConstant")                 \
  X(SPECULAR_EXPONENT, "specularExponent") X(SPREAD_METHOD, "spreadMethod") X(SRC, "src")          \
  X(START, "start") X(START_OFFSET, "startOffset") X(STD_DEVIATION, "stdDeviation")                \
  X(STITCH_TILES, "stitchTiles") X(SURFACE_SCALE, "surfaceScale")                                  \
  X(SYSTEM_LANGUAGE, "systemLanguage") X(TABLE_VALUES, "tableValues") X(TARGET_X, "targetX")       \
  X(TARGET_Y, "targetY") X(TEXT_LENGTH, "textLength") X(TRANSFORM, "transform") X(TYPE, "type")    \
  X(VALUES, "values") X(VIEW_BOX, "viewBox") X(WIDTH, "width") X(X, "x") X(X1, "x1") X(X2, "x2")   \
  X(X_CHANNEL_SELECTOR, "xChannelSelector") X(XLINK_HREF, "xlink:href") X(Y, "y") X(Y1, "y1")      \
  X(Y2, "y2") X(Y_CHANNEL_SELECTOR, "yChannelSelector") X(Z, "z")

#define SKR_TAG_ENUMERATOR(name, text) SKR_TAG_##name,
#define SKR_ATTR_ENUMERATOR(name, text) SKR_ATTR_##name,

typedef enum skr_tag {
  SKR_TAG_CHARACTERS, // a text node
  SKR_TAG_FOREIGN,    // in another namespace, such as an editor's
  SKR_TAG_UNKNOWN,    // in SVG's namespace
  SKR_SVG_TAGS(SKR_TAG_ENUMERATOR)
  SKR_TAG_HTML_UNKNOWN, // this and those below are in XHTML's namespace
  SKR_HTML_TAGS(SKR_TAG_ENUMERATOR)
  SKR_TAG_COUNT
} skr_tag;

typedef enum skr_attr {
  SKR_STYLE_ATTRIBUTES(SKR_ATTR_ENUMERATOR)
  SKR_PLAIN_ATTRIBUTES(SKR_ATTR_ENUMERATOR)
  SKR_ATTR_COUNT,
  SKR_ATTR_FIRST_PLAIN = SKR_ATTR_AMPLITUDE
} skr_attr;
// clang-format on

// The name as it is written in a document.
const char *skr_tag_name(skr_tag tag);
const char *skr_attr_name(skr_attr attribute);
