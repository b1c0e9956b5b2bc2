// A passage is text on its way from characters to glyphs: paragraphs of letters, each letter with
// its type. Shaping cuts it into clusters, the least pieces that layout may move apart.
//
// Glyphs lie in the space of their line: x runs along it and y across it, from the alphabetic
// baseline downwards. A vertical line is that space turned a quarter clockwise.
#pragma once

#include "base/affine.h"
#include "text/type.h"

// As CSS's unicode-bidi.
typedef enum skr_embedding_kind {
  SKR_EMBED,
  SKR_ISOLATE,
  SKR_OVERRIDE,
  SKR_ISOLATE_OVERRIDE,
  SKR_ISOLATE_AUTO,
} skr_embedding_kind;

// A stretch of text with a direction of its own.
typedef struct skr_embedding {
  uint32_t outer; // an embedding's number, or 0
  uint8_t depth;
  uint8_t kind; // skr_embedding_kind
  bool leftwards;
} skr_embedding;

typedef enum skr_boundary {
  SKR_JOINED,
  SKR_NO_LIGATURE,   // with the letter before, unless the script needs one
  SKR_NEW_RUN,       // no kerning reaches that letter either
  SKR_NEW_PARAGRAPH, // nor do joining and reordering
} skr_boundary;

typedef struct skr_letter {
  skr_type *type;
  uint32_t owner;     // the caller's
  uint32_t embedding; // its number, or 0
  uint32_t line;      // of the source, for warnings
  uint8_t boundary;   // skr_boundary
  uint8_t direction;  // skr_text_direction, of the paragraph that this letter begins
  uint8_t level;      // set by shaping; odd where text runs leftwards
} skr_letter;

typedef struct skr_glyph {
  skr_font *font;
  float x, y; // from the cluster's left end
  float size;
  uint16_t number;
  bool upright; // turned back, so that it stands in a vertical line
} skr_glyph;

// In the order of the text. A cluster's letters and glyphs end where those of the next begin, and
// there is a last, empty one past the count.
typedef struct skr_cluster {
  uint32_t letter, glyph;
  double advance; // with letter and word spacing, which lie on the side that the text runs to
  double spacing; // the letter spacing in that
} skr_cluster;

// All zeros is an empty one.
typedef struct skr_passage {
  SKR_ARRAY(uint32_t) text;
  SKR_ARRAY(skr_letter) letters;
  SKR_ARRAY(skr_embedding) embeddings; // numbered from 1
  SKR_ARRAY(skr_cluster) clusters;
  SKR_ARRAY(skr_glyph) glyphs;
  SKR_ARRAY(uint32_t) order; // see skr_passage_reorder()
} skr_passage;

// Empties it, and keeps its memory.
void skr_passage_clear(skr_passage *passage);
void skr_passage_free(skr_passage *passage);

static inline skr_status skr_passage_add(skr_env *env, skr_passage *passage, uint32_t c,
                                         skr_letter letter) {
  SKR_TRY(skr_array_reserve(env, &passage->letters, 1));
  SKR_TRY(skr_array_push(env, &passage->text, c));
  passage->letters.items[passage->letters.count++] = letter;
  return SKR_OK;
}

// Opens an embedding within `*embedding`, which becomes its number.
skr_status skr_passage_embed(skr_env *env, skr_passage *passage, skr_embedding_kind kind,
                             bool leftwards, uint32_t *embedding);

// Makes the clusters and glyphs. Synthetic small capitals change the text.
skr_status skr_passage_shape(skr_typesetter *typesetter, skr_passage *passage);

// Puts the numbers of a line's clusters into `order`, from left to right.
skr_status skr_passage_reorder(skr_env *env, skr_passage *passage, size_t first, size_t end);

static inline const skr_letter *skr_cluster_letter(const skr_passage *passage, size_t cluster) {
  return &passage->letters.items[passage->clusters.items[cluster].letter];
}

static inline uint32_t skr_cluster_character(const skr_passage *passage, size_t cluster) {
  return passage->text.items[passage->clusters.items[cluster].letter];
}

// From the glyph's ems to its cluster.
static inline skr_affine skr_glyph_placement(const skr_glyph *glyph) {
  return glyph->upright ? (skr_affine){0, -glyph->size, glyph->size, 0, glyph->x, glyph->y}
                        : (skr_affine){glyph->size, 0, 0, glyph->size, glyph->x, glyph->y};
}
