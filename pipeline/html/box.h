// HTML in a foreignObject, as a tree of CSS boxes. It is the part of CSS that diagrams use for
// their labels: blocks, lines of text, flex boxes and tables.
//
//   build.c     elements become boxes; runs of inline content become passages
//   inlines.c   shapes those
//   block.c     sizes, and blocks one below the other
//   lines.c     breaks and aligns lines
//   flex.c, table.c, replaced.c, marker.c
//   offsets.c   moves the boxes that have a position, once the others have their sizes
//   paint.c     records boxes; panel.c their backgrounds and borders, paint_lines.c their text
//
// Widths go down the tree and heights come back up, so each box is laid out once.
#pragma once

#include "svg/text/ornament.h"

typedef enum skr_box_kind {
  SKR_BLOCK_BOX,
  SKR_LINES_BOX, // always anonymous
  SKR_FLEX_BOX,
  SKR_TABLE_BOX, // its children are rows, and theirs cells
  SKR_ROW_BOX,
  SKR_REPLACED_BOX, // an img or an svg
} skr_box_kind;

// The least width that content can take, and its width with no line wrapped.
typedef struct skr_widths {
  double least, most;
} skr_widths;

// The content box that percentages refer to. Either side may be NaN, for not known yet.
typedef struct skr_room {
  double width, height;
} skr_room;

typedef struct skr_box {
  const skr_node *node;   // NULL if it is anonymous
  const skr_style *style; // if it is anonymous, only the inherited properties count
  struct skr_box *parent, *first_child, *last_child, *next;
  struct skr_box *marker;     // of a list item
  const skr_style *row_group; // of a row in a thead, tbody or tfoot, which have no box
  struct skr_lines *lines;    // of SKR_LINES_BOX, whose children are its atoms
  struct skr_column *grid;    // of a table,
  uint32_t grid_size;         // and how many columns it has
  skr_length stated[2];       // the width and height that its element asks for
  skr_room natural;           // of a replaced box's picture
  double natural_ratio; // its height over its width, or NaN if it has no proportions of its own
  bool fills_width;     // it has proportions but no size, as an svg with only a viewBox
  skr_box_kind kind;
  bool starts_row; // of a flex box that wraps
  bool measured;
  skr_widths content; // if `measured`

  // The border box, from that of the parent.
  double x, y, width, height;
  double margin[4], border[4], edge[4]; // by skr_side; an edge is border and padding together
  double first_baseline, last_baseline; // from the top; NaN without a line
  uint32_t column, columns, rows;       // of a cell
} skr_box;

// An inline element within one box of lines. The first stands for the block around them.
typedef struct skr_inline {
  const skr_style *style;
  skr_type *type;
  skr_box *atom;              // of an inline block or an image
  const skr_style *liners[3]; // for each SKR_LINE_ bit: the style that asks for it, or NULL
  uint32_t parent;
  uint32_t first, end; // clusters
  uint32_t embedding;
  float opacity;       // with that of the inlines around it
  skr_point offset;    // by position: relative, likewise
  double raise;        // of its baseline over the line's
  double above, below; // what it and the inlines around it need from the line's baseline
} skr_inline;

typedef struct skr_slot {
  double lead, trail; // margins, borders and padding of the inlines that begin and end here
  double x, y;        // of the cluster's baseline, from the box
  double hyphen;      // the advance of a soft hyphen, should a line break after it
  bool may_break;     // before it
  bool starts_line;
  bool hangs; // is not drawn: it is past the end of its line, or an unused soft hyphen
} skr_slot;

typedef struct skr_lines {
  struct skr_lines *previous; // of the label
  skr_passage passage;        // a letter's owner is its inline
  SKR_ARRAY(skr_inline) inlines;
  skr_slot *slots; // by cluster
} skr_lines;

typedef struct skr_label {
  skr_svg *svg;
  const skr_item *item;
  skr_arena arena;
  skr_lines *last_lines;
  uint64_t characters;
  uint32_t quote_depth; // the q elements that are open
  skr_glyph_list glyphs;
  skr_crossings crossings;
  skr_rect painted;
} skr_label;

