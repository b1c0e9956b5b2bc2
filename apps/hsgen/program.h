// The whole sorter as a stream.
#pragma once

#include "stream.h"

typedef enum hs_kernels { HS_ALL_KERNELS, HS_FOR_SEGMENTS, HS_FOR_ARRAYS } hs_kernels;

// Builds the kernels of kernels/formats/sort.h, in that order, for a config that has been checked.
hs_stream hs_build_program(const hs_config *config, hs_kernels which);
