// --out-dir: finds the inputs, gives each outputs of its own, and draws them on all cores.
#include "skrender/command.h"

#include "common/terminal.h"
#include "os/file.h"

#include <errno.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

typedef struct entry {
  char *input;
  output_set set;
  bool skipped; // it was refused before drawing began, or was given twice
} entry;

typedef struct batch {
  const command *options;
  entry *entries;
  size_t count, capacity;
  app_outputs outputs;
  size_t total; // of inputs, with those that could not be found
  atomic_size_t failures;
} batch;

// ---- Finding the inputs

static bool add_entry(batch *self, const char *path, const char *relative) {
  if (!app_make_room(&self->entries, &self->capacity, self->count, sizeof(entry)))
    return false;
  entry *added = &self->entries[self->count++];
  *added = (entry){.input = strdup(path)};
  char *output = app_join_path(self->options->out_dir, relative, app_stem_length(relative),
                               output_extension(self->options));
  const bool named =
      added->input && output && name_outputs(self->options, output, added->input, &added->set);
  free(output);
  return named;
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
  for (int i = 0; i < self->options->input_count; i++) {
    const char *path = self->options->inputs[i];
    skr_file_info info;
    const int error = skr_os_path_info(path, &info) ? 0 : errno;
    if (info.kind == SKR_FILE_FOLDER ? !app_walk_documents(path, visit, self)
                                     : !visit(self, path, path + skr_os_folder_length(path), error))
      return false;
  }
  return true;
}

// ---- Keeping the outputs apart

static void refuse(batch *self, entry *refused, const app_output *output, const char *why,
                   const char *other) {
  app_say("%s: not drawn, because %s %s %s", refused->input, output->path, why, other);
  refused->skipped = true;
  self->failures++;
}

// Of two inputs with one output, the first keeps it. A file that was given twice is drawn once.
// Returns false if there is no memory.
static bool assign_outputs(batch *self) {
  for (entry *next = self->entries; next < self->entries + self->count; next++)
    for (size_t i = 0; i < next->set.count && !next->skipped; i++) {
      app_output *output = &next->set.outputs[i];
      const app_output *owner = app_outputs_add(&self->outputs, output);
      if (!owner)
        return false;
      if (owner == output)
        continue;
      next->skipped = true;
      if (owner->source != next->input && app_same_file(owner->source, next->input))
        self->total--;
      else
        refuse(self, next, output, "is also the output of", owner->source);
    }
  return true;
}

static void protect_inputs(batch *self) {
  const entry *end = self->entries + self->count;
  for (const entry *next = self->entries; next < end; next++) {
    app_output *output = app_outputs_find(&self->outputs, next->input);
    if (output)
      output->needed_by = next->input;
  }
  for (entry *next = self->entries; next < end; next++)
    for (size_t i = 0; i < next->set.count && !next->skipped; i++)
      if (next->set.outputs[i].needed_by)
        refuse(self, next, &next->set.outputs[i], "is the input", next->set.outputs[i].needed_by);
}

// ---- Drawing

static void scan_entry(void *user, app_worker *worker, size_t index) {
  const batch *self = user;
  const char *input = self->entries[index].input;
  app_session_scan(&worker->session, &self->options->settings, input);
  if (!self->options->assignments.attributes.count) // only those can name more files
    return;
  skr_document *document = NULL;
  worker->session.protects = true;
  (void)load_input(self->options, worker, input, &document, &(app_error){""});
  worker->session.protects = false;
  skr_document_destroy(document);
}

static void draw_entry(void *user, app_worker *worker, size_t index) {
  batch *self = user;
  const entry *job = &self->entries[index];
  if (!job->skipped && !convert(self->options, worker, &job->set))
    self->failures++;
}

static bool draw_entries(batch *self, app_error *error) {
  const command *options = self->options;
  if (!find_inputs(self))
    return app_fail(error, "out of memory");
  if (!self->count)
    return app_fail(error, "found no SVG file to draw");
  if (!strstr(options->out_dir, SIZE_PLACEHOLDER) && !app_make_folder(options->out_dir, error))
    return false;
  if (!assign_outputs(self))
    return app_fail(error, "out of memory");
  protect_inputs(self);
  const app_jobs jobs = {.settings = &options->settings,
                         .count = self->count,
                         .run = draw_entry,
                         .user = self,
                         .outputs = &self->outputs,
                         .scan = self->count > 1 ? scan_entry : NULL,
                         .quiet = options->quiet,
                         .timeout_status = EXIT_FAILURE};
  return app_outputs_check_settings(&self->outputs, &options->settings, error) &&
         app_run_jobs(&jobs, error) &&
         (!self->failures ||
          app_fail(error, "%zu of %zu files failed", (size_t)self->failures, self->total));
}

bool convert_batch(const command *self, app_error *error) {
  batch all = {.options = self};
  const bool done = draw_entries(&all, error);
  app_outputs_free(&all.outputs);
  for (size_t i = 0; i < all.count; i++) {
    free(all.entries[i].input);
    output_set_free(&all.entries[i].set);
  }
  free(all.entries);
  return done;
}
