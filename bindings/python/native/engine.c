// An engine runs the library's lengthy calls on a thread of its own, while the caller waits without
// the GIL. So the main thread can still run signal handlers, and cancels the call if one raises.
// And a deeply nested document gets the stack that it needs, whichever thread asks.
//
// Whoever holds the engine's `turn` may use its context. A caller takes the turn and hands it to
// the thread with the work, and the thread gives it up. No Python code runs in between, so a signal
// handler or a finalizer that uses the same engine only has to wait.
//
// A fork takes the turns of all engines first. The child thus gets them idle, and starts their
// threads anew.
#include "native.h"

#include <pythread.h>
#include <stdatomic.h>

static const char capsule_name[] = "skrender.engine";

enum { SIGNAL_CHECK_MICROSECONDS = 20000 };

// The GIL guards these.
static engine *engines;
static unsigned long main_thread;
static unsigned forks_under_way, fork_count;

// ---- The engine's thread

static void keep_warning(void *user, uint32_t line, const char *message) {
  call *running = user;
  char number[16];
  const size_t before = running->warnings.size;
  const int length = snprintf(number, sizeof number, "%u ", line);
  if (buffer_write(&running->warnings, number, (size_t)length) != SKR_OK ||
      buffer_write_text(&running->warnings, message) != SKR_OK)
    running->warnings.size = before;
}

skr_status call_refuse(call *self, skr_status status, const char *message) {
  self->message.size = 0;
  (void)buffer_write(&self->message, message, strlen(message)); // the status alone can be raised
  return status;
}

// Takes the context's message. After a limit it adds the keyword that raises that.
static void take_failure(call *self, skr_status status, const skr_context *context) {
  const skr_limit_info *limit = skr_context_passed_limit(context);
  call_refuse(self, status, skr_context_message(context));
  if (!limit)
    return;
  char hint[64];
  const int length = snprintf(hint, sizeof hint, " (%s raises it)", limit->option);
  for (char *dash = hint; (dash = strchr(dash, '-'));)
    *dash = '_';
  (void)buffer_write(&self->message, hint, (size_t)length);
}

static void perform(call *self) {
  skr_context *context = self->engine->context;
  skr_context_on_warning(context, keep_warning, self);
  self->status = self->task(self, self->arguments);
  skr_context_on_warning(context, NULL, NULL);
  if (self->status != SKR_OK && !self->message.size)
    take_failure(self, self->status, context);
}

static void destroy_released(engine *self) {
  for (handle *each = atomic_exchange(&self->released, NULL), *next; each; each = next) {
    next = each->next;
    each->kind->destroy(each->object);
    free(each);
  }
}

static void serve(void *user) {
  engine *self = user;
  for (bool ending = false; !ending;) {
    PyThread_acquire_lock(self->wake, WAIT_LOCK);
    destroy_released(self);
    call *work = self->call;
    ending = work && !work->task;
    if (ending) {
      skr_fonts_destroy(self->fonts);
      skr_context_destroy(self->context);
    } else if (work) {
      perform(work);
    }
    PyThread_release_lock(self->turn);
    if (work)
      PyThread_release_lock(work->done);
    // What was released meanwhile could not wake this thread, since the turn was taken.
    while (!ending && self->released && PyThread_acquire_lock(self->turn, NOWAIT_LOCK)) {
      destroy_released(self);
      PyThread_release_lock(self->turn);
    }
  }
}

// With the turn and the GIL: passes the turn to the thread, or gives it up if there can be none.
static bool hand_over(engine *self, call *work) {
  if (!self->has_thread) {
    const size_t usual = PyThread_get_stacksize();
    self->has_thread = PyThread_set_stacksize(self->stack_bytes) == 0 &&
                       PyThread_start_new_thread(serve, self) != (unsigned long)-1;
    PyThread_set_stacksize(usual);
  }
  self->call = self->has_thread ? work : NULL;
  PyThread_release_lock(self->has_thread ? self->wake : self->turn);
  return self->has_thread;
}

