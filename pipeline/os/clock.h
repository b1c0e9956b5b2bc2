// The clock.
#pragma once

#include <stdint.h>

// Milliseconds since some fixed moment. It never runs backwards, whatever is done to the date.
double skr_now_ms(void);

// The date, in the units of skr_file_info.changed_ns. Only POSIX systems have this call.
uint64_t skr_date_ns(void);
