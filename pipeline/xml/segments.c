// Reads the inside of a large document on all threads.
//
// The text is cut into segments, each at a '<'. Threads read those ahead, with builders of their
// own, and know nothing of what is open there. They guess the usual case: that the segment begins
// at a real tag, that the namespaces are those of the root, and that text does not matter. What
// they keep are runs: whole elements that follow each other.
//
// Then the document is read in order. Where the reader comes to the start of a run and the guess
// holds, it adopts the run's nodes and jumps to its end. Everything else it reads itself, so the
// tree is the same as one thread's, and every error is found in the ordinary way. At last the
// threads give the adopted nodes their numbers and lines in the whole document.
#include "xml/quick_reader.h"

#include "base/parallel.h"
#include "base/scan.h"

enum {
  MAX_LEVELS = 64,        // reading ahead stops at deeper nesting
  ARENA_CHUNK = 16 << 10, // there are many arenas, so each may leave only little unused
};

// Lines, indices and numbers count from the segment's start.
typedef struct sibling_run {
  char *start, *end;
  skr_node *first, *last; // NULL while no element has ended
  uint32_t start_line, end_line;
  uint32_t end_index, last_number; // of all the nodes in it, and of the elements
  skr_adoption adoption;           // with no parent, it has not been adopted
  uint32_t line_shift;
} sibling_run;

typedef struct segment {
  char *start, *end;
  skr_env env;
  skr_builder builder;
  SKR_ARRAY(sibling_run) runs;
  bool adopted;               // the document's builder has its names and its arena
  size_t next_id, next_sheet; // the reader has passed those before these
} segment;

typedef struct segment_list {
  const skr_builder *document;
  SKR_ARRAY(segment) segments;
  _Atomic uint64_t element_count; // in those that have been read
} segment_list;

// Whether the children of this element are as the threads guess.
static bool fits_guess(const skr_open_element *parent) {
  return !parent->keeps_text && !parent->rebinds;
}

// ---- Reading ahead

// The runs that are under way: at level 0 that of the segment's outermost elements, and at each
// further level that of the children of an open element.
typedef struct open_runs {
  sibling_run levels[MAX_LEVELS];
  uint32_t innermost;
} open_runs;

// Whether text comes next that is kept or dropped according to elements outside the segment.
static bool meets_doubtful_text(const skr_quick_reader *r) {
  const skr_builder *builder = r->builder;
  const char *next = skr_skip_blanks(r->at);
  return !builder->open.items[builder->open.count - 1].keeps_text &&
         (*next != '<' || (r->end - next > 2 && memcmp(next, "<![", 3) == 0));
}

// Reads one item, and follows it in the runs. Returns false if reading ahead must stop.
static bool read_item(skr_quick_reader *r, open_runs *open) {
  const bool is_tag = r->at[0] == '<' && r->at[1] != '!' && r->at[1] != '?';
  sibling_run *run = &open->levels[open->innermost];
  if (is_tag && !run->first)
    *run = (sibling_run){.start = r->at, .start_line = r->line};
  if (open->innermost + 1 == MAX_LEVELS || (!is_tag && meets_doubtful_text(r)) ||
      skr_quick_read_next(r) != SKR_OK)
    return false;
  const uint32_t level = (uint32_t)r->builder->open.count - 1;
  const skr_open_element *parent = &r->builder->open.items[level];
  run = &open->levels[level];
  if (level > open->innermost) {
    *run = (sibling_run){0};
  } else if (is_tag && fits_guess(parent)) {
    run->first = (skr_node *)parent->node->first_child;
    run->last = parent->last_child;
    run->end = r->at;
    run->end_line = r->line;
    run->end_index = r->builder->tree->node_count;
    run->last_number = r->builder->element_count;
  }
  open->innermost = level;
  return true;
}

static bool keep_runs(segment *self, const open_runs *open) {
  for (uint32_t i = 0; i <= open->innermost; i++)
    if (open->levels[i].first && skr_array_push(&self->env, &self->runs, open->levels[i]) != SKR_OK)
      return false;
  return true;
}

