// The builder of skrender/filter.h: validates each step, and appends it to the graph as a node.
//
// The first failure is remembered, and every later call returns it. Tables and other arguments that
// the caller owns are copied into the filter's arena.
#include "filter/graph.h"

#include <string.h>

struct skr_filter_builder {
  skr_env *env;
  skr_status status;
  skr_filter *filter; // NULL until the first step
};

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

// Returns the builder's first failure, which may be this one.
static skr_status record_status(skr_filter_builder *builder, skr_status status) {
  if (builder->status == SKR_OK)
    builder->status = status;
  return builder->status;
}

// Creates the graph, with the two nodes that every filter has, unless it exists.
static skr_status ensure_graph(skr_filter_builder *builder) {
  if (builder->status != SKR_OK || builder->filter)
    return builder->status;
  skr_filter *filter = builder->filter = skr_alloc_zeroed(builder->env, 1, sizeof *filter);
  if (!filter)
    return record_status(builder, skr_memory_failure(builder->env));
  atomic_init(&filter->references, 1);
  SKR_TRY(record_status(builder, skr_array_reserve(builder->env, &filter->nodes, 4)));
  filter->nodes.items[SKR_TRANSPARENT_NODE] = (skr_filter_node){
      .kind = SKR_PRIMITIVE_TRANSPARENT,
      .region = SKR_FILTER_MAX_BOX,
      .bounds = {.reach = SKR_NO_RECT, .fixed = SKR_NO_RECT, .limit = SKR_NO_RECT}};
  filter->nodes.items[SKR_SOURCE_NODE] = (skr_filter_node){
      .kind = SKR_PRIMITIVE_SOURCE,
      .region = SKR_FILTER_MAX_BOX,
      .bounds = {.reach = {0, 0, 0, 0}, .fixed = SKR_NO_RECT, .limit = SKR_FILTER_MAX_BOX}};
  filter->nodes.count = 2;
  return SKR_OK;
}

skr_status skr_filter_builder_finish(skr_filter_builder *builder, skr_filter **filter) {
  const skr_status status = ensure_graph(builder);
  *filter = status == SKR_OK ? builder->filter : NULL;
  if (status != SKR_OK)
    skr_filter_release(builder->filter);
  *builder = (skr_filter_builder){.env = builder->env};
  return status;
}

skr_filter_input skr_filter_builder_last(const skr_filter_builder *builder) {
  return builder->filter ? (skr_filter_input)builder->filter->nodes.count : SKR_FILTER_SOURCE;
}

// Fails with the message `rule` unless the condition holds. On success the graph exists.
static skr_status require(skr_filter_builder *builder, bool holds, const char *rule) {
  SKR_TRY(ensure_graph(builder));
  return holds ? SKR_OK
               : record_status(builder, skr_fail(builder->env, SKR_ERROR_ARGUMENT, "%s", rule));
}

static skr_status require_finite(skr_filter_builder *builder, const double *numbers, size_t count) {
  bool finite = numbers != NULL;
  for (size_t i = 0; finite && i < count; i++)
    finite = isfinite(numbers[i]);
  return require(builder, finite, "a filter step's numbers must be present and finite");
}

#define REQUIRE_FINITE(builder, ...)                                                               \
  SKR_TRY(require_finite(builder, (const double[]){__VA_ARGS__},                                   \
                         SKR_COUNT_OF(((const double[]){__VA_ARGS__}))))

// Returns NULL, and records the failure, if memory runs out.
static void *copy_to_arena(skr_filter_builder *builder, const void *bytes, size_t size) {
  void *block = skr_arena_alloc(builder->env, &builder->filter->arena, size);
  if (!block)
    record_status(builder, skr_memory_failure(builder->env));
  return block ? memcpy(block, bytes, size) : NULL;
}

static skr_point clamp_point(skr_point p) {
  return (skr_point){skr_clamp(p.x, -SKR_FILTER_MAX_COORDINATE, SKR_FILTER_MAX_COORDINATE),
                     skr_clamp(p.y, -SKR_FILTER_MAX_COORDINATE, SKR_FILTER_MAX_COORDINATE)};
}

