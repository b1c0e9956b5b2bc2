// Emits the operation of one job: converts the primitive's parameters to the operands that
// kernels/formats/filter.h defines. Turbulence and lighting have files of their own.
//
// plan.h and execute.h define the terms.
#include "filter/execute.h"

double skr_filter_convert_channel(double value, bool linear) {
  if (!linear)
    return value;
  return value <= 0.04045 ? value / 12.92 : pow((value + 0.055) / 1.055, 2.4);
}

static skr_status emit_flood(skr_filter_executor *executor, skr_color color, bool linear) {
  const op_numbers op = {{(float)skr_filter_convert_channel(color.r, linear) * color.a,
                          (float)skr_filter_convert_channel(color.g, linear) * color.a,
                          (float)skr_filter_convert_channel(color.b, linear) * color.a, color.a}};
  return SKR_APPEND_OP(executor, OP_COLOR, op);
}

static void store_floats(float *to, const double *from, size_t count) {
  for (size_t i = 0; i < count; i++)
    to[i] = skr_kernel_float(from[i]);
}

static skr_status emit_numbers(skr_filter_executor *executor, filter_op_kind kind,
                               const double *numbers, size_t count) {
  void *operands = NULL;
  SKR_TRY(skr_filter_append_op(executor, kind, count * sizeof(float), &operands));
  store_floats(operands, numbers, count);
  return SKR_OK;
}

static size_t table_length(const skr_transfer *function) {
  const bool listed =
      function->kind == SKR_TRANSFER_TABLE || function->kind == SKR_TRANSFER_DISCRETE;
  return listed ? function->value_count : 0;
}

// The tables of the four functions follow the operands, one after another.
static skr_status emit_transfer(skr_filter_executor *executor, const skr_transfer *functions) {
  _Static_assert((int)SKR_TRANSFER_TABLE == TRANSFER_TABLE &&
                     (int)SKR_TRANSFER_POWER == TRANSFER_POWER,
                 "the kinds of transfer function are numbered alike");
  size_t count = 0;
  for (int channel = 0; channel < 4; channel++)
    count += table_length(&functions[channel]);
  void *operands = NULL;
  SKR_TRY(skr_filter_append_op(executor, OP_TRANSFER, sizeof(op_transfer) + count * sizeof(float),
                               &operands));
  op_transfer *op = operands;
  uint32_t first = 0;
  for (int channel = 0; channel < 4; channel++) {
    const skr_transfer *f = &functions[channel];
    op->functions[channel] = (transfer_function){.kind = f->kind,
                                                 .first = first,
                                                 .count = (uint32_t)table_length(f),
                                                 .factor = skr_kernel_float(f->factor),
                                                 .exponent = skr_kernel_float(f->exponent),
                                                 .offset = skr_kernel_float(f->offset)};
    store_floats((float *)(op + 1) + first, f->values, table_length(f));
    first += (uint32_t)table_length(f);
  }
  return SKR_OK;
}

// One formula serves all Porter-Duff operators; see op_numbers.
static skr_status emit_composite(skr_filter_executor *executor, skr_composite operation) {
  static const op_numbers factors[] = {
      [SKR_COMPOSITE_OVER] = {{1, 0, 1, -1}}, [SKR_COMPOSITE_IN] = {{0, 1, 0, 0}},
      [SKR_COMPOSITE_OUT] = {{1, -1, 0, 0}},  [SKR_COMPOSITE_ATOP] = {{0, 1, 1, -1}},
      [SKR_COMPOSITE_XOR] = {{1, -1, 1, -1}}, [SKR_COMPOSITE_LIGHTER] = {{1, 0, 1, 0}}};
  return SKR_APPEND_OP(executor, OP_COMPOSITE, factors[operation]);
}

// All arguments are pixel positions of the job on one axis. The tile spans `from` to `to`, and the
// need, the target and the window begin at `needed`, `origin` and `window`. Measuring from the
// first seam in the need keeps the kernel's numbers small, however far away the tile is.
static tile_axis tile_axis_of(double from, double to, double needed, double origin, double window) {
  const double period = to - from, seam = from + ceil((needed - from) / period) * period;
  return (tile_axis){.seam = skr_kernel_int(seam - origin),
                     .before = skr_kernel_int(origin + (to - seam) - window),
                     .after = skr_kernel_int(from - window),
                     .period = skr_kernel_int(period)};
}

static skr_status emit_tile(skr_filter_executor *executor, const skr_filter_job *job,
                            const skr_filter_image *window, skr_point origin) {
  const skr_rect tile = skr_filter_tile_pixels(executor->plan, job);
  const op_tile op = {
      .planes = window->planes,
      .axes = {tile_axis_of(tile.x0, tile.x1, job->need.x0, origin.x, window->box.x0),
               tile_axis_of(tile.y0, tile.y1, job->need.y0, origin.y, window->box.y0)}};
  return SKR_APPEND_OP(executor, OP_TILE, op);
}

