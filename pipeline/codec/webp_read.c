// Decodes a WebP picture, or the first frame of an animation, through libwebp.
#include "codec/decode.h"

#include "base/lazy.h"
#include "base/memory.h"

#include <string.h>
#include <webp/decode.h>
#include <webp/demux.h>

// libwebpdemux depends on libwebp, so the decoder's functions are found through it too.
// clang-format off
#define WEBP_FUNCTIONS(X)                                                                          \
  X(WebPDemuxInternal) X(WebPDemuxDelete) X(WebPDemuxGetI) X(WebPDemuxGetFrame)                    \
  X(WebPDemuxGetChunk) X(WebPINewRGB) X(WebPIUpdate) X(WebPIDelete)
// clang-format on

typedef struct library {
  WEBP_FUNCTIONS(SKR_LAZY_MEMBER)
} library;

// The decoder is shown this much more of the file between two looks at the clock.
enum { STEP_BYTES = 1 << 16 };

static skr_status read_frame(skr_env *env, const library *webp, const WebPIterator *frame,
                             const skr_pixels *pixels) {
  const size_t offset = (size_t)frame->y_offset * pixels->stride + (size_t)frame->x_offset * 4;
  WebPIDecoder *decoder =
      webp->WebPINewRGB(MODE_RGBA, (uint8_t *)pixels->data + offset,
                        pixels->height * pixels->stride - offset, (int)pixels->stride);
  VP8StatusCode code = decoder ? VP8_STATUS_SUSPENDED : VP8_STATUS_OUT_OF_MEMORY;
  skr_status status = SKR_OK;
  for (size_t shown = 0;
       status == SKR_OK && code == VP8_STATUS_SUSPENDED && shown < frame->fragment.size;) {
    shown = SKR_MIN(shown + STEP_BYTES, frame->fragment.size);
    code = webp->WebPIUpdate(decoder, frame->fragment.bytes, shown);
    status = skr_check_clock(env);
  }
  webp->WebPIDelete(decoder);
  if (status != SKR_OK || code == VP8_STATUS_OK)
    return status;
  if (code == VP8_STATUS_OUT_OF_MEMORY)
    return skr_fail(env, SKR_ERROR_MEMORY, "out of memory while decoding a WebP picture");
  return skr_fail(env, SKR_ERROR_INPUT, "broken WebP: the picture's data is malformed");
}

static skr_status read_picture(skr_env *env, const library *webp, const WebPDemuxer *file,
                               skr_image **image) {
  WebPIterator frame;
  if (!file || !webp->WebPDemuxGetFrame(file, 1, &frame))
    return skr_fail(env, SKR_ERROR_INPUT, "broken WebP: the file is malformed or ends early");
  SKR_TRY(skr_image_allocate(env, webp->WebPDemuxGetI(file, WEBP_FF_CANVAS_WIDTH),
                             webp->WebPDemuxGetI(file, WEBP_FF_CANVAS_HEIGHT), image));
  const skr_pixels *pixels = &(*image)->pixels;
  const size_t bytes = pixels->height * pixels->stride;
  // The demuxer has checked that the frame lies within the canvas.
  if ((uint32_t)frame.width < pixels->width || (uint32_t)frame.height < pixels->height)
    memset(pixels->data, 0, bytes);
  SKR_TRY(skr_charge(env, bytes)); // the lossless decoder keeps a copy of its own
  const skr_status status = read_frame(env, webp, &frame, pixels);
  skr_refund(env->account, bytes);
  return status;
}

skr_status skr_webp_decode(skr_env *env, const uint8_t *bytes, size_t size, skr_decoded *to) {
  library webp;
  SKR_TRY(skr_lazy_open(env, "libwebpdemux.so.2", "libwebpdemux2", WEBP_FUNCTIONS(SKR_LAZY_NAME),
                        &webp));
  const WebPData data = {bytes, size};
  WebPDemuxer *file = webp.WebPDemuxInternal(&data, 0, NULL, WEBP_DEMUX_ABI_VERSION);
  skr_status status = read_picture(env, &webp, file, &to->image);
  WebPChunkIterator profile;
  if (status == SKR_OK && webp.WebPDemuxGetChunk(file, "ICCP", 1, &profile))
    status = skr_colors_add_profile(env, &to->colors, profile.chunk.bytes, profile.chunk.size);
  webp.WebPDemuxDelete(file);
  return status;
}
