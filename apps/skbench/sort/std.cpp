#include "contenders.h"

#include <algorithm>

template <typename Key> static double sort_copy(const sort_work *work, Key *keys) {
  std::copy_n(static_cast<const Key *>(work->keys), work->count, keys);
  const double start = skr_now_ms();
  if (!work->segments)
    std::sort(keys, keys + work->count);
  for (const uint32_t *at = work->segments; at < work->segments + 2 * work->segment_count; at += 2)
    std::sort(keys + at[0], keys + at[0] + at[1]);
  return skr_now_ms() - start;
}

const char *sort_with_std(void *, const sort_work *work, void *sorted, double *ms) {
  *ms = work->key_bits == 64 ? sort_copy(work, static_cast<uint64_t *>(sorted))
                             : sort_copy(work, static_cast<uint32_t *>(sorted));
  return nullptr;
}
