// Runs of glyphs as text that can be selected and searched.
//
// Glyphs that are filled with a colour are shown as text. Those with any other paint, and those
// that end up in an image, are drawn as they are and get invisible text as well.
//
// A font that is a file goes to Cairo by name, and Cairo embeds a subset. All other glyphs join one
// Type 3 font that is made of their outlines. So Cairo never parses a font that came in a document.
#include "pdf/writer.h"

#include "base/utf8.h"
#include "filter/graph.h"

#include <cairo-ft.h>

// Cairo has no invisible text, and skips whatever is fainter than this.
static const skr_color INVISIBLE = {0.5F, 0.5F, 0.5F, 1.0F / 255};

// In points. FreeType refuses sizes far outside these.
static const double MIN_FONT_SIZE = 0.05, MAX_FONT_SIZE = 4000, MAX_POSITION = 1e6;

enum { GLYPH_BYTES = 64, SHOW_BYTES = 1024 }; // about what Cairo holds

// ---- The Type 3 font

// Its bytes are a key.
typedef struct skr_outline_glyph {
  skr_path *outline;
  double advance;
  uint64_t first_character; // so that glyphs with no outline have their own meanings
} skr_outline_glyph;

static const cairo_user_data_key_t owner_key;

static cairo_status_t draw_outline_glyph(cairo_scaled_font_t *font, unsigned long number,
                                         cairo_t *cairo, cairo_text_extents_t *extents) {
  const skr_pdf *pdf =
      cairo_font_face_get_user_data(cairo_scaled_font_get_font_face(font), &owner_key);
  if (!number || number > pdf->outline_glyphs.count) // Cairo asks for glyph 0 by itself
    return CAIRO_STATUS_SUCCESS;
  const skr_outline_glyph *glyph = &pdf->outline_glyphs.items[number - 1];
  extents->x_advance = glyph->advance;
  if (glyph->outline) {
    skr_pdf_add_path(cairo, glyph->outline, SKR_IDENTITY, /*stroked=*/false);
    cairo_fill(cairo);
  }
  return CAIRO_STATUS_SUCCESS;
}

static skr_status number_outline(skr_pdf *pdf, const skr_run_glyph *glyph, unsigned long *number) {
  const char *text = glyph->text ? glyph->text : "";
  const skr_outline_glyph key = {.outline = (skr_path *)glyph->outline,
                                 .advance = glyph->advance,
                                 .first_character = skr_utf8_next(&text)};
  uint32_t *known = skr_table_record(pdf->env, &pdf->outline_numbers, &pdf->arena, SKR_KEY_OF(key),
                                     sizeof *known);
  if (!known)
    return skr_memory_failure(pdf->env);
  if (!*known) {
    SKR_TRY(skr_array_push(pdf->env, &pdf->outline_glyphs, key));
    skr_path_retain(key.outline);
    *known = (uint32_t)pdf->outline_glyphs.count;
  }
  *number = *known;
  return SKR_OK;
}

void skr_pdf_free_fonts(skr_pdf *pdf) {
  cairo_font_face_destroy(pdf->outline_font);
  for (size_t i = 0; i < pdf->outline_glyphs.count; i++)
    skr_path_release(pdf->outline_glyphs.items[i].outline);
  skr_free(pdf->outline_glyphs.items);
  skr_free(pdf->outline_numbers.slots);
  skr_arena_free(&pdf->arena);
}

// ---- Showing glyphs

static skr_status select_outline_font(const skr_pdf_target *target) {
  skr_pdf *pdf = target->pdf;
  if (!pdf->outline_font) {
    pdf->outline_font = cairo_user_font_face_create();
    cairo_user_font_face_set_render_glyph_func(pdf->outline_font, draw_outline_glyph);
    SKR_TRY(skr_pdf_check(pdf,
                          cairo_font_face_set_user_data(pdf->outline_font, &owner_key, pdf, NULL)));
  }
  cairo_set_font_face(target->cairo, pdf->outline_font);
  return SKR_OK;
}

