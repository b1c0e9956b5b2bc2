// The directions of a paragraph's characters, by Unicode's bidirectional algorithm (annex 9).
#pragma once

#include "text/buffer.h"

// Sets the bidi levels of the characters from `first` up to `end`, which are one paragraph. If the
// paragraph's direction is automatic, this decides it.
skr_status skr_resolve_levels(skr_typesetter *typesetter, skr_text_buffer *buffer, size_t first,
                              size_t end);