// Completes `node` with the step's inputs, colour space and subregion, and appends it.
static skr_status add_node(skr_filter_builder *builder, const skr_filter_step *given,
                           int input_count, skr_filter_node node) {
  const skr_filter_step step = given ? *given : (skr_filter_step)SKR_FILTER_STEP_INIT;
  SKR_TRY(ensure_graph(builder));
  const skr_filter_input last = skr_filter_builder_last(builder);
  for (int slot = 0; slot < input_count; slot++) {
    const skr_filter_input input = slot ? step.second : step.input;
    SKR_TRY(require(builder, input <= last, "a filter step's input must be an earlier result"));
    node.inputs[slot] = (input == SKR_FILTER_PREVIOUS ? last : input) - 1;
  }
  node.linear = step.linear_light;
  node.region = skr_filter_clip_box(SKR_FILTER_MAX_BOX, step.region);
  skr_filter_derive_bounds(&node, builder->filter->nodes.items);
  return record_status(builder, skr_array_push(builder->env, &builder->filter->nodes, node));
}

static skr_color clamp_color(skr_color color) {
  return (skr_color){(float)skr_clamp(color.r, 0, 1), (float)skr_clamp(color.g, 0, 1),
                     (float)skr_clamp(color.b, 0, 1), (float)skr_clamp(color.a, 0, 1)};
}

skr_status skr_filter_flood(skr_filter_builder *builder, const skr_filter_step *step,
                            skr_color color) {
  REQUIRE_FINITE(builder, color.r, color.g, color.b, color.a);
  return add_node(builder, step, /*input_count=*/0,
                  (skr_filter_node){.kind = SKR_PRIMITIVE_FLOOD, .color = clamp_color(color)});
}

skr_status skr_filter_fragment(skr_filter_builder *builder, const skr_filter_step *step,
                               skr_fragment fragment, const skr_affine *transform) {
  const skr_affine m = transform ? *transform : SKR_IDENTITY;
  REQUIRE_FINITE(builder, m.a, m.b, m.c, m.d, m.e, m.f);
  if (!fragment || !skr_affine_usable(m))
    return skr_filter_flood(builder, step, (skr_color){0, 0, 0, 0});
  return add_node(builder, step, /*input_count=*/0,
                  (skr_filter_node){.kind = SKR_PRIMITIVE_FRAGMENT,
                                    .fragment = {.id = fragment, .transform = m}});
}

skr_status skr_filter_turbulence(skr_filter_builder *builder, const skr_filter_step *step,
                                 const skr_turbulence *turbulence) {
  skr_turbulence noise = turbulence ? *turbulence : (skr_turbulence)SKR_TURBULENCE_INIT;
  REQUIRE_FINITE(builder, noise.frequency.x, noise.frequency.y);
  SKR_TRY(require(builder, noise.frequency.x >= 0 && noise.frequency.y >= 0,
                  "turbulence cannot have a negative frequency"));
  noise.frequency = clamp_point(noise.frequency);
  return add_node(builder, step, /*input_count=*/0,
                  (skr_filter_node){.kind = SKR_PRIMITIVE_TURBULENCE, .turbulence = noise});
}

skr_status skr_filter_color_matrix(skr_filter_builder *builder, const skr_filter_step *step,
                                   const double matrix[20]) {
  SKR_TRY(require_finite(builder, matrix, 20));
  const double *copy = copy_to_arena(builder, matrix, 20 * sizeof *matrix);
  return add_node(builder, step, /*input_count=*/1,
                  (skr_filter_node){.kind = SKR_PRIMITIVE_MATRIX, .matrix = copy});
}

