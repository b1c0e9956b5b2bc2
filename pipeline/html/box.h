// Lays out and paints the HTML in a foreignObject, as a tree of CSS boxes. It covers the part of
// CSS that labels and cards use. foreign_object.c runs three steps, each with its own header:
//
//   build.h    elements become boxes, and their text is shaped
//   layout.h   the boxes get their sizes and places
//   paint.h    the boxes are recorded on the canvas
//
// This header has the tree and the box model. A size that is auto or not yet known is NaN.
// skr_min() and skr_max() ignore a NaN in their first argument.
//
// Layout knows only horizontal text. In vertical writing it sees each box turned, so that "width"
// runs along the lines and "top" is where the first line is; vertical.c turns the boxes back.
#pragma once

#include "svg/paint/box_outline.h"
#include "svg/style/controls.h"
#include "svg/text/decoration.h"

typedef enum skr_box_kind {
  SKR_BLOCK_BOX,
  SKR_LINES_BOX, // an anonymous block around inline content
  SKR_FLEX_BOX,
  SKR_GRID_BOX,
  SKR_TABLE_BOX, // its children are rows, and theirs are cells
  SKR_ROW_BOX,
  SKR_REPLACED_BOX, // an image or an svg
  SKR_MATH_BOX,
  SKR_TURNED_BOX, // its lines run across its parent's; its one child is anonymous, and has them
} skr_box_kind;

// The width with every possible line break taken, and with none.
typedef struct skr_widths {
  double min_content, max_content;
} skr_widths;

typedef struct skr_layout_size {
  double width, height;
} skr_layout_size;

// Sizes of the border box along the main axis.
typedef struct skr_flex_item {
  double base, min, max, size;
  bool frozen; // it grows or shrinks no further
  bool starts_line;
} skr_flex_item;

// The tracks that a grid item takes, by axis. `end` is past the last.
typedef struct skr_grid_item {
  int32_t start[2], end[2];
} skr_grid_item;

typedef struct skr_box {
  const skr_node *node;     // NULL if the box is anonymous
  const skr_style *style;   // if it is anonymous, only the inherited properties count
  const skr_box_style *own; // what layout reads of the others: they are turned for `mode`
  struct skr_box *parent, *first_child, *last_child, *next;
  skr_box_kind kind;
  uint8_t mode;            // the skr_writing_mode in which its own size and place are given
  uint8_t widget;          // skr_widget
  uint8_t bullet;          // skr_list_style, of SKR_WIDGET_BULLET
  skr_length specified[2]; // by axis: the width and height from CSS or from attributes
  skr_widths intrinsic;    // of its content, once `measured`
  bool measured;

  // The result of layout. The position is that of the border box, from the parent's border box.
  double x, y, width, height;
  double margin[4], border[4], edge[4]; // by skr_side; an edge is border and padding together
  double first_baseline, last_baseline; // from the top; NaN without a line
  // Of the border box. In layout it is from the box that the floats around it belong to, and in
  // painting it is in the foreignObject's user space.
  skr_point corner;

  // Heights of the border box. A parent that stretches the box changes `height` alone.
  double content_height; // that its content fills
  double own_height;     // that its own layout gave it
  double aligned_height; // that its content is aligned in
  bool stale;            // it must be laid out again, now that its parent has fixed its size

  // As a child of certain kinds of box.
  struct skr_box *next_waiting; // in normal flow; see block.c
  union {
    skr_flex_item flex;
    skr_grid_item area;
    struct {
      uint32_t column, columns, rows; // of a cell
    };
    struct {              // of a float or an absolute box among text
      uint32_t character; // the index of the one that follows it
      uint32_t span;      // the inline that it stands in
    } anchor;
  };

  // For certain kinds of box.
  struct skr_box *marker;  // of a list item, if it hangs outside
  struct skr_lines *lines; // of SKR_LINES_BOX, whose children are the boxes among its text
  struct skr_grid *grid;
  struct skr_math *math;
  struct skr_column *table_columns;
  uint32_t column_count;
  const skr_style *row_group; // of a row: its thead, tbody or tfoot, which has no box; or NULL
  const skr_link *image;      // of a replaced box that is generated content
  skr_layout_size natural;    // of the content of a replaced, turned or math box
  double natural_ratio;       // an image's height over its width, or NaN if it has none
  bool fills_width;           // it has a ratio but no size, as an svg with only a viewBox

  // For painting.
  const struct skr_box *clipper; // the nearest ancestor whose overflow clips it, or NULL
  uint32_t depth;                // in the tree
} skr_box;

