// Gives the boxes their sizes and places.
//
//   layout.c       lays out any box by its kind
//   block.c        blocks in normal flow, with floats.c
//   lines.c        text, with inlines.c and line_breaks.c
//   flex.c, grid.c, table.c, replaced.c, math.c, vertical.c   the other kinds of content
//   alignment.c    what flex boxes and grids share
//   positioned.c   moves relative and absolute boxes, once the others have their sizes
//
// Widths go down the tree and heights come back up, so each box is laid out once. A parent that
// then stretches a child changes only its height. The child's content follows in positioned.c's
// pass from the top down, so nested boxes do not repeat each other's work.
#pragma once

#include "html/box.h"

// A box may be this much too wide and still fit. Browsers round to 64ths of a pixel, so thirds in
// percent add up to a whole there, and exporters write the widths that a browser measured.
#define SKR_FIT_TOLERANCE (1.0 / 32)

// ---- Any box (layout.c)

// Lays out the inside of a box that has its edges and its width, and sets its height.
skr_status skr_lay_out_box(skr_html *html, skr_box *box, skr_layout_size containing);
// The same where the height is given.
skr_status skr_lay_out_at_height(skr_html *html, skr_box *box, double height);
// Gives a box its edges and its shrink-to-fit width, and lays it out.
skr_status skr_lay_out_shrink_to_fit(skr_html *html, skr_box *box, skr_layout_size containing);

// For a box whose content is laid out, and that has its content_height and its height: aligns the
// content, finds the baselines, and places a list's marker.
skr_status skr_finish_box(skr_html *html, skr_box *box);

// Changes the height of a box that is laid out, and fixes it for percentages inside.
void skr_resize_box(skr_box *box, double height);
// Aligns the children within the box's present height.
void skr_align_content(skr_box *box);

static inline bool skr_is_inline_level(skr_display display) {
  return display == SKR_DISPLAY_INLINE || display == SKR_DISPLAY_INLINE_BLOCK ||
         display == SKR_DISPLAY_INLINE_FLEX || display == SKR_DISPLAY_INLINE_GRID ||
         display == SKR_DISPLAY_INLINE_TABLE;
}

// ---- Floats (floats.c)

// The floats of one block formatting context. All zeros is none; the owner frees `bands.items`.
// Every box that these calls take must have its `corner`.
typedef struct skr_floats {
  SKR_ARRAY(struct skr_float_band) bands;
  double last_top;  // no later float goes higher
  double bottom[2]; // of the lowest left float, and of the lowest right one
} skr_floats;

// What floats leave of a box's content box, from the box's corner.
typedef struct skr_room {
  double left, right;
  double next_y; // where the floats next change; infinite if they take nothing here
} skr_room;

// The room from `y` down for `height`.
skr_room skr_room_beside_floats(const skr_floats *floats, const skr_box *box, double y,
                                double height);
// Places a float that is laid out, no higher than `y` in its parent.
skr_status skr_place_float(skr_html *html, skr_floats *floats, skr_box *box, double y);
// The y in the formatting context below the floats that `clear` names in `box`; or -INFINITY.
double skr_clearance(const skr_floats *floats, const skr_box *box, skr_float_side clear);

// ---- Alignment (alignment.c)

// The first flex or grid item from `box` on. Absolute boxes are none, nor is mere white space.
skr_box *skr_item_from(skr_box *box);
// Sorts the children by the property order.
void skr_order_items(skr_box *box);

// `whole` is what a percentage refers to, and may be NaN.
double skr_gap_along(const skr_box *box, skr_axis axis, double whole);

// Where free space goes: before the first of some items, lines or tracks, and between each two.
typedef struct skr_spacing {
  double before, between;
} skr_spacing;

skr_spacing skr_distribute(skr_flex_align how, double free_space, double count);

// align-self for the vertical axis and justify-self for the other, or else the parent's default.
skr_flex_align skr_self_alignment(const skr_box *item, skr_axis axis);

static inline bool skr_has_auto_margin(const skr_box *item, skr_side side) {
  return item->own->margin[side].kind == SKR_LENGTH_AUTO;
}

// Whether an item with this alignment fills its place along an axis.
bool skr_stretches(const skr_box *item, skr_axis axis, skr_flex_align how);
// How much of the free space goes before an item, by its auto margins or else by `how`.
double skr_offset_in_place(const skr_box *item, skr_axis axis, skr_flex_align how,
                           double free_space);
