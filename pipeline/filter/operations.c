// The operands of each kind of node.
#include "filter/run.h"

double skr_fe_channel_in(double value, bool linear) {
  if (!linear)
    return value;
  return value <= 0.04045 ? value / 12.92 : pow((value + 0.055) / 1.055, 2.4);
}

static skr_status emit_flood(skr_fe_run *run, skr_color color, bool linear) {
  const op_numbers op = {{(float)skr_fe_channel_in(color.r, linear) * color.a,
                          (float)skr_fe_channel_in(color.g, linear) * color.a,
                          (float)skr_fe_channel_in(color.b, linear) * color.a, color.a}};
  return SKR_FE_APPEND(run, OP_COLOR, op);
}

static void store_floats(float *to, const double *from, size_t count) {
  for (size_t i = 0; i < count; i++)
    to[i] = skr_fe_float(from[i]);
}

static skr_status emit_numbers(skr_fe_run *run, filter_op_kind kind, const double *numbers,
                               size_t count) {
  void *operands = NULL;
  SKR_TRY(skr_fe_append(run, kind, count * sizeof(float), &operands));
  store_floats(operands, numbers, count);
  return SKR_OK;
}

static size_t values_of(const skr_transfer *function) {
  const bool listed =
      function->kind == SKR_TRANSFER_TABLE || function->kind == SKR_TRANSFER_DISCRETE;
  return listed ? function->value_count : 0;
}

static skr_status emit_transfer(skr_fe_run *run, const skr_transfer *functions) {
  _Static_assert((int)SKR_TRANSFER_TABLE == TRANSFER_TABLE &&
                     (int)SKR_TRANSFER_POWER == TRANSFER_POWER,
                 "the kinds of transfer function are numbered alike");
  size_t count = 0;
  for (int channel = 0; channel < 4; channel++)
    count += values_of(&functions[channel]);
  void *operands = NULL;
  SKR_TRY(skr_fe_append(run, OP_TRANSFER, sizeof(op_transfer) + count * sizeof(float), &operands));
  op_transfer *op = operands;
  uint32_t first = 0;
  for (int channel = 0; channel < 4; channel++) {
    const skr_transfer *f = &functions[channel];
    op->functions[channel] = (transfer_function){f->kind,
                                                 first,
                                                 (uint32_t)values_of(f),
                                                 skr_fe_float(f->factor),
                                                 skr_fe_float(f->exponent),
                                                 skr_fe_float(f->offset)};
    store_floats((float *)(op + 1) + first, f->values, values_of(f));
    first += (uint32_t)values_of(f);
  }
  return SKR_OK;
}

static skr_status emit_composite(skr_fe_run *run, skr_composite operation) {
  static const op_numbers factors[] = {
      [SKR_COMPOSITE_OVER] = {{1, 0, 1, -1}}, [SKR_COMPOSITE_IN] = {{0, 1, 0, 0}},
      [SKR_COMPOSITE_OUT] = {{1, -1, 0, 0}},  [SKR_COMPOSITE_ATOP] = {{0, 1, 1, -1}},
      [SKR_COMPOSITE_XOR] = {{1, -1, 1, -1}}, [SKR_COMPOSITE_LIGHTER] = {{1, 0, 1, 0}}};
  return SKR_FE_APPEND(run, OP_COMPOSITE, factors[operation]);
}

// All of the arguments are pixels of the job: the tile's span, the first that is needed, the
// target's first, and the window's first.
static tile_axis tile_axis_of(double from, double to, double needed, double origin, double window) {
  const double period = to - from, seam = from + ceil((needed - from) / period) * period;
  return (tile_axis){skr_fe_int(seam - origin), skr_fe_int(origin + (to - seam) - window),
                     skr_fe_int(from - window), skr_fe_int(period)};
}

static skr_status emit_tile(skr_fe_run *run, const skr_fe_job *job, const skr_fe_image *window,
                            skr_point origin) {
  const skr_rect tile = skr_fe_tile_of(run->plan, job);
  const op_tile op = {window->planes,
                      {tile_axis_of(tile.x0, tile.x1, job->need.x0, origin.x, window->box.x0),
                       tile_axis_of(tile.y0, tile.y1, job->need.y0, origin.y, window->box.y0)}};
  return SKR_FE_APPEND(run, OP_TILE, op);
}

