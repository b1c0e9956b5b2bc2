// The functions of skrender/document.h: loading a document, drawing it, and asking for its
// elements.
//
// Loading records the whole document as a picture, so drawing never looks at the SVG again. The
// tree is kept only for questions about elements and for changes, and with picture_only it is
// freed.
#include "svg/document.h"

#include "os/file.h"
#include "svg/animation/kept_runs.h"
#include "svg/animation/timeline.h"
#include "svg/element_list.h"
#include "svg/image/image.h"
#include "svg/large_groups.h"
#include "svg/shape/shape.h"
#include "svg/strict.h"

#include <string.h>

// ---- Loading

// Replaces `*text`, which may be NULL, by a copy of at most `length` bytes of it.
static skr_status copy_text(skr_env *env, skr_arena *arena, const char **text, size_t length) {
  if (!*text)
    return SKR_OK;
  *text = skr_arena_copy(env, arena, *text, strnlen(*text, length));
  return *text ? SKR_OK : skr_memory_failure(env);
}

// The document outlives the caller's strings, so this points the options at copies. If there is no
// resources_dir, it becomes the folder of `path`, which is the document's file or NULL.
static skr_status copy_option_strings(skr_env *env, skr_arena *arena, const char *path,
                                      skr_document_options *options) {
  size_t length = PTRDIFF_MAX;
  SKR_TRY(copy_text(env, arena, &options->languages, length));
  SKR_TRY(copy_text(env, arena, &options->stylesheet, length));
  if (options->allowed_dir_count) {
    const char **dirs = skr_arena_alloc(env, arena, options->allowed_dir_count * sizeof(char *));
    if (!dirs)
      return skr_memory_failure(env);
    for (size_t i = 0; i < options->allowed_dir_count; i++) {
      dirs[i] = options->allowed_dirs[i];
      SKR_TRY(copy_text(env, arena, &dirs[i], length));
    }
    options->allowed_dirs = dirs;
  }
  if (path && !options->resources_dir) {
    const size_t folder = skr_os_folder_length(path);
    options->resources_dir = folder ? path : ".";
    length = folder ? folder : 1;
  }
  return copy_text(env, arena, &options->resources_dir, length);
}

static skr_status check_options(skr_env *env, const skr_document_options *options) {
  if (!(options->dpi > 0 && options->font_size > 0 && isfinite(options->dpi + options->font_size)))
    return skr_fail(env, SKR_ERROR_ARGUMENT, "the dpi and the font size must be positive");
  if (!(options->viewport_width >= 0 && options->viewport_height >= 0 &&
        isfinite(options->viewport_width + options->viewport_height)))
    return skr_fail(env, SKR_ERROR_ARGUMENT, "the viewport's size must be 0 or positive");
  if (options->allowed_dir_count && !options->allowed_dirs)
    return skr_fail(env, SKR_ERROR_ARGUMENT, "allowed_dirs is NULL, but its count is not 0");
  return skr_check_time(env, options->time);
}

// Where a document comes from: a file, or else memory.
typedef struct source {
  const char *path;
  const void *bytes;
  size_t size;
} source;

// Records the document on a new canvas, which the caller destroys, also on failure. Large images
// are added to `undecoded`, or decoded at once if that is NULL.
static skr_status record(skr_svg *svg, skr_image_batch *undecoded, skr_canvas **canvas) {
  skr_status status = skr_canvas_create(svg->context, canvas);
  if (status == SKR_OK)
    status = skr_svg_complete_size(svg, *canvas);
  if (status == SKR_OK)
    status = skr_svg_seek(svg);
  if (status == SKR_OK)
    status = skr_svg_begin_recording(svg, svg->context, *canvas);
  svg->undecoded = undecoded;
  svg->styles.defers_large_groups = status == SKR_OK && skr_svg_has_large_groups(svg);
  if (status == SKR_OK && !skr_svg_has_kept_runs(svg) && !svg->styles.defers_large_groups)
    status = skr_svg_preparse_paths(svg);
  if (status == SKR_OK)
    status = skr_svg_record_root(svg);
  skr_svg_end_recording(svg);
  return status;
}

