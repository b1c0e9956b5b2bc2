// The table of the shared options, their defaults, and the checks between them.
#include "common/settings.h"

#include "common/settings_parsers.h"

#include <math.h>

#define AT(member) offsetof(app_settings, member)
#define ALL_SETTINGS 0
#define ZOOMS .low = 1e-9, .high = 1e9
#define RESOLUTIONS .low = 1, .high = 65535

static const app_option picture_rows[] = {
    {"width", "w", "LENGTH", app_parse_length, AT(width), .low = 1, .section = "Size",
     .help = "The width, in pixels or with a unit such as cm. Alone, it keeps the aspect ratio"},
    {"height", "h", "LENGTH", app_parse_length, AT(height), .low = 1,
     .help = "The height. Alone, it keeps the aspect ratio"},
    {"fit", NULL, "fill|contain|cover|inside", app_parse_fit, ALL_SETTINGS,
     .help = "What to do when both a width and a height are given. fill stretches the drawing, "
             "contain adds margins, cover crops it, and inside makes the picture smaller"},
    {"keep-aspect-ratio", "a", NULL, app_parse_flag, AT(keep_aspect_ratio),
     .help = "The same as --fit inside"},
    {"zoom", "z scale", "FACTOR", app_parse_number, AT(zoom), ZOOMS,
     .help = "Multiply the document's own size. With this, --width and --height are upper limits"},
    {"x-zoom", "x", "FACTOR", app_parse_number, AT(zoom_x), ZOOMS, .help = "Zoom the width"},
    {"y-zoom", "y", "FACTOR", app_parse_number, AT(zoom_y), ZOOMS, .help = "Zoom the height"},
    {"dpi", "d dpi-x", "NUMBER", app_parse_number, AT(dpi_x), RESOLUTIONS,
     .help = "Pixels per inch, for the units in, cm, mm, pt and pc. The default is 96"},
    {"dpi-y", "p", "NUMBER", app_parse_number, AT(dpi_y), RESOLUTIONS,
     .help = "The same as --dpi. Pixels are square, so the two may not differ"},
    {"resolution", "print-dpi", "DPI", app_parse_number, AT(resolution), RESOLUTIONS,
     .help = "Draw for print at this resolution: scale the whole drawing from its physical size, "
             "and record the resolution in the file"},
    {"padding", NULL, "LENGTH", app_parse_padding, ALL_SETTINGS,
     .help = "A margin on each side, as a length or as a percentage of the longer side. It lies "
             "within a given width or height"},
    {"page-width", NULL, "LENGTH", app_parse_length, AT(page_width), .low = 1,
     .help = "Put the sized drawing on a page this wide"},
    {"page-height", NULL, "LENGTH", app_parse_length, AT(page_height), .low = 1,
     .help = "Put the sized drawing on a page this high"},
    {"left", NULL, "LENGTH", app_parse_length, AT(left),
     .help = "Distance from the left edge of the page to the drawing"},
    {"top", NULL, "LENGTH", app_parse_length, AT(top),
     .help = "Distance from the top of the page to the drawing"},

    {"export-id", "i", "ID", app_parse_id, AT(output.element), .section = "What is shown",
     .help = "Draw only the element with this id, cropped to its box"},
    {"time", NULL, "SECONDS", app_parse_time, AT(document.time),
     .help = "Show this moment of the document's animations. The default is to show them at rest"},
    {"area", NULL, "auto|page|drawing|cropped", app_parse_choice, AT(output.area),
     .help = "Show the page, the box around all that is drawn, or the page cropped to that box "
             "after it is sized"},
    {"export-area-page", NULL, NULL, app_parse_flag, AT(area_page),
     .help = "The same as --area page"},
    {"export-area-drawing", NULL, NULL, app_parse_flag, AT(area_drawing),
     .help = "The same as --area cropped"},
    {"region", NULL, "X,Y,W,H", app_parse_region, AT(output.region),
     .help = "Show this rectangle, in pixels of the document at its own size"},
    {"trim", NULL, NULL, app_parse_flag, AT(output.trim),
     .help = "Crop to the pixels that the document touches"},
    {"rotate", NULL, "90|180|270", app_parse_rotation, AT(output.rotate),
     .help = "Rotate the finished picture clockwise"},

    {"background", "b background-color", "COLOR", app_parse_color, AT(output.background),
     .section = "Drawing", .help = "A CSS colour behind the drawing. The default is none"},
    {"antialias", NULL, "area|seamless|none", app_parse_choice, AT(output.antialias),
     .help = "The kind of anti-aliasing. area is exact, and seamless hides the seams between "
             "adjacent shapes"},
    {"shape-rendering", NULL, "geometricPrecision|crispEdges|optimizeSpeed", app_parse_rendering,
     AT(document.shape_rendering), .help = "The default value of the shape-rendering property"},
    {"text-rendering", NULL, "optimizeLegibility|geometricPrecision|optimizeSpeed",
     app_parse_rendering, AT(document.text_rendering),
     .help = "The default value of the text-rendering property"},
    {"image-rendering", NULL, "optimizeQuality|optimizeSpeed|pixelated", app_parse_rendering,
     AT(document.image_rendering), .help = "The default value of the image-rendering property"},
    {"font-size", NULL, "PIXELS", app_parse_number, AT(document.font_size), .low = 1, .high = 1e4,
     .help = "The size of text that sets none. The default is 16"},
    {"languages", "l accept-language", "LIST", app_parse_text, AT(document.languages),
     .help = "Languages for systemLanguage, separated by commas. The default is en"},
    {"color-scheme", NULL, "light|dark", app_parse_choice, AT(document.color_scheme),
     .help = "The value of the prefers-color-scheme media query"},
    {"viewport", NULL, "WxH", app_parse_viewport, AT(document),
     .help = "The size that percentages in the root's width and height refer to"},
    {"strict", NULL, NULL, app_parse_flag, AT(document.strict), .help = "Treat warnings as errors"},
    {"debug-view", NULL, "none|heat|tiles", app_parse_choice, AT(output.debug),
     .help = "Show the work in each tile as a heat map, or the kind of each tile"},
};