static void collect_released(engine *self) {
  if (self->released && PyThread_acquire_lock(self->turn, NOWAIT_LOCK))
    hand_over(self, NULL);
}

void engine_dispose(engine *self, handle *released) {
  released->next = self->released;
  while (!atomic_compare_exchange_weak(&self->released, &released->next, released))
    continue;
  collect_released(self);
}

// ---- Waiting

// Waits without the GIL, for ever if `microseconds` is -1.
static bool acquire_within(PyThread_type_lock lock, long microseconds) {
  if (PyThread_acquire_lock(lock, NOWAIT_LOCK))
    return true;
  PyThreadState *state = PyEval_SaveThread();
  const bool acquired =
      PyThread_acquire_lock_timed(lock, microseconds, microseconds > 0) == PY_LOCK_ACQUIRED;
  PyEval_RestoreThread(state);
  return acquired;
}

// Only the main thread runs signal handlers. Others must not come back for the GIL early: when
// Python exits it would end a daemon thread there, while the task still writes to its stack.
static long patience(void) {
  return PyThread_get_thread_ident() == main_thread ? SIGNAL_CHECK_MICROSECONDS : -1;
}

// False if a signal handler has raised.
static bool acquire_turn(engine *self) {
  while (!acquire_within(self->turn, patience()))
    if (PyErr_CheckSignals() < 0)
      return false;
  return true;
}

// Likewise, and the call is over when this returns.
static bool await_call(call *self) {
  const unsigned forks_before = fork_count; // if a handler forks, the call has ended before that
  while (fork_count == forks_before && !acquire_within(self->done, patience())) {
    if (PyErr_CheckSignals() < 0) {
      if (self->engine->call == self) // and not yet another thread's call
        skr_context_cancel(self->engine->context);
      if (fork_count == forks_before)
        acquire_within(self->done, -1);
      return false;
    }
  }
  return true;
}

// ---- Calls

// Lets the Python half issue the warnings and raise the error. This frees the call's buffers.
static bool report(call *self) {
  if (self->status == SKR_OK && !self->warnings.size)
    return true;
  if (!self->message.size)
    call_refuse(self, self->status, skr_status_name(self->status));
  PyObject *errors = PyImport_ImportModule("skrender._errors");
  PyObject *result =
      errors ? PyObject_CallMethod(errors, "report", "iNIIN", (int)self->status,
                                   buffer_finish(&self->message, true), self->position.line,
                                   self->position.column, buffer_finish(&self->warnings, true))
             : NULL;
  Py_DecRef(errors);
  Py_DecRef(result);
  return result != NULL;
}

bool engine_enter(engine *self) {
  if (!acquire_turn(self))
    return false;
  self->call = NULL;
  skr_context_set_timeout(self->context, 0);
  return true;
}

bool engine_leave(engine *self, skr_status status) {
  call failed = {.status = status};
  if (status != SKR_OK)
    take_failure(&failed, status, self->context);
  PyThread_release_lock(self->turn);
  collect_released(self);
  const bool succeeded = report(&failed);
  free(failed.message.bytes);
  return succeeded;
}

// A lock that is held, so that acquiring it waits for someone else to release it.
static PyThread_type_lock new_event(void) {
  PyThread_type_lock lock = PyThread_allocate_lock();
  if (lock)
    PyThread_acquire_lock(lock, WAIT_LOCK);
  return lock;
}

bool engine_run(engine *self, double timeout, task *work, void *arguments) {
  call running = {.engine = self, .task = work, .arguments = arguments, .done = new_event()};
  if (!running.done)
    return PyErr_NoMemory() != NULL;
  bool succeeded = engine_enter(self);
  if (succeeded) {
    skr_context_set_timeout(self->context, timeout);
    succeeded = hand_over(self, &running);
    if (!succeeded)
      PyErr_SetString(PyExc_RuntimeError, "skrender cannot start its thread");
  }
  succeeded = succeeded && await_call(&running) && report(&running);
  free(running.message.bytes);
  free(running.warnings.bytes);
  PyThread_free_lock(running.done);
  return succeeded;
}