// The first recording trusts the headers of large images, and they are decoded afterwards, in
// parallel. In the rare case that one is broken, the document is recorded again.
static skr_status record_and_decode(skr_svg *svg, skr_canvas **canvas) {
  skr_image_batch undecoded = {0};
  bool broken = false;
  const skr_status status =
      skr_svg_decode_images(svg, &undecoded, record(svg, &undecoded, canvas), &broken);
  if (!broken)
    return status;
  skr_canvas_destroy(*canvas);
  return record(svg, NULL, canvas);
}

// Takes both pictures. The hit picture may be NULL.
static void set_pictures(skr_document *document, const skr_svg *svg, skr_picture *picture,
                         skr_picture *hit_picture) {
  skr_picture_release(document->picture);
  skr_picture_release(document->hit_picture);
  document->picture = picture;
  document->hit_picture = hit_picture;
  document->width = svg->width;
  document->height = svg->height;
  skr_document_update_timing(document, svg);
}

skr_status skr_document_record(skr_context *context, skr_document *document, skr_svg *svg) {
  svg->context = context;
  svg->env = svg->tree->env = skr_env_of(context);
  skr_canvas *canvas = NULL;
  skr_picture *picture = NULL;
  skr_status status = record_and_decode(svg, &canvas);
  if (status == SKR_OK)
    status = skr_check_strict(svg->env, svg->options.error_position);
  if (status == SKR_OK)
    status = skr_canvas_finish(canvas, &picture);
  skr_canvas_destroy(canvas);
  if (status == SKR_OK)
    set_pictures(document, svg, picture, /*hit_picture=*/NULL);
  return status;
}

// A hit picture that cannot be updated is dropped, until a hit test needs it again.
skr_status skr_document_update(skr_context *context, skr_document *document,
                               const skr_changed_element *changes, size_t count, bool *done) {
  skr_svg *svg = document->svg;
  skr_node_list dirty = {0};
  skr_picture *picture = NULL, *hit_picture = NULL;
  bool is_local = false;
  skr_status status = skr_svg_restyle(svg, context, changes, count, &dirty, &is_local);
  skr_svg_forget_runs(svg, status == SKR_OK && is_local ? &dirty : NULL);
  if (status == SKR_OK && is_local)
    status = skr_svg_record_dirty(svg, &dirty, SKR_TO_DRAW, document->picture, &picture);
  if (status == SKR_OK && picture && document->hit_picture)
    status = skr_svg_record_dirty(svg, &dirty, SKR_TO_HIT, document->hit_picture, &hit_picture);
  skr_free((void *)dirty.items);
  if (status == SKR_OK)
    status = skr_check_strict(svg->env, NULL);
  *done = status == SKR_OK && picture;
  if (*done) {
    set_pictures(document, svg, picture, hit_picture);
  } else {
    skr_picture_release(picture);
    skr_picture_release(hit_picture);
  }
  return status;
}

static skr_status read_and_record(skr_context *context, source from,
                                  const skr_document_options *options, skr_document *document) {
  if (from.path) {
    skr_bytes bytes;
    SKR_TRY(skr_read_document_file(skr_env_of(context), from.path, &bytes));
    SKR_TRY(skr_svg_adopt(context, options, bytes, &document->svg));
  } else {
    SKR_TRY(skr_svg_open(context, options, from.bytes, from.size, &document->svg));
  }
  const skr_status status = skr_document_record(context, document, document->svg);
  document->svg->options.error_position = NULL; // the caller's variable does not outlive the load
  if (options->picture_only) {
    skr_svg_close(document->svg);
    document->svg = NULL;
  }
  return status;
}

