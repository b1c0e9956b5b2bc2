// Decodes a WebP picture, or the first frame of an animation, through libwebp.
#include "codec/reader.h"

#include "base/memory.h"

#include <webp/decode.h>
#include <webp/demux.h>

// The decoder is shown this much more of the file between two looks at the clock.
enum { STEP_BYTES = 1 << 16 };

// The lossy format spends at least a bit on the prediction mode of each block of 16 x 16 pixels.
// The lossless one can hold any number of pixels of one colour in no bits at all.
enum { LOSSY_PIXELS_PER_BYTE = 8 * 16 * 16 };

static skr_status decode_frame(skr_env *env, const WebPIterator *frame, uint8_t *pixels) {
  const int stride = frame->width * 4;
  WebPIDecoder *decoder =
      WebPINewRGB(MODE_RGBA, pixels, (size_t)stride * (size_t)frame->height, stride);
  VP8StatusCode code = decoder ? VP8_STATUS_SUSPENDED : VP8_STATUS_OUT_OF_MEMORY;
  skr_status status = SKR_OK;
  for (size_t shown = 0;
       status == SKR_OK && code == VP8_STATUS_SUSPENDED && shown < frame->fragment.size;) {
    shown = SKR_MIN(shown + STEP_BYTES, frame->fragment.size);
    code = WebPIUpdate(decoder, frame->fragment.bytes, shown);
    status = skr_check_clock(env);
  }
  WebPIDelete(decoder);
  if (status != SKR_OK || code == VP8_STATUS_OK)
    return status;
  if (code == VP8_STATUS_OUT_OF_MEMORY)
    return skr_fail(env, SKR_ERROR_MEMORY, "out of memory while decoding a WebP picture");
  return skr_fail(env, SKR_ERROR_INPUT, "broken WebP: the picture's data is malformed");
}

static skr_status read_rows(const WebPIterator *frame, skr_row_sink *sink) {
  SKR_TRY(
      skr_rows_begin(sink, (uint32_t)frame->width, (uint32_t)frame->height, SKR_ROWS_ANY_ORDER));
  const size_t own_copy = (size_t)sink->width * sink->height * 4; // of the lossless decoder
  SKR_TRY(skr_charge(sink->env, own_copy));
  const skr_status status = decode_frame(sink->env, frame, skr_row_buffer(sink, 0));
  skr_refund(sink->env->account, own_copy);
  return status;
}

static skr_status read_picture(const WebPDemuxer *file, skr_reading *reading) {
  enum { FORMAT_LOSSY = 1 };
  WebPIterator frame;
  WebPBitstreamFeatures features;
  if (!file || !WebPDemuxGetFrame(file, 1, &frame) ||
      WebPGetFeatures(frame.fragment.bytes, frame.fragment.size, &features) != VP8_STATUS_OK)
    return skr_fail(reading->env, SKR_ERROR_INPUT,
                    "broken WebP: the file is malformed or ends early");
  // The demuxer has checked that the frame lies within the canvas.
  reading->header = (skr_file_header){
      .width = WebPDemuxGetI(file, WEBP_FF_CANVAS_WIDTH),
      .height = WebPDemuxGetI(file, WEBP_FF_CANVAS_HEIGHT),
      .stored = {.left = (uint32_t)frame.x_offset,
                 .top = (uint32_t)frame.y_offset,
                 .width = (uint32_t)frame.width,
                 .height = (uint32_t)frame.height},
      .most_pixels_per_byte = features.format == FORMAT_LOSSY ? LOSSY_PIXELS_PER_BYTE : 0,
      .working_bytes_per_pixel = 8};
  WebPChunkIterator profile;
  if (reading->colors && WebPDemuxGetChunk(file, "ICCP", 1, &profile))
    SKR_TRY(skr_colors_add_profile(reading->env, reading->colors, profile.chunk.bytes,
                                   profile.chunk.size));
  return reading->rows ? read_rows(&frame, reading->rows) : SKR_OK;
}

skr_status skr_webp_read(skr_reading *reading) {
  const WebPData data = {.bytes = reading->bytes, .size = reading->size};
  WebPDemuxer *file = WebPDemux(&data);
  const skr_status status = read_picture(file, reading);
  WebPDemuxDelete(file);
  return status;
}
