// Converts decoded pixels to sRGB, through Little CMS. Most profiles are sRGB's own under some
// name, so a few colours are tried first, and the pixels are left alone if those do not change.
#include "codec/colors.h"

#include "base/lazy.h"
#include "base/parallel.h"

#include <lcms2.h>
#include <stdlib.h>
#include <string.h>

// clang-format off
#define LCMS_FUNCTIONS(X)                                                                          \
  X(cmsCreateContext) X(cmsDeleteContext) X(cmsOpenProfileFromMemTHR) X(cmsCloseProfile)           \
  X(cmsGetColorSpace) X(cmsCreateRGBProfileTHR) X(cmsCreate_sRGBProfileTHR)                        \
  X(cmsBuildParametricToneCurve) X(cmsFreeToneCurve) X(cmsCreateTransformTHR)                      \
  X(cmsDeleteTransform) X(cmsDoTransform)
// clang-format on

enum {
  FEW_PIXELS = 64 * 64, // are converted sooner than tables for them are made
  JOB_PIXELS = 1 << 16,
  GRAY_WITH_THREE_MORE = COLORSPACE_SH(PT_GRAY) | CHANNELS_SH(1) | EXTRA_SH(3) | BYTES_SH(1),
};

const skr_primaries skr_srgb_primaries = {
    {{0.3127, 0.329}, {0.64, 0.33}, {0.3, 0.6}, {0.15, 0.06}}};

typedef struct converter {
  struct {
    LCMS_FUNCTIONS(SKR_LAZY_MEMBER)
  } call;
  skr_env *env;
  cmsContext context;
  cmsHPROFILE from, srgb;
  cmsUInt32Number format; // of the pixels, as `from` reads them
  cmsHTRANSFORM transform;
  uint8_t *pixels;
  size_t count;
} converter;

skr_status skr_colors_add_profile(skr_env *env, skr_colors *colors, const void *bytes,
                                  size_t size) {
  size = SKR_MIN(size, SKR_MOST_PROFILE_BYTES - colors->profile.count);
  if (!size)
    return SKR_OK;
  SKR_TRY(skr_array_reserve(env, &colors->profile, size));
  memcpy(colors->profile.items + colors->profile.count, bytes, size);
  colors->profile.count += size;
  return SKR_OK;
}

// ---- Finding the transform

// An RGB profile suits gray samples too. Returns 0 for one that does not suit.
static cmsUInt32Number format_for(cmsColorSpaceSignature space, skr_color_model model) {
  if (model == SKR_MODEL_INKS)
    return space == cmsSigCmykData ? TYPE_CMYK_8_REV : 0;
  if (space == cmsSigGrayData && model == SKR_MODEL_GRAY)
    return GRAY_WITH_THREE_MORE;
  return space == cmsSigRgbData ? TYPE_RGBA_8 : 0;
}

static bool make_transform(converter *self, cmsUInt32Number flags) {
  if (self->transform)
    self->call.cmsDeleteTransform(self->transform);
  self->transform =
      self->call.cmsCreateTransformTHR(self->context, self->from, self->format, self->srgb,
                                       TYPE_RGBA_8, INTENT_RELATIVE_COLORIMETRIC, flags);
  return self->transform;
}

// Takes `from`, which may be NULL. Returns whether it is usable.
static bool try_profile(converter *self, cmsHPROFILE from, skr_color_model model) {
  self->call.cmsCloseProfile(self->from);
  self->from = from;
  self->format = from ? format_for(self->call.cmsGetColorSpace(from), model) : 0;
  return self->format && make_transform(self, cmsFLAGS_NOOPTIMIZE);
}

static bool is_described(const skr_colors *colors) {
  return colors->exponent > 0 || colors->primaries.xy[0][1] > 0;
}

static cmsHPROFILE describe(const converter *self, const skr_colors *colors) {
  enum { POWER = 1, POWER_WITH_LINEAR_START = 4 };
  static const double srgb_curve[] = {2.4, 1 / 1.055, 0.055 / 1.055, 1 / 12.92, 0.04045};
  const bool plain = colors->exponent > 0;
  cmsToneCurve *curve =
      self->call.cmsBuildParametricToneCurve(self->context, plain ? POWER : POWER_WITH_LINEAR_START,
                                             plain ? &colors->exponent : srgb_curve);
  if (!curve)
    return NULL;
  const skr_primaries *primaries =
      colors->primaries.xy[0][1] > 0 ? &colors->primaries : &skr_srgb_primaries;
  cmsCIExyY points[4];
  for (size_t i = 0; i < 4; i++)
    points[i] = (cmsCIExyY){primaries->xy[i][0], primaries->xy[i][1], 1};
  cmsHPROFILE profile = self->call.cmsCreateRGBProfileTHR(
      self->context, &points[0], &(cmsCIExyYTRIPLE){points[1], points[2], points[3]},
      (cmsToneCurve *[]){curve, curve, curve});
  self->call.cmsFreeToneCurve(curve);
  return profile;
}

