// Decodes the first frame of a GIF, through giflib.
#include "codec/reader.h"

#include "base/memory.h"

#include <gif_lib.h>
#include <string.h>

// The longest string of LZW is under 4,096 pixels, and its code takes more than a byte.
enum { MAX_PIXELS_PER_BYTE = 4096 };

typedef struct reader {
  skr_env *env;
  GifFileType *gif;
  int transparent; // the index that has no colour, or -1
  uint8_t palette[256][4];
  uint8_t *indices;
} reader;

// The rows of one pass over a frame.
typedef struct pass {
  uint32_t first, step;
} pass;

static int read_bytes(GifFileType *gif, GifByteType *to, int size) {
  return (int)skr_byte_stream_read(gif->UserData, to, (size_t)size);
}

static skr_status fail(const reader *self, int error) {
  const char *cause = GifErrorString(error);
  return skr_fail(self->env, error == D_GIF_ERR_NOT_ENOUGH_MEM ? SKR_ERROR_MEMORY : SKR_ERROR_INPUT,
                  "broken GIF: %s", cause ? cause : "malformed data");
}

static skr_status check(const reader *self, int result) {
  return result == GIF_OK ? SKR_OK : fail(self, self->gif->Error);
}

static skr_status read_extension(reader *self) {
  int code = 0;
  GifByteType *block = NULL; // its length, then its bytes
  SKR_TRY(check(self, DGifGetExtension(self->gif, &code, &block)));
  // A graphic control block has its flags first, the lowest for transparency, and the index fourth.
  if (code == GRAPHICS_EXT_FUNC_CODE && block && block[0] >= 4)
    self->transparent = block[1] & 1 ? block[4] : -1;
  while (block)
    SKR_TRY(check(self, DGifGetExtensionNext(self->gif, &block)));
  return SKR_OK;
}

static skr_status find_frame(reader *self) {
  for (;;) {
    GifRecordType record = UNDEFINED_RECORD_TYPE;
    SKR_TRY(check(self, DGifGetRecordType(self->gif, &record)));
    if (record == IMAGE_DESC_RECORD_TYPE)
      return check(self, DGifGetImageDesc(self->gif));
    if (record != EXTENSION_RECORD_TYPE)
      return fail(self, D_GIF_ERR_NO_IMAG_DSCR);
    SKR_TRY(read_extension(self));
  }
}

// An index past the colour table stays transparent.
static skr_status read_palette(reader *self) {
  const GifFileType *gif = self->gif;
  const ColorMapObject *map = gif->Image.ColorMap ? gif->Image.ColorMap : gif->SColorMap;
  if (!map)
    return fail(self, D_GIF_ERR_NO_COLOR_MAP);
  for (int i = 0; i < SKR_MIN(map->ColorCount, 256); i++) {
    const GifColorType color = map->Colors[i];
    if (i != self->transparent)
      memcpy(self->palette[i], (uint8_t[]){color.Red, color.Green, color.Blue, 255}, 4);
  }
  return SKR_OK;
}

static skr_status read_pass(reader *self, pass rows, skr_row_sink *sink) {
  const GifImageDesc *frame = &self->gif->Image;
  for (uint32_t y = rows.first; y < (uint32_t)frame->Height; y += rows.step) {
    SKR_TRY(check(self, DGifGetLine(self->gif, self->indices, frame->Width)));
    uint8_t *to = skr_row_buffer(sink, y);
    for (size_t x = 0; x < (size_t)frame->Width; x++)
      memcpy(to + x * 4, self->palette[self->indices[x]], 4);
    SKR_TRY(skr_row_written(sink, y));
  }
  return SKR_OK;
}

static skr_status read_rows(reader *self, skr_row_sink *sink) {
  static const pass interlaced[] = {{.first = 0, .step = 8},
                                    {.first = 4, .step = 8},
                                    {.first = 2, .step = 4},
                                    {.first = 1, .step = 2}};
  const GifImageDesc *frame = &self->gif->Image;
  SKR_TRY(skr_rows_begin(sink, (uint32_t)frame->Width, (uint32_t)frame->Height,
                         frame->Interlace ? SKR_ROWS_ANY_ORDER : SKR_ROWS_TOP_DOWN));
  self->indices = skr_alloc(self->env, (size_t)frame->Width, 1);
  if (!self->indices)
    return skr_memory_failure(self->env);
  if (!frame->Interlace)
    return read_pass(self, (pass){.first = 0, .step = 1}, sink);
  for (size_t i = 0; i < SKR_COUNT_OF(interlaced); i++)
    SKR_TRY(read_pass(self, interlaced[i], sink));
  return SKR_OK;
}

static skr_status read_picture(reader *self, skr_reading *reading) {
  SKR_TRY(find_frame(self));
  SKR_TRY(read_palette(self));
  const GifFileType *gif = self->gif;
  const GifImageDesc *frame = &gif->Image;
  if (frame->Width <= 0 || frame->Height <= 0)
    return fail(self, D_GIF_ERR_IMAGE_DEFECT);
  // As in browsers, a first frame that reaches past the screen enlarges it.
  reading->header =
      (skr_file_header){.width = (uint32_t)SKR_MAX(gif->SWidth, frame->Left + frame->Width),
                        .height = (uint32_t)SKR_MAX(gif->SHeight, frame->Top + frame->Height),
                        .stored = {.left = (uint32_t)frame->Left,
                                   .top = (uint32_t)frame->Top,
                                   .width = (uint32_t)frame->Width,
                                   .height = (uint32_t)frame->Height},
                        .most_pixels_per_byte = MAX_PIXELS_PER_BYTE,
                        .working_bytes_per_pixel = frame->Interlace ? 4 : 0};
  return reading->rows ? read_rows(self, reading->rows) : SKR_OK;
}

skr_status skr_gif_read(skr_reading *reading) {
  reader self = {.env = reading->env, .transparent = -1};
  skr_byte_stream stream = {.next = reading->bytes, .left = reading->size};
  int error = 0;
  self.gif = DGifOpen(&stream, read_bytes, &error);
  if (!self.gif)
    return fail(&self, error);
  const skr_status status = read_picture(&self, reading);
  DGifCloseFile(self.gif, &error);
  skr_free(self.indices);
  return status;
}
