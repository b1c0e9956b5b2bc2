// Converts decoded pixels to sRGB, through Little CMS.
//
// Making a transform takes about a millisecond, far longer than converting an icon does, and the
// images of one document tend to come from one program. So a context keeps its transforms.
#include "codec/colors.h"

#include "base/parallel.h"
#include "runtime/context.h"

#include <lcms2.h>
#include <stdlib.h>
#include <string.h>

enum {
  TRANSFORM_BYTES = 256 << 10, // about what Little CMS holds for one: mostly its output curves
  MAX_CACHED_BYTES = 16 << 20,
  JOB_PIXELS = 1 << 16, // under a millisecond of converting
  GRAY_WITH_THREE_MORE = COLORSPACE_SH(PT_GRAY) | CHANNELS_SH(1) | EXTRA_SH(3) | BYTES_SH(1),
};

const skr_primaries skr_srgb_primaries = {
    {{0.3127, 0.329}, {0.64, 0.33}, {0.3, 0.6}, {0.15, 0.06}}};

typedef struct cached_transform {
  skr_colors colors;
  cmsHTRANSFORM transform; // NULL if the samples are taken as they are
} cached_transform;

typedef struct transform_cache {
  cmsContext library; // with no error handler, so that nothing is printed
  SKR_ARRAY(cached_transform) entries;
  size_t bytes;
} transform_cache;

skr_status skr_colors_add_profile(skr_env *env, skr_colors *colors, const void *bytes,
                                  size_t size) {
  size = SKR_MIN(size, SKR_MAX_PROFILE_BYTES - colors->profile.count);
  if (!size)
    return SKR_OK;
  SKR_TRY(skr_array_reserve(env, &colors->profile, size));
  memcpy(colors->profile.items + colors->profile.count, bytes, size);
  colors->profile.count += size;
  return SKR_OK;
}

// ---- Making a transform

// An RGB profile suits gray samples too. Returns 0 for one that does not suit.
static cmsUInt32Number format_for(cmsColorSpaceSignature space, skr_color_model model) {
  if (model == SKR_MODEL_INKS)
    return space == cmsSigCmykData ? TYPE_CMYK_8_REV : 0;
  if (space == cmsSigGrayData && model == SKR_MODEL_GRAY)
    return GRAY_WITH_THREE_MORE;
  return space == cmsSigRgbData ? TYPE_RGBA_8 : 0;
}

static bool is_described(const skr_colors *colors) {
  return colors->exponent > 0 || colors->primaries.xy[0][1] > 0;
}

static cmsHPROFILE profile_from_description(cmsContext library, const skr_colors *colors) {
  enum { POWER = 1, POWER_WITH_LINEAR_START = 4 };
  static const double srgb_curve[] = {2.4, 1 / 1.055, 0.055 / 1.055, 1 / 12.92, 0.04045};
  const bool plain = colors->exponent > 0;
  cmsToneCurve *curve = cmsBuildParametricToneCurve(
      library, plain ? POWER : POWER_WITH_LINEAR_START, plain ? &colors->exponent : srgb_curve);
  if (!curve)
    return NULL;
  const skr_primaries *primaries =
      colors->primaries.xy[0][1] > 0 ? &colors->primaries : &skr_srgb_primaries;
  cmsCIExyY points[4];
  for (size_t i = 0; i < 4; i++)
    points[i] = (cmsCIExyY){primaries->xy[i][0], primaries->xy[i][1], 1};
  cmsHPROFILE profile = cmsCreateRGBProfileTHR(library, &points[0],
                                               &(cmsCIExyYTRIPLE){points[1], points[2], points[3]},
                                               (cmsToneCurve *[]){curve, curve, curve});
  cmsFreeToneCurve(curve);
  return profile;
}

// Most profiles are sRGB's own under some name. To tell, this converts a lattice of 4 x 4 x 4
// colours, or for one channel and for inks four grays, and allows for rounding.
static bool changes_colors(cmsHTRANSFORM transform) {
  enum { LEVELS = 4, COLORS = LEVELS * LEVELS * LEVELS };
  static const uint8_t levels[LEVELS] = {12, 60, 140, 250};
  uint8_t before[COLORS][4], after[COLORS][4];
  const size_t bits_per_channel = cmsGetTransformInputFormat(transform) == TYPE_RGBA_8 ? 2 : 0;
  for (size_t i = 0; i < COLORS; i++)
    for (size_t channel = 0; channel < 4; channel++)
      before[i][channel] = levels[(i >> channel * bits_per_channel) % LEVELS];
  cmsDoTransform(transform, before, after, COLORS);
  for (size_t i = 0; i < COLORS; i++)
    for (size_t channel = 0; channel < 3; channel++)
      if (abs(after[i][channel] - before[i][channel]) > 1)
        return true;
  return false;
}

// Closes `from`, which may be NULL. Returns whether it is usable, and sets the entry's transform if
// it changes colours. The trial transform has no tables, and so is quick to make.
static bool try_profile(cmsContext library, cmsHPROFILE from, cmsHPROFILE srgb,
                        cached_transform *entry) {
  const cmsUInt32Number format = from ? format_for(cmsGetColorSpace(from), entry->colors.model) : 0;
  cmsHTRANSFORM trial =
      format ? cmsCreateTransformTHR(library, from, format, srgb, TYPE_RGBA_8,
                                     INTENT_RELATIVE_COLORIMETRIC, cmsFLAGS_NOOPTIMIZE)
             : NULL;
  const bool usable = trial;
  if (trial && changes_colors(trial)) {
    cmsHTRANSFORM tabled = cmsCreateTransformTHR(library, from, format, srgb, TYPE_RGBA_8,
                                                 INTENT_RELATIVE_COLORIMETRIC, 0);
    entry->transform = tabled ? tabled : trial;
  }
  if (trial && trial != entry->transform)
    cmsDeleteTransform(trial);
  cmsCloseProfile(from);
  return usable;
}

