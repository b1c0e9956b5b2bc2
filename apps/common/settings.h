// The options that skrender, skserve and skdiff share.
#pragma once

#include "common/options.h"

#include <skrender/context.h>
#include <skrender/document.h>
#include <skrender/output.h>
#include <skrender/text.h>

enum { APP_LIMIT_COUNT = SKR_LIMIT_WORK + 1, APP_FAMILY_COUNT = SKR_FAMILY_FANTASY + 1 };

// A length as it was given. Its value in pixels depends on --dpi, which may be given later.
typedef struct app_length {
  double pixels, inches;
} app_length;

// Owns nothing, so a request may start from a plain copy of the service's settings.
typedef struct app_settings {
  skr_context_options context;
  skr_document_options document; // app_session_document_options() completes these
  skr_output_options output;     // app_settings_finish() completes these
  skr_exact_sizes exact;         // and these

  app_length width, height, page_width, page_height, left, top, padding;
  double zoom, zoom_x, zoom_y, dpi_x, dpi_y, resolution; // 0 is unset
  bool fit_given, keep_aspect_ratio, codec_given, area_page, area_drawing;

  const char *stylesheet_path;
  app_list allowed_dirs, font_files, font_dirs;
  bool skip_system_fonts;
  const char *families[APP_FAMILY_COUNT];

  uint64_t limits[APP_LIMIT_COUNT];
  double timeout; // seconds for one document, or 0; the program calls skr_context_set_timeout()
} app_settings;

void app_settings_init(app_settings *settings);

typedef enum app_scope {
  APP_PICTURE = 1,  // shapes the picture and touches nothing else, so a request may set it
  APP_ENCODING = 2, // likewise, for the file that holds the picture
  APP_SETUP = 4,    // devices, fonts, files and limits: for whoever runs the program
} app_scope;

// Adds the shared rows of the given scopes.
void app_table_add_settings(app_table *table, app_settings *settings, unsigned scopes);

// Works out `output` and refuses options that contradict each other. Call it after the last option
// is set, and again if more are set.
bool app_settings_finish(app_settings *settings, app_error *error);