static const app_option encoding_rows[] = {
    {"format", "f", "png|jpeg|webp", app_parse_format, ALL_SETTINGS, .section = "Encoding",
     .help = "The file format. The default is to follow the output's extension, or else PNG"},
    {"quality", NULL, "1-100", app_parse_count, AT(output.quality), .low = 1, .high = 100,
     .help = "The quality of JPEG and WebP. The default is 90, and WebP at 100 is lossless"},
    {"compression", NULL, "default|fast|best", app_parse_choice, AT(output.compression),
     .help = "Compress faster, or to a smaller file"},
    {"colors", NULL, "2-256", app_parse_count, AT(output.colors), .low = 2, .high = 256,
     .help = "Reduce a PNG to a dithered palette of at most this many colours"},
};

static const app_option setup_rows[] = {
    {"resources-dir", NULL, "DIR", app_parse_text, AT(document.resources_dir),
     .section = "Files that documents use",
     .help = "The folder that relative URLs are resolved against. The default is the document's "
             "folder"},
    {"allow-dir", NULL, "DIR", app_parse_list, AT(allowed_dirs), .repeatable = true,
     .help = "Let documents load files under this folder too. May be repeated"},
    {"no-files", NULL, NULL, app_parse_flag, AT(document.no_files),
     .help = "Let documents load no file at all"},
    {"stylesheet", "s", "FILE", app_parse_text, AT(stylesheet_path),
     .help = "CSS to add; the document's own rules win, unless it says !important"},

    {"use-font-file", NULL, "FILE", app_parse_list, AT(font_files), .repeatable = true,
     .section = "Fonts", .help = "Add a font. May be repeated"},
    {"use-fonts-dir", NULL, "DIR", app_parse_list, AT(font_dirs), .repeatable = true,
     .help = "Add the fonts in and under a folder. May be repeated"},
    {"skip-system-fonts", NULL, NULL, app_parse_flag, AT(skip_system_fonts),
     .help = "Use only the fonts that were added"},
    {"font-family", NULL, "FAMILY", app_parse_text, AT(families[SKR_FAMILY_DEFAULT]),
     .help = "The family for text that names none, or none that is installed"},
    {"serif-family", NULL, "FAMILY", app_parse_text, AT(families[SKR_FAMILY_SERIF]),
     .help = "The font family for serif"},
    {"sans-serif-family", NULL, "FAMILY", app_parse_text, AT(families[SKR_FAMILY_SANS_SERIF]),
     .help = "The font family for sans-serif"},
    {"monospace-family", NULL, "FAMILY", app_parse_text, AT(families[SKR_FAMILY_MONOSPACE]),
     .help = "The font family for monospace"},
    {"cursive-family", NULL, "FAMILY", app_parse_text, AT(families[SKR_FAMILY_CURSIVE]),
     .help = "The font family for cursive"},
    {"fantasy-family", NULL, "FAMILY", app_parse_text, AT(families[SKR_FAMILY_FANTASY]),
     .help = "The font family for fantasy"},

    {"device", NULL, "auto|native|cpu|gpu|N", app_parse_text, AT(context.device),
     .section = "Device",
     .help = "The device to draw on. auto picks the one that will finish first, cpu and gpu are "
             "OpenCL devices, and N is a number from skrender --list-devices"},
    {"config", NULL, "NAME", app_parse_text, AT(context.config),
     .help = "A kernel config, by name or as a file, in place of the device's own"},
    {"threads", "j", "N", app_parse_count, AT(context.threads), .high = 1024,
     .help = "Maximum number of threads. The default respects the affinity mask and the CPU quota"},

    {"timeout", NULL, "SECONDS", app_parse_seconds, AT(timeout),
     .section = "Limits, for each document (a number such as 5000 or 64M, or none)",
     .help = "Maximum time to read, draw and write. The default is no limit"},
    {"unlimited", "u", NULL, app_parse_unlimited, ALL_SETTINGS,
     .help =
         "Remove the default limits of --max-input, --max-elements, --max-memory and --max-work"},
};

