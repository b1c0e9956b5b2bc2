// The Node-API addon, which passes messages to an engine's thread and back. Only
// src/node/native.ts calls it, and that file declares these functions' types.
#include "worker.h"

#define NAPI_VERSION 8
#include <node_api.h>

#include <stdlib.h>

// Its two owners let go in either order: the handle that JavaScript has, and `wake`, which Node
// also ends by itself when a worker thread exits.
typedef struct connection {
  worker *worker;
  napi_threadsafe_function wake; // NULL once it has been released or ended
  unsigned owners, promises;
} connection;

// A call's arguments. The first is a connection's handle, except in open().
typedef struct arguments {
  napi_value values[3];
  connection *to;
} arguments;

static napi_value fail(napi_env env, const char *message) {
  napi_throw_error(env, NULL, message);
  return NULL;
}

static bool read_arguments(napi_env env, napi_callback_info info, arguments *given) {
  size_t count = sizeof given->values / sizeof(napi_value);
  return napi_get_cb_info(env, info, &count, given->values, NULL, NULL) == napi_ok &&
         napi_get_value_external(env, given->values[0], (void **)&given->to) == napi_ok &&
         given->to->wake;
}

static job *read_job(napi_env env, napi_value bytes) {
  void *data = NULL;
  size_t size = 0;
  if (napi_get_buffer_info(env, bytes, &data, &size) != napi_ok || !data)
    return NULL;
  return job_create((span){data, size});
}

static bool set_buffer(napi_env env, napi_value array, uint32_t index, const buffer *bytes) {
  napi_value value = NULL;
  return napi_create_buffer_copy(env, bytes->size, bytes->size ? (void *)bytes->bytes : "", NULL,
                                 &value) == napi_ok &&
         napi_set_element(env, array, index, value) == napi_ok;
}

// Destroys the job. Returns [fields, output], or undefined if there is no memory for them.
static napi_value take_reply(napi_env env, job *done) {
  napi_value result = NULL;
  if (done->answer.fields.failed || napi_create_array(env, &result) != napi_ok ||
      !set_buffer(env, result, 0, &done->answer.fields) ||
      !set_buffer(env, result, 1, &done->answer.output)) {
    napi_get_and_clear_last_exception(env, &result);
    napi_get_undefined(env, &result);
  }
  job_destroy(done);
  return result;
}

// ---- From the engine's thread to JavaScript's

static void request_wake(void *wake) {
  napi_call_threadsafe_function(wake, NULL, napi_tsfn_nonblocking);
}

// Only a connection that owes a reply keeps the process alive.
static void settle_promises(napi_env env, napi_value function, void *context, void *data) {
  (void)function, (void)data;
  connection *self = context;
  for (job *done; env && self->worker && (done = worker_take_finished(self->worker));) {
    napi_deferred promise = done->promise;
    napi_resolve_deferred(env, promise, take_reply(env, done));
    if (--self->promises == 0 && self->wake)
      napi_unref_threadsafe_function(env, self->wake);
  }
}

// ---- The end of a connection

static void let_go(connection *self) {
  if (--self->owners == 0)
    free(self);
}

static void on_wake_ended(napi_env env, void *data, void *hint) {
  (void)env, (void)hint;
  connection *self = data;
  self->wake = NULL;
  if (self->worker)
    worker_stop(self->worker);
  let_go(self);
}

static void release_wake(connection *self) {
  if (self->wake)
    napi_release_threadsafe_function(self->wake, napi_tsfn_release);
  self->wake = NULL;
}

static void on_handle_collected(napi_env env, void *data, void *hint) {
  (void)env, (void)hint;
  release_wake(data);
  let_go(data);
}

// ---- Exports

