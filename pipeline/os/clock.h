// The clock.
#pragma once

// Milliseconds since some fixed moment. It never runs backwards, whatever is done to the date.
double skr_now_ms(void);
