// Runs hsgen's stream as it is, with no emitter or compiler in between. Besides giving the result,
// it fails the test on a stray access, a barrier that some team misses, or a race within a group.
#pragma once

#include "apps/hsgen/config.h"
#include "checks.h"

typedef struct interpreter interpreter;

// With `bit_by_bit`, each bit of the keys is sorted by itself, which tries as many inputs of zeros
// and ones at once.
interpreter *interpreter_create(const hs_config *config, bool bit_by_bit);
void interpreter_destroy(interpreter *machine);

void interpret(interpreter *machine, const sort_case *work);
