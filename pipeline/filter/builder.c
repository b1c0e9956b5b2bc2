// The filter builder: checks each step and appends it to the graph.
#include "filter/graph.h"

#include <string.h>

struct skr_filter_builder {
  skr_env *env;
  skr_status status;
  skr_filter *filter; // NULL until it is needed
};

static const skr_rect everywhere = {-SKR_FE_FAR, -SKR_FE_FAR, SKR_FE_FAR, SKR_FE_FAR};

skr_status skr_filter_builder_create(skr_context *context, skr_filter_builder **builder) {
  skr_env *env = skr_env_of(context);
  *builder = skr_alloc_zeroed(env, 1, sizeof **builder);
  if (!*builder)
    return skr_memory_failure(env);
  (*builder)->env = env;
  return SKR_OK;
}

void skr_filter_builder_destroy(skr_filter_builder *builder) {
  if (builder)
    skr_filter_release(builder->filter);
  skr_free(builder);
}

static skr_status keep(skr_filter_builder *builder, skr_status status) {
  if (builder->status == SKR_OK)
    builder->status = status;
  return builder->status;
}

// Makes sure of a graph with its first two nodes.
static skr_status start(skr_filter_builder *builder) {
  if (builder->status != SKR_OK || builder->filter)
    return builder->status;
  skr_filter *filter = builder->filter = skr_alloc_zeroed(builder->env, 1, sizeof *filter);
  if (!filter)
    return keep(builder, skr_memory_failure(builder->env));
  atomic_init(&filter->references, 1);
  SKR_TRY(keep(builder, skr_array_reserve(builder->env, &filter->nodes, 4)));
  filter->nodes.items[SKR_FE_NOTHING_AT] =
      (skr_fe){.kind = SKR_FE_NOTHING,
               .region = everywhere,
               .spread = {SKR_NO_RECT, SKR_NO_RECT, SKR_NO_RECT}};
  filter->nodes.items[SKR_FE_SOURCE_AT] =
      (skr_fe){.kind = SKR_FE_SOURCE,
               .region = everywhere,
               .spread = {{0, 0, 0, 0}, SKR_NO_RECT, everywhere}};
  filter->nodes.count = 2;
  return SKR_OK;
}

skr_status skr_filter_builder_finish(skr_filter_builder *builder, skr_filter **filter) {
  const skr_status status = start(builder);
  *filter = status == SKR_OK ? builder->filter : NULL;
  if (status != SKR_OK)
    skr_filter_release(builder->filter);
  *builder = (skr_filter_builder){.env = builder->env};
  return status;
}

skr_filter_input skr_filter_builder_last(const skr_filter_builder *builder) {
  return builder->filter ? (skr_filter_input)builder->filter->nodes.count : SKR_FILTER_SOURCE;
}

static skr_status require(skr_filter_builder *builder, bool holds, const char *rule) {
  SKR_TRY(start(builder));
  return holds ? SKR_OK : keep(builder, skr_fail(builder->env, SKR_ERROR_ARGUMENT, "%s", rule));
}

static skr_status require_finite(skr_filter_builder *builder, const double *numbers, size_t count) {
  bool finite = numbers != NULL;
  for (size_t i = 0; finite && i < count; i++)
    finite = isfinite(numbers[i]);
  return require(builder, finite, "a filter step's numbers must be given, and finite");
}

#define REQUIRE_FINITE(builder, ...)                                                               \
  SKR_TRY(require_finite(builder, (const double[]){__VA_ARGS__},                                   \
                         SKR_COUNT_OF(((const double[]){__VA_ARGS__}))))

// Returns NULL if the builder has failed.
static void *copy(skr_filter_builder *builder, const void *bytes, size_t size) {
  void *block = skr_arena_alloc(builder->env, &builder->filter->arena, size);
  if (!block)
    keep(builder, skr_memory_failure(builder->env));
  return block ? memcpy(block, bytes, size) : NULL;
}