// Zeroed memory that lasts as long as the label; NULL for lack of it.
void *skr_label_keep(skr_label *label, size_t count, size_t size);

// ---- What is not drawn, or not as a browser would (unsupported.c)

// Whether an element is beyond what is drawn here.
bool skr_html_is_foreign(const skr_node *node);
void skr_html_warn_of_unsupported(skr_svg *svg, const skr_node *node, const skr_style *style);
// For an element that has no box of its own.
void skr_html_warn_of_inline_effects(skr_svg *svg, const skr_node *node, const skr_style *style);

// ---- Building (build.c)

skr_status skr_build_boxes(skr_label *label, skr_box **root);

// ---- Any box (block.c)

// The properties that are not inherited.
const skr_box_style *skr_own_style(const skr_box *box);
extern const skr_box_style skr_anonymous_box_style;

static inline bool skr_box_is_absolute(const skr_box *box) {
  return skr_own_style(box)->position == SKR_POSITION_ABSOLUTE;
}

static inline skr_side skr_start_side(skr_axis axis) {
  return axis == SKR_AXIS_X ? SKR_LEFT : SKR_TOP;
}

static inline skr_side skr_end_side(skr_axis axis) {
  return axis == SKR_AXIS_X ? SKR_RIGHT : SKR_BOTTOM;
}

// The sum of an array by skr_side along an axis.
static inline double skr_both_sides(const double sides[4], skr_axis axis) {
  return sides[skr_start_side(axis)] + sides[skr_end_side(axis)];
}

static inline double skr_inner_size(const skr_box *box, skr_axis axis) {
  return (axis == SKR_AXIS_X ? box->width : box->height) - skr_both_sides(box->edge, axis);
}

static inline double skr_outer_size(const skr_box *box, skr_axis axis) {
  return (axis == SKR_AXIS_X ? box->width : box->height) + skr_both_sides(box->margin, axis);
}

static inline double skr_border_width(const skr_box_style *style, skr_side side) {
  const double width = style->border_pattern[side] ? style->border_width[side] : 0;
  return width > 0 ? skr_max(floor(width), 1) : 0;
}

// Sets margins, borders and edges. An automatic margin is 0.
void skr_resolve_edges(skr_box *box, skr_room room);

// These five are about the border box, and need its edges. What is not stated is NaN.
double skr_border_size(const skr_box *box, const skr_length *length, skr_axis axis, skr_room room);
double skr_stated_size(const skr_box *box, skr_axis axis, skr_room room);
double skr_bounded_size(const skr_box *box, skr_axis axis, skr_room room, double size);
double skr_width_within(skr_box *box, skr_room room, double available);
double skr_fitting_width(skr_box *box, skr_room room);

// Whether it takes the width that it states or that its content has, not that of its room.
bool skr_has_own_width(const skr_box *box, skr_room room);

// Of the content box, and of the margin box with its stated sizes.
skr_widths skr_content_widths(skr_box *box);
skr_widths skr_outer_widths(skr_box *box);

// Lays out the inside of a box that has its edges and its width, and sets its height.
skr_status skr_lay_out_box(skr_label *label, skr_box *box, skr_room room);

// The same for a box that is as narrow as its content allows.
skr_status skr_lay_out_fitting(skr_label *label, skr_box *box, skr_room room);

// Gives a box that is laid out another height, and moves its content as it aligns it.
void skr_stretch_box(skr_box *box, double height);

// ---- Positions (offsets.c)

// How far position: relative moves something within `room`.
skr_point skr_relative_offset(const skr_box_style *style, skr_room room);

// Lays out the absolute boxes within a box, and moves the relative ones. `frame` is what absolute
// insets refer to, from the box's corner.
skr_status skr_apply_offsets(skr_label *label, skr_box *box, skr_rect frame);

// ---- The kinds of content. `inside` is the content box, and `*height` becomes what they fill.

