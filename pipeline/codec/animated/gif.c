// Animated GIF, through giflib.
//
// Each frame has a palette of its own, for just the pixels that it changes. The others are
// transparent, so what stands still keeps its colours and does not shimmer.
#include "codec/animated/format.h"

#include "codec/palette/quantizer.h"

#include <gif_lib.h>

enum {
  HUNDREDTHS = 100,
  SHORTEST_DELAY = 2
}; // browsers show a shorter one for a tenth of a second

// ---- Compressing a frame

static int append(GifFileType *gif, const GifByteType *bytes, int size) {
  skr_frame_job *job = gif->UserData;
  if (job->status == SKR_OK)
    job->status = skr_frame_job_write(job, bytes, (size_t)size);
  return size;
}

// giflib writes only whole files, so the header and the trailer around the image are dropped.
static skr_status write_image(skr_frame_job *job, const skr_palette *palette, uint8_t *indices) {
  GifColorType colors[SKR_MAX_PALETTE] = {0};
  for (uint32_t i = 0; i < palette->count; i++)
    colors[i] = (GifColorType){palette->colors[i][0], palette->colors[i][1], palette->colors[i][2]};
  const int bits = GifBitSize((int)palette->count);
  const int width = (int)job->pixels.width, height = (int)job->pixels.height;
  const ColorMapObject map = {.ColorCount = 1 << bits, .BitsPerPixel = bits, .Colors = colors};
  int error = 0;
  GifFileType *gif = EGifOpen(job, append, &error);
  bool written = gif && EGifPutScreenDesc(gif, width, height, 8, 0, NULL) == GIF_OK;
  job->bytes.count = 0;
  written = written && EGifPutImageDesc(gif, (int)job->x, (int)job->y, width, height,
                                        /*GifInterlace=*/false, &map) == GIF_OK;
  for (int y = 0; written && y < height; y++)
    written = EGifPutLine(gif, indices + (size_t)y * job->pixels.width, width) == GIF_OK;
  const size_t size = job->bytes.count;
  if (gif)
    (void)EGifCloseFile(gif, &error);
  job->bytes.count = size;
  return written
             ? job->status
             : skr_fail(&job->context.env, SKR_ERROR_MEMORY, "out of memory while encoding a GIF");
}

static skr_status compress_frame(skr_frame_job *job) {
  skr_env *env = &job->context.env;
  const skr_pixels *pixels = &job->pixels;
  const skr_quantizer_options options = {.max_colors = job->options.colors ? job->options.colors
                                                                           : SKR_MAX_PALETTE,
                                         .dither = SKR_DITHER_ORDERED,
                                         .binary_alpha = true,
                                         .reserve_transparent = true};
  skr_quantizer *quantizer = NULL;
  SKR_TRY(skr_check_clock(env));
  SKR_TRY(skr_quantizer_create(env, &options, &quantizer));
  uint8_t *indices = skr_alloc(env, pixels->height, pixels->width);
  skr_status status = skr_memory_failure(env);
  if (indices) {
    skr_quantizer_add(quantizer, pixels);
    const skr_palette *palette = skr_quantizer_choose(quantizer);
    skr_quantizer_map(quantizer, pixels, job->x, job->y, indices, pixels->width);
    status = write_image(job, palette, indices);
  }
  skr_free(indices);
  skr_quantizer_destroy(quantizer);
  return status;
}

// ---- The file

#define WORD(value) (uint8_t)(value), (uint8_t)((value) >> 8)

// The screen has no palette. Netscape's extension counts the plays after the first.
static skr_status write_header(skr_animation_file *file) {
  const uint8_t screen[] = {'G',  'I', 'F', '8', '9', 'a', WORD(file->width), WORD(file->height),
                            0x70, 0,   0};
  const uint8_t repeats[] = {3, 1, WORD(file->plays ? file->plays - 1 : 0), 0};
  SKR_TRY(skr_sink_write(&file->sink, screen, sizeof screen));
  if (file->plays == 1)
    return SKR_OK;
  SKR_TRY(skr_sink_write(&file->sink, "\x21\xff\x0bNETSCAPE2.0", 14));
  return skr_sink_write(&file->sink, repeats, sizeof repeats);
}

static skr_status write_frame(void *user, const skr_frame_job *job) {
  skr_animation_file *file = user;
  if (file->frame_count++ == 0)
    SKR_TRY(write_header(file));
  const GraphicsControlBlock control = {
      .DisposalMode = job->is_cleared ? DISPOSE_BACKGROUND : DISPOSE_DO_NOT,
      .DelayTime = (int)skr_next_delay(file, job, HUNDREDTHS, SHORTEST_DELAY),
      .TransparentColor = 0};
  uint8_t extension[8] = {'!', GRAPHICS_EXT_FUNC_CODE, 4};
  EGifGCBToExtension(&control, extension + 3);
  SKR_TRY(skr_sink_write(&file->sink, extension, sizeof extension));
  return skr_sink_write(&file->sink, job->bytes.items, job->bytes.count);
}

static skr_status finish(skr_animation_file *file) {
  return skr_sink_write(&file->sink, ";", 1);
}

const skr_animation_writer skr_gif_writer = {.name = "GIF",
                                             .media_type = "image/gif",
                                             .longest_side = UINT16_MAX,
                                             .alignment = 1,
                                             .bytes_per_pixel = 7,
                                             .is_gif = true,
                                             .compress = compress_frame,
                                             .write_frame = write_frame,
                                             .finish = finish};
