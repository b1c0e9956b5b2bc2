// The options that skrender, skserve and skdiff share, and the context that they describe.
#pragma once

#include "common/options.h"

#include <skrender/context.h>
#include <skrender/document.h>
#include <skrender/output.h>
#include <skrender/text.h>

enum { APP_LIMIT_COUNT = SKR_LIMIT_MEMORY + 1, APP_FAMILY_COUNT = SKR_FAMILY_FANTASY + 1 };

// A length as it was given. What it comes to depends on --dpi, which may follow it.
typedef struct app_length {
  double pixels, inches;
} app_length;

// Owns nothing, so a request may start from a plain copy of the service's settings.
typedef struct app_settings {
  skr_context_options context;
  skr_document_options document; // app_session_document_options() completes these
  skr_output_options output;     // app_settings_finish() completes these

  app_length width, height, page_width, page_height, left, top;
  bool fit_given, keep_aspect_ratio, codec_given, area_page, area_drawing;

  const char *stylesheet_path;
  app_list allowed_dirs, font_files, font_dirs;
  bool skip_system_fonts;
  const char *families[APP_FAMILY_COUNT];

  uint64_t limits[APP_LIMIT_COUNT];
  double timeout; // seconds for one document, or 0; the program calls skr_context_set_timeout()
} app_settings;

void app_settings_init(app_settings *settings);

// Adds the shared rows whose scope is among `scopes`. A service gives requests APP_PICTURE alone.
void app_table_add_settings(app_table *table, app_settings *settings, unsigned scopes);

// Works out `output` and refuses options that contradict each other. Call it after the last option
// is set, and again if more are set.
bool app_settings_finish(app_settings *settings, app_error *error);

// What one thread needs to draw documents: a context with its limits, fonts and style sheet.
typedef struct app_session {
  skr_context *context;
  skr_fonts *fonts;
  char *stylesheet;
} app_session;

// Close a session whether or not it opened.
bool app_session_open(app_session *session, const app_settings *settings, app_error *error);
void app_session_close(app_session *session);

// What to load a document with. It points into both arguments. `picture_only` is set unless the
// output options need an element.
skr_document_options app_session_document_options(const app_session *session,
                                                  const app_settings *settings);