static skr_status make_transform(skr_env *env, cmsContext library, cached_transform *entry) {
  const skr_colors *colors = &entry->colors;
  cmsHPROFILE srgb = library ? cmsCreate_sRGBProfileTHR(library) : NULL;
  if (!srgb)
    return skr_fail(env, SKR_ERROR_MEMORY, "out of memory while converting colours");
  const cmsUInt32Number size = (cmsUInt32Number)colors->profile.count;
  cmsHPROFILE embedded =
      size ? cmsOpenProfileFromMemTHR(library, colors->profile.items, size) : NULL;
  if (!try_profile(library, embedded, srgb, entry) && is_described(colors))
    (void)try_profile(library, profile_from_description(library, colors), srgb, entry);
  cmsCloseProfile(srgb);
  return SKR_OK;
}

// ---- The context's transforms

static void empty_cache(skr_context *context, void *state) {
  (void)context;
  transform_cache *cache = state;
  for (size_t i = 0; i < cache->entries.count; i++) {
    if (cache->entries.items[i].transform)
      cmsDeleteTransform(cache->entries.items[i].transform);
    skr_free(cache->entries.items[i].colors.profile.items);
  }
  skr_free(cache->entries.items);
  if (cache->library)
    cmsDeleteContext(cache->library);
  *cache = (transform_cache){0};
}

void skr_trim_conversions(skr_context *context) {
  transform_cache *cache = context->attached[SKR_ATTACHED_COLORS].state;
  if (cache && cache->bytes > MAX_CACHED_BYTES)
    empty_cache(context, cache);
}

static bool same_colors(const skr_colors *a, const skr_colors *b) {
  for (size_t i = 0; i < SKR_COUNT_OF(a->primaries.xy); i++)
    if (a->primaries.xy[i][0] != b->primaries.xy[i][0] ||
        a->primaries.xy[i][1] != b->primaries.xy[i][1])
      return false;
  return a->model == b->model && a->exponent == b->exponent &&
         a->profile.count == b->profile.count &&
         (!a->profile.count || memcmp(a->profile.items, b->profile.items, a->profile.count) == 0);
}

static skr_status add_transform(skr_env *env, transform_cache *cache, const skr_colors *colors) {
  SKR_TRY(skr_array_reserve(env, &cache->entries, 1));
  if (!cache->library)
    cache->library = cmsCreateContext(NULL, NULL);
  cached_transform entry = {.colors = {.model = colors->model,
                                       .primaries = colors->primaries,
                                       .exponent = colors->exponent}};
  SKR_TRY(skr_colors_add_profile(env, &entry.colors, colors->profile.items, colors->profile.count));
  const skr_status status = make_transform(env, cache->library, &entry);
  if (status != SKR_OK) {
    skr_free(entry.colors.profile.items);
    return status;
  }
  cache->entries.items[cache->entries.count++] = entry;
  cache->bytes += TRANSFORM_BYTES + colors->profile.count;
  return SKR_OK;
}

skr_status skr_find_conversion(skr_context *context, const skr_colors *colors,
                               skr_conversion *conversion) {
  *conversion = (skr_conversion){.from_inks = colors->model == SKR_MODEL_INKS};
  if (!colors->profile.count && !is_described(colors))
    return SKR_OK;
  void *state = NULL;
  SKR_TRY(skr_context_attach(context, SKR_ATTACHED_COLORS, sizeof(transform_cache), empty_cache,
                             &state));
  transform_cache *cache = state;
  size_t at = 0;
  while (at < cache->entries.count && !same_colors(&cache->entries.items[at].colors, colors))
    at++;
  if (at == cache->entries.count)
    SKR_TRY(add_transform(&context->env, cache, colors));
  conversion->transform = cache->entries.items[at].transform;
  return SKR_OK;
}

// ---- Converting

void skr_convert_run(skr_conversion conversion, uint8_t *pixels, size_t count) {
  if (conversion.transform) // it leaves the fourth byte of each pixel as it is
    cmsDoTransform(conversion.transform, pixels, pixels, (cmsUInt32Number)count);
  for (; conversion.from_inks && count; count--, pixels += 4) {
    // Without a profile, each ink simply takes away its share of the light.
    for (int channel = 0; channel < 3 && !conversion.transform; channel++)
      pixels[channel] = (uint8_t)((pixels[channel] * pixels[3] + 127) / 255);
    pixels[3] = 255;
  }
}

typedef struct conversion_job {
  const skr_env *env;
  skr_conversion conversion;
  uint8_t *pixels;
  size_t count;
} conversion_job;

static void convert_chunk(void *user, uint32_t index, uint32_t worker) {
  (void)worker;
  const conversion_job *job = user;
  const size_t first = (size_t)index * JOB_PIXELS;
  if (!skr_must_stop(job->env))
    skr_convert_run(job->conversion, job->pixels + first * 4,
                    SKR_MIN(job->count - first, JOB_PIXELS));
}

skr_status skr_convert_pixels(skr_env *env, skr_conversion conversion, const skr_pixels *pixels) {
  if (!conversion.transform && !conversion.from_inks)
    return SKR_OK;
  conversion_job job = {.env = env,
                        .conversion = conversion,
                        .pixels = pixels->data,
                        .count = (size_t)pixels->width * pixels->height};
  skr_parallel(env, (uint32_t)((job.count - 1) / JOB_PIXELS + 1), convert_chunk, &job);
  return skr_check_clock(env);
}