static skr_point within_reach(skr_point p) {
  return (skr_point){skr_clamp(p.x, -SKR_FE_FAR, SKR_FE_FAR),
                     skr_clamp(p.y, -SKR_FE_FAR, SKR_FE_FAR)};
}

static skr_rect box_within_reach(skr_rect box) {
  const skr_rect kept = skr_rect_intersect(everywhere, box);
  return skr_rect_empty(kept) ? SKR_NO_RECT : kept;
}

// Completes `node` from the step, of whose inputs it takes the first `arity`.
static skr_status add(skr_filter_builder *builder, const skr_filter_step *given, int arity,
                      skr_fe node) {
  skr_filter_step step = SKR_FILTER_STEP_INIT;
  if (given)
    step = *given;
  SKR_TRY(start(builder));
  const skr_filter_input last = skr_filter_builder_last(builder);
  for (int slot = 0; slot < arity; slot++) {
    const skr_filter_input input = slot ? step.second : step.input;
    SKR_TRY(require(builder, input <= last, "a filter step's input must be an earlier result"));
    node.inputs[slot] = (input == SKR_FILTER_PREVIOUS ? last : input) - 1;
  }
  node.linear = step.linear_light;
  node.region = box_within_reach(step.region);
  skr_fe_measure(&node, builder->filter->nodes.items);
  return keep(builder, skr_array_push(builder->env, &builder->filter->nodes, node));
}

static skr_color clamped(skr_color color) {
  return (skr_color){(float)skr_clamp(color.r, 0, 1), (float)skr_clamp(color.g, 0, 1),
                     (float)skr_clamp(color.b, 0, 1), (float)skr_clamp(color.a, 0, 1)};
}

skr_status skr_filter_flood(skr_filter_builder *builder, const skr_filter_step *step,
                            skr_color color) {
  REQUIRE_FINITE(builder, color.r, color.g, color.b, color.a);
  return add(builder, step, 0, (skr_fe){.kind = SKR_FE_FLOOD, .color = clamped(color)});
}

skr_status skr_filter_fragment(skr_filter_builder *builder, const skr_filter_step *step,
                               skr_fragment fragment, const skr_affine *transform) {
  const skr_affine m = transform ? *transform : SKR_IDENTITY;
  REQUIRE_FINITE(builder, m.a, m.b, m.c, m.d, m.e, m.f);
  if (!fragment || !skr_affine_usable(m))
    return skr_filter_flood(builder, step, (skr_color){0, 0, 0, 0});
  return add(builder, step, 0, (skr_fe){.kind = SKR_FE_FRAGMENT, .fragment = {fragment, m}});
}

skr_status skr_filter_turbulence(skr_filter_builder *builder, const skr_filter_step *step,
                                 const skr_turbulence *turbulence) {
  skr_turbulence noise = SKR_TURBULENCE_INIT;
  if (turbulence)
    noise = *turbulence;
  SKR_TRY(start(builder));
  REQUIRE_FINITE(builder, noise.frequency.x, noise.frequency.y);
  SKR_TRY(require(builder, noise.frequency.x >= 0 && noise.frequency.y >= 0,
                  "turbulence cannot have a negative frequency"));
  noise.frequency = within_reach(noise.frequency);
  return add(builder, step, 0, (skr_fe){.kind = SKR_FE_TURBULENCE, .turbulence = noise});
}

skr_status skr_filter_color_matrix(skr_filter_builder *builder, const skr_filter_step *step,
                                   const double matrix[20]) {
  SKR_TRY(require_finite(builder, matrix, 20));
  const double *kept = copy(builder, matrix, 20 * sizeof *matrix);
  return add(builder, step, 1, (skr_fe){.kind = SKR_FE_MATRIX, .matrix = kept});
}

