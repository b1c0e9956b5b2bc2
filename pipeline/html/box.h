// Lays out and paints the HTML in a foreignObject, as a tree of CSS boxes. It covers the part of
// CSS that diagrams use for their labels: blocks, lines of text, flex boxes, tables and images.
//
//   foreign_object.c   runs the steps below for one element
//   build.c            elements become boxes; inlines.c shapes their text
//   sizes.c            the box model, and intrinsic widths
//   block.c            lays out any box, and blocks in normal flow
//   lines.c, flex.c, table.c, replaced.c, marker.c   the other kinds of content
//   positioned.c       moves relative and absolute boxes, once the others have their sizes
//   paint.c            records the boxes, with background.c, border.c and paint_lines.c
//
// Widths go down the tree and heights come back up, so each box is laid out once. A size that is
// auto or not yet known is NaN. skr_min() and skr_max() ignore a NaN in their first argument.
#pragma once

#include "svg/text/decoration.h"

typedef enum skr_box_kind {
  SKR_BLOCK_BOX,
  SKR_LINES_BOX, // an anonymous block around inline content
  SKR_FLEX_BOX,
  SKR_TABLE_BOX, // its children are rows, and theirs are cells
  SKR_ROW_BOX,
  SKR_REPLACED_BOX, // an img or an svg
} skr_box_kind;

// The width with every possible line break taken, and with none.
typedef struct skr_widths {
  double min_content, max_content;
} skr_widths;

typedef struct skr_layout_size {
  double width, height;
} skr_layout_size;

typedef struct skr_box {
  const skr_node *node;   // NULL if the box is anonymous
  const skr_style *style; // if it is anonymous, only the inherited properties count
  struct skr_box *parent, *first_child, *last_child, *next;
  skr_box_kind kind;
  skr_length specified[2]; // by axis: the width and height from CSS or from attributes
  skr_widths intrinsic;    // of its content, once `measured`
  bool measured;

  // The result of layout. The position is that of the border box, from the parent's border box.
  double x, y, width, height;
  double margin[4], border[4], edge[4]; // by skr_side; an edge is border and padding together
  double first_baseline, last_baseline; // from the top; NaN without a line

  // For certain kinds of box.
  struct skr_box *marker;  // of a list item
  struct skr_lines *lines; // of SKR_LINES_BOX, whose children are its atomic inlines
  bool starts_line;        // a flex item that begins a new flex line
  struct skr_column *grid; // of a table
  uint32_t column_count;
  const skr_style *row_group;     // of a row: its thead, tbody or tfoot, which has no box; or NULL
  uint32_t column, columns, rows; // of a cell
  skr_layout_size natural;        // of a replaced box: the size of its image
  double natural_ratio;           // its height over its width, or NaN if it has no ratio of its own
  bool fills_width;               // it has a ratio but no size, as an svg with only a viewBox
} skr_box;

// An inline element, as far as it lies within one SKR_LINES_BOX.
typedef struct skr_inline {
  const skr_style *style;
  skr_run_style *run_style;
  skr_box *atomic;                // the box of an inline block or an image; otherwise NULL
  const skr_style *decorators[3]; // for each SKR_LINE_ bit: the style that sets it, or NULL
  uint32_t parent;                // an index among the inlines
  uint32_t first, end;            // a range of clusters
  uint32_t embedding;
  // These include the effect of the inlines around it.
  float opacity;
  skr_point offset;      // by position: relative
  double baseline_shift; // by vertical-align: how far its baseline lies above the line's
  double above, below;   // the height that it needs on each side of the line's baseline
} skr_inline;

// What line layout knows about a cluster.
typedef struct skr_cluster_layout {
  double space_before,
      space_after; // margins, borders and padding of the inlines that begin and end here
  double x, y;     // of its origin on the line's baseline, within the box
  double hyphen;   // of a soft hyphen: its advance if the line breaks after it
  bool may_break;  // a line may begin with it
  bool starts_line;
  bool hangs; // it is not drawn: it is past the end of its line, or is an unused soft hyphen
} skr_cluster_layout;

// An inline formatting context: the text of one SKR_LINES_BOX.
typedef struct skr_lines {
  struct skr_lines *previous;    // in the same foreignObject, for freeing
  skr_text_buffer buffer;        // a character's owner is the index of its inline
  SKR_ARRAY(skr_inline) inlines; // parents first; the first is the root inline box, for the block
  skr_cluster_layout *layouts;   // one for each cluster
} skr_lines;

// The state of drawing one foreignObject.
typedef struct skr_html {
  skr_svg *svg;
  const skr_item *item; // the foreignObject
  skr_arena arena;
  skr_lines *last_lines;
  uint64_t characters;       // so far, for the limit on instances
  uint32_t quote_depth;      // how many q elements are open
  skr_glyph_list glyphs;     // scratch
  skr_intercepts intercepts; // scratch
  skr_rect painted;          // the bounds of what has been painted
} skr_html;