skr_status skr_shape_lines(skr_label *label, skr_box *box);
// The margin, border and padding at one side of an inline.
double skr_inline_side(const skr_box_style *style, skr_side side);
// For an inline that reaches so far from its own baseline, by its vertical-align.
double skr_inline_raise(const skr_lines *lines, const skr_inline *of, double above, double below);
skr_widths skr_lines_widths(skr_box *box);
skr_status skr_lay_out_lines(skr_label *label, skr_box *box, skr_room inside, double *height);

skr_widths skr_flex_widths(skr_box *box);
skr_status skr_lay_out_flex(skr_label *label, skr_box *box, skr_room inside, double *height);
void skr_align_flex_items(skr_box *box); // once it has its height
// The share of the spare room that would go before an item, were it the only one.
double skr_lone_item_share(const skr_box *item, skr_axis axis);

skr_status skr_prepare_table(skr_label *label, skr_box *table);
skr_widths skr_table_widths(skr_box *table);
skr_status skr_lay_out_table(skr_label *label, skr_box *table, skr_room inside, double *height);
void skr_stretch_table(skr_box *table, double extra);

// What the attributes border and cellpadding of a table element add to it or to one of its cells.
void skr_add_table_edges(const skr_box *box, double border[4], double padding[4]);

skr_status skr_load_replaced(skr_label *label, skr_box *box);
skr_room skr_replaced_size(const skr_box *box, skr_room room); // of the content box
skr_status skr_paint_replaced(skr_label *label, const skr_box *box, skr_rect content);

// The text of a list item's marker.
enum { SKR_MARKER_SIZE = 32 };
void skr_spell_marker(const skr_box *item, double number, char text[SKR_MARKER_SIZE]);
skr_status skr_paint_marker(skr_label *label, const skr_box *item, skr_rect rect);

// ---- Painting (paint.c, paint_lines.c)

// `origin` is the corner of the parent.
skr_status skr_paint_box(skr_label *label, const skr_box *box, skr_point origin);
skr_status skr_paint_lines(skr_label *label, const skr_box *box, skr_point origin);

// Appends the glyphs of a box of lines to label->glyphs.
skr_status skr_gather_glyphs(skr_label *label, const skr_lines *lines, skr_point origin);

// ---- Panels (panel.c), in whole pixels as browsers draw them. `rect` is the border box.

double skr_snap(double value);
skr_rect skr_snap_rect(skr_rect rect);
skr_rect skr_inset_rect(skr_rect rect, const double sides[4]);

static inline bool skr_has_background(const skr_style *style) {
  return style->box->background.a > 0 || style->box->backdrop.images;
}

skr_status skr_paint_background(skr_label *label, const skr_style *style, skr_rect rect,
                                const double border[4], float opacity);
// For background-clip: text. It shows only within label->glyphs.
skr_status skr_paint_background_in_glyphs(skr_label *label, const skr_style *style, skr_rect rect);
skr_status skr_paint_border(skr_label *label, const skr_style *style, skr_rect rect,
                            const double widths[4], float opacity);

bool skr_is_rounded(const skr_box_style *style);
// Adds the outline of a border box, or with `inset` the one that lies so far within it.
void skr_add_box_outline(skr_path_builder *builder, const skr_box_style *style, skr_rect outer,
                         const double *inset);
// Whether a border is solid and opaque all around.
bool skr_border_is_opaque(const skr_style *style, const double widths[4]);
// Clips to what svg->builder holds.
skr_status skr_clip_to_outline(skr_label *label);

// To what lies within `border`, or with NULL to the whole panel.
skr_status skr_clip_to_panel(skr_label *label, const skr_box_style *style, skr_rect rect,
                             const double *border);

// Fills what svg->builder holds.
skr_status skr_fill_outline(skr_label *label, skr_fill_rule rule, skr_color color, float opacity);

static inline const skr_inline *skr_cluster_inline(const skr_lines *lines, size_t cluster) {
  return &lines->inlines.items[skr_cluster_letter(&lines->passage, cluster)->owner];
}
