// The monotonic clock, on POSIX.
#include "os/clock.h"

#include <time.h>

double skr_now_ms(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (double)now.tv_sec * 1e3 + (double)now.tv_nsec * 1e-6;
}
