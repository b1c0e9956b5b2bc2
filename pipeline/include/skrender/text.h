// Fonts, and lines and paragraphs of text on a canvas.
//
//   skr_fonts *fonts;
//   skr_fonts_create(context, &fonts);
//   skr_text_options options = SKR_TEXT_OPTIONS_INIT;
//   options.family = "Inter, sans-serif";
//   options.font_size = 24;
//   skr_canvas_fill_text(canvas, fonts, "Hello", 10, 40, &options, &paint);
//
// A font set costs nothing until the first text is met: only then are the font libraries loaded and
// its folders read. It keeps the faces and glyphs that it has used, so give the same set to many
// documents. It belongs to its context, serves that context's thread, and is destroyed before it.
// Pictures and paths do not need the set that their text came from.
#ifndef SKRENDER_TEXT_H
#define SKRENDER_TEXT_H

#include <skrender/base.h>
#include <skrender/canvas.h>

typedef struct skr_fonts skr_fonts;

// ---- The font set

// A new set has the system's fonts and no others.
SKR_API skr_status skr_fonts_create(skr_context *context, skr_fonts **fonts);
SKR_API void skr_fonts_destroy(skr_fonts *fonts);

// Whether the fonts that fontconfig knows are used, after those that were added.
SKR_API void skr_fonts_use_system(skr_fonts *fonts, bool use);

// Whether what fontconfig says is saved in the user's cache folder, which spares later processes
// the milliseconds that it takes to start. The same fonts are chosen either way. It is off in a new
// set, and is for programs that draw a file or two and exit. skr_fonts_destroy() writes the file.
SKR_API void skr_fonts_use_index(skr_fonts *fonts, bool use);

// Add a TrueType, OpenType, WOFF or WOFF2 font or a collection; all such files in and under a
// folder; or a copy of a font in memory. A path that cannot be read is SKR_ERROR_IO. A font that
// turns out to be broken is left out, with a warning.
SKR_API skr_status skr_fonts_add_file(skr_fonts *fonts, const char *path);
SKR_API skr_status skr_fonts_add_dir(skr_fonts *fonts, const char *path);
SKR_API skr_status skr_fonts_add_memory(skr_fonts *fonts, const void *bytes, size_t size);

typedef enum skr_generic_family {
  SKR_FAMILY_DEFAULT, // for text that names no family, or none that is installed
  SKR_FAMILY_SERIF,
  SKR_FAMILY_SANS_SERIF,
  SKR_FAMILY_MONOSPACE,
  SKR_FAMILY_CURSIVE,
  SKR_FAMILY_FANTASY,
} skr_generic_family;

// Says which family a generic one stands for. NULL brings back the set's own choice.
SKR_API skr_status skr_fonts_set_family(skr_fonts *fonts, skr_generic_family generic,
                                        const char *family);

typedef enum skr_slant { SKR_SLANT_NORMAL, SKR_SLANT_ITALIC, SKR_SLANT_OBLIQUE } skr_slant;

// The library owns this struct.
typedef struct skr_face_info {
  const char *family;
  const char *path; // NULL for a font in memory
  uint32_t index;   // within a collection
  skr_slant slant;
  float min_weight, max_weight;   // 400 is regular; the two differ in a variable font
  float min_stretch, max_stretch; // in percent
} skr_face_info;

typedef void (*skr_face_callback)(void *user, const skr_face_info *face);

// Reports every face: the added ones in their order, then the system's.
SKR_API skr_status skr_fonts_list(skr_fonts *fonts, skr_face_callback callback, void *user);

// ---- Lines of text

typedef enum skr_text_direction {
  SKR_TEXT_AUTO, // that of the first letter that has one
  SKR_TEXT_LEFT_TO_RIGHT,
  SKR_TEXT_RIGHT_TO_LEFT,
} skr_text_direction;

// Which point of the line lies at the given x.
typedef enum skr_alignment { SKR_ALIGN_LEFT, SKR_ALIGN_CENTER, SKR_ALIGN_RIGHT } skr_alignment;

