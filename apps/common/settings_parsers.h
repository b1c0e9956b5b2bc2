// The parsers of the values that only the shared options have.
#pragma once

#include "common/settings.h"

APP_PARSER(app_parse_length);    // app_length, which must be positive if `low` is
APP_PARSER(app_parse_color);     // skr_color
APP_PARSER(app_parse_region);    // skr_rect, from "X,Y,W,H"
APP_PARSER(app_parse_viewport);  // skr_document_options, from "WxH"
APP_PARSER(app_parse_rotation);  // uint32_t degrees, from any multiple of 90
APP_PARSER(app_parse_time);      // double seconds, from "2.5", "2.5s" or "300ms"
APP_PARSER(app_parse_id);        // const char *, without a leading #
APP_PARSER(app_parse_rendering); // skr_rendering, from a value of the CSS properties
APP_PARSER(app_parse_padding);   // app_settings, from a length or a percentage
APP_PARSER(app_parse_fit);       // app_settings
APP_PARSER(app_parse_format);    // app_settings
APP_PARSER(app_parse_unlimited); // app_settings
