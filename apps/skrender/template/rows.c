// --rows: draws one picture for each row of a table, from a template that each thread parses once.
//
// A row sets every field, so its picture does not depend on the rows that the thread drew before.
// Where it has no value, the field gets back what the template had.
#include "skrender/command.h"

#include "common/terminal.h"
#include "skrender/template/names.h"

#include <ctype.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

// The context keeps the last picture and its rasters, and redraws only what a row changes.
enum { CACHE_BYTES = 256 << 20 };

typedef struct run {
  const command *options;
  table rows;
  bool *names_output; // by column
  output_set *sets;   // by row; empty if the row has been refused
  app_outputs outputs;
  atomic_size_t failures;
  atomic_bool abandoned; // the template cannot be used, which has been said
} run;

// A thread's template. Its session keeps it.
typedef struct loaded {
  skr_document *document;
  field *fields;
  size_t field_count;
  bool *was_set; // by column
} loaded;

static void destroy_loaded(void *state) {
  loaded *self = state;
  for (size_t i = 0; i < self->field_count; i++)
    field_free(&self->fields[i]);
  skr_document_destroy(self->document);
  free(self->fields);
  free(self->was_set);
  free(self);
}

// ---- The template

// A column's name is the target of a text or, failing that, of an attribute. A spreadsheet may well
// have columns of its own, whose names are no selectors at all.
static void find_field(skr_context *context, skr_document *document, const char *name,
                       field *found) {
  for (int is_attribute = 0; is_attribute < 2 && *name && !found->count; is_attribute++) {
    app_error ignored;
    if (is_attribute && !strchr(name + 1, '.'))
      return;
    field_free(found);
    if (!field_find(context, document, name, strlen(name), is_attribute, found, &ignored))
      found->count = 0;
  }
}

// A header such as "Name" also finds the id "name".
static void find_column(skr_context *context, skr_document *document, const char *name,
                        field *found) {
  char lower[256] = "";
  for (size_t i = 0; name[i] && strlen(name) < sizeof lower; i++)
    lower[i] = (char)tolower((unsigned char)name[i]);
  find_field(context, document, name, found);
  find_field(context, document, lower, found);
}

static bool load_template(const run *self, app_worker *worker, loaded **template,
                          app_error *error) {
  const table *rows = &self->rows;
  app_session *session = &worker->session;
  app_session_drop_kept(session);
  loaded *own = *template = calloc(1, sizeof *own);
  if (!own)
    return app_fail(error, "out of memory");
  session->kept = own;
  session->destroy_kept = destroy_loaded;
  own->fields = calloc(rows->column_count + 1, sizeof *own->fields);
  own->was_set = calloc(rows->column_count + 1, sizeof *own->was_set);
  skr_context_set_cache_budget(session->context, CACHE_BYTES);
  const bool done = (own->fields && own->was_set) || app_fail(error, "out of memory");
  if (!done ||
      !load_input(self->options, worker, self->options->inputs[0], &own->document, error)) {
    app_session_drop_kept(session);
    return false;
  }
  for (; own->field_count < rows->column_count; own->field_count++)
    find_column(session->context, own->document, rows->columns[own->field_count],
                &own->fields[own->field_count]);
  return true;
}

// An empty cell is an empty text, but no value for an attribute.
static const char *value_of(const run *self, const loaded *template, size_t row, size_t column) {
  const char *cell = table_cell(&self->rows, row, column);
  return cell && (*cell || !template->fields[column].attribute) ? cell : NULL;
}

static bool needs_fresh_template(const run *self, const loaded *template, size_t row) {
  for (size_t i = 0; i < template->field_count; i++)
    if (template->was_set[i] && !value_of(self, template, row, i))
      return true;
  return false;
}

static bool fill_in(const run *self, app_worker *worker, loaded *template, size_t row,
                    app_error *error) {
  skr_context *context = worker->session.context;
  bool done = skr_document_begin_edits(context, template->document) == SKR_OK ||
              app_context_fail(context, error);
  for (size_t i = 0; i < template->field_count && done; i++) {
    const char *value = value_of(self, template, row, i);
    template->was_set[i] |= value &&template->fields[i].count;
    done = !value || field_set(context, template->document, &template->fields[i], value, error);
  }
  return end_edits(&worker->session, template->document, done, error);
}

// A column that fills nothing may be a misspelt one, so that is said.
static bool check_columns(const run *self, const loaded *template, app_error *error) {
  const command *options = self->options;
  size_t filling = 0;
  for (size_t i = 0; i < template->field_count; i++) {
    const char *name = self->rows.columns[i];
    filling += template->fields[i].count > 0;
    if (template->fields[i].count || self->names_output[i] || !*name)
      continue;
    app_fail(error, "%s: the column \"%s\" matches no element or attribute of %s",
             app_input_name(options->rows), name, options->inputs[0]);
    if (options->settings.document.strict)
      return false;
    if (!options->quiet)
      app_say("%s", error->text);
  }
  return filling || app_fail(error, "%s: no column matches an element of %s; name each after an id",
                             app_input_name(options->rows), options->inputs[0]);
}