// An end tag whose element began before the segment ends the outermost run, and a new one follows.
static void find_runs(segment *self, skr_quick_reader *r) {
  for (bool going = true; going;) {
    open_runs open = {.innermost = 0};
    skr_open_element *outside = &r->builder->open.items[0];
    outside->node->first_child = outside->last_child = NULL;
    while (going && r->at < r->end && (open.innermost || memcmp(r->at, "</", 2) != 0))
      going = read_item(r, &open);
    going = keep_runs(self, &open) && going && r->at < r->end && skr_quick_skip_end_tag(r);
  }
}

// Afterwards the segment's text is as it was, except within its runs.
static void read_ahead(void *user, uint32_t index, uint32_t worker) {
  (void)worker;
  segment_list *list = user;
  segment *self = &list->segments.items[index];
  if (list->element_count > self->env.limits[SKR_LIMIT_ELEMENTS] || skr_must_stop(&self->env) ||
      skr_builder_init_for_segment(&self->env, list->document, &self->builder) != SKR_OK)
    return;
  self->builder.tree->arena.fixed_chunk = ARENA_CHUNK;
  skr_quick_reader r = {
      .builder = &self->builder, .at = self->start, .end = self->end, .written_to = self->start};
  find_runs(self, &r);
  list->element_count += self->builder.element_count;
  char *from = self->start;
  for (size_t i = 0; i < self->runs.count; from = self->runs.items[i++].end)
    skr_restore_quotes(from, self->runs.items[i].start);
  skr_restore_quotes(from, r.written_to);
}

// ---- Reading in order

// The document lists its ids and style sheets in order, so these cannot wait for the threads.
static skr_status adopt_ids_and_sheets(skr_builder *builder, segment *from,
                                       const sibling_run *run) {
  const skr_pending_id *ids = from->builder.segment_ids.items;
  const skr_sheet_list *sheets = &from->builder.tree->sheets;
  for (size_t *i = &from->next_id;
       *i < from->builder.segment_ids.count && ids[*i].node->index < run->end_index; ++*i)
    if (ids[*i].node->index >= run->first->index)
      SKR_TRY(skr_builder_queue_id(builder, ids[*i]));
  for (size_t *i = &from->next_sheet;
       *i < sheets->count && sheets->items[*i]->index < run->end_index; ++*i)
    if (sheets->items[*i]->index >= run->first->index)
      SKR_TRY(skr_array_push(builder->env, &builder->tree->sheets, sheets->items[*i]));
  return SKR_OK;
}

static skr_status adopt_run(skr_quick_reader *r, segment *from, sibling_run *run) {
  run->line_shift = r->line - run->start_line;
  r->line = run->end_line + run->line_shift;
  r->at = r->written_to = run->end;
  if (!from->adopted)
    SKR_TRY(skr_builder_adopt_tables(r->builder, from->builder.tree));
  from->adopted = true;
  SKR_TRY(skr_builder_adopt(r->builder, run->first, run->last, run->end_index - run->first->index,
                            run->last_number + 1 - run->first->number, &run->adoption));
  return adopt_ids_and_sheets(r->builder, from, run);
}

// Reads up to a run, and adopts it if it can. A run that begins inside a comment or CDATA is never
// arrived at: the reader then either passes over it, or gives up at one of its zero bytes.
static skr_status reach_run(skr_quick_reader *r, segment *from, sibling_run *run) {
  const skr_builder *builder = r->builder;
  skr_status status = SKR_OK;
  while (status == SKR_OK && builder->open.count > 0 && r->at < run->start)
    status = skr_quick_read_next(r);
  const size_t depth = builder->open.count;
  if (status == SKR_OK && depth > 0 && r->at == run->start &&
      fits_guess(&builder->open.items[depth - 1]) &&
      depth + MAX_LEVELS <= builder->env->limits[SKR_LIMIT_DEPTH])
    return adopt_run(r, from, run);
  skr_restore_quotes(run->start, run->end);
  return status;
}

