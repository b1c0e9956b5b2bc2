// Where an animation's bytes go; see format.h.
#include "codec/animated/format.h"

#include "codec/file.h"

#include <math.h>
#include <string.h>

void skr_sink_begin(skr_animation_sink *sink, skr_env *env, skr_write_callback write, void *user,
                    bool will_rewrite) {
  const bool can_rewrite = write == skr_file_write && skr_file_can_rewrite(user);
  *sink = (skr_animation_sink){
      .env = env, .write = write, .user = user, .holds_back = will_rewrite && !can_rewrite};
}

static skr_status pass_on(const skr_animation_sink *sink, const void *bytes, size_t size) {
  skr_env *env = sink->env;
  env->status = SKR_OK;
  const skr_status status = sink->write(sink->user, bytes, size);
  if (status != SKR_OK && status != env->status) // it left no message itself
    skr_env_report(env, status, "the write callback failed: %s", skr_status_name(status));
  return status;
}

skr_status skr_sink_write(skr_animation_sink *sink, const void *bytes, size_t size) {
  sink->size += size;
  if (!sink->holds_back)
    return pass_on(sink, bytes, size);
  SKR_TRY(skr_array_reserve(sink->env, &sink->held, size));
  memcpy(sink->held.items + sink->held.count, bytes, size);
  sink->held.count += size;
  return SKR_OK;
}

skr_status skr_sink_complete(skr_animation_sink *sink, uint32_t offset, const void *bytes,
                             size_t size) {
  if (!sink->holds_back)
    return skr_file_rewrite(sink->user, offset, bytes, size);
  memcpy(sink->held.items + offset, bytes, size);
  return pass_on(sink, sink->held.items, sink->held.count);
}

uint32_t skr_next_delay(skr_animation_file *file, const skr_frame_job *job, double units_per_second,
                        uint32_t least) {
  const double delay = fmax(round((job->end - file->time) * units_per_second), least);
  file->time += delay / units_per_second;
  return (uint32_t)delay;
}