// From the item's top margin edge. One with no text has its bottom edge as its baseline.
double skr_item_baseline(const skr_box *item);

// ---- Positioned boxes (positioned.c)

// How far position: relative moves a box or an inline.
skr_point skr_relative_offset(const skr_box_style *style, skr_layout_size containing);

// Whether the box is the containing block of the absolute boxes in it.
bool skr_contains_absolutes(const skr_box *box);

// Lays out the absolute boxes under `box`, and moves the relative ones. `containing_rect` is the
// containing block of absolute boxes beside it, from its parent's corner.
skr_status skr_position_boxes(skr_html *html, skr_box *box, skr_rect containing_rect);

// ---- The kinds of content. Each has a function for its intrinsic widths, and one that lays it out
// in a content box of the size `inside` and sets `*height` to what it fills. A skr_prepare_
// function is called once the box has all its children.

// block.c
skr_status skr_lay_out_flow(skr_html *html, skr_box *box, skr_layout_size inside, double *height);
// Whether the box is a block that shares its parent's floats, and whose children's margins can
// collapse with its own.
bool skr_joins_flow(const skr_box *box);

// inlines.c and lines.c
skr_status skr_shape_lines(skr_html *html, skr_box *box);
skr_widths skr_lines_widths(skr_box *box);
skr_status skr_lay_out_lines(skr_html *html, skr_box *box, skr_floats *floats,
                             skr_layout_size inside, double *height);
// The sum of margin, border and padding at one side of an inline.
double skr_inline_side(const skr_box_style *style, skr_side side);
// What vertical-align comes to, for an inline that reaches so far from its own baseline.
double skr_inline_baseline_shift(const skr_lines *lines, const skr_inline *span, double above,
                                 double below);

// flex.c
skr_widths skr_flex_widths(skr_box *box);
skr_status skr_lay_out_flex(skr_html *html, skr_box *box, skr_layout_size inside, double *height);
void skr_resolve_flex_bases(skr_box *box); // once its parent has fixed its height
void skr_align_flex_items(skr_box *box);   // once the box has its height
// The fraction of the free space that would go before a child, were it the only item.
double skr_lone_item_fraction(const skr_box *item, skr_axis axis);

// grid.c
skr_status skr_prepare_grid(skr_html *html, skr_box *box);
skr_widths skr_grid_widths(skr_box *box);
skr_status skr_lay_out_grid(skr_html *html, skr_box *box, skr_layout_size inside, double *height);
void skr_align_grid_items(skr_box *box); // once the box has its height

// table.c
skr_status skr_prepare_table(skr_html *html, skr_box *table);
skr_widths skr_table_widths(skr_box *table);
skr_status skr_lay_out_table(skr_html *html, skr_box *table, skr_layout_size inside,
                             double *height);
void skr_grow_table(skr_box *table, double extra);
// Applies the attributes border and cellpadding to a table or to one of its cells.
void skr_add_table_edges(const skr_box *box, double border[4], double padding[4]);

// replaced.c
skr_status skr_prepare_replaced(skr_html *html, skr_box *box);
double skr_replaced_width(skr_box *box, skr_layout_size containing); // of the border box
skr_status skr_lay_out_replaced(skr_html *html, skr_box *box, skr_layout_size inside,
                                double *height);

// math.c
skr_status skr_prepare_math(skr_html *html, skr_box *box);
skr_status skr_lay_out_math(skr_html *html, skr_box *box, skr_layout_size inside, double *height);
void skr_move_math(skr_box *box, double x, double y); // moves its content within it

// vertical.c
// The properties of a box as layout sees them in a writing mode. NULL for lack of memory.
const skr_box_style *skr_turn_style(skr_html *html, const skr_box_style *style,
                                    skr_writing_mode mode);
skr_status skr_prepare_turned(skr_html *html, skr_box *box);
skr_status skr_lay_out_turned(skr_html *html, skr_box *box, skr_layout_size inside, double *height);
// Lays out the content of a turned box that has its final size, and turns `rect` along with it.
skr_status skr_finish_turned(skr_html *html, skr_box *box, skr_rect *rect);
// Ends layout: gives each box under one that has its `corner` its own, and its true size and sides.
void skr_turn_back(skr_box *box);
// From the space in which a box's text was laid out to the page, once the box is turned back.
skr_affine skr_lines_transform(const skr_box *box);
