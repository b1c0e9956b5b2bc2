#include "tests.h"

#include <stdio.h>

skr_stages *open_stages(uint32_t block_shift) {
  char setting[32];
  snprintf(setting, sizeof setting, "block_shift %u", block_shift);
  skr_stages *stages = NULL;
  assert_ok(skr_stages_of(new_context(setting, 0), &stages));
  return stages;
}

void close_stages(skr_stages *stages) {
  destroy_without_a_leak(stages->context, 0);
}

void *read_buffer(skr_stages *stages, const skr_buffer *buffer, size_t size) {
  void *bytes = calloc(size + 1, 1);
  if (!bytes)
    abort();
  assert_true(size <= buffer->size);
  if (size)
    assert_done(stages->context, skr_buffer_read(stages->device, buffer, 0, bytes, size));
  return bytes;
}

pool_copy copy_pool(skr_stages *stages) {
  const uint32_t shift = stages->device->config.block_shift, blocks = stages->pool.block_count;
  return (pool_copy){
      read_buffer(stages, &stages->pool.words, blocks * sizeof(uint32_t) << shift),
      read_buffer(stages, &stages->pool.header, sizeof(pool_header) + blocks * sizeof(block_entry)),
      shift, blocks};
}

void free_pool_copy(pool_copy *copy) {
  free(copy->words);
  free(copy->header);
}

const uint32_t *take_words(const pool_copy *copy, uint32_t *address, uint32_t words) {
  const uint32_t at = *address, block = at >> copy->block_shift;
  assert_true(block < copy->block_count && (at + words - 1) >> copy->block_shift == block);
  *address += words;
  if (*address >> copy->block_shift != block)
    *address = block_entries(copy->header)[block].next << copy->block_shift;
  return copy->words + at;
}

raster_head *make_rasters(skr_stages *stages, const filling *fillings, size_t count) {
  SKR_ARRAY(raster_command) commands = {0};
  for (size_t i = 0; i < count; i++) {
    skr_path *path = figure_path(shared_context, &fillings[i].fig);
    raster_command command = {.raster = (uint32_t)i,
                              .flags = fillings[i].even_odd ? KEY_EVEN_ODD : 0,
                              .box = fillings[i].box};
    assert_done(stages->context, skr_upload_paths(stages, &path, 1, &command.path));
    skr_command_set_prepared(&command, &(skr_prepared){.path = path, .transform = SKR_IDENTITY});
    PUSH(&commands, command);
    skr_path_release(path);
  }
  pool_header header;
  for (bool replay = true; replay;) {
    assert_done(stages->context, skr_stages_begin(stages));
    assert_done(stages->context, skr_make_rasters(stages, commands.items, count, count, NO_COHORT));
    assert_done(stages->context, skr_stages_check(stages, false, &header, &replay));
    assert_true(stages->context->stats.replays < 8);
  }
  free(commands.items);
  return read_buffer(stages, &stages->rasters.table, count * sizeof(raster_head));
}

int main(int argc, char **argv) {
  static const test_group groups[] = {{"paths", run_path_tests},
                                      {"rasters", run_raster_tests},
                                      {"place", run_place_tests},
                                      {"heap", run_heap_tests},
                                      {0}};
  return run_on_device(groups, argc, argv);
}
