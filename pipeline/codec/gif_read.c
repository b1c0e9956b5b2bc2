// Decodes the first frame of a GIF, through giflib.
#include "codec/decode.h"

#include "base/lazy.h"
#include "base/memory.h"

#include <gif_lib.h>
#include <string.h>

// clang-format off
#define GIF_FUNCTIONS(X)                                                                           \
  X(DGifOpen) X(DGifCloseFile) X(DGifGetRecordType) X(DGifGetExtension) X(DGifGetExtensionNext)    \
  X(DGifGetImageDesc) X(DGifGetLine) X(GifErrorString)
// clang-format on

typedef struct reader {
  struct {
    GIF_FUNCTIONS(SKR_LAZY_MEMBER)
  } call;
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
  return (int)skr_unread_take(gif->UserData, to, (size_t)size);
}

static skr_status fail(const reader *self, int error) {
  const char *cause = self->call.GifErrorString(error);
  return skr_fail(self->env, error == D_GIF_ERR_NOT_ENOUGH_MEM ? SKR_ERROR_MEMORY : SKR_ERROR_INPUT,
                  "broken GIF: %s", cause ? cause : "malformed data");
}

static skr_status check(const reader *self, int result) {
  return result == GIF_OK ? SKR_OK : fail(self, self->gif->Error);
}

static skr_status read_extension(reader *self) {
  int code = 0;
  GifByteType *block = NULL; // its length, then its bytes
  SKR_TRY(check(self, self->call.DGifGetExtension(self->gif, &code, &block)));
  if (code == GRAPHICS_EXT_FUNC_CODE && block && block[0] >= 4)
    self->transparent = block[1] & 1 ? block[4] : -1;
  while (block)
    SKR_TRY(check(self, self->call.DGifGetExtensionNext(self->gif, &block)));
  return SKR_OK;
}

static skr_status find_frame(reader *self) {
  for (;;) {
    GifRecordType record = UNDEFINED_RECORD_TYPE;
    SKR_TRY(check(self, self->call.DGifGetRecordType(self->gif, &record)));
    if (record == IMAGE_DESC_RECORD_TYPE)
      return check(self, self->call.DGifGetImageDesc(self->gif));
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

static skr_status read_pass(reader *self, pass rows, const skr_pixels *pixels) {
  const GifImageDesc *frame = &self->gif->Image;
  for (uint32_t y = rows.first; y < (uint32_t)frame->Height; y += rows.step) {
    SKR_TRY(skr_check_clock(self->env));
    SKR_TRY(check(self, self->call.DGifGetLine(self->gif, self->indices, frame->Width)));
    uint8_t *to = (uint8_t *)pixels->data + ((uint32_t)frame->Top + y) * pixels->stride +
                  (size_t)frame->Left * 4;
    for (size_t x = 0; x < (size_t)frame->Width; x++)
      memcpy(to + x * 4, self->palette[self->indices[x]], 4);
  }
  return SKR_OK;
}

static skr_status read_picture(reader *self, skr_image **image) {
  SKR_TRY(find_frame(self));
  SKR_TRY(read_palette(self));
  const GifFileType *gif = self->gif;
  const GifImageDesc *frame = &gif->Image;
  if (frame->Width <= 0 || frame->Height <= 0)
    return fail(self, D_GIF_ERR_IMAGE_DEFECT);
  // As in browsers, a first frame that reaches past the screen enlarges it.
  SKR_TRY(skr_image_allocate(self->env, (uint32_t)SKR_MAX(gif->SWidth, frame->Left + frame->Width),
                             (uint32_t)SKR_MAX(gif->SHeight, frame->Top + frame->Height), image));
  self->indices = skr_alloc(self->env, (size_t)frame->Width, 1);
  if (!self->indices)
    return skr_memory_failure(self->env);
  const skr_pixels *pixels = &(*image)->pixels;
  if ((uint32_t)frame->Width < pixels->width || (uint32_t)frame->Height < pixels->height)
    memset(pixels->data, 0, pixels->height * pixels->stride);

  if (!frame->Interlace)
    return read_pass(self, (pass){0, 1}, pixels);
  static const pass interlaced[] = {{0, 8}, {4, 8}, {2, 4}, {1, 2}};
  for (size_t i = 0; i < SKR_COUNT_OF(interlaced); i++)
    SKR_TRY(read_pass(self, interlaced[i], pixels));
  return SKR_OK;
}

skr_status skr_gif_decode(skr_env *env, const uint8_t *bytes, size_t size, skr_decoded *to) {
  reader self = {.env = env, .transparent = -1};
  SKR_TRY(skr_lazy_open(env, "libgif.so.7", "libgif7", GIF_FUNCTIONS(SKR_LAZY_NAME), &self.call));
  skr_unread unread = {bytes, size};
  int error = 0;
  self.gif = self.call.DGifOpen(&unread, read_bytes, &error);
  if (!self.gif)
    return fail(&self, error);
  const skr_status status = read_picture(&self, &to->image);
  self.call.DGifCloseFile(self.gif, &error);
  skr_free(self.indices);
  return status;
}
