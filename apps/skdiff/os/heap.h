// Tunes the C library's heap for many pictures in turn.
#pragma once

// Lets each picture reuse the memory of the last. Otherwise that goes back to the system, and page
// faults are a fifth of the time that screenshots take.
void diff_os_keep_freed_memory(void);