typedef struct skr_text_options {
  const char *family; // a list as in CSS, such as "'Noto Sans', serif"; NULL is the default family
  double font_size;
  float weight;  // 1 to 1000
  float stretch; // in percent
  skr_slant slant;
  double letter_spacing, word_spacing;
  const char *features;   // as CSS's font-feature-settings, such as "'tnum', 'liga' 0"; or NULL
  const char *variations; // as CSS's font-variation-settings, such as "'opsz' 32"; or NULL
  const char *language;   // a BCP 47 tag, which picks local forms of letters; or NULL
  skr_text_direction direction;
  skr_alignment align;
} skr_text_options;

#define SKR_TEXT_OPTIONS_INIT                                                                      \
  { NULL, 16, 400, 100, SKR_SLANT_NORMAL, 0, 0, NULL, NULL, NULL, SKR_TEXT_AUTO, SKR_ALIGN_LEFT }

// In these calls `text` is one line of UTF-8, (x, y) lies on its baseline, and `options` may be
// NULL. A character that the family lacks is taken from another font.

// The canvas and the fonts are of one context. Colour glyphs keep their own colours, and take the
// paint's opacity.
SKR_API skr_status skr_canvas_fill_text(skr_canvas *canvas, skr_fonts *fonts, const char *text,
                                        double x, double y, const skr_text_options *options,
                                        const skr_paint *paint);

// The outlines of the line as one path, to stroke or to clip with. Colour glyphs may have none.
SKR_API skr_status skr_text_path(skr_fonts *fonts, const char *text, double x, double y,
                                 const skr_text_options *options, skr_path **path);

typedef struct skr_text_metrics {
  double width;           // how far the line advances
  double ascent, descent; // of the first font, above and below the baseline
  double line_height;     // from one baseline to the next, as that font asks
  skr_rect ink;           // around what a line at (0, 0) draws; all zeros if it draws nothing
} skr_text_metrics;

#define SKR_TEXT_METRICS_INIT                                                                      \
  {                                                                                                \
    0, 0, 0, 0, {                                                                                  \
      0, 0, 0, 0                                                                                   \
    }                                                                                              \
  }

SKR_API skr_status skr_text_measure(skr_fonts *fonts, const char *text,
                                    const skr_text_options *options, skr_text_metrics *metrics);

// ---- Paragraphs
//
// Lines end at each line feed, and wrap where Unicode allows it. A word that is wider than the box
// is broken. The options' `align` puts each line at the left, middle or right of the box.

typedef struct skr_paragraph {
  skr_rect box;          // text that is too tall for it is not cut off
  double line_height;    // from one baseline to the next; 0 is what the first font asks
  double vertical_align; // the share of the spare height that goes above: 0 is top, and 1 bottom
} skr_paragraph;

#define SKR_PARAGRAPH_INIT                                                                         \
  { {0, 0, 0, 0}, 0, 0 }

SKR_API skr_status skr_canvas_fill_paragraph(skr_canvas *canvas, skr_fonts *fonts, const char *text,
                                             const skr_paragraph *paragraph,
                                             const skr_text_options *options,
                                             const skr_paint *paint);

// The box around the lines as they would be placed, each as high as the line height.
SKR_API skr_status skr_paragraph_measure(skr_fonts *fonts, const char *text,
                                         const skr_paragraph *paragraph,
                                         const skr_text_options *options, skr_rect *lines);

// ---- Glyphs that the caller has shaped

// Reports the face that the options choose first. Give its file to your shaper.
SKR_API skr_status skr_text_face(skr_fonts *fonts, const skr_text_options *options,
                                 skr_face_callback callback, void *user);

typedef struct skr_positioned_glyph {
  uint32_t id; // in that face
  double x, y; // of its origin
} skr_positioned_glyph;

// The options give the face, its size and its variations.
SKR_API skr_status skr_canvas_fill_glyphs(skr_canvas *canvas, skr_fonts *fonts,
                                          const skr_positioned_glyph *glyphs, size_t count,
                                          const skr_text_options *options, const skr_paint *paint);

#endif
