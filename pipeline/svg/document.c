// The document level of the public API.
#include "svg/census.h"
#include "svg/shape/shape.h"

#include <stdio.h>
#include <string.h>

struct skr_document {
  skr_svg *svg; // NULL with picture_only
  skr_picture *picture;
  double width, height;
  skr_arena strings; // the copies that the options point to
};

// ---- Loading

// Replaces `*text`, which may be NULL, by a copy of its first `length` bytes or fewer.
static skr_status keep_text(skr_env *env, skr_arena *arena, const char **text, size_t length) {
  if (!*text)
    return SKR_OK;
  length = strnlen(*text, length);
  char *copy = skr_arena_alloc(env, arena, length + 1);
  if (!copy)
    return skr_memory_failure(env);
  memcpy(copy, *text, length);
  copy[length] = 0;
  *text = copy;
  return SKR_OK;
}

// `path` is the document's file, or NULL.
static skr_status keep_options(skr_env *env, skr_arena *arena, const char *path,
                               skr_document_options *options) {
  size_t length = PTRDIFF_MAX;
  SKR_TRY(keep_text(env, arena, &options->languages, length));
  SKR_TRY(keep_text(env, arena, &options->stylesheet, length));
  if (options->allowed_dir_count) {
    const char **dirs = skr_arena_alloc(env, arena, options->allowed_dir_count * sizeof(char *));
    if (!dirs)
      return skr_memory_failure(env);
    for (size_t i = 0; i < options->allowed_dir_count; i++) {
      dirs[i] = options->allowed_dirs[i];
      SKR_TRY(keep_text(env, arena, &dirs[i], length));
    }
    options->allowed_dirs = dirs;
  }
  if (path && !options->resources_dir) {
    const char *slash = strrchr(path, '/');
    options->resources_dir = slash ? path : ".";
    length = slash ? (size_t)(slash - path) + 1 : 1;
  }
  return keep_text(env, arena, &options->resources_dir, length);
}

static skr_status check_options(skr_env *env, const skr_document_options *options) {
  if (!(options->dpi > 0 && options->font_size > 0 && isfinite(options->dpi + options->font_size)))
    return skr_fail(env, SKR_ERROR_ARGUMENT, "the dpi and the font size must be positive");
  if (!(options->viewport_width >= 0 && options->viewport_height >= 0 &&
        isfinite(options->viewport_width + options->viewport_height)))
    return skr_fail(env, SKR_ERROR_ARGUMENT, "the viewport's size must be 0 or positive");
  if (options->allowed_dir_count && !options->allowed_dirs)
    return skr_fail(env, SKR_ERROR_ARGUMENT, "allowed_dirs is NULL, but its count is not 0");
  return SKR_OK;
}

// Where a document comes from: a file, or else memory.
typedef struct source {
  const char *path;
  const void *bytes;
  size_t size;
} source;

// Makes `*canvas`, also on failure. `undecoded` is as in skr_svg.
static skr_status record(skr_svg *svg, skr_image_batch *undecoded, skr_canvas **canvas) {
  skr_status status = skr_canvas_create(svg->context, canvas);
  if (status == SKR_OK)
    status = skr_svg_settle_size(svg, *canvas);
  if (status == SKR_OK)
    status = skr_svg_begin_recording(svg, svg->context, *canvas);
  svg->undecoded = undecoded;
  if (status == SKR_OK)
    status = skr_svg_read_ahead(svg);
  if (status == SKR_OK)
    status = skr_svg_root(svg);
  skr_svg_end_recording(svg);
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
  skr_svg *svg = document->svg;
  svg->options.error_position = NULL;
  skr_canvas *canvas = NULL;
  skr_image_batch undecoded = {0};
  bool broken = false;
  skr_status status =
      skr_svg_decode_images(svg, &undecoded, record(svg, &undecoded, &canvas), &broken);
  if (broken) {
    skr_canvas_destroy(canvas);
    status = record(svg, NULL, &canvas);
  }
  document->width = svg->width;
  document->height = svg->height;
  if (options->picture_only) {
    skr_svg_close(svg);
    document->svg = NULL;
  }
  if (status == SKR_OK)
    status = skr_canvas_finish(canvas, &document->picture);
  skr_canvas_destroy(canvas);
  return status;
}

typedef struct first_warning {
  bool given;
  uint32_t line;
  char message[512];
} first_warning;

static void keep_first_warning(void *user, uint32_t line, const char *message) {
  first_warning *first = user;
  if (first->given)
    return;
  first->given = true;
  first->line = line;
  (void)snprintf(first->message, sizeof first->message, "%s", message);
}

static skr_status read_strictly(skr_context *context, source from,
                                const skr_document_options *options, skr_document *document) {
  skr_env *env = skr_env_of(context);
  const skr_warning_callback callback = env->on_warning;
  void *const user = env->warning_user;
  first_warning first = {0};
  skr_context_on_warning(context, keep_first_warning, &first);
  const skr_status status = read_and_record(context, from, options, document);
  skr_context_on_warning(context, callback, user);
  if (status != SKR_OK || !first.given)
    return status;
  if (options->error_position)
    *options->error_position = (skr_position){first.line, 0};
  return skr_fail(env, SKR_ERROR_INPUT, "%s", first.message);
}

static skr_status load(skr_context *context, source from, const skr_document_options *given,
                       skr_document **loaded) {
  skr_env *env = skr_env_of(context);
  skr_document_options options = given ? *given : (skr_document_options)SKR_DOCUMENT_OPTIONS_INIT;
  if (options.error_position)
    *options.error_position = (skr_position){0, 0};
  SKR_TRY(check_options(env, &options));
  skr_document *document = skr_alloc_zeroed(env, 1, sizeof *document);
  if (!document)
    return skr_memory_failure(env);
  skr_status status = keep_options(env, &document->strings, from.path, &options);
  if (status == SKR_OK)
    status = (options.strict ? read_strictly : read_and_record)(context, from, &options, document);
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

static skr_status need_tree(skr_context *context, const skr_document *document) {
  return document->svg ? SKR_OK
                       : skr_fail(skr_env_of(context), SKR_ERROR_ARGUMENT,
                                  "a document that was loaded with picture_only has no elements");
}

skr_status skr_document_list_elements(skr_context *context, const skr_document *document,
                                      skr_element_callback callback, void *user) {
  SKR_TRY(need_tree(context, document));
  skr_census census = {0};
  const skr_status status = skr_census_take(document->svg, context, &census);
  for (size_t i = 0; status == SKR_OK && i < census.entries.count; i++) {
    const skr_census_entry *entry = &census.entries.items[i];
    if (entry->info.id && skr_census_shows(entry))
      callback(user, &entry->info);
  }
  skr_free(census.entries.items);
  return status;
}

skr_status skr_document_element(skr_context *context, const skr_document *document, const char *id,
                                skr_element_info *info, skr_picture **picture) {
  skr_census_entry entry = {0};
  if (picture)
    *picture = NULL;
  if (info)
    *info = entry.info;
  SKR_TRY(need_tree(context, document));
  SKR_TRY(skr_census_find(document->svg, context, id, &entry));
  if (picture && id)
    SKR_TRY(skr_census_draw(document->svg, context, &entry, picture));
  else if (picture)
    *picture = skr_picture_retain(document->picture);
  if (info)
    *info = entry.info;
  return SKR_OK;
}