// The window may be at a higher level than the job, so positions are scaled on their way into it.
static skr_status emit_displace(skr_filter_executor *executor, const skr_filter_job *job,
                                const skr_filter_image *window, skr_point origin) {
  const skr_filter_node *node = skr_filter_node_of(executor->plan, job);
  const skr_affine grid = skr_filter_grid_at(executor->plan, job->level);
  const double x = ldexp(1, -job->axes[0].input_levels), y = ldexp(1, -job->axes[1].input_levels);
  const op_displace op = {.from = {.planes = window->planes,
                                   .scale = {(float)x, (float)y},
                                   .origin = {skr_kernel_float(origin.x * x - window->box.x0),
                                              skr_kernel_float(origin.y * y - window->box.y0)}},
                          .scale = {skr_kernel_float(node->displace.scale.x * grid.a),
                                    skr_kernel_float(node->displace.scale.y * grid.d)},
                          .channels = {node->displace.x, node->displace.y}};
  return SKR_APPEND_OP(executor, OP_DISPLACE, op);
}

static skr_status emit_convolve(skr_filter_executor *executor, const skr_convolution *c,
                                op_planes from, filter_planes block_max) {
  // The kernels' SPREAD_* values are those of skr_spread, followed by SPREAD_NONE.
  static const uint32_t spreads[] = {[SKR_EDGE_DUPLICATE] = SKR_SPREAD_PAD,
                                     [SKR_EDGE_WRAP] = SKR_SPREAD_REPEAT,
                                     [SKR_EDGE_NONE] = SKR_SPREAD_REFLECT + 1};
  const uint32_t cells = c->columns * c->rows;
  void *operands = NULL;
  SKR_TRY(skr_filter_append_op(executor, OP_CONVOLVE, sizeof(op_convolve) + cells * sizeof(float),
                               &operands));
  op_convolve *op = operands;
  *op = (op_convolve){.from = from,
                      .block_max = block_max,
                      .columns = (int32_t)c->columns,
                      .rows = (int32_t)c->rows,
                      .target = {(int32_t)c->target_x, (int32_t)c->target_y},
                      .spread = spreads[c->edge_mode],
                      .preserve_alpha = c->preserve_alpha,
                      .bias = skr_kernel_float(c->bias)};
  // Filter Effects applies the matrix rotated by 180 degrees.
  float *weights = (float *)(op + 1);
  for (uint32_t i = 0; i < cells; i++)
    weights[i] = skr_kernel_float(c->weights[cells - 1 - i] / c->divisor);
  executor->cost += cells; // one multiply-add each
  return SKR_OK;
}

skr_status skr_filter_emit_operation(skr_filter_executor *executor, uint32_t job_index,
                                     skr_filter_request request) {
  const skr_filter_job *job = &executor->plan->jobs.items[job_index];
  const skr_filter_node *node = skr_filter_node_of(executor->plan, job);
  const skr_filter_result *result = &executor->results[job_index];
  const op_planes from = skr_filter_planes_at(&result->image, request.origin);
  switch (node->kind) {
  case SKR_PRIMITIVE_FLOOD:
    return emit_flood(executor, node->color, request.linear);
  case SKR_PRIMITIVE_TURBULENCE:
    return skr_filter_emit_turbulence(executor, job, request.origin);
  case SKR_PRIMITIVE_MATRIX:
    return emit_numbers(executor, OP_MATRIX, node->matrix, 20);
  case SKR_PRIMITIVE_TRANSFER:
    return emit_transfer(executor, node->functions);
  case SKR_PRIMITIVE_COMPOSITE:
    return emit_composite(executor, node->operation);
  case SKR_PRIMITIVE_BLEND:
    return skr_filter_append_op_copy(executor, OP_BLEND, &(uint32_t){node->mode}, sizeof(uint32_t));
  case SKR_PRIMITIVE_ARITHMETIC:
    return emit_numbers(executor, OP_ARITHMETIC, node->k, 4);
  case SKR_PRIMITIVE_TILE:
    return emit_tile(executor, job, &result->image, request.origin);
  case SKR_PRIMITIVE_DISPLACE:
    return emit_displace(executor, job, &result->image, request.origin);
  case SKR_PRIMITIVE_CONVOLVE:
    return emit_convolve(executor, &node->convolution, from, result->block_max);
  default: // SKR_PRIMITIVE_LIGHT; the other kinds are stored, or emit no operation
    return skr_filter_emit_lighting(executor, job, from, request.origin);
  }
}
