// libFuzzer's entry points. One program holds every target: fuzzer --target=NAME [options]
// FOLDER...
#include "targets.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int LLVMFuzzerInitialize(const int *count, char ***arguments);
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

static const fuzz_target *target;

int LLVMFuzzerInitialize(const int *count, char ***arguments) {
  static const char option[] = "--target=";
  for (int i = 1; i < *count; i++)
    if (strncmp((*arguments)[i], option, strlen(option)) == 0)
      target = fuzz_target_named((*arguments)[i] + strlen(option));
  if (!target) {
    fprintf(stderr, "give %sNAME, where NAME is a folder of tests/fuzz/seeds\n", option);
    exit(2);
  }
  return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
  fuzz_run(target, bytes, size);
  return 0;
}