// Each run is either adopted or has its text restored, also after a failure. A segment of which
// nothing is adopted is freed at once, which makes room for the nodes that replace its own.
static skr_status read_in_order(skr_quick_reader *r, const segment_list *list) {
  skr_status status = SKR_OK;
  for (size_t i = 0; i < list->segments.count; i++) {
    segment *self = &list->segments.items[i];
    for (size_t j = 0; j < self->runs.count; j++) {
      sibling_run *run = &self->runs.items[j];
      if (status == SKR_OK)
        status = reach_run(r, self, run);
      else
        skr_restore_quotes(run->start, run->end);
    }
    if (!self->adopted)
      skr_builder_free(&self->builder);
  }
  return status == SKR_OK ? skr_check_clock(r->builder->env) : status;
}

// ---- Renumbering

// A name that is not listed has another number in each tree. The segment's own tree counts the
// tags.
static void renumber_node(const skr_tree *document, skr_tree *own, const sibling_run *run,
                          skr_node *node) {
  node->index += run->adoption.index_shift;
  node->line += run->line_shift;
  if (node->tag == SKR_TAG_CHARACTERS)
    return;
  node->number += run->adoption.number_shift;
  own->tag_counts[node->tag]++;
  for (uint32_t i = 0; i < node->attribute_count; i++) {
    uint32_t *name = &node->attributes[i].name;
    const char *unlisted = *name >= SKR_ATTR_COUNT ? skr_tree_attribute_name(own, *name) : NULL;
    if (unlisted)
      skr_tree_attribute_number(document, unlisted, name);
  }
}

static void renumber_segment(void *user, uint32_t index, uint32_t worker) {
  (void)worker;
  const segment_list *list = user;
  const segment *self = &list->segments.items[index];
  if (!self->adopted)
    return;
  skr_tree *own = self->builder.tree;
  memset(own->tag_counts, 0, sizeof own->tag_counts);
  for (size_t i = 0; i < self->runs.count; i++) {
    const sibling_run *run = &self->runs.items[i];
    for (const skr_node *top = run->adoption.parent ? run->first : NULL; top;
         top = top == run->last ? NULL : top->next) {
      ((skr_node *)top)->parent = run->adoption.parent;
      for (const skr_node *node = top; node; node = skr_node_following(node, top))
        renumber_node(list->document->tree, own, run, (skr_node *)node);
    }
  }
}

static void renumber(skr_builder *document, segment_list *list) {
  skr_parallel(document->env, (uint32_t)list->segments.count, renumber_segment, list);
  for (size_t i = 0; i < list->segments.count; i++) {
    const skr_tree *own = list->segments.items[i].builder.tree;
    for (size_t tag = 0; own && tag < SKR_TAG_COUNT; tag++)
      document->tree->tag_counts[tag] += own->tag_counts[tag];
  }
}

// ---- All steps

static skr_status cut_segments(const skr_quick_reader *r, size_t bytes, segment_list *list) {
  for (char *start = r->at, *end = NULL; start < r->end; start = end) {
    const size_t left = (size_t)(r->end - start);
    end = left > bytes ? memchr(start + bytes, '<', left - bytes) : NULL;
    end = end ? end : r->end;
    SKR_TRY(
        skr_array_push(r->builder->env, &list->segments, (segment){.start = start, .end = end}));
    skr_env_for_job(r->builder->env, &list->segments.items[list->segments.count - 1].env);
  }
  return SKR_OK;
}

skr_status skr_read_in_segments(skr_quick_reader *reader, size_t segment_bytes) {
  segment_list list = {.document = reader->builder};
  skr_status status = cut_segments(reader, segment_bytes, &list);
  if (status == SKR_OK) {
    skr_parallel(reader->builder->env, (uint32_t)list.segments.count, read_ahead, &list);
    status = read_in_order(reader, &list);
  }
  if (status == SKR_OK)
    renumber(reader->builder, &list);
  for (size_t i = 0; i < list.segments.count; i++) {
    skr_builder_free(&list.segments.items[i].builder);
    skr_free(list.segments.items[i].runs.items);
  }
  skr_free(list.segments.items);
  return status;
}