static skr_status copy_function(skr_filter_builder *builder, skr_transfer *function) {
  SKR_TRY(require(builder, (unsigned)function->kind <= SKR_TRANSFER_POWER,
                  "unknown kind of transfer function"));
  if (function->kind == SKR_TRANSFER_POWER) {
    REQUIRE_FINITE(builder, function->factor, function->exponent, function->offset);
  } else if (function->kind == SKR_TRANSFER_IDENTITY || !function->value_count) {
    function->kind = SKR_TRANSFER_IDENTITY;
  } else {
    SKR_TRY(require_finite(builder, function->values, function->value_count));
    function->values =
        copy_to_arena(builder, function->values, function->value_count * sizeof(double));
  }
  return builder->status;
}

skr_status skr_filter_transfer(skr_filter_builder *builder, const skr_filter_step *step,
                               const skr_transfer functions[4]) {
  SKR_TRY(require(builder, functions != NULL, "a transfer step needs its four functions"));
  skr_transfer *copy = copy_to_arena(builder, functions, 4 * sizeof *functions);
  for (int channel = 0; copy && channel < 4; channel++)
    SKR_TRY(copy_function(builder, &copy[channel]));
  return add_node(builder, step, /*input_count=*/1,
                  (skr_filter_node){.kind = SKR_PRIMITIVE_TRANSFER, .functions = copy});
}

skr_status skr_filter_composite(skr_filter_builder *builder, const skr_filter_step *step,
                                skr_composite operation) {
  SKR_TRY(require(builder, (unsigned)operation <= SKR_COMPOSITE_LIGHTER,
                  "unknown compositing operation"));
  return add_node(builder, step, /*input_count=*/2,
                  (skr_filter_node){.kind = SKR_PRIMITIVE_COMPOSITE, .operation = operation});
}

skr_status skr_filter_blend(skr_filter_builder *builder, const skr_filter_step *step,
                            skr_blend mode) {
  SKR_TRY(require(builder, (unsigned)mode <= SKR_BLEND_LUMINOSITY,
                  "a filter can blend only with the modes of CSS Compositing"));
  if (mode == SKR_BLEND_NORMAL)
    return skr_filter_composite(builder, step, SKR_COMPOSITE_OVER);
  return add_node(builder, step, /*input_count=*/2,
                  (skr_filter_node){.kind = SKR_PRIMITIVE_BLEND, .mode = mode});
}

skr_status skr_filter_arithmetic(skr_filter_builder *builder, const skr_filter_step *step,
                                 const double k[4]) {
  SKR_TRY(require_finite(builder, k, 4));
  return add_node(
      builder, step, /*input_count=*/2,
      (skr_filter_node){.kind = SKR_PRIMITIVE_ARITHMETIC, .k = {k[0], k[1], k[2], k[3]}});
}

// An offset, a blur or a morphology. With an amount of 0 all three only copy their input, which an
// offset does at no cost.
static skr_status add_amount(skr_filter_builder *builder, const skr_filter_step *step,
                             skr_primitive kind, skr_point amount) {
  REQUIRE_FINITE(builder, amount.x, amount.y);
  SKR_TRY(require(builder, kind == SKR_PRIMITIVE_OFFSET || (amount.x >= 0 && amount.y >= 0),
                  "a deviation or a radius cannot be negative"));
  if (amount.x == 0 && amount.y == 0)
    kind = SKR_PRIMITIVE_OFFSET;
  return add_node(builder, step, /*input_count=*/1,
                  (skr_filter_node){.kind = kind, .amount = clamp_point(amount)});
}

skr_status skr_filter_offset(skr_filter_builder *builder, const skr_filter_step *step, double dx,
                             double dy) {
  return add_amount(builder, step, SKR_PRIMITIVE_OFFSET, (skr_point){dx, dy});
}

skr_status skr_filter_blur(skr_filter_builder *builder, const skr_filter_step *step,
                           double deviation_x, double deviation_y) {
  return add_amount(builder, step, SKR_PRIMITIVE_BLUR, (skr_point){deviation_x, deviation_y});
}

skr_status skr_filter_dilate(skr_filter_builder *builder, const skr_filter_step *step,
                             double radius_x, double radius_y) {
  return add_amount(builder, step, SKR_PRIMITIVE_DILATE, (skr_point){radius_x, radius_y});
}