static skr_status select_font_file(const skr_pdf_target *target, const skr_run_glyph *glyph) {
  FcPattern *pattern = FcPatternCreate();
  const bool made = pattern &&
                    FcPatternAddString(pattern, FC_FILE, (const FcChar8 *)glyph->font_path) &&
                    FcPatternAddInteger(pattern, FC_INDEX, (int)glyph->font_index);
  if (made) {
    cairo_font_face_t *face = cairo_ft_font_face_create_for_pattern(pattern);
    cairo_set_font_face(target->cairo, face);
    cairo_font_face_destroy(face);
  }
  if (pattern)
    FcPatternDestroy(pattern);
  return skr_pdf_check(target->pdf, made ? CAIRO_STATUS_SUCCESS : CAIRO_STATUS_NO_MEMORY);
}

// Cairo fails on Unicode's noncharacters.
static const char *usable_text(const char *text) {
  for (const char *next = text; *next;) {
    const uint32_t c = skr_utf8_next(&next);
    if ((c & 0xfffe) == 0xfffe || (c >= 0xfdd0 && c <= 0xfdef) || (c >= 0xd800 && c <= 0xdfff))
      return "\xef\xbf\xbd";
  }
  return text;
}

// Glyphs of one font and size, in Cairo's form.
typedef struct shown_text {
  SKR_ARRAY(cairo_glyph_t) glyphs;
  SKR_ARRAY(cairo_text_cluster_t) clusters;
  SKR_ARRAY(char) text;
} shown_text;

static skr_status add_glyph(skr_pdf *pdf, shown_text *shown, const skr_run_glyph *glyph,
                            skr_affine placed) {
  cairo_glyph_t own = {.index = glyph->id, .x = placed.e, .y = placed.f};
  if (!glyph->font_path)
    SKR_TRY(number_outline(pdf, glyph, &own.index));
  SKR_TRY(skr_array_push(pdf->env, &shown->glyphs, own));
  if (glyph->text || !shown->clusters.count) {
    const char *text = glyph->text ? usable_text(glyph->text) : "";
    const size_t size = strlen(text);
    SKR_TRY(
        skr_array_push(pdf->env, &shown->clusters, (cairo_text_cluster_t){.num_bytes = (int)size}));
    SKR_TRY(skr_array_reserve(pdf->env, &shown->text, size + 1));
    memcpy(shown->text.items + shown->text.count, text, size + 1);
    shown->text.count += size;
  }
  shown->clusters.items[shown->clusters.count - 1].num_glyphs++;
  return SKR_OK;
}

static bool can_show(skr_affine placed) {
  const double size = skr_largest_scale(placed);
  const double thickness = fabs(placed.a * placed.d - placed.b * placed.c) / size;
  return thickness > MIN_FONT_SIZE && size < MAX_FONT_SIZE &&
         hypot(placed.e, placed.f) < MAX_POSITION;
}

static bool can_join(const skr_run_glyph *a, const skr_run_glyph *b) {
  const skr_affine m = a->transform;
  return a->font_path == b->font_path && a->font_index == b->font_index && a->shear == b->shear &&
         a->right_to_left == b->right_to_left &&
         skr_has_linear(b->transform, (skr_linear){m.a, m.b, m.c, m.d});
}

// Readers expect clusters from left to right, also in Hebrew and Arabic.
static skr_status show_in_one_font(const skr_pdf_target *target, skr_affine transform,
                                   const skr_run_glyph *glyphs, size_t count, shown_text *shown) {
  shown->glyphs.count = shown->clusters.count = shown->text.count = 0;
  for (size_t done = 0, size = 0; done < count; done += size) {
    size_t first = done;
    if (glyphs->right_to_left) // the last cluster that is left
      for (first = count - done - 1; first && !glyphs[first].text;)
        first--;
    size = (glyphs->right_to_left ? count - done : count) - first;
    for (size_t i = first; i < first + size; i++) {
      const skr_affine placed = skr_concat(transform, glyphs[i].transform);
      if (can_show(placed))
        SKR_TRY(add_glyph(target->pdf, shown, &glyphs[i], placed));
    }
  }
  if (!shown->glyphs.count)
    return SKR_OK;
  SKR_TRY(skr_pdf_charge(target->pdf, SHOW_BYTES + count * GLYPH_BYTES));
  SKR_TRY(glyphs->font_path ? select_font_file(target, glyphs) : select_outline_font(target));
  cairo_matrix_t matrix = skr_cairo_matrix(skr_concat(skr_concat(transform, glyphs->transform),
                                                      (skr_affine){1, 0, glyphs->shear, 1, 0, 0}));
  matrix.x0 = matrix.y0 = 0;
  cairo_set_font_matrix(target->cairo, &matrix);
  cairo_show_text_glyphs(target->cairo, shown->text.items, (int)shown->text.count,
                         shown->glyphs.items, (int)shown->glyphs.count, shown->clusters.items,
                         (int)shown->clusters.count, 0);
  return SKR_OK;
}