static bool find_transform(converter *self, const skr_colors *colors) {
  const cmsUInt32Number size = (cmsUInt32Number)colors->profile.count;
  if (size &&
      try_profile(self,
                  self->call.cmsOpenProfileFromMemTHR(self->context, colors->profile.items, size),
                  colors->model))
    return true;
  return is_described(colors) && try_profile(self, describe(self, colors), colors->model);
}

static bool changes_colors(const converter *self) {
  static const uint8_t levels[] = {12, 60, 140, 250};
  uint8_t before[64][4];
  uint8_t after[64][4];
  const size_t step = self->format == TYPE_RGBA_8 ? 2 : 0;
  for (size_t i = 0; i < 64; i++)
    for (size_t channel = 0; channel < 4; channel++)
      after[i][channel] = before[i][channel] = levels[i >> channel * step & 3];
  self->call.cmsDoTransform(self->transform, before, after, 64);
  for (size_t i = 0; i < 64; i++)
    for (size_t channel = 0; channel < 3; channel++)
      if (abs(after[i][channel] - before[i][channel]) > 1)
        return true;
  return false;
}

// ---- Converting

// The fourth byte of each pixel is not written.
static void convert_share(void *user, uint32_t index, uint32_t worker) {
  (void)worker;
  const converter *self = user;
  const size_t first = (size_t)index * JOB_PIXELS;
  uint8_t *pixels = self->pixels + first * 4;
  if (!skr_must_stop(self->env))
    self->call.cmsDoTransform(self->transform, pixels, pixels,
                              (cmsUInt32Number)SKR_MIN(self->count - first, JOB_PIXELS));
}

// Sets `converted` to whether there was a transform to apply.
static skr_status convert(converter *self, const skr_colors *colors, bool *converted) {
  self->context = self->call.cmsCreateContext(NULL, NULL);
  self->srgb = self->context ? self->call.cmsCreate_sRGBProfileTHR(self->context) : NULL;
  if (self->srgb && (!find_transform(self, colors) || !changes_colors(self)))
    return SKR_OK;
  if (!self->srgb || (self->count > FEW_PIXELS && !make_transform(self, 0)))
    return skr_fail(self->env, SKR_ERROR_MEMORY, "out of memory while converting colours");
  skr_parallel(self->env, (uint32_t)((self->count - 1) / JOB_PIXELS + 1), convert_share, self);
  *converted = true;
  return skr_check_clock(self->env);
}

static skr_status convert_with_library(skr_env *env, const skr_colors *colors, void *pixels,
                                       size_t count, bool *converted) {
  converter self = {.env = env, .pixels = pixels, .count = count};
  if (skr_lazy_open(env, "liblcms2.so.2", "liblcms2-2", LCMS_FUNCTIONS(SKR_LAZY_NAME),
                    &self.call) != SKR_OK) {
    skr_warn(env, 0, "an image's colours are taken to be sRGB: %s", env->message);
    return SKR_OK;
  }
  const skr_status status = convert(&self, colors, converted);
  if (self.transform)
    self.call.cmsDeleteTransform(self.transform);
  self.call.cmsCloseProfile(self.from);
  self.call.cmsCloseProfile(self.srgb);
  if (self.context)
    self.call.cmsDeleteContext(self.context);
  return status;
}

// Without a profile, each ink simply takes away its share of the light.
static void finish_inks(uint8_t *pixel, size_t count, bool converted) {
  for (; count; count--, pixel += 4) {
    for (int channel = 0; channel < 3 && !converted; channel++)
      pixel[channel] = (uint8_t)((pixel[channel] * pixel[3] + 127) / 255);
    pixel[3] = 255;
  }
}

skr_status skr_colors_convert(skr_env *env, const skr_colors *colors, const skr_pixels *pixels) {
  const size_t count = (size_t)pixels->width * pixels->height;
  bool converted = false;
  if (colors->profile.count || is_described(colors))
    SKR_TRY(convert_with_library(env, colors, pixels->data, count, &converted));
  if (colors->model == SKR_MODEL_INKS)
    finish_inks(pixels->data, count, converted);
  return SKR_OK;
}
