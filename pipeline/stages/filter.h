// Launches the filter kernels. Each function fills in the `area` of its `params`, counts the work,
// and launches the kernel in slices of rows, so that a timeout is noticed soon.
#pragma once

#include "kernels/formats/filter.h"
#include "runtime/context.h"

// Counts work towards the drawing's limit. The launches below count their own.
skr_status skr_count_filter_work(skr_context *context, double units);

// `cost` is the program's time for one pixel. One unit of cost is about one multiply-add of a
// colour.
skr_status skr_launch_program(skr_context *context, const skr_buffer *heap, program_params params,
                              uint32_t cost);
skr_status skr_launch_blur(skr_context *context, const skr_buffer *heap, blur_params params);
skr_status skr_launch_morphology(skr_context *context, const skr_buffer *heap,
                                 morphology_params params);