static skr_status keep_function(skr_filter_builder *builder, skr_transfer *function) {
  SKR_TRY(require(builder, (unsigned)function->kind <= SKR_TRANSFER_POWER,
                  "unknown kind of transfer function"));
  if (function->kind == SKR_TRANSFER_POWER) {
    REQUIRE_FINITE(builder, function->factor, function->exponent, function->offset);
  } else if (function->kind == SKR_TRANSFER_IDENTITY || !function->value_count) {
    function->kind = SKR_TRANSFER_IDENTITY;
  } else {
    SKR_TRY(require_finite(builder, function->values, function->value_count));
    function->values = copy(builder, function->values, function->value_count * sizeof(double));
  }
  return builder->status;
}

skr_status skr_filter_transfer(skr_filter_builder *builder, const skr_filter_step *step,
                               const skr_transfer functions[4]) {
  SKR_TRY(require(builder, functions != NULL, "a transfer step needs its four functions"));
  skr_transfer *kept = copy(builder, functions, 4 * sizeof *functions);
  for (int channel = 0; kept && channel < 4; channel++)
    SKR_TRY(keep_function(builder, &kept[channel]));
  return add(builder, step, 1, (skr_fe){.kind = SKR_FE_TRANSFER, .functions = kept});
}

skr_status skr_filter_composite(skr_filter_builder *builder, const skr_filter_step *step,
                                skr_composite operation) {
  SKR_TRY(require(builder, (unsigned)operation <= SKR_COMPOSITE_LIGHTER,
                  "unknown compositing operation"));
  return add(builder, step, 2, (skr_fe){.kind = SKR_FE_COMPOSITE, .operation = operation});
}

skr_status skr_filter_blend(skr_filter_builder *builder, const skr_filter_step *step,
                            skr_blend mode) {
  SKR_TRY(require(builder, (unsigned)mode <= SKR_BLEND_LUMINOSITY,
                  "a filter blends by the modes of CSS Compositing alone"));
  if (mode == SKR_BLEND_NORMAL)
    return skr_filter_composite(builder, step, SKR_COMPOSITE_OVER);
  return add(builder, step, 2, (skr_fe){.kind = SKR_FE_BLEND, .mode = mode});
}

skr_status skr_filter_arithmetic(skr_filter_builder *builder, const skr_filter_step *step,
                                 const double k[4]) {
  SKR_TRY(require_finite(builder, k, 4));
  return add(builder, step, 2, (skr_fe){.kind = SKR_FE_ARITHMETIC, .k = {k[0], k[1], k[2], k[3]}});
}

static skr_status add_amount(skr_filter_builder *builder, const skr_filter_step *step,
                             skr_fe_kind kind, skr_point amount) {
  REQUIRE_FINITE(builder, amount.x, amount.y);
  SKR_TRY(require(builder, kind == SKR_FE_OFFSET || (amount.x >= 0 && amount.y >= 0),
                  "a deviation or a radius cannot be negative"));
  if (amount.x == 0 && amount.y == 0)
    kind = SKR_FE_OFFSET;
  return add(builder, step, 1, (skr_fe){.kind = kind, .amount = within_reach(amount)});
}

skr_status skr_filter_offset(skr_filter_builder *builder, const skr_filter_step *step, double dx,
                             double dy) {
  return add_amount(builder, step, SKR_FE_OFFSET, (skr_point){dx, dy});
}

skr_status skr_filter_blur(skr_filter_builder *builder, const skr_filter_step *step,
                           double deviation_x, double deviation_y) {
  return add_amount(builder, step, SKR_FE_BLUR, (skr_point){deviation_x, deviation_y});
}

skr_status skr_filter_dilate(skr_filter_builder *builder, const skr_filter_step *step,
                             double radius_x, double radius_y) {
  return add_amount(builder, step, SKR_FE_DILATE, (skr_point){radius_x, radius_y});
}

skr_status skr_filter_erode(skr_filter_builder *builder, const skr_filter_step *step,
                            double radius_x, double radius_y) {
  return add_amount(builder, step, SKR_FE_ERODE, (skr_point){radius_x, radius_y});
}

