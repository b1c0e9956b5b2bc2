// A styling: colours and shaders by layer, and groups that become those of the render kernel when
// needed.
#include "draw/retained.h"

#include <stdlib.h>
#include <string.h>

skr_status skr_styling_create(skr_context *context, skr_styling **styling) {
  *styling = skr_alloc_zeroed(&context->env, 1, sizeof **styling);
  if (!*styling)
    return skr_memory_failure(&context->env);
  (*styling)->context = context;
  (*styling)->groups_changed = true;
  return SKR_OK;
}

void skr_styling_destroy(skr_styling *styling) {
  if (!styling)
    return;
  skr_styles_free(&styling->styles);
  skr_free(styling->groups.items);
  for (size_t i = 0; i < styling->shaders.count; i++)
    skr_picture_release(styling->shaders.items[i]);
  skr_free(styling->shaders.items);
  skr_free(styling);
}

void skr_styling_set_background(skr_styling *styling, skr_color color) {
  styling->background = skr_layer_color(skr_to_color16(color));
  styling->render = 0;
}

static skr_status have_layers(skr_styling *styling, uint32_t count) {
  skr_styles *styles = &styling->styles;
  if (count <= styles->layers.count)
    return SKR_OK;
  const size_t more = count - styles->layers.count;
  SKR_TRY(skr_array_reserve(&styling->context->env, &styles->layers, more));
  memset(styles->layers.items + styles->layers.count, 0, more * sizeof(style_layer));
  styles->layers.count = count;
  return SKR_OK;
}

skr_status skr_styling_set_colors(skr_styling *styling, uint32_t first, const skr_color *colors,
                                  size_t count) {
  if (!count)
    return SKR_OK;
  if (!colors || first >= SKR_LAYER_COUNT || count > SKR_LAYER_COUNT - first)
    return skr_fail(&styling->context->env, SKR_ERROR_ARGUMENT,
                    "the colours are NULL, or their layers from %u on are not below 2^24", first);
  const uint32_t end = first + (uint32_t)count;
  SKR_TRY(have_layers(styling, end));
  style_layer *layers = styling->styles.layers.items + first;
  bool faded = false;
  for (size_t i = 0; i < count; i++) {
    const layer_color color = skr_layer_color(skr_to_color16(colors[i]));
    faded |= (layers[i].color.a == UINT16_MAX) & (color.a < UINT16_MAX);
    layers[i].color = color;
  }
  for (size_t i = first; i < SKR_MIN(end, styling->shaders.count); i++) {
    skr_picture_release(styling->shaders.items[i]);
    styling->shaders.items[i] = NULL;
  }
  styling->faded |= faded;
  styling->changed_first = SKR_MIN(styling->changed_first, first);
  styling->changed_end = SKR_MAX(styling->changed_end, end);
  return SKR_OK;
}

skr_status skr_styling_set_color(skr_styling *styling, uint32_t layer, skr_color color) {
  return skr_styling_set_colors(styling, layer, &color, 1);
}

typedef struct skr_added_group {
  skr_layer_group given;
  size_t order; // in which it was added
} added_group;

// ---- Shaders

// Gives the layer the one shader of `canvas`, and destroys that.
static skr_status set_shader(skr_styling *styling, uint32_t layer, skr_canvas *canvas,
                             float opacity) {
  skr_picture *picture = NULL;
  skr_status status = skr_canvas_finish(canvas, &picture);
  skr_canvas_destroy(canvas);
  while (status == SKR_OK && styling->shaders.count <= layer && layer < SKR_LAYER_COUNT)
    status = skr_array_push(&styling->context->env, &styling->shaders, NULL);
  if (status == SKR_OK)
    status = skr_styling_set_color(styling, layer, (skr_color){.a = opacity});
  if (status != SKR_OK) {
    skr_picture_release(picture);
    return status;
  }
  styling->shaders.items[layer] = picture;
  styling->faded = true;
  return SKR_OK;
}

skr_status skr_styling_set_gradient(skr_styling *styling, uint32_t layer,
                                    const skr_gradient *gradient, float opacity) {
  skr_canvas *canvas = NULL;
  SKR_TRY(skr_canvas_create(styling->context, &canvas));
  skr_canvas_gradient(canvas, gradient, &(skr_shader){0});
  return set_shader(styling, layer, canvas, opacity);
}

skr_status skr_styling_set_image(skr_styling *styling, uint32_t layer, const skr_image *image,
                                 const skr_affine *transform, skr_sampling sampling,
                                 skr_spread spread, float opacity) {
  skr_canvas *canvas = NULL;
  SKR_TRY(skr_canvas_create(styling->context, &canvas));
  skr_canvas_image_shader(canvas, image, transform, sampling, spread, &(skr_shader){0});
  return set_shader(styling, layer, canvas, opacity);
}

