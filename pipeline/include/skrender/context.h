// A context holds a device, its block pool, the limits, and the last error message.
//
// Threads. A context and the objects made from it serve one thread at a time, and are destroyed
// before it; only skr_context_cancel() may be called from another. Contexts share nothing with each
// other. Paths, images, filters and pictures are the exception: they are immutable, may outlive
// their context, and may be used by many contexts and threads at once. For documents, see
// skrender/document.h.
//
// Callbacks run on the thread that made the call, and must return: no longjmp() and no exception.
// One may encode, write files and cancel with the context that called it. It must not load or draw
// with that context, nor destroy anything that the call is using.
#ifndef SKRENDER_CONTEXT_H
#define SKRENDER_CONTEXT_H

#include <skrender/base.h>

typedef struct skr_context_options {
  // "auto" (or NULL), "native", "cpu", "gpu", or the number of a row of skr_context_list_devices().
  // "cpu" and "gpu" are OpenCL devices. A named device that is missing is an error. "auto" goes by
  // the first picture that is drawn, and the context then keeps that device. If that is a GPU and
  // it fails, "native" takes over, unless a surface or a handle has been made on the GPU.
  const char *device;
  // The name of a built-in kernel config, or a config file. NULL chooses one to suit the device.
  const char *config;
  // The most threads to use. 0 respects the affinity mask and the CPU quota.
  uint32_t threads;
  // The context will draw many frames, so "auto" need not weigh a device's start-up time.
  bool resident;
  // Time each stage for skr_context_stats(). On OpenCL devices this costs a little.
  bool profile;
} skr_context_options;

#define SKR_CONTEXT_OPTIONS_INIT                                                                   \
  { NULL, NULL, 0, false, false }

// Makes a context; `options` may be NULL. This is cheap: the device is opened by the first call
// that needs it, or by skr_context_open().
SKR_API skr_status skr_context_create(const skr_context_options *options, skr_context **context);
SKR_API void skr_context_destroy(skr_context *context);

// Opens the device now. An OpenCL device that is new to the machine first has to draw a test
// picture, for which it compiles its kernels; if it gets that wrong, this is SKR_ERROR_DEVICE.
SKR_API skr_status skr_context_open(skr_context *context);

// The most threads that the context uses: its option, or else what the process is allowed.
SKR_API uint32_t skr_context_threads(skr_context *context);

// Why the last failed call failed. Valid until the next call with this context, which may be the
// NULL that a failed skr_context_create() left. Messages and warnings are for people, and their
// words may change. They quote names and documents as they are: escape them where they are shown.
SKR_API const char *skr_context_message(const skr_context *context);

// The library owns this struct.
typedef struct skr_device_info {
  uint32_t index;       // what `device` takes to choose this one
  const char *kind;     // "native", "cpu", "gpu" or "other"
  const char *name;     // as the driver reports it
  const char *platform; // the driver
  const char *config;   // the kernel config in use, or the one that would be chosen
} skr_device_info;

typedef void (*skr_device_callback)(void *user, const skr_device_info *device);

// Reports every device. Row 0 is the native driver, which is always there.
SKR_API skr_status skr_context_list_devices(skr_context *context, skr_device_callback callback,
                                            void *user);

// The device in use, or NULL while none is open. It lasts as long as the context.
SKR_API const skr_device_info *skr_context_device(const skr_context *context);

// ---- Warnings and progress. The context keeps each callback until it is given another, or NULL.

// `line` is a line of the document, or 0.
typedef void (*skr_warning_callback)(void *user, uint32_t line, const char *message);
SKR_API void skr_context_on_warning(skr_context *context, skr_warning_callback callback,
                                    void *user);

// Called after each band of a picture, with the share that is done. Return false to cancel.
typedef bool (*skr_progress_callback)(void *user, double done);
SKR_API void skr_context_on_progress(skr_context *context, skr_progress_callback callback,
                                     void *user);

// ---- Limits