// ---- Making and destroying

static void free_engine(engine *self) {
  if (self->turn)
    PyThread_free_lock(self->turn);
  if (self->wake)
    PyThread_free_lock(self->wake);
  free(self);
}

// Without a thread to destroy them on, the context and its objects have to stay.
static void destroy_engine(PyObject *capsule) {
  engine *self = PyCapsule_GetPointer(capsule, capsule_name);
  engine **link = &engines;
  while (*link != self)
    link = &(*link)->next;
  *link = self->next;
  call last = {.done = new_event()};
  if (!last.done)
    return;
  acquire_within(self->turn, -1);
  if (hand_over(self, &last))
    acquire_within(last.done, -1);
  PyThread_free_lock(last.done);
  free_engine(self);
}

static void pause_engine(engine *self) {
  Py_IncRef(self->capsule);
  while (!self->paused && !acquire_within(self->turn, SIGNAL_CHECK_MICROSECONDS))
    continue; // another thread that forks may pause it meanwhile
  if (self->paused)
    Py_DecRef(self->capsule);
  else
    self->paused = true;
}

PyObject *engine_new(const skr_context_options *options, size_t stack_bytes) {
  engine *self = calloc(1, sizeof *self);
  if (!self)
    return PyErr_NoMemory();
  self->stack_bytes = stack_bytes;
  self->turn = PyThread_allocate_lock();
  self->wake = new_event();
  if (self->turn && self->wake && skr_context_create(options, &self->context) == SKR_OK)
    self->capsule = PyCapsule_New(self, capsule_name, destroy_engine);
  if (!self->capsule) {
    skr_context_destroy(self->context);
    free_engine(self);
    return PyErr_NoMemory();
  }
  self->next = engines;
  engines = self;
  if (forks_under_way)
    pause_engine(self);
  return self->capsule;
}

int to_engine(PyObject *capsule, void *result) {
  engine *self = PyCapsule_GetPointer(capsule, capsule_name);
  *(engine **)result = self;
  return self != NULL;
}

// ---- Forks

// The list can change whenever the GIL is let go, so each step searches it from the start.
static engine *find_engine(bool paused) {
  engine *each = engines;
  while (each && each->paused != paused)
    each = each->next;
  return each;
}

static PyObject *before_fork(PyObject *Py_UNUSED(module), PyObject *Py_UNUSED(none)) {
  forks_under_way++;
  for (engine *each; (each = find_engine(false));)
    pause_engine(each);
  return none_if(true);
}

static PyObject *after_fork_in_parent(PyObject *Py_UNUSED(module), PyObject *Py_UNUSED(none)) {
  forks_under_way--;
  for (engine *each; !forks_under_way && (each = find_engine(true));) {
    each->paused = false;
    PyThread_release_lock(each->turn);
    Py_DecRef(each->capsule);
  }
  return none_if(true);
}

// The old locks may count threads of the parent as waiting, so they are left alone.
static PyObject *after_fork_in_child(PyObject *module, PyObject *none) {
  main_thread = PyThread_get_thread_ident();
  fork_count++;
  for (engine *each = engines; each; each = each->next) {
    each->has_thread = false;
    each->turn = new_event();
    each->wake = new_event();
    if (!each->turn || !each->wake)
      Py_FatalError("skrender has no memory for a lock after fork()");
  }
  forks_under_way = 1;
  return after_fork_in_parent(module, none);
}

static int remember_main_thread(void *Py_UNUSED(none)) {
  main_thread = PyThread_get_thread_ident();
  return 0;
}

// The module may be imported on any thread, and Python runs a pending call on the main one.
void engine_init(void) {
  remember_main_thread(NULL);
  (void)Py_AddPendingCall(remember_main_thread, NULL);
}

PyMethodDef engine_functions[] = {
    {"before_fork", before_fork, METH_NOARGS, NULL},
    {"after_fork_in_parent", after_fork_in_parent, METH_NOARGS, NULL},
    {"after_fork_in_child", after_fork_in_child, METH_NOARGS, NULL},
    {0},
};
