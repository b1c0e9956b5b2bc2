// Reads skrender's command line, in its own form and in those of resvg and rsvg-convert.
#include "skrender/command.h"

#include "common/files.h"
#include "common/os/process.h"
#include "os/file.h"

#include <string.h>
#include <strings.h>

const app_program skrender_program = {
    .name = "skrender",
    .summary = "draw SVG files as PNG, JPEG, WebP, PDF, icons or animations",
    .usage = "[OPTIONS] IN.svg -o OUT.png\n"
             "[OPTIONS] IN.svg OUT.png\n"
             "[OPTIONS] PAGES.svg... -o OUT.pdf\n"
             "[OPTIONS] FILES_OR_FOLDERS... --out-dir DIR\n"
             "[OPTIONS] TEMPLATE.svg --rows ROWS.csv -o 'DIR/{COLUMN}.png'\n",
    .description =
        "The input is SVG, gzipped or not. A name of -, or no name, means standard input or "
        "output. An output is written completely or not at all. Nothing is fetched from a network, "
        "and a document may load only the files under its own folder.\n"
        "The options of resvg and rsvg-convert are accepted. With both a width and a height, the "
        "drawing is stretched, as in rsvg-convert. With resvg's forms of the command, IN OUT and "
        "-c, it keeps its aspect ratio instead. --fit overrides either.\n",
    .examples = "Draw 1024 pixels wide\n"
                "skrender drawing.svg -o drawing.png -w 1024\n"
                "Fill a card of an exact size, on white\n"
                "skrender art.svg -o card.jpg -w 1200 -h 630 --fit cover -b white\n"
                "Draw a folder of icons at twice their size\n"
                "skrender icons --out-dir png --zoom 2\n"
                "Make a favicon\n"
                "skrender logo.svg -o favicon.ico --sizes 16,32,48\n"
                "Draw 10 cm wide, for print\n"
                "skrender figure.svg -o figure.png -w 10cm --resolution 300\n"
                "Make a GIF of one loop of an animation\n"
                "skrender spinner.svg -o spinner.gif -w 256 -b white\n"
                "Draw a badge for each row of a spreadsheet\n"
                "skrender badge.svg --rows people.csv -o 'badges/{name}.png'\n"
                "Draw from a pipe, and give up after five seconds\n"
                "skrender --timeout 5 < in.svg > out.png\n",
    .exit_status =
        "0 on success, 1 if an input was refused or the work failed, and 2 for a usage error.\n",
};

#define AT(member) offsetof(command, member)

static const app_option output_rows[] = {
    {"output", "o", "FILE", app_parse_text, AT(output), .section = "Output",
     .help = "The file to write"},
    {"stdout", "c", NULL, app_parse_flag, AT(to_stdout), .help = "Write to standard output"},
    {"out-dir", NULL, "DIR", app_parse_text, AT(out_dir),
     .help = "Draw every input into this folder, on all cores. An input that is a folder keeps its "
             "subfolders"},
    {"sizes", NULL, "LIST", parse_sizes, AT(variants),
     .help = "Draw at each of these sizes, such as 16,32,64x48, into one icon or into files such "
             "as OUT-16.png. " SIZE_PLACEHOLDER " in the output's name places the size elsewhere"},
    {"scales", NULL, "LIST", parse_scales, AT(variants),
     .help = "Draw at each of these factors, such as 1,2,3, into OUT.png, OUT@2x.png and so on"},
    {"quiet", "q", NULL, app_parse_flag, AT(quiet),
     .help = "Show errors only: no warnings and no progress bar"},
    {"keep-image-data", "no-keep-image-data", NULL, app_parse_flag, AT(ignored),
     .help = "Ignored: a PDF always takes JPEG images as they are"},
};

static const app_option template_rows[] = {
    {"set", NULL, "SELECTOR.NAME=VALUE", parse_attribute_assignment, AT(assignments.attributes),
     .repeatable = true, .section = "Templates",
     .help = "Set an attribute or a property first, as in '#box.fill=red'. It may be repeated"},
    {"text", NULL, "SELECTOR=TEXT", parse_text_assignment, AT(assignments.texts),
     .repeatable = true,
     .help = "Set an element's text first, as in '#title=Hello'. It may be repeated"},
    {"rows", NULL, "FILE", app_parse_text, AT(rows),
     .help = "Draw once for each row of a CSV or JSON-lines file. A column such as title or "
             "box.fill sets that text or attribute, and {title} or {row} in the output's name "
             "tells the files apart"},
};

static const app_option listing_rows[] = {
    {"query-all", NULL, NULL, app_parse_flag, AT(query_all), .section = "Information",
     .help = "Print id,x,y,width,height for each element with an id, and draw nothing"},
    {"list-fonts", NULL, NULL, app_parse_flag, AT(list_fonts), .help = "List the font faces"},
    {"list-devices", NULL, NULL, app_parse_flag, AT(list_devices), .help = "List the devices"},
    {"stats", "perf", NULL, app_parse_flag, AT(stats),
     .help = "End with a line of JSON on standard error: the device, and the time of each step"},
    {"repeat", NULL, "N", app_parse_count, AT(repeat), .low = 1, .high = 1e6,
     .help = "Draw the picture N times; --stats reports the fastest"},
};

// rsvg-convert would write these, so a script that names one must not silently get a PNG.
static bool names_other_format(const char *path) {
  static const char *const endings[] = {".ps", ".eps", ".bmp", ".tif", ".tiff", ".avif"};
  const char *dot = strrchr(path, '.');
  for (size_t i = 0; dot && i < APP_COUNT_OF(endings); i++)
    if (strcasecmp(dot, endings[i]) == 0)
      return true;
  return false;
}

