// The kernels, which share work out among groups and leave the sorting to the routines.
#include "program.h"

#include "routines.h"

static void add_constant(hs_stream *stream, const char *name, uint32_t value) {
  HS_ADD(stream, HS_CONSTANT, .name = name, .text = {hs_text(stream, "%u", value)});
}

static void begin_kernel(hs_stream *stream, sort_kernel kernel) {
  static const char *const names[] = SORT_KERNEL_NAMES;
  HS_ADD(stream, HS_KERNEL,
         .name = hs_text(stream, "hotsort%u_%s", stream->config.geometry.key_bits, names[kernel]));
  HS_ADD(stream, .code = HS_EACH_TASK);
}

static void end_kernel(hs_stream *stream) {
  hs_end(stream);
  hs_end(stream);
}

static void add_segments_kernel(hs_stream *stream) {
  begin_kernel(stream, SORT_SEGMENTS);
  hs_add_segments_task(stream);
  end_kernel(stream);
}

static void add_block_kernel(hs_stream *stream, sort_kernel kernel, const char *routine,
                             const char *arguments) {
  begin_kernel(stream, kernel);
  hs_let(stream, "first", "params.first + task * params.chunk");
  hs_let(stream, "rest", "params.count - task * params.chunk");
  hs_let(stream, "end", "first + (rest < params.chunk ? rest : params.chunk)");
  hs_call(stream, routine, arguments);
  end_kernel(stream);
}

static void add_merge_kernel(hs_stream *stream, sort_kernel kernel, const char *kind,
                             uint32_t most_scale) {
  begin_kernel(stream, kernel);
  hs_let(stream, "end", "params.first + params.count");
  hs_let(stream, "from", "task * params.chunk");
  hs_call_merge(stream, kind, "params.scale", most_scale,
                "params.first, end, params.span, from, from + params.chunk");
  end_kernel(stream);
}

hs_stream hs_build_program(const hs_config *config, hs_kernels which) {
  const sort_geometry *geometry = &config->geometry;
  hs_stream program = {.config = *config};
  hs_stream *stream = &program;
  add_constant(stream, "SLABS", sort_slabs(geometry));
  add_constant(stream, "SLAB_KEYS", geometry->lanes * geometry->keys_per_lane);
  add_constant(stream, "BLOCK_KEYS", sort_block_keys(geometry));
  add_constant(stream, "GROUP_KEYS", sort_group_keys(geometry));

  if (config->exchange != HS_EXCHANGE_VECTOR)
    hs_add_lane_routine(stream);
  hs_add_block_routines(stream);
  hs_add_merge_routines(stream);
  hs_add_run_routines(stream);

  if (which != HS_FOR_ARRAYS)
    add_segments_kernel(stream);
  if (which == HS_FOR_SEGMENTS)
    return program;
  add_block_kernel(stream, SORT_BLOCK_SORT, "sort_run", "first, end");
  add_merge_kernel(stream, SORT_FLIP_MERGE, "flip", geometry->flip_scale);
  add_merge_kernel(stream, SORT_HALF_MERGE, "half", geometry->half_scale);
  add_block_kernel(stream, SORT_BLOCK_CLEAN, "clean_run", "first, end, params.chunk");
  return program;
}
