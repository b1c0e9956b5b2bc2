// --out-dir: finds the inputs, gives each an output of its own, and has a crew draw them.
#include "skrender/command.h"

#include "common/files.h"
#include "common/terminal.h"

#include <errno.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

typedef struct file_id {
  dev_t device;
  ino_t inode; // 0 if there is no such file
} file_id;

typedef struct entry {
  char *input, *output;
  file_id input_id, output_id;
  size_t place; // in the order that they were found
  bool dropped;
} entry;

typedef struct batch {
  const command *asked;
  entry *entries;
  size_t count, capacity;
  size_t total; // of inputs, with those that were refused at once
  atomic_size_t failures;
} batch;

// ---- Finding the inputs

static file_id identify(const char *path) {
  struct stat found;
  return stat(path, &found) == 0 && S_ISREG(found.st_mode) ? (file_id){found.st_dev, found.st_ino}
                                                           : (file_id){0};
}

static bool add_entry(batch *self, const char *path, const char *relative) {
  static const char *const endings[] = {
      [SKR_CODEC_PNG] = ".png", [SKR_CODEC_JPEG] = ".jpg", [SKR_CODEC_WEBP] = ".webp"};
  if (!app_make_room(&self->entries, &self->capacity, self->count, sizeof(entry)))
    return false;
  entry *added = &self->entries[self->count];
  *added =
      (entry){.input = strdup(path),
              .output = app_join_path(self->asked->out_dir, relative, app_stem_length(relative),
                                      endings[self->asked->settings.output.codec]),
              .place = self->count++};
  if (!added->input || !added->output)
    return false;
  added->input_id = identify(added->input);
  added->output_id = identify(added->output);
  return true;
}

static bool visit(void *user, const char *path, const char *relative, int error) {
  batch *self = user;
  self->total++;
  if (!error)
    return add_entry(self, path, relative);
  app_say("cannot read %s: %s", path, strerror(error));
  self->failures++;
  return true;
}

// Returns false if there is no memory.
static bool find_inputs(batch *self) {
  for (int i = 0; i < self->asked->input_count; i++) {
    const char *path = self->asked->inputs[i];
    struct stat found;
    const int error = stat(path, &found) == 0 ? 0 : errno;
    if (!error && S_ISDIR(found.st_mode) ? !app_walk_documents(path, visit, self)
                                         : !visit(self, path, basename(path), error))
      return false;
  }
  return true;
}

// ---- Keeping the outputs apart

static int order(uintmax_t a, uintmax_t b) {
  return (a > b) - (a < b);
}

static int by_id(file_id a, file_id b) {
  return a.device != b.device ? order(a.device, b.device) : order(a.inode, b.inode);
}

static int by_input(const void *a, const void *b) {
  return by_id(((const entry *)a)->input_id, ((const entry *)b)->input_id);
}

static int by_place(const void *a, const void *b) {
  return order(((const entry *)a)->place, ((const entry *)b)->place);
}

// Outputs that exist may be one file under two names.
static int compare_outputs(const entry *a, const entry *b) {
  if (a->output_id.inode || b->output_id.inode)
    return by_id(a->output_id, b->output_id);
  return strcmp(a->output, b->output);
}

static int by_output(const void *a, const void *b) {
  const int difference = compare_outputs(a, b);
  return difference ? difference : by_place(a, b);
}

static void refuse(batch *self, entry *refused, const char *why, const entry *other) {
  app_say("%s: not drawn, because %s %s %s", refused->input, refused->output, why, other->input);
  refused->dropped = true;
  self->failures++;
}

static void spare_inputs(batch *self) {
  qsort(self->entries, self->count, sizeof(entry), by_input);
  for (entry *next = self->entries; next < self->entries + self->count; next++) {
    const entry *victim = bsearch(&(entry){.input_id = next->output_id}, self->entries, self->count,
                                  sizeof(entry), by_input);
    if (victim && next->output_id.inode)
      refuse(self, next, "is the input", victim);
  }
}

// The first to be found keeps the name. A file that was given twice is drawn once.
static void separate_outputs(batch *self) {
  qsort(self->entries, self->count, sizeof(entry), by_output);
  const entry *owner = NULL;
  for (entry *next = self->entries; next < self->entries + self->count; next++) {
    if (next->dropped)
      continue;
    if (!owner || compare_outputs(owner, next) != 0) {
      owner = next;
    } else if (by_input(owner, next) != 0) {
      refuse(self, next, "is also the output of", owner);
    } else {
      next->dropped = true;
      self->total--;
    }
  }
}

// ---- Drawing

static void draw_entry(void *user, app_worker *worker, size_t index) {
  batch *self = user;
  const entry *job = &self->entries[index];
  if (!job->dropped && !convert(self->asked, worker, job->input, job->output))
    self->failures++;
}

static bool draw_entries(batch *self, app_error *error) {
  const command *asked = self->asked;
  if (!find_inputs(self))
    return app_fail(error, "out of memory");
  if (!self->count)
    return app_fail(error, "found no SVG file to draw");
  spare_inputs(self);
  separate_outputs(self);
  qsort(self->entries, self->count, sizeof(entry), by_place);
  if (!app_make_folder(asked->out_dir, error) ||
      !app_crew_run(&(app_crew){&asked->settings, self->count, draw_entry, self, asked->quiet, 1},
                    error))
    return false;
  return !self->failures ||
         app_fail(error, "%zu of %zu files failed", (size_t)self->failures, self->total);
}

int convert_batch(const command *self) {
  batch all = {.asked = self};
  app_error error;
  const bool done = draw_entries(&all, &error);
  if (!done)
    app_say("%s", error.text);
  for (size_t i = 0; i < all.count; i++) {
    free(all.entries[i].input);
    free(all.entries[i].output);
  }
  free(all.entries);
  return done ? 0 : 1;
}
