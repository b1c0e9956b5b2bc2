// Runs a filter.
#include "canvas/filter_pass.h"

skr_status skr_filter_apply(skr_frame *frame, const skr_filter *filter, const skr_content *source,
                            skr_affine transform, skr_rect wanted, skr_filtered *result) {
  (void)frame, (void)filter, (void)source, (void)transform, (void)wanted, (void)result;
  return SKR_ERROR_MISSING;
}
