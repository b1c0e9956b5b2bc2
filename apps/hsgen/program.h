// The whole sorter as a stream.
#pragma once

#include "stream.h"

// Builds the kernels of kernels/formats/sort.h, in that order, for a config that has been checked.
hs_stream hs_build_program(const hs_config *config, hs_kernels which);
