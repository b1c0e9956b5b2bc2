// The directions of a paragraph's letters, by Unicode's bidirectional algorithm.
#pragma once

#include "text/passage.h"

// Sets the levels of the letters of one paragraph, and its direction if that was left open.
skr_status skr_resolve_levels(skr_typesetter *typesetter, skr_passage *passage, size_t first,
                              size_t end);
