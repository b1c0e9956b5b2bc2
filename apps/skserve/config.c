// The table of the service's options, and their reading from the environment.
#include "skserve/config.h"

#include "common/program.h"
#include "common/session.h"
#include "os/file.h"
#include "skserve/os/process.h"

#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define AT(member) offsetof(service_config, member)

// Each worker has an OpenCL context of its own, and they take turns on the one device.
enum { MAX_OPENCL_WORKERS = 8 };

static const app_program program = {
    .name = "skserve",
    .summary = "draw SVG over HTTP",
    .usage = "[OPTIONS]\n",
    .description =
        "Serves POST /v1/render, cards under /v1/cards, map tiles under /v1/tiles, a playground at "
        "/, and "
        "/healthz, /readyz, /metrics and /openapi.json. Documents are drawn in worker "
        "processes, which are confined. A posted one reads no file but those of --assets.\n"
        "Each option is also an environment variable: --max-body is SKSERVE_MAX_BODY. "
        "The options for size, drawing and encoding are also query parameters, and here "
        "set their defaults. Four defaults differ from skrender's: --device is native, "
        "--timeout is 30 seconds, --max-memory is three quarters of --worker-memory, "
        "and --threads divides the cores among the workers.\n"
        "SIGHUP reloads fonts and documents. SIGTERM or SIGINT finishes the requests in progress "
        "and exits. A second signal "
        "exits at once.\n",
    .examples = "Start on 127.0.0.1:8080.\n"
                "skserve\n"
                "Ask it for a picture.\n"
                "curl --data-binary @in.svg -o out.png 'localhost:8080/v1/render?width=1200'\n"
                "Serve cards from templates, which may use shared images and fonts.\n"
                "skserve --cards cards --assets shared\n"
                "Serve a folder's documents as map tiles, to other machines too.\n"
                "skserve --tiles maps --host 0.0.0.0 --token-file /etc/skserve/token\n",
    .exit_status = "0 after a clean stop, 1 if the service could not start or was stopped by a "
                   "second signal, and 2 for a usage error.\n",
};

static const app_option rows[] = {
    {"host", NULL, "ADDRESS", app_parse_text, AT(host), .section = "Listening",
     .help = "The address to listen on. The default is 127.0.0.1. Any address beyond loopback "
             "needs a token"},
    {"port", NULL, "N", app_parse_count, AT(port), .high = 65535,
     .help = "The port to listen on. The default is 8080. With 0 the system picks one, and the log "
             "names it"},
    {"token", NULL, "TEXT", app_parse_text, AT(token),
     .help = "The bearer token for /v1 and /metrics. Other users can see a command line, so prefer "
             "SKSERVE_TOKEN or --token-file"},
    {"token-file", NULL, "FILE", app_parse_text, AT(token_path),
     .help = "Read the token from a file"},
    {"no-token", NULL, NULL, app_parse_flag, AT(no_token),
     .help = "Listen beyond loopback without a token"},
    {"allow-host", NULL, "NAMES", app_parse_list, AT(allowed_hosts), .repeatable = true,
     .help = "Also accept these names in the Host and Origin headers, such as a proxy's. Separate "
             "them by commas; * is a wildcard. Without a token, only localhost and IP addresses "
             "are accepted by default"},
    {"allow-origin", NULL, "ORIGINS", app_parse_list, AT(allowed_origins), .repeatable = true,
     .help = "Let scripts on these sites call the service and read its replies (CORS), such as "
             "https://example.com. Separate them by commas; * is a wildcard"},
    {"drain-delay", NULL, "SECONDS", app_parse_seconds, AT(drain_delay),
     .help = "After SIGTERM, fail /readyz but go on serving for this long, so that a load balancer "
             "can notice. The default is 0"},
    {"quiet", "q", NULL, app_parse_flag, AT(quiet), .help = "Do not log requests"},
    {"no-confinement", NULL, NULL, app_parse_flag, AT(no_confinement),
     .help = "Leave workers the rights of the service. By default they can open no socket, run no "
             "program and write no file, and can read only fonts and the folders that are named"},

    {"assets", NULL, "DIR", app_parse_text, AT(assets), .section = "Shared assets",
     .help = "A folder of images, fonts and style sheets that all documents may use, posted ones "
             "too"},

    {"cards", NULL, "DIR", app_parse_text, AT(cards), .section = "Cards",
     .help =
         "Serve the documents in this folder as templates: /v1/cards/NAME.png?title=Hello draws "
         "NAME.svg with that text in the element that has data-card=\"title\""},
    {"card-max-age", NULL, "N", app_parse_count, AT(card_max_age), .high = 1e9,
     .help = "How long clients may cache a card, in seconds. The default is 3600"},
    {"signing-key", NULL, "TEXT", app_parse_text, AT(signing_key),
     .help = "The key for signed URLs, which open a card without the token. Other users can see a "
             "command line, so prefer SKSERVE_SIGNING_KEY or --signing-key-file"},
    {"signing-key-file", NULL, "FILE", app_parse_text, AT(signing_key_path),
     .help = "Read the signing key from a file"},
    {"sign", NULL, "URL", app_parse_text, AT(url_to_sign),
     .help = "Print the URL of a card with its signature, and exit"},

    {"tiles", NULL, "DIR", app_parse_text, AT(tiles), .section = "Map tiles",
     .help = "Serve the documents in this folder as tiles"},
    {"tile-documents", NULL, "N", app_parse_count, AT(tile_documents), .low = 1, .high = 4096,
     .help =
         "How many parsed documents, of tiles and of cards, each worker caches. The default is 16"},
    {"tile-max-age", NULL, "N", app_parse_count, AT(tile_max_age), .high = 1e9,
     .help = "How long clients may cache a tile, in seconds. The default is 60"},

    {"workers", NULL, "N", app_parse_count, AT(workers), .low = 1, .high = 1024,
     .section = "Capacity",
     .help = "Number of worker processes. The default is one for each core, and on an OpenCL "
             "device at most 8"},
    {"queue", NULL, "N", app_parse_count, AT(queue), .high = 1e6,
     .help = "Maximum number of requests that wait for a worker; further ones get 503. The default "
             "is 64"},
    {"worker-memory", NULL, "BYTES", app_parse_amount, AT(worker_memory),
     .help =
         "Maximum resident memory of a worker; one that uses more is replaced. The default is 2G"},
    {"max-body", NULL, "BYTES", app_parse_amount, AT(max_body),
     .help = "Maximum size of a request body. The default is 64M"},
    {"max-reply", NULL, "BYTES", app_parse_amount, AT(max_reply),
     .help = "Maximum size of an encoded picture. The default is 256M"},
    {"max-frames", NULL, "N", app_parse_count, AT(max_frames), .low = 1, .high = 1e9,
     .help = "Maximum number of frames in an animation. The default is 10000"},
    {"max-buffered", NULL, "BYTES", app_parse_amount, AT(max_buffered),
     .help = "Maximum memory for all request bodies and unsent replies; further requests get 503. "
             "The default is 512M"},
    {"max-cache", NULL, "BYTES", app_parse_amount, AT(max_cache),
     .help = "Maximum memory for cached tiles and cards; 0 caches none. The default is 64M"},
    {"max-connections", NULL, "N", app_parse_count, AT(max_connections), .low = 1, .high = 1e6,
     .help = "Maximum number of connections; further clients wait. The default is 2000"},
    {"client-timeout", NULL, "SECONDS", app_parse_seconds, AT(client_timeout),
     .help = "Disconnect a client that is silent for this long, or that falls this far behind a "
             "rate of 256 KiB a second. The default is 10"},
};

