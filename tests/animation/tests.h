// The tests that main.c runs besides its own.
#pragma once

// moving.c
void a_moved_document_looks_like_a_loaded_one(void **state);
void what_stands_still_in_a_moving_group_is_not_recorded_again(void **state);