// Shows the run's glyphs from `first` up to `end`.
static skr_status show(const skr_pdf_target *target, const skr_pdf_node *run, size_t first,
                       size_t end, skr_color color) {
  const skr_run_glyph *glyphs = run->annotation->glyphs;
  shown_text shown = {0};
  skr_status status = SKR_OK;
  cairo_set_source_rgba(target->cairo, color.r, color.g, color.b, color.a);
  for (size_t next = first; first < end && status == SKR_OK; first = next) {
    while (next < end && can_join(&glyphs[first], &glyphs[next]))
      next++;
    status = show_in_one_font(target, run->info.transform, glyphs + first, next - first, &shown);
  }
  skr_free(shown.glyphs.items);
  skr_free(shown.clusters.items);
  skr_free(shown.text.items);
  return status;
}

// ---- Runs

static bool is_plain_fill_of(const skr_node_info *shape, const skr_run_glyph *glyph) {
  return shape->path == glyph->outline && !shape->stroke && !shape->gradient && !shape->image &&
         !shape->pattern.picture && can_show(shape->transform);
}

// Goes through the run's shapes and its glyphs side by side. A shape that is just the next glyph is
// left to the text, which is shown before any other shape is drawn, to keep their order.
skr_status skr_pdf_draw_run(const skr_pdf_target *target, const skr_pdf_node *run) {
  const skr_run_glyph *glyphs = run->annotation->glyphs;
  const size_t count = run->annotation->glyph_count;
  size_t shown = 0, matched = 0;
  skr_color color = INVISIBLE;
  skr_nodes children = run->info.children;
  for (skr_pdf_node child; skr_pdf_next(&children, &child);) {
    size_t next = matched;
    while (next < count && !glyphs[next].outline)
      next++;
    if (next < count && is_plain_fill_of(&child.info, &glyphs[next])) {
      color = child.info.color;
      matched = next + 1;
      continue;
    }
    SKR_TRY(show(target, run, shown, matched, color));
    shown = matched;
    SKR_TRY(skr_pdf_draw_node(target, &child));
  }
  while (matched < count && !glyphs[matched].outline)
    matched++;
  SKR_TRY(show(target, run, shown, matched, color));
  return show(target, run, matched, count, INVISIBLE);
}

// Whether the filter's result shows its source in place and sharp, as that of a shadow does. Text
// that a filter makes unreadable must not be left to be copied. The search is cut off at a depth
// that no ordinary filter reaches.
static bool keeps_source(const skr_filter_node *nodes, uint32_t index, int depth_left) {
  const skr_filter_node *node = &nodes[index];
  const skr_primitive kind = node->kind;
  const bool combines = kind == SKR_PRIMITIVE_COMPOSITE || kind == SKR_PRIMITIVE_BLEND;
  const bool recolors = kind == SKR_PRIMITIVE_MATRIX || kind == SKR_PRIMITIVE_TRANSFER;
  return kind == SKR_PRIMITIVE_SOURCE ||
         (depth_left && (combines || recolors) &&
          (keeps_source(nodes, node->inputs[0], depth_left - 1) ||
           (combines && keeps_source(nodes, node->inputs[1], depth_left - 1))));
}

skr_status skr_pdf_add_hidden_text(const skr_pdf_target *target, skr_nodes nodes, uint32_t depth) {
  enum { MAX_FILTER_DEPTH = 8 };
  for (skr_pdf_node node; target->holds_text && skr_pdf_next(&nodes, &node);) {
    const skr_filter *filter = node.info.effects ? node.info.effects->filter : NULL;
    SKR_TRY(skr_pdf_count_node(target->pdf, depth));
    if (!skr_rects_meet(node.info.box, target->area) ||
        (filter &&
         !keeps_source(filter->nodes.items, (uint32_t)filter->nodes.count - 1, MAX_FILTER_DEPTH)))
      continue;
    if (node.info.kind == SKR_NODE_GLYPHS && node.annotation)
      SKR_TRY(show(target, &node, 0, node.annotation->glyph_count, INVISIBLE));
    else
      SKR_TRY(skr_pdf_add_hidden_text(target, node.info.children, depth + 1));
  }
  return SKR_OK;
}
