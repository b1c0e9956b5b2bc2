// hsgen: generates HotSort for a config and a language. It runs before the library is built, so it
// uses nothing of it.
//
// It works like a small compiler. A platform's config, changed by the options, gives the sizes of
// the sorting network. program.c builds the kernels from that as a stream of operations that belong
// to no language, and an emitter prints the stream in the target's.
#include "emit.h"
#include "program.h"

#include <errno.h>
#include <getopt.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

enum { EXIT_USAGE = 2 };

static const char USAGE[] =
    "usage: hsgen [OPTIONS]\n"
    "Generates the kernels of HotSort, a bitonic sorter.\n"
    "\n"
    "  --target NAME      opencl (the default), cuda, glsl or listing\n"
    "  --output FILE      where the kernels go; standard output by default\n"
    "  --header FILE      also write a C header of their launch geometry\n"
    "  --kernels WHICH    all (the default), or only those for segments or for arrays;\n"
    "                     those for segments take the platform's segment_ settings\n"
    "  --platform NAME    the config that the options below change; generic by default\n"
    "  --key-bits N       32 (the default) or 64\n"
    "  --exchange HOW     how lanes exchange keys: vector, shuffle or local\n"
    "  --lanes N          lanes in a team\n"
    "  --keys-per-lane N  rows in a slab\n"
    "  --threads N        threads in a group; 1 with --exchange vector\n"
    "  --local-bytes N    the local memory that a group may use\n"
    "  --flip-scale N     the most merge steps in the pass that begins with a flip\n"
    "  --half-scale N     the most in each later pass\n"
    "  --share-bytes N    the size up to which a group merges its blocks by itself\n"
    "  --help\n"
    "\n"
    "Platforms: ";

typedef enum option_id {
  TARGET,
  OUTPUT,
  HEADER,
  KERNELS,
  PLATFORM,
  EXCHANGE,
  KEY_BITS,
  LANES,
  KEYS_PER_LANE,
  THREADS,
  LOCAL_BYTES,
  FLIP_SCALE,
  HALF_SCALE,
  SHARE_BYTES,
  HELP,
  OPTIONS,
} option_id;

static const char *const option_names[OPTIONS] = {
    "target",      "output",     "header",     "kernels",       "platform",
    "exchange",    "key-bits",   "lanes",      "keys-per-lane", "threads",
    "local-bytes", "flip-scale", "half-scale", "share-bytes",   "help"};

static const char *const exchange_names[] = {"vector", "shuffle", "local", NULL};
static const char *const kernels_names[] = {"all", "segments", "arrays", NULL};
static const char *const target_names[] = {"opencl", "cuda", "glsl", "listing", NULL};
static hs_emitter *const emitters[] = {hs_emit_opencl, hs_emit_cuda, hs_emit_glsl, hs_emit_listing};

// Always returns false.
__attribute__((format(printf, 1, 2))) static bool complain(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  fputs("hsgen: ", stderr);
  vfprintf(stderr, format, arguments);
  fputc('\n', stderr);
  va_end(arguments);
  return false;
}

// Keeps each option's text as it was given. It is parsed later, once the platform whose config it
// changes is known, so the order of the options does not matter.
static bool read_options(int count, char **arguments, const char *given[OPTIONS]) {
  struct option options[OPTIONS + 1] = {0};
  for (int id = 0; id < OPTIONS; id++)
    options[id] = (struct option){.name = option_names[id], .has_arg = id != HELP, .val = id};
  for (int id = 0; (id = getopt_long(count, arguments, "", options, NULL)) != -1;) {
    if (id >= OPTIONS)
      return complain("--help lists the options");
    given[id] = optarg ? optarg : "";
  }
  return optind == count || complain("'%s' is no option", arguments[optind]);
}

// Each leaves `*value` alone if the option was not given.
static bool read_number(const char *const *given, option_id id, uint32_t *value) {
  if (!given[id])
    return true;
  char *end = NULL;
  const unsigned long long number = strtoull(given[id], &end, 10);
  if (*end || end == given[id] || number > 1U << 30)
    return complain("--%s takes a whole number up to 2^30, not '%s'", option_names[id], given[id]);
  *value = (uint32_t)number;
  return true;
}

static bool read_choice(const char *const *given, option_id id, const char *const *names,
                        uint32_t *value) {
  if (!given[id])
    return true;
  for (*value = 0; names[*value]; ++*value)
    if (strcmp(names[*value], given[id]) == 0)
      return true;
  return complain("--%s cannot be '%s': --help lists the choices", option_names[id], given[id]);
}

static bool read_config(const char *const *given, hs_kernels which, hs_config *config) {
  uint32_t key_bits = 32;
  if (!read_number(given, KEY_BITS, &key_bits))
    return false;
  if (!hs_config_of_platform(given[PLATFORM], key_bits, which, config))
    return complain("'%s' is none of the platforms %s", given[PLATFORM], hs_platform_names());
  sort_geometry *geometry = &config->geometry;
  uint32_t exchange = config->exchange;
  if (!read_choice(given, EXCHANGE, exchange_names, &exchange) ||
      !read_number(given, LANES, &geometry->lanes) ||
      !read_number(given, KEYS_PER_LANE, &geometry->keys_per_lane) ||
      !read_number(given, THREADS, &geometry->threads) ||
      !read_number(given, LOCAL_BYTES, &config->local_bytes) ||
      !read_number(given, FLIP_SCALE, &geometry->flip_scale) ||
      !read_number(given, HALF_SCALE, &geometry->half_scale) ||
      !read_number(given, SHARE_BYTES, &geometry->chunk_bytes))
    return false;
  config->exchange = exchange;
  char reason[256];
  return hs_config_check(config, reason, sizeof reason) ||
         complain("this config cannot work: %s", reason);
}

static bool write_file(const char *path, const char *text, size_t size) {
  FILE *file = path ? fopen(path, "we") : stdout;
  const bool written = file && fwrite(text, 1, size, file) == size;
  return (file && fclose(file) == 0 && written) ||
         complain("cannot write %s: %s", path ? path : "the kernels", strerror(errno));
}

// Prints into memory first, so that a refusal leaves an earlier file as it was.
static int emit(const hs_stream *stream, hs_emitter *emitter, const char *path) {
  char *text = NULL;
  size_t size = 0;
  FILE *memory = stream->out_of_memory ? NULL : open_memstream(&text, &size);
  const char *refusal = memory ? emitter(stream, memory) : NULL;
  bool done = memory && fclose(memory) == 0;
  if (!done)
    complain("out of memory");
  else if (refusal)
    complain("this config cannot work: %s", refusal);
  else
    done = write_file(path, text, size);
  free(text);
  return refusal ? EXIT_USAGE : !done;
}

int main(int count, char **arguments) {
  const char *given[OPTIONS] = {[PLATFORM] = "generic"};
  if (!read_options(count, arguments, given))
    return EXIT_USAGE;
  if (given[HELP]) {
    printf("%s%s\n", USAGE, hs_platform_names());
    return EXIT_SUCCESS;
  }
  hs_config config;
  uint32_t target = 0, kernels = HS_ALL_KERNELS;
  if (!read_choice(given, TARGET, target_names, &target) ||
      !read_choice(given, KERNELS, kernels_names, &kernels) ||
      !read_config(given, kernels, &config))
    return EXIT_USAGE;
  hs_stream stream = hs_build_program(&config, kernels);
  int status = emit(&stream, emitters[target], given[OUTPUT]);
  if (status == EXIT_SUCCESS && given[HEADER])
    status = emit(&stream, hs_emit_geometry, given[HEADER]);
  hs_stream_free(&stream);
  return status;
}
