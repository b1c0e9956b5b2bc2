// Stacks the animations of one attribute; see sandwich.h. The one that began last is on top, and of
// two that began together, the later in the document. Those under one that replaces the value are
// never evaluated.
#include "svg/animation/sandwich.h"

#include <stdlib.h>

static int compare_priorities(const void *first, const void *second) {
  const skr_sandwich_layer *a = *(skr_sandwich_layer *const *)first,
                           *b = *(skr_sandwich_layer *const *)second;
  if (a->sample.begin != b->sample.begin)
    return a->sample.begin < b->sample.begin ? -1 : 1;
  return a->timing < b->timing ? -1 : a->timing > b->timing;
}

// Moves the layers that have an effect to the front, from the bottom up, and returns their number.
static size_t sample_layers(skr_sandwich_layer **layers, size_t count, skr_time time) {
  size_t active = 0;
  for (size_t i = 0; i < count; i++) {
    skr_sandwich_layer *layer = layers[i];
    if (skr_sample_timing(layer->timing, time, &layer->sample)) {
      layers[i] = layers[active];
      layers[active++] = layer;
    }
  }
  if (active > 1)
    qsort((void *)layers, active, sizeof(skr_sandwich_layer *), compare_priorities);
  return active;
}

// The one value that the sum is, or NULL if it takes arithmetic.
static const char *plain_value(const skr_animation_function *function,
                               const skr_weighted_sum *sum) {
  return function->type != SKR_TYPE_TRANSFORM && sum->underlying_weight == 0 &&
                 sum->terms[0].weight == 1 && !sum->terms[1].text
             ? sum->terms[0].text
             : NULL;
}

// With `to` alone, a layer starts from the underlying value, and hides it once it has arrived.
static bool reads_underlying(const skr_sandwich_layer *layer) {
  const skr_animation_function *function = &layer->function;
  if (function->form != SKR_FORM_TO || function->additive)
    return function->additive;
  return skr_evaluate_function(function, layer->sample).underlying_weight != 0;
}

static skr_status set_attribute(skr_svg *svg, const skr_animation_function *function,
                                const char *text) {
  const size_t size = strlen(text);
  if (size > INT32_MAX)
    return skr_fail(svg->env, SKR_ERROR_INPUT, "an animated value is larger than 2 GiB");
  SKR_TRY(skr_svg_charge(svg, skr_svg_animated(svg, function->target)->attribute_count / 8));
  return skr_overlay_set(
      &svg->dom.overlay, svg->tree, function->target,
      (skr_attribute){.value = text, .length = (uint32_t)size, .name = function->attribute});
}

// ---- The three kinds of value

static skr_status apply_to_attribute(skr_svg *svg, skr_sandwich_layer *const *layers,
                                     size_t count) {
  const skr_animation_function *function = &layers[0]->function;
  const char *written = skr_node_get(function->target, function->attribute), *text = written;
  for (size_t i = 0; i < count; i++) {
    function = &layers[i]->function;
    const skr_weighted_sum sum = skr_evaluate_function(function, layers[i]->sample);
    const char *plain = plain_value(function, &sum);
    if (plain)
      text = plain;
    else
      SKR_TRY(skr_add_up_attribute(svg, function, &sum, text, &text));
  }
  return text != written ? set_attribute(svg, function, text) : SKR_OK;
}

static skr_status apply_to_property(skr_svg *svg, skr_sandwich_layer *const *layers, size_t count) {
  for (size_t i = 0; i < count; i++) {
    const skr_animation_function *function = &layers[i]->function;
    const skr_weighted_sum sum = skr_evaluate_function(function, layers[i]->sample);
    const char *plain = plain_value(function, &sum);
    if (plain)
      SKR_TRY(set_attribute(svg, function, plain));
    else if (sum.terms[0].text)
      SKR_TRY(skr_overlay_add_sum(&svg->dom.overlay, svg->tree, function->target,
                                  function->attribute, &sum));
  }
  return SKR_OK;
}

static skr_status apply_to_motion(skr_svg *svg, skr_sandwich_layer *const *layers, size_t count) {
  skr_affine motion = SKR_IDENTITY;
  for (size_t i = 0; i < count; i++)
    SKR_TRY(skr_apply_motion(svg, &layers[i]->function, layers[i]->sample, &motion));
  return skr_overlay_set_motion(&svg->dom.overlay, svg->tree, layers[0]->function.target, motion);
}

skr_status skr_apply_sandwich(skr_svg *svg, skr_sandwich_layer **layers, size_t count,
                              skr_time time) {
  SKR_TRY(skr_svg_charge(svg, count));
  const size_t active = sample_layers(layers, count, time);
  if (active == 0)
    return SKR_OK;
  size_t bottom = active - 1;
  while (bottom > 0 && reads_underlying(layers[bottom]))
    bottom--;
  const skr_animation_function *function = &layers[0]->function;
  return (function->type == SKR_TYPE_MOTION ? apply_to_motion
          : skr_is_presentation_attribute(function->attribute)
              ? apply_to_property
              : apply_to_attribute)(svg, layers + bottom, active - bottom);
}
