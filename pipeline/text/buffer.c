// A text buffer's memory, its embeddings, and the visual order of its clusters.
#include "text/buffer.h"

// Unicode's bidirectional algorithm has 125 levels, and an embedding may take two. It ignores
// deeper ones.
enum { MAX_EMBEDDING_DEPTH = 62 };

void skr_text_buffer_clear(skr_text_buffer *buffer) {
  buffer->codepoints.count = buffer->chars.count = buffer->embeddings.count = 0;
  buffer->clusters.count = buffer->glyphs.count = buffer->visual_order.count = 0;
}

void skr_text_buffer_free(skr_text_buffer *buffer) {
  skr_free(buffer->codepoints.items);
  skr_free(buffer->chars.items);
  skr_free(buffer->embeddings.items);
  skr_free(buffer->clusters.items);
  skr_free(buffer->glyphs.items);
  skr_free(buffer->visual_order.items);
}

skr_status skr_text_buffer_embed(skr_env *env, skr_text_buffer *buffer, skr_embedding_kind kind,
                                 bool right_to_left, uint32_t *embedding) {
  const uint8_t depth = *embedding ? buffer->embeddings.items[*embedding - 1].depth : 0;
  if (depth == MAX_EMBEDDING_DEPTH)
    return SKR_OK;
  SKR_TRY(skr_array_push(
      env, &buffer->embeddings,
      (skr_embedding){
          .outer = *embedding, .depth = depth + 1, .kind = kind, .right_to_left = right_to_left}));
  *embedding = buffer->embeddings.count;
  return SKR_OK;
}

static void reverse(uint32_t *first, uint32_t *end) {
  for (; first < --end; first++) {
    const uint32_t kept = *first;
    *first = *end;
    *end = kept;
  }
}

// Rule L2 of Unicode's annex 9: for each level from the highest down to 1, every sequence of
// clusters at that level or above is reversed.
skr_status skr_text_buffer_reorder(skr_env *env, skr_text_buffer *buffer, size_t first,
                                   size_t end) {
  const size_t count = end - first;
  buffer->visual_order.count = 0;
  SKR_TRY(skr_array_reserve(env, &buffer->visual_order, count));
  buffer->visual_order.count = count;
  uint32_t *order = buffer->visual_order.items;
  uint8_t highest = 0;
  for (size_t i = 0; i < count; i++) {
    order[i] = first + i;
    highest = SKR_MAX(highest, skr_cluster_info(buffer, first + i)->bidi_level);
  }
  for (uint8_t level = highest; level > 0; level--) {
    for (size_t start = 0, stop; start < count; start = stop + 1) {
      for (stop = start;
           stop < count && skr_cluster_info(buffer, order[stop])->bidi_level >= level;)
        stop++;
      if (stop > start)
        reverse(order + start, order + stop);
    }
  }
  return SKR_OK;
}
