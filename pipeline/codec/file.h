// What the encoders may do with an skr_file, besides appending to it.
#pragma once

#include <skrender/encode.h>

// False for a device, a pipe and standard output.
bool skr_file_can_rewrite(const skr_file *file);

// Replaces bytes that have been written. Nothing may be appended afterwards.
skr_status skr_file_rewrite(skr_file *file, uint32_t offset, const void *bytes, size_t size);
