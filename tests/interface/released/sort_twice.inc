#include <skrender/context.h>
#include <skrender/sort.h>

skr_status sort_twice(skr_context *context) {
  uint32_t keys[] = {7, 3, 5, 9, 1}, offsets[] = {0, 3, 5};
  skr_status status = skr_sort_u32(context, keys, keys, 5, &(skr_sort_segments){offsets, 2});
  if (status == SKR_OK)                                  // 3 5 7, 1 9
    status = skr_sort_u32(context, keys, keys, 5, NULL); // 1 3 5 7 9
  return status;
}
