// The steps of the quick reader (quick_reader.c), for reading a document in segments.
#pragma once

#include "xml/builder.h"

typedef struct skr_quick_reader {
  skr_builder *builder;
  char *at, *end; // the byte at `end` is a zero or a '<', and none beyond it is looked at
  uint32_t line;
  char *written_to; // past the last closing quote that became a zero byte
} skr_quick_reader;

// Reads a tag, a comment, CDATA or an instruction, or the text up to the next of those.
skr_status skr_quick_read_next(skr_quick_reader *reader);

// Steps over an end tag, and tells the builder nothing. Returns false if it is malformed.
bool skr_quick_skip_end_tag(skr_quick_reader *reader);

// Undoes the reader's writing in a part of the text that it has read.
void skr_restore_quotes(char *from, const char *to);

// Goes on after the root's start tag, and reads most of its content on all threads (segments.c).
skr_status skr_read_in_segments(skr_quick_reader *reader, size_t segment_bytes);
