// A passage's memory, and the order of its clusters in a line.
#include "text/passage.h"

// Unicode's bidirectional algorithm ignores what lies deeper.
enum { DEEPEST_EMBEDDING = 62 };

void skr_passage_clear(skr_passage *passage) {
  passage->text.count = passage->letters.count = passage->embeddings.count = 0;
  passage->clusters.count = passage->glyphs.count = passage->order.count = 0;
}

void skr_passage_free(skr_passage *passage) {
  skr_free(passage->text.items);
  skr_free(passage->letters.items);
  skr_free(passage->embeddings.items);
  skr_free(passage->clusters.items);
  skr_free(passage->glyphs.items);
  skr_free(passage->order.items);
  *passage = (skr_passage){0};
}

skr_status skr_passage_embed(skr_env *env, skr_passage *passage, skr_embedding_kind kind,
                             bool leftwards, uint32_t *embedding) {
  const uint8_t depth = *embedding ? passage->embeddings.items[*embedding - 1].depth : 0;
  if (depth == DEEPEST_EMBEDDING)
    return SKR_OK;
  SKR_TRY(skr_array_push(env, &passage->embeddings,
                         (skr_embedding){*embedding, depth + 1, kind, leftwards}));
  *embedding = passage->embeddings.count;
  return SKR_OK;
}

static void reverse(uint32_t *first, uint32_t *end) {
  for (; first < --end; first++) {
    const uint32_t kept = *first;
    *first = *end;
    *end = kept;
  }
}

// Rule L2 of Unicode's annex 9.
skr_status skr_passage_reorder(skr_env *env, skr_passage *passage, size_t first, size_t end) {
  const size_t count = end - first;
  passage->order.count = 0;
  SKR_TRY(skr_array_reserve(env, &passage->order, count));
  passage->order.count = count;
  uint32_t *order = passage->order.items;
  uint8_t highest = 0;
  for (size_t i = 0; i < count; i++) {
    order[i] = first + i;
    highest = SKR_MAX(highest, skr_cluster_letter(passage, first + i)->level);
  }
  for (uint8_t level = highest; level > 0; level--) {
    for (size_t start = 0, stop; start < count; start = stop + 1) {
      for (stop = start; stop < count && skr_cluster_letter(passage, order[stop])->level >= level;)
        stop++;
      if (stop > start)
        reverse(order + start, order + stop);
    }
  }
  return SKR_OK;
}