static skr_status load(skr_context *context, source from, const skr_document_options *given,
                       skr_document **loaded) {
  skr_env *env = skr_env_of(context);
  skr_document_options options = given ? *given : (skr_document_options)SKR_DOCUMENT_OPTIONS_INIT;
  if (options.error_position)
    *options.error_position = (skr_position){0};
  SKR_TRY(check_options(env, &options));
  skr_document *document = skr_alloc_zeroed(env, 1, sizeof *document);
  if (!document)
    return skr_memory_failure(env);
  skr_status status = copy_option_strings(env, &document->strings, from.path, &options);
  skr_strict_guard guard;
  skr_begin_strict(env, options.strict, &guard);
  if (status == SKR_OK)
    status = read_and_record(context, from, &options, document);
  skr_end_strict(env, &guard);
  if (status == SKR_OK)
    *loaded = document;
  else
    skr_document_destroy(document);
  return status;
}

skr_status skr_document_load_file(skr_context *context, const char *path,
                                  const skr_document_options *options, skr_document **document) {
  *document = NULL;
  if (!path)
    return skr_fail(skr_env_of(context), SKR_ERROR_ARGUMENT, "the document's path is NULL");
  return load(context, (source){.path = path}, options, document);
}

skr_status skr_document_load(skr_context *context, const void *bytes, size_t size,
                             const skr_document_options *options, skr_document **document) {
  *document = NULL;
  if (!bytes && size)
    return skr_fail(skr_env_of(context), SKR_ERROR_ARGUMENT, "the document's bytes are NULL");
  return load(context, (source){.bytes = bytes ? bytes : "", .size = size}, options, document);
}

void skr_document_destroy(skr_document *document) {
  if (!document)
    return;
  skr_picture_release(document->picture);
  skr_picture_release(document->hit_picture);
  skr_editor_destroy(document->editor);
  skr_svg_close(document->svg);
  skr_arena_free(&document->strings);
  skr_free(document);
}

// ---- Drawing

double skr_document_width(const skr_document *document) {
  return document->width;
}

double skr_document_height(const skr_document *document) {
  return document->height;
}

const skr_picture *skr_document_picture(const skr_document *document) {
  return document->picture;
}

skr_status skr_document_draw(skr_context *context, const skr_document *document,
                             const skr_affine *transform, const skr_pixels *target) {
  if (!target)
    return skr_fail(skr_env_of(context), SKR_ERROR_ARGUMENT, "the target is NULL");
  skr_view view = SKR_VIEW_INIT;
  view.transform =
      transform ? *transform
                : skr_scaling(target->width / document->width, target->height / document->height);
  return skr_picture_draw(context, document->picture, &view, target);
}

// ---- Elements

skr_status skr_document_require_tree(skr_context *context, const skr_document *document) {
  if (skr_editor_is_gathering(document->editor))
    return skr_fail(skr_env_of(context), SKR_ERROR_ARGUMENT,
                    "the document has edits that have not been ended");
  return document->svg ? SKR_OK
                       : skr_fail(skr_env_of(context), SKR_ERROR_ARGUMENT,
                                  "a document that was loaded with picture_only has no elements");
}

skr_status skr_document_list_elements(skr_context *context, const skr_document *document,
                                      skr_element_callback callback, void *user) {
  SKR_TRY(skr_document_require_tree(context, document));
  skr_element_list list = {0};
  const skr_status status = skr_svg_list_elements(document->svg, context, &list);
  for (size_t i = 0; status == SKR_OK && i < list.elements.count; i++) {
    const skr_listed_element *element = &list.elements.items[i];
    if (element->info.id && skr_box_exists(element->info.painted))
      callback(user, &element->info);
  }
  skr_free(list.elements.items);
  return status;
}

skr_status skr_document_element(skr_context *context, const skr_document *document, const char *id,
                                skr_element_info *info, skr_picture **picture) {
  skr_listed_element element = {0};
  if (picture)
    *picture = NULL;
  if (info)
    *info = element.info;
  SKR_TRY(skr_document_require_tree(context, document));
  SKR_TRY(skr_svg_find_listed(document->svg, context, id, &element));
  if (picture && id)
    SKR_TRY(skr_svg_record_listed(document->svg, context, &element, picture));
  else if (picture)
    *picture = skr_picture_retain(document->picture);
  if (info)
    *info = element.info;
  return SKR_OK;
}