typedef enum skr_limit {
  SKR_LIMIT_INPUT_BYTES,  // of a document or resource, after gunzip
  SKR_LIMIT_ELEMENTS,     // in a document
  SKR_LIMIT_INSTANCES,    // after use, marker and pattern expansion
  SKR_LIMIT_DEPTH,        // of nesting, reference chains included
  SKR_LIMIT_ENTITIES,     // declarations in a DOCTYPE
  SKR_LIMIT_ENTITY_BYTES, // of expanded entity text
  SKR_LIMIT_SIDE,         // pixels, for output and for embedded images
  SKR_LIMIT_PIXELS,       // likewise
  SKR_LIMIT_DASHES,       // visible in one frame
  SKR_LIMIT_MEMORY,       // bytes held at once, on the host and the device
  SKR_LIMIT_WORK,         // units for one drawing; larger pictures get more (see SECURITY.md)
} skr_limit;

// The library owns this struct.
typedef struct skr_limit_info {
  const char *option; // a name for an option that sets it: "max-depth"
  const char *what;   // "levels of nesting"
  uint64_t initial;
} skr_limit_info;

// Describes a limit. Returns NULL for the first number past the last limit.
SKR_API const skr_limit_info *skr_limit_describe(skr_limit limit);

// The limit that made the last failed call fail, or NULL if raising none of them would help. The
// message gives the limit's value, and leaves it to the program to say how its user raises it.
// After SKR_ERROR_TIMEOUT the limit is one whose `option` is "timeout".
SKR_API const skr_limit_info *skr_context_passed_limit(const skr_context *context);

// UINT64_MAX is no limit.
SKR_API skr_status skr_context_set_limit(skr_context *context, skr_limit limit, uint64_t value);
SKR_API uint64_t skr_context_limit(const skr_context *context, skr_limit limit);

// Sets a deadline, `seconds` from now: after it all lengthy work fails with SKR_ERROR_TIMEOUT,
// until this is called again. 0 means never. This also forgets an earlier skr_context_cancel().
SKR_API void skr_context_set_timeout(skr_context *context, double seconds);

// Makes the running call, or else the next one that does lengthy work, fail with
// SKR_ERROR_CANCELLED. Safe from any thread and from a signal handler.
SKR_API void skr_context_cancel(skr_context *context);

// ---- The cache

// A context keeps the paths, rasters, filter results, pattern tiles and resampled images of the
// pictures that it draws, and uses them again where it can. That never changes a pixel. This sets
// how many bytes of them it keeps between drawings, dropping the least recently used; it keeps at
// most a sixteenth of the memory limit. The default is 256 MiB. With 0, which suits a program that
// draws each picture once, only the last picture's paths stay.
//
// With a budget, encoding an edited document also keeps its pixels, if they fit in a quarter of the
// budget, so that the next file redoes only what differs.
//
// Apart from this budget, a context keeps the decoded pixels of images that are still alive, and
// its working buffers unless they take over a third of the memory limit.
SKR_API void skr_context_set_cache_budget(skr_context *context, uint64_t bytes);

// ---- Statistics

typedef enum skr_stage {
  SKR_STAGE_HOST, // turning a picture into commands
  SKR_STAGE_PATHS,
  SKR_STAGE_RASTERS,
  SKR_STAGE_PLACE,
  SKR_STAGE_SORT,
  SKR_STAGE_RENDER,
  SKR_STAGE_FILTER,
} skr_stage;

// The stage's name in lower case. Returns NULL for the first number past the last stage.
SKR_API const char *skr_stage_name(skr_stage stage);

// The last frame. Without the `profile` option, what a GPU does while the band callback runs counts
// only as the callback's time. The library owns this struct.
typedef struct skr_stats {
  double startup_ms;    // opening the device and building its programs, since the context was made
  double upload_ms;     // moving the picture's paths into the pool, if this frame had to
  double frame_ms;      // from paths in the pool to all pixels in device memory
  double readback_ms;   // bringing pixels to the host
  double encode_ms;     // spent in the band callback
  double stage_ms[16];  // by skr_stage, with the `profile` option
  uint64_t rasters;     // that were made: not those culled, shared or kept from an earlier frame
  uint64_t placed_keys; // (layer, tile) pairs
  uint64_t replays;     // times that a buffer was too small and the frame was run again
  uint64_t peak_bytes;  // the most memory held since the context was made
  uint64_t work;        // as much of it as had to be counted against SKR_LIMIT_WORK
} skr_stats;

// Changes the `profile` option. It makes the host wait for the device after each stage, where the
// two would otherwise work at once.
SKR_API void skr_context_set_profile(skr_context *context, bool profile);

SKR_API const skr_stats *skr_context_stats(const skr_context *context);

#endif