// Zeroed memory that lasts until the foreignObject is drawn; NULL for lack of it.
void *skr_html_alloc(skr_html *html, size_t count, size_t size);

// ---- What is not drawn, or not as a browser would (unsupported.c)

// Whether an element cannot be drawn at all, such as a form control or MathML.
bool skr_html_is_undrawable(const skr_node *node);
void skr_html_warn_of_unsupported(skr_svg *svg, const skr_node *node, const skr_style *style);
// For an element that has no box of its own.
void skr_html_warn_of_inline_effects(skr_svg *svg, const skr_node *node, const skr_style *style);

// ---- Building the tree (build.c)

skr_status skr_build_boxes(skr_html *html, skr_box **root);

// ---- The box model (sizes.c). `containing` is the size of the containing block.

extern const skr_box_style skr_anonymous_box_style;

// The properties that are not inherited.
static inline const skr_box_style *skr_own_style(const skr_box *box) {
  return box->node ? box->style->box : &skr_anonymous_box_style;
}

static inline bool skr_box_is_absolute(const skr_box *box) {
  return skr_own_style(box)->position == SKR_POSITION_ABSOLUTE;
}

// A table or a cell. It grows with its content, whatever size it specifies.
static inline bool skr_box_is_tabular(const skr_box *box) {
  return box->node && (box->kind == SKR_TABLE_BOX || box->style->display == SKR_DISPLAY_TABLE ||
                       box->style->display == SKR_DISPLAY_TABLE_CELL);
}

static inline skr_side skr_start_side(skr_axis axis) {
  return axis == SKR_AXIS_X ? SKR_LEFT : SKR_TOP;
}

static inline skr_side skr_end_side(skr_axis axis) {
  return axis == SKR_AXIS_X ? SKR_RIGHT : SKR_BOTTOM;
}

// The sum of the two opposite sides along an axis.
static inline double skr_both_sides(const double sides[4], skr_axis axis) {
  return sides[skr_start_side(axis)] + sides[skr_end_side(axis)];
}

// The size of the content box.
static inline double skr_inner_size(const skr_box *box, skr_axis axis) {
  return (axis == SKR_AXIS_X ? box->width : box->height) - skr_both_sides(box->edge, axis);
}

// The size of the margin box.
static inline double skr_outer_size(const skr_box *box, skr_axis axis) {
  return (axis == SKR_AXIS_X ? box->width : box->height) + skr_both_sides(box->margin, axis);
}

// As in browsers, a border is a whole number of pixels wide, and at least one.
static inline double skr_border_width(const skr_box_style *style, skr_side side) {
  const double width = style->border_pattern[side] ? style->border_width[side] : 0;
  return width > 0 ? skr_max(floor(width), 1) : 0;
}

static inline double skr_length_or_nan(skr_length length, double whole) {
  return length.kind == SKR_LENGTH_AUTO ? NAN : skr_length_resolve(length, whole);
}

// Sets the box's margins, borders and edges. An auto margin is 0.
void skr_resolve_edges(skr_box *box, skr_layout_size containing);

// The next five give a size of the border box, and need the box's edges.

// What a length such as min-width comes to under box-sizing.
double skr_border_size(const skr_box *box, const skr_length *length, skr_axis axis,
                       skr_layout_size containing);
// The same for the box's own width or height.
double skr_specified_size(const skr_box *box, skr_axis axis, skr_layout_size containing);
// `size`, clamped by the min- and max- properties.
double skr_clamped_size(const skr_box *box, skr_axis axis, skr_layout_size containing, double size);
// The specified width, or else the shrink-to-fit width within `available`.
double skr_width_within(skr_box *box, skr_layout_size containing, double available);
// The same within the whole containing block.
double skr_shrink_to_fit_width(skr_box *box, skr_layout_size containing);

// Whether the box has a specified width, and so does not fill its containing block.
bool skr_has_specified_width(const skr_box *box, skr_layout_size containing);

// The intrinsic widths of the box's content, and what its margin box adds to those of its parent.
skr_widths skr_content_widths(skr_box *box);
skr_widths skr_outer_widths(skr_box *box);

// ---- Layout of any box (block.c)

// Lays out the inside of a box that has its edges and its width, and sets its height.
skr_status skr_lay_out_box(skr_html *html, skr_box *box, skr_layout_size containing);

// Gives a box its edges and its shrink-to-fit width, and lays it out.
skr_status skr_lay_out_shrink_to_fit(skr_html *html, skr_box *box, skr_layout_size containing);

// Gives a box that is laid out its final height, and aligns its content within that.
void skr_set_box_height(skr_box *box, double height);

// ---- Positioned boxes (positioned.c)

// How far position: relative moves a box or an inline.
skr_point skr_relative_offset(const skr_box_style *style, skr_layout_size containing);

