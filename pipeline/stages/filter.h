// The host side of the filter kernels. Each call completes the area of its `params` and launches
// it in slices, so that no launch, and no queue of them, outlasts a timeout by much.
#pragma once

#include "kernels/formats/filter.h"
#include "runtime/context.h"

// Counts work towards the drawing's limit. The launches below count their own.
skr_status skr_count_filter_work(skr_context *context, double units);

// `cost` is the program's work for one pixel, in about the time of a colour's multiply-add.
skr_status skr_launch_program(skr_context *context, const skr_buffer *heap, program_params params,
                              uint32_t cost);
skr_status skr_launch_blur(skr_context *context, const skr_buffer *heap, blur_params params);
skr_status skr_launch_morphology(skr_context *context, const skr_buffer *heap,
                                 morphology_params params);