skr_status skr_filter_drop_shadow(skr_filter_builder *builder, const skr_filter_step *step,
                                  skr_point offset, skr_point deviation, skr_color color) {
  skr_filter_step outer = SKR_FILTER_STEP_INIT, inner = SKR_FILTER_STEP_INIT;
  if (step)
    outer = *step;
  SKR_TRY(start(builder));
  if (outer.input == SKR_FILTER_PREVIOUS)
    outer.input = skr_filter_builder_last(builder);
  inner.input = outer.input;
  skr_filter_blur(builder, &inner, deviation.x, deviation.y);
  skr_filter_offset(builder, NULL, offset.x, offset.y);
  inner.second = skr_filter_builder_last(builder);
  inner.input = SKR_FILTER_PREVIOUS;
  inner.linear_light = outer.linear_light;
  skr_filter_flood(builder, &inner, color);
  skr_filter_composite(builder, &inner, SKR_COMPOSITE_IN);
  outer.second = SKR_FILTER_PREVIOUS;
  return skr_filter_composite(builder, &outer, SKR_COMPOSITE_OVER);
}

skr_status skr_filter_tile(skr_filter_builder *builder, const skr_filter_step *step,
                           skr_rect tile) {
  REQUIRE_FINITE(builder, tile.x0, tile.y0, tile.x1, tile.y1);
  return add(builder, step, 1, (skr_fe){.kind = SKR_FE_TILE, .tile = box_within_reach(tile)});
}

skr_status skr_filter_displace(skr_filter_builder *builder, const skr_filter_step *step,
                               skr_point scale, skr_channel x, skr_channel y) {
  REQUIRE_FINITE(builder, scale.x, scale.y);
  SKR_TRY(require(builder, ((unsigned)x | (unsigned)y) <= SKR_CHANNEL_ALPHA, "unknown channel"));
  return add(builder, step, 2,
             (skr_fe){.kind = SKR_FE_DISPLACE, .displace = {within_reach(scale), x, y}});
}

skr_status skr_filter_convolve(skr_filter_builder *builder, const skr_filter_step *step,
                               const skr_convolution *convolution) {
  skr_convolution c = SKR_CONVOLUTION_INIT;
  if (convolution)
    c = *convolution;
  SKR_TRY(start(builder));
  const uint64_t cells = (uint64_t)c.columns * c.rows;
  SKR_TRY(require(builder, cells <= SKR_MOST_WEIGHTS, "a convolution has too many weights"));
  SKR_TRY(require(builder, c.target_x < c.columns && c.target_y < c.rows,
                  "a convolution's target must be one of its cells"));
  SKR_TRY(require(builder, c.divisor != 0, "a convolution's divisor cannot be 0"));
  SKR_TRY(require(builder, (unsigned)c.edge_mode <= SKR_EDGE_NONE, "unknown edge mode"));
  REQUIRE_FINITE(builder, c.divisor, c.bias);
  SKR_TRY(require_finite(builder, c.weights, cells));
  c.weights = copy(builder, c.weights, cells * sizeof *c.weights);
  return add(builder, step, 1, (skr_fe){.kind = SKR_FE_CONVOLVE, .convolution = c});
}

skr_status skr_filter_light(skr_filter_builder *builder, const skr_filter_step *step,
                            const skr_lighting *lighting) {
  skr_lighting l = SKR_LIGHTING_INIT;
  if (lighting)
    l = *lighting;
  SKR_TRY(start(builder));
  SKR_TRY(require(builder, (unsigned)l.light <= SKR_LIGHT_SPOT, "unknown kind of light"));
  REQUIRE_FINITE(builder, l.surface_scale, l.constant, l.shininess, l.color.r, l.color.g, l.color.b,
                 l.azimuth, l.elevation, l.focus, l.cone_degrees);
  SKR_TRY(require_finite(builder, l.position, 3));
  SKR_TRY(require_finite(builder, l.points_at, 3));
  l.color = clamped(l.color);
  const skr_lighting *kept = copy(builder, &l, sizeof l);
  return add(builder, step, 1, (skr_fe){.kind = SKR_FE_LIGHT, .lighting = kept});
}