bool config_next_pattern(const char **list, char pattern[PATTERN_SIZE]) {
  *list += strspn(*list, ", ");
  const size_t length = strcspn(*list, ", ");
  snprintf(pattern, PATTERN_SIZE, "%.*s", (int)length, *list);
  *list += length;
  return length > 0;
}

bool config_lists(const app_list *lists, const char *name) {
  char pattern[PATTERN_SIZE];
  for (size_t i = 0; i < lists->count; i++)
    for (const char *list = lists->items[i]; config_next_pattern(&list, pattern);)
      if (strcasecmp(pattern, name) == 0 || fnmatch(pattern, name, FNM_CASEFOLD) == 0)
        return true;
  return false;
}

// Other programs set these for their own ends.
static bool is_foreign_variable(const char *assignment) {
  static const char *const patterns[] = {
      // Kubernetes, for each service whose name begins with skserve
      "SKSERVE*_SERVICE_HOST=*", "SKSERVE*_SERVICE_PORT*=*", "SKSERVE*_PORT=tcp://*",
      "SKSERVE*_PORT_[0-9]*=*",
      // packaging/haproxy.cfg
      "SKSERVE_FRONT=*", "SKSERVE_ONE=*", "SKSERVE_TWO=*"};
  for (size_t i = 0; i < APP_COUNT_OF(patterns); i++)
    if (fnmatch(patterns[i], assignment, 0) == 0)
      return true;
  return false;
}

// An empty variable counts as unset. For a secret that would open the service by mistake.
static bool read_environment(app_table *table, app_error *error) {
  static const char *const secrets[] = {
      "SKSERVE_TOKEN=", "SKSERVE_TOKEN_FILE=", "SKSERVE_SIGNING_KEY=", "SKSERVE_SIGNING_KEY_FILE="};
  for (char **next = process_environment(); *next; next++) {
    if (fnmatch("SKSERVE_*=*", *next, 0) != 0 || is_foreign_variable(*next))
      continue;
    for (size_t i = 0; i < APP_COUNT_OF(secrets); i++)
      if (strcmp(*next, secrets[i]) == 0)
        return app_fail(error, "%.*s is empty", (int)strlen(*next) - 1, *next);
    if (!app_table_set_variable(table, "SKSERVE_", *next, error))
      return false;
  }
  return true;
}

