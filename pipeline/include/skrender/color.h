// Colours from text.
#ifndef SKRENDER_COLOR_H
#define SKRENDER_COLOR_H

#include <skrender/base.h>

// Reads any CSS colour, such as "teal", "#0f08", "rgb(0 128 128 / 50%)" or "oklch(70% 0.1 200)".
// One outside sRGB is clipped to it. Text that is not a colour is SKR_ERROR_INPUT.
SKR_API skr_status skr_color_parse(skr_context *context, const char *text, skr_color *color);

#endif