skr_status skr_filter_erode(skr_filter_builder *builder, const skr_filter_step *step,
                            double radius_x, double radius_y) {
  return add_amount(builder, step, SKR_PRIMITIVE_ERODE, (skr_point){radius_x, radius_y});
}

// As Filter Effects defines it: blur the input, offset that, fill its shape with the colour, and
// put the input over the result. Only the last of these steps has the caller's subregion.
skr_status skr_filter_drop_shadow(skr_filter_builder *builder, const skr_filter_step *step,
                                  skr_point offset, skr_point deviation, skr_color color) {
  skr_filter_step outer = SKR_FILTER_STEP_INIT, inner = SKR_FILTER_STEP_INIT;
  if (step)
    outer = *step;
  SKR_TRY(ensure_graph(builder));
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
  return add_node(builder, step, /*input_count=*/1,
                  (skr_filter_node){.kind = SKR_PRIMITIVE_TILE,
                                    .tile = skr_filter_clip_box(SKR_FILTER_MAX_BOX, tile)});
}

skr_status skr_filter_displace(skr_filter_builder *builder, const skr_filter_step *step,
                               skr_point scale, skr_channel x, skr_channel y) {
  REQUIRE_FINITE(builder, scale.x, scale.y);
  SKR_TRY(require(builder, ((unsigned)x | (unsigned)y) <= SKR_CHANNEL_ALPHA, "unknown channel"));
  return add_node(builder, step, /*input_count=*/2,
                  (skr_filter_node){.kind = SKR_PRIMITIVE_DISPLACE,
                                    .displace = {.scale = clamp_point(scale), .x = x, .y = y}});
}

skr_status skr_filter_convolve(skr_filter_builder *builder, const skr_filter_step *step,
                               const skr_convolution *convolution) {
  skr_convolution c = convolution ? *convolution : (skr_convolution)SKR_CONVOLUTION_INIT;
  const uint64_t cells = (uint64_t)c.columns * c.rows;
  SKR_TRY(require(builder, cells <= SKR_MOST_WEIGHTS, "a convolution has too many weights"));
  SKR_TRY(require(builder, c.target_x < c.columns && c.target_y < c.rows,
                  "a convolution's target must be one of its cells"));
  SKR_TRY(require(builder, c.divisor != 0, "a convolution's divisor cannot be 0"));
  SKR_TRY(require(builder, (unsigned)c.edge_mode <= SKR_EDGE_NONE, "unknown edge mode"));
  REQUIRE_FINITE(builder, c.divisor, c.bias);
  SKR_TRY(require(builder, c.weights != NULL, "a convolution needs its weights"));
  SKR_TRY(require_finite(builder, c.weights, cells));
  c.weights = copy_to_arena(builder, c.weights, cells * sizeof *c.weights);
  return add_node(builder, step, /*input_count=*/1,
                  (skr_filter_node){.kind = SKR_PRIMITIVE_CONVOLVE, .convolution = c});
}

skr_status skr_filter_light(skr_filter_builder *builder, const skr_filter_step *step,
                            const skr_lighting *lighting) {
  skr_lighting l = lighting ? *lighting : (skr_lighting)SKR_LIGHTING_INIT;
  SKR_TRY(require(builder, (unsigned)l.light <= SKR_LIGHT_SPOT, "unknown kind of light"));
  REQUIRE_FINITE(builder, l.surface_scale, l.constant, l.shininess, l.color.r, l.color.g, l.color.b,
                 l.azimuth, l.elevation, l.focus, l.cone_degrees);
  SKR_TRY(require_finite(builder, l.position, 3));
  SKR_TRY(require_finite(builder, l.points_at, 3));
  l.color = clamp_color(l.color);
  const skr_lighting *copy = copy_to_arena(builder, &l, sizeof l);
  return add_node(builder, step, /*input_count=*/1,
                  (skr_filter_node){.kind = SKR_PRIMITIVE_LIGHT, .lighting = copy});
}