void app_settings_init(app_settings *settings) {
  *settings = (app_settings){.context = SKR_CONTEXT_OPTIONS_INIT,
                             .document = SKR_DOCUMENT_OPTIONS_INIT,
                             .output = SKR_OUTPUT_OPTIONS_INIT};
  settings->output.codec = SKR_CODEC_PNG;
  for (int limit = 0; limit < APP_LIMIT_COUNT; limit++)
    settings->limits[limit] = skr_limit_describe((skr_limit)limit)->initial;
}

// These rows come from the library's table of limits.
static void add_limits(app_table *table, app_settings *settings) {
  for (int limit = 0; limit < APP_LIMIT_COUNT; limit++) {
    const skr_limit_info *info = skr_limit_describe((skr_limit)limit);
    const app_option row = {
        info->option, NULL, "N", app_parse_amount, .help = info->what, .initial = &info->initial};
    app_table_add(table, &row, 1, &settings->limits[limit]);
  }
}

void app_table_add_settings(app_table *table, app_settings *settings, unsigned scopes) {
  if (scopes & APP_PICTURE)
    app_table_add(table, picture_rows, APP_COUNT_OF(picture_rows), settings);
  if (scopes & APP_ENCODING)
    app_table_add(table, encoding_rows, APP_COUNT_OF(encoding_rows), settings);
  if (scopes & APP_SETUP) {
    app_table_add(table, setup_rows, APP_COUNT_OF(setup_rows), settings);
    add_limits(table, settings);
  }
}

static double or_default(double given, double otherwise) {
  return given != 0 ? given : otherwise;
}

static double in_pixels(app_length length, double dpi) {
  return length.pixels + length.inches * dpi;
}

// A side that is too large stays so, for the library's limits to refuse.
static uint32_t as_side(double pixels) {
  return pixels > 0 ? (uint32_t)fmin(fmax(round(pixels), 1), UINT32_MAX) : 0;
}

static bool check_contradictions(const app_settings *settings, app_error *error) {
  const skr_output_options *output = &settings->output;
  if (settings->dpi_x != 0 && settings->dpi_y != 0 && settings->dpi_x != settings->dpi_y)
    return app_fail(error, "--dpi-x and --dpi-y differ; --x-zoom and --y-zoom stretch a picture");
  if (settings->keep_aspect_ratio && settings->fit_given && output->fit == SKR_FIT_FILL)
    return app_fail(error, "--fit fill contradicts --keep-aspect-ratio");
  if (output->region.x1 > output->region.x0 && output->area != SKR_AREA_AUTO)
    return app_fail(error, "--region and an area both say what is shown; give only one");
  return true;
}

// The document is laid out at --dpi. With --resolution it is then enlarged as a whole, unless a
// width or a height sets its size, and the lengths of the options are converted at that resolution.
static void finish_sizes(app_settings *settings) {
  skr_output_options *output = &settings->output;
  settings->document.dpi = or_default(settings->dpi_x, or_default(settings->dpi_y, 96));
  const double dpi = output->dpi = or_default(settings->resolution, settings->document.dpi);
  settings->exact = (skr_exact_sizes){.width = in_pixels(settings->width, dpi),
                                      .height = in_pixels(settings->height, dpi),
                                      .page_width = in_pixels(settings->page_width, dpi),
                                      .page_height = in_pixels(settings->page_height, dpi)};
  output->width = as_side(settings->exact.width);
  output->height = as_side(settings->exact.height);
  output->page_width = as_side(settings->exact.page_width);
  output->page_height = as_side(settings->exact.page_height);
  output->left = in_pixels(settings->left, dpi);
  output->top = in_pixels(settings->top, dpi);
  output->padding = in_pixels(settings->padding, dpi);
  output->zoom_x = or_default(settings->zoom_x, settings->zoom);
  output->zoom_y = or_default(settings->zoom_y, settings->zoom);
  const bool zoomed = output->zoom_x + output->zoom_y > 0;
  if (settings->resolution > 0 && (zoomed || !(output->width || output->height))) {
    output->zoom_x = or_default(output->zoom_x, 1) * dpi / settings->document.dpi;
    output->zoom_y = or_default(output->zoom_y, 1) * dpi / settings->document.dpi;
  }
}

// As in resvg, --export-area-page wins with an element, and --export-area-drawing without one.
bool app_settings_finish(app_settings *settings, app_error *error) {
  skr_output_options *output = &settings->output;
  finish_sizes(settings);
  if (settings->area_page && settings->area_drawing)
    *(output->element ? &settings->area_drawing : &settings->area_page) = false;
  if (settings->keep_aspect_ratio && !settings->fit_given)
    output->fit = SKR_FIT_INSIDE;
  if (output->area != SKR_AREA_AUTO &&
      ((settings->area_page && output->area != SKR_AREA_PAGE) ||
       (settings->area_drawing && output->area != SKR_AREA_CROPPED)))
    return app_fail(error, "--area contradicts --export-area-%s",
                    settings->area_page ? "page" : "drawing");
  if (settings->area_page)
    output->area = SKR_AREA_PAGE;
  if (settings->area_drawing && !output->element) // an element is cropped already
    output->area = SKR_AREA_CROPPED;
  return check_contradictions(settings, error);
}