static void check_template(void *user, app_worker *worker, size_t index) {
  (void)index;
  run *self = user;
  loaded *template = NULL;
  app_error error;
  self->abandoned =
      !load_template(self, worker, &template, &error) || !check_columns(self, template, &error);
  if (self->abandoned && !app_jobs_interrupted())
    app_say("%s", error.text);
}

// ---- The rows

static void report(run *self, size_t row, const app_error *error) {
  self->failures++;
  if (!app_jobs_interrupted())
    app_say("%s:%zu: %s", app_input_name(self->options->rows), self->rows.rows[row].number,
            error->text);
}

// The template's own warnings were given when it was checked.
static skr_document *prepare_row(const run *self, app_worker *worker, size_t row,
                                 app_error *error) {
  loaded *template = worker->session.kept;
  worker->muted = true;
  const bool ready = (template && !needs_fresh_template(self, template, row)) ||
                     load_template(self, worker, &template, error);
  worker->muted = false;
  worker->subject = self->sets[row].outputs->path;
  return ready && fill_in(self, worker, template, row, error) ? template->document : NULL;
}

// Finds the old outputs that a row uses as inputs. Those are then not written.
static void scan_row(void *user, app_worker *worker, size_t row) {
  const run *self = user;
  const loaded *template = worker->session.kept;
  bool names_files = !template;
  for (size_t i = 0; template && i < template->field_count; i++)
    names_files |= template->fields[i].attribute != NULL;
  worker->session.protects = true;
  if (names_files && self->sets[row].count)
    prepare_row(self, worker, row, &(app_error){""});
  worker->session.protects = false;
}

static void draw_row(void *user, app_worker *worker, size_t row) {
  run *self = user;
  const output_set *set = &self->sets[row];
  app_error error;
  if (!set->count)
    return;
  skr_document *document = prepare_row(self, worker, row, &error);
  if (!document || !draw_outputs(self->options, worker, document, set, &error))
    report(self, row, &error);
}

// Of two rows with one output, the first keeps it.
static bool name_row_outputs(run *self, size_t row, app_bytes *name, app_error *error) {
  const command *options = self->options;
  output_set *set = &self->sets[row];
  if (!name_row(options->output, &self->rows, row, name, error))
    return false;
  if (!name_outputs(options, name->data, options->inputs[0], set))
    return app_fail(error, "out of memory");
  for (size_t i = 0; i < set->count; i++)
    if (app_outputs_find(&self->outputs, set->outputs[i].path))
      return app_fail(error, "not drawn, because an earlier row has the output %s too",
                      set->outputs[i].path);
  return true;
}

// A row that cannot be named is reported, and the rest go on. Returns false if there is no memory.
static bool claim_outputs(run *self) {
  app_bytes name = {0};
  bool added = true;
  for (size_t row = 0; row < self->rows.row_count && added; row++) {
    output_set *set = &self->sets[row];
    app_error error;
    if (!name_row_outputs(self, row, &name, &error)) {
      report(self, row, &error);
      output_set_free(set);
      *set = (output_set){0};
    }
    for (size_t i = 0; i < set->count && added; i++)
      added = app_outputs_add(&self->outputs, &set->outputs[i]);
  }
  free(name.data);
  return added;
}

static bool draw_rows(run *self, app_error *error) {
  const command *options = self->options;
  const size_t count = self->rows.row_count;
  self->names_output = calloc(self->rows.column_count + 1, sizeof *self->names_output);
  self->sets = calloc(count, sizeof *self->sets);
  if (!self->names_output || !self->sets)
    return app_fail(error, "out of memory");
  if (!check_name_pattern(options->output, &self->rows, self->names_output, error))
    return false;
  if (!claim_outputs(self))
    return app_fail(error, "out of memory");
  app_jobs jobs = {.settings = &options->settings,
                   .count = 1,
                   .run = check_template,
                   .user = self,
                   .outputs = &self->outputs,
                   .quiet = options->quiet,
                   .timeout_status = EXIT_FAILURE};
  if (!app_outputs_check_settings(&self->outputs, &options->settings, error) ||
      !app_outputs_check_input(&self->outputs, options->inputs[0], error) ||
      !app_outputs_check_input(&self->outputs, options->rows, error) || !app_run_jobs(&jobs, error))
    return false;
  jobs.count = count;
  jobs.run = draw_row;
  jobs.scan = scan_row;
  if (self->abandoned)
    return app_fail(error, "no row was drawn");
  return app_run_jobs(&jobs, error) && (!self->failures || app_fail(error, "%zu of %zu rows failed",
                                                                    (size_t)self->failures, count));
}

bool convert_rows(const command *self, app_error *error) {
  run all = {.options = self};
  const bool done =
      table_read(&all.rows, self->rows, self->settings.limits[SKR_LIMIT_INPUT_BYTES], error) &&
      draw_rows(&all, error);
  app_outputs_free(&all.outputs);
  for (size_t i = 0; all.sets && i < all.rows.row_count; i++)
    output_set_free(&all.sets[i]);
  free(all.sets);
  free(all.names_output);
  table_free(&all.rows);
  return done;
}