skr_status skr_styling_lower_shaders(skr_styling *styling, skr_pass *pass, skr_point pan) {
  for (size_t i = 0; i < SKR_MIN(styling->shaders.count, styling->styles.layers.count); i++) {
    style_layer *layer = &styling->styles.layers.items[i];
    const skr_picture *picture = styling->shaders.items[i];
    layer->shader = 0;
    if (!picture)
      continue;
    const skr_scene_shader *shader = picture->shaders.items;
    skr_cursor cursor = {.transform = skr_concat(skr_translation(pan.x, pan.y), shader->transform),
                         .area = {0, 0, pass->width, pass->height}};
    SKR_TRY(skr_make_resident(pass->renderer, picture, &cursor.resident));
    SKR_TRY(skr_lower_shader(pass, shader, &cursor, &layer->shader));
    if (!layer->shader) // its transform has no inverse
      layer->color.a = 0;
  }
  return skr_imports_run(pass->renderer);
}

// ---- Groups

skr_status skr_styling_add_group(skr_styling *styling, const skr_layer_group *group) {
  skr_env *env = &styling->context->env;
  skr_layer_group own = group ? *group : (skr_layer_group)SKR_LAYER_GROUP_INIT;
  if (own.first >= own.end || own.end > SKR_LAYER_COUNT || own.clip_layers > own.end - own.first ||
      (unsigned)own.blend > SKR_BLEND_XOR)
    return skr_fail(env, SKR_ERROR_ARGUMENT,
                    "a group needs layers below 2^24, its clip among them, and a known blend mode");
  SKR_TRY(have_layers(styling, own.end));
  styling->groups_changed = true;
  const added_group added = {.given = own, .order = styling->groups.count};
  return skr_array_push(env, &styling->groups, added);
}

void skr_styling_clear_groups(skr_styling *styling) {
  styling->groups.count = 0;
  styling->groups_changed = true;
}

static int outer_first(const void *one, const void *other) {
  const added_group *a = one, *b = other;
  if (a->given.first != b->given.first)
    return a->given.first < b->given.first ? -1 : 1;
  if (a->given.end != b->given.end)
    return a->given.end > b->given.end ? -1 : 1;
  return a->order < b->order ? -1 : 1;
}

// Walks along the layers, in and out of the groups.
typedef struct nesting {
  skr_styles *styles;
  uint32_t layer, group;
} nesting;

// A group that is a mask is followed by the one that it masks.
static void advance_to(nesting *at, uint32_t layer) {
  for (;; at->layer++) {
    while (at->layer >= at->styles->groups.items[at->group].end) {
      const style_group *ended = &at->styles->groups.items[at->group];
      at->group = ended->flags & GROUP_IS_MASK ? at->group + 1 : ended->parent;
    }
    if (at->layer == layer)
      return;
    at->styles->layers.items[at->layer].group = at->group;
  }
}

static skr_status nest_group(skr_env *env, nesting *at, const skr_layer_group *given) {
  skr_styles *styles = at->styles;
  advance_to(at, given->first);
  style_group *parent = &styles->groups.items[at->group];
  if (given->end > parent->end)
    return skr_fail(env, SKR_ERROR_ARGUMENT, "the group of layers %u to %u overlaps another's end",
                    given->first, given->end);
  SKR_TRY(skr_check_limit(env, SKR_LIMIT_DEPTH, parent->depth + 1));
  if (given->blend != SKR_BLEND_NORMAL)
    parent->flags |= GROUP_ISOLATES;
  style_group group = {.parent = at->group,
                       .end = given->end,
                       .blend = given->blend,
                       .opacity = (float)skr_clamp(given->opacity, 0, 1)};
  at->group = (uint32_t)styles->groups.count;
  if (given->clip_layers) {
    SKR_TRY(skr_styles_add_group(env, styles,
                                 (style_group){.parent = group.parent,
                                               .end = given->first + given->clip_layers,
                                               .flags = GROUP_IS_MASK,
                                               .opacity = 1}));
    group.mask = at->group;
  }
  return skr_styles_add_group(env, styles, group);
}

skr_status skr_styling_prepare(skr_styling *styling, uint32_t layers) {
  skr_env *env = &styling->context->env;
  SKR_TRY(have_layers(styling, layers));
  if (!styling->groups_changed)
    return SKR_OK;
  styling->render = 0;
  const size_t layer_count = styling->styles.layers.count;
  const skr_status status = skr_styles_reset(env, &styling->styles);
  styling->styles.layers.count = layer_count;
  SKR_TRY(status);
  if (styling->groups.count)
    qsort(styling->groups.items, styling->groups.count, sizeof(added_group), outer_first);
  nesting at = {&styling->styles, 0, 0};
  for (size_t i = 0; i < styling->groups.count; i++)
    SKR_TRY(nest_group(env, &at, &styling->groups.items[i].given));
  advance_to(&at, (uint32_t)layer_count);
  styling->groups_changed = false;
  return SKR_OK;
}
