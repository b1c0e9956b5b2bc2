// Keeps compressed strips from one PNG to the next; see png_memory.h.
#include "codec/png_memory.h"

#include "base/memory.h"
#include "codec/encoder.h"

#include <string.h>

// A strip is filtered against the row above it, so the row after the last counts too.
void skr_png_memory_forget(skr_png_memory *memory, uint32_t first_row, uint32_t end_row) {
  if (!memory->strips)
    return;
  const uint32_t last = SKR_MIN(end_row / memory->strip_rows, memory->strip_count - 1);
  for (uint32_t i = first_row / memory->strip_rows; i <= last; i++) {
    skr_free(memory->strips[i].to);
    memory->strips[i].to = NULL;
  }
}

void skr_png_memory_free(skr_png_memory *memory) {
  skr_png_memory_forget(memory, 0, UINT32_MAX);
  skr_free(memory->strips);
  memory->strips = NULL;
}

static bool same_format(const skr_png_format *a, const skr_png_format *b) {
  return a->channels == b->channels && a->bit_depth == b->bit_depth &&
         a->color_count == b->color_count &&
         memcmp(a->colors, b->colors, a->color_count * sizeof *a->colors) == 0;
}

skr_status skr_png_memory_begin(skr_png_memory *memory, const skr_encoder *encoder,
                                const skr_png_format *format, uint32_t strip_rows) {
  if (memory->strips && memory->compression == encoder->options.compression &&
      same_format(&memory->format, format))
    return SKR_OK;
  skr_png_memory_free(memory);
  *memory = (skr_png_memory){.format = *format,
                             .compression = encoder->options.compression,
                             .strip_rows = strip_rows,
                             .strip_count = (encoder->height - 1) / strip_rows + 1};
  memory->strips = skr_alloc_zeroed(encoder->env, memory->strip_count, sizeof *memory->strips);
  return memory->strips ? SKR_OK : skr_memory_failure(encoder->env);
}

skr_status skr_png_memory_keep(skr_png_memory *memory, skr_env *env, uint32_t strip,
                               const skr_deflate_piece *piece) {
  skr_deflate_piece *kept = &memory->strips[strip];
  if (kept->to)
    return SKR_OK;
  *kept = *piece;
  kept->to = skr_alloc(env, piece->to_size, 1);
  if (!kept->to)
    return skr_memory_failure(env);
  memcpy(kept->to, piece->to, piece->to_size);
  return SKR_OK;
}
