// Parses the values that only the shared options have.
#include "common/settings_parsers.h"

#include <skrender/color.h>

#include <math.h>
#include <string.h>
#include <strings.h>

APP_PARSER(app_parse_length) {
  static const struct {
    const char *name;
    app_length one;
  } units[] = {{"", {1, 0}},          {"px", {1, 0}},        {"in", {0, 1}},
               {"cm", {0, 1 / 2.54}}, {"mm", {0, 1 / 25.4}}, {"pt", {0, 1 / 72.0}},
               {"pc", {0, 1 / 6.0}}};
  const bool positive = option->low > 0;
  double number = 0;
  const char *unit = app_read_number(text, &number);
  for (size_t i = 0; unit && (number > 0 || !positive) && i < APP_COUNT_OF(units); i++)
    if (strcasecmp(unit, units[i].name) == 0) {
      *(app_length *)target =
          (app_length){number * units[i].one.pixels, number * units[i].one.inches};
      return true;
    }
  return app_fail(error, "a %slength such as 640, 10cm or 2in", positive ? "positive " : "");
}

APP_PARSER(app_parse_padding) {
  app_settings *settings = target;
  double number = 0;
  const char *unit = app_read_number(text, &number);
  const bool percent = unit && strcmp(unit, "%") == 0;
  settings->output.padding_share = percent ? number / 100 : 0;
  settings->padding = (app_length){0};
  return (number >= 0 && (percent || app_parse_length(option, text, &settings->padding, error))) ||
         app_fail(error, "a length or a percentage such as 8, 5mm or 10%%");
}

APP_PARSER(app_parse_color) {
  (void)option;
  skr_context *context = NULL;
  const char *color = strcasecmp(text, "none") == 0 ? "transparent" : text;
  const bool parsed = skr_context_create(NULL, &context) == SKR_OK &&
                      skr_color_parse(context, color, target) == SKR_OK;
  skr_context_destroy(context);
  return parsed || app_fail(error, "a CSS colour such as white, #0f08 or rgb(0 128 128)");
}

// Reads exactly `count` numbers, with one of the `separators` between each two.
static bool read_numbers(const char *text, const char *separators, double *numbers, int count) {
  for (int i = 0; i < count; i++) {
    text = app_read_number(text, &numbers[i]);
    if (!text || (i + 1 < count && !(*text && strchr(separators, *text++))))
      return false;
  }
  return !*text;
}

APP_PARSER(app_parse_region) {
  (void)option;
  double n[4];
  if (!read_numbers(text, ", ", n, 4) || !(n[0] + n[2] > n[0] && n[1] + n[3] > n[1]))
    return app_fail(error, "X,Y,W,H with a positive width and height");
  *(skr_rect *)target = (skr_rect){n[0], n[1], n[0] + n[2], n[1] + n[3]};
  return true;
}

APP_PARSER(app_parse_viewport) {
  (void)option;
  double sides[2];
  if (!read_numbers(text, "x,", sides, 2) || sides[0] <= 0 || sides[1] <= 0)
    return app_fail(error, "a size such as 800x600");
  skr_document_options *document = target;
  document->viewport_width = sides[0];
  document->viewport_height = sides[1];
  return true;
}

APP_PARSER(app_parse_rotation) {
  (void)option;
  double degrees = 0;
  if (!read_numbers(text, "", &degrees, 1) || fmod(degrees, 90) != 0)
    return app_fail(error, "a multiple of 90 degrees");
  *(uint32_t *)target = (uint32_t)(fmod(degrees, 360) + 360) % 360;
  return true;
}

APP_PARSER(app_parse_time) {
  (void)option;
  double number = 0;
  const char *unit = app_read_number(text, &number);
  const bool milli = unit && strcasecmp(unit, "ms") == 0;
  if (!unit || number < 0 || (*unit && !milli && strcasecmp(unit, "s") != 0))
    return app_fail(error, "a time of 0 or more, such as 2, 2.5s or 300ms");
  *(double *)target = milli ? number / 1000 : number;
  return true;
}

APP_PARSER(app_parse_id) {
  return app_parse_text(option, text + (*text == '#'), target, error);
}

APP_PARSER(app_parse_rendering) {
  enum { CRISP_WORDS = 4 };
  app_option choice = *option;
  choice.value = "optimizeSpeed|crispEdges|crisp-edges|pixelated|"
                 "auto|geometricPrecision|optimizeLegibility|optimizeQuality|smooth|high-quality";
  int place = 0;
  if (!app_parse_choice(&choice, text, &place, error))
    return app_fail(error, "one of %s", option->value);
  *(skr_rendering *)target = place < CRISP_WORDS ? SKR_RENDERING_CRISP : SKR_RENDERING_SMOOTH;
  return true;
}

APP_PARSER(app_parse_fit) {
  app_settings *settings = target;
  settings->fit_given = true;
  return app_parse_choice(option, text, &settings->output.fit, error);
}

APP_PARSER(app_parse_format) {
  app_settings *settings = target;
  settings->codec_given = true;
  return skr_codec_from_name(text, &settings->output.codec) ||
         app_fail(error, "one of %s", option->value);
}

// The limits on expansion and nesting stay: only a malicious file meets them. So does a limit that
// was given, whether before or after this option.
APP_PARSER(app_parse_unlimited) {
  app_settings *settings = target;
  bool set = false;
  if (!app_parse_flag(option, text, &set, error))
    return false;
  static const skr_limit lifted[] = {SKR_LIMIT_INPUT_BYTES, SKR_LIMIT_ELEMENTS, SKR_LIMIT_MEMORY,
                                     SKR_LIMIT_WORK};
  for (size_t i = 0; set && i < APP_COUNT_OF(lifted); i++)
    if (settings->limits[lifted[i]] == skr_limit_describe(lifted[i])->initial)
      settings->limits[lifted[i]] = UINT64_MAX;
  return true;
}