// An inline element, as far as it lies within one SKR_LINES_BOX.
typedef struct skr_inline {
  const skr_style *style; // turned, as skr_box.own is
  skr_run_style *run_style;
  skr_box *atomic;                // the box of an inline block or an image; otherwise NULL
  const skr_style *decorators[3]; // for each SKR_LINE_ bit: the style that sets it, or NULL
  uint32_t parent;                // an index among the inlines
  uint32_t first, end;            // a range of clusters
  uint32_t embedding;
  uint32_t positioned; // the index of the nearest inline with position: relative, or 0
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
  double advance;  // as it was shaped; justification and the like change the cluster's own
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
  uint64_t characters;  // so far, for the limit on instances
  uint32_t quote_depth; // how many quotations are open
  SKR_ARRAY(struct skr_counter) counters;
  bool estimating; // the layout in hand only finds a size, and will be done again
  SKR_ARRAY(struct skr_stacked) stacked;
  skr_glyph_list glyphs;     // scratch
  skr_intercepts intercepts; // scratch
  skr_rect painted;          // the bounds of what has been painted
} skr_html;

// Zeroed memory that lasts until the foreignObject is drawn; NULL for lack of it.
void *skr_html_alloc(skr_html *html, size_t count, size_t size);

static inline const skr_inline *skr_cluster_inline(const skr_lines *lines, size_t cluster) {
  return &lines->inlines.items[skr_cluster_info(&lines->buffer, cluster)->owner];
}

// The value of an attribute that xml/names.h need not list, or NULL.
static inline const char *skr_html_attribute(const skr_html *html, const skr_node *node,
                                             const char *name) {
  uint32_t number = SKR_ATTR_ABSENT;
  if (node->attribute_count)
    skr_tree_attribute_number(html->svg->tree, name, &number);
  return skr_node_get(node, (skr_attr)number);
}

// ---- Kinds of box

extern const skr_box_style skr_anonymous_box_style;

static inline bool skr_box_is_absolute(const skr_box *box) {
  return box->own->position == SKR_POSITION_ABSOLUTE;
}

// A flex item or a grid item, unless it is absolute.
static inline bool skr_box_is_item(const skr_box *box) {
  return box->parent && (box->parent->kind == SKR_FLEX_BOX || box->parent->kind == SKR_GRID_BOX);
}

static inline bool skr_box_floats(const skr_box *box) {
  return box->own->float_side && !skr_box_is_absolute(box) &&
         (box->parent->kind == SKR_BLOCK_BOX || box->parent->kind == SKR_LINES_BOX);
}

static inline bool skr_box_clips(const skr_box *box) {
  return box->node && box->style->clips_overflow;
}

// A table or a cell. It grows with its content, whatever size it specifies.
static inline bool skr_box_is_tabular(const skr_box *box) {
  return box->node && (box->kind == SKR_TABLE_BOX || box->style->display == SKR_DISPLAY_TABLE ||
                       box->style->display == SKR_DISPLAY_TABLE_CELL);
}

// ---- The box model (sizes.c). `containing` is the size of the containing block.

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

static inline skr_rect skr_border_rect(const skr_box *box) {
  return (skr_rect){box->corner.x, box->corner.y, box->corner.x + box->width,
                    box->corner.y + box->height};
}

static inline double skr_length_or_nan(skr_length length, double whole) {
  return length.kind == SKR_LENGTH_AUTO ? NAN : skr_length_resolve(length, whole);
}

// Sets the box's margins, borders and edges. An auto margin is 0.
void skr_resolve_edges(skr_box *box, skr_layout_size containing);

// The next seven give a size of the border box, and need the box's edges.

// What a length such as min-width comes to under box-sizing.
double skr_border_size(const skr_box *box, const skr_length *length, skr_axis axis,
                       skr_layout_size containing);
// The same for the box's own width or height.
double skr_specified_size(skr_box *box, skr_axis axis, skr_layout_size containing);
// `size`, clamped by the min- and max- properties.
double skr_clamped_size(skr_box *box, skr_axis axis, skr_layout_size containing, double size);
// The specified width, or else the shrink-to-fit width within `available`.
double skr_width_within(skr_box *box, skr_layout_size containing, double available);
// The same within the whole containing block.
double skr_shrink_to_fit_width(skr_box *box, skr_layout_size containing);

// The specified height, or the one that aspect-ratio gives its width; or NaN.
double skr_preferred_height(skr_box *box, skr_layout_size containing);
// The final height, from that one and the box's content_height.
double skr_used_height(skr_box *box, skr_layout_size containing, double preferred);

// Whether the box has a specified width, and so does not fill its containing block.
bool skr_has_specified_width(skr_box *box, skr_layout_size containing);

// The intrinsic widths of the box's content, and what its margin box adds to those of its parent.
skr_widths skr_content_widths(skr_box *box);
skr_widths skr_outer_widths(skr_box *box);