// Takes the engine over. NULL on failure.
static napi_value open_connection(napi_env env, engine *owned, size_t stack_bytes) {
  connection *self = calloc(1, sizeof *self);
  napi_value name = NULL, handle = NULL;
  if (!self || napi_create_string_utf8(env, "skrender", NAPI_AUTO_LENGTH, &name) != napi_ok ||
      napi_create_threadsafe_function(env, NULL, NULL, name, 0, 1, self, on_wake_ended, self,
                                      settle_promises, &self->wake) != napi_ok) {
    engine_destroy(owned);
    free(self);
    return NULL;
  }
  self->owners = 1;
  napi_unref_threadsafe_function(env, self->wake);
  self->worker = worker_start(owned, stack_bytes, request_wake, self->wake);
  if (!self->worker ||
      napi_create_external(env, self, on_handle_collected, NULL, &handle) != napi_ok) {
    release_wake(self);
    return NULL;
  }
  self->owners++;
  return handle;
}

// The reply gets the handle as its third item, unless the setup was refused.
static napi_value js_open(napi_env env, napi_callback_info info) {
  arguments given = {0};
  (void)read_arguments(env, info, &given);
  job *setup = read_job(env, given.values[0]);
  if (!setup)
    return NULL;
  const size_t stack_bytes = (size_t)message_number(setup->request, "stackBytes", 0);
  engine *made = engine_create(setup->request, &setup->answer);
  napi_value result = take_reply(env, setup);
  if (!made)
    return result;
  napi_value handle = open_connection(env, made, stack_bytes);
  if (!handle || napi_set_element(env, result, 2, handle) != napi_ok)
    return fail(env, "skrender cannot start a thread");
  return result;
}

static napi_value js_run_sync(napi_env env, napi_callback_info info) {
  arguments given = {0};
  if (!read_arguments(env, info, &given))
    return fail(env, "the engine is closed");
  job *added = read_job(env, given.values[1]);
  if (!added)
    return NULL;
  worker_submit(given.to->worker, added);
  return take_reply(env, added);
}

static napi_value js_run(napi_env env, napi_callback_info info) {
  arguments given = {0};
  if (!read_arguments(env, info, &given))
    return fail(env, "the engine is closed");
  job *added = read_job(env, given.values[1]);
  if (!added)
    return NULL;
  napi_deferred deferred = NULL;
  napi_value promise = NULL;
  if (napi_get_value_double(env, given.values[2], &added->ticket) != napi_ok ||
      napi_create_promise(env, &deferred, &promise) != napi_ok) {
    job_destroy(added);
    return NULL;
  }
  added->promise = deferred;
  if (given.to->promises++ == 0)
    napi_ref_threadsafe_function(env, given.to->wake);
  worker_submit(given.to->worker, added);
  return promise;
}

static napi_value js_cancel(napi_env env, napi_callback_info info) {
  arguments given = {0};
  double ticket = 0;
  if (read_arguments(env, info, &given) &&
      napi_get_value_double(env, given.values[1], &ticket) == napi_ok)
    worker_cancel(given.to->worker, ticket);
  return NULL;
}

// The engine is freed at once, so that a loop which never yields to Node does not pile them up.
static napi_value js_close(napi_env env, napi_callback_info info) {
  arguments given = {0};
  if (read_arguments(env, info, &given) && !given.to->promises) {
    worker_stop(given.to->worker);
    given.to->worker = NULL;
    release_wake(given.to);
  }
  return NULL;
}

// Tells the garbage collector of memory that it could free by collecting documents.
static napi_value js_adjust_memory(napi_env env, napi_callback_info info) {
  arguments given = {0};
  (void)read_arguments(env, info, &given);
  int64_t change = 0, total = 0;
  if (napi_get_value_int64(env, given.values[0], &change) == napi_ok)
    napi_adjust_external_memory(env, change, &total);
  return NULL;
}

NAPI_MODULE_INIT() {
  static const napi_property_descriptor functions[] = {
      {"open", .method = js_open},   {"runSync", .method = js_run_sync},
      {"run", .method = js_run},     {"cancel", .method = js_cancel},
      {"close", .method = js_close}, {"adjustMemory", .method = js_adjust_memory},
  };
  napi_define_properties(env, exports, sizeof functions / sizeof *functions, functions);
  return exports;
}
