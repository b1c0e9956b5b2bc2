// Statuses and the plain values that all of skrender's headers share.
//
// Errors. A call that can fail returns a status. If that is not SKR_OK, skr_context_message() of
// the context that the call (or its object) was given says why, and output arguments are NULL or 0.
//
// Structs. Start each struct that has an SKR_*_INIT macro from it, and set members by name. A later
// version may add members, which then get their defaults when you compile again. An enum may gain
// values, so allow for those that you do not know.
//
// Ownership. What a call makes is the caller's, to destroy or to release. What a call is given is
// not used after it returns, and pointers must not be NULL, except where a comment says otherwise.
// What a callback is given lasts until it returns. Every *_destroy, *_retain and *_release function
// that takes only a pointer accepts NULL.
#ifndef SKRENDER_BASE_H
#define SKRENDER_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// On Windows the DLL's import library serves, so functions need no dllimport.
#ifdef __GNUC__
#define SKR_VISIBLE __attribute__((visibility("default")))
#else
#define SKR_VISIBLE
#endif
#ifdef __cplusplus
#define SKR_API extern "C" SKR_VISIBLE
#else
#define SKR_API SKR_VISIBLE
#endif

typedef enum skr_status {
  SKR_OK = 0,
  SKR_ERROR_ARGUMENT,  // the caller broke a rule of this API, or passed a stale handle
  SKR_ERROR_INPUT,     // a document, image or font is malformed
  SKR_ERROR_LIMIT,     // the work would pass one of the context's limits
  SKR_ERROR_MEMORY,    // the host or the device has no more memory
  SKR_ERROR_IO,        // a file could not be read or written
  SKR_ERROR_DEVICE,    // the device is missing or has failed
  SKR_ERROR_TIMEOUT,   // the context's time ran out
  SKR_ERROR_CANCELLED, // skr_context_cancel() was called, or a callback asked to stop
  SKR_ERROR_MISSING,   // a library that this feature needs is not installed
} skr_status;

typedef struct skr_context skr_context;

typedef struct skr_point {
  double x, y;
} skr_point;

// x0 <= x < x1 and y0 <= y < y1. The y axis points down.
typedef struct skr_rect {
  double x0, y0, x1, y1;
} skr_rect;

// SVG's matrix(a b c d e f): (x, y) becomes (a x + c y + e, b x + d y + f).
typedef struct skr_affine {
  double a, b, c, d, e, f;
} skr_affine;

#define SKR_AFFINE_IDENTITY                                                                        \
  { 1, 0, 0, 1, 0, 0 }

// sRGB from 0 to 1, not premultiplied.
typedef struct skr_color {
  float r, g, b, a;
} skr_color;

// Four bytes a pixel, named in the order that they have in memory.
typedef enum skr_format {
  SKR_FORMAT_RGBA,
  SKR_FORMAT_BGRA,
  SKR_FORMAT_RGBA_PREMULTIPLIED,
  SKR_FORMAT_BGRA_PREMULTIPLIED,
} skr_format;

// A view of pixels in host memory. Rows are `stride` bytes apart.
typedef struct skr_pixels {
  void *data;
  size_t stride;
  uint32_t width, height;
  skr_format format;
} skr_pixels;

typedef enum skr_fill_rule { SKR_FILL_NONZERO, SKR_FILL_EVEN_ODD } skr_fill_rule;

typedef enum skr_antialias {
  SKR_ANTIALIAS_AREA,     // the exact area that a shape covers of each pixel
  SKR_ANTIALIAS_SEAMLESS, // samples within each pixel, so that abutting shapes show no seam
  SKR_ANTIALIAS_NONE,     // one sample at each pixel's centre
} skr_antialias;

// The modes of CSS Compositing 1, then the Porter-Duff operators that leave the backdrop alone
// where the source is transparent.
typedef enum skr_blend {
  SKR_BLEND_NORMAL,
  SKR_BLEND_MULTIPLY,
  SKR_BLEND_SCREEN,
  SKR_BLEND_OVERLAY,
  SKR_BLEND_DARKEN,
  SKR_BLEND_LIGHTEN,
  SKR_BLEND_COLOR_DODGE,
  SKR_BLEND_COLOR_BURN,
  SKR_BLEND_HARD_LIGHT,
  SKR_BLEND_SOFT_LIGHT,
  SKR_BLEND_DIFFERENCE,
  SKR_BLEND_EXCLUSION,
  SKR_BLEND_HUE,
  SKR_BLEND_SATURATION,
  SKR_BLEND_COLOR,
  SKR_BLEND_LUMINOSITY,
  SKR_BLEND_PLUS,
  SKR_BLEND_DESTINATION_OVER,
  SKR_BLEND_DESTINATION_OUT,
  SKR_BLEND_SOURCE_ATOP,
  SKR_BLEND_XOR,
} skr_blend;

// The library's version, such as "0.2.0".
SKR_API const char *skr_version(void);

// A few words for a status, such as "out of memory".
SKR_API const char *skr_status_name(skr_status status);

#endif