static bool check_output(command *self, app_error *error) {
  app_settings *settings = &self->settings;
  const char *output = self->output;
  if (app_is_svg_name(output))
    return app_fail(error, "%s cannot be the output; to draw several files, give --out-dir",
                    output);
  follow_extension(self, output);
  if (settings->codec_given || !strchr(output, '.'))
    return true;
  return skr_codec_from_name(output, &settings->output.codec) || !names_other_format(output) ||
         app_fail(error, "cannot write %s: the formats are PNG, JPEG, WebP, PDF, ICO, APNG and GIF",
                  output);
}

// Whether all operands are the pages of a PDF. A second one may still be the output, but only by a
// name that no input has.
static bool has_pages(command *self) {
  if (self->output)
    follow_extension(self, self->output);
  if (self->container != CONTAINER_PDF)
    return false;
  if (self->output || self->to_stdout || self->input_count != 2)
    return true;
  const char *dot = strrchr(self->inputs[1], '.');
  return strcmp(self->inputs[1], "-") != 0 && !(dot && strcasecmp(dot, ".pdf") == 0);
}

static bool choose_output(command *self, app_error *error) {
  const bool paged = has_pages(self);
  const bool as_operand = !paged && self->input_count == 2;
  if ((!paged && self->input_count > 2) || (as_operand && (self->output || self->to_stdout)))
    return app_fail(error, "there are %d inputs for one output; to draw them all, give --out-dir",
                    self->input_count);
  if (self->output && self->to_stdout)
    return app_fail(error, "-c and --output both name the output");
  if (as_operand || self->to_stdout)
    follow_resvg(&self->settings);
  if (as_operand)
    self->output = self->inputs[--self->input_count];
  if (!self->output && !self->to_stdout && app_os_is_terminal(SKR_STANDARD_OUTPUT))
    return app_fail(error, "standard output is a terminal; give the output file with -o FILE");
  if (!self->output)
    self->output = "-";
  return check_output(self, error);
}

// With no operand the input is standard input, if something is piped or redirected there.
static bool choose_input(command *self, app_error *error) {
  static char *standard_input[] = {"-"};
  if (self->input_count)
    return !app_is_folder(self->inputs[0]) ||
           app_fail(error, "%s is a folder; to draw its files, give --out-dir", self->inputs[0]);
  if (app_os_is_device(SKR_STANDARD_INPUT))
    return app_fail(error, "no input was given");
  self->inputs = standard_input;
  self->input_count = 1;
  return true;
}

static bool check_batch(const command *self, app_error *error) {
  if (self->output || self->to_stdout)
    return app_fail(error, "--out-dir and %s both name the output",
                    self->output ? "--output" : "-c");
  for (int i = 0; i < self->input_count; i++)
    if (strcmp(self->inputs[i], "-") == 0)
      return app_fail(error, "--out-dir needs named inputs, and cannot read standard input");
  return self->input_count || app_fail(error, "no input was given");
}

static bool check_rows(const command *self, app_error *error) {
  if (self->input_count != 1 || strcmp(self->inputs[0], "-") == 0)
    return app_fail(error, "--rows needs one template, which cannot be standard input");
  return !self->frames.numbered.text || app_fail(error, "--rows cannot make numbered frames");
}

static bool check_use(command *self, app_error *error) {
  if (!app_settings_finish(&self->settings, error))
    return false;
  for (int i = 0; i < self->input_count; i++)
    if (!read_file_url(self->inputs[i], error))
      return false;
  skip_missing_font_folders(self);
  if (self->list_devices || self->list_fonts)
    return true;
  if (self->query_all && self->input_count > 1 && app_is_svg_name(self->inputs[1]))
    return app_fail(error, "--query-all takes one input");
  if (self->query_all)
    return choose_input(self, error);
  self->task = self->rows ? TASK_ROWS : self->out_dir ? TASK_BATCH : TASK_CONVERT;
  if (self->rows && (self->out_dir || self->to_stdout || !self->output))
    return app_fail(error, "with --rows, name the outputs as in -o 'out/{row}.png'");
  if (self->out_dir)
    return check_batch(self, error) && check_format(self, error);
  return choose_input(self, error) && choose_output(self, error) && check_format(self, error) &&
         (!self->rows || check_rows(self, error));
}

// The command has more formats than the shared option knows of.
static void extend_formats(app_table *table, command *self) {
  for (struct app_row *row = table->rows; row < table->rows + table->count; row++)
    if (strcmp(row->option.name, "format") == 0) {
      row->option.value = "png|jpeg|webp|pdf|ico|apng|gif|rgba";
      row->option.parse = parse_format;
      row->target = self;
    }
}

int read_command_line(command *self, int argc, char **argv) {
  *self = (command){.repeat = 1, .inputs = argv + 1};
  app_settings_init(&self->settings);
  app_table table = {0};
  app_table_add(&table, output_rows, APP_COUNT_OF(output_rows), self);
  app_table_add_settings(&table, &self->settings, APP_PICTURE | APP_ENCODING | APP_SETUP);
  add_frame_options(&table, &self->frames);
  app_table_add(&table, template_rows, APP_COUNT_OF(template_rows), self);
  app_table_add(&table, listing_rows, APP_COUNT_OF(listing_rows), self);
  extend_formats(&table, self);
  const int status = app_program_start(&skrender_program, &table, argc, argv, &self->input_count);
  if (status != APP_GO_ON)
    return status;
  self->settings.context.profile = self->stats;
  app_error error;
  return check_use(self, &error) ? APP_GO_ON : app_usage_error(&skrender_program, error.text);
}
