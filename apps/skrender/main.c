// skrender draws SVG files as PNG, JPEG or WebP.
#include "skrender/command.h"

#include "common/terminal.h"

#include <stdlib.h>

typedef struct single_job {
  const command *options;
  app_output output;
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
    job->done = convert(self, worker, &job->output);
  else if (print_listing(self, worker, &error))
    job->done = app_finish_output();
  else
    app_say("%s", error.text);
}

// Returns the exit status.
static int run_single_job(const command *self, app_outputs *outputs) {
  single_job job = {.options = self};
  app_error error;
  if (self->task == TASK_CONVERT) {
    job.output = (app_output){.path = self->output, .source = self->inputs[0]};
    if (!app_outputs_add(outputs, &job.output)) {
      app_say("out of memory");
      return EXIT_FAILURE;
    }
    if (!app_outputs_check_input(outputs, self->inputs[0], &error) ||
        !app_outputs_check_settings(outputs, &self->settings, &error))
      return app_usage_error(&skrender_program, error.text);
  }
  const app_jobs jobs = {.settings = &self->settings,
                         .count = 1,
                         .run = do_single_job,
                         .user = &job,
                         .outputs = outputs,
                         .quiet = self->quiet,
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
  prepare_heap();
  app_bytes stylesheet = {0};
  app_outputs outputs = {0};
  app_error error;
  if (!app_read_stylesheet(&self.settings, &stylesheet, &error) ||
      (self.task == TASK_BATCH && !convert_batch(&self, &error))) {
    app_say("%s", error.text);
    status = EXIT_FAILURE;
  } else {
    status = self.task == TASK_BATCH ? EXIT_SUCCESS : run_single_job(&self, &outputs);
  }
  app_outputs_free(&outputs);
  free(stylesheet.data);
  return status;
}
