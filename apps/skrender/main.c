// skrender draws SVG files as PNG, JPEG or WebP.
#include "skrender/command.h"

#include "common/terminal.h"

typedef struct single_job {
  const command *asked;
  bool done;
} single_job;

static bool answer(const command *self, app_worker *worker, app_error *error) {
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
  const command *self = job->asked;
  app_error error;
  if (self->task == TASK_CONVERT)
    job->done = convert(self, worker, self->inputs[0], self->output);
  else if (answer(self, worker, &error))
    job->done = app_finish_output();
  else
    app_say("%s", error.text);
}

int main(int argc, char **argv) {
  command self;
  const int status = read_command_line(&self, argc, argv);
  if (status != APP_GO_ON)
    return status;
  prepare_heap();
  if (self.task == TASK_BATCH)
    return convert_batch(&self);
  single_job job = {&self, false};
  app_error error;
  if (!app_crew_run(&(app_crew){&self.settings, 1, do_single_job, &job, self.quiet, 1}, &error))
    app_say("%s", error.text);
  return job.done ? 0 : 1;
}
