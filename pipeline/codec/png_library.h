// libpng's callbacks for errors and memory.
#pragma once

#include "base/env.h"

#include <png.h>

// libpng leaves by longjmp() when it fails; this is what it left behind.
typedef struct skr_png_errors {
  skr_env *env;
  skr_status status;
} skr_png_errors;

// NULL means no memory. `errors` must outlast the struct.
png_structp skr_png_create_reader(skr_png_errors *errors);
