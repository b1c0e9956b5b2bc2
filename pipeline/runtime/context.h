// The inside of a context.
#pragma once

#include "base/memory.h"
#include "platforms/device.h"

// State that a higher layer keeps in the context, which ends it without knowing what it is.
typedef struct skr_attachment {
  void *state;
  void (*destroy)(skr_context *context, void *state);
} skr_attachment;

// They are ended in this order, while the device is still open.
typedef enum skr_attachment_kind {
  SKR_ATTACHED_SERIES,
  SKR_ATTACHED_RENDERER,
  SKR_ATTACHED_RETAINED,
  SKR_ATTACHED_FILTER,
  SKR_ATTACHED_STAGES,
  SKR_ATTACHED_SORT,
  SKR_ATTACHED_COLORS,
  SKR_ATTACHED_FONTS,
  SKR_ATTACHED_KINDS,
} skr_attachment_kind;

// The most pixels on a side of anything that is drawn, whatever the limits say.
enum { SKR_LONGEST_SIDE = 1 << 17 };

struct skr_context {
  skr_env env;                 // first, for skr_env_of()
  skr_context_options options; // its strings follow this struct in memory
  skr_device *device;          // NULL until skr_context_open()
  // Set once the caller has, or knows of, anything that only this device has: a surface, a handle
  // or its tile size. From then on "auto" cannot change the device.
  bool bound_to_device;
  skr_device *failed_device; // that "auto" gave up; the caller may still point to its info
  skr_attachment attached[SKR_ATTACHED_KINDS];
  skr_progress_callback on_progress;
  void *progress_user;
  uint64_t cache_budget;
  // While an animation is drawn, about how many whole frames it comes to; otherwise 0.
  double frames_of_work;
  skr_stats stats;
  skr_stage stage;    // the one that is being timed
  double stage_start; // or 0, if none is
};

// Opens the device, if none is open, for a job that the native driver would finish in about
// `native_ms`. This is where "auto" is decided.
skr_status skr_context_open_for(skr_context *context, double native_ms);

// Tests a device that has just been opened, and makes it the context's. Closes it on failure.
skr_status skr_context_take_device(skr_context *context, skr_device *device);

// For work that has ended with `status`. If that was the fault of a device which "auto" chose, this
// changes to the native driver for good and returns true: all attached state is gone, and the
// caller does the work again.
bool skr_context_fall_back(skr_context *context, skr_status status);

// Finds the attached state, or makes it as `size` bytes of zeros. The context frees those bytes
// after `destroy` has released what they hold.
skr_status skr_context_attach(skr_context *context, skr_attachment_kind kind, size_t size,
                              void (*destroy)(skr_context *context, void *state), void **state);

// With the `profile` option, waits for the device and charges the time from now on to `stage`.
skr_status skr_enter_stage(skr_context *context, skr_stage stage);
skr_status skr_leave_stages(skr_context *context);

// A clock that stands still while the device builds its programs.
double skr_busy_ms(const skr_context *context);

// A frame's statistics are gathered between these two. The first returns what the second takes.
double skr_start_stats(skr_context *context);
skr_status skr_finish_stats(skr_context *context, double start);
