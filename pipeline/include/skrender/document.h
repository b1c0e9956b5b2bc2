// Documents: SVG files, parsed and turned into pictures.
//
//   skr_document *document;
//   if (skr_document_load_file(context, "tiger.svg", NULL, &document) != SKR_OK)
//     fprintf(stderr, "%s\n", skr_context_message(context));
//   skr_document_draw(context, document, NULL, &pixels);
//   skr_document_destroy(document);
//
// A document's coordinates are CSS pixels, from (0, 0) to its size. An element that cannot be
// drawn is left out and reported to the context's warning callback. Nothing is ever fetched from a
// network. A document may outlive its context and be used with another, except that elements can be
// asked for only with the context of its `fonts`. It serves one thread at a time; its pictures
// serve any number. Allow a thread that loads or draws one 8 KiB of stack for each level of
// SKR_LIMIT_DEPTH.
#ifndef SKRENDER_DOCUMENT_H
#define SKRENDER_DOCUMENT_H

#include <skrender/base.h>
#include <skrender/picture.h>

typedef struct skr_document skr_document;
typedef struct skr_fonts skr_fonts; // see skrender/text.h

typedef enum skr_color_scheme { SKR_SCHEME_LIGHT, SKR_SCHEME_DARK } skr_color_scheme;

// What `auto` means in the shape-rendering, text-rendering and image-rendering properties.
typedef enum skr_rendering {
  SKR_RENDERING_SMOOTH,
  SKR_RENDERING_CRISP, // no anti-aliasing; for images, the nearest pixel
} skr_rendering;

// Asked for each resource that is not a data URI, before any file is tried. `url` is as the
// document spells it. To supply the resource, set `bytes` and `size` and return true; the bytes are
// copied before the next call.
typedef bool (*skr_resource_callback)(void *user, const char *url, const void **bytes,
                                      size_t *size);

// As `on_file`, it is told of each file that a document is about to read, by its full path with
// links resolved. As `on_lookup`, it is told of each path that is about to be tried, with links
// left in, whether or not a file is there and may be read. A cache of documents must watch all of
// those.
typedef void (*skr_file_callback)(void *user, const char *path);

// A place in a document's text. Both count from 1, and both are 0 where there is no such place.
typedef struct skr_position {
  uint32_t line, column;
} skr_position;

// In place of a time: animations that end have ended, and those that never do stand at time 0.
#define SKR_TIME_AT_REST (-1.0)

// Strings are copied. Asking for elements reads the resources again, so `fonts` and `resource_user`
// must last as long as the document, or with `picture_only` until it is loaded.
typedef struct skr_document_options {
  double dpi;       // pixels to the inch, for the units in, cm, mm, pt and pc
  double font_size; // in pixels, where the document sets none
  // What a root size in percent is a share of. With 0 the viewBox gives the size, or else the
  // drawing does.
  double viewport_width, viewport_height;
  const char *languages; // for systemLanguage, separated by commas; NULL is "en"
  skr_color_scheme color_scheme;
  const char *stylesheet; // CSS text; the document's own rules win, unless this says !important
  skr_rendering shape_rendering, text_rendering, image_rendering;
  skr_fonts *fonts; // NULL is the system's fonts, found when the first text needs them

  // Where relative references start. NULL is the file's folder, and for memory no folder. A file
  // is read only if, with all links resolved, it lies under this folder or an allowed one.
  const char *resources_dir;
  const char *const *allowed_dirs;
  size_t allowed_dir_count;
  bool no_files; // read no file that the document names, wherever it lies
  skr_resource_callback on_resource;
  skr_file_callback on_file;
  void *resource_user; // for all three callbacks

  bool strict;       // the first warning becomes SKR_ERROR_INPUT
  bool picture_only; // free the tree once the picture is made; elements then cannot be asked for
  skr_position *error_position; // if not NULL, receives where a failed load met malformed input
  skr_file_callback on_lookup;
  bool for_pdf; // also keep what only a PDF can hold: the glyphs' fonts, links and JPEG files
  double time;  // the moment of its animations to show, in seconds; see skrender/animation.h
} skr_document_options;

#define SKR_DOCUMENT_OPTIONS_INIT                                                                  \
  {                                                                                                \
    96, 16, 0, 0, NULL, SKR_SCHEME_LIGHT, NULL, SKR_RENDERING_SMOOTH, SKR_RENDERING_SMOOTH,        \
        SKR_RENDERING_SMOOTH, NULL, NULL, NULL, 0, false, NULL, NULL, NULL, false, false, NULL,    \
        NULL, false, SKR_TIME_AT_REST                                                              \
  }

// Both take SVG, gzipped or not. `options` may be NULL. The message of a failure names neither the
// file nor the position, except that a file which cannot be read is named.
SKR_API skr_status skr_document_load_file(skr_context *context, const char *path,
                                          const skr_document_options *options,
                                          skr_document **document);
SKR_API skr_status skr_document_load(skr_context *context, const void *bytes, size_t size,
                                     const skr_document_options *options, skr_document **document);
SKR_API void skr_document_destroy(skr_document *document);

// Positive and finite, and not always whole.
SKR_API double skr_document_width(const skr_document *document);
SKR_API double skr_document_height(const skr_document *document);

// The whole drawing. The document owns it; retain it to keep it longer. As in a browser's window,
// it is not clipped to the document's size.
SKR_API const skr_picture *skr_document_picture(const skr_document *document);

// Draws the document under `transform`, over transparent black. NULL stretches it over `target`.
SKR_API skr_status skr_document_draw(skr_context *context, const skr_document *document,
                                     const skr_affine *transform, const skr_pixels *target);

// ---- Elements

// Boxes are in the document's coordinates.
typedef struct skr_element_info {
  const char *id;    // lasts as long as the document; NULL for a root that has none
  skr_rect geometry; // around the outlines
  skr_rect painted;  // around strokes, markers and filter regions too
  bool container;    // a g, a, use, svg or switch, or an element that its effects make a group
} skr_element_info;

#define SKR_ELEMENT_INFO_INIT                                                                      \
  { NULL, {0, 0, 0, 0}, {0, 0, 0, 0}, false }

typedef void (*skr_element_callback)(void *user, const skr_element_info *element);

// Reports each element that has an id and is drawn where it stands, in the document's order.
SKR_API skr_status skr_document_list_elements(skr_context *context, const skr_document *document,
                                              skr_element_callback callback, void *user);

// One element alone, in its place in the document, without the effects of the groups around it. A
// NULL `id` is the root. `info` or `picture` may be NULL; the caller releases the picture. An id
// that names nothing that is drawn is SKR_ERROR_ARGUMENT.
SKR_API skr_status skr_document_element(skr_context *context, const skr_document *document,
                                        const char *id, skr_element_info *info,
                                        skr_picture **picture);

#endif
