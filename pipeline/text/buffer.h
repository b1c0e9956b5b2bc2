// Text on its way from characters to glyphs; the entry point of this folder.
//
//   1. The caller adds characters, each with its run style (run_style.h).
//   2. Shaping resolves their directions (bidi.c), cuts them into runs of one font and script
//      (itemize.c), and gives each run to HarfBuzz (shape.c). The result is a list of clusters.
//   3. The caller lays the clusters out, as SVG or as HTML does, and paints them (painter.h).
//
// Glyphs lie in the space of their line: x runs along it and y across it, from the alphabetic
// baseline downwards. A vertical line is that space turned a quarter clockwise.
#pragma once

#include "base/affine.h"
#include "text/run_style.h"

// The values of CSS's unicode-bidi that open an embedding.
typedef enum skr_embedding_kind {
  SKR_EMBED,
  SKR_ISOLATE,
  SKR_OVERRIDE,
  SKR_ISOLATE_OVERRIDE,
  SKR_ISOLATE_AUTO,
} skr_embedding_kind;

// A range of text with a direction of its own. Embeddings are numbered from 1, and 0 is none.
typedef struct skr_embedding {
  uint32_t outer; // the embedding that contains this one
  uint8_t depth;
  uint8_t kind; // skr_embedding_kind
  bool right_to_left;
} skr_embedding;

// How a character is separated from the one before it. Each kind includes those above it.
typedef enum skr_boundary {
  SKR_JOINED,        // not at all
  SKR_NO_LIGATURE,   // the two form no ligature, unless the script needs one
  SKR_NEW_RUN,       // they are not kerned
  SKR_NEW_PARAGRAPH, // they are neither joined nor reordered
} skr_boundary;

// What is known about a character besides its code point.
typedef struct skr_char_info {
  skr_run_style *style;
  uint32_t owner; // for the caller: the index of its SVG span or HTML inline
  uint32_t embedding;
  uint32_t source_line; // for warnings
  uint8_t boundary;     // skr_boundary
  uint8_t direction;    // skr_text_direction, of the paragraph that this character begins
  uint8_t bidi_level;   // set by shaping; odd where text runs right to left
} skr_char_info;

typedef struct skr_glyph {
  skr_font *font;
  float x, y; // from the cluster's left end
  float size;
  uint16_t id;
  bool upright; // turned back by a quarter, so that it stands upright in a vertical line
} skr_glyph;

// The smallest group of characters and glyphs that layout may move: a letter with its accents, or a
// ligature. Both ranges end where those of the next cluster begin.
typedef struct skr_cluster {
  uint32_t first_char, first_glyph;
  double advance;        // includes letter and word spacing, on the side that the text runs to
  double letter_spacing; // that part of the advance
} skr_cluster;

// All zeros is an empty buffer.
typedef struct skr_text_buffer {
  SKR_ARRAY(uint32_t) codepoints;
  SKR_ARRAY(skr_char_info) chars; // one for each code point
  SKR_ARRAY(skr_embedding) embeddings;
  SKR_ARRAY(skr_cluster) clusters; // in logical order, with an empty sentinel past the count
  SKR_ARRAY(skr_glyph) glyphs;
  SKR_ARRAY(uint32_t) visual_order; // see skr_text_buffer_reorder()
} skr_text_buffer;

// Empties the buffer, and keeps its memory.
void skr_text_buffer_clear(skr_text_buffer *buffer);
void skr_text_buffer_free(skr_text_buffer *buffer);

static inline skr_status skr_text_buffer_add(skr_env *env, skr_text_buffer *buffer, uint32_t c,
                                             skr_char_info info) {
  SKR_TRY(skr_array_reserve(env, &buffer->chars, 1));
  SKR_TRY(skr_array_push(env, &buffer->codepoints, c));
  buffer->chars.items[buffer->chars.count++] = info;
  return SKR_OK;
}

// Opens an embedding within `*embedding`, and sets that to the new one's number.
skr_status skr_text_buffer_embed(skr_env *env, skr_text_buffer *buffer, skr_embedding_kind kind,
                                 bool right_to_left, uint32_t *embedding);

// Makes the clusters and glyphs. Synthetic small capitals change the code points to upper case.
skr_status skr_text_buffer_shape(skr_typesetter *typesetter, skr_text_buffer *buffer);

// Fills `visual_order` with the indices of one line's clusters, from left to right.
skr_status skr_text_buffer_reorder(skr_env *env, skr_text_buffer *buffer, size_t first, size_t end);

// These two are about the first character of a cluster.
static inline const skr_char_info *skr_cluster_info(const skr_text_buffer *buffer, size_t cluster) {
  return &buffer->chars.items[buffer->clusters.items[cluster].first_char];
}

static inline uint32_t skr_cluster_codepoint(const skr_text_buffer *buffer, size_t cluster) {
  return buffer->codepoints.items[buffer->clusters.items[cluster].first_char];
}

static inline bool skr_runs_right_to_left(const skr_char_info *info) {
  return info->bidi_level % 2;
}

// The transform from the glyph's ems to the space of its cluster.
static inline skr_affine skr_glyph_placement(const skr_glyph *glyph) {
  return glyph->upright ? (skr_affine){0, -glyph->size, glyph->size, 0, glyph->x, glyph->y}
                        : (skr_affine){glyph->size, 0, 0, glyph->size, glyph->x, glyph->y};
}
