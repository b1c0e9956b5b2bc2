// The PDF writer: a walk over a picture's nodes onto Cairo's PDF surface.
//
// Cairo only writes vectors and subsets fonts. It is never given anything that it would have to
// draw as pixels: what PDF cannot express is drawn by the pipeline, and goes in as an image.
//
// The walk's transforms lead straight to the target's units, so Cairo's own matrix is the identity
// except during a stroke. A failure ends the file, so a function that fails need not restore
// Cairo's state.
#pragma once

#include "scene/annotations.h"

#include <skrender/pdf.h>

#include <cairo.h>

enum { SKR_PDF_LONGEST_IMAGE_SIDE = 32767 }; // of a surface of Cairo's

struct skr_pdf {
  skr_context *context;
  skr_env *env;
  skr_pdf_options options;
  skr_status status; // of the first failure
  skr_write_callback write;
  void *user;
  bool closed; // no more bytes go to `write`
  uint8_t buffer[64 << 10];
  size_t buffered;
  cairo_surface_t *surface; // NULL until there is a page
  uint32_t page_count;
  double width, height; // of the last page
  skr_path_builder *builder;

  // text.c: Cairo reads the glyphs of a font only when the file is finished.
  cairo_font_face_t *outline_font;
  SKR_ARRAY(struct skr_outline_glyph) outline_glyphs;
  skr_table outline_numbers;
  skr_arena arena;

  // The rest is of the page in hand.
  struct {
    skr_antialias antialias;
    skr_table surfaces; // of images and of patterns' tiles, by what they show
    skr_arena arena;
    size_t charged; // bytes
    uint64_t nodes, dashes, work;
    uint32_t depth, transparency_depth; // of the drawing
  } page;
};

// Where nodes are drawn: a page, or a pattern's tile.
typedef struct skr_pdf_target {
  skr_pdf *pdf;
  cairo_t *cairo;
  skr_rect area;           // what can show
  double pixels_per_unit;  // for what has to be drawn as pixels
  bool holds_text;         // glyphs become text; not so in a mask or a pattern
  bool luminance_as_alpha; // see mask.c
} skr_pdf_target;

// A node as the public walk gives it, with what only the inside of the picture knows.
typedef struct skr_pdf_node {
  skr_node_info info;
  skr_nodes alone; // just this node
  const skr_annotation *annotation;
  uint16_t flags;
  bool sees_backdrop;
} skr_pdf_node;

// ---- document.c

// Counts memory that Cairo holds until the page ends against the limit.
skr_status skr_pdf_charge(skr_pdf *pdf, size_t bytes);

// Turns a failure of Cairo's into ours.
skr_status skr_pdf_check(skr_pdf *pdf, cairo_status_t status);

// The page's surface for a key, which is NULL at first. The page destroys it. NULL without memory.
cairo_surface_t **skr_pdf_cached_surface(skr_pdf *pdf, const void *key, size_t size);

// ---- walk.c

bool skr_pdf_next(skr_nodes *nodes, skr_pdf_node *node);

// Every walk calls this for each node, since fragments can make one far longer than its picture.
// `depth` is how far the walk has descended from where the drawing stands.
skr_status skr_pdf_count_node(skr_pdf *pdf, uint32_t depth);

// Draws nodes that blend only with each other.
skr_status skr_pdf_draw_isolated(const skr_pdf_target *target, skr_nodes nodes);
skr_status skr_pdf_draw_node(const skr_pdf_target *target, const skr_pdf_node *node);

// ---- shape.c

// Appends a path to Cairo's.
skr_status skr_pdf_add_outline(const skr_pdf_target *target, const skr_node_info *fill);
void skr_pdf_add_path(cairo_t *cairo, const skr_path *path, skr_affine transform, bool stroked);
void skr_pdf_clip_rect(cairo_t *cairo, skr_rect rect);
skr_status skr_pdf_draw_shape(const skr_pdf_target *target, const skr_node_info *shape);

// Whether PDF has the shape's kind of stroke and of paint.
bool skr_pdf_can_express(const skr_pdf_target *target, const skr_node_info *shape);

// ---- paint.c and gradient.c

// Makes Cairo's source for a shape, which the caller destroys. NULL paints nothing. `*opacity` is
// what the source leaves to be applied.
skr_status skr_pdf_paint(const skr_pdf_target *target, const skr_node_info *shape,
                         cairo_pattern_t **source, double *opacity);
cairo_pattern_t *skr_pdf_gradient(const skr_pdf_target *target, const skr_node_info *shape);
bool skr_pdf_can_express_gradient(const skr_pdf_target *target, const skr_node_info *shape);

// The colour to give Cairo.
skr_color skr_pdf_color(const skr_pdf_target *target, skr_color color);

// Lays a source's own space into the target's. If that cannot be, it destroys it and returns NULL.
cairo_pattern_t *skr_pdf_place(cairo_pattern_t *source, skr_affine transform);

// ---- image.c, alpha.c and pixels.c

skr_status skr_pdf_image_source(skr_pdf *pdf, const skr_node_info *shape, cairo_pattern_t **source);
bool skr_pdf_can_express_image(const skr_pdf_target *target, const skr_node_info *shape);

// A surface of zeros, charged to the page.
skr_status skr_pdf_new_surface(skr_pdf *pdf, cairo_format_t format, uint32_t width, uint32_t height,
                               cairo_surface_t **surface);

// Takes an RGB24 surface whose spare bytes hold straight alpha, and may replace it by one that
// shows that alpha.
skr_status skr_pdf_apply_alpha(skr_pdf *pdf, cairo_filter_t filter, cairo_surface_t **surface);

// Has the pipeline draw the nodes within `box`, or with `mask_mode` the mask that they make. The
// caller destroys the source, which is NULL if nothing shows.
skr_status skr_pdf_rasterize(const skr_pdf_target *target, skr_nodes nodes, skr_rect box,
                             const skr_mask_mode *mask_mode, cairo_pattern_t **source);

// ---- mask.c

// Clips Cairo to the nodes if they are one outline. Otherwise `*done` is false.
skr_status skr_pdf_clip(const skr_pdf_target *target, skr_nodes clip, uint32_t depth, bool *done);

// Makes a source whose alpha is the mask. The caller destroys it. NULL hides everything.
skr_status skr_pdf_mask(const skr_pdf_target *target, skr_nodes nodes, skr_mask_mode mode,
                        cairo_pattern_t **mask);

// ---- text.c and links.c

skr_status skr_pdf_draw_run(const skr_pdf_target *target, const skr_pdf_node *run);

// Adds the text of nodes that are drawn as pixels, invisibly, so that it can still be found.
skr_status skr_pdf_add_hidden_text(const skr_pdf_target *target, skr_nodes nodes, uint32_t depth);
void skr_pdf_free_fonts(skr_pdf *pdf);

skr_status skr_pdf_add_links(const skr_pdf_target *page, skr_nodes nodes);

static inline cairo_matrix_t skr_cairo_matrix(skr_affine m) {
  return (cairo_matrix_t){m.a, m.b, m.c, m.d, m.e, m.f};
}

static inline bool skr_rects_meet(skr_rect a, skr_rect b) {
  return !skr_rect_empty(skr_rect_intersect(a, b));
}

static inline cairo_fill_rule_t skr_cairo_rule(skr_fill_rule rule) {
  return rule == SKR_FILL_EVEN_ODD ? CAIRO_FILL_RULE_EVEN_ODD : CAIRO_FILL_RULE_WINDING;
}