static skr_status emit_displace(skr_fe_run *run, const skr_fe_job *job, const skr_fe_image *window,
                                skr_point origin) {
  const skr_fe *node = skr_fe_node_of(run->plan, job);
  const skr_affine grid = skr_fe_grid_at(run->plan, job->level);
  const double x = ldexp(1, -skr_fe_axis_of(run->plan, job->level, node, 0).coarser);
  const double y = ldexp(1, -skr_fe_axis_of(run->plan, job->level, node, 1).coarser);
  const op_displace op = {.from = {.planes = window->planes,
                                   .scale = {(float)x, (float)y},
                                   .origin = {skr_fe_float(origin.x * x - window->box.x0),
                                              skr_fe_float(origin.y * y - window->box.y0)}},
                          .scale = {skr_fe_float(node->displace.scale.x * grid.a),
                                    skr_fe_float(node->displace.scale.y * grid.d)},
                          .channels = {node->displace.x, node->displace.y}};
  return SKR_FE_APPEND(run, OP_DISPLACE, op);
}

static skr_status emit_convolve(skr_fe_run *run, const skr_convolution *c, op_planes from,
                                filter_planes block_max) {
  // As kernels/render/sample.h numbers them: those of skr_spread, and then none.
  static const uint32_t spreads[] = {[SKR_EDGE_DUPLICATE] = SKR_SPREAD_PAD,
                                     [SKR_EDGE_WRAP] = SKR_SPREAD_REPEAT,
                                     [SKR_EDGE_NONE] = SKR_SPREAD_REFLECT + 1};
  const uint32_t cells = c->columns * c->rows;
  void *operands = NULL;
  SKR_TRY(skr_fe_append(run, OP_CONVOLVE, sizeof(op_convolve) + cells * sizeof(float), &operands));
  op_convolve *op = operands;
  *op = (op_convolve){.from = from,
                      .block_max = block_max,
                      .columns = (int32_t)c->columns,
                      .rows = (int32_t)c->rows,
                      .target = {(int32_t)c->target_x, (int32_t)c->target_y},
                      .spread = spreads[c->edge_mode],
                      .preserve_alpha = c->preserve_alpha,
                      .bias = skr_fe_float(c->bias)};
  float *weights = (float *)(op + 1);
  for (uint32_t i = 0; i < cells; i++)
    weights[i] = skr_fe_float(c->weights[cells - 1 - i] / c->divisor);
  run->cost += cells;
  return SKR_OK;
}

skr_status skr_fe_emit_operation(skr_fe_run *run, uint32_t at, skr_fe_request request) {
  const skr_fe_job *job = &run->plan->jobs.items[at];
  const skr_fe *node = skr_fe_node_of(run->plan, job);
  const skr_fe_outcome *outcome = &run->outcomes[at];
  const op_planes from = skr_fe_planes_from(&outcome->image, request.origin);
  switch (node->kind) {
  case SKR_FE_FLOOD:
    return emit_flood(run, node->color, request.linear);
  case SKR_FE_TURBULENCE:
    return skr_fe_emit_noise(run, job, request.origin);
  case SKR_FE_MATRIX:
    return emit_numbers(run, OP_MATRIX, node->matrix, 20);
  case SKR_FE_TRANSFER:
    return emit_transfer(run, node->functions);
  case SKR_FE_COMPOSITE:
    return emit_composite(run, node->operation);
  case SKR_FE_BLEND:
    return skr_fe_append_copy(run, OP_BLEND, &(uint32_t){node->mode}, sizeof(uint32_t));
  case SKR_FE_ARITHMETIC:
    return emit_numbers(run, OP_ARITHMETIC, node->k, 4);
  case SKR_FE_TILE:
    return emit_tile(run, job, &outcome->image, request.origin);
  case SKR_FE_DISPLACE:
    return emit_displace(run, job, &outcome->image, request.origin);
  case SKR_FE_CONVOLVE:
    return emit_convolve(run, &node->convolution, from, outcome->block_max);
  default:
    return skr_fe_emit_light(run, job, from, request.origin);
  }
}