// A browser sends an origin with a scheme and without a path, so no other pattern could match.
static bool check_origins(const char *list, app_error *error) {
  char origin[PATTERN_SIZE];
  while (config_next_pattern(&list, origin)) {
    const char *slashes = strstr(origin, "://");
    if (strcmp(origin, "*") != 0 && (!slashes || strchr(slashes + strlen("://"), '/')))
      return app_fail(error,
                      "--allow-origin takes a scheme and a host without a path, such as "
                      "https://example.com, not \"%s\"",
                      origin);
  }
  return true;
}

static bool check(const service_config *config, app_error *error) {
  if ((config->token != NULL) + (config->token_path != NULL) + config->no_token > 1)
    return app_fail(error, "give only one of --token, --token-file and --no-token");
  if (config->signing_key && config->signing_key_path)
    return app_fail(error, "give only one of --signing-key and --signing-key-file");
  if (config->max_body > config->max_buffered)
    return app_fail(error, "--max-body must not be larger than --max-buffered");
  for (size_t i = 0; i < config->allowed_hosts.count; i++)
    if (strpbrk(config->allowed_hosts.items[i], ":/"))
      return app_fail(error, "--allow-host takes names without a scheme or a port, not \"%s\"",
                      config->allowed_hosts.items[i]);
  for (size_t i = 0; i < config->allowed_origins.count; i++)
    if (!check_origins(config->allowed_origins.items[i], error))
      return false;
  if (config->client_timeout <= 0)
    return app_fail(error, "--client-timeout must be more than 0");
  const char *sheet = config->settings.stylesheet_path;
  skr_file_info info;
  if (sheet && (strcmp(sheet, "-") == 0 ||
                (skr_os_path_info(sheet, &info) && info.kind != SKR_FILE_REGULAR)))
    return app_fail(error, "--stylesheet must be a plain file, since each worker reads it");
  app_settings copy = config->settings;
  return app_settings_finish(&copy, error);
}

static void choose_capacity(service_config *config) {
  app_settings *settings = &config->settings;
  skr_context *context = NULL;
  const uint32_t cores =
      skr_context_create(NULL, &context) == SKR_OK ? skr_context_threads(context) : 1;
  skr_context_destroy(context);
  if (!config->workers)
    config->workers =
        app_names_opencl(settings) && cores > MAX_OPENCL_WORKERS ? MAX_OPENCL_WORKERS : cores;
  if (!settings->context.threads)
    settings->context.threads = cores > config->workers ? cores / config->workers : 1;
  // The library then refuses a document before the worker has to be killed for it.
  if (settings->limits[SKR_LIMIT_MEMORY] == skr_limit_describe(SKR_LIMIT_MEMORY)->initial &&
      config->worker_memory != UINT64_MAX)
    settings->limits[SKR_LIMIT_MEMORY] = config->worker_memory / 4 * 3;
}

// Hashes the rows from `first` to `end` as they were given, and the choice of font families.
static digest digest_defaults(const app_settings *settings, const app_table *arguments,
                              const app_table *variables, size_t first, size_t end) {
  hasher all = hash_begin();
  for (size_t i = first; i < end; i++)
    hash_text(&all, arguments->rows[i].given ? arguments->rows[i].given : variables->rows[i].given);
  for (size_t i = 0; i < APP_FAMILY_COUNT; i++)
    hash_text(&all, settings->families[i]);
  return hash_end(&all);
}

int config_read(service_config *config, int argc, char **argv) {
  *config = (service_config){.host = "127.0.0.1",
                             .port = 8080,
                             .tile_documents = 16,
                             .tile_max_age = 60,
                             .queue = 64,
                             .max_frames = 10000,
                             .max_connections = 2000,
                             .worker_memory = 2ULL << 30,
                             .max_body = 64U << 20,
                             .max_reply = 256U << 20,
                             .max_buffered = 512U << 20,
                             .max_cache = 64U << 20,
                             .card_max_age = 3600,
                             .client_timeout = 10};
  app_settings *settings = &config->settings;
  app_settings_init(settings);
  settings->timeout = 30;
  settings->context.device = "native"; // a worker on each core outruns workers that share a GPU
  settings->context.resident = settings->context.profile = true;

  app_table table = {0};
  app_table_add(&table, rows, APP_COUNT_OF(rows), config);
  app_table_add_settings(&table, settings, APP_PICTURE | APP_ENCODING);
  const size_t picture_rows_end = table.count;
  app_table_add_settings(&table, settings, APP_SETUP);
  app_error error;
  // This takes a copy of the table, so an argument overrides a variable and does not repeat it. Its
  // error waits, so that --help still works.
  app_table variables = table;
  const bool variables_read = read_environment(&variables, &error);
  int operands = 0;
  const int status = app_program_start(&program, &table, argc, argv, &operands);
  if (status != APP_GO_ON)
    return status;
  if (!variables_read)
    return app_usage_error(&program, error.text);
  if (operands)
    return app_usage_error(&program, "unexpected argument; to serve a folder, give --tiles DIR");
  if (!check(config, &error))
    return app_usage_error(&program, error.text);
  choose_capacity(config);
  config->defaults_digest =
      digest_defaults(settings, &table, &variables, APP_COUNT_OF(rows), picture_rows_end);
  return APP_GO_ON;
}
