// Encoders turn rows of pixels into a PNG, JPEG or WebP file, and files take the bytes safely.
// skrender/output.h does all of this for a document in one call.
//
//   skr_file *file;
//   skr_file_create(context, "out.png", &file);
//   skr_encode(context, &pixels, NULL, skr_file_write, file);
//   skr_file_commit(file);
//   skr_file_destroy(file);
#ifndef SKRENDER_ENCODE_H
#define SKRENDER_ENCODE_H

#include <skrender/base.h>

typedef enum skr_codec {
  SKR_CODEC_AUTO = -1, // PNG, unless skr_output_save() is given a name that asks for another
  SKR_CODEC_PNG,
  SKR_CODEC_JPEG, // has no alpha: what is transparent shows white
  SKR_CODEC_WEBP, // at most 16,383 pixels on a side, and the whole picture is held in memory
} skr_codec;

typedef enum skr_compression {
  SKR_COMPRESSION_DEFAULT,
  SKR_COMPRESSION_FAST,
  SKR_COMPRESSION_BEST,
} skr_compression;

typedef struct skr_encode_options {
  skr_codec codec;
  skr_compression compression; // time against size; it never changes a PNG's pixels
  uint32_t quality;            // 1 to 100 for JPEG and WebP; 0 means 90. WebP at 100 is lossless.
  bool opaque;                 // every alpha is 255, so the file needs none
  bool gray;  // red, green and blue are equal in every pixel, so a PNG needs only one
  double dpi; // the resolution to record in a PNG or JPEG; 0 records none
  // From 2 to 256 reduces a PNG to a dithered palette of so many colours, for which the whole
  // picture is held in memory. 0 keeps every pixel as it is.
  uint32_t colors;
} skr_encode_options;

#define SKR_ENCODE_OPTIONS_INIT                                                                    \
  { SKR_CODEC_PNG, SKR_COMPRESSION_DEFAULT, 0, false, false, 96, 0 }

// Receives the next bytes of a file. Any status but SKR_OK ends the work with that status.
typedef skr_status (*skr_write_callback)(void *user, const void *bytes, size_t size);

// "image/png", say. Returns NULL for SKR_CODEC_AUTO and the first number past the last codec.
SKR_API const char *skr_codec_media_type(skr_codec codec);

// Finds the codec for a file name's extension or a bare name: "a.PNG", "jpg", "jpeg" or "webp".
SKR_API bool skr_codec_from_name(const char *name, skr_codec *codec);

// Encodes pixels of any format. `options` may be NULL. It finds out for itself whether the pixels
// are opaque or gray, and whether a PNG can hold them in a palette or in fewer bits.
SKR_API skr_status skr_encode(skr_context *context, const skr_pixels *pixels,
                              const skr_encode_options *options, skr_write_callback write,
                              void *user);

// Writes an icon file (.ico) with one picture for each size, of at most 256 pixels on a side. The
// pixels are in SKR_FORMAT_RGBA.
SKR_API skr_status skr_encode_icon(skr_context *context, const skr_pixels *pictures, size_t count,
                                   skr_compression compression, skr_write_callback write,
                                   void *user);

// ---- Encoding band by band
//
// The bytes depend on the pixels and the options, and not on the number of threads or on how the
// rows are split into bands.

typedef struct skr_encoder skr_encoder;

// The encoder keeps `write` and `user`.
SKR_API skr_status skr_encoder_create(skr_context *context, uint32_t width, uint32_t height,
                                      const skr_encode_options *options, skr_write_callback write,
                                      void *user, skr_encoder **encoder);
SKR_API void skr_encoder_destroy(skr_encoder *encoder);

// Takes the next rows, in SKR_FORMAT_RGBA. The call that brings the last row finishes the file.
// After a call has failed, every later one returns the same status.
SKR_API skr_status skr_encoder_write(skr_encoder *encoder, const skr_pixels *rows);

// ---- Files that appear whole or not at all

typedef struct skr_file skr_file;

// Begins a file that will replace `path`, or what `path` links to, and keep its permissions and,
// where the process may, its owner. Until it is committed an old file stays as it is. A device or a
// pipe is written directly, and "-" is standard output.
SKR_API skr_status skr_file_create(skr_context *context, const char *path, skr_file **file);

// Appends to an skr_file. It has the type of an skr_write_callback.
SKR_API skr_status skr_file_write(void *file, const void *bytes, size_t size);

// Gives the file its name.
SKR_API skr_status skr_file_commit(skr_file *file);

// A file that was not committed leaves nothing behind. A process that is killed before this call
// leaves a hidden temporary file, .skrender-*.tmp, in the same folder.
SKR_API void skr_file_destroy(skr_file *file);

#endif