// Lays out the absolute boxes under `box`, and moves the relative ones. `containing_rect` is the
// containing block of the absolute ones, from the box's corner.
skr_status skr_position_boxes(skr_html *html, skr_box *box, skr_rect containing_rect);

// ---- The kinds of content. Each has a function for its intrinsic widths, and one that lays it out
// in a content box of the size `inside` and sets `*height` to what it fills.

// inlines.c and lines.c
skr_status skr_shape_lines(skr_html *html, skr_box *box);
skr_widths skr_lines_widths(skr_box *box);
skr_status skr_lay_out_lines(skr_html *html, skr_box *box, skr_layout_size inside, double *height);
// The sum of margin, border and padding at one side of an inline.
double skr_inline_side(const skr_box_style *style, skr_side side);
// What vertical-align comes to, for an inline that reaches so far from its own baseline.
double skr_inline_baseline_shift(const skr_lines *lines, const skr_inline *span, double above,
                                 double below);

static inline const skr_inline *skr_cluster_inline(const skr_lines *lines, size_t cluster) {
  return &lines->inlines.items[skr_cluster_info(&lines->buffer, cluster)->owner];
}

// flex.c
skr_widths skr_flex_widths(skr_box *box);
skr_status skr_lay_out_flex(skr_html *html, skr_box *box, skr_layout_size inside, double *height);
void skr_align_flex_items(skr_box *box); // once the box has its height
// The fraction of the free space that would go before a child, were it the only item.
double skr_lone_item_fraction(const skr_box *item, skr_axis axis);

// table.c
skr_status skr_prepare_table(skr_html *html, skr_box *table); // once it has all its children
skr_widths skr_table_widths(skr_box *table);
skr_status skr_lay_out_table(skr_html *html, skr_box *table, skr_layout_size inside,
                             double *height);
void skr_grow_table(skr_box *table, double extra);
// Applies the attributes border and cellpadding to a table or to one of its cells.
void skr_add_table_edges(const skr_box *box, double border[4], double padding[4]);

// replaced.c
skr_status skr_load_replaced(skr_html *html, skr_box *box);
skr_layout_size skr_replaced_size(const skr_box *box,
                                  skr_layout_size containing); // of the content box
skr_status skr_paint_replaced(skr_html *html, const skr_box *box, skr_rect content_box);

// marker.c
enum { SKR_MARKER_SIZE = 32 }; // holds the longest Roman numeral or integer
void skr_marker_text(const skr_box *item, double number, char text[SKR_MARKER_SIZE]);
skr_status skr_paint_marker(skr_html *html, const skr_box *item, skr_rect rect);

// ---- Painting (paint.c, paint_lines.c)

// `origin` is the corner of the parent for the first, and of the box itself for the second.
skr_status skr_paint_box(skr_html *html, const skr_box *box, skr_point origin);
skr_status skr_paint_lines(skr_html *html, const skr_box *box, skr_point origin);

// Appends all glyphs of some lines to `html->glyphs`.
skr_status skr_gather_glyphs(skr_html *html, const skr_lines *lines, skr_point origin);

// ---- Backgrounds and borders (background.c, border.c). `rect` is the border box.

static inline bool skr_has_background(const skr_style *style) {
  return style->box->background.a > 0 || style->box->background_layers.images;
}

skr_status skr_paint_background(skr_html *html, const skr_style *style, skr_rect rect,
                                const double border[4], float opacity);
// For background-clip: text. The background shows only within `html->glyphs`.
skr_status skr_paint_background_in_glyphs(skr_html *html, const skr_style *style, skr_rect rect);
skr_status skr_paint_border(skr_html *html, const skr_style *style, skr_rect rect,
                            const double widths[4], float opacity);
// Whether a border is unbroken, opaque and the same on all sides.
bool skr_border_is_opaque(const skr_style *style, const double widths[4]);

// ---- The outlines of boxes (outline.c)

// Rounds to whole pixels, as browsers do with boxes and baselines.
double skr_snap(double value);
skr_rect skr_snap_rect(skr_rect rect);
skr_rect skr_inset_rect(skr_rect rect, const double sides[4]);

bool skr_is_rounded(const skr_box_style *style);

// Adds the outline of the border box `outer`, with its rounded corners. With `inset`, it adds the
// outline that lies so far within each side, such as that of the padding box.
void skr_add_box_outline(skr_path_builder *builder, const skr_box_style *style, skr_rect outer,
                         const double *inset);
// Clips to that outline, in whole pixels.
skr_status skr_clip_to_box(skr_html *html, const skr_box_style *style, skr_rect rect,
                           const double *inset);

// These two take the path that svg->builder holds.
skr_status skr_fill_outline(skr_html *html, skr_fill_rule rule, skr_color color, float opacity);
skr_status skr_clip_to_outline(skr_html *html);
