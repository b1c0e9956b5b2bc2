// The table of the options for animations, and the parsers of their values.
#include "common/animation.h"

#include "common/settings_parsers.h"

static APP_PARSER(parse_rate) {
  double frames = 0, seconds = 1;
  const char *rest = app_read_number(text, &frames);
  if (rest && *rest == '/')
    rest = app_read_number(rest + 1, &seconds);
  const double rate = seconds > 0 ? frames / seconds : 0;
  if (!rest || *rest || !(rate >= option->low && rate <= option->high))
    return app_fail(error, "a rate from 0.01 to 1000, such as 30, 12.5 or 30000/1001");
  *(double *)target = rate;
  return true;
}

static APP_PARSER(parse_duration) {
  return (app_parse_time(option, text, target, error) && *(double *)target > 0) ||
         app_fail(error, "a time over 0, such as 2, 2.5s or 300ms");
}

static APP_PARSER(parse_frame_limit) {
  uint64_t limit = 0;
  if (!app_parse_amount(option, text, &limit, error))
    return false;
  *(uint32_t *)target = limit < UINT32_MAX ? (uint32_t)limit : UINT32_MAX;
  return true;
}

#define AT(member) offsetof(skr_animation_options, member)

static const app_option rows[] = {
    {"fps", NULL, "RATE", parse_rate, AT(fps), .low = 0.01, .high = 1000, .section = "Animation",
     .help = "Draw an animation with this many frames a second, from --time or 0. The format is "
             "APNG, GIF, WebP or rgba, or a file's name has a number, as f%04d.png. The default is "
             "30, and 25 for GIF"},
    {"duration", NULL, "SECONDS", parse_duration, AT(duration),
     .help =
         "Draw an animation of this length. The default is one seamless loop, or up to the end"},
    {"loop", NULL, "N", app_parse_count, AT(plays), .high = 65535,
     .help = "How often the file plays; 0 is for ever. The default is for ever if the document "
             "loops, and otherwise once"},
    {"max-frames", NULL, "N", parse_frame_limit, AT(max_frames),
     .help = "Maximum number of frames, or none. The default is 10000"},
};

void app_table_add_animation(app_table *table, skr_animation_options *animation) {
  app_table_add(table, rows, APP_COUNT_OF(rows), animation);
}
