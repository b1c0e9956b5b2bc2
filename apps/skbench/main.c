// skbench: measures skrender, beside its peers where they are installed.
#include "bench.h"

#include <string.h>

static const struct command {
  const char *name;
  int (*run)(int argc, char **argv);
  const char *summary;
} commands[] = {
    {"frames", bench_frames, "Time a frame of each scene, stage by stage"},
    {"peers", bench_peers, "Time skrender beside Blend2D and Cairo"},
    {"reuse", bench_reuse, "Time a new colour, a new order and a pan beside a full frame"},
    {"edits", bench_edits, "Time edits, pans and hit tests beside a full frame"},
    {"cards", bench_cards, "Time cards from a template beside the same ones from files"},
    {"scaling", bench_scaling, "Show that cost grows no faster than the input"},
    {"tune", bench_tune, "Search for a device's fastest config"},
#ifdef SKR_BENCH_SORT
    {"sort", bench_sort, "Time HotSort beside std::sort or CUB"},
#endif
    {"kernels", bench_kernels, "Time the image kernels beside a plain copy"},
    {0},
};

static int print_help(void) {
  printf("Usage: skbench COMMAND [OPTION]...\n\nMeasures skrender.\n\n");
  for (const struct command *command = commands; command->name; command++)
    printf("  %-9s %s\n", command->name, command->summary);
  printf("\n'skbench COMMAND --help' tells more.\n");
  return !app_finish_output();
}

int main(int argc, char **argv) {
  const char *name = argc > 1 ? argv[1] : "";
  for (const struct command *command = commands; command->name; command++)
    if (strcmp(name, command->name) == 0)
      return command->run(argc - 1, argv + 1);
  if (strcmp(name, "--help") == 0 || strcmp(name, "-h") == 0)
    return print_help();
  if (strcmp(name, "--version") == 0) {
    printf("skbench %s\n", skr_version());
    return !app_finish_output();
  }
  app_error error;
  app_fail(&error, argc > 1 ? "there is no command '%s'" : "a command is missing%s", name);
  return app_usage_error(&(app_program){.name = "skbench"}, error.text);
}
