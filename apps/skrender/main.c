// skrender draws SVG files as PNG, JPEG, WebP, PDF or icons.
#include "skrender/command.h"

#include "common/terminal.h"

#include <stdlib.h>

typedef struct single_job {
  const command *options;
  const output_set *set;
  bool done;
} single_job;

static bool print_listing(const command *self, app_worker *worker, app_error *error) {
  worker->subject = self->list_devices ? "devices" : "fonts";
  if (self->list_devices)
    return list_devices(&worker->session, error);
  if (self->list_fonts)
    return list_fonts(&worker->session, error);
  return list_elements(self, worker, error);
}

static void do_single_job(void *user, app_worker *worker, size_t index) {
  (void)index;
  single_job *job = user;
  const command *self = job->options;
  app_error error;
  if (self->task == TASK_CONVERT)
    job->done = convert(self, worker, job->set);
  else if (print_listing(self, worker, &error))
    job->done = app_finish_output();
  else
    app_say("%s", error.text);
}

// Returns APP_GO_ON, or the exit status.
static int claim_outputs(const command *self, app_outputs *outputs, output_set *set) {
  bool added = name_outputs(self, self->output, self->inputs[0], set);
  for (size_t i = 0; added && i < set->count; i++)
    added = app_outputs_add(outputs, &set->outputs[i]);
  if (!added) {
    app_say("out of memory");
    return EXIT_FAILURE;
  }
  app_error error;
  bool safe = app_outputs_check_settings(outputs, &self->settings, &error);
  for (int i = 0; safe && i < self->input_count; i++)
    safe = app_outputs_check_input(outputs, self->inputs[i], &error);
  return safe ? APP_GO_ON : app_usage_error(&skrender_program, error.text);
}

// Returns the exit status.
static int run_single_job(const command *self, app_outputs *outputs, output_set *set) {
  single_job job = {.options = self, .set = set};
  app_error error;
  const int status = self->task == TASK_CONVERT ? claim_outputs(self, outputs, set) : APP_GO_ON;
  if (status != APP_GO_ON)
    return status;
  const app_jobs jobs = {.settings = &self->settings,
                         .count = 1,
                         .run = do_single_job,
                         .user = &job,
                         .outputs = outputs,
                         .quiet = self->quiet,
                         .exits_afterwards = true,
                         .timeout_status = EXIT_FAILURE};
  if (!app_run_jobs(&jobs, &error))
    app_say("%s", error.text);
  return job.done ? EXIT_SUCCESS : EXIT_FAILURE;
}

int main(int argc, char **argv) {
  command self;
  int status = read_command_line(&self, argc, argv);
  if (status != APP_GO_ON)
    return status;
  begin_warm_up(&self);
  app_bytes stylesheet = {0};
  app_outputs outputs = {0};
  output_set set = {0};
  app_error error;
  if (!app_read_stylesheet(&self.settings, &stylesheet, &error) ||
      (self.task == TASK_BATCH && !convert_batch(&self, &error)) ||
      (self.task == TASK_ROWS && !convert_rows(&self, &error))) {
    app_say("%s", error.text);
    status = EXIT_FAILURE;
  } else if (self.task == TASK_BATCH || self.task == TASK_ROWS) {
    status = EXIT_SUCCESS;
  } else {
    status = run_single_job(&self, &outputs, &set);
  }
  end_warm_up();
  app_outputs_free(&outputs);
  output_set_free(&set);
  free(stylesheet.data);
  return status;
}
